"""Pause, step, speed, restart and the seed."""

from collections.abc import Iterable
from functools import partial

from sandbox.advisers.commanders import start_game
from sandbox.app.kit.layout import Column
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.content.scenario import Scenario
from sandbox.tactics.errors import SandboxError

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
MAX_SEED = 999_999_999
NOTABLY_SLOW = 0.85


class Playback(Part):
    def actions(self) -> Iterable[Action]:
        yield Action(
            "Space", "Pause or resume", self._pause, button=lambda: "Resume" if self.session.paused else "Pause"
        )
        yield Action(".", "One tick", lambda: self.app.tool.step(), button="Step")
        yield Action("-", "Slower", partial(self._change_speed, -1), button="–")
        yield Action(
            "", "Game speed. Click for normal speed", self._normal_speed, button=lambda: f"{self.session.speed:g}×"
        )
        yield Action("+", "Faster", partial(self._change_speed, 1), button="+")
        yield Action("R", "Restart with the same seed", self.restart, button="Restart")
        yield Action("", "Restart with another seed", self._ask_seed, button=lambda: f"Seed {self.session.game.seed}")

    def _pause(self) -> None:
        self.session.paused = not self.session.paused

    def _normal_speed(self) -> None:
        self.session.speed = 1.0

    def _change_speed(self, direction: int) -> None:
        further = [speed for speed in SPEEDS[::direction] if (speed - self.session.speed) * direction > 0]
        self.session.speed = further[0] if further else self.session.speed

    def restart(self, seed: int | None = None, scenario: Scenario | None = None) -> None:
        """The player keeps their side, their speed, their rally point and their view."""
        before = self.session
        game = start_game(scenario or before.scenario, before.game.seed if seed is None else seed)
        self.app.play(game, keep_camera=True)
        session = self.session
        session.speed, session.paused, session.rally = before.speed, before.paused, before.rally
        if before.team != session.team or before.team in before.game.manual:
            session.take_over(before.team)

    def _ask_seed(self) -> None:
        typed = [str(self.session.game.seed + 1)]

        def go() -> None:
            if not typed[0].strip().isdecimal() or float(typed[0]) > MAX_SEED:
                raise SandboxError(f"The seed must be a whole number from 0 to {MAX_SEED}, not '{typed[0]}'.")
            self.restart(int(float(typed[0])))

        def build(column: Column) -> None:
            column.text("The seed decides every random thing. The same seed and orders give the same game.", "body")
            submit = partial(self.app.dialogs.answer, go)
            column.entry(typed[0], partial(typed.__setitem__, 0), "A whole number", submit=submit).wants_focus = True

        self.app.dialogs.show(Dialog("Seed", build, {"Restart": go, "Cancel": None}))

    def standing_hint(self) -> str:
        session = self.session
        slow = f"Slowed to {max(session.pace, 0) * session.speed:.1f}× to keep the window smooth"
        return "Paused" if session.paused else slow if session.pace < NOTABLY_SLOW else ""
