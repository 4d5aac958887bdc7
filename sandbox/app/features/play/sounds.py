"""When the window makes a sound, and the key that mutes it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.view.sound import Speaker

if TYPE_CHECKING:
    from sandbox.app.shell.window import App


class Sounds(Part):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.speaker = Speaker()

    def actions(self) -> Iterable[Action]:
        yield Action("Ctrl+M", "Mute, or bring the sound back", self._mute, "Window")

    def begin(self) -> None:
        self._selected, self._decided = self.session.selected, self.session.game.outcome is not None

    def play(self, name: str) -> None:
        self._follow_preferences()
        self.speaker.play(name)

    def update(self) -> None:
        session, outcome = self.session, self.session.game.outcome
        self._follow_preferences()
        self.speaker.update(session, self.app.view.camera)
        if session.selected is not self._selected and not np.isin(session.selected, self._selected).all():
            self.speaker.play("select")
        if outcome and not self._decided:
            self.speaker.play("victory" if outcome.winner == session.team else "defeat")
        self.begin()

    def _follow_preferences(self) -> None:
        preferences = self.app.preferences
        # A window that is only making pictures has nobody listening.
        self.speaker.volume = 0 if preferences.muted or not self.app.remembers else preferences.volume / 100

    def _mute(self) -> None:
        self.app.prefer(muted=not self.app.preferences.muted)
        self.app.say("Sound is off. Ctrl+M brings it back" if self.app.preferences.muted else "Sound is on")
