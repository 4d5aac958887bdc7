"""How the map looks to one flock: c_F, each enemy's weight, and the route that follows from them.

Planning and the window's overlays both use this, so what is drawn is what is decided on. A survey copies what it needs
when it is made; its grids may then be computed on another thread while the world runs on.
"""

import math
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sandbox.content.settings import FlockSettings
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.influence import Map
from sandbox.tactics.portable import length
from sandbox.tactics.regions import nearest_in_region
from sandbox.tactics.search import Search, search, trace
from sandbox.tactics.steering import flock_radius
from sandbox.tactics.straightening import straighten
from sandbox.world.kernels.judgement import weigh_units
from sandbox.world.patch import SHUT, Patch
from sandbox.world.records import NOBODY, PARTY, SOURCE, TALLY
from sandbox.world.rules import TRIFLING, chance_to_win, party_strength
from sandbox.world.view import View

if TYPE_CHECKING:
    from sandbox.world.world import World

_MIN_MARGIN = 2.0
_FIRST_PADDING = 28
"""Cells round a route's ends that are searched at first. More are if the search comes to their edge."""
_MIN_BUILDING_COST = 6.0
_COMPANY = 15.0
"""Cells from an enemy within which others would be in a fight with it."""


@dataclass(frozen=True, eq=False)
class Course:
    """A flock's way to a goal."""

    points: Floats
    """Rows of (x, y), about a cell apart, from the flock to the end."""
    end: Cell
    reached: bool
    """False if the goal cannot be reached, and `end` is the nearest ground that can."""
    seconds: float
    """The time that walking it takes at the flock's pace, over this ground."""
    obstacle: int
    """The first enemy building that it breaks through, or NOBODY."""
    patch: Patch
    """The part of the map that was searched."""
    found: Search
    """Its arrays cover the patch."""

    @cached_property
    def search(self) -> Search:
        """`found`, over the whole map. `search.reached` is the cells that A* looked at."""
        remaining, step = np.full(self.patch.survey.shape, np.inf), np.zeros(self.patch.survey.shape, np.uint8)
        remaining[self.patch.box], step[self.patch.box] = self.found.remaining, self.found.step
        return Search(remaining, step, self.found.effort)


class Odds(NamedTuple):
    chance: float | None
    """That the flock would win. The paper's judgement gives none."""
    fights: bool
    """Whether that is enough for its SEW."""


