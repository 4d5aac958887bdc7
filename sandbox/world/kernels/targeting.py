"""A fight's third step: whom?

Without `micro` a unit takes the nearest enemy that its orders allow. With it, a unit takes the one in range whose death
would soonest spare its side most harm, and melee units spread over the enemy's line.
"""

import math

from sandbox.tactics.compiling import as_int64, inner, step
from sandbox.tactics.neighbours import rows_near, span_near
from sandbox.tactics.steering import flock_radius
from sandbox.world.kernels.combat import expected_harm, splash_balance
from sandbox.world.kernels.engagement import SAFE_GAP
from sandbox.world.kernels.ranges import (
    best_weapon,
    can_close_in,
    distance_between,
    distance_to,
    has_clear_shot,
    in_range,
    is_visible,
    threat_reach,
    weapon_reach,
)
from sandbox.world.kernels.tasks import is_named
from sandbox.world.records import (
    ACTING,
    AUTO,
    BACKING_OUT,
    DEFENSIVE,
    FIGHTING,
    FOLLOWING,
    NOBODY,
    PASSIVE,
    RESTING,
    STAND,
    THINK_TICKS,
    WAITING,
    Record,
    Scratch,
    State,
    Tables,
)
from sandbox.world.rules import MELEE_RANGE

_SAME_FIGHT = 8.0
"""Cells. Enemies this near to the flock's target are part of the same fight."""
_GUARD = 1.0
"""Cells beyond their own ground that defenders step to strike."""
_BARRED_THINKS = 8
"""A unit that has been kept from its target for this long strikes whoever is at hand."""
_CROWDING = 0.7
"""Cells further that a melee unit walks for each one fewer of its friends that are already at an enemy."""
_SPREAD = 4.0
"""Cells beyond the nearest enemy within which it looks for such a one."""
_ANTI_AIR = 3.0
"""How much more urgent those enemies are that can hit our fliers, who are safe once the last of them is dead."""
_SPLASH_TRIALS = 10
"""Targets whose splash one unit weighs for one shot."""


@step
def choose_targets(state: State, tables: Tables, scratch: Scratch) -> None:
    """Give each unit its intent, and the enemy that it is to shoot at or close in on."""
    globals_, units = state.globals[0], state.units
    for index in range(globals_["count"]):
        unit = units[index]
        if not unit["alive"]:
            continue
        if unit["intent"] == ACTING:
            if unit["target"] != NOBODY and not units[unit["target"]]["alive"]:
                unit["target"] = NOBODY
            continue
        party, target, intent = state.parties[unit["party"]], NOBODY, FOLLOWING
        if unit["fight"] != NOBODY:
            target, intent = _target_in_fight(state, tables, scratch, index), WAITING
        elif unit["seen"] != NOBODY:
            target = _target_at_hand(state, tables, scratch, index)
        elif party["moving"] and party["targets"] != NOBODY and party["ordered_target"] == NOBODY:
            intent = WAITING  # Its attack is over, and the next order starts at the next beat.
        if target != NOBODY and globals_["line_of_sight"] and tables.kinds[unit["kind"]]["standing_cosine"] > -1:
            target = as_int64(unit["seen"])  # A unit with a view cone acts only on what is in it.
        if target != NOBODY:
            _take_aim(state, tables, unit, target)
            intent = FIGHTING
        elif party["threat"] != NOBODY and unit["mobile"] and party["stance"] <= DEFENSIVE:
            intent = _under_fire(state, tables, unit, intent)
        unit["target"], unit["intent"] = target, intent


@inner
def _under_fire(state: State, tables: Tables, unit: Record, intent: int) -> int:
    """What a unit does that has nobody to shoot, while its party is being shot at."""
    party = state.parties[unit["party"]]
    enemy = state.units[party["threat"]]
    if (party["moving"] and intent == FOLLOWING) or _holds_ground(state, tables, unit, enemy):
        return intent
    # A flock that has refused the fight leaves as one. In a fight, only those in danger step back.
    distance = distance_between(unit, enemy)
    if unit["fight"] == NOBODY:
        distance = max(party["threat_distance"], distance - 2 * flock_radius(party["count"]))
    return BACKING_OUT if distance < threat_reach(state, tables, enemy, unit) + SAFE_GAP else WAITING


@inner
def _holds_ground(state: State, tables: Tables, unit: Record, enemy: Record) -> bool:
    """Defenders stay while they can return the fire, or the enemy has to come to them."""
    party = state.parties[unit["party"]]
    must_come = enemy["reach"] <= SAFE_GAP and best_weapon(tables, unit, enemy) != NOBODY
    return party["stance"] == DEFENSIVE and unit["fight"] == NOBODY and (party["firing"] > 0 or must_come)


