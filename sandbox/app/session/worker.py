"""A thread for work that follows every frame. It starts once the frame is drawn, since its Python would delay it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
LONGEST_HOLD = 0.02
"""Seconds. A slow frame does not hold the work up for longer."""
_between_frames = threading.Event()
_between_frames.set()


@contextmanager
def frame_under_way() -> Iterator[None]:
    _between_frames.clear()
    try:
        yield
    finally:
        _between_frames.set()


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def submit(self, work: Callable[[], T], urgent: bool) -> Future[T]:
        """Urgent work starts at once."""

        def held() -> T:
            _between_frames.wait(0 if urgent else LONGEST_HOLD)
            return work()

        return self._thread.submit(held)
