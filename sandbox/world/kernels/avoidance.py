"""Going round other units: keep right of the oncoming, and skirt those who will not give way."""

import math

import numpy as np

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_int64, inner
from sandbox.tactics.lanes import bits, first_lanes, in_lanes, list_true, load
from sandbox.tactics.neighbours import GROUP, ID, RADIUS, Grid, X, Y, rows_near, span_near
from sandbox.tactics.portable import direction
from sandbox.tactics.sightlines import Clearance, line_is_clear
from sandbox.tactics.steering import Vector
from sandbox.world.records import FOLLOWING, NOBODY, TRAVELLING, Record

_TURNS = 9
_COSINES, _SINES = (np.array(each) for each in zip(*(direction(30 * turn) for turn in range(-4, 5)), strict=True))
"""The turns that are tried, from 120° left to 120° right."""
_STRAIGHT = _TURNS // 2
_SIDEWAYS = np.delete([_COSINES, _SINES], _STRAIGHT, axis=1).astype(np.float32)
"""The other eight, for lanes."""
_LOOK = 1.9
"""Cells to the centre of the farthest unit that is gone round."""
_ELBOW_ROOM = 0.9
"""Of the two radii together: less than 1 lets a unit brush through a gap."""
_MIN_ELBOW_ROOM, _WEDGE_THINKS = 0.45, 12
"""A fighter that has been kept from its target for this many thinks wedges into gaps this narrow between friends."""
_OUTRANGES = 2.0
_QUEUE_GAP = 0.1
_PRESSING, _QUEUE_CLOSING, _CREEP = 0.3, 1.5, 0.08
"""Of a unit's speed: how much faster it goes than one that it touches in a queue; more for each cell between them,
and less for overlap; and the least."""


@inner
def stands_firm(unit: Record, against: Record) -> bool:
    """A fighter holds its place, except that a shooter lets a friend of shorter range through."""
    return unit["firm"] and not (
        unit["mobile"] and unit["team"] == against["team"] and unit["reach"] > against["reach"] + _OUTRANGES
    )


@inner
def _turns_barred(ahead: float, right: float, width: float, room: float) -> int:
    """A bit for each turn that runs into a unit standing there. Branches here would be mispredicted."""
    cosines, sines = load(_SIDEWAYS, (0, 0)), load(_SIDEWAYS, (1, 0))
    along, aside = cosines * ahead + sines * right, cosines * right - sines * ahead
    bars = bits((along > 0) & (along < room + width) & (aside < width) & (aside > -width))
    straight = (ahead > 0) & (ahead < room + width) & (abs(right) < width)
    return bars % (1 << _STRAIGHT) | straight << _STRAIGHT | bars >> _STRAIGHT << _STRAIGHT + 1


@inner
def _find_obstacles(grid: Grid, unit: Record, index: int, file: int) -> int:
    """List the bodies that matter in `grid.found`. A unit queues behind those of its `file` only if it touches them."""
    figures, x, y, count = grid.figures, unit["x"], unit["y"], 0
    for row in range(*rows_near(grid, y, _LOOK)):
        start, end = span_near(grid, as_int64(unit["flying"]), row, x, _LOOK)
        for slot in in_lanes(start, end):
            across, down = load(figures, (X, slot)) - x, load(figures, (Y, slot)) - y
            square = across * across + down * down
            touching = load(figures, (RADIUS, slot)) + (unit["radius"] + _QUEUE_GAP)
            foreign = (square <= _LOOK * _LOOK) & (load(figures, (GROUP, slot)) != file)
            others = (load(figures, (ID, slot)) != index) & first_lanes(end - slot)
            count += list_true(grid.found, (count,), ((square <= touching * touching) | foreign) & others, slot)
    return count


@inner
def go_round(
    units: Records, grid: Grid, clearance: Clearance, index: int, way: Vector, room: float
) -> tuple[Vector, bool, float]:
    """The free direction nearest to `way`, whether `way` was barred, and the speed of the queue ahead.

    Only the first `room` cells of `way` matter.
    """
    unit = units[index]
    x, y, barred, oncoming, lean = unit["x"], unit["y"], 0, False, 0.0
    radius, file = unit["radius"], unit["party"] if unit["intent"] == FOLLOWING else NOBODY
    # At the mouth of a gap, holding back would leave holes in the file.
    queues = clearance[int(y), int(x)] > 2
    queue_speed, wedging = math.inf, min(unit["blocked"] / _WEDGE_THINKS, 1.0) * (_ELBOW_ROOM - _MIN_ELBOW_ROOM)
    for number in range(_find_obstacles(grid, unit, index, as_int64(file))):
        body = grid.bodies[grid.found[number]]
        across, down, apart = body["x"] - x, body["y"] - y, radius + body["radius"]
        ahead, right = across * way[0] + down * way[1], down * way[0] - across * way[1]
        if body["group"] == file:
            if queues and ahead > abs(right):
                other, gap = units[body["id"]], math.sqrt(across * across + down * down) - apart
                if other["mode"] == TRAVELLING and other["remaining"] < unit["remaining"]:
                    pressing = max(_PRESSING + _QUEUE_CLOSING * gap, _CREEP) * unit["top_speed"]
                    queue_speed = min(queue_speed, other["headway"] + pressing)
            continue
        if body["id"] == unit["target"]:
            continue
        other = units[body["id"]]
        meeting = other["desired_x"] * way[0] + other["desired_y"] * way[1] < -0.3 * other["top_speed"]
        if not (meeting or stands_firm(other, unit) or other["team"] != unit["team"]):
            continue
        yields = other["mobile"] and other["team"] == unit["team"]
        width = (_ELBOW_ROOM - wedging * yields) * apart
        bars = _turns_barred(ahead, right, width, room)
        barred |= bars
        if bars >> _STRAIGHT & 1:
            oncoming, lean = oncoming or meeting, lean + right
    if not barred >> _STRAIGHT & 1:
        unit["side"] = 0
        return way, False, queue_speed
    if unit["side"] == 0:
        # Both of an oncoming pair see the other on the same side, so both turn the same way.
        unit["side"] = -1 if lean > (0.3 if oncoming else 0.0) else 1
    for attempt in range(2):
        side = unit["side"] if attempt == 0 else -unit["side"]
        for size in range(1, 3 if oncoming else _STRAIGHT + 1):
            turn = _STRAIGHT + side * size
            to_x = way[0] * _COSINES[turn] - way[1] * _SINES[turn]
            to_y = way[0] * _SINES[turn] + way[1] * _COSINES[turn]
            if not barred >> turn & 1 and (unit["flying"] or line_is_clear(clearance, x, y, x + to_x, y + to_y)):
                unit["side"] = side
                return (to_x, to_y), True, math.inf
        if oncoming:
            shoulder = math.sqrt(0.5)
            return ((way[0] - way[1]) * shoulder, (way[0] + way[1]) * shoulder), True, math.inf
    return way, True, queue_speed
