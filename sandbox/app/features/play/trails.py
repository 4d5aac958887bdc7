"""The lines that units leave behind them, so that a still picture shows the way they took."""

from collections import deque

import numpy as np
import pygame
from pygame import Surface

from sandbox.app.kit import theme
from sandbox.app.session.session import Ids, Session
from sandbox.app.view.camera import Camera
from sandbox.world.game import ticks_in

NOTING_TICKS = ticks_in(0.4)


class Trails:
    def __init__(self, seconds: float = 400, most: int = 16) -> None:
        """Each of the first `most` units leaves a line of its last so many seconds."""
        self._length, self._most = ticks_in(seconds) // NOTING_TICKS, most
        self._lines: dict[int, deque[list[float]]] = {}
        self._noted = -NOTING_TICKS

    def note(self, session: Session, units: Ids) -> None:
        tick = session.world.tick
        if tick < self._noted:  # The game was rewound.
            self._lines, self._noted = {}, -NOTING_TICKS
        # A unit that respawns would draw a line across the map.
        if tick >= self._noted + NOTING_TICKS and not session.scenario.rules.respawn_seconds:
            self._noted, units = tick, units[: self._most]
            for unit, point in zip(units.tolist(), session.points_of(units).tolist(), strict=True):
                self._lines.setdefault(unit, deque(maxlen=self._length)).append(point)

    def draw(self, surface: Surface, camera: Camera, team: int) -> None:
        colour = theme.TEAM_COLOURS[team].lerp("white", 0.5)
        for line in self._lines.values():
            if len(line) > 1:
                pygame.draw.aalines(surface, colour, False, camera.all_to_screen(np.array(line)).tolist())
