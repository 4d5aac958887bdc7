"""Playing a scenario without a window."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from sandbox.advisers.commanders import start_game
from sandbox.content.playable import Playable, opened
from sandbox.content.scenario import Scenario
from sandbox.lab.batch import checked_jobs, each_result
from sandbox.lab.changes import edited, with_commanders_ready
from sandbox.tactics import arguments as check
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.game import Game

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Result:
    """How a game ended. The mappings are by team."""

    seed: int
    seconds: float
    winner: int | None
    reason: str
    survivors: Mapping[int, int]
    hp: Mapping[int, float]
    score: Mapping[int, int]
    """Flags captured; empty in a game without flags."""
    state_hash: str


def result_of(game: Game) -> Result:
    world, survivors, outcome = game.world, game.world.survivors(), game.outcome
    hp = np.bincount(world.units["team"], world.units["hp"] * world.units["alive"])
    return Result(
        game.seed,
        world.seconds,
        outcome.winner if outcome else None,
        outcome.reason if outcome else "the game is not over",
        survivors,
        {team: float(f"{hp[team]:.8g}") for team in survivors},
        {team: int(world.score[team]) for team in survivors} if len(world.flags) else {},
        world.state_hash(),
    )


def play(scenario: Scenario, seed: int) -> Result:
    game = start_game(scenario, seed)
    game.play()
    return result_of(game)


def prepared(scenario: Playable, settings: Mapping[str, object] | None = None, watch: Watcher = unwatched) -> Scenario:
    """A scenario, opened if it is given by name, with the changes that `--set` would make and its models trained."""
    return with_commanders_ready(edited(opened(scenario), check.mapping("settings", settings)), watch)


def seeds_from(seed: int, games: int) -> range:
    games, first = check.whole("games", games, 1, MAX_GAMES), check.whole("seed", seed, 0)
    return range(first, first + games)


def run(
    scenario: Playable,
    *,
    seed: int = 0,
    games: int = 1,
    settings: Mapping[str, object] | None = None,
    jobs: int | None = None,
    watch: Watcher = unwatched,
) -> list[Result]:
    """Play a scenario to its end. Game k has the seed `seed + k`, and `settings` takes the keys of `--set`."""
    seeds, jobs, watch = seeds_from(seed, games), checked_jobs(jobs), check.function("watch", watch)
    play_it = partial(play, prepared(scenario, settings, watch))
    return list(each_result(play_it, [(each,) for each in seeds], jobs, watch))
