"""A fight's fourth step: from where? A fighter closes in, holds its range, goes round a flank, or gives ground."""

import math

import numpy as np

from sandbox.tactics.compiling import as_float64, as_int64, inner
from sandbox.tactics.fields import OFF_FIELD, field_at
from sandbox.tactics.lanes import all_of, first_lanes, in_lanes, load, pick, root, total
from sandbox.tactics.neighbours import GROUP, X, Y, rows_near, span_near
from sandbox.tactics.portable import direction
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import Vector, flock_radius, unit_vector
from sandbox.world.kernels.ranges import (
    best_weapon,
    can_close_in,
    distance_between,
    distance_to,
    has_clear_shot,
    is_visible,
    meeting_point,
    threat_reach,
    weapon_reach,
)
from sandbox.world.kernels.wayfinding import follow_steps
from sandbox.world.records import (
    ACTING,
    AUTO,
    DEFENSIVE,
    NOBODY,
    THINK_TICKS,
    TICK_SECONDS,
    TICKS_PER_SECOND,
    Record,
    Scratch,
    State,
    Tables,
)
from sandbox.world.rules import MELEE_RANGE

_STILL = (0.0, 0.0)
_CLOSE_RANKS = 0.6
"""Of its range: how near a shooter goes to make room for those behind."""
_OUTRANGES = 1.5
"""Cells by which a unit's range must be the longer for it to keep out of the other's."""
_RESPECT = 1.0
"""Cells that it then keeps between itself and the end of that range."""
_GIVES_GROUND = 4.0
"""Cells beyond their own ground that defenders kite."""
_FLANK_THINKS = 4
"""For how long a melee unit is barred before it makes for the flank."""
_FAN_REACH, _FAN_OUT = 3.0, 3.0
"""Cells within which friends press a unit aside as it closes in, and how hard."""
_FLINCH_TICKS = TICKS_PER_SECOND
_DETOUR_TICKS = TICKS_PER_SECOND
_WAYS_X, _WAYS_Y = (np.array(each) for each in zip(*(direction(22.5 * turn) for turn in range(16)), strict=True))
_TOEHOLD = 0.7
"""Cells from the edge of good ground at which a shooter stops."""
_ESCAPE = 4.0
"""Cells that a way of escape should be clear for."""


@inner
def place_to_fight(state: State, tables: Tables, scratch: Scratch, unit: Record) -> tuple[Vector, float]:
    """The way that a unit with a target should go, and how far along it that matters."""
    way, room = _best_step(state, tables, scratch, unit)
    if state.globals[0]["uneven"] and _keeps_its_ground(state, tables, unit, way):
        unit["firm"] = True
        return _STILL, 0.0
    return way, room


@inner
def _keeps_its_ground(state: State, tables: Tables, unit: Record, way: Vector) -> bool:
    """In an exchange of fire, a shooter steps neither downhill nor out of cover, unless it is sent after its target."""
    enemy, (height, width) = state.units[unit["target"]], tables.cover.shape
    if unit["flying"] or unit["intent"] == ACTING or min(unit["reach"], enemy["reach"]) <= MELEE_RANGE:
        return False
    if unit["fight"] != NOBODY and (unit["remaining"] > 0 or not state.parties[unit["party"]]["micro"]):
        return False
    x, y = int(unit["x"]), int(unit["y"])
    to_x = min(max(int(unit["x"] + _TOEHOLD * way[0]), 0), width - 1)
    to_y = min(max(int(unit["y"] + _TOEHOLD * way[1]), 0), height - 1)
    theirs = tables.elevation[int(enemy["y"]), int(enemy["x"])]
    downhill = tables.elevation[to_y, to_x] < tables.elevation[y, x] and tables.elevation[to_y, to_x] <= theirs
    return bool(downhill or (tables.cover[y, x] and not tables.cover[to_y, to_x]))


