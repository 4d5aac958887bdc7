"""Marking replays. Each is played again from its orders, so nothing that a file claims about its result is trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from glob import glob
from pathlib import Path

from sandbox.content.scenario import Scenario
from sandbox.lab.batch import each_result
from sandbox.lab.changes import differences
from sandbox.lab.opening import started
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.replay import DRIFTED, SUFFIX, Replay, load_replay
from sandbox.world.victory import losses


@dataclass(frozen=True)
class Mark:
    file: str
    outcome: str
    """Team 0's: won, lost or unfinished. Or else: damaged, another scenario, against the rules, not as recorded."""
    losses: int | None = None
    """Team 0's. This and the next two are None for a replay that could not be marked."""
    time: float | None = None
    """Seconds until the game was decided, or the recording stopped."""
    stars: int | None = None
    seed: int | None = None
    note: str = ""


def replays_in(names: Sequence[Path]) -> list[Path]:
    """A folder stands for the replays in it. A pattern is expanded here, since the shells of Windows do not."""

    def meant(name: Path) -> list[Path]:
        if name.is_dir():
            if found := sorted(path for path in name.iterdir() if path.suffix.casefold() == SUFFIX):
                return found
            raise SandboxError(f"{name} is a folder with no {SUFFIX} files")
        return [name] if name.exists() else [Path(each) for each in sorted(glob(str(name)))] or [name]

    return list(dict.fromkeys(path for name in names for path in meant(name)))


def mark_all(
    paths: Sequence[Path], task: Scenario | None = None, jobs: int | None = None, watch: Watcher = unwatched
) -> Iterator[Mark]:
    """With no `task`, each is marked by the scenario that it holds."""
    first_with: dict[object, str] = {}
    for found, game in each_result(partial(_mark, task), [(path,) for path in paths], jobs, watch, "Marking"):
        original = first_with.setdefault(game, found.file) if game else found.file
        yield found if original == found.file else replace(found, note=f"{found.note}; the same game as {original}")


def _mark(task: Scenario | None, path: Path) -> tuple[Mark, str]:
    """The mark, and what tells this player's game from another's: nothing, if no order was given."""
    try:
        replay = load_replay(path)
        if task and (keys := differences(task, replay.scenario)):
            return Mark(str(path), "another scenario", note=f"it differs in {', '.join(keys)}"), ""
        # The task knows its folder, and so finds any net that its commanders name.
        found = _played(str(path), replace(replay, scenario=task or replay.scenario))
    except SandboxError as error:
        return Mark(str(path), "damaged", note=str(error).removeprefix(f"{path}: ")), ""
    return found, repr((replay.seed, replay.orders)) if replay.orders and found.stars is not None else ""


def _played(file: str, replay: Replay) -> Mark:
    game = started(replace(replay, orders=[]))
    for tick, order in replay.orders:
        if tick > replay.ticks:
            break
        game.advance(tick - game.world.tick)
        if why := game.forbidden(order):
            return Mark(file, "against the rules", seed=replay.seed, note=f"at {game.world.seconds:g} s: {why}")
        game.follow([(tick, order)])
    game.advance(replay.ticks - game.world.tick)
    if game.world.state_hash() != replay.state_hash:
        return Mark(file, "not as recorded", seed=replay.seed, note=f"it {DRIFTED}")
    if (end := game.outcome) is None:
        note = "the recording stops before the game is decided"
        return Mark(file, "unfinished", losses(game.world), game.world.seconds, 0, replay.seed, note)
    return Mark(file, "won" if end.winner == 0 else "lost", end.losses, end.seconds, end.stars, replay.seed, end.reason)
