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
    markdown: Annotated[
        Path | None, typer.Option(metavar="F.md", help="Write the claims into the marked part of this page.")
    ] = None,
    jobs: options.JobsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run the papers' experiments, and judge their claims."""
    from sandbox.content.files import save_atomically
    from sandbox.lab.batch import compile_engine
    from sandbox.lab.claim_table import caveats, claim_data, claim_table, claims_of
    from sandbox.lab.experiments import chosen, run_experiment
    from sandbox.lab.findings import Bench, Table
    from sandbox.lab.markdown import text_around, write_results
    from sandbox.lab.running import seeds_from
    from sandbox.lab.spreadsheet import to_csv

    wanted, findings = chosen(names or ()), {}
    seeds_from(seed, 1 if games is None else games)
    if output:
        output.mkdir(parents=True, exist_ok=True)
    if markdown:
        text_around(markdown)  # A page without the marks is refused before any game is played.
    with progress_bars() as watch:
        compile_engine(watch)
        bench = Bench(games, seed, jobs, watch)
        for name in wanted:
            findings[name] = run_experiment(name, bench)
            if output:
                save_atomically(output / f"{name}.csv", to_csv(findings[name].rows))
    if output:
        from sandbox.lab.report import report

        save_atomically(output / "report.html", report(findings, bench))
    if markdown:
        write_results(markdown, findings, bench)
    claims = claims_of(findings)
    tables = [
        each for found in findings.values() for each in found.exhibits if isinstance(each, Table) and each.printed
    ]
    if as_json:
        data = {"claims": list(map(claim_data, claims)), "tables": list(map(asdict, tables))}
        options.print_json(data | {"caveats": caveats(findings)})
    else:
        table = claim_table(claims)
        print_table(table)
        print(f"\n{table.title}.", *(f"- {caveat}" for caveat in caveats(findings)), sep="\n")
        for table in tables:
            print(f"\n{table.title}. {table.caption}\n")
            print_table(table)
        if output:
            print(f"The report is {output / 'report.html'}")
