"""When a game is over, and who has won it."""

from dataclasses import dataclass
from functools import partial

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
    losses: int = 0
    """Units that team 0 has lost."""
    stars: int = 0
    """One if team 0 has won, and one more for each of the aim's `star_losses` and `star_seconds` that it has met."""


def losses(world: World) -> int:
    """How many of team 0's units, buildings included, are dead or removed. One that has respawned does not count."""
    return int(np.count_nonzero((world.units["team"] == 0) & ~world.units["alive"]))


def stars_for(aim: Victory | None, lost: int = 0, seconds: float = 0.0) -> int:
    """The stars for a win at this cost. With no cost given, the most that the aim offers."""
    marks = ((lost, aim.star_losses), (seconds, aim.star_seconds)) if aim else ()
    return 1 + sum(limit is not None and figure <= limit for figure, limit in marks)


def _outcome(scenario: Scenario, world: World, winner: int | None, reason: str) -> Outcome:
    lost = losses(world)
    stars = stars_for(scenario.victory, lost, world.seconds) if winner == 0 else 0
    return Outcome(winner, reason, world.seconds, lost, stars)


def have_arrived(world: World, units: Integers, goal: Cell) -> bool:
    """Whether there are any of these units, and all are within `arrival_radius` of the goal: by foot, if they walk."""
    x, y, radius = world.units["x"][units], world.units["y"][units], arrival_radius(len(units))
    if not len(units) or length(x - goal[0] - 0.5, y - goal[1] - 0.5).max() > radius:
        return False
    cells = np.column_stack([x, y])[~world.units["flying"][units]].astype(np.int64)
    if not len(cells):
        return True
    regions = world.ground.regions
    if not regions[goal[1], goal[0]]:
        goal = nearest_in_region(regions, regions[cells[0, 1], cells[0, 0]], goal)
    # No walk that is short enough leaves this box.
    corner, end = np.maximum(np.subtract(goal, 2 * int(radius) + 2), 0), np.add(goal, 2 * int(radius) + 3)
    cells -= corner
    box = world.terrain.passable[corner[1] : end[1], corner[0] : end[0]]
    if not ((cells >= 0) & (cells < box.shape[::-1])).all():
        return False
    found = search(np.where(box, 1.0, np.inf), np.array([goal - corner]), cells)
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
    """The outcome, if the limit on losses is passed, or else the score or the goal is reached."""
    aim = scenario.victory
    if aim is None:
        return None
    if aim.max_losses is not None and losses(world) > aim.max_losses:
        enemies = [team for team, count in world.survivors().items() if team and count]
        return _outcome(scenario, world, enemies[0] if len(enemies) == 1 else None, "team 0 has lost too many units")
    if aim.score is not None and world.score.max() >= aim.score:
        return _outcome(scenario, world, int(world.score.argmax()), "the score is reached")
    if aim.reach is not None and have_arrived(world, travellers(scenario, world, aim.reach), aim.reach):
        return _outcome(scenario, world, 0, "the goal is reached")
    return None


def judge_time_up(scenario: Scenario, world: World) -> Outcome:
    """The outcome of a game that nothing has decided by the end of its time."""
    if scenario.victory and scenario.victory.hold:
        return _outcome(scenario, world, 0, "team 0 has held out")
    return _outcome(scenario, world, leader(world), "time is up")


def judge_survivors(scenario: Scenario, world: World) -> Outcome | None:
    """The outcome, if it follows from who is alive and who is still to come. Nothing else may count here."""
    survivors, aim, now = world.survivors(), scenario.victory, world.seconds
    coming = [group for group in scenario.groups if group.every or group.time > now]
    standing = {team for team, count in survivors.items() if count or scenario.rules.respawn_seconds}
    standing |= {group.team for group in coming}
    last = next(iter(standing)) if len(standing) == 1 else None
    outcome = partial(_outcome, scenario, world)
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
    if aim.hold and standing == {0} and len(survivors) > 1:
        return outcome(0, "no enemy is left")
    if scenario.rules.respawn_seconds or scenario.rules.income or coming:
        return None
    hopeless = _why_hopeless(aim, world)
    return outcome(None, hopeless) if hopeless else None


def travellers(scenario: Scenario, world: World, goal: Cell) -> Integers:
    """Who must arrive: team 0's groups that the scenario sends to the goal or, failing those, all that can move."""
    own = world.living(0)
    own = own[world.units["mobile"][own]]
    sent = {order.group for order in scenario.orders if order.to == goal}
    chosen = own[np.array([group.name in sent for group in world.groups], bool)[world.units["group"][own]]]
    return chosen if len(chosen) else own


def _why_hopeless(aim: Victory, world: World) -> str:
    """Why the units that are left can never meet the aim; empty if they may."""
    units, regions = world.units, world.ground.regions
    if aim.reach is not None:
        own = world.living(0)
        own = own[units["mobile"][own]]
        if not len(own):
            return "team 0 has no units left that can move"
        region = regions[aim.reach[1], aim.reach[0]]
        connected = regions[units["y"][own].astype(int), units["x"][own].astype(int)] == region
        if region and not (connected | units["flying"][own]).any():
            return "team 0 has no way to the goal"
    for name in aim.destroy:
        targets = world.group(name)
        if len(targets):
            hunters = units["kind"][units["alive"] & (units["team"] != units["team"][targets[0]])]
            if (world.figures.best_weapon[hunters].max(axis=0, initial=NOBODY)[units["kind"][targets]] == NOBODY).any():
                return f"nobody is left who can hit all of '{name}'"
    return ""
