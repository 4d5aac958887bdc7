"""What each of the three nets for one unit is told about a position.

`paper` has the inputs of Podee et al. `sight` is for games in which walls block the view, and `battle` for the rest.
Each function takes the situation, cells as rows of (x, y), and the kind of the unit that would stand there.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import NDArray

from sandbox.advisers.suitability.approach import likely_routes, walk_on, walks_to
from sandbox.advisers.suitability.situation import Ground, Situation
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.influence import Map, make_stamps, spread, unit_strength
from sandbox.tactics.lookouts import ANGLES, FACINGS, UNSEEN, Steps, facing_towards, first_sights
from sandbox.tactics.portable import length

_COARSE = 5
"""The side of a coarse cell, so that nine of them make up the paper's 15x15."""
_MARGIN = 12
"""Cells round the positions being rated that their inputs look at."""
_LANE_STEPS, _LANE_RANGE = 24, 9.0
_BESIDE, _IN_RANGE, _SOFT_EDGE = 2.0, 6.0, 3.0
_SWAY = math.radians(20)
"""How far to each side a walker's head may be turned from the line of its route."""
_WORTH = np.array([0.0, 0.5, 1.0, 1.15, 1.2])
"""Of a route, by how many defenders open fire on it before any is spotted."""
_TEAM_SPIRIT = 20.0
_stamps = lru_cache(maxsize=8)(make_stamps)
_BLOCK = np.array([(ahead, right) for ahead in (1, 0, -1) for right in (-1, 0, 1)])
_QUARTER_TURNS = np.array([_BLOCK @ np.linalg.matrix_power([[0, 1], [-1, 0]], turns) for turns in range(4)])
"""[turn, cell, (x, y)]: nine cells in reading order, for one who looks east, south, west or north."""


@dataclass(frozen=True)
class Table:
    """A net's inputs for some cells. Most do not depend on the facing, and are held once."""

    fixed: Floats
    """[cell, input]"""
    turning: Floats
    """[cell, choice, input]: the rest, for each facing that is on offer."""
    facings: Integers
    """[cell, choice]"""
    teamwork: Floats | float = 0.0
    """[cell, choice]: what a post is worth to the others, in log-odds. The net rates it only for its holder."""

    def rows(self, choices: Integers) -> Floats:
        """[cell, input], with one choice of facing for each cell."""
        return np.hstack([self.fixed, self.turning[np.arange(len(choices)), choices]])


@dataclass(frozen=True)
class Inputs:
    groups: tuple[tuple[str, int], ...]
    """What the columns mean: a label, and how many columns have it."""
    measure: Callable[[Situation, Integers, int], Table]


class _Box:
    """The part of the map round some cells. It may reach over the map's edge."""

    def __init__(self, cells: Integers) -> None:
        self.corner = cells.min(axis=0) - _MARGIN
        self.shape = tuple(cells.max(axis=0) + _MARGIN + 1 - self.corner)[::-1]

    def at(self, grid: NDArray[np.floating], cells: Integers) -> Floats:
        return grid[cells[..., 1] - self.corner[1], cells[..., 0] - self.corner[0]]

    def count(self, units: Integers, radius: float, cells: Integers) -> Floats:
        """How many of `units` stand within `radius` of each cell. One just beyond it counts in part."""
        grid, stamps = np.zeros(self.shape, np.float32), _stamps("plateau", ((radius, radius + _SOFT_EDGE),))
        spread(grid, units - self.corner, np.ones(len(units)), np.zeros(len(units), np.int64), *stamps)
        return self.at(grid, cells)

    def walls(self, passable: NDArray[np.bool_]) -> Map:
        grid, (left, top), (x, y) = np.ones(self.shape, np.float32), self.corner, np.maximum(self.corner, 0)
        part = passable[y : top + self.shape[0], x : left + self.shape[1]]
        grid[y - top :, x - left :][: part.shape[0], : part.shape[1]] = ~part
        return grid


def _influence(situation: Situation, cells: Integers, towards: Integers, box: _Box) -> Floats:
    """Nine cells and nine coarse ones, listed from the side that lies `towards` the enemy. Friends are negative."""
    figures, zeta = situation.figures, np.zeros(box.shape, np.float32)
    whole = unit_strength(figures["hp"], figures["damage"])
    usual = np.median(whole[whole > 0]) if whole.any() else 1.0
    strengths = unit_strength(np.where(situation.hostile, 1, -1) * situation.hp, figures["damage"][situation.kinds])
    # Always this falloff, whatever the game's own is set to, since a net is fitted to it.
    stamps = _stamps("quadratic", tuple(figures[["reach", "sight"]].tolist()))
    spread(zeta, situation.cells - box.corner, strengths / usual, situation.kinds, *stamps)
    offsets = _QUARTER_TURNS[np.rint(np.arctan2(towards[:, 1], towards[:, 0]) / (np.pi / 2)).astype(int)]
    fine = box.at(zeta, cells[:, None] + offsets)
    coarse = box.at(scipy.ndimage.uniform_filter(zeta, _COARSE), cells[:, None] + _COARSE * offsets)
    return np.arcsinh(np.hstack([fine, coarse]))


