"""Draws the units: figures with health bars when near, and team shapes when far or very many."""

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface
from pygame.typing import Point

from sandbox.app.kit import theme
from sandbox.app.kit.theme import px
from sandbox.app.view import sprites
from sandbox.app.view.camera import Camera
from sandbox.app.view.crowd import Crowd
from sandbox.app.view.stamps import Batch, Stamps, centred
from sandbox.content.roster import Roster
from sandbox.content.scenario import TEAMS

USUAL_RADIUS = 0.4
MIN_FIGURE = 21
"""Figures stay this large, for as long as they are few and the zoom is at least `MIN_ZOOM`."""
MIN_ZOOM, MAX_CELLS_TALL = 2.0, 6
FEW, MAX_FIGURES = 500, 8000
MIN_CROWD_FIGURE = 12
HEALTH_LEVELS = 16
MIN_BARRED = 18
"""Figures smaller than this have a bar only when half dead, since more would hide the fight."""
BAR_COLOURS = ("#ff4f3a", "#ffc93c", "#6fe06f")


class UnitPainter:
    def __init__(self, roster: Roster) -> None:
        self.types = roster.units
        self._sizes = np.clip([unit.radius / USUAL_RADIUS for unit in roster.units], 0.7, 6)
        self._lifts = np.array([sprites.FLYING_HEIGHT * unit.flying for unit in roster.units])
        self.side = 0
        """Of an ordinary figure, in pixels; 0 while units are drawn as shapes."""
        self._marker_side = 0
        self._resize(0, 1)
        self._batches: list[tuple[Batch, NDArray[np.intp]]] = []
        self._picked_for: object = None

    def reach(self, position: Point) -> Rect:
        """A unit that stands outside this rectangle has no part of its picture at `position`."""
        side = 3 * max(self.side * self._sizes.max(), px(6))
        return Rect(0, 0, side, side).move_to(center=position)

    def bodies(
        self, crowd: Crowd, camera: Camera, which: NDArray[np.intp] | slice
    ) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Where some of the crowd's pictures are centred in the window, and how far a click may miss each."""
        kinds = crowd.kinds[which]
        places, sides = camera.all_to_screen(crowd.points[which]), self.side * self._sizes[kinds]
        places[:, 1] -= sides * (0.28 + self._lifts[kinds])
        return places, np.maximum(sides * 0.48, px(6))

    def draw(self, surface: Surface, camera: Camera, crowd: Crowd, marked: NDArray[np.int64], all_bars: bool) -> None:
        """The units with the `marked` ids are drawn as selected."""
        picked_for = (crowd, camera.state, marked.tobytes(), all_bars, theme.scale())
        fresh, self._picked_for = picked_for != self._picked_for, picked_for
        # Shapes are so small that they move less than a pixel in a tick.
        if fresh or self.side:
            places = camera.all_to_screen(crowd.points)
            if fresh:
                self._pick(camera, crowd, places, np.isin(crowd.ids, marked), all_bars)
            for batch, which in self._batches:
                batch.place(places.take(which, axis=0))
        if self.side:
            self._remains.draw(surface, camera.all_to_screen(crowd.remains), *crowd.remains_index)
        for batch, _ in self._batches:
            batch.draw(surface)

    def _pick(
        self, camera: Camera, crowd: Crowd, places: NDArray[np.floating], selected: NDArray[np.bool_], all_bars: bool
    ) -> None:
        seen = np.flatnonzero(within(places, camera.rect.inflate(self.reach((0, 0)).size)))
        self._choose_size(camera.zoom, len(seen))
        if not self.side:
            large = self._sizes[crowd.kinds[seen]] > 1.5
            self._batches = [(self._markers.pick(len(seen), crowd.teams[seen], large, selected[seen]), seen)]
            return
        # Lower units are nearer, and those that fly are nearest.
        depth = places[seen, 1] - camera.rect.top + (self._lifts[crowd.kinds[seen]] > 0) * camera.rect.height
        seen = seen[np.argsort(depth.astype(np.int16), kind="stable")]
        index = (each[seen] for each in (crowd.kinds, crowd.teams, crowd.poses, crowd.leftward, selected))
        barred = seen if all_bars else seen[crowd.health[seen] < (1 if self.side >= MIN_BARRED else 0.5)]
        levels = np.ceil(crowd.health[barred].clip(0, 1) * HEALTH_LEVELS).astype(int)
        bars = self._bars.pick(len(barred), crowd.kinds[barred], levels)
        self._batches = [(self._figures.pick(len(seen), *index), seen), (bars, barred)]

    def _choose_size(self, zoom: float, count: int) -> None:
        # Figures grow more slowly than the map, so that they are large from afar and do not pile up close to.
        side = round(2.9 * zoom**0.84)
        if count <= FEW and zoom >= MIN_ZOOM:
            side = max(side, min(px(MIN_FIGURE), round(zoom * MAX_CELLS_TALL)))
        elif side < MIN_CROWD_FIGURE or count > MAX_FIGURES:
            side = 0
        marker_side = max(round(zoom * 1.3), px(8) if count <= FEW else 4)
        if (side, marker_side) != (self.side, self._marker_side):
            self._resize(side, marker_side)

    def _resize(self, side: int, marker_side: int) -> None:
        self.side, self._marker_side = side, marker_side
        self._figures = Stamps((len(self.types), TEAMS, len(sprites.POSES), 2, 2), self._figure)
        self._bars = Stamps((len(self.types), HEALTH_LEVELS + 1), self._bar)
        self._remains = Stamps((len(self.types), TEAMS, sprites.FADING_STAGES), self._fallen)
        self._markers = Stamps((TEAMS, 2, 2), self._marker)

    def _figure(self, kind: int, team: int, pose: int, leftward: int, selected: int) -> tuple[Surface, Point]:
        side = round(self.side * self._sizes[kind])
        return sprites.standing(self.types[kind], team, side, pose, bool(leftward), bool(selected))

    def _fallen(self, kind: int, team: int, stage: int) -> tuple[Surface, Point]:
        return sprites.fallen(self.types[kind], team, round(self.side * self._sizes[kind]), stage)

    def _marker(self, team: int, large: int, selected: int) -> tuple[Surface, Point]:
        return centred(sprites.marker(team, self._marker_side * (2 + large) // 2, bool(selected)))

    def _bar(self, kind: int, level: int) -> tuple[Surface, Point]:
        side, share = self.side * self._sizes[kind], level / HEALTH_LEVELS
        bar = Surface((round(side * 0.6) + 2, max(1, round(self.side**0.6 / 3)) + 2), depth=32)
        bar.fill(theme.VOID)
        colour = BAR_COLOURS[min(int(share * len(BAR_COLOURS)), len(BAR_COLOURS) - 1)]
        bar.fill(colour, (1, 1, max(1, round((bar.width - 2) * share)), bar.height - 2))
        return bar, (-bar.width / 2, -side * (0.78 + self._lifts[kind]) - bar.height)


def within(places: NDArray[np.floating], rect: Rect | FRect) -> NDArray[np.bool_]:
    xs, ys = places.T
    return (xs >= rect.left) & (xs <= rect.right) & (ys >= rect.top) & (ys <= rect.bottom)
