"""Two groups fighting on open ground, as in the paper's experiment 4. The battle model learns from these."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.advisers.counters.figures import can_hit, spoken
from sandbox.content.roster import Roster
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.settings import Settings
from sandbox.content.terrain import Terrain
from sandbox.tactics.battle_objective import BATTLE_SECONDS
from sandbox.world.game import Game, ticks_in

MIN_GAP, MAX_GAP = 16, 100
"""Cells between the two fronts. Within these limits they start out of range of each other."""
OFFSET = 3
"""Cells by which each side's starting place varies from battle to battle."""
CHECK_SECONDS = 4.0
_SETTINGS = Settings(influence=False)


class Result(NamedTuple):
    """The share of each side's units that survive."""

    ours: float
    theirs: float

    @property
    def won(self) -> bool:
        """Running out of time is not a win."""
        return self.ours > 0 and self.theirs == 0

    @property
    def outcome(self) -> float:
        """The paper's p_E - p_U: -1 is a win without losses."""
        return self.theirs - self.ours


def battle_scenario(roster: Roster, ours: Mapping[str, int], theirs: Mapping[str, int], seed: int) -> Scenario:
    """Each side attacks the other. The seed decides where they start, and which types stand in the middle."""
    random = np.random.default_rng(seed)
    reach = max((attack.range for unit in roster.units for attack in unit.attacks), default=0)
    radius = math.ceil(math.sqrt(max(sum(ours.values()), sum(theirs.values())) / 2))
    gap, margin = int(np.clip(reach + OFFSET, MIN_GAP, MAX_GAP)), radius + OFFSET + 1
    groups = []
    for team, (name, units) in enumerate({"ours": ours, "theirs": theirs}.items()):
        at = margin + team * (gap + 2 * radius), margin + int(random.integers(-OFFSET, OFFSET + 1))
        shuffled = {kind: units[kind] for kind in random.permutation(sorted(units)).tolist()}
        groups.append(Group(name, team, at, shuffled, facing=180.0 * team))
    return Scenario(
        _open_ground(2 * margin + gap + 2 * radius + 1, 2 * margin + 1),
        roster,
        f"{spoken(ours)} against {spoken(theirs)}",
        BATTLE_SECONDS,
        _SETTINGS,
        tuple(groups),
        (ScriptedOrder(0, "ours", attack="theirs"), ScriptedOrder(0, "theirs", attack="ours")),
    )


def fight(roster: Roster, ours: Mapping[str, int], theirs: Mapping[str, int], seed: int) -> Result:
    """Play until time is up, or nobody who is left can hit an enemy."""
    world, hits = Game(battle_scenario(roster, ours, theirs, seed), seed).world, can_hit(roster)
    hits = hits | hits.T
    while True:
        us, them = (world.units["kind"][world.living(team)] for team in (0, 1))
        left = ticks_in(BATTLE_SECONDS) - world.tick
        if not left or not hits[us][:, them].any():
            return Result(len(us) / sum(ours.values()), len(them) / sum(theirs.values()))
        world.advance(min(left, ticks_in(CHECK_SECONDS)))


@lru_cache(maxsize=16)
def _open_ground(width: int, height: int) -> Terrain:
    """The same object each time, since a world's tables are kept by terrain."""
    return Terrain(np.zeros((height, width), np.uint8))
