"""The list of lessons, and the bar that leads one. It sets each step's stage, and then waits for the user."""

from collections.abc import Iterable
from functools import partial

from pygame import Surface

from sandbox.app.features.files.gallery import Gallery
from sandbox.app.features.lab.compare import Compare
from sandbox.app.features.lessons.course import LESSONS, MECHANISMS
from sandbox.app.features.lessons.steps import Lesson, Step, follow, mistake
from sandbox.app.features.play.trails import Trails
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.session.loading import load_game
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Bar
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game

OFFER = "New here? Short lessons show how to play, and how flocks, routes and advice work."
INTRODUCTION = "Each is a few minutes long, in any order. “On this game” uses the map and army that you have open."
PLAYING = "It is being played. What came of it will be written here when it is over."


class Tour(Bar):
    needs = (Compare, Gallery, *MECHANISMS)
    lesson: Lesson | None = None
    """The one that is under way."""
    index = 0
    result = ""
    """What came of the step, once the user has done it."""
    finished: frozenset[str] = frozenset()
    _left: tuple[Lesson, int] | None = None
    """Where a lesson was broken off."""
    _mistake = ""
    _terrain: Terrain | None = None
    _loading: Job | None = None

    @property
    def step(self) -> Step:
        assert self.lesson
        return self.lesson.steps[self.index]

    def actions(self) -> Iterable[Action]:
        yield Action("F2", "Lessons, and each mechanism step by step", self.show_list, "Window", "Lessons")

    def show_list(self) -> None:
        self.app.prefer(tour_offered=True)
        self.app.dialogs.show(Dialog("Lessons", self._build_list, {"Close": None}, width=860))

    def _build_list(self, column: Column) -> None:
        column.text(INTRODUCTION, "body")
        for lesson in LESSONS:
            index = self._left[1] if self._left and self._left[0] is lesson else 0
            row, start = column.row(gap=10), partial(self.app.dialogs.answer, partial(self.go_to, lesson, index))
            look = "plain" if lesson.title in self.finished else "primary"
            row.button(lesson.title, start, f"{len(lesson.steps)} steps", look=look, width=140)
            progress = f" Go on from step {index + 1}." if index else " Done." * (lesson.title in self.finished)
            row.text(lesson.summary + progress, "body", theme.TEXT)
            if (own := lesson.on_game_in_hand()).steps:
                start = partial(self.app.dialogs.answer, partial(self.go_to, own, 0))
                row.button(
                    "On this game", start, "Its pictures, made from your map and army. Your game waits", width=110
                )
            else:
                row.text("", width=110)
        row, gallery = column.row(gap=10), partial(self.app.dialogs.answer, self.app.part(Gallery).show)
        row.button("Challenges", gallery, "They are in the gallery", width=140)
        row.text(
            "Then try the ideas out: each challenge needs one of them, and gives up to three stars.", "body", theme.TEXT
        )

    def end(self) -> None:
        if self._loading:
            self._loading.cancel()
        if self.lesson and (self.step.picture or self.step.compared):
            self.app.use()
        self.lesson, self._left = None, (self.lesson, self.index) if self.lesson else None
        self.app.prefer(tour_offered=True)

    def _finish(self, lesson: Lesson) -> None:
        self.end()
        self._left = None
        if lesson in LESSONS:
            self.finished |= {lesson.title}
            self.show_list()

    def go_to(self, lesson: Lesson, index: int) -> None:
        step = lesson.steps[index]

        def show(game: Game | None = None) -> None:
            if game:
                self.app.use()
                self.app.play(game)
            self._set_stage(step)
            self.lesson, self.index, self._terrain = lesson, index, self.session.terrain

        if self._loading:
            self._loading.cancel()
        turning_a_page = lesson is self.lesson and step.picture and self.step.picture
        if (name := step.scenario) is None or turning_a_page:
            show()
        else:
            # The pictures are of the paper's rules, whose figures can be checked by hand.
            settings = {"judgement": "paper"} if step.picture else step.settings
            self._loading = self.app.jobs.start(
                "", lambda _: load_game(name, settings=settings), lambda game: self.app.leave(partial(show, game))
            )

    def _set_stage(self, step: Step) -> None:
        app, session = self.app, self.session
        self.result, self._mistake, self._restarted, self.trails = "", "", False, Trails()
        if step.picture:
            app.part(step.picture[0]).open(step.picture[1])
            return
        app.overlays = set(step.overlays)
        app.show_tab(step.tab)
        if step.selected:
            session.select(session.army)
        if step.compared:
            app.part(Compare).show_preset(step.compared)
        session.paused, session.speed = step.paused, step.speed

    def begin(self) -> None:
        """A restart begins the step again, and opening something else leaves the lesson."""
        self._restarted = True

    def update(self) -> None:
        if self.lesson and self._restarted and self.session.terrain is not self._terrain:
            self.lesson = None
        if self.lesson and self._restarted:
            self._restarted = False
            self._set_stage(self.step)
        if self.lesson and (self.step.picture or self.step.compared):
            shown_by = self.step.picture[0] if self.step.picture else Compare
            if not isinstance(self.app.tool, shown_by):
                self._left = self.lesson, self.index
                self.lesson = None
                self.app.say("You have left the lesson. Press Lessons to go back to it", theme.ACCENT)
        if self.lesson and self.step.close_up and not self.session.paused:
            follow(self.app)
        self.app.hud.headlines = not self.lesson
        if self.lesson and (watch := self.step.watch):
            self.trails.note(self.session, self.session.army)
            self._mistake = mistake(self.step, self.app)
            self.result = (not self._mistake and watch(self.app)) or self.result

    def draw_on_map(self, surface: Surface) -> None:
        if self.lesson:
            self.trails.draw(surface, self.app.view.camera, self.session.team)

    def build(self, column: Column) -> None:
        offer = column.when(lambda: not self.app.preferences.tour_offered).row()
        offer.text(OFFER, "body", theme.TEXT)
        offer.button("See the lessons", self.show_list, "Each waits for you at every step", look="primary", width=120)
        offer.button("No thanks", self.end, "Lessons, in the bar at the top, has them at any time", width=84)
        column.rebuilt(lambda: (self.lesson, self.index, bool(self.result)), self._build_step)

    def _build_step(self, column: Column) -> None:
        if not (lesson := self.lesson):
            return
        step, index, count = self.step, self.index, len(lesson.steps)
        column.gap, done = 3, self.result or not step.watch
        row = column.row(gap=3)
        row.text(f"{lesson.title}, {index + 1} of {count}: {step.title}", "bold", theme.ACCENT, wrap=False)
        if step.is_run:
            waiting = row.when(lambda: self.session.paused and not self.result)
            waiting.width = 60
            waiting.button("Run", partial(setattr, self.session, "paused", False), "Play it (Space)", look="primary")
        row.button("Back", partial(self.go_to, lesson, index - 1), "The step before", enabled=index > 0, width=52)
        label, onward = "Next" if done else "Skip", partial(self.go_to, lesson, index + 1)
        if index + 1 == count:
            label, onward = "Finish" if done else "Skip", partial(self._finish, lesson)
        row.button(label, onward, "Go on", look="primary" if done else "plain", width=60)
        row.button("Leave", self.end, "Break off the lesson. Your place is kept", width=54)
        # The room is kept, so that the map does not jump when the words change.
        row = column.row(gap=0, top=True)
        row.space(38)
        row.text(
            lambda: self.result or self._mistake or (PLAYING if step.is_run and not self.session.paused else step.task),
            "body",
            lambda: theme.GOOD if self.result else theme.BAD if self._mistake else theme.TEXT,
        )
