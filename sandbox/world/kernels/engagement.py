"""Whether to fight, and whom: a flock attacks as one if c_F exceeds ζ at the enemy's cell.

Weighing every enemy would be slow, so a few members propose one each: the `nearest` to an enemy, a `spotter` taken in
turn, a `victim` of a recent hit, and a `hunter` that sees what the flock was sent at.
"""

import math

from sandbox.tactics.compiling import as_int64, inner
from sandbox.tactics.neighbours import Grid
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import flock_radius
from sandbox.world.kernels.perception import distance_between, zeta_at
from sandbox.world.records import (
    NOBODY,
    RESTING,
    THINK_TICKS,
    TICKS_PER_SECOND,
    TRAVELLING,
    Record,
    State,
    Tables,
)

_SAME_FIGHT = 8.0
"""Cells. Enemies this near to the quarry or the prey are part of the same fight."""
_LEASH = 18.0
"""Cells from its post, beyond the flock's own radius, that a flock follows an enemy it was not sent at."""
_CALM_TICKS = 5 * TICKS_PER_SECOND
"""For how long a flock that has given up a chase goes on its way."""
_GRUDGE_TICKS = 3 * TICKS_PER_SECOND
_TRAPPED_THINKS = 10
_LOYALTY = 3.0
"""Cells by which another enemy must be nearer than the quarry to take its place."""


@inner
def in_range(tables: Tables, unit: Record, other: Record) -> bool:
    attack = tables.best[unit["kind"], other["kind"]]
    return attack != NOBODY and distance_between(unit, other) <= tables.attacks[attack]["range"] + other["radius"]


@inner
def can_close_in(tables: Tables, unit: Record, other: Record) -> bool:
    """Whether a straight walk brings the other, which the unit must be able to hit, within range."""
    if unit["flying"]:
        return True
    reach = tables.attacks[tables.best[unit["kind"], other["kind"]]]["range"] + other["radius"]
    share = max(1 - reach / max(distance_between(unit, other), 1e-9), 0.0)
    x, y = unit["x"] + share * (other["x"] - unit["x"]), unit["y"] + share * (other["y"] - unit["y"])
    return line_is_clear(tables.clearance, unit["x"], unit["y"], x, y)


@inner
def take_census(state: State, tables: Tables) -> None:
    """Each party's centre, pace and strength, and the members who will propose an enemy."""
    clock, units, parties = state.clock[0], state.units, state.parties
    for number in range(len(parties)):
        party = parties[number]
        party["count"] = party["travelling"] = party["resting"] = party["squeezed"] = party["layers"] = 0
        party["x"] = party["y"] = party["hp"] = party["damage"] = party["remaining"] = party["drag"] = 0.0
        party["pace"] = party["nearest_distance"] = math.inf
        party["nearest"] = party["spotter"] = party["victim"] = party["hunter"] = NOBODY
    turn = clock["tick"] // THINK_TICKS
    for index in range(clock["count"]):
        unit = units[index]
        if not unit["alive"]:
            continue
        party = parties[unit["party"]]
        party["count"] += 1
        party["travelling"] += unit["mode"] == TRAVELLING
        party["resting"] += unit["mode"] == RESTING
        party["squeezed"] += unit["squeezed"]
        party["layers"] |= 1 << unit["flying"]
        party["x"] += unit["x"]
        party["y"] += unit["y"]
        party["hp"] += unit["hp"]
        party["damage"] += tables.kinds[unit["kind"]]["damage"]
        party["remaining"] += unit["remaining"]
        party["drag"] -= unit["separation_x"] * unit["route_x"] + unit["separation_y"] * unit["route_y"]
        party["pace"] = min(party["pace"], unit["top_speed"])
        if unit["attacker"] != NOBODY:
            attacker = units[unit["attacker"]]
            forgotten = clock["tick"] - unit["hurt"] > _GRUDGE_TICKS or not attacker["alive"]
            if forgotten or tables.best[unit["kind"], attacker["kind"]] == NOBODY:
                unit["attacker"] = NOBODY
            elif party["victim"] == NOBODY or unit["hurt"] > units[party["victim"]]["hurt"]:
                party["victim"] = index
        if unit["seen"] != NOBODY:
            distance = distance_between(unit, units[unit["seen"]])
            if distance < party["nearest_distance"]:
                party["nearest"], party["nearest_distance"] = index, distance
            if party["spotter"] == NOBODY or (index + turn) % party["count"] == 0:
                party["spotter"] = index
            if (
                party["ordered_target"] != NOBODY
                and distance_between(units[unit["seen"]], units[party["ordered_target"]]) < _SAME_FIGHT
            ):
                party["hunter"] = index
    for number in range(len(parties)):
        party = parties[number]
        count = max(party["count"], 1)
        party["x"], party["y"], party["remaining"] = party["x"] / count, party["y"] / count, party["remaining"] / count
        party["drag"] /= count * party["weights"]["route"]
        party["strength"] = party["hp"] * party["damage"] / (100 * party["sew"])