@inner
def _best_step(state: State, tables: Tables, scratch: Scratch, unit: Record) -> tuple[Vector, float]:
    now, enemy, party = state.globals[0]["tick"], state.units[unit["target"]], state.parties[unit["party"]]
    weapon = tables.weapons[best_weapon(tables, unit, enemy)]
    reach, distance = weapon_reach(state, weapon, unit, enemy), distance_between(unit, enemy)
    way = unit_vector(enemy["x"] - unit["x"], enemy["y"] - unit["y"])
    unit["remaining"], free = distance - reach, party["stance"] <= DEFENSIVE and unit["intent"] != ACTING
    if now < unit["halted"]:
        return _STILL, 0.0
    if free and _should_give_ground(state, tables, unit, weapon, distance - enemy["radius"], distance <= reach):
        unit["blocked"] = 0
        return way_out(state, tables, scratch, unit, -way[0], -way[1]), _ESCAPE
    if distance <= reach and has_clear_shot(state, tables, unit, enemy):
        # A shooter that is pushed from behind closes up, but not into a range shorter than its own.
        nearest = max(_CLOSE_RANKS * reach, 2.5)
        theirs = threat_reach(state, tables, enemy, unit)
        if party["micro"] and theirs + _OUTRANGES < reach:
            nearest = max(nearest, theirs + 2 * _RESPECT)
        unit["blocked"], unit["firm"] = 0, distance < nearest or not (free or unit["fight"] != NOBODY)
        return (way if now - unit["nudged"] <= THINK_TICKS and not unit["firm"] else _STILL), 0.0
    if unit["intent"] == ACTING:
        return way, distance - reach
    if not free and unit["fight"] == NOBODY:
        return _STILL, 0.0
    if can_close_in(state, tables, unit, enemy, reach):
        to_x, to_y = meeting_point(tables, unit["x"], unit["y"], as_float64(unit["top_speed"]), enemy, reach)
        way = unit_vector(to_x - unit["x"], to_y - unit["y"])
        if party["micro"] and unit["fight"] != NOBODY and unit["blocked"] >= _FLANK_THINKS and reach <= MELEE_RANGE + 1:
            way = _round_the_flank(tables, party, unit, way)
        elif party["micro"] and party["count"] > 1 and distance - reach > 1:
            # Fanning out brings everyone into range together, and gives splash less to hit.
            aside = min(max(_FAN_OUT * _pressed_aside(scratch, unit, way), -1.0), 1.0)
            way = _turned(tables, unit, way, aside)
        return way, distance - reach
    if now >= party["barred"] and (party["detour_to"] == NOBODY or now - party["detoured"] >= _DETOUR_TICKS):
        party["cut_off"] = unit["target"]
    if party["detour_to"] == NOBODY or field_at(state.store, party["detour"], unit["x"], unit["y"]) == OFF_FIELD:
        return _STILL, 0.0
    to_x, to_y = follow_steps(state.store, party["detour"], tables.clearance, unit)
    return unit_vector(to_x - unit["x"], to_y - unit["y"]), math.inf


@inner
def _pressed_aside(scratch: Scratch, unit: Record, way: Vector) -> float:
    """How much friends press the unit to the right of its way."""
    grid, x, y, pushes = scratch.near, unit["x"], unit["y"], all_of(0)
    for row in range(*rows_near(grid, y, _FAN_REACH)):
        start, end = span_near(grid, as_int64(unit["flying"]), row, x, _FAN_REACH)
        for slot in in_lanes(start, end):
            across, down = load(grid.figures, (X, slot)) - x, load(grid.figures, (Y, slot)) - y
            distance, mates = root(across * across + down * down), load(grid.figures, (GROUP, slot)) == unit["party"]
            counted = mates & (distance > 0.2) & (distance < _FAN_REACH) & first_lanes(end - slot)
            push = pick(counted, 1 - distance * (1 / _FAN_REACH), 0)
            pushes = pushes + pick(across * way[1] >= down * way[0], push, 0 - push)
    return total(pushes)


