"""What each unit sees, and what its team remembers of it."""

import math

from sandbox.tactics.compiling import as_int64, inner, step
from sandbox.tactics.neighbours import bucket_at, rows_near, sort_bodies, span_near
from sandbox.tactics.sightlines import line_is_clear
from sandbox.world.kernels.ranges import distance_between
from sandbox.world.records import NEVER, NOBODY, RESTING, THINK_TICKS, Scratch, State, Tables

_HARMLESS = 1000.0
"""Cells added to the distance of an unarmed enemy, so that any armed one in sight comes first."""


@step
def look(state: State, tables: Tables, scratch: Scratch) -> None:
    """Sort the units by team and place, and give each its nearest enemy in sight. Each looks at every other think."""
    globals_, units, grid, living = state.globals[0], state.units, scratch.far, 0
    for index in range(globals_["count"]):
        unit = units[index]
        if unit["alive"]:
            body = grid.loose[living]
            body["x"], body["y"], body["id"], body["group"] = unit["x"], unit["y"], index, unit["kind"]
            body["bucket"] = bucket_at(grid, unit["team"], unit["x"], unit["y"])
            living += 1
    sort_bodies(grid, living)
    for index in range(globals_["count"]):
        unit = units[index]
        if not unit["alive"]:
            continue
        if unit["seen"] != NOBODY and not units[unit["seen"]]["alive"]:
            unit["seen"] = NOBODY
        elif not globals_["line_of_sight"] and (globals_["tick"] // THINK_TICKS + unit["phase"] // THINK_TICKS) % 2:
            continue
        unit["seen"] = _nearest_in_sight(state, tables, scratch, index)
        if globals_["line_of_sight"] and unit["attacker"] != NOBODY:
            _note_sighting(state, unit["team"], as_int64(unit["attacker"]))  # A shot gives the shooter away.


@inner
def _note_sighting(state: State, team: int, index: int) -> None:
    globals_, sighting, other = state.globals[0], state.sightings[team, index], state.units[index]
    if sighting["tick"] == NEVER and not other["mobile"]:
        globals_["rebuilt"] = True
    sighting["x"], sighting["y"], sighting["tick"] = other["x"], other["y"], globals_["tick"]
    sighting["heading_x"], sighting["heading_y"] = other["heading_x"], other["heading_y"]
    sighting["hp"], sighting["shield"] = other["hp"], other["shield"]


@inner
def _nearest_in_sight(state: State, tables: Tables, scratch: Scratch, index: int) -> int:
    """The nearest enemy that the unit can hit or, for a building, perhaps the weakest in range."""
    globals_, units, grid, unit = state.globals[0], state.units, scratch.far, state.units[index]
    kind, x, y, fog = tables.kinds[unit["kind"]], unit["x"], unit["y"], globals_["line_of_sight"]
    weakest_first = globals_["weakest_first"] and not unit["mobile"]
    reach = kind["sight"] if fog else max(kind["sight"], kind["reach"] + globals_["widest"] + globals_["height_range"])
    cosine = kind["standing_cosine"] if unit["mode"] == RESTING else kind["moving_cosine"]
    if unit["seen"] != NOBODY and not (weakest_first or fog) and cosine <= -1:
        last = units[unit["seen"]]
        if tables.kinds[last["kind"]]["damage"] > 0:  # There is no need to look past the one that was seen last time.
            reach = min(reach, distance_between(unit, last) + 0.01)
    best, best_rank = NOBODY, math.inf
    for team in range(globals_["teams"]):
        if team == unit["team"]:
            continue
        for row in range(*rows_near(grid, y, reach)):
            for slot in range(*span_near(grid, team, row, x, reach)):
                body = grid.bodies[slot]
                rank = math.sqrt((body["x"] - x) ** 2 + (body["y"] - y) ** 2)
                if rank > reach:
                    continue
                unsighted = fog and state.sightings[unit["team"], body["id"]]["tick"] < globals_["tick"]
                if not (rank < best_rank or weakest_first or unsighted or body["id"] == unit["target"]):
                    continue
                ahead = (body["x"] - x) * unit["heading_x"] + (body["y"] - y) * unit["heading_y"]
                if cosine > -1 and ahead < rank * cosine and body["id"] != unit["target"]:
                    continue
                if fog:
                    if not line_is_clear(tables.sight_clearance, x, y, body["x"], body["y"]):
                        continue
                    _note_sighting(state, unit["team"], as_int64(body["id"]))
                weapon = tables.matchups[unit["kind"], body["group"]]["weapon"]
                if weapon == NOBODY:
                    continue
                other = tables.kinds[body["group"]]
                if rank <= tables.weapons[weapon]["range"] + other["radius"]:
                    if weakest_first:
                        rank = -1 / units[body["id"]]["hp"]
                    elif body["id"] == unit["target"] and tables.weapons[weapon]["aim"] > 0:
                        rank = -1.0  # A new target would have to be aimed at afresh.
                if other["damage"] == 0 and unit["mobile"]:
                    rank += _HARMLESS
                if rank < best_rank:
                    best, best_rank = body["id"], rank
    return best
