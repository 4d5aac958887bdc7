"""Random battles by seed, after SMACv2."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sandbox.content.roster import Roster
from sandbox.content.roster_file import load_roster
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.terrain import Terrain, make_map
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError

_MIN_SIDE = 32
_MAX_UNITS = 5000
_CORNERS = ((-1, -1, 45.0), (1, -1, 135.0), (1, 1, 225.0), (-1, 1, 315.0))
"""From the middle of the map, and the way to face from there."""


def random_battle(
    seed: int,
    units: int = 5,
    enemies: int = 5,
    *,
    roster: str | Path | Mapping[str, Any] | Roster = "balanced",
    types: str | Iterable[str] | None = None,
    micro: bool = False,
    seconds: float = 90.0,
) -> Scenario:
    """Team 0 against an enemy that attacks it on open ground: face to face for half the seeds, else from all round.

    Unit types are drawn from `types`, or all that can move and fight. The two armies are the same as far as their
    numbers allow. With `micro` the enemy fights as our own flocks do.
    """
    chance = np.random.default_rng(seed := check.seed(seed))
    ours, theirs = check.whole("units", units, 1, _MAX_UNITS), check.whole("enemies", enemies, 1, _MAX_UNITS)
    if not isinstance(roster, Roster):
        roster = _shipped(roster) if isinstance(roster, str) and roster.isidentifier() else load_roster(roster)
    kinds = roster.units if types is None else [roster[check.text("types", t)] for t in check.several("types", types)]
    if not (names := [kind.name for kind in kinds if kind.speed and kind.attacks]):
        raise SandboxError("types must include a unit type that can move and fight")
    army = [names[index] for index in chance.integers(len(names), size=max(ours, theirs))]
    side = max(_MIN_SIDE, 4 * int(len(army) ** 0.5) + 12)

    if chance.random() < 0.5:
        x, y = (int(share * side) for share in (chance.uniform(0.12, 0.35), chance.uniform(0.15, 0.85)))
        home, posts = (x, y), [((side - 1 - x, y), 180.0)]
    else:
        home, posts = (side // 2, side // 2), []
        for across, down, facing in (_CORNERS[at] for at in chance.permutation(4)[: chance.integers(2, 5)][:theirs]):
            out = int(side * chance.uniform(0.22, 0.42))
            posts.append(((home[0] + across * out, home[1] + down * out), facing))
    groups, settings = [Group("agents", 0, home, dict(Counter(army[:ours])))], {"micro": check.switch("micro", micro)}
    for number, (at, facing) in enumerate(posts):
        part = dict(Counter(army[number : theirs : len(posts)]))
        groups.append(Group(f"enemy {number + 1}", 1, at, part, settings, facing))
    orders = tuple(ScriptedOrder(0.0, group.name, attack="agents") for group in groups[1:])
    limit = check.number("seconds", seconds, 0, 1e6, above=True)
    return Scenario(_open_ground(side), roster, f"Random battle {seed}", limit, groups=tuple(groups), orders=orders)


@cache
def _shipped(name: str) -> Roster:
    return load_roster(name)


@cache
def _open_ground(side: int) -> Terrain:
    return make_map(np.ones((side, side), bool))
