"""Opening anything that holds a game: a scenario, a map, a roster's spreadsheet, a replay or a row of a sweep."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from sandbox.advisers.commanders import make_commander, start_game, train_for
from sandbox.content import open_scenario
from sandbox.content.files import within
from sandbox.content.roster_file import is_roster_sheet
from sandbox.content.scenario import Scenario
from sandbox.lab.changes import edited, with_commanders_ready
from sandbox.lab.running import seeds_from
from sandbox.lab.sweep_plan import is_sweep, load_row
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.game import Game
from sandbox.world.replay import Replay, is_replay, load_replay


def started(replay: Replay, watch: Watcher = unwatched) -> Game:
    """A replay's game at its start. `watch` hears of any model that must be trained first."""
    with suppress(SandboxError):  # A commander that cannot be made repeats its recorded orders.
        train_for(replay.scenario, watch)
    return replay.start(make_commander)


def open_game(
    name: str | Path,
    blocked: str = "",
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
    row: int | None = None,
    ready: Callable[[Scenario], object] = lambda scenario: None,
    watch: Watcher = unwatched,
) -> Game:
    """A game at its start. `ready` gets the scenario once it has been read, before the engine is first used."""
    path = Path(name)
    rows = is_sweep(path) and not (path.is_file() and is_roster_sheet(path))
    if row is not None and not rows:
        raise SandboxError(f"{name}: --row goes with the CSV file of a sweep")
    if not rows and not is_replay(path):
        scenario, [seed] = edited(open_scenario(name, blocked), settings or {}), seeds_from(seed or 0, 1)
        ready(scenario)
        return start_game(with_commanders_ready(scenario, watch), seed)
    if blocked or settings or seed is not None:
        raise SandboxError(f"{name}: a replay or a sweep has its own map, seed and settings")
    replay = load_row(path, row, watch) if rows else load_replay(path)
    ready(replay.scenario)
    with within(path):
        return started(replay, watch)
