"""Laying out the spots at a party's goal, one for each member."""

import math
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.fields import field_to_goal
from sandbox.tactics.portable import length
from sandbox.tactics.search import search
from sandbox.world.kernels.arrival import SPOT_PARTS
from sandbox.world.kernels.motion import WALL_GAP
from sandbox.world.records import NOBODY, TRAVELLING
from sandbox.world.store import keep

if TYPE_CHECKING:
    from sandbox.world.world import World


_ZONE = 3.0
"""Cells outside the outermost spot at which a unit takes its own."""
_MAX_PACKED = 400
"""Larger flocks do not close ranks: working out their spots would stall the game."""


def arrival_radius(count: int) -> float:
    """The walk from its goal, in cells, within which a flock has arrived."""
    return 2 + 1.5 * math.sqrt(count)


def lay_out_spots(world: "World", row: int, members: Integers, end: Cell, points: Floats, flies: bool) -> None:
    """The free cells nearest to the end by walking, and the zone about them in which units take one."""
    units, party, passable = world.state.units, world.parties[row], world.terrain.passable
    fliers = int(units["flying"][members].sum())
    walkers = len(members) - fliers
    needed = max(walkers, fliers)
    reach = math.ceil(2 * math.sqrt(needed) + 2 * _ZONE)
    while True:
        left, top = max(end[0] - reach, 0), max(end[1] - reach, 0)
        box = slice(top, end[1] + reach + 1), slice(left, end[0] + reach + 1)
        cost = np.where(passable[box] | flies, 1.0, np.inf)
        goal = np.array([(end[0] - left, end[1] - top)])
        found = search(cost, goal, goal, slack=reach, directed=False)
        walk = np.where(found.reached & (found.remaining <= reach), found.remaining, np.inf)
        whole = walk[np.isfinite(walk)].max() < reach - 2
        walk[_taken(world, row, left, top, walk.shape)] = np.inf
        nearest = np.argsort(walk, axis=None, kind="stable")[:needed]
        nearest = nearest[np.isfinite(walk.ravel()[nearest])]
        outermost = walk.ravel()[nearest].max(initial=0)
        if whole or (len(nearest) == needed and outermost + _ZONE <= reach):
            break
        reach *= 2
    places = np.column_stack(np.divmod(nearest, walk.shape[1])[::-1]) * SPOT_PARTS + SPOT_PARTS // 2
    if outermost > arrival_radius(len(members)) and needed <= _MAX_PACKED:
        packed = _close_ranks(walk <= outermost, 2 * float(units["radius"][members].max()))
        if len(packed) > needed:
            walks = walk[packed[:, 1] // SPOT_PARTS, packed[:, 0] // SPOT_PARTS]
            places, outermost = packed[np.argsort(walks, kind="stable")[:needed]], np.sort(walks)[needed - 1]
    # Fliers hover over walkers. Whichever are fewer take only the innermost spots.
    rank = np.arange(len(places))
    spots = np.column_stack([places + np.multiply((left, top), SPOT_PARTS), (rank >= walkers) + 2 * (rank >= fliers)])
    keep(world, row, "zone", field_to_goal(found, left, top, outermost + _ZONE))
    keep(world, row, "spots", np.concatenate([[spots.size + 1], spots.ravel()], dtype=np.int32))
    approach = points[-1] - points[max(len(points) - 2 - int(outermost + _ZONE), 0)]
    party["approach_x"], party["approach_y"] = approach / (length(*approach) or 1)
    party["end_x"], party["end_y"] = end
    units["mode"][members] = TRAVELLING
    party["travelling"], party["resting"] = len(members), 0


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


def _taken(world: "World", row: int, left: int, top: int, shape: tuple[int, ...]) -> Mask:
    """The cells of a box where other parties' units rest, or that are kept for them."""
    units, parties, spots = world.state.units, world.parties, world.state.spots
    friendly = units["team"] == parties["team"][row]
    staying = units["alive"] & (units["party"] != row) & (units["mode"] != TRAVELLING) & (friendly | ~units["mobile"])
    x, y, radius = units["spot_x"][staying], units["spot_y"][staying], units["radius"][staying]
    # A unit that is off its cell's centre, or wider than a cell, takes the neighbouring cells that it overlaps too.
    offsets = np.array([(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)])
    near = (x > left - 2) & (x < left + shape[1] + 2) & (y > top - 2) & (y < top + shape[0] + 2)
    points = np.column_stack([x[near], y[near]])[:, None]
    cells = np.floor(points).astype(np.int64) + offsets
    blocks = [cells[np.linalg.norm(cells + 0.5 - points, axis=2) < radius[near, None] + 0.5]]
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
