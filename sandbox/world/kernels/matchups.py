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

_OURS, _THEIRS = range(2)
"""A pair below has a figure for each: for the party, which comes on in open order, and the enemy, which stands."""
_DEPTH = 0.122
"""Cells from a body's first line to its last, for each root of its number."""
_MELEE_DEPTH = 0.465
"""The same for melee units, which must go round each other."""
_SLOW_TO_BEAR = (0.5, 1.54)
"""Of that depth: how far the gap must close before all of a body fires."""
_BESIEGERS = 3.5
"""Melee units that can strike one enemy at once, for each cell from its centre to theirs."""
_CROWDING = 0.033
"""How much each unit is in the others' way, for a range of one cell. Longer ranges have more room."""
_SPLASHED = (1.29, 0.39)
"""Further full hits that a splash is worth, for each cell of its radius, in a large body."""
_MELEE_SPLASHED = (0.29, 0.1)
"""The same on melee units, which fan out as they come and are then too near to the shooter's friends."""
_THINNING = 1.9
"""A body of this many times that worth takes half of it."""
_TOO_NEAR = 0.62
"""Of its harm: what a weapon still does to a body inside its minimum range."""
_WASTE = 0.06
"""Of a hit: what the blow that kills wastes."""
_RELIEF = 0.41
"""How much longer shooters last for each root of their number, as those who are hit step back behind the rest."""
_SCATTER = 0.14
"""Of the enemy's fire: what goes astray when the type that it wants is a small part of the party."""
_VOLLEY = (0.22, 0.49)
"""Of a shot: the lead that a unit has from arriving loaded."""
_CHARGING = (0.69, 0.39)
"""Of its speed: what a melee body makes of it, since it starts late and its targets step back."""
_KITING = 0.85
"""Of its speed: what a shooter makes of it between halts."""
_CHOICE = 0.86
"""Of its range: how near a type must be for the enemy to single it out."""
_CAUTION = 1.15
"""What an enemy is worth beyond the sketch's answer, on average."""
_OUT_OF_REACH = 0.91
"""How much less an enemy weighs, beyond that share itself, for the share of the party that it cannot hit."""
_HUNTED, _PESTERED = 12.6, 0.44
"""How much less again for the share of the harm to it that comes from those, if they are faster than it, and if not."""
_WOUNDED = 0.083
"""Of its worth: what a nearly dead unit loses beyond Lanchester's law, as it falls before it has fired."""
_MAX_WEIGHT = 4.0
"""One enemy weighs no more than this many even fights, even if it cannot be hit at all."""
_EVEN, _ROUT = 0.985, 0.3
"""Of an even number of enemies: near enough to it, and too far from it to say how far."""
_MAX_SKETCHES = 10
_STEPS = 16
_MAX_STEPS = 100


@inner
def worth_of_health(share: float) -> float:
    """By Lanchester's square law, a unit's worth goes with the root of its health."""
    return math.sqrt(share) * (1 - _WOUNDED * (1 - share))


@inner
def weigh_type(tables: Tables, party: Record, tallies: Records, enemy: int) -> tuple[float, float]:
    """The share of an even fight that one unhurt enemy of this type is, and its toll: the same without the comfort
    that those whom it cannot hit would win in the end. Units that move alone each count as one."""
    scale = 1.0 if party["flocking"] else 1.0 / party["count"]
    figures, ours, theirs, hp, unanswered = tables.kinds[enemy], 0.0, 0.0, 0.0, 0.0
    for kind in range(len(tallies)):
        harm = tallies[kind]["count"] * scale * tables.matchups[kind, enemy]["rate"]
        ours += harm
        if tables.matchups[enemy, kind]["rate"] > 0:
            theirs += tallies[kind]["hp"] * scale * tables.matchups[enemy, kind]["rate"]
            hp += tallies[kind]["hp"] * scale
        else:
            unanswered += harm * (_HUNTED if tables.kinds[kind]["speed"] > figures["speed"] else _PESTERED)
    if theirs == 0 or ours == 0:
        return (0.0, 0.0) if theirs == 0 else (_MAX_WEIGHT, _MAX_WEIGHT)
    # Lanchester's square law gives a first guess, and how long such a battle lasts.
    enemy_hp, theirs = figures["hp"] + figures["shield"], theirs / hp
    number = math.sqrt(ours * hp / (theirs * enemy_hp))
    low, high = number / 8, number * 8
    for _ in range(_MAX_SKETCHES):
        seconds = min(number * enemy_hp / ours, hp / (number * theirs))
        lead = _lead(tables, party, tallies, scale, enemy, number, seconds)
        low, high = (number, high) if lead > 0 else (low, number)
        # The same law says from the survivors how many would have been even. Where it fails, the bracket is halved.
        off = math.sqrt(max(1 - lead * lead, 1e-9))
        number = number / off if lead > 0 else number * off
        if not low <= number <= high or off < _ROUT:
            number = math.sqrt(low * high)
        if off > _EVEN or low > _EVEN * high:
            break
    share = hp / (scale * party["hp"])
    toll, comfort = _CAUTION * share / number, 1 + _OUT_OF_REACH * (1 - share) + unanswered / ours
    return min(toll / comfort, _MAX_WEIGHT), min(toll, _MAX_WEIGHT)


