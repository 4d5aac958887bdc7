"""Each unit's own spot at the goal.

Spots are taken on arrival, farthest first, so the early do not bar the late. Neighbours whose ways would cross swap.
A party's spots lie in `State.lists` as their block's size, and then for each its x, its y and a word: a bit for each
layer in which it is taken, and above those the line of the formation that it belongs to.
"""

import math

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_int64, inner
from sandbox.tactics.fields import OFF_FIELD, STEP_BITS, Packed, field_at
from sandbox.tactics.neighbours import Grid, rows_near, span_near
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y
from sandbox.tactics.sightlines import Clearance, line_is_clear
from sandbox.tactics.steering import Vector
from sandbox.world.kernels.wayfinding import follow_steps
from sandbox.world.records import ARRIVING, NOBODY, RESTING, RETURNING, TRAVELLING, Record

SPOT_PARTS = 20
"""A spot's x and y are stored in this many parts of a cell."""
RANK_SHIFT = 2
_KEEP_RANK = 100.0
"""Cells of depth that a unit gives up to stand one line nearer to its own."""
_KEEP_LANE = 0.8
"""Cells of depth that a unit gives up to save one cell of going sideways."""
_SWAP_REACH = 1.6
_SWAP_GAIN = 0.3
"""Half the least fall in summed squared distances that is worth a swap."""
_BARRED_THINKS = 3
_JAMMED_THINKS = 6
_WEDGED_TICKS = 15
_MAX_WRIGGLES = 3
"""So that a crowd with no room at all still comes to rest."""


@inner
def settle_here(unit: Record) -> None:
    unit["mode"], unit["spot_x"], unit["spot_y"], unit["stalled"] = RESTING, unit["x"], unit["y"], 0


@inner
def wriggle(clearance: Clearance, unit: Record) -> None:
    """Walls can hold a few units jammed into each other. One that stays so walks off, another way each time."""
    if unit["wedged"] < _WEDGED_TICKS or unit["wriggles"] >= _MAX_WRIGGLES:
        return
    for turn in range(len(STEP_X)):
        way = (turn + unit["wriggles"]) % len(STEP_X)
        x, y = int(unit["x"]) + 0.5 + 2 * STEP_X[way], int(unit["y"]) + 0.5 + 2 * STEP_Y[way]
        if line_is_clear(clearance, unit["x"], unit["y"], x, y):
            unit["mode"], unit["spot_x"], unit["spot_y"] = RETURNING, x, y
            break
    unit["wedged"], unit["wriggles"] = 0, unit["wriggles"] + 1


@inner
def claim_spot(spots: Packed, party: Record, unit: Record) -> None:
    first, best, best_score = party["spots"], NOBODY, -math.inf
    for at in range(first + 1, first + spots[first], 3):
        if not spots[at + 2] >> unit["flying"] & 1:
            x, y = spots[at] / SPOT_PARTS - unit["x"], spots[at + 1] / SPOT_PARTS - unit["y"]
            depth = x * party["approach_x"] + y * party["approach_y"]
            score = depth - _KEEP_LANE * abs(y * party["approach_x"] - x * party["approach_y"])
            score -= _KEEP_RANK * abs((spots[at + 2] >> RANK_SHIFT) - unit["rank"]) * (not unit["flying"])
            if score > best_score:
                best, best_score = at, score
    if best == NOBODY:
        settle_here(unit)
    else:
        spots[best + 2] |= 1 << unit["flying"]
        unit["mode"] = ARRIVING
        unit["spot_x"], unit["spot_y"] = spots[best] / SPOT_PARTS, spots[best + 1] / SPOT_PARTS


@inner
def way_to_spot(store: Packed, clearance: Clearance, party: Record, unit: Record) -> tuple[Vector, bool]:
    """The spot if it is in sight; else the nearest point in sight on the way from it to the goal; else the goal's way.

    The second result is False if the unit has strayed from the ground about the goal.
    """
    x, y = unit["spot_x"], unit["spot_y"]
    while not (unit["flying"] or line_is_clear(clearance, unit["x"], unit["y"], x, y)):
        step = field_at(store, party["zone"], x, y) & STEP_BITS
        if step >= ARRIVED:
            inside = field_at(store, party["zone"], unit["x"], unit["y"]) != OFF_FIELD
            return follow_steps(store, party["zone"], clearance, unit), inside
        x, y = int(x) + 0.5 + STEP_X[step], int(y) + 0.5 + STEP_Y[step]
    return (x, y), True


@inner
def swap_spots(units: Records, grid: Grid, clearance: Clearance, index: int) -> None:
    unit = units[index]
    for row in range(*rows_near(grid, unit["y"], _SWAP_REACH)):
        for slot in range(*span_near(grid, as_int64(unit["flying"]), row, unit["x"], _SWAP_REACH)):
            body = grid.bodies[slot]
            other = units[body["id"]]
            if body["group"] != unit["party"] or body["id"] == index or other["mode"] == TRAVELLING:
                continue
            x, y = other["x"] - unit["x"], other["y"] - unit["y"]
            if x * x + y * y > _SWAP_REACH**2:
                continue
            gain = x * (unit["spot_x"] - other["spot_x"]) + y * (unit["spot_y"] - other["spot_y"])
            in_the_way = x * unit["heading_x"] + y * unit["heading_y"] > 0.7 * math.sqrt(x * x + y * y)
            if unit["flying"] or line_is_clear(clearance, other["x"], other["y"], unit["spot_x"], unit["spot_y"]):
                # Units of different lines change places only to get out of a jam.
                swap = gain > _SWAP_GAIN and (other["rank"] == unit["rank"] or unit["stalled"] >= _JAMMED_THINKS)
            else:
                swap = in_the_way and other["mode"] < ARRIVING and unit["stalled"] >= _BARRED_THINKS
            if swap and (
                unit["flying"] or line_is_clear(clearance, unit["x"], unit["y"], other["spot_x"], other["spot_y"])
            ):
                unit["spot_x"], other["spot_x"] = other["spot_x"], unit["spot_x"]
                unit["spot_y"], other["spot_y"] = other["spot_y"], unit["spot_y"]
                other["mode"], unit["stalled"] = ARRIVING, 0
                return
