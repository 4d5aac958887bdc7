"""Whether a level is fair: each seed is played twice, with the two teams changing sides in between.

A side is all that stays on the map: a team's starting places, buildings, orders, flag and goal. What changes sides is
its units that move, their settings, and its commander.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from sandbox.content.markers import marked_groups
from sandbox.content.placement import nearest_open_cell
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.scenario_checks import checked_scenario
from sandbox.lab.intervals import CONFIDENCE, Estimate, mean
from sandbox.lab.running import Result
from sandbox.tactics.errors import SandboxError

MIN_SEEDS = 6
"""With fewer, even one side winning every game could be chance."""
_UNEVEN = 0.9
"""The share of wins above which an army wins from anywhere, and so shows little about the level."""
Value = TypeVar("Value")


@dataclass(frozen=True)
class Fairness:
    fair: bool | None
    """None if too few games were decided to tell."""
    wins_by_side: dict[int, int]
    """A side has the number of the team that the scenario puts there."""
    wins_by_team: dict[int, int]
    first_side: Estimate
    """The first side's share of the games that were won: the mean over seeds."""
    p: float
    """The chance that a fair level would lean as far: a sign test over the seeds."""
    verdict: str


def contest_on(scenario: Scenario) -> Scenario:
    """A bare map's first game is lopsided on purpose. This puts its army at both starts, with nothing between."""
    terrain = scenario.terrain
    if scenario.source or len(scenario.groups) < 2 or marked_groups(terrain, scenario.roster):
        return scenario
    army, camp, *_ = scenario.groups
    starts = [cell for start in terrain.starts[:2] if (cell := nearest_open_cell(terrain.passable, start))]
    places = starts if len(starts) == 2 else [army.at, camp.at]
    groups = tuple(Group(f"team {team}", team, at, army.units) for team, at in enumerate(places))
    return replace(scenario, groups=groups, orders=(), victory=None, commanders=())


def both_ways(scenario: Scenario) -> tuple[Scenario, Scenario]:
    """The scenario, and the same with the sides changed. If nobody would move, each army is sent at the other."""
    teams = two_teams(scenario)
    movers = {
        team: [group for group in scenario.groups if group.team == team and _army(scenario, group)] for team in teams
    }
    if not all(movers.values()):
        raise SandboxError("to change sides, both teams need units that move")
    other = dict(zip(teams, reversed(teams), strict=True))
    if not (scenario.orders or scenario.commanders):
        orders = [
            ScriptedOrder(max(group.time, target.time), group.name, attack=target.name, queue=True)
            for team in teams
            for group in movers[team]
            for target in movers[other[team]]
        ]
        scenario = replace(scenario, orders=tuple(orders))
    moved = {new.name: new for team in teams for new in _occupied(scenario, movers[team], movers[other[team]])}
    groups = tuple(moved.get(group.name, group) for group in scenario.groups)
    commanders = tuple(replace(spec, team=other.get(spec.team, spec.team)) for spec in scenario.commanders)
    swapped = replace(scenario, groups=groups, commanders=commanders)
    return scenario, checked_scenario(swapped if scenario.victory else _renumbered(swapped, other))


def _renumbered(scenario: Scenario, other: Mapping[int, int]) -> Scenario:
    """Each army takes its own team's number, and its units' ids, along. Two equal armies then play a new game."""
    groups = [replace(group, team=other[group.team]) for group in scenario.groups]
    waiting = {team: iter([group for group in groups if group.team == team]) for team in other}
    turns = [group.team for group in scenario.groups]
    if Counter(turns) == Counter(group.team for group in groups):
        groups = [next(waiting[team]) for team in turns]
    flags = tuple(replace(flag, team=other.get(flag.team, flag.team)) for flag in scenario.flags)
    commanders = tuple(replace(spec, team=other.get(spec.team, spec.team)) for spec in scenario.commanders)
    return replace(scenario, groups=tuple(groups), flags=flags, commanders=commanders)


