"""`sandbox train`: a command for each kind of model."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import JobsOption, JsonOption, RosterOption, SetOption, parse_settings, print_json
from sandbox.cli.printing import print_table
from sandbox.cli.progress import progress_bars
from sandbox.tactics.errors import SandboxError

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


@command.command()
def suitability(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Scenarios or maps: files, or shipped names.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", help="Seed of the training.")] = 0,
    changes: SetOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="F.npz", help="Save here, not where the window looks for the first map."
        ),
    ] = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a suitability net on the kills and deaths of team 0 or, with inputs=group, on whole drills.

    The settings are inputs (paper, sight, battle or group), samples, rounds, nets, trials, mirror and invented.
    """
    from dataclasses import asdict

    from sandbox.advisers.suitability.nets import own_net_path
    from sandbox.content import open_scenario
    from sandbox.lab.suitability.report import summary, validation_table
    from sandbox.lab.suitability.training import Recipe, train_suitability

    recipe, stages = Recipe(seed=seed).changed(parse_settings(changes)), [open_scenario(name) for name in scenarios]
    if output and (output.is_dir() or output.suffix.lower() != ".npz"):
        raise SandboxError(f"{output}: name a file that ends with .npz")
    with progress_bars() as watch:
        net = train_suitability(*stages, jobs=jobs, watch=watch, **asdict(recipe))
    path = output or own_net_path(stages[0], net.inputs)
    net.save(path)
    if as_json:
        print_json({"file": str(path), **net.recipe})
    else:
        print_table(validation_table(net))
        print(f"\n{summary(net)}\nSaved {path}")
