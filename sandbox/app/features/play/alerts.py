"""Telling the player of an attack on them that is out of view, or of theirs that is given up, and taking them there."""

from collections.abc import Iterable

import numpy as np

from sandbox.app.features.play.sounds import Sounds
from sandbox.app.kit import theme
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.view.units import within
from sandbox.world.records import GIVEN_UP, HIT

QUIET_SECONDS = 12.0
"""Game time for which a place raises no second alert."""
SAME_PLACE = 20.0
"""Cells."""


class Alerts(Part):
    needs = (Sounds,)

    def begin(self) -> None:
        self._raised: list[tuple[tuple[float, float], float]] = []
        """The place and game time of each recent alert."""
        self._latest: tuple[float, float] | None = None
        self.app.hud.pings.clear()

    def actions(self) -> Iterable[Action]:
        yield Action("J", "Jump to the latest alert", self._jump, "View")

    def update(self) -> None:
        if len(self.session.events):
            self._watch_for_hits()
            self._watch_for_giving_up()

    def _watch_for_giving_up(self) -> None:
        session, events = self.session, self.session.events
        for event in events[np.isin(events["type"], list(GIVEN_UP))]:
            if session.world.units["team"][event["unit"]] == session.team:
                words = f"Attack given up: the target {GIVEN_UP[int(event['type'])]}"
                self._raise(words, (float(event["x"]), float(event["y"])))

    def _watch_for_hits(self) -> None:
        session, view = self.session, self.app.view
        hits, teams = session.events[session.events["type"] == HIT], session.world.units["team"]
        hits = hits[(teams[hits["other"]] == session.team) & (teams[hits["unit"]] != session.team)]
        if not len(hits):
            return
        now, points = session.world.seconds, session.points_of(hits["other"])
        self._raised = [(place, since) for place, since in self._raised if 0 <= now - since < QUIET_SECONDS]
        news = ~within(view.camera.all_to_screen(points), view.rect)
        for place, _ in self._raised:
            news &= np.hypot(*(points - place).T) > SAME_PLACE
        if news.any():
            victim = session.world.roster.units[session.world.units["kind"][hits["other"][news][0]]]
            self._raise(f"Your {theme.spoken(victim.name).lower()} is under attack", tuple(points[news][0].tolist()))

    def _raise(self, words: str, place: tuple[float, float]) -> None:
        self._raised.append((place, self.session.world.seconds))
        self._latest = place
        self.app.say(f"{words}. J jumps there", theme.BAD)
        self.app.hud.ping(place)
        self.app.part(Sounds).play("alert")

    def _jump(self) -> None:
        if self._latest:
            self.app.view.camera.look_at(self._latest)
        else:
            self.app.say("There has been no alert")
