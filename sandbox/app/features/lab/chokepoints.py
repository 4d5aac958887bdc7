"""The map as its designer sees it: the chokepoints, the walk between the starts, and whether it is symmetric."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Surface, Vector2

from sandbox.advisers.map_analysis import Symmetry, Walk, symmetry_of, walks_between
from sandbox.app.kit import shapes
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Legend, Overlay, Pointer, Remark
from sandbox.app.view import routes
from sandbox.app.view.map_view import MapView
from sandbox.app.view.units import within
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Floats
from sandbox.tactics.chokes import Chokepoint, chokepoints

GAP, WALK = "#5ff2e0", "#e9d8a6"
MAX_DRAWN, MAX_LABELLED = 300, 24
"""Of the gaps in view, the narrowest."""


@dataclass(frozen=True, eq=False)
class _Analysis:
    terrain: Terrain
    starts: tuple[Cell, ...]
    gaps: list[Chokepoint]
    middles: Floats
    walks: list[Walk]
    """From each start to the one nearest to it."""
    symmetry: Symmetry


def _analyse(terrain: Terrain, starts: tuple[Cell, ...], _: Job) -> _Analysis:
    gaps = chokepoints(terrain.passable)
    walks = sorted((walk for walk in walks_between(terrain, starts) if walk.reached), key=lambda walk: walk.length)
    nearest = {start: index for index, walk in reversed(list(enumerate(walks))) for start in (walk.one, walk.other)}
    middles = np.array([gap.at for gap in gaps]).reshape(-1, 2) + 0.5
    kept = [walks[index] for index in sorted(set(nearest.values()))]
    return _Analysis(terrain, starts, gaps, middles, kept, symmetry_of(terrain))


def _starts(session: Session) -> tuple[Cell, ...]:
    """The map's own, or else where each team's largest group is placed, unless the fog hides that."""
    if session.terrain.starts or session.fog:
        return session.terrain.starts
    groups = sorted(session.scenario.groups, key=lambda group: (group.team, sum(group.units.values())))
    return tuple({group.team: group.at for group in groups}.values())


class ChokepointOverlay(Overlay):
    name, label, key = "chokepoints", "Chokepoints", ""
    tip = "The gates, bridges and passes with their widths, the walk between the starts, and the map's symmetry"
    analysis: _Analysis | None = None
    _job: Job | None = None

    def _analysis_for(self, session: Session) -> _Analysis | None:
        terrain, starts, last = session.terrain, _starts(session), self.analysis
        if not (last and last.terrain is terrain and last.starts == starts) and not (self._job and self._job.running):
            self._job = self.app.jobs.start("", partial(_analyse, terrain, starts), partial(setattr, self, "analysis"))
        return last if last and last.terrain is terrain else None

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        if not (analysis := self._analysis_for(view.session)):
            return
        camera = view.camera
        for walk in analysis.walks:
            line = camera.all_to_screen(walk.points[routes.thinned(len(walk.points))]).tolist()
            shapes.path(surface, [WALK] * len(line), line, px(1))
            for end in (line[0], line[-1]):
                shapes.ring(surface, WALK, end, px(6))
        seen = np.flatnonzero(within(camera.all_to_screen(analysis.middles), view.rect))[:MAX_DRAWN]
        for gap in (analysis.gaps[index] for index in seen):
            ends = camera.all_to_screen(np.add(gap.ends, 0.5).clip(0, camera.size)).tolist()
            shapes.path(surface, [GAP] * 2, ends, px(3))
            if len(seen) <= MAX_LABELLED:
                top = Vector2(min(ends, key=lambda end: end[1]))
                shapes.tag(surface, f"{gap.width:.0f}", top - (0, px(2)), GAP, "label")

    def legend(self) -> Legend:
        if not (analysis := self.analysis):
            return Legend(keys=[(GAP, "looking")])
        keys = [(GAP, f"{len(analysis.gaps):,} found · {analysis.symmetry.words}")]
        if analysis.walks:
            lengths = dict.fromkeys(f"{walk.length:.0f}" for walk in (analysis.walks[0], analysis.walks[-1]))
            keys.append((WALK, f"starts {' to '.join(lengths)} cells apart"))
        elif len(analysis.starts) > 1:
            keys.append((WALK, "no walk between the starts"))
        return Legend(keys=keys)

    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        if (analysis := self.analysis) and analysis.terrain is self.session.terrain and analysis.gaps:
            gap = analysis.gaps[int(np.hypot(*(analysis.middles - hover.point).T).argmin())]
            if math.dist(gap.at, hover.cell) <= gap.width / 2 + 1:
                yield Remark(f"A chokepoint, {gap.width:.0f} wide", GAP)
