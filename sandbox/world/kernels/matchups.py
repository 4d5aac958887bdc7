"""The battle judgement: how many enemies of one type would be an even fight for a party.

The answer comes from a sketch of the battle along one line. Each of the party's types stands at some gap from the
enemy. Types close in until they are in range, or back away if they can kite, and trade fire at the rates of the real
damage rules. So it knows the damage table, rate, range, splash, speed and who can hit whom. The constants stand for
what a line leaves out, and were fitted to real battles: see `benchmarks/judgement.py`.
"""

import math

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_float64, inner
from sandbox.world.records import NOBODY, TICKS_PER_SECOND, Record, Tables
from sandbox.world.rules import MELEE_RANGE

_DEPTH = 0.22
"""Cells from a body's first line to its last, for each root of its number."""
_MELEE_DEPTH = 0.55
"""The same for melee units, which must go round each other."""
_BESIEGERS = 1.7
"""Melee units that can strike one enemy at once, for each cell from its centre to theirs."""
_CROWDING = 0.05
"""How much each unit is in the others' way, for a range of one cell. Longer ranges have more room."""
_SPLASHED = 0.37
"""Further full hits that a splash is worth, for each cell of its radius, in a large body."""
_MELEE_SPLASHED = 0.17
"""The same on melee units, which fan out as they come and are then too near to the shooter's friends."""
_THINNING = 3.3
"""A body of this many times that worth takes half of it."""
_TOO_NEAR = 0.6
"""Of its harm: what a weapon still does to a body inside its minimum range."""
_WASTE = 0.13
"""Of a hit: what the blow that kills wastes."""
_VOLLEY = 0.58
"""Of a shot: the lead that a unit has from arriving loaded."""
_CHARGING = 0.5
"""Of its speed: what a melee body makes of it, since it starts late and its targets step back."""
_KITING = 0.8
"""Of its speed: what a shooter makes of it between halts."""
_CHOICE = 0.7
"""Of its range: how near a type must be for the enemy to single it out."""
_CAUTION = 1.03
"""What a mixed enemy is worth beyond the sum of its types, on average."""
_MAX_WEIGHT = 4.0
"""One enemy weighs no more than this many even fights, even if it cannot be hit at all."""
_STEPS = 16
_MAX_STEPS = 100


@inner
def weigh_type(tables: Tables, party: Record, tallies: Records, enemy: int) -> float:
    """The share of an even fight that one unhurt enemy of this type is. Units that move alone each count as one."""
    scale = 1.0 if party["flocking"] else 1.0 / party["count"]
    figures, ours, theirs, hp = tables.kinds[enemy], 0.0, 0.0, 0.0
    for kind in range(len(tallies)):
        ours += tallies[kind]["count"] * scale * tables.matchups[kind, enemy]["rate"]
        theirs += tallies[kind]["hp"] * scale * tables.matchups[enemy, kind]["rate"]
        hp += tallies[kind]["hp"] * scale * (tables.matchups[enemy, kind]["rate"] > 0)
    if theirs == 0 or ours == 0:
        return 0.0 if theirs == 0 else _MAX_WEIGHT
    # Lanchester's square law gives a first guess, and how long such a battle lasts.
    enemy_hp, theirs = figures["hp"] + figures["shield"], theirs / hp
    guess = math.sqrt(ours * hp / (theirs * enemy_hp))
    low, high = guess / 8, guess * 8
    for _ in range(8):
        middle = math.sqrt(low * high)
        seconds = min(middle * enemy_hp / ours, hp / (middle * theirs))
        if _wins(tables, party, tallies, scale, enemy, middle, seconds):
            low = middle
        else:
            high = middle
    # An enemy that can hit only a share of the party weighs far less: that share to the power of 2.5.
    share = hp / (scale * party["hp"])
    return min(_CAUTION * share * share * math.sqrt(share) / math.sqrt(low * high), _MAX_WEIGHT)


@inner
def _depth(count: float, reach: float) -> float:
    return 0.2 + (_MELEE_DEPTH if reach <= MELEE_RANGE else _DEPTH) * math.sqrt(count)


