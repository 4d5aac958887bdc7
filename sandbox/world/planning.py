"""Planning one party's way: its field and the spots at its goal, or a detour to an enemy or back to its post."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.fields import field_along, field_to_goal, route_of, way_from
from sandbox.tactics.portable import length, settled
from sandbox.tactics.straightening import straighten
from sandbox.world.flocks import members_of
from sandbox.world.kernels.engagement import LEASH
from sandbox.world.orders import Move
from sandbox.world.records import CANNOT_REACH, HOME, NEVER, NOBODY, RETURNING, TICKS_PER_SECOND, Record
from sandbox.world.spots import lay_out_spots
from sandbox.world.store import keep
from sandbox.world.survey import Course, Survey
from sandbox.world.view import View

if TYPE_CHECKING:
    from sandbox.world.world import World

_WORTH_BENDING, _WORTH_TURNING = 0.98, 0.85
"""A route is given up only for one that costs less than this share of it: the first if it sets off the same way, and
the second if it turns by a right angle or more. So a flock does not dither."""
_SETTING_OFF = 10
"""Cells of a route that give its direction."""
_TURNING_BACK = 1.2
"""Radians by which a new route must differ to count as turning back."""
_PATIENCE = 20
"""Seconds that a flock waits for its way to clear, for each time that it has already turned back."""
_BAND = 8.0
"""Cells beyond the flock's margin that its field covers."""
_SLACK = 6.0
"""The cost that a lone unit may stray from its cheapest way and still be on the field."""
_GOAL_MOVED = 2
_HEALTH_STEPS = 5
_RETRY_TICKS = 5 * TICKS_PER_SECOND
"""For how long a party tries no straight line, or no detour, after one has failed."""
_FIXED_EFFORT = 6000
"""Effort is counted in cells searched. This is what the rest of planning takes, as such cells."""
_EFFORT_PER_UNIT = 8
"""For each unit that the team knows of, whose influence is spread."""
_CELLS_PER_EFFORT = 6
"""Cells of the map whose costs are computed in the time that it takes to search one."""


def plan(world: "World", row: int, only_if_better: bool = False) -> int:
    """Give a party a field to its goal, or to where it can strike its target. Returns the effort.

    With `only_if_better` it keeps its route unless something has changed and a new one costs clearly less.
    """
    party, members = world.parties[row], members_of(world, row)
    flock, waiting = world.flocks[int(party["flock"])], party["paused"] > party["planned"] > NEVER
    party["planned"], party["lost"] = world.tick, False
    if party["direct"]:
        party["direct"], party["obstructed"] = False, world.tick + _RETRY_TICKS
    if not (len(members) and flock.tasks):
        return 0
    seen = world.view(int(party["team"]))
    before, party["circumstances"] = party["circumstances"], _circumstances(world, seen)
    if only_if_better and party["circumstances"] == before and not waiting:
        return 0
    survey, task = Survey(world, members, flock.settings, seen), flock.tasks[0]
    starts, slack = (None, 0.0) if survey.flocking else (survey.cells, _SLACK)
    if isinstance(task, Move):
        course = survey.course(task.to, starts, slack)
    elif (goals := _places_to_attack_from(world, party, members, survey)) is None:
        return _FIXED_EFFORT
    else:
        course = survey.course_to_any(goals, starts, slack)
        if not course.reached:
            _give_up(world, party, [int(party["ordered_target"])])
            return _effort(course)
    world.state.units["routed"][members], party["sparing"] = world.tick, course.patch.survey.sparing

    end = course.end if isinstance(task, Move) else (party["goal_x"], party["goal_y"])
    moved = party["field"] == NOBODY or math.dist(end, (party["end_x"], party["end_y"])) > _GOAL_MOVED
    effort, patch = _effort(course), course.patch
    if only_if_better and not moved and not _takes(world, row, course):
        return effort
    if survey.flocking:
        band = survey.margin + _BAND
        field, gathering = field_along(course.points, patch.cost, patch.exposure, survey.cells, band, patch.corner)
        keep(world, row, "field", field)
        effort += gathering
    else:
        keep(world, row, "field", field_to_goal(course.found, patch.left, patch.top))
    party["obstacle"] = course.obstacle
    if moved:
        party["end_x"], party["end_y"] = end
        if isinstance(task, Move):
            lay_out_spots(world, row, members, course.end, course)
            world.flocks[flock.id] = replace(flock, end=course.end, reached=course.reached)
    return effort


