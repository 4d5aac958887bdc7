"""From desired velocities to positions: inertia, shoves, sliding along walls, and turning."""

import math

from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.neighbours import bucket_at, list_figures, sort_bodies
from sandbox.tactics.portable import direction
from sandbox.tactics.sightlines import Clearance
from sandbox.tactics.steering import Vector, unit_vector
from sandbox.world.kernels.collisions import is_going
from sandbox.world.records import (
    ARRIVING,
    FOLLOWING,
    NOBODY,
    RESTING,
    RETURNING,
    TICK_SECONDS,
    Record,
    Scratch,
    State,
    Tables,
)

WALL_GAP = 0.35
"""Cells from a unit's centre to a wall, whatever its size, so that all fit through a gap of one cell."""
_LONGEST_STEP = 0.3
"""Shorter than `WALL_GAP`, so that no step can cross into a wall."""
_RESPONSE = 0.35
"""The share of the way from its velocity to the desired one that a unit goes in a tick."""
_MAX_SHOVE = 1.35
"""Of a unit's speed: how fast it can move when pushed."""
_ROAD_SHOVE = 1.1
"""The same on ground that is already quick."""
_TURN_COSINE, _TURN_SINE = direction(25.8)
"""The most that a unit turns in a tick."""
_ON_SPOT = 0.04


@step
def stride(state: State, tables: Tables, scratch: Scratch) -> None:
    """Sort the bodies by where each would be at the end of this tick, if nothing were in its way."""
    grid, living = scratch.near, 0
    for index in range(state.globals[0]["count"]):
        unit = state.units[index]
        if not unit["alive"]:
            continue
        desired_x, desired_y = unit["desired_x"], unit["desired_y"]
        if (unit["mode"] == ARRIVING or unit["mode"] == RETURNING) and unit["intent"] == FOLLOWING:
            to_x, to_y = unit["spot_x"] - unit["x"], unit["spot_y"] - unit["y"]
            distance, speed = (
                math.sqrt(to_x * to_x + to_y * to_y),
                math.sqrt(desired_x * desired_x + desired_y * desired_y),
            )
            braking = TICK_SECONDS / _RESPONSE * 2
            if distance < _ON_SPOT:
                unit["mode"], unit["stalled"], unit["desired_x"], unit["desired_y"] = RESTING, 0, 0.0, 0.0
                desired_x = desired_y = unit["velocity_x"] = unit["velocity_y"] = 0.0
            elif distance < speed * braking:
                desired_x, desired_y = to_x / braking, to_y / braking
        unit["velocity_x"] += _RESPONSE * (desired_x - unit["velocity_x"])
        unit["velocity_y"] += _RESPONSE * (desired_y - unit["velocity_y"])
        if abs(unit["velocity_x"]) + abs(unit["velocity_y"]) < 1e-3 * unit["top_speed"]:
            unit["velocity_x"] = unit["velocity_y"] = 0.0
        body = grid.loose[living]
        body["x"] = unit["x"] + unit["velocity_x"] * TICK_SECONDS
        body["y"] = unit["y"] + unit["velocity_y"] * TICK_SECONDS
        body["heading_x"], body["heading_y"], body["radius"] = unit["heading_x"], unit["heading_y"], unit["radius"]
        body["id"], body["group"] = index, unit["party"]
        body["place"] = unit["remaining"] if is_going(unit) & ~unit["firm"] else math.nan
        body["bucket"] = bucket_at(grid, as_int64(unit["flying"]), body["x"], body["y"])
        living += 1
    sort_bodies(grid, living)
    list_figures(grid, living)


