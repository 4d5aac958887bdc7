"""Names for the kinds of array that are passed about."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Records = NDArray[np.void]
"""A record array, such as the units: `units["hp"]` is every unit's hit points, and `units[3]` is one unit."""
