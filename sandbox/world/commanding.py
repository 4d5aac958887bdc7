"""Carrying out an order. Everything is checked before anything changes, so a refused order leaves no trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.settings import FlockSettings
from sandbox.tactics.arrays import Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import length
from sandbox.world.flocks import Flock, form, retune
from sandbox.world.orders import Act, Attack, Configure, Move, Order, Place, Remove, Stop, Tune
from sandbox.world.placing import place, remove
from sandbox.world.records import ACTING, NOBODY

if TYPE_CHECKING:
    from sandbox.world.world import World


_AWAY_COSINE = 0.5
"""An order leads away from a fight if it turns the flock by more than 60° from the enemy."""


def carry_out(world: "World", order: Order) -> None:
    match order:
        case Place():
            _check_cell(world, order.at)
            place(world, order)
        case Configure():
            world.configure(world.settings.changed(order.settings))
        case Remove():
            remove(world, _living(world, order.units))
        case Act():
            _act(world, order)
        case Tune():
            _tune(world, order)
        case Move() | Attack() | Stop():
            _command(world, order)
    world.globals["ordered"] = True


def check_authority(world: "World", team: int, order: Order) -> None:
    """A commander orders only its own team."""
    if isinstance(order, Configure):
        raise SandboxError(f"team {team}'s commander may not change the settings of the whole world")
    teams = (
        {order.team}
        if isinstance(order, Place)
        else set(world.state.units["team"][_living(world, order.units)].tolist())
    )
    if others := teams - {team}:
        raise SandboxError(
            f"team {team}'s commander gave an order to units of team {min(others)}; it may order only its own"
        )


def leading_flock(world: "World", members: Integers) -> Flock:
    """The flock that most of these living units are in. A flock formed of them takes on its settings."""
    flocks, counts = np.unique(world.state.units["flock"][members], return_counts=True)
    return world.flocks[int(flocks[counts.argmax()])]


def _command(world: "World", order: Move | Attack | Stop) -> None:
    if isinstance(order, Move):
        _check_cell(world, order.to)
    elif isinstance(order, Attack):
        _living(world, order.targets)
    for members in _mobile_by(world, order.units, "team"):
        flock = leading_flock(world, members)
        settings = flock.settings.changed(order.settings) if order.settings else flock.settings
        if isinstance(order, Stop):
            form(world, members, settings, (), order.facing)
        elif order.queue and flock.tasks and _is_whole(world, flock, members, settings):
            retune(world, replace(flock, tasks=(*flock.tasks, order)), settings)
        elif order.queue:
            form(world, members, settings, (*flock.tasks, order))
        else:
            form(world, members, settings, (order,), withdrawing=_leads_away(world, members, order))


def _leads_away(world: "World", members: Integers, order: Move | Attack) -> bool:
    """Whether these units are in a fight, or about to start one, and the order takes them out of it."""
    units = world.state.units
    hunting = world.parties["ordered_target"][units["party"][members]] != NOBODY
    enemies = np.concatenate([units["fight"][members], units["attacker"][members], units["seen"][members[hunting]]])
    enemies = enemies[enemies != NOBODY]
    if isinstance(order, Attack) or not len(enemies):
        return False  # An attack keeps the flock's mind on its target anyway.
    here, there = (np.array([units["x"][ids].mean(), units["y"][ids].mean()]) for ids in (members, enemies))
    (goal_x, goal_y), (enemy_x, enemy_y) = np.add(order.to, 0.5) - here, there - here
    return bool(goal_x * enemy_x + goal_y * enemy_y < _AWAY_COSINE * length(goal_x, goal_y) * length(enemy_x, enemy_y))


def _act(world: "World", order: Act) -> None:
    _check_ids(world, order.units)
    _check_ids(world, [target for target in order.targets if target != NOBODY])
    units, ids, targets = world.state.units, np.array(order.units, np.int64), np.array(order.targets, np.int64)
    able = units["alive"][ids] & units["mobile"][ids]
    ids, targets, ways = ids[able], targets[able], np.array(order.headings).reshape(-1, 2)[able]
    if len(newly := ids[units["intent"][ids] != ACTING]):
        _command(world, Stop(newly))
    teams = units["team"][ids]
    valid = (targets != NOBODY) & units["alive"][targets] & (units["team"][targets] != teams)
    valid &= world.figures.best_weapon[units["kind"][ids], units["kind"][targets]] != NOBODY
    if world.rules.line_of_sight:
        valid &= world.state.sightings["tick"][teams, targets] >= world.tick - 1
    units["intent"][ids], units["target"][ids] = ACTING, np.where(valid, targets, NOBODY)
    units["act_x"][ids], units["act_y"][ids] = ways.T / np.maximum(length(*ways.T), 1)


def _tune(world: "World", order: Tune) -> None:
    for members in _mobile_by(world, order.units, "flock"):
        flock = leading_flock(world, members)
        settings = flock.settings.changed(order.settings)
        if _is_whole(world, flock, members, settings):
            retune(world, flock, settings)
        else:
            form(world, members, settings, flock.tasks)


def _is_whole(world: "World", flock: Flock, members: Integers, settings: FlockSettings) -> bool:
    """Whether the flock can go on as it is, with no regrouping."""
    return settings.flocking == flock.settings.flocking and np.array_equal(members, world.members(flock.id))


def _mobile_by(world: "World", ids: Sequence[int], key: str) -> Iterator[Integers]:
    members = _living(world, ids)
    members = members[world.state.units["mobile"][members]]
    keys = world.state.units[key][members]
    return (members[keys == each] for each in np.unique(keys))


def _check_ids(world: "World", ids: Sequence[int]) -> None:
    if ids and not 0 <= min(ids) <= max(ids) < len(world.state.units):
        raise SandboxError(f"there is no unit {min(ids) if min(ids) < 0 else max(ids)}")


def _living(world: "World", ids: Sequence[int]) -> Integers:
    _check_ids(world, ids)
    members = np.unique(np.asarray(ids, np.int64))
    return members[world.state.units["alive"][members]]


def _check_cell(world: "World", cell: Sequence[int]) -> None:
    if not (0 <= cell[0] < world.terrain.width and 0 <= cell[1] < world.terrain.height):
        raise SandboxError(f"cell {tuple(cell)} is outside the {world.terrain.width}x{world.terrain.height} map")
