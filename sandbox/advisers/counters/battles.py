"""Two groups fighting on open ground, as in the paper's experiment 4. The battle model learns from these."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.advisers.counters.figures import can_hit, matchups, spoken
from sandbox.content.roster import Roster
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.settings import Settings
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game, ticks_in

MIN_GAP, MAX_GAP = 16, 100
"""Cells between the two fronts. Within these limits they start out of range of each other."""
OFFSET = 3
"""Cells by which each side's starting place varies from battle to battle."""
CHECK_SECONDS = 4.0
ROOM = 12
"""Further cells on every side for units with `micro`, which kite and go round flanks."""


class Result(NamedTuple):
    ours: float
    """The share of our units that survive."""
    theirs: float
    left: float
    """The share of its starting HP that our side keeps."""
    enemy_left: float

    @property
    def won(self) -> bool:
        """Running out of time is not a win."""
        return self.ours > 0 and self.theirs == 0

    @property
    def outcome(self) -> float:
        """The paper's p_E - p_U: -1 is a win without losses."""
        return self.theirs - self.ours


def battle_scenario(
    roster: Roster,
    ours: Mapping[str, int],
    theirs: Mapping[str, int],
    seed: int,
    health: tuple[float, float] = (1.0, 1.0),
    micro: bool = True,
) -> Scenario:
    """Each side attacks the other. The seed decides where they start, and which types stand in the middle."""
    random = np.random.default_rng(seed)
    reach = max((attack.range for unit in roster.units for attack in unit.attacks), default=0)
    radius = math.ceil(math.sqrt(max(sum(ours.values()), sum(theirs.values())) / 2))
    gap, margin = int(np.clip(reach + OFFSET, MIN_GAP, MAX_GAP)), radius + OFFSET + 1 + ROOM * micro
    groups = []
    for team, (name, units) in enumerate({"ours": ours, "theirs": theirs}.items()):
        at = margin + team * (gap + 2 * radius), margin + int(random.integers(-OFFSET, OFFSET + 1))
        shuffled = {kind: units[kind] for kind in random.permutation(sorted(units)).tolist()}
        groups.append(Group(name, team, at, shuffled, facing=180.0 * team, health=health[team]))
    return Scenario(
        _open_ground(2 * margin + gap + 2 * radius + 1, 2 * margin + 1),
        roster,
        f"{spoken(ours)} against {spoken(theirs)}",
        matchups(roster).time_limit,
        Settings(influence=False, micro=micro),
        tuple(groups),
        (ScriptedOrder(0, "ours", attack="theirs"), ScriptedOrder(0, "theirs", attack="ours")),
    )


def fight(
    roster: Roster,
    ours: Mapping[str, int],
    theirs: Mapping[str, int],
    seed: int,
    health: tuple[float, float] = (1.0, 1.0),
    micro: bool = True,
) -> Result:
    """Play until time is up, or nobody who is left can hit an enemy."""
    scenario, hits = battle_scenario(roster, ours, theirs, seed, health, micro), can_hit(roster)
    world, hits = Game(scenario, seed).world, hits | hits.T
    start = world.view(0)
    while True:
        seen, ticks = world.view(0), ticks_in(scenario.seconds) - world.tick
        if not ticks or not hits[seen.kinds[~seen.hostile]][:, seen.kinds[seen.hostile]].any():
            units = np.bincount(seen.teams, minlength=2) / np.bincount(start.teams)
            hp = np.minimum(np.bincount(seen.teams, seen.hp, 2) / np.bincount(start.teams, start.hp), 1)
            return Result(*units.tolist(), *hp.tolist())
        world.advance(min(ticks, ticks_in(CHECK_SECONDS)))


@lru_cache(maxsize=16)
def _open_ground(width: int, height: int) -> Terrain:
    """The same object each time, since a world's tables are kept by terrain."""
    return Terrain(np.zeros((height, width), np.uint8))
