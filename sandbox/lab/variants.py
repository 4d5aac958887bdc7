"""A game played again from its start, with the same seed and orders, under other settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from sandbox.advisers.commanders import start_game
from sandbox.content.scenario import Scenario
from sandbox.content.settings import FlockSettings
from sandbox.lab.changes import changed, typed
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.settings import Value
from sandbox.world.game import Entry, Game, ticks_in
from sandbox.world.orders import Attack, Move, Place, Stop, Tune

_LEAD_IN_TICKS = ticks_in(1)


class Variant(NamedTuple):
    settings: Mapping[str, Value]
    """Flock settings that one team keeps, whatever the player's orders say."""
    changes: Mapping[str, Value] = MappingProxyType({})
    """Any keys of `--set`. A flock setting among them counts as one of `settings`."""

    @property
    def label(self) -> str:
        words = [
            f"{'SEW' if key == 'sew' else key} {('off', 'on')[value] if isinstance(value, bool) else value}"
            for key, value in {**self.settings, **self.changes}.items()
        ]
        return ", ".join(word.removesuffix(".0") for word in words) or "as played"

    def with_changes(self, text: str, scenario: Scenario) -> "Variant":
        """From text such as "falloff=linear, seconds=60"."""
        pairs = [item.partition("=") for item in text.split(",") if item.strip()]
        if not all(key.strip() and value.strip() for key, _, value in pairs):
            raise SandboxError("Write KEY=VALUE, with commas between them, such as falloff=linear.")
        changes = {key.strip().casefold(): typed(value.strip()) for key, _, value in pairs}
        changed(scenario, changes)
        return self._replace(changes=changes)


def start_variant(
    scenario: Scenario,
    seed: int,
    orders: Sequence[Entry],
    teams: Sequence[int],
    team: int,
    variant: Variant,
    progress: Callable[[float], object] = lambda share: None,
) -> Game:
    """`teams` has each unit's team. If nothing moves until the first order, the game starts just before that."""
    every = {**variant.settings, **variant.changes}
    kept = {key: value for key, value in every.items() if key in FlockSettings.declarations()}
    scenario = changed(scenario, {key: value for key, value in every.items() if key not in kept})
    groups = [
        replace(group, settings={**group.settings, **kept}) if group.team == team else group
        for group in scenario.groups
    ]
    game = start_game(replace(scenario, groups=tuple(groups)), seed)
    entries = []
    for tick, order in orders:
        if isinstance(order, Move | Attack | Stop | Tune | Place) and _team_of(order, teams) in (team, None):
            order = replace(order, settings={**order.settings, **kept})
        entries.append((tick, order))
    game.follow(entries)
    if not (scenario.orders or scenario.commanders):
        first = next((tick for tick, order in orders if isinstance(order, Move | Attack | Place)), 0)
        game.advance_to(first - _LEAD_IN_TICKS, progress)
    return game


def _team_of(order: Move | Attack | Stop | Tune | Place, teams: Sequence[int]) -> int | None:
    return (
        order.team
        if isinstance(order, Place)
        else next((teams[unit] for unit in order.units if unit < len(teams)), None)
    )
