"""What to build next, and what there is to spend. Both are read from the world, so a rewound game needs no records."""

import math
from dataclasses import replace

import numpy as np

from sandbox.advisers.counters.adviser import Counters, Proposal
from sandbox.advisers.counters.figures import costs, spoken, to_counts, to_group
from sandbox.content.placement import free_cells_near
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import PAPER_GROUP
from sandbox.tactics.selection import Limits
from sandbox.tactics.som import apportion
from sandbox.world.orders import Place
from sandbox.world.victory import base
from sandbox.world.world import World

REINFORCEMENTS = "reinforcements"
"""The name of every group that is paid for."""
FALLEN_WEIGHT = 0.2
"""A dead enemy says something about what the enemy builds, but less than a living one."""
LOOK_AHEAD = 0.4
"""Recruits are chosen as if the army were to grow by at least this share. One more unit changes too little to judge."""


def seen_so_far(world: World, team: int) -> Floats:
    """The share of each type among the enemies that `team` has met. Buildings count only if it has met nothing else."""
    units = world.units
    weights = (np.isin(np.arange(len(units)), world.view(team).ids) + FALLEN_WEIGHT * (units["hp"] <= 0)) * (
        units["team"] != team
    )
    if weights[units["mobile"]].any():
        weights *= units["mobile"]
    return np.bincount(units["kind"], weights, len(world.roster.units)) / (weights.sum() or 1)


def build_next(counters: Counters, world: World, team: int, budget: float | None, level: int) -> Proposal | None:
    """What best adds to the team's army against the enemies that it has met, or None if it has met none.

    With no budget, it is ten against ten of the enemy's mix.
    """
    if not (seen := seen_so_far(world, team)).any():
        return None
    names, prices, known = counters.roster.names, costs(counters.roster), world.view(team)
    if budget is None:
        return counters.propose(to_group(names, apportion(seen, PAPER_GROUP)), tech_level=level)
    armies, price = known.only(world.units["mobile"][known.ids]), float(seen @ prices)
    own = np.bincount(armies.kinds[~armies.hostile], minlength=len(names))
    # The enemy is taken to be as rich as we will be, since the choice matters most in an even fight.
    worth = float(own @ prices)
    spent = max(budget, LOOK_AHEAD * worth, PAPER_GROUP * price - worth)
    size = int(np.clip(round((worth + spent) / price) if price else 0, PAPER_GROUP, MAX_UNITS))
    enemy = to_group(names, apportion(seen, size))
    ideal = counters.propose(enemy, budget=spent, tech_level=level, beside=to_group(names, own))
    wanted = to_counts(counters.roster, ideal.group)
    mainstay = (wanted * prices).argmax()
    bought = Limits(wanted, prices, MAX_UNITS, budget).fill(wanted[None])[0] * (prices[mainstay] <= budget)
    reason = ideal.reason if bought.any() or not wanted.any() else f"Save up for {spoken(ideal.group)}."
    return replace(ideal, group=to_group(names, bought), cost=float(bought @ prices), reason=reason)


def funds(world: World, team: int) -> float:
    """The first pay comes at the start. A team without a base has nothing."""
    if not world.rules.income or base(world, team) is None:
        return 0.0
    bought = [group.units for group in world.groups if group.team == team and group.name == REINFORCEMENTS]
    spent = sum(to_counts(world.roster, units) @ costs(world.roster) for units in bought)
    return max(0.0, world.rules.income * (1 + world.seconds // world.rules.income_seconds) - float(spent))


def recruit(world: World, team: int, group: dict[str, int]) -> Place:
    """The order that buys a group, which appears at the team's base."""
    home, price = base(world, team), to_counts(world.roster, group) @ costs(world.roster)
    if home is None:
        raise SandboxError("the base has fallen, so nobody can be recruited")
    if price > (money := funds(world, team)) and not math.isclose(price, money):
        raise SandboxError(f"that costs {price:g}, and the funds are {money:g}")
    return Place(team, home.at, group, REINFORCEMENTS, {"sew": sum(group.values())}, home.facing)


def as_many_as_fit(world: World, home: Place, group: dict[str, int]) -> dict[str, int]:
    """The group, or as much of its mix as leaves half the ground free, so that the armies can still move."""
    wanted, living = to_counts(world.roster, group), len(world.living())
    total = min(int(wanted.sum()) + living, MAX_UNITS)
    room = len(free_cells_near(world.terrain.passable, None, home.at, 2 * total)) // 2 - living
    if room >= wanted.sum():
        return group
    return to_group(world.roster.names, apportion(wanted / wanted.sum(), room)) if room > 0 else {}
