"""Laying out the spots at a party's goal, one for each member."""

import math
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.fields import field_to_goal
from sandbox.tactics.portable import length
from sandbox.tactics.search import Search, search
from sandbox.world.kernels.arrival import RANK_SHIFT, SPOT_PARTS
from sandbox.world.kernels.motion import WALL_GAP
from sandbox.world.records import NOBODY, TRAVELLING
from sandbox.world.store import keep
from sandbox.world.survey import Course

if TYPE_CHECKING:
    from sandbox.world.world import World


_ZONE = 3.0
"""Cells outside the outermost spot at which a unit takes its own."""
_SPACING, _ELBOW = 1.25, 0.25
"""In a formation: the least distance between neighbours' centres, and between their edges."""
_STAGGER = math.sqrt(3) / 2
_SHALLOW = 1.4
"""A formation's width over its depth."""
_MAX_PACKED = 400
"""Larger flocks do not close ranks: working out their spots would stall the game."""


def arrival_radius(count: int) -> float:
    """The walk from its goal, in cells, within which a flock has arrived."""
    return 2 + 1.5 * math.sqrt(count)


def lay_out_spots(world: "World", row: int, members: Integers, end: Cell, course: Course | None = None) -> None:
    """The free places nearest to the end by walking, and the zone about them in which units take one.

    With no `course`, the party is there already, and only forms up to face its `approach`.
    """
    units, party = world.state.units, world.parties[row]
    walking = members[~units["flying"][members]]
    walkers, fliers = len(walking), len(members) - len(walking)
    needed = max(walkers, fliers)
    if walkers and not world.buildings.clearance[end[1], end[0]]:
        end = int(units["x"][walking[0]]), int(units["y"][walking[0]])
    unsafe = course.patch.unsafe_about(course.end) if course else np.zeros((0, 2), np.int64)
    found, walk, nearest, corner = _walks_about(world, row, end, needed, not walkers, unsafe)
    if len(unsafe) and (len(nearest) < needed or walk.ravel()[nearest].max() > arrival_radius(len(members))):
        # There is too little safe ground about the goal, and the order stands.
        found, walk, nearest, corner = _walks_about(world, row, end, needed, not walkers, unsafe[:0])
    outermost = walk.ravel()[nearest].max(initial=0)
    if course:
        approach = course.points[-1] - course.points[max(len(course.points) - 2 - int(outermost + _ZONE), 0)]
        party["approach_x"], party["approach_y"] = approach / (length(*approach) or 1)
    facing = np.array([party["facing_x"], party["facing_y"]])
    if party["micro"] and not facing.any():
        party["facing_x"], party["facing_y"] = facing = np.array([party["approach_x"], party["approach_y"]])

    places = np.column_stack(np.divmod(nearest, walk.shape[1])[::-1]) * SPOT_PARTS + SPOT_PARTS // 2
    width, limit = 2 * float(units["radius"][members].max()), arrival_radius(len(members))
    if party["micro"] and party["flocking"] and facing.any():
        free = (world.buildings.clearance[corner[1] :, corner[0] :][: len(walk), : walk.shape[1]] > 0) | (not walkers)
        open_order = _open_order(
            walk, free, np.subtract(end, corner) + 0.5, facing, max(width + _ELBOW, _SPACING), needed
        )
        walks = walk[open_order[:, 1] // SPOT_PARTS, open_order[:, 0] // SPOT_PARTS]
        if len(open_order) == needed and walks.max() < limit - 1:
            places, outermost = open_order, walks.max()
    if outermost > limit and needed <= _MAX_PACKED:
        packed = _close_ranks(walk <= outermost, width)
        if len(packed) > needed:
            walks = walk[packed[:, 1] // SPOT_PARTS, packed[:, 0] // SPOT_PARTS]
            places, outermost = packed[np.argsort(walks, kind="stable")[:needed]], np.sort(walks)[needed - 1]
    # Fliers hover over walkers. Whichever are fewer take only the innermost spots.
    number = np.arange(len(places))
    words = (number >= walkers) + 2 * (number >= fliers)
    if party["ranked"]:
        front_first = np.argsort(-(places[:walkers] * facing).sum(axis=1), kind="stable")
        words[front_first] += np.sort(units["rank"][walking])[: len(front_first)].astype(np.int64) << RANK_SHIFT
    spots = np.column_stack([places + np.multiply(corner, SPOT_PARTS), words])
    keep(world, row, "zone", field_to_goal(found, *corner, outermost + _ZONE))
    keep(world, row, "spots", np.concatenate([[spots.size + 1], spots.ravel()], dtype=np.int32))
    units["mode"][members] = TRAVELLING
    party["travelling"], party["resting"] = len(members), 0


def _walks_about(
    world: "World", row: int, end: Cell, needed: int, flies: bool, unsafe: Integers
) -> tuple[Search, Floats, Integers, Cell]:
    """A search about the end; each free cell's walk to it; the nearest of those; and the corner of these arrays."""
    reach = math.ceil(2 * math.sqrt(needed) + 2 * _ZONE)
    while True:
        left, top = max(end[0] - reach, 0), max(end[1] - reach, 0)
        box = slice(top, end[1] + reach + 1), slice(left, end[0] + reach + 1)
        cost = np.where(world.terrain.passable[box] | flies, 1.0, np.inf)
        if not flies:
            cost[world.buildings.clearance[box] == 0] *= reach
        goal = np.array([(end[0] - left, end[1] - top)])
        cost[goal[0, 1], goal[0, 0]] = 1
        found = search(cost, goal, goal, slack=reach, directed=False)
        walk = np.where(found.reached & (found.remaining <= reach) & (cost == 1), found.remaining, np.inf)
        whole = walk[np.isfinite(walk)].max() < reach - 2
        walk[_taken(world, row, left, top, walk.shape, unsafe)] = np.inf
        nearest = np.argsort(walk, axis=None, kind="stable")[:needed]
        nearest = nearest[np.isfinite(walk.ravel()[nearest])]
        if whole or (len(nearest) == needed and walk.ravel()[nearest].max() + _ZONE <= reach):
            return found, walk, nearest, (left, top)
        reach *= 2


def _open_order(walk: Floats, free: Mask, centre: Floats, facing: Floats, spacing: float, needed: int) -> Integers:
    """The best places in staggered lines across the way that a flock faces, as rows of (x, y) in parts of a cell."""
    reach = math.ceil(1.5 * math.sqrt(needed)) + 2
    line, file = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    depth, across = line * spacing * _STAGGER, (file + line % 2 / 2) * spacing
    x, y = centre[0] + depth * facing[0] - across * facing[1], centre[1] + depth * facing[1] + across * facing[0]
    fits = (np.minimum(x, y) > _ELBOW + WALL_GAP) & (x < walk.shape[1] - 0.5) & (y < len(walk) - 0.5)
    x, y, depth, across = x[fits], y[fits], depth[fits], across[fits]
    walks = walk[y.astype(np.int64), x.astype(np.int64)]
    for aside_x, aside_y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        walks[~free[(y + 0.4 * aside_y).astype(np.int64), (x + 0.4 * aside_x).astype(np.int64)]] = np.inf
    # Wider than it is deep, and round a corner only if it must be.
    scores = length(_SHALLOW * depth, across) + 2 * np.maximum(walks - 1.1 * length(depth, across) - 1, 0)
    best = np.argsort(scores, kind="stable")[:needed]
    best = best[np.isfinite(scores[best])]
    return (np.column_stack([x[best], y[best]]) * SPOT_PARTS).astype(np.int64)


def _close_ranks(free: Mask, spacing: float) -> Integers:
    """As many spots as fit on the free cells shoulder to shoulder, as rows of (x, y) in parts of a cell."""
    rows, columns = np.nonzero(free)
    corner = np.array([columns.min() - 1, rows.min() - 1])
    free = np.pad(free[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], 1)
    gap, span = round(WALL_GAP * SPOT_PARTS), math.ceil(spacing * SPOT_PARTS)
    room = free.repeat(SPOT_PARTS, axis=0).repeat(SPOT_PARTS, axis=1)
    for axis in (0, 1):
        room &= np.roll(room, gap, axis) & np.roll(room, 1 - gap, axis)
    offsets = np.arange(-span, span + 1)
    clear, flat = length(offsets, offsets[:, None]) >= spacing * SPOT_PARTS, room.ravel()
    spots, at = [], 0
    # Taking always the first free place in reading order packs rows into each other's hollows.
    while flat[at := at + int(flat[at:].argmax())]:
        y, x = divmod(at, room.shape[1])
        room[y - span : y + span + 1, x - span : x + span + 1] &= clear
        spots.append((x, y))
    return np.array(spots) + corner * SPOT_PARTS


def _taken(world: "World", row: int, left: int, top: int, shape: tuple[int, ...], unsafe: Integers) -> Mask:
    """The cells of a box where other parties' units rest, that are kept for them, or that are `unsafe`."""
    units, parties, spots = world.state.units, world.parties, world.state.lists
    friendly = units["team"] == parties["team"][row]
    staying = units["alive"] & (units["party"] != row) & (units["mode"] != TRAVELLING) & (friendly | ~units["mobile"])
    x, y, radius = units["spot_x"][staying], units["spot_y"][staying], units["radius"][staying]
    # A unit that is off its cell's centre, or wider than a cell, takes the neighbouring cells that it overlaps too.
    offsets = np.array([(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)])
    near = (x > left - 2) & (x < left + shape[1] + 2) & (y > top - 2) & (y < top + shape[0] + 2)
    points = np.column_stack([x[near], y[near]])[:, None]
    cells = np.floor(points).astype(np.int64) + offsets
    blocks = [unsafe, cells[np.linalg.norm(cells + 0.5 - points, axis=2) < radius[near, None] + 0.5]]
    for other in np.flatnonzero(
        parties["moving"] & (parties["spots"] != NOBODY) & (parties["team"] == parties["team"][row])
    ):
        start = parties["spots"][other]
        if other != row:
            blocks.append(spots[start + 1 : start + spots[start]].reshape(-1, 3)[:, :2] // SPOT_PARTS)
    columns, rows = (np.concatenate(blocks) - (left, top)).T
    inside = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    taken = np.zeros(shape, bool)
    taken[rows[inside], columns[inside]] = True
    return taken
