"""Who would really take part in a fight: the two groups, whoever stands near, and recruits who arrive in time."""

import numpy as np

from sandbox.advisers.counters import figures, recruiting
from sandbox.advisers.counters.dispatch import Sortie
from sandbox.tactics.arrays import Floats
from sandbox.tactics.portable import length
from sandbox.world.victory import base
from sandbox.world.view import View
from sandbox.world.world import World

SUPPORT = 14.0
"""Cells from a fight within which others join it."""
FIGHT_SECONDS = 10.0


def sides(world: World, sortie: Sortie) -> tuple[Floats, Floats]:
    """Our counts of each type, and theirs."""
    force, enemy = sortie.force, sortie.enemy
    known = world.view(force.team)
    near = known.ids[length(known.x - enemy.centre[0], known.y - enemy.centre[1]) < SUPPORT]
    if force.distance_to(enemy.centre) > 2 * SUPPORT:  # Friends who are there now will be done before it arrives.
        near = near[(world.units["team"][near] != force.team) | ~world.units["mobile"][near]]
    ours, theirs = (
        _counts(world, known.of(np.union1d(body.units, near[world.units["team"][near] == body.team])))
        for body in (force, enemy)
    )
    home = base(world, enemy.team)
    if world.rules.income and home and enemy.distance_to(home.at) < SUPPORT:
        pace = world.figures.types["speed"][force.kinds].min()
        seconds = force.distance_to(enemy.centre) / pace + FIGHT_SECONDS
        seen = recruiting.seen_so_far(world, force.team)
        if price := float(seen @ figures.costs(world.roster)):
            theirs += seen * seconds * world.rules.income / world.rules.income_seconds / price
    return ours, theirs


def _counts(world: World, seen: View) -> Floats:
    """A side's strength is its numbers squared times its health, so the wounded count by the root of theirs."""
    full = world.figures.types["hp"]
    return np.bincount(seen.kinds, np.sqrt(seen.hp / full[seen.kinds]), len(full)).astype(float)
