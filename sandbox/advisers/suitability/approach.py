"""The ways by which an enemy can come, and the ground that can be held about a place."""

import math
from functools import lru_cache

import numpy as np

from sandbox.advisers.suitability.situation import Ground
from sandbox.content.placement import nearest_open_cell
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.portable import length, settled
from sandbox.tactics.regions import label_regions
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y, Search, search, trace
from sandbox.tactics.straightening import straighten

AREA_SIDE = 15
"""Cells. The paper's defenders stand in a square of this side about their flag."""
STAGING_WALK = 24.0
"""Cells from its goal at which an attack gathers: just out of range of the edge of the area."""
_DETOUR = 1.25
"""An attacker takes a way that is up to this many times as long as the shortest."""
_LIKELY_ROUTES = 16
_SHORT_CUTS = (4, 8, 14, 24, 40)
"""Steps of a walk that are tried as one straight line."""
_STEPS = np.array([*zip(STEP_X, STEP_Y, strict=True), (0, 0)])


def area_about(terrain: Terrain, centre: Cell, side: int = AREA_SIDE) -> Integers:
    """The cells of a square that can be walked to from its centre without leaving it, as rows of (x, y).

    A blocked centre moves to the nearest open cell. A map with none, which only fliers can be on, is all one region.
    """
    x, y = nearest_open_cell(terrain.passable, centre) or centre
    left, top = max(x - side // 2, 0), max(y - side // 2, 0)
    regions = label_regions(terrain.passable[top : y + side // 2 + 1, left : x + side // 2 + 1])
    return np.argwhere(regions == regions[y - top, x - left])[:, ::-1] + (left, top)


@lru_cache(maxsize=3)
def walks_to(ground: Ground, goals: tuple[Cell, ...]) -> Search:
    """Every cell's shortest walk to the nearest of some cells."""
    open_goals = [cell for goal in set(goals) if (cell := nearest_open_cell(ground.terrain.passable, goal))]
    cells = np.array(sorted(open_goals), np.int64).reshape(-1, 2)
    return search(ground.cost, cells, cells, slack=math.inf, directed=False)


def walk_on(walks: Search, cells: Integers, steps: int) -> Integers:
    """[step, cell, (x, y)]: where each cell's walk leads. One that has arrived, or has no way, stays where it is."""
    trail = [cells]
    x, y = cells.T
    lost = ~((walks.remaining[y, x] >= 0) & (walks.remaining[y, x] < np.inf))
    for _ in range(steps):
        x, y = trail[-1].T
        trail.append(trail[-1] + _STEPS[np.where(lost, ARRIVED, walks.step[y, x])])
    return np.stack(trail)


def last_stretch(
    walks: Search, passable: Mask, cells: Integers, goal: Cell, distances: Floats
) -> tuple[Floats, Floats]:
    """[distance, cell, (x, y)]: points along each cell's walk to `goal`, and the walk's direction at each.

    Armies walk straight where they can, and not by the grid's eight ways. So the walk starts with the longest short cut
    that is clear. A cell with no walk gets a straight line.
    """
    trail, centres = walk_on(walks, cells, _SHORT_CUTS[-1]), cells + 0.5
    everyone, taken, aim = np.arange(len(cells)), np.ones(len(cells), np.int64), trail[1].copy()
    for steps, ends in [*((steps, trail[steps]) for steps in _SHORT_CUTS), (_SHORT_CUTS[-1], None)]:
        rows = everyone if ends is not None else np.flatnonzero(taken == steps)
        offsets = (np.array(goal) if ends is None else ends) - cells[rows]
        if ends is None:  # Last comes the goal itself, for as far as the longest short cut.
            offsets = offsets * np.minimum(steps / np.maximum(length(*offsets.T), 1), 1)[:, None]
        shares = np.linspace(0, 1, steps + 1)[1:, None]
        x, y = ((centres[rows, axis] + shares * offsets[:, axis]).astype(np.int32) for axis in (0, 1))
        clear = rows[passable[y, x].all(axis=0)]
        taken[clear], aim[clear] = steps, goal if ends is None else ends[clear]
    lost = (trail[1] == cells).all(axis=1)
    aim[lost] = goal
    aim[(aim == cells).all(axis=1)] += (1, 0)
    straight = length(*(aim - cells).T)
    ahead = (aim - cells) / straight[:, None]
    straight[(aim == goal).all(axis=1) | lost] = np.inf

    def points_at(along: Floats) -> Floats:
        steps = np.clip(taken + np.rint(along[:, None] - np.minimum(straight, 1e6)), 0, len(trail) - 1).astype(np.int64)
        on_line = centres + along[:, None, None] * ahead
        return np.where((along[:, None] <= straight)[..., None], on_line, trail[steps, everyone] + 0.5)

    ways = points_at(distances + 2) - points_at(distances - 2)
    sizes = length(ways[..., :1], ways[..., 1:])
    return points_at(distances), np.where(sizes > 0, ways / np.maximum(sizes, 1e-9), ahead)


def way_from(ground: Ground, start: Cell, goal: Cell) -> Floats:
    """The shortest walk as points about a cell apart; if there is none, the two ends."""
    walks = walks_to(ground, (goal,))
    if not 0 <= walks.remaining[start[1], start[0]] < np.inf:
        return np.array([start, goal]) + 0.5
    return straighten(trace(walks, start), ground.cost)


@lru_cache(maxsize=4)
def staging_cells(ground: Ground, base: Cell, goal: Cell) -> Integers:
    """Where an attack from `base` may begin its last stretch without a long detour, in order round the goal."""
    outward, inward = walks_to(ground, (base,)), walks_to(ground, (goal,))
    total = np.where(outward.reached & inward.reached, outward.remaining + inward.remaining, np.inf)
    shortest = total.min()
    ring = (np.abs(inward.remaining - min(STAGING_WALK, shortest / 2)) <= 1) & (total <= _DETOUR * shortest)
    cells = np.argwhere(ring & np.isfinite(total))[:, ::-1]
    if not len(cells):
        return np.array([base])
    bearings = ((cells - goal) @ (1, 1j)) * np.conj(complex(*np.subtract(base, goal)))
    return cells[np.argsort(settled(np.angle(bearings)), kind="stable")]


@lru_cache(maxsize=4)
def likely_routes(ground: Ground, base: Cell, goal: Cell) -> Floats:
    """[route, step, (x, y)]: ways from base to goal, spread over the staging cells. Short ones wait to start."""
    cells = staging_cells(ground, base, goal)
    chosen = cells[((np.arange(_LIKELY_ROUTES) + 0.5) * len(cells) / _LIKELY_ROUTES).astype(int)].tolist()
    ways = [np.vstack([way_from(ground, (x, y), base)[:0:-1], way_from(ground, (x, y), goal)]) for x, y in chosen]
    longest = max(len(way) for way in ways)
    return np.stack([np.pad(way, ((longest - len(way), 0), (0, 0)), "edge") for way in ways])
