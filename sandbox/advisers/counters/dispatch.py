"""Several enemies at once: finding them on the map, and deciding who goes where."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.figures import to_group
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.settings import Value
from sandbox.world.orders import Attack
from sandbox.world.view import View
from sandbox.world.world import World

SQUARE = 4
"""Cells. Units belong together if the squares of this size that they stand in touch."""
MAX_ENEMIES = 8
"""An army is shared among no more enemy groups than this: the nearest."""
CAUTION = 3.0
"""A dispatched flock's SEW, as a multiple of the even fight's."""


@dataclass(frozen=True, eq=False)
class Body:
    """Some units, as they stood when they were counted."""

    team: int
    units: Integers
    kinds: Integers
    positions: Floats
    mix: dict[str, int]

    @property
    def centre(self) -> Floats:
        return self.positions.mean(axis=0)

    def distance_to(self, point: ArrayLike) -> float:
        return float(np.linalg.norm(self.centre - np.asarray(point)))


@dataclass(frozen=True)
class Sortie:
    force: Body
    enemy: Body

    def order(self, **switches: Value) -> Attack:
        settings = cautious(self.force.units, **switches)
        return Attack(tuple(self.force.units.tolist()), tuple(self.enemy.units.tolist()), settings=settings)


def cautious(units: Integers, **switches: Value) -> dict[str, Value]:
    """Settings for a flock that keeps its strength for what it was sent at."""
    return {"sew": CAUTION * len(units), "stance": "auto", **switches}


def body_of(world: World, units: Integers, seen_by: int) -> Body:
    return _body_seen(world, world.view(seen_by).of(units))


def _body_seen(world: World, seen: View) -> Body:
    team = int(seen.teams[0]) if len(seen.ids) else seen.team
    return _body(world.roster.names, team, seen.ids, seen.kinds, seen.positions)


def army_of(world: World, team: int) -> Body:
    """All of a team's units that can move."""
    own = world.living(team)
    return body_of(world, own[world.units["mobile"][own]], team)


def enemy_groups(world: World, team: int, square: int = SQUARE) -> list[Body]:
    """The enemies that `team` knows of, in groups that stand together."""
    from scipy.ndimage import label

    known, groups = world.view(team), []
    for other in np.unique(known.teams[known.hostile]):
        seen = known.only(known.teams == other)
        squares = (seen.y // square).astype(int), (seen.x // square).astype(int)
        occupied = np.zeros([axis.max() + 1 for axis in squares], bool)
        occupied[squares] = True
        labels = label(occupied, np.ones((3, 3)))[0][squares]
        groups += [_body_seen(world, seen.only(labels == each)) for each in np.unique(labels)]
    return groups


def nearest(bodies: Sequence[Body], point: ArrayLike, most: int = MAX_ENEMIES) -> list[Body]:
    return sorted(bodies, key=lambda body: body.distance_to(point))[:most]


def plan(counters: Counters, army: Body, enemies: Sequence[Body]) -> list[Sortie]:
    """Share the army among the nearest enemies. It touches no world, so it may run on another thread."""
    enemies = nearest(enemies, army.centre) if len(army.units) else []
    return muster(counters.roster.names, army, enemies, counters.share(army.mix, [enemy.mix for enemy in enemies]))


def plan_to_win(
    share: Callable[[Body, Sequence[Body]], list[Sortie]],
    army: Body,
    enemies: Sequence[Body],
    doubt: Callable[[Sortie], float],
) -> list[Sortie]:
    """Share the army out, leaving alone one enemy after another until every sortie's doubt is below 0."""
    wanted = [enemy for enemy in nearest(enemies, army.centre) if doubt(Sortie(army, enemy)) < 0]
    while (sorties := share(army, wanted)) and doubt(worst := max(sorties, key=doubt)) >= 0:
        wanted.remove(worst.enemy)
    return sorties


def muster(names: list[str], army: Body, enemies: Sequence[Body], groups: Sequence[Mapping[str, int]]) -> list[Sortie]:
    """For each enemy whose group is not empty, the units of the right types that stand nearest to it."""
    free, sorties = np.ones(len(army.units), bool), []
    for enemy, group in zip(enemies, groups, strict=True):
        by_distance = np.argsort(np.linalg.norm(army.positions - enemy.centre, axis=1), kind="stable")
        chosen = np.zeros_like(free)
        for name, count in group.items():
            chosen[by_distance[(free & (army.kinds == names.index(name)))[by_distance]][:count]] = True
        free &= ~chosen
        if chosen.any():
            force = _body(names, army.team, army.units[chosen], army.kinds[chosen], army.positions[chosen])
            sorties.append(Sortie(force, enemy))
    return sorties


def _body(names: list[str], team: int, units: Integers, kinds: Integers, positions: Floats) -> Body:
    return Body(team, units, kinds, positions, to_group(names, np.bincount(kinds)))
