"""`sandbox [FILE]`."""

from typing import Annotated

import typer

from sandbox.cli.options import BlockedOption


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A scenario, map or replay.")] = "welcome",
    blocked: BlockedOption = "",
) -> None:
    """Open the window."""
    from sandbox.app.launch import open_window

    open_window(file, blocked)
