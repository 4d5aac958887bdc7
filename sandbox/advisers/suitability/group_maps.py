"""Rating ground for a group: its chance at each cell, the net's doubt, and the best few spots."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sandbox.advisers.suitability.defence import NO_ENEMY, Defence, walking_cost
from sandbox.advisers.suitability.drill import HOLDING
from sandbox.advisers.suitability.group_inputs import column, measure
from sandbox.advisers.suitability.nets import Net, input_count, shipped_net
from sandbox.advisers.suitability.rated import GroupMap, Spot
from sandbox.advisers.suitability.reasons import reason_for
from sandbox.advisers.suitability.rehearsals import Rehearsals, rehearse
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.portable import length, settled
from sandbox.tactics.search import Search, trace
from sandbox.tactics.steering import flock_radius
from sandbox.tactics.straightening import straighten
from sandbox.world.figures import figures_of
from sandbox.world.orders import Move
from sandbox.world.survey import Survey
from sandbox.world.world import World

UNFAMILIAR = "These armies are unlike any in the net's drills, so its chances are rough."
SPOTS = 3
IN_DOUBT = 0.5
"""From this doubt up, the window shows no chance, and no spot is marked."""
WINDOW = 256
"""Cells. The side of the part of a large map that is looked at during play."""
_CELLS_AT_ONCE = 2048
_STRANGE = 0.3
"""Of an input's range in training: so far outside it, the doubt is whole."""
_APART = 12.0
"""Cells between two spots."""
_ALSO_RAN = 0.25
"""A spot whose lead is this much less than the best one's is not worth marking."""
_TIRING, _LATE = 0.002, 0.03
"""What a spot loses of its lead for each cell of the walk there, and for each second that the enemy is there first."""
_CAUTION = 8.0
"""The SEW on the way to a spot, for each unit."""
_SETTLING = 3.0
"""Seconds that a group needs to form up."""


class Answers(NamedTuple):
    """A row for each cell."""

    chance: Floats
    lead: Floats
    doubt: Floats
    facing: Floats
    inputs: Floats


def ask(defence: Defence, net: Net, rehearsed: Rehearsals, cells: Integers) -> Answers:
    inputs, towards = measure(defence, rehearsed, cells)
    held = inputs.clip(*net.bounds)
    odds = net.network(held)
    strange = (np.abs(inputs - held) / np.maximum(np.ptp(net.bounds, axis=0), 1e-9)).max(axis=1) / _STRANGE
    # No drill had attackers who could not get to the spot, or who stood on it already.
    walk = _costs(defence.attack, cells)
    doubt = np.where(np.isinf(walk) | (inputs[:, column("Narrowest", 3)] == 0) | bool(defence.caveat), 1, strange)
    facing = settled(np.degrees(np.arctan2(towards[:, 1], towards[:, 0]))) % 360
    return Answers(
        settled(scipy.special.expit(odds)), np.clip(odds / net.steepness, -1, 1), doubt.clip(0, 1), facing, inputs
    )


def doubt_at(defence: Defence, cell: Cell) -> str:
    """Why the net is in doubt about a cell of the whole map."""
    if defence.caveat:
        return defence.caveat
    walk, reach = (
        _costs(defence.attack, np.array([defence.local(cell)]))[0],
        figures_of(defence.matchup.roster).types["reach"],
    )
    if np.isinf(walk):
        return "The enemy cannot walk here."
    near = walk <= reach[np.append(defence.matchup.defenders.kinds, defence.matchup.attackers.kinds)].max()
    return "The enemy is in range of it already." if near else "None of the net's drills was like this."


def _costs(walks: Search, cells: Integers) -> Floats:
    costs = walks.remaining[cells[:, 1], cells[:, 0]]
    return np.where(costs < 0, np.inf, costs)


def rate_for_group(defence: Defence, net: Net, columns: range, rows: range) -> GroupMap:
    """The ranges are on the whole map, and lie within the part that `defence` holds."""
    xs, ys = np.array(columns, np.int64) - defence.corner[0], np.array(rows, np.int64) - defence.corner[1]
    grids = np.full((4, len(rows), len(columns)), np.nan, np.float32)
    chance, lead, doubt, facing = grids
    inputs = np.full((len(rows), len(columns), input_count("group")), np.nan, np.float32)
    y, x = np.nonzero(defence.terrain.passable[np.ix_(ys, xs)])
    if defence.caveat == NO_ENEMY or not len(x):
        doubt[y, x] = 1
        return GroupMap(chance, facing, inputs, net, columns, rows, lead, doubt, (), defence.caveat)
    cells, rehearsed = np.column_stack([xs[x], ys[y]]), rehearse(defence.matchup)
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = np.s_[start : start + _CELLS_AT_ONCE]
        found = ask(defence, net, rehearsed, cells[some])
        grids[:, y[some], x[some]], inputs[y[some], x[some]] = found[:4], found.inputs
    armies = np.s_[: column("Height of")]
    told = inputs[y[0], x[0], armies]
    beyond = np.abs(told - told.clip(*net.bounds[:, armies])) > _STRANGE / 2 * np.ptp(net.bounds, axis=0)[armies] + 1e-6
    spots = _choose(defence, net, rehearsed, cells, lead[y, x].astype(float), doubt[y, x].astype(float), SPOTS)
    caveat = defence.caveat or UNFAMILIAR * bool(beyond.any())
    return GroupMap(chance, facing, inputs, net, columns, rows, lead, doubt, spots, caveat)


