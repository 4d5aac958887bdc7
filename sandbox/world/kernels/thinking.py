"""Each unit's desired velocity, for fighting, travelling, arriving or resting."""

import math

from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.fields import OFF_FIELD, STEP_BITS, field_at
from sandbox.tactics.neighbours import Grid
from sandbox.tactics.search import ARRIVED
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import Vector, blend, cohesion, flock_radius, separation_and_alignment, unit_vector
from sandbox.world.kernels.arrival import claim_spot, settle_here, swap_spots, way_to_spot, wriggle
from sandbox.world.kernels.avoidance import go_round
from sandbox.world.kernels.engagement import LEASH
from sandbox.world.kernels.footwork import place_to_fight, way_out
from sandbox.world.kernels.wayfinding import follow_steps, note_wavering, route_direction
from sandbox.world.records import (
    ACTING,
    ARRIVING,
    BACKING_OUT,
    FOLLOWING,
    HOME,
    NOBODY,
    RESTING,
    RETURNING,
    THINK_TICKS,
    TICK_SECONDS,
    TICKS_PER_SECOND,
    TRAVELLING,
    Record,
    Scratch,
    State,
    Tables,
)

_THINK_SECONDS = THINK_TICKS * TICK_SECONDS
_HEADWAY = 0.25
"""Of the distance desired. A unit that covers less is stalled."""
_OFF_SPOT = 0.3
"""Cells that a resting unit may be pushed without walking back."""
_QUIET_TICKS = int(1.5 * TICKS_PER_SECOND)
"""For how long after the last push a unit waits before it walks back."""
_GIVE_UP_NEAR, _GIVE_UP_FAR = 10, 40
"""Stalled thinks after which a unit settles where it is: beside its spot, and anywhere."""
_CIRCLE_THINKS = 30
"""For how long a fighter looks for a way in before it waits its turn."""
_REST_THINKS = 5
_FROM_THREAT = 50.0
"""How many enemies at the edge of sight the one that is shooting counts for, when a unit backs out."""
_DRESS, _DROP_BACK, _STEP_UP = 0.3, 0.55, 0.5
"""Of the pace: how much a unit hurries or slows for each cell that it is out of its line, and at most each way."""
_ASTRAY, _AFTER_FIGHT_TICKS = 2.5, 60 * TICKS_PER_SECOND
"""Cells. A unit that is nearer than this to a spot that it cannot walk straight to stays where it is, unless it
has lately been in a fight."""
_STEADY = 0.92
"""Of the slowest member's speed: the flock's pace, which leaves that member the means to catch up."""
_HURRY = 1.5
"""Of the pace: the speed of those who can, once the first of their flock has come to rest, or through a gap that
`_CROWD` units have to pass."""
_CHARGE, _CLOSING = 2.0, 1.2
"""Cells short of its range at which a unit breaks ranks, and of the pace: its speed until then."""
_CROWD = 50
_CLEAR_AWAY = 0.7
_STRING_OUT, _DRAW_IN = 2.0, 1.6
"""Cohesion is this many times weaker along the route, and stronger across it. So a narrow view gives a snake."""
_FILE_SPACING = 1.0
"""Cells from one unit to the next in single file."""


@step
def think(state: State, tables: Tables, scratch: Scratch) -> None:
    globals_, units, grid = state.globals[0], state.units, scratch.near
    for index in range(globals_["count"]):
        unit = units[index]
        # A unit that is steered from outside answers at once.
        due = (globals_["tick"] + unit["phase"]) % THINK_TICKS == 0
        if not (unit["alive"] and unit["mobile"] and (due or unit["intent"] == ACTING)):
            continue
        party = state.parties[unit["party"]]
        if due:
            _note_headway(unit)
        unit["firm"] = unit["squeezed"] = False
        before = as_float64(unit["route_x"]), as_float64(unit["route_y"])
        unit["route_x"] = unit["route_y"] = unit["cohesion_x"] = unit["cohesion_y"] = 0.0
        unit["separation_x"] = unit["separation_y"] = 0.0
        way, speed, room = (0.0, 0.0), as_float64(unit["top_speed"]), math.inf
        if unit["target"] != NOBODY:
            way, room = place_to_fight(state, tables, scratch, unit)
            # The quick do not charge alone: they keep with the rest until the shooting starts.
            quiet = not party["firing"] and party["victim"] == NOBODY and unit["intent"] != ACTING
            if quiet and party["micro"] and party["flocking"] and unit["remaining"] > _CHARGE:
                speed = min(speed, _CLOSING * party["pace"])
        elif unit["intent"] == ACTING:
            way, room = (as_float64(unit["act_x"]), as_float64(unit["act_y"])), 0.0
        elif unit["intent"] == BACKING_OUT and party["threat"] != NOBODY:
            enemy = units[party["threat"]]
            away = unit_vector(unit["x"] - enemy["x"], unit["y"] - enemy["y"])
            way = way_out(state, tables, scratch, unit, _FROM_THREAT * away[0], _FROM_THREAT * away[1])
        elif unit["intent"] == FOLLOWING and globals_["tick"] >= party["paused"]:
            unit["blocked"] = 0
            if unit["mode"] == TRAVELLING and field_at(state.store, party["zone"], unit["x"], unit["y"]) != OFF_FIELD:
                claim_spot(state.lists, party, unit)
            if unit["mode"] == TRAVELLING:
                way, speed = _travel(state, tables, grid, index)
                note_wavering(unit, before)
            else:
                way, room = _take_spot(state, tables, grid, index)
                if party["flocking"] and party["moving"]:
                    speed = min(speed, party["pace"] * (_HURRY if party["resting"] else _STEADY))
        speed *= unit["footing"] if way[0] != 0 or way[1] != 0 else 0.0
        if speed > 0 and (unit["intent"] != ACTING or unit["target"] != NOBODY):
            way, barred, queue_speed = go_round(units, grid, tables.clearance, index, way, room)
            speed = min(speed, queue_speed)
            if unit["target"] != NOBODY and due:
                unit["blocked"] = unit["blocked"] + 1 if barred else max(min(unit["blocked"], _CIRCLE_THINKS) - 1, 0)
                if unit["blocked"] > _CIRCLE_THINKS:
                    # With `micro` it only draws breath, and then looks for a way in again.
                    speed, unit["firm"] = 0.0, True
                    unit["blocked"] = (
                        _CIRCLE_THINKS // 2
                        if party["micro"] and unit["blocked"] > _CIRCLE_THINKS + _REST_THINKS
                        else min(unit["blocked"], 1000)
                    )
        unit["desired_x"], unit["desired_y"] = way[0] * speed, way[1] * speed


