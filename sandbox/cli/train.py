"""`sandbox train`: a command for each kind of model."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import JsonOption, SetOption, parse_settings, print_json
from sandbox.cli.progress import progress_bars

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
    with progress_bars() as watch:
        trained = models.train(units, name, recipe, watch)
    path = models.save(trained, output or own_models(), units, name, recipe)
    if as_json:
        print_json({"file": str(path), "tech_levels": list(trained.lattices)})
    else:
        print(f"Saved {path}")
