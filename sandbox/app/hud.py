"""What floats over the map: the line that says what to do, notices, legends, the cell's card and the minimap."""

import re
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position
from sandbox.app.plugins import Legend
from sandbox.app.session import Session
from sandbox.app.view.minimap import Minimap
from sandbox.content.terrain import Tile

if TYPE_CHECKING:
    from sandbox.app.window import App

PLAY_ON = "Play on, or press R to restart."
MARGIN = 8
LEGEND_WIDTH = 176
NOTICE_SECONDS = 4.0


@theme.cached
def legend_card(title: str, legend: Legend) -> Surface:
    line, width = px(16), px(LEGEND_WIDTH)
    width = max([width, *(theme.font("small").size(name)[0] + px(20) for _, name in legend.keys)])
    card = cards.blank(width, px(20) + (px(26) if legend.ramp else 0) + line * len(legend.keys))
    left, top = cards.inside()
    theme.write(card, title, "bold", topleft=(left, top))
    top += px(20)
    if legend.ramp:
        shapes.ramp(card, legend.ramp, Rect(left, top + px(1), width, px(8)))
        for index, label in enumerate(legend.labels):
            picture, along = theme.text(label, "small", theme.MUTED), index / max(len(legend.labels) - 1, 1)
            card.blit(picture, (left + along * (width - picture.width), top + px(9)))
        top += px(26)
    for index, (colour, name) in enumerate(legend.keys):
        middle = top + line * index + line // 2
        shapes.rounded(card, colour, Rect(left, middle - px(1.5), px(14), px(4)))
        theme.write(card, name, "small", theme.MUTED, midleft=(left + px(20), middle))
    return card


def headline(session: Session) -> tuple[str, Colour]:
    """What to do, or once the game is decided, how it went."""
    if outcome := session.game.outcome:
        reason = re.sub(r"team (\d)", lambda match: theme.TEAM_NAMES[int(match[1])], outcome.reason)
        if outcome.winner is None:
            return f"No winner: {reason}. {PLAY_ON}", theme.TEXT
        words = f"{theme.TEAM_NAMES[outcome.winner]} wins after {outcome.seconds:.0f} s: {reason}. {PLAY_ON}"
        return words, theme.GOOD if outcome.winner == session.team else theme.BAD
    return session.scenario.hint, theme.TEXT


class Hud:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.minimap = Minimap()
        self.notice: tuple[str, Colour, float] = ("", theme.TEXT, 0.0)
        """Its words, its colour, and when it was given."""

    def covers(self, position: Position) -> bool:
        return not self.app.tool.covers_map and self.minimap.rect.collidepoint(position)

    def draw(self, surface: Surface) -> None:
        app = self.app
        area = app.view.rect.inflate(-2 * px(MARGIN), -2 * px(MARGIN))
        top = area.top
        between = area.copy()
        if not app.tool.covers_map:
            top = self._headline(surface, area)
            self.minimap.draw(surface, app.view, area.bottomleft)
            between.update(self.minimap.rect.right, 0, self._legends(surface, area) - self.minimap.rect.right, 1)
            self._cell_card(surface, area, top)
        words, colour, since = self.notice
        if words and app.time - since < NOTICE_SECONDS + len(words) / 40:
            card = cards.notice(words, "bold", colour, area.width // 2)
            surface.blit(card, card.get_rect(midtop=(area.centerx, top)))
        if hint := app.tool.hint():
            card = cards.notice(hint, "small", theme.TEXT, between.width - px(36))
            surface.blit(card, card.get_rect(midbottom=(between.centerx, area.bottom)))

    def _headline(self, surface: Surface, area: Rect) -> int:
        words, colour = (self.app.banner, theme.ACCENT) if self.app.banner else headline(self.app.session)
        if not words:
            return area.top
        card = cards.notice(words, "bold", colour, area.width - px(20))
        rect = card.get_rect(midtop=area.midtop)
        surface.blit(card, rect)
        return rect.bottom + px(MARGIN)

    def _legends(self, surface: Surface, area: Rect) -> int:
        """Stack them up the right side, and say where their left edge is."""
        left, bottom = area.right, area.bottom
        for overlay in self.app.shown_overlays:
            if legend := overlay.legend():
                card = legend_card(overlay.label, legend)
                rect = surface.blit(card, card.get_rect(bottomright=(area.right, bottom)))
                left, bottom = min(left, rect.left), rect.top - px(4)
        return left

    def _cell_card(self, surface: Surface, area: Rect, top: int) -> None:
        """In the top corner that the pointer is not in."""
        hover, terrain = self.app.hover, self.app.session.terrain
        if hover and Rect(0, 0, terrain.width, terrain.height).collidepoint(pygame.Vector2(hover.point) // 1):
            x, y = hover.cell
            rows = self.app.view.describe_unit_at(hover.position)
            rows += [row for overlay in self.app.shown_overlays for row in overlay.explain(hover.cell)]
            if rows:
                card = cards.table(f"{Tile(terrain.tiles[y, x]).name.title()} at {x}, {y}", rows, px(LEGEND_WIDTH))
                rect = card.get_rect(topright=(area.right, top))
                if rect.inflate(px(60), px(60)).collidepoint(hover.position):
                    rect.left = area.left
                surface.blit(card, rect)
