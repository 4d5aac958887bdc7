"""Influence maps, and the cost of crossing them. Arguments are trusted; influence_maps.py has the public calls."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike, NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import as_float64, inner, kernel
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.portable import length, settled
from sandbox.tactics.settings import SettingGroup, setting

Map = NDArray[np.float32]
Falloff = Callable[[Floats, float, float], ArrayLike]
"""(distances, weapon range, sight) -> the share of a unit's strength that is felt at each distance."""

MAX_REACH = 64
"""Cells. No stamp is wider, and no unit of a roster sees or shoots further."""
RUN = 32
"""Cells that the compiled loop adds at a time. It is quicker to add some zeros than to finish a row cell by cell."""


def _plateau(distance: Floats, weapon_range: float, sight: float) -> Floats:
    # Half a cell more, since a weapon reaches its target's edge.
    return np.clip((sight - distance) / max(sight - weapon_range - 0.5, 0.5), 0, 1)


FALLOFFS: dict[str, Falloff] = {
    "plateau": _plateau,
    "halving": lambda distance, _, sight: 2.0**-distance,
    "linear": lambda distance, _, sight: 1 - distance / sight,
    "quadratic": lambda distance, _, sight: (1 - distance / sight) ** 2,
}


def register_falloff(name: str, falloff: Falloff) -> None:
    FALLOFFS[name.casefold()] = falloff


@dataclass(frozen=True)
class CautionSettings(SettingGroup):
    sew: float = setting(8.0, "SEW", "Synergy effect weight: low is aggressive, high is cautious", low=0.01, high=1e6)
    influence: bool = setting(True, "Avoid danger", "Weigh danger. Off, take the shortest route and fight what is met")


@dataclass(frozen=True)
class InfluenceSettings(SettingGroup):
    falloff: str = setting("plateau", "Falloff", "How influence fades with distance", choices=FALLOFFS.keys())


@register_jitable
def unit_strength(hp: Any, damage: Any) -> Any:
    """c_u = D * HP / 100, for numbers or arrays, in Python or in a kernel."""
    return hp * damage / 100


@register_jitable
def strength_of_totals(hp: float, damage: float, sew: float) -> float:
    """c_F = ΣHP * ΣD / (100 * SEW). Equal units rate their own number's worth when SEW is that number."""
    return hp * damage / (100 * sew)


def flock_strength(hp: ArrayLike, damage: ArrayLike, sew: float) -> float:
    """c_F, from a value for each member."""
    return float(strength_of_totals(np.sum(hp), np.sum(damage), sew))


def danger(zeta: ArrayLike, strength: ArrayLike, scale: float) -> NDArray[np.floating]:
    """The exponent of a cell's cost: -1 where the flock is much the stronger, 1 where it is outmatched."""
    return np.clip(np.subtract(zeta, strength) / scale, -1, 1)


def cell_costs(zeta: ArrayLike, strength: ArrayLike, scale: float) -> Floats:
    """τ / δ = exp(clip((ζ - c_F) / scale, -1, 1))."""
    return np.exp(danger(zeta, strength, scale), dtype=np.float64)


def cost_of_danger(exponent: Map) -> Floats:
    """exp(danger), with the same bits on every processor."""
    cost = np.empty(exponent.shape)
    _exponentials(exponent.ravel(), cost.ravel())
    return cost


@inner
def exp_of_danger(exponent: float) -> float:
    """exp, from -1 to 1, by its Taylor series. It is rounded to a float32, whose digits are all right."""
    total = 1.0
    for term in range(12, 0, -1):
        total = 1 + total * exponent * (1 / term)
    return as_float64(np.float32(total))


@kernel
def _exponentials(exponents: Map, results: Floats) -> None:
    for index in range(len(results)):
        results[index] = exp_of_danger(as_float64(exponents[index]))


def reach_of(weapon_range: float, sight: float) -> float:
    """How far a unit's influence spreads. It threatens all that it can hit, however little it sees."""
    return max(sight, weapon_range + 1)


def shares_at(falloff: Falloff, distances: Floats, weapon_range: float, reach: float) -> Floats:
    """Call a falloff, which may be the user's, and check what it gives."""
    given = falloff(distances, weapon_range, reach)
    try:
        shares = np.broadcast_to(np.asarray(given, np.float64), distances.shape)
    except (TypeError, ValueError):
        raise SandboxError("the falloff must give one share for each of the distances") from None
    if not (np.abs(shares) < 1e30).all():
        raise SandboxError("the falloff must give a finite share at every distance")
    return settled(shares)


def make_stamps(falloff: str | Falloff, shapes: Sequence[tuple[float, float]]) -> tuple[Map, Integers]:
    """For each (weapon range, sight): the falloff as a square table about its centre, and how far it spreads.

    `RUN` columns of zeros follow each square.
    """
    if isinstance(falloff, str):
        if falloff not in FALLOFFS:
            raise unknown("falloff", falloff, FALLOFFS)
        falloff = FALLOFFS[falloff]
    limits = [min(reach_of(weapon_range, sight), MAX_REACH) for weapon_range, sight in shapes]
    reaches = np.array([math.floor(limit) for limit in limits], np.int64)
    offsets = np.arange(-reaches.max(initial=0), reaches.max(initial=0) + 1)
    distance = length(offsets, offsets[:, None])
    stamps = np.zeros((len(shapes), *distance.shape), np.float32)
    for stamp, (weapon_range, _), limit in zip(stamps, shapes, limits, strict=True):
        stamp[distance <= limit] = shares_at(falloff, distance[distance <= limit], weapon_range, limit)
    return np.pad(stamps, ((0, 0), (0, 0), (0, RUN))), reaches


@kernel
def spread(zeta: Map, cells: Integers, strengths: Floats, which: Integers, stamps: Map, reaches: Integers) -> None:
    """Add each unit's stamp, times its strength, to the map."""
    height, width = zeta.shape
    centre = stamps.shape[1] // 2
    for index in range(len(cells)):
        x, y, stamp, strength = cells[index, 0], cells[index, 1], which[index], np.float32(strengths[index])
        reach = reaches[stamp] if strength != 0 else -1
        left = max(x - reach, 0)
        run = min((x + reach - left + RUN) // RUN * RUN, width - left)
        for row in range(max(y - reach, 0), min(y + reach + 1, height)):
            # Unsigned indices need no check for wrapping, which lets the loop be vectorised.
            for step in range(run):
                share = stamps[np.uint64(stamp), np.uint64(centre + row - y), np.uint64(centre + left - x + step)]
                zeta[np.uint64(row), np.uint64(left + step)] += strength * share


@kernel
def add_margin(exponent: Map, cells: Integers, radii: Floats, margin: float) -> None:
    """Raise the danger to 1 within each radius, and to between 1 and 0 for `margin` cells beyond it."""
    height, width = exponent.shape
    for index in range(len(cells)):
        x, y, outer = cells[index, 0], cells[index, 1], radii[index] + margin
        edge, slope = np.float32(outer), np.float32(1 / margin)
        for row in range(max(y - int(outer), 0), min(y + int(outer) + 1, height)):
            half = int(math.sqrt(outer * outer - (row - y) ** 2))
            left, target, down = max(x - half, 0), exponent[row], np.float32((row - y) ** 2)
            for step in range(min(x + half + 1, width) - left):
                across = np.float32(left + step - x)
                depth = min((edge - np.sqrt(across * across + down)) * slope, np.float32(1))
                target[np.uint64(left + step)] = max(target[np.uint64(left + step)], depth)
