"""What drawing needs to know of the units. It is gathered once a tick, and only the positions change in between."""

from functools import cached_property

import numpy as np

from sandbox.app.session.session import Session
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.world.records import DEATH, EVENT, SHOT
from sandbox.world.view import View

FADING_TICKS = 200
MAX_REMAINS = 400


class Crowd:
    """The living units on show, an entry each, in the order of their ids. Nothing here comes through the fog."""

    def __init__(self, session: Session) -> None:
        self.session, self.game = session, session.game
        units = session.world.units
        self.moment = (session.world.tick, session.recasts)
        self.ids = ids = session.shown_units()
        self.kinds, self.teams = units["kind"][ids], units["team"][ids]
        self._ends, self.steps = (each.take(ids, axis=0) for each in session.last_steps())
        self.points = self._ends
        """Where each is drawn."""

    def move(self, between: float) -> None:
        """Show the moment this far from the last tick but one to the last."""
        self.points = self._ends - self.steps * (1 - between)

    def witnessed(self, events: Records) -> Records:
        return self.session.world.witnessed(self.session.team, events) if self.session.fog else events

    @cached_property
    def events(self) -> Records:
        """Those of the last few ticks."""
        return self.witnessed(self.session.recent)

    @cached_property
    def shots(self) -> Integers:
        """By id: the row in `events` of the unit's latest shot, or -1."""
        rows, latest = np.flatnonzero(self.events["type"] == SHOT), np.full(len(self.session.world.units), -1)
        latest[self.events["unit"][rows]] = rows
        return latest

    @cached_property
    def remains(self) -> tuple[Integers, Integers, Floats]:
        """The lately fallen and the rubble of buildings: their ids, the ticks since they fell, and where they lie."""
        world = self.session.world
        units = world.units
        dead = np.flatnonzero(~units["alive"])
        dead = dead[units["hp"][dead] <= 0]
        deaths = np.zeros(len(dead), EVENT)
        deaths["type"], deaths["other"], deaths["tick"] = DEATH, dead, units["hurt"][dead]
        deaths = self.witnessed(deaths[(world.tick - deaths["tick"] < FADING_TICKS) | ~units["mobile"][dead]])
        deaths = deaths[np.argsort(deaths["tick"], kind="stable")[-MAX_REMAINS:]]
        ids = deaths["other"].astype(np.int64)
        return ids, world.tick - 1 - deaths["tick"].astype(np.int64), self.session.points_of(ids)

    @cached_property
    def lost(self) -> View | None:
        """The enemies that are out of sight, as they were last seen."""
        if not self.session.world.rules.line_of_sight:
            return None
        known = self.session.world.view(self.session.team)
        return known.only(~known.visible)
