"""Why each unit goes where it does: the flock's centre, and each member's view and steering."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Surface, Vector2
from pygame.typing import Point

from sandbox.app.kit import shapes
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Legend, Overlay
from sandbox.app.view import routes
from sandbox.app.view.callouts import Callouts
from sandbox.app.view.map_view import MapView
from sandbox.app.view.stamps import Stamps
from sandbox.app.view.units import within
from sandbox.content.terrain import Cell
from sandbox.world.records import TRAVELLING

TERMS = {"route": "#8cf5ff", "cohesion": "#ffe45c", "separation": "#ff6bd6"}
CONE = (255, 255, 255, 26)
CELLS_PER_WEIGHT, MIN_PIXELS_PER_WEIGHT = 0.45, 13
ROOM = 28
"""Pixels between two units that are explained."""
MAX_EXPLAINED, MAX_DIALS = 48, 16
DIAL, DIAL_COLOUR, LEADER = 19, (14, 18, 26, 175), "#e8edf2"
HEADINGS = 48
WIDEST_CONE = 320
"""Pixels. Zoomed in further, cones would hide what they explain."""


class FlockingOverlay(Overlay):
    name, label, key = "flocking", "Steering", "F"
    tip = "The selected flock's centre, and what members see and what pulls them. Zoom in, or point at one, for more"

    def begin(self) -> None:
        self._last: WeakKeyDictionary[MapView, np.ndarray] = WeakKeyDictionary()
        self._callouts: WeakKeyDictionary[MapView, Callouts] = WeakKeyDictionary()

    def _pointed_at(self, view: MapView) -> np.ndarray:
        """The crowd's entry for the subject under the pointer, if there is one."""
        hover = self.app.hover if view is self.app.view else None
        unit = view.unit_at(hover.position) if hover else None
        return np.searchsorted(view.crowd.ids, view.session.subjects[view.session.subjects == unit])

    def _in_view(self, view: MapView) -> np.ndarray:
        subjects = np.searchsorted(view.crowd.ids, view.session.subjects)
        return subjects[within(view.camera.all_to_screen(view.crowd.points[subjects]), view.rect)]

    def _explained(self, view: MapView) -> np.ndarray:
        """Entries of the crowd: the subject under the pointer, or else those in view whose arrows have room."""
        if len(pointed := self._pointed_at(view)):
            return pointed
        crowd, seen = view.crowd, self._in_view(view)
        # Those that were explained last come first and need less room, or the arrows would hop from unit to unit.
        kept = np.isin(crowd.ids[seen], self._last.get(view, ()))
        others = seen[~kept][:: math.ceil(len(seen) / MAX_EXPLAINED) or 1]
        chosen: dict[int, Vector2] = {}
        for entries, room in ((seen[kept], px(ROOM) * 0.6), (others, px(ROOM))):
            for entry, place in zip(
                entries.tolist(), view.camera.all_to_screen(crowd.points[entries]).tolist(), strict=True
            ):
                if len(chosen) < MAX_EXPLAINED and all(each.distance_to(place) >= room for each in chosen.values()):
                    chosen[entry] = Vector2(place)
        self._last[view] = crowd.ids[list(chosen)]
        return np.array(list(chosen), np.intp)

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        world, camera, which = view.session.world, view.camera, self._explained(view)
        units, places = world.units[view.crowd.ids[which]], camera.all_to_screen(view.crowd.points[which])
        headings = np.rint(np.arctan2(units["heading_y"], units["heading_x"]) / math.tau * HEADINGS).astype(int)
        for flock in routes.flocks_of(view.session.world, view.session.subjects):
            radius, own = round(flock.settings.separation_distance * camera.zoom), units["flock"] == flock.id
            if flock.settings.flocking and radius <= WIDEST_CONE:
                _cones(radius, flock.settings.view_angle).draw(surface, places[own], headings[own] % HEADINGS)

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        world, camera, crowd = view.session.world, view.camera, view.crowd
        which = self._pointed_at(view)
        on_dials = not len(which) and camera.zoom < px(ROOM)
        which = self._in_view(view) if on_dials else self._explained(view)
        which = which[world.units["mode"][crowd.ids[which]] == TRAVELLING]
        which = which[_pulls(view, which).any(axis=(0, 2))]
        if on_dials and len(which):
            self._draw_dials(surface, view, which[:: math.ceil(len(which) / MAX_DIALS)])
        else:
            scale = max(CELLS_PER_WEIGHT * camera.zoom, px(MIN_PIXELS_PER_WEIGHT))
            _draw_pulls(surface, camera.all_to_screen(crowd.points[which]), _pulls(view, which) * scale)
        for flock in routes.flocks_of(view.session.world, view.session.subjects):
            for centre in world.centres(flock.id):
                shapes.ring(surface, TERMS["cohesion"], camera.to_screen(centre), px(5))

    def _draw_dials(self, surface: Surface, view: MapView, which: np.ndarray) -> None:
        """From afar the members stand too close for their arrows, so each has a dial beside the flock."""
        points, radius = view.camera.all_to_screen(view.crowd.points[which]), px(DIAL)
        points[:, 1] -= view.units.heights(view.crowd.kinds[which])
        callouts = self._callouts.setdefault(view, Callouts())
        rows, places = callouts.place(view.crowd.ids[which], points, 2 * radius + px(3), view.rect)
        for point, place in zip(map(Vector2, points[rows]), map(Vector2, places), strict=True):
            pygame.draw.aaline(surface, LEADER, point, place.move_towards(point, radius))
        for x, y in places.tolist():
            shapes.rounded(surface, DIAL_COLOUR, (x - radius, y - radius, 2 * radius, 2 * radius), radius)
        pulls = _pulls(view, which[rows])
        lengths = np.linalg.norm(pulls, axis=2, keepdims=True) + 1e-9
        # The route's pull is steady, so it sets the scale. The root keeps a weak pull in sight beside it.
        shares = np.sqrt(lengths / lengths[0].max(initial=1e-3)).clip(0, 1.1)
        _draw_pulls(surface, places, pulls / lengths * shares * (radius - px(2)))

    def legend(self) -> Legend:
        return Legend(keys=[(colour, term) for term, colour in TERMS.items()])

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        hover = self.app.hover
        if hover and (unit := self.app.view.unit_at(hover.position)) is not None and unit in self.session.army:
            record = self.session.world.units[unit]
            for term in TERMS if record["mode"] == TRAVELLING else ():
                yield f"{term.title()} pull (x, y)", f"{record[f'{term}_x']:+.1f}, {record[f'{term}_y']:+.1f}"


