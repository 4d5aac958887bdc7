"""Each enemy group on the map, labelled with its counter."""

import math
import time
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Rect, Surface

from sandbox.advisers.counters.adviser import Counters, Proposal
from sandbox.advisers.counters.dispatch import Body, enemy_groups, nearest
from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.question import Question
from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Legend, Overlay
from sandbox.app.view import sprites
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell

REGROUP_TICKS = 10
MAX_LABELS = 16
MAX_TYPES = 3
HEADLINE = 40
"""The strip along the top, where the scenario's hint would hide a label."""
MAX_REMEMBERED = 256
ANSWERING_SECONDS = 0.002
"""Of a frame, after which no further label is worked out."""
Label = tuple[Proposal, Surface]


class SomOverlay(Overlay):
    needs = (CounterModel, Question)
    name, label, key = "som", "Counters", "C"
    tip = "Label each enemy group with the group that the SOM would send against it"

    def begin(self) -> None:
        self._groups: WeakKeyDictionary[Session, tuple[object, list[Body]]] = WeakKeyDictionary()
        self._labels: dict[str, Label] = {}
        self._made_for: object = None

    def _enemies(self, session: Session) -> list[Body]:
        moment = session.edits, session.world.tick // REGROUP_TICKS
        if session not in self._groups or self._groups[session][0] != moment:
            self._groups[session] = moment, enemy_groups(session.world, session.team)
        return self._groups[session][1]

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        model, session = self.app.part(CounterModel), view.session
        if not (counters := model.need()) or session.world.roster.names != counters.roster.names:
            return
        now = counters, model.level, self.app.part(Question).ground_only, self.session.team, theme.scale()
        if self._made_for != now or len(self._labels) > MAX_REMEMBERED:
            self._made_for, self._labels = now, {}
        positions, taken = session.positions(), [view.rect.move_to(height=px(HEADLINE))]
        deadline = math.inf if self.app.synchronous else time.perf_counter() + ANSWERING_SECONDS
        for enemy in nearest(self._enemies(session), view.camera.centre, MAX_LABELS):
            # Where a team knows only last sightings, the true positions would give the enemy away.
            points = enemy.positions if session.world.rules.line_of_sight else positions[enemy.units]
            box = _bounds(view.camera.all_to_screen(points), view.units.side)
            if not box.colliderect(view.rect):
                continue
            if (mix := spoken(enemy.mix)) not in self._labels and time.perf_counter() < deadline:
                self._labels[mix] = self._label(counters, enemy)
            pygame.draw.rect(surface, shapes.SHADE, box.inflate(2, 2), px(1.5) + 2, px(9))
            pygame.draw.rect(surface, theme.ACCENT, box, px(1.5), px(8))
            if mix in self._labels:
                card = self._labels[mix][1]
                places = card.get_rect(midbottom=box.midtop), card.get_rect(midtop=box.midbottom)
                free = [place for each in places if (place := each.clamp(view.rect)).collidelist(taken) < 0]
                taken += [surface.blit(card, place) for place in free[:1]]

    def _label(self, counters: Counters, enemy: Body) -> Label:
        level, roster = self.app.part(CounterModel).level, counters.roster
        proposal = counters.at_equal_cost(enemy.mix, tech_level=level, ground_only=self.app.part(Question).ground_only)
        pieces = [] if proposal.group else [theme.text("?", "bold", theme.ACCENT)]
        for name, count in list(proposal.group.items())[:MAX_TYPES]:
            pieces += [sprites.portrait(roster, name, self.session.team, px(18))]
            pieces += [theme.text(str(count), "label")]
        if len(proposal.group) > MAX_TYPES:
            pieces.append(theme.text("…", "small"))
        return proposal, cards.backed(cards.flow(pieces, px(3)), 1)

    def legend(self) -> Legend:
        status = self.app.part(CounterModel).status
        return Legend(keys=[(theme.ACCENT, status or "what to send")])

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        for enemy in nearest(self._enemies(self.session), cell, 1):
            if np.abs(enemy.positions - cell).max(axis=1).min() < 2 and (label := self._labels.get(spoken(enemy.mix))):
                for name, count in label[0].group.items():
                    yield f"Counter: {theme.spoken(name).lower()}", str(count)


def _bounds(points: np.ndarray, side: int) -> Rect:
    """The rectangle round the pictures of units that stand at these points."""
    low, high = points.min(axis=0), points.max(axis=0)
    return Rect(*(low - (0.7 * side, 1.2 * side)), *(high - low + (1.4 * side, 1.7 * side)))
