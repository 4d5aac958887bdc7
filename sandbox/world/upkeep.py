"""What is decided between runs of ticks: finished tasks, routes that need planning, and respawn waves.

All of it depends on the tick's number and on counted effort, never on the clock or on how ticks are batched.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.world.flocks import Flock, form
from sandbox.world.orders import Attack, Move
from sandbox.world.placing import respawn
from sandbox.world.planning import choose_prey, plan
from sandbox.world.records import NOBODY, TICKS_PER_SECOND

if TYPE_CHECKING:
    from sandbox.world.world import World

BEAT_TICKS = 10
"""Upkeep runs once in this many ticks, and in every tick while a new route is waiting."""
_EFFORT_PER_TICK = 60_000
"""After this much planning, further new routes wait for the next tick."""
_REVIEW_EFFORT_PER_TICK = 4_000
"""The mean effort spent on reviewing routes, however many flocks are under way. Each unit adds one."""
_REVIEW_TICKS = TICKS_PER_SECOND


def run_upkeep(world: "World") -> None:
    if world.tick % BEAT_TICKS == 0:
        wave = round(world.rules.respawn_seconds * TICKS_PER_SECOND)
        if wave and world.tick and world.tick % wave < BEAT_TICKS:
            respawn(world)
        _review(world)
    effort = 0
    while world.unplanned and effort < _EFFORT_PER_TICK:
        row = next(iter(world.unplanned))
        del world.unplanned[row]
        effort += plan(world, row)


def _review(world: "World") -> None:
    parties = world.parties
    busy = np.flatnonzero(
        parties["active"] & (parties["moving"] | parties["cut_off"] | parties["lost"] | parties["detouring"])
    )
    if not len(busy):
        return
    alive, due, now = world.state.units["alive"], [], world.tick
    names = (
        "flock",
        "count",
        "travelling",
        "lost",
        "cut_off",
        "detouring",
        "ordered_target",
        "flock_target",
        "planned",
        "influence",
    )
    rows = zip(busy.tolist(), *(parties[name][busy].tolist() for name in names), strict=True)
    ending = set()
    for row, flock, count, travelling, lost, cut_off, detouring, prey, quarry, planned, influence in rows:
        if row in world.unplanned:
            continue
        if not count or (prey == NOBODY and (not travelling or parties["field"][row] == NOBODY)):
            ending.add(flock)
        if not count:
            continue
        stale = now - planned >= _REVIEW_TICKS
        if prey != NOBODY and not alive[prey]:
            task = world.flocks[flock].tasks[0]
            assert isinstance(task, Attack)
            parties["ordered_target"][row] = choose_prey(world, row, task)
            if parties["ordered_target"][row] == NOBODY:
                ending.add(flock)
            elif quarry == NOBODY:
                world.unplanned[row] = None
        elif lost or cut_off or (detouring and stale):
            world.unplanned[row] = None
        elif stale and quarry == NOBODY and (prey != NOBODY or (influence and travelling)):
            due.append((planned, row))
    for flock in sorted(ending):
        if flock in world.flocks:
            _finish_if_done(world, world.flocks[flock])
    if due and world.has_enemies():
        for _, row in sorted(due):
            if world.next_review > now + BEAT_TICKS:
                break
            if world.parties["moving"][row] and row not in world.unplanned:
                effort = len(alive) + plan(world, row, only_if_better=True)
                world.next_review = max(world.next_review, now) + effort / (
                    _REVIEW_EFFORT_PER_TICK + np.count_nonzero(alive)
                )


def _finish_if_done(world: "World", flock: Flock) -> None:
    parties, members = world.parties.take(flock.parties), world.members(flock.id)
    living = parties.compress(parties["count"] > 0)
    if not flock.tasks or not len(members) or any(row in world.unplanned for row in flock.parties):
        return
    if isinstance(flock.tasks[0], Move):
        # With another order queued, the flock need not come to rest first.
        done = not living["travelling"].any() and (len(flock.tasks) > 1 or (living["resting"] == living["count"]).all())
    else:
        done = (living["ordered_target"] == NOBODY).all()
    if not done:
        return
    if len(flock.tasks) > 1 or isinstance(flock.tasks[0], Attack):
        form(world, members, flock.settings, flock.tasks[1:])
        return
    world.flocks[flock.id] = replace(flock, tasks=())
    for row in flock.parties:
        party = world.parties[row]
        party["moving"], party["field"] = False, NOBODY
        party["post_x"], party["post_y"] = party["x"], party["y"]
