"""Rough estimates of a battle between two mixes of units, in the manner of Lanchester's laws.

They are what the battle objective's net is told, so that few battles teach it much.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats

BATTLE_SECONDS = 125.0
"""The paper's limit of 5,000 game cycles."""
DUELS_A_BATTLE = 8
"""A roster of slow killers gets as long as this many of its median duels instead."""
QUICKEST_BATTLE = 0.5
"""Seconds. Keeps logarithms finite."""
KITING_PACE = 0.7
"""The share of its speed that a shooter makes between its halts."""
KITING_RANGE = 1.5
"""Cells by which a shooter must outrange its target to keep away from it."""
MAX_HEAD_START = 0.3
"""Of the time limit. Even a kiting unit runs out of room."""
STEPS = np.append(0, np.geomspace(0.015, 1, 14))
"""The moments between which attrition is worked out, as shares of the time limit. Most battles are over early."""
_WIPED_OUT = 0.02
"""Units."""
_TINY = 1e-12


class Threat(NamedTuple):
    """What one side can do to the other. Each field has a value for each pairing."""

    exposed: Floats
    """The share of the targets that some attacker can hit."""
    armed: Floats
    """The share of the attackers that can hit some target."""
    seconds: Floats
    """To kill all the exposed targets, if nobody shot back and no hit splashed."""
    splashed_seconds: Floats
    """The same, with splash and the targets' regeneration."""
    opening: Floats
    """The share of the targets that fall before they can shoot back."""
    range: Floats
    """Cells. This and the rest are averaged by the harm done."""
    splash: Floats
    speed: Floats
    kiting: Floats
    """The share of the harm that is done by units which outrange and outrun their targets."""
    too_near: Floats
    """The share that is done to targets which fight from inside the attacker's minimum range."""
    dodge: Floats
    """Cells that a target can walk while a shot is in the air."""
    volley: Floats
    """The share of a target's life that one hit takes."""