@inner
def _take_aim(state: State, tables: Tables, unit: Record, target: int) -> None:
    weapon = tables.weapons[best_weapon(tables, unit, state.units[target])]
    if weapon["aim"] + weapon["aim_walking"] + weapon["aim_running"] == 0:
        return
    if target != unit["target"] or not in_range(state, tables, unit, state.units[target]):
        unit["aimed"] = state.globals[0]["tick"] + weapon["aim"]
        if unit["mode"] != RESTING:
            unit["aimed"] += weapon["aim_running"] if state.parties[unit["party"]]["running"] else weapon["aim_walking"]


@inner
def _target_at_hand(state: State, tables: Tables, scratch: Scratch, index: int) -> int:
    """With no fight decided on, a unit still strikes what comes within its reach, if its stance and order let it."""
    unit = state.units[index]
    party, seen = state.parties[unit["party"]], as_int64(unit["seen"])
    enemy = state.units[seen]
    if party["stance"] == PASSIVE:
        return NOBODY
    if party["moving"]:
        # On the march it halts only for as long as a shot takes.
        loaded = unit["ready"] < state.globals[0]["tick"] + THINK_TICKS
        if party["stance"] == AUTO or party["withdrawing"] or party["ordered_target"] != NOBODY or not loaded:
            return NOBODY
    elif party["stance"] == AUTO and party["threat"] != NOBODY and unit["mobile"]:
        return NOBODY  # It has refused this fight, and backs out.
    if in_range(state, tables, unit, enemy):
        by_roster = not unit["mobile"] and state.globals[0]["weakest_first"]
        return seen if by_roster else _best_in_range(state, tables, scratch, index, seen, False)
    if party["stance"] == DEFENSIVE and not party["moving"] and unit["mobile"]:
        reach = weapon_reach(state, tables.weapons[best_weapon(tables, unit, enemy)], unit, enemy)
        on_our_ground = flock_radius(party["count"]) + _GUARD + (reach if reach <= MELEE_RANGE + 1 else 0.0)
        near = distance_to(enemy, party["post_x"], party["post_y"]) < on_our_ground
        # Shooters at the back step up to their own front line.
        supporting = (
            party["firing"] > 0 and distance_to(enemy, party["post_x"], party["post_y"]) < on_our_ground + reach
        )
        if (near or (supporting and reach > MELEE_RANGE + 1)) and can_close_in(state, tables, unit, enemy, reach):
            return seen
    longest = tables.matchups[unit["kind"], enemy["kind"]]["reach"] + enemy["radius"]
    rooted = not unit["mobile"] or (party["stance"] == STAND and not party["moving"])
    return seen if rooted and (not unit["mobile"] or distance_between(unit, enemy) <= longest) else NOBODY


@inner
def _target_in_fight(state: State, tables: Tables, scratch: Scratch, index: int) -> int:
    units, unit = state.units, state.units[index]
    party, fight, seen = state.parties[unit["party"]], as_int64(unit["fight"]), as_int64(unit["seen"])
    can_hit = best_weapon(tables, unit, units[fight]) != NOBODY
    # An order names whom to strike. It gives way only for a unit that cannot get at them.
    strict = can_hit and unit["blocked"] < _BARRED_THINKS and is_named(state, party, fight)
    if seen != NOBODY and can_hit:
        harmless = tables.kinds[units[seen]["kind"]]["damage"] == 0 < tables.kinds[units[fight]["kind"]]["damage"]
        if harmless or (strict and not is_named(state, party, seen)):
            seen = NOBODY
    if can_hit and in_range(state, tables, unit, units[fight]):
        return _best_in_range(state, tables, scratch, index, fight, strict)
    if seen != NOBODY and in_range(state, tables, unit, units[seen]):
        return _best_in_range(state, tables, scratch, index, seen, strict)
    if seen != NOBODY and distance_between(units[seen], units[fight]) < _SAME_FIGHT:
        fight = seen
    melee = party["micro"] and tables.kinds[unit["kind"]]["main_range"] <= MELEE_RANGE
    if best_weapon(tables, unit, units[fight]) == NOBODY:
        fight = _least_crowded(state, tables, scratch, index, fight, False, _SAME_FIGHT)
    elif melee and distance_between(unit, units[fight]) < _SAME_FIGHT:
        fight = _least_crowded(state, tables, scratch, index, fight, strict, _SPREAD)
    if fight == NOBODY:
        return NOBODY
    enemy = units[fight]
    if state.globals[0]["tick"] < party["barred"]:
        longest = tables.matchups[unit["kind"], enemy["kind"]]["reach"] + enemy["radius"]
        if not can_close_in(state, tables, unit, enemy, longest):
            return NOBODY
    return fight


