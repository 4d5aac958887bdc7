"""A fight's second step: do we fight?

A party goes through a few proposals, each an enemy and the member who speaks of it, and takes the first that passes
`_accepts`. If it takes none while under fire, it backs out. Units that move alone each decide for themselves.
"""

import math

from sandbox.tactics.compiling import as_int64, inner, step
from sandbox.tactics.influence import unit_strength
from sandbox.tactics.neighbours import rows_near, span_near
from sandbox.tactics.steering import flock_radius
from sandbox.world.kernels.census import GRUDGE_TICKS
from sandbox.world.kernels.judgement import zeta_at
from sandbox.world.kernels.ranges import (
    can_close_in,
    distance_between,
    distance_to,
    has_clear_shot,
    is_visible,
)
from sandbox.world.kernels.tasks import is_named, party_reach
from sandbox.world.records import (
    ACTING,
    AUTO,
    DEFENSIVE,
    FIGHTING,
    NOBODY,
    PASSIVE,
    STAND,
    THINK_TICKS,
    TICKS_PER_SECOND,
    Record,
    Scratch,
    State,
    Tables,
)
from sandbox.world.rules import MELEE_RANGE, TRIFLING, party_strength

_IN_HAND, _SHOOTING, _NEAREST, _SPOTTED, _ALARMED = range(5)
"""The proposals, in order: its present enemy, one that shoots at it, the nearest, one that another member sees, and one
that is hitting a friend."""
LEASH = 18.0
"""Cells from its post, beyond the flock's own radius, that a flock follows an enemy it was not sent at."""
SAFE_GAP = 3.5
"""Cells beyond an enemy's range at which a flock that backs out feels safe."""
_ALARM = 10.0
"""Cells beyond an idle flock's edge within which it answers a friend who is hit."""
_CALM_TICKS = 5 * TICKS_PER_SECOND
"""For how long a flock that has given up a chase starts no other."""
_HARRIED_TICKS = 6 * TICKS_PER_SECOND
"""A flock that is still being hit after this long concludes that it cannot get away."""
_FORGET_TICKS = 20 * TICKS_PER_SECOND
"""For how long a threat that is out of sight is still feared."""
_TRAPPED_THINKS = 10
_LOYALTY = 3.0
"""Cells by which another enemy must be nearer than the flock's target to take its place."""
_SALLY_ODDS = 2.0
"""Defenders go out to answer fire unless the enemy is this many times as strong as they are."""
_REWEIGH = 0.03
"""The share by which a party's HP must change for it to weigh the types of enemy again."""
_WATCH, _TURN_COSINE = 24.0, 0.7
"""An idle formation faces the nearest armed enemy within this many cells, once that is 45° off its front."""


@step
def choose_fights(state: State, tables: Tables, scratch: Scratch) -> None:
    globals_, units = state.globals[0], state.units
    for row in range(len(state.parties)):
        party = state.parties[row]
        if not party["count"]:
            continue
        _forget_threat(state, party)
        if (
            party["by_battle"]
            and party["resolve"] == 0
            and abs(party["hp"] - party["weighed_hp"]) > _REWEIGH * party["hp"]
        ):
            party["weighed_hp"] = party["hp"]
            party["even_strength"] = _even_strength(party)
            for kind in range(len(tables.kinds)):
                state.tallies[row, kind]["weight"] = -1.0
        if decides_as_one(party):
            _decide_as_one(state, tables, scratch, row)
        elif party["victim"] == NOBODY and party["nearest"] == NOBODY:
            party["resolve"] = 0.0
        if party["ranked"] and not party["moving"] and globals_["tick"] % TICKS_PER_SECOND < THINK_TICKS:
            _watch(state, tables, scratch, party)
    for index in range(globals_["count"]):
        unit = units[index]
        if unit["alive"] and unit["mobile"] and unit["intent"] != ACTING:
            party = state.parties[unit["party"]]
            unit["fight"] = (
                party["flock_target"] if decides_as_one(party) else _decide_alone(state, tables, scratch, index)
            )


@inner
def decides_as_one(party: Record) -> bool:
    """A flock that stands does not gather for a fight, unless it was sent to one."""
    return party["flocking"] and (party["stance"] != STAND or party["hunter"] != NOBODY)


@inner
def _even_strength(party: Record) -> float:
    return party_strength(party["hp"], party["damage"], party["count"], party["count"] + 0.0, party["flocking"])


