"""Why this route: the cells that A* searched, and the shortest route beside the chosen one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from sandbox.app.features.lab.planned_order import planned_order
from sandbox.app.kit import shapes
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Legend, Overlay, Pointer, Remark
from sandbox.app.view import heat, routes
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats
from sandbox.world.orders import Move
from sandbox.world.survey import Course, Survey

if TYPE_CHECKING:
    from sandbox.app.session.session import Session

NEAR, FAR = pygame.Color("#faf0ff"), pygame.Color("#6928c8")
"""The colours of searched cells, from the goal to the dearest."""
EDGE = NEAR.lerp(FAR, 0.5)
OPACITY = 150
BANDS = 12
SHORTEST = pygame.Color("#ff7ad9")


@dataclass(frozen=True, eq=False)
class _Explanation:
    chosen: Course
    shortest: Course
    dearest: float
    searched: int
    labels: tuple[str, str]


def _explain(survey: Survey, blind: Survey, goal: Cell, chosen: Course | None) -> _Explanation:
    chosen, shortest = chosen or survey.course(goal), blind.course(goal)
    costs = chosen.search.remaining[chosen.search.reached]
    labels = _measure(chosen.points, survey), _measure(shortest.points, survey)
    return _Explanation(chosen, shortest, float(costs.max(initial=1)), len(costs), labels)


def _measure(points: Floats, survey: Survey) -> str:
    steps, (x, y) = np.hypot(*np.diff(points, axis=0).T), points[1:].astype(int).T
    return f"{steps.sum():.0f} cells, cost {steps @ survey.cost[y, x]:.0f}"


@dataclass
class _Shown:
    """What one view shows, and is waiting for."""

    asked: object = None
    job: Job | None = None
    explanation: _Explanation | None = None
    drawn_for: object = None
    wash: tuple[Surface, Rect] | None = None
    outline: NDArray[np.floating] = field(default_factory=lambda: np.zeros((0, 2, 2)))


class SearchOverlay(Overlay):
    name, label, key = "search", "Route search", "X"
    is_heat = True
    tip = (
        "The cells that A* searched, from the goal back to the selection, and the shortest route beside the chosen one"
    )

    def begin(self) -> None:
        self._views: WeakKeyDictionary[MapView, _Shown] = WeakKeyDictionary()

    def _refresh(self, session: "Session", shown: _Shown) -> None:
        preview, order = session.preview, planned_order(session)
        goal = preview.target or (order.to if isinstance(order, Move) else None)
        if not (goal and len(session.movers) and preview.survey and len(preview.survey.cells)):
            shown.asked = shown.explanation = None
        elif shown.asked != (preview.survey, goal) and not (shown.job and shown.job.running):
            shown.asked = preview.survey, goal
            blind = session.world.survey(session.movers, replace(session.settings, influence=False))
            work = partial(_explain, preview.survey, blind, goal, preview.course)
            shown.job = self.app.jobs.start("", lambda _: work(), partial(setattr, shown, "explanation"))

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        shown = self._views.setdefault(view, _Shown())
        self._refresh(view.session, shown)
        if not (explanation := shown.explanation):
            return
        if shown.drawn_for != (state := (explanation, view.camera.state, self.fills)):
            window = heat.Window(view.camera, explanation.chosen.search.remaining.shape)
            remaining = explanation.chosen.search.remaining[window.slices]
            searched = (remaining >= 0) & np.isfinite(remaining)
            bands = np.floor(np.where(searched, remaining, explanation.dearest) / explanation.dearest * BANDS) / BANDS
            colours = np.array(NEAR) * (1 - bands[..., None]) + np.array(FAR) * bands[..., None]
            colours[..., 3] = OPACITY * searched
            shown.drawn_for, shown.outline = state, window.contour(searched.astype(float), 0.5)
            shown.wash = window.wash(colours.astype(np.uint8)) if self.fills else None
        if shown.wash:
            heat.lay(surface, view.camera, *shown.wash)
        else:
            shapes.stretches(surface, EDGE, shown.outline, px(1))
        for start, end in list(pairwise(self._on_screen(explanation.shortest, view)))[::2]:
            shapes.path(surface, [SHORTEST] * 2, [start, end], px(3))
        if not view.session.preview.course:
            points = self._on_screen(explanation.chosen, view)
            shapes.path(surface, [routes.COLOURS[routes.SAFE]] * len(points), points, px(3))

    def _on_screen(self, course: Course, view: MapView) -> list[tuple[float, float]]:
        return view.camera.all_to_screen(course.points[routes.thinned(len(course.points))]).tolist()

    @property
    def _explanation(self) -> _Explanation | None:
        return self._views.get(self.app.view, _Shown()).explanation

    def legend(self) -> Legend:
        if not (explanation := self._explanation):
            return Legend(keys=[(SHORTEST, "point at a goal")])
        searched, keys = f"{explanation.searched:,} cells", [(SHORTEST, "shortest")]
        return Legend((NEAR, FAR), ("goal", searched), keys) if self.fills else Legend(keys=[(EDGE, searched), *keys])

    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        if explanation := self._explanation:
            yield Remark(f"The shortest way: {explanation.labels[1]}", SHORTEST, minor=True)

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        if explanation := self._explanation:
            yield from zip(("Chosen route", "Shortest route"), explanation.labels, strict=True)
