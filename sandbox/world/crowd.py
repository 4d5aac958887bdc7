"""`Crowd`: the engine's movement for a game of your own. It is a world with one team of unarmed units.

>>> crowd = Crowd(np.ones((3, 9), bool))
>>> ids = crowd.add([(0.5, 1.5)], speed=2)
>>> crowd.move(ids, (8, 1))
>>> crowd.step(6)
>>> crowd.positions.round(1).tolist(), crowd.arrived.tolist()
([[8.5, 1.5]], [True])
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.content.roster import MAX_RADIUS, MAX_SPEED, Roster, UnitType
from sandbox.content.scenario import MAX_UNITS
from sandbox.content.settings import FlockSettings
from sandbox.content.terrain import Cell, make_map
from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.compiling import kernel
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.regions import nearest_in_region
from sandbox.tactics.routing import cost_grid
from sandbox.tactics.search import MAX_COST, as_costs, bad_costs
from sandbox.tactics.sightlines import Clearance
from sandbox.tactics.steering import SteeringSettings, flock_radius
from sandbox.world.flocks import form
from sandbox.world.ground import Ground, ground_of
from sandbox.world.kernels.motion import walk
from sandbox.world.orders import Move, Place
from sandbox.world.placing import put, remove
from sandbox.world.records import ARRIVING, NOBODY, TICKS_PER_SECOND
from sandbox.world.world import World

_ROSTER = Roster("crowd", (UnitType("agent", 1, "none", 1, 1, radius=MAX_RADIUS),))
_MIN_SPEED, _MIN_RADIUS = 0.01, 0.01
_MAX_STEP_SECONDS = 3600
_STILL = 0.01
"""Of an agent's speed. Neighbours at rest against a wall can keep pressing each other by less, which is not walking."""
_FREE, _MAX_FACTOR = 0.01, 1e9
"""Of the least cost above 0: what a cell that costs nothing counts as, and the most that any does."""
_MIN_MARGIN = 1.5
"""Cells that an agent keeps from dear ground, since it cuts its route's corners."""
_MAX_SKIRT = 8.0
"""The most that a dear cell counts for in its neighbours' costs."""

_AGENT = np.dtype([("id", "i8"), ("before", "f8", 2), ("sent", "?"), ("reaches", "?")], align=True)
"""Whose a unit is; where it was a tick ago; whether it has a goal; and whether there is a way there."""


@dataclass(frozen=True, eq=False)
class _Errand:
    goal: Cell
    factors: Floats | None
    settings: FlockSettings


