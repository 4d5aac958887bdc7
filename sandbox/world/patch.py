"""ζ, danger and cost over a box of the map, as one flock's survey has them. Arrays are [y, x] from its corner."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.influence import Map, add_margin, cost_of_danger, danger
from sandbox.tactics.lanes import LANES
from sandbox.tactics.portable import length
from sandbox.tactics.search import Search
from sandbox.world.ground import BESIDE_WALLS
from sandbox.world.kernels.judgement import spread_sources

if TYPE_CHECKING:
    from sandbox.world.survey import Survey

SHUT = 1e6
"""The factor on the cost of a cell that a building blocks for good. A route that needs one ends before it."""
_BLOCK = 3
_FORESIGHT = 30.0
"""Seconds. A meeting with a marching enemy is foreseen at most this far ahead."""
_TRACK = (1.0, 1.5, 2.0)
"""Of the time until that meeting: when the enemy's place is shunned."""
_JOINING = 30
"""Cells from a route within which enemies may join a fight on it, as a fight drifts and raises the alarm."""
_WEARING = 0.5
"""Of c_F: enemies whose tolls add up to more than this wear a flock down, even if it could beat each in turn."""
_ONE_FIGHT = 1.1
"""Of the highest ζ among them: enemies that add up to no more than this have been weighed together already."""
_LETHAL = 1.0
"""Under the battle judgement, how much more a dangerous cell costs for each c_F of influence on it."""
_SLOW = 0.85
"""Of the speed on the route: ground that is slower than this is not kept station on."""


