"""Plays a game's next ticks on another core, so that no tick, however slow, holds up a frame.

The ticks are played ahead on a copy, and the game takes on the copy's state when their time comes. An order given
meanwhile makes the copy useless, so the outcome is just as if every tick had been played in place.
"""

import math
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sandbox.app.session.worker import Worker
from sandbox.world.game import Game
from sandbox.world.world import join_events

LONGEST_RUN = 0.02
"""Seconds after which a run of ticks is cut short, so that the picture still moves at high speeds."""
LONGEST_WAIT = 0.002
"""Seconds that a frame waits for ticks that it has only just asked for."""
_WORKER = Worker()


@dataclass(frozen=True)
class Run:
    ticks: int
    events: NDArray[np.void]
    before: NDArray[np.float64]
    """Each unit's position before the last tick."""
    seconds: dict[str, float]
    """The time that it took, by part."""


def play(game: Game, ticks: int, longest: float = math.inf) -> Run:
    """Play at least one tick."""
    world, start = game.world, time.perf_counter()
    batches: list[NDArray[np.void]] = []
    planning, ticking = world.planning_seconds, world.ticking_seconds
    while not batches or (len(batches) < ticks and time.perf_counter() - start < longest):
        before = np.column_stack((world.units["x"], world.units["y"]))
        batches.append(game.advance())
    parts = {"Routes": world.planning_seconds - planning, "Moving, fighting": world.ticking_seconds - ticking}
    parts["Commanders, rules"] = time.perf_counter() - start - sum(parts.values())
    return Run(len(batches), join_events(batches), before, parts)


class Ticker:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._coming: tuple[tuple[int, int], Game, Future[Run]] | None = None

    def prepare(self, ticks: int, urgent: bool) -> bool:
        """Start on the next ticks unless that is under way, and say whether it was needed."""
        moment = (self.game.world.tick, len(self.game.log))
        if self._coming and self._coming[0] == moment:
            return False
        if self._coming:
            self._coming[2].cancel()
        twin = self.game.copy()
        self._coming = moment, twin, _WORKER.submit(partial(play, twin, ticks, LONGEST_RUN), urgent)
        return True

    def take(self, ticks: int) -> Run | None:
        """Move the game on by the ticks that were prepared, or by these, if they are ready."""
        fresh = self.prepare(ticks, urgent=True)
        assert self._coming is not None
        _, twin, future = self._coming
        if not wait([future], LONGEST_WAIT if fresh else 0).done:
            return None
        self._coming = None
        run = future.result()
        self.game.catch_up_with(twin)
        return run
