"""Shots, projectiles, damage, deaths and healing."""

import math

import numpy as np

from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.neighbours import rows_near, span_near
from sandbox.world.kernels.events import report
from sandbox.world.kernels.ranges import best_weapon, distance_between, distance_to, has_clear_shot, weapon_reach
from sandbox.world.records import ACTING, DEATH, HIT, NOBODY, SHOT, TICK_SECONDS, Record, Scratch, State, Tables
from sandbox.world.rules import ground_factor, hit_damage

_HALT_TICKS, _HALT_SHARE = 5, 0.25
"""With `micro` a shooter stands for this long after each shot, but for no more than this share of its reloading."""
_LULL_TICKS = 120
"""After so long without a hit, the next counts as the start of a new attack."""
_UNARMED = 0.1
"""What harm to an enemy that cannot strike back is worth, against the same harm to a friend."""
_GRAZE = 0.15
"""Cells by which a projectile may pass a body and still hit it."""


@step
def fight(state: State, tables: Tables, scratch: Scratch) -> None:
    """Every unit that was alive when the tick began gets its shot, so low ids have no advantage.

    If room runs out, this sets `full` and stops. Called again, it goes on: nothing lands or is fired twice.
    """
    globals_, units = state.globals[0], state.units
    globals_["full"] = False
    _fly(state, tables, scratch)
    for index in range(globals_["count"]):
        unit = units[index]
        if unit["alive"] and unit["target"] != NOBODY and globals_["tick"] >= max(unit["ready"], unit["aimed"]):
            _shoot(state, tables, scratch, index)
    if globals_["full"] or not (globals_["deaths"] > globals_["buried"] or globals_["regenerating"]):
        return
    globals_["buried"] = globals_["deaths"]
    for index in range(globals_["count"]):
        unit = units[index]
        if unit["alive"] and unit["hp"] <= 0:
            unit["alive"] = False
            globals_["rebuilt"] |= not unit["mobile"]
        elif unit["alive"] and globals_["regenerating"]:
            kind = tables.kinds[unit["kind"]]
            unit["hp"] = min(unit["hp"] + kind["regeneration"], kind["hp"])
            if globals_["tick"] - unit["hurt"] >= kind["shield_delay"]:
                unit["shield"] = min(unit["shield"] + kind["shield_regeneration"], kind["shield"])


@inner
def _has_room(state: State, scratch: Scratch) -> bool:
    """For one more shot, which may at worst hit and kill everybody, and for the flags' events."""
    globals_ = state.globals[0]
    if globals_["events"] + 2 * globals_["count"] + 1 + len(state.flags) > len(scratch.events):
        globals_["full"] = True
    return not globals_["full"]


@inner
def _uniform(globals_: Record) -> float:
    """From -1 to 1, by SplitMix64."""
    globals_["random"] += np.uint64(0x9E3779B97F4A7C15)
    bits = globals_["random"]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return as_int64(bits ^ (bits >> np.uint64(31))) / 2.0**63


@inner
def _harm(
    state: State, tables: Tables, unit: Record, level: int, number: int, victim: Record, luck: float, gap: float
) -> float:
    """The HP that a hit from this level takes, `gap` cells from the centre of its splash. `luck` is from -1 to 1."""
    globals_, weapon, effect = state.globals[0], tables.weapons[number], tables.effects[number, victim["kind"]]
    ground = 1.0
    if globals_["uneven"] and not (unit["flying"] or victim["flying"]):
        sheltered = victim["covered"] and weapon["ranged"]
        ground = ground_factor(level - victim["level"], sheltered, globals_["height_damage"], globals_["cover"])
    damage, bonus = (weapon["damage"] + weapon["variance"] * luck) / (1 + gap), effect["bonus"] / (1 + gap)
    return hit_damage(damage, effect["armor"], effect["multiplier"], bonus, ground, globals_["least_damage"])


@inner
def expected_harm(state: State, tables: Tables, unit: Record, number: int, victim: Record) -> float:
    return max(_harm(state, tables, unit, as_int64(unit["level"]), number, victim, 0.0, 0.0), 1e-9)


@inner
def splash_balance(state: State, tables: Tables, scratch: Scratch, shooter: int, number: int, target: int) -> float:
    """The HP that a shot at this target would take from enemies, less that from friends."""
    units, grid, splash = state.units, scratch.far, tables.weapons[number]["splash"]
    unit, centre, balance = units[shooter], units[target], 0.0
    for team in range(state.globals[0]["teams"]):
        # This grid is up to a think old, so the search is a little wider.
        for row in range(*rows_near(grid, centre["y"], splash + 1)):
            for slot in range(*span_near(grid, team, row, centre["x"], splash + 1)):
                other = units[grid.bodies[slot]["id"]]
                gap = distance_between(other, centre)
                if gap <= splash and other["flying"] == centre["flying"] and grid.bodies[slot]["id"] != shooter:
                    harm = min(
                        _harm(state, tables, unit, as_int64(unit["level"]), number, other, 0.0, gap),
                        other["hp"] + other["shield"],
                    )
                    balance += -harm if team == unit["team"] else harm * (1.0 if other["reach"] > 0 else _UNARMED)
    return balance


