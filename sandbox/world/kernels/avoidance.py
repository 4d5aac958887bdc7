"""Going round other units: keep right of the oncoming, and skirt those who will not give way."""

import math

import numpy as np

from sandbox.tactics.compiling import inner
from sandbox.tactics.neighbours import Grid, Records, rows_near, span_near
from sandbox.tactics.sightlines import Clearance, line_is_clear
from sandbox.tactics.steering import Vector

_TURNS = 9
_COSINES = np.cos(np.radians(30.0 * np.arange(-4, 5)))
_SINES = np.sin(np.radians(30.0 * np.arange(-4, 5)))
"""The turns that are tried, from 120° left to 120° right."""
_STRAIGHT = _TURNS // 2
_LOOK = 1.9
"""Cells to the centre of the farthest unit that is gone round."""
_ELBOW_ROOM = 0.9
"""Of the two radii together: less than 1 lets a unit brush through a gap."""


@inner
def go_round(
    units: Records, grid: Grid, clearance: Clearance, index: int, way: Vector, room: float
) -> tuple[Vector, bool]:
    """The free direction nearest to `way`, of which only the first `room` cells matter, and whether it was barred."""
    unit = units[index]
    x, y, barred, oncoming, lean = unit["x"], unit["y"], 0, False, 0.0
    for row in range(*rows_near(grid, y, _LOOK)):
        for slot in range(*span_near(grid, np.int64(unit["flying"]), row, x, _LOOK)):
            body = grid.bodies[slot]
            # Units that are not fighting queue behind their own party.
            if body["group"] == unit["party"] and unit["foe"] < 0:
                continue
            ahead = (body["x"] - x) * way[0] + (body["y"] - y) * way[1]
            right = (body["y"] - y) * way[0] - (body["x"] - x) * way[1]
            if ahead * ahead + right * right > _LOOK**2 or body["id"] == index or body["id"] == unit["foe"]:
                continue
            other = units[body["id"]]
            meeting = other["wish_x"] * way[0] + other["wish_y"] * way[1] < -0.3 * other["top_speed"]
            if not (meeting or other["firm"] or other["team"] != unit["team"]):
                continue
            width = _ELBOW_ROOM * (unit["radius"] + other["radius"])
            for turn in range(_TURNS):
                along = ahead * _COSINES[turn] + right * _SINES[turn]
                if 0 < along < room + width and abs(right * _COSINES[turn] - ahead * _SINES[turn]) < width:
                    barred |= 1 << turn
                    if turn == _STRAIGHT:
                        oncoming, lean = oncoming or meeting, lean + right
    if not barred >> _STRAIGHT & 1:
        unit["side"] = 0
        return way, False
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
                return (to_x, to_y), True
        if oncoming:
            shoulder = math.sqrt(0.5)
            return ((way[0] - way[1]) * shoulder, (way[0] + way[1]) * shoulder), True
    return way, True
