"""Training the group's net: play drills, fit a net to how far the defenders led, and turn that into a true chance."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from sandbox.advisers.suitability.group_inputs import column, measure
from sandbox.advisers.suitability.nets import Net
from sandbox.advisers.suitability.rehearsals import rehearse
from sandbox.content.scenario import Scenario
from sandbox.content.settings import JUDGEMENTS
from sandbox.lab.suitability.fitting import pooled
from sandbox.lab.suitability.games import Samples
from sandbox.lab.suitability.inventions import invent_map, invent_roster
from sandbox.lab.suitability.sites import draw_defence, draw_matchup, spots_about
from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.network import Network

SPOTS_PER_SITE = 12
_WITHIN = 20.0
_HIDDEN = (48, 24)
_WEIGHT_DECAY = 1.2
_STEPS, _BATCH = 4000, 200
_GLIMPSE_EFFORT = 0.05


def gather_site(scenario: Scenario, seed: int, invented: float) -> Samples:
    """Drills at several spots, with the same two armies. A label is the defenders' lead.

    `invented` is the chance that the map is made up, and separately that the roster and the rules are.
    """
    random = np.random.default_rng([seed, 2 << 32])
    terrain = invent_map(random) if random.random() < invented else scenario.terrain
    roster = invent_roster(random) if random.random() < invented else scenario.roster
    rules, micro, judgement = scenario.rules, scenario.settings.micro, scenario.settings.judgement
    if random.random() < invented:
        rules = replace(rules, terrain_effects=random.random() < 0.93, line_of_sight=random.random() < 0.12)
        micro, judgement = random.random() < 0.9, str(random.choice(JUDGEMENTS))
        if random.random() < 0.15:
            rules = replace(rules, height_damage=random.uniform(0, 0.5), cover=random.uniform(0, 0.6))
    size = round(math.exp(np.clip(random.normal(math.log(11), 0.55), 0, math.log(36))))
    odds = math.exp(random.normal(0, 0.12 if random.random() < 0.75 else 0.6))
    matchup = draw_matchup(roster, rules, random, size, odds, micro, judgement)
    defence, corner = draw_defence(terrain, matchup, random, int(random.choice([0] * 9 + [1, 2, 3])))
    cells = random.choice(spots_about(defence, _WITHIN), SPOTS_PER_SITE)
    results = [defence.try_spot((x, y), seed + number) for number, (x, y) in enumerate(cells.tolist())]
    marks = np.column_stack([cells + corner + 0.5, [result.held for result in results]])
    inputs = measure(defence, rehearse(matchup), cells)[0]
    return Samples(inputs, np.array([result.lead for result in results]), marks)


def fit_leads(inputs: Floats, leads: Floats, seed: int, nets: int = 1, effort: float = 1.0) -> Network:
    """The mean of several nets, each from another start."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from sklearn.preprocessing import StandardScaler

    scaler, batch, fitted = StandardScaler().fit(inputs), min(_BATCH, len(leads)), []
    # An input that hardly varies would otherwise be blown up into noise.
    scaler.scale_ = np.maximum(scaler.scale_, 0.2)
    epochs = max(round(effort * _STEPS * batch / len(leads)), 5)
    for number in range(nets):
        perceptron = MLPRegressor(
            hidden_layer_sizes=_HIDDEN,
            alpha=_WEIGHT_DECAY * batch / _BATCH,
            batch_size=batch,
            learning_rate_init=0.002,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=seed * nets + number,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            perceptron.fit(scaler.transform(inputs), leads)
        fitted.append(Network.from_fitted(perceptron, scaler))
    return Network.mean_of(fitted)


def as_chances(network: Network, bounds: Floats, steepness: float) -> Net:
    """`network` gives the lead."""
    return Net("group", Network((*network.layers[:-1], steepness * network.layers[-1])), bounds, {}, steepness)


def fit_glimpse(inputs: Floats, leads: Floats, model: Net) -> Net:
    """A quick net from a few drills of one pair of armies. They are too few to set its bounds, so it has `model`'s."""
    return as_chances(fit_leads(inputs, leads, 0, effort=_GLIMPSE_EFFORT), model.bounds, model.steepness)


def bounds_of(inputs: Floats) -> Floats:
    return np.array([inputs.min(axis=0), inputs.max(axis=0)])


def fit_group(
    training: Sequence[Samples], validation: Sequence[Samples], seed: int, nets: int, effort: float = 1.0
) -> Net:
    """The sites of `validation` say how sure a lead makes a win. The net is then fitted again, to all the sites."""
    inputs, leads = pooled(training)
    (others, theirs), bounds = pooled(validation), bounds_of(inputs)
    expected, held = fit_leads(inputs, leads, seed, min(nets, 2), effort)(others.clip(*bounds)), theirs >= 0
    signs = np.where(held, 1, -1)
    best = scipy.optimize.minimize_scalar(
        lambda k: -scipy.special.log_expit(k * signs * expected).mean(), bounds=(1, 20)
    )
    steepness = float(best.x)
    by_armies = others[:, column("Rehearsed lead")]
    report = {
        "validation": _scores(scipy.special.expit(steepness * expected), held)
        | {"lead_error": float(np.abs(expected - theirs).mean())},
        "constant_guess": _scores(np.full(len(held), np.mean(leads >= 0).clip(0.01, 0.99)), held),
        "ground_ignored": {"accuracy": float(np.mean((by_armies >= 0) == held))},
    }
    inputs, leads = pooled([*training, *validation])
    return replace(
        as_chances(fit_leads(inputs, leads, seed, nets, effort), bounds_of(inputs), steepness), recipe=report
    )


def score(net: Net, sites: Sequence[Samples]) -> dict[str, float]:
    inputs, leads = pooled(sites)
    return _scores(scipy.special.expit(net.network(inputs.clip(*net.bounds))), leads >= 0)


def _scores(chances: Floats, held: Mask) -> dict[str, float]:
    from sklearn.metrics import log_loss, roc_auc_score

    return {
        "log_loss": float(log_loss(held, chances, labels=[False, True])),
        "accuracy": float(np.mean((chances >= 0.5) == held)),
        "auc": float(roc_auc_score(held, chances)) if 0 < held.mean() < 1 else 0.5,
    }
