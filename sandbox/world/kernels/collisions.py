"""Units that overlap push each other apart. Who gives way depends on what each is doing."""

import math

import numpy as np

from sandbox.tactics.arrays import Floats, Records
from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.lanes import first_lanes, in_lanes, list_true, load
from sandbox.tactics.neighbours import RADIUS, Grid, X, Y, span_near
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
    return away[0] * overlap * share, away[1] * overlap * share


@inner
def _touch(units: Records, shoves: Floats, one: Record, other: Record, tick: int) -> None:
    """Shove the units of two bodies that overlap."""
    across, down = one["x"] - other["x"], one["y"] - other["y"]
    distance = math.sqrt(across * across + down * down)
    if distance > 1e-6:
        away = across / distance, down / distance
    else:
        away = (0.6, 0.8) if one["id"] > other["id"] else (-0.6, -0.8)
    first, second = np.uint64(one["id"]), np.uint64(other["id"])
    behind, ahead, level = one["place"] > other["place"], one["place"] < other["place"], one["place"] == other["place"]
    if (one["group"] == other["group"]) & (behind | ahead | level):
        # Most pairs are two of one queue, where the one with further to go gives way. Their bodies tell all that is
        # needed, which saves fetching the units from memory.
        overlap = max(one["radius"] + other["radius"] - distance, 0.0) * _STIFFNESS
        own = overlap * (0.5 + (_WAITS_TURN - 0.5) * (as_int64(behind) - as_int64(ahead)))
        shoves[first, 0] += away[0] * own
        shoves[first, 1] += away[1] * own
        shoves[second, 0] -= away[0] * (overlap - own)
        shoves[second, 1] -= away[1] * (overlap - own)
        return
    for _ in range(2):
        if units[first]["mobile"]:
            push = _push(units[first], units[second], away, distance, tick)
            shoves[first, 0] += push[0]
            shoves[first, 1] += push[1]
        first, second, away = second, first, (-away[0], -away[1])


@inner
def _shove(state: State, scratch: Scratch, pairs: int) -> None:
    """Work through the pairs that have been found, each of which is two slots in one number."""
    bodies, tick = scratch.near.bodies, state.globals[0]["tick"]
    for number in range(pairs):
        pair = scratch.near.found[number]
        _touch(state.units, scratch.shoves, bodies[pair >> np.uint64(32)], bodies[pair & np.uint64(0xFFFFFFFF)], tick)


@inner
def _find_pairs(grid: Grid, pairs: int, own: int, start: int, end: int) -> int:
    """After so many pairs, list those of the body in slot `own` with the bodies in a span. Returns the new count."""
    figures, at = grid.figures, np.uint64(own)
    for slot in in_lanes(start, end):
        across, down = load(figures, (X, slot)) - figures[X, at], load(figures, (Y, slot)) - figures[Y, at]
        apart = load(figures, (RADIUS, slot)) + figures[RADIUS, at]
        touching = (across * across + down * down < apart * apart) & first_lanes(end - slot)
        pairs += list_true(grid.found, (pairs,), touching, own << 32 | slot)
    return pairs


@step
def collide(state: State, tables: Tables, scratch: Scratch) -> None:
    """Meet each pair once: a body looks along the rest of its row, and in the next. None can touch a farther row."""
    grid, widest, pairs = scratch.near, state.globals[0]["widest"], 0
    for plane in range(2):
        for row in range(grid.rows):
            base = (plane * grid.rows + row) * grid.columns
            for slot in range(as_int64(grid.starts[base]), as_int64(grid.starts[base + grid.columns])):
                body = grid.bodies[np.uint64(slot)]
                row_end = span_near(grid, plane, row, body["x"], body["radius"] + widest)[1]
                start, end = span_near(grid, plane, row + 1, body["x"], body["radius"] + widest)
                pairs = _find_pairs(grid, _find_pairs(grid, pairs, slot, slot + 1, row_end), slot, start, end)
                if pairs >= len(grid.bodies):
                    _shove(state, scratch, pairs)
                    pairs = 0
    _shove(state, scratch, pairs)