@inner
def _worth_fighting(state: State, tables: Tables, grid: Grid, member: int, target: int) -> bool:
    clock, unit, enemy = state.clock[0], state.units[member], state.units[target]
    party = state.parties[unit["party"]]
    if not enemy["alive"] or tables.best[unit["kind"], enemy["kind"]] == NOBODY:
        return False
    if (
        party["ordered_target"] != NOBODY
        and distance_between(enemy, state.units[party["ordered_target"]]) < _SAME_FIGHT
    ):
        return True
    within_reach, provoked = in_range(tables, unit, enemy), unit["attacker"] == target
    if not within_reach:
        region = tables.regions[int(unit["y"]), int(unit["x"])]
        way_round = (provoked or target == party["flock_target"]) and region == tables.regions[
            int(enemy["y"]), int(enemy["x"])
        ]
        if not (party["pursues"] and (way_round or can_close_in(tables, unit, enemy))):
            return False
        # A building lures nobody away, so a flock on the march takes a row of towers one after another.
        if not party["moving"] or (party["flock_target"] != NOBODY and enemy["mobile"]):
            from_post = math.sqrt((enemy["x"] - party["post_x"]) ** 2 + (enemy["y"] - party["post_y"]) ** 2)
            if from_post > _LEASH + flock_radius(party["count"]) and (party["flocking"] or not party["moving"]):
                if target == party["flock_target"]:
                    party["calm_until"] = clock["tick"] + _CALM_TICKS
                return False
    if provoked:
        pace = party["pace"] if party["flocking"] else unit["top_speed"]
        if not party["moving"] or enemy["top_speed"] >= pace or unit["stalled"] >= _TRAPPED_THINKS:
            return True
    if clock["tick"] < party["calm_until"] and not within_reach:
        return False
    if not party["influence"] or (not party["flocking"] and unit["target"] == target and party["resolve"] > 0):
        return True
    if party["flocking"]:
        # A flock sees a fight through: it breaks off only if the enemy outgrows what it first took on.
        strength = max(party["strength"], party["resolve"])
    else:
        strength = unit["hp"] * tables.kinds[unit["kind"]]["damage"] / 100
    return strength > zeta_at(state, tables, grid, member, enemy)


@inner
def choose_quarries(state: State, tables: Tables, grid: Grid) -> None:
    units = state.units
    for number in range(len(state.parties)):
        party = state.parties[number]
        if party["count"] == 0 or not (party["flocking"] and party["pursues"]):
            continue
        quarry, chosen = party["flock_target"], NOBODY
        for proposal in range(5):
            member = (party["nearest"], party["hunter"], party["nearest"], party["victim"], party["spotter"])[proposal]
            if member == NOBODY:
                continue
            target = as_int64(units[member]["attacker"] if proposal == 3 else units[member]["seen"])
            if proposal == 0:
                if quarry == NOBODY:
                    continue
                if distance_between(units[quarry], units[member]) > party["nearest_distance"] + _LOYALTY:
                    continue
                target = quarry
            if _worth_fighting(state, tables, grid, member, target):
                chosen = target
                break
        if chosen != NOBODY:
            party["resolve"] = max(party["resolve"], party["strength"])
            if quarry == NOBODY and party["moving"]:
                party["post_x"], party["post_y"] = party["x"], party["y"]
        elif quarry != NOBODY:
            party["resolve"], party["lost"] = 0.0, party["moving"] or party["detouring"]
        party["flock_target"] = chosen


@inner
def choose_foes(state: State, tables: Tables, grid: Grid) -> None:
    """Give each unit the enemy that it is to shoot at or close in on."""
    clock, units = state.clock[0], state.units
    for index in range(clock["count"]):
        unit = units[index]
        if not unit["alive"]:
            continue
        party, seen, foe = state.parties[unit["party"]], as_int64(unit["seen"]), NOBODY
        quarry = party["flock_target"]
        if seen == NOBODY and quarry == NOBODY and unit["attacker"] == NOBODY:
            unit["target"] = NOBODY
            continue
        seen_in_range = seen != NOBODY and in_range(tables, unit, units[seen])
        if not unit["mobile"]:
            foe = seen
        elif party["flocking"] and party["pursues"] and quarry != NOBODY:
            can_hit = tables.best[unit["kind"], units[quarry]["kind"]] != NOBODY
            if in_range(tables, unit, units[quarry]):
                foe = quarry
            elif seen_in_range or (seen != NOBODY and distance_between(units[seen], units[quarry]) < _SAME_FIGHT):
                foe = seen
            elif can_hit:
                foe = quarry
        elif seen_in_range and not party["moving"]:
            foe = seen
        elif not (party["flocking"] and party["pursues"]):
            for target in (seen, as_int64(unit["attacker"])):
                if foe == NOBODY and target != NOBODY and _worth_fighting(state, tables, grid, index, target):
                    foe = target
                    party["resolve"] = max(party["resolve"], party["strength"])
        if foe != NOBODY:
            if clock["line_of_sight"] and foe != seen:
                foe = seen  # No unit acts on an enemy that it cannot see.
            if foe != NOBODY and (foe != unit["target"] or not in_range(tables, unit, units[foe])):
                attack = tables.attacks[tables.best[unit["kind"], units[foe]["kind"]]]
                unit["aimed"] = clock["tick"] + attack["aim"]
                if unit["mode"] != RESTING:
                    unit["aimed"] += attack["aim_running"] if party["running"] else attack["aim_walking"]
        unit["target"] = foe
