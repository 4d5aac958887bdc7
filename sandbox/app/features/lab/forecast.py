"""The forecast under the SEW slider: it follows the order being considered, and is played in the background."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from sandbox.advisers.forecast import Prospect, best_of, forecast
from sandbox.app.features.lab.compare import Compare
from sandbox.app.features.lab.forecast_chart import ForecastChart
from sandbox.app.features.lab.planned_order import planned_order
from sandbox.app.features.lab.timeline import clock
from sandbox.app.features.play.sew import PAPER_VALUES, Sew
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import figure
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import MIN_SEW
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Section
from sandbox.world.game import Game, ticks_in
from sandbox.world.orders import Move, Task

POINTS = 9
REST_SECONDS = 0.25
"""The pointer stays this long on a goal before its forecast starts."""
STALE_TICKS = ticks_in(2)
ENOUGH_ROUNDS = 8
"""A forecast of the same order at a later moment is shown, and may be replaced, once it has this many."""
TIP = (
    "Play copies of this game with fresh seeds, to see how the order under the pointer would go at each SEW. "
    "The real game is not touched"
)


def sew_values(most: float) -> list[float]:
    """Evenly along the slider, and the paper's."""
    spread = [float(f"{value:.2g}") for value in np.geomspace(MIN_SEW, most, POINTS)]
    apart = [value for value in spread if min(abs(math.log(value / paper)) for paper in PAPER_VALUES) > 0.3]
    return sorted({*apart[:-1], most, *map(float, PAPER_VALUES)})


@dataclass
class _Run:
    order: Task
    tick: int
    situation: bytes
    rounds: list[list[Prospect]] = field(default_factory=list)
    finished: bool = False


class Forecast(Section):
    needs = (Compare, Sew)
    tab = "Play"
    on = False
    _job: Job | None = None
    _run: _Run | None = None
    _shown: _Run | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("V", "Forecast the order at each SEW", lambda: self._switch(not self.on), "Order")

    def _switch(self, on: bool) -> None:
        self.on = on
        self.app.show_tab(self.tab)

    def begin(self) -> None:
        self._forget(None)

    def _forget(self, question: object) -> None:
        if self._job:
            self._job.cancel()
        self._question, self._asked_at = question, self.app.time
        self._run = self._shown = None

    @property
    def prospects(self) -> list[Prospect]:
        return self._shown.rounds[-1] if self._shown else []

    def update(self) -> None:
        if not self.on or self.app.tool.covers_map:
            self._forget(None)
            return
        session, run = self.session, self._run
        circumstances = session.game, session.movers.tobytes(), replace(session.settings, sew=1), session.world.settings
        # An enemy that walks out of the target cell is still what was pointed at, so the order is not part of this.
        order = planned_order(session) if not session.target or not len(session.movers) else None
        question = (*circumstances, session.target if len(session.movers) else None, order and _aim(order))
        if question != self._question:
            self._forget(question)
        elif run is None:
            if self.app.time - self._asked_at >= REST_SECONDS and (order := planned_order(session)):
                self._start(order)
        elif run.finished or len(run.rounds) >= ENOUGH_ROUNDS:
            self._shown = run
            if (session.paused or session.world.tick - run.tick >= STALE_TICKS) and self._situation() != run.situation:
                self._start(run.order)
        elif run.rounds and self._shown is None:
            self._shown = run

    def _situation(self) -> bytes:
        """Stays the same while nothing happens."""
        return b"".join(self.session.world.units[name].tobytes() for name in ("x", "y", "hp", "alive"))

    def _start(self, order: Task) -> None:
        if self._job:
            self._job.cancel()
        self._run = _Run(order, self.session.world.tick, self._situation())
        work = partial(
            self._play, self._run, self.session.game.as_known_to(self.session.team), sew_values(self.session.most_sew)
        )
        self._job = self.app.jobs.start("", work, lambda _: None)

    def _play(self, run: _Run, game: Game, sews: list[float], job: Job) -> None:
        def pause() -> None:
            job.progress(0)
            self.app.jobs.yield_to_frame()

        for prospects in forecast(game, run.order, sews, pause):
            run.rounds.append(prospects)
            if self.app.synchronous:  # Its frames wait for every job.
                break
        run.finished = True

    def build(self, column: Column) -> None:
        shown = column.when(lambda: self.on)
        shown.add(ForecastChart(self.app, lambda: self.prospects))
        shown.text(self._status, wrap=False, tip="More games make it surer: at 64 it is within about 5 points")
        row = column.row(gap=3)
        row.switch("Forecast", lambda: self.on, self._switch, TIP, "V").width = 118
        row.when(lambda: self.prospects).button(
            lambda: f"Take SEW {figure(self._best())}",
            lambda: self.session.tune("sew", self._best()),
            "The likeliest to succeed; among equals, the one with the fewest losses, then the quickest",
            look="primary",
        )
        self.app.part(Compare).add_button(row)

    def _best(self) -> float:
        return best_of(self.prospects).sew if self.prospects else self.session.settings.sew

    def _status(self) -> str:
        if not (run := self._shown):
            return "Playing copies of the game…" if self._run else "Select units, and rest the pointer on a goal."
        aim = "Go to {}, {}".format(*run.order.to) if isinstance(run.order, Move) else "Destroy the target"
        games = sum(prospect.trials for prospect in self.prospects)
        return f"{aim}, from {clock(run.tick)} · {games:,} games{'' if run.finished else '…'}"


def _aim(order: Task) -> object:
    return order.to if isinstance(order, Move) else order.targets
