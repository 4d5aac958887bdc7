"""The computer opponent. It recruits, defends its base, and attacks wherever it expects to win."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from sandbox.advisers.counters import figures, odds, recruiting
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import Body, Sortie, army_of, body_of, cautious, enemy_groups, plan_to_win
from sandbox.advisers.counters.judgement import ByCounters, ByStrength
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Integers
from sandbox.tactics.portable import length
from sandbox.tactics.progress import Watcher
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.flocks import Flock
from sandbox.world.game import ticks_in
from sandbox.world.orders import Attack, Move, Order, Place
from sandbox.world.records import NOBODY
from sandbox.world.spots import arrival_radius
from sandbox.world.victory import base
from sandbox.world.world import World

KIND = "opponent"
REVIEW_SECONDS = 2
SQUARE = 6
"""Cells: enemies about this near to each other are one target."""
ALARM_RADIUS = 24.0
"""An enemy this near to the base calls off every other attack."""
CONFIDENT = -0.4
EASY = -0.85
"""The outcome needed to attack an outpost, where losses would leave it the weaker army for little gain."""
HOPELESS = 0.15
"""The outcome at which a force on its way turns back."""


@dataclass(frozen=True)
class OpponentSettings(SettingGroup):
    flocking: bool = setting(True, "Flocking", "Its groups move as flocks. Off, each unit goes by itself")
    influence: bool = setting(True, "Avoid danger", "It goes round danger. Off, it takes the shortest way")
    som: bool = setting(
        True, "SOM", "It recruits and sends counter-groups. Off, it goes by strength, whatever the types"
    )
    model: str = setting("battle", "Model", "What chooses its counter-groups: battle, paper or a registered objective")


def train(spec: CommanderSpec, scenario: Scenario, watch: Watcher) -> None:
    settings = OpponentSettings().changed(spec.settings)
    for model in dict.fromkeys((settings.model, "battle")) if settings.som else ():
        Counters(scenario.roster, model, watch=watch)


class Opponent:
    def __init__(self, spec: CommanderSpec, scenario: Scenario, seed: int) -> None:
        self.team, self.settings = spec.team, OpponentSettings().changed(spec.settings)
        self._switches = {"flocking": self.settings.flocking, "influence": self.settings.influence}
        roster = scenario.roster
        level = figures.fitting_level(roster, (name for group in scenario.groups for name in group.units))
        self._judge = (
            ByCounters(roster, level, self.settings.model) if self.settings.som else ByStrength(roster, level, seed)
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """All that it remembers is in its flocks' orders, so copies can share the model."""
        return copy.copy(self)

    def decide(self, world: World) -> Iterator[Order]:
        if world.tick % ticks_in(REVIEW_SECONDS):
            return
        home, money = base(world, self.team), recruiting.funds(world, self.team)
        if home and money >= world.rules.income > 0:
            group = self._judge.purchase(world, self.team, money)
            if group and (group := recruiting.as_many_as_fit(world, home, group)):
                yield recruiting.recruit(world, self.team, group)

        enemies = enemy_groups(world, self.team, SQUARE)
        targets = [enemy for enemy in enemies if _is_near(world, enemy, home, ALARM_RADIUS)] or enemies
        idle = army_of(world, self.team).units
        for flock in list(world.flocks.values()):
            if flock.team == self.team and self._is_busy(world, flock, targets):
                idle = np.setdiff1d(idle, world.members(flock.id))
        army, doubt = body_of(world, idle, self.team), partial(self._doubt, world)
        for sortie in plan_to_win(self._judge.share, army, targets, doubt) if len(idle) else ():
            idle = np.setdiff1d(idle, sortie.force.units)
            yield sortie.order(**self._switches)
        if len(idle):
            rally = home.at if home else tuple(body_of(world, idle, self.team).positions[0].astype(int).tolist())
            if not _is_gathering(world, idle, rally):
                yield Move(tuple(idle.tolist()), rally, settings=cautious(idle, **self._switches))

    def _doubt(self, world: World, sortie: Sortie) -> float:
        return self._risk(world, sortie) - (EASY if _is_outpost(world, sortie.enemy) else CONFIDENT)

    def _risk(self, world: World, sortie: Sortie) -> float:
        """The expected outcome. An enemy at the base must be fought whatever that is."""
        if _is_near(world, sortie.enemy, base(world, self.team), odds.SUPPORT):
            return -math.inf
        return self._judge.outcome(*odds.sides(world, sortie))

    def _is_busy(self, world: World, flock: Flock, targets: Sequence[Body]) -> bool:
        """Whether it is fighting, other than in retreat, or on its way to a fight that is still wanted."""
        members = world.members(flock.id)
        task = flock.tasks[0] if flock.tasks else None
        if not isinstance(task, Move) and (world.units["target"][members] != NOBODY).any():
            return True
        if not isinstance(task, Attack):
            return False
        force = body_of(world, members[world.units["mobile"][members]], self.team)
        sought = [enemy for enemy in targets if len(force.units) and np.isin(enemy.units, task.targets).any()]
        return any(self._risk(world, Sortie(force, enemy)) < HOPELESS for enemy in sought)


def _is_near(world: World, enemy: Body, home: Place | None, radius: float) -> bool:
    movers = enemy.positions[world.units["mobile"][enemy.units]]
    return home is not None and bool((np.linalg.norm(movers - home.at, axis=1) < radius).any())


def _is_outpost(world: World, enemy: Body) -> bool:
    """Whether these are buildings alone, apart from their base, whose side still has a base and an army."""
    units, home = world.units[enemy.units], base(world, enemy.team)
    if home is None or units["mobile"].any() or (units["group"] == world.groups.index(home)).any():
        return False
    return bool(world.units["mobile"][world.living(enemy.team)].any())


def _is_gathering(world: World, units: Integers, rally: Cell) -> bool:
    """Whether each of these units is at the rallying point or on its way, so that no new order is needed."""
    x, y = world.units["x"][units], world.units["y"][units]
    far = length(x - rally[0], y - rally[1]) > 2 * arrival_radius(len(units))
    for unit, is_far in zip(units, far, strict=True):
        tasks = world.flocks[int(world.units["flock"][unit])].tasks
        if not isinstance(tasks[0], Move) if tasks else is_far:
            return False
    return True
