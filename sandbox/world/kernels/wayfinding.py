"""v_ref: which way a unit's field leads it from where it stands."""

import math

from sandbox.tactics.compiling import inner
from sandbox.tactics.fields import (
    EXPOSED,
    MARK_SHIFT,
    MARKS_PER_COST,
    OFF_FIELD,
    POINTS,
    STEP_BITS,
    Packed,
    field_at,
    route_point,
)
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y
from sandbox.tactics.sightlines import Clearance, line_is_clear
from sandbox.tactics.steering import Vector, flock_radius, unit_vector
from sandbox.world.records import Record

_LOOK_AHEAD = 4
"""Cells along the route."""
_STEPS_AHEAD = 8
"""Cells along a field's steps."""
_STRICT_THINKS = 15
_STUCK_THINKS = 20


@inner
def follow_steps(store: Packed, field: int, clearance: Clearance, unit: Record) -> Vector:
    """The farthest point that the unit can walk straight to, among the next few steps of the field under it."""
    x, y = int(unit["x"]) + 0.5, int(unit["y"]) + 0.5
    for count in range(_STEPS_AHEAD):
        step = field_at(store, field, x, y) & STEP_BITS
        if step >= ARRIVED:
            break
        next_x, next_y = x + STEP_X[step], y + STEP_Y[step]
        if count > 0 and not unit["flying"] and not line_is_clear(clearance, unit["x"], unit["y"], next_x, next_y):
            break
        x, y = next_x, next_y
    return x, y


@inner
def route_direction(store: Packed, clearance: Clearance, party: Record, unit: Record) -> tuple[Vector, bool]:
    """The direction to take, and whether there is room to keep station beside the route. Updates `remaining`."""
    field, x, y = party["field"], unit["x"], unit["y"]
    if field < 0:
        return _head_for_goal(clearance, party, unit)
    cell = field_at(store, field, x, y)
    if cell == OFF_FIELD:
        if unit["flying"] and store[field + POINTS] > 0:
            return _fly_beside(store, field, unit), True
        party["lost"] = True
        return (0.0, 0.0), False
    mark, step = cell >> MARK_SHIFT, cell & STEP_BITS
    if store[field + POINTS] == 0:
        to_x, to_y = follow_steps(store, field, clearance, unit)
        way = unit_vector(to_x - x, to_y - y)
        unit["remaining"] = mark / MARKS_PER_COST - 0.1 * ((x % 1 - 0.5) * way[0] + (y % 1 - 0.5) * way[1])
        return way, False

    near_x, near_y = route_point(store, field, mark)
    ahead_x, ahead_y = route_point(store, field, mark - _LOOK_AHEAD)
    tangent = unit_vector(ahead_x - near_x, ahead_y - near_y)
    along = (x - near_x) * tangent[0] + (y - near_y) * tangent[1]
    aside = abs((y - near_y) * tangent[0] - (x - near_x) * tangent[1])
    width = flock_radius(party["count"])
    unit["remaining"] = max(mark - _LOOK_AHEAD, 0) + math.sqrt((ahead_x - x) ** 2 + (ahead_y - y) ** 2)
    # A line that clears a corner may still be too tight for a body, so one that is stuck keeps to the cells' centres.
    stuck = unit["stalled"] >= _STUCK_THINKS
    if (stuck or (unit["wavering"] < 0 and step != ARRIVED)) and not unit["flying"]:
        to_x, to_y = (
            route_point(store, field, mark - 1) if step == ARRIVED else follow_steps(store, field, clearance, unit)
        )
        return unit_vector(to_x - x, to_y - y), False
    if mark > 0 and aside < width + 1 and not cell & EXPOSED:
        # The farther aside a unit is, the sooner it must turn in towards a gap.
        look = _LOOK_AHEAD + int(aside)
        to_x, to_y = x + tangent[0] * look, y + tangent[1] * look
        there = field_at(store, field, to_x, to_y)
        if there != OFF_FIELD and not there & EXPOSED:
            # Keeping station is safe only while the route stays in sight.
            back_x, back_y = route_point(store, field, mark - look - min(int(along), 0))
            if unit["flying"] or (
                line_is_clear(clearance, x, y, to_x, to_y) and line_is_clear(clearance, to_x, to_y, back_x, back_y)
            ):
                return tangent, True
    if aside < width + _STEPS_AHEAD:
        for ahead in (_LOOK_AHEAD + int(aside) * (not cell & EXPOSED), 2, 1):
            to_x, to_y = route_point(store, field, mark - ahead)
            if unit["flying"] or (step == ARRIVED and ahead == 1) or line_is_clear(clearance, x, y, to_x, to_y):
                return unit_vector(to_x - x, to_y - y), False
    to_x, to_y = follow_steps(store, field, clearance, unit)
    return unit_vector(to_x - x, to_y - y), False


@inner
def _head_for_goal(clearance: Clearance, party: Record, unit: Record) -> tuple[Vector, bool]:
    """With no field, because the way is plain or its planning has yet to come round: straight for the goal."""
    to_x, to_y = party["goal_x"] - unit["x"], party["goal_y"] - unit["y"]
    distance = math.sqrt(to_x * to_x + to_y * to_y)
    abreast = party["flocking"] and distance > 2 * flock_radius(party["count"])
    way = (
        unit_vector(party["goal_x"] - party["x"], party["goal_y"] - party["y"]) if abreast else unit_vector(to_x, to_y)
    )
    unit["remaining"], look = to_x * way[0] + to_y * way[1], min(distance - 1, _LOOK_AHEAD)
    if (
        unit["flying"]
        or look < 0
        or line_is_clear(clearance, unit["x"], unit["y"], unit["x"] + look * way[0], unit["y"] + look * way[1])
    ):
        return way, abreast
    party["lost"] |= party["direct"]
    return (0.0, 0.0), False


@inner
def note_wavering(unit: Record, way: Vector) -> None:
    """One cell's short cut may be undone by the next. A unit that keeps turning back takes none for a while."""
    if unit["wavering"] < 0:
        unit["wavering"] += 1
    elif way[0] * unit["route_x"] + way[1] * unit["route_y"] < 0:
        unit["wavering"] = _STRICT_THINKS if unit["wavering"] == 0 else -_STRICT_THINKS
    elif unit["wavering"] > 0:
        unit["wavering"] -= 1


@inner
def _fly_beside(store: Packed, field: int, unit: Record) -> Vector:
    """A flier over ground that its flock cannot walk on makes for the route ahead of it."""
    nearest, least = 0, math.inf
    for number in range(0, store[field + POINTS], 2):
        x, y = route_point(store, field, number)
        distance = (x - unit["x"]) ** 2 + (y - unit["y"]) ** 2
        if distance < least:
            nearest, least = number, distance
    unit["remaining"] = nearest
    x, y = route_point(store, field, nearest - 2 * _LOOK_AHEAD)
    return unit_vector(x - unit["x"], y - unit["y"])
