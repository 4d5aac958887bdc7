"""A camera that keeps up with the selection."""

import math
from collections.abc import Iterable

import numpy as np

from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part

LAG_SECONDS = 0.25


class Following(Part):
    def begin(self) -> None:
        self._left_at: tuple[float, float] | None = None
        """Where it last put the camera, while it follows."""
        self._zoom, self._time = 0.0, 0.0

    def actions(self) -> Iterable[Action]:
        yield Action("L", "Follow the selection, until you pan", self._toggle, "View")

    def _toggle(self) -> None:
        if self._left_at:
            self._left_at = None
        elif len(self.session.selected):
            self.start()
        self.app.say("Following the selection" if self._left_at else "Not following")

    def start(self) -> None:
        camera = self.app.view.camera
        self._left_at, self._zoom, self._time = camera.centre, camera.zoom, -math.inf

    def update(self) -> None:
        camera, selected = self.app.view.camera, self.session.selected
        if self._left_at and camera.centre != self._left_at and camera.zoom == self._zoom:
            self._left_at = None
        if self._left_at and len(selected) and camera.zoom > camera.whole_zoom:
            # It stops short of the map's edge, so that little of the view is void.
            rim = np.minimum(np.divide(camera.rect.size, camera.zoom) / 4, np.divide(camera.size, 2))
            wanted = self.session.positions()[selected].mean(axis=0).clip(rim, np.subtract(camera.size, rim))
            behind = math.exp((self._time - self.app.time) * self.session.speed / LAG_SECONDS)
            camera.look_at((wanted + (camera.centre - wanted) * behind).tolist())
        self._left_at = self._left_at and camera.centre
        self._zoom, self._time = camera.zoom, self.app.time
