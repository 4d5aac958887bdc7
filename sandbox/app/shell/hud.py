"""All that lies over the map: the minimap, one hint, and the hover card."""

import math
import re
from typing import TYPE_CHECKING

import pygame
from pygame import FRect, Rect, Surface

from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.parts import Overlay, Part, Pointer, Remark
from sandbox.app.view.minimap import Minimap
from sandbox.app.view.units import within
from sandbox.world.victory import Outcome

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

MARGIN = 8
CARD_LINES, CARD_WIDTH, CARD_SECONDS = 4, 340, 0.06
NOTICE_SECONDS, PING_SECONDS = 4.0, 5.0
ROOMY_WIDTH = 720
"""A narrower map has a minimap only while it is zoomed in."""
SEE_THROUGH, MAX_LOOKED_FOR = 110, 50


def verdict(outcome: Outcome, team: int) -> tuple[str, Colour]:
    reason = with_team_names(outcome.reason)
    if outcome.winner is None:
        return f"No winner: {reason}.", theme.TEXT
    words = f"{theme.TEAM_NAMES[outcome.winner]} wins after {outcome.seconds:.0f} s: {reason}."
    return words, theme.GOOD if outcome.winner == team else theme.BAD


def with_team_names(words: str) -> str:
    """The engine numbers the teams, and the window names them by their colours."""
    return re.sub(r"team ([0-7])", lambda match: theme.TEAM_NAMES[int(match[1])], words)


class Hud:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.minimap = Minimap()
        self._card: tuple[float, Surface | None] = (-math.inf, None)
        self.pings: list[tuple[tuple[float, float], float]] = []
        """Points of the map, and when each was pinged."""
        self.headlines = True
        """Whether to show the scenario's hint and its result. A lesson has words of its own."""
        self.notice: tuple[str, Colour, float] = ("", theme.TEXT, 0.0)
        """Its words, its colour, and when it was given."""

    def covers(self, position: Position) -> bool:
        return not self.app.tool.covers_map and self.minimap.rect.collidepoint(position)

    def hint(self) -> tuple[str, Colour]:
        """The most pressing of: a fresh notice, how to use the tool in hand, the scenario's hint, a part's own."""
        app, (words, colour, since) = self.app, self.notice
        if words and app.time - since < NOTICE_SECONDS + len(words) / 40:
            return words, colour
        if not app.tool.is_default:
            return app.tool.hint(), theme.TEXT
        session = app.session
        if self.headlines and session.scenario.hint and not (session.has_commanded or session.game.outcome):
            return session.scenario.hint, theme.TEXT
        return next(filter(None, (part.standing_hint() for part in app.parts)), ""), theme.ACCENT

    def _speakers(self) -> list[Part]:
        return [part for part in self.app.parts_of(Part) if not isinstance(part, Overlay) or part.shown]

    def remarks(self, hover: Pointer) -> list[Remark]:
        """The hover card's lines."""
        remarks = [remark for part in self._speakers() for remark in part.remarks(hover)]
        kept = sorted(remarks, key=lambda remark: remark.minor)[:CARD_LINES]
        return sorted(kept, key=remarks.index)

    def draw(self, surface: Surface) -> None:
        view, covered = self.app.view, self.app.tool.covers_map
        area = view.rect.inflate(-2 * px(MARGIN), -2 * px(MARGIN))
        self.minimap.rect = Rect()
        if not covered and self._wants_minimap(area.bottomleft):
            self.minimap.draw(surface, view, area.bottomleft)
            self._draw_pings(surface)
        words, colour = self.hint()
        if words:
            card = cards.notice(words, "bold", colour, area.width - px(20))
            # A tool that fills the map has captions of its own along the top.
            rect = card.get_rect(midbottom=area.midbottom) if covered else card.get_rect(midtop=area.midtop)
            card.set_alpha(SEE_THROUGH if not covered and self._hides_selection(rect) else 255)
            surface.blit(card, rect)
        if not covered and (hover := self.app.hover):
            self._draw_card(surface, area, hover)

    def _wants_minimap(self, corner: Position) -> bool:
        """With the whole map in view it adds little, so it gives way to any unit that it would hide."""
        view, camera = self.app.view, self.app.view.camera
        if not view.rect.inflate(2, 2).contains(camera.area(Rect((0, 0), camera.size))):
            return True
        place = self.minimap.place(view, corner).inflate(px(24), px(24))
        hidden = FRect(camera.to_map(place.topleft), pygame.Vector2(place.size) / camera.zoom)
        return view.rect.width >= px(ROOMY_WIDTH) and not within(view.crowd.points, hidden).any()

    def ping(self, point: tuple[float, float]) -> None:
        """Draw the eye to a place on the minimap."""
        self.pings.append((point, self.app.time))

    def _draw_pings(self, surface: Surface) -> None:
        self.pings = [(point, since) for point, since in self.pings if self.app.time - since < PING_SECONDS]
        rect, zoom = self.minimap.rect, self.minimap.rect.width / self.app.view.camera.size[0]
        for point, since in self.pings:
            closing = 1 - (self.app.time - since) % 1
            shapes.ring(surface, theme.BAD, rect.topleft + pygame.Vector2(point) * zoom, px(4 + 14 * closing**2))

    def _hides_selection(self, rect: Rect) -> bool:
        session = self.app.session
        places = self.app.view.camera.all_to_screen(session.points_of(session.selected[:MAX_LOOKED_FOR]))
        return bool(within(places, rect.inflate(0, px(16))).any())

    def _draw_card(self, surface: Surface, area: Rect, hover: Pointer) -> None:
        """In a corner, where it hides neither the route nor the fight. A busy frame makes do with a recent card."""
        app = self.app
        if app.synchronous or not app.session.busy or app.time - self._card[0] > CARD_SECONDS:
            self._card = app.time, self._describe(hover)
        if card := self._card[1]:
            rect = card.get_rect(bottomright=area.bottomright)
            if rect.inflate(px(60), px(60)).collidepoint(hover.position):
                rect.left = max(self.minimap.rect.right + px(MARGIN), area.left)
            surface.blit(card, rect)

    def _describe(self, hover: Pointer) -> Surface | None:
        if not Rect((0, 0), self.app.view.camera.size).collidepoint(pygame.Vector2(hover.point) // 1):
            return None
        if self.app.input.alt:
            rows = [row for part in self._speakers() for row in part.explain(hover.cell)]
            return cards.table(
                "Cell {}, {}".format(*hover.cell), rows or [("Switch on an overlay for its figures", "")]
            )
        remarks = self.remarks(hover)
        return cards.lines([remark[:2] for remark in remarks], px(CARD_WIDTH)) if remarks else None