def _pulls(view: MapView, which: np.ndarray) -> np.ndarray:
    """[term, entry, axis]"""
    units = view.session.world.units[view.crowd.ids[which]]
    return np.array([np.column_stack((units[f"{term}_x"], units[f"{term}_y"])) for term in TERMS])


def _draw_pulls(surface: Surface, places: np.ndarray, pulls: np.ndarray) -> None:
    for colour, ends in zip(TERMS.values(), places + pulls, strict=True):
        for start, end in zip(places.tolist(), ends.tolist(), strict=True):
            shapes.arrow(surface, colour, start, end, px(1.4))


@lru_cache(maxsize=4)
def _cones(radius: int, angle: float) -> Stamps:
    return Stamps((HEADINGS,), partial(_cone, radius, angle))


def _cone(radius: int, angle: float, heading: int) -> tuple[Surface, Point]:
    sheet, centre = Surface((2 * radius + 3, 2 * radius + 3), pygame.SRCALPHA), Vector2(radius + 1)
    turns = heading * 360 / HEADINGS + np.linspace(-angle / 2, angle / 2, 32)
    outline = [centre, *(centre + Vector2(radius, 0).rotate(turn) for turn in turns)]
    used = pygame.draw.polygon(sheet, CONE, outline)
    pygame.draw.polygon(sheet, (*CONE[:3], 2 * CONE[3]), outline, 1)
    return sheet.subsurface(used), used.topleft - centre
