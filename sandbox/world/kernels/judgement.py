"""ζ: how much the units about a place weigh, as a party judges them. The tick and the planner both ask here."""

import math

from sandbox.tactics.arrays import Integers, Records
from sandbox.tactics.compiling import as_float64, as_int64, inner, step
from sandbox.tactics.influence import Map, unit_strength
from sandbox.tactics.lanes import LANES, add_to, load, pick
from sandbox.tactics.neighbours import rows_near, span_near
from sandbox.world.kernels.matchups import weigh_type, worth_of_health
from sandbox.world.records import Record, Scratch, State, Tables
from sandbox.world.rules import BY_BATTLE, MELEE_RANGE, ground_factor, stamp_of


@inner
def weight_of(
    tables: Tables, party: Record, tallies: Records, kind: int, hp: float, hostile: bool, layer: int, by_toll: bool
) -> float:
    """What a unit with this much HP and shield adds to ζ where its influence is whole. A friend's is negative."""
    figures = tables.kinds[kind]
    if not party["by_battle"] or party["even_strength"] == 0:
        strength = unit_strength(hp, figures["layer_damage"][layer])
        return strength if hostile else -strength
    worth = party["even_strength"] * worth_of_health(hp / (figures["hp"] + figures["shield"]))
    if hostile:
        tally = tallies[kind]
        if tally["weight"] < 0:
            tally["weight"], tally["toll"] = weigh_type(tables, party, tallies, kind)
        return worth * (tally["toll"] if by_toll else tally["weight"])
    own = 0.0
    for each in range(len(tallies)):
        own += tallies[each]["count"] * tables.kinds[each]["worth"]
    return -worth * figures["worth"] / max(own if party["flocking"] else own / party["count"], 1e-9)


@inner
def felt_layer(tables: Tables, party: Record, kind: int, layer: int) -> int:
    """Whose falloff counts. The battle judgement weighs an enemy once for both layers, with its longer reach."""
    if not party["by_battle"]:
        return layer
    return BY_BATTLE + (as_int64(tables.kinds[kind]["layer_damage"][0] == 0) if party["layers"] == 3 else layer)


@inner
def _minds_ground(tables: Tables, kind: int, layer: int) -> bool:
    return layer % BY_BATTLE == 0 and not tables.kinds[kind]["flying"]


@inner
def felt_share(tables: Tables, rules: Record, kind: int, layer: int, x: int, y: int, at_x: int, at_y: int) -> float:
    """The share of a unit's weight that is felt from (x, y) at another cell, the ground of both included."""
    centre, figures = tables.stamps.shape[1] // 2, tables.kinds[kind]
    if max(abs(at_x - x), abs(at_y - y)) > centre:
        return 0.0
    down, factor = 0, 1.0
    if rules["uneven"] and _minds_ground(tables, kind, layer):
        down = as_int64(tables.elevation[y, x] - tables.elevation[at_y, at_x])
        sheltered = tables.cover[at_y, at_x] and figures["reach"] > MELEE_RANGE
        factor = ground_factor(down, sheltered, rules["height_damage"], rules["cover"])
    return factor * tables.stamps[stamp_of(kind, layer, as_int64(down > 0)), centre + at_y - y, centre + at_x - x]


@inner
def ground_odds(tables: Tables, rules: Record, party: Record, kind: int, x: float, y: float) -> float:
    """How much more an enemy at (x, y) weighs for its ground, against that from which the party would strike."""
    figures = tables.kinds[kind]
    if not (rules["uneven"] and party["by_battle"]) or figures["flying"] or party["layers"] == 2:
        return 1.0
    across, down = party["x"] - x, party["y"] - y
    share = min(max(party["reach"], 1.0) / max(math.sqrt(across * across + down * down), 1e-9), 1.0)
    row, column, own_row, own_column = int(y), int(x), int(y + share * down), int(x + share * across)
    above = as_int64(tables.elevation[row, column] - tables.elevation[own_row, own_column])
    we_shelter = tables.cover[own_row, own_column] and figures["reach"] > MELEE_RANGE
    they_shelter = tables.cover[row, column] and party["reach"] > MELEE_RANGE
    theirs = ground_factor(above, we_shelter, rules["height_damage"], rules["cover"])
    ours = ground_factor(-above, they_shelter, rules["height_damage"], rules["cover"])
    return math.sqrt(theirs / max(ours, 0.01))


