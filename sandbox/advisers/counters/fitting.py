"""Fitting the battle objective to battles: first between random groups, then with the groups that it would choose."""

import math
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.battles import Result, fight
from sandbox.advisers.counters.training import random_mix
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.battle_objective import (
    LARGEST_MATCH,
    LARGEST_SIDE,
    LEAST_HEALTH,
    UNCALIBRATED,
    BattleObjective,
    familiar,
)
from sandbox.tactics.lanchester import Matchups
from sandbox.tactics.network import Network
from sandbox.tactics.objectives import PAPER_GROUP
from sandbox.tactics.progress import Watcher
from sandbox.tactics.selection import Limits, choose
from sandbox.tactics.som import apportion, random_mixes

ROUNDS = (0.4, 0.6, 0.8, 1.0)
"""The share of the battles fought before each fit."""
OWN_CHOICE = 0.7
"""After the first fit, the share of battles in which the net picks our side, and so finds where it was too hopeful."""
WOUNDED = 0.25
"""The share of sides that start hurt."""
HIDDEN = (64, 32)
SHARES_DECAY, VERDICT_DECAY = 0.08, 0.3
"""The two nets' penalties on large weights."""
EPOCHS = 60
NETS = 3
"""The last fit is the mean of so many. The search for the best group would find the quirks of any one."""
TYPES_A_SIDE = (1, 2, 2, 3, 4, 9)
"""The most types in a random group, each as likely."""
ANY_TYPE = 0.3
"""The share of random groups that may hold types that are never recruited, such as buildings."""
BUILDINGS = 0.07
"""The share of enemies that are buildings alone, which players often ask about."""
BY_STRENGTH = 0.4
"""The share of battles whose sides are matched by Lanchester's square law."""
UNEVEN = (0.0, 0.3, 0.3, 1.0)
"""Standard deviations of the logarithm of our numbers about those of a match, each as likely."""
USUAL_ENEMY = 35
"""The most units in most enemies."""
LARGE = 0.08
"""The share of enemies that are larger. Those battles are slow, but only they show that rear ranks cannot strike."""
PRICE_SPREAD = 0.25
FREE_CHOICE = 0.6
"""The share of the net's own choices that are as a player would ask: of any type, and at equal cost."""


@dataclass(frozen=True, eq=False)
class Battle:
    ours: Floats
    theirs: Floats
    health: tuple[float, float]
    result: Result


def fit_objective(roster: Roster, battles: int, seed: int, watch: Watcher) -> BattleObjective:
    random, matchups = np.random.default_rng(seed), figures.matchups(roster)
    fought: list[Battle] = []
    objective, calibration = None, UNCALIBRATED
    for share in ROUNDS:
        fitted = len(fought)
        while len(fought) < share * battles:
            watch("Fighting practice battles", len(fought) / battles)
            fought.append(practise(roster, random, objective if random.random() < OWN_CHOICE else None))
        if objective:
            calibration = calibrate(objective, fought[fitted:])
        objective = replace(fit(matchups, fought, seed, NETS if share == ROUNDS[-1] else 1), calibration=calibration)
    assert objective
    return objective


def practise(roster: Roster, random: np.random.Generator, chooser: BattleObjective | None) -> Battle:
    health = np.where(random.random(2) < WOUNDED, random.uniform(LEAST_HEALTH, 1, 2), 1.0).tolist()
    while any(map(_is_test_enemy, sides := _pairing(roster, random, health, chooser))):
        pass
    us, them = (figures.to_group(roster.names, side) for side in sides)
    return Battle(*sides, tuple(health), fight(roster, us, them, int(random.integers(2**31, 2**32)), tuple(health)))


def fit(matchups: Matchups, battles: list[Battle], seed: int, nets: int) -> BattleObjective:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.preprocessing import StandardScaler

    ours, theirs, health, kept, won = _from_both_sides(battles)
    scaler, half = StandardScaler(), len(battles)
    inputs = scaler.fit_transform(matchups.inputs(*familiar(ours[:half], theirs[:half]), health[:, :half]))
    shape = {"hidden_layer_sizes": HIDDEN, "max_iter": EPOCHS, "n_iter_no_change": EPOCHS}

    def fitted(kind: Any, decay: float, answers: Floats | Mask) -> Network:
        starts = (kind(alpha=decay, random_state=seed + number, **shape) for number in range(nets))
        return Network.mean_of([Network.from_fitted(each.fit(inputs, answers), scaler) for each in starts])

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        shares, verdict = fitted(MLPRegressor, SHARES_DECAY, kept), fitted(MLPClassifier, VERDICT_DECAY, won)
    return BattleObjective(matchups, shares, verdict, UNCALIBRATED)


