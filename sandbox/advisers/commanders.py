"""The kinds of computer commander, and starting a game with those that its scenario names."""

from collections.abc import Callable
from importlib import import_module

from sandbox.content.playable import Playable, opened
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import unknown
from sandbox.tactics.progress import Watcher
from sandbox.world.game import Commander, Game

Maker = Callable[[CommanderSpec, Scenario, int], Commander]
"""(the scenario's entry for this commander, the scenario, the game's seed) -> a commander."""

COMMANDERS: dict[str, Maker | str] = {
    "attacker": "suitability.attacker:Attacker",
    "defender": "suitability.defender:Defender",
    "opponent": "counters.opponent:Opponent",
}
"""Ours are "module:name" within `sandbox.advisers`, and are imported when first used."""


def register_commander(kind: str, maker: Maker) -> None:
    """Make `maker(spec, scenario, seed)` a `kind` that a scenario's `[[commander]]` may name."""
    COMMANDERS[check.text("kind", kind).casefold()] = check.function("maker", maker)


def make_commander(spec: CommanderSpec, scenario: Scenario, seed: int) -> Commander:
    maker = COMMANDERS.get(spec.kind.casefold())
    if maker is None:
        raise unknown("commander", spec.kind, COMMANDERS)
    if isinstance(maker, str):
        module, name = maker.split(":")
        return getattr(import_module(f"sandbox.advisers.{module}"), name)(spec, scenario, seed)
    return maker(spec, scenario, seed)


def train_for(scenario: Scenario, watch: Watcher) -> None:
    """With a new roster, the opponent's first use trains a model. This does it beforehand, with progress."""
    for spec in scenario.commanders:
        if spec.kind.casefold() == "opponent":
            import_module("sandbox.advisers.counters.opponent").train(spec, scenario, watch)


def start_game(scenario: Playable, seed: int = 0) -> Game:
    """A game at time 0, from a scenario, or its name, path or dict."""
    scenario, seed = opened(scenario), check.seed(seed)
    return Game(scenario, seed, [make_commander(spec, scenario, seed) for spec in scenario.commanders])
