"""`sandbox replay`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_results
from sandbox.cli.progress import progress_bars


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `run --record`, or saved in the window.")],
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a recording without a window. Exits with 1 if it no longer plays out as recorded."""
    from sandbox.lab.batch import compile_engine
    from sandbox.lab.opening import open_replay
    from sandbox.lab.running import result_of
    from sandbox.world.replay import DRIFTED, plays_as_recorded

    with progress_bars() as watch:
        compile_engine(watch)
        game = open_replay(file)
        faithful = plays_as_recorded(game, partial(watch, "Playing"))
    print_results([result_of(game)], as_json, as_recorded=faithful)
    if not faithful:
        typer.echo(f"sandbox: {file} {DRIFTED}", err=True)
        raise typer.Exit(1)
