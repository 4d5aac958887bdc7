"""Opening anything that holds a game: a scenario, a map, a replay or a row of a sweep."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sandbox.advisers.commanders import make_commander, start_game, train_for
from sandbox.content import open_scenario
from sandbox.content.files import within
from sandbox.content.scenario import Scenario
from sandbox.lab.changes import changed
from sandbox.lab.running import seeds_from
from sandbox.lab.sweep_plan import is_sweep, load_row
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.game import Game
from sandbox.world.replay import Replay, is_replay, load_replay


def open_replay(path: Path) -> Game:
    return _start(load_replay(path), path, lambda _: None)


def _start(replay: Replay, path: Path, ready: Callable[[Scenario], object]) -> Game:
    ready(replay.scenario)
    with within(path):
        return replay.start(make_commander)


def open_game(
    name: str | Path,
    blocked: str = "",
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
    row: int | None = None,
    ready: Callable[[Scenario], object] = lambda _: None,
    watch: Watcher = unwatched,
) -> Game:
    """A game at its start. `ready` gets the scenario once the file has been read, before the engine is first used."""
    path = Path(name)
    if row is not None and not is_sweep(path):
        raise SandboxError(f"{name}: --row goes with the CSV file of a sweep")
    if not is_sweep(path) and not is_replay(path):
        scenario, [seed] = changed(open_scenario(name, blocked), settings or {}), seeds_from(seed or 0, 1)
        ready(scenario)
        train_for(scenario, watch)
        return start_game(scenario, seed)
    if blocked or settings or seed is not None:
        raise SandboxError(f"{name}: a replay or a sweep has its own map, seed and settings")
    return _start(load_row(path, row) if is_sweep(path) else load_replay(path), path, ready)
