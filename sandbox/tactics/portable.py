"""Arithmetic that gives the same bits on every processor, as a replay needs.

Adding, multiplying, dividing and square roots are exact to the last bit everywhere. `exp`, `cos`, `hypot`, powers,
complex products and matrix products are not: numpy and the C library pick their code by the processor. Whatever
decides a game is therefore built from the first kind, or rounded by `settled`.
"""

import math
from typing import Any

import numpy as np

_GRAIN = 2.0**32


def settled(value: Any) -> Any:
    """A number or an array, rounded to about nine decimals, far above the digits in which processors differ."""
    return np.rint(np.multiply(value, _GRAIN)) / _GRAIN


def length(x: Any, y: Any) -> Any:
    """`np.hypot`."""
    return np.sqrt(x * x + y * y)


def direction(degrees: float) -> tuple[float, float]:
    """The vector of length 1 that points so many degrees clockwise from east."""
    angle = math.radians(degrees)
    return float(settled(math.cos(angle))), float(settled(math.sin(angle)))
