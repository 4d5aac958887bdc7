"""The switch for the fog of war. Sight is a rule of the game, so changing it starts the game again."""

from dataclasses import replace

from sandbox.app.features.play.playback import Playback
from sandbox.app.kit.layout import Column
from sandbox.app.shell.parts import Part

TIP = "Units know only what they have seen, and the overlays and advice go by that. Changing it restarts the game"


class Fog(Part):
    needs = (Playback,)

    def add_switch(self, column: Column) -> None:
        column.switch("Fog of war", self._is_on, self._switch, TIP)

    def _is_on(self) -> bool:
        return self.session.scenario.rules.line_of_sight

    def _switch(self, on: bool) -> None:
        session = self.session
        scenario = replace(session.scenario, rules=replace(session.scenario.rules, line_of_sight=on))

        def restart() -> None:
            self.app.leave(lambda: self.app.part(Playback).restart(scenario=scenario))

        if not self.app.may_meddle():
            return
        if session.has_commanded and not session.game.outcome:
            words = "The fog of war is a rule of the game, so changing it starts the game again."
            self.app.dialogs.ask("Restart?", words, {"Restart": restart, "Cancel": None})
        else:
            restart()
