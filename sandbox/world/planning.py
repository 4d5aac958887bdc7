"""Planning one party's way: its field, and the spots at its goal."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats
from sandbox.tactics.fields import field_along, field_to_goal, route_of
from sandbox.tactics.portable import length, settled
from sandbox.world.orders import Attack, Move
from sandbox.world.records import NOBODY
from sandbox.world.spots import lay_out_spots
from sandbox.world.store import keep
from sandbox.world.survey import Survey

if TYPE_CHECKING:
    from sandbox.world.world import World

_WORTH_BENDING, _WORTH_TURNING = 0.98, 0.85
"""A route is given up only for one that costs less than this share of it: the first if it sets off the same way, and
the second if it turns by a right angle or more. So a flock does not dither."""
_SETTING_OFF = 10
"""Cells of a route that give its direction."""
_BAND = 8.0
"""Cells beyond the flock's margin that its field covers."""
_SLACK = 6.0
"""The cost that a lone unit may stray from its cheapest way and still be on the field."""
_GOAL_MOVED = 2
_HEALTH_STEPS = 5
_FIXED_EFFORT = 6000
"""Effort is counted in cells searched. This is what the rest of planning takes, as such cells."""
_EFFORT_PER_UNIT = 8
"""For each living unit, whose influence is spread."""
_CELLS_PER_EFFORT = 6
"""Cells of the map whose costs are computed in the time that it takes to search one."""


def plan(world: "World", row: int, only_if_better: bool = False) -> int:
    """Give a party a field to its goal, its prey or the foe that it cannot walk straight to. Returns the effort.

    With `only_if_better` it keeps its route unless something has changed and a new one costs clearly less.
    """
    party, units = world.parties[row], world.state.units
    party["planned"] = world.tick
    before, party["circumstances"] = party["circumstances"], _circumstances(world, row)
    if only_if_better and party["circumstances"] == before:
        return 0
    members = np.flatnonzero((units["party"] == row) & units["alive"])
    foes = units["target"][members]
    detour = bool((party["cut_off"] or party["detouring"]) and (foes != NOBODY).any())
    party["lost"] = party["cut_off"] = False
    goal = _cell_of(world, party["team"], foes.max()) if detour else _goal(world, row)
    only_if_better &= not (detour or party["detouring"]) and party["field"] != NOBODY
    party["detouring"] = detour
    if goal is None or not len(members):
        return 0
    flock = world.flocks[int(party["flock"])]
    settings = flock.settings
    if party["flocking"] != settings.flocking or detour:
        settings = replace(settings, flocking=bool(party["flocking"]), influence=settings.influence and not detour)
    survey = Survey(world, members, settings)
    survey.flocking = bool(party["flocking"])
    course = survey.course(goal) if party["flocking"] else survey.course(goal, survey.cells, _SLACK)
    effort = _FIXED_EFFORT + course.search.effort + survey.cost.size // _CELLS_PER_EFFORT
    effort += _EFFORT_PER_UNIT * int(np.count_nonzero(units["alive"]))

    moved = party["spots"] == NOBODY or math.dist(course.end, (party["end_x"], party["end_y"])) > _GOAL_MOVED
    if not party["flocking"]:
        keep(world, row, "field", field_to_goal(course.search))
    elif moved or not only_if_better or _is_better(course.points, route_of(world.state.store, party["field"]), survey):
        field, gathering = field_along(
            course.points, survey.cost, survey.felt_danger, survey.cells, survey.margin + _BAND
        )
        keep(world, row, "field", field)
        effort += gathering
    if moved and not detour:
        lay_out_spots(world, row, members, course.end, course.points, survey.flies)
        world.flocks[flock.id] = replace(flock, end=course.end, reached=course.reached)
    return effort


def _circumstances(world: "World", row: int) -> float:
    """A number that changes when an enemy moves to another cell, or anybody is much hurt, comes or goes."""
    units, team = world.state.units, int(world.parties["team"][row])
    known, x, y = world.known_to(team)
    health = np.ceil(_HEALTH_STEPS * units["hp"] / world.fixtures.tables.kinds["hp"][units["kind"]])
    return float((health + (units["team"] != team) * (math.e * np.floor(x) + math.pi * np.floor(y)))[known].sum())


def _goal(world: "World", row: int) -> Cell | None:
    party = world.parties[row]
    tasks = world.flocks[int(party["flock"])].tasks
    if not tasks:
        return None
    if isinstance(tasks[0], Move):
        return tasks[0].to
    party["ordered_target"] = choose_prey(world, row, tasks[0])
    return None if party["ordered_target"] == NOBODY else _cell_of(world, party["team"], party["ordered_target"])


def choose_prey(world: "World", row: int, task: Attack) -> int:
    """The nearest of the task's targets that the team knows of and that the party can hit."""
    party, units = world.parties[row], world.state.units
    known, x, y = world.known_to(int(party["team"]))
    targets = np.array(task.targets, np.int64)
    hittable = (world.fixtures.tables.best[units["kind"][(units["party"] == row) & units["alive"]]] != NOBODY).any(
        axis=0
    )
    targets = targets[known[targets] & hittable[units["kind"][targets]] & (units["team"][targets] != party["team"])]
    if not len(targets):
        return NOBODY
    return int(targets[length(x[targets] - party["x"], y[targets] - party["y"]).argmin()])


def _cell_of(world: "World", team: int, unit: int) -> Cell:
    _, x, y = world.known_to(team)
    return int(x[unit]), int(y[unit])


def _is_better(new: Floats, old: Floats, survey: Survey) -> bool:
    def cost(points: Floats) -> float:
        x, y = points[1:].astype(np.int64).T
        return float((np.minimum(survey.cost[y, x], math.e) * length(*np.diff(points, axis=0).T)).sum())

    old = old[length(*(old - new[0]).T).argmin() :]
    (old_x, old_y), (new_x, new_y) = (points[:_SETTING_OFF][-1] - points[0] for points in (old, new))
    turn = abs(settled(math.atan2(old_y * new_x - old_x * new_y, old_x * new_x + old_y * new_y)))
    return cost(new) < (_WORTH_BENDING + (_WORTH_TURNING - _WORTH_BENDING) * min(turn / (math.pi / 2), 1)) * cost(old)
