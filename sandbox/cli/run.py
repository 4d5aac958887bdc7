"""`sandbox run`."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox.cli import options
from sandbox.cli.printing import described, print_notices, print_results
from sandbox.cli.progress import progress_bars
from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from sandbox.lab.fairness import Fairness
    from sandbox.lab.running import Result

_SEEDS_TO_SWAP = 20


def command(
    scenario: options.ScenarioArgument,
    seed: options.SeedOption = 0,
    games: Annotated[int | None, typer.Option(metavar="N", help="Seeds to play: 1, or with --swap 20.")] = None,
    swap: Annotated[bool, typer.Option("--swap", help="Play each seed from both sides: is the level fair?")] = False,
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
    from sandbox.lab import fairness
    from sandbox.lab.batch import compile_engine, each_result
    from sandbox.lab.outputs import check_outputs, sources_of
    from sandbox.lab.running import play, prepared, result_of, run, seeds_from
    from sandbox.lab.trace import play_traced
    from sandbox.world.replay import is_replay, save_replay

    if is_replay(Path(scenario)):
        raise SandboxError(f"{scenario} is a replay; play it with `sandbox replay`")
    opened = open_scenario(scenario, blocked)
    games = (_SEEDS_TO_SWAP if swap else 1) if games is None else games
    seeds = seeds_from(seed, games)
    check_outputs(sources_of(opened), trace, record)
    print_notices(opened.terrain.notices, opened.roster.notices)
    with progress_bars() as watch:
        stage, results = fairness.contest_on(opened) if swap else opened, []
        ready = prepared(stage, options.parse_settings(changes), watch)
        if swap:
            ready, swapped = fairness.both_ways(ready)
        compile_engine(watch)
        if trace or record:
            game = start_game(ready, seed)
            play_traced(game, trace) if trace else game.play()
            if record:
                save_replay(game, record)
            results.append(result_of(game))
        if left := games - len(results):
            results += run(ready, seed=seed + len(results), games=left, jobs=jobs, watch=watch)
        if swap:
            played = each_result(partial(play, swapped), [(each,) for each in seeds], jobs, watch, "Changing sides")
            returns = [fairness.by_team(ready, result) for result in played]
    if swap:
        pairs = list(zip(results, returns, strict=True))
        winners = [(straight.winner, changed.winner) for straight, changed in pairs]
        _print_swapped(pairs, fairness.judge(fairness.two_teams(ready), winners), as_json)
    else:
        print_results(results, as_json)


def _print_swapped(pairs: Sequence[tuple["Result", "Result"]], found: "Fairness", as_json: bool) -> None:
    from sandbox.lab.claim_table import estimate_data

    if as_json:
        games = [asdict(result) | {"swapped": bool(place)} for pair in pairs for place, result in enumerate(pair)]
        options.print_json({"games": games} | vars(found) | {"first_side": estimate_data(found.first_side)})
        return
    for straight, swapped in pairs:
        print(described(straight), described(swapped, ", sides changed"), sep="\n")
    print(f"\nA side has the number of the team that starts there in the scenario.\n{found.verdict}")