def plan_detour(world: "World", row: int) -> int:
    """Give a party the way round a wall, to the enemy that it is cut off from or back to its spots."""
    party, units, members = world.parties[row], world.state.units, members_of(world, row)
    enemy, party["cut_off"] = int(party["cut_off"]), NOBODY
    members = members[~units["flying"][members]]
    if enemy == HOME:
        members = members[units["mode"][members] == RETURNING]
    if not len(members) or (enemy != HOME and not units["alive"][enemy]):
        return 0
    heedless = replace(world.flocks[int(party["flock"])].settings, influence=False, stance="passive")
    survey = Survey(world, members, heedless, world.view(int(party["team"])))
    if enemy == HOME:
        goals = np.column_stack([units["spot_x"][members], units["spot_y"][members]]).astype(np.int64)
    else:
        # The way is for those of the shortest range that have one. Others stop when they are near enough.
        places = (_firing_cells(world, survey, enemy, reach) for reach in _reaches(world, members, enemy))
        goals = next((cells for cells in places if len(cells)), np.zeros((0, 2), np.int64))
    course = survey.course_to_any(goals, survey.cells, _SLACK) if len(goals) else None
    too_far = course and party["ordered_target"] == NOBODY and len(course.points) > 2 * LEASH
    if course is None or (enemy != HOME and (too_far or not course.reached)):
        party["barred"], party["detour"], party["detour_to"] = world.tick + _RETRY_TICKS, NOBODY, NOBODY
        return _FIXED_EFFORT
    keep(world, row, "detour", field_to_goal(course.found, course.patch.left, course.patch.top))
    party["detour_to"], party["detoured"] = max(enemy, NOBODY), world.tick
    return _effort(course)


def route_of_party(world: "World", row: int) -> Floats:
    """The way that a party is following, as rows of (x, y). Of units that move alone, that of the middle one."""
    party, store = world.parties[row], world.state.store
    centre = np.array([party["x"], party["y"]])
    if party["direct"] and party["ordered_target"] != NOBODY:
        goal = np.array([party["goal_x"], party["goal_y"]])
        return np.linspace(centre, goal, int(np.abs(goal - centre).max()) + 2)
    if party["field"] == NOBODY:
        return np.zeros((0, 2))
    if len(route := route_of(store, party["field"])) or not len(members := members_of(world, row)):
        return route
    places = np.column_stack([world.state.units[axis][members] for axis in "xy"])
    return way_from(store, party["field"], *places[length(*(places - centre).T).argmin()])


def _effort(course: Course) -> int:
    spreading = _EFFORT_PER_UNIT * len(course.patch.survey.others.ids)
    return _FIXED_EFFORT + course.found.effort + course.patch.size // _CELLS_PER_EFFORT + spreading


def _circumstances(world: "World", seen: View) -> int:
    """A number that changes when an enemy moves to another cell, or anybody is much hurt, comes or goes."""
    health = np.ceil(_HEALTH_STEPS * seen.hp / world.figures.types["hp"][seen.kinds]).astype(np.int64)
    # The factors are primes, so that one change seldom cancels another.
    return int((health + seen.hostile * (1009 * seen.x.astype(np.int64) + 100_003 * seen.y.astype(np.int64))).sum())


def _reaches(world: "World", members: Integers, enemy: int) -> list[float]:
    """The ranges at which these units can hit an enemy, the shortest first."""
    kinds = world.state.units["kind"]
    return sorted({each for each in world.figures.matchups["reach"][kinds[members], kinds[enemy]].tolist() if each > 0})


