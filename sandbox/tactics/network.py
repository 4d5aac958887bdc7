"""A small neural net as plain arrays, so that using one needs neither scikit-learn nor pickle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from sandbox.tactics.portable import settled


@dataclass(frozen=True, eq=False)
class Network:
    """Layers of rectified units and one linear output, which for a classifier is the log-odds."""

    layers: tuple[NDArray[np.float64], ...]
    """[input, output] each, with the biases as a last row."""

    @classmethod
    def from_fitted(cls, perceptron: Any, scaler: Any) -> Self:
        """From a scikit-learn MLP, and the StandardScaler that its inputs went through."""
        weights, biases = list(perceptron.coefs_), list(perceptron.intercepts_)
        weights[0] = weights[0] / scaler.scale_[:, None]
        biases[0] = biases[0] - scaler.mean_ @ weights[0]
        return cls(tuple(np.vstack(layer) for layer in zip(weights, biases, strict=True)))

    @classmethod
    def mean_of(cls, nets: Sequence[Self]) -> Self:
        """One wide net that gives the mean answer of these. Nets from several starts err less together than apart."""
        first, *middle, last = zip(*(net.layers for net in nets), strict=True)
        joined = [
            np.vstack([scipy.linalg.block_diag(*(each[:-1] for each in same)), np.hstack([each[-1] for each in same])])
            for same in middle
        ]
        output = np.vstack([*(each[:-1] for each in last), sum(each[-1:] for each in last)]) / len(nets)
        return cls((np.hstack(first), *joined, output))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "layer") -> Self:
        depth = sum(name.startswith(prefix) for name in arrays)
        return cls(tuple(arrays[f"{prefix}{index}"] for index in range(depth)))

    def arrays(self, prefix: str = "layer") -> dict[str, NDArray[Any]]:
        return {f"{prefix}{index}": layer for index, layer in enumerate(self.layers)}

    def __call__(self, inputs: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
        """One answer for each row of `inputs`."""
        values = inputs
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        return settled(values @ self.layers[-1][:-1, 0] + self.layers[-1][-1, 0])
