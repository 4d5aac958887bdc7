"""What floats over the map: the line that says what to do, notices, legends, the cell's card and the minimap."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import Rect, Surface

from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Legend, Pointer
from sandbox.app.view.minimap import Minimap
from sandbox.app.view.units import within
from sandbox.content.terrain import Tile
from sandbox.world.victory import Outcome

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

PLAY_ON = "Play on, or press R to restart."
MARGIN = 8
RAMP_WIDTH = 96
CARD_WIDTH, CARD_SECONDS = 176, 0.06
NOTICE_SECONDS = 4.0
VERDICT_SECONDS = 15.0
"""For a player who plays on. A pause shows the verdict again."""
ROOMY_WIDTH = 720
SEE_THROUGH, MAX_LOOKED_FOR = 110, 50


@theme.cached
def legend_card(title: str, legend: Legend, widest: int) -> Surface:
    """All on one line, if there is room, so that it hides little of the map."""
    pieces = [theme.text(title, "bold")]
    if legend.ramp:
        labels, last = [theme.text(label, "small", theme.MUTED) for label in legend.labels], len(legend.ramp) - 1
        parts = max(len(labels) - 1, 1)
        scale: list[Surface] = labels[:1]
        for part in range(parts):
            colours = legend.ramp[last * part // parts : math.ceil(last * (part + 1) / parts) + 1]
            scale += [_swatch(colours, px(RAMP_WIDTH) // parts, px(9)), *labels[part + 1 : part + 2]]
        pieces.append(cards.flow(scale, px(5)))
    for colour, name in legend.keys:
        pieces.append(cards.flow([_swatch([colour], px(13), px(4)), theme.text(name, "small", theme.MUTED)], px(5)))
    return cards.backed(cards.flow(pieces, px(12), widest - 2 * px(cards.PADDING)), 3)


def _swatch(colours: Sequence[Colour], width: int, height: int) -> Surface:
    swatch = Surface((width, height), pygame.SRCALPHA)
    shapes.ramp(swatch, colours, swatch.get_rect())
    return swatch


def verdict(outcome: Outcome, team: int) -> tuple[str, Colour]:
    reason = re.sub(r"team (\d)", lambda match: theme.TEAM_NAMES[int(match[1])], outcome.reason)
    if outcome.winner is None:
        return f"No winner: {reason}.", theme.TEXT
    words = f"{theme.TEAM_NAMES[outcome.winner]} wins after {outcome.seconds:.0f} s: {reason}."
    return words, theme.GOOD if outcome.winner == team else theme.BAD


def headline(session: Session) -> tuple[str, Colour]:
    """What to do, or once the game is decided, how it went."""
    if outcome := session.game.outcome:
        words, colour = verdict(outcome, session.team)
        return f"{words} {PLAY_ON}", colour
    return "" if session.has_commanded else session.scenario.hint, theme.TEXT


class Hud:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.minimap = Minimap()
        self._card: tuple[float, Surface | None] = (-math.inf, None)
        self._verdict_since = 0.0
        self.headlines = True
        """Whether to show the scenario's hint and the outcome."""
        self.notice: tuple[str, Colour, float] = ("", theme.TEXT, 0.0)
        """Its words, its colour, and when it was given."""

    @property
    def crowded(self) -> bool:
        """With large text in a small window, only what is needed is laid over the map."""
        return self.app.view.rect.width < px(ROOMY_WIDTH)

    def covers(self, position: Position) -> bool:
        return not self.app.tool.covers_map and self.minimap.rect.collidepoint(position)

    def draw(self, surface: Surface) -> None:
        app = self.app
        area = app.view.rect.inflate(-2 * px(MARGIN), -2 * px(MARGIN))
        top = area.top
        foot = area.copy()
        if not app.tool.covers_map:
            top = self._headline(surface, area)
            self.minimap.rect = Rect()
            if not self.crowded or app.view.camera.zoom > app.view.camera.whole_zoom:
                self.minimap.draw(surface, app.view, area.bottomleft)
                foot.left = self.minimap.rect.right + px(MARGIN)
                foot.width = area.right - foot.left
        words, colour, since = self.notice
        if words and app.time - since < NOTICE_SECONDS + len(words) / 40:
            card = cards.notice(words, "bold", colour, area.width - px(20))
            top = surface.blit(card, card.get_rect(midtop=(area.centerx, top))).bottom + px(MARGIN)
        if not app.tool.covers_map:
            self._cell_card(surface, area, top)
        self._foot(surface, foot)

    def _headline(self, surface: Surface, area: Rect) -> int:
        words, colour = headline(self.app.session)
        if not self.app.session.game.outcome or self.app.session.paused:
            self._verdict_since = self.app.time
        if not words or not self.headlines or self.app.time - self._verdict_since > VERDICT_SECONDS:
            return area.top
        card = cards.notice(words, "bold", colour, area.width - px(20))
        return self._lay(surface, card, midtop=area.midtop).bottom + px(MARGIN)

    def _lay(self, surface: Surface, card: Surface, **at: Position) -> Rect:
        """A card that would hide some of the selection lets it show through."""
        rect, view, units = card.get_rect(**at), self.app.view, self.app.session.world.units
        some = self.app.session.selected[:MAX_LOOKED_FOR]
        places = view.camera.all_to_screen(np.column_stack((units["x"][some], units["y"][some])))
        hiding = not self.app.tool.covers_map and within(places, rect.inflate(0, px(16))).any()
        card.set_alpha(SEE_THROUGH if hiding else 255)
        return surface.blit(card, rect)

    def _foot(self, surface: Surface, area: Rect) -> None:
        """The tool's hint, and above it the legends."""
        hint, bottom = self.app.tool.hint(), area.bottom
        stack = [cards.notice(hint, "small", theme.TEXT, area.width - px(20), 3)] if hint else []
        for overlay in self.app.shown_overlays:
            if legend := overlay.legend():
                stack.append(legend_card(overlay.label, legend, area.width))
        for card in stack:
            bottom = self._lay(surface, card, bottomright=(area.right, bottom)).top - px(2)

    def _cell_card(self, surface: Surface, area: Rect, top: int) -> None:
        """In the top corner that the pointer is not in. A busy frame makes do with a recent card."""
        app, hover = self.app, self.app.hover
        if not hover:
            return
        if app.synchronous or not app.session.busy or app.time - self._card[0] > CARD_SECONDS:
            self._card = app.time, self._describe(hover)
        if card := self._card[1]:
            rect = card.get_rect(topright=(area.right, top))
            if rect.inflate(px(60), px(60)).collidepoint(hover.position):
                rect.left = area.left
            surface.blit(card, rect)

    def _describe(self, hover: Pointer) -> Surface | None:
        terrain, (x, y) = self.app.session.terrain, hover.cell
        if not Rect(0, 0, terrain.width, terrain.height).collidepoint(pygame.Vector2(hover.point) // 1):
            return None
        rows = self.app.view.describe_unit_at(hover.position)
        rows += [row for overlay in self.app.shown_overlays for row in overlay.explain(hover.cell)]
        title = f"{Tile(terrain.tiles[y, x]).name.title()} at {x}, {y}"
        return cards.table(title, rows, px(CARD_WIDTH)) if rows else None
