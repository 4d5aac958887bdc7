"""The battle judgement: how many enemies of one type would be an even fight for a party.

The answer comes from a sketch of the battle along one line. Each of the party's types stands at some gap from the
enemy. Types close in until they are in range, or back away if they can kite, and trade fire at the rates of the real
damage rules. So it knows the damage table, rate, range, splash, speed and who can hit whom. The constants stand for
what a line leaves out, and were fitted to real battles: see `benchmarks/judgement.py`.
"""

import math

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import inner
from sandbox.world.records import TICKS_PER_SECOND, Record, Tables
from sandbox.world.rules import MELEE_RANGE

_DEPTH = 0.6
"""Cells from a body's first line to its last, for each root of its number."""
_MELEE_DEPTH = 1.0
"""The same for melee units, which must go round each other."""
_BESIEGERS = 4.0
"""Melee units that can strike one enemy at once, for each 0.4 cells of its radius."""
_SPLASHED = 1.0
"""Further full hits that a splash is worth, for each cell of its radius, in a large body."""
_WASTE = 0.5
"""Of a hit: what the blow that kills wastes."""
_VOLLEY = 0.5
"""Of a shot: the lead that a unit has from arriving loaded."""
_KITING = 0.7
"""Of its speed: what a shooter makes of it between halts."""
_MAX_WEIGHT = 4.0
"""One enemy weighs no more than this many even fights, even if it cannot be hit at all."""
_STEPS = 16
_MAX_STEPS = 100


@inner
def weigh_type(tables: Tables, party: Record, tallies: Records, enemy: int) -> float:
    """The share of an even fight that one unhurt enemy of this type is. Units that move alone each count as one."""
    scale = 1.0 if party["flocking"] else 1.0 / party["count"]
    figures, ours, theirs, hp = tables.kinds[enemy], 0.0, 0.0, party["hp"] * scale
    for kind in range(len(tallies)):
        ours += tallies[kind]["count"] * scale * tables.matchups[kind, enemy]["rate"]
        theirs += tallies[kind]["count"] / party["count"] * tables.matchups[enemy, kind]["rate"]
    if theirs == 0 or ours == 0:
        return 0.0 if theirs == 0 else _MAX_WEIGHT
    # Lanchester's square law gives a first guess, and how long such a battle lasts.
    enemy_hp = figures["hp"] + figures["shield"]
    guess = math.sqrt(ours * hp / (theirs * enemy_hp))
    low, high = guess / 8, guess * 8
    for _ in range(8):
        middle = math.sqrt(low * high)
        seconds = min(middle * enemy_hp / ours, hp / (middle * theirs))
        if _lead(tables, party, tallies, scale, enemy, middle, seconds) > 0:
            low = middle
        else:
            high = middle
    return min(1 / math.sqrt(low * high), _MAX_WEIGHT)


@inner
def _depth(count: float, reach: float) -> float:
    return 0.2 + (_MELEE_DEPTH if reach <= MELEE_RANGE else _DEPTH) * math.sqrt(count)


@inner
def _kills(
    tables: Tables, kind: int, count: float, target: int, targets: float, hp: float, gap: float, seconds: float
) -> tuple[float, float, float]:
    """With the best weapon at this gap: targets killed in this time, the share that fires, and a volley's kills."""
    figures, most, firing, volley = tables.kinds[kind], 0.0, 0.0, 0.0
    for number in range(figures["first_attack"], figures["last_attack"]):
        weapon, harm = tables.weapons[number], tables.effects[number, target]["harm"]
        if harm == 0 or gap < weapon["min_range"] - 1:
            continue
        depth = _depth(count, weapon["range"])
        share = min(max((weapon["range"] - gap) / depth, 0.0), 1.0)
        shooters = count
        if not weapon["ranged"]:
            room = _BESIEGERS * (tables.kinds[target]["radius"] + weapon["range"]) / 1.4
            shooters = min(count, room * max(targets, 1.0))
        splashed = _SPLASHED * weapon["splash"]
        splashed *= max(targets - 1, 0.0) / (max(targets - 1, 0.0) + 2 * splashed + 1e-9)
        each = shooters * (1 + splashed) * min(harm / (hp + _WASTE * harm), 1.0)
        kills = share * each * seconds * TICKS_PER_SECOND / weapon["reload"]
        if kills > most:
            most, firing, volley = kills, share, each
    return most, firing, volley