@inner
def _depth(count: float, reach: float) -> float:
    return 0.2 + (_MELEE_DEPTH if reach <= MELEE_RANGE else _DEPTH) * math.sqrt(count)


@inner
def _kills(
    tables: Tables,
    side: int,
    kind: int,
    count: float,
    target: int,
    targets: float,
    hp: float,
    gap: float,
    seconds: float,
) -> tuple[float, float, float]:
    """With the best weapon at this gap: targets killed in this time, the share that fires, and a volley's kills."""
    figures, victim, most, firing, volley = tables.kinds[kind], tables.kinds[target], 0.0, 0.0, 0.0
    others = max(targets - 1, 0.0)
    for number in range(figures["first_attack"], figures["last_attack"]):
        weapon, harm = tables.weapons[number], tables.effects[number, target]["harm"]
        if harm == 0 or gap >= weapon["range"]:
            continue
        harm *= _TOO_NEAR if gap < weapon["min_range"] - 1 else 1.0
        share = min((weapon["range"] - gap) / (_SLOW_TO_BEAR[side] * _depth(count, weapon["range"])), 1.0)
        room = count if weapon["ranged"] else _BESIEGERS * (victim["radius"] + weapon["range"]) * (others + 1)
        shooters = min(count, room) / (1 + _CROWDING * count / max(weapon["range"], MELEE_RANGE))
        splashed = (_MELEE_SPLASHED if victim["main_range"] <= MELEE_RANGE else _SPLASHED)[side] * weapon["splash"]
        splashed *= others / (others + _THINNING * splashed + 1e-9)
        each = shooters * (1 + splashed) * min(harm / (hp + _WASTE * harm), 1.0)
        if weapon["ranged"] and victim["speed"] > 0 and victim["main_range"] > MELEE_RANGE:
            each /= 1 + _RELIEF * math.sqrt(others) * (tables.matchups[target, kind]["reach"] >= weapon["range"])
        kills = share * each * seconds * TICKS_PER_SECOND / weapon["reload"]
        if kills > most:
            most, firing, volley = kills, share, each
    return most, firing, volley


@inner
def _stride(
    tables: Tables, side: int, kind: int, count: float, target: int, gap: float, micro: bool
) -> tuple[float, float]:
    """How fast a body closes on a type, or backs away if that is negative, and the gap at which it would stop."""
    weapon, speed = tables.matchups[kind, target]["weapon"], tables.kinds[kind]["speed"]
    if weapon < 0:
        return 0.0, gap
    reach = tables.weapons[weapon]["range"]
    wanted = reach - _depth(count, reach)
    if gap > wanted:
        return speed * (_CHARGING[side] if reach <= MELEE_RANGE else 1.0), wanted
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
def _lead(
    tables: Tables, party: Record, tallies: Records, scale: float, enemy: int, number: float, seconds: float
) -> float:
    """Play the sketch: the share that is left of those whom the enemy can hit, less that of the enemy."""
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
            return -1.0
        struck = tallies[target]
        speed, wanted = _stride(tables, _THEIRS, enemy, theirs, target, as_float64(struck["gap"]), number > 0)
        advance, killed = min(speed * seconds, struck["gap"] - wanted) if speed > 0 else speed * seconds, 0.0
        for kind in range(len(tallies)):
            tally = tallies[kind]
            if tally["left"] > 0:
                gap = tally["gap"] - advance
                speed, wanted = _stride(tables, _OURS, kind, ours, enemy, gap, party["micro"])
                tally["gap"] = gap = (
                    max(gap - speed * seconds, wanted) if speed > 0 else min(gap - speed * seconds, wanted)
                )
                kills, share, volley = _kills(
                    tables, _OURS, kind, as_float64(tally["left"]), enemy, theirs, enemy_hp, gap, seconds
                )
                killed += kills + _VOLLEY[_OURS] * volley * max(share - tally["engaged"], 0.0)
                tally["engaged"] = max(share, as_float64(tally["engaged"]))
        hp, gap = as_float64(struck["hp"] / struck["count"]), as_float64(struck["gap"])
        kills, share, volley = _kills(tables, _THEIRS, enemy, theirs, target, ours, hp, gap, seconds)
        kills *= 1 - _SCATTER * (1 - struck["left"] / ours)
        lost = min(kills + _VOLLEY[_THEIRS] * volley * max(share - engaged, 0.0), as_float64(struck["left"]))
        struck["left"] -= lost
        ours, theirs, engaged = ours - lost, theirs - killed, max(engaged, share)
        if theirs <= 0 or ours <= 1e-4:
            break
    return ours / total - theirs / number
