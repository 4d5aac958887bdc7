"""Flocks: who moves together, under which settings, and with which orders still to carry out."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.settings import STANCES, FlockSettings
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Integers
from sandbox.tactics.portable import direction
from sandbox.world.formation import bands_of, ranks_of
from sandbox.world.orders import Move, Task
from sandbox.world.records import FOLLOWING, NEVER, NOBODY, PARTY, RESTING, TALLY, TICKS_PER_SECOND, TRAVELLING
from sandbox.world.store import grown, keep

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


_BREAK_OFF_TICKS = 3 * TICKS_PER_SECOND
"""For how long a flock that is sent away from a fight starts no other."""
_NEW_PARTY = np.zeros(1, PARTY)
for _name in (
    *("field", "zone", "detour", "spots", "targets", "ordered_target", "obstacle", "detour_to", "cut_off"),
    *("flock_target", "threat", "nearest", "spotter", "victim", "front", "hunter"),
):
    _NEW_PARTY[_name] = NOBODY
for _name in ("planned", "reviewed", "detoured", "hurt", "harried"):
    _NEW_PARTY[_name] = NEVER
_NEW_PARTY["active"], _NEW_PARTY["footing"] = True, 1.0


def form(
    world: "World",
    members: Integers,
    settings: FlockSettings,
    tasks: tuple[Task, ...],
    facing: float | None = None,
    withdrawing: bool = False,
) -> None:
    """Make a new flock of living units of one team, and start it on its first task."""
    units = world.state.units
    team, flock, former = int(units["team"][members[0]]), world.next_flock, set(units["flock"][members].tolist())
    world.next_flock += 1
    task = tasks[0] if tasks else None
    running = isinstance(task, Move) and task.run
    facing = task.facing if isinstance(task, Move) else facing
    units["flock"][members], units["fight"][members], units["intent"][members] = flock, NOBODY, FOLLOWING
    units["mode"][members] = TRAVELLING if task else RESTING
    units["spot_x"][members], units["spot_y"][members] = units["x"][members], units["y"][members]
    running_speeds = world.figures.types["run_speed"]
    units["top_speed"][members] = running_speeds[units["kind"][members]] if running else units["speed"][members]
    units["remaining"][members] = units["wriggles"][members] = units["stalled"][members] = 0
    for each in former & world.flocks.keys():
        if not (units["alive"] & (units["flock"] == each)).any():
            _release(world, world.flocks[each])

    rows = []
    for part in _split(world, members, settings):
        rows.append(row := _free_row(world))
        world.parties[row] = _NEW_PARTY[0]
        party, units["party"][part] = world.parties[row], row
        party["flock"], party["team"], party["moving"], party["running"] = flock, team, task is not None, running
        party["flocking"] = settings.flocking and len(members) > 1 and units["mobile"][part[0]]
        party["count"] = party["travelling"] = len(part)
        party["pace"] = units["top_speed"][part].min()
        party["x"] = party["post_x"] = party["goal_x"] = units["x"][part].sum() / len(part)
        party["y"] = party["post_y"] = party["goal_y"] = units["y"][part].sum() / len(part)
        if facing is not None:
            party["approach_x"], party["approach_y"] = party["facing_x"], party["facing_y"] = direction(facing)
        if withdrawing:
            party["withdrawing"], party["calm_until"] = True, world.tick + _BREAK_OFF_TICKS
        if isinstance(task, Move):
            party["goal_x"], party["goal_y"] = task.to[0] + 0.5, task.to[1] + 0.5
        elif task:
            enemies = [2 * each for each in sorted(set(task.targets)) if units["team"][each] != team]
            keep(world, row, "targets", np.array([len(enemies) + 1, *enemies], np.int32))
        _apply_settings(world, row, part, settings)
        if isinstance(task, Move):
            ask_for_route(world, row, part)
    world.flocks[flock] = Flock(flock, team, settings, tuple(rows), tasks)


def retune(world: "World", flock: Flock, settings: FlockSettings) -> None:
    """Change settings other than `flocking`. A change of caution makes the flock weigh its route and fight again."""
    before, world.flocks[flock.id] = flock.settings, replace(flock, settings=settings)
    rethink = any(
        getattr(before, name) != getattr(settings, name) for name in ("sew", "influence", "judgement", "stance")
    )
    for row in flock.parties:
        party, members = world.parties[row], members_of(world, row)
        _apply_settings(world, row, members, settings)
        if rethink:
            party["resolve"] = party["weighed_hp"] = party["reversals"] = party["paused"] = 0
            if party["field"] != NOBODY:
                ask_for_route(world, row, members)


def members_of(world: "World", row: int) -> Integers:
    """The living members of a party."""
    return np.flatnonzero((world.state.units["party"] == row) & world.state.units["alive"])


def ask_for_route(world: "World", row: int, members: Integers, lost: bool = True) -> None:
    """Put a party in the planner's queue. If it is not `lost`, it wants only a detour."""
    world.parties[row]["lost"] |= lost
    world.unplanned[row] = int(world.state.units["routed"][members].min(initial=world.tick))


def _apply_settings(world: "World", row: int, members: Integers, settings: FlockSettings) -> None:
    party, units = world.parties[row], world.state.units
    party["sew"], party["influence"], party["micro"] = settings.sew, settings.influence, settings.micro
    party["stance"], party["by_battle"] = STANCES.index(settings.stance), settings.judgement == "battle"
    party["weights"] = settings.weights()
    party["ranked"] = units["rank"][members] = 0
    if settings.micro and party["flocking"]:
        ranks = ranks_of(world.figures, units["kind"][members])
        if ranks.any():
            party["ranked"], units["rank"][members] = True, ranks
            units["rank_front"][members], units["rank_rear"][members] = bands_of(ranks, units["flying"][members])


def release_empty(world: "World") -> None:
    """Forget the flocks that have no living member."""
    units = world.state.units
    peopled = set(units["flock"][units["alive"]].tolist())
    for flock in [flock for flock in world.flocks.values() if flock.id not in peopled]:
        _release(world, flock)


def _release(world: "World", flock: Flock) -> None:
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
    keys = world.ground.regions[units["y"][members].astype(int), units["x"][members].astype(int)].astype(int)
    walkers = ~flying & units["mobile"][members]
    keys[flying] = np.bincount(keys[walkers]).argmax() if settings.flocking and walkers.any() else 0
    keys[~units["mobile"][members]] = -1
    if not settings.flocking:
        keys = keys * len(world.roster.units) + units["kind"][members]
    return [members[keys == key] for key in sorted(set(keys.tolist()))]


def _free_row(world: "World") -> int:
    if world.parties["active"].all():
        release_empty(world)
        taken = len(world.parties)
        if world.parties["active"].sum() >= 0.75 * taken:
            tallies = np.zeros((2 * taken + 4, len(world.roster.units)), TALLY)
            tallies[:taken] = world.state.tallies
            world.state = world.state._replace(parties=grown(world.parties, 2 * taken + 4), tallies=tallies)
    return int(world.parties["active"].argmin())
