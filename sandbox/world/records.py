"""The arrays that make up a world. Each is a numpy record array, so `units["hp"]` is every unit's hit points.

Distances are in cells, speeds in cells a second, and times in ticks, unless a field says otherwise.
"""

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
BEAT_TICKS = 10
"""Commanders decide, orders end and routes are reviewed once in this many ticks."""
NOBODY = -1
HOME = -2
"""In place of an enemy to go to: the party's own post."""
NEVER = -(10**9)
"""A tick long before the game began."""

RESTING, RETURNING, ARRIVING, TRAVELLING = range(4)
"""A unit's `mode`: on its spot; going back to it; nearing a new one; or following its flock's route."""
FOLLOWING, FIGHTING, BACKING_OUT, WAITING, ACTING = range(5)
"""A unit's `intent`: doing as its `mode` says; fighting its target; getting out of range; waiting for its flock's
fight to end; or doing what an `Act` order said."""
AUTO, DEFENSIVE, STAND, PASSIVE = range(4)
"""A party's `stance`, in the order of `content.settings.STANCES`."""

SHOT, HIT, DEATH, FLAG_TAKEN, FLAG_DROPPED, FLAG_RETURNED, FLAG_CAPTURED = range(7)
CANNOT_REACH, CANNOT_FIND, CANNOT_HURT = range(7, 10)
"""An event's `type`. The last three say why an attack was given up."""
GIVEN_UP = {CANNOT_REACH: "cannot be reached", CANNOT_FIND: "cannot be found", CANNOT_HURT: "cannot be hurt"}


def _record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# The fields that every tick reads come first, so that they share a few cache lines.
UNIT = _record(
    alive="?",
    flying="?",
    mobile="?",  # False for a building
    firm="?",  # it stands in a fight, so others go round it
    pinched="?",  # in this tick it stands overlapping another who stands
    mode="i1",  # RESTING, RETURNING, ARRIVING or TRAVELLING
    intent="i1",  # FOLLOWING, FIGHTING, BACKING_OUT, WAITING or ACTING
    phase="i1",  # from 0 to 7, drawn from the seed: decides in which ticks it thinks and looks
    x="f8",
    y="f8",
    velocity_x="f4",
    velocity_y="f4",
    desired_x="f4",  # the velocity that it would like
    desired_y="f4",
    heading_x="f4",  # the way that it faces, of length 1
    heading_y="f4",
    radius="f4",
    top_speed="f4",  # on plain ground, under its present order
    party="i4",  # a row of the parties
    target="i4",  # whom it is shooting at or closing in on
    wedged="i2",  # ticks for which it has been pinched
    stalled="i2",  # thinks for which it has made little headway
    footing="f4",  # the share of its speed that the ground under it allows
    remaining="f4",  # how far it has to go; in a crush the nearer unit has right of way
    reach="f4",  # its longest range
    team="i8",
    kind="i8",  # an index into the roster's types
    hp="f8",
    ready="f8",  # the tick at which it has reloaded
    aimed="f8",  # the tick at which it has taken aim
    shield="f4",  # damage that it can take before losing HP
    level="i2",  # the elevation under it
    covered="?",  # it stands in cover
    squeezed="?",  # it is held up at a gap
    seen="i4",  # the nearest enemy in sight that it can hit
    attacker="i4",  # the enemy that hit it last, for a few seconds
    hurt="i4",  # the tick at which it was last hit
    fight="i4",  # the enemy that it, or its flock, has decided to take on
    incoming="f4",  # HP that projectiles in flight at it are expected to take
    claimed="f4",  # HP that those about to shoot at it are expected to take
    besiegers="i2",  # melee units whose target it is
    blocked="i2",  # thinks for which its way to its target has been barred
    halted="i4",  # the tick until which it stands still after a shot
    side="i1",  # the way that it is going round something: -1 left, 1 right
    wavering="i1",  # positive: it has just turned back; negative: it has twice, and takes no short cuts
    wriggles="i1",  # tries to get free since its last order
    rank="i1",  # its line in the formation; 0 is the front
    headway="f4",  # the speed that it has really made since its last think
    nudged="i4",  # the tick at which a moving unit last pushed it
    last_x="f4",  # where it stood at its last think
    last_y="f4",
    spot_x="f8",  # where it rests
    spot_y="f8",
    rank_front="f4",  # the band that its line fills, from 1 at the flock's front to -1 at its rear
    rank_rear="f4",
    route_x="f4",  # the weighted steering terms, for overlays
    route_y="f4",
    cohesion_x="f4",
    cohesion_y="f4",
    separation_x="f4",
    separation_y="f4",
    flock="i4",  # a key of `world.flocks`
    group="i4",  # an index into `world.groups`
    home_x="f4",  # where it was placed, and respawns
    home_y="f4",
    speed="f4",  # its walking speed on plain ground
    act_x="f4",  # the share of its speed at which an `Act` order sends it along each axis
    act_y="f4",
    routed="i4",  # the tick at which it last got a route; those who have waited longest are served first
)