class Patch:
    def __init__(self, survey: "Survey", left: int, top: int, right: int, bottom: int) -> None:
        self.survey, self.left, self.top = survey, max(left, 0), max(top, 0)
        self.right, self.bottom = min(right, survey.shape[1]), min(bottom, survey.shape[0])
        self.corner = np.array([self.left, self.top])
        self.box = slice(self.top, self.bottom), slice(self.left, self.right)
        self.shape = self.bottom - self.top, self.right - self.left
        self.size = self.shape[0] * self.shape[1]

    def holds(self, cells: Integers | Floats) -> Mask:
        x, y = cells.T
        return (x >= self.left) & (x < self.right) & (y >= self.top) & (y < self.bottom)

    def is_cut(self, found: Search) -> bool:
        """Whether a search came to an edge of the patch that is not the map's."""
        height, width = self.survey.shape
        edges = [(self.top > 0, found.remaining[0]), (self.bottom < height, found.remaining[-1])]
        edges += [(self.left > 0, found.remaining[:, 0]), (self.right < width, found.remaining[:, -1])]
        return any((edge[edge >= 0] < np.inf).any() for inner, edge in edges if inner)

    @cached_property
    def _cells(self) -> Integers:
        return self.survey.others.positions.astype(np.int64)

    @cached_property
    def _inside(self) -> tuple[Integers, Integers]:
        """Which of the others stand in the patch, and where in its flattened arrays."""
        x, y = self.survey.others.x, self.survey.others.y
        rows = np.flatnonzero((x >= self.left) & (x < self.right) & (y >= self.top) & (y < self.bottom))
        return rows, (y[rows].astype(np.int64) - self.top) * self.shape[1] + x[rows].astype(np.int64) - self.left

    @cached_property
    def zeta(self) -> Map:
        """Enemies positive, friends negative, the flock itself left out. A mixed flock fears both layers."""
        survey, (height, width), maps = self.survey, self.shape, []
        ground = np.zeros((2 * survey.ground.uneven, height, width + LANES), np.int16)
        for plane, grid in zip(ground, (survey.ground.elevation, survey.ground.cover), strict=False):
            plane[:, :width] = grid[self.box]
        for sources in survey.sources:
            zeta = np.zeros((height, width + LANES), np.float32)
            spread_sources(survey.tables, survey.rules, sources, survey.stamps.reaches, self.corner, ground, zeta)
            maps.append(zeta[:, :width])
        return np.maximum(maps[0], maps[-1])

    @cached_property
    def danger(self) -> Map:
        """The exponent of each cell's cost, with the margin round every enemy that the flock avoids."""
        survey, others, strength = self.survey, self.survey.others, self.survey.daring
        exponent = danger(self.zeta, strength, survey.scale).astype(np.float32, copy=False)
        # An enemy beyond the patch may still march into it. It is weighed alone.
        felt, (rows, places) = np.maximum(survey.sources[0]["weight"], survey.sources[-1]["weight"]), self._inside
        felt[rows] = self.zeta.take(places)
        armed = survey.figures.types["layer_damage"][:, survey.layers] > 0
        outmatched = felt * survey.sources[0]["odds"] >= strength
        if len(avoided := np.flatnonzero(others.hostile & outmatched & np.take(armed.any(axis=1), others.kinds))):
            keep_out = survey.stamps.keep_out.reshape(-1, 2, 2, 2)[:, int(survey.ground.uneven), int(survey.by_battle)]
            cells, whose = self._places_to_shun(avoided)
            radii = (keep_out[:, survey.layers] * armed).max(axis=1)[others.kinds[whose]]
            add_margin(exponent, cells - self.corner, radii, survey.margin)
        return exponent

    def has_fights_ahead(self, cells: Integers) -> bool:
        """Whether the enemies near a route, given from the patch's corner, would wear the flock down."""
        survey, (rows, places) = self.survey, self._inside
        near, stations = np.zeros(self.shape, np.float32), np.ascontiguousarray(cells[:: _JOINING // 5])
        add_margin(near, stations, np.full(len(stations), float(_JOINING)), 0.5)
        rows = rows[(near.take(places) >= 1) & survey.others.hostile[rows]]
        weight, toll = (math.fsum(survey.sources[0][name][rows].tolist()) for name in ("weight", "toll"))
        if (toll if survey.is_exposed_to(rows) else weight) > survey.strength:
            return True
        return toll > _WEARING * survey.strength and weight > _ONE_FIGHT * float(self.zeta[near >= 1].max())

    def _places_to_shun(self, enemies: Integers) -> tuple[Integers, Integers]:
        """Where these enemies are, and where marching ones will be when the flock gets near; and whose each is."""
        survey, others = self.survey, self.survey.others
        cells, kinds = self._cells[enemies], others.kinds[enemies]
        # The margins of a dense army overlap, so one unit of a type stands for its block.
        mobile = survey.figures.types["speed"][kinds] > 0
        blocks = np.where(mobile[:, None], cells // _BLOCK, cells)
        enemies = enemies[np.unique((kinds << 32) + (blocks[:, 0] << 16) + blocks[:, 1], return_index=True)[1]]
        velocities = np.column_stack([others.velocity_x, others.velocity_y])
        marching = enemies[velocities[enemies].any(axis=1) & (0 < survey.pace < np.inf)]
        if not len(marching):
            return self._cells[enemies], enemies
        seconds = np.minimum(length(*(self._cells[marching] - survey.start).T) / survey.pace, _FORESIGHT)
        strides = velocities[marching] * seconds[:, None]
        # Most of the track lies ahead of the meeting, so the flock passes behind an army instead of racing it.
        track = [self._cells[marching] + (share * strides).astype(np.int64) for share in _TRACK]
        return np.concatenate([self._cells[enemies], *track]), np.concatenate([enemies, *[marching] * len(track)])

    @cached_property
    def felt_danger(self) -> Map:
        """`danger`, or none at all if the flock's influence is switched off."""
        return self.danger if self.survey.settings.influence else np.zeros(self.shape, np.float32)

    @cached_property
    def cost(self) -> Floats:
        """What A* pays to enter each cell: exp(danger), over the ground's speed; more beside walls and in buildings."""
        survey, ground = self.survey, self.survey.ground
        cost = cost_of_danger(self.felt_danger) if survey.settings.influence else np.ones(self.shape)
        if survey.by_battle and survey.settings.influence and survey.strength:
            # The paper's cost is as high at the fringe of a lost fight as in its midst, so it would take short cuts.
            cost *= 1 + _LETHAL * np.clip(self.zeta / survey.strength, 0, 2) * (self.danger > 0)
        if survey.flies:
            return cost
        cost *= BESIDE_WALLS[ground.clearance[self.box]]
        if ground.uneven:
            # A road is no safer for being quick.
            speed = ground.speed[self.box]
            cost /= np.where(self.felt_danger > 0, np.minimum(speed, 1), speed)
        cells, _, factors = survey.building_costs
        inside = self.holds(cells)
        x, y = (cells[inside] - self.corner).T
        cost[y, x] *= factors[inside]
        if survey.extra_cost is not None:
            cost *= survey.extra_cost[self.box]
        return cost

    @property
    def risk(self) -> Map:
        """Danger, and ground that a program has made costly as if it were dangerous."""
        if self.survey.extra_cost is None:
            return self.felt_danger
        return np.maximum(self.felt_danger, self.survey.extra_cost[self.box] - 1, dtype=np.float32)

    @property
    def exposure(self) -> Map:
        """What a unit minds when it keeps station beside the route: risk, and slow ground."""
        if self.survey.flies or not self.survey.ground.uneven:
            return self.risk
        return np.maximum(self.risk, self.survey.ground.speed[self.box] < _SLOW)

    def unsafe_about(self, end: Cell) -> Integers:
        """The dangerous cells that are worse than the end of a route, as rows of (x, y)."""
        risk, there = self.risk, (end[1] - self.top, end[0] - self.left)
        if (unsafe := risk >= 1)[there]:
            unsafe &= (risk > risk[there]) | (self.zeta > self.zeta[there])
        return np.argwhere(unsafe)[:, ::-1] + self.corner
