"""A game as a player has it: its clock, the team they command, and what they have selected."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.app.session import ticker
from sandbox.app.session.pending import PendingRoutes
from sandbox.app.session.route_preview import RoutePreview
from sandbox.app.session.stopwatch import Stopwatch
from sandbox.content.scenario import Scenario
from sandbox.content.settings import FlockSettings
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.settings import Value
from sandbox.world.game import Game, TakeOver
from sandbox.world.orders import Attack, Configure, Move, Order, Tune
from sandbox.world.records import EVENT, TICKS_PER_SECOND
from sandbox.world.view import View
from sandbox.world.world import World, join_events

Ids = NDArray[np.int64]
NO_UNITS: Ids = np.zeros(0, np.int64)
MAX_OWED = 2
"""Ticks by which the game may fall behind the clock and still catch up."""
RECENT_TICKS = 15
MIN_SEW = 0.5
SEW_STEP = 2 ** (1 / 4)


class Session:
    def __init__(self, game: Game) -> None:
        self.team = 0
        self.paused = False
        self.speed = 1.0
        self.pace = 1.0
        """The share of the wanted speed that the machine is managing."""
        self.selected = NO_UNITS
        """Ids of the player's own selected units, all living."""
        self.enemies = NO_UNITS
        """Ids of the selected enemies, all living."""
        self.target: Cell | None = None
        """The cell of the order being considered."""
        self.edits = 0
        """Goes up with every change that is not a tick: an order, another selection, another game."""
        self.recasts = 0
        """Goes up with those changes that may alter which units are on show."""
        self.has_commanded = self._ordered = False
        self.busy = False
        """Whether this frame has had its share of work, so that what can wait for the next one should."""
        commanded = any(commander.team == self.team for commander in game.commanders)
        self.fog = game.scenario.rules.line_of_sight and not commanded
        """Whether to show only what the team knows. Someone who watches two computers play sees everything."""
        self.rally: Cell | None = None
        """Where recruits go."""
        self.preview, self.tick_times = RoutePreview(), Stopwatch()
        self._new_flock_sew = 1.0
        self.replace(game)

    def replace(self, game: Game) -> None:
        """Carry on with another state of the game, as after a rewind, keeping what still exists of the selection."""
        self.game, self._ticker = game, ticker.Ticker(game)
        self.recent = np.zeros(0, EVENT)
        """The events of the last `RECENT_TICKS` ticks."""
        self.events = self.recent
        """The events of this frame."""
        self._before = np.zeros((0, 2))
        self._owed = 0.0
        self.ordered_at = -1
        """The tick of the player's latest order."""
        self.pending = PendingRoutes()
        self._changed()

    @property
    def world(self) -> World:
        return self.game.world

    @property
    def scenario(self) -> Scenario:
        return self.game.scenario

    @property
    def terrain(self) -> Terrain:
        return self.world.terrain

    @property
    def title(self) -> str:
        source = self.scenario.source or self.terrain.source
        return self.scenario.title or self.terrain.title or (source.stem if source else "Untitled")

    @property
    def drawn_tick(self) -> float:
        """The moment that is drawn, which lies between the last two ticks."""
        return self.world.tick - 1 + self.between

    @property
    def between(self) -> float:
        """How far the drawn moment is from the last tick but one to the last."""
        return 1.0 if self.paused else min(max(self._owed, 0), 1)

    def advance(self, seconds: float, synchronous: bool = False) -> None:
        """Let real time pass. Unless `synchronous`, game time slows rather than wait for ticks that are not ready."""
        wanted = 0 if self.paused else seconds * self.speed * TICKS_PER_SECOND
        self._owed += wanted
        ordered, self._ordered = self._ordered, False
        self.events, self.busy = self.recent[:0], ordered
        if not wanted:
            return
        # After an order, the next tick plans a route, and is not worth waiting for. A dragged slider orders in every
        # frame, though, and the game must still move.
        hurried = synchronous or not ordered or self._owed >= MAX_OWED
        due = int(self._owed) if hurried else 0
        if due > 0 and (run := ticker.play(self.game, due) if synchronous else self._ticker.take(due)):
            self._owed -= run.ticks
            self._note(run)
        dropped = max(self._owed - wanted - MAX_OWED, 0)
        self._owed -= dropped
        self.pace += (1 - dropped / wanted - self.pace) * min(seconds, 1)
        if not synchronous:
            self._ticker.prepare(max(int(self._owed + wanted), 1), urgent=hurried and self._owed + wanted >= 1)

    def step(self) -> None:
        self.paused = True
        self._note(ticker.play(self.game, 1))

    def _note(self, run: ticker.Run) -> None:
        self.events, self._before, self.busy = run.events, run.before, True
        self.tick_times.add({part: seconds / run.ticks for part, seconds in run.seconds.items()})
        first = np.searchsorted(self.recent["tick"], self.world.tick - RECENT_TICKS)
        self.recent = join_events([self.recent[first:], self.events])
        self._forget_the_dead()

    def last_steps(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """By id: where each unit is, and how it moved in the last tick."""
        points = np.column_stack((self.world.units["x"], self.world.units["y"]))
        steps = np.zeros_like(points)
        steps[: len(self._before)] = points[: len(self._before)] - self._before
        # A unit that has come back to life has not walked there.
        steps[np.abs(steps) > 2] = 0
        return points, steps

    def points_of(self, ids: Ids) -> NDArray[np.float64]:
        """Rows of (x, y): where these units stood at the last tick."""
        return np.column_stack((self.world.units["x"][ids], self.world.units["y"][ids]))

    def set_fog(self, fog: bool) -> None:
        self.fog = fog
        self._changed()

    def shown_units(self) -> Ids:
        if not self.fog:
            return self.world.living()
        known = self.world.view(self.team)
        return known.ids[known.visible]

    def known(self, unit: int) -> View:
        """What the player knows of a unit: one row, or none if it is dead or has never been seen."""
        return self.world.view(self.team if self.fog else int(self.world.units["team"][unit])).of([unit])

    def positions(self) -> NDArray[np.float64]:
        """Where each unit is drawn, by id."""
        points, steps = self.last_steps()
        return points - steps * (1 - self.between)

    def order(self, order: Order) -> None:
        self.game.order(order)
        self._ordered, self.ordered_at = True, self.world.tick
        self.has_commanded |= isinstance(order, Move | Attack)
        self._changed(recast=not isinstance(order, Move | Attack | Tune))

    def select(self, units: ArrayLike) -> None:
        self.selected = np.unique(np.asarray(units, np.int64))
        self._changed()
        self._new_flock_sew = float(max(len(self.movers), 1))

    def select_enemies(self, units: ArrayLike) -> None:
        self.enemies = np.unique(np.asarray(units, np.int64))
        self._changed()

    def attacked_with(self, enemy: int) -> Ids:
        """Whom a click on this enemy attacks: it alone or, if it is among the selected enemies, all of those."""
        return self.enemies if enemy in self.enemies else np.array([enemy])

    def take_over(self, team: int) -> None:
        self.team, self.enemies, self.fog = team, NO_UNITS, self.scenario.rules.line_of_sight
        if self.game.commanders:
            self.game.order(TakeOver((team,)))
        self.select(NO_UNITS)

    def _changed(self, recast: bool = True) -> None:
        self.edits += 1
        self.recasts += recast
        self._forget_the_dead()

    def _forget_the_dead(self) -> None:
        units = self.world.units

        def living(ids: Ids, own: bool) -> Ids:
            ids = ids[ids < len(units)]
            return ids[units["alive"][ids] & ((units["team"][ids] == self.team) == own)]

        self.selected, self.enemies = living(self.selected, True), living(self.enemies, False)
        self.movers = self.selected[units["mobile"][self.selected]]
        """The selected units that can move."""
        self._subjects: tuple[Ids, FlockSettings] | None = None

    @property
    def army(self) -> Ids:
        """All of the player's units that can move."""
        own = self.world.living(self.team)
        return own[self.world.units["mobile"][own]]

    @property
    def locked(self) -> bool:
        """Whether the scenario forbids placing and removing units, changing team and editing."""
        return self.scenario.rules.locked

    @property
    def subjects(self) -> Ids:
        """The units whose settings the panel shows: the selection, or with none, all of the player's that move."""
        return self._find_subjects()[0]

    @property
    def settings(self) -> FlockSettings:
        """Those of the subjects' flock. A selection that is no flock yet has the SEW of an even fight."""
        return self._find_subjects()[1]

    def _find_subjects(self) -> tuple[Ids, FlockSettings]:
        if self._subjects is None:
            world, ids = self.world, self.movers if len(self.movers) else self.army
            flock = world.flock_of(ids) if len(ids) else None
            settings = flock.settings if flock else world.settings.for_flock()
            if flock and len(self.movers) and not np.array_equal(world.members(flock.id), ids):
                settings = replace(settings, sew=self._new_flock_sew)
            self._subjects = ids, settings
        return self._subjects

    def tune(self, name: str, value: Value) -> None:
        """Change a flock setting of the subjects."""
        changes = {"sew": self.settings.sew, name: value} if len(self.movers) else {name: value}
        self.order(Tune(tuple(self.subjects.tolist()), changes))
        self._new_flock_sew = float(changes.get("sew", self._new_flock_sew))

    def judge_by(self, judgement: str) -> None:
        """Set the `judgement` of all the player's flocks, present and future. The counter model follows it."""
        self.order(Configure({"judgement": judgement}))
        self.order(Tune(self.army, {"judgement": judgement}))

    @property
    def most_sew(self) -> float:
        """The cautious end of the slider: several times the flock's size, in steps so that losses seldom move it."""
        return float(max(64, 2 ** int(8 * len(self.subjects)).bit_length()))

    def nudge_sew(self, steps: float) -> None:
        sew = float(f"{self.settings.sew * SEW_STEP**steps:.2g}")
        self.tune("sew", min(max(sew, MIN_SEW), self.most_sew))
