"""The battle objective: two nets that have watched simulated battles predict how one would end."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.tactics.lanchester import Matchups
from sandbox.tactics.network import Network
from sandbox.tactics.portable import settled

LARGEST_SIDE, LARGEST_MATCH = 200, 100
"""Units on the larger side and on the smaller. The nets have seen no larger battle, and judge a scale model of it."""
WORST_ODDS = 30.0
"""The same for a side that is outnumbered by more than this."""
LEAST_HEALTH = 0.05
"""The same for wounds."""
CONFIDENT = 0.9
"""A chance above this is a win to count on."""
STAND_OFF = 0.5
"""Added to the score of a group that cannot hit every enemy: however many it kills, it cannot win."""
FURTHER_TYPE = 0.04
"""What a further type must gain to be worth adding to a group. Less than this is within the net's error."""
NOT_WINNING = 3.0
"""When a group is chosen, a chance of not winning counts this many times as much as the same share of HP."""
UNCALIBRATED = np.array([0.0, 0.0, 1.0, 0.0])
_ODDS_PER_LEAD = 8.0
_FIRST_LARGEST_SIDE = 40

Figure = TypeVar("Figure", float, Floats)


class Odds(NamedTuple, Generic[Figure]):
    chance: Figure
    """Of winning: of killing every enemy in time."""
    left: Figure
    """The share of the HP that it starts with which the group can expect to keep."""
    enemy_left: Figure


@dataclass(frozen=True, eq=False)
class BattleObjective:
    """Scores a pairing by the share of HP that the enemy keeps, less ours: -1 is a win without a scratch."""

    matchups: Matchups
    network: Network
    """Gives the share of its HP that the side described first keeps."""
    verdict: Network
    """Gives the log-odds that it wins. The shares cannot tell that: a rout may still run out of time."""
    calibration: Floats
    """The true log-odds of winning are these weights times (our share kept, theirs, the verdict, 1)."""
    health: tuple[float, float] = (1.0, 1.0)
    """The share of its full HP that our side starts with, and the enemy."""

    def __call__(self, ours: Floats, theirs: Floats) -> Floats:
        return self._score(ours, theirs, self.odds(ours, theirs))

    def for_choosing(self, ours: Floats, theirs: Floats) -> Floats:
        """The score, with a preference for sure wins and for simple groups."""
        odds = self.odds(ours, theirs)
        simplicity = FURTHER_TYPE * (np.count_nonzero(ours, axis=1) - 1).clip(0)
        return self._score(ours, theirs, odds) + NOT_WINNING * (1 - odds.chance) + simplicity

    def odds(self, ours: Floats, theirs: Floats) -> Odds[Floats]:
        """A row of counts for each pairing. Counts need not be whole."""
        present, answers = ours.any(axis=1), np.zeros((3, len(ours)))
        healths = np.maximum(self.health, LEAST_HEALTH)[:, None].repeat(present.sum(), axis=1)
        answers[:, present] = self.answers(ours[present], theirs[present], healths)
        # What follows from who can hit whom is not left to the nets.
        their_safe, our_safe = self.matchups.out_of_reach(ours, theirs), self.matchups.out_of_reach(theirs, ours)
        answers[0, present & (our_safe == (ours > 0)).all(axis=1)] = 1
        answers[1, (their_safe == (theirs > 0)).all(axis=1)] = 1
        log_odds = (self.calibration[:-1] @ answers + self.calibration[-1]).clip(-30, 30)
        return Odds(settled(1 / (1 + np.exp(-log_odds))) * ~their_safe.any(axis=1), answers[0], answers[1])

    def answers(self, ours: Floats, theirs: Floats, health: Floats) -> Floats:
        """Rows of what the nets say: our share kept, theirs, and the verdict."""
        inputs = self.matchups.inputs(*familiar(ours, theirs), health)
        return np.vstack([self.network(inputs).reshape(2, -1).clip(0, 1), self.verdict(inputs[: len(ours)])])

    def _score(self, ours: Floats, theirs: Floats, odds: Odds[Floats]) -> Floats:
        stand_off = self.matchups.out_of_reach(ours, theirs).any(axis=1) & ours.any(axis=1)
        return odds.enemy_left - odds.left + STAND_OFF * stand_off


class FirstBattleObjective(BattleObjective):
    """For a net that was saved without a rules version. It gives only the score, and has seen no wounds."""

    def answers(self, ours: Floats, theirs: Floats, health: Floats) -> Floats:
        # A side's strength is its numbers squared times its health, so the wounded count by the root of theirs.
        our_share, their_share = np.sqrt(health)[..., None]
        sides = familiar(ours * our_share, theirs * their_share, _FIRST_LARGEST_SIDE)
        scores = self.network(self.matchups.first_inputs(*sides)).reshape(2, -1)
        lead = (scores[1] - scores[0]) / 2
        return np.array([lead.clip(0, 1), (-lead).clip(0, 1), _ODDS_PER_LEAD * lead])


def familiar(ours: Floats, theirs: Floats, largest: int = LARGEST_SIDE) -> tuple[Floats, Floats]:
    """The same mixes, in numbers like those that the net has seen."""
    sizes = np.array([ours.sum(axis=1), theirs.sum(axis=1)])
    scaled = np.minimum(sizes, WORST_ODDS * sizes.min(axis=0))
    scaled *= np.minimum(largest / scaled.max(axis=0), LARGEST_MATCH / scaled.min(axis=0)).clip(max=1)
    our_factor, their_factor = (scaled / sizes)[..., None]
    return ours * our_factor, theirs * their_factor
