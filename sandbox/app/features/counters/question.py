"""What the player is asking about, and the model's answer. It follows a box of enemies while that is being dragged."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.adviser import Counters, Proposal
from sandbox.advisers.counters.dispatch import army_of, body_of, muster
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import NO_UNITS, Ids
from sandbox.app.shell.parts import Part
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.battle_objective import LEAST_HEALTH
from sandbox.tactics.errors import SandboxError

REST_SECONDS = 0.25
"""Between answers, while a battle keeps changing the question."""


class Answer(NamedTuple):
    proposal: Proposal | None = None
    on_the_ground: Proposal | None = None
    """The best answer without air units, if the best of all has some."""
    own: Proposal | None = None
    """From the units that the player has."""
    trouble: str = ""


class Question(Part):
    needs = (CounterModel, PlaceGroup)
    enemy: Mapping[str, int] = {}
    enemy_health = 1.0
    _job: Job | None = None

    def begin(self) -> None:
        if self._job:
            self._job.cancel()
        self.entered: dict[str, int] = {}
        """The mix entered by hand, which counts while no enemy is selected."""
        self.limit = "equal"
        """One of "equal", "enough", "size" and "budget"."""
        self.size, self.budget = 10, 0.0
        self.ground_only = False
        self.enemy = {}
        self.enemy_team = 1
        self.answer = Answer()
        self._asked: object = None
        self._next_answer = 0.0

    @property
    def proposal(self) -> Proposal | None:
        return self.answer.proposal

    @property
    def group(self) -> dict[str, int]:
        return self.proposal.group if self.proposal else {}

    @property
    def own_group(self) -> dict[str, int]:
        return self.answer.own.group if self.answer.own else {}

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
        self.session.select_enemies(NO_UNITS)

    def _enemies(self) -> Ids:
        boxed, units = self.app.view.highlighted, self.session.world.units
        boxed = boxed[boxed < len(units)]
        return boxed if len(boxed) and units["team"][boxed[0]] != self.session.team else self.session.enemies

    def _mix(self, units: Ids) -> dict[str, int]:
        return figures.to_group(self.session.world.roster.names, np.bincount(self.session.world.units["kind"][units]))

    def _health(self, units: Ids) -> float:
        """The share of their full HP that they have, to a tenth, so that not every hit makes a new question."""
        if not len(units):
            return 1.0
        records, types = self.session.world.units[units], self.session.world.figures.types
        share = (records["hp"] + records["shield"]).sum() / (types["hp"] + types["shield"])[records["kind"]].sum()
        return float(np.clip(round(share, 1), LEAST_HEALTH, 1))

    def update(self) -> None:
        model, enemies, session = self.app.part(CounterModel), self._enemies(), self.session
        if len(enemies):
            self.entered, self.enemy_team = {}, int(session.world.units["team"][enemies[0]])
        elif self.enemy_team == session.team:
            self.enemy_team = int(not session.team)
        self.enemy, self.enemy_health = self.entered or self._mix(enemies), self._health(enemies)
        if not (self.enemy and (counters := model.need())):
            if self._job:
                self._job.cancel()
            self.answer, self._asked = Answer(), None
            return
        if not self.app.synchronous and (self.app.time < self._next_answer or (self._job and self._job.running)):
            return
        limits = {self.limit: getattr(self, self.limit)} if self.limit in ("size", "budget") else {}
        limits |= {"tech_level": model.level, "ground_only": self.ground_only, "enemy_health": self.enemy_health}
        army = self._mix(session.army), self._health(session.army)
        if self._asked != (asked := (counters, self.enemy, self.limit, limits, *army)):
            self._asked, self._next_answer, take = asked, self.app.time + REST_SECONDS, partial(setattr, self, "answer")
            if self.app.synchronous:
                take(_answer(*asked))
            else:
                self._job = self.app.jobs.start("", lambda _: _answer(*asked), take)

    def place(self) -> None:
        self.app.part(PlaceGroup).take_up(self.session.team, self.group)

    def select_own(self) -> None:
        """Of each type, those that are nearest to the enemy."""
        session, world, enemies = self.session, self.session.world, self.session.enemies
        army = army_of(world, session.team)
        near = body_of(world, enemies, session.team) if len(enemies) else army
        for sortie in muster(world.roster.names, army, [near], [self.own_group]) if len(army.units) else ():
            session.select(sortie.force.units)
            self.app.say(f"Selected {figures.spoken(sortie.force.mix)}")


def _answer(
    counters: Counters,
    enemy: Mapping[str, int],
    limit: str,
    limits: dict[str, Any],
    army: dict[str, int],
    health: float,
) -> Answer:
    asks: dict[str, Callable[..., Proposal]] = {"equal": counters.at_equal_cost, "enough": counters.enough}
    ask = partial(asks.get(limit, counters.propose), enemy, **limits)
    try:
        best = ask()
        on_the_ground = ask(ground_only=True) if figures.flies(counters.roster, best.group) else None
        own = counters.enough(enemy, have=army, health=health, enemy_health=limits["enemy_health"]) if army else None
        return Answer(best, on_the_ground, own)
    except SandboxError as error:
        return Answer(trouble=str(error))
