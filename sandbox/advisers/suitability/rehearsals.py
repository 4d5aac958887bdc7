"""How two armies fare against each other on a few model grounds.

No summary of two armies says who wins as well as the engine does, whatever the roster. So the group's net is told the
results of these few battles, and has only to learn how real ground lies between the models. They also show where about
the spot each side will stand, which is where height and cover count.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.advisers.suitability.drill import Army, Matchup, Result, fight_out, stage_drill
from sandbox.content.terrain import Cell, Terrain, make_map
from sandbox.tactics.arrays import Floats, Records
from sandbox.world.figures import figures_of
from sandbox.world.game import Game
from sandbox.world.records import HIT
from sandbox.world.world import World

GROUNDS = ("plain", "plain", "hill", "hollow", "gap")
"""The plain is fought over twice, from two directions, as it matters most and one battle is partly luck."""
MAX_UNITS = 64
"""Larger battles are rehearsed with both armies scaled down."""
_FIRST_SEED = 1 << 62
_RUN_UP, _GAP = 16, 3
_HITS = 6
"""Kept of each army in each battle."""


class Hits(NamedTuple):
    """A fair sample of a battle's damage. Places are (towards the attack, to the right) from the spot, in cells."""

    defenders: Floats
    """[(dealt, taken), hit, place]: where the defender stood."""
    attackers: Floats
    grounded: Floats
    """[(dealt, taken), hit]: 1 if neither unit flew, so that height would count."""
    sheltering: Floats
    """The same, for a shot at a unit on the ground, so that cover would count."""


class Rehearsals(NamedTuple):
    results: tuple[Result, ...]
    """One for each of `GROUNDS`."""
    level: Hits
    """On the plain."""
    sloping: Hits
    """On the hill, and then in the hollow. Whoever is lower is outranged, and has to come nearer."""


@lru_cache(maxsize=64)
def rehearse(matchup: Matchup) -> Rehearsals:
    share = min(MAX_UNITS / (matchup.defenders.size + matchup.attackers.size), 1.0)
    small = replace(matchup, defenders=_scaled(matchup.defenders, share), attackers=_scaled(matchup.attackers, share))
    reach = figures_of(small.roster).types["reach"][np.append(small.defenders.kinds, small.attackers.kinds)].max()
    walk = _RUN_UP + 4 * math.ceil(min(reach, 60) / 4)
    middle, depth = walk // 2 + 4, math.ceil(math.sqrt(small.defenders.size / math.pi)) + 1
    battles: list[tuple[Result, Hits]] = []
    for number, name in enumerate(GROUNDS):
        if name in ("hill", "hollow") and not small.rules.terrain_effects:
            battles.append(battles[number % 2])
            continue
        origin = middle + walk, middle + (walk // 3 if number == 1 else 0)
        drill = stage_drill(_model(name, walk, middle, depth), small, (middle, middle), origin)
        world = Game(drill, _FIRST_SEED + number).world
        result, events = fight_out(world)
        battles.append((result, _sample(world, events[events["type"] == HIT], (middle, middle), origin)))
    results, hits = zip(*battles, strict=True)
    level, sloping = (Hits(*map(np.hstack, zip(*pair, strict=True))) for pair in (hits[:2], hits[2:4]))
    return Rehearsals(results, level, sloping)


def _sample(world: World, hits: Records, spot: Cell, origin: Cell) -> Hits:
    units, ahead = world.units, np.subtract(origin, spot) / math.dist(origin, spot)
    flies, teams = world.figures.types["flying"][units["kind"]], units["team"]
    found = Hits(*np.zeros((2, 2, _HITS, 2)), *np.zeros((2, 2, _HITS)))
    for team in (0, 1):
        own = hits[(teams[hits["unit"]] == team) & (teams[hits["other"]] != team)]
        if not len(own):
            continue
        harm = np.cumsum(own["amount"], dtype=np.float64)
        own = own[np.searchsorted(harm, (np.arange(_HITS) + 0.5) / _HITS * harm[-1])]
        for places, prefix in zip(found[:2], ("other_", "") if team else ("", "other_"), strict=True):
            x, y = (own[prefix + name] - (at + 0.5) for name, at in zip("xy", spot, strict=True))
            places[team] = np.column_stack([x * ahead[0] + y * ahead[1], y * ahead[0] - x * ahead[1]])
        found.grounded[team] = ~flies[own["unit"]] & ~flies[own["other"]]
        found.sheltering[team] = world.figures.weapons["ranged"][own["attack"]] & ~flies[own["other"]]
    return found


def _scaled(army: Army, share: float) -> Army:
    """Rounding the running total keeps the army's size right, however many types it has."""
    totals = np.ceil(np.cumsum(army.counts) * share - 1e-9).astype(int)
    counts = np.diff(totals, prepend=0).tolist()
    return replace(army, units=tuple(pair for pair in zip(army.kinds.tolist(), counts, strict=True) if pair[1]))


@lru_cache(maxsize=16)
def _model(name: str, walk: int, middle: int, depth: int) -> Terrain:
    """The defenders stand at (middle, middle), `depth` cells from their front, and the attack comes from the east."""
    y, x = np.indices((2 * middle + 1, middle + walk + 8))
    wall = (name == "gap") & (x > middle + depth) & (x <= middle + depth + 3) & (np.abs(y - middle) > _GAP // 2)
    # A hollow has no far side, or outranged defenders would back up it, and it would be one more hill.
    levels = {"hill": -(np.maximum(np.abs(x - middle), np.abs(y - middle)) // 2), "hollow": (x - middle) // 2}
    return make_map(~wall, elevation=levels.get(name, 0 * x))