@inner
def zeta_at(state: State, tables: Tables, scratch: Scratch, asker: int, enemy: Record) -> float:
    """ζ at an enemy's cell as the asker's party knows it: the worse of the layers that the party moves in."""
    globals_, unit, grid = state.globals[0], state.units[asker], scratch.far
    party, tallies, reach = state.parties[unit["party"]], state.tallies[unit["party"]], globals_["farthest"] + 1
    at_x, at_y, worst = int(enemy["x"]), int(enemy["y"]), -math.inf
    for layer in range(2):
        if not party["layers"] >> layer & 1:
            continue
        zeta = 0.0
        for team in range(globals_["teams"]):
            hostile = team != unit["team"]
            for row in range(*rows_near(grid, enemy["y"], reach)):
                for slot in range(*span_near(grid, team, row, enemy["x"], reach)):
                    body = grid.bodies[slot]
                    other, kind = state.units[body["id"]], as_int64(body["group"])
                    x, y, hp = other["x"], other["y"], other["hp"] + other["shield"]
                    if not hostile:
                        if other["party"] == unit["party"]:
                            continue
                    elif globals_["line_of_sight"]:
                        sighting = state.sightings[unit["team"], body["id"]]
                        if sighting["tick"] < 0:
                            continue
                        x, y = as_float64(sighting["x"]), as_float64(sighting["y"])
                        hp = as_float64(sighting["hp"] + sighting["shield"])
                    felt = felt_layer(tables, party, kind, layer)
                    share = felt_share(tables, globals_, kind, felt, int(x), int(y), at_x, at_y)
                    if share:
                        zeta += share * weight_of(tables, party, tallies, kind, hp, hostile, layer, party["sparing"])
        worst = max(worst, zeta)
    return worst * ground_odds(tables, globals_, party, enemy["kind"], enemy["x"], enemy["y"])


@step
def weigh_units(tables: Tables, rules: Records, party: Records, tallies: Records, layer: int, sources: Records) -> None:
    """For the planner: fill in each source's weight, toll, layer and odds. `rules` and `party` have one row each."""
    for index in range(len(sources)):
        source = sources[index]
        kind, hp, hostile = source["kind"], source["hp"], source["hostile"]
        source["weight"] = weight_of(tables, party[0], tallies, kind, hp, hostile, layer, party[0]["sparing"])
        source["toll"] = weight_of(tables, party[0], tallies, kind, hp, hostile, layer, True) if hostile else 0.0
        source["layer"] = felt_layer(tables, party[0], kind, layer)
        source["odds"] = ground_odds(tables, rules[0], party[0], kind, source["x"], source["y"])


@step
def spread_sources(
    tables: Tables, rules: Records, sources: Records, reaches: Integers, corner: Integers, ground: Integers, zeta: Map
) -> None:
    """For the planner: add `felt_share` of each source's weight to a part of the map, many cells at a time.

    If the map is uneven, `ground` is that part's elevation and cover. It and `zeta` have `LANES` spare columns.
    """
    stamps, height, width, uneven = tables.stamps, zeta.shape[0], zeta.shape[1] - LANES, rules[0]["uneven"]
    centre, height_damage, cover = stamps.shape[1] // 2, rules[0]["height_damage"], rules[0]["cover"]
    for index in range(len(sources)):
        source = sources[index]
        kind, layer, weight = source["kind"], source["layer"], source["weight"]
        walks = as_int64(uneven and _minds_ground(tables, kind, layer))
        plain, further = stamp_of(kind, layer, 0), stamp_of(kind, layer, walks)
        x, y, reach = int(source["x"]) - corner[0], int(source["y"]) - corner[1], reaches[further] if weight else -1
        level = tables.elevation[int(source["y"]), int(source["x"])] if walks else 0
        shelter = ground_factor(0, tables.kinds[kind]["reach"] > MELEE_RANGE, height_damage, cover)
        down = weight * ground_factor(1, False, height_damage, cover)
        up = weight * ground_factor(-1, False, height_damage, cover)
        for row in range(max(y - reach, 0), min(y + reach + 1, height)):
            for column in range(max(x - reach, 0), min(x + reach + 1, width), LANES):
                line, offset = centre + row - y, centre + column - x
                share = load(stamps, (plain, line, offset))
                if walks:
                    there = load(ground, (0, row, column))
                    share = share * pick(there > level, up, weight)
                    share = pick(there < level, load(stamps, (further, line, offset)) * down, share)
                    share = share * pick(load(ground, (1, row, column)) > 0, shelter, 1)
                else:
                    share = share * weight
                add_to(zeta, (row, column), share)