PARTY = _record(
    # What it is, and its settings.
    active="?",  # the row is in use
    flock="i8",
    team="i8",
    flocking="?",  # its members move and decide together; never true of a single unit
    influence="?",  # it weighs danger
    micro="?",
    by_battle="?",  # its `judgement` is "battle"
    stance="i8",  # AUTO, DEFENSIVE, STAND or PASSIVE
    sew="f8",
    weights=WEIGHTS,  # of the steering terms
    # What it was told.
    moving="?",  # it has an order to carry out
    running="?",
    withdrawing="?",  # the order came in a fight and leads away, so it does not turn back
    targets="i8",  # where the targets of its attack are listed in `State.lists`
    ordered_target="i8",  # the one of those that it is after
    obstacle="i8",  # an enemy's building that its route breaks through
    gave_up="i8",  # why it left some targets alive: an event's type, or 0
    reviewed="i8",  # the tick at which it last went through the targets
    progressed="i8",  # the tick at which the attack last got nearer or did harm
    least_distance="f8",  # the nearest that it has been to its ordered target
    least_hp="f8",  # the least HP that its targets have had together
    was_remaining="f8",  # `remaining` at the last review
    # Its way.
    goal_x="f8",  # where it is going; for a moving target, where the two would meet
    goal_y="f8",
    direct="?",  # it walks straight there, and has no field
    obstructed="i8",  # the tick until which it does not try that, since it met a wall
    field="i8",  # where its route and the ways onto it are in `State.store`
    zone="i8",  # the same for the ground about the goal
    detour="i8",  # the same for the way round to an enemy, or back to its post
    spots="i8",  # where the spots at its goal are listed in `State.lists`
    planned="i8",  # the tick at which its route was last weighed
    detoured="i8",  # the tick at which its detour was planned
    detour_to="i8",  # the enemy that the detour leads to; NOBODY for its spots
    circumstances="f8",  # a checksum of what its route was planned against
    reversals="i8",  # how often it has turned back under this order
    paused="i8",  # the tick until which it waits for a patrol to pass
    pauses="i8",  # how many such waits this order has had
    end_x="f8",  # the cell where its route ends
    end_y="f8",
    approach_x="f8",  # the way in which it arrives there, of length 1
    approach_y="f8",
    facing_x="f8",  # the way that it faces at rest, of length 1; or 0 for as it arrived
    facing_y="f8",
    post_x="f8",  # where it holds, or where its present fight began
    post_y="f8",
    # What it asks of the planner.
    lost="?",  # it needs a new route
    cut_off="i8",  # an enemy that some member needs a detour to; or HOME, or NOBODY
    barred="i8",  # the tick until which it asks for none, since there was no way
    turned="?",  # its lines need to face another way
    # Its fight.
    flock_target="i8",  # the enemy that it is fighting as one
    threat="i8",  # the enemy that last hit it, for as long as that one is a danger
    harried="i8",  # the tick since which it has been under fire
    hurt="i8",  # the tick at which it was last hit
    calm_until="i8",  # the tick until which it starts no fight
    sparing="?",  # the fights near its way would wear it down, so it saves its strength
    resolve="f8",  # c_F as it was when this fight began
    weighed_hp="f8",  # `hp` when it last weighed the types of enemy
    even_strength="f8",  # c_F at an even SEW, at that time
    # The census, which is taken afresh at each think.
    count="i8",  # living members
    travelling="i8",  # those of them in each mode
    resting="i8",
    squeezed="i8",  # those held up at a gap
    firing="i8",  # those with their target in range
    layers="i8",  # bit 0: it has land units; bit 1: air
    ranked="?",  # its formation has more than one line
    x="f8",  # its centre
    y="f8",
    hp="f8",  # the sum of HP and shields
    damage="f8",  # ΣD
    strength="f8",  # c_F, or the mean c_u of units that move alone
    pace="f8",  # its slowest member's speed
    footing="f8",  # the mean of its members'
    reach="f8",  # its longest range
    remaining="f8",  # how far its members have to go, on average
    drag="f8",  # how much separation holds them back, on average
    route_x="f8",  # the sum of their pulls along the route
    route_y="f8",
    nearest="i8",  # the member that is nearest to an enemy in sight
    nearest_distance="f8",
    spotter="i8",  # another member that sees an enemy, taken in turn
    victim="i8",  # while it is under fire, the member that is nearest to the threat
    front="i8",  # the member that is nearest to the flock's target
    front_distance="f8",
    hunter="i8",  # the member that is nearest to the ordered target or the obstacle
    hunter_distance="f8",
    threat_distance="f8",  # from the threat to the nearest member
)
"""The members of a flock that share one field. Most flocks are one party."""

