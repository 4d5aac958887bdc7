"""What is decided between runs of ticks: finished tasks, routes that need planning, and respawn waves.

All of it depends on the tick's number and on counted effort, never on the clock or on how ticks are batched.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.world.flocks import Flock, ask_for_route, form, members_of
from sandbox.world.orders import Attack
from sandbox.world.placing import respawn
from sandbox.world.planning import plan, plan_detour, route_of_party
from sandbox.world.records import BEAT_TICKS, NEVER, NOBODY, TICKS_PER_SECOND
from sandbox.world.spots import lay_out_spots

if TYPE_CHECKING:
    from sandbox.world.world import World

_EFFORT_PER_TICK = 60_000
"""After this much planning, further new routes wait for the next tick."""
_REVIEW_EFFORT_PER_TICK = 4_000
"""The mean effort spent on reviewing routes, however many flocks are under way. Each unit adds one."""
_REVIEW_EFFORT_PER_UNIT = 32
"""What a review takes for each living unit, which it has to look at and weigh."""
_REVIEW_TICKS = TICKS_PER_SECOND


def run_upkeep(world: "World") -> int:
    """Returns the tick by which it must be called again, even if no party asks for it."""
    now, wave = world.tick, round(world.rules.respawn_seconds * TICKS_PER_SECOND)
    beat = now % BEAT_TICKS == 0
    if beat and wave and now and now % wave < BEAT_TICKS:
        respawn(world)
    if world.buildings_changed or (beat and world.globals["rebuilt"]):
        _note_buildings(world)
    if beat and world.globals["busy"]:
        _review(world)
    effort = 0
    # Those that have gone longest without a route come first, so that none starves under a stream of orders.
    for row in sorted(world.unplanned, key=world.unplanned.__getitem__):
        if effort >= _EFFORT_PER_TICK:
            return now + 1
        del world.unplanned[row]
        if world.parties[row]["cut_off"] != NOBODY:
            effort += plan_detour(world, row)
        if world.parties[row]["lost"]:
            effort += plan(world, row)
    return now - now % BEAT_TICKS + BEAT_TICKS if wave else -NEVER


def _note_buildings(world: "World") -> None:
    """Plan afresh where a new building is in the way. Other routes are weighed again at their next review."""
    world.rebuild()
    parties, clearance = world.parties, world.buildings.clearance
    for row in np.flatnonzero(parties["moving"] & (parties["field"] != NOBODY)).tolist():
        party, route = parties[row], route_of_party(world, row).astype(np.int64)
        blocked = not clearance[route[:, 1], route[:, 0]].all()
        if blocked or not (party["flocking"] and party["influence"] and world.flocks[party["flock"]].reached):
            ask_for_route(world, row, members_of(world, row))


def _review(world: "World") -> None:
    parties, now = world.parties, world.tick
    asking = parties["lost"] | (parties["cut_off"] != NOBODY)
    heeded = parties["active"] & (parties["moving"] | asking | parties["turned"])
    heeded[list(world.unplanned)] = False
    done = (parties["ordered_target"] == NOBODY) & ((parties["targets"] != NOBODY) | (parties["travelling"] == 0))
    ending = parties["flock"][heeded & (done | (parties["count"] == 0))].tolist()
    for row in np.flatnonzero(heeded & (asking | parties["turned"])).tolist():
        party, members = parties[row], members_of(world, row)
        if party["turned"] and len(members) and not party["moving"]:
            lay_out_spots(world, row, members, (int(party["post_x"]), int(party["post_y"])))
        party["turned"] = False
        if asking[row]:
            ask_for_route(world, row, members, bool(party["lost"]))
    marching = heeded & ~asking & parties["influence"] & (parties["travelling"] > 0) & (parties["field"] != NOBODY)
    due = np.flatnonzero(marching & (now - parties["planned"] >= _REVIEW_TICKS) & (parties["flock_target"] == NOBODY))
    due = due[np.argsort(parties["planned"][due], kind="stable")]
    for flock in sorted(set(ending)):
        if flock in world.flocks:
            _finish_if_done(world, world.flocks[flock])
    if len(due) and world.next_review <= now + BEAT_TICKS and world.has_enemies():
        living = len(world.living())
        for row in due.tolist():
            if world.next_review > now + BEAT_TICKS:
                break
            if world.parties[row]["moving"] and world.parties[row]["field"] != NOBODY and row not in world.unplanned:
                effort = _REVIEW_EFFORT_PER_UNIT * living + plan(world, row, only_if_better=True)
                world.next_review = max(world.next_review, now) + effort / (_REVIEW_EFFORT_PER_TICK + living)


def _finish_if_done(world: "World", flock: Flock) -> None:
    parties, members = world.parties.take(flock.parties), world.members(flock.id)
    living = parties.compress(parties["count"] > 0)
    if not flock.tasks:
        return
    attacks = isinstance(flock.tasks[0], Attack)
    if attacks:
        done = ((living["ordered_target"] == NOBODY) & (living["reviewed"] != NEVER)).all()
    else:
        # With another order queued, the flock need not come to rest first.
        done = not living["travelling"].any() and (len(flock.tasks) > 1 or (living["resting"] == living["count"]).all())
    if len(members) and not done:
        return
    if len(members) and attacks:
        _report_giving_up(world, flock, int(members[0]), int(living["gave_up"].max(initial=0)))
    if len(members) and (len(flock.tasks) > 1 or attacks):
        form(world, members, flock.settings, flock.tasks[1:])
        world.globals["ordered"] = True
        return
    world.flocks[flock.id] = replace(flock, tasks=())
    for row in flock.parties:
        party = world.parties[row]
        party["moving"], party["field"], party["obstacle"], party["ordered_target"] = False, NOBODY, NOBODY, NOBODY
        party["sparing"] = False
        party["post_x"], party["post_y"] = party["goal_x"], party["goal_y"] = party["x"], party["y"]


def _report_giving_up(world: "World", flock: Flock, member: int, why: int) -> None:
    units, task = world.state.units, flock.tasks[0]
    assert isinstance(task, Attack)
    left = [each for each in task.targets if units["alive"][each] and units["team"][each] != flock.team]
    if left and why:
        world.report(why, member, left[0])
