"""Printing tables and the results of games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from sandbox.cli.options import print_json

if TYPE_CHECKING:
    from sandbox.lab.findings import Table
    from sandbox.lab.running import Result

_WIDTH_IN_A_LOG = 200


def print_table(table: "Table") -> None:
    import rich.box
    import rich.table
    from rich.console import Console

    from sandbox.lab.findings import shown

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_LOG
    printed = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in table.columns:
        printed.add_column(column, overflow="fold")
    for row in table.rows:
        printed.add_row(*map(shown, row))
    console.print(printed)


def print_results(results: Sequence["Result"], as_json: bool, **facts: object) -> None:
    """`facts` are further keys for the JSON object."""
    if as_json:
        print_json({"games": [asdict(result) for result in results]} | facts)
        return
    winners = ["no winner" if result.winner is None else f"team {result.winner} wins" for result in results]
    for result, winner in zip(results, winners, strict=True):
        left = ", ".join(f"{count:,} of team {team}" for team, count in result.survivors.items()) or "none"
        score = f" Score: {' to '.join(map(str, result.score.values()))}." if result.score else ""
        print(f"Seed {result.seed}: {winner} after {result.seconds:g} s; {result.reason}.{score} Survivors: {left}.")
    if len(results) > 1:
        tally = [f"{winner} {count:,} ({count / len(results):.0%})" for winner, count in Counter(winners).most_common()]
        print(f"\nOf {len(results):,} games: {', '.join(tally)}.")