@inner
def _pick_weapon(state: State, tables: Tables, unit: Record, enemy: Record) -> int:
    """The best weapon if it reaches; else one that does, if it will have reloaded before the best one is of use."""
    distance, best = distance_between(unit, enemy), best_weapon(tables, unit, enemy)
    short = distance - weapon_reach(state, tables.weapons[best], unit, enemy)
    if _is_within(state, tables.weapons[best], unit, enemy, distance):
        return best
    kind = tables.kinds[unit["kind"]]
    for number in range(kind["first_attack"], kind["last_attack"]):
        weapon = tables.weapons[number]
        if tables.effects[number, enemy["kind"]]["harm"] > 0 and _is_within(state, weapon, unit, enemy, distance):
            closing = math.sqrt(unit["velocity_x"] ** 2 + unit["velocity_y"] ** 2)
            if (
                short <= 0
                or closing == 0
                or short >= max(closing, 0.5 * unit["top_speed"]) * weapon["reload"] * TICK_SECONDS
            ):
                return number
    return NOBODY


@inner
def _is_within(state: State, weapon: Record, unit: Record, enemy: Record, distance: float) -> bool:
    return weapon["min_range"] <= max(distance - enemy["radius"], 0.0) and distance <= weapon_reach(
        state, weapon, unit, enemy
    )


@inner
def _shoot(state: State, tables: Tables, scratch: Scratch, index: int) -> None:
    globals_, unit = state.globals[0], state.units[index]
    now, target = globals_["tick"], as_int64(unit["target"])
    enemy = state.units[target]
    number = _pick_weapon(state, tables, unit, enemy) if enemy["alive"] and enemy["hp"] > 0 else NOBODY
    if number == NOBODY:
        return
    weapon, careful = tables.weapons[number], state.parties[unit["party"]]["micro"] and unit["intent"] != ACTING
    if not has_clear_shot(state, tables, unit, enemy):
        return
    if careful and weapon["splash"] > 0 and splash_balance(state, tables, scratch, index, number, target) <= 0:
        unit["aimed"] = now + _HALT_TICKS  # It looks again in a moment.
        return
    # The part of a tick by which this shot is late is carried over, so that rates are true.
    if unit["ready"] <= now - 1:
        unit["ready"] = now
    while unit["ready"] <= now and enemy["hp"] > 0 and _has_room(state, scratch):
        if careful and enemy["incoming"] >= enemy["hp"] + enemy["shield"]:
            return  # What is in the air will do.
        if weapon["projectile_speed"] > 0 and globals_["projectiles"] == len(state.projectiles):
            globals_["full"] = True
            return
        unit["ready"] += weapon["reload"]
        _report(state, scratch, as_int64(SHOT), index, target, number)
        if weapon["projectile_speed"] > 0:
            _launch(state, tables, index, number)
        else:
            _land(
                state,
                tables,
                scratch,
                index,
                as_int64(unit["level"]),
                number,
                target,
                enemy["x"],
                enemy["y"],
                enemy["flying"],
            )
        if careful and weapon["ranged"]:
            unit["halted"] = now + min(_HALT_TICKS, int(_HALT_SHARE * weapon["reload"]))
            unit["desired_x"] = unit["desired_y"] = 0.0


@inner
def _report(state: State, scratch: Scratch, happening: int, shooter: int, target: int, number: int) -> Record:
    event, unit, other = report(state, scratch, happening, shooter, target), state.units[shooter], state.units[target]
    event["x"], event["y"], event["other_x"], event["other_y"] = unit["x"], unit["y"], other["x"], other["y"]
    event["attack"] = number
    return event


@inner
def _launch(state: State, tables: Tables, index: int, number: int) -> None:
    globals_, unit = state.globals[0], state.units[index]
    enemy, shot = state.units[unit["target"]], state.projectiles[globals_["projectiles"]]
    globals_["projectiles"] += 1
    shot["unit"], shot["target"], shot["attack"], shot["level"] = index, unit["target"], number, unit["level"]
    ticks = min(distance_between(unit, enemy) / tables.weapons[number]["projectile_speed"], 1e8)
    shot["fired"], shot["lands"] = globals_["tick"], globals_["tick"] + max(math.ceil(ticks), 1)
    shot["from_x"] = shot["x"] = unit["x"]
    shot["from_y"] = shot["y"] = unit["y"]
    shot["to_x"], shot["to_y"] = enemy["x"], enemy["y"]
    shot["harm"] = expected_harm(state, tables, unit, number, enemy)
    enemy["incoming"] += shot["harm"]


