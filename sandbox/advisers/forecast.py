"""Forecasts: how an order would turn out at each SEW, found by playing copies of the game with fresh seeds."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple, Self

import numpy as np

from sandbox.world.game import Game, ticks_in
from sandbox.world.orders import Move, Task
from sandbox.world.records import BEAT_TICKS
from sandbox.world.victory import Outcome, have_arrived

MAX_TRIALS = 64
"""At even odds, the mean error of a share of this many is 5 points."""
UNANIMOUS_TRIALS = 20
"""Enough, if all end the same way."""
FIRST_SEED = 2**63
"""No game has a seed this high, so a forecast never peeks at the real one."""
WALKS_ALLOWED = 4
FIGHTING_SECONDS = 120.0
"""An order has failed after this long, plus `WALKS_ALLOWED` times the time that the shortest route takes."""
EQUAL_CHANCE = 0.05
"""Chances this close count as the same when the best SEW is chosen."""


class Ending(NamedTuple):
    success: bool
    losses: int
    seconds: float


@dataclass(frozen=True)
class Prospect:
    sew: float
    chance: float
    """That the survivors reach the goal, or the targets are destroyed."""
    losses: float
    """The mean number of the ordered units that die."""
    seconds: float | None
    """The mean time that success takes; None if it never came."""
    trials: int


class _Trial:
    """A copy of the game in which the order has been given."""

    def __init__(self, game: Game, order: Task) -> None:
        team = int(game.world.units["team"][order.units[0]]) if order.units else 0
        self.game, self.order, self.start = game.as_known_to(team), order, game.world.tick
        world = self.game.world
        self.units = np.array([unit for unit in order.units if world.units["alive"][unit]], np.int64)
        self.units = self.units[world.units["mobile"][self.units]]
        self.size = len(self.units)
        self.targets = np.array(() if isinstance(order, Move) else order.targets, np.int64)
        self.knows_targets = bool(
            world.units["alive"][self.targets].any() or not game.world.units["alive"][self.targets].any()
        )
        """False if the team has seen none of them, so that they are missing from its copy without being dead."""
        self.deadline = self.start + ticks_in(FIGHTING_SECONDS + WALKS_ALLOWED * self._walk())
        self.game.order(order)
        self.game.outcome = Outcome(None, "only the order is judged", world.seconds)

    def _walk(self) -> float:
        world, units = self.game.world, self.game.world.units
        if not self.size or not (isinstance(self.order, Move) or len(self.targets)):
            return 0.0
        if isinstance(self.order, Move):
            goal = self.order.to
        else:
            goal = int(units["x"][self.targets[0]]), int(units["y"][self.targets[0]])
        heedless = replace(world.flock_of(self.units).settings, influence=False)
        return world.survey(self.units, heedless).course(goal).seconds

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.game = self.game.copy()
        return twin

    def step(self) -> Ending | None:
        world = self.game.world
        self.game.advance(BEAT_TICKS - world.tick % BEAT_TICKS)
        # Dropped for good, so that a unit which respawns still counts as lost.
        alive = world.units["alive"]
        self.units, self.targets = self.units[alive[self.units]], self.targets[alive[self.targets]]
        success = (
            have_arrived(world, self.units, self.order.to)
            if isinstance(self.order, Move)
            else self.knows_targets and not len(self.targets)
        )
        if success or not len(self.units) or world.tick >= self.deadline or not world.flock_of(self.units).tasks:
            return Ending(success, self.size - len(self.units), world.seconds - self.start / ticks_in(1))
        return None


def _endings(game: Game, order: Task, pause: Callable[[], object]) -> Iterator[Ending]:
    """One for each fresh seed, without end; or only one, if chance plays no part."""
    trial = _Trial(game, order)
    # Until the first random draw every seed plays alike, so that stretch is played once.
    while not game.commanders:
        pause()
        onward = trial.copy()
        ending = onward.step()
        if onward.game.world.chance != trial.game.world.chance:
            break
        if ending:
            yield ending
            return
        trial = onward
    for seed in count(FIRST_SEED):
        branch = trial.copy()
        branch.game.reseed(seed)
        while not (ending := branch.step()):
            pause()
        yield ending


def forecast(
    game: Game, order: Task, sews: Sequence[float], pause: Callable[[], object] = lambda: None
) -> Iterator[list[Prospect]]:
    """Ever better estimates: one more trial at each SEW that needs it, until none does. `game` is left as it is.

    `pause` is called between short stretches of work, and may wait or raise.
    """
    runs = [_endings(game, replace(order, settings={**order.settings, "sew": sew}), pause) for sew in sews]
    seen: list[list[Ending]] = [[] for _ in sews]
    for _ in range(MAX_TRIALS):
        before = sum(map(len, seen))
        for run, endings in zip(runs, seen, strict=True):
            if len(endings) < UNANIMOUS_TRIALS or len({ending.success for ending in endings}) > 1:
                endings += islice(run, 1)
        if sum(map(len, seen)) == before:
            return
        yield [_prospect(sew, endings) for sew, endings in zip(sews, seen, strict=True)]


def _prospect(sew: float, endings: Sequence[Ending]) -> Prospect:
    times = [ending.seconds for ending in endings if ending.success]
    losses = float(np.mean([ending.losses for ending in endings]))
    return Prospect(sew, len(times) / len(endings), losses, float(np.mean(times)) if times else None, len(endings))


def best_of(prospects: Sequence[Prospect]) -> Prospect:
    """Of the likeliest to succeed, the one with the fewest losses, then the quickest; among equals, the middle one."""

    def cost(prospect: Prospect) -> tuple[float, float]:
        return round(prospect.losses, 1), round(prospect.seconds or 0)

    top = max(prospect.chance for prospect in prospects)
    likely = [prospect for prospect in prospects if prospect.chance >= top - min(EQUAL_CHANCE, top / 2)]
    equals = [prospect for prospect in likely if cost(prospect) == min(map(cost, likely))]
    return equals[len(equals) // 2]
