"""Many small pictures at once, with no Python for each: a number picks each picture, and `fblits` draws them all."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pygame import Surface
from pygame.typing import Point


def centred(picture: Surface) -> tuple[Surface, Point]:
    return picture, (-picture.width / 2, -picture.height / 2)


@dataclass
class Batch:
    """Pictures that have been picked, to be drawn for as many frames as the choice holds."""

    pictures: list[Surface]
    offsets: NDArray[np.floating]
    corners: tuple[list[int], ...] = ()

    def place(self, places: NDArray[np.floating]) -> None:
        self.corners = tuple(np.rint(places[:, axis] + self.offsets[axis]).astype(int).tolist() for axis in (0, 1))

    def draw(self, surface: Surface) -> None:
        surface.fblits(zip(self.pictures, zip(*self.corners, strict=True), strict=True))


class Stamps:
    def __init__(self, shape: tuple[int, ...], make: Callable[..., tuple[Surface, Point]]) -> None:
        """`make(*index)` gives a picture and the way from its place to its top left, when first it is needed."""
        self._shape, self._make = shape, make
        count = int(np.prod(shape))
        self._pictures = np.empty(count, object)
        self._offsets = np.zeros((2, count))
        self._made = np.zeros(count, bool)

    def pick(self, count: int, *index: NDArray[np.generic] | int) -> Batch:
        numbers = np.broadcast_to(np.ravel_multi_index(index, self._shape), count)  # type: ignore[arg-type]
        for number in set(numbers[~self._made[numbers]].tolist()):
            picture, offset = self._make(*map(int, np.unravel_index(number, self._shape)))
            self._pictures[number], self._offsets[:, number] = picture, np.asarray(offset)
            self._made[number] = True
        return Batch(self._pictures[numbers].tolist(), self._offsets.take(numbers, axis=1))

    def draw(self, surface: Surface, places: NDArray[np.floating], *index: NDArray[np.generic] | int) -> None:
        if len(places):
            batch = self.pick(len(places), *index)
            batch.place(places)
            batch.draw(surface)
