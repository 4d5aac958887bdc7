"""Each unit's wish: the velocity that it would like, for fighting, travelling, arriving or resting."""

import math

from sandbox.tactics.compiling import as_float64, as_int64, inner
from sandbox.tactics.fields import OFF_FIELD, field_at
from sandbox.tactics.neighbours import Grid
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import Vector, blend, cohesion, flock_radius, separation_and_alignment, unit_vector
from sandbox.world.kernels.arrival import claim_spot, settle_here, swap_spots, way_to_spot, wriggle
from sandbox.world.kernels.avoidance import go_round
from sandbox.world.kernels.engagement import can_close_in
from sandbox.world.kernels.perception import distance_between
from sandbox.world.kernels.wayfinding import note_wavering, route_direction
from sandbox.world.records import (
    ARRIVING,
    NOBODY,
    RESTING,
    RETURNING,
    THINK_TICKS,
    TICK_SECONDS,
    TICKS_PER_SECOND,
    TRAVELLING,
    Record,
    State,
    Tables,
)

_THINK_SECONDS = THINK_TICKS * TICK_SECONDS
_HEADWAY = 0.25
"""Of the distance wished for. A unit that covers less is stalled."""
_OFF_SPOT = 0.3
"""Cells that a resting unit may be pushed without walking back."""
_QUIET_TICKS = int(1.5 * TICKS_PER_SECOND)
"""For how long after the last push a unit waits before it walks back."""
_GIVE_UP_NEAR, _GIVE_UP_FAR = 10, 40
"""Stalled thinks after which a unit settles where it is: beside its spot, and anywhere."""
_CIRCLE_THINKS = 30
"""For how long a fighter looks for a way in before it waits its turn."""
_CLOSE_RANKS = 0.6
"""Of its range: how near a shooter goes to make room for those behind."""
_STEADY = 0.92
"""Of the slowest member's speed: the flock's pace, which leaves that member the means to catch up."""
_HURRY = 1.5
"""Of the pace: the speed of those who can, once the first of their flock has come to rest, or through a gap that
`_CROWD` units have to pass."""
_CROWD = 50
_CLEAR_AWAY = 0.7
_STRING_OUT, _DRAW_IN = 2.0, 1.6
"""Cohesion is this many times weaker along the route, and stronger across it. So a narrow view gives a snake."""
_FILE_SPACING = 1.0
"""Cells from one unit to the next in single file."""


@inner
def think(state: State, tables: Tables, grid: Grid) -> None:
    clock, units = state.clock[0], state.units
    for index in range(-clock["tick"] % THINK_TICKS, clock["count"], THINK_TICKS):
        unit = units[index]
        if not (unit["alive"] and unit["mobile"]):
            continue
        party = state.parties[unit["party"]]
        _note_headway(unit)
        unit["firm"] = unit["squeezed"] = False
        before = as_float64(unit["route_x"]), as_float64(unit["route_y"])
        unit["route_x"] = unit["route_y"] = unit["cohesion_x"] = unit["cohesion_y"] = 0.0
        unit["separation_x"] = unit["separation_y"] = 0.0
        way, speed, room = (0.0, 0.0), as_float64(unit["top_speed"]), math.inf
        if unit["target"] != NOBODY:
            way, room = _close_in(state, tables, unit)
        elif party["flock_target"] != NOBODY:
            speed = 0.0  # It has no weapon for this fight, and waits for the rest.
        else:
            unit["blocked"] = 0
            if unit["mode"] == TRAVELLING and field_at(state.store, party["zone"], unit["x"], unit["y"]) != OFF_FIELD:
                claim_spot(state.spots, party, unit)
            if unit["mode"] == TRAVELLING:
                way, speed = _travel(state, tables, grid, index)
                note_wavering(unit, before)
            else:
                way, room = _take_spot(state, tables, grid, index)
                if party["flocking"] and party["moving"]:
                    speed = min(speed, party["pace"] * (_HURRY if party["resting"] else 1.0))
        if way[0] == 0 and way[1] == 0:
            speed = 0.0
        if speed > 0:
            way, barred, queue_speed = go_round(units, grid, tables.clearance, index, way, room)
            speed = min(speed, queue_speed)
            if unit["target"] != NOBODY:
                unit["blocked"] = unit["blocked"] + 1 if barred else max(min(unit["blocked"], _CIRCLE_THINKS) - 1, 0)
                if unit["blocked"] > _CIRCLE_THINKS:
                    speed, unit["firm"] = 0.0, True
        unit["desired_x"], unit["desired_y"] = way[0] * speed, way[1] * speed


@inner
def _note_headway(unit: Record) -> None:
    wished = unit["desired_x"] ** 2 + unit["desired_y"] ** 2
    made = (unit["x"] - unit["last_x"]) * unit["desired_x"] + (unit["y"] - unit["last_y"]) * unit["desired_y"]
    stalled = made < _HEADWAY * wished * _THINK_SECONDS
    unit["stalled"] = min(unit["stalled"] + 1, 1000) if stalled else max(min(unit["stalled"], _GIVE_UP_FAR) - 2, 0)
    unit["headway"] = max(made, 0.0) / (_THINK_SECONDS * math.sqrt(wished) + 1e-12)
    unit["last_x"], unit["last_y"] = unit["x"], unit["y"]


