"""Bringing units into a world, newly placed or back from the dead, and taking them out."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sandbox.content.placement import walk_from
from sandbox.content.scenario import MAX_UNITS, TEAMS
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import direction, length
from sandbox.world.buildings import cells_within
from sandbox.world.flocks import form, release_empty
from sandbox.world.formation import ranks_of
from sandbox.world.orders import Place
from sandbox.world.records import NEVER, NOBODY, SIGHTING, THINK_TICKS
from sandbox.world.store import grown

if TYPE_CHECKING:
    from sandbox.world.world import World

_FREE, _OVERHUNG, _TAKEN = range(3)
"""A cell that a building overhangs has room for another building, but not for a unit."""
_BODY = 0.4
Occupancy = NDArray[np.uint8]


def place(world: "World", order: Place) -> None:
    if not 0 <= order.team < TEAMS:
        raise SandboxError(f"team must be from 0 to {TEAMS - 1}, not {order.team}")
    counts, first = list(order.units.values()), len(world.state.units)
    crowded = first + sum(counts) > MAX_UNITS and len(world.living()) + sum(counts) > MAX_UNITS
    if min(counts, default=0) < 0 or not sum(counts) or crowded:
        raise SandboxError(f"a group needs at least one unit, and a world holds at most {MAX_UNITS}")
    if not 0 < order.health <= 1:
        raise SandboxError(f"health is a share of full HP, above 0 and up to 1, not {order.health:g}")
    settings = world.flock_settings.changed(order.settings) if order.settings else world.flock_settings
    kinds = np.repeat([world.roster.kind(name) for name in order.units], counts)
    chance = np.random.default_rng([world.chance, first])
    occupied = _occupancy(world)
    cells = _find_room(world, order, kinds, occupied, chance, settings.micro and settings.flocking)

    members = _add_units(world, len(kinds))
    units, types = world.state.units[first:], world.figures.types
    units["kind"], units["team"], units["group"], units["flock"] = kinds, order.team, len(world.groups), NOBODY
    # The seed decides where in its cell a unit stands, and in which ticks it thinks.
    leeway = np.where(types["speed"][kinds] > 0, np.clip(0.5 - types["radius"][kinds], 0.02, 0.15), 0)
    units["home_x"], units["home_y"] = cells.T + 0.5 + leeway * (2 * chance.random((2, len(kinds))) - 1)
    units["phase"] = chance.random(len(kinds)) * 2 * THINK_TICKS
    units["heading_x"], units["heading_y"] = direction(order.facing)
    world.globals["random"] = (world.chance + 1) % 2**64
    world.globals["teams"] = max(world.globals["teams"], order.team + 1)
    world.add_group(order)
    _bring_to_life(world, members)
    form(world, members, settings, (), order.facing)
    world.occupancy = (world.tick, world.comings_and_goings), occupied


def put(world: "World", free: Integers, points: Floats) -> Integers:
    """Units of the first type and group at exactly these points, as yet in no flock. They take the `free` ids first."""
    members = np.concatenate([free, _add_units(world, max(len(points) - len(free), 0))])[: len(points)]
    units = world.state.units
    units[members] = np.zeros(1, units.dtype)
    units["home_x"][members], units["home_y"][members] = points.T
    _bring_to_life(world, members)
    units["flock"][members], units["phase"][members], units["heading_x"][members] = NOBODY, members % THINK_TICKS, 1
    world.globals["teams"] = max(world.globals["teams"], 1)
    return members


def respawn(world: "World") -> None:
    """The dead return where they were placed, each group's as a flock. Removed units and buildings do not."""
    units = world.state.units
    dead = ~units["alive"] & units["mobile"] & (units["hp"] <= 0)
    for group in np.unique(units["group"][dead]):
        members, order = np.flatnonzero(dead & (units["group"] == group)), world.groups[group]
        _bring_to_life(world, members)
        form(world, members, world.flock_settings.changed(order.settings), (), order.facing)
        world.globals["ordered"] = True


def remove(world: "World", members: Integers) -> None:
    units = world.state.units
    units["alive"][members] = False
    world.comings_and_goings += 1
    world.buildings_changed |= not units["mobile"][members].all()
    release_empty(world)


