"""What the player is asking about, and the model's answer. It follows a box of enemies while that is being dragged."""

import math
import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.adviser import Counters, Proposal
from sandbox.advisers.counters.dispatch import army_of, body_of, muster
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.session.session import NO_UNITS, Ids
from sandbox.app.shell.parts import Part
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.errors import SandboxError

TIME_SHARE = 0.2
"""The most of the window's time that goes on answering while a battle keeps changing the question."""


class Question(Part):
    needs = (CounterModel, PlaceGroup)
    enemy: Mapping[str, int] = {}

    def begin(self) -> None:
        self.entered: dict[str, int] = {}
        """The mix entered by hand, which counts while no enemy is selected."""
        self.limit = "enough"
        """One of "enough", "size", "budget" and "have"."""
        self.size, self.budget = 10, 0.0
        self.ground_only = False
        self.enemy = {}
        self.enemy_team = 1
        self.proposal: Proposal | None = None
        self.on_the_ground: Proposal | None = None
        """The best answer without air units, if the best of all has some."""
        self.trouble = ""
        self._asked: object = None
        self._next_answer = -math.inf

    @property
    def group(self) -> dict[str, int]:
        return self.proposal.group if self.proposal else {}

    @property
    def enemy_cost(self) -> float:
        roster = self.session.world.roster
        return float(figures.to_counts(roster, self.enemy) @ figures.costs(roster))

    def set_limit(self, limit: str) -> None:
        self.limit, self.budget = limit, self.enemy_cost or self.budget
        self.size = sum((self.group or self.enemy).values()) or self.size

    def change_enemy(self, name: str, more: int) -> None:
        """Start from the mix on show, whether that was entered or selected."""
        count = self.enemy.get(name, 0) + min(more, MAX_UNITS - sum(self.enemy.values()))
        self.enter({kind: each for kind, each in {**self.enemy, name: count}.items() if each > 0})

    def enter(self, mix: dict[str, int]) -> None:
        self.entered = self.enemy = mix
        self._asked = None
        self.session.select_enemies(NO_UNITS)

    def _enemies(self) -> Ids:
        boxed, units = self.app.view.highlighted, self.session.world.units
        boxed = boxed[boxed < len(units)]
        return boxed if len(boxed) and units["team"][boxed[0]] != self.session.team else self.session.enemies

    def _mix(self, units: Ids) -> dict[str, int]:
        return figures.to_group(self.session.world.roster.names, np.bincount(self.session.world.units["kind"][units]))

    def update(self) -> None:
        if self._asked and self.app.time < self._next_answer and not self.app.synchronous:
            return
        started, model, enemies = time.perf_counter(), self.app.part(CounterModel), self._enemies()
        if len(enemies):
            self.entered, self.enemy_team = {}, int(self.session.world.units["team"][enemies[0]])
        elif self.enemy_team == self.session.team:
            self.enemy_team = int(not self.session.team)
        self.enemy = self.entered or self._mix(enemies)
        counters, limits = model.need() if self.enemy else None, self._limits(model.level) if self.enemy else {}
        if self._asked != (asked := (counters, self.enemy, limits, self.ground_only)):
            self._asked, self.proposal, self.on_the_ground, self.trouble = asked, None, None, ""
            try:
                if counters:
                    self._answer(counters, limits)
            except SandboxError as error:
                self.trouble = str(error)
        self._next_answer = self.app.time + (time.perf_counter() - started) / TIME_SHARE

    def _answer(self, counters: Counters, limits: dict[str, Any]) -> None:
        ask = counters.propose if self.limit in ("size", "budget") else counters.enough
        self.proposal = ask(self.enemy, ground_only=self.ground_only, **limits)
        if figures.flies(counters.roster, self.group):
            self.on_the_ground = ask(self.enemy, ground_only=True, **limits)

    def _limits(self, level: int) -> dict[str, Any]:
        if self.limit == "have":
            return {"have": army_of(self.session.world, self.session.team).mix}
        return {"tech_level": level} | ({} if self.limit == "enough" else {self.limit: getattr(self, self.limit)})

    def take(self) -> None:
        """Select the proposed units if they are on hand, or else start placing them."""
        session, world, enemies = self.session, self.session.world, self.session.enemies
        if self.limit != "have":
            self.app.part(PlaceGroup).take_up(session.team, self.group)
            return
        army = army_of(world, session.team)
        near = body_of(world, enemies, session.team) if len(enemies) else army
        for sortie in muster(world.roster.names, army, [near], [self.group]) if len(army.units) else ():
            session.select(sortie.force.units)
            self.app.say(f"Selected {figures.spoken(sortie.force.mix)}")
