"""The strip under the map: a legend for each overlay that is on and, if there is room, a reminder of the controls."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pygame
from pygame import Surface

from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Canvas
from sandbox.app.shell.parts import Legend

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

RAMP_WIDTH = 64
LINE_HEIGHT = 18
GAP = 18


class LegendStrip(Canvas):
    def __init__(self, app: "App") -> None:
        self.app = app

    def prepare(self) -> None:
        app = self.app
        legends = [(overlay.label, overlay.legend()) for overlay in app.shown_overlays]
        self._legends = [_picture(label, legend) for label, legend in legends if legend]
        self._reminder = app.tool.hint() if app.tool.is_default else ""

    def state(self) -> object:
        return self._legends, self._reminder

    def height(self, width: int) -> int:
        """An empty strip keeps its line, so that the map does not jump when an overlay is switched."""
        return max([px(LINE_HEIGHT), *(place.bottom for place in cards.places_for(self._legends, px(GAP), width))])

    def paint(self, surface: Surface) -> None:
        places = cards.places_for(self._legends, px(GAP), surface.width)
        surface.fblits(zip(self._legends, places, strict=True))
        room, reminders = surface.width - (places[-1].right + px(GAP) if places else 0), self._reminder.split(" · ")
        while reminders and theme.text(" · ".join(reminders), "small", theme.MUTED).width > room:
            reminders.pop()
        theme.write(surface, " · ".join(reminders), "small", theme.MUTED, bottomright=surface.size)


@theme.cached
def _picture(title: str, legend: Legend) -> Surface:
    pieces = [theme.text(title, "label")]
    if legend.ramp:
        labels, last = [theme.text(label, "small", theme.MUTED) for label in legend.labels], len(legend.ramp) - 1
        parts = max(len(labels) - 1, 1)
        scale: list[Surface] = labels[:1]
        for part in range(parts):
            colours = legend.ramp[last * part // parts : math.ceil(last * (part + 1) / parts) + 1]
            scale += [_swatch(colours, px(RAMP_WIDTH) // parts, px(8)), *labels[part + 1 : part + 2]]
        pieces.append(cards.flow(scale, px(4)))
    for colour, name in legend.keys:
        pieces.append(cards.flow([_swatch([colour], px(10), px(3)), theme.text(name, "small", theme.MUTED)], px(4)))
    return cards.flow(pieces, px(8))


def _swatch(colours: Sequence[Colour], width: int, height: int) -> Surface:
    swatch = Surface((width, height), pygame.SRCALPHA)
    shapes.ramp(swatch, colours, swatch.get_rect())
    return swatch
