"""Units that overlap push each other apart. Who gives way depends on what each is doing."""

import math

import numpy as np

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.neighbours import Grid, span_near
from sandbox.tactics.steering import Vector
from sandbox.world.kernels.arrival import settle_here
from sandbox.world.kernels.avoidance import stands_firm
from sandbox.world.records import FOLLOWING, RETURNING, Record, Scratch, State, Tables

_STIFFNESS = 0.8
"""The share of an overlap that is undone in a tick."""
_WEDGED = 0.08
"""Of a radius: an overlap that is too deep to rest with."""
_GIVES_WAY = 0.85
"""The share of an overlap that is undone by the unit without right of way."""
_WAITS_TURN = 0.98
"""The same in a queue, where it must be nearly all, or the crowd would form an arch across a gap."""
_SQUEEZE_AFTER, _SQUEEZE_THINKS = 8, 20
"""Stalled thinks after which friends of different flocks begin to squeeze past, and over which they become able to."""


@inner
def is_going(unit: Record) -> bool:
    return (unit["desired_x"] != 0) | (unit["desired_y"] != 0)


@inner
def _share_in_file(unit: Record, other: Record) -> float:
    """Of two in a queue, the one with further to go gives way. A branch here would be mispredicted."""
    behind, ahead = unit["remaining"] > other["remaining"], unit["remaining"] < other["remaining"]
    return behind * _WAITS_TURN + ahead * (1 - _WAITS_TURN) + (behind == ahead) * 0.5


@inner
def _push(unit: Record, other: Record, away: Vector, distance: float, tick: int) -> Vector:
    """How far this unit moves to get clear of the other, which is `distance` behind it along `away`."""
    apart = as_float64(unit["radius"] + other["radius"])
    going, other_going = is_going(unit), is_going(other)
    friends = unit["team"] == other["team"]
    if friends and unit["party"] != other["party"]:
        # The last resort, which rules out deadlock.
        stalled = max(
            unit["stalled"] * (unit["intent"] == FOLLOWING), other["stalled"] * (other["intent"] == FOLLOWING)
        )
        apart *= min(max(1 - (stalled - _SQUEEZE_AFTER) / _SQUEEZE_THINKS, 0.0), 1.0)
    overlap = (apart - distance) * _STIFFNESS
    if overlap <= 0:
        return 0.0, 0.0
    share, firm, other_firm = 0.5, stands_firm(unit, other), stands_firm(other, unit)
    if not (going or other_going) and overlap > _WEDGED * unit["radius"]:
        unit["pinched"] = True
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
            if unit["mode"] == RETURNING and unit["intent"] == FOLLOWING and off_spot < apart * apart:
                settle_here(unit)  # Two that both had a claim to this ground would jostle for ever.
                unit["desired_x"] = unit["desired_y"] = unit["velocity_x"] = unit["velocity_y"] = 0.0
        else:
            share, unit["nudged"] = _GIVES_WAY, tick
            if unit["party"] != other["party"] or unit["firm"]:
                # Step out of the mover's path, instead of being driven along it.
                side = 1.0 if away[1] * other["heading_x"] - away[0] * other["heading_y"] >= 0 else -1.0
                away = (away[0] - side * other["heading_y"], away[1] + side * other["heading_x"])
    elif going and unit["party"] == other["party"]:
        share = _share_in_file(unit, other)
    return away[0] * overlap * share, away[1] * overlap * share


@inner
def _touch(units: Records, one: Record, other: Record, tick: int) -> None:
    """Shove the units of two bodies that overlap."""
    across, down = one["x"] - other["x"], one["y"] - other["y"]
    distance = math.sqrt(across * across + down * down)
    if distance > 1e-6:
        away = across / distance, down / distance
    else:
        away = (0.6, 0.8) if one["id"] > other["id"] else (-0.6, -0.8)
    unit, neighbour = units[one["id"]], units[other["id"]]
    if (one["group"] == other["group"]) & is_going(unit) & is_going(neighbour) & ~(unit["firm"] | neighbour["firm"]):
        # Most pairs are two of a marching flock, for whom `_push` comes to this.
        overlap = max(one["radius"] + other["radius"] - distance, 0.0) * _STIFFNESS
        own, theirs = _share_in_file(unit, neighbour), _share_in_file(neighbour, unit)
        unit["shove_x"] += away[0] * overlap * own
        unit["shove_y"] += away[1] * overlap * own
        neighbour["shove_x"] -= away[0] * overlap * theirs
        neighbour["shove_y"] -= away[1] * overlap * theirs
        return
    for _ in range(2):
        if unit["mobile"]:
            push = _push(unit, neighbour, away, distance, tick)
            unit["shove_x"] += push[0]
            unit["shove_y"] += push[1]
        unit, neighbour, away = neighbour, unit, (-away[0], -away[1])


@inner
def _shove(units: Records, grid: Grid, pairs: int, tick: int) -> int:
    """Work through the pairs that have been found, each of which is two slots in one number. None are left."""
    for number in range(pairs):
        pair = grid.found[number]
        _touch(units, grid.bodies[pair >> np.uint64(32)], grid.bodies[pair & np.uint64(0xFFFFFFFF)], tick)
    return 0


@step
def collide(state: State, tables: Tables, scratch: Scratch) -> None:
    """Meet each pair once: a body looks along the rest of its row, and in the next. None can touch a farther row."""
    globals_, grid = state.globals[0], scratch.near
    bodies, found, pairs = grid.bodies, grid.found, 0
    for plane in range(2):
        for row in range(grid.rows):
            base = (plane * grid.rows + row) * grid.columns
            for slot in range(grid.starts[base], grid.starts[base + grid.columns]):
                body = bodies[slot]
                x, y, radius = body["x"], body["y"], body["radius"]
                beside = as_int64(span_near(grid, plane, row, x, radius + globals_["widest"])[1]) - slot - 1
                first, last = span_near(grid, plane, row + 1, x, radius + globals_["widest"])
                # One loop for both rows, since the end of each loop is a mispredicted branch.
                for number in range(beside + as_int64(last) - as_int64(first)):
                    at = slot + 1 + number if number < beside else first + number - beside
                    other, found[np.uint64(pairs)] = bodies[np.uint64(at)], slot << 32 | at
                    pairs += (x - other["x"]) ** 2 + (y - other["y"]) ** 2 < (radius + other["radius"]) ** 2
                if pairs >= len(bodies):
                    pairs = _shove(state.units, grid, pairs, globals_["tick"])
    _shove(state.units, grid, pairs, globals_["tick"])
