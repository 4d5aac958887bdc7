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
MAX_EXPLAINED = 48
HEADINGS = 48
WIDEST_CONE = 320
"""Pixels. Zoomed in further, cones would hide what they explain."""


class FlockingOverlay(Overlay):
    name, label, key = "flocking", "Steering", "F"
    tip = "The selected flock's centre, and what members see and what pulls them. Zoom in, or point at one, for more"

    def begin(self) -> None:
        self._last: WeakKeyDictionary[MapView, np.ndarray] = WeakKeyDictionary()

    def _explained(self, view: MapView) -> np.ndarray:
        """Entries of the crowd: the subject under the pointer, or else those in view whose arrows have room."""
        crowd, hover = view.crowd, self.app.hover if view is self.app.view else None
        if hover and (unit := view.unit_at(hover.position)) is not None and unit in view.session.subjects:
            return np.searchsorted(crowd.ids, [unit])
        subjects = np.searchsorted(crowd.ids, view.session.subjects)
        seen = subjects[within(view.camera.all_to_screen(crowd.points[subjects]), view.rect)]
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
        for flock in routes.flocks_of(view.session, view.session.subjects):
            radius, own = round(flock.settings.separation_distance * camera.zoom), units["flock"] == flock.id
            if flock.settings.flocking and radius <= WIDEST_CONE:
                _cones(radius, flock.settings.view_angle).draw(surface, places[own], headings[own] % HEADINGS)

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        world, camera, which = view.session.world, view.camera, self._explained(view)
        which = which[world.units["mode"][view.crowd.ids[which]] == TRAVELLING]
        units, places = world.units[view.crowd.ids[which]], camera.all_to_screen(view.crowd.points[which])
        scale = max(CELLS_PER_WEIGHT * camera.zoom, px(MIN_PIXELS_PER_WEIGHT))
        for term, colour in TERMS.items():
            pulls = np.column_stack((units[f"{term}_x"], units[f"{term}_y"])) * scale
            for start, end in zip(places.tolist(), (places + pulls).tolist(), strict=True):
                shapes.arrow(surface, colour, start, end, px(1.4))
        for flock in routes.flocks_of(view.session, view.session.subjects):
            for centre in world.centres(flock.id):
                shapes.ring(surface, TERMS["cohesion"], camera.to_screen(centre), px(5))

    def legend(self) -> Legend:
        return Legend(keys=[(colour, term) for term, colour in TERMS.items()])

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        hover = self.app.hover
        if hover and (unit := self.app.view.unit_at(hover.position)) is not None and unit in self.session.army:
            record = self.session.world.units[unit]
            for term in TERMS if record["mode"] == TRAVELLING else ():
                yield f"{term.title()} pull (x, y)", f"{record[f'{term}_x']:+.1f}, {record[f'{term}_y']:+.1f}"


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
