"""Success, losses and time as three strips, each SEW standing under its place on the slider."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from sandbox.advisers.forecast import Prospect, best_of
from sandbox.app.features.play.sew import Sew
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import Colour, figure, px
from sandbox.app.kit.widgets import Canvas, Position

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

STRIP, CAPTION = 34, 13


class ForecastChart(Canvas):
    def __init__(self, app: "App", prospects: Callable[[], Sequence[Prospect]]) -> None:
        self.app, self.prospects = app, prospects
        self._slider = app.part(Sew).slider(Column())

    def height(self, width: int) -> int:
        return 3 * px(STRIP)

    def state(self) -> object:
        return self.prospects(), self.app.session.settings.sew, self.app.session.most_sew

    def _x_of(self, sew: float) -> int:
        return self._slider.x_of(sew, self.element.rect.width)

    def _nearest(self, x: int) -> Prospect | None:
        return min(self.prospects(), key=lambda prospect: abs(self._x_of(prospect.sew) - x), default=None)

    def press(self, position: Position, button: int) -> None:
        if prospect := self._nearest(position[0]):
            self.app.session.tune("sew", prospect.sew)

    def tip_at(self, position: Position) -> str:
        if not (prospect := self._nearest(position[0])):
            return "The chance of success, the units lost and the time that success takes, at each SEW"
        chance, losses, seconds = _readings(prospect)
        games = f"{prospect.trials} games" if prospect.trials > 1 else "1 game"
        return (
            f"SEW {figure(prospect.sew)}: success {chance}, losses {losses}, time {seconds} ({games}). Click to take it"
        )

    def paint(self, surface: Surface) -> None:
        prospects, knob = self.prospects(), self._x_of(self.app.session.settings.sew)
        near = self._nearest(knob)
        readings = [f"{each} at SEW {figure(near.sew)}" for each in _readings(near)] if near else [""] * 3
        losses, times = [each.losses for each in prospects], [each.seconds or math.nan for each in prospects]
        strips = (
            ("SUCCESS", theme.GOOD, [each.chance for each in prospects], 1.0),
            ("LOSSES", theme.BAD, losses, max([1.0, *losses])),
            ("TIME", theme.TEAM_COLOURS[0], times, max([1.0, *times])),
        )
        for index, (name, colour, values, top) in enumerate(strips):
            y = index * px(STRIP)
            theme.write(surface, name, "tiny", colour, midleft=(0, y + px(CAPTION) // 2))
            theme.write(surface, readings[index], "tiny", theme.TEXT, midright=(surface.width, y + px(CAPTION) // 2))
            well = Rect(0, y + px(CAPTION), surface.width, px(STRIP) - px(CAPTION) - px(1))
            shapes.rounded(surface, theme.WELL, well, px(3))
            self._curve(surface, well.inflate(0, -px(5)), colour, [value / top for value in values])
            surface.fill(theme.TEXT, (knob, well.top, px(1), well.height))

    def _curve(self, surface: Surface, rect: Rect, colour: Colour, shares: Sequence[float]) -> None:
        """A share that is NaN leaves a gap."""
        prospects = self.prospects()
        points = [
            (self._x_of(each.sew), rect.bottom - share * rect.height)
            for each, share in zip(prospects, shares, strict=False)
        ]
        for start, end in pairwise(points):
            if not math.isnan(start[1] + end[1]):
                under = [start, end, (end[0], rect.bottom), (start[0], rect.bottom)]
                pygame.draw.polygon(surface, theme.WELL.lerp(colour, 0.3), under)
                shapes.line(surface, colour, start, end, px(1))
        best = best_of(prospects) if prospects else None
        for prospect, point in zip(prospects, points, strict=False):
            if not math.isnan(point[1]):
                pygame.draw.aacircle(
                    surface, *((theme.ACCENT, point, px(3.5)) if prospect is best else (colour, point, px(2)))
                )


def _readings(prospect: Prospect) -> tuple[str, str, str]:
    return (
        f"{prospect.chance:.0%}",
        f"{prospect.losses:.1f}",
        f"{prospect.seconds:.0f} s" if prospect.seconds else "never",
    )
