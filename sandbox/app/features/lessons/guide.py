"""The bar that leads the tour. It sets each step's stage, and then waits for the user to do what the step asks."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.features.lessons.steps import STEPS, Step, mistake
from sandbox.app.features.play.following import Following
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.session.loading import load_game
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Bar
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game

OFFER = "New here? A short tour shows flocks, influence, SEW, counter-groups and learned positions."


class Tour(Bar):
    needs = (Following,)
    index = 0
    under_way = False
    result = ""
    """What came of the step, once the user has done it."""
    _mistake = ""
    _terrain: Terrain | None = None
    _loading: Job | None = None
    _restarted = False

    @property
    def step(self) -> Step:
        return STEPS[self.index]

    def actions(self) -> Iterable[Action]:
        yield Action("F2", "Take the guided tour, or end it", self.toggle, "Window", "Lessons")

    def toggle(self) -> None:
        if self.under_way:
            self.end()
        else:
            self.resume()

    def resume(self) -> None:
        self.go_to(self.index)

    def end(self) -> None:
        """It can be taken up again at the same step."""
        if self._loading:
            self._loading.cancel()
        self.under_way = False
        self.app.prefer(tour_offered=True)
        self.app.say("F2 starts the tour, and F1 lists the controls")

    def go_to(self, index: int) -> None:
        if index == len(STEPS):
            self.index = 0
            self.end()
            return

        def show(game: Game) -> None:
            self.index, self.under_way, self._terrain = index, True, game.scenario.terrain
            self.app.prefer(tour_offered=True)
            self.app.use()
            self.app.play(game)

        step = STEPS[index]
        if self._loading:
            self._loading.cancel()
        self._loading = self.app.jobs.start(
            "",
            lambda _: load_game(step.scenario, settings=step.settings),
            lambda game: self.app.leave(partial(show, game)),
        )

    def begin(self) -> None:
        """A restart begins the step again, and opening something else leaves the tour."""
        self.under_way &= self.session.terrain is self._terrain
        self.result, self._restarted = "", True

    def update(self) -> None:
        self.app.hud.headlines = not self.under_way
        if not self.under_way:
            return
        app, session, step = self.app, self.session, self.step
        if self._restarted:
            self._restarted, session.paused, session.speed = False, step.paused, step.speed
            app.overlays = set(step.overlays)
            app.show_tab(step.tab)
            if step.selected:
                session.select(session.world.living(session.team))
            if step.close_up:
                app.view.camera.zoom_about(app.view.rect.center, step.close_up)
                app.part(Following).start()
        self._mistake = mistake(step, app)
        self.result = (not self._mistake and step.watch(app)) or self.result

    def build(self, column: Column) -> None:
        offer = column.when(lambda: not self.app.preferences.tour_offered).row()
        offer.text(OFFER, "body", theme.TEXT)
        offer.button("Take the tour", self.toggle, "It waits for you at each step (F2)", look="primary", width=108)
        offer.button("No thanks", self.end, "F2 starts it at any time", width=84)
        column.when(lambda: self.under_way).rebuilt(lambda: (self.index, bool(self.result)), self._build_step)

    def _build_step(self, column: Column) -> None:
        column.gap, last = 3, self.index == len(STEPS) - 1
        row = column.row(gap=3)
        row.text(f"{self.index + 1} of {len(STEPS)} · {self.step.title}", "bold", theme.ACCENT, wrap=False)
        row.button("Back", partial(self.go_to, self.index - 1), "The step before", enabled=self.index > 0, width=52)
        label, look = ("Finish" if last else "Next", "primary") if self.result else ("Skip", "plain")
        row.button(label, partial(self.go_to, self.index + 1), "Go on to the next step", look=look, width=60)
        row.button("End", self.end, "Leave the tour (F2)", width=48)
        # The room is kept, so that the map does not jump when the words change.
        row = column.row(gap=0, top=True)
        row.space(38)
        row.text(
            lambda: self.result or self._mistake or self.step.task,
            "body",
            lambda: theme.GOOD if self.result else theme.BAD if self._mistake else theme.TEXT,
        )
