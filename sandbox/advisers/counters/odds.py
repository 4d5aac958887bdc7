"""Who would really take part in a fight: the two groups, whoever stands near, and recruits who arrive in time."""

import numpy as np

from sandbox.advisers.counters import figures, recruiting
from sandbox.advisers.counters.dispatch import Body, Sortie, body_of
from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.portable import length
from sandbox.tactics.regions import nearest_in_region
from sandbox.world.victory import base
from sandbox.world.view import View
from sandbox.world.world import World

SUPPORT = 14.0
"""Cells from a fight within which others join it."""
HEAD_START, WARNING = 0.5, 56.0
"""So do enemies with a commander, if they have less than this share of the attackers' way to go. From further off than
this many cells, nobody can tell where an attack will fall."""
FIGHT_SECONDS = 10.0


def can_strike(world: World, force: Body, enemy: Body) -> Mask:
    """Which units of a force have a weapon against some of the enemy, and a way to get within its range."""
    regions, types = world.ground.regions, world.figures.types
    if not len(enemy.units):
        return np.zeros(len(force.units), bool)
    reach = (world.figures.matchups["reach"][:, enemy.kinds] + types["radius"][enemy.kinds]).max(axis=1)[force.kinds]
    ours, theirs = (regions[tuple(body.positions.astype(int).T[::-1])] for body in (force, enemy))
    walks, gap = ~types["flying"][force.kinds], np.zeros(len(force.units))
    for region in np.setdiff1d(ours[walks], theirs):
        x, y = enemy.positions[length(*(enemy.positions - force.positions[ours == region][0]).T).argmin()]
        shore = nearest_in_region(regions, region, (int(x), int(y)))
        gap[walks & (ours == region)] = length(*(enemy.positions - shore - 0.5).T).min()
    return reach >= gap


def within_reach(world: World, sortie: Sortie) -> Sortie:
    """The sortie without the units that could do nothing there."""
    force, able = sortie.force, can_strike(world, sortie.force, sortie.enemy)
    return sortie if able.all() else Sortie(body_of(world, force.units[able], force.team), sortie.enemy)


def sides(world: World, sortie: Sortie, commanded: bool) -> tuple[Floats, Floats]:
    """Our counts of each type, and theirs. `commanded` says whether anyone would send the enemy help."""
    force, enemy = sortie.force, sortie.enemy
    if not len(force.units):
        return np.zeros(len(world.roster.units)), figures.to_counts(world.roster, enemy.mix)
    known = world.view(force.team)
    gaps, helpers = length(*(known.positions - enemy.centre).T), known.hostile & world.units["mobile"][known.ids]
    in_time = commanded * HEAD_START * min(force.distance_to(enemy.centre), WARNING)
    near = known.ids[(gaps < SUPPORT) | (helpers & (gaps < in_time))]
    if force.distance_to(enemy.centre) > 2 * SUPPORT:  # Friends who are there now will be done before it arrives.
        near = near[(world.units["team"][near] != force.team) | ~world.units["mobile"][near]]
    ours, theirs = (
        _counts(world, known.of(np.union1d(body.units, near[world.units["team"][near] == body.team])))
        for body in (force, enemy)
    )
    home = base(world, enemy.team)
    pace = world.figures.types["speed"][force.kinds].min()
    if world.rules.income and home and pace and enemy.distance_to(home.at) < SUPPORT:
        seconds = force.distance_to(enemy.centre) / pace + FIGHT_SECONDS
        seen = recruiting.seen_so_far(world, force.team)
        if price := float(seen @ figures.costs(world.roster)):
            theirs += seen * seconds * world.rules.income / world.rules.income_seconds / price
    return ours, theirs


def _counts(world: World, seen: View) -> Floats:
    """A side's strength is its numbers squared times its health, so the wounded count by the root of theirs."""
    full = world.figures.types["hp"] + world.figures.types["shield"]
    return np.bincount(seen.kinds, np.sqrt((seen.hp + seen.shield) / full[seen.kinds]), len(full)).astype(float)
