"""Gathers the commands and runs one.

Each module of this package that defines `command`, a function or a `typer.Typer`, is the command of that name.
All are imported on every run, so each keeps its heavy imports inside its function.
"""

import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from sandbox import __version__
from sandbox.tactics.errors import SandboxError, unknown

_DEFAULT_COMMAND = "open"
_HELP_FLAGS = ("--help", "-h")
_BAD_INPUT = 2
_MISSPELLING_LIKENESS = 0.65


def _print_version(asked: bool) -> None:
    if asked:
        print(f"rts-sandbox {__version__}")
        raise typer.Exit


def _overview(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Group tactics for real-time strategy games.

    With no command, `sandbox [FILE]` opens the window on a scenario, map, replay, sweep or CSV roster.
    `sandbox open --help` has its options.
    """


def _commands() -> dict[str, Any]:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = {name: import_module(f"sandbox.cli.{name}") for name in names}
    return {name: module.command for name, module in modules.items() if hasattr(module, "command")}


def application() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": list(_HELP_FLAGS)},
    )
    app.callback()(_overview)
    for name, command in _commands().items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, hidden=name == _DEFAULT_COMMAND)(command)
    return app


def _with_command(arguments: Sequence[str]) -> list[str]:
    commands = list(_commands())
    if arguments and arguments[0] in (*commands, *_HELP_FLAGS, "--version"):
        return list(arguments)
    if arguments and arguments[0].isalpha() and not Path(arguments[0]).is_file():
        from sandbox.content import shipped

        close = get_close_matches(arguments[0].casefold(), commands, 1, _MISSPELLING_LIKENESS)
        if close and arguments[0].casefold() not in shipped.names("scenario") + shipped.names("map"):
            raise unknown("command", arguments[0], close)
    return [_DEFAULT_COMMAND, *arguments]


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line and exit."""
    # Our matrices are small: more threads gain nothing, and spin on the core that plays the ticks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a title may have letters that the console lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        application()(_with_command(sys.argv[1:] if arguments is None else arguments), prog_name="sandbox")
    except Exception as error:
        if (message := _message_for(error)) is None:
            raise
        print(f"sandbox: {message}", file=sys.stderr)
        sys.exit(_BAD_INPUT)


def _message_for(error: Exception) -> str | None:
    """What the user can mend. None is a fault of ours, whose traceback is worth having."""
    plugins = sys.modules.get("sandbox.lab.plugins")  # If it was never imported, there is no plug-in to blame.
    if plugins and (blamed := plugins.blame(error)):
        return str(blamed)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, SandboxError | OSError) else None
