"""One dialog for all that can be saved of a game, made from the actions whose topic is "Save"."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.kit.layout import Column
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part


class SaveMenu(Part):
    def actions(self) -> Iterable[Action]:
        yield Action("", "Save a replay or a picture", self._show, "", "Save")

    def _show(self) -> None:
        self.app.dialogs.show(Dialog("Save", self._build, {"Cancel": None}, width=440))

    def _build(self, column: Column) -> None:
        for action in self.app.actions:
            if action.topic == "Save":
                row = column.row(gap=12)
                row.button(action.meaning, partial(self.app.dialogs.answer, action.run), action.keys, width=220)
                row.text(action.keys)
        column.text("The Edit tab saves the scenario, and the Flock tab a flock's settings.")
