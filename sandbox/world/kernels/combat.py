"""Shots, damage and deaths."""

import math

import numpy as np

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_int64, inner
from sandbox.tactics.neighbours import Grid, rows_near, span_near
from sandbox.world.kernels.perception import distance_between
from sandbox.world.records import DEATH, HIT, NOBODY, SHOT, TICK_SECONDS, Record, State, Tables


@inner
def report(clock: Record, events: Records, happening: int, unit: int, source: Record, other: int, at: Record) -> Record:
    """Add an event, and return it. When the list is full its last row is overwritten."""
    clock["events"] = min(clock["events"] + 1, len(events))
    event = events[clock["events"] - 1]
    event["tick"], event["type"], event["unit"], event["other"] = clock["tick"], happening, unit, other
    event["x"], event["y"], event["other_x"], event["other_y"] = source["x"], source["y"], at["x"], at["y"]
    event["attack"], event["amount"] = NOBODY, 0.0
    return event


@inner
def _uniform(clock: Record) -> float:
    """From -1 to 1, by SplitMix64."""
    clock["random"] += np.uint64(0x9E3779B97F4A7C15)
    bits = clock["random"]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return as_int64(bits ^ (bits >> np.uint64(31))) / 2.0**63


@inner
def _pick_attack(tables: Tables, unit: Record, foe: Record) -> int:
    """The best attack if it reaches; else one that does, if it will have reloaded before the best one is of use."""
    distance, best = distance_between(unit, foe) - foe["radius"], tables.best[unit["kind"], foe["kind"]]
    short = distance - tables.attacks[best]["range"]
    if short <= 0:
        return best
    kind = tables.kinds[unit["kind"]]
    for number in range(kind["first_attack"], kind["last_attack"]):
        attack = tables.attacks[number]
        usable = attack["hits"][as_int64(foe["flying"])] and distance <= attack["range"]
        closing = math.sqrt(unit["velocity_x"] ** 2 + unit["velocity_y"] ** 2)
        if usable and short >= max(closing, 0.5 * unit["top_speed"]) * attack["reload"] * TICK_SECONDS:
            return number
    return NOBODY


@inner
def _wound(state: State, tables: Tables, events: Records, shooter: int, number: int, target: int, gap: float) -> None:
    clock, unit, victim, attack = state.clock[0], state.units[shooter], state.units[target], tables.attacks[number]
    if victim["hp"] <= 0:
        return
    strength = (attack["damage"] + attack["variance"] * _uniform(clock)) / (1 + gap)
    harm = (strength - tables.kinds[victim["kind"]]["armor"]) * tables.multipliers[number, victim["kind"]]
    harm = min(max(harm, clock["least_damage"]), victim["hp"])
    victim["hp"] -= harm
    if victim["team"] != unit["team"]:
        victim["attacker"], victim["hurt"] = shooter, clock["tick"]
    event = report(clock, events, as_int64(HIT), shooter, unit, target, victim)
    event["attack"], event["amount"] = number, harm
    if victim["hp"] <= 0:
        clock["deaths"] += 1
        report(clock, events, as_int64(DEATH), shooter, unit, target, victim)["attack"] = number


@inner
def fight(state: State, tables: Tables, grid: Grid, events: Records) -> None:
    """Every unit that was alive when the tick began gets its shot, so low ids have no advantage."""
    clock, units = state.clock[0], state.units
    deaths = clock["deaths"]
    for index in range(clock["count"]):
        unit = units[index]
        if not unit["alive"] or unit["target"] == NOBODY or clock["tick"] < max(unit["ready"], unit["aimed"]):
            continue
        target = as_int64(unit["target"])
        foe = units[target]
        number = _pick_attack(tables, unit, foe)
        if number == NOBODY or foe["hp"] <= 0:
            continue
        attack = tables.attacks[number]
        # The part of a tick by which this shot is late is carried over, so that rates are true.
        ready = unit["ready"] if unit["ready"] > clock["tick"] - 1 else clock["tick"]
        while ready <= clock["tick"] and foe["hp"] > 0:
            ready += attack["reload"]
            report(clock, events, as_int64(SHOT), index, unit, target, foe)["attack"] = number
            _wound(state, tables, events, index, number, target, 0.0)
            if attack["splash"] > 0:
                for row in range(*rows_near(grid, foe["y"], attack["splash"] + 0.5)):
                    for slot in range(*span_near(grid, as_int64(foe["flying"]), row, foe["x"], attack["splash"] + 0.5)):
                        other = as_int64(grid.bodies[slot]["id"])
                        gap = distance_between(units[other], foe)
                        if other != target and other != index and gap <= attack["splash"]:
                            _wound(state, tables, events, index, number, other, gap)
        unit["ready"] = ready
    if clock["deaths"] > deaths:
        for index in range(clock["count"]):
            if units[index]["alive"] and units[index]["hp"] <= 0:
                units[index]["alive"] = False
