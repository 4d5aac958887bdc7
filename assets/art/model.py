"""Small solid models, built from balls, rods and plates. A model faces +x, with +y on its left and +z up.

Lengths are in cells, and a man is about 1.3 tall. Angles are in degrees.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]
ROUND = 14
"""Flat faces round a ball or a rod."""


@dataclass
class Part:
    corners: Array
    """[triangle, corner, xyz]"""
    normals: Array
    colour: tuple[int, ...]
    glows: bool


@cache
def _turn(yaw: float, pitch: float, roll: float) -> Array:
    return Rotation.from_euler("ZYX", (yaw, pitch, roll), degrees=True).as_matrix()


@cache
def _lathe(profile: tuple[tuple[float, float], ...], smooth: bool, sides: int = ROUND) -> tuple[Array, Array]:
    """The triangles and normals of (radius, height) points turned round the z axis."""
    line = np.array(profile)
    if smooth:
        slopes = np.gradient(line, axis=0)
    else:
        slopes, line = np.diff(line, axis=0).repeat(2, axis=0), line.repeat(2, axis=0)[1:-1]
    angles = np.linspace(0, 2 * np.pi, sides + 1)

    def triangles(out: Array, up: Array) -> Array:
        grid = np.stack(np.broadcast_arrays(*(out[:, None] * f(angles) for f in (np.cos, np.sin)), up[:, None]), -1)
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return np.stack((np.stack((a, b, c), -2), np.stack((a, c, d), -2))).reshape(-1, 3, 3)

    return triangles(*line.T), triangles(slopes[:, 1], -slopes[:, 0])


def _arc(radius: float, height: float, first: float, last: float, steps: int = 5) -> tuple[tuple[float, float], ...]:
    return tuple((radius * np.cos(a), height + radius * np.sin(a)) for a in np.radians(np.linspace(first, last, steps)))


def _along(start: ArrayLike, end: ArrayLike) -> tuple[Array, float]:
    """A rotation that takes the z axis from one point towards another, and their distance."""
    way = np.subtract(end, start, dtype=float)
    length = float(np.linalg.norm(way))
    way /= length
    side = np.cross(way, (0.31, 0.9, 0.3))
    side /= np.linalg.norm(side)
    return np.column_stack((side, np.cross(way, side), way)), length


class Model:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._axes, self._origin = np.eye(3), np.zeros(3)

    @contextmanager
    def at(
        self, place: ArrayLike = (0, 0, 0), pitch: float = 0, yaw: float = 0, roll: float = 0, scale: float = 1
    ) -> Iterator[None]:
        """What is added meanwhile is moved and turned, like a limb on its joint. Pitch tips the top forwards."""
        before = self._axes, self._origin
        self._origin = self._origin + self._axes @ np.asarray(place, float)
        self._axes = self._axes @ _turn(yaw, pitch, roll) * scale
        yield
        self._axes, self._origin = before

    def _add(self, colour: str, shape: tuple[Array, Array], axes: Array, place: ArrayLike, glows: bool = False) -> None:
        axes = self._axes @ axes
        corners = shape[0] @ axes.T + self._origin + self._axes @ np.asarray(place, float)
        self.parts.append(Part(corners, shape[1] @ np.linalg.inv(axes), ImageColor.getrgb(colour), glows))

    def ball(self, colour: str, centre: ArrayLike, radii: ArrayLike, glows: bool = False) -> None:
        self._add(colour, _lathe(_arc(1, 0, -90, 90, 9), True), np.eye(3) * radii, centre, glows)

    def dome(self, colour: str, centre: ArrayLike, radii: ArrayLike) -> None:
        self._add(colour, _lathe(_arc(1, 0, 0, 90), True), np.eye(3) * radii, centre)

    def rod(self, colour: str, *points: ArrayLike, radius: float, tip: float | None = None) -> None:
        """A limb with round ends through the points, which tapers to the radius `tip`."""
        radii = np.linspace(radius, radius if tip is None else tip, len(points))
        for index in range(len(points) - 1):
            axes, length = _along(points[index], points[index + 1])
            profile = _arc(radii[index], 0, -90, 0, 4) + _arc(radii[index + 1], length, 0, 90, 4)
            self._add(colour, _lathe(profile, True), axes, points[index])

    def tube(self, colour: str, start: ArrayLike, end: ArrayLike, radius: float, tip: float | None = None) -> None:
        """A cylinder with flat ends; with a `tip` of 0, a cone."""
        axes, length = _along(start, end)
        profile = ((0, 0), (radius, 0), (max(radius if tip is None else tip, 1e-4), length), (0, length))
        self._add(colour, _lathe(profile, False, 2 * ROUND), axes, start)

    def plate(self, colour: str, outline: Sequence[tuple[float, float]], thickness: float, y: float = 0) -> None:
        """An upright slab with this (x, z) outline, all of which can be seen from its first point."""
        near, far = ([(x, y + side * thickness / 2, z) for x, z in outline] for side in (-1, 1))
        faces = [(ring[0], ring[i - 1], ring[i]) for ring in (near, far) for i in range(2, len(outline))]
        for i in range(len(outline)):
            faces += [(near[i - 1], near[i], far[i]), (near[i - 1], far[i], far[i - 1])]
        corners = np.array(faces, float)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        self._add(colour, (corners, normals[:, None].repeat(3, axis=1)), np.eye(3), (0, 0, 0))

    def box(self, colour: str, centre: Sequence[float], size: Sequence[float]) -> None:
        x, y, z = centre
        outline = [(x + a * size[0] / 2, z + b * size[2] / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        self.plate(colour, outline, size[1], y)

    def shatter(self, share: float) -> None:
        """Throw the parts outwards, and let them drop: at 1 they lie in a heap."""
        random = np.random.default_rng(3)
        for part in self.parts:
            centre = part.corners.mean(axis=(0, 1))
            turn = Rotation.from_rotvec(random.normal(0, 0.45, 3) * share).as_matrix()
            spread = centre[:2] * (1 + 0.15 * share) + random.normal(0, 0.1, 2) * share
            height = centre[2] * (1 - 0.88 * share**2) + 0.7 * share * (1 - share)
            part.corners = (part.corners - centre) @ turn.T * (1 - 0.2 * share) + (*spread, height)
            part.normals = part.normals @ turn.T
