"""The engine's timed work, in calls that every release has. `ticks.py` runs this file on each of two versions.

It reads the name of a workload from each line of its input, and answers with the processor time that it took.
"""

import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import tomli_w

import sandbox

FLOCK = {"swordman": 40, "archer": 40, "horseman": 20}
PLOT = 20
"""Cells a side of each flock's share of the map: a quarter of a unit to the cell."""
TIMED_TICKS = 40
BATTLES = 41
HAS_GROUND = hasattr(sandbox, "make_map")


def scenario_of(size: tuple[int, int], groups: list[Any], orders: list[Any], every_rule: bool = False) -> Any:
    """With `every_rule`, a version that has them plays on hills, brush and sand, under the battle judgement."""
    tables = {"group": groups, "order": orders}
    if every_rule and HAS_GROUND:
        y, x = np.mgrid[: size[1], : size[0]]
        relief = np.sin(x / 9) + np.sin(y / 7)
        ground = sandbox.make_map(y >= 0, np.where(relief < -1.5, 0.75, 1), (relief > 1) * 1, abs(relief) < 0.1)
        rules = {"rules": {"terrain_effects": True}, "settings": {"judgement": "battle"}}
        return sandbox.load_scenario({"map": ground} | rules | tables)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "scenario.toml").write_text(tomli_w.dumps({"format": 1, "size": size} | tables))
        return sandbox.load_scenario(path)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


@cache
def armies(count: int) -> Any:
    """Two armies of flocks of 100, which march through each other, at a moment when the front is fighting."""
    flocks = count // sum(FLOCK.values())
    rows = max(number for number in range(1, math.isqrt(flocks) + 1) if flocks % number == 0)
    columns, groups, orders = flocks // rows, [], []
    for column, row in np.ndindex(columns, rows):
        x, y, team, name = column * PLOT + PLOT // 2, row * PLOT + PLOT // 2, 2 * column // columns, f"{column} {row}"
        groups.append({"name": name, "team": team, "at": [x, y], "units": FLOCK})
        orders.append({"time": 0, "group": name, "to": [x + (1 - 2 * team) * (columns // 2) * PLOT, y]})
    game = sandbox.start_game(scenario_of((columns * PLOT, rows * PLOT), groups, orders, every_rule=True))
    whole = game.world.units["hp"].copy()
    while game.world.seconds < 5 or (game.world.units["hp"] == whole).all():
        game.advance(20)
    return game


def tick(count: int) -> float:
    """Each run starts from the same moment, so that none is made cheap by deaths."""
    return seconds(partial(armies(count).copy().advance, TIMED_TICKS)) / TIMED_TICKS


@cache
def small_battle(seed: int) -> Any:
    random, names = np.random.default_rng(seed), [unit.name for unit in sandbox.load_roster("glest") if unit.tech_level]
    sides = [("west", "east", [8, 24]), ("east", "west", [40, 24])]
    groups = [
        {"name": name, "team": team, "at": at, "units": dict(Counter(random.choice(names, 10).tolist()))}
        for team, (name, _, at) in enumerate(sides)
    ]
    return scenario_of((48, 48), groups, [{"time": 0, "group": name, "attack": foe} for name, foe, _ in sides])


def battles() -> float:
    """Ten against ten, setting up included."""
    return median(
        seconds(lambda each=each: sandbox.start_game(each).play()) for each in map(small_battle, range(BATTLES))
    )


@cache
def outpost(side: int) -> Any:
    groups = [
        {"name": "us", "team": 0, "at": [44, 64], "units": {"swordman": 6, "archer": 6}},
        {"team": 1, "at": [64, 66], "units": {"defense_tower": 6}},
    ]
    game = sandbox.start_game(scenario_of((side, side), groups, [], every_rule=True))
    game.advance(20)
    return game


def order(side: int) -> float:
    """An order of 40 cells, round some towers, and the tick in which it is planned."""
    game = outpost(side).copy()
    return seconds(lambda: (game.order(sandbox.Move(tuple(range(12)), (84, 64))), game.advance()))


WORKLOADS = {"tick": tick, "battles": battles, "order": order}

if __name__ == "__main__":
    for line in sys.stdin:
        name, *numbers = line.split()
        print(WORKLOADS[name](*map(int, numbers)), flush=True)
