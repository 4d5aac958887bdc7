"""What a suitability map holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.advisers.suitability.nets import Net
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats


@dataclass(frozen=True, eq=False)
class SuitabilityMap:
    """The arrays are [y, x], and NaN where no unit can stand."""

    suitability: NDArray[np.float32]
    """From 0 to 1: a group's chance of holding there; or, for one unit, that a fight ends in a kill, not a death."""
    facing: NDArray[np.float32]
    """The best way to face, in degrees clockwise from east."""
    inputs: NDArray[np.float32]
    """[y, x, input]: what the net was told, with that facing."""
    net: Net
    columns: range
    """The map's x of each column. The window rates only some cells of a large map."""
    rows: range


@dataclass(frozen=True, eq=False)
class Spot:
    """A good place for a group to stand."""

    at: Cell
    chance: float
    """That the group holds it."""
    lead: float
    """The share of its HP that the group should have left, less the enemy's."""
    reason: str
    """Such as "hill above the ford"."""
    attack: Floats
    """The way that the enemy would come, as rows of (x, y)."""
    facing: float
    """Towards the attack, in degrees clockwise from east."""


@dataclass(frozen=True, eq=False)
class GroupMap(SuitabilityMap):
    """A suitability map for a group. `facing` is towards the attack."""

    lead: NDArray[np.float32]
    """From -1 to 1: the share of its HP that the group should have left, less the enemy's."""
    doubt: NDArray[np.float32]
    """0 where the case is like those of the net's drills, rising to 1 where its answer is a guess."""
    spots: tuple[Spot, ...]
    """The best few that the group can reach, the best first."""
    caveat: str
    """If all of the map is in doubt, why."""
