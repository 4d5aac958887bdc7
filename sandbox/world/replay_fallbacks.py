"""What a replay keeps of commanders and falloffs, so that it plays where their code or models are missing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sandbox.content.validation import Amount, Number
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.influence import FALLOFFS, register_falloff
from sandbox.world.orders import Order
from sandbox.world.tables import stamps_of
from sandbox.world.world import World


class RecordedCommander:
    """Gives the orders that a commander once gave, and after them none."""

    def __init__(self, team: int, orders: Iterable[tuple[int, Order]]) -> None:
        self.team, self._orders = team, dict[int, list[Order]]()
        for tick, order in orders:
            self._orders.setdefault(tick, []).append(order)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def decide(self, world: World) -> Iterator[Order]:
        """Orders for units that a changed game never had are left out."""
        for order in self._orders.get(world.tick, ()):
            named = [*getattr(order, "units", ()), *getattr(order, "targets", ())]
            if all(isinstance(unit, str) or unit < len(world.units) for unit in named):
                yield order


@dataclass(frozen=True)
class Curve:
    """A falloff's shares for one weapon range and sight."""

    range: Amount
    sight: Amount
    distances: tuple[Amount, ...]
    shares: tuple[Number, ...]


@dataclass(frozen=True)
class RecordedFalloff:
    curves: tuple[Curve, ...]

    def __call__(self, distances: Floats, weapon_range: float, sight: float) -> Floats:
        for curve in self.curves:
            if (curve.range, curve.sight) == (weapon_range, sight) and len(curve.distances) == len(curve.shares) > 0:
                return np.interp(distances, curve.distances, curve.shares)
        raise SandboxError("this falloff is known only for its replay's units; load the plug-in with --plugin")


def curves_of(name: str, world: World) -> list[Curve]:
    """All that this world can ask of a falloff."""
    curves: dict[tuple[float, float], Curve] = {}

    def sample(distances: Floats, weapon_range: float, sight: float) -> Floats:
        shares = np.broadcast_to(np.asarray(FALLOFFS[name](distances, weapon_range, sight), float), distances.shape)
        distinct, first = np.unique(distances, return_index=True)
        curves[weapon_range, sight] = Curve(weapon_range, sight, tuple(distinct), tuple(shares[first]))
        return shares

    stamps_of(world.figures, sample, float(world.globals["height_range"]))
    return list(curves.values())


def fall_back_on_curves(name: str, curves: Sequence[Curve]) -> None:
    """The real one is kept, if it is there."""
    if name not in FALLOFFS or isinstance(FALLOFFS[name], RecordedFalloff):
        register_falloff(name, RecordedFalloff(tuple(curves)))
