"""When a game is over, and who has won it."""

from dataclasses import dataclass

import numpy as np

from sandbox.content.scenario import Scenario, Victory
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Integers
from sandbox.tactics.portable import length
from sandbox.tactics.regions import nearest_in_region
from sandbox.tactics.search import search
from sandbox.world.orders import Place
from sandbox.world.records import NOBODY
from sandbox.world.spots import arrival_radius
from sandbox.world.world import World


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    reason: str
    seconds: float


def have_arrived(world: World, units: Integers, goal: Cell) -> bool:
    """Whether there are any of these units, and all are within `arrival_radius` of the goal: by foot, if they walk."""
    x, y, radius = world.units["x"][units], world.units["y"][units], arrival_radius(len(units))
    if not len(units) or length(x - goal[0] - 0.5, y - goal[1] - 0.5).max() > radius:
        return False
    cells = np.column_stack([x, y])[~world.units["flying"][units]].astype(np.int64)
    if not len(cells):
        return True
    regions = world.fixtures.tables.regions
    if not regions[goal[1], goal[0]]:
        goal = nearest_in_region(regions, regions[cells[0, 1], cells[0, 0]], goal)
    found = search(np.where(world.terrain.passable, 1.0, np.inf), np.array([goal]), cells)
    return bool(found.remaining[cells[:, 1], cells[:, 0]].max() <= radius)


def leader(world: World) -> int | None:
    """The team that has captured more flags than any other, if one has."""
    return int(world.score.argmax()) if (world.score == world.score.max()).sum() == 1 else None


def base(world: World, team: int) -> Place | None:
    """A team's first group, for as long as any of it stands. In a game with an income, its recruits appear there."""
    for index, group in enumerate(world.groups):
        if group.team == team:
            return group if world.units["alive"][world.units["group"] == index].any() else None
    return None


def judge_aim(scenario: Scenario, world: World) -> Outcome | None:
    """The outcome, if the score or the goal is reached."""
    aim = scenario.victory
    if aim is None:
        return None
    if aim.score is not None and world.score.max() >= aim.score:
        return Outcome(int(world.score.argmax()), "the score is reached", world.seconds)
    if aim.reach is not None and have_arrived(world, _travellers(scenario, world, aim.reach), aim.reach):
        return Outcome(0, "the goal is reached", world.seconds)
    return None


def judge_survivors(scenario: Scenario, world: World) -> Outcome | None:
    """The outcome, if it follows from who is alive and who is still to come. Nothing else may count here."""
    survivors, aim = world.survivors(), scenario.victory
    coming = [group for group in scenario.groups if group.every or group.time > world.seconds]
    standing = {team for team, count in survivors.items() if count or scenario.rules.respawn_seconds}
    standing |= {group.team for group in coming}
    last = next(iter(standing)) if len(standing) == 1 else None

    def outcome(winner: int | None, reason: str) -> Outcome:
        return Outcome(winner, reason, world.seconds)

    if aim is None:
        over = len(standing) < 2 <= len(set(survivors) | standing)
        return outcome(last, "no enemy is left" if standing else "no units are left") if over else None
    if aim.destroy:
        placed = {order.name.casefold() for order in world.groups}
        if all(name.casefold() in placed and not len(world.group(name)) for name in aim.destroy):
            return outcome(0, "the target is destroyed")
    if 0 not in standing:
        return outcome(last, "team 0 has no units left")
    if scenario.rules.income and 0 in survivors and base(world, 0) is None:
        return outcome(max(standing) if len(standing) == 2 else None, "team 0's base has fallen")
    if scenario.rules.respawn_seconds or scenario.rules.income or coming:
        return None
    hopeless = _why_hopeless(aim, world)
    return outcome(None, hopeless) if hopeless else None


def _travellers(scenario: Scenario, world: World, goal: Cell) -> Integers:
    """Who must arrive: team 0's groups that the scenario sends to the goal or, failing those, all that can move."""
    own = world.living(0)
    own = own[world.units["mobile"][own]]
    sent = {order.group for order in scenario.orders if order.to == goal}
    chosen = own[np.array([group.name in sent for group in world.groups], bool)[world.units["group"][own]]]
    return chosen if len(chosen) else own


def _why_hopeless(aim: Victory, world: World) -> str:
    """Why the units that are left can never meet the aim; empty if they may."""
    units, tables = world.units, world.fixtures.tables
    if aim.reach is not None:
        own = world.living(0)
        own = own[units["mobile"][own]]
        if not len(own):
            return "team 0 has no units left that can move"
        region = tables.regions[aim.reach[1], aim.reach[0]]
        connected = tables.regions[units["y"][own].astype(int), units["x"][own].astype(int)] == region
        if region and not (connected | units["flying"][own]).any():
            return "team 0 has no way to the goal"
    for name in aim.destroy:
        targets = world.group(name)
        if len(targets):
            hunters = units["kind"][units["alive"] & (units["team"] != units["team"][targets[0]])]
            if (tables.best[hunters].max(axis=0, initial=NOBODY)[units["kind"][targets]] == NOBODY).any():
                return f"nobody is left who can hit all of '{name}'"
    return ""
