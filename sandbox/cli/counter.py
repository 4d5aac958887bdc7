"""`sandbox counter`."""

import shlex
import sys
from typing import Annotated

import typer

from sandbox.cli.options import JsonOption, PluginOption, RosterOption, parse_counts, print_json
from sandbox.cli.progress import progress_bars
from sandbox.cli.train import ModelOption


def command(
    enemy: Annotated[list[str], typer.Argument(metavar="TYPE=N...", help="The enemy, such as archer=7 horseman=3.")],
    roster: RosterOption = "glest",
    tech_level: Annotated[int | None, typer.Option(metavar="N", help="Use only the types of this level.")] = None,
    size: Annotated[int | None, typer.Option(metavar="N", help="Units to send; by default as many as it has.")] = None,
    have: Annotated[list[str] | None, typer.Option(metavar="TYPE=N", help="Use only these units.")] = None,
    budget: Annotated[float | None, typer.Option(metavar="COST", help="Send as many as this buys.")] = None,
    model: ModelOption = "paper",
    plugins: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose a counter-group."""
    from sandbox.advisers.counters.adviser import Counters
    from sandbox.advisers.counters.figures import flies, spoken, to_counts
    from sandbox.content import load_roster

    units, theirs, stock = load_roster(roster), parse_counts(enemy), parse_counts(have) if have else None
    to_counts(units, theirs | (stock or {}))  # A misspelt type is reported before any training.
    with progress_bars() as watch:
        counters = Counters(units, model, watch=watch)
    if counters.stale:
        advice = f"sandbox train som --roster {shlex.quote(roster)} --model battle"
        print(f"This model learned under older rules of battle. To train it again: {advice}", file=sys.stderr)
    best, ground = (
        counters.propose(theirs, size=size, budget=budget, have=stock, tech_level=tech_level, ground_only=ground_only)
        for ground_only in (False, True)
    )
    if as_json:
        facts = {"group": best.group, "cost": best.cost, "score": best.score, "reason": best.reason}
        facts |= best.odds._asdict() if best.odds else {}
        print_json(facts | {"ground_only": ground.group})
        return
    if best.group:
        print(f"{spoken(best.group)} (cost {best.cost:g})")
    print(best.reason)
    if flies(units, best.group) and ground.group:
        print(f"\nOn the ground: {spoken(ground.group)} (cost {ground.cost:g})\n{ground.reason}")
