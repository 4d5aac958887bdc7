"""Many independent jobs, on this machine's cores or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

from sandbox.lab import plugins
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.warm_up import warm_up

_CONNECTING_SECONDS = 5
_WORKER_SECONDS = 60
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
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`function(*call)` for each call, in their order.

    `jobs` is the number of processes, by default one a core. `scheduler` names a Dask cluster to use instead.
    """
    waiting = list(calls)
    workers = min(jobs or cpu_count(), len(waiting))
    added = plugins.packed_additions() if scheduler or workers > 1 else b""
    tasks = (delayed(_work)(added, function, call) for call in waiting)
    if scheduler:
        results = _on_cluster(scheduler, tasks)
    elif workers > 1:
        compile_engine(watch)
        results = Parallel(workers, return_as="generator", max_nbytes=None)(tasks)
    else:
        results = (function(*call) for call in waiting)
    watch(text, 0.0)
    for done, result in enumerate(results, 1):
        yield result
        watch(text, done / len(waiting))


def _on_cluster(address: str, tasks: Iterable[Any]) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise SandboxError(
            'a cluster needs the Dask extra: in a copy of the repository, pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS)
    except (OSError, ValueError) as error:
        raise SandboxError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise SandboxError(f"the cluster at '{address}' has no workers; start one with `dask worker`") from None
        if not all(client.run(lambda: bool(find_spec("sandbox"))).values()):
            raise SandboxError(f"install rts-sandbox on every worker of the cluster at '{address}'")
        with parallel_config(backend="dask"):
            yield from Parallel(-1, return_as="generator")(tasks)


def _work(added: bytes, function: Callable[..., Result], call: tuple[Any, ...]) -> Result:
    plugins.adopt(added)
    with redirect_stdout(sys.stderr):  # A worker shares the command's standard output, which may be JSON.
        return function(*call)
