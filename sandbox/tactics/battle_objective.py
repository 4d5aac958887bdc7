"""The battle objective: a net that has watched simulated battles predicts how one would end."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.tactics.lanchester import Matchups
from sandbox.tactics.network import Network
from sandbox.tactics.portable import settled

LARGEST_SIDE = 40
"""Units. Larger battles are judged by a scale model, since the net has seen none."""
WORST_ODDS = 30.0
"""The same for a side that is outnumbered by more than this."""
LEAST_HEALTH = 0.05
"""The same for wounds."""
CONFIDENT = 0.9
"""A chance above this is a win to count on."""
STAND_OFF = 0.5
"""Added to the score of a group that cannot hit every enemy: however many it kills, it cannot win."""
FURTHER_TYPE = 0.1
"""What a further type must gain to be worth adding to a group. Less than this is within the net's error."""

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
    calibration: Floats
    """The log-odds of winning are these weights times (our share kept, theirs, 1)."""

    def __call__(self, ours: Floats, theirs: Floats) -> Floats:
        return self._score(ours, theirs, self.odds(ours, theirs))

    def for_choosing(self, ours: Floats, theirs: Floats) -> Floats:
        """The score, with a preference for sure wins and for simple groups."""
        odds = self.odds(ours, theirs)
        simplicity = FURTHER_TYPE * (np.count_nonzero(ours, axis=1) - 1).clip(0)
        return self._score(ours, theirs, odds) + (1 - odds.chance) / 2 + simplicity

    def odds(self, ours: Floats, theirs: Floats, health: float = 1.0, enemy_health: float = 1.0) -> Odds[Floats]:
        """A row of counts for each pairing. Counts need not be whole."""
        present, kept = ours.any(axis=1), np.zeros((2, len(ours)))
        healths = np.maximum([[health], [enemy_health]], LEAST_HEALTH).repeat(present.sum(), axis=1)
        kept[:, present] = self._kept(*familiar(ours[present], theirs[present]), healths).clip(0, 1)
        # What follows from who can hit whom is not left to the net.
        their_safe, our_safe = self.matchups.out_of_reach(ours, theirs), self.matchups.out_of_reach(theirs, ours)
        kept[0, present & (our_safe == (ours > 0)).all(axis=1)] = 1
        kept[1, (their_safe == (theirs > 0)).all(axis=1)] = 1
        log_odds = self.calibration[0] * kept[0] + self.calibration[1] * kept[1] + self.calibration[2]
        return Odds(settled(1 / (1 + np.exp(-log_odds))) * ~their_safe.any(axis=1), kept[0], kept[1])

    def _kept(self, ours: Floats, theirs: Floats, health: Floats) -> Floats:
        return self.network(self.matchups.inputs(ours, theirs, health)).reshape(2, -1)

    def _score(self, ours: Floats, theirs: Floats, odds: Odds[Floats]) -> Floats:
        stand_off = self.matchups.out_of_reach(ours, theirs).any(axis=1) & ours.any(axis=1)
        return odds.enemy_left - odds.left + STAND_OFF * stand_off


class FirstBattleObjective(BattleObjective):
    """For a net that was saved without a rules version. It gives only the score, and has seen no wounds."""

    def __init__(self, matchups: Matchups, network: Network) -> None:
        super().__init__(matchups, network, np.array([8.0, -8.0, 0.0]))

    def _kept(self, ours: Floats, theirs: Floats, health: Floats) -> Floats:
        # A side's strength is its numbers squared times its health, so the wounded count by the root of theirs.
        our_share, their_share = np.sqrt(health)[..., None]
        scores = self.network(self.matchups.first_inputs(ours * our_share, theirs * their_share)).reshape(2, -1)
        return (scores[::-1] - scores) / 2


def familiar(ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """The same mixes, in numbers like those that the net has seen."""
    sizes = np.array([ours.sum(axis=1), theirs.sum(axis=1)])
    scaled = np.minimum(sizes, WORST_ODDS * sizes.min(axis=0))
    scaled *= np.minimum(1, LARGEST_SIDE / scaled.max(axis=0))
    our_factor, their_factor = (scaled / sizes)[..., None]
    return ours * our_factor, theirs * their_factor
