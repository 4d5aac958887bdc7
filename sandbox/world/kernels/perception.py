"""What units see, and ζ at a single cell."""

import math

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import inner
from sandbox.tactics.neighbours import Grid, bucket_at, rows_near, sort_bodies, span_near
from sandbox.tactics.sightlines import line_is_clear
from sandbox.world.records import NOBODY, RESTING, THINK_TICKS, Record, State, Tables


@inner
def distance_between(one: Record, other: Record) -> float:
    return math.sqrt((one["x"] - other["x"]) ** 2 + (one["y"] - other["y"]) ** 2)


@inner
def sort_by_team(units: Records, count: int, grid: Grid) -> None:
    living = 0
    for index in range(count):
        unit = units[index]
        if unit["alive"]:
            body = grid.loose[living]
            body["x"], body["y"], body["id"], body["group"] = unit["x"], unit["y"], index, unit["kind"]
            body["bucket"] = bucket_at(grid, unit["team"], unit["x"], unit["y"])
            living += 1
    sort_bodies(grid, living)


@inner
def look(state: State, tables: Tables, grid: Grid) -> None:
    """Give each unit its best target in sight: the nearest that it can hit or, for a building, perhaps the weakest."""
    clock, units = state.clock[0], state.units
    for index in range(clock["count"]):
        unit = units[index]
        if not unit["alive"]:
            continue
        bereft = unit["seen"] != NOBODY and not units[unit["seen"]]["alive"]
        if not (bereft or clock["line_of_sight"] or (clock["tick"] // THINK_TICKS + index) % 2 == 0):
            continue
        kind, x, y = tables.kinds[unit["kind"]], unit["x"], unit["y"]
        weakest_first = clock["weakest_first"] and not unit["mobile"]
        sight = max(kind["sight"], kind["reach"] + clock["widest"]) if not clock["line_of_sight"] else kind["sight"]
        cosine = kind["standing_cosine"] if unit["mode"] == RESTING else kind["moving_cosine"]
        # Looking for the nearest, there is no need to look past the one seen last time.
        reach = sight
        if unit["seen"] != NOBODY and not (bereft or weakest_first or clock["line_of_sight"]) and cosine <= -1:
            reach = min(sight, distance_between(unit, units[unit["seen"]]) + 0.01)
        best, best_rank = NOBODY, math.inf
        for team in range(clock["teams"]):
            if team == unit["team"]:
                continue
            for row in range(*rows_near(grid, y, reach)):
                for slot in range(*span_near(grid, team, row, x, reach)):
                    body = grid.bodies[slot]
                    rank = math.sqrt((body["x"] - x) ** 2 + (body["y"] - y) ** 2)
                    if rank > reach or not (rank < best_rank or weakest_first or clock["line_of_sight"]):
                        continue
                    other = units[body["id"]]
                    ahead = (body["x"] - x) * unit["heading_x"] + (body["y"] - y) * unit["heading_y"]
                    if cosine > -1 and ahead < rank * cosine and body["id"] != unit["target"]:
                        continue
                    if clock["line_of_sight"]:
                        if not line_is_clear(tables.sight_clearance, x, y, body["x"], body["y"]):
                            continue
                        sighting = state.sightings[unit["team"], body["id"]]
                        sighting["x"], sighting["y"], sighting["tick"] = body["x"], body["y"], clock["tick"]
                        sighting["heading_x"], sighting["heading_y"] = other["heading_x"], other["heading_y"]
                        sighting["hp"], sighting["shield"] = other["hp"], other["shield"]
                    attack = tables.best[unit["kind"], body["group"]]
                    if attack == NOBODY:
                        continue
                    if rank <= tables.attacks[attack]["range"] + other["radius"]:
                        if weakest_first:
                            rank = -1 / other["hp"]
                        elif body["id"] == unit["target"] and tables.attacks[attack]["aim"] > 0:
                            rank = -1.0  # A new target would have to be aimed at afresh.
                    if rank < best_rank:
                        best, best_rank = body["id"], rank
        unit["seen"] = best


@inner
def zeta_at(state: State, tables: Tables, grid: Grid, asker: int, where: Record) -> float:
    """ζ at a unit's cell as the asker's flock knows it: the worse of the layers that the flock moves in."""
    clock, unit = state.clock[0], state.units[asker]
    party = state.parties[unit["party"]]
    centre, reach = tables.stamps.shape[1] // 2, clock["farthest"] + 1
    land = air = 0.0
    for team in range(clock["teams"]):
        for row in range(*rows_near(grid, where["y"], reach)):
            for slot in range(*span_near(grid, team, row, where["x"], reach)):
                body = grid.bodies[slot]
                across, down = int(where["x"]) - int(body["x"]), int(where["y"]) - int(body["y"])
                if max(abs(across), abs(down)) > centre:
                    continue
                other = state.units[body["id"]]
                if team == unit["team"]:
                    if body["id"] == asker or (party["flocking"] and other["flock"] == unit["flock"]):
                        continue
                elif clock["line_of_sight"] and state.sightings[unit["team"], body["id"]]["tick"] < clock["tick"]:
                    continue
                hp = (-other["hp"] if team == unit["team"] else other["hp"]) / 100
                damage, stamp = tables.kinds[other["kind"]]["layer_damage"], 2 * other["kind"]
                land += hp * damage[0] * tables.stamps[stamp, centre + down, centre + across]
                air += hp * damage[1] * tables.stamps[stamp + 1, centre + down, centre + across]
    return land if party["layers"] == 1 else air if party["layers"] == 2 else max(land, air)
