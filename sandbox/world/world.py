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
from sandbox.tactics.arrays import Floats, Integers, Mask, Records
from sandbox.tactics.fields import route_of
from sandbox.tactics.neighbours import make_grid
from sandbox.world import records
from sandbox.world.commanding import carry_out, leading_flock
from sandbox.world.figures import figures_of
from sandbox.world.flocks import Flock
from sandbox.world.ground import ground_of
from sandbox.world.kernels.tick import run_ticks
from sandbox.world.orders import Order, Place, Remove, Stop
from sandbox.world.records import NEVER, NOBODY, TICKS_PER_SECOND, Scratch, State
from sandbox.world.survey import Survey
from sandbox.world.tables import make_fixtures
from sandbox.world.upkeep import BEAT_TICKS, run_upkeep
from sandbox.world.view import View, view_of, witnessed

_NEAR_SPACING, _FAR_SPACING = 1.8, 4.0
_EVENTS_PER_UNIT = 8
_NO_EVENTS = np.zeros(0, records.EVENT)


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
        self.figures, self.ground = figures_of(roster), ground_of(terrain)
        self.flocks: dict[int, Flock] = {}
        self.groups: tuple[Place, ...] = ()
        """The orders that placed the units. `units["group"]` is an index into this."""
        self.unplanned: dict[int, None] = {}
        """The parties that wait for a route, in order."""
        self.next_flock, self.next_review, self.filled = 0, 0.0, {"store": 0, "spots": 0}
        self.planning_seconds = self.ticking_seconds = 0.0
        """Real time spent so far, for display. Nothing is decided by it."""
        self._scratch: Scratch | None = None
        banners = [
            (x + 0.5, y + 0.5, x + 0.5, y + 0.5, flag.team, NOBODY, NEVER) for flag in flags for x, y in [flag.at]
        ]
        self.state = State(
            np.zeros(1, records.GLOBALS),
            np.zeros(0, records.UNIT),
            np.zeros(0, records.PARTY),
            np.zeros(0, np.int32),
            np.zeros(0, np.int32),
            np.zeros((TEAMS if self.rules.line_of_sight else 0, 0), records.SIGHTING),
            np.array(banners, records.FLAG),
        )
        clock = self.state.clock[0]
        clock["weakest_first"], clock["line_of_sight"] = roster.targeting == "weakest", self.rules.line_of_sight
        clock["flag_return"] = self.rules.flag_return_seconds * TICKS_PER_SECOND
        self.configure(settings or Settings())
        self.reseed(seed)

    def configure(self, settings: Settings) -> None:
        self.settings, self.fixtures = settings, make_fixtures(self.terrain, self.roster, settings.falloff)
        clock = self.state.clock[0]
        clock["least_damage"], clock["farthest"] = self.fixtures.least_damage, self.fixtures.reaches.max()
        clock["widest"] = self.fixtures.tables.kinds["radius"].max()

    def reseed(self, seed: int) -> None:
        """Draw future damage from another seed, as a forecast does with its copies."""
        self.state.clock["random"] = np.random.SeedSequence(seed % 2**64).generate_state(1, np.uint64)

    @property
    def tick(self) -> int:
        return int(self.state.clock["tick"][0])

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
        return int(self.state.clock["random"][0])

    @property
    def parties(self) -> Records:
        return self.state.parties

    @property
    def flags(self) -> Records:
        return _read_only(self.state.flags)

    @property
    def score(self) -> Integers:
        """Flags captured, by team."""
        return self.state.clock["score"][0]

    def apply(self, order: Order) -> None:
        carry_out(self, order)

    def advance(self, ticks: int = 1, stop_at_death: bool = False) -> Records:
        """Run on, and return what happened as `records.EVENT` rows. How ticks are batched changes nothing."""
        clock, batches = self.state.clock[0], []
        until, deaths = self.tick + ticks, clock["deaths"]
        while clock["tick"] < until and not (stop_at_death and clock["deaths"] > deaths):
            started = time.perf_counter()
            run_upkeep(self)
            attended = time.perf_counter()
            now, scratch = int(clock["tick"]), self._working_space()
            pause = now + 1 if self.unplanned else now - now % BEAT_TICKS + BEAT_TICKS
            run_ticks(self.state, self.fixtures.tables, scratch, min(until, pause), stop_at_death)
            self.planning_seconds += attended - started
            self.ticking_seconds += time.perf_counter() - attended
            if clock["events"]:
                batches.append(scratch.events[: clock["events"]].copy())
                clock["events"] = 0
        return join_events(batches)

    def copy(self) -> Self:
        """A world that runs on identically, and shares nothing that changes."""
        twin = copy.copy(self)
        twin.flocks, twin.unplanned, twin._scratch = dict(self.flocks), dict(self.unplanned), None
        twin.state = State._make(array if array is self.state.store else _copied(array) for array in self.state)
        # The twin counts the shared store as full, so it never writes to it.
        twin.filled = {**self.filled, "store": len(self.state.store)}
        return twin

    def state_hash(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        for array, names in (
            (self.state.clock, "tick random score"),
            (self.units, "alive kind team x y hp velocity_x velocity_y heading_x heading_y target mode"),
            (self.flags, "x y carrier"),
        ):
            for name in names.split():
                digest.update(array[name].tobytes())
        return digest.hexdigest()

    def living(self, team: int | None = None) -> Integers:
        """Ids."""
        alive = self.units["alive"]
        return np.flatnonzero(alive if team is None else alive & (self.units["team"] == team))

    def members(self, flock: int) -> Integers:
        return np.flatnonzero(self.units["alive"] & (self.units["flock"] == flock))

    def group(self, name: str) -> Integers:
        """The ids of the living units that were placed under a name."""
        named = np.array([order.name.casefold() == name.casefold() for order in self.groups], bool)
        return np.flatnonzero(self.units["alive"] & named[self.units["group"]])

    def survivors(self) -> dict[int, int]:
        """Living units by team, for every team that has had any."""
        counts = np.bincount(self.units["team"], self.units["alive"])
        return {team: int(counts[team]) for team in sorted({order.team for order in self.groups})}

    def has_enemies(self) -> bool:
        return sum(count > 0 for count in self.survivors().values()) > 1

    def view(self, team: int) -> View:
        """What a team knows of the living units."""
        return view_of(self, team)

    def witnessed(self, team: int, events: Records) -> Records:
        """Those of some recent events that a team saw."""
        return witnessed(self, team, events)

    def known_to(self, team: int) -> tuple[Mask, Floats, Floats]:
        seen = self.view(team)
        known, x, y = np.zeros(len(self.units), bool), self.units["x"].copy(), self.units["y"].copy()
        known[seen.ids], x[seen.ids], y[seen.ids] = True, seen.x, seen.y
        return known, x, y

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
        settings = settings or (self.flock_of(members).settings if len(members) else self.settings.for_flock())
        return Survey(self, members, settings, team)

    def routes(self, flock: int) -> list[Floats]:
        """The routes that a flock is following, as rows of (x, y). Units that move alone have a field but no route."""
        fields = self.parties["field"][list(self.flocks[flock].parties)]
        return [route for field in fields if field != NOBODY and len(route := route_of(self.state.store, field))]

    def _working_space(self) -> Scratch:
        count = len(self.units)
        if self._scratch is None or len(self._scratch.near.loose) != count:
            clock, width = self.state.clock[0], self.terrain.width
            kinds = self.fixtures.tables.kinds
            touching = float(clock["widest"] + kinds["radius"][kinds["speed"] > 0].max(initial=0))
            self._scratch = Scratch(
                make_grid(count, width, max(_NEAR_SPACING, touching), 2),
                make_grid(count, width, _FAR_SPACING, int(clock["teams"])),
                np.empty(_EVENTS_PER_UNIT * count + 1024, records.EVENT),
            )
        return self._scratch


def _read_only(array: Records) -> Records:
    view = array.view()
    view.flags.writeable = False
    return view


def _copied(array: Any) -> Any:
    # As bytes, for the same reason as in `join_events`.
    return array.view(np.uint8).copy().view(array.dtype) if array.size else array.copy()


def join_events(batches: Sequence[Records]) -> Records:
    # As bytes, since joining record arrays field by field is slow.
    return np.frombuffer(b"".join(batches), records.EVENT) if batches else _NO_EVENTS  # type: ignore[arg-type]
