"""Who can hit whom, and from where."""

import math

from sandbox.tactics.compiling import as_float64, inner
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import Vector
from sandbox.world.records import FIGHTING, NOBODY, Record, State, Tables

_WALL_OF_BUILDING = 0.9
"""Cells beyond a building's radius that its blocked cells may stretch."""
_MAX_LEAD = 8.0
"""Seconds. A moving target is expected to keep its course for no longer."""


@inner
def distance_between(one: Record, other: Record) -> float:
    return math.sqrt((one["x"] - other["x"]) ** 2 + (one["y"] - other["y"]) ** 2)


@inner
def distance_to(one: Record, x: float, y: float) -> float:
    return math.sqrt((one["x"] - x) ** 2 + (one["y"] - y) ** 2)


@inner
def best_weapon(tables: Tables, unit: Record, other: Record) -> int:
    return tables.matchups[unit["kind"], other["kind"]]["weapon"]


@inner
def weapon_reach(state: State, weapon: Record, unit: Record, other: Record) -> float:
    """The greatest distance between their centres at which this weapon hits."""
    downhill = unit["level"] > other["level"] and weapon["ranged"] and not (unit["flying"] or other["flying"])
    return weapon["range"] + other["radius"] + state.globals[0]["height_range"] * downhill


@inner
def threat_reach(state: State, tables: Tables, enemy: Record, unit: Record) -> float:
    """The same for the enemy's longest weapon, on any ground; minus infinity if it cannot hit the unit."""
    reach = tables.matchups[enemy["kind"], unit["kind"]]["reach"]
    return reach + unit["radius"] + state.globals[0]["height_range"] * (enemy["level"] > unit["level"])


@inner
def has_clear_shot(state: State, tables: Tables, unit: Record, other: Record) -> bool:
    if not state.globals[0]["line_of_sight"]:
        return True
    return line_is_clear(tables.sight_clearance, unit["x"], unit["y"], other["x"], other["y"])


@inner
def in_range(state: State, tables: Tables, unit: Record, other: Record) -> bool:
    """Whether the other is no further than the unit's best weapon reaches, with no wall to stop the shot."""
    weapon = best_weapon(tables, unit, other)
    if weapon == NOBODY or distance_between(unit, other) > weapon_reach(state, tables.weapons[weapon], unit, other):
        return False
    return has_clear_shot(state, tables, unit, other)


@inner
def can_close_in(state: State, tables: Tables, unit: Record, other: Record, reach: float) -> bool:
    """Whether a straight walk brings the other within `reach` of the unit's centre."""
    if unit["flying"]:
        return True
    if not other["mobile"]:
        reach = max(reach, other["radius"] + _WALL_OF_BUILDING)
    share = max(1 - reach / max(distance_between(unit, other), 1e-9), 0.0)
    x, y = unit["x"] + share * (other["x"] - unit["x"]), unit["y"] + share * (other["y"] - unit["y"])
    return line_is_clear(tables.clearance, unit["x"], unit["y"], x, y) and has_clear_shot(state, tables, unit, other)


@inner
def is_visible(state: State, team: int, other: int) -> bool:
    globals_ = state.globals[0]
    return not globals_["line_of_sight"] or state.sightings[team, other]["tick"] >= globals_["tick"] - 1


@inner
def meeting_point(tables: Tables, x: float, y: float, speed: float, target: Record, reach: float) -> Vector:
    """Where a marching target will be when a hunter from (x, y) gets it within reach."""
    if target["intent"] == FIGHTING:  # It is coming to meet us, or going nowhere.
        return target["x"], target["y"]
    along_x, along_y = as_float64(target["desired_x"]), as_float64(target["desired_y"])
    to_x, to_y = target["x"], target["y"]
    for _ in range(3):
        seconds = min(max(math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2) - reach, 0.0) / speed, _MAX_LEAD)
        # Half steps, or the estimate for an oncoming target would swing to and fro.
        to_x, to_y = (to_x + target["x"] + along_x * seconds) / 2, (to_y + target["y"] + along_y * seconds) / 2
    if line_is_clear(tables.clearance, target["x"], target["y"], to_x, to_y):
        return to_x, to_y
    return target["x"], target["y"]
