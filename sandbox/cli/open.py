"""`sandbox [FILE]`."""

from typing import Annotated

import typer

from sandbox.cli import options


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A scenario, map or replay, or the CSV file of a roster or a sweep.")
    ] = "welcome",
    seed: Annotated[int | None, typer.Option(metavar="N", help="The game's seed; by default 0.")] = None,
    changes: options.SetOption = None,
    row: Annotated[int | None, typer.Option(metavar="N", help="Which game of a sweep; by default the first.")] = None,
    blocked: options.BlockedOption = "",
    plugins: options.PluginOption = None,
) -> None:
    """Open the window."""
    from sandbox.app.launch import open_window

    open_window(file, blocked, seed=seed, settings=options.parse_settings(changes), row=row)
