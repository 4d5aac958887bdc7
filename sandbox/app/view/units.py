"""Draws the units: figures with health bars when near, and team shapes when far or very many."""

import numpy as np
from numpy.typing import NDArray
from pygame import SRCALPHA, FRect, Rect, Surface
from pygame.typing import Point

from sandbox.app.kit import theme
from sandbox.app.kit.theme import px
from sandbox.app.view import sheets, sprites
from sandbox.app.view.animation import EAST, Animator, facings_of, falling_stages
from sandbox.app.view.camera import Camera
from sandbox.app.view.casting import cast
from sandbox.app.view.crowd import Crowd
from sandbox.app.view.stamps import Batch, Stamps, centred
from sandbox.content.roster import Roster
from sandbox.content.scenario import TEAMS

USUAL_RADIUS, MAX_RADIUS = 0.4, 4.0
SCALE_PER_ZOOM, EXTRA_SCALE = 0.85, 3
"""Close to, a figure takes just the room that its unit does. A few pixels more let it be made out from afar."""
FEW, MAX_FIGURES = 500, 8000
HOST, HOST_ZOOM = 2500, 9
"""More units than this, seen from further than this, are drawn afresh only once a tick."""
MIN_SCALE = 7
"""Smaller figures give way to shapes."""
HEALTH_LEVELS, SHIELD_LEVELS = 16, 8
MIN_BARRED = 11
"""Figures of a smaller scale have a bar only when few and half dead, since more would hide the fight."""
BAR_COLOURS = "#ff4f3a", "#ffc93c", "#6fe06f"
BAR_LOST = "#6b7078"
FLASH_TICKS = 2
MIDDLE = 0.55
"""How far up a figure's body is, in its own lengths."""