@inner
def _close_in(state: State, tables: Tables, unit: Record) -> tuple[Vector, float]:
    """The way to the foe, and how far along it the foe comes into range."""
    foe, party = state.units[unit["target"]], state.parties[unit["party"]]
    reach = tables.attacks[tables.best[unit["kind"], foe["kind"]]]["range"] + foe["radius"]
    distance = distance_between(unit, foe)
    way = unit_vector(foe["x"] - unit["x"], foe["y"] - unit["y"])
    unit["remaining"] = distance - reach
    if distance <= reach:
        unit["blocked"] = 0
        unit["firm"] = not party["pursues"] or distance < max(_CLOSE_RANKS * reach, 2.5)
        pressed = state.clock[0]["tick"] - unit["nudged"] <= THINK_TICKS and not unit["firm"]
        return (way if pressed else (0.0, 0.0)), 0.0
    if not party["pursues"]:
        return (0.0, 0.0), 0.0
    if can_close_in(tables, unit, foe):
        return way, distance - reach
    if party["ordered_target"] == NOBODY and not party["detouring"]:
        party["cut_off"] = True
        return (0.0, 0.0), 0.0
    return route_direction(state.store, tables.clearance, party, unit)[0], math.inf


@inner
def _travel(state: State, tables: Tables, grid: Grid, index: int) -> tuple[Vector, float]:
    """The paper's weighted steering, as a direction and a speed."""
    unit = state.units[index]
    party, x, y = state.parties[unit["party"]], unit["x"], unit["y"]
    weights = party["weights"]
    route, roomy = route_direction(state.store, tables.clearance, party, unit)
    unit["route_x"], unit["route_y"] = weights["route"] * route[0], weights["route"] * route[1]
    if not party["flocking"]:
        return route, as_float64(unit["top_speed"])

    # Along the route, the centre is where the flock has got to on average, which holds round corners too.
    # Across it, a unit is drawn only to a centre that it can reach.
    lag, aside = unit["remaining"] - party["remaining"], 0.0
    separate = align = (0.0, 0.0)
    if roomy:
        to_x, to_y = party["x"] - x, party["y"] - y
        aside = to_y * route[0] - to_x * route[1]
        if not (unit["flying"] or line_is_clear(tables.clearance, x, y, x - aside * route[1], y + aside * route[0])):
            aside = 0.0
        heading = as_float64(unit["heading_x"]), as_float64(unit["heading_y"])
        plane, group = as_int64(unit["flying"]), as_int64(unit["party"])
        separate, align = separation_and_alignment(grid, plane, group, index, x, y, heading, weights)
    # In narrows a flock has to be a file, and whoever waits for the rest holds them up.
    narrows = tables.clearance[int(y), int(x)] <= 2 and not roomy
    radius = flock_radius(party["count"])
    lag *= radius / max(_STRING_OUT * radius, _FILE_SPACING * party["count"] if narrows else 0.0)
    aside *= _DRAW_IN
    cohere = cohesion(lag * route[0] - aside * route[1], lag * route[1] + aside * route[0], party["count"])
    unit["cohesion_x"], unit["cohesion_y"] = weights["cohesion"] * cohere[0], weights["cohesion"] * cohere[1]
    unit["separation_x"], unit["separation_y"] = (
        weights["separation"] * separate[0],
        weights["separation"] * separate[1],
    )
    way_x, way_y = blend(route, cohere, separate, align, weights, party["drag"] if roomy else 0.0)
    share = math.sqrt(way_x * way_x + way_y * way_y) * _STEADY
    # A crowd gets through a gap only if those in it hurry, and those beyond it get clear before they wait.
    crowd = min(party["count"] / _CROWD, 1.0) if party["squeezed"] else 0.0
    share = max(share, crowd * (_HURRY if narrows else _CLEAR_AWAY) * (not unit["flying"]))
    unit["squeezed"] = narrows and unit["stalled"] > 0
    return unit_vector(way_x, way_y), min(share * party["pace"], unit["top_speed"])


@inner
def _take_spot(state: State, tables: Tables, grid: Grid, index: int) -> tuple[Vector, float]:
    """The way to the unit's spot, and how far along it the spot lies."""
    unit = state.units[index]
    party, x, y = state.parties[unit["party"]], unit["x"], unit["y"]
    if unit["mode"] == ARRIVING:
        swap_spots(state.units, grid, tables.clearance, index)
    to_x, to_y = unit["spot_x"], unit["spot_y"]
    distance = math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2)
    unit["remaining"] = 0.0
    if unit["mode"] == ARRIVING:
        (to_x, to_y), inside = way_to_spot(state.store, tables.clearance, party, unit)
        if not inside:
            return route_direction(state.store, tables.clearance, party, unit)[0], math.inf
    else:
        if distance <= _OFF_SPOT and unit["mode"] == RESTING:
            if tables.clearance[int(y), int(x)] == 1:
                wriggle(tables.clearance, unit)
            return (0.0, 0.0), 0.0
        if unit["mode"] == RESTING and state.clock[0]["tick"] - unit["nudged"] < _QUIET_TICKS:
            return (0.0, 0.0), 0.0
        if not (unit["flying"] or line_is_clear(tables.clearance, x, y, to_x, to_y)):
            settle_here(unit)
            return (0.0, 0.0), 0.0
        unit["mode"] = RETURNING
    if unit["stalled"] >= (_GIVE_UP_NEAR if distance < 1 or unit["mode"] == RETURNING else _GIVE_UP_FAR):
        settle_here(unit)
        return (0.0, 0.0), 0.0
    return unit_vector(to_x - x, to_y - y), distance
