"""Saving a replay, checking one that has been opened, and opening a game of a sweep."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from sandbox.app.features.lab.timeline import Timeline, clock
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.shell.picker import Picker, unused_path
from sandbox.app.shell.recent import remember
from sandbox.content import validation
from sandbox.content.roster_file import is_roster_sheet
from sandbox.lab.changes import typed
from sandbox.lab.sweep_plan import is_sweep
from sandbox.world.replay import DRIFTED, SUFFIX, plays_as_recorded, save_replay


class Recordings(Part):
    needs = (Timeline,)
    _check: Job | None = None
    _saving: Job | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("Ctrl+R", "A replay of this game", self._pick_name, "Save")

    def begin(self) -> None:
        if self._check:
            self._check.cancel()
        if recorded := self.session.game.recorded_end:
            game, done = self.session.game.copy(), partial(self._announce, recorded[0])
            self._check = self.app.jobs.start(
                "Checking the recording", lambda job: plays_as_recorded(game, job.progress), done
            )

    def _announce(self, ticks: int, faithful: bool) -> None:
        if faithful:
            self.app.say(f"These {clock(ticks)} play out as recorded. Any order takes over.", theme.GOOD)
        else:
            self.app.dialogs.tell("The game has changed", f"This recording {DRIFTED}. You can still watch it.")

    def _pick_name(self) -> None:
        Picker(self.app, "Save a replay", (SUFFIX,), self._save, unused_path(self.session.title, SUFFIX)).show()

    def _save(self, path: Path) -> None:
        history = self.app.part(Timeline).history
        history.note(self.session.game)
        game, end = history.before(history.end), history.end

        def work(job: Job) -> None:
            game.advance_to(end, job.progress)
            save_replay(game, path)

        def done(_: None) -> None:
            remember(path)
            self.app.say(f"Saved {path.name}", theme.GOOD)

        self._saving = self.app.jobs.start(f"Saving {path.name}", work, done)

    def confirm_leaving(self, proceed: Callable[[], object]) -> None:
        if self._saving:
            self._saving.thread.join()
        proceed()

    def rescue(self, folder: Path) -> None:
        """Nothing is played here, since playing may be what crashed."""
        save_replay(self.session.game, folder / f"game{SUFFIX}")

    def take_file(self, path: Path) -> bool:
        """A sweep holds many games, so the player is asked which."""
        if sweep := path.is_file() and is_sweep(path) and not is_roster_sheet(path):
            self._ask_for_row(path)
        return sweep

    def _ask_for_row(self, path: Path) -> None:
        number = ["1"]

        def go() -> None:
            self.app.load(path, row=validation.checked(validation.Count, typed(number[0]), "The number"))

        def build(column: Column) -> None:
            column.text("Which game? Its number is in the first column of its row.", "body")
            submit = partial(self.app.dialogs.answer, go)
            column.entry(number[0], partial(number.__setitem__, 0), "A game's number", submit=submit).wants_focus = True

        self.app.dialogs.show(Dialog("Open a game of the sweep", build, {"Open": go, "Cancel": None}))
