"""The commander that raids the enemy's flag: one soldier after another, each by a route of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sandbox.advisers.suitability.approach import STAGING_WALK, staging_cells, walks_to
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import length
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.orders import Move, Order
from sandbox.world.records import BEAT_TICKS, NOBODY, TICK_SECONDS
from sandbox.world.world import World

_BEAT_SECONDS = BEAT_TICKS * TICK_SECONDS


@dataclass(frozen=True)
class AttackerSettings(SettingGroup):
    squad: int = setting(2, "Squad", "Soldiers that set out together", low=1, high=100)
    gap: float = setting(3.0, "Gap", "Mean time between two squads setting out", unit="s", low=0, high=60)
    jitter: float = setting(0.5, "Jitter", "The share by which a gap may be longer or shorter", low=0, high=1)
    charge: float = setting(0.0, "Charge", "The share of soldiers that run the last stretch", low=0, high=1)


class Attacker:
    def __init__(self, spec: CommanderSpec, scenario: Scenario, seed: int) -> None:
        self.team, self.settings = spec.team, AttackerSettings().changed(spec.settings)
        owners = [flag.team for flag in scenario.flags]
        if self.team not in owners or len(set(owners)) < 2:
            raise SandboxError("an attacker needs a [[flag]] of its own team, and one of another")
        self.prize = next(number for number, owner in enumerate(owners) if owner != self.team)
        self.home, self.goal = scenario.flags[owners.index(self.team)].at, scenario.flags[self.prize].at
        self.random = np.random.default_rng([seed, spec.team])
        self.next_start, self.carrier = 0.0, NOBODY

    def decide(self, world: World) -> Iterator[Order]:
        units, flag = world.units, world.flags[self.prize]
        own = units["alive"] & units["mobile"] & (units["team"] == self.team)
        idle = own & ~world.under_way()
        carrier, before = int(flag["carrier"]), self.carrier
        self.carrier = carrier
        if carrier != NOBODY and own[carrier]:
            # The flag is ours: its bearer runs home, and the rest follow as they find nothing left to take.
            leaving = idle & (length(units["x"] - self.home[0], units["y"] - self.home[1]) > STAGING_WALK)
            leaving[carrier] = idle[carrier] or carrier != before
            for unit in np.flatnonzero(leaving).tolist():
                start = int(units["home_x"][unit]), int(units["home_y"][unit])
                yield Move((unit,), self.home if unit == carrier else start, run=True)
            return
        ready, size = np.flatnonzero(idle).tolist(), self.settings.squad
        for first in range(0, len(ready), size):
            if world.seconds < self.next_start:
                return
            jitter = self.settings.jitter * self.random.uniform(-1, 1)
            self.next_start = max(self.next_start, world.seconds - _BEAT_SECONDS) + self.settings.gap * (1 + jitter)
            yield from self._raid(world, tuple(ready[first : first + size]), (int(flag["x"]), int(flag["y"])))

    def _raid(self, world: World, squad: tuple[int, ...], target: Cell) -> Iterator[Order]:
        ground, leader = world.ground, world.units[squad[0]]
        walk = walks_to(ground, (self.goal,)).remaining[int(leader["y"]), int(leader["x"])]
        staged = bool(target == self.goal and walk > STAGING_WALK)
        if staged:
            x, y = self.random.choice(staging_cells(ground, self.home, self.goal)).tolist()
            yield Move(squad, (x, y), run=True)
        yield Move(squad, target, queue=staged, run=bool(self.random.random() < self.settings.charge))
