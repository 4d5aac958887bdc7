"""What a level designer asks of a map: how far apart the starts are, and whether the sides have the same ground."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Floats
from sandbox.tactics.regions import nearest_in_region
from sandbox.tactics.routing import find_route

MAX_STARTS = 8
NEARLY = 0.9
_IMAGES: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "left to right": np.fliplr,
    "top to bottom": np.flipud,
    "by a half turn": np.flip,
    "about the falling diagonal": np.transpose,
    "about the rising diagonal": lambda grid: np.flip(grid).T,
}


class Walk(NamedTuple):
    """The shortest way on foot between two starts."""

    one: int
    """An index into the starts."""
    other: int
    points: Floats
    """Rows of (x, y)."""
    length: float
    """In cells."""
    reached: bool


class Symmetry(NamedTuple):
    """The mirroring or turn that comes nearest to leaving a map unchanged."""

    kind: str
    match: float
    """The share of the map's features, the cells unlike its commonest ground, whose image is the same."""

    @property
    def symmetric(self) -> bool:
        return self.match == 1

    @property
    def words(self) -> str:
        if self.match < NEARLY:
            return "not symmetric"
        return f"symmetric {self.kind}" if self.symmetric else f"{int(100 * self.match)}% symmetric {self.kind}"


def walks_between(terrain: Terrain, starts: Sequence[Cell]) -> list[Walk]:
    """One for each pair of the first few starts. A start on blocked ground gives way to the nearest open cell."""
    if not terrain.passable.any():
        return []
    cells, walks = [nearest_in_region(terrain.passable, True, start) for start in starts[:MAX_STARTS]], []
    for one, other in combinations(range(len(cells)), 2):
        route = find_route(terrain.passable, cells[one], cells[other])
        walks.append(Walk(one, other, np.array(route.points, np.float64), route.cost, route.reached))
    return walks


def symmetry_of(terrain: Terrain) -> Symmetry:
    """Only what counts in play is compared: where units can stand, and the speed, height and cover there."""
    ground = np.rint(terrain.speed * 100).astype(np.int32).clip(0, 2**12 - 1) * 2 + terrain.cover
    ground += terrain.elevation.astype(np.int32) << 13
    ground[~terrain.passable] = np.iinfo(np.int32).max
    values, counts = np.unique(ground, return_counts=True)
    return max(_trials(ground, values[counts.argmax()]), key=lambda trial: trial.match)


def _trials(ground: NDArray[np.int32], commonest: int) -> Iterator[Symmetry]:
    # Editors that mirror about a row of cells leave one row or column over, so the map is also tried without it.
    for rows, columns in product((slice(None), slice(1, None), slice(-1)), repeat=2):
        part = ground[rows, columns]
        features = part != commonest
        count = np.count_nonzero(features)
        for kind, image_of in _IMAGES.items():
            if part.size and (image := image_of(part)).shape == part.shape:
                yield Symmetry(kind, float(np.count_nonzero(features & (image == part)) / count) if count else 1.0)
