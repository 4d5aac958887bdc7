"""The suitability map over the ground: light is good. A group's has its best spots, and one unit's its best facings."""

import math
from collections.abc import Iterable
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import pygame
import scipy
from numpy.typing import NDArray
from pygame import Rect, Surface

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_maps import IN_DOUBT, doubt_at
from sandbox.advisers.suitability.inputs import INPUTS
from sandbox.advisers.suitability.rated import GroupMap, SuitabilityMap
from sandbox.advisers.suitability.reasons import factors
from sandbox.app.features.suitability.charts import Chart, Charts
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.features.suitability.pins import ATTACK, draw_attack, draw_spots, percent
from sandbox.app.features.suitability.spots import Spots
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Legend, Overlay, Pointer, Remark
from sandbox.app.view import heat
from sandbox.app.view.camera import Camera
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats

STOPS = np.array(
    [(12, 8, 40, 205), (62, 34, 104, 175), (160, 88, 128, 150), (250, 184, 120, 170), (255, 252, 214, 215)]
)
"""RGBA from the worst ground to the best. It brightens all the way, so it reads without colour too."""
RAMP = STOPS[:, :3].tolist()
GROUP_OPACITY = np.array([0.9, 1.0, 0.9, 0.75, 0.6])
"""Of each of those. A group's whole map may be bright, and the hills must still show through it."""
UNSURE, STRIPE = (150, 156, 168), 9
KILL, DEATH, ARROW = pygame.Color("#35f0a0"), pygame.Color("#ff4b4b"), pygame.Color("#ffffff")
ARROW_SPACING = 40
WORTH_AN_ARROW = 0.5
"""Of the colour scale. Nobody would stand on worse ground, so it needs no facing."""
BEST = 0.8
"""Of the colour scale: the ground that a contour goes round."""
COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


def scale_ends(chart: Chart) -> tuple[str, str]:
    if chart.defence:
        return "0%", "100% to hold"
    return f"Poor {chart.low:.0%}", f"{chart.high:.0%} Good"


def levels(chart: Chart, rated: SuitabilityMap) -> NDArray[np.floating]:
    """From 0 to 1 along the colour scale; NaN where blocked."""
    return np.clip((rated.suitability - chart.low) / (chart.high - chart.low), 0, 1)


def _corner(rated: SuitabilityMap) -> tuple[float, float]:
    step = rated.columns.step
    return rated.columns.start + (1 - step) / 2, rated.rows.start + (1 - step) / 2


def entry_at(rated: SuitabilityMap, cell: Cell) -> tuple[int, int] | None:
    """A cell's index in the map's arrays, if it was rated."""
    if not _holds(rated, cell):
        return None
    at = (cell[1] - rated.rows.start) // rated.rows.step, (cell[0] - rated.columns.start) // rated.columns.step
    return None if math.isnan(rated.suitability[at]) else at


def wash(chart: Chart, rated: SuitabilityMap, camera: Camera) -> tuple[Surface, Rect]:
    level, step = levels(chart, rated), rated.columns.step
    # Blocked cells take their neighbours' colour and are then dimmed, or walls would have dark haloes of bad ground.
    blocked = np.isnan(level)
    filled = np.where(blocked, scipy.ndimage.maximum_filter(np.nan_to_num(level), 3), level)
    stops, unsure = STOPS.astype(np.float64), np.zeros(level.shape, bool)
    if isinstance(rated, GroupMap):
        stops[:, 3] *= GROUP_OPACITY
        unsure = rated.doubt >= IN_DOUBT
    colours = np.stack([np.interp(filled, np.linspace(0, 1, len(STOPS)), channel) for channel in stops.T], axis=2)
    colours[blocked, 3], colours[unsure] = 60, (*theme.PANEL[:3], 130)
    window = heat.Window(camera, level.shape, step, _corner(rated))
    if not (part := colours[window.slices].astype(np.uint8)).size:
        return Surface((0, 0)), Rect()
    picture, area = window.wash(part)
    if unsure[window.slices].any():
        part[..., :3], part[..., 3] = UNSURE, 150 * unsure[window.slices]
        striped, tile = window.wash(part)[0], _stripes(px(STRIPE))
        corners = product(range(0, area.width, tile.width), range(0, area.height, tile.height))
        striped.fblits([(tile, corner) for corner in corners], pygame.BLEND_RGBA_MULT)
        picture.blit(striped)
    return picture, area


