"""A sweep's rows in brief: a table and a plot, with a line for each combination of settings."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sandbox.lab.findings import Plot, Row, Table, shown
from sandbox.lab.intervals import Estimate, mean, share
from sandbox.lab.spreadsheet import cell
from sandbox.lab.sweep_sheet import are_alike, by_condition, varied

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_IN_LEGEND = 12


class Line(NamedTuple):
    settings: Mapping[str, Any]
    games: int
    measures: Mapping[str, Estimate]
    """`wins`, which is team 0's share, and the means of some of the rows' columns."""
    alike: bool
    """All its games ended the same."""

    @property
    def titled(self) -> dict[str, Estimate]:
        """The measures as people read them."""
        (_, wins), *means = self.measures.items()
        titled = {"Wins of team 0, %": Estimate(*(100 * each for each in wins))}
        return titled | {name.capitalize().replace("_", " of team "): estimate for name, estimate in means}


def summarise(rows: Sequence[Row]) -> list[Line]:
    averaged = [*(name for name in rows[0] if name.startswith(("survivors_", "score_"))), "seconds"]
    lines = []
    for games in by_condition(rows):
        measures = {"wins": share([game["winner"] == 0 for game in games])}
        for name in averaged:  # With few games, Student's interval would reach below zero.
            measures[name] = Estimate(*np.clip(mean([game[name] for game in games]), 0, None).tolist())
        if alike := are_alike(games):  # They count as one game.
            measures["wins"] = share([games[0]["winner"] == 0])
        lines.append(Line({key: games[0][key] for key in varied(rows)}, len(games), measures, alike))
    return lines


def summary_table(lines: Sequence[Line]) -> Table:
    def text(estimate: Estimate) -> str:
        value, low, high = (shown(round(each, 1)) for each in estimate)
        return f"{value} ({low} to {high})" if low != high else value

    def games(line: Line) -> str:
        return f"{line.games}, all alike" if line.alike else str(line.games)

    rows = [(*map(cell, line.settings.values()), games(line), *map(text, line.titled.values())) for line in lines]
    return Table("Means, with 95% intervals", (*lines[0].settings, "Games", *lines[0].titled), rows)


def summary_plot(lines: Sequence[Line], title: str) -> Plot:
    return Plot(title, partial(_draw, lines, title), size=(3.0 * len(lines[0].measures), 3.6))


def _draw(lines: Sequence[Line], title: str, figure: "Figure") -> None:
    """The key with the most values runs along x, and each combination of the others is a series."""
    values = {key: list({cell(line.settings[key]): None for line in lines}) for key in lines[0].settings}
    along = max(values, key=lambda key: len(values[key]), default="")
    ticks, series = values.get(along, [""]), dict[str, list[Line]]()
    for line in lines:
        others = [f"{key}={cell(value)}" for key, value in line.settings.items() if key != along and values[key][1:]]
        series.setdefault(", ".join(others), []).append(line)
    numeric = all(type(line.settings.get(along)) in (int, float) for line in lines)
    for axes, measure in zip(figure.subplots(1, len(lines[0].measures)), lines[0].titled, strict=True):
        for place, (name, members) in enumerate(series.items()):
            value, low, high = np.array([line.titled[measure] for line in members]).T
            x = np.arange(len(members)) + 0.25 * (place - (len(series) - 1) / 2) / len(series)
            errors = np.nan_to_num([value - low, high - value]).clip(0)
            axes.errorbar(x, value, errors, fmt="o-" if numeric else "o", capsize=3, label=name)
        axes.set(title=measure, xlabel=along, xlim=(-0.5, len(ticks) - 0.5))
        axes.set_xticks(range(len(ticks)), ticks, rotation=45 * (sum(map(len, ticks)) > 26))
    figure.axes[0].set_ylim(-4, 104)
    figure.suptitle(title)
    if 1 < len(series) <= _MAX_IN_LEGEND:
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
