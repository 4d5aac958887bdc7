"""Playing a scenario without a window."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sandbox.advisers.commanders import start_game, train_for
from sandbox.content import open_scenario
from sandbox.content.scenario import Scenario
from sandbox.lab.batch import Watcher, each_result, unwatched
from sandbox.lab.changes import changed
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

MAX_GAMES = 1_000_000
_INPUT_ENDINGS = (".toml", ".txt", ".map", ".gbm", ".mgm", ".tmx", ".tmj", ".tsx", ".png", ".py")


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


def prepared(scenario: Scenario | str | Path, settings: Mapping[str, object] | None = None) -> Scenario:
    """A scenario, opened if it is given by name, with the changes that `--set` would make."""
    return changed(scenario if isinstance(scenario, Scenario) else open_scenario(scenario), settings or {})


def seeds_from(seed: int, games: int) -> range:
    if not 1 <= games <= MAX_GAMES:
        raise SandboxError(f"the number of games must be from 1 to {MAX_GAMES:,}, not {games:,}")
    if not 0 <= seed < 2**63:
        raise SandboxError(f"the seed must be from 0 to 2^63 - 1, not {seed}")
    return range(seed, seed + games)


def check_outputs(scenario: Scenario, *outputs: Path | None) -> None:
    """Refuse, before any game is played, files that cannot be written or that something else needs."""
    taken = [path for path in (scenario.source, scenario.terrain.source, scenario.roster.source) if path]
    for path in filter(None, outputs):
        if path.resolve() in map(Path.resolve, taken):
            raise SandboxError(f"{path} is one of this run's own files; choose another name")
        if path.suffix.casefold() in _INPUT_ENDINGS and path.exists():
            raise SandboxError(f"{path} may be a scenario, roster, map or program; choose another name")
        if not path.parent.is_dir():
            raise SandboxError(f"cannot save {path}: there is no folder {path.parent}")
        taken.append(path)


def run(
    scenario: Scenario | str | Path,
    *,
    seed: int = 0,
    games: int = 1,
    settings: Mapping[str, object] | None = None,
    jobs: int | None = None,
    watch: Watcher = unwatched,
) -> list[Result]:
    """Play a scenario to its end. Game k has the seed `seed + k`, and `settings` takes the keys of `--set`."""
    ready = prepared(scenario, settings)
    train_for(ready, watch)
    return list(each_result(play, [(ready, each) for each in seeds_from(seed, games)], jobs, watch))