@inner
def _forget_threat(state: State, party: Record) -> None:
    """Remember who was shooting for as long as the party, or its post, is within that enemy's range."""
    now, units = state.globals[0]["tick"], state.units
    if party["threat"] != NOBODY and party["victim"] == NOBODY:
        enemy = units[party["threat"]]
        from_post = distance_to(enemy, party["post_x"], party["post_y"]) - flock_radius(party["count"])
        nearest = party["threat_distance"] if party["moving"] else min(party["threat_distance"], from_post)
        faded = now - party["hurt"] > _FORGET_TICKS and not is_visible(state, party["team"], party["threat"])
        if not enemy["alive"] or faded or nearest > enemy["reach"] + SAFE_GAP:
            party["threat"] = NOBODY


@inner
def _decide_as_one(state: State, tables: Tables, scratch: Scratch, row: int) -> None:
    party = state.parties[row]
    before, chosen = party["flock_target"], NOBODY
    if party["hunter"] != NOBODY:
        chosen = _ordered_fight(state, tables, party["hunter"], before)
    for proposal in range(_ALARMED + 1 if chosen == NOBODY else 0):
        member, enemy = _proposal(state, scratch, row, proposal)
        if (
            member != NOBODY
            and enemy != NOBODY
            and _accepts(state, tables, scratch, member, enemy, proposal == _ALARMED)
        ):
            chosen = enemy
            break
    if chosen != NOBODY:
        party["resolve"] = max(party["resolve"], party["strength"])
        if before == NOBODY and party["moving"]:
            party["post_x"], party["post_y"] = party["x"], party["y"]
    elif before != NOBODY:
        party["resolve"] = 0.0
        party["lost"] = party["moving"] and party["field"] != NOBODY  # The fight has drawn it off its route.
    party["flock_target"] = chosen


@inner
def _proposal(state: State, scratch: Scratch, row: int, which: int) -> tuple[int, int]:
    """A member and the enemy that it speaks of. Either may be NOBODY."""
    party = state.parties[row]
    if which == _IN_HAND:  # The fight goes on, unless another enemy is clearly nearer.
        loyal = party["front_distance"] < party["nearest_distance"] + _LOYALTY
        return party["front"], party["flock_target"] if loyal else NOBODY
    if which == _SHOOTING:
        return party["victim"], party["threat"]
    if which == _ALARMED:
        return _alarm(state, scratch, row)
    member = party["nearest"] if which == _NEAREST else party["spotter"]
    return member, as_int64(state.units[member]["seen"]) if member != NOBODY else NOBODY


@inner
def _decide_alone(state: State, tables: Tables, scratch: Scratch, index: int) -> int:
    unit = state.units[index]
    party = state.parties[unit["party"]]
    enemy = _ordered_fight(state, tables, index, as_int64(unit["fight"]))
    if enemy != NOBODY:
        return enemy
    for proposal in range(3):
        enemy = as_int64(unit["seen"] if proposal == 0 else unit["attacker"])
        if proposal == 2:
            enemy = _alarm(state, scratch, as_int64(unit["party"]))[1] if party["count"] <= _ALARM else NOBODY
        if enemy != NOBODY and _accepts(state, tables, scratch, index, enemy, proposal == 2):
            party["resolve"] = max(party["resolve"], party["strength"])
            return enemy
    return NOBODY


@inner
def _ordered_fight(state: State, tables: Tables, member: int, before: int) -> int:
    """The enemy that the party was sent at, once this member is near enough to leave the route for it."""
    unit = state.units[member]
    party = state.parties[unit["party"]]
    wanted = party["obstacle"] if party["obstacle"] != NOBODY else party["ordered_target"]
    if wanted == NOBODY:
        return NOBODY
    engaged = before != NOBODY and is_named(state, party, before)
    for proposal in range(2):
        target = wanted if proposal == 0 else as_int64(unit["seen"])
        if target == NOBODY or not (is_visible(state, party["team"], target) and is_named(state, party, target)):
            continue
        enemy = state.units[target]
        reach = party_reach(state, tables, as_int64(unit["party"]), enemy)
        # A formation holds until the shooting is about to start. Without one, units run at what they see.
        near = (
            max(reach, enemy["reach"], 4.0) + 2
            if party["micro"]
            else max(reach + 2, tables.kinds[unit["kind"]]["sight"])
        )
        if reach <= 0 or distance_between(unit, enemy) >= near + 2 * _LOYALTY * engaged:
            continue
        if (engaged and party["detour_to"] != NOBODY) or can_close_in(state, tables, unit, enemy, reach):
            return target
    return NOBODY


