"""Who sees whom first: a soldier at a post, or an attacker that walks along a route."""

import math

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import kernel
from sandbox.tactics.sightlines import Clearance, line_is_clear

FACINGS = 24
"""A facing is a number below this, of equal steps clockwise from east."""
ANGLES = np.arange(FACINGS) * (2 * math.pi / FACINGS)
UNSEEN = 30_000
Steps = NDArray[np.int16]


def facing_towards(across: Floats, down: Floats) -> Integers:
    """The nearest facing to each direction.

    >>> facing_towards(np.array([1, 0, -1]), np.array([0, 1, -0.01])).tolist()
    [0, 6, 12]
    """
    return np.rint(np.arctan2(down, across) / ANGLES[1]).astype(np.int64) % FACINGS


def first_sights(
    clearance: Clearance, cells: Integers, routes: Floats, reach: float, post_cosine: float, walker_cosine: float
) -> tuple[Steps, Steps]:
    """The step of each route at which a post first sees the walker, and that at which the walker first sees the post.

    `routes` is [route, step, (x, y)], and the cosines are those of half of each view cone. The results are
    [cell, facing, route] and [cell, route], with `UNSEEN` where it never happens within `reach`.
    """
    sees = np.full((len(cells), FACINGS, len(routes)), UNSEEN, np.int16)
    is_seen = np.full((len(cells), len(routes)), UNSEEN, np.int16)
    points, directions = np.ascontiguousarray(cells + 0.5), np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
    _look(
        clearance, points, directions, routes, (float(reach), float(post_cosine), float(walker_cosine)), sees, is_seen
    )
    return sees, is_seen


@kernel
def _look(
    clearance: Clearance,
    points: Floats,
    directions: Floats,
    routes: Floats,
    eyes: tuple[float, float, float],
    sees: Steps,
    is_seen: Steps,
) -> None:
    reach, post_cosine, walker_cosine = eyes
    for post in range(len(points)):
        x, y = points[post, 0], points[post, 1]
        for route in range(len(routes)):
            for step in range(routes.shape[1] - 2, -1, -1):
                walker_x, walker_y = routes[route, step, 0], routes[route, step, 1]
                across, down = walker_x - x, walker_y - y
                distance = math.sqrt(across * across + down * down)
                on_x, on_y = routes[route, step + 1, 0] - walker_x, routes[route, step + 1, 1] - walker_y
                stride = math.sqrt(on_x * on_x + on_y * on_y)
                if distance > reach or stride == 0 or not line_is_clear(clearance, x, y, walker_x, walker_y):
                    continue
                if -(across * on_x + down * on_y) >= walker_cosine * distance * stride:
                    is_seen[post, route] = step
                for facing in range(len(directions)):
                    if across * directions[facing, 0] + down * directions[facing, 1] >= post_cosine * distance:
                        sees[post, facing, route] = step
