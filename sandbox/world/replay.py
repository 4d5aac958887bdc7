"""Replays: a scenario, a seed and the orders given, in one JSON file that needs no other.

Every later release must open what is written here. Add keys with defaults; never rename or remove one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from sandbox.content import validation
from sandbox.content.documents import Document
from sandbox.content.files import within
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.content.scenario_file import scenario_from_data, scenario_to_data
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.influence import FALLOFFS
from sandbox.world.game import Commander, Entry, Game, TakeOver
from sandbox.world.orders import Act, Attack, Configure, Move, Order, Place, Remove, Stop, Tune
from sandbox.world.records import TICKS_PER_SECOND
from sandbox.world.replay_fallbacks import Curve, RecordedCommander, curves_of, fall_back_on_curves

DOCUMENT = Document("replay", 2)
SUFFIX = ".replay"
MAX_TICKS = 7 * 24 * 3600 * TICKS_PER_SECOND
DRIFTED = "no longer plays out as recorded: it was made with another version or plug-in, or has been edited"
ORDERS: dict[str, type] = {
    "move": Move,
    "attack": Attack,
    "act": Act,
    "stop": Stop,
    "tune": Tune,
    "configure": Configure,
    "place": Place,
    "remove": Remove,
    "take_over": TakeOver,
}
"""By their names in the file, which stay if a class is renamed."""
_NAMES = {kind: name for name, kind in ORDERS.items()}
Seed = Annotated[int, Field(strict=True, ge=0)]
_Ticks = Annotated[int, Field(strict=True, ge=0, le=MAX_TICKS)]


@dataclass(frozen=True)
class Replay:
    scenario: Scenario
    seed: int
    ticks: int
    state_hash: str
    orders: list[Entry]
    decisions: Mapping[int, list[tuple[int, Order]]]
    """The commanders' orders, by team."""

    def start(self, make_commander: Callable[[CommanderSpec, Scenario, int], Commander]) -> Game:
        """A game at time 0 that follows the recording. A commander that cannot be made repeats its orders."""
        commanders: list[Commander] = []
        for spec in self.scenario.commanders:
            try:
                commanders.append(make_commander(spec, self.scenario, self.seed))
            except SandboxError:
                commanders.append(RecordedCommander(spec.team, self.decisions.get(spec.team, ())))
        game = Game(self.scenario, self.seed, commanders)
        game.follow(self.orders)
        game.recorded_end = self.ticks, self.state_hash
        return game


def save_replay(game: Game, path: Path) -> None:
    """Record a game from its start to where it now stands."""
    data: validation.Table = {"seed": game.seed, "ticks": game.world.tick, "state_hash": game.world.state_hash()}
    data["orders"] = [_to_table(tick, order) for tick, order in game.log]
    data["decisions"] = {}
    for team, tick, order in game.decisions:
        data["decisions"].setdefault(team, []).append(_to_table(tick, order))
    data["falloffs"] = {name: list(map(vars, curves_of(name, game.world))) for name in _own_falloffs(game)}
    DOCUMENT.save(path, data | {"scenario": scenario_to_data(game.scenario)})


def _to_table(tick: int, order: Order | TakeOver) -> validation.Table:
    return {"tick": tick, "order": _NAMES[type(order)]} | validation.to_table(order, defaults=True)


def _own_falloffs(game: Game) -> list[str]:
    """Those that the game has used and that we do not ship."""
    changes = [order.settings for *_, order in (*game.log, *game.decisions) if isinstance(order, Configure)]
    used = {game.scenario.settings.falloff, *(str(value).casefold() for each in changes for value in each.values())}
    return sorted(
        name
        for name in used & FALLOFFS.keys()
        if getattr(FALLOFFS[name], "__module__", "") != "sandbox.tactics.influence"
    )


def load_replay(path: Path) -> Replay:
    with within(path):
        data = DOCUMENT.load(path)
        facts = {"seed": Seed, "ticks": _Ticks, "state_hash": str}
        seed, ticks, state_hash = (validation.checked(kind, data.get(key), key) for key, kind in facts.items())
        for name, curves in validation.checked(dict[str, list[Curve]], data.get("falloffs", {}), "falloffs").items():
            fall_back_on_curves(name, curves)
        with within("scenario"):
            scenario = scenario_from_data(data.get("scenario", {}))
        by_team = validation.checked(dict[int, Any], data.get("decisions", {}), "decisions")
        decisions = {team: _entries(entries, f"team {team}'s order") for team, entries in by_team.items()}
        return Replay(scenario, seed, ticks, state_hash, _entries(data.get("orders", []), "order"), decisions)


def _entries(listed: object, label: str) -> list[Any]:
    entries: list[Entry] = []
    for number, table in enumerate(validation.checked(list[validation.Table], listed, f"{label}s"), 1):
        with within(f"{label} {number}"):
            tick, name = validation.checked(_Ticks, table.pop("tick", None), "tick"), str(table.pop("order", ""))
            if name not in ORDERS:
                raise unknown("order", name, ORDERS)
            if entries and tick < entries[-1][0]:
                raise SandboxError("it is earlier than the order before it")
            for key in table.keys() & {"units", "targets"} if name not in ("place", "act") else ():
                validation.checked(list[validation.Count], table[key], key)
            entries.append((tick, validation.to_record(ORDERS[name], table)))
    return entries


def plays_as_recorded(game: Game, progress: Callable[[float], object] = lambda share: None) -> bool:
    """Play a replay's game to the end of its recording."""
    assert game.recorded_end is not None
    tick, state_hash = game.recorded_end
    game.advance_to(tick, progress)
    return game.world.state_hash() == state_hash


def is_replay(path: Path) -> bool:
    """A recording may have any name."""
    return path.is_file() and (path.suffix.lower() == SUFFIX or DOCUMENT.begins(path))