def _firing_cells(world: "World", survey: Survey, enemy: int, reach: float, at: Floats | None = None) -> Integers:
    """The cells of the flock's own ground from which this range hits an enemy where it is, or `at` a point."""
    unit, regions = world.state.units[enemy], world.ground.regions
    x, y = (unit["x"], unit["y"]) if at is None else at
    # Under line of sight a wall may be in the way of any shot, so the flock makes for the enemy itself.
    reach = max(0.0 if world.rules.line_of_sight else reach - 0.5, 1.0) + unit["radius"]
    left, top = max(int(x - reach), 0), max(int(y - reach), 0)
    box = regions[top : int(y + reach) + 1, left : int(x + reach) + 1]
    cells = np.argwhere(survey.flies | (box == regions[survey.start[::-1]]))[:, ::-1] + (left, top)
    cells = cells[length(cells[:, 0] + 0.5 - x, cells[:, 1] + 0.5 - y) <= reach]
    unbuilt = cells[world.buildings.clearance[cells[:, 1], cells[:, 0]] > 0]
    return unbuilt if len(unbuilt) and not survey.flies else cells


def _places_to_attack_from(world: "World", party: Record, members: Integers, survey: Survey) -> Integers | None:
    """None if the ordered target is gone, or stands where it cannot be got at. Then so may others near it."""
    target, units = int(party["ordered_target"]), world.state.units
    if target == NOBODY or not units["alive"][target] or not (reaches := _reaches(world, members, target)):
        return None
    goal = np.array([party["goal_x"], party["goal_y"]])
    if len(cells := _firing_cells(world, survey, target, reaches[-1], goal)):
        return cells
    nearest = survey.nearest_reachable((int(goal[0]), int(goal[1])))
    in_range = length(*(goal - nearest - 0.5)) <= reaches[-1] + units["radius"][target]
    if in_range or survey.others.of([target]).velocity_x.any() or survey.others.of([target]).velocity_y.any():
        return np.array([nearest])
    near = survey.others.only(length(*(survey.others.positions - goal).T) < LEASH)
    places = zip(near.ids.tolist(), near.positions, strict=True)
    _give_up(
        world,
        party,
        [target, *(each for each, at in places if not len(_firing_cells(world, survey, each, reaches[-1] + 1, at)))],
    )
    return None


def _give_up(world: "World", party: Record, targets: list[int]) -> None:
    listed = world.state.lists[party["targets"] + 1 : party["targets"] + world.state.lists[party["targets"]]]
    listed[np.isin(listed >> 1, targets)] |= 1
    party["gave_up"], party["ordered_target"], party["reviewed"], party["field"] = CANNOT_REACH, NOBODY, NEVER, NOBODY


def _takes(world: "World", row: int, course: Course) -> bool:
    """Whether to change to a new route. A flock that has turned back before first waits for its way to clear."""
    party, patch, new, old = world.parties[row], course.patch, course.points, route_of_party(world, row)
    old = old[length(*(old - new[0]).T).argmin() :] if len(old) else old
    if not len(old) or not patch.holds(old).all():
        return True
    if not patch.survey.flocking:
        old = straighten(old.astype(np.int64) - patch.corner, patch.cost) + patch.corner

    def cost(points: Floats) -> float:
        x, y = (points[1:].astype(np.int64) - patch.corner).T
        return math.fsum(patch.cost[y, x] * length(*np.diff(points, axis=0).T))

    (old_x, old_y), (new_x, new_y) = (points[:_SETTING_OFF][-1] - points[0] for points in (old, new))
    turn = abs(settled(math.atan2(old_y * new_x - old_x * new_y, old_x * new_x + old_y * new_y)))
    if cost(new) >= (_WORTH_BENDING + (_WORTH_TURNING - _WORTH_BENDING) * min(turn / (math.pi / 2), 1)) * cost(old):
        return False
    if turn < _TURNING_BACK:
        return True
    if party["pauses"] >= _PATIENCE * party["reversals"]:
        party["reversals"], party["pauses"], party["paused"] = party["reversals"] + 1, 0, 0
        return True
    x, y = (old[:_SETTING_OFF].astype(np.int64) - patch.corner).T
    if patch.felt_danger[y, x].max() > 0.5:
        party["paused"], party["pauses"] = world.tick + 3 * TICKS_PER_SECOND // 2, party["pauses"] + 1
    return False
