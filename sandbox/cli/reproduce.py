"""`sandbox reproduce`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_table
from sandbox.cli.progress import progress_bars


def command(
    names: Annotated[list[str] | None, typer.Argument(metavar="e1..e6|p2", help="By default, all.")] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="Games a condition; by default as published.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The first seed. No calibration used the default.")] = 5000,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="Write report.html and CSV files here.")
    ] = None,
    jobs: options.JobsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run the papers' experiments, and judge their claims."""
    from sandbox.content.files import save_atomically
    from sandbox.lab.claim_table import claim_data, claim_table
    from sandbox.lab.experiments import chosen, run_experiment
    from sandbox.lab.findings import Bench, Table
    from sandbox.lab.running import seeds_from
    from sandbox.lab.spreadsheet import to_csv

    wanted, findings = chosen(names or ()), {}
    seeds_from(seed, 1 if games is None else games)
    if output:
        output.mkdir(parents=True, exist_ok=True)
    with progress_bars() as watch:
        bench = Bench(games, seed, jobs, watch)
        for name in wanted:
            findings[name] = run_experiment(name, bench)
            if output:
                save_atomically(output / f"{name}.csv", to_csv(findings[name].rows))
    if output:
        from sandbox.lab.report import report

        save_atomically(output / "report.html", report(findings, bench))
    claims = [claim for found in findings.values() for claim in found.claims]
    tables = [
        each for found in findings.values() for each in found.exhibits if isinstance(each, Table) and each.printed
    ]
    if as_json:
        options.print_json({"claims": [claim_data(claim) for claim in claims], "tables": list(map(asdict, tables))})
    else:
        table = claim_table(claims)
        print_table(table)
        print(f"\n{table.title}.", *(f"{claim.id}: {claim.reason}" for claim in claims if not claim.holds), sep="\n")
        for table in tables:
            print(f"\n{table.title}. {table.caption}\n")
            print_table(table)
        if output:
            print(f"The report is {output / 'report.html'}")