def best_spots(world: World, units: ArrayLike, near: Cell, within: int = 12, count: int = 1) -> tuple[Spot, ...]:
    """For a commander: the best spots for a group about a cell, the best first. None if no attack is to be expected."""
    defence = Defence.of(world, units, side=WINDOW)
    cells = cells_about(defence, near, within)
    if defence.caveat or not len(cells):
        return ()
    net, rehearsed = shipped_net("group"), rehearse(defence.matchup)
    found = ask(defence, net, rehearsed, cells)
    return _choose(defence, net, rehearsed, cells, found.lead, found.doubt, count)


def take_up(units: ArrayLike, at: Cell, facing: float | None = None) -> Move:
    """The order to hold a spot. A `defensive` flock does not fight on the march, so it goes round all danger."""
    ids = np.asarray(units, np.int64)
    return Move(ids, at, settings=HOLDING | {"influence": True, "sew": _CAUTION * len(ids)}, facing=facing)


def comes_under_fire(survey: Survey, goal: Cell) -> bool:
    """Whether the edge of a flock, on its way to a cell, would pass within range of a known enemy that can hit it."""
    enemies, points = survey.others.only(survey.others.hostile), survey.course(goal).points
    types = survey.figures.types[enemies.kinds]
    armed = (types["layer_damage"][:, survey.layers] > 0).any(axis=1)
    places, reaches = enemies.positions[armed], types["reach"][armed] + flock_radius(len(survey.cells))
    return any((length(*(places - point).T) <= reaches).any() for point in points)


def cells_about(defence: Defence, near: Cell, within: int) -> Integers:
    """The open cells of the defence's terrain within a distance of a cell of the whole map."""
    offsets = np.argwhere(np.ones((2 * within + 1, 2 * within + 1))) - within
    cells = offsets[length(*offsets.T) <= within] + near - defence.corner
    cells = cells[((cells >= 0) & (cells < defence.terrain.passable.shape[::-1])).all(axis=1)]
    return cells[defence.terrain.passable[cells[:, 1], cells[:, 0]]]


def _choose(
    defence: Defence, net: Net, rehearsed: Rehearsals, cells: Integers, lead: Floats, doubt: Floats, count: int
) -> tuple[Spot, ...]:
    """The best that the group can reach, safely and before the enemy does."""
    if defence.caveat:
        return ()
    matchup, speeds = defence.matchup, figures_of(defence.matchup.roster).types["speed"]
    march, attack = _costs(defence.march, cells), np.minimum(_costs(defence.attack, cells), 1e6)
    late = march / speeds[matchup.defenders.kinds].min() - attack / speeds[matchup.attackers.kinds].min() + _SETTLING
    worth = settled(
        np.where(doubt < IN_DOUBT, lead, -np.inf) - doubt / 2 - _TIRING * march - _LATE * np.maximum(late, 0)
    )
    worth[worth < worth.max() - _ALSO_RAN] = -np.inf
    chosen: list[int] = []
    while len(chosen) < count and np.isfinite(worth.max()):
        chosen.append(int(worth.argmax()))
        worth[length(*(cells - cells[chosen[-1]]).T) < _APART] = -np.inf
    if not chosen:
        return ()
    found, spots = ask(defence, net, rehearsed, cells[chosen]), []
    for (x, y), chance, ahead, _, facing, inputs in zip(cells[chosen].tolist(), *found, strict=True):
        way = attack_on(defence, (x, y))
        reason = reason_for(defence, inputs, way[::-1])
        at = x + defence.corner[0], y + defence.corner[1]
        spots.append(Spot(at, float(chance), float(ahead), reason, way + defence.corner, round(facing)))
    return tuple(spots)


def attack_on(defence: Defence, cell: Cell) -> Floats:
    """The enemy's quickest way to a cell, as points about a cell apart; if there is none, just the cell."""
    if np.isinf(_costs(defence.attack, np.array([cell]))[0]):
        return np.array([cell]) + 0.5
    cost = walking_cost(defence.ground, defence.flies(defence.matchup.attackers))
    return straighten(trace(defence.attack, cell), cost)[::-1]
