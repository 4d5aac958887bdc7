"""A roster's balance as a table and as a picture."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sandbox.advisers.balance import Balance
from sandbox.lab.findings import Plot, Table
from sandbox.lab.sweep_plan import Condition, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANING = "The share of its HP that the row's army has left, less the column's, at equal cost. Above 0, the row wins."
_MAX_WITH_FIGURES = 24
_MAX_INCHES = 30.0


class Line(NamedTuple):
    """How one type fares."""

    label: str
    outcomes: list[float]
    """Against each column's type. NaN where there was no battle."""
    share: float
    """Of the mix that cannot be exploited."""
    worthless: bool

    @property
    def standing(self) -> str:
        return "never" if self.worthless else f"{self.share:.0%}"


def lines_of(balance: Balance) -> list[Line]:
    return [_line(balance, name, balance.types, f"{row + 1} {name}") for row, name in enumerate(balance.types)]


def varied_lines(balance: Balance, variants: Mapping[Condition, Balance]) -> list[Line]:
    """A line for each type whose figures were varied, under each combination of values."""
    keys = [key for condition in variants for key, _ in condition]
    names = [name for name in balance.types if any(key.startswith(f"unit.{name.casefold()}.") for key in keys)]

    def titled(name: str, condition: Condition) -> str:
        return f"{name}, " + label(condition).replace(f"unit.{name.casefold()}.", "").replace("unit.", "")

    return [
        _line(variant, name, balance.types, titled(name, condition))
        for name in names or balance.types
        for condition, variant in variants.items()
    ]


def _line(balance: Balance, name: str, columns: Sequence[str], title: str) -> Line:
    """A change of cost or speed can take a type out of a variant."""
    rows = {each: row for row, each in enumerate(balance.types)}
    if name not in rows:
        return Line(title, [np.nan] * len(columns), 0, False)
    outcomes = [balance.table[rows[name], rows[each]] if each in rows.keys() - {name} else np.nan for each in columns]
    return Line(title, outcomes, balance.mix[rows[name]], name in balance.never_worth_buying)


def balance_table(balance: Balance, lines: Sequence[Line]) -> Table:
    """Columns go by number, so that a dozen types fit a terminal. Outcomes are in per cent for the same reason."""
    columns = ("Type", *(str(column + 1) for column in range(len(balance.types))), "Buy")
    rows = [(line.label, *map(_points, line.outcomes), line.standing) for line in lines]
    return Table("Balance", columns, rows, f"In per cent. {MEANING}")


def advice(balance: Balance) -> list[str]:
    shares = [f"{balance.types[row]} {balance.mix[row]:.0%}" for row in np.argsort(-balance.mix) if balance.mix[row]]
    return [
        f"The mix that cannot be exploited: {', '.join(shares)}.",
        f"Never worth buying: {', '.join(balance.never_worth_buying)}. Whatever the enemy has, others do as well."
        if balance.never_worth_buying
        else "Every type is worth buying against something.",
    ]


def balance_plot(balance: Balance, lines: Sequence[Line], title: str) -> Plot:
    width, height = (min(2.4 + 0.42 * len(each), _MAX_INCHES) for each in (balance.types, lines))
    return Plot(title, partial(_draw, balance.types, lines, title), size=(max(width + 2.6, 7.0), height))


def _points(outcome: float) -> str:
    return "." if np.isnan(outcome) else f"{round(100 * outcome):+}".replace("+0", "0")


def _draw(types: Sequence[str], lines: Sequence[Line], title: str, figure: "Figure") -> None:
    from matplotlib.ticker import PercentFormatter

    grid, bars = figure.subplots(1, 2, sharey=True, width_ratios=(max(len(types), 6), 3.5))
    table, shares = np.array([line.outcomes for line in lines]), [line.share for line in lines]
    grid.imshow(table, cmap="RdBu", vmin=-1.15, vmax=1.15, aspect="auto")
    names = [f"{column + 1} {name}".replace("_", " ") for column, name in enumerate(types)]
    grid.set_xticks(range(len(types)), names, rotation=45, ha="right", rotation_mode="anchor")
    grid.set_yticks(range(len(lines)), [line.label.replace("_", " ") for line in lines])
    grid.set_title("Row against column at equal cost: blue wins")
    for (row, column), outcome in np.ndenumerate(table) if len(types) <= _MAX_WITH_FIGURES else ():
        if not np.isnan(outcome):
            colour = "white" if abs(outcome) > 0.65 else "black"
            grid.text(column, row, _points(outcome), ha="center", va="center", color=colour, fontsize=8)
    labels = ["never worth buying" if line.worthless else line.standing if line.share else "" for line in lines]
    bars.bar_label(bars.barh(range(len(lines)), shares), labels, padding=3, fontsize=8)
    bars.set(title="Share of the mix that\ncannot be exploited", xlim=(0, 1.3 * max(*shares, 0.1)))
    bars.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    bars.tick_params(left=False)
    figure.suptitle(title)
    figure.supxlabel("Figures: the per cent of its HP that the row has left, less the column's.", fontsize=8)
