"""Printing tables and the results of games."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain
from typing import TYPE_CHECKING

from sandbox.cli.options import print_json

if TYPE_CHECKING:
    from sandbox.lab.findings import Table
    from sandbox.lab.running import Result

_WIDTH_IN_A_LOG = 200


def print_notices(*lists: Iterable[str]) -> None:
    """On standard error, so that they never mix with JSON."""
    for notice in dict.fromkeys(chain(*lists)):
        print(f"sandbox: {notice}", file=sys.stderr)


def print_table(table: "Table", numbers: bool = False) -> None:
    """With `numbers`, every column but the first is aligned to the right."""
    import rich.box
    import rich.table
    from rich.console import Console

    from sandbox.lab.findings import shown

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_LOG
    printed = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for place, column in enumerate(table.columns):
        printed.add_column(column, overflow="fold", justify="right" if numbers and place else "left")
    for row in table.rows:
        printed.add_row(*map(shown, row))
    console.print(printed)


def print_results(results: Sequence["Result"], as_json: bool, **facts: object) -> None:
    """`facts` are further keys for the JSON object."""
    if as_json:
        print_json({"games": [asdict(result) for result in results]} | facts)
        return
    print(*map(described, results), sep="\n")
    winners = list(map(_winner, results))
    if len(results) > 1:
        tally = [f"{winner} {count:,} ({count / len(results):.0%})" for winner, count in Counter(winners).most_common()]
        print(f"\nOf {len(results):,} games: {', '.join(tally)}.")


def described(result: "Result", how: str = "") -> str:
    """A game in a line. `how` follows its seed."""
    left = ", ".join(f"{count:,} of team {team}" for team, count in result.survivors.items()) or "none"
    score = f" Score: {' to '.join(map(str, result.score.values()))}." if result.score else ""
    ending = f"{_winner(result)} after {result.seconds:g} s; {result.reason}"
    return f"Seed {result.seed}{how}: {ending}.{score} Survivors: {left}."


def _winner(result: "Result") -> str:
    return "no winner" if result.winner is None else f"team {result.winner} wins"
