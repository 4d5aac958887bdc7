"""Planning one party's way: its field, and the spots at its goal."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sandbox.content.terrain import Cell
from sandbox.tactics.fields import field_along, field_to_goal, route_of
from sandbox.tactics.search import Floats, Integers, search
from sandbox.world.orders import Attack, Move
from sandbox.world.records import NOBODY, TRAVELLING
from sandbox.world.store import keep
from sandbox.world.survey import Survey

if TYPE_CHECKING:
    from sandbox.world.world import World

_WORTH_CHANGING = 0.85
"""A route is given up only for one that costs less than this share of it, so that a flock does not dither."""
_BAND = 8.0
"""Cells beyond the flock's margin that its field covers."""
_SLACK = 6.0
"""The cost that a lone unit may stray from its cheapest way and still be on the field."""
_ZONE = 3.0
"""Cells outside the outermost spot at which a unit takes its own."""
_GOAL_MOVED = 2
_FIXED_EFFORT = 1500
"""Effort is counted in cells searched. This is what the rest of planning takes, as such cells."""
_CELLS_PER_EFFORT = 8
"""Cells of the map whose costs are computed in the time that it takes to search one."""


def plan(world: "World", row: int, only_if_better: bool = False) -> int:
    """Give a party a field to its goal, its prey or the foe that it cannot walk straight to. Returns the effort."""
    party, units = world.parties[row], world.units
    members = np.flatnonzero((units["party"] == row) & units["alive"])
    foes = units["foe"][members]
    detour = bool((party["cut_off"] or party["detouring"]) and (foes != NOBODY).any())
    party["lost"], party["cut_off"], party["planned"] = False, False, world.tick
    goal = _cell_of(world, party["team"], foes.max()) if detour else _goal(world, row)
    only_if_better &= not (detour or party["detouring"]) and party["field"] != NOBODY
    party["detouring"] = detour
    if goal is None or not len(members):
        return 0
    flock = world.flocks[int(party["flock"])]
    settings = flock.settings
    if party["together"] != settings.flocking or detour:
        settings = replace(settings, flocking=bool(party["together"]), influence=settings.influence and not detour)
    survey = Survey(world, members, settings)
    survey.together = bool(party["together"])
    course = survey.course(goal) if party["together"] else survey.course(goal, survey.cells, _SLACK)
    effort = _FIXED_EFFORT + course.search.effort + survey.cost.size // _CELLS_PER_EFFORT

    moved = party["spots"] == NOBODY or math.dist(course.end, (party["end_x"], party["end_y"])) > _GOAL_MOVED
    if not party["together"]:
        keep(world, row, "field", field_to_goal(course.search))
    elif moved or not only_if_better or _is_better(course.points, route_of(world.state.store, party["field"]), survey):
        field, gathering = field_along(
            course.points, survey.cost, survey.felt_danger, survey.cells, survey.margin + _BAND
        )
        keep(world, row, "field", field)
        effort += gathering
    if moved and not detour:
        _lay_out_spots(world, row, members, course.end, course.points, survey.flies)
        world.flocks[flock.id] = replace(flock, end=course.end, reached=course.reached)
    return effort


def _goal(world: "World", row: int) -> Cell | None:
    party = world.parties[row]
    tasks = world.flocks[int(party["flock"])].tasks
    if not tasks:
        return None
    if isinstance(tasks[0], Move):
        return tasks[0].to
    party["prey"] = choose_prey(world, row, tasks[0])
    return None if party["prey"] == NOBODY else _cell_of(world, party["team"], party["prey"])


def choose_prey(world: "World", row: int, task: Attack) -> int:
    """The nearest of the task's targets that the team knows of and that the party can hit."""
    party, units = world.parties[row], world.units
    known, x, y = world.known_to(int(party["team"]))
    targets = np.array(task.targets, np.int64)
    hittable = (world.fixtures.tables.best[units["kind"][(units["party"] == row) & units["alive"]]] != NOBODY).any(
        axis=0
    )
    targets = targets[known[targets] & hittable[units["kind"][targets]] & (units["team"][targets] != party["team"])]
    if not len(targets):
        return NOBODY
    return int(targets[np.hypot(x[targets] - party["x"], y[targets] - party["y"]).argmin()])


