"""Fitting a net to samples, and scoring it on games that it has not seen."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from sandbox.advisers.suitability.nets import Net
from sandbox.lab.suitability.games import Samples
from sandbox.tactics.arrays import Floats
from sandbox.tactics.network import Network

VALIDATION_SHARE = 0.3
"""The paper's 1,500 of 5,000."""
_HIDDEN = (16,)
_WEIGHT_DECAY = {"paper": 4.0, "sight": 1.0, "battle": 1.0}
"""The paper's samples are taken in a fight and its net is asked in peace, so only a very smooth one carries over."""
_STEPS = 2500
"""Updates of the weights, however many samples there are."""
_BATCH = 200
_RARE = 0.005
"""The share of samples, at each end of an input's range, that is too few to learn from."""


class Scores(NamedTuple):
    log_loss: float
    accuracy: float
    auc: float


def split_by_game(games: Sequence[Samples]) -> tuple[list[Samples], list[Samples]]:
    """Games to train on, and games to validate on. Samples of one game are alike, so they stay together."""
    held = [
        int((number + 1) * VALIDATION_SHARE + 0.5) > int(number * VALIDATION_SHARE + 0.5)
        for number in range(len(games))
    ]
    pairs = list(zip(games, held, strict=True))
    return [game for game, out in pairs if not out], [game for game, out in pairs if out]


def pooled(games: Sequence[Samples]) -> tuple[Floats, NDArray[Any]]:
    return np.vstack([game.inputs for game in games]), np.concatenate([game.labels for game in games])


def has_both(games: Sequence[Samples]) -> bool:
    """Whether there are both kills and deaths."""
    return len({label for game in games for label in game.labels.tolist()}) == 2


def fit(kind: str, games: Sequence[Samples], seed: int, effort: float = 1.0) -> Net:
    """`kind` names the inputs. `effort` below 1 stops early, for a first look."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.preprocessing import StandardScaler

    inputs, labels = pooled(games)
    scaler, batch = StandardScaler().fit(inputs), min(_BATCH, len(labels))
    epochs = max(round(effort * _STEPS * batch / len(labels)), 5)
    perceptron = MLPClassifier(
        _HIDDEN,
        alpha=_WEIGHT_DECAY[kind],
        batch_size=batch,
        learning_rate_init=0.005,
        max_iter=epochs,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        perceptron.fit(scaler.transform(inputs), labels)
    return Net(kind, Network.from_fitted(perceptron, scaler), np.quantile(inputs, (_RARE, 1 - _RARE), axis=0))


def validate(net: Net, training: Sequence[Samples], validation: Sequence[Samples]) -> tuple[Scores, Scores]:
    """The net's scores, and those of always guessing the share of kills in training."""
    from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

    inputs, labels = pooled(validation)

    def scores(guesses: Floats) -> Scores:
        figures = log_loss(labels, guesses), accuracy_score(labels, guesses > 0.5), roc_auc_score(labels, guesses)
        return Scores(*map(float, figures))

    return scores(scipy.special.expit(net.network(inputs.clip(*net.bounds)))), scores(
        np.full(len(labels), pooled(training)[1].mean())
    )
