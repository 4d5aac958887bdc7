"""The influence map as the selection sees it, and the line where it is outmatched."""

import math
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Surface

from sandbox.app.kit import theme
from sandbox.app.kit.theme import figure, px
from sandbox.app.shell.parts import Legend, Overlay
from sandbox.app.view import heat, routes
from sandbox.app.view.camera import Camera
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.influence import cell_costs
from sandbox.world.survey import Survey

STOPS = {
    -1.0: (20, 50, 200, 140),
    -0.5: (40, 110, 255, 90),
    -0.15: (120, 180, 255, 42),
    0.0: (230, 230, 230, 0),
    0.15: (255, 205, 110, 48),
    0.5: (255, 112, 40, 98),
    1.0: (176, 10, 62, 160),
}
"""RGBA by the signed root of ζ over its largest size: blue against orange, and darker when stronger."""
LEVELS = 127
RAMP = np.stack(
    [
        np.interp(np.linspace(-1, 1, 2 * LEVELS + 1), list(STOPS), channel)
        for channel in zip(*STOPS.values(), strict=True)
    ],
    1,
).astype(np.uint8)
LEGEND_RAMP = [
    (*rgb, min(255, 70 + 2 * alpha)) for *rgb, alpha in RAMP[np.linspace(0, 2 * LEVELS, 9).astype(int)].tolist()
]
MAX_SMOOTH_STRETCHES = 700


class _Wash:
    picture: Surface

    def __init__(self, view: MapView, survey: Survey, before: "_Wash | None", least_top: float) -> None:
        self.state = (survey, view.camera.state)
        window = heat.Window(view.camera, survey.zeta.shape)
        zeta = survey.zeta[window.slices]
        largest = float(np.abs(survey.zeta[:: window.step, :: window.step]).max())
        self.top = max(_round_up(max(largest, survey.scale)), least_top)
        levels = np.copysign(np.sqrt(np.abs(zeta) / self.top), zeta) * LEVELS + (LEVELS + 0.5)
        colours = RAMP.take(levels.astype(np.intp), axis=0, mode="clip")
        if not survey.flies:
            # Nobody walks there, and so water stays blue and woods green.
            colours[..., 3] >>= ~view.session.terrain.passable[window.slices] * np.uint8(2)
        self.picture, self.area = window.wash(colours, before.picture if before else None)
        line = window.contour(zeta, survey.strength) if len(survey.cells) else np.zeros(0)
        self.line = line.reshape(-1, 4).T.tolist()

    def draw(self, surface: Surface, camera: Camera) -> None:
        heat.lay(surface, camera, self.picture, self.area)
        draw, width = pygame.draw.aaline if len(self.line[0]) <= MAX_SMOOTH_STRETCHES else pygame.draw.line, px(2)
        for x, y, next_x, next_y in zip(*self.line, strict=True):
            draw(surface, theme.SELECTED, (x, y), (next_x, next_y), width)


class InfluenceOverlay(Overlay):
    name, label, key = "influence", "Influence", "I"
    tip = "Heatmap of ζ: orange where the enemy is strong, blue where friends are. The selection itself is left out"

    def begin(self) -> None:
        self._washes: WeakKeyDictionary[MapView, _Wash] = WeakKeyDictionary()
        self._top = 0.0
        """The end of the scale. It only grows, so that a colour means the same after a fight, and in every view."""
        self._made_of: object = None
        self._drawn: MapView | None = None
        """The view that the legend is of, which in the editor is not the player's."""

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        survey, self._drawn = view.session.preview.survey, view
        if survey and survey.zeta.shape == view.session.terrain.tiles.shape:
            if self._made_of is not self.session.world.fixtures:  # Another falloff or roster has another scale.
                self._made_of, self._top = self.session.world.fixtures, 0.0
            wash = self._washes.get(view)
            if not wash or wash.state != (survey, view.camera.state) or wash.top != self._top:
                wash = self._washes[view] = _Wash(view, survey, wash, self._top)
                self._top = wash.top
            wash.draw(surface, view.camera)

    def legend(self) -> Legend:
        view = self._drawn or self.app.view
        keys = [(theme.SELECTED, "Outmatched: ζ > c_F")] if len(view.session.movers) else []
        if keys and view.session.target and not self.app.hud.crowded:
            keys += zip(routes.COLOURS, ("Route clear", "contested", "deadly"), strict=True)
        return Legend(LEGEND_RAMP, ("Friends", "0", f"Enemy {_brief(self._top)}"), keys)

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        survey, (x, y) = self.session.preview.survey, cell
        if not survey or survey.zeta.shape != self.session.terrain.tiles.shape:
            return
        yield "Influence ζ", figure(survey.zeta[y, x])
        if not len(survey.cells):
            yield "Select units to see their cost", ""
            return
        yield "Flock strength c_F" if survey.flocking else "Unit strength c_u", figure(survey.strength)
        plain, paid = float(cell_costs(survey.zeta[y, x], survey.strength, survey.scale)), survey.cost[y, x]
        yield (
            f"Cost exp((ζ − c_F) / {figure(survey.scale)})",
            f"{plain:.2f}" + " (limit)" * (abs(math.log(plain)) > 0.999),
        )
        if math.isinf(paid):
            yield "Blocked", "no route"
        elif not math.isclose(paid, plain, rel_tol=0.01):
            yield "With margins and walls" if survey.settings.influence else "With influence off", f"{paid:.2f}"


def _round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten, so that the colours seldom shift."""
    power = 10 ** math.floor(math.log10(number))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= number)


def _brief(number: float) -> str:
    return f"{number / 1e6:g}M" if number >= 1e6 else f"{number / 1e3:g}k" if number >= 1e3 else f"{number:g}"
