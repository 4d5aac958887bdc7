"""`sandbox sweep`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_notices, print_table
from sandbox.cli.progress import progress_bars


def command(
    scenario: options.ScenarioArgument,
    games: Annotated[int, typer.Option(metavar="N", help="Games for each combination of values.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="F.csv", help="The rows; resumed if begun.")],
    vary: Annotated[list[str] | None, typer.Option(metavar="KEY=A,B,C", help="A key of --set, and values.")] = None,
    changes: options.SetOption = None,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    blocked: options.BlockedOption = "",
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Vary settings over many seeds, with a row for each game."""
    from sandbox.content import open_scenario
    from sandbox.content.files import save_atomically
    from sandbox.lab.sweeping import sweep

    values, opened = options.parse_values(vary, changes), open_scenario(scenario, blocked)
    print_notices(opened.terrain.notices, opened.roster.notices)
    try:
        with progress_bars() as watch:
            rows = sweep(
                opened, values, games=games, seed=seed, output=output, jobs=jobs, scheduler=scheduler, watch=watch
            )
    except KeyboardInterrupt:
        print(f"sandbox: stopped. {output} keeps the finished rows, and the same command resumes.", file=sys.stderr)
        raise
    from sandbox.lab.claim_table import estimate_data
    from sandbox.lab.plotting import render
    from sandbox.lab.sweep_summary import summarise, summary_plot, summary_table

    lines, plot = summarise(rows), output.with_suffix(".sweep.png")
    save_atomically(plot, render(summary_plot(lines, opened.title or Path(scenario).stem), "png"))
    if as_json:
        summary = [
            {"settings": line.settings, "games": line.games, "alike": line.alike}
            | {name: estimate_data(each) for name, each in line.measures.items()}
            for line in lines
        ]
        options.print_json({"file": str(output), "plot": str(plot), "rows": len(rows), "summary": summary})
        return
    print_table(table := summary_table(lines))
    print(f"\n{table.title}. The {len(rows):,} rows are in {output}, and the plot in {plot}.")
    print(f'To watch one: sandbox "{output}" --row N', *(f'--plugin "{path}"' for path in plugins or ()))
