"""`sandbox run`."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import print_results
from sandbox.cli.progress import progress_bars
from sandbox.tactics.errors import SandboxError


def command(
    scenario: options.ScenarioArgument,
    seed: options.SeedOption = 0,
    games: Annotated[int, typer.Option(metavar="N", help="Games to play.")] = 1,
    changes: options.SetOption = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Write each unit's state at each tick of the first game.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="F", help="Save the first game as a replay.")] = None,
    jobs: options.JobsOption = None,
    blocked: options.BlockedOption = "",
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a scenario without a window."""
    from sandbox.advisers.commanders import start_game
    from sandbox.content import open_scenario
    from sandbox.lab.batch import compile_engine
    from sandbox.lab.running import check_outputs, prepared, result_of, run, seeds_from
    from sandbox.lab.trace import play_traced
    from sandbox.world.replay import is_replay, save_replay

    if is_replay(Path(scenario)):
        raise SandboxError(f"{scenario} is a replay; play it with `sandbox replay`")
    opened = open_scenario(scenario, blocked)
    seeds_from(seed, games)
    check_outputs(opened, trace, record)
    with progress_bars() as watch:
        ready, results = prepared(opened, options.parse_settings(changes)), []
        compile_engine(watch)
        if trace or record:
            game = start_game(ready, seed)
            play_traced(game, trace) if trace else game.play()
            if record:
                save_replay(game, record)
            results.append(result_of(game))
        if left := games - len(results):
            results += run(ready, seed=seed + len(results), games=left, jobs=jobs, watch=watch)
    print_results(results, as_json)