class UnitPainter:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.types = roster, cast(roster)
        self._radii, self._lifts, self._shields, self._mobile = np.array(
            [(unit.radius, sprites.FLYING_HEIGHT * unit.flying, unit.shield, unit.speed > 0) for unit in self.types]
        ).T
        self._large = self._radii > 1.5 * USUAL_RADIUS
        self._animator = Animator()
        self._resize(0, 1, 1)
        self._below: list[Batch] = []
        """What does not move between ticks."""
        self._batches: list[tuple[Batch, NDArray[np.intp]]] = []
        """What does, and its rows of the crowd."""
        self._crowd: Crowd | None = None
        self._look: object = None
        """With `_crowd`, what the pictures were picked for."""
        self._is_host, self._host, self._unlaid = False, Surface((0, 0)), False

    @property
    def side(self) -> int:
        """Of a portrait as large as an ordinary figure, in pixels; 0 while units are drawn as shapes."""
        return round(self.scale * sprites.PICTURE_HEIGHT)

    def reach(self, position: Point) -> Rect:
        """A unit that stands outside this rectangle has no part of its picture at `position`."""
        side = 5 * max(self._scales.max(), px(4))
        return Rect(0, 0, side, side).move_to(center=position)

    def heights(self, kinds: NDArray[np.integer]) -> NDArray[np.floating]:
        """Pixels from the ground to the middle of such units' bodies."""
        return (self._scales * (MIDDLE + self._lifts))[kinds]

    def bodies(
        self, crowd: Crowd, camera: Camera, which: NDArray[np.intp] | slice
    ) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Where some of the crowd's pictures are centred in the window, and how far a click may miss each."""
        kinds, places = crowd.kinds[which], camera.all_to_screen(crowd.points[which])
        places[:, 1] -= self.heights(kinds)
        return places, np.maximum(self._scales[kinds] * 0.85, px(6))

    def draw(
        self,
        surface: Surface,
        camera: Camera,
        crowd: Crowd,
        marked: NDArray[np.int64],
        all_bars: bool,
        synchronous: bool = True,
    ) -> None:
        """The units with the `marked` ids are drawn as selected. Unless `synchronous`, a host may be a frame late."""
        look = (crowd.game, camera.state, marked.tobytes(), all_bars, theme.scale())
        # Picking a host's pictures and laying them are both slow, so after a tick they get a frame each.
        patient = self._is_host and look == self._look and not synchronous
        fresh = (crowd, look) != (self._crowd, self._look) and not (patient and self._unlaid)
        # Shapes, and the figures of a host, are so small that they move less than a pixel in a tick.
        if fresh or (self.scale and not self._is_host):
            places = camera.all_to_screen(crowd.points)
            if fresh:
                self._pick(camera, crowd, places, np.isin(crowd.ids, marked), all_bars)
                self._crowd, self._look, self._unlaid = crowd, look, True
            for batch, which in self._batches:
                batch.place(places.take(which, axis=0))
        if not self._is_host:
            for batch in self.batches:
                batch.draw(surface)
            return
        # One picture of a host is laid more quickly than its members, and lasts until the next tick.
        if self._unlaid and not (fresh and patient):
            if self._host.size != camera.rect.bottomright:
                self._host = Surface(camera.rect.bottomright, SRCALPHA)
            self._host.fill((0, 0, 0, 0))
            for batch in self.batches:
                batch.draw(self._host)
            self._unlaid = False
        surface.blit(self._host)

    @property
    def batches(self) -> list[Batch]:
        """The pictures last drawn, from the bottom up."""
        return [*self._below, *(batch for batch, _ in self._batches)]

    def _pick(
        self, camera: Camera, crowd: Crowd, places: NDArray[np.floating], selected: NDArray[np.bool_], all_bars: bool
    ) -> None:
        room = camera.rect.inflate(self.reach((0, 0)).size)
        seen = np.flatnonzero(within(places, room))
        self._choose_size(camera.zoom, len(seen))
        self._is_host, self._below = len(seen) > HOST and (camera.zoom < HOST_ZOOM or not self.scale), []
        self._pick_the_absent(camera, crowd, room)
        if not self.scale:
            shapes = self._markers.pick(len(seen), crowd.teams[seen], self._large[crowd.kinds[seen]], selected[seen])
            self._batches = [(shapes, seen)]
            return
        # Lower units are nearer, and those that fly are nearest.
        depth = places[seen, 1] - camera.rect.top + (self._lifts[crowd.kinds[seen]] > 0) * camera.rect.height
        seen = seen[np.argsort(depth.astype(np.int16), kind="stable")]
        world, ids, kinds = crowd.session.world, crowd.ids[seen], crowd.kinds[seen]
        hurt = (world.tick - world.units["hurt"][ids] <= FLASH_TICKS) * (1 + (world.units["shield"][ids] > 0))
        index = kinds, crowd.teams[seen], *self._animator.frames(crowd, seen), selected[seen], hurt
        health = world.units["hp"][ids] / world.figures.types["hp"][kinds]
        shielded = self._shields[kinds] > 0
        shield = np.divide(world.units["shield"][ids], self._shields[kinds], out=np.ones(len(ids)), where=shielded)
        # A scratch would leave the bar looking full, and splash scratches everybody.
        worn = (health <= 1 - 1 / HEALTH_LEVELS) | (shield <= 1 - 1 / SHIELD_LEVELS)
        barred = worn if self.scale >= MIN_BARRED else (health < 0.5) & (len(ids) <= FEW)
        barred = np.flatnonzero(barred | all_bars)
        levels = (
            np.ceil(share[barred].clip(0, 1) * most).astype(int)
            for share, most in ((health, HEALTH_LEVELS), (shield, SHIELD_LEVELS))
        )
        bars = self._bars.pick(len(barred), kinds[barred], *levels)
        self._batches = [(self._figures.pick(len(seen), *index), seen), (bars, seen[barred])]

    def _pick_the_absent(self, camera: Camera, crowd: Crowd, room: Rect) -> None:
        """The fallen, and the ghosts of enemies that are out of sight."""

        def lay(stamps: Stamps, points: NDArray[np.floating], *index: NDArray[np.generic]) -> None:
            places = camera.all_to_screen(points)
            seen = np.flatnonzero(within(places, room))
            batch = stamps.pick(len(seen), *(each[seen] for each in index))
            batch.place(places[seen])
            self._below.append(batch)

        def facings(kinds: NDArray[np.integer], *headings: NDArray[np.floating]) -> NDArray[np.integer]:
            return np.where(self._mobile[kinds], facings_of(np.column_stack(headings)), EAST)

        if self.scale:
            ids, ages, points = crowd.remains
            dead = crowd.session.world.units[ids]
            facing = facings(dead["kind"], dead["heading_x"], dead["heading_y"])
            lay(self._remains, points, dead["kind"], dead["team"], falling_stages(ages), facing)
        if lost := crowd.lost:
            lay(
                self._ghosts,
                lost.positions,
                lost.kinds,
                lost.teams,
                facings(lost.kinds, lost.heading_x, lost.heading_y),
            )

    def _choose_size(self, zoom: float, count: int) -> None:
        scale = round(SCALE_PER_ZOOM * zoom + px(EXTRA_SCALE))
        if scale < px(MIN_SCALE) or count > MAX_FIGURES:
            scale = 0
        marker_side = max(round(zoom * 1.3), px(6) if count <= FEW else 4)
        if (scale, marker_side, zoom) != self._sized_for:
            self._resize(scale, marker_side, zoom)

    def _resize(self, scale: int, marker_side: int, zoom: float) -> None:
        self._sized_for, self._marker_side = (scale, marker_side, zoom), marker_side
        self.scale = scale
        """Pixels to an ordinary figure's length; 0 while units are drawn as shapes."""
        # A building covers the ground that it blocks, however large that is.
        built = 2.2 * self._radii.clip(USUAL_RADIUS, MAX_RADIUS) * zoom + 1.8 * max(scale - zoom, 0)
        self._scales = np.where(self._mobile, scale * (self._radii / USUAL_RADIUS).clip(0.7), built * bool(scale))
        kinds, facings = len(self.types), len(sheets.HEADINGS)
        self._figures = Stamps((kinds, TEAMS, sheets.FALLING, facings, 2, 3), self._figure)
        self._bars = Stamps((kinds, HEALTH_LEVELS + 1, SHIELD_LEVELS + 1), self._bar)
        self._remains = Stamps((kinds, TEAMS, sheets.FALLS + sprites.FADING_STAGES, facings), self._fallen)
        self._ghosts = Stamps((kinds, TEAMS, facings), self._ghost)
        self._markers = Stamps((TEAMS, 2, 2), self._marker)

    def _figure(self, kind: int, team: int, pose: int, facing: int, selected: int, hurt: int) -> tuple[Surface, Point]:
        return sprites.standing(self.types[kind], team, self._scales[kind], pose, facing, bool(selected), hurt)

    def _fallen(self, kind: int, team: int, stage: int, facing: int) -> tuple[Surface, Point]:
        return sprites.fallen(self.types[kind], team, self._scales[kind], stage, facing)

    def _ghost(self, kind: int, team: int, facing: int) -> tuple[Surface, Point]:
        if self.scale:
            return sprites.remembered(self.types[kind], team, self._scales[kind], facing)
        faint = sprites.marker(team, self._marker_side).copy()
        faint.set_alpha(110)
        return centred(faint)

    def _marker(self, team: int, large: int, selected: int) -> tuple[Surface, Point]:
        return centred(sprites.marker(team, self._marker_side * (2 + large) // 2, bool(selected)))

    def _bar(self, kind: int, health: int, shield: int) -> tuple[Surface, Point]:
        """A type that has a shield has a second, blue bar above its health."""
        scale, share = self._scales[kind], health / HEALTH_LEVELS
        rows: list[tuple[theme.Colour, float]] = [
            (BAR_COLOURS[min(int(share * len(BAR_COLOURS)), len(BAR_COLOURS) - 1)], share)
        ]
        if self._shields[kind]:
            rows.insert(0, (sprites.SHIELD_COLOUR, shield / SHIELD_LEVELS))
        width, height = round(scale * 0.7), max(2, round(self.scale**0.6 / 3.2))
        bar = Surface((width + 2, len(rows) * (height + 1) + 1), depth=32)
        bar.fill(theme.VOID)
        for row, (colour, full) in enumerate(rows):
            bar.fill(BAR_LOST, (1, 1 + row * (height + 1), width, height))
            bar.fill(colour, (1, 1 + row * (height + 1), np.ceil(width * full), height))
        top = sprites.figure(self.types[kind], 0, scale, sheets.STANDING, EAST)[1].y
        return bar, (-bar.width / 2, max(top, -1.45 * scale) - scale * self._lifts[kind] - bar.height)


def within(places: NDArray[np.floating], rect: Rect | FRect) -> NDArray[np.bool_]:
    xs, ys = places.T
    return (xs >= rect.left) & (xs <= rect.right) & (ys >= rect.top) & (ys <= rect.bottom)
