"""How the map looks to one flock: ζ, c_F, each cell's cost, and the route that follows from them.

Planning and the window's overlays both use this, so what is drawn is what is decided on. A survey copies what it needs
when it is made; its grids may then be computed on another thread while the world runs on.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sandbox.content.settings import FlockSettings
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.influence import Map, add_margin, cost_of_danger, danger, flock_strength, spread, unit_strength
from sandbox.tactics.portable import length
from sandbox.tactics.regions import nearest_in_region
from sandbox.tactics.search import Search, search, trace
from sandbox.tactics.steering import flock_radius
from sandbox.tactics.straightening import straighten
from sandbox.world.records import NOBODY

if TYPE_CHECKING:
    from sandbox.world.world import World

_MIN_MARGIN = 2.0
_BLOCK = 3
_FORESIGHT = 30.0
"""Seconds. A meeting with a marching enemy is foreseen at most this far ahead."""
_TRACK = (1.0, 2.0)
"""Of the time until that meeting: when the enemy's place is shunned."""
_BUILDING_COST = 6.0
"""The factor on the cost of a building's cell. It is not infinite, since a building can be destroyed."""


@dataclass(frozen=True)
class Course:
    """A flock's way to a goal."""

    points: Floats
    """Rows of (x, y), about a cell apart, from the flock to the end."""
    end: Cell
    reached: bool
    """False if the goal cannot be reached, and `end` is the nearest ground that can."""
    search: Search
    """`search.reached` is the cells that A* looked at."""


