"""The computer opponent. It recruits, defends its base, and attacks wherever it expects to win."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sandbox.advisers.counters import recruiting
from sandbox.advisers.counters.dispatch import Body, Sortie, army_of, body_of, cautious, enemy_groups
from sandbox.advisers.counters.judgement import ByCounters, ByStrength
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.search import Integers
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.flocks import Flock
from sandbox.world.game import ticks_in
from sandbox.world.orders import Attack, Move, Order
from sandbox.world.records import NOBODY
from sandbox.world.spots import arrival_radius
from sandbox.world.world import World

KIND = "opponent"
REVIEW_SECONDS = 2
SUPPORT_SQUARE = 6
"""Cells: enemies about this near to each other would fight as one."""
HOME_RADIUS = 24.0
"""Cells from the base within which an enemy is met, whatever the odds."""


@dataclass(frozen=True)
class OpponentSettings(SettingGroup):
    flocking: bool = setting(True, "Flocking", "Its groups move as flocks. Off, each unit goes by itself")
    influence: bool = setting(True, "Influence", "It goes round danger. Off, it takes the shortest way")
    som: bool = setting(
        True, "SOM", "It recruits and sends counter-groups. Off, it goes by strength, whatever the types"
    )
    model: str = setting("battle", "Model", "What chooses its counter-groups: battle, paper or a registered objective")


class Opponent:
    def __init__(self, spec: CommanderSpec, scenario: Scenario, seed: int) -> None:
        self.team, self.settings = spec.team, OpponentSettings().changed(spec.settings)
        self._switches = {"flocking": self.settings.flocking, "influence": self.settings.influence}
        roster = scenario.roster
        self._judge = ByCounters(roster, self.settings.model) if self.settings.som else ByStrength(roster, seed)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """All that it remembers is in its flocks' orders, so copies can share the model."""
        return copy.copy(self)

    def decide(self, world: World) -> Iterator[Order]:
        if world.tick % ticks_in(REVIEW_SECONDS):
            return
        home, money = recruiting.base(world, self.team), recruiting.funds(world, self.team)
        if home and money >= world.rules.income > 0:
            group = self._judge.purchase(world, self.team, money)
            if group and recruiting.has_room(world, home, group):
                yield recruiting.recruit(world, self.team, group)

        enemies = enemy_groups(world, self.team, SUPPORT_SQUARE)
        threats = [enemy for enemy in enemies if home and _threatens(world, enemy, home.at)]
        targets, idle = threats or enemies, army_of(world, self.team).units
        for flock in list(world.flocks.values()):
            if flock.team == self.team and self._is_busy(world, flock, targets, bool(threats)):
                idle = np.setdiff1d(idle, world.members(flock.id))
        if not len(idle):
            return
        army = body_of(world, idle, self.team)
        # Losses taken at an outpost would leave it weaker than the enemy's army, for little gain.
        targets = [
            enemy
            for enemy in targets
            if not _is_outpost(world, enemy) or self._judge.risk(world, Sortie(army, enemy)) < self._judge.easy
        ]
        for sortie in self._judge.sorties(world, army, targets, bool(threats)):
            idle = np.setdiff1d(idle, sortie.force.units)
            yield sortie.order(**self._switches)
        if len(idle):
            rally = home.at if home else tuple(body_of(world, idle, self.team).positions[0].astype(int).tolist())
            if not _is_gathering(world, idle, rally):
                yield Move(tuple(idle.tolist()), rally, settings=cautious(idle, **self._switches))

    def _is_busy(self, world: World, flock: Flock, targets: Sequence[Body], must_fight: bool) -> bool:
        """Whether it is fighting, or on its way to a fight that is still wanted."""
        members = world.members(flock.id)
        if not len(members) or (world.units["foe"][members] != NOBODY).any():
            return True
        if not flock.tasks or not isinstance(task := flock.tasks[0], Attack):
            return False
        sought = [enemy for enemy in targets if np.isin(enemy.units, task.targets).any()]
        force = body_of(world, members, self.team)
        return any(
            must_fight or self._judge.risk(world, Sortie(force, enemy)) < self._judge.hopeless for enemy in sought
        )


def _threatens(world: World, enemy: Body, home: Cell) -> bool:
    near = np.linalg.norm(enemy.positions - home, axis=1) < HOME_RADIUS
    return bool((near & world.units["mobile"][enemy.units]).any())


def _is_outpost(world: World, enemy: Body) -> bool:
    """Whether these are buildings alone, apart from their base, whose side still has a base and an army."""
    units, home = world.units[enemy.units], recruiting.base(world, enemy.team)
    if home is None or units["mobile"].any() or (units["group"] == world.groups.index(home)).any():
        return False
    return bool(world.units["mobile"][world.living(enemy.team)].any())


def _is_gathering(world: World, units: Integers, rally: Cell) -> bool:
    """Whether each of these units is at the rallying point or on its way, so that no new order is needed."""
    x, y = world.units["x"][units], world.units["y"][units]
    far = np.hypot(x - rally[0], y - rally[1]) > 2 * arrival_radius(len(units))
    for unit, is_far in zip(units, far, strict=True):
        tasks = world.flocks[int(world.units["flock"][unit])].tasks
        if not isinstance(tasks[0], Move) if tasks else is_far:
            return False
    return True
