"""The result screen: who won and at what cost, earlier attempts, and what to do next."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from pygame import Surface

from sandbox.app.features.files.gallery import Gallery
from sandbox.app.features.lab.timeline import Timeline, clock
from sandbox.app.features.play.goal import star
from sandbox.app.features.play.playback import Playback
from sandbox.app.features.results import plot
from sandbox.app.features.results.record import Record, record_of
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import Colour, figure, px
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.hud import verdict
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.world.game import ticks_in
from sandbox.world.victory import stars_for

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

DELAY_SECONDS = 1.5
"""The last blow is seen before the screen covers it."""
RUN_UP, FURTHEST_BACK = 5, 45
"""Rewind goes to this many seconds before the player was first hurt, but not further than this from the end."""
MAX_ATTEMPTS = 5
STAR = 34


def _headline(record: Record) -> tuple[str, Colour]:
    if record.outcome.winner is None:
        return "No winner", theme.TEXT
    return ("Victory", theme.GOOD) if record.outcome.winner == record.team else ("Defeat", theme.BAD)


class ResultScreen(Part):
    needs = (Gallery, Playback, Timeline)

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._attempts: dict[object, list[Record]] = defaultdict(list)

    def begin(self) -> None:
        self.record: Record | None = None
        self._due = math.inf

    def actions(self) -> Iterable[Action]:
        yield Action("", "How the game went", self.show, button=lambda: "Result" if self.record else "")

    @property
    def attempts(self) -> list[Record]:
        """At this scenario since the window opened, the latest last."""
        return self._attempts[self.session.scenario.source, self.session.title]

    def update(self) -> None:
        app, session, outcome = self.app, self.session, self.session.game.outcome
        if outcome is None:
            self.begin()
        elif self.record is None:
            self.record = record_of(session.game, outcome, app.part(Timeline).history.snapshots, session.team)
            if all(each.attempt != self.record.attempt for each in self.attempts):
                self.attempts.append(self.record)
            # Someone who drags the timeline past the end has seen it already.
            self._due = app.time + DELAY_SECONDS if app.hud.headlines and not session.paused else math.inf
        elif app.time >= self._due and not (app.dialogs or app.input.button) and app.tool.is_default:
            self.show()

    def standing_hint(self) -> str:
        return verdict(self.record.outcome, self.record.team)[0] if self.record and self.app.hud.headlines else ""

    def show(self) -> None:
        if not (record := self.record):
            return
        self._due = math.inf
        gallery = self.app.part(Gallery)
        following = gallery.next_challenge()
        answers: dict[str, Callable[[], object] | None] = {
            "Retry": self.app.part(Playback).restart,
            "Rewind": partial(self._rewind, record),
            "Next": partial(self.app.open, following) if following else gallery.show,
            "Close": None,
        }
        if record.outcome.winner == record.team:
            answers = {"Next": None} | answers
        self.app.dialogs.show(Dialog(self.session.title, partial(self._build, record), answers, width=560))

    def _rewind(self, record: Record) -> None:
        self.app.part(Timeline).seek(ticks_in(max(record.first_blood - RUN_UP, record.seconds[-1] - FURTHEST_BACK)))
        self.app.say("Paused. Give other orders, and press Resume")

    def _build(self, record: Record, column: Column) -> None:
        column.picture(44, partial(self._draw_headline, record))
        column.text(verdict(record.outcome, record.team)[0], "body", theme.TEXT)
        column.text(self._about_stars())
        column.heading("Strength over time", "The sum of each team's hit points")
        column.picture(140, partial(plot.draw, record))
        for index, team in enumerate(record.lost):
            if index % 4 == 0:
                row = column.row()
            words = f"{theme.TEAM_NAMES[team]} lost {record.lost[team]:,} of {record.fielded[team]:,}"
            row.text(words, "bold", plot.line_colour(team), wrap=False)
        column.heading("Your attempts")
        table = column.column(gap=1)
        for number, each in list(enumerate(self.attempts, 1))[-MAX_ATTEMPTS:]:
            row, colour = table.row(), theme.TEXT if each.attempt == record.attempt else theme.MUTED
            row.text(str(number), "body", colour, width=24)
            row.text(_headline(each)[0], "bold", _headline(each)[1])
            sew = f"SEW {figure(each.sew)}" if each.sew else "No flock"
            lost, took = each.lost.get(each.team, 0), clock(ticks_in(round(each.outcome.seconds)))
            for words in (sew, f"{lost:,} lost", took, f"Seed {each.seed}"):
                row.text(words, "body", colour, wrap=False)

    def _about_stars(self) -> str:
        if (aim := self.session.scenario.victory) is None or stars_for(aim) == 1:
            return ""
        feats = ["winning"]
        if aim.star_losses is not None:
            feats.append(f"losing at most {aim.star_losses}" if aim.star_losses else "losing nobody")
        if aim.star_seconds is not None:
            feats.append(f"taking at most {clock(ticks_in(aim.star_seconds))}")
        return f"A star each for {', '.join(feats[:-1])} and {feats[-1]}."

    def _draw_headline(self, record: Record, surface: Surface) -> None:
        words, colour = _headline(record)
        theme.write(surface, words, "banner", colour, midleft=(0, surface.height // 2))
        offered = stars_for(self.session.scenario.victory)
        for place in range(offered if offered > 1 else 0):
            centre = (surface.width - px(STAR + 6) * (offered - place - 0.5), surface.height / 2)
            picture = star(px(STAR), theme.ACCENT if place < record.outcome.stars else theme.HOVER)
            surface.blit(picture, picture.get_rect(center=centre))