@inner
def _note_headway(unit: Record) -> None:
    desired = unit["desired_x"] ** 2 + unit["desired_y"] ** 2
    made = (unit["x"] - unit["last_x"]) * unit["desired_x"] + (unit["y"] - unit["last_y"]) * unit["desired_y"]
    stalled = made < _HEADWAY * desired * _THINK_SECONDS
    unit["stalled"] = min(unit["stalled"] + 1, 1000) if stalled else max(min(unit["stalled"], _GIVE_UP_FAR) - 2, 0)
    unit["headway"] = max(made, 0.0) / (_THINK_SECONDS * math.sqrt(desired) + 1e-12)
    unit["last_x"], unit["last_y"] = unit["x"], unit["y"]


@inner
def _travel(state: State, tables: Tables, grid: Grid, index: int) -> tuple[Vector, float]:
    """The paper's weighted steering, as a direction and a speed."""
    unit = state.units[index]
    party, x, y = state.parties[unit["party"]], unit["x"], unit["y"]
    weights = party["weights"]
    route, roomy = route_direction(state.store, tables.clearance, party, unit)
    unit["route_x"], unit["route_y"] = weights["route"] * route[0], weights["route"] * route[1]
    # Under fire, a flock that was told to leave does not wait for its slowest. Nor does one that is only passing.
    hurries = party["withdrawing"] or (party["micro"] and party["hunter_distance"] > party["reach"] + LEASH)
    if not party["flocking"] or (hurries and state.globals[0]["tick"] - party["hurt"] < _QUIET_TICKS * 2):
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
    out_of_line = 0.0
    if party["ranked"] and not narrows:
        out_of_line = max(lag + unit["rank_rear"] * radius, 0.0) + min(lag + unit["rank_front"] * radius, 0.0)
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
    if out_of_line:
        share = max(share + min(max(_DRESS * out_of_line, -_DROP_BACK), _STEP_UP), 0.25)
    if unit["flying"]:
        share *= party["footing"]  # Fliers keep with those who wade below them.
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
        if unit["mode"] == RESTING and state.globals[0]["tick"] - unit["nudged"] < _QUIET_TICKS:
            return (0.0, 0.0), 0.0
        unit["mode"] = RETURNING
        if not (unit["flying"] or line_is_clear(tables.clearance, x, y, to_x, to_y)):
            return _way_back(state, tables, unit, distance), math.inf
    if unit["stalled"] >= (_GIVE_UP_NEAR if distance < 1 or unit["mode"] == RETURNING else _GIVE_UP_FAR):
        settle_here(unit)
        return (0.0, 0.0), 0.0
    return unit_vector(to_x - x, to_y - y), distance


@inner
def _way_back(state: State, tables: Tables, unit: Record, distance: float) -> Vector:
    """The way round to a spot that a fight has left behind a wall."""
    party = state.parties[unit["party"]]
    cell = field_at(state.store, party["detour"], unit["x"], unit["y"]) if party["detour_to"] == NOBODY else OFF_FIELD
    strayed = distance > _ASTRAY or state.globals[0]["tick"] - max(unit["ready"], party["hurt"]) < _AFTER_FIGHT_TICKS
    arrived = cell != OFF_FIELD and cell & STEP_BITS == ARRIVED
    if not strayed or arrived or unit["stalled"] >= _GIVE_UP_FAR:
        settle_here(unit)
    elif cell == OFF_FIELD:
        party["cut_off"] = HOME
    else:
        to_x, to_y = follow_steps(state.store, party["detour"], tables.clearance, unit)
        return unit_vector(to_x - unit["x"], to_y - unit["y"])
    return 0.0, 0.0
