"""Each party's centre, pace and strength, and the members whose view of the enemy will decide its fight."""

import math

from sandbox.tactics.compiling import inner, step
from sandbox.world.kernels.ranges import distance_between
from sandbox.world.records import (
    FIGHTING,
    NOBODY,
    RESTING,
    THINK_TICKS,
    TICKS_PER_SECOND,
    TRAVELLING,
    Record,
    Scratch,
    State,
    Tables,
)
from sandbox.world.rules import MELEE_RANGE, party_strength

GRUDGE_TICKS = 3 * TICKS_PER_SECOND
"""For how long a unit remembers who hit it, beyond the time that the attacker takes to reload."""


@step
def take_census(state: State, tables: Tables, scratch: Scratch) -> None:
    globals_, units, parties = state.globals[0], state.units, state.parties
    for row in range(len(parties)):
        party = parties[row]
        if not party["active"]:
            party["count"] = 0
            continue
        party["count"] = party["travelling"] = party["resting"] = party["squeezed"] = party["layers"] = 0
        party["x"] = party["y"] = party["hp"] = party["damage"] = party["remaining"] = party["drag"] = 0.0
        party["footing"] = party["reach"] = party["route_x"] = party["route_y"] = 0.0
        party["pace"] = party["nearest_distance"] = party["hunter_distance"] = party["threat_distance"] = math.inf
        party["nearest"] = party["spotter"] = party["victim"] = party["hunter"] = party["front"] = NOBODY
        party["firing"], party["front_distance"] = 0, math.inf
        for kind in range(len(tables.kinds)):
            state.tallies[row, kind]["count"] = state.tallies[row, kind]["hp"] = 0.0
    for index in range(globals_["count"]):
        units[index]["besiegers"], units[index]["claimed"] = 0, 0.0
    for index in range(globals_["count"]):
        unit = units[index]
        if unit["alive"]:
            _count(state, tables, parties[unit["party"]], unit)
            _hear_from(state, tables, parties[unit["party"]], index)
    for row in range(len(parties)):
        party = parties[row]
        count = party["count"]
        if count:
            party["x"], party["y"] = party["x"] / count, party["y"] / count
            party["remaining"], party["footing"] = party["remaining"] / count, party["footing"] / count
            party["drag"] /= count * party["weights"]["route"]
            party["strength"] = party_strength(party["hp"], party["damage"], count, party["sew"], party["flocking"])


@inner
def _count(state: State, tables: Tables, party: Record, unit: Record) -> None:
    tally = state.tallies[unit["party"], unit["kind"]]
    tally["count"] += 1
    tally["hp"] += unit["hp"] + unit["shield"]
    party["count"] += 1
    party["travelling"] += unit["mode"] == TRAVELLING
    party["resting"] += unit["mode"] == RESTING
    party["squeezed"] += unit["squeezed"]
    party["firing"] += unit["intent"] == FIGHTING and unit["remaining"] <= 0
    party["layers"] |= 1 << unit["flying"]
    party["x"] += unit["x"]
    party["y"] += unit["y"]
    party["hp"] += unit["hp"] + unit["shield"]
    party["damage"] += tables.kinds[unit["kind"]]["damage"]
    party["remaining"] += unit["remaining"]
    party["footing"] += unit["footing"]
    party["route_x"] += unit["route_x"]
    party["route_y"] += unit["route_y"]
    party["drag"] -= unit["separation_x"] * unit["route_x"] + unit["separation_y"] * unit["route_y"]
    party["pace"], party["reach"] = min(party["pace"], unit["top_speed"]), max(party["reach"], unit["reach"])
    if unit["target"] != NOBODY and tables.kinds[unit["kind"]]["main_range"] <= MELEE_RANGE:
        state.units[unit["target"]]["besiegers"] += 1


@inner
def _hear_from(state: State, tables: Tables, party: Record, index: int) -> None:
    """Weighing every enemy would be slow, so a few members speak for the party."""
    now, units, unit = state.globals[0]["tick"], state.units, state.units[index]
    if unit["attacker"] != NOBODY and not _is_firing(tables, units[unit["attacker"]], now - unit["hurt"]):
        unit["attacker"] = NOBODY
    if unit["seen"] != NOBODY:
        distance = distance_between(unit, units[unit["seen"]])
        if distance < party["nearest_distance"]:
            party["nearest"], party["nearest_distance"] = index, distance
        if party["spotter"] == NOBODY or (index + now // THINK_TICKS) % party["count"] == 0:
            party["spotter"] = index
    wanted = party["obstacle"] if party["obstacle"] != NOBODY else party["ordered_target"]
    if wanted != NOBODY and distance_between(unit, units[wanted]) < party["hunter_distance"]:
        party["hunter"], party["hunter_distance"] = index, distance_between(unit, units[wanted])
    target, threat = party["flock_target"], party["threat"]
    if target != NOBODY and distance_between(unit, units[target]) < party["front_distance"]:
        party["front"], party["front_distance"] = index, distance_between(unit, units[target])
    if threat != NOBODY and distance_between(unit, units[threat]) < party["threat_distance"]:
        party["threat_distance"] = distance_between(unit, units[threat])
        party["victim"] = index if _is_firing(tables, units[threat], now - party["hurt"]) else NOBODY


@inner
def _is_firing(tables: Tables, attacker: Record, ticks: int) -> bool:
    """Whether an enemy that last hit so many ticks ago is taken to be shooting still."""
    reload = tables.weapons[tables.kinds[attacker["kind"]]["first_attack"]]["reload"]
    return attacker["alive"] and ticks <= GRUDGE_TICKS + min(reload, GRUDGE_TICKS)
