"""Choosing posts: a cell to stand on, and a way to face."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sandbox.advisers.suitability.approach import AREA_SIDE, area_about, way_from
from sandbox.advisers.suitability.nets import Net
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.lookouts import FACINGS, facing_towards
from sandbox.world.orders import Move

CANDIDATES = 20
"""The paper's commander rates this many random positions for each soldier."""
MAX_POSTED = 400
_CELLS_PER_UNIT = 4
_BATCHES = 16
"""A larger group than this is posted a few units at a time."""
_ROUNDS = 2
"""The first to choose has no friends to go by, so each chooses again."""
_GLANCE = 8
"""Cells along its way to the enemy's base at which a soldier looks, by the simple rule."""


class Post(NamedTuple):
    unit: int
    cell: Cell
    facing: int

    def order(self) -> Move:
        return Move((self.unit,), self.cell, run=True, facing=self.facing * 360 / FACINGS)


Rule = Callable[[Situation, Integers, int, Net, Generator], tuple[int, int]]
"""(the situation without the soldier, the free cells, its kind, a net, randomness) -> a cell's index, and a facing."""


def _at_random(situation: Situation, cells: Integers, kind: int, net: Net, random: Generator) -> tuple[int, int]:
    return int(random.integers(len(cells))), int(random.integers(FACINGS))


def _as_the_paper(situation: Situation, cells: Integers, kind: int, net: Net, random: Generator) -> tuple[int, int]:
    drawn = random.permutation(len(cells))[:CANDIDATES]
    ratings = net.rate(situation, cells[drawn], kind)
    best = ratings.suitability.argmax()
    return int(drawn[best]), int(ratings.facings[best])


def _position_only(situation: Situation, cells: Integers, kind: int, net: Net, random: Generator) -> tuple[int, int]:
    return _as_the_paper(situation, cells, kind, net, random)[0], int(random.integers(FACINGS))


def _facing_only(situation: Situation, cells: Integers, kind: int, net: Net, random: Generator) -> tuple[int, int]:
    index = int(random.integers(len(cells)))
    return index, int(net.rate(situation, cells[[index]], kind).facings[0])


def _facing_approach(situation: Situation, cells: Integers, kind: int, net: Net, random: Generator) -> tuple[int, int]:
    index = int(random.integers(len(cells)))
    way = way_from(situation.ground, tuple(cells[index]), situation.base)[: _GLANCE + 1]
    return index, int(facing_towards(*(way[-1] - way[0])))


RULES: dict[str, Rule] = {
    "random": _at_random,
    "paper": _as_the_paper,
    "position": _position_only,
    "facing": _facing_only,
    "approach": _facing_approach,
}


def area_for(terrain: Terrain, units: int, centre: Cell) -> Integers:
    """The paper's 15x15 cells, or as many more as the units need."""
    side = max(AREA_SIDE, math.ceil(math.sqrt(_CELLS_PER_UNIT * units)))
    return area_about(terrain, centre, side)


def _free(area: Integers, situation: Situation) -> Integers:
    """Indices of the area's cells on which no friend or building stands; all of them, if that leaves none."""
    taken = situation.cells[~situation.hostile | (situation.figures["speed"][situation.kinds] == 0)]
    free = np.flatnonzero(~np.isin(area @ (1, 1 << 16), taken @ (1, 1 << 16), kind="sort"))
    return free if len(free) else np.arange(len(area))


def posts_by_rule(
    rule: Rule, situation: Situation, units: Sequence[int], area: Integers, net: Net, random: Generator
) -> list[Post]:
    """Each soldier chooses by itself, from where its friends stand now."""
    posts, planned = [], situation
    for unit in units:
        cells, kind = area[_free(area, planned.without([unit]))], int(situation.kinds[situation.rows(unit)])
        index, facing = rule(situation.without([unit]), cells, kind, net, random)
        posts.append(Post(unit, (int(cells[index, 0]), int(cells[index, 1])), facing))
        planned = planned.posted(*posts[-1])
    return posts


def best_posts(situation: Situation, units: Sequence[int], area: Integers, net: Net) -> list[Post]:
    """Each in turn takes the best cell of the whole area, given the posts that the others have taken."""
    if len(units) > MAX_POSTED:
        raise SandboxError(f"at most {MAX_POSTED} units can take up positions at once; select fewer")
    ids, size = np.array(units, np.int64), math.ceil(len(units) / _BATCHES)
    kinds = situation.kinds[situation.rows(ids)]
    batches = [
        (kind, same[start : start + size])
        for kind in sorted(set(kinds.tolist()), key=lambda kind: (situation.figures["reach"][kind], kind))
        for same in [ids[kinds == kind]]
        for start in range(0, len(same), size)
    ]
    waiting = ids
    for kind, batch in batches * _ROUNDS:
        others = situation.without(np.concatenate([waiting, batch]))
        ratings, free = net.rate(others, area, kind), _free(area, others)
        worth = ratings.odds + ratings.table.teamwork
        best = np.resize(free[np.argsort(-worth.max(axis=1)[free], kind="stable")], len(batch))
        situation = situation.posted(batch, area[best], ratings.table.facings[best, worth[best].argmax(axis=1)])
        waiting = np.setdiff1d(waiting, batch)
    rows = situation.rows(ids)
    chosen = zip(units, situation.cells[rows].tolist(), situation.facings[rows].tolist(), strict=True)
    return [Post(unit, (x, y), facing) for unit, (x, y), facing in chosen]
