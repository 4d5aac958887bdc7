"""Slow work, done in threads so that the window stays alive."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

LONGEST_WAIT = 0.05
FREE_SECONDS = 0.014
"""From the start of a frame. Work stops by then, so that the next frame finds the interpreter free."""
MIN_FREE_SECONDS = 0.004
"""After any frame, however slow, so that the work still ends."""


class Cancelled(BaseException):
    """Raised inside a job by `progress`. It is no `Exception`, so that library code cannot swallow it."""


class Job:
    def __init__(self, title: str, work: Callable[["Job"], Any], done: Callable[[Any], object]) -> None:
        self.title, self.done = title, done
        self.share = 0.0
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)

    @property
    def running(self) -> bool:
        return self.thread.is_alive() and not self.cancelled

    def progress(self, done: float, total: float = 1) -> None:
        """For the work to call now and then. This is where a cancelled job stops."""
        if self.cancelled:
            raise Cancelled
        self.share = done / total if total else 0

    def watch(self, text: str, share: float) -> None:
        """`progress` as a `Watcher`, which also renames a job that has a title."""
        self.title = self.title and text
        self.progress(share)

    def cancel(self) -> None:
        self.cancelled = True

    def _run(self, work: Callable[["Job"], Any]) -> None:
        try:
            self.result = work(self)
        except Cancelled:
            pass
        except Exception as error:
            self.error = error


class Jobs:
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._drawn, self._free_until = threading.Event(), 0.0

    def yield_to_frame(self) -> None:
        """For work that is mostly Python to call often: it then runs only in the time that frames leave over."""
        if time.perf_counter() > self._free_until:
            self._drawn.clear()
            self._drawn.wait(LONGEST_WAIT)

    def note_frame(self, started: float) -> None:
        """A frame that started at this `perf_counter` time has been drawn."""
        self._free_until = max(started + FREE_SECONDS, time.perf_counter() + MIN_FREE_SECONDS)
        self._drawn.set()

    def start(self, title: str, work: Callable[[Job], Any], done: Callable[[Any], object]) -> Job:
        """Run `work(job)` in a thread, then `done(result)` in the frame loop unless it was cancelled.

        A job with a title shows its progress and a Cancel button. The work must not touch the game on show: give it a
        copy.
        """
        job = Job(title, work, done)
        self._jobs.append(job)
        job.thread.start()
        return job

    @property
    def titled(self) -> list[Job]:
        return [job for job in self._jobs if job.title and job.running]

    def deliver(self) -> None:
        """Hand over what has finished. A job's error is raised here."""
        for job in [job for job in self._jobs if not job.thread.is_alive()]:
            self._jobs.remove(job)
            if not job.cancelled:
                if job.error:
                    raise job.error
                job.done(job.result)

    def wait(self) -> None:
        """Let the jobs now under way finish, for a picture or a test."""
        self.note_frame(math.inf)
        for job in self._jobs:
            job.thread.join()

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancel()
