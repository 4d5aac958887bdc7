"""From wishes to positions: inertia, collisions with units and walls, and turning."""

import math

from sandbox.tactics.compiling import inner, real, whole
from sandbox.tactics.neighbours import Grid, bucket_at, rows_near, sort_bodies, span_near
from sandbox.tactics.sightlines import Clearance
from sandbox.tactics.steering import Vector, unit_vector
from sandbox.world.kernels.arrival import settle_here
from sandbox.world.kernels.avoidance import stands_firm
from sandbox.world.records import ARRIVING, NOBODY, RESTING, RETURNING, TICK_SECONDS, Record, State, Tables

WALL_GAP = 0.35
"""Cells from a unit's centre to a wall, whatever its size, so that all fit through a gap of one cell."""
_LONGEST_STEP = 0.3
"""Shorter than `WALL_GAP`, so that no step can cross into a wall."""
_RESPONSE = 0.35
"""The share of the way from its velocity to its wish that a unit goes in a tick."""
_MOST_SHOVE = 1.35
"""Of a unit's speed: how fast it can move when pushed."""
_STIFFNESS = 0.8
"""The share of an overlap that is undone in a tick."""
_TURN_SINE, _TURN_COSINE = math.sin(0.45), math.cos(0.45)
_ON_SPOT = 0.04
_WEDGED = 0.08
"""Of a radius: an overlap that is too deep to rest with."""
_GIVES_WAY = 0.85
"""The share of an overlap that is undone by the unit without right of way."""
_WAITS_TURN = 0.98
"""The same in a queue, where it must be nearly all, or the crowd would form an arch across a gap."""
_SQUEEZE_AFTER, _SQUEEZE_THINKS = 8, 20
"""Stalled thinks after which friends of different flocks begin to squeeze past, and over which they become able to."""


@inner
def stride(state: State, grid: Grid) -> None:
    """Sort the bodies by where each would be at the end of this tick, if nothing were in its way."""
    living = 0
    for index in range(state.clock[0]["count"]):
        unit = state.units[index]
        if not unit["alive"]:
            continue
        wish_x, wish_y = unit["wish_x"], unit["wish_y"]
        if (unit["mode"] == ARRIVING or unit["mode"] == RETURNING) and unit["foe"] == NOBODY:
            to_x, to_y = unit["spot_x"] - unit["x"], unit["spot_y"] - unit["y"]
            distance, speed = math.sqrt(to_x * to_x + to_y * to_y), math.sqrt(wish_x * wish_x + wish_y * wish_y)
            braking = TICK_SECONDS / _RESPONSE * 2
            if distance < _ON_SPOT:
                unit["mode"], unit["stalled"], unit["wish_x"], unit["wish_y"] = RESTING, 0, 0.0, 0.0
                wish_x = wish_y = unit["velocity_x"] = unit["velocity_y"] = 0.0
            elif distance < speed * braking:
                wish_x, wish_y = to_x / braking, to_y / braking
        unit["velocity_x"] += _RESPONSE * (wish_x - unit["velocity_x"])
        unit["velocity_y"] += _RESPONSE * (wish_y - unit["velocity_y"])
        if abs(unit["velocity_x"]) + abs(unit["velocity_y"]) < 1e-3 * unit["top_speed"]:
            unit["velocity_x"] = unit["velocity_y"] = 0.0
        body = grid.loose[living]
        body["x"] = unit["x"] + unit["velocity_x"] * TICK_SECONDS
        body["y"] = unit["y"] + unit["velocity_y"] * TICK_SECONDS
        body["heading_x"], body["heading_y"], body["radius"] = unit["heading_x"], unit["heading_y"], unit["radius"]
        body["id"], body["group"] = index, unit["party"]
        body["bucket"] = bucket_at(grid, whole(unit["flying"]), body["x"], body["y"])
        living += 1
    sort_bodies(grid, living)


@inner
def _is_going(unit: Record) -> bool:
    return unit["wish_x"] != 0 or unit["wish_y"] != 0