def _cell_of(world: "World", team: int, unit: int) -> Cell:
    _, x, y = world.known_to(team)
    return int(x[unit]), int(y[unit])


def _is_better(new: Floats, old: Floats, survey: Survey) -> bool:
    def cost(points: Floats) -> float:
        x, y = points[1:].astype(np.int64).T
        return float(np.sum(np.minimum(survey.cost[y, x], math.e) * np.hypot(*np.diff(points, axis=0).T)))

    return cost(new) < _WORTH_CHANGING * cost(old[((old - new[0]) ** 2).sum(axis=1).argmin() :])


def _lay_out_spots(world: "World", row: int, members: Integers, end: Cell, points: Floats, flies: bool) -> None:
    """The free cells nearest to the end by walking, and the zone about them in which units take one."""
    units, party, passable = world.units, world.parties[row], world.terrain.passable
    reach = math.ceil(2 * math.sqrt(len(members)) + 2 * _ZONE)
    while True:
        left, top = max(end[0] - reach, 0), max(end[1] - reach, 0)
        box = slice(top, end[1] + reach + 1), slice(left, end[0] + reach + 1)
        cost = np.where(passable[box] | flies, 1.0, np.inf)
        goal = np.array([(end[0] - left, end[1] - top)])
        found = search(cost, goal, goal, slack=reach, directed=False)
        walk = np.where(found.reached & (found.remaining <= reach), found.remaining, np.inf)
        whole = walk[np.isfinite(walk)].max() < reach - 2
        walk[_taken(world, row, left, top, walk.shape)] = np.inf
        nearest = np.argsort(walk, axis=None, kind="stable")[: len(members)]
        nearest = nearest[np.isfinite(walk.ravel()[nearest])]
        outermost = walk.ravel()[nearest].max(initial=0)
        if whole or (len(nearest) == len(members) and outermost + _ZONE <= reach):
            break
        reach *= 2
    y, x = np.divmod(nearest, walk.shape[1])
    spots = np.column_stack([x + left, y + top, np.zeros_like(x)]).ravel()
    keep(world, row, "zone", field_to_goal(found, left, top, outermost + _ZONE))
    keep(world, row, "spots", np.concatenate([[len(spots) + 1], spots], dtype=np.int32))
    approach = points[-1] - points[max(len(points) - 2 - int(outermost + _ZONE), 0)]
    party["approach_x"], party["approach_y"] = approach / (np.hypot(*approach) or 1)
    party["end_x"], party["end_y"] = end
    units["mode"][members] = TRAVELLING
    party["travelling"], party["resting"] = len(members), 0


def _taken(world: "World", row: int, left: int, top: int, shape: tuple[int, ...]) -> np.ndarray:
    """The cells of a box where other parties' units rest, or that are kept for them."""
    units, parties, store = world.units, world.parties, world.state.store
    friendly = units["team"] == parties["team"][row]
    staying = units["alive"] & (units["party"] != row) & (units["mode"] != TRAVELLING) & (friendly | ~units["mobile"])
    x, y, radius = units["spot_x"][staying], units["spot_y"][staying], units["radius"][staying]
    # A unit that is off its cell's centre, or wider than a cell, takes the neighbouring cells that it overlaps too.
    offsets = np.array([(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)])
    near = (x > left - 2) & (x < left + shape[1] + 2) & (y > top - 2) & (y < top + shape[0] + 2)
    points = np.column_stack([x[near], y[near]])[:, None]
    cells = np.floor(points).astype(np.int64) + offsets
    blocks = [cells[np.linalg.norm(cells + 0.5 - points, axis=2) < radius[near, None] + 0.5]]
    for other in np.flatnonzero(
        parties["moving"] & (parties["spots"] != NOBODY) & (parties["team"] == parties["team"][row])
    ):
        start = parties["spots"][other]
        if other != row:
            blocks.append(store[start + 1 : start + store[start]].reshape(-1, 3)[:, :2])
    columns, rows = (np.concatenate(blocks) - (left, top)).T
    inside = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    taken = np.zeros(shape, bool)
    taken[rows[inside], columns[inside]] = True
    return taken