@dataclass(frozen=True, eq=False)
class Matchups:
    """The figures of each type's deadliest attack against each other type, as [attacker, target]."""

    kills_per_second: Floats
    kills_per_hit: Floats
    range: Floats
    min_range: Floats
    splash: Floats
    flight: Floats
    """Seconds that a shot is in the air at full range."""
    speed: Floats
    """[type]."""
    healing: Floats
    """[type]: the share of its life that it regains in a second, under fire."""

    @cached_property
    def time_limit(self) -> float:
        """Seconds after which a battle is called off."""
        rates = self.kills_per_second[self.kills_per_second > 0]
        return max(BATTLE_SECONDS, float(np.rint(DUELS_A_BATTLE / np.median(rates)))) if rates.size else BATTLE_SECONDS

    @cached_property
    def _tables(self) -> Floats:
        """[figure, attacker, target]: the kill rate times the head start, and then times each figure of a `Threat`."""
        ours, theirs = self.speed[:, None], self.speed[None, :]
        beyond = np.maximum(self.range - self.range.T, 0)
        kiting = (beyond > KITING_RANGE) & (ours > theirs) & (self.range.T > 0)
        closing = np.maximum(theirs - KITING_PACE * ours * kiting, _TINY)
        head_start = np.minimum(beyond / closing, MAX_HEAD_START * self.time_limit) * (self.range.T > 0)
        too_near = (self.range.T > 0) & (self.min_range > self.range.T)
        figures = head_start, self.range, self.splash, ours, kiting, too_near, self.flight * theirs, self.kills_per_hit
        return np.array([self.kills_per_second * figure for figure in figures])

    def threat(self, attackers: Floats, targets: Floats, health: Floats | float = 1.0) -> Threat:
        """`health` is the share of their HP that the targets have."""
        count = np.maximum(targets.sum(axis=1), _TINY)
        shares, rates = targets / count[:, None], attackers @ self.kills_per_second
        harm = np.maximum(np.einsum("ij,ij->i", rates, shares), _TINY)
        head_start, reach, splash, *rest = np.einsum("fij,ij->fi", attackers @ self._tables, shares) / harm
        seconds = health * np.divide(targets, rates, out=np.zeros(targets.shape), where=rates > 0).sum(axis=1)
        # A splash hits more of a large group than of a small one.
        others = np.maximum(count - 1, 0)
        gain = 1 + splash * others / (others + 2 * splash + _TINY)
        gain *= np.maximum(1 - shares @ self.healing / harm, 0.05)
        armed = np.einsum("ij,ij->i", attackers, targets @ self.kills_per_second.T > 0)
        return Threat(
            np.einsum("ij,ij->i", shares, rates > 0),
            armed / np.maximum(attackers.sum(axis=1), _TINY),
            seconds,
            seconds / gain,
            head_start * harm * gain / (count * health),
            reach,
            splash,
            *rest,
        )

    def attrition(self, sides: Floats, health: Floats) -> Floats:
        """Lanchester's equations, type by type. The second half of the rows are the enemies of the first half.

        Gives the share of each side that stands early, midway and at the end, and the share of the steps after it fell.
        """
        half, rates, reach = len(sides) // 2, self.kills_per_second, self.range.max(axis=1)
        longest = np.tile(((sides > 0) * reach).max(axis=1).reshape(2, -1).max(axis=0), 2)
        enemy_pace = np.roll(sides @ self.speed / sides.sum(axis=1), half)
        in_range = (longest[:, None] - reach) / np.maximum(self.speed + enemy_pace[:, None] / 2, 0.1)
        # A target that cannot hit back runs, and the faster it is the longer it takes to catch.
        running = np.maximum(self.speed / np.maximum(self.speed[:, None], 0.1) - 0.5, 0) * (rates.T == 0)
        # Fire is shared among targets in proportion to how quickly it kills them, so the rate counts twice.
        direct = rates * rates / (1 + running / 2)
        splashed, alive, standing = direct * self.splash, sides, []
        for start, end in pairwise(STEPS * self.time_limit):
            targets = np.roll(alive, half, axis=0)
            others = np.maximum(targets.sum(axis=1, keepdims=True) - 1, 0)
            # A wounded unit hits as hard as a whole one.
            shooters = alive + 0.3 * np.minimum(alive, 1) * (alive > _WIPED_OUT)
            fire = shooters * np.maximum(end - np.maximum(in_range, start), 0) / (targets @ rates.T + 1e-9)
            kills = targets * (fire @ direct + others / (others + 4) * (fire @ splashed))
            alive = np.maximum(alive - np.roll(kills, half, axis=0) / health[:, None], 0)
            standing.append(alive.sum(axis=1))
        counts = np.array(standing)
        return np.column_stack([*counts[[5, 9, -1]] / sides.sum(axis=1), (counts < _WIPED_OUT).mean(axis=0)])

    def out_of_reach(self, attackers: Floats, targets: Floats) -> NDArray[np.bool_]:
        """The types among the targets that no attacker can hit."""
        return (targets > 0) & (attackers @ self.kills_per_second == 0)

    def inputs(self, ours: Floats, theirs: Floats, health: Floats) -> Floats:
        """The pairings as we see them, and below that as the enemy does. `health` is [our or their side, pairing]."""
        sides, count = np.vstack([ours, theirs]), len(ours)
        threat = self.threat(sides, np.vstack([theirs, ours]), health[::-1].ravel())
        seconds = np.where(threat.exposed > 0, threat.splashed_seconds, np.inf)
        seconds = np.log(seconds.clip(QUICKEST_BATTLE, 2 * self.time_limit))
        # By the square law, a side's strength goes with its numbers squared, and the opening has thinned them.
        strength = 2 * np.minimum(threat.opening, 1.5) - seconds
        lead = strength - np.roll(strength, count)
        further = [np.log(health.ravel()), seconds, np.log1p(4 * threat.opening), np.tanh(lead), np.tanh(lead / 3)]
        further += [threat.kiting, threat.too_near, threat.dodge, np.sqrt(threat.volley)]
        attrition = self.attrition(sides, health.ravel())
        further += [attrition, np.log(attrition[:, 2] + _WIPED_OUT)]
        described = np.column_stack([_describe(sides, threat, self.time_limit), *further])
        return np.hstack([described, np.roll(described, count, axis=0)])

    def first_inputs(self, ours: Floats, theirs: Floats) -> Floats:
        """The fewer inputs of nets that were saved without a rules version."""
        sides = np.vstack([ours, theirs])
        described = _describe(sides, self.threat(sides, np.vstack([theirs, ours])), BATTLE_SECONDS)
        return np.hstack([described, np.roll(described, len(ours), axis=0)])


def _describe(side: Floats, threat: Threat, time_limit: float) -> Floats:
    size = side.sum(axis=1)
    seconds = np.where(threat.exposed > 0, threat.seconds, time_limit).clip(QUICKEST_BATTLE, time_limit)
    figures = [np.log(size), np.log(seconds), threat.exposed, threat.armed, threat.exposed > 1 - 1e-9]
    return np.column_stack([*figures, threat.range, threat.splash, threat.speed, np.sqrt(side / size[:, None])])
