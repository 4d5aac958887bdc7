"""The public calls for influence. They check their arguments, and leave the formulas to influence.py.

An enemy of strength 8 in the corner, whose influence halves with each cell:

>>> zeta = influence_map((3, 3), [(0.5, 0.5)], strengths=8, ranges=1, sights=5, falloff="halving")
>>> zeta.astype(float).round(1).tolist()
[[8.0, 4.0, 2.0], [4.0, 3.0, 1.7], [2.0, 1.7, 1.1]]
>>> cell_costs(zeta, strength=4, scale=2)[0].round(2).tolist()
[2.72, 1.0, 0.37]
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sandbox.tactics import arguments as check
from sandbox.tactics import influence
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.influence import FALLOFFS, MAX_REACH, Falloff, Map
from sandbox.tactics.portable import length

MAX_CELLS = 16_384**2
"""In one influence map."""
_MAX_FIGURE = 1e30
"""Of strength, HP or damage. Sums of these fit the map's 32-bit floats."""
_STAMPS_AT_ONCE = 256


def register_falloff(name: str, falloff: Falloff) -> None:
    """Make `falloff(distances, weapon_range, sight)` a choice of the `falloff` setting."""
    influence.register_falloff(check.text("name", name), check.function("falloff", falloff))


def unit_strength(hp: ArrayLike, damage: ArrayLike) -> Floats:
    """c_u = D * HP / 100, for numbers or arrays."""
    return influence.unit_strength(*_paired("hp", _figures("hp", hp), "damage", _figures("damage", damage)))


def flock_strength(hp: ArrayLike, damage: ArrayLike, sew: float) -> float:
    """c_F = ΣHP * ΣD / (100 * SEW), from a value for each member."""
    sew = check.number("sew", sew, 1e-30)
    return influence.flock_strength(_figures("hp", hp), _figures("damage", damage), sew)


def cell_costs(zeta: ArrayLike, strength: float, scale: float = 180.0) -> Floats:
    """τ / δ = exp(clip((ζ - c_F) / scale, -1, 1)), ready for `find_route` once walls are set to infinity."""
    felt = check.array("zeta", zeta).astype(np.float64)
    if np.isnan(felt).any():
        raise check.refusal("zeta", "numbers", math.nan)
    felt, own = _paired("zeta", felt, "strength", check.amounts("strength", strength))
    with np.errstate(over="ignore"):  # The exponent is clipped anyway.
        return influence.cell_costs(felt, own, check.number("scale", scale, 0, above=True))


def influence_map(
    shape: Sequence[int],
    positions: ArrayLike,
    strengths: ArrayLike,
    ranges: ArrayLike,
    sights: ArrayLike,
    falloff: str | Falloff = "plateau",
) -> Map:
    """ζ over a grid of `shape` (height, width). Give enemies positive strengths and friends negative ones."""
    sides = [check.whole("shape", side, 0, MAX_CELLS) for side in check.several("shape", shape)]
    if len(sides) != 2 or math.prod(sides) > MAX_CELLS:
        raise check.refusal("shape", f"(height, width), with at most {MAX_CELLS:,} cells", shape)
    cells = np.floor(check.points("positions", positions)).astype(np.int64)
    strength = check.amounts("strengths", strengths, len(cells), -_MAX_FIGURE, _MAX_FIGURE)
    weapon_range = check.amounts("ranges", ranges, len(cells), 0, check.MAX_COORDINATE)
    sight = check.amounts("sights", sights, len(cells), 0, check.MAX_COORDINATE)
    curve = falloff if callable(falloff) else FALLOFFS[check.choice("falloff", falloff, FALLOFFS)]

    zeta = np.zeros(sides, np.float32)
    shapes, which = np.unique(np.column_stack([weapon_range, sight]), axis=0, return_inverse=True)
    reaches = np.array([influence.reach_of(*each) for each in shapes.tolist()])
    which, stamped = which.ravel(), np.flatnonzero(reaches <= MAX_REACH)
    for first in range(0, len(stamped), _STAMPS_AT_ONCE):
        batch = stamped[first : first + _STAMPS_AT_ONCE]
        units, stamps = np.isin(which, batch), influence.make_stamps(curve, shapes[batch].tolist())
        influence.spread(zeta, cells[units], strength[units], np.searchsorted(batch, which[units]), *stamps)
    for unit in np.flatnonzero(reaches[which] > MAX_REACH):
        _spread_far(zeta, cells[unit].tolist(), strength[unit], weapon_range[unit], reaches[which[unit]], curve)
    return zeta


def _spread_far(zeta: Map, cell: list[int], strength: float, weapon_range: float, reach: float, curve: Falloff) -> None:
    """Add one unit whose stamp would be too large to make, by working out only the cells that are on the map."""
    (x, y), (height, width), whole = cell, zeta.shape, int(reach)
    columns = np.arange(max(x - whole, 0), min(x + whole + 1, width))
    rows = np.arange(max(y - whole, 0), min(y + whole + 1, height))
    distances = length(columns - float(x), rows[:, None] - float(y))
    if (felt := distances <= reach).any():
        part = zeta[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        part[felt] += strength * influence.shares_at(curve, distances[felt], weapon_range, reach)


def _figures(name: str, value: ArrayLike) -> Floats:
    return check.amounts(name, value, None, -_MAX_FIGURE, _MAX_FIGURE)


def _paired(name: str, values: Floats, other_name: str, others: Floats) -> tuple[Floats, Floats]:
    try:
        np.broadcast_shapes(values.shape, others.shape)
    except ValueError:
        raise SandboxError(f"{name} has the shape {values.shape}, but {other_name} has {others.shape}") from None
    return values, others