class Survey:
    def __init__(self, world: "World", members: ArrayLike, settings: FlockSettings, seen: View) -> None:
        """`members` are living units of the view's team. With none, the map is for land units of no strength."""
        members = np.asarray(members, np.int64)
        own = world.state.units.take(members)  # Much quicker than indexing, for records.
        self.settings, self.scale = settings, world.influence_scale
        self.figures, self.ground, self.stamps = world.figures, world.ground, world.stamps
        self.shape = world.ground.regions.shape
        self.tables, self.rules = world.bundled_tables, world.state.globals.copy()
        self.team = seen.team
        self.flocking = settings.flocking and len(own) != 1
        self.by_battle = settings.judgement == "battle"
        self._unsparing: Survey | None = None
        self.flies = bool(len(own) and own["flying"].all())
        self.layers = sorted(set(own["flying"].astype(int).tolist())) or [0]
        self.margin = _MIN_MARGIN + (flock_radius(len(own)) if self.flocking else 0.0)
        self.pace = float(own["top_speed"].min(initial=np.inf))
        walkers = own if self.flies else own.compress(~own["flying"])
        self.cells = np.column_stack([walkers["x"], walkers["y"]]).astype(np.int64)
        """Where the members that decide the route stand."""
        self._party, self._tallies = self._census(own)
        self.strength = float(self._party["strength"][0])
        """c_F; for units that move alone, their mean c_u."""
        self.even_strength = float(self._party["even_strength"][0])
        """The same at an even SEW. To the battle judgement, this much ζ is an even fight."""

        outside = np.ones(len(world.state.units), bool)
        outside[members] = False
        self.others = seen.only(outside[seen.ids])
        """The units that the team knows of, but for the flock itself."""
        self._buildings = world.buildings
        self.extra_cost = world.extra_costs.get(int(own["flock"][0])) if len(own) else None

    def _census(self, own: Records) -> tuple[Records, Records]:
        """As much of a party's record and tallies as the judgement reads."""
        parties, tallies = np.zeros(1, PARTY), np.zeros(len(self.figures.types), TALLY)
        party, count, health = parties[0], len(own), own["hp"] + own["shield"]
        tallies["count"], tallies["weight"] = np.bincount(own["kind"], minlength=len(tallies)), -1
        tallies["hp"] = np.bincount(own["kind"], health, len(tallies))
        hp, damage = float(health.sum()), float(self.figures.types["damage"][own["kind"]].sum())
        party["count"], party["hp"], party["flocking"], party["micro"] = count, hp, self.flocking, self.settings.micro
        party["by_battle"], party["layers"] = self.by_battle, sum(1 << each for each in self.layers)
        party["strength"] = party_strength(hp, damage, count, self.settings.sew, self.flocking)
        party["even_strength"] = party_strength(hp, damage, count, count, self.flocking)
        if count:
            party["x"], party["y"], party["reach"] = own["x"].sum() / count, own["y"].sum() / count, own["reach"].max()
        return parties, tallies

    @property
    def sparing(self) -> bool:
        """Whether it also goes round fights that it would win, as those near its way would wear it down."""
        return self._unsparing is not None

    def _spared(self) -> "Survey":
        spared = copy(self)
        spared._unsparing, spared._party = self, self._party.copy()
        spared._party["sparing"] = True
        vars(spared).pop("whole", None)
        if (self._tallies["toll"] > np.abs(self._tallies["weight"])).any():
            vars(spared).pop("sources", None)
        return spared

    @property
    def daring(self) -> float:
        """The most ζ that the flock takes on by choice."""
        return self.strength * (TRIFLING if self.sparing else 1.0)

    @cached_property
    def sources(self) -> list[Records]:
        """For each of `layers`, a `records.SOURCE` for each of `others`."""
        others, weighed = self.others, []
        for layer in self.layers:
            sources = np.zeros(len(others.ids), SOURCE)
            sources["x"], sources["y"], sources["hp"] = others.x, others.y, others.hp + others.shield
            sources["kind"], sources["hostile"] = others.kinds, others.hostile
            weigh_units(self.tables, self.rules, self._party, self._tallies, layer, sources)
            weighed.append(sources)
        return weighed

    @cached_property
    def building_costs(self) -> tuple[Integers, Integers, Floats]:
        """The cells that known buildings block, whose each is, and the factor on its cost.

        An enemy's costs what the flock could walk in the time that it takes to knock down. A friend's is all but shut.
        """
        buildings, others = self._buildings, self.others
        if not len(buildings.owners):
            return buildings.cells, buildings.owners, np.zeros(0)
        known = np.isin(buildings.owners, others.ids)
        cells, owners = buildings.cells[known], buildings.owners[known]
        rows = np.searchsorted(others.ids, owners)
        rates = (self.figures.matchups["rate"] * self._tallies["count"][:, None]).sum(axis=0)[others.kinds[rows]]
        breaks = others.hostile[rows] & (rates > 0) & (self.settings.stance != "passive")
        walk = others.hp[rows] / np.maximum(rates, 1e-9) * min(self.pace, 1e3)
        factors = np.clip(walk / (2 * self.figures.types["radius"][others.kinds[rows]]), _MIN_BUILDING_COST, SHUT / 100)
        return cells, owners, np.where(breaks, factors, SHUT)

    @cached_property
    def start(self) -> Cell:
        """The cell of the member nearest to the flock's centre."""
        x, y = self.cells[((self.cells - self.cells.mean(axis=0)) ** 2).sum(axis=1).argmin()]
        return int(x), int(y)

    @cached_property
    def whole(self) -> Patch:
        """The whole map. Routes are planned on as little of it as they need."""
        # With a copy they do not refer to each other, so the large grids are freed as soon as the survey is dropped.
        return Patch(copy(self), 0, 0, self.shape[1], self.shape[0])

    @property
    def zeta(self) -> Map:
        return self.whole.zeta

    @property
    def danger(self) -> Map:
        return self.whole.danger

    @property
    def felt_danger(self) -> Map:
        return self.whole.felt_danger

    @property
    def cost(self) -> Floats:
        return self.whole.cost

    def odds(self, enemy: int) -> Odds | None:
        """How the flock judges a fight with an enemy and those about it. None if it knows of no such enemy."""
        row = int(np.searchsorted(self.others.ids, enemy))
        if enemy not in self.others.ids[row : row + 1] or not self.others.hostile[row] or not len(self.cells):
            return None
        even, hurts = self._party["even_strength"][0], self.figures.matchups["rate"][:, self.others.kinds[row]] > 0
        able = bool((hurts & (self._tallies["count"] > 0)).any())
        fights = able and (self.daring > self._zeta_at(row) or not self.settings.influence)
        if not (self.by_battle and able):
            return Odds(0.0 if self.by_battle else None, fights)
        gaps, plain = length(self.others.x - self.others.x[row], self.others.y - self.others.y[row]), self._unsparing
        exposed = self.is_exposed_to(np.flatnonzero(self.others.hostile & (gaps < _COMPANY)))
        return Odds(chance_to_win((self._spared() if exposed else plain or self)._zeta_at(row) / even), fights)

    def is_exposed_to(self, rows: Integers) -> bool:
        """Whether these of `others` can, between them, hit each of the flock's layers.

        It then cannot count on its fliers, say, to finish a fight at no risk, and the enemies weigh their tolls.
        """
        return bool((self.figures.types["layer_damage"][self.others.kinds[rows]][:, self.layers] > 0).any(axis=0).all())

    def _zeta_at(self, row: int) -> float:
        x, y = int(self.others.x[row]), int(self.others.y[row])
        return float(Patch(self, x, y, x + 1, y + 1).zeta[0, 0] * self.sources[0]["odds"][row])

    def nearest_reachable(self, goal: Cell) -> Cell:
        """The cell nearest to a goal that is on the flock's own stretch of ground and, if it can be, not built on."""
        if self.flies:
            return goal
        regions, (x, y) = self.ground.regions, self.start
        end, built = nearest_in_region(regions, regions[y, x], goal), self.building_costs[0]
        if (built == end).all(axis=1).any():
            near = Patch(self, end[0] - 12, end[1] - 12, end[0] + 13, end[1] + 13)
            free, inside = regions[near.box] == regions[y, x], built[near.holds(built)] - near.corner
            free[inside[:, 1], inside[:, 0]] = False
            if len(cells := np.argwhere(free)[:, ::-1] + near.corner):
                x, y = cells[(length(*(cells - end).T) + length(*(cells - self.start).T) / 1000).argmin()].tolist()
                return x, y
        return end

    def course(self, goal: Cell, starts: Integers | None = None, slack: float = 0.0) -> Course:
        """The cheapest way to a cell of the map. The search goes on until it also covers `starts`, and `slack` more."""
        end = self.nearest_reachable(goal)
        on_ground = self.flies or self.ground.regions[goal[1], goal[0]] == self.ground.regions[end[1], end[0]]
        return self.course_to_any(np.array([end]), starts, slack, bool(on_ground))

    def course_to_any(
        self, goals: Integers, starts: Integers | None = None, slack: float = 0.0, reached: bool = True
    ) -> Course:
        """The same for the cheapest of several cells, which are all on the flock's own stretch of ground."""
        patch, found = self._search(goals, np.array([self.start]) if starts is None else starts, slack)
        cells = trace(found, (self.start[0] - patch.left, self.start[1] - patch.top))
        if self.by_battle and self.settings.influence and not self.sparing and patch.has_fights_ahead(cells):
            course = self._spared().course_to_any(goals, starts, slack, reached)
            return replace(course, found=course.found._replace(effort=course.found.effort + found.effort))
        obstacle, (built, owners, factors) = NOBODY, self.building_costs
        if len(built) and not self.flies:
            numbers = {cell: number for number, cell in enumerate(map(tuple, (built - patch.corner).tolist()))}
            crossed = [numbers.get(cell, NOBODY) for cell in map(tuple, cells.tolist())]
            # A flock that starts against a building has to be let out.
            clear = crossed.index(NOBODY) if NOBODY in crossed else len(crossed)
            for step, number in enumerate(crossed[clear:], clear):
                if number != NOBODY and factors[number] == SHUT:
                    cells, reached = cells[:step], False
                    break
                if number != NOBODY and obstacle == NOBODY:
                    obstacle = int(owners[number])
        points = straighten(cells, patch.cost) + patch.corner
        x, y = points[1:].astype(np.int64).T
        seconds = float((length(*np.diff(points, axis=0).T) / (1 if self.flies else self.ground.speed[y, x])).sum())
        end = int(points[-1, 0]), int(points[-1, 1])
        return Course(points, end, reached, seconds / self.pace if self.pace else math.inf, obstacle, patch, found)

    def _search(self, goals: Integers, starts: Integers, slack: float) -> tuple[Patch, Search]:
        """A search that never came to the edge of its patch would have found nothing better on the whole map."""
        ends = np.concatenate([goals, starts, self.cells])
        low, high = ends.min(axis=0), ends.max(axis=0) + 1
        padding = _FIRST_PADDING + int((high - low).max()) // 4
        while True:
            patch = Patch(self, *(low - padding).tolist(), *(high + padding).tolist())
            if 2 * patch.size > math.prod(self.shape):
                patch = self.whole
            found = search(patch.cost, goals - patch.corner, starts - patch.corner, slack)
            if not patch.is_cut(found):
                return patch, found
            padding *= 3
