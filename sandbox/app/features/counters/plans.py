"""Sharing the player's army among the enemy groups: the plan, its arrows, and sending it off."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Surface

from sandbox.advisers.counters import odds
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import CAUTION, Body, Sortie, army_of, body_of, enemy_groups, plan, plan_to_win
from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.counters.answer import SMALL_TILE, tiles_of
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.kit import shapes
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.view.routes import thinned
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import BattleObjective
from sandbox.tactics.objectives import rate
from sandbox.world.world import World

REVIEW_SECONDS = 1.0
COLOURS = ("#ffe45c", "#8cf5ff", "#ff9ee0", "#b8ff8c", "#ffb066", "#c9b0ff", "#ffffff", "#7fe0a3")
CLEARANCE = 2
"""Points of a route, about a cell apart, that its arrow leaves free at each end."""
MAX_NAMED = 2


@dataclass(frozen=True, eq=False)
class Step:
    sortie: Sortie
    reason: str
    route: Floats


class Plans(Part):
    needs = (CounterModel,)
    _job: Job | None = None

    def begin(self) -> None:
        if self._job:
            self._job.cancel()
        self.steps: list[Step] = []
        self.buildings = False
        self._made_for: object = None
        self._dispatching = False

    def actions(self) -> Iterable[Action]:
        yield Action("G", "Share your units among the enemy groups, and send them", self.dispatch, "Order")

    @property
    def _open(self) -> bool:
        return self.app.part(CounterModel).showing("Plan")

    def update(self) -> None:
        if self._open and not self.app.hover:
            self.session.target = None  # Its route would be taken for one of the plan's.
        if not (self._open or self._dispatching) or (self._job and self._job.running):
            return
        session, counters = self.session, self.app.part(CounterModel).need()
        moment = session.world.seconds // (REVIEW_SECONDS * session.speed)
        if counters and self._made_for != (now := (counters, session.edits, moment, self.buildings)):
            self._made_for, world, (army, enemies) = now, session.world.copy(), self._sides()
            commanded = any(spec.team != session.team for spec in session.scenario.commanders)
            work = partial(_steps, counters, world, army, enemies, len(session.enemies) > 0, commanded)
            self._job = self.app.jobs.start("", lambda _: work(), self._planned)

    def _sides(self) -> tuple[Body, list[Body]]:
        session, world = self.session, self.session.world
        army = body_of(world, session.movers, session.team) if len(session.movers) else army_of(world, session.team)
        enemies = enemy_groups(world, session.team)
        if len(session.enemies):
            return army, [enemy for enemy in enemies if np.isin(enemy.units, session.enemies).any()]
        mobile = [enemy for enemy in enemies if world.units["mobile"][enemy.units].any()]
        return army, enemies if self.buildings or not mobile else mobile

    def _planned(self, steps: list[Step]) -> None:
        self.steps = steps
        if self._dispatching:
            self._dispatching = False
            self._send()

    def dispatch(self) -> None:
        """Send the plan on show, or else make one and send that."""
        if self._open and self.steps:
            self._send()
        else:
            self._dispatching, self._made_for = True, None

    def _send(self) -> None:
        units = self.session.world.units
        # A rewind may have taken away units that the plan counted on.
        sorties = [step.sortie for step in self.steps]
        sorties = [each for each in sorties if max(each.force.units.max(), each.enemy.units.max()) < len(units)]
        for sortie in sorties:
            self.session.order(sortie.order())
        self.app.say(
            f"Sent {len(sorties)} {'group' if len(sorties) == 1 else 'groups'}" if sorties else self._summary()
        )

    def build(self, column: Column) -> None:
        column.text(self._summary, "body")
        row = column.row()
        tip = "Send each group at its enemy as a cautious flock (G)"
        row.button("Dispatch", self.dispatch, tip, look="primary", enabled=lambda: bool(self.steps))
        tip = "Send groups at towers too. Otherwise they are only avoided"
        row.switch("Buildings too", lambda: self.buildings, lambda on: setattr(self, "buildings", on), tip)
        column.rebuilt(self._rows, self._build_steps)

    def _rows(self) -> object:
        return [(step.sortie.force.mix, step.sortie.enemy.mix, step.reason) for step in self.steps]

    def _build_steps(self, column: Column) -> None:
        for index, step in enumerate(self.steps):
            self._build_step(column.column(gap=3), index, step)

    def _build_step(self, column: Column, index: int, step: Step) -> None:
        world, force, enemy = self.session.world, step.sortie.force, step.sortie.enemy
        ours = tiles_of(world.roster, force.mix, self.session.team, SMALL_TILE)
        theirs = tiles_of(world.roster, enemy.mix, enemy.team, SMALL_TILE)

        def arrow(surface: Surface) -> None:
            shapes.arrow(surface, COLOURS[index], (0, px(10)), (surface.width - 2, px(10)), px(3))

        row = column.row()
        row.tiles(lambda: ours, side=SMALL_TILE)
        row.picture(20, arrow, width=36, tip=f"{spoken(force.mix)} against {spoken(enemy.mix)}")
        row.tiles(lambda: theirs, side=SMALL_TILE)
        column.text(step.reason)

    def _summary(self) -> str:
        whose, model = "selected units" if len(self.session.movers) else "army", self.app.part(CounterModel)
        choosy = model.model == "battle" and not len(self.session.enemies)
        if self.steps:
            whom = "the selected enemies" if len(self.session.enemies) else "the enemy groups"
            return f"The best way to share your {whose} among {whom}{' that can be beaten' if choosy else ''}."
        advice = "beat. Select some enemies to attack them anyway" if choosy else "hit"
        return model.status or f"There is no enemy group that your {whose} can {advice}."

    def draw_on_map(self, surface: Surface) -> None:
        for step, colour in zip(self.steps if self._open else (), COLOURS, strict=False):
            route, force = step.route[CLEARANCE:-CLEARANCE], step.sortie.force
            points = self.app.view.camera.all_to_screen(route[thinned(len(route))]).tolist()
            if len(points) > 2:
                shapes.path(surface, [colour] * len(points), points[:-1], px(3))
                shapes.arrow(surface, colour, points[-3], points[-1], px(5))
                if self.app.view.rect.collidepoint(middle := points[len(points) // 2]):
                    words = spoken(force.mix) if len(force.mix) <= MAX_NAMED else f"{len(force.units):,} units"
                    shapes.tag(surface, words, (middle[0], middle[1] - px(6)), colour)


def _steps(
    counters: Counters, world: World, army: Body, enemies: list[Body], regardless: bool, commanded: bool
) -> list[Step]:
    def outcome(sortie: Sortie) -> float:
        return float(rate(counters.objective, *odds.sides(world, sortie, commanded)))

    if regardless or not len(army.units) or not isinstance(counters.objective, BattleObjective):
        sorties = plan(counters, army, enemies)
    else:
        sorties = plan_to_win(partial(plan, counters), army, enemies, outcome)
    return [_step(counters, world, sortie) for sortie in sorties]


def _step(counters: Counters, world: World, sortie: Sortie) -> Step:
    force, enemy = sortie.force, sortie.enemy
    survey = world.survey(force.units, world.flock_of(force.units).settings.changed(sortie.order().settings))
    x, y = enemy.positions[np.linalg.norm(enemy.positions - force.centre, axis=1).argmin()]
    course, reason = survey.course((int(x), int(y))), counters.judge(force.mix, enemy.mix)
    on_the_way = course.points[np.linalg.norm(course.points - enemy.centre, axis=1) > 2 * odds.SUPPORT].astype(int)
    if not course.reached:
        reason += " There is no way there."
    elif (survey.zeta[on_the_way[:, 1], on_the_way[:, 0]] > CAUTION * survey.strength).any():
        reason += " It must pass stronger enemies on the way."
    return Step(sortie, reason, course.points)