def _add_units(world: "World", count: int) -> Integers:
    """The units are the start of a longer array, so that placing many groups does not copy them all each time."""
    state, first = world.state, len(world.state.units)
    if first + count > len(world.unit_room):
        world.unit_room = grown(state.units, first + count + first // 2)
    sightings = state.sightings
    if first + count > sightings.shape[1]:
        sightings = np.zeros((len(sightings), len(world.unit_room)), SIGHTING)
        sightings[:, :first] = state.sightings[:, :first]
    world.state = state._replace(units=world.unit_room[: first + count], sightings=sightings)
    world.globals["count"] = first + count
    return np.arange(first, first + count)


def _bring_to_life(world: "World", members: Integers) -> None:
    units, ground = world.state.units, world.ground
    kinds = world.figures.types.take(units["kind"][members])
    x, y = units["home_x"][members], units["home_y"][members]
    under, mobile = (y.astype(np.int64), x.astype(np.int64)), kinds["speed"] > 0
    values: dict[str, Any] = {name: kinds[name] for name in ("shield", "radius", "reach", "flying", "speed")}
    values |= {"hp": kinds["hp"] * world.groups[units["group"][members[0]]].health}
    values |= {"alive": True, "mobile": mobile, "firm": ~mobile, "x": x, "last_x": x, "y": y, "last_y": y, "footing": 1}
    values |= dict.fromkeys(("velocity_x", "velocity_y", "desired_x", "desired_y", "blocked", "incoming"), 0)
    values |= dict.fromkeys(("target", "seen", "attacker"), NOBODY) | dict.fromkeys(("nudged", "hurt", "routed"), NEVER)
    if ground.uneven:
        walks = ~kinds["flying"]
        values |= {"footing": np.where(walks, ground.speed[under], 1), "level": ground.elevation[under] * walks}
        values |= {"covered": ground.cover[under] & walks}
    for name, value in values.items():
        units[name][members] = value
    if world.rules.line_of_sight:
        world.state.sightings["tick"][:, members] = world.state.sightings["searched"][:, members] = NEVER
    world.comings_and_goings += 1
    world.buildings_changed |= not mobile.all()


def _occupancy(world: "World") -> Occupancy:
    """[y, x]. It is kept from one placing to the next, as long as nothing else has happened."""
    kept, world.occupancy = world.occupancy, None
    if kept and kept[0] == (world.tick, world.comings_and_goings):
        return kept[1]
    occupied, living = np.zeros(world.terrain.passable.shape, np.uint8), world.living()
    units = world.state.units
    cells = np.column_stack([units["x"][living], units["y"][living]]).astype(np.int64)
    _occupy(world, occupied, cells, units["kind"][living])
    return occupied


def _occupy(world: "World", occupied: Occupancy, cells: Integers, kinds: Integers) -> None:
    if (built := world.figures.types["speed"][kinds] == 0).any():
        radii = world.figures.types["radius"][kinds[built]] + _BODY
        x, y = cells_within(cells[built, 0], cells[built, 1], radii, occupied.shape)[0].T
        occupied[y, x] = np.maximum(occupied[y, x], _OVERHUNG)
    occupied[cells[:, 1], cells[:, 0]] = _TAKEN


def _find_room(
    world: "World", order: Place, kinds: Integers, occupied: Occupancy, chance: np.random.Generator, ranked: bool
) -> Integers:
    """A cell for each unit. Of cells that are equally near, none is preferred for lying north or west."""
    types, terrain = world.figures.types, world.terrain
    passable = np.ones_like(terrain.passable) if types["flying"][kinds].all() else terrain.passable
    cells, built = np.zeros((len(kinds), 2), np.int64), types["speed"][kinds] == 0
    for buildings in (True, False):
        if not len(these := np.flatnonzero(built == buildings)):
            continue
        near, walks = _nearest_free(passable, occupied, order.at, len(these), _OVERHUNG if buildings else _FREE)
        if len(near) < len(these) and not buildings:
            near, walks = _nearest_free(passable, occupied, order.at, len(these), _OVERHUNG)
        if len(near) < len(these):
            name, free = (
                f"group '{order.name}'" if order.name else "the group",
                len(near) + (not buildings) * built.sum(),
            )
            raise SandboxError(f"no room for {name}: {len(kinds)} units, but {free} free cells about {order.at}")
        inward = length(near[:, 0] - (terrain.width - 1) / 2, near[:, 1] - (terrain.height - 1) / 2)
        near = near[np.lexsort((inward if buildings else chance.random(len(near)), walks))[: len(these)]]
        if ranked and not buildings and (ranks := ranks_of(world.figures, kinds[these])).any():
            facing_x, facing_y = direction(order.facing)
            near = near[np.argsort(-near[:, 0] * facing_x - near[:, 1] * facing_y, kind="stable")]
            these = these[np.argsort(ranks, kind="stable")]
        cells[these] = near
        _occupy(world, occupied, near, kinds[these])
    return cells


def _nearest_free(
    passable: NDArray[np.bool_], occupied: Occupancy, at: tuple[int, int], count: int, allowed: int
) -> tuple[Integers, Floats]:
    """At least `count` cells if there are so many, with all that are as near as the last; and the walk to each."""
    cells: list[tuple[int, int]] = []
    walks: list[float] = []
    for (x, y), walk in walk_from(passable, at):
        if len(cells) >= count and walk > walks[-1] + 1e-5:
            break
        if occupied[y, x] <= allowed:
            cells.append((x, y))
            walks.append(round(walk, 6))
    return np.array(cells, np.int64).reshape(-1, 2), np.array(walks)
