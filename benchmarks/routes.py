"""`find_route` beside pyastar2d and w9-pathfinding, corner to corner on the same random grids."""

import math
from functools import partial

import numpy as np
import pyastar2d
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from benchmarks.timing import medians, print_row
from sandbox import find_route
from sandbox.tactics.regions import label_regions, nearest_in_region

GRIDS = 5


def compare(side: int, seed: int) -> list[float]:
    random = np.random.default_rng(seed)
    cost = np.exp(random.uniform(-1, 1, (side, side)))
    cost[random.random(cost.shape) < 0.2] = np.inf
    regions = label_regions(np.isfinite(cost))
    largest = np.bincount(regions[regions > 0]).argmax()
    start, goal = (nearest_in_region(regions, largest, (corner, corner)) for corner in (0, side - 1))
    # pyastar2d needs costs of at least 1. The peers' grids are built outside the timing; ours is built inside it.
    scaled = (cost * math.e * 1.0001).astype(np.float32)
    grid = Grid(
        np.where(np.isfinite(cost), cost, -1).tolist(),
        diagonal_movement=DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    finder = AStar(grid)
    if not math.isclose(grid.calculate_cost(finder.find_path(start, goal)), find_route(cost, start, goal).cost):
        raise SystemExit("find_route and w9-pathfinding disagree about a route's cost")
    return medians(
        partial(find_route, cost, start, goal),
        partial(pyastar2d.astar_path, scaled, start[::-1], goal[::-1], allow_diagonal=True),
        partial(finder.find_path, start, goal),
        rounds=5,
    )


def main() -> None:
    for side in (256, 512):
        ours, *peers = np.median([compare(side, seed) for seed in range(GRIDS)], axis=0)
        for name, peer, least in zip(("pyastar2d", "w9-pathfinding"), peers, (2, 4), strict=True):
            detail = f"{ours * 1e3:.1f} and {peer * 1e3:.1f} ms"
            print_row(f"find_route, {side}², beside {name}", detail, peer / ours, least)


if __name__ == "__main__":
    main()