def by_team(scenario: Scenario, result: Result) -> Result:
    """The result of a game with the sides changed, with each army under its own number.

    A `[victory]` is team 0's, so where there is one, the game was played with the sides' numbers.
    """
    if not scenario.victory:
        return result
    teams = two_teams(scenario)
    other = dict(zip(teams, reversed(teams), strict=True))

    def turned(figures: Mapping[int, Value]) -> dict[int, Value]:
        return dict(sorted((other[team], figure) for team, figure in figures.items()))

    changes: dict[str, Any] = {name: turned(getattr(result, name)) for name in ("survivors", "hp", "score")}
    reason = result.reason
    for team in teams:
        reason = reason.replace(f"team {team}", f"side {team}")
    return replace(result, winner=None if result.winner is None else other[result.winner], reason=reason, **changes)


def judge(teams: Sequence[int], winners: Sequence[tuple[int | None, int | None]]) -> Fairness:
    """`winners` has the winning team of each seed's two games: as the scenario has them, and with sides changed."""
    from scipy.stats import binomtest

    first, second = teams
    other: dict[int | None, int | None] = {first: second, second: first, None: None}
    sides = [(straight, other[swapped]) for straight, swapped in winners]
    by_side, by_army = ({team: sum(pair.count(team) for pair in pairs) for team in teams} for pairs in (sides, winners))
    # A seed's two games share their luck, so the test counts seeds. Those that each side won once say nothing.
    leads = np.sign([pair.count(first) - pair.count(second) for pair in sides])
    p = float(binomtest(int((leads > 0).sum()), int((leads != 0).sum())).pvalue) if leads.any() else 1.0
    decided = sum(by_side.values())
    if not decided:
        return Fairness(None, by_side, by_army, Estimate(np.nan), p, "No game was won, so there is no telling.")
    shares = [pair.count(first) / (2 - pair.count(None)) for pair in sides if pair != (None, None)]
    estimate = Estimate(*np.clip(mean(shares), 0, 1).tolist())
    tally = f"side {first} won {by_side[first]:,} and side {second} won {by_side[second]:,} of {2 * len(sides):,} games"
    if estimate.low < estimate.high:
        tally += f", which puts side {first}'s chance at {estimate.low:.0%} to {estimate.high:.0%} (95% interval)"
    if p < 1 - CONFIDENCE:
        fair, verdict = False, f"Not fair: it favours side {max(teams, key=by_side.__getitem__)}. In all, {tally}."
    elif len(shares) < MIN_SEEDS:
        fair, verdict = None, f"Too few games to tell whether it is fair; try --games 30. So far {tally}."
    else:
        fair, verdict = True, f"Fair, as far as these games show: {tally}."
        if by_army[stronger := max(teams, key=by_army.__getitem__)] >= _UNEVEN * decided:
            verdict += f" But team {stronger} wins from either side, which could hide a bias; try even armies."
    return Fairness(fair, by_side, by_army, estimate, p, verdict)


def two_teams(scenario: Scenario) -> list[int]:
    if len(teams := sorted({group.team for group in scenario.groups})) != 2:
        raise SandboxError(f"to change sides there must be two teams, and this game has {len(teams)}")
    return teams


def _army(scenario: Scenario, group: Group) -> Counter[str]:
    return +Counter({name: count for name, count in group.units.items() if scenario.roster[name].speed > 0})


def _occupied(scenario: Scenario, places: list[Group], visitors: list[Group]) -> list[Group]:
    """The groups of one side, with the other side's army in them: group for group, if there are as many."""
    armies = [_army(scenario, group) for group in visitors]
    if len(places) != len(visitors):
        line = [name for army in armies for name in army.elements()]
        armies = [Counter(line[place :: len(places)]) for place in range(len(places))]
        visitors = visitors[:1] * len(places)
    return [
        replace(
            place,
            units=dict(army + (Counter(place.units) - _army(scenario, place))),
            settings=visitor.settings,
            health=visitor.health,
        )
        for place, visitor, army in zip(places, visitors, armies, strict=True)
    ]
