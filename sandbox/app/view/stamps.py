"""Many small pictures at once, with no Python for each: a number picks each picture, and `fblits` draws them all."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pygame import Surface
from pygame.typing import Point


def centred(picture: Surface) -> tuple[Surface, Point]:
    return picture, (-picture.width / 2, -picture.height / 2)


class Stamps:
    def __init__(self, shape: tuple[int, ...], make: Callable[..., tuple[Surface, Point]]) -> None:
        """`make(*index)` gives a picture and the way from its place to its top left, when first it is needed."""
        self._shape, self._make = shape, make
        count = int(np.prod(shape))
        self._pictures = np.empty(count, object)
        self._offsets = np.zeros((2, count))
        self._made = np.zeros(count, bool)

    def draw(self, surface: Surface, places: NDArray[np.floating], *index: NDArray[np.generic] | int) -> None:
        numbers = np.broadcast_to(np.ravel_multi_index(index, self._shape), len(places))  # type: ignore[arg-type]
        for number in set(numbers[~self._made[numbers]].tolist()):
            self._pictures[number], self._offsets[:, number] = self._make(
                *map(int, np.unravel_index(number, self._shape))
            )
            self._made[number] = True
        xs, ys = (np.rint(places[:, axis] + self._offsets[axis, numbers]).astype(int).tolist() for axis in (0, 1))
        surface.fblits(zip(self._pictures[numbers].tolist(), zip(xs, ys, strict=True), strict=True))
