"""The suitability map of each game on show, kept up to date off the frame loop."""

import math
import time
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from pygame import Rect

from sandbox.advisers.suitability.maps import rate_ground
from sandbox.advisers.suitability.rated import SuitabilityMap
from sandbox.advisers.suitability.situation import Situation
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Part
from sandbox.tactics.arrays import Floats
from sandbox.world.records import DEATH

MAX_CELLS = 20_000
"""Of one map. Past it, only every so many cells are rated. A net that weighs facings gets a quarter as many."""
REFRESH_TICKS = 10
REST = 4.0
"""After rating the ground, wait this many times as long as that took, so that the window keeps its frame rate."""
MAX_MARKS, MAX_REMEMBERED = 120, 20_000
MIN_SPAN = 0.2
"""Of the colour scale, so that a net that knows nothing does not look as if it did."""


@dataclass(frozen=True, eq=False)
class Chart:
    whole: SuitabilityMap
    near: SuitabilityMap
    """The part in view, more finely; on a small map, `whole` itself."""
    kind: int
    low: float
    high: float
    """The ends of the colour scale."""


@dataclass
class _Following:
    chart: Chart | None = None
    job: Job | None = None
    asked: object = None
    rested_at: float = 0.0
    marks: Floats = field(default_factory=lambda: np.zeros((0, 5)))
    """Rows of tick, team, x, y, and 1 for a kill or 0 for a death."""
    noted: int = 0


class Charts(Part):
    needs = (Nets,)

    def begin(self) -> None:
        self._following: WeakKeyDictionary[Session, _Following] = WeakKeyDictionary()

    def update(self) -> None:
        self._note(self.session)

    def marks(self, session: Session) -> Floats:
        """Rows of x, y, and 1 for a kill or 0 for a death: the team's latest or, during training, the samples."""
        if (samples := self.app.part(Nets).lesson_marks) is not None:
            return samples[-MAX_MARKS:]
        marks = self._note(session).marks
        return marks[marks[:, 1] == session.team, 2:][-MAX_MARKS:]

    def tally(self, session: Session) -> tuple[int, int]:
        """The team's kills and deaths."""
        marks = self._note(session).marks
        kills = marks[marks[:, 1] == session.team, 4]
        return int(kills.sum()), int((1 - kills).sum())

    def chart(self, session: Session, seen: Rect) -> Chart | None:
        """The latest map. Asking for it is what starts the work on the next. `seen` is the cells in view."""
        following, net, world = self._note(session), self.app.part(Nets).net, session.world
        if net is None:
            return None
        most = MAX_CELLS // (4 if world.rules.line_of_sight else 1)
        everything = _spaced(Rect(0, 0, world.terrain.width, world.terrain.height), most)
        part = _spaced(seen, most) if everything[0].step > 1 and seen else everything
        asked = (net, world, session.edits, world.tick // REFRESH_TICKS, part)
        idle = not (following.job and following.job.running)
        urgent = self.app.synchronous or not following.chart or following.chart.whole.net is not net
        if asked != following.asked and idle and (urgent or time.monotonic() >= following.rested_at):
            situation = Situation.of(world, session.team)
            kinds = world.units["kind"][session.movers]
            kind = int(np.bincount(kinds).argmax()) if len(kinds) else situation.usual_kind
            situation = situation.without(session.movers)

            def work(_: Job) -> Chart:
                began = time.monotonic()
                whole = rate_ground(situation, net, kind, *everything)
                near = whole if part[0].step == everything[0].step else rate_ground(situation, net, kind, *part)
                following.rested_at = time.monotonic() + REST * (time.monotonic() - began)
                return Chart(whole, near, kind, *_scale(whole, near))

            following.asked = asked
            following.job = self.app.jobs.start("", work, lambda chart: setattr(following, "chart", chart))
        return following.chart

    def _note(self, session: Session) -> _Following:
        following, world = self._following.setdefault(session, _Following()), session.world
        if world.tick < following.noted:
            following.marks = following.marks[following.marks[:, 0] < world.tick]
        elif world.tick > following.noted:
            recent, teams = session.recent, world.units["team"]
            new = recent[(recent["type"] == DEATH) & (recent["tick"] >= following.noted)]
            if len(new):
                killer, victim, ones = teams[new["unit"]], teams[new["other"]], np.ones(len(new))
                kills = np.column_stack([new["tick"], killer, new["x"], new["y"], ones])[killer != victim]
                deaths = np.column_stack([new["tick"], victim, new["other_x"], new["other_y"], 0 * ones])
                following.marks = np.vstack([following.marks, kills, deaths])[-MAX_REMEMBERED:]
        following.noted = world.tick
        return following


def _spaced(cells: Rect, most: int) -> tuple[range, range]:
    """Columns and rows that cover the cells. They are multiples of the step, so panning does not make them shimmer."""
    step = math.ceil(math.sqrt(cells.width * cells.height / most))
    return range(cells.left // step * step, cells.right, step), range(cells.top // step * step, cells.bottom, step)


def _scale(*maps: SuitabilityMap) -> tuple[float, float]:
    """In tenths, so that the colours seldom shift."""
    values = np.concatenate([rated.suitability[np.isfinite(rated.suitability)] for rated in maps])
    if not len(values):
        return 0.0, 1.0
    low, high = np.quantile(values, (0.03, 0.995))
    low = min(max(math.ceil(low * 10) - 1, 0) / 10, 1 - MIN_SPAN)
    return low, max(math.ceil(high * 10) / 10, low + MIN_SPAN)
