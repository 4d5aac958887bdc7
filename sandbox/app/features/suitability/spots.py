"""The best spots in the panel: choosing one, and putting its chance to the test."""

import math
from functools import partial

import numpy as np

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.drill import Result
from sandbox.advisers.suitability.group_maps import SPOTS
from sandbox.advisers.suitability.rated import Spot
from sandbox.app.features.play.arena import Arena
from sandbox.app.features.suitability.charts import Chart, Charts
from sandbox.app.features.suitability.pins import frame, percent
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.content.terrain import Cell
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

MAX_DRILLS, MIN_DRILLS = 40, 5
UNITS_FOUGHT = 2000
"""Larger armies fight fewer drills, so that a test has about this many units in all."""
LARGEST_DRILL = 5000
"""Units."""


class Spots(Part):
    needs = (Arena, Charts)
    _job: Job | None = None
    _watched = 0

    def begin(self) -> None:
        if self._job:
            self._job.cancel()
        self._chosen, self._asked = 0, self.app.part(Charts).question(self.session)
        self._tested: tuple[int, Spot] | None = None
        self._results: list[Result] = []

    def update(self) -> None:
        if self._asked != self.app.part(Charts).question(self.session):
            self.begin()

    @property
    def chart(self) -> Chart | None:
        return self.app.part(Charts).chart(self.session, self.app.view.camera.visible_cells())

    @property
    def spots(self) -> tuple[Spot, ...]:
        return chart.spots if (chart := self.chart) else ()

    def chosen_of(self, spots: tuple[Spot, ...]) -> int:
        return self._chosen if self._chosen < len(spots) else 0

    @property
    def spot(self) -> Spot:
        """The chosen one, of which there must be one."""
        return self.spots[self.chosen_of(self.spots)]

    def choose(self, index: int) -> None:
        self._chosen, camera = index, self.app.view.camera
        self.app.part(Charts).show()
        if not camera.visible_cells().collidepoint(self.spot.at):
            camera.look_at(self.spot.at)

    def build_list(self, column: Column) -> None:
        for index in range(SPOTS):
            row = column.when(partial(lambda index: index < len(self.spots), index)).row()
            chosen = partial(lambda index: self.chosen_of(self.spots) == index, index)
            tip = "Choose this spot, and see where its attack would come from"
            row.button(str(index + 1), partial(self.choose, index), tip, selected=chosen, width=28)
            lines = row.column(gap=0)
            lines.text(partial(self._words, index), "body", theme.TEXT)
            lines.text(partial(self._outlook, index), tip="The share of its HP that it should keep, less the enemy's")

    def _words(self, index: int) -> str:
        return "".join(f"{percent(spot.chance)} · {spot.reason}" for spot in self.spots[index : index + 1])

    def _outlook(self, index: int) -> str:
        if not ((chart := self.chart) and chart.defence and index < len(chart.spots)):
            return ""
        spot = chart.spots[index]
        away = round(math.dist(chart.defence.local(spot.at), chart.defence.start))
        margin = f"Ends {abs(round(spot.lead * 20)) * 5}% {'ahead' if spot.lead >= 0 else 'behind'} in HP"
        return f"{margin} · {away} cells away" if away > 1 else f"{margin} · here"

    def build_trial(self, buttons: Column, column: Column) -> None:
        buttons.button("Test", self._test, "Play many drills at the chosen spot, in the background", width=56)
        buttons.button("Watch", self._watch, "Play one such drill on screen. Your game waits", width=60)
        column.text(self._report, "small", lambda: theme.GOOD if self._held() * 2 > len(self._results) else theme.BAD)

    def _drill(self) -> tuple[Defence, Cell, int]:
        """The defence, the chosen spot on its terrain, and the number of units in it."""
        defence = chart.defence if (chart := self.chart) else None
        assert defence
        size = defence.matchup.defenders.size + defence.matchup.attackers.size
        if size > LARGEST_DRILL:
            raise SandboxError(f"A drill may have {LARGEST_DRILL:,} units at most.")
        return defence, defence.local(self.spot.at), size

    def _test(self) -> None:
        defence, cell, size = self._drill()
        if self._job:
            self._job.cancel()
        results: list[Result] = []
        self._tested, self._results = (self.chosen_of(self.spots) + 1, self.spot), results
        drills = int(np.clip(UNITS_FOUGHT // size, MIN_DRILLS, MAX_DRILLS))

        def work(job: Job) -> None:
            for seed in range(drills):
                job.progress(seed, drills)
                results.append(defence.try_spot(cell, seed))

        self._job = self.app.jobs.start(f"Playing {drills} drills", work, lambda _: self.app.say(self._report()))

    def _watch(self) -> None:
        (defence, cell, _), arena, way = self._drill(), self.app.part(Arena), self.spot.attack
        self._watched += 1

        def caption(game: Game) -> str:
            return "{} defenders to {} attackers".format(*map(len, map(game.world.group, ("defenders", "attackers"))))

        arena.show(defence.drill(cell, self._watched), caption)
        frame(arena.view.camera, way[-50:] - defence.corner)

    def _held(self) -> int:
        return sum(result.held for result in self._results)

    def _report(self) -> str:
        if not (self._tested and (results := list(self._results))):
            return ""
        (number, spot), left = self._tested, np.mean([result.left for result in results])
        return (
            f"Spot {number} held in {self._held()} of {len(results)} drills, where the map gave it "
            f"{percent(spot.chance)}. On average the group kept {left:.0%} of its HP."
        )
