"""Many independent jobs, on this machine's cores or on a Dask cluster."""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sandbox.content.model_files import own_models, own_models_in
from sandbox.lab import carried_models, plugins
from sandbox.tactics import arguments as check
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.warm_up import warm_up

_WATCH_SECONDS = 0.5
Result = TypeVar("Result")


def compile_engine(watch: Watcher) -> None:
    """Compile once, here, so that the workers find the code in the cache."""
    warm_up(lambda share: watch("Compiling, this once", share))


def checked_jobs(jobs: object) -> int | None:
    return None if jobs is None else check.whole("jobs", jobs, 1)


def each_result(
    function: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    jobs: int | None = None,
    watch: Watcher = unwatched,
    text: str = "Playing",
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """`function(*call)` for each call, in their order.

    `jobs` is the number of processes, by default one a core. `scheduler` names a Dask cluster to use instead.
    """
    waiting, jobs = list(calls), checked_jobs(jobs)
    if not waiting:
        return
    if scheduler:
        from sandbox.lab.cluster import results_from

        work = partial(_work_elsewhere, plugins.packed_additions(), carried_models.packed_own(), function)
        results = results_from(scheduler, work, waiting)
    elif len(waiting) > 1 and (workers := min(jobs or _cores(), len(waiting))) > 1:
        compile_engine(watch)
        results = _from_processes(workers, partial(_work, plugins.packed_additions(), own_models(), function), waiting)
    else:
        results = (function(*call) for call in waiting)
    watch(text, 0.0)
    for done, result in enumerate(results, 1):
        yield result
        watch(text, done / len(waiting))


def _cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def _from_processes(workers: int, work: Callable[..., Result], calls: list[tuple[Any, ...]]) -> Iterator[Result]:
    from joblib import Parallel, delayed

    pool = Parallel(workers, return_as="generator", max_nbytes=None, initializer=_end_with, initargs=(os.getpid(),))
    return pool(delayed(work)(*call) for call in calls)


def _end_with(parent: int) -> None:
    """A process that is killed cannot stop its workers, so each of them watches for that."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(added: bytes, models: Path, function: Callable[..., Result], *call: Any) -> Result:
    """In a worker, with the plug-ins and the trained models of the process that sent the job."""
    plugins.adopt(added)
    # A worker shares the command's standard output, which may be JSON.
    with own_models_in(models), redirect_stdout(sys.stderr):
        return function(*call)


def _work_elsewhere(added: bytes, models: carried_models.Files, function: Callable[..., Result], *call: Any) -> Result:
    return _work(added, carried_models.unpacked_own(models), function, *call)
