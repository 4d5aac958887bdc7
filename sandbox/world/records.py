"""The arrays that make up a world. Each is a numpy record array, so `units["hp"]` is every unit's hit points."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Records
from sandbox.tactics.neighbours import Grid
from sandbox.tactics.steering import WEIGHTS

Record = Any
"""One row of a record array."""

TICKS_PER_SECOND = 20
TICK_SECONDS = 1 / TICKS_PER_SECOND
THINK_TICKS = 4
"""A unit looks about it and steers afresh once in this many ticks. It moves, collides and shoots in every one."""
NOBODY = -1
NEVER = -(10**9)
"""A tick long before the game began."""

RESTING, RETURNING, ARRIVING, TRAVELLING = range(4)
"""A unit's `mode`: on its spot; going back to it; nearing a new one; or following its flock's field."""

SHOT, HIT, DEATH, FLAG_TAKEN, FLAG_DROPPED, FLAG_RETURNED, FLAG_CAPTURED = range(7)
"""An event's `type`."""


def _record(*groups: tuple[Any, str]) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for kind, names in groups for name in names.split()], align=True)


UNIT = _record(
    ("?", "alive flying mobile firm"),  # firm: standing in a fight, so others go round it
    ("?", "squeezed"),  # held up at a gap
    ("?", "pinched"),  # in this tick it stands overlapping another who stands
    ("i1", "mode side"),  # side: the way it is going round something, -1 left or 1 right
    ("i1", "wavering"),  # positive: it has just turned back; negative: it has twice, and takes no short cuts
    ("i1", "wriggles"),  # tries to get free since its last order
    ("i2", "wedged"),  # ticks for which it has been pinched
    ("i2", "stalled"),  # thinks for which it has made little headway
    ("f8", "x y"),
    ("f4", "velocity_x velocity_y desired_x desired_y heading_x heading_y radius reach top_speed"),
    ("f4", "shove_x shove_y"),  # how far others push it in this tick
    ("i4", "party target"),  # foe: whom it is fighting
    ("f4", "remaining"),  # how far it has to go; in a crush the nearer unit has right of way
    ("f4", "headway"),  # the speed that it has really made since its last think
    ("i4", "nudged"),  # when a moving unit last pushed it
    ("f8", "hp shield spot_x spot_y"),
    ("i8", "kind team"),
    ("i4", "seen attacker hurt flock group"),  # seen: its best target in sight; hurt: when it was last hit
    ("i4", "blocked"),  # thinks for which its way to its foe has been barred
    ("f8", "ready aimed"),  # the ticks at which it has reloaded and taken aim
    ("f4", "last_x last_y home_x home_y"),  # where it stood at its last think, and where it was placed
    ("f4", "route_x route_y cohesion_x cohesion_y separation_x separation_y"),  # the weighted terms, for overlays
)

PARTY = _record(
    ("?", "active moving running flocking influence pursues"),  # together and influence: flocking and influence are on
    ("?", "lost cut_off detouring"),  # it needs a new field; one that leads to its foe; its field leads to a foe
    ("i8", "flock team count travelling resting squeezed"),
    ("i8", "field zone spots"),  # see `store.py`: the way to the goal, the ground about it, and the free spots
    ("i8", "flock_target ordered_target"),  # whom it is fighting, and whom it was sent at
    ("i8", "nearest spotter victim hunter"),  # members that propose an enemy: see `kernels.engagement`
    ("i8", "calm_until planned"),
    ("f8", "circumstances"),  # a checksum of what its route was planned against
    ("f8", "sew hp damage strength resolve"),  # strength is c_F; resolve is c_F as it was when this fight began
    ("f8", "x y pace remaining post_x post_y"),  # post: where it holds, or where this fight began
    ("f8", "drag"),  # how much separation holds its members back, on average
    ("f8", "end_x end_y approach_x approach_y facing_x facing_y nearest_distance"),
    ("i8", "layers"),  # bit 0: it has land units; bit 1: air
    (WEIGHTS, "weights"),
)
"""The members of a flock that share one field. Most flocks are one party."""

KIND = _record(
    ("f8", "hp armor speed run_speed sight reach radius standing_cosine moving_cosine"),  # reach: its longest range
    ("f8", "damage"),  # D of the strongest attack
    (("f8", 2), "layer_damage"),  # D against land and air
    ("i8", "first_attack last_attack"),
    ("?", "flying"),
)
ATTACK = _record(("f8", "damage variance range reload splash aim aim_walking aim_running"), (("u1", 2), "hits"))
SIGHTING = _record(("f4", "x y heading_x heading_y hp shield"), ("i4", "tick"))
FLAG = _record(("f8", "x y home_x home_y"), ("i8", "team carrier dropped"))
EVENT = _record(("i4", "tick type unit other attack"), ("f4", "x y other_x other_y amount"))
"""SHOT: `unit` fired `attack` at `other`. HIT: it cost `other` `amount` HP. DEATH: `unit` killed `other`.
FLAG_*: `other` is the flag's index."""

GLOBALS = _record(
    ("i8", "tick count events deaths teams"),  # count: units ever placed; teams: one more than the highest
    ("u8", "random"),
    (("i8", 8), "score"),
    ("f8", "least_damage widest farthest flag_return"),  # widest: radius; farthest: reach of influence
    ("?", "weakest_first line_of_sight"),
)


class Tables(NamedTuple):
    """What never changes in a game. Copies of a world share it."""

    kinds: Records
    attacks: Records
    multipliers: NDArray[np.float64]
    """[attack, target's kind]"""
    best: NDArray[np.int64]
    """[kind, target's kind]: the attack that does most harm in a second, or NOBODY."""
    stamps: NDArray[np.float32]
    """[2 * kind + layer, y, x]: the falloff."""
    regions: NDArray[np.int32]
    clearance: NDArray[np.uint8]
    walls: NDArray[np.uint8]
    """[y, x]: a bit for each blocked neighbour, in the order of `search.STEP_X`."""
    sight_clearance: NDArray[np.uint8]


class State(NamedTuple):
    """What the tick changes."""

    clock: Records
    units: Records
    parties: Records
    store: NDArray[np.int32]
    spots: NDArray[np.int32]
    sightings: Records
    """[team, unit], under the `line_of_sight` rule."""
    flags: Records


class Scratch(NamedTuple):
    """Working space, which holds nothing from one tick to the next but the events not yet collected."""

    near: Grid
    """A plane for land and one for air. Rows are so tall that a unit can touch only those of the next."""
    far: Grid
    """A plane for each team."""
    events: Records
