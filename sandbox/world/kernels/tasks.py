"""A fight's first step: what was I told?

A party that was sent to attack keeps one of the named targets as its `ordered_target`, works out where to meet it, and
gives it up if it cannot be hurt, found or reached. The targets are listed in `State.lists` as the block's size and then
twice each id, in order, plus one once that target is given up.
"""

import math

from sandbox.tactics.compiling import as_int64, inner, step
from sandbox.tactics.sightlines import line_is_clear
from sandbox.tactics.steering import flock_radius
from sandbox.world.kernels.ranges import distance_to, is_visible, meeting_point
from sandbox.world.records import (
    CANNOT_FIND,
    CANNOT_HURT,
    CANNOT_REACH,
    FIGHTING,
    NEVER,
    NOBODY,
    TICKS_PER_SECOND,
    Record,
    Scratch,
    State,
    Tables,
)

_REVIEW_TICKS = TICKS_PER_SECOND
_PATIENCE_TICKS = 40 * TICKS_PER_SECOND
"""An attack that neither gets nearer nor does harm for this long is given up. Glest's slowest weapon takes 33 s."""
_LOYALTY = 3.0
"""Cells by which another target must be nearer than the present one to take its place."""
_MAX_DIRECT = 48.0
"""Cells. A longer way is always searched for, since a road may be quicker than the straight line."""
_GOAL_MOVED = 2.0
"""Cells that a target may move, and a tenth of its distance more, before the route to it is planned again."""


@step
def follow_orders(state: State, tables: Tables, scratch: Scratch) -> None:
    now, units = state.globals[0]["tick"], state.units
    for row in range(len(state.parties)):
        party = state.parties[row]
        if party["obstacle"] != NOBODY and party["active"] and not units[party["obstacle"]]["alive"]:
            party["obstacle"] = NOBODY
        if not (party["moving"] and party["count"] and party["targets"] != NOBODY):
            continue
        target = party["ordered_target"]
        due = now - party["reviewed"] >= _REVIEW_TICKS or (target != NOBODY and not units[target]["alive"])
        if due:
            party["reviewed"] = now
            _review_targets(state, tables, row)
        if party["ordered_target"] != NOBODY:
            _aim(state, tables, row)
            if due:
                _choose_way(state, tables, party)


@inner
def party_reach(state: State, tables: Tables, row: int, enemy: Record) -> float:
    """How far from the enemy's centre the party's longest weapon can hit it; minus infinity if none can."""
    reach = -math.inf
    for kind in range(len(tables.kinds)):
        if state.tallies[row, kind]["count"] > 0:
            reach = max(reach, tables.matchups[kind, enemy["kind"]]["reach"])
    return reach + enemy["radius"]


@inner
def is_named(state: State, party: Record, enemy: int) -> bool:
    """Whether the party's order is to attack this enemy."""
    if enemy == party["obstacle"]:
        return True
    if party["targets"] == NOBODY:
        return False
    low, high = party["targets"] + 1, party["targets"] + state.lists[party["targets"]] - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if state.lists[middle] < 2 * enemy else (low, middle)
    return low == high and state.lists[low] == 2 * enemy


@inner
def _known_place(state: State, team: int, target: int) -> tuple[float, float]:
    if is_visible(state, team, target):
        return state.units[target]["x"], state.units[target]["y"]
    return state.sightings[team, target]["x"] + 0.0, state.sightings[team, target]["y"] + 0.0


@inner
def _review_targets(state: State, tables: Tables, row: int) -> None:
    """Take the nearest target that is still worth going after, or none."""
    now, party, lists = state.globals[0]["tick"], state.parties[row], state.lists
    before, best, least, hp = party["ordered_target"], NOBODY, math.inf, 0.0
    stuck = before != NOBODY and now - party["progressed"] > _PATIENCE_TICKS
    for at in range(party["targets"] + 1, party["targets"] + lists[party["targets"]]):
        target = as_int64(lists[at] >> 1)
        enemy = state.units[target]
        if not enemy["alive"]:
            continue
        hp += enemy["hp"] + enemy["shield"]
        if lists[at] & 1:
            continue
        x, y = _known_place(state, party["team"], target)
        distance, why_not = distance_to(party, x, y), 0
        if not is_visible(state, party["team"], target):
            sighting = state.sightings[party["team"], target]
            if distance < flock_radius(party["count"]) + 1 and line_is_clear(
                tables.sight_clearance, party["x"], party["y"], x, y
            ):
                sighting["searched"] = now
            if sighting["tick"] == NEVER or sighting["searched"] > sighting["tick"]:
                why_not = CANNOT_FIND
        if party_reach(state, tables, row, enemy) < 0:
            why_not = CANNOT_HURT
        elif stuck and (target == before or distance < party["least_distance"] + 2 * _LOYALTY):
            lists[at] |= 1
            why_not = CANNOT_HURT if party["firing"] else CANNOT_REACH
        if why_not:
            party["gave_up"] = why_not
        elif distance - _LOYALTY * (target == before) < least:
            best, least = target, distance - _LOYALTY * (target == before)
    party["ordered_target"] = best
    if best != NOBODY:
        _note_progress(state, party, hp, before == NOBODY or stuck or not state.units[before]["alive"])