@inner
def _alarm(state: State, scratch: Scratch, row: int) -> tuple[int, int]:
    """For an idle party: its member nearest to whoever is hitting a friend near by, and that enemy."""
    globals_, party, grid = state.globals[0], state.parties[row], scratch.far
    if party["moving"] or party["stance"] != AUTO or globals_["tick"] - globals_["alarm"][party["team"]] > GRUDGE_TICKS:
        return NOBODY, NOBODY
    reach, member, enemy = flock_radius(party["count"]) + _ALARM, NOBODY, NOBODY
    least_own = least_other = math.inf
    for line in range(*rows_near(grid, party["y"], reach)):
        for slot in range(*span_near(grid, party["team"], line, party["x"], reach)):
            friend = state.units[grid.bodies[slot]["id"]]
            distance = distance_to(friend, party["x"], party["y"])
            if friend["party"] == row and distance < least_own:
                member, least_own = as_int64(grid.bodies[slot]["id"]), distance
            if friend["attacker"] != NOBODY and distance < min(least_other, reach):
                enemy, least_other = as_int64(friend["attacker"]), distance
    return member, enemy if member != NOBODY else NOBODY


@inner
def _accepts(state: State, tables: Tables, scratch: Scratch, member: int, target: int, alarmed: bool) -> bool:
    """Whether to fight an enemy that the party was not sent at: may we, can we, must we, and would we win?"""
    now, unit, enemy = state.globals[0]["tick"], state.units[member], state.units[target]
    party = state.parties[unit["party"]]
    if party["stance"] == PASSIVE or not (enemy["alive"] and is_visible(state, party["team"], target)):
        return False
    reach = party_reach(state, tables, as_int64(unit["party"]), enemy)
    at_hand = distance_between(unit, enemy) <= reach and has_clear_shot(state, tables, unit, enemy)
    ongoing = target == unit["fight"] or (party["flock_target"] != NOBODY and party["firing"] > 0)
    provoked = unit["attacker"] == target or (party["victim"] != NOBODY and target == party["threat"])
    if reach < 0 or not _is_allowed(state, tables, unit, enemy, at_hand, provoked, ongoing):
        return False
    # An enemy that flees within range would lead a marching flock across the map.
    pressing = at_hand and (provoked or party["victim"] != NOBODY or not party["moving"])
    if not pressing and not _can_get_at(state, tables, unit, target, reach, provoked or alarmed):
        return False
    if provoked and _is_cornered(state, unit, enemy, at_hand):
        return True
    if now < party["calm_until"] and not pressing:
        return False
    if not party["influence"] or (not party["flocking"] and target == unit["fight"] and party["resolve"] > 0):
        return True
    if party["stance"] == DEFENSIVE and not party["moving"]:
        strength = _SALLY_ODDS * _even_strength(party)
    elif party["flocking"]:
        # A flock sees a fight through: it breaks off only if the enemy outgrows what it first took on.
        strength = max(party["strength"], party["resolve"])
    else:
        strength = unit_strength(unit["hp"] + unit["shield"], tables.kinds[unit["kind"]]["damage"])
    if party["sparing"] and party["resolve"] == 0 and not provoked:
        strength *= TRIFLING
    return strength > zeta_at(state, tables, scratch, member, enemy)


@inner
def _is_allowed(
    state: State, tables: Tables, unit: Record, enemy: Record, at_hand: bool, provoked: bool, ongoing: bool
) -> bool:
    """Whether the party's order and stance leave room for this fight."""
    party = state.parties[unit["party"]]
    trapped = unit["stalled"] >= _TRAPPED_THINKS
    if tables.kinds[enemy["kind"]]["damage"] == 0 and party["victim"] != NOBODY:
        return False  # Nobody hacks at a barn while being shot.
    if party["withdrawing"] and party["moving"] and not trapped:
        ahead = (enemy["x"] - party["x"]) * party["route_x"] + (enemy["y"] - party["y"]) * party["route_y"] > 0
        if not ongoing and (
            not ahead or state.globals[0]["tick"] < max(party["calm_until"], party["hurt"] + GRUDGE_TICKS)
        ):
            return False
    if party["ordered_target"] != NOBODY and not trapped:
        # On its way to a target it fights only those who hit it, and not even those once it is nearly there.
        nearly_there = party["hunter_distance"] < max(party["reach"], enemy["reach"]) + LEASH / 2
        if nearly_there or not (provoked or ongoing):
            return False
    if party["stance"] == STAND:
        return at_hand and party["moving"]
    if party["stance"] == DEFENSIVE:
        if party["moving"]:
            return provoked and at_hand
        outranged = provoked and party["firing"] == 0 and enemy["reach"] > unit["reach"] and enemy["reach"] > SAFE_GAP
        return outranged or (ongoing and enemy["reach"] > SAFE_GAP and (enemy["intent"] == FIGHTING or provoked))
    return True


