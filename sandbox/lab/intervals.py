"""Measurements with 95% confidence intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
_RESAMPLES = 2000


class Estimate(NamedTuple):
    """A value, and its interval. The ends are NaN if too little was measured to give one."""

    value: float
    low: float = np.nan
    high: float = np.nan


def share(successes: ArrayLike) -> Estimate:
    """The share of true values, with Wilson's interval.

    >>> [round(each, 3) for each in share([True] * 8 + [False] * 2)]
    [0.8, 0.49, 0.943]
    """
    values = np.asarray(successes, bool)
    interval = scipy.stats.binomtest(int(values.sum()), values.size).proportion_ci(CONFIDENCE, "wilson")
    return Estimate(float(values.mean()), float(interval.low), float(interval.high))


def mean(samples: ArrayLike) -> Estimate:
    """The mean, with Student's interval."""
    values = np.asarray(samples, float)
    if values.size < 2:
        return Estimate(float(values[0]) if values.size else np.nan)
    middle, reach = (
        float(values.mean()),
        float(scipy.stats.t.ppf((1 + CONFIDENCE) / 2, values.size - 1) * scipy.stats.sem(values)),
    )
    return Estimate(middle, middle - reach, middle + reach)


def bootstrap(statistic: Callable[..., Any], *columns: ArrayLike) -> Estimate:
    """`statistic(*columns)`, with a percentile interval from resampling whole rows."""
    arrays = [np.asarray(column) for column in columns]
    count, random = len(arrays[0]), np.random.default_rng(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*arrays)) if count else np.nan
        if count < 2:
            return Estimate(value)
        draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
        values = [statistic(*(array[rows] for array in arrays)) for rows in draws]
    # Not scipy's bootstrap, which gives no interval once a single resample divides by zero.
    low, high = np.nanquantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], method="nearest")
    return Estimate(value, float(low), float(high))
