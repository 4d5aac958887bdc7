"""The strip along the top: the scenario's title, the time, and a button for each action that asks for one."""

from typing import TYPE_CHECKING

from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.widgets import now

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

GROUP_GAP = 10
"""Between the buttons that run the game and the rest."""
MIN_WORD_WIDTH = 66
"""So that a button keeps its place when its label changes, as from Pause to Resume."""


def _width(label: str) -> float:
    width = theme.width_of(label) + 16
    steady = label in ("Resume", "Pause", *theme.TEAM_NAMES)
    return max(width, MIN_WORD_WIDTH if steady else 48 if label.endswith("×") else 26) if label else 0


def _time(app: "App") -> str:
    """Nothing while something else is on show, and the player's game waits."""
    return "" if app.tool.covers_map else "{}:{:02}".format(*divmod(int(app.session.world.seconds), 60))


def build(app: "App", column: Column) -> None:
    actions = [action for action in app.actions if action.button]

    def fill(column: Column) -> None:
        row = column.row(gap=3)
        row.text(lambda: app.session.title, "title", theme.TEXT, wrap=False, tip=lambda: app.session.title)
        row.text(lambda: _time(app), "bold", tip="Game time", width=42)
        for before, action in zip([actions[0], *actions], actions, strict=False):
            if before.topic == "Game" != action.topic:
                row.text("", width=GROUP_GAP)
            if action.run and (width := _width(now(action.button))):
                row.button(
                    action.button, action.run, action.meaning + (action.key and f" ({action.keys})"), width=width
                )

    column.rebuilt(lambda: [_width(now(action.button)) for action in actions], fill)
