"""A world: terrain, units and flocks, which change only through `apply` and `advance`."""

import copy
import hashlib
import time
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from sandbox.content.roster import Roster
from sandbox.content.scenario import TEAMS, Flag, Rules
from sandbox.content.settings import FlockSettings, Settings
from sandbox.content.terrain import Terrain
from sandbox.tactics import arguments
from sandbox.tactics.arrays import Floats, Integers, Mask, Records
from sandbox.tactics.bundles import bundled
from sandbox.tactics.influence import FALLOFFS
from sandbox.world import records
from sandbox.world.buildings import buildings_of
from sandbox.world.commanding import carry_out, leading_flock
from sandbox.world.figures import figures_of
from sandbox.world.flocks import Flock
from sandbox.world.ground import ground_of
from sandbox.world.kernels.tick import RUN_ON, STOP_AT_DEATH
from sandbox.world.orders import Order, Place, Remove, Stop
from sandbox.world.placing import Occupancy
from sandbox.world.planning import route_of_party
from sandbox.world.records import NEVER, NOBODY, TICKS_PER_SECOND, State
from sandbox.world.running import Runner, join_events
from sandbox.world.store import grown
from sandbox.world.survey import Survey
from sandbox.world.tables import make_tables, stamps_of
from sandbox.world.upkeep import run_upkeep
from sandbox.world.view import View, view_of, witnessed


