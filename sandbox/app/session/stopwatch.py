"""How long each part of a frame, or of a tick, takes."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

FRAMES_KEPT = 120


class Stopwatch:
    def __init__(self) -> None:
        self.frames: deque[dict[str, float]] = deque(maxlen=FRAMES_KEPT)
        """For each recent frame, seconds by part."""
        self._parts: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, part: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self._parts[part] += time.perf_counter() - start

    def add(self, parts: dict[str, float]) -> None:
        self.frames.append(parts)

    def end_frame(self) -> None:
        self.add(self._parts)
        self._parts = defaultdict(float)

    def mean(self) -> float:
        return sum(sum(frame.values()) for frame in self.frames) / max(len(self.frames), 1)

    def means(self) -> dict[str, float]:
        parts = dict.fromkeys(part for frame in self.frames for part in frame)
        return {part: sum(frame.get(part, 0) for frame in self.frames) / len(self.frames) for part in parts}
