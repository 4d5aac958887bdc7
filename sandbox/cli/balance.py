"""`sandbox balance`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_notices, print_table
from sandbox.cli.progress import progress_bars
from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from sandbox.advisers.balance import Balance
    from sandbox.lab.sweep_plan import Condition

_PICTURES = (".png", ".svg")


def command(
    roster: options.RosterOption = "glest",
    games: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Battles for each pair of types.")] = 4,
    seed: options.SeedOption = 0,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="unit.NAME.KEY=VALUE", help="Change a unit's figure.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="unit.NAME.KEY=A,B,C", help="Play it all again for each value.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="F.png", help="Draw it as a PNG or SVG picture.")
    ] = None,
    jobs: options.JobsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play every unit type against every other, at equal cost."""
    from sandbox.advisers.balance import measure_balance
    from sandbox.content.files import save_atomically
    from sandbox.content.roster_changes import changed_roster
    from sandbox.content.roster_file import load_roster
    from sandbox.lab import balance_report
    from sandbox.lab.batch import compile_engine, each_result
    from sandbox.lab.changes import typed
    from sandbox.lab.sweep_plan import checked_values, conditions_of, label

    options.parse_values(vary, changes)  # A key may be set or varied, but not both.
    units = changed_roster(load_roster(roster), options.parse_settings(changes))
    conditions = conditions_of(checked_values(options.parse_values(vary))) if vary else []
    rosters = {condition: changed_roster(units, dict(condition)) for condition in ((), *conditions)}
    if output and output.suffix.casefold() not in _PICTURES:
        raise SandboxError(f"{output}: the picture is a PNG or an SVG, so end its name with .png or .svg")
    if output and not output.parent.is_dir():
        raise SandboxError(f"cannot save {output}: there is no folder {output.parent}")
    with progress_bars() as watch:
        compile_engine(watch)

        def measured(condition: "Condition") -> "Balance":
            def told(text: str, share: float) -> None:
                watch(f"With {label(condition)}" if condition else text, share)

            return measure_balance(rosters[condition], games, seed, told, partial(each_result, jobs=jobs))

        balance, variants = measured(()), {condition: measured(condition) for condition in conditions}
    print_notices(units.notices, *(each.notices for each in (balance, *variants.values())))
    lines = balance_report.varied_lines(balance, variants) if variants else balance_report.lines_of(balance)
    if as_json:
        varied = [{"settings": {key: typed(value) for key, value in each}} | vars(variants[each]) for each in variants]
        options.print_json(vars(balance) | {"varied": varied})
    else:
        print_table(table := balance_report.balance_table(balance, balance_report.lines_of(balance)), numbers=True)
        print(f"\n{table.caption}", *balance_report.advice(balance), sep="\n")
        if variants:
            print()
            print_table(balance_report.balance_table(balance, lines), numbers=True)
    if output:
        from sandbox.lab.plotting import render

        plot = balance_report.balance_plot(balance, lines, f"Balance of {units.name}")
        save_atomically(output, render(plot, output.suffix[1:].casefold()))
        if not as_json:
            print(f"The picture is {output}")