class Crowd:
    """Agents that flock, collide, queue at gaps and come to rest on a grid. `passable` is true or false, [y, x]."""

    def __init__(self, passable: ArrayLike) -> None:
        self._world = World(make_map(passable), _ROSTER)
        self._world.add_group(Place(0, (0, 0), {}))
        # Ids are never given twice, but the world's units are used again, so the removed do not slow the ticks.
        self._agents: NDArray[Any] = np.zeros(0, _AGENT)
        """By unit."""
        self._units: Integers = np.zeros(0, np.int64)
        """By id: its unit, or NOBODY."""
        self._errands: dict[int, _Errand] = {}
        """By flock."""
        self._ahead = 0.0
        """The share of a tick by which the world is ahead of the caller's time."""
        self._shown: dict[str, NDArray[Any]] = {}

    @property
    def ids(self) -> Integers:
        """Those of the agents that have not been removed."""
        return np.flatnonzero(self._units != NOBODY)

    @property
    def positions(self) -> Floats:
        """A row (x, y) for each id. It is NaN for an agent that was removed."""
        if "positions" not in self._shown:
            now = self._places()
            between = now + self._ahead * (self._agents["before"] - now)
            # A fast agent can round a corner within a tick, so the straight line may touch the wall.
            cuts = ~self._world.terrain.passable[between[:, 1].astype(np.intp), between[:, 0].astype(np.intp)]
            between[cuts] = now[cuts]
            self._show("positions", between, np.nan)
        return self._shown["positions"]

    @property
    def velocities(self) -> Floats:
        """A row (x, y) for each id, in cells a second. It is NaN for an agent that was removed."""
        if "velocities" not in self._shown:
            velocities = (self._places() - self._agents["before"]) * TICKS_PER_SECOND
            velocities[np.abs(velocities).sum(axis=1) < _STILL * self._world.state.units["speed"]] = 0
            self._show("velocities", velocities, np.nan)
        return self._shown["velocities"]

    @property
    def arrived(self) -> Mask:
        """For each id: whether it has taken its place at the goal that it was last sent to."""
        if "arrived" not in self._shown:
            self._show("arrived", self._have_arrived(), False)
        return self._shown["arrived"]

    def add(self, positions: ArrayLike, speed: ArrayLike = 2.0, radius: ArrayLike = 0.4) -> Integers:
        """New agents at rest; gives their ids. One in a wall starts on the nearest open cell.

        `speed`, in cells a second, and `radius`, at most half a cell, are one figure for all or one for each.
        """
        world, points = self._world, check.points("positions", positions)
        speeds = check.amounts("speed", speed, len(points), _MIN_SPEED, MAX_SPEED)
        radii = check.amounts("radius", radius, len(points), _MIN_RADIUS, MAX_RADIUS)
        check.cells("positions", points, world.terrain.passable.shape)
        ids, free = np.arange(len(points)) + len(self._units), np.flatnonzero(~world.units["alive"])
        if len(world.units) - len(free) + len(points) > MAX_UNITS:
            raise SandboxError(f"a crowd holds at most {MAX_UNITS:,} agents")
        if not len(points):
            return ids
        points = _on_open_ground(world.ground, points)
        members = put(world, free, points)
        units = world.state.units
        units["x"][members], units["y"][members] = points.T  # `put` rounds them to 32 bits.
        units["speed"][members], units["radius"][members] = speeds, radii
        self._agents = np.concatenate([self._agents, np.zeros(len(units) - len(self._agents), _AGENT)])
        self._agents["id"][members], self._agents["before"][members] = ids, points
        self._units = np.concatenate([self._units, members])
        self._halt(members)
        return ids

    def remove(self, ids: ArrayLike) -> None:
        """Take agents out. Their ids are not given again."""
        members = self._members(ids)
        self._units[self._agents["id"][members]] = NOBODY
        remove(self._world, members)
        self._note_change()

    def move(
        self, ids: ArrayLike, goal: ArrayLike, cost: ArrayLike | None = None, settings: SteeringSettings | None = None
    ) -> None:
        """Send agents to a cell as one flock, or each to its own if `goal` has a row for each.

        `cost` [y, x] is what each cell costs, as for `find_route`. It only guides them: walls alone stop them.
        """
        shape, given = self._world.terrain.passable.shape, check.ids("ids", ids, len(self._units))
        goals = check.cells("goal", check.points("goal", goal, len(given)), shape)
        chosen, members = _flock_settings(settings), self._units[given]
        flocks: dict[Cell, list[int]] = {}
        for member, (x, y) in dict(zip(members.tolist(), goals.tolist(), strict=True)).items():
            if member != NOBODY:
                flocks.setdefault((x, y), []).append(member)
        factors = None
        if cost is not None:
            margin = _MIN_MARGIN + chosen.flocking * flock_radius(max(map(len, flocks.values()), default=0))
            factors = _factors(as_costs(cost_grid(cost, shape)), self._world.terrain.passable, int(margin))
        for cell, flock in flocks.items():
            self._send(np.sort(flock), _Errand(cell, factors, chosen))
        self._note_change()

    def stop(self, ids: ArrayLike) -> None:
        """Agents forget their goal, and rest where they are."""
        if len(members := self._members(ids)):
            self._halt(members)

    def set_passable(self, passable: ArrayLike) -> None:
        """Change the walls. Agents under a new one are set on the nearest open cell, and those under way plan again."""
        world = self._world
        ground = check.mask("passable", passable, world.terrain.passable.shape)
        if np.array_equal(ground, world.terrain.passable):
            return
        units, living = world.state.units, world.living()
        places, terrain = self._places()[living], make_map(ground)
        freed = _on_open_ground(ground_of(terrain), places)
        world.reshape(terrain)
        evicted = living[(freed != places).any(axis=1)]
        units["x"][living], units["y"][living] = freed.T
        self._agents["before"][evicted] = self._places()[evicted]
        # Nobody walks back to a spot that has been built on.
        spots = units["spot_y"][living].astype(np.intp), units["spot_x"][living].astype(np.intp)
        homeless = np.union1d(evicted, living[~ground[spots]])
        units["spot_x"][homeless], units["spot_y"][homeless] = units["x"][homeless], units["y"][homeless]
        waiting = living[(self._agents["sent"] & ~self._have_arrived())[living]]
        flocks = units["flock"][waiting]
        for flock in np.unique(flocks).tolist():
            self._send(waiting[flocks == flock], self._errands[flock])
        self._note_change()

    def step(self, seconds: float) -> None:
        """Let time pass. The agents move in ticks of a twentieth of a second, and `positions` lies between two."""
        due = check.number("seconds", seconds, 0, _MAX_STEP_SECONDS) * TICKS_PER_SECOND - self._ahead
        ticks = max(math.ceil(due - 1e-6), 0)
        self._ahead, self._shown = max(ticks - due, 0.0), {}
        if ticks and len(self._agents):
            if ticks > 1:
                self._world.advance(ticks - 1)
            self._agents["before"] = self._places()
            self._world.advance(1)

    def _places(self) -> Floats:
        units = self._world.state.units
        return np.column_stack([units["x"], units["y"]])

    def _have_arrived(self) -> Mask:
        return self._agents["sent"] & self._agents["reaches"] & (self._world.state.units["mode"] < ARRIVING)

    def _show(self, name: str, by_unit: NDArray[Any], removed: float) -> None:
        """Keep an array by id until the next change. It is read-only, since writing to it would move nobody."""
        self._shown[name] = by_id = by_unit.take(self._units, axis=0)
        by_id[self._units == NOBODY] = removed
        by_id.flags.writeable = False

    def _members(self, ids: ArrayLike) -> Integers:
        members = np.unique(self._units[check.ids("ids", ids, len(self._units))])
        return members[members != NOBODY]

    def _halt(self, members: Integers) -> None:
        self._agents["sent"][members] = False
        form(self._world, members, _flock_settings(None), ())
        self._note_change()

    def _send(self, members: Integers, errand: _Errand) -> None:
        world, units, regions = self._world, self._world.state.units, self._world.ground.regions
        x, y = goal = nearest_in_region(world.terrain.passable, True, errand.goal)
        standing = regions[units["y"][members].astype(np.intp), units["x"][members].astype(np.intp)]
        self._agents["sent"][members], self._agents["reaches"][members] = True, standing == regions[y, x]
        form(world, members, errand.settings, (Move(members, goal),))
        self._errands[flock := int(units["flock"][members[0]])] = errand
        if errand.factors is not None:
            world.extra_costs[flock] = errand.factors

    def _note_change(self) -> None:
        world, self._shown = self._world, {}
        world.globals["ordered"] = True
        for flock in self._errands.keys() - world.flocks.keys():
            del self._errands[flock]
            world.extra_costs.pop(flock, None)


