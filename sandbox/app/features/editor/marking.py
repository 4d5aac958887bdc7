"""Marking a folder of replays against the task on show, as `sandbox replay --scenario` does."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path

from sandbox.app.features.editor.editor import TAB, Editor
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.parts import Section
from sandbox.app.shell.picker import Picker, unused_path
from sandbox.content.files import save_atomically
from sandbox.lab.marking import Mark, mark_all, replays_in
from sandbox.lab.spreadsheet import to_csv
from sandbox.world.replay import SUFFIX

MAX_ROWS = 100
"""In the dialog. The file has them all."""
WIDTHS = {"File": 180, "Outcome": 120, "Losses": 50, "Time": 60, "Stars": 40, "Note": 0}


class Marking(Section):
    needs = (Editor,)
    tab = TAB

    def build(self, column: Column) -> None:
        task = column.when(lambda: self.app.part(Editor).document.scenario.victory)
        task.button("Mark replays…", self._pick, "Play a folder of replays of this task again, and list their results")

    def _pick(self) -> None:
        Picker(self.app, "Choose one replay: all in its folder are marked", (SUFFIX,), self._mark).show()

    def _mark(self, chosen: Path) -> None:
        task, paths = self.app.part(Editor).document.scenario, replays_in([chosen.parent])

        def work(job: Job) -> list[Mark]:
            return list(mark_all(paths, task, 1, job.watch))

        self.app.jobs.start("Marking", work, partial(self._show, chosen.parent))

    def _show(self, folder: Path, marks: list[Mark]) -> None:
        def write(path: Path) -> None:
            save_atomically(path, to_csv(list(map(asdict, marks))))
            self.app.say(f"Saved {path.name}", theme.GOOD)

        picker = Picker(self.app, "Save the marks", (".csv",), write, folder / unused_path("marks", ".csv").name)
        answers = {"Save as CSV…": picker.show, "Close": None}
        self.app.dialogs.show(Dialog("Marks", partial(_build_table, marks), answers, width=900))


def _build_table(marks: list[Mark], column: Column) -> None:
    tally = ", ".join(f"{outcome} {count:,}" for outcome, count in Counter(mark.outcome for mark in marks).items())
    more = f" The first {MAX_ROWS} are listed." * (len(marks) > MAX_ROWS)
    column.text(f"Of {len(marks):,}: {tally}.{more}", "body", theme.TEXT)
    row = column.row()
    for heading, width in WIDTHS.items():
        row.text(heading, "bold", theme.ACCENT, wrap=False, width=width)
    for mark in marks[:MAX_ROWS]:
        figures = ("", "", "") if mark.time is None else (str(mark.losses), f"{mark.time:g} s", str(mark.stars))
        row, colour = column.row(), theme.BAD if mark.stars is None else theme.TEXT
        for words, width in zip(
            (Path(mark.file).name, mark.outcome, *figures, mark.note), WIDTHS.values(), strict=True
        ):
            row.text(words, "body", colour, tip=words, wrap=False, width=width)