def _every_facing(cells: Integers) -> Integers:
    return np.broadcast_to(np.arange(FACINGS), (len(cells), FACINGS))


def _paper(situation: Situation, cells: Integers, kind: int) -> Table:
    towards = situation.base - cells
    distance = length(*towards.T)
    turned = ANGLES - np.arctan2(towards[:, 1:], towards[:, :1])
    fixed = np.column_stack([_influence(situation, cells, towards, _Box(cells)), distance])
    return Table(fixed, np.stack([np.sin(turned), np.cos(turned)], axis=2), _every_facing(cells))


@lru_cache(maxsize=8)
def _sights(ground: Ground, base: Cell, home: Cell, cells: bytes, eyes: tuple[float, ...]) -> tuple[Steps, Steps]:
    posts, routes = np.frombuffer(cells, np.int64).reshape(-1, 2), likely_routes(ground, base, home)
    return first_sights(ground.sight_clearance, posts, routes, *eyes)


def _sight(situation: Situation, cells: Integers, kind: int) -> Table:
    reach, standing, moving = situation.figures[["reach", "standing_cosine", "moving_cosine"]][kind].tolist()
    eyes = reach, standing, math.cos(min(math.acos(moving) + _SWAY, math.pi))
    friends = situation.only(~situation.hostile)
    (sees, is_seen), (others, others_seen) = (
        _sights(situation.ground, situation.base, situation.home, posts.tobytes(), eyes)
        for posts in (cells, friends.cells)
    )
    # By route: the steps at which the first few friends would open fire, and that at which one would be spotted.
    nobody = np.full((len(_WORTH) - 1, sees.shape[2]), UNSEEN)
    firing = np.sort(np.vstack([others[np.arange(len(others)), friends.facings], nobody]), axis=0)[: len(nobody)]
    spotted = others_seen.min(axis=0, initial=UNSEEN - 1)
    contact = np.minimum(spotted, is_seen)[:, None]
    guns = (firing <= contact).sum(axis=1, keepdims=True) + (sees <= contact)
    gain = _WORTH.take(guns, mode="clip").mean(axis=2) - _WORTH[(firing <= spotted).sum(axis=0)].mean()

    quicker, exposed = (sees < UNSEEN) & (sees <= is_seen[:, None]), is_seen[:, None] < sees
    shares = quicker, quicker & (sees < firing[0]), exposed, exposed & (is_seen < firing[0])[:, None]
    fixed = np.column_stack([(is_seen < UNSEEN).mean(axis=1), _Box(cells).count(friends.cells, _BESIDE, cells)])
    turning = np.stack([*(share.mean(axis=2) for share in shares), gain], axis=2)
    return Table(fixed, turning, _every_facing(cells), _TEAM_SPIRIT * gain)


def _battle(situation: Situation, cells: Integers, kind: int) -> Table:
    ground, box = situation.ground, _Box(cells)
    walks = walks_to(ground, situation.threats)
    trail = walk_on(walks, cells, _LANE_STEPS)
    in_range = np.linalg.norm(trail - cells, axis=2) <= _LANE_RANGE
    entry = trail[np.minimum(in_range.cumprod(axis=0).sum(axis=0), _LANE_STEPS), np.arange(len(cells))]
    towards = np.where((entry != cells).any(axis=1, keepdims=True), entry - cells, situation.base - cells)
    friends, walls = situation.cells[~situation.hostile], box.walls(ground.terrain.passable)
    room = ground.clearance[trail[3:12, :, 1], trail[3:12, :, 0]].min(axis=0)
    under_fire = (np.linalg.norm(np.diff(trail, axis=0), axis=2) * in_range[1:]).sum(axis=0)
    fixed = [
        _influence(situation, cells, towards, box),
        *(box.count(friends, *near) for near in ((_BESIDE, cells), (_IN_RANGE, cells), (_BESIDE, trail[4]))),
        *(box.at(scipy.ndimage.uniform_filter(walls, side), cells) for side in (3, 11)),
        np.where(np.isinf(walks.remaining[cells[:, 1], cells[:, 0]]), _LANE_STEPS, under_fire.clip(_LANE_RANGE + 1)),
        np.minimum(room, 6),
        np.full(len(cells), situation.figures["reach"][kind]),
    ]
    return Table(np.column_stack(fixed), np.empty((len(cells), 1, 0)), facing_towards(*towards.T)[:, None])


_INFLUENCE = (("Influence, 9 cells", 9), ("Influence, 9 coarse cells", 9))
INPUTS = {
    "paper": Inputs((*_INFLUENCE, ("Distance to enemy base", 1), ("Facing off that base: sin, cos", 2)), _paper),
    "sight": Inputs(
        (
            ("Share of routes that see it", 1),
            ("Friends beside it", 1),
            ("Routes on which it sees first", 1),
            ("... before any friend", 1),
            ("Routes on which it is seen first", 1),
            ("... with no friend covering", 1),
            ("Gain in the team's cover", 1),
        ),
        _sight,
    ),
    "battle": Inputs(
        (
            *_INFLUENCE,
            ("Friends: beside, in range, ahead", 3),
            ("Share of walls: beside, near", 2),
            ("Approach: walk under fire, room", 2),
            ("Own weapon's range", 1),
        ),
        _battle,
    ),
}
