"""Running jobs on a Dask cluster, and saying so when it cannot run them."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from importlib.util import find_spec
from itertools import islice
from typing import Any, TypeVar

from sandbox.tactics.errors import SandboxError

CONNECTING_SECONDS = 5.0
WORKERLESS_SECONDS = 60.0
"""How long to wait for a cluster's first worker, or for a new one once all have died."""
_CHECK_SECONDS = 1.0
_JOBS_PER_THREAD = 16
"""Sent ahead, so that one long game does not leave the other threads idle."""
Result = TypeVar("Result")


def results_from(address: str, work: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
    """`work(*call)` for each call, in their order."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise SandboxError(
            'a cluster needs the Dask extra: in a copy of the repository, pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SandboxError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        try:
            threads, left, sent = _threads(client, address), iter(calls), deque[Any]()
            if not all(client.run(lambda: bool(find_spec("sandbox"))).values()):
                raise SandboxError(f"install rts-sandbox on every worker of the cluster at '{address}'")
            # `work` holds a scenario and models, so it travels once. Unlike scattered data, a task's result can be
            # made again when the workers that held it have died.
            shared = client.submit(lambda: work, pure=False)
            while True:
                room = max(_JOBS_PER_THREAD * threads - len(sent), 0)
                sent.extend(client.submit(_apply, shared, _Call(call), pure=False) for call in islice(left, room))
                if not sent:
                    return
                while not _finishes_soon(sent[0]):
                    threads = _threads(client, address)
                yield sent.popleft().result()
        except KilledWorker:
            raise SandboxError(f"workers of the cluster at '{address}' keep dying; their logs say why") from None
        except (CancelledError, CommClosedError):
            raise _gone(address) from None


class _Call:
    """A job's arguments, wrapped so that Dask does not search them for tasks of its own."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments


def _apply(work: Callable[..., Result], call: _Call) -> Result:
    return work(*call.arguments)


def _finishes_soon(future: Any) -> bool:
    try:
        future.exception(timeout=_CHECK_SECONDS)
    except TimeoutError:
        return False
    return True


def _threads(client: Any, address: str) -> int:
    """How many threads the cluster has, once it has any."""
    try:
        if not client.nthreads():
            message = "The cluster at '%s' has no workers. Waiting up to %g s for one."
            logging.getLogger(__name__).warning(message, address, WORKERLESS_SECONDS)
            client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        return max(sum(client.nthreads().values()), 1)
    except TimeoutError:
        raise SandboxError(f"the cluster at '{address}' has no workers; start one with `dask worker`") from None
    except (OSError, AttributeError, RuntimeError):  # A client that has lost its scheduler raises any of these.
        raise _gone(address) from None


def _gone(address: str) -> SandboxError:
    return SandboxError(f"the Dask scheduler at '{address}' has stopped answering")