@inner
def _fly(state: State, tables: Tables, scratch: Scratch) -> None:
    """A projectile flies at where its target stood. It hits the target if it meets it, and else whoever is there."""
    globals_, at = state.globals[0], 0
    while at < globals_["projectiles"] and _has_room(state, scratch):
        shot = state.projectiles[at]
        enemy, flight = state.units[shot["target"]], shot["lands"] - shot["fired"]
        across, down = as_float64(shot["to_x"] - shot["from_x"]), as_float64(shot["to_y"] - shot["from_y"])
        share = (globals_["tick"] - shot["fired"]) / flight
        shot["x"], shot["y"] = shot["from_x"] + share * across, shot["from_y"] + share * down
        # The point of this tick's stretch of the flight that is nearest to the target.
        along = ((enemy["x"] - shot["from_x"]) * across + (enemy["y"] - shot["from_y"]) * down) / (
            across**2 + down**2 + 1e-9
        )
        near = min(max(along, share - 1 / flight), share)
        x, y = shot["from_x"] + near * across, shot["from_y"] + near * down
        met = enemy["alive"] and share > 0 and distance_to(enemy, x, y) <= enemy["radius"] + _GRAZE
        if share < 1 and not (met and along <= share):
            at += 1
            continue
        enemy["incoming"] = max(enemy["incoming"] - shot["harm"], 0.0)
        x, y = (enemy["x"], enemy["y"]) if met else (as_float64(shot["x"]), as_float64(shot["y"]))
        struck = as_int64(shot["target"]) if met else _bystander(state, scratch, shot, enemy["flying"])
        _land(
            state,
            tables,
            scratch,
            as_int64(shot["unit"]),
            as_int64(shot["level"]),
            as_int64(shot["attack"]),
            struck,
            x,
            y,
            enemy["flying"],
        )
        globals_["projectiles"] -= 1
        state.projectiles[at] = state.projectiles[globals_["projectiles"]]


@inner
def _bystander(state: State, scratch: Scratch, shot: Record, flying: bool) -> int:
    """An enemy that stands where a projectile comes down, or NOBODY."""
    grid, x, y, reach = scratch.near, as_float64(shot["x"]), as_float64(shot["y"]), state.globals[0]["widest"] + 0.5
    for row in range(*rows_near(grid, y, reach)):
        for slot in range(*span_near(grid, as_int64(flying), row, x, reach)):
            other = state.units[grid.bodies[slot]["id"]]
            if other["team"] != state.units[shot["unit"]]["team"] and distance_to(other, x, y) <= other["radius"]:
                return grid.bodies[slot]["id"]
    return NOBODY


@inner
def _land(
    state: State,
    tables: Tables,
    scratch: Scratch,
    shooter: int,
    level: int,
    number: int,
    target: int,
    x: float,
    y: float,
    flying: bool,
) -> None:
    """A hit on the target, if there is one, and its splash about (x, y)."""
    splash, grid = tables.weapons[number]["splash"], scratch.near
    if target != NOBODY:
        _wound(state, tables, scratch, shooter, level, number, target, 0.0)
    if splash > 0:
        for row in range(*rows_near(grid, y, splash + 0.5)):
            for slot in range(*span_near(grid, as_int64(flying), row, x, splash + 0.5)):
                other = as_int64(grid.bodies[slot]["id"])
                gap = distance_to(state.units[other], x, y)
                if other != target and other != shooter and gap <= splash:
                    _wound(state, tables, scratch, shooter, level, number, other, gap)


@inner
def _wound(
    state: State, tables: Tables, scratch: Scratch, shooter: int, level: int, number: int, target: int, gap: float
) -> None:
    globals_, unit, victim = state.globals[0], state.units[shooter], state.units[target]
    if victim["hp"] <= 0:
        return
    harm = _harm(state, tables, unit, level, number, victim, _uniform(globals_), gap)
    shielded = min(harm, as_float64(victim["shield"]))
    wound = min(harm - shielded, victim["hp"])
    victim["shield"], victim["hp"], victim["hurt"] = victim["shield"] - shielded, victim["hp"] - wound, globals_["tick"]
    if victim["team"] != unit["team"]:
        # The party hears of it too, since the victim may not live to tell.
        party = state.parties[victim["party"]]
        if globals_["tick"] - party["hurt"] > _LULL_TICKS:
            party["harried"] = globals_["tick"]
        victim["attacker"] = party["threat"] = shooter
        party["hurt"] = globals_["alarm"][victim["team"]] = globals_["tick"]
    _report(state, scratch, as_int64(HIT), shooter, target, number)["amount"] = shielded + wound
    if victim["hp"] <= 0:
        globals_["deaths"] += 1
        _report(state, scratch, as_int64(DEATH), shooter, target, number)
