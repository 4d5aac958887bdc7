"""Fitting the battle objective to battles: first between random groups, then with the groups that it would choose."""

import math
import warnings

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.battles import fight
from sandbox.advisers.counters.training import random_mix
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import LARGEST_SIDE, BattleObjective, Matchups, familiar
from sandbox.tactics.network import Network
from sandbox.tactics.objectives import PAPER_GROUP
from sandbox.tactics.progress import Watcher
from sandbox.tactics.selection import Limits, choose
from sandbox.tactics.som import apportion, random_mixes

ROUNDS = (0.7, 0.85, 1.0)
"""The share of the battles fought before each fit. After the first, our side is the net's own choice, so that it
finds out where it was too hopeful."""
HIDDEN = (64, 32)
DECAY = 0.3
"""The penalty on large weights."""
EPOCHS = 70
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
MAX_FOUGHT = 60
"""Units on our side."""


def fit_objective(roster: Roster, battles: int, seed: int, watch: Watcher) -> BattleObjective:
    random, matchups = np.random.default_rng(seed), figures.matchups(roster)
    pairings: list[tuple[Floats, Floats]] = []
    outcomes, objective = [], None
    for share in ROUNDS:
        while len(pairings) < share * battles:
            watch("Fighting practice battles", len(pairings) / battles)
            pairing = _pairing(roster, matchups, random, objective)
            if any(map(_is_test_enemy, pairing)):
                continue
            pairings.append(pairing)
            us, them = (figures.to_group(roster.names, side) for side in pairing)
            outcomes.append(fight(roster, us, them, int(random.integers(2**31, 2**32))).outcome)
        ours, theirs = np.array(pairings).swapaxes(0, 1)
        objective = fit(matchups, ours, theirs, np.array(outcomes), seed)
    assert objective
    return objective


def fit(matchups: Matchups, ours: Floats, theirs: Floats, outcomes: Floats, seed: int) -> BattleObjective:
    """Each battle is learned twice, once from each side."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from sklearn.preprocessing import StandardScaler

    inputs, scaler = matchups.inputs(*familiar(ours, theirs)), StandardScaler()
    net = MLPRegressor(
        hidden_layer_sizes=HIDDEN, alpha=DECAY, max_iter=EPOCHS, n_iter_no_change=EPOCHS, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        net.fit(scaler.fit_transform(inputs), np.concatenate([outcomes, -outcomes]))
    return BattleObjective(matchups, Network.from_fitted(net, scaler))


def _pairing(
    roster: Roster, matchups: Matchups, random: np.random.Generator, chooser: BattleObjective | None
) -> tuple[Floats, Floats]:
    """Two groups of about equal numbers, or cost, or strength."""
    types, costs = len(roster.units), figures.costs(roster)
    recruits = list(figures.tech_levels(roster).values())[-1]
    theirs = _enemy(roster, random, recruits)
    kinds = np.flatnonzero(figures.fighters(roster)).tolist() if random.random() < ANY_TYPE else recruits
    mix, odds = random_mix(random, types, kinds, random.choice(TYPES_A_SIDE)), random.normal(0, random.choice(UNEVEN))
    worth = costs if costs.all() and random.integers(2) else np.ones(types)
    size = float(theirs @ worth / (mix @ worth))
    if random.random() < BY_STRENGTH:
        # Twice the numbers halve the time that we need, and double theirs.
        sides = np.array([size * mix, theirs])
        our_seconds, their_seconds = matchups.threat(sides, sides[::-1]).seconds
        size *= math.sqrt(our_seconds / their_seconds) if our_seconds and their_seconds else 1
    size = round(np.clip(size * math.exp(odds), 1, MAX_FOUGHT))
    if chooser is None:
        return apportion(mix, size), theirs
    stock = np.zeros(types)
    stock[random.choice(kinds, random.integers(len(kinds)) + 1, replace=False)] = np.inf
    limits = Limits(stock, worth, MAX_FOUGHT, max(size * float(mix @ worth), worth[stock > 0].min()))
    return choose(random_mixes(random, (2, 2, types)), chooser, theirs, limits).group, theirs


def _enemy(roster: Roster, random: np.random.Generator, recruits: list[int]) -> Floats:
    kinds = list(range(len(roster.units))) if random.random() < ANY_TYPE else recruits
    size = random.choice([PAPER_GROUP, round(LARGEST_SIDE ** random.random())])
    buildings = [kind for kind, unit in enumerate(roster.units) if not unit.speed]
    if buildings and random.random() < BUILDINGS:
        kinds, size = buildings, round(PAPER_GROUP ** random.random())
    return apportion(random_mix(random, len(roster.units), kinds, random.choice(TYPES_A_SIDE)), size)


def _is_test_enemy(group: Floats) -> bool:
    """The paper's pure and half-and-half groups of ten are kept for judging the result."""
    return bool(group.sum() == PAPER_GROUP and not (group % (PAPER_GROUP / 2)).any())
