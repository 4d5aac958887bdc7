"""`find_route` beside pyastar2d and w9-pathfinding, corner to corner and over short hops, on the same random grids.

python -m benchmarks.routes FILE.map.scen... times Moving AI's scenarios instead, and checks their optimal lengths.
"""

import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyastar2d
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from benchmarks.timing import medians, print_row
from sandbox import find_route, load_map
from sandbox.tactics.regions import Cell, label_regions, nearest_in_region

GRIDS = 5
HOPS = 200
LENGTHS = ((0, 10), (10, 40), (40, 160), (160, 10_000))


def rough_ground(side: int, seed: int) -> tuple[np.ndarray, Callable[[Cell], Cell]]:
    """The costs, and a function that moves a cell onto the largest stretch of open ground."""
    random = np.random.default_rng(seed)
    cost = np.exp(random.uniform(-1, 1, (side, side)))
    cost[random.random(cost.shape) < 0.2] = np.inf
    regions = label_regions(np.isfinite(cost))
    return cost, partial(nearest_in_region, regions, np.bincount(regions[regions > 0]).argmax())


def compare_hops(side: int, length: int) -> list[float]:
    cost, snap = rough_ground(side, 0)
    random = np.random.default_rng(1)
    starts, angles = random.uniform(length, side - length, (HOPS, 2)), random.uniform(0, math.tau, HOPS)
    goals = starts + length * np.column_stack([np.cos(angles), np.sin(angles)])
    pairs = [[snap(tuple(cell)) for cell in pair] for pair in np.stack([starts, goals], 1).astype(int).tolist()]
    return beside_pyastar2d(cost, (cost * math.e * 1.0001).astype(np.float32), pairs)


def beside_pyastar2d(cost: np.ndarray, scaled: np.ndarray, pairs: list) -> list[float]:
    return medians(
        lambda: [find_route(cost, start, goal) for start, goal in pairs],
        lambda: [pyastar2d.astar_path(scaled, start[::-1], goal[::-1], allow_diagonal=True) for start, goal in pairs],
    )


def compare_walls(side: int) -> list[float]:
    cost, snap = rough_ground(side, 0)
    start, goal = snap((0, 0)), snap((side - 1, side - 1))
    return medians(*(partial(find_route, each, start, goal) for each in (np.minimum(cost, 1e9), cost)), rounds=3)


def compare(side: int, seed: int) -> list[float]:
    cost, snap = rough_ground(side, seed)
    start, goal = snap((0, 0)), snap((side - 1, side - 1))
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


def compare_scenarios(file: str) -> None:
    """Both are given the grid as they would keep it: ours as costs, and pyastar2d's in single precision."""
    cost = np.where(load_map(file.removesuffix(".scen")).passable, 1.0, np.inf)
    single, rows = cost.astype(np.float32), np.loadtxt(file, skiprows=1, usecols=range(4, 9))
    for least, most in LENGTHS:
        if not len(band := rows[(rows[:, 4] > least) & (rows[:, 4] <= most)]):
            continue
        band = band[:: math.ceil(len(band) / 30)]
        pairs = [((x, y), (to_x, to_y)) for x, y, to_x, to_y in band[:, :4].astype(int).tolist()]
        if not np.allclose([find_route(cost, *pair).cost for pair in pairs], band[:, 4], atol=0.01):
            raise SystemExit(f"find_route and {file} disagree about a route's length")
        ours, peer = (1e6 * each / len(pairs) for each in beside_pyastar2d(cost, single, pairs))
        work = f"find_route, {band[:, 4].min():.0f} to {band[:, 4].max():.0f} cells on {Path(file).stem}"
        print_row(work, f"{ours:.0f} and {peer:.0f} µs", peer / ours, 1)


def main() -> None:
    for side in (256, 512):
        ours, *peers = np.median([compare(side, seed) for seed in range(GRIDS)], axis=0)
        for name, peer, least in zip(("pyastar2d", "w9-pathfinding"), peers, (2, 4), strict=True):
            detail = f"{ours * 1e3:.1f} and {peer * 1e3:.1f} ms"
            print_row(f"find_route, {side}², beside {name}", detail, peer / ours, least)
    for side, length in ((128, 5), (128, 20), (256, 5), (256, 20), (512, 5), (512, 60)):
        ours, peer = (1e6 * each / HOPS for each in compare_hops(side, length))
        detail = f"{ours:.0f} and {peer:.0f} µs"
        print_row(f"find_route, {length} cells on {side}², beside pyastar2d", detail, peer / ours, 1)
    dear, solid = compare_walls(2048)
    detail = f"{dear * 1e3:.0f} and {solid * 1e3:.0f} ms"
    print_row("find_route, 2048², time with walls of 1e9 beside infinity", detail, dear / solid, most=1.5)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compare_scenarios(name)
    if not sys.argv[1:]:
        main()