_PLAIN = FlockSettings(influence=False, stance="passive", micro=False)


def _flock_settings(steering: SteeringSettings | None) -> FlockSettings:
    if steering is None:
        return _PLAIN
    check.instance("settings", steering, SteeringSettings)
    return _PLAIN.changed({name: getattr(steering, name) for name in SteeringSettings.declarations()})


def _factors(cost: Floats, passable: Mask, margin: int) -> Floats:
    """Costs as multiples of the least. All are finite, so that they never cut an agent off from its goal.

    Half of each is the mean of the open ground about it, so a route leaves room for the flock's width.
    """
    from scipy.ndimage import uniform_filter

    if not ((cost >= 0) & ((cost <= MAX_COST) | (cost == np.inf))).all():
        raise bad_costs()
    with np.errstate(over="ignore"):
        own = np.clip(cost / cost.min(where=passable & (cost > 0), initial=MAX_COST), _FREE, _MAX_FACTOR)
    sums, shares = (uniform_filter(each * passable, 2 * margin + 1) for each in (np.minimum(own, _MAX_SKIRT), 1.0))
    about = np.divide(sums, shares, out=np.ones_like(sums), where=shares > 1e-9)
    return np.where(passable, (own + about) / 2, about)


def _on_open_ground(ground: Ground, points: Floats) -> Floats:
    """The points, with any in a wall moved to the nearest open cell, and any too near one moved off it."""
    passable, cells, freed = ground.terrain.passable, points.astype(np.int64), points.copy()
    walled = np.flatnonzero(~passable[cells[:, 1], cells[:, 0]])
    if len(walled) and not passable.any():
        raise SandboxError("passable has no open cell for the agents to stand on")
    for row, (x, y) in zip(walled, cells[walled].tolist(), strict=True):
        freed[row] = np.add(nearest_in_region(passable, True, (x, y)), 0.5)
    _keep_off_walls(ground.walls, freed)
    return freed


@kernel
def _keep_off_walls(walls: Clearance, points: Floats) -> None:
    """A step is too short to reach a wall only if it starts as far from one as walking would have left it."""
    for row in range(len(points)):
        x, y = points[row, 0], points[row, 1]
        if walls[int(y), int(x)]:
            # From the very corner of a wall there is no way that is away from it.
            points[row, 0], points[row, 1] = walk(walls, max(x, int(x) + 1e-3), max(y, int(y) + 1e-3), 0.0, 0.0)
