"""Flocks: who moves together, under which settings, and with which orders still to carry out."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.settings import FlockSettings
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Integers
from sandbox.tactics.portable import direction
from sandbox.world.orders import Move, Task
from sandbox.world.records import NEVER, NOBODY, PARTY, RESTING, TRAVELLING

if TYPE_CHECKING:
    from sandbox.world.world import World


@dataclass(frozen=True)
class Flock:
    id: int
    team: int
    settings: FlockSettings
    parties: tuple[int, ...]
    """Rows of `world.parties`."""
    tasks: tuple[Task, ...] = ()
    """The order being carried out, and then those that are queued. With none, the flock holds its ground."""
    end: Cell | None = None
    """Where its latest route ends."""
    reached: bool = True
    """False if its latest goal cannot be reached, so that `end` is only as near as possible."""


def form(
    world: "World", members: Integers, settings: FlockSettings, tasks: tuple[Task, ...], facing: float | None = None
) -> None:
    """Make a new flock of living units of one team, and start it on its first task."""
    units = world.state.units
    team, flock = int(units["team"][members[0]]), world.next_flock
    world.next_flock += 1
    task = tasks[0] if tasks else None
    running = isinstance(task, Move) and task.run
    facing = task.facing if isinstance(task, Move) else facing
    units["flock"][members], units["party"][members] = flock, NOBODY
    units["mode"][members] = TRAVELLING if task else RESTING
    units["spot_x"][members], units["spot_y"][members] = units["x"][members], units["y"][members]
    units["top_speed"][members] = world.fixtures.tables.kinds["run_speed" if running else "speed"][
        units["kind"][members]
    ]
    units["remaining"][members] = units["wriggles"][members] = 0
    release_empty(world)

    rows = []
    for part in _split(world, members, settings):
        row = _free_row(world)
        rows.append(row)
        world.parties[row] = np.zeros((), PARTY)
        party = world.parties[row]
        party["active"], party["moving"], party["running"] = True, task is not None, running
        party["flocking"] = settings.flocking and len(members) > 1 and units["mobile"][part[0]]
        party["flock"], party["team"], party["planned"] = flock, team, NEVER
        party["field"] = party["zone"] = party["spots"] = party["flock_target"] = party["ordered_target"] = NOBODY
        party["count"] = party["travelling"] = len(part)
        party["pace"] = units["top_speed"][part].min()
        party["x"] = party["post_x"] = units["x"][part].mean()
        party["y"] = party["post_y"] = units["y"][part].mean()
        if facing is not None:
            party["facing_x"], party["facing_y"] = direction(facing)
        units["party"][part] = row
    world.flocks[flock] = Flock(flock, team, settings, tuple(rows), tasks)
    retune(world, world.flocks[flock], settings)


def retune(world: "World", flock: Flock, settings: FlockSettings) -> None:
    """Change settings other than `flocking`. A change of caution makes the flock weigh its route and fight again."""
    world.flocks[flock.id] = replace(flock, settings=settings)
    for row in flock.parties:
        party = world.parties[row]
        rethink = party["sew"] != settings.sew or party["influence"] != settings.influence
        party["sew"], party["influence"], party["pursues"] = settings.sew, settings.influence, settings.pursue
        party["weights"] = settings.weights()
        if rethink:
            party["resolve"] = 0
            if party["moving"]:
                world.unplanned[row] = None


def release_empty(world: "World") -> None:
    """Forget the flocks that have no living member."""
    units = world.state.units
    peopled = set(np.flatnonzero(np.bincount(units["flock"][units["alive"]])).tolist())
    for flock in [flock for flock in world.flocks.values() if flock.id not in peopled]:
        del world.flocks[flock.id]
        for row in flock.parties:
            world.parties["active"][row] = world.parties["moving"][row] = False
            world.unplanned.pop(row, None)


def _split(world: "World", members: Integers, settings: FlockSettings) -> list[Integers]:
    """Units share a field only if they stand on connected ground and, when each goes alone, weigh danger alike."""
    units = world.state.units
    if len(members) == 1:
        return [members]
    flying = units["flying"][members]
    keys = world.fixtures.tables.regions[units["y"][members].astype(int), units["x"][members].astype(int)].astype(int)
    walkers = ~flying & units["mobile"][members]
    keys[flying] = np.bincount(keys[walkers]).argmax() if settings.flocking and walkers.any() else 0
    keys[~units["mobile"][members]] = -1
    if not settings.flocking:
        keys = keys * len(world.roster.units) + units["kind"][members]
    return [members[keys == key] for key in np.unique(keys)]


def _free_row(world: "World") -> int:
    free = np.flatnonzero(~world.parties["active"])
    if len(free):
        return int(free[0])
    taken = len(world.parties)
    world.state = world.state._replace(parties=np.concatenate([world.parties, np.zeros(taken + 4, PARTY)], dtype=PARTY))
    return taken
