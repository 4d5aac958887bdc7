"""The suitability map of each game on show, kept up to date off the frame loop."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from pygame import Rect

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_maps import WINDOW, rate_for_group
from sandbox.advisers.suitability.maps import rate_ground
from sandbox.advisers.suitability.nets import Net
from sandbox.advisers.suitability.rated import GroupMap, Spot, SuitabilityMap
from sandbox.advisers.suitability.situation import Situation
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Part
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.world.records import DEATH

MAX_CELLS = 20_000
"""Of one map. Past it, only every so many cells are rated. A net that weighs facings gets a quarter as many,
and a group's half."""
REFRESH_TICKS = 10
REST = 4.0
"""After rating the ground, wait this many times as long as that took, so that the window keeps its frame rate."""
FULL_FRAME = 0.01
"""Seconds. Frames that take longer, on average, are late when other work shares the processor."""
MAX_MARKS, MAX_REMEMBERED = 120, 20_000
MIN_SPAN = 0.2
"""Of the colour scale, so that a net that knows nothing does not look as if it did."""


@dataclass(frozen=True, eq=False)
class Chart:
    whole: SuitabilityMap
    near: SuitabilityMap
    """The part in view, more finely; on a small map, `whole` itself."""
    subject: Defence | int
    """The group and its enemies; or, of a map for one unit, its kind."""
    low: float = 0.0
    high: float = 1.0
    """The ends of the colour scale. A group's is fixed."""

    @property
    def defence(self) -> Defence | None:
        return self.subject if isinstance(self.subject, Defence) else None

    @property
    def spots(self) -> tuple[Spot, ...]:
        return self.whole.spots if isinstance(self.whole, GroupMap) else ()

    @property
    def caveat(self) -> str:
        return self.whole.caveat if isinstance(self.whole, GroupMap) else ""


@dataclass
class _Following:
    chart: Chart | None = None
    job: Job | None = None
    asked: tuple[object, ...] = (None,)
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
        # A group's net does not learn from kills and deaths.
        return marks[(marks[:, 1] == session.team) & (self.app.part(Nets).inputs != "group"), 2:][-MAX_MARKS:]

    def tally(self, session: Session) -> tuple[int, int]:
        """The team's kills and deaths."""
        marks = self._note(session).marks
        kills = marks[marks[:, 1] == session.team, 4]
        return int(kills.sum()), int((1 - kills).sum())

    def show(self) -> None:
        """Let the map fill the ground."""
        self.app.overlays = (self.app.overlays - {"influence"}) | {"suitability"}

    def question(self, session: Session) -> object:
        """Changes when the player asks about other units, or asks another net."""
        return self.app.part(Nets).net, session.team, session.movers.tobytes(), session.enemies.tobytes()

    def chart(self, session: Session, seen: Rect) -> Chart | None:
        """The latest map. Asking for it is what starts the work on the next. `seen` is the cells in view.

        With none in view it is for a thumbnail, which is not worth dropped frames: while they have no time to spare,
        it follows the selection but not the game.
        """
        following, net, world = self._note(session), self.app.part(Nets).net, session.world
        if net is None or (net.inputs == "group" and not len(session.subjects)):
            return None
        most = MAX_CELLS // (2 if net.inputs == "group" else 4 if world.rules.line_of_sight else 1)
        part = _spaced(seen, most) if world.terrain.width * world.terrain.height > most and seen else None
        asked = (self.question(session), world, session.edits, world.tick // REFRESH_TICKS, part)
        idle = not (following.job and following.job.running)
        urgent = self.app.synchronous or asked[0] != following.asked[0]
        rested = time.monotonic() >= following.rested_at
        put_off = not (seen or session.paused) and self.app.stopwatch.mean() > FULL_FRAME
        if asked != following.asked and idle and (urgent or (rested and not put_off)):
            draw_up = (_for_group if net.inputs == "group" else _for_one)(session, net, seen.copy(), most)

            def work(_: Job) -> Chart:
                began = time.monotonic()
                chart = draw_up()
                following.rested_at = time.monotonic() + REST * (time.monotonic() - began)
                return chart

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


def selected_attackers(session: Session) -> Integers | None:
    """None if no selected enemy can come and attack, so that the question is about all that are known."""
    types = session.world.figures.types[session.world.units["kind"][session.enemies]]
    return session.enemies if ((types["speed"] > 0) & (types["damage"] > 0)).any() else None


def _for_group(session: Session, net: Net, seen: Rect, most: int) -> Callable[[], Chart]:
    """It takes what it needs of the game now, and leaves the slow part to be called. So does `_for_one`."""
    defence = Defence.of(session.world, session.subjects, selected_attackers(session), WINDOW)
    bounds = Rect(defence.corner, (defence.terrain.width, defence.terrain.height))
    return lambda: Chart(*_twice(partial(rate_for_group, defence, net), bounds, seen, most), defence)


def _for_one(session: Session, net: Net, seen: Rect, most: int) -> Callable[[], Chart]:
    situation, kinds = Situation.of(session.world, session.team), session.world.units["kind"][session.movers]
    kind = int(np.bincount(kinds).argmax()) if len(kinds) else situation.usual_kind
    rate = partial(rate_ground, situation.without(session.movers), net, kind)
    bounds = Rect(0, 0, session.terrain.width, session.terrain.height)
    return lambda: Chart(*(maps := _twice(rate, bounds, seen, most)), kind, *_scale(*maps))


def _twice(
    rate: Callable[[range, range], SuitabilityMap], bounds: Rect, seen: Rect, most: int
) -> tuple[SuitabilityMap, SuitabilityMap]:
    """All of `bounds`, and the part in view if that can be rated more finely."""
    whole, part = (
        rate(*_spaced(bounds, most, bounds.topleft)),
        _spaced(seen.clip(bounds) or bounds, most, bounds.topleft),
    )
    return whole, whole if part[0].step == whole.columns.step else rate(*part)


def _spaced(cells: Rect, most: int, corner: Cell = (0, 0)) -> tuple[range, range]:
    """Columns and rows that cover the cells. They go in steps from `corner`, so panning does not make them shimmer."""
    step = math.ceil(math.sqrt(cells.width * cells.height / most))
    left, top = (edge - (edge - first) % step for edge, first in zip(cells.topleft, corner, strict=True))
    return range(left, cells.right, step), range(top, cells.bottom, step)


def _scale(*maps: SuitabilityMap) -> tuple[float, float]:
    """In tenths, so that the colours seldom shift."""
    values = np.concatenate([rated.suitability[np.isfinite(rated.suitability)] for rated in maps])
    if not len(values):
        return 0.0, 1.0
    low, high = np.quantile(values, (0.03, 0.995))
    low = min(max(math.ceil(low * 10) - 1, 0) / 10, 1 - MIN_SPAN)
    return low, max(math.ceil(high * 10) / 10, low + MIN_SPAN)