@inner
def _should_give_ground(state: State, tables: Tables, unit: Record, weapon: Record, gap: float, in_range: bool) -> bool:
    """Whether the unit is too near to shoot or, while it reloads, under fire or too near to a shorter range."""
    party = state.parties[unit["party"]]
    astray = distance_to(unit, party["post_x"], party["post_y"]) > flock_radius(party["count"]) + _GIVES_GROUND
    if party["stance"] != AUTO and unit["fight"] == NOBODY and astray:
        return False
    if gap < weapon["min_range"]:
        return True
    now = state.globals[0]["tick"]
    if not (party["micro"] and weapon["ranged"]) or (in_range and unit["ready"] < now + THINK_TICKS):
        return False
    # One that is being hit steps back behind its friends, so that the enemy's fire is spread over them all.
    struck = unit["attacker"] != NOBODY and now - unit["hurt"] < _FLINCH_TICKS
    engaged = unit["fight"] != NOBODY or (party["stance"] == DEFENSIVE and not party["moving"])
    if struck and engaged and party["firing"] > 1 and state.units[unit["attacker"]]["mobile"]:
        return True
    if unit["seen"] == NOBODY:
        return False
    enemy = state.units[unit["seen"]]
    theirs, distance = threat_reach(state, tables, enemy, unit), distance_between(unit, enemy)
    if not 0 < theirs < weapon["range"] - _OUTRANGES or enemy["top_speed"] >= unit["top_speed"]:
        return False
    closing = enemy["desired_x"] * (unit["x"] - enemy["x"]) + enemy["desired_y"] * (unit["y"] - enemy["y"])
    if closing <= 0.5 * enemy["top_speed"] * distance:
        return distance < theirs + _RESPECT and in_range
    # It must still be in range when it has reloaded.
    return distance < weapon["range"] - unit["top_speed"] * THINK_TICKS * TICK_SECONDS and (
        in_range or distance < theirs + 2
    )


@inner
def way_out(state: State, tables: Tables, scratch: Scratch, unit: Record, away_x: float, away_y: float) -> Vector:
    """The way that leads best from the enemies that could hit the unit, along walls and never into a corner."""
    grid, reach, x, y = scratch.far, tables.kinds[unit["kind"]]["sight"] + 0.0, unit["x"], unit["y"]
    away_x, away_y = away_x / reach**2, away_y / reach**2  # The given way counts as one more enemy, far off.
    for team in range(state.globals[0]["teams"]):
        if team == unit["team"]:
            continue
        for row in range(*rows_near(grid, y, reach)):
            for slot in range(*span_near(grid, team, row, x, reach)):
                body = grid.bodies[slot]
                distance, theirs = (
                    distance_to(unit, body["x"], body["y"]) + 1e-9,
                    tables.matchups[body["group"], unit["kind"]]["reach"],
                )
                if distance < reach and theirs > 0 and is_visible(state, unit["team"], as_int64(body["id"])):
                    push = 1 / (distance * max(distance - theirs, 1.0) ** 2)
                    away_x, away_y = away_x + (x - body["x"]) * push, away_y + (y - body["y"]) * push
    away_x, away_y = unit_vector(away_x, away_y)
    best, best_score = _STILL, -0.5
    height, width = tables.clearance.shape
    for turn in range(len(_WAYS_X)):
        way_x, way_y = _WAYS_X[turn], _WAYS_Y[turn]
        to_x, to_y = x + _ESCAPE * way_x, y + _ESCAPE * way_y
        room = min(to_x, to_y, width - to_x, height - to_y)
        score = way_x * away_x + way_y * away_y + 0.15 * (way_x * unit["heading_x"] + way_y * unit["heading_y"])
        if room < 0.5 or score + 0.8 < best_score:
            continue
        if not unit["flying"]:
            if not line_is_clear(tables.clearance, x, y, to_x, to_y):
                continue
            room = tables.clearance[int(to_y), int(to_x)] + 0.0
            if state.globals[0]["uneven"]:
                score -= max(1 - tables.speed[int(to_y), int(to_x)], 0.0)
        score += 0.1 * min(room, 8.0)
        if score > best_score:
            best, best_score = (way_x, way_y), score
    return best


@inner
def _round_the_flank(tables: Tables, party: Record, unit: Record, way: Vector) -> Vector:
    """Sideways and a little forward, on the side of its flock where the unit already is."""
    if unit["side"] == 0:
        unit["side"] = 1 if (unit["y"] - party["y"]) * way[0] - (unit["x"] - party["x"]) * way[1] > 0 else -1
    return _turned(tables, unit, way, unit["side"] / 0.6)


@inner
def _turned(tables: Tables, unit: Record, way: Vector, aside: float) -> Vector:
    """So many cells to the right for each one forward, unless that leads into a wall."""
    x, y = unit_vector(way[0] - aside * way[1], way[1] + aside * way[0])
    clear = unit["flying"] or line_is_clear(
        tables.clearance, unit["x"], unit["y"], unit["x"] + 2 * x, unit["y"] + 2 * y
    )
    return (x, y) if clear else way