@inner
def _best_in_range(state: State, tables: Tables, scratch: Scratch, index: int, fallback: int, strict: bool) -> int:
    """Focus fire. `fallback` is an enemy in range, and if `strict`, only the order's targets may replace it."""
    globals_, units, unit, grid = state.globals[0], state.units, state.units[index], scratch.far
    party, current = state.parties[unit["party"]], as_int64(unit["target"])
    if not party["micro"]:
        return fallback
    if unit["ready"] >= globals_["tick"] + THINK_TICKS:  # The choice can wait until it has reloaded.
        keeps = current != NOBODY and units[current]["alive"] and in_range(state, tables, unit, units[current])
        return current if keeps and (not strict or is_named(state, party, current)) else fallback
    reach = unit["reach"] + globals_["widest"] + globals_["height_range"] + 0.2
    best, best_score, best_harm, trials = fallback, -math.inf, 0.0, 0
    for team in range(globals_["teams"]):
        if team == unit["team"]:
            continue
        for row in range(*rows_near(grid, unit["y"], reach)):
            for slot in range(*span_near(grid, team, row, unit["x"], reach)):
                body = grid.bodies[slot]
                distance, number = (
                    distance_to(unit, body["x"], body["y"]),
                    tables.matchups[unit["kind"], body["group"]]["weapon"],
                )
                if distance > reach or number == NOBODY:
                    continue
                other, enemy, weapon = as_int64(body["id"]), units[body["id"]], tables.weapons[number]
                if (
                    distance > weapon_reach(state, weapon, unit, enemy)
                    or distance - enemy["radius"] < weapon["min_range"]
                ):
                    continue
                harm = expected_harm(state, tables, unit, number, enemy)
                score = _urgency(state, tables, unit, enemy, harm) / weapon["reload"]
                if other == current:
                    score *= 3.0 if weapon["aim"] > 0 else 1.05
                if weapon["splash"] > 0:
                    if trials >= _SPLASH_TRIALS and best_score > 0:
                        continue
                    trials += 1
                    score *= splash_balance(state, tables, scratch, index, number, other) / harm
                if score <= best_score or (strict and not is_named(state, party, other)):
                    continue
                if is_visible(state, unit["team"], other) and has_clear_shot(state, tables, unit, enemy):
                    best, best_score, best_harm = other, score, harm
    units[best]["claimed"] += best_harm
    return best


@inner
def _urgency(state: State, tables: Tables, unit: Record, enemy: Record, harm: float) -> float:
    """The harm in a second that an enemy's death spares us, for each hit that it still takes."""
    layers, rates = state.parties[unit["party"]]["layers"], tables.kinds[enemy["kind"]]["layer_rate"]
    danger = tables.matchups[enemy["kind"], unit["kind"]]["rate"] + max(
        rates[0] * (layers & 1), rates[1] * (layers >> 1)
    )
    danger += 1e-3 * tables.kinds[unit["kind"]]["damage"]  # So that the harmless are ranked too, but last.
    left = enemy["hp"] + enemy["shield"] - enemy["incoming"] - enemy["claimed"]
    if layers >> 1 and rates[1] > 0:
        danger *= _ANTI_AIR
    return danger * (harm / max(left, harm) if left > 0 else 1e-6)


@inner
def _least_crowded(
    state: State, tables: Tables, scratch: Scratch, index: int, nearest: int, strict: bool, beyond: float
) -> int:
    """A near enemy that the unit can hit, with room at its side. This is what leads melee units to the flanks."""
    units, unit, grid = state.units, state.units[index], scratch.far
    party, current = state.parties[unit["party"]], as_int64(unit["target"])
    reach = distance_between(unit, units[nearest]) + beyond
    due = (state.globals[0]["tick"] // THINK_TICKS + unit["phase"]) % 3 == 0
    keeps = not due and current != NOBODY and units[current]["alive"] and distance_between(unit, units[current]) < reach
    if keeps and is_visible(state, unit["team"], current) and (not strict or is_named(state, party, current)):
        return current
    best, least = nearest if best_weapon(tables, unit, units[nearest]) != NOBODY else NOBODY, math.inf
    for row in range(*rows_near(grid, unit["y"], reach)):
        for slot in range(*span_near(grid, units[nearest]["team"], row, unit["x"], reach)):
            body = grid.bodies[slot]
            cost, other = distance_to(unit, body["x"], body["y"]), as_int64(body["id"])
            if cost > min(reach, least) or tables.matchups[unit["kind"], body["group"]]["weapon"] == NOBODY:
                continue
            enemy = units[other]
            cost += (
                _CROWDING
                * party["micro"]
                * max(enemy["besiegers"] - (other == current) - 1, 0)
                * 0.4
                / max(enemy["radius"], 0.4)
            )
            if (
                cost >= least
                or (enemy["reach"] == 0 and other != nearest)
                or (strict and not is_named(state, party, other))
            ):
                continue
            if other == nearest or (
                is_visible(state, unit["team"], other) and can_close_in(state, tables, unit, enemy, unit["reach"] + 0.4)
            ):
                best, least = other, cost
    if best != current and best != NOBODY:
        units[best]["besiegers"] += 1
        if current != NOBODY:
            units[current]["besiegers"] -= 1
    return best