@inner
def _stride(tables: Tables, kind: int, count: float, target: int, gap: float, micro: bool) -> tuple[float, float]:
    """How fast a body closes on a type, or backs away if that is negative, and the gap at which it would stop."""
    weapon, speed = tables.matchups[kind, target]["weapon"], tables.kinds[kind]["speed"]
    if weapon < 0:
        return 0.0, gap
    reach = tables.weapons[weapon]["range"]
    wanted = reach - _depth(count, reach)
    if gap > wanted:
        return speed, wanted
    kites = (
        micro
        and reach > MELEE_RANGE
        and reach > tables.matchups[target, kind]["reach"] + 1.5
        and speed > tables.kinds[target]["speed"]
    )
    return (-_KITING * speed if kites else 0.0), wanted


@inner
def _lead(
    tables: Tables, party: Record, tallies: Records, scale: float, enemy: int, number: float, seconds: float
) -> float:
    """Play the sketch. Gives the share of the party that is left, less the enemy's."""
    figures, start, slowest = tables.kinds[enemy], 0.0, math.inf
    for kind in range(len(tallies)):
        if tallies[kind]["count"] > 0:
            start = max(start, tables.matchups[kind, enemy]["reach"], tables.matchups[enemy, kind]["reach"])
            slowest = min(slowest, max(tables.kinds[kind]["speed"], figures["speed"], 0.1))
    for kind in range(len(tallies)):
        tallies[kind]["left"], tallies[kind]["gap"], tallies[kind]["engaged"] = tallies[kind]["count"] * scale, start, 0
    seconds, total = (seconds + start / slowest) / _STEPS, party["count"] * scale
    ours, theirs, engaged, enemy_hp = total, number, 0.0, figures["hp"] + figures["shield"]
    for _ in range(_MAX_STEPS):
        # The enemy goes for the nearest type that it can hit.
        nearest, least = -1, math.inf
        for kind in range(len(tallies)):
            if tallies[kind]["left"] > 0 and tables.matchups[enemy, kind]["rate"] > 0 and tallies[kind]["gap"] < least:
                nearest, least = kind, tallies[kind]["gap"]
        if nearest < 0:
            break
        speed, wanted = _stride(tables, enemy, theirs, nearest, least, True)
        advance, killed = min(speed * seconds, least - wanted) if speed > 0 else speed * seconds, 0.0
        for kind in range(len(tallies)):
            tally = tallies[kind]
            if tally["left"] > 0:
                gap = tally["gap"] - advance
                speed, wanted = _stride(tables, kind, ours, enemy, gap, party["micro"])
                tally["gap"] = max(gap - speed * seconds, wanted) if speed > 0 else min(gap - speed * seconds, wanted)
                # A unit fires at its full rate until it dies, so a part of one counts for more than that part.
                count = min(tally["left"] + 0.5, tally["count"] * scale)
                kills, share, volley = _kills(tables, kind, count, enemy, theirs, enemy_hp, tally["gap"] + 0.0, seconds)
                killed += kills + _VOLLEY * volley * max(share - tally["engaged"], 0.0)
                tally["engaged"] = max(tally["engaged"], share)
        tally = tallies[nearest]
        hp, count = tally["hp"] / tally["count"] + 0.0, min(theirs + 0.5, number)
        kills, share, volley = _kills(tables, enemy, count, nearest, ours, hp, tally["gap"] + 0.0, seconds)
        lost, engaged = min(kills + _VOLLEY * volley * max(share - engaged, 0.0), tally["left"]), max(engaged, share)
        tally["left"] -= lost
        ours, theirs = ours - lost, theirs - killed
        if theirs <= 0 or ours <= 1e-4:
            return ours / total - theirs / number
    # What is left of the party is out of the enemy's reach, and wins only if it can strike back.
    for kind in range(len(tallies)):
        if nearest < 0 and tallies[kind]["left"] > 0 and tables.matchups[kind, enemy]["rate"] > 0:
            return 1.0
    return -1.0 if nearest < 0 else ours / total - theirs / number