@inner
def _kills(
    tables: Tables, kind: int, count: float, target: int, targets: float, hp: float, gap: float, seconds: float
) -> tuple[float, float, float]:
    """With the best weapon at this gap: targets killed in this time, the share that fires, and a volley's kills."""
    figures, victim, most, firing, volley = tables.kinds[kind], tables.kinds[target], 0.0, 0.0, 0.0
    others = max(targets - 1, 0.0)
    for number in range(figures["first_attack"], figures["last_attack"]):
        weapon, harm = tables.weapons[number], tables.effects[number, target]["harm"]
        harm *= _TOO_NEAR if gap < weapon["min_range"] - 1 else 1.0
        share = min(max((weapon["range"] - gap) / _depth(count, weapon["range"]), 0.0), 1.0)
        room = count if weapon["ranged"] else _BESIEGERS * (victim["radius"] + weapon["range"]) * (others + 1)
        shooters = min(count, room) / (1 + _CROWDING * count / max(weapon["range"], MELEE_RANGE))
        splashed = (_MELEE_SPLASHED if victim["main_range"] <= MELEE_RANGE else _SPLASHED) * weapon["splash"]
        splashed *= others / (others + _THINNING * splashed + 1e-9)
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
        return speed * (_CHARGING if reach <= MELEE_RANGE else 1.0), wanted
    outranges = reach > max(MELEE_RANGE, tables.matchups[target, kind]["reach"] + 1.5)
    return -_KITING * speed * (micro & outranges & (speed > tables.kinds[target]["speed"])), wanted


@inner
def _their_target(tables: Tables, tallies: Records, enemy: int) -> int:
    """The type that the enemy goes for: the most urgent in range, or the nearest. NOBODY if none can strike back."""
    chosen, best, armed = NOBODY, -math.inf, False
    for kind in range(len(tallies)):
        tally, theirs, ours = tallies[kind], tables.matchups[enemy, kind], tables.matchups[kind, enemy]["rate"]
        armed |= (tally["left"] > 0) & (ours > 0)
        if tally["left"] > 0 and theirs["rate"] > 0:
            in_range = (tally["gap"] < _CHOICE * theirs["reach"]) & (tables.kinds[enemy]["speed"] > 0) & (ours > 0)
            score = theirs["rate"] * ours * tally["count"] / tally["hp"] if in_range else -1e3 - tally["gap"]
            if score > best:
                chosen, best = kind, score
    return chosen if armed else NOBODY


@inner
def _wins(
    tables: Tables, party: Record, tallies: Records, scale: float, enemy: int, number: float, seconds: float
) -> bool:
    """Play the sketch: whether more is left of those whom the enemy can hit than of the enemy."""
    figures, start, slowest, total = tables.kinds[enemy], 0.0, math.inf, 0.0
    for kind in range(len(tallies)):
        if tallies[kind]["count"] > 0:
            start = max(start, max(tables.matchups[kind, enemy]["reach"], tables.matchups[enemy, kind]["reach"]))
            slowest = min(slowest, max(tables.kinds[kind]["speed"], max(figures["speed"], 0.1)))
            total += tallies[kind]["count"] * scale * (tables.matchups[enemy, kind]["rate"] > 0)
    for kind in range(len(tallies)):
        tallies[kind]["left"], tallies[kind]["gap"], tallies[kind]["engaged"] = tallies[kind]["count"] * scale, start, 0
    seconds = (seconds + start / slowest) / _STEPS
    ours, theirs, engaged, enemy_hp = total, number, 0.0, figures["hp"] + figures["shield"]
    for _ in range(_MAX_STEPS):
        target = _their_target(tables, tallies, enemy)
        if target == NOBODY:
            return False
        struck = tallies[target]
        speed, wanted = _stride(tables, enemy, theirs, target, as_float64(struck["gap"]), number > 0)
        advance, killed = min(speed * seconds, struck["gap"] - wanted) if speed > 0 else speed * seconds, 0.0
        for kind in range(len(tallies)):
            tally = tallies[kind]
            if tally["left"] > 0:
                gap = tally["gap"] - advance
                speed, wanted = _stride(tables, kind, ours, enemy, gap, party["micro"])
                tally["gap"] = gap = (
                    max(gap - speed * seconds, wanted) if speed > 0 else min(gap - speed * seconds, wanted)
                )
                kills, share, volley = _kills(
                    tables, kind, as_float64(tally["left"]), enemy, theirs, enemy_hp, gap, seconds
                )
                killed += kills + _VOLLEY * volley * max(share - tally["engaged"], 0.0)
                tally["engaged"] = max(share, as_float64(tally["engaged"]))
        hp, gap = as_float64(struck["hp"] / struck["count"]), as_float64(struck["gap"])
        kills, share, volley = _kills(tables, enemy, theirs, target, ours, hp, gap, seconds)
        lost = min(kills + _VOLLEY * volley * max(share - engaged, 0.0), as_float64(struck["left"]))
        struck["left"] -= lost
        ours, theirs, engaged = ours - lost, theirs - killed, max(engaged, share)
        if theirs <= 0 or ours <= 1e-4:
            break
    return ours / total > theirs / number