@inner
def _note_progress(state: State, party: Record, hp: float, afresh: bool) -> None:
    enemy = state.units[party["ordered_target"]]
    distance = distance_to(party, enemy["x"], enemy["y"])
    # A way round a lake may lead further off for a while, and a fight on the way is no fault of the target's.
    marching = party["field"] != NOBODY and party["remaining"] < party["was_remaining"] - 0.1 * party["pace"]
    fleeing = enemy["intent"] == FIGHTING or enemy["desired_x"] != 0 or enemy["desired_y"] != 0
    diverted = party["flock_target"] != NOBODY and not is_named(state, party, party["flock_target"])
    detouring = state.globals[0]["tick"] - party["detoured"] < 2 * _REVIEW_TICKS and not (party["firing"] or fleeing)
    nearer = afresh or distance < party["least_distance"] - 0.5
    gaining = marching and (not fleeing or distance > party["reach"] + _MAX_DIRECT / 2)
    if nearer or gaining or hp < party["least_hp"] or diverted or detouring or party["obstacle"] != NOBODY:
        party["progressed"] = state.globals[0]["tick"]
    if nearer:
        party["least_distance"] = distance
    party["least_hp"], party["was_remaining"] = hp if afresh else min(party["least_hp"], hp), party["remaining"]


@inner
def _aim(state: State, tables: Tables, row: int) -> None:
    party = state.parties[row]
    target = party["ordered_target"]
    x, y = _known_place(state, party["team"], target)
    if is_visible(state, party["team"], target):
        x, y = meeting_point(tables, party["x"], party["y"], party["pace"], state.units[target], party["reach"])
    party["goal_x"], party["goal_y"] = x, y


@inner
def _choose_way(state: State, tables: Tables, party: Record) -> None:
    """Walk straight at the target where that is as good as any route. Otherwise ask for one, if need be."""
    if party["flock_target"] != NOBODY:
        return
    distance = distance_to(party, party["goal_x"], party["goal_y"])
    allowed = distance < _MAX_DIRECT and state.globals[0]["tick"] >= party["obstructed"]
    party["direct"] = allowed and _line_is_plain(state, tables, party, distance) and _line_is_safe(state, tables, party)
    if party["direct"]:
        party["field"] = party["obstacle"] = NOBODY
    else:
        moved = math.sqrt((party["goal_x"] - party["end_x"]) ** 2 + (party["goal_y"] - party["end_y"]) ** 2)
        if party["field"] == NOBODY or moved > _GOAL_MOVED + distance / 10:
            party["lost"] = True


@inner
def _line_is_plain(state: State, tables: Tables, party: Record, distance: float) -> bool:
    """Whether the way has room for the flock, and no slow ground."""
    if party["layers"] == 2:
        return True
    room, uneven = min(flock_radius(party["count"]) / 2, 3.0), state.globals[0]["uneven"]
    for number in range(int(distance - state.units[party["ordered_target"]]["radius"] - room - 1) + 1):
        x = int(party["x"] + (party["goal_x"] - party["x"]) * number / max(distance, 1.0))
        y = int(party["y"] + (party["goal_y"] - party["y"]) * number / max(distance, 1.0))
        if tables.clearance[y, x] <= room or (uneven and tables.speed[y, x] < 1):
            return False
    return True


@inner
def _line_is_safe(state: State, tables: Tables, party: Record) -> bool:
    """Whether the way keeps clear of every armed enemy that the party knows of, but for its targets."""
    if not party["influence"]:
        return True
    across, down = party["goal_x"] - party["x"], party["goal_y"] - party["y"]
    square, margin = max(across * across + down * down, 1e-9), flock_radius(party["count"]) + _LOYALTY
    for index in range(state.globals[0]["count"]):
        enemy = state.units[index]
        if not enemy["alive"] or enemy["team"] == party["team"] or enemy["reach"] == 0:
            continue
        if state.globals[0]["line_of_sight"] and state.sightings[party["team"], index]["tick"] == NEVER:
            continue
        x, y = _known_place(state, party["team"], index)
        along = min(max(((x - party["x"]) * across + (y - party["y"]) * down) / square, 0.0), 1.0)
        aside = (party["x"] + along * across - x) ** 2 + (party["y"] + along * down - y) ** 2
        reach = max(tables.kinds[enemy["kind"]]["sight"], enemy["reach"]) + margin
        if aside < reach * reach and not is_named(state, party, index):
            return False
    return True