class Survey:
    def __init__(self, world: "World", members: ArrayLike, settings: FlockSettings, team: int = 0) -> None:
        """`members` are living units of one team. With none, this is `team`'s map for land units of no strength."""
        own = world.state.units.take(np.asarray(members, np.int64))  # Much quicker than indexing, for records.
        self._fixtures, self.settings = world.fixtures, settings
        self.team = int(own["team"][0]) if len(own) else team
        self.scale = world.fixtures.influence_scale
        self.flocking = settings.flocking and len(own) != 1
        self.flies = bool(len(own) and own["flying"].all())
        self.layers = sorted(set(own["flying"].astype(int).tolist())) or [0]
        damage = self._fixtures.tables.kinds["damage"][own["kind"]]
        if self.flocking or not len(own):
            self.strength = flock_strength(own["hp"], damage, settings.sew)
            """c_F; for units that move alone, their mean c_u."""
        else:
            self.strength = float(unit_strength(own["hp"], damage).mean())
        self.margin = _MIN_MARGIN + (flock_radius(len(own)) if self.flocking else 0.0)
        walkers = own if self.flies else own.compress(~own["flying"])
        self.cells = np.column_stack([walkers["x"], walkers["y"]]).astype(np.int64)
        """Where the members that decide the route stand."""

        known, x, y = world.known_to(self.team)
        known[np.asarray(members, np.int64)] = False
        others = np.flatnonzero(known)
        self._cells = np.column_stack([x[others], y[others]]).astype(np.int64)
        self._kinds = world.state.units["kind"][others]
        # A fighter is going nowhere, and under line of sight nobody knows where an enemy is going.
        marching = (world.state.units["target"][others] == NOBODY) & (not world.rules.line_of_sight)
        self._velocities = np.column_stack(
            [world.state.units[name][others] * marching for name in ("desired_x", "desired_y")]
        )
        self._pace = float(own["top_speed"].min(initial=np.inf))
        self._hostile = world.state.units["team"][others] != self.team
        self._signed_hp = np.where(self._hostile, 1, -1) * world.state.units["hp"][others]

    @cached_property
    def start(self) -> Cell:
        """The cell of the member nearest to the flock's centre."""
        x, y = self.cells[((self.cells - self.cells.mean(axis=0)) ** 2).sum(axis=1).argmin()]
        return int(x), int(y)

    @cached_property
    def zeta(self) -> Map:
        """ζ [y, x]: enemies positive, friends negative, the flock itself left out. A mixed flock fears both layers."""
        tables, maps = self._fixtures.tables, []
        for layer in self.layers:
            maps.append(np.zeros(tables.regions.shape, np.float32))
            strengths = unit_strength(self._signed_hp, tables.kinds["layer_damage"][:, layer][self._kinds])
            spread(maps[-1], self._cells, strengths, 2 * self._kinds + layer, tables.stamps, self._fixtures.reaches)
        return maps[0] if len(maps) == 1 else np.maximum(*maps)

    @cached_property
    def danger(self) -> Map:
        """The exponent of each cell's cost [y, x], with the margin round every enemy that the flock avoids."""
        exponent = danger(self.zeta, self.strength, self.scale).astype(np.float32, copy=False)
        x, y = self._cells.T
        kinds = self._fixtures.tables.kinds
        armed = kinds["layer_damage"][:, self.layers] > 0
        avoided = np.flatnonzero(
            self._hostile & (self.zeta[y, x] >= self.strength) & np.take(armed.any(axis=1), self._kinds)
        )
        if len(avoided):
            radii = (self._fixtures.keep_out.reshape(-1, 2)[:, self.layers] * armed).max(axis=1)
            cells, whose = self._places_to_shun(avoided)
            add_margin(exponent, cells, radii[self._kinds[whose]], self.margin)
        return exponent

    def _places_to_shun(self, enemies: Integers) -> tuple[Integers, Integers]:
        """Where these enemies are, and where marching ones will be when the flock gets near; and whose each is."""
        cells, kinds = self._cells[enemies], self._kinds[enemies]
        # The margins of a dense army overlap, so one unit of a type stands for its block.
        mobile = self._fixtures.tables.kinds["speed"][kinds] > 0
        blocks = np.where(mobile[:, None], cells // _BLOCK, cells)
        enemies = enemies[np.unique((kinds << 32) + (blocks[:, 0] << 16) + blocks[:, 1], return_index=True)[1]]
        marching = enemies[self._velocities[enemies].any(axis=1) & (0 < self._pace < np.inf)]
        if not len(marching):
            return self._cells[enemies], enemies
        seconds = np.minimum(length(*(self._cells[marching] - self.start).T) / self._pace, _FORESIGHT)
        strides = self._velocities[marching] * seconds[:, None]
        # Most of the track lies ahead of the meeting, so the flock passes behind an army instead of racing it.
        track = [self._cells[marching] + (share * strides).astype(np.int64) for share in _TRACK]
        return np.concatenate([self._cells[enemies], *track]), np.concatenate([enemies, *[marching] * len(track)])

    @cached_property
    def felt_danger(self) -> Map:
        """`danger`, or none at all if the flock's influence is switched off."""
        return self.danger if self.settings.influence else np.zeros(self._fixtures.ground_cost.shape, np.float32)

    @cached_property
    def cost(self) -> Floats:
        """What A* pays to enter each cell [y, x]: exp(danger), a little more beside walls, and infinity in them."""
        if self.flies:
            return cost_of_danger(self.felt_danger)
        cost = cost_of_danger(self.felt_danger) * self._fixtures.ground_cost
        x, y = self._cells.compress(self._fixtures.tables.kinds["speed"][self._kinds] == 0, axis=0).T
        cost[y, x] *= _BUILDING_COST
        return cost

    def nearest_reachable(self, goal: Cell) -> Cell:
        regions, (x, y) = self._fixtures.tables.regions, self.start
        return goal if self.flies else nearest_in_region(regions, regions[y, x], goal)

    def course(self, goal: Cell, starts: Integers | None = None, slack: float = 0.0) -> Course:
        """The cheapest way to a cell of the map. The search goes on until it also covers `starts`, and `slack` more."""
        end, start = self.nearest_reachable(goal), self.start
        found = search(self.cost, np.array([end]), np.array([start]) if starts is None else starts, slack)
        points = straighten(trace(found, start), self.cost)
        return Course(points, end, end == goal, found)