SOURCE = _record(
    x="f8",
    y="f8",
    hp="f8",  # with its shield
    kind="i8",
    hostile="?",
    weight="f8",  # what it adds to ζ where its influence is whole
    toll="f8",  # what an enemy would add if the party were sparing its strength
    layer="i8",  # the layer whose falloff counts
    odds="f8",  # how much more it weighs for its ground
)
"""A unit whose influence the planner spreads."""

TALLY = _record(
    count="f4",  # the party's living members of this type
    hp="f4",  # their HP and shields
    weight="f4",  # the share of an even fight that one enemy of this type is to the party; negative until worked out
    toll="f4",  # the same by the harm that it does, though those whom it cannot hit would beat it in the end
    left="f4",  # working space for that: how many are left
    gap="f4",  # and how far they are from the enemy
    engaged="f4",  # and the share of them in range
)
"""One party's figures for one unit type."""

KIND = _record(
    hp="f8",
    shield="f8",
    regeneration="f8",  # HP a tick
    shield_regeneration="f8",  # shield a tick
    shield_delay="f8",
    speed="f8",
    run_speed="f8",
    sight="f8",
    reach="f8",  # its longest range
    main_range="f8",  # that of the weapon that it would rather use
    radius="f8",
    standing_cosine="f8",  # of half its view cone
    moving_cosine="f8",
    damage="f8",  # D of its strongest weapon
    layer_damage=("f8", 2),  # D against land and air
    layer_rate=("f8", 2),  # the HP that it takes in a second from a typical land and air unit
    worth="f8",  # the root of its HP times its greater rate, which adds up in a battle by Lanchester's square law
    first_attack="i8",  # its weapons are these rows, and the last is not one of them
    last_attack="i8",
    flying="?",
)
WEAPON = _record(
    damage="f8",
    variance="f8",
    range="f8",  # from the unit's centre to its target's edge
    min_range="f8",
    reload="f8",
    splash="f8",  # a radius
    projectile_speed="f8",  # cells a tick; 0 lands at once
    aim="f8",
    aim_walking="f8",
    aim_running="f8",
    hits=("u1", 2),  # whether it hits land, and air
    ranged="?",  # cover counts against it, and height adds to its range
)
EFFECT = _record(
    armor="f8",  # the target's armor against this weapon
    multiplier="f8",  # from the damage table
    bonus="f8",  # for the target's tags
    harm="f8",  # the HP that a mean hit takes on level, open ground; 0 if it cannot hit
)
"""What one weapon does to one unit type."""
MATCHUP = _record(
    weapon="i8",  # the one that does most harm in a second, or NOBODY
    reach="f8",  # the longest range that can hit; minus infinity if none can
    rate="f8",  # the HP that the best weapon takes in a second
)
"""What one unit type can do to another."""

