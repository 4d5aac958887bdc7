"""A game drawn into a rectangle. Make one for any session: `MapView(Session(game), rect).draw(surface, overlays)`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np
from pygame import FRect, Rect, Surface, Vector2

from sandbox.app.kit import theme
from sandbox.app.kit.widgets import Position
from sandbox.app.session.session import NO_UNITS, Ids, Session
from sandbox.app.session.stopwatch import Stopwatch
from sandbox.app.view import routes, sprites
from sandbox.app.view.camera import Camera
from sandbox.app.view.camps import Camps
from sandbox.app.view.crowd import Crowd
from sandbox.app.view.effects import EffectPainter
from sandbox.app.view.fog import Fog
from sandbox.app.view.ground import Ground
from sandbox.app.view.units import UnitPainter, within
from sandbox.content.terrain import Terrain

PAINTING_SECONDS = 0.005
"""Of each frame, for ground that has not been painted yet."""
FIRST_PAINTING = 0.15
"""Seconds, so that a new map does not open in blocks."""
FLAG_SIZE = 1.5
MIN_FLAG = 10


class Layer(Protocol):
    """What a view needs of an overlay."""

    @property
    def fills(self) -> bool:
        """Whether it washes the ground with colour."""

    def draw_under_units(self, surface: Surface, view: "MapView") -> None: ...

    def draw_over_units(self, surface: Surface, view: "MapView") -> None: ...


@lru_cache(maxsize=4)
def _as_played(terrain: Terrain, effects: bool) -> Terrain:
    """Hills that count for nothing are not drawn."""
    return terrain if effects or terrain.own_elevation is None else replace(terrain, own_elevation=None)


class MapView:
    def __init__(self, session: Session, rect: Rect, ground: Ground | None = None) -> None:
        """`ground` is an earlier view's, whose painting is kept as far as the terrain is the same."""
        self.session = session
        self.camera = Camera((session.terrain.width, session.terrain.height), rect.copy())
        self.ground = ground or Ground(_as_played(session.terrain, session.world.rules.terrain_effects))
        self.units = UnitPainter(session.world.roster)
        self.health_bars = False
        self.highlighted = NO_UNITS
        """Units drawn as if selected, such as those in a box being dragged."""
        self._effects = EffectPainter()
        self.fog, self._camps = Fog(), Camps(session)
        self.crowd = Crowd(session)
        self._catch_up()

    @property
    def rect(self) -> Rect:
        return self.camera.rect

    def _catch_up(self) -> None:
        """The session's game may have been replaced by one on other terrain, or with another roster."""
        world = self.session.world
        terrain, roster = _as_played(world.terrain, world.rules.terrain_effects), world.roster
        if self.ground.terrain is not terrain:
            self._camps = Camps(self.session)
        if not self.ground.suits(terrain):
            self.ground = Ground(terrain)
        elif self.ground.terrain is not terrain:
            self.ground.change_terrain(terrain)
        if self.camera.size != (terrain.width, terrain.height):
            self.camera = Camera((terrain.width, terrain.height), self.rect)
        if self.units.roster is not roster:
            self.units = UnitPainter(roster)
        if self.crowd.moment != (self.session.world.tick, self.session.recasts):
            self.crowd = Crowd(self.session)
        self.fog.update(self.session)
        self.crowd.move(self.session.between)

    def draw(
        self,
        surface: Surface,
        overlays: Sequence[Layer] = (),
        synchronous: bool = False,
        stopwatch: Stopwatch | None = None,
    ) -> None:
        timing, session, clip = (stopwatch or Stopwatch()).timing, self.session, surface.get_clip()
        surface.set_clip(self.rect)
        with timing("Units"):
            self._catch_up()
        with timing("Ground"):
            self.ground.update(
                self.camera, math.inf if synchronous else PAINTING_SECONDS if self.ground.version else FIRST_PAINTING
            )
            surface.blit(self.ground.picture, self.rect)
            self.fog.draw(surface, self.camera)
        with timing("Overlays"):
            session.preview.update(session, synchronous)
            session.pending.update(session, synchronous)
            for overlay in overlays:
                overlay.draw_under_units(surface, self)
            if any(overlay.fills for overlay in overlays) and session.world.ground.uneven:
                self.ground.draw_ink(surface, self.camera, math.inf if synchronous else PAINTING_SECONDS)
            self._camps.draw(surface, self.camera, self.fog)
            routes.draw_goals(surface, self)
            routes.draw_preview(surface, self)
        with timing("Effects"):
            self._effects.update(self.camera, self.crowd)
            self._effects.draw_under_units(surface, self.camera, self.crowd, self.fog)
        with timing("Units"):
            marked = np.concatenate((session.selected, session.enemies, self.highlighted))
            self.units.draw(surface, self.camera, self.crowd, marked, self.health_bars, synchronous)
            self._draw_flags(surface)
        with timing("Effects"):
            self._effects.draw_over_units(surface, self.camera, self.crowd, self.fog, self.units)
        with timing("Overlays"):
            for overlay in overlays:
                overlay.draw_over_units(surface, self)
        surface.set_clip(clip)

    def _draw_flags(self, surface: Surface) -> None:
        side = round(max(self.units.side, theme.px(MIN_FLAG)) * FLAG_SIZE)
        for flag in self.session.world.flags:
            x, y = self.camera.to_screen((flag["x"], flag["y"]))
            surface.blit(sprites.flag(int(flag["team"]), side), (x - side / 2, y - side * sprites.FEET))

    def unit_at(self, position: Position) -> int | None:
        """The unit whose picture is under a window position."""
        crowd, camera = self.crowd, self.camera
        reach = self.units.reach(position)
        near = np.flatnonzero(
            within(crowd.points, FRect(camera.to_map(reach.topleft), Vector2(reach.size) / camera.zoom))
        )
        if not len(near):
            return None
        places, reaches = self.units.bodies(crowd, camera, near)
        misses = np.hypot(*(places - position).T) / reaches
        return int(crowd.ids[near[misses.argmin()]]) if misses.min() <= 1 else None

    def units_in(self, box: Rect) -> Ids:
        """The units that have their feet or their middle in a rectangle of the window."""
        middles, _ = self.units.bodies(self.crowd, self.camera, slice(None))
        return self.crowd.ids[within(middles, box) | within(self.camera.all_to_screen(self.crowd.points), box)]

    def describe_unit_at(self, position: Position) -> list[tuple[str, str]]:
        if (unit := self.unit_at(position)) is None:
            return []
        record = self.session.world.units[unit]
        kind = self.session.world.roster.units[record["kind"]]
        name = f"{theme.TEAM_NAMES[record['team']]} {theme.spoken(kind.name).lower()}"
        return [(name, f"{theme.figure(record['hp'])} / {theme.figure(kind.hp)} HP")]
