"""`steer`: the terms of steering.py, for one flock in a game of your own.

Two units side by side, both told to go east, draw together as they go:

>>> steer([(0, 0), (0, 6)], headings=(1, 0), route=(1, 0)).round(2).tolist()
[[0.94, 0.34], [0.94, -0.34]]
"""

import numpy as np
from numpy.typing import ArrayLike

from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats, Records
from sandbox.tactics.compiling import kernel
from sandbox.tactics.neighbours import Grid, bucket_at, list_figures, make_grid, sort_bodies
from sandbox.tactics.steering import WEIGHTS, SteeringSettings, blend, cohesion, separation_and_alignment, unit_vector

_ALONE = (1, 0, 0, 0, 0.5, 1)
"""`WEIGHTS` with flocking off: only the route counts."""


def steer(
    positions: ArrayLike, headings: ArrayLike, route: ArrayLike, settings: SteeringSettings | None = None
) -> Floats:
    """A direction for each unit of one flock, at most 1 long: multiply it by the flock's pace.

    Each argument has a row (x, y) for each unit; `headings` and `route` may be one row for all. `route` is the
    direction in which the flock's route leads. Walls and collisions are left to the caller.
    """
    chosen = SteeringSettings() if settings is None else check.instance("settings", settings, SteeringSettings)
    points = check.points("positions", positions)
    facing, leading = check.points("headings", headings, len(points)), check.points("route", route, len(points))
    result = np.zeros_like(points)
    if len(points):
        points -= points.min(axis=0)
        grid = make_grid(len(points), points[:, 0].max() + 1, 1.0, 1)
        weights = np.array([chosen.weights() if chosen.flocking else _ALONE], WEIGHTS)
        _steer_all(grid, points, facing, leading, points.mean(axis=0) - points, weights, result)
    return result / np.maximum(np.hypot(*result.T), 1)[:, None]


@kernel
def _steer_all(
    grid: Grid, points: Floats, facing: Floats, leading: Floats, to_centre: Floats, weights: Records, result: Floats
) -> None:
    for index in range(len(points)):
        body, x, y = grid.loose[index], points[index, 0], points[index, 1]
        body["x"], body["y"], body["id"], body["bucket"] = x, y, index, bucket_at(grid, 0, x, y)
        body["heading_x"], body["heading_y"] = unit_vector(facing[index, 0], facing[index, 1])
    sort_bodies(grid, len(points))
    list_figures(grid, len(points))
    for index in range(len(points)):
        route = unit_vector(leading[index, 0], leading[index, 1])
        heading = unit_vector(facing[index, 0], facing[index, 1])
        x, y = points[index, 0], points[index, 1]
        separate, align = separation_and_alignment(grid, 0, 0, index, x, y, heading, weights[0])
        cohere = cohesion(to_centre[index, 0], to_centre[index, 1], len(points))
        result[index, 0], result[index, 1] = blend(route, cohere, separate, align, weights[0], 0.0)
