"""`sandbox train`: a command for each kind of model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox.cli.options import JsonOption, SetOption, parse_settings, print_json

if TYPE_CHECKING:
    from sandbox.advisers.counters.training import Stage, Watcher

RosterOption = Annotated[str, typer.Option("--roster", metavar="R", help="A roster file, or a shipped roster's name.")]
ModelOption = Annotated[
    str, typer.Option("--model", metavar="paper|battle", help="Judge by the damage table, or by simulated battles.")
]

command = typer.Typer(help="Train a model.", no_args_is_help=True, rich_markup_mode=None)


@command.callback()
def _group() -> None:
    """Train a model."""


@command.command()
def som(
    roster: RosterOption = "glest",
    model: ModelOption = "paper",
    seed: Annotated[int, typer.Option(metavar="N", help="Seed of the training.")] = 0,
    changes: SetOption = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="Save here, not where `counter` looks.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a roster's counter-group SOMs, one for each tech level.

    The settings are side, iterations, units and, for the battle model, battles.
    """
    from sandbox.advisers.counters import models
    from sandbox.content import load_roster
    from sandbox.content.model_files import own_models

    units, name, recipe = (
        load_roster(roster),
        model.casefold(),
        models.Recipe(seed=seed).changed(parse_settings(changes)),
    )
    with training_progress() as watch:
        trained = models.train(units, name, recipe, watch)
    path = models.save(trained, output or own_models(), units, name, recipe)
    if as_json:
        print_json({"file": str(path), "tech_levels": list(trained.lattices)})
    else:
        print(f"Saved {path}")


@contextmanager
def training_progress() -> Iterator["Watcher"]:
    """A bar on standard error for each stage of training; in a log, a line."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console, bars = Console(stderr=True), dict[str, TaskID]()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:

        def watch(stage: "Stage") -> None:
            if stage.text not in bars:
                bars[stage.text] = progress.add_task(stage.text, total=1)
                if progress.disable:
                    console.print(stage.text)
            progress.update(bars[stage.text], completed=stage.done)

        yield watch
