"""What one team knows. Every suitability map and every choice of a post is made from this, and never from the world."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.lookouts import facing_towards
from sandbox.world.ground import Ground
from sandbox.world.world import World


@dataclass(frozen=True, eq=False)
class Situation:
    """The arrays have a row for each known unit, in order of id. They are copies, so another thread may read them."""

    ground: Ground
    figures: Records
    """The roster's figures by kind: see `records.KIND`."""
    ids: Integers
    kinds: Integers
    hostile: NDArray[np.bool_]
    cells: Integers
    """(x, y); for an enemy, where it was last seen."""
    facings: Integers
    hp: Floats
    home: Cell
    """The team's flag, or where its units began."""
    base: Cell
    """The enemy's flag, or where its units began."""

    @classmethod
    def of(cls, world: World, team: int) -> Self:
        seen = world.view(team)
        facings, cells = facing_towards(seen.heading_x, seen.heading_y) * ~seen.hostile, seen.positions.astype(np.int64)
        rows = seen.ids, seen.kinds, seen.hostile, cells, facings, seen.hp
        return cls(world.ground, world.figures.types, *rows, *_home_and_base(world, team))

    @property
    def usual_kind(self) -> int:
        """The commonest type among the team's units that move, for which its map is drawn."""
        walks = self.figures["speed"] > 0
        counts = np.bincount(self.kinds[~self.hostile], minlength=len(walks))
        return int(((counts + 1) * walks).argmax())

    @property
    def threats(self) -> tuple[Cell, ...]:
        """Where an attack would start from: the known enemies that can move, or else any, or else the base."""
        moving = self.hostile & (self.figures["speed"][self.kinds] > 0)
        cells = self.cells[moving if moving.any() else self.hostile]
        return tuple((x, y) for x, y in cells.tolist()) or (self.base,)

    def rows(self, units: ArrayLike) -> Integers:
        return np.searchsorted(self.ids, np.asarray(units))

    def only(self, kept: NDArray[np.bool_]) -> Self:
        names = ("ids", "kinds", "hostile", "cells", "facings", "hp")
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    def without(self, units: ArrayLike) -> Self:
        """As a soldier sees it: ground is rated with the soldier itself left out."""
        return self.only(~np.isin(self.ids, units, kind="sort"))

    def posted(self, units: ArrayLike, cells: ArrayLike, facings: ArrayLike) -> Self:
        """As it will be when some of the team's units have reached their posts."""
        twin, rows = replace(self, cells=self.cells.copy(), facings=self.facings.copy()), self.rows(units)
        twin.cells[rows], twin.facings[rows] = np.reshape(cells, (-1, 2)), facings
        return twin


def _home_and_base(world: World, team: int) -> tuple[Cell, Cell]:
    places = [(owner, (int(x), int(y))) for owner, x, y in world.flags[["team", "home_x", "home_y"]].tolist()]
    places += [(order.team, order.at) for order in world.groups]
    middle = world.terrain.width // 2, world.terrain.height // 2
    home = next((cell for owner, cell in places if owner == team), middle)
    return home, next((cell for owner, cell in places if owner != team), middle)