@theme.cached
def _stripes(pitch: int) -> Surface:
    """A tile of slanting white lines."""
    tile = Surface((16 * pitch, 16 * pitch), pygame.SRCALPHA)
    tile.fill("white")
    pygame.surfarray.pixels_alpha(tile)[np.indices(tile.size).sum(axis=0) % pitch >= pitch / 4] = 0
    return tile


@theme.cached
def mark(kill: bool, radius: int) -> Surface:
    """A dot for a kill and a cross for a death."""
    side = 2 * radius + 6
    picture, middle = Surface((side, side), pygame.SRCALPHA), side // 2
    if kill:
        pygame.draw.aacircle(picture, shapes.SHADE, (middle, middle), radius + 1)
        pygame.draw.aacircle(picture, KILL, (middle, middle), radius)
    for colour, width in ((shapes.SHADE, radius // 2 + 3), (DEATH, radius // 2 + 1)) if not kill else ():
        for tilt in (-radius, radius):
            pygame.draw.aaline(
                picture, colour, (middle - radius, middle - tilt), (middle + radius, middle + tilt), width
            )
    return picture


def draw_marks(surface: Surface, camera: Camera, marks: Floats, radius: int) -> None:
    """Kills go a little to the left and deaths to the right, so that one post can show both."""
    pictures = mark(False, radius), mark(True, radius)
    places = camera.all_to_screen(marks[:, :2]) - pictures[0].width / 2 + (0.5 - marks[:, 2:]) * (radius, 0)
    surface.fblits([(pictures[int(kill)], place) for kill, place in zip(marks[:, 2], places.tolist(), strict=True)])


class SuitabilityOverlay(Overlay):
    needs = (Charts, Nets, Spots)
    name, label, key = "suitability", "Suitability", "U"
    is_heat = True
    tip = "The selected group's chance of holding each place against the enemy, with the best spots and their reasons"

    def begin(self) -> None:
        self._pictures: WeakKeyDictionary[MapView, tuple[object, Surface, Rect]] = WeakKeyDictionary()
        self._chart: Chart | None = None

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        charts, camera = self.app.part(Charts), view.camera
        self._chart = chart = charts.chart(view.session, camera.visible_cells())
        if chart and chart.defence and chart.defence.caveat:
            return
        if chart and not self.fills:
            _draw_contour(surface, chart, camera)
        elif chart:
            state = (chart, camera.state)
            if view not in self._pictures or self._pictures[view][0] != state:
                picture, area = wash(chart, chart.near if _covers(chart.near, camera) else chart.whole, camera)
                if not chart.defence:
                    _draw_arrows(picture, area, chart, camera)
                self._pictures[view] = (state, picture, area)
            heat.lay(surface, camera, *self._pictures[view][1:])
        draw_marks(surface, camera, charts.marks(view.session), px(3))
        self._draw_spots(surface, view)

    def _draw_spots(self, surface: Surface, view: MapView) -> None:
        """Under the units, since they are sent to stand just there."""
        if self._chart and (spots := self._chart.spots) and not self.app.part(Nets).training:
            chosen = self.app.part(Spots).chosen_of(spots)
            draw_attack(surface, view.camera, spots[chosen].attack)
            # Among the marks of several overlays, words would bury the map. The Ground tab still has them.
            labelled = self.fills and len(self.app.shown_overlays) <= 2
            draw_spots(surface, view.camera, spots, chosen, labelled)

    def draw_on_map(self, surface: Surface) -> None:
        """The Ground tab lists the spots by number, so while it is open they are pinned even with the overlay off."""
        if not self.shown and self.app.tab == "Ground" and len(self.session.movers):
            listed = self.app.part(Spots)
            draw_spots(surface, self.app.view.camera, listed.spots, listed.chosen_of(listed.spots), labelled=False)

    def legend(self) -> Legend:
        if not (chart := self._chart):
            return Legend(keys=[(theme.BAD, "No net: see the Ground tab")] if self.app.part(Nets).trouble else [])
        if chart.defence and chart.defence.caveat:
            return Legend(keys=[(UNSURE, "no attack to defend against")])
        if not self.fills:
            keys = [(RAMP[-2], f"{BEST:.0%} to hold" if chart.defence else "best ground")]
            return Legend(keys=keys + [(ATTACK, "attack")] * bool(chart.spots))
        return Legend(
            RAMP, scale_ends(chart), [(UNSURE, "striped: cannot tell"), (ATTACK, "attack")] * bool(chart.defence)
        )

    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        for name, value in list(self.explain(hover.cell))[:1]:
            yield Remark(f"{name}: {value}", minor=not (self.fills and self._chart and self._chart.defence))

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        if not (chart := self._chart) or not (at := entry_at(rated := chart.near, cell)):
            return
        if isinstance(chart.subject, Defence):
            assert isinstance(rated, GroupMap)
            sure = rated.doubt[at] < IN_DOUBT
            yield "Chance to hold here", percent(rated.suitability[at]) if sure else "cannot tell"
            yield from factors(rated.inputs[at]) if sure else [(doubt_at(chart.subject, cell), "")]
            return
        unit = self.session.world.roster.units[chart.subject].name
        yield f"Suitability for {theme.spoken(unit).lower()}", f"{rated.suitability[at]:.0%} kill, not death"
        yield "Best facing", COMPASS[round(rated.facing[at] / 45) % len(COMPASS)]
        yield "The net was told:", ""
        values = iter(rated.inputs[at].tolist())
        for label, size in INPUTS[rated.net.inputs].groups:
            figures = [f"{round(next(values), 2) + 0:.3g}" if size < 9 else f"{next(values):+.1f}" for _ in range(size)]
            for start in range(0, size, 3):
                yield "" if start else label, "   ".join(figures[start : start + 3])


def _draw_contour(surface: Surface, chart: Chart, camera: Camera) -> None:
    """Round the best ground, for when another overlay fills the map."""
    rated = chart.whole
    window = heat.Window(camera, rated.suitability.shape, rated.columns.step, _corner(rated))
    shapes.stretches(surface, RAMP[-2], window.contour(levels(chart, rated)[window.slices], BEST), px(2))


def _holds(rated: SuitabilityMap, cell: Cell) -> bool:
    return rated.columns.start <= cell[0] < rated.columns.stop and rated.rows.start <= cell[1] < rated.rows.stop


def _covers(rated: SuitabilityMap, camera: Camera) -> bool:
    seen = camera.visible_cells()
    return _holds(rated, seen.topleft) and _holds(rated, (seen.right - 1, seen.bottom - 1))


def _draw_arrows(picture: Surface, area: Rect, chart: Chart, camera: Camera) -> None:
    rated = chart.near
    every = math.ceil(px(ARROW_SPACING) / (camera.zoom * rated.columns.step))
    some = np.s_[every // 2 :: every, every // 2 :: every]
    y, x = np.nonzero(levels(chart, rated)[some] >= WORTH_AN_ARROW)
    cells = np.column_stack([np.array(rated.columns[some[1]])[x], np.array(rated.rows[some[0]])[y]])
    angles = np.radians(rated.facing[some][y, x])
    halves = np.column_stack([np.cos(angles), np.sin(angles)]) * px(8)
    for middle, half in zip(camera.all_to_screen(cells + 0.5) - area.topleft, halves, strict=True):
        if picture.get_rect().collidepoint(middle.tolist()):
            shapes.arrow(picture, ARROW, (middle - half).tolist(), (middle + half).tolist(), px(1))
