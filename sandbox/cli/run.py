"""`sandbox run`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox.cli import options
from sandbox.cli.progress import progress_bars

if TYPE_CHECKING:
    from sandbox.lab.running import Result


def command(
    scenario: options.ScenarioArgument,
    seed: options.SeedOption = 0,
    games: Annotated[int, typer.Option(metavar="N", help="Games to play.")] = 1,
    changes: options.SetOption = None,
    trace: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write each unit's state at each tick.")] = None,
    jobs: options.JobsOption = None,
    blocked: options.BlockedOption = "",
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a scenario without a window."""
    from sandbox.advisers.commanders import start_game
    from sandbox.content import open_scenario
    from sandbox.lab.running import prepared, result_of, run
    from sandbox.lab.trace import play_traced

    ready = prepared(open_scenario(scenario, blocked), options.parse_settings(changes))
    if trace:
        game = start_game(ready, seed)
        with trace.open("w", encoding="utf-8", newline="") as file:
            play_traced(game, file)
        results = [result_of(game)]
    else:
        with progress_bars() as watch:
            results = run(ready, seed=seed, games=games, jobs=jobs, watch=watch)
    print_results(results, as_json)


def print_results(results: Sequence["Result"], as_json: bool) -> None:
    if as_json:
        options.print_json({"games": [asdict(result) for result in results]})
        return
    for result in results:
        print(result)
