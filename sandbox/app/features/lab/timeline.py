"""The timeline under the map: drag it to any moment that has been played, and play on from there."""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.controls import KNOB
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Bar
from sandbox.world.game import Game, ticks_in
from sandbox.world.history import History
from sandbox.world.records import TICKS_PER_SECOND

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

BACK_SECONDS = 5
MIN_SPAN = ticks_in(30)
MAX_MARKS = 200
SEEKING_SECONDS = 0.008
"""Of each frame, for playing up to the moment that is sought."""
TIP = (
    "Drag to rewind, then press Space. The game goes on as it did, until you give an order or change a setting: "
    "that replaces all that followed. The marks are your orders."
)


def clock(tick: int) -> str:
    return "{}:{:02}".format(*divmod(tick // TICKS_PER_SECOND, 60))


class Timeline(Bar):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.begin()

    def begin(self) -> None:
        self.history = History(self.session.game)
        self._seeking: tuple[Game, int] | None = None
        """A game that is being played up to a tick, a little in each frame."""
        self._orders = len(self.session.game.log)

    def actions(self) -> Iterable[Action]:
        yield Action(",", f"Rewind {BACK_SECONDS} seconds", self._step_back)

    @property
    def tick(self) -> int:
        """The moment on show, or being sought."""
        return self._seeking[1] if self._seeking else self.session.world.tick

    def _step_back(self) -> None:
        if not self.app.tool.covers_map:
            self.seek(self.tick - ticks_in(BACK_SECONDS))

    def seek(self, tick: int) -> None:
        self._keep_up()
        self.session.paused = True
        tick = min(max(tick, self.history.start), self.history.end)
        game = self.history.before(tick)
        if self._seeking and game.world.tick <= self._seeking[0].world.tick <= tick:
            game = self._seeking[0]
        self._seeking = game, tick

    def _keep_up(self) -> None:
        game = self.session.game
        if len(game.log) != self._orders:  # An order ends the search for another moment.
            self._seeking = None
        self._orders = len(game.log)
        if not self._seeking:
            self.history.note(game)

    def update(self) -> None:
        self._keep_up()
        if not self._seeking:
            return
        (game, tick), deadline = self._seeking, time.perf_counter() + SEEKING_SECONDS
        while game.world.tick < tick and (self.app.synchronous or time.perf_counter() < deadline):
            game.advance()
            self.history.note(game)
        if game.world.tick == tick:
            self._seeking, self._orders = None, len(game.log)
            if game.manual != self.session.game.manual:
                self.session.team = min(game.manual, default=0)
            self.session.replace(game)

    def build(self, column: Column) -> None:
        row = column.when(lambda: not self.app.tool.covers_map).row(gap=8)
        row.button(f"Back {BACK_SECONDS} s", self._step_back, f"Rewind {BACK_SECONDS} seconds (,)", width=70)
        self._track = row.picture(
            22, self._draw, self._state, tip=TIP, click=lambda position, _: self._drag(position), dragged=self._drag
        )
        row.text(
            lambda: f"{clock(self.tick)} of {clock(self.history.end)}",
            tip="The moment on show, and the last that has been played",
            wrap=False,
            width=88,
        )

    def _x_of(self, tick: int) -> int:
        return px(KNOB) + round(tick * self._pixels_a_tick)

    @property
    def _pixels_a_tick(self) -> float:
        return max(self._track.element.rect.width - 2 * px(KNOB) - 1, 1) / max(self.history.end, MIN_SPAN)

    def _drag(self, position: Position) -> None:
        self.seek(round((position[0] - px(KNOB)) / self._pixels_a_tick))

    def _state(self) -> tuple[int, int, int, set[int]]:
        """Where along the track the knob, the end, the game being played up to the knob, and the orders are."""
        reached = self._seeking[0].world.tick if self._seeking else self.tick
        marks = {self._x_of(tick) for tick, _ in self.history.orders[-MAX_MARKS:]}
        return self._x_of(self.tick), self._x_of(self.history.end), self._x_of(reached), marks

    def _draw(self, surface: Surface) -> None:
        (knob, end, reached, marks), middle = self._state(), surface.height // 2
        track = Rect(px(KNOB) // 2, middle - px(3), surface.width - px(KNOB), px(6))
        shapes.rounded(surface, theme.WELL, track)
        shapes.rounded(surface, theme.FAINT, track.move_to(width=end))
        shapes.rounded(surface, theme.ACCENT, track.move_to(width=reached))
        for x in marks:
            surface.fill(theme.GOOD, (x - px(1), middle - px(7), px(2), px(14)))
        pygame.draw.aacircle(surface, theme.WELL, (knob, middle), px(KNOB))
        pygame.draw.aacircle(
            surface, theme.ACCENT if self._track.hovered else theme.TEXT, (knob, middle), px(KNOB - 1.5)
        )
