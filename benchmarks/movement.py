"""The movement trial: seeded random orders for mixed flocks on other people's maps.

python -m benchmarks.movement MAP_OR_FOLDER... [--orders 500] [--seed 0]
"""

import argparse
import math
from collections import Counter
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial import cKDTree

from sandbox.content import load_map, load_roster
from sandbox.content.scenario import Rules
from sandbox.content.settings import Settings
from sandbox.tactics.regions import label_regions
from sandbox.tactics.search import search
from sandbox.world.orders import Move, Place
from sandbox.world.records import RESTING, TICKS_PER_SECOND
from sandbox.world.spots import arrival_radius
from sandbox.world.world import World

MAP_ENDINGS = (".map", ".gbm", ".mgm")
LONGEST_WALK = 300
"""Cells. Goals are drawn from all the ground within this walk, which keeps the trial to a few minutes."""
MISS = "{case}: {arrived} of {units} arrived; room for {room}; overlap {overlap:.2f}; {time_used:.0%} of the time"


def map_files(paths: list[Path]) -> list[Path]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file for file in files if file.suffix.lower() in MAP_ENDINGS]


def walks_from(passable: np.ndarray, cell: tuple[int, int], limit: float) -> np.ndarray:
    found = search(np.where(passable, 1.0, np.inf), np.array([cell]), np.array([cell]), limit, directed=False)
    return np.where(found.reached & (found.remaining <= limit), found.remaining, np.inf)


def random_cell(random: np.random.Generator, allowed: np.ndarray) -> tuple[int, int]:
    y, x = divmod(int(random.choice(np.flatnonzero(allowed))), allowed.shape[1])
    return x, y


def set_up(path: Path, seed: int) -> tuple[World, tuple[int, int], float]:
    """A world whose one flock is under way, its goal, and the seconds allowed. One order in four is unflocked."""
    random, terrain, roster = np.random.default_rng(seed), load_map(path), load_roster("glest")
    count = int(random.integers(5, 201))
    regions = label_regions(terrain.passable)
    start = random_cell(random, terrain.passable & (np.bincount(regions.ravel())[regions] >= 4 * count))
    walks = walks_from(terrain.passable, start, LONGEST_WALK)
    goal = random_cell(random, np.isfinite(walks))
    types = random.choice([unit.name for unit in roster.units if unit.speed], random.integers(2, 6), replace=False)
    world = World(terrain, roster, Settings(flocking=seed % 4 != 3), seed, Rules(terrain_effects=True))
    world.apply(Place(0, start, Counter(random.choice(types, count).tolist())))
    world.apply(Move(tuple(range(count)), goal))
    return world, goal, 2 * walks[goal[1], goal[0]] / world.units["top_speed"].min() + count


def trial(path: Path, seed: int) -> dict:
    world, goal, seconds = set_up(path, seed)
    units, passable = world.units, world.terrain.passable
    walkers = np.flatnonzero(~units["flying"])
    xs, ys, modes, top_speed = units["x"], units["y"], units["mode"], units["top_speed"].copy()
    in_walls, fastest, still, speeds = 0, 0.0, 0, np.zeros(len(units))
    while world.seconds < seconds and still < TICKS_PER_SECOND:
        x, y = xs.copy(), ys.copy()
        world.advance()
        speeds = np.hypot(xs - x, ys - y) * TICKS_PER_SECOND
        fastest = max(fastest, (speeds / top_speed).max())
        in_walls += int((~passable[ys[walkers].astype(int), xs[walkers].astype(int)]).sum())
        still = still + 1 if speeds.max() < 0.05 and (modes == RESTING).all() else 0

    radius = arrival_radius(len(units))
    walks = walks_from(passable, goal, radius)
    flight = np.hypot(xs - goal[0] - 0.5, ys - goal[1] - 0.5)
    near = np.where(units["flying"], flight, walks[ys.astype(int), xs.astype(int)]) <= radius
    # Land and air are kept apart by a third coordinate.
    places, radii = np.column_stack([xs, ys, 10 * units["flying"]]), units["radius"]
    one, other = cKDTree(places).query_pairs(1.0, output_type="ndarray").T
    overlaps = radii[one] + radii[other] - np.linalg.norm(places[one] - places[other], axis=1)
    return {
        "case": f"{path.name} seed {seed}",
        "units": len(units),
        "arrived": int((near & (speeds < 0.05)).sum()),
        "room": int(np.isfinite(walks).sum()),
        "in_walls": in_walls,
        "fastest": fastest,
        "overlap": (overlaps / np.minimum(radii[one], radii[other])).max(initial=0),
        "time_used": world.seconds / seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", type=Path)
    parser.add_argument("--orders", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    maps = map_files(arguments.maps)
    seeds = range(arguments.seed, arguments.seed + arguments.orders)
    rows = Parallel(arguments.jobs)(delayed(trial)(maps[seed % len(maps)], seed) for seed in seeds)

    for row in rows:
        if row["arrived"] < row["units"] or row["overlap"] > 0.2:
            print(MISS.format(**row))
    total, arrived = (sum(row[name] for row in rows) for name in ("units", "arrived"))
    print(f"{len(rows)} orders on {len(maps)} maps, {total} units")
    print(f"arrived in time        {math.floor(arrived / total * 1e5) / 1e3}%  (at least 99.9%)")
    print(f"unit-ticks in a wall   {sum(row['in_walls'] for row in rows)}  (none)")
    print(f"greatest speed         {max(row['fastest'] for row in rows):.2f} times the unit's own  (at most 1.5)")
    print(f"greatest overlap       {max(row['overlap'] for row in rows):.3f} of a radius, at rest  (at most 0.2)")
    print(f"median time used       {np.median([row['time_used'] for row in rows]):.0%} of that allowed")


if __name__ == "__main__":
    main()
