"""`sandbox replay`."""

from collections import Counter
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_results, print_table
from sandbox.cli.progress import progress_bars
from sandbox.tactics.errors import SandboxError


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="From `run --record` or the window; or a folder of them.")
    ],
    scenario: Annotated[str | None, typer.Option(metavar="S", help="The task that all must be games of.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="F.csv", help="Write the marks, a row a file.")
    ] = None,
    jobs: options.JobsOption = None,
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play recordings without a window, or mark a class's. Exits with 1 if any is not as recorded."""
    from sandbox.lab.marking import replays_in

    paths = replays_in(files)
    if scenario is None and output is None and paths == files[:1]:
        _play(paths[0], as_json)
    else:
        _mark(paths, scenario, output, jobs, as_json)


def _play(file: Path, as_json: bool) -> None:
    from sandbox.content.files import within
    from sandbox.lab.batch import compile_engine
    from sandbox.lab.opening import started
    from sandbox.lab.running import result_of
    from sandbox.world.replay import DRIFTED, load_replay, plays_as_recorded

    replay = load_replay(file)
    with progress_bars() as watch, within(file):
        compile_engine(watch)
        game = started(replay, watch)
        faithful = plays_as_recorded(game, partial(watch, "Playing"))
    print_results([result_of(game)], as_json, as_recorded=faithful)
    if not faithful:
        typer.echo(f"sandbox: {file} {DRIFTED}", err=True)
        raise typer.Exit(1)


def _mark(paths: list[Path], scenario: str | None, output: Path | None, jobs: int | None, as_json: bool) -> None:
    from sandbox.content.files import save_atomically
    from sandbox.lab.batch import compile_engine
    from sandbox.lab.findings import Table
    from sandbox.lab.marking import mark_all
    from sandbox.lab.outputs import check_outputs, sources_of
    from sandbox.lab.running import prepared
    from sandbox.lab.spreadsheet import to_csv

    if not any(path.exists() for path in paths):
        raise SandboxError(f"{paths[0]}: no such file; check its name and folder")
    if output and output.suffix.casefold() != ".csv":
        raise SandboxError(f"{output}: marks are written as CSV; end the name with .csv")
    with progress_bars() as watch:
        task = None if scenario is None else prepared(scenario, watch=watch)
        check_outputs([*paths, *(sources_of(task) if task else ())], output)
        compile_engine(watch)
        marks = list(mark_all(paths, task, jobs, watch))
    rows = list(map(asdict, marks))
    if as_json:
        options.print_json({"marks": rows})
    else:
        print_table(Table("Marks", [key.capitalize() for key in rows[0]], list(map(astuple, marks))))
        tally = [f"{outcome} {count:,}" for outcome, count in Counter(mark.outcome for mark in marks).most_common()]
        print(f"\nOf {len(marks):,}: {', '.join(tally)}." + (f" The marks are in {output}." if output else ""))
    if output:
        save_atomically(output, to_csv(rows).encode(errors="backslashreplace"))
    if any(mark.stars is None for mark in marks):
        raise typer.Exit(1)