class World:
    def __init__(
        self,
        terrain: Terrain,
        roster: Roster,
        settings: Settings | None = None,
        seed: int = 0,
        rules: Rules | None = None,
        flags: Sequence[Flag] = (),
    ) -> None:
        self.terrain, self.roster, self.rules = terrain, roster, rules or Rules()
        self.figures, self.ground = figures_of(roster), ground_of(terrain, self.rules)
        self.influence_scale = roster.scale
        self.flocks: dict[int, Flock] = {}
        self.groups: tuple[Place, ...] = ()
        """The orders that placed the units. `units["group"]` is an index into this."""
        self._groups_named: dict[str, tuple[int, ...]] = {}
        self.unplanned: dict[int, int] = {}
        """The parties that wait for a route, and the tick at which each last got one."""
        self.extra_costs: dict[int, Floats] = {}
        """By flock: a factor [y, x] on the cost of each cell, for a program that has reasons of its own."""
        self.next_flock, self.next_review, self.filled = 0, 0.0, {"store": 0, "lists": 0}
        self.comings_and_goings = 0
        """Goes up whenever units are placed, removed or respawned."""
        self.occupancy: tuple[tuple[int, int], Occupancy] | None = None
        self.planning_seconds = self.ticking_seconds = 0.0
        """Real time spent so far, for display. Nothing is decided by it."""
        self._runner, self._reports = Runner(), list[Records]()
        banners = [
            (x + 0.5, y + 0.5, x + 0.5, y + 0.5, flag.team, NOBODY, NEVER) for flag in flags for x, y in [flag.at]
        ]
        self.unit_room = np.zeros(0, records.UNIT)
        self.state = State(
            np.zeros(1, records.GLOBALS),
            self.unit_room,
            np.zeros(0, records.PARTY),
            np.zeros((0, len(roster.units)), records.TALLY),
            np.zeros(0, np.int32),
            np.zeros(0, np.int32),
            np.zeros((TEAMS if self.rules.line_of_sight else 0, 0), records.SIGHTING),
            np.array(banners, records.FLAG),
            np.zeros(0, records.PROJECTILE),
        )
        self.globals = self.state.globals[0]
        self._set_rules()
        self.buildings, self.buildings_changed = buildings_of(self.ground, self.unit_room), False
        self.configure(settings or Settings())
        self.reseed(seed)

    def _set_rules(self) -> None:
        globals_, rules, types = self.globals, self.rules, self.figures.types
        globals_["weakest_first"], globals_["line_of_sight"] = self.roster.targeting == "weakest", rules.line_of_sight
        globals_["flag_return"], globals_["alarm"] = rules.flag_return_seconds * TICKS_PER_SECOND, NEVER
        globals_["least_damage"], globals_["widest"] = self.figures.least_damage, types["radius"].max()
        globals_["regenerating"] = types["regeneration"].any() or types["shield_regeneration"].any()
        if self.ground.uneven:
            globals_["uneven"], globals_["cover"] = True, rules.cover
            globals_["height_damage"], globals_["height_range"] = rules.height_damage, rules.height_range

    def configure(self, settings: Settings) -> None:
        self.settings, self.flock_settings = settings, settings.for_flock()
        self.stamps = stamps_of(self.figures, FALLOFFS[settings.falloff], float(self.globals["height_range"]))
        self.globals["farthest"] = self.stamps.reaches.max()
        self._make_tables()

    def rebuild(self) -> None:
        """Work out afresh which cells buildings block."""
        self.buildings = buildings_of(self.ground, self.state.units)
        self.buildings_changed = self.globals["rebuilt"] = False
        self._make_tables()

    def reshape(self, terrain: Terrain) -> None:
        """Change the ground. The caller moves units off the new walls, and has flocks plan afresh."""
        self.terrain, self.ground = terrain, ground_of(terrain, self.rules)
        self.rebuild()

    def _make_tables(self) -> None:
        self.bundled_tables = bundled(make_tables(self.figures, self.ground, self.stamps, self.buildings.clearance))

    def reseed(self, seed: int) -> None:
        """Draw future damage from another seed, as a forecast does with its copies."""
        self.state.globals["random"] = np.random.SeedSequence(seed % 2**64).generate_state(1, np.uint64)

    @property
    def tick(self) -> int:
        return int(self.globals["tick"])

    @property
    def seconds(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def units(self) -> Records:
        """Every unit ever placed, by id: see `records.UNIT`. It is read-only; fetch it afresh after an order."""
        return _read_only(self.state.units)

    @property
    def chance(self) -> int:
        """The state of the random generator, which changes whenever chance has played a part."""
        return int(self.globals["random"])

    @property
    def parties(self) -> Records:
        return self.state.parties

    @property
    def flags(self) -> Records:
        return _read_only(self.state.flags)

    @property
    def score(self) -> Integers:
        """Flags captured, by team."""
        return self.state.globals["score"][0]

    @property
    def deaths(self) -> int:
        """So far in the game."""
        return int(self.globals["deaths"])

    @property
    def projectiles(self) -> Records:
        """Those in flight: see `records.PROJECTILE`."""
        return _read_only(self.state.projectiles[: self.globals["projectiles"]])

    def apply(self, order: Order) -> None:
        carry_out(self, order)

    def add_group(self, order: Place) -> None:
        name = order.name.casefold()
        self._groups_named[name] = (*self._groups_named.get(name, ()), len(self.groups))
        self.groups += (order,)

    def report(self, happening: int, unit: int, other: int) -> None:
        """Add an event to those that `advance` returns."""
        where = self.state.units[unit]["x"], self.state.units[unit]["y"]
        self._reports.append(np.array([(self.tick, happening, unit, other, NOBODY, *where, *where, 0)], records.EVENT))

    def advance(self, ticks: int = 1, stop_at_death: bool = False) -> Records:
        """Run on, and return what happened as `records.EVENT` rows. How ticks are batched changes nothing."""
        return self.run(self.tick + arguments.whole("ticks", ticks), STOP_AT_DEATH if stop_at_death else RUN_ON)

    def run(self, until: int, stopping: int) -> Records:
        """Run on to a tick, or less far if `stopping` says so: see `tick.run_ticks`."""
        globals_, deaths = self.globals, self.globals["deaths"]
        while globals_["tick"] < until:
            started = time.perf_counter()
            pause = run_upkeep(self)
            planned = time.perf_counter()
            self._reports += self._runner.run(self, min(until, pause), stopping, int(deaths))
            self.planning_seconds += planned - started
            self.ticking_seconds += time.perf_counter() - planned
            beat = globals_["tick"] % records.BEAT_TICKS == 0
            if globals_["deaths"] > deaths and (stopping == STOP_AT_DEATH or (beat and stopping != RUN_ON)):
                break
        events, self._reports = join_events(self._reports), []
        return events

    def copy(self) -> Self:
        """A world that runs on identically, and shares nothing that changes."""
        twin = copy.copy(self)
        for name in ("flocks", "unplanned", "extra_costs", "_groups_named", "_reports"):
            setattr(twin, name, getattr(self, name).copy())
        twin.state = State._make(array if array is self.state.store else _copied(array) for array in self.state)
        twin.globals, twin.unit_room = twin.state.globals[0], twin.state.units
        twin.occupancy, twin._runner = None, self._runner.copy()
        # Fields are large and never change, so the two worlds share their array. The copy marks it as full, which
        # makes it move to an array of its own before it adds a field.
        twin.filled = {**self.filled, "store": len(self.state.store)}
        return twin

    def state_hash(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        for array, names in (
            (self.state.globals, "tick random score"),
            (self.units, "alive kind team x y hp velocity_x velocity_y heading_x heading_y target mode"),
            (self.flags, "x y carrier"),
        ):
            for name in names.split():
                digest.update(array[name].tobytes())
        return digest.hexdigest()

    def living(self, team: int | None = None) -> Integers:
        """Ids."""
        alive = self.units["alive"]
        return np.flatnonzero(alive if team is None else alive & (self.units["team"] == _team(team)))

    def members(self, flock: int) -> Integers:
        return np.flatnonzero(self.units["alive"] & (self.units["flock"] == flock))

    def group(self, name: str) -> Integers:
        """The ids of the living units that were placed under a name."""
        named = np.zeros(len(self.groups), bool)
        named[list(self._groups_named.get(arguments.text("name", name).casefold(), ()))] = True
        return np.flatnonzero(self.units["alive"] & named[self.units["group"]])

    def survivors(self) -> dict[int, int]:
        """Living units by team, for every team that has had any."""
        counts = np.bincount(self.units["team"], self.units["alive"])
        return {team: int(counts[team]) for team in sorted({order.team for order in self.groups})}

    def has_enemies(self) -> bool:
        return sum(count > 0 for count in self.survivors().values()) > 1

    def view(self, team: int) -> View:
        """What a team knows of the living units."""
        return view_of(self, _team(team))

    def witnessed(self, team: int, events: Records) -> Records:
        """Those of some recent events that a team saw."""
        return witnessed(self, team, events)

    def forget_unknown(self, team: int) -> None:
        """Make a copy into the world as a team believes it to be. Enemies out of sight stand where they were seen."""
        seen, units = self.view(team), self.state.units
        self.apply(Remove(np.setdiff1d(self.living(), seen.ids)))
        remembered = seen.only(~seen.visible)
        for name in ("x", "y", "hp", "shield", "heading_x", "heading_y"):
            units[name][remembered.ids] = getattr(remembered, name)
        for name in ("velocity_x", "velocity_y", "desired_x", "desired_y"):
            units[name][remembered.ids] = 0
        self.apply(Stop(remembered.ids))

    def under_way(self) -> Mask:
        """By id: whether the unit has an order to carry out."""
        return self.units["alive"] & self.parties["moving"][self.units["party"]]

    def centres(self, flock: int) -> list[tuple[float, float]]:
        """The points that a flock's cohesion pulls towards: one, unless it is split over unconnected ground."""
        parties = self.parties[list(self.flocks[flock].parties)]
        return parties[parties["flocking"] & (parties["count"] > 0)][["x", "y"]].tolist()

    def flock_of(self, units: ArrayLike) -> Flock:
        """The flock that most of these living units are in."""
        return leading_flock(self, np.atleast_1d(np.asarray(units, np.int64)))

    def survey(self, units: ArrayLike = (), settings: FlockSettings | None = None, team: int = 0) -> Survey:
        """The map as these living units of one team would see it as a flock; with none, as `team` sees it."""
        members = np.asarray(units, np.int64)
        settings = settings or (self.flock_of(members).settings if len(members) else self.flock_settings)
        if self.buildings_changed:
            self.buildings = buildings_of(self.ground, self.state.units)
        return Survey(self, members, settings, self.view(self.units["team"][members[0]] if len(members) else team))

    def routes(self, flock: int) -> list[Floats]:
        """The routes that a flock is following, as rows of (x, y). Of units that move alone, the middle one's."""
        return [route for row in self.flocks[flock].parties if len(route := route_of_party(self, row))]


def _team(value: int) -> int:
    return value if type(value) is int and 0 <= value < TEAMS else arguments.whole("team", value, 0, TEAMS - 1)


def _read_only(array: Records) -> Records:
    view = array.view()
    view.flags.writeable = False
    return view


def _copied(array: Any) -> Any:
    return grown(array.ravel(), array.size).reshape(array.shape)
