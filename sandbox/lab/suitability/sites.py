"""Drills for a group: a place on a map, two armies that are mostly a fair match, and the spots that are tried."""

import math

import numpy as np
from numpy.random import Generator

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.drill import (
    Matchup,
    Tower,
    army_of,
    fighting_rules,
)
from sandbox.advisers.suitability.group_inputs import trade
from sandbox.content.roster import Roster
from sandbox.content.scenario import Rules
from sandbox.content.terrain import Cell, Terrain, make_map
from sandbox.lab.suitability.drills import find_site
from sandbox.tactics.arrays import Integers
from sandbox.tactics.errors import SandboxError
from sandbox.world.figures import figures_of

_PLAIN = make_map(np.ones((25, 48), bool))
_MAX_SIZE = 40
_TRIES = 40


def draw_matchup(
    roster: Roster,
    rules: Rules,
    random: Generator,
    size: int,
    odds: float,
    micro: bool = True,
    judgement: str = "paper",
) -> Matchup:
    """`size` defenders of up to three types, and attackers about `odds` times as strong on a plain."""
    types, rates = figures_of(roster).types, figures_of(roster).matchups["rate"]
    worth = types["worth"]
    fighters = np.flatnonzero((types["speed"] > 0) & (worth > 0))
    for _ in range(_TRIES * bool(len(fighters))):
        ours, theirs = (random.choice(fighters, random.integers(1, 4)) for _ in range(2))
        own, other = random.choice(ours, size), random.choice(theirs, _MAX_SIZE)
        # Each unit can be hit by some enemy, or the ground would make no difference.
        if all(
            (rates[np.ix_(a, b)] > 0).any(axis=0).all() for a, b in ((own, other[:2]), (other[:2], own), (own, other))
        ):
            break
    else:
        raise SandboxError("training needs types of unit that move and can hit each other")
    health = [1.0 if random.random() < 0.8 else int(random.integers(8, 20)) / 20 for _ in range(2)]

    def matched(count: float) -> Matchup:
        attackers = army_of(other[: min(max(round(count), 1), _MAX_SIZE)], health[1])
        return Matchup(roster, fighting_rules(rules), micro, army_of(own, health[0]), attackers, judgement)

    count = min(worth[own].sum() / worth[other].mean() * math.sqrt(health[0] / health[1]), _MAX_SIZE)
    # Worth knows nothing of range or the damage table, so trial battles correct it.
    for _ in range(3):
        trial = Defence(_PLAIN, (0, 0), matched(count), (12, 12), (38, 12))
        edge = trade(trial.try_spot(trial.start, int(random.integers(1 << 60))))
        count *= math.exp(0.3 * edge)
        if abs(edge) < 0.8:
            break
    return matched(count * odds)


def draw_defence(terrain: Terrain, matchup: Matchup, random: Generator, towers: int = 0) -> tuple[Defence, Cell]:
    """The armies at a random place of the map, cut down to the part about it; and that part's corner."""
    part, corner, site, origin = find_site(terrain, random)
    types = figures_of(matchup.roster).types
    kinds = np.flatnonzero((types["speed"] == 0) & (types["damage"] > 0))
    cells = np.argwhere(part.passable)[:, ::-1]
    near = cells[np.hypot(*(cells - site).T) < 14]
    built = tuple(
        Tower(int(random.choice(kinds)), (x, y), bool(random.random() < 0.6))
        for x, y in random.choice(near, towers * bool(len(kinds))).tolist()
    )
    return Defence(part, (0, 0), matchup, site, origin, built), corner


def spots_about(defence: Defence, within: float) -> Integers:
    """The cells near the group that both armies can walk to."""
    cells = np.argwhere(defence.attack.reached & defence.terrain.passable)[:, ::-1]
    return cells[np.hypot(*(cells - defence.start).T) <= within]
