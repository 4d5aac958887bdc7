"""Many independent jobs, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from sandbox.lab import plugins
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.warm_up import warm_up

Result = TypeVar("Result")


def compile_engine(watch: Watcher) -> None:
    """Compile once, here, so that the workers find the code in the cache."""
    warm_up(lambda share: watch("Compiling, this once", share))


def each_result(
    function: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    jobs: int | None = None,
    watch: Watcher = unwatched,
    text: str = "Playing",
) -> Iterator[Result]:
    """`function(*call)` for each call, in their order. `jobs` is the number of processes, by default one a core."""
    waiting, added = list(calls), plugins.additions()
    workers = min(jobs or cpu_count(), len(waiting))
    if workers > 1:
        compile_engine(watch)
        results = Parallel(workers, return_as="generator", max_nbytes=None)(
            delayed(_work)(added, function, call) for call in waiting
        )
    else:
        results = (function(*call) for call in waiting)
    watch(text, 0.0)
    for done, result in enumerate(results, 1):
        yield result
        watch(text, done / len(waiting))


def _work(added: plugins.Additions, function: Callable[..., Result], call: tuple[Any, ...]) -> Result:
    plugins.adopt(added)
    return function(*call)
