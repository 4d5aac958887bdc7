"""The editor's controls for a task: the goal, the limits, the stars, the instructions and the lock."""

from typing import Any

from sandbox.app.features.editor.document import Document
from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.play.goal import instructions_for
from sandbox.app.kit.layout import Column
from sandbox.content.scenario import Victory
from sandbox.tactics.errors import SandboxError

GOALS = {
    "reach": ("Reach", "Blue's army must gather at a place. Click the map to move it"),
    "destroy": ("Destroy", "Blue must destroy the ringed enemies. Click a group to ring it or leave it out"),
    "hold": ("Hold out", "Blue must last until the time is up"),
    "": ("None", "The last team standing wins"),
}
SHORTEST, LONGEST = 10, 3600
"""Seconds, at the ends of the slider."""


class TaskPanel:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def aim(self) -> Victory:
        return self.document.scenario.victory or Victory()

    def _goal(self) -> str:
        return next((key for key in ("reach", "destroy", "hold", "score") if getattr(self.aim, key)), "")

    def _choose_goal(self, key: str) -> None:
        """Each goal starts out playable, and is then changed by clicks on the map."""
        scenario, goal = self.document.scenario, dict[str, Any](hold=key == "hold")
        if key == self._goal():
            return
        if key == "reach":
            goal = {"reach": (scenario.terrain.width // 2, scenario.terrain.height // 2)}
        if key == "destroy":
            goal = {"destroy": tuple(group.name for group in scenario.groups if group.team)}
            if not goal["destroy"]:
                raise SandboxError("There is no enemy to destroy. Place one first, under Armies.")
        self.document.commit()
        self.document.set_goal(**goal)

    def _army(self) -> int:
        return max(sum(sum(group.units.values()) for group in self.document.scenario.groups if not group.team), 1)

    def _seconds(self) -> float:
        return self.document.scenario.seconds

    def build(self, column: Column) -> None:
        labels, tips = ({key: words[part] for key, words in GOALS.items()} for part in (0, 1))
        column.choice(labels, self._goal, self._choose_goal, tips)
        column.slider(
            "Time limit",
            self._seconds,
            lambda seconds: self.document.change(seconds=float(_rounded(seconds))),
            SHORTEST,
            LONGEST,
            "The game ends after this long",
            unit="s",
            logarithmic=True,
        )
        limits = column.when(lambda: self.document.scenario.victory)
        self._add_limit(limits, "max_losses", "Limit losses", "at most", "Blue fails on losing more units than this")
        self._add_limit(limits, "star_losses", "Star for losses", "at most", "A further star for losing so few")
        self._add_limit(limits, "star_seconds", "Star for time", "within", "A further star for winning so soon")
        column.heading("Instructions")
        tip = "Shown over the map until the player's first order"
        column.entry(lambda: self.document.scenario.hint, lambda hint: self.document.change(hint=hint), tip)
        column.text(lambda: self.document.scenario.hint)
        row = column.row()
        row.switch(
            "Locked",
            lambda: self.document.scenario.rules.locked,
            lambda on: self.document.change_rules(locked=on),
            "The player cannot place or remove units, change team or edit. Pause, rewind and advice still work",
        )
        row.button(
            "Word them for me",
            lambda: self.document.change(hint=instructions_for(self.document.scenario)),
            "Write the instructions from the goal and its limits",
            enabled=lambda: bool(self.document.scenario.victory),
        )

    def _add_limit(self, column: Column, name: str, label: str, lead: str, tip: str) -> None:
        timed = name == "star_seconds"
        top, kind = (self._seconds, float) if timed else (self._army, int)

        def switch(on: bool) -> None:
            usual = top() // (4 if name == "star_losses" else 2)
            self.document.set_limit(name, kind(max(usual, timed)) if on else None)

        def change(value: float) -> None:
            self.document.set_limit(name, kind(value))

        def value() -> float | None:
            return getattr(self.aim, name)

        row = column.row(gap=0)
        row.switch(label, lambda: value() is not None, switch, tip)
        row.space(36)
        shown = row.when(lambda: value() is not None)
        shown.slider(lead, lambda: value() or 0, change, int(timed), top, tip, unit="s" * timed, whole=True)


def _rounded(seconds: float) -> int:
    """To the five seconds, or from two minutes on to the half minute."""
    grain = 5 if seconds < 120 else 30
    return round(seconds / grain) * grain
