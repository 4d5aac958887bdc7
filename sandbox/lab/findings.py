"""What an experiment is given, and what it hands back."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from sandbox.lab.batch import Result, each_result
from sandbox.lab.intervals import Estimate
from sandbox.lab.running import seeds_from
from sandbox.tactics.progress import Watcher, unwatched

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = Mapping[str, Any]
BASELINE_GAMES = 100
"""For a condition that the papers do not have."""


@dataclass(frozen=True)
class Bench:
    """The size of a run, its seeds and its workers."""

    games: int | None = None
    """Games a condition, or None for the published sizes."""
    seed: int = 0
    jobs: int | None = None
    watch: Watcher = unwatched

    def seeds(self, published: int) -> range:
        """The seeds of a condition that the paper plays `published` times."""
        return seeds_from(self.seed, published if self.games is None else self.games)

    def repeats(self, published: int) -> range:
        """Like `seeds`, for trainings and for conditions of our own: `games` may shorten it, but never lengthens it."""
        return self.seeds(published)[:published]

    def each(self, text: str, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> list[Result]:
        """`function(*call)` for each call, in order, on all workers, under a progress bar named `text`."""
        return list(each_result(function, calls, self.jobs, self.watch, text))


class Baseline(NamedTuple):
    """What something far simpler than the paper's method scores, on the same measure."""

    name: str
    measured: Estimate


@dataclass(frozen=True)
class Claim:
    """A published result, ours, and the band in which ours reproduces it."""

    id: str
    text: str
    published: float
    measured: Estimate
    baseline: Baseline
    low: float = -math.inf
    high: float = math.inf
    is_share: bool = True
    """Its figures run from 0 to 1, and are shown as percentages."""
    wording: str = ""
    """The paper's words, such as "nearly all", where it prints no figure."""
    also: Mapping[str, bool] = field(default_factory=dict)
    """Further conditions, such as "p below 0.05", and whether each is met."""
    why: str = ""
    """A known reason for a miss, which is shown only with one."""

    @property
    def holds(self) -> bool:
        return bool(self.low <= self.measured.value <= self.high and all(self.also.values()))

    @property
    def differs(self) -> bool:
        """Whether the paper prints a figure, and it lies outside our interval."""
        _, low, high = (round(each, 9) for each in self.measured)
        return not self.wording and (self.published < low or self.published > high)

    @property
    def baseline_passes(self) -> bool:
        """If so, the band cannot tell the method from its baseline."""
        return bool(self.low <= self.baseline.measured.value <= self.high)

    def show(self, value: float) -> str:
        if math.isnan(value):
            return "none"
        return f"{round(100 * value, 2):g}%" if self.is_share else f"{round(value, 3):g}"

    @property
    def band(self) -> str:
        return ", ".join([self._range, *self.also])

    @property
    def _range(self) -> str:
        low, high = self.show(self.low), self.show(self.high)
        if math.isfinite(self.high - self.low):
            return f"{low} to {high}"
        return f"at most {high}" if self.low == -math.inf else f"at least {low}"

    @property
    def reason(self) -> str:
        """Why it does not hold; empty if it does."""
        if self.holds:
            return ""
        unmet = [] if self.low <= self.measured.value <= self.high else [self._range]
        unmet += [condition for condition, met in self.also.items() if not met]
        return f"We measured {self.show(self.measured.value)}. Not met: {', '.join(unmet)}. {self.why}".strip()


@dataclass(frozen=True)
class Table:
    """Cells are text or numbers. Format a number yourself to choose how it looks."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    printed: bool = False
    """It goes below the claims in the terminal too, and not only into the report."""


@dataclass(frozen=True)
class Plot:
    title: str
    draw: Callable[["Figure"], object]
    """Draws on an empty matplotlib figure. Only a report calls it, and it sets the style."""
    caption: str = ""
    size: tuple[float, float] = (8.0, 3.4)
    """Inches."""


@dataclass(frozen=True)
class Findings:
    title: str
    method: str
    """A few sentences on what was played and measured, with the scenarios to open."""
    claims: Sequence[Claim]
    rows: Sequence[Row]
    """One for each game or training, with its seed. They become the CSV file."""
    exhibits: Sequence[Table | Plot] = ()
    caveats: Sequence[str] = ()
    """What a reader should know before trusting the claims, with the figures of this run."""


def shown(cell: object) -> str:
    """A table's cell as text.

    >>> shown(0.123456), shown(15850.25), shown(None)
    ('0.1235', '15850', '')
    """
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.0f}" if abs(cell) >= 1000 else f"{cell:.4g}"
    return "" if cell is None else str(cell)