def calibrate(objective: BattleObjective, unseen: list[Battle]) -> Floats:
    """Learn how often each answer of the nets ends in a win, from battles that they were not fitted to."""
    from sklearn.linear_model import LogisticRegression

    ours, theirs, health, _, won = _from_both_sides(unseen)
    # A sure win and a sure loss are added, since some rosters have no wins at all.
    answers = np.vstack([objective.answers(ours, theirs, health).T, (1, 0, 10), (0, 1, -10)])
    fitted = LogisticRegression().fit(answers, [*won, True, False])
    return np.append(fitted.coef_[0], fitted.intercept_)


def _from_both_sides(battles: list[Battle]) -> tuple[Floats, Floats, Floats, Floats, Mask]:
    """The sides, their health, the HP kept and whether it was won: of each battle, then of each as the enemy saw it."""
    sides = np.array([(battle.ours, battle.theirs) for battle in battles]).swapaxes(0, 1)
    health = np.array([battle.health for battle in battles]).T
    alive, kept = np.array([battle.result for battle in battles]).T.reshape(2, 2, -1)
    won = (alive > 0) & (alive[::-1] == 0)
    ours, theirs = np.concatenate(sides), np.concatenate(sides[::-1])
    return ours, theirs, np.hstack([health, health[::-1]]), kept.ravel(), won.ravel()


def _pairing(
    roster: Roster, random: np.random.Generator, health: list[float], chooser: BattleObjective | None
) -> tuple[Floats, Floats]:
    """Two groups of about equal numbers, or cost, or strength."""
    types, costs = len(roster.units), figures.costs(roster)
    recruits = list(figures.tech_levels(roster).values())[-1]
    theirs = _enemy(roster, random, recruits)
    kinds = np.flatnonzero(figures.fighters(roster)).tolist() if random.random() < ANY_TYPE else recruits
    mix, odds = random_mix(random, types, kinds, random.choice(TYPES_A_SIDE)), random.normal(0, random.choice(UNEVEN))
    # The same net serves at any prices, so it practises at prices other than the roster's too.
    worth = costs * random.lognormal(0, PRICE_SPREAD, types) if costs.all() and random.integers(3) else np.ones(types)
    if chooser and random.random() < FREE_CHOICE:
        return _chosen(chooser, random, theirs, recruits, worth, float(theirs @ worth)), theirs
    size = float(theirs @ worth / (mix @ worth))
    if random.random() < BY_STRENGTH:
        # Twice the numbers halve the time that we need, and double theirs.
        sides = np.array([size * mix, theirs])
        our_seconds, their_seconds = figures.matchups(roster).threat(sides, sides[::-1]).splashed_seconds
        size *= math.sqrt(our_seconds / their_seconds) if our_seconds and their_seconds else 1
    size = round(np.clip(size * math.sqrt(health[1] / health[0]) * math.exp(odds), 1, LARGEST_SIDE))
    if chooser is None:
        return apportion(mix, size), theirs
    some = random.choice(kinds, random.integers(len(kinds)) + 1, replace=False).tolist()
    return _chosen(chooser, random, theirs, some, worth, size * float(mix @ worth)), theirs


def _chosen(
    chooser: BattleObjective,
    random: np.random.Generator,
    theirs: Floats,
    kinds: list[int],
    worth: Floats,
    budget: float,
) -> Floats:
    stock = np.zeros(len(worth))
    stock[kinds] = np.inf
    limits = Limits(stock, worth, LARGEST_SIDE, max(budget, worth[kinds].min()))
    return choose(random_mixes(random, (2, 2, len(worth))), chooser.for_choosing, theirs, limits).group


def _enemy(roster: Roster, random: np.random.Generator, recruits: list[int]) -> Floats:
    kinds = list(range(len(roster.units))) if random.random() < ANY_TYPE else recruits
    size = random.choice([PAPER_GROUP, round(USUAL_ENEMY ** random.beta(1.5, 1.2))])
    if random.random() < LARGE:
        size = round(random.triangular(USUAL_ENEMY, USUAL_ENEMY, LARGEST_MATCH))
    buildings = [kind for kind, unit in enumerate(roster.units) if not unit.speed]
    if buildings and random.random() < BUILDINGS:
        kinds, size = buildings, round(PAPER_GROUP ** random.random())
    return apportion(random_mix(random, len(roster.units), kinds, random.choice(TYPES_A_SIDE)), size)


def _is_test_enemy(group: Floats) -> bool:
    """The paper's pure and half-and-half groups of ten are kept for judging the result."""
    return bool(group.sum() == PAPER_GROUP and not (group % (PAPER_GROUP / 2)).any())
