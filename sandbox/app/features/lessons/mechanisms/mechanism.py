"""What the pictures share: pages of one idea each, a step button, and a panel that says what the last step did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pygame
from pygame import Surface

from sandbox.app.kit import cards, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import Colour, px
from sandbox.app.session.session import MIN_SEW, Ids, Session
from sandbox.app.shell.parts import Tool
from sandbox.app.view.map_view import MapView
from sandbox.content.scenario import Scenario
from sandbox.content.settings import FlockSettings
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

Key = Sequence[tuple[Colour, str]]
DIMMED = (120, 120, 132)
READING_HEIGHT = 76
LONGEST_FRAME = 0.25
"""Seconds. After a stall, a picture that is playing does not leap ahead."""


@dataclass(frozen=True)
class Page:
    title: str
    words: str
    key: Key = ()
    """What each colour on the page means."""
    detail: str = ""
    """The exact rule, and its symbols. It goes at the foot of the panel, since the picture comes first."""


class Mechanism(Tool):
    """It works on a copy, while the player's game waits. Run and Pause are the session's, so Space works too."""

    covers_map = covers_panel = True
    shows_overlays = False
    label: ClassVar[str]
    pages: ClassVar[tuple[Page, ...]]
    page: Page
    view: MapView

    @property
    def in_hand(self) -> bool:
        return self.app.tool is self

    def open(self, page: Page) -> None:
        """If the game lacks what the picture needs, this raises and nothing has changed."""
        if not self.in_hand:
            self.prepare()
            self.app.use(self)
            self._before = self.session, self.session.paused, self.app.view.camera.zoom, self.app.view.camera.centre
        self.page, self._time, self.session.paused = page, self.app.time, True
        self.turn_page()

    def put_down(self) -> None:
        session, paused, zoom, centre = self._before
        if session is self.session:
            session.paused, self.app.view.camera.zoom, self.app.view.camera.centre = paused, zoom, centre

    def begin(self) -> None:
        if self.in_hand:
            self.app.use()

    def update(self) -> None:
        if self.in_hand:
            seconds, self._time = self.app.time - self._time, self.app.time
            if not (self.session.paused or self.app.dialogs):
                self.play(min(seconds, LONGEST_FRAME) * self.session.speed)

    def prepare(self) -> None:
        """Take what the picture needs from the game in hand."""
        raise NotImplementedError

    def turn_page(self) -> None:
        """Set the stage for `page`."""

    def play(self, seconds: float) -> None:
        raise NotImplementedError

    def reading(self) -> str:
        """What is on show at this step, with its figures."""
        raise NotImplementedError

    def build_steps(self, column: Column) -> None:
        row = column.row(gap=3)
        row.button("Step", self.step, "Take one step (.)", look="primary")
        row.button(lambda: "Run" if self.session.paused else "Pause", self._toggle, "Step on by itself (Space)")
        row.button("Start again", self.turn_page, "Go back to the start of this page")

    def build_controls(self, column: Column) -> None:
        """Whatever the reader may change on this page."""

    def _toggle(self) -> None:
        self.session.paused = not self.session.paused

    def build_panel(self, column: Column) -> None:
        column.rebuilt(lambda: self.page, self._build_page)

    def _build_page(self, column: Column) -> None:
        column.heading(self.label)
        self.build_steps(column)
        key = self.page.key
        if key:
            column.picture(lambda width: _key(key, width).height, lambda face: face.blit(_key(key, face.width)))
        self.build_controls(column)
        # After the controls, which should stay where they are when its length changes.
        column.heading("At this step")
        reading = column.row(gap=0, top=True)
        reading.space(READING_HEIGHT)
        reading.text(self.reading, "body", theme.TEXT)
        if self.page.detail:
            column.heading("The rule, exactly")
            column.text(self.page.detail, "body")

    def flock_in_hand(self) -> Ids:
        """The selected units that can move or, with none selected, the player's largest flock."""
        session = self.session
        if not len(session.subjects):
            raise SandboxError(f"{self.label} is shown for an army of yours. Open a game in which you have one.")
        if len(session.movers):
            return session.movers
        return np.intersect1d(session.world.members(session.world.flock_of(session.army).id), session.army)

    def view_of(self, game: Game) -> MapView:
        """A view of a game of the picture's own."""
        session = Session(game)
        session.team, session.fog = self.session.team, False
        return MapView(session, self.app.view.rect, self.app.view.ground)

    def bare_view(self) -> MapView:
        """The ground alone, for a page on which figures would hide the idea."""
        return self.view_of(Game(Scenario(self.session.terrain, self.session.world.roster)))

    def draw(self, surface: Surface) -> None:
        self.view.camera = self.app.view.camera
        self.view.draw(surface, [self], self.app.synchronous)

    @property
    def fills(self) -> bool:
        return False

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        """The ground is dimmed, so that the idea stands out."""
        surface.fill(DIMMED, view.rect, pygame.BLEND_RGB_MULT)

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        pass


class Scrubbed(Mechanism):
    """A mechanism whose steps are all known, so that a slider can go back and forth through them."""

    position = 0
    last = 0
    steps_a_second = 1.0
    counted = "Step"
    """The slider's label. With none, there is no slider."""
    first_number = 0
    """What the slider calls position 0."""
    _owed = 0.0

    def go_to(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)

    def scrub(self, position: int) -> None:
        self.session.paused = True
        self.go_to(position)

    def step(self) -> None:
        self.scrub(self.position + 1 if self.position < self.last else 0)

    def play(self, seconds: float) -> None:
        whole, self._owed = divmod(self._owed + seconds * self.steps_a_second, 1)
        if whole or self.position == self.last:
            self.go_to(self.position + int(whole) if self.position < self.last else 0)
        self.session.paused = self.position == self.last

    def build_steps(self, column: Column) -> None:
        super().build_steps(column)
        if self.counted:
            first, tip = self.first_number, "Drag to go back and forth"
            value, change = lambda: self.position + first, lambda number: self.scrub(number - first)
            column.slider(self.counted, value, change, first, lambda: self.last + first, tip, whole=True)


class Cautious(Scrubbed):
    """A picture of how one flock sees the map, at a SEW that is the picture's own."""

    settings: FlockSettings

    def prepare(self) -> None:
        self.members = self.flock_in_hand()
        self.game = self.session.game.as_known_to(self.session.team)
        self.settings = replace(self.session.settings, influence=True)

    def reckon(self) -> None:
        """Work the picture out afresh, for new `settings`."""
        raise NotImplementedError

    def set_sew(self, sew: float) -> None:
        self.settings = replace(self.settings, sew=sew)
        self.reckon()

    def add_sew_slider(self, column: Column) -> None:
        tip, most = "A high SEW makes the flock rate itself low. Your game keeps its own", self.session.most_sew
        looks = {"logarithmic": True, "ends": ("aggressive", "cautious")}
        column.slider("SEW", lambda: self.settings.sew, self.set_sew, MIN_SEW, most, tip, **looks)


@theme.cached
def _key(key: Key, width: int) -> Surface:
    lines = []
    for colour, words in key:
        (swatch := Surface((px(14), px(10)))).fill(colour)
        lines.append(cards.flow([swatch, theme.text(words, "small", theme.TEXT)], px(7)))
    return cards.flow(lines, px(14), width)