SIGHTING = _record(
    x="f4",  # these six are as the unit was last seen
    y="f4",
    heading_x="f4",
    heading_y="f4",
    hp="f4",
    shield="f4",
    tick="i4",  # when that was
    searched="i4",  # the tick at which hunters found it gone from there
)
FLAG = _record(
    x="f8",
    y="f8",
    home_x="f8",
    home_y="f8",
    team="i8",
    carrier="i8",  # a unit, or NOBODY
    dropped="i8",  # the tick at which it fell, or NEVER
)
PROJECTILE = _record(
    unit="i4",  # who fired it
    target="i4",
    attack="i4",  # a row of the weapons
    fired="i4",  # the tick of the shot
    lands="i4",  # the tick at which it arrives
    level="i4",  # the elevation that it was fired from
    harm="f4",  # the HP that it is expected to take
    from_x="f4",
    from_y="f4",
    to_x="f4",  # where the target stood at the shot
    to_y="f4",
    x="f4",  # where it is now
    y="f4",
)
EVENT = _record(
    tick="i4",
    type="i4",
    unit="i4",  # who fired, hit, killed, touched the flag or gave up
    other="i4",  # the target; for a flag's events, the flag's index
    attack="i4",  # a row of `world.figures.weapons`, or NOBODY
    x="f4",  # where `unit` stood
    y="f4",
    other_x="f4",  # where `other` stood
    other_y="f4",
    amount="f4",  # of a hit: the HP and shield that it took
)

GLOBALS = _record(
    tick="i8",
    count="i8",  # units ever placed
    teams="i8",  # one more than the highest team
    events="i8",  # rows of `Scratch.events` that are filled
    projectiles="i8",  # rows of `State.projectiles` that are filled
    deaths="i8",  # so far in the game
    buried="i8",  # how many of those are no longer marked alive
    random="u8",  # the generator's state
    score=("i8", 8),  # flags captured, by team
    alarm=("i8", 8),  # the tick at which each team was last hit
    full="?",  # the events or the projectiles ran out of room, and this tick's shooting is still to be finished
    ordered="?",  # an order has come since the last think
    busy="?",  # some party needs upkeep at the next beat
    rebuilt="?",  # a building has been placed, has fallen or has been discovered
    widest="f8",  # the greatest radius
    farthest="f8",  # the greatest reach of influence
    least_damage="f8",
    flag_return="f8",
    height_damage="f8",  # these three are the scenario's rules, and 0 with terrain effects off
    height_range="f8",
    cover="f8",
    uneven="?",  # the ground has speed, height or cover that counts
    regenerating="?",  # some type of unit regains HP or shield
    weakest_first="?",  # buildings shoot the weakest enemy in range
    line_of_sight="?",
)


class Tables(NamedTuple):
    """What the tick never changes. Copies of a world share it. Grids are [y, x]."""

    kinds: Records
    weapons: Records
    effects: Records
    """[weapon, target's kind]"""
    matchups: Records
    """[kind, target's kind]"""
    stamps: NDArray[np.float32]
    """[`rules.stamp_of(kind, layer, downhill)`, y, x]: the falloff."""
    regions: NDArray[np.int32]
    clearance: NDArray[np.uint8]
    """From walls and buildings."""
    walls: NDArray[np.uint8]
    """A bit for each blocked neighbour, in the order of `search.STEP_X`."""
    sight_clearance: NDArray[np.uint8]
    speed: NDArray[np.float32]
    """This and the next two are read only if `globals["uneven"]`."""
    elevation: NDArray[np.int16]
    cover: NDArray[np.bool_]


class State(NamedTuple):
    """What the tick changes."""

    globals: Records
    """A single row."""
    units: Records
    parties: Records
    tallies: Records
    """[party, kind]"""
    store: NDArray[np.int32]
    lists: NDArray[np.int32]
    sightings: Records
    """[team, unit], under the `line_of_sight` rule."""
    flags: Records
    projectiles: Records


class Scratch(NamedTuple):
    """Working space. From one tick to the next it holds only `far`, and the events not yet collected."""

    near: Grid
    """A plane for land and one for air. Rows are so tall that a unit can touch only those of the next."""
    far: Grid
    """A plane for each team."""
    shoves: NDArray[np.float64]
    """[unit, axis]: how far others push it in this tick."""
    events: Records
