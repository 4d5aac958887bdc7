"""A drill: a group holds a spot in the `defensive` stance, and the enemy attacks it. A chance refers to this."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sandbox.content.roster import Roster
from sandbox.content.scenario import Group, Rules, Scenario, ScriptedOrder
from sandbox.content.settings import Settings
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Integers, Records
from sandbox.world.game import ticks_in
from sandbox.world.running import join_events
from sandbox.world.world import World

HOLDING = {"stance": "defensive"}
_ASSAULT = {"influence": False}
"""Attackers come by the quickest way, and fight whatever the odds."""
_MAX_SECONDS = 600.0
_LULL = 20.0
"""Seconds without a shot, with the attackers going nowhere, after which a drill is over."""
_LOOK = ticks_in(4.0)


@dataclass(frozen=True)
class Army:
    units: tuple[tuple[int, int], ...]
    """Pairs of a kind and a count."""
    health: float = 1.0

    @property
    def kinds(self) -> Integers:
        return np.array([kind for kind, _ in self.units], np.int64)

    @property
    def counts(self) -> Integers:
        return np.array([count for _, count in self.units], np.int64)

    @property
    def size(self) -> int:
        return sum(count for _, count in self.units)

    def named(self, roster: Roster) -> dict[str, int]:
        return {roster.units[kind].name: count for kind, count in self.units}


def army_of(kinds: Integers, health: float = 1.0) -> Army:
    """`kinds` has an entry for each unit."""
    types, counts = np.unique(kinds, return_counts=True)
    return Army(tuple(zip(types.tolist(), counts.tolist(), strict=True)), health)


@dataclass(frozen=True)
class Matchup:
    """All that decides a drill, but the ground. It can be the key of a cache."""

    roster: Roster = field(hash=False)
    rules: Rules
    """Only those that bear on a fight: see `fighting_rules`."""
    micro: bool
    defenders: Army
    attackers: Army
    judgement: str = "paper"
    """It decides whether defenders go out to answer fire."""


def fighting_rules(rules: Rules) -> Rules:
    """Without respawning, income and the like."""
    names = ("line_of_sight", "terrain_effects", "height_damage", "height_range", "cover", "ground_speed")
    return Rules(**{name: getattr(rules, name) for name in names})


class Tower(NamedTuple):
    """An armed building."""

    kind: int
    at: Cell
    hostile: bool


class Result(NamedTuple):
    """Shares of the HP that each army began with."""

    left: float
    enemy_left: float

    @property
    def lead(self) -> float:
        return self.left - self.enemy_left

    @property
    def held(self) -> bool:
        """Attackers who never get at the defenders have failed."""
        return self.lead >= 0


def stage_drill(
    terrain: Terrain, matchup: Matchup, spot: Cell, origin: Cell, towers: tuple[Tower, ...] = ()
) -> Scenario:
    """Team 0 defends `spot`, and team 1 starts from `origin`."""
    roster, ours, theirs = matchup.roster, matchup.defenders, matchup.attackers
    facing = round(float(np.degrees(np.arctan2(origin[1] - spot[1], origin[0] - spot[0]))))
    groups = [
        Group(f"tower {number}", int(tower.hostile), tower.at, {roster.units[tower.kind].name: 1})
        for number, tower in enumerate(towers)
    ]
    groups += [
        Group("defenders", 0, spot, ours.named(roster), HOLDING, facing, health=ours.health),
        Group("attackers", 1, origin, theirs.named(roster), _ASSAULT, facing + 180, health=theirs.health),
    ]
    # Attackers that cannot see the defenders cannot be sent at them.
    to, attack = (spot, None) if matchup.rules.line_of_sight else (None, "defenders")
    return Scenario(
        terrain,
        roster,
        seconds=_MAX_SECONDS,
        settings=Settings(micro=matchup.micro, judgement=matchup.judgement),
        groups=tuple(groups),
        orders=(ScriptedOrder(0.0, "attackers", to, attack),),
        rules=matchup.rules,
    )


def fight_out(world: World) -> tuple[Result, Records]:
    """Run a drill on until one side is dead, or nothing more happens. Gives its events too."""
    armies, batches, stirred = (world.group("defenders"), world.group("attackers")), [], 0.0

    def health() -> list[float]:
        units = world.units
        return [float(((units["hp"][ids] + units["shield"][ids]) * units["alive"][ids]).sum()) for ids in armies]

    full = health()
    while world.seconds < min(_MAX_SECONDS, stirred + _LULL) and all(health()):
        batches.append(world.advance(_LOOK))
        if len(batches[-1]) or world.under_way()[armies[1]].any():
            stirred = world.seconds
    return Result(*(min(now / start, 1.0) for now, start in zip(health(), full, strict=True))), join_events(batches)
