"""The influence map as the selection sees it, and the line where it is outmatched."""

import math
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import figure, px
from sandbox.app.shell.parts import Legend, Overlay, Pointer, Remark
from sandbox.app.view import heat
from sandbox.app.view.camera import Camera
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.influence import cell_costs
from sandbox.world.survey import Survey

STOPS = {
    -1.0: (20, 50, 200, 100),
    -0.5: (40, 110, 255, 66),
    -0.15: (120, 180, 255, 36),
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


def _is_relative(survey: Survey) -> bool:
    """Whether ζ is weighed against the selection, so that a colour can mean the same odds for any selection."""
    return survey.settings.judgement == "battle" and survey.even_strength > 0


class _Wash:
    """The heat, if it `fills` the ground, and in any case the line where the selection is outmatched."""

    picture: Surface | None = None

    def __init__(self, view: MapView, survey: Survey, before: "_Wash | None", top: float, fills: bool) -> None:
        self.state = (survey, view.camera.state, fills, top)
        window = heat.Window(view.camera, survey.zeta.shape)
        zeta = survey.zeta[window.slices]
        # With neither a selection nor heat, the line marks where the enemy's influence begins.
        level = survey.strength if len(survey.cells) else math.inf if fills else 0.0
        self.line = window.contour(zeta, level)
        if not fills:
            return
        levels = np.copysign(np.sqrt(np.abs(zeta) / top), zeta) * LEVELS + (LEVELS + 0.5)
        colours = RAMP.take(levels.astype(np.intp), axis=0, mode="clip")
        if not survey.flies:
            # Nobody walks there, and so water stays blue and woods green.
            colours[..., 3] >>= ~view.session.terrain.passable[window.slices] * np.uint8(2)
        self.picture, self.area = window.wash(colours, before.picture if before else None)

    def draw(self, surface: Surface, camera: Camera) -> None:
        if self.picture:
            heat.lay(surface, camera, self.picture, self.area)
        shapes.stretches(surface, theme.SELECTED, self.line, px(2))


class InfluenceOverlay(Overlay):
    name, label, key = "influence", "Influence", "I"
    is_heat = True
    tip = "Heatmap of ζ: orange where the enemy is strong, blue where friends are. The selection itself is left out"

    def begin(self) -> None:
        self._washes: WeakKeyDictionary[MapView, _Wash] = WeakKeyDictionary()
        self._top = 0.0
        """The end of the paper's scale. It only grows, so that a colour means the same after a fight."""
        self._made_of: object = None
        self._drawn: MapView | None = None
        """The view that the legend is of, which in the editor is not the player's."""

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        survey, self._drawn = view.session.preview.survey, view
        if survey and survey.zeta.shape == view.session.terrain.tiles.shape:
            wash = self._washes.get(view)
            if not _is_relative(survey) and not (wash and wash.state[0] is survey):
                self._widen_scale(survey)
            top = survey.even_strength if _is_relative(survey) else self._top
            if not wash or wash.state != (survey, view.camera.state, self.fills, top):
                wash = self._washes[view] = _Wash(view, survey, wash, top, self.fills)
            wash.draw(surface, view.camera)

    def _widen_scale(self, survey: Survey) -> None:
        if self._made_of != (made_of := (survey.scale, self.session.world.settings.falloff)):
            self._made_of, self._top = made_of, 0.0
        # ζ is at its largest, or nearly, where some unit stands.
        peaks = survey.zeta[survey.others.y.astype(np.intp), survey.others.x.astype(np.intp)]
        self._top = max(self._top, _round_up(float(np.abs(peaks).max(initial=survey.scale))))

    def legend(self) -> Legend:
        view = self._drawn or self.app.view
        line = "outmatched" if len(view.session.movers) else "" if self.fills else "enemy's reach"
        keys = [(theme.SELECTED, line)] if line else []
        survey = view.session.preview.survey
        top = "enemy as strong as you" if survey and _is_relative(survey) else f"enemy, ζ {_brief(self._top)}"
        return Legend(LEGEND_RAMP, ("friends", top), keys) if self.fills else Legend(keys=keys)

    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        survey = self.session.preview.survey
        if not survey or survey.zeta.shape != self.session.terrain.tiles.shape:
            return
        zeta = float(survey.zeta[hover.cell[::-1]])
        if zeta > 0 and len(survey.cells) and survey.strength:
            ratio = zeta / (survey.even_strength if _is_relative(survey) else survey.strength)
            times = f"{ratio:.1f} times" if ratio > 1 else f"{ratio:.0%} of"
            yield Remark(f"The enemy here has {times} your strength", theme.BAD if ratio > 1 else theme.TEXT, True)
        elif zeta:
            yield Remark("Friends hold this ground" if zeta < 0 else "The enemy holds this ground", minor=True)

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
