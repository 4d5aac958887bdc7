"""Random missions on other people's maps, by each judgement: python -m benchmarks.missions MAP_OR_FOLDER...

A flock of 8 to 16 units is to reach a cell or destroy a guarded tower, past two to four posts on or beside its way.
It fails if it is destroyed, or takes three times as long as the walk and two minutes more.
"""

import argparse
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import sandbox
from benchmarks.armies import each_seed, kept_map, random_army, scaled, soldiers, strength_of
from benchmarks.movement import map_files, random_cell, walks_from

GLEST = sandbox.load_roster("glest")
WALK = (70, 120)
"""Cells from the start to the goal."""
CLEAR = 24
"""Cells from a post to the start or the goal, at least."""
BERTH = 13
"""Cells from a post within which a way is not clear."""
POST_STRENGTH = (0.25, 1.5)
"""Of the flock's, by the paper's rule."""
FIXED_SEWS = (4, 8, 16, 32, 64, 256)


def mission(maps: list[Path], seed: int) -> dict[str, Any]:
    """Missions that could not be done even without the posts are drawn again."""
    random = np.random.default_rng(seed)
    while not is_possible(scenario := draw(random, maps, bool(seed % 2)), seed):
        pass
    return scenario


def is_possible(scenario: dict[str, Any], seed: int) -> bool:
    """Half of the missions must also have a way clear of the posts, up to twice as long as the longest walk."""
    posts = [group for group in scenario["group"] if group["name"].startswith("post")]
    rows, columns = np.indices(scenario["map"].passable.shape)
    clear = np.all([np.hypot(columns - post["at"][0], rows - post["at"][1]) > BERTH for post in posts], axis=0)
    x, y = scenario["victory"].get("reach", scenario["group"][-1]["at"])
    start = scenario["group"][0]["at"]
    if seed % 4 < 2 and np.isinf(walks_from(scenario["map"].passable & clear, start, 2 * WALK[1])[y, x]):
        return False
    return not play(scenario | {"group": [each for each in scenario["group"] if each not in posts]}, {}, seed)[0]


def draw(random: np.random.Generator, maps: list[Path], tower: bool) -> dict[str, Any]:
    types = soldiers(GLEST)
    while True:
        terrain = kept_map(maps[random.integers(len(maps))])
        start = random_cell(random, terrain.passable)
        walks = walks_from(terrain.passable, start, WALK[1])
        if not (far := np.isfinite(walks) & (walks >= WALK[0])).any():
            continue
        goal = random_cell(random, far)
        way = np.array(sandbox.find_route(terrain.passable, start, goal).cells)
        way = way[np.minimum(*(np.hypot(*(way - end).T) for end in (start, goal))) >= CLEAR]
        if len(way) and np.isfinite(walks).sum() > 1000:
            break
    count = int(random.integers(8, 17))
    ours = random_army(random, types, count, int(random.integers(2, 5)))

    def enemy(name: str, at: Any, share: float) -> dict[str, Any]:
        army = random_army(random, types, 12, int(random.integers(1, 3)))
        army = scaled(army, share * strength_of(GLEST, ours) / strength_of(GLEST, army))
        return {"name": name, "team": 1, "at": list(at), "units": army, "settings": {"influence": False}}

    groups = [{"name": "us", "team": 0, "at": list(start), "units": ours}]
    for number in range(random.integers(2, 5)):
        beside = np.isfinite(walks) & np.isfinite(walks_from(terrain.passable, tuple(random.choice(way)), 6))
        share = math.exp(random.uniform(*np.log(POST_STRENGTH)))
        groups.append(enemy(f"post{number}", random_cell(random, beside), share))
    order, victory = {"to": list(goal)}, {"reach": list(goal)}
    if tower:
        groups += [{"name": "tower", "team": 1, "at": list(goal), "units": {"defense_tower": 1}}]
        groups += [enemy("guard", goal, 0.1)]
        order, victory = {"attack": "tower"}, {"destroy": ["tower"]}
    pace = min(GLEST.units[GLEST.kind(name)].speed for name in ours)
    return {
        "map": terrain,
        "roster": GLEST,
        "seconds": 3 * walks[goal[1], goal[0]] / pace + 120,
        "rules": {"terrain_effects": True},
        "group": groups,
        "order": [{"time": 0, "group": "us", **order}],
        "victory": victory,
    }


def ways_to_play(count: int) -> dict[str, dict[str, Any]]:
    return {
        "battle, even SEW": {"judgement": "battle", "sew": count},
        "paper, even SEW": {"sew": count},
        **{f"paper, SEW {sew}": {"sew": sew} for sew in FIXED_SEWS},
        "influence without flocking": {"flocking": False},
        "no influence": {"influence": False},
    }


def play(scenario: dict[str, Any], settings: dict[str, Any], seed: int) -> tuple[bool, int]:
    """Whether the mission failed, and the units lost."""
    order = scenario["order"][0] | {"settings": settings}
    outcome = sandbox.start_game(sandbox.load_scenario(scenario | {"order": [order]}), seed).play()
    return outcome.winner != 0, outcome.losses


def trial(seed: int, maps: list[Path]) -> list[tuple[bool, int]]:
    scenario = mission(maps, seed)
    return [play(scenario, each, seed) for each in ways_to_play(sum(scenario["group"][0]["units"].values())).values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", nargs="+", type=Path)
    parser.add_argument("--missions", type=int, default=240)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.missions)
    means = np.mean(each_seed(partial(trial, maps=map_files(given.maps)), seeds, given.jobs), axis=0)
    print(f"{'':28} {'failed':>7} {'units lost':>11}")
    for name, (failed, lost) in zip(ways_to_play(1), means, strict=True):
        print(f"{name:28} {failed:7.1%} {lost:11.2f}")


if __name__ == "__main__":
    main()
