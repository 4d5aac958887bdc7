"""The help sheet, made from the table of actions, and the scenario's notes."""

from collections.abc import Iterable

from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part

COLUMNS = 3
LINE_LETTERS = 46
"""About how much of a meaning fits on a line."""


def topics(actions: Iterable[Action]) -> dict[str, list[Action]]:
    grouped: dict[str, list[Action]] = {}
    for action in actions:
        if action.key and action.topic:
            grouped.setdefault(action.topic, []).append(action)
    return grouped


class Help(Part):
    def actions(self) -> Iterable[Action]:
        yield Action("N", "What to notice and try here", self.show_notes, "Window", self._notes_label)
        yield Action("F1", "Every key and mouse action", self.show, "Window", "Help", also="?")

    def _notes_label(self) -> str:
        return "Notes" if self.session.scenario.notes else ""

    def show_notes(self) -> None:
        self.app.dialogs.tell(self.session.title, self.session.scenario.notes.strip() or "This scenario has no notes.")

    def show(self) -> None:
        self.app.dialogs.show(Dialog("Controls", self._build, {"Close": None}, width=1240))

    def _build(self, sheet: Column) -> None:
        row = sheet.row(gap=16, top=True)
        columns = [row.column(gap=1) for _ in range(COLUMNS)]
        grouped = topics(self.app.actions)
        lines = [1 + sum(1 + len(action.meaning) // LINE_LETTERS for action in each) for each in grouped.values()]
        for index, (topic, actions) in enumerate(grouped.items()):
            column = columns[int(COLUMNS * (sum(lines[:index]) + lines[index] / 2) / sum(lines))]
            column.heading(topic)
            for action in actions:
                line = column.row(top=True)
                line.text(action.keys, colour=theme.TEXT, width=104)
                line.text(action.meaning)
