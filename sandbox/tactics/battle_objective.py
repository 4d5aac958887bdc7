"""The battle objective: a net that has watched simulated battles predicts how one would end.

It is told each side's mix and, so that few battles teach it much, estimates in the manner of Lanchester's laws.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats
from sandbox.tactics.network import Network

BATTLE_SECONDS = 125.0
"""The paper's limit of 5,000 game cycles."""
LARGEST_SIDE = 40
"""Units. Larger battles are judged by a scale model, since the net has seen none."""
WORST_ODDS = 30.0
"""The same for a side that is outnumbered by more than this."""
QUICKEST_BATTLE = 0.5
"""Seconds. Keeps logarithms finite."""
DEFEAT = 1.0
CONFIDENT = -0.4
"""A score below this is a win to count on."""
STAND_OFF = 0.5
"""Added for a group that cannot hit every enemy: however many it kills, it cannot win."""
FURTHER_TYPE = 0.1
"""What a further type must gain to be worth adding to a group. Less than this is within the net's error."""


class Threat(NamedTuple):
    """What one side can do to the other. Each field has a value for each pairing."""

    exposed: Floats
    """The share of the targets that some attacker can hit."""
    armed: Floats
    """The share of the attackers that can hit some target."""
    seconds: Floats
    """To kill all the exposed targets, if nobody shot back."""
    range: Floats
    """Cells, averaged by the harm done; so are the next two."""
    splash: Floats
    speed: Floats


@dataclass(frozen=True, eq=False)
class Matchups:
    """The figures of each type's deadliest attack against each other type, as [attacker, target]."""

    kills_per_second: Floats
    range: Floats
    splash: Floats
    speed: Floats
    """[attacker]."""

    def threat(self, attackers: Floats, targets: Floats) -> Threat:
        tiny = np.finfo(float).tiny
        shares = targets / np.maximum(targets.sum(axis=1, keepdims=True), tiny)
        kill_rates = attackers @ self.kills_per_second
        harm = np.maximum(np.einsum("ij,ij->i", kill_rates, shares), tiny)

        def by_harm(figure: Floats) -> Floats:
            return np.einsum("ij,ij->i", attackers @ (self.kills_per_second * figure), shares) / harm

        armed = np.einsum("ij,ij->i", attackers, targets @ self.kills_per_second.T > 0)
        return Threat(
            exposed=np.einsum("ij,ij->i", shares, kill_rates > 0),
            armed=armed / np.maximum(attackers.sum(axis=1), tiny),
            seconds=np.divide(targets, kill_rates, out=np.zeros(targets.shape), where=kill_rates > 0).sum(axis=1),
            range=by_harm(self.range),
            splash=by_harm(self.splash),
            speed=by_harm(self.speed[:, None]),
        )

    def out_of_reach(self, attackers: Floats, targets: Floats) -> NDArray[np.bool_]:
        """The types among the targets that no attacker can hit."""
        return (targets > 0) & (attackers @ self.kills_per_second == 0)

    def inputs(self, ours: Floats, theirs: Floats) -> Floats:
        """The net's inputs: the pairings as we see them, and below that as the enemy does."""
        us, them = self._describe(ours, theirs), self._describe(theirs, ours)
        return np.block([[us, them], [them, us]])

    def _describe(self, side: Floats, other: Floats) -> Floats:
        size = side.sum(axis=1)
        threat = self.threat(side, other)
        seconds = np.where(threat.exposed > 0, threat.seconds, BATTLE_SECONDS).clip(QUICKEST_BATTLE, BATTLE_SECONDS)
        figures = [np.log(size), np.log(seconds), threat.exposed, threat.armed, threat.exposed > 1 - 1e-9]
        return np.column_stack([*figures, threat.range, threat.splash, threat.speed, np.sqrt(side / size[:, None])])


@dataclass(frozen=True, eq=False)
class BattleObjective:
    """Predicts p_E - p_U, the shares of the two sides that survive: -1 is a win without losses, and 1 the reverse."""

    matchups: Matchups
    network: Network

    def __call__(self, ours: Floats, theirs: Floats) -> Floats:
        present = ours.any(axis=1)
        scores = np.full(len(ours), DEFEAT)
        as_us, as_them = self.network(self.matchups.inputs(*familiar(ours[present], theirs[present]))).reshape(2, -1)
        stand_off = self.matchups.out_of_reach(ours, theirs)[present].any(axis=1)
        scores[present] = (as_us - as_them) / 2 + STAND_OFF * stand_off
        return scores

    def for_choosing(self, ours: Floats, theirs: Floats) -> Floats:
        """The score, with a preference for simple groups."""
        return self(ours, theirs) + FURTHER_TYPE * (np.count_nonzero(ours, axis=1) - 1).clip(0)


def familiar(ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """The same mixes, in numbers like those that the net has seen."""
    sizes = np.array([ours.sum(axis=1), theirs.sum(axis=1)])
    scaled = np.minimum(sizes, WORST_ODDS * sizes.min(axis=0))
    scaled *= np.minimum(1, LARGEST_SIDE / scaled.max(axis=0))
    our_factor, their_factor = (scaled / sizes)[..., None]
    return ours * our_factor, theirs * their_factor
