"""A roster's balance: every type against every other at equal cost, and what a player who knew that would buy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.battles import battle_scenario
from sandbox.content.roster import Roster
from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.game import Game

BATTLES = 4
MAX_BATTLES = 1000
TYPICAL_ARMY = 12
"""Each side spends about what this many units of the median price cost."""
MIN_ARMY, MAX_ARMY = 3, 400
"""Units a side. The budget rises to buy the least of a dear type, unless that would buy too many of the cheap one."""
NOISE = 0.02
"""A difference in outcome that is too small to prefer one type to another."""
_BUDGET_SPREAD = 0.3
_UNEVEN = 1.1
_TEXT = "Playing every type against every other"

Player = Callable[[Callable[..., float], list[tuple[Any, ...]]], Iterable[float]]
"""(function, calls) -> `function(*call)` for each call, in order."""


@dataclass(frozen=True, eq=False)
class Balance:
    types: tuple[str, ...]
    table: Floats
    """[row, column], from -1 to 1: the share of its HP that the row's army has left, less the column's."""
    counts: Integers
    """[row, column]: how many of the row's type fought the column's."""
    mix: Floats
    """How often to buy each type, so that no choice of the enemy's wins on average."""
    never_worth_buying: tuple[str, ...]
    """Whatever the enemy buys, the money is at least as well spent on other types."""
    notices: tuple[str, ...]


def measure_balance(
    roster: Roster, battles: int = BATTLES, seed: int = 0, watch: Watcher = unwatched, each: Player | None = None
) -> Balance:
    """Play `battles` battles on open ground for each pair of types. `each` may share them among processes."""
    battles, seed = check.whole("battles", battles, 1, MAX_BATTLES), check.seed(seed)
    kinds, prices, notices = _entrants(roster)
    names, pairs = [roster.names[kind] for kind in kinds], list(combinations(range(len(kinds)), 2))
    counts, budget = np.zeros((len(kinds), len(kinds)), np.int64), TYPICAL_ARMY * float(np.median(prices))
    for a, b in pairs:
        counts[a, b], counts[b, a] = equal_armies(prices[a], prices[b], budget)
        if max(spent := (counts[a, b] * prices[a], counts[b, a] * prices[b])) > _UNEVEN * min(spent):
            notices.append(f"{names[a]} and {names[b]} are too far apart in price to meet at equal cost.")
    can_hit = figures.can_hit(roster)[np.ix_(kinds, kinds)]
    played = [(a, b, number) for a, b in pairs if can_hit[a, b] or can_hit[b, a] for number in range(battles)]
    calls = [
        ({names[a]: int(counts[a, b])}, {names[b]: int(counts[b, a])}, seed + number, number % 2 == 1)
        for a, b, number in played
    ]
    table = np.zeros(counts.shape)
    for done, outcome in enumerate((each or _one_by_one)(partial(_outcome, roster), calls)):
        table[played[done][:2]] += outcome / battles
        watch(_TEXT, (done + 1) / len(calls))
    table = table.clip(-1, 1) - table.clip(-1, 1).T
    mix = unexploitable_mix(table)
    useless = tuple(name for row, name in enumerate(names) if not mix[row] and is_dominated(table, row))
    return Balance(tuple(names), table, counts, mix, useless, tuple(notices))


def equal_armies(price: float, other_price: float, budget: float) -> tuple[int, int]:
    """Two counts whose costs are as nearly equal as can be, and near the budget.

    >>> equal_armies(60, 135, 900), equal_armies(100, 1, 50)
    ((18, 8), (3, 300))
    """
    dear, cheap = max(price, other_price), min(price, other_price)
    aim = max(min(max(budget / dear, MIN_ARMY), MAX_ARMY * cheap / dear), 1)
    least = max(round(aim * (1 - _BUDGET_SPREAD)), min(MIN_ARMY, int(aim)))
    few = np.arange(least, max(int(aim * (1 + _BUDGET_SPREAD)), least + 2) + 1)
    many = np.minimum(np.round(few * dear / cheap), MAX_ARMY)
    best = np.lexsort((np.abs(few - aim), np.abs(many * cheap / (few * dear) - 1).round(2)))[0]
    pair = int(few[best]), int(many[best])
    return pair if price >= other_price else pair[::-1]


def unexploitable_mix(table: Floats) -> Floats:
    """The mix of rows whose worst outcome, over all columns, is best: the equilibrium of a zero-sum game.

    >>> unexploitable_mix(np.array([[0, -1, 1], [1, 0, -0.5], [-1, 0.5, 0]])).round(3)
    array([0.2, 0.4, 0.4])
    """
    from scipy.optimize import linprog

    # The unknowns are the shares, and then the worst outcome, which is to be as high as it can be.
    rows, columns = table.shape
    solved = linprog(
        [0] * rows + [-1],
        A_ub=np.column_stack([-table.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    shares = np.where(solved.x[:rows] > 1e-9, solved.x[:rows], 0)
    return shares / shares.sum()


def is_dominated(table: Floats, row: int) -> bool:
    """Whether some mix of the other rows does as well against every column, and clearly better on the whole."""
    from scipy.optimize import linprog

    others = np.delete(table, row, axis=0)
    solved = linprog(-others.mean(axis=1), -others.T, NOISE - table[row], np.ones((1, len(others))), [1])
    return bool(solved.success and -solved.fun > table[row].mean() + NOISE)


def _entrants(roster: Roster) -> tuple[list[int], Floats, list[str]]:
    """The types that take part, their prices, and what the user should know of that choice."""
    fighters, prices, notices = figures.fighters(roster), figures.costs(roster), []

    def leave_out(these: Any, reason: str) -> None:
        if these.any():
            notices.append(f"Left out, as {reason}: {', '.join(np.array(roster.names)[these])}.")

    leave_out(~fighters, "they do not both move and attack")
    if prices[fighters].any():
        leave_out(fighters & (prices == 0), "they have no cost")
        fighters = fighters & (prices > 0)
    else:
        prices = np.ones(len(prices))
        notices.append("The roster gives no costs, so the types meet in equal numbers.")
    if fighters.sum() < 2:
        raise SandboxError("balance needs at least two unit types that move, attack and have a cost")
    return np.flatnonzero(fighters).tolist(), prices[fighters], notices


def _one_by_one(function: Callable[..., float], calls: list[tuple[Any, ...]]) -> Iterable[float]:
    return (function(*call) for call in calls)


def _outcome(roster: Roster, ours: dict[str, int], theirs: dict[str, int], seed: int, swapped: bool) -> float:
    if swapped:
        return -_outcome(roster, theirs, ours, seed, False)
    game = Game(battle_scenario(roster, ours, theirs, seed), seed)
    before = _health(game)
    game.play()
    left = _health(game) / before
    return float(left[0] - left[1])


def _health(game: Game) -> Floats:
    """Each side's HP in all."""
    units = game.world.units[game.world.living()]
    return np.bincount(units["team"], units["hp"], 2).astype(float)
