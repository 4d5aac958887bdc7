"""The dialog of preferences."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.kit.layout import Column
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.shell.preferences import Preferences

TEXT_SIZES = (85, 100, 115, 130, 150)
SWITCHES = ("left_click_orders", "health_bars")


class Options(Part):
    def actions(self) -> Iterable[Action]:
        yield Action("F10", "Text size and other preferences", self.show, "Window", "Options")
        yield Action("Ctrl++", "Larger text", partial(self._step_text, 1), "Window")
        yield Action("Ctrl+-", "Smaller text", partial(self._step_text, -1), "Window")
        yield Action("Ctrl+Q", "Quit", self.app.quit, "Window")

    def show(self) -> None:
        self.app.dialogs.show(Dialog("Options", self._build, {"Close": None}))

    def _step_text(self, direction: int) -> None:
        present = self.app.preferences.text_size
        further = [size for size in TEXT_SIZES[::direction] if (size - present) * direction > 0]
        self.app.prefer(text_size=further[0] if further else present)

    def _build(self, column: Column) -> None:
        declared = Preferences.declarations()
        column.heading(declared["text_size"].label)
        sizes = {size: f"{size}%" for size in TEXT_SIZES}
        column.choice(sizes, *self._bound("text_size"), declared["text_size"].meaning, across=len(sizes))
        column.heading("Sound")
        for name in ("volume", "muted"):
            column.setting(declared[name], *self._bound(name))
        column.heading("Play")
        for name in SWITCHES:
            column.setting(declared[name], *self._bound(name))

    def _bound(self, name: str) -> tuple[partial[object], partial[None]]:
        return partial(lambda: getattr(self.app.preferences, name)), partial(
            lambda value: self.app.prefer(**{name: value})
        )
