"""The rules of the game that both Python and the compiled tick apply. Each takes numbers or arrays."""

from typing import Any

import numpy as np
from numba.extending import register_jitable


@register_jitable
def hit_damage(damage: Any, armor: Any, multiplier: Any, least: float) -> Any:
    """The HP that one hit takes."""
    return np.maximum((damage - armor) * multiplier, least)