@inner
def walk(walls: Clearance, x: float, y: float, across: float, down: float) -> Vector:
    """Take a short step, sliding along the walls that it meets."""
    x, y = x + across, y + down
    column, row = int(x), int(y)
    near = walls[row, column]
    if near == 0:
        return x, y
    x = min(x, column + 1 - WALL_GAP) if near & 1 else x
    x = max(x, column + WALL_GAP) if near & 2 else x
    y = min(y, row + 1 - WALL_GAP) if near & 4 else y
    y = max(y, row + WALL_GAP) if near & 8 else y
    west, north = x - column < 0.5, y - row < 0.5
    if near >> (4 + west + 2 * north) & 1:
        corner_x, corner_y = column + (not west), row + (not north)
        distance = math.sqrt((x - corner_x) ** 2 + (y - corner_y) ** 2)
        if 0 < distance < WALL_GAP:
            x, y = corner_x + (x - corner_x) * WALL_GAP / distance, corner_y + (y - corner_y) * WALL_GAP / distance
    return x, y


@inner
def _turn(unit: Record, x: float, y: float) -> None:
    x, y = unit_vector(x, y)
    heading_x, heading_y = unit["heading_x"], unit["heading_y"]
    if x * heading_x + y * heading_y < _TURN_COSINE:
        sine = _TURN_SINE if heading_x * y - heading_y * x >= 0 else -_TURN_SINE
        x, y = heading_x * _TURN_COSINE - heading_y * sine, heading_x * sine + heading_y * _TURN_COSINE
    unit["heading_x"], unit["heading_y"] = x, y


@step
def move(state: State, tables: Tables, scratch: Scratch) -> None:
    globals_, units, shoves = state.globals[0], state.units, scratch.shoves
    height, width = tables.walls.shape
    for index in range(globals_["count"]):
        unit = units[index]
        if not (unit["alive"] and unit["mobile"]):
            continue
        across = unit["velocity_x"] * TICK_SECONDS + shoves[index, 0]
        down = unit["velocity_y"] * TICK_SECONDS + shoves[index, 1]
        unit["wedged"] = min(unit["wedged"] + 1, 1000) if unit["pinched"] else 0
        shoves[index, 0], shoves[index, 1], unit["pinched"] = 0.0, 0.0, False
        length, limit = math.sqrt(across * across + down * down), _MAX_SHOVE * unit["top_speed"] * TICK_SECONDS
        limit *= unit["footing"] if unit["footing"] <= 1 else max(unit["footing"] * _ROAD_SHOVE / _MAX_SHOVE, 1.0)
        if length > 1e-5:
            steps, scale, cell = 1, 1.0, (int(unit["y"]), int(unit["x"]))
            if length >= min(limit, _LONGEST_STEP):  # Most steps are short, and so need not wait for the divisions.
                steps = int(min(length, limit) / _LONGEST_STEP) + 1
                scale = min(limit / length, 1.0) / steps
            for _ in range(steps):
                if unit["flying"]:
                    unit["x"] = min(max(unit["x"] + across * scale, WALL_GAP), width - WALL_GAP)
                    unit["y"] = min(max(unit["y"] + down * scale, WALL_GAP), height - WALL_GAP)
                else:
                    unit["x"], unit["y"] = walk(tables.walls, unit["x"], unit["y"], across * scale, down * scale)
            row, column = int(unit["y"]), int(unit["x"])
            if globals_["uneven"] and not unit["flying"] and (row, column) != cell:
                unit["footing"], unit["level"] = tables.speed[row, column], tables.elevation[row, column]
                unit["covered"] = tables.cover[row, column]

        # Facing follows what the unit means to do, not how it is jostled.
        if abs(unit["velocity_x"]) + abs(unit["velocity_y"]) > 0.25 * unit["top_speed"] and is_going(unit):
            _turn(unit, as_float64(unit["velocity_x"]), as_float64(unit["velocity_y"]))
        elif unit["target"] != NOBODY:
            _turn(unit, units[unit["target"]]["x"] - unit["x"], units[unit["target"]]["y"] - unit["y"] + 1e-6)
        elif unit["mode"] == RESTING:
            party = state.parties[unit["party"]]
            if party["facing_x"] != 0 or party["facing_y"] != 0:
                _turn(unit, party["facing_x"], party["facing_y"])