@inner
def _push(unit: Record, other: Record, away: Vector, distance: float, tick: int) -> Vector:
    """How far this unit moves to get clear of the other, which is `distance` behind it along `away`."""
    apart = real(unit["radius"] + other["radius"])
    going, other_going = _is_going(unit), _is_going(other)
    friends = unit["team"] == other["team"]
    if friends and unit["party"] != other["party"]:
        # The last resort, which rules out deadlock.
        stalled = max(
            unit["stalled"] if unit["foe"] == NOBODY else 0, other["stalled"] if other["foe"] == NOBODY else 0
        )
        apart *= min(max(1 - (stalled - _SQUEEZE_AFTER) / _SQUEEZE_THINKS, 0.0), 1.0)
    overlap = (apart - distance) * _STIFFNESS
    if overlap <= 0:
        return 0.0, 0.0
    share, firm, other_firm = 0.5, stands_firm(unit, other), stands_firm(other, unit)
    if not (going or other_going) and overlap > _WEDGED * unit["radius"]:
        unit["wedged"] += 1
    if not other["mobile"] or (other_firm and not unit["firm"]):
        share = _GIVES_WAY if friends and other["mobile"] else 1.0
    elif firm and not other["firm"]:
        share = 1 - _GIVES_WAY if friends else 0.0
    elif going != other_going:
        if not friends:
            share = 1.0 if going else 0.0
        elif going:
            share = 1 - _GIVES_WAY
            off_spot = (unit["spot_x"] - unit["x"]) ** 2 + (unit["spot_y"] - unit["y"]) ** 2
            if unit["mode"] == RETURNING and unit["foe"] == NOBODY and off_spot < apart * apart:
                settle_here(unit)  # Two that both had a claim to this ground would jostle for ever.
                unit["wish_x"] = unit["wish_y"] = unit["velocity_x"] = unit["velocity_y"] = 0.0
        else:
            share, unit["nudged"] = _GIVES_WAY, tick
            if unit["party"] != other["party"] or unit["firm"]:
                # Step out of the mover's path, instead of being driven along it.
                side = 1.0 if away[1] * other["heading_x"] - away[0] * other["heading_y"] >= 0 else -1.0
                away = (away[0] - side * other["heading_y"], away[1] + side * other["heading_x"])
    elif going and unit["party"] == other["party"] and unit["remaining"] != other["remaining"]:
        share = _WAITS_TURN if unit["remaining"] > other["remaining"] else 1 - _WAITS_TURN
    return away[0] * overlap * share, away[1] * overlap * share


@inner
def _walk(walls: Clearance, x: float, y: float, across: float, down: float) -> Vector:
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


@inner
def move(state: State, tables: Tables, grid: Grid) -> None:
    clock, units = state.clock[0], state.units
    height, width = tables.walls.shape
    for index in range(clock["count"]):
        unit = units[index]
        if not (unit["alive"] and unit["mobile"]):
            continue
        across, down = unit["velocity_x"] * TICK_SECONDS, unit["velocity_y"] * TICK_SECONDS
        wedged = unit["wedged"]
        x, y, reach = unit["x"] + across, unit["y"] + down, unit["radius"] + clock["widest"]
        for row in range(*rows_near(grid, y, reach)):
            for slot in range(*span_near(grid, whole(unit["flying"]), row, x, reach)):
                body = grid.bodies[slot]
                square = (x - body["x"]) ** 2 + (y - body["y"]) ** 2
                if (square < (unit["radius"] + body["radius"]) ** 2) & (body["id"] != index):
                    distance = math.sqrt(square)
                    if distance > 1e-6:
                        away = (x - body["x"]) / distance, (y - body["y"]) / distance
                    else:
                        away = (0.6, 0.8) if index > body["id"] else (-0.6, -0.8)
                    push = _push(unit, units[body["id"]], away, distance, clock["tick"])
                    across, down = across + push[0], down + push[1]
        unit["wedged"] = min(wedged + 1, 1000) if unit["wedged"] > wedged else 0
        length, limit = math.sqrt(across * across + down * down), _MOST_SHOVE * unit["top_speed"] * TICK_SECONDS
        if length > 1e-5:
            steps = int(min(length, limit) / _LONGEST_STEP) + 1
            scale = min(limit / length, 1.0) / steps
            for _ in range(steps):
                if unit["flying"]:
                    unit["x"] = min(max(unit["x"] + across * scale, WALL_GAP), width - WALL_GAP)
                    unit["y"] = min(max(unit["y"] + down * scale, WALL_GAP), height - WALL_GAP)
                else:
                    unit["x"], unit["y"] = _walk(tables.walls, unit["x"], unit["y"], across * scale, down * scale)

        # Facing follows what the unit means to do, not how it is jostled.
        if abs(unit["velocity_x"]) + abs(unit["velocity_y"]) > 0.25 * unit["top_speed"] and _is_going(unit):
            _turn(unit, real(unit["velocity_x"]), real(unit["velocity_y"]))
        elif unit["foe"] != NOBODY:
            _turn(unit, units[unit["foe"]]["x"] - unit["x"], units[unit["foe"]]["y"] - unit["y"] + 1e-6)
        elif unit["mode"] == RESTING:
            party = state.parties[unit["party"]]
            if party["facing_x"] != 0 or party["facing_y"] != 0:
                _turn(unit, party["facing_x"], party["facing_y"])