@inner
def _can_get_at(state: State, tables: Tables, unit: Record, target: int, reach: float, provoked: bool) -> bool:
    """Whether there is a way to an enemy, and it does not lead too far from the post."""
    now, enemy, party = state.globals[0]["tick"], state.units[target], state.parties[unit["party"]]
    if not can_close_in(state, tables, unit, enemy, reach):
        connected = tables.regions[int(unit["y"]), int(unit["x"])] == tables.regions[int(enemy["y"]), int(enemy["x"])]
        if not (connected and (provoked or target == unit["fight"]) and now >= party["barred"]):
            return False
    # A building lures nobody away, so a flock on the march takes a row of towers one after another.
    if party["moving"] and not (party["flock_target"] != NOBODY and enemy["mobile"]):
        return True
    leash = max(LEASH, enemy["reach"] + 2 * SAFE_GAP) + flock_radius(party["count"])
    if distance_to(enemy, party["post_x"], party["post_y"]) <= leash:
        return True
    if target == unit["fight"]:
        party["calm_until"] = now + _CALM_TICKS
    return False


@inner
def _is_cornered(state: State, unit: Record, enemy: Record, at_hand: bool) -> bool:
    """Whether getting away from this attacker is hopeless, so that even a lost fight is better."""
    party, theirs = state.parties[unit["party"]], state.parties[enemy["party"]]
    if unit["stalled"] >= _TRAPPED_THINKS:
        return True
    if not enemy["mobile"] or (theirs["stance"] != AUTO and theirs["ordered_target"] == NOBODY):
        return False  # An enemy that keeps its ground can always be left.
    if party["moving"] and not theirs["moving"]:
        return False  # So can one that holds a post, by marching on until it is called back.
    pace = party["pace"] if party["flocking"] else unit["top_speed"]
    if at_hand and (not party["moving"] or enemy["top_speed"] > 1.1 * pace):
        return True
    outrun = enemy["top_speed"] > 1.1 * pace and enemy["reach"] > max(party["reach"] + 2, MELEE_RANGE)
    return party["hurt"] - party["harried"] >= _HARRIED_TICKS and enemy["top_speed"] >= 0.9 * pace and not outrun


@inner
def _watch(state: State, tables: Tables, scratch: Scratch, party: Record) -> None:
    """Turn an idle formation to face the nearest enemy, while there is time to."""
    if party["stance"] > DEFENSIVE or party["firing"] or party["threat"] != NOBODY or party["flock_target"] != NOBODY:
        return
    grid, least, to_x, to_y = scratch.far, _WATCH, 0.0, 0.0
    for team in range(state.globals[0]["teams"]):
        if team == party["team"]:
            continue
        for row in range(*rows_near(grid, party["y"], _WATCH)):
            for slot in range(*span_near(grid, team, row, party["x"], _WATCH)):
                body = grid.bodies[slot]
                distance, kind = distance_to(party, body["x"], body["y"]), tables.kinds[body["group"]]
                if (
                    distance < least
                    and kind["damage"] * kind["speed"] > 0
                    and is_visible(state, party["team"], as_int64(body["id"]))
                ):
                    least, to_x, to_y = distance, body["x"] - party["x"], body["y"] - party["y"]
    far_enough = flock_radius(party["count"]) + SAFE_GAP < least < _WATCH
    if far_enough and to_x * party["approach_x"] + to_y * party["approach_y"] < _TURN_COSINE * least:
        party["approach_x"] = party["facing_x"] = to_x / least
        party["approach_y"] = party["facing_y"] = to_y / least
        party["turned"] = True
