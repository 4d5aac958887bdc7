"""Bringing units into a world: newly placed, or back from the dead."""

from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.placement import free_cells_near
from sandbox.content.scenario import MAX_UNITS, TEAMS
from sandbox.tactics.arrays import Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import direction
from sandbox.world.flocks import form
from sandbox.world.orders import Place
from sandbox.world.records import NEVER, NOBODY, SIGHTING, UNIT

if TYPE_CHECKING:
    from sandbox.world.world import World


def place(world: "World", order: Place) -> None:
    if not 0 <= order.team < TEAMS:
        raise SandboxError(f"team must be from 0 to {TEAMS - 1}, not {order.team}")
    counts = list(order.units.values())
    if min(counts, default=0) < 0 or not 0 < sum(counts) <= MAX_UNITS - world.state.units["alive"].sum():
        raise SandboxError(f"a group needs at least one unit, and a world holds at most {MAX_UNITS}")
    if not 0 < order.health <= 1:
        raise SandboxError(f"health is a share of full HP, above 0 and up to 1, not {order.health:g}")
    settings = world.settings.for_flock().changed(order.settings)
    kinds = np.repeat([world.roster.kind(name) for name in order.units], counts)
    cells = _find_room(world, order, kinds)

    first, units = len(world.state.units), np.zeros(len(kinds), UNIT)
    units["kind"], units["team"], units["group"] = kinds, order.team, len(world.groups)
    units["home_x"], units["home_y"] = cells.T + 0.5
    units["heading_x"], units["heading_y"] = direction(order.facing)
    clock = world.state.clock[0]
    clock["count"], clock["teams"] = first + len(units), max(clock["teams"], order.team + 1)
    sightings = world.state.sightings
    unseen = np.zeros((len(sightings), len(units)), SIGHTING)
    unseen["tick"] = NEVER
    world.state = world.state._replace(
        units=np.concatenate([world.state.units, units], dtype=UNIT),
        sightings=np.concatenate([sightings, unseen], axis=1, dtype=SIGHTING),
    )
    world.groups += (order,)
    members = np.arange(first, len(world.state.units))
    _bring_to_life(world, members)
    form(world, members, settings, (), order.facing)


def respawn(world: "World") -> None:
    """The dead return where they were placed, each group's as a flock. Removed units and buildings do not."""
    units = world.state.units
    dead = ~units["alive"] & units["mobile"] & (units["hp"] <= 0)
    for group in np.unique(units["group"][dead]):
        members, order = np.flatnonzero(dead & (units["group"] == group)), world.groups[group]
        _bring_to_life(world, members)
        form(world, members, world.settings.for_flock().changed(order.settings), (), order.facing)


def _bring_to_life(world: "World", members: Integers) -> None:
    units = world.state.units[members]
    kinds = world.fixtures.tables.kinds[units["kind"]]
    for name in ("hp", "radius", "reach", "flying"):
        units[name] = kinds[name]
    units["hp"] *= world.groups[units["group"][0]].health
    units["alive"], units["mobile"], units["firm"] = True, kinds["speed"] > 0, kinds["speed"] == 0
    units["x"] = units["last_x"] = units["home_x"]
    units["y"] = units["last_y"] = units["home_y"]
    for name in ("velocity_x", "velocity_y", "desired_x", "desired_y", "stalled", "blocked"):
        units[name] = 0
    units["target"] = units["seen"] = units["attacker"] = NOBODY
    units["nudged"] = units["hurt"] = NEVER
    world.state.units[members] = units
    world.state.sightings["tick"][:, members] = NEVER


def _find_room(world: "World", order: Place, kinds: Integers) -> Integers:
    living = world.state.units[world.state.units["alive"]]
    occupied = np.zeros(world.terrain.passable.shape, bool)
    occupied[living["y"].astype(int), living["x"].astype(int)] = True
    flies = world.fixtures.tables.kinds["flying"][kinds].all()
    cells = free_cells_near(world.terrain.passable | flies, occupied, order.at, len(kinds))
    if len(cells) < len(kinds):
        name = f"group '{order.name}'" if order.name else "the group"
        raise SandboxError(f"no room for {name}: {len(kinds)} units, but {len(cells)} free cells about {order.at}")
    return cells
