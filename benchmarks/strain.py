"""The engine under strain: awkward orders beside an ordinary tick of the game, and memory over an hour."""

import gc
import math
import tracemalloc
from functools import partial

import numpy as np

import sandbox
from benchmarks.timing import print_row, seconds
from sandbox.content import load_roster
from sandbox.content.scenario import Rules
from sandbox.content.terrain import Terrain
from sandbox.world.orders import Move, Place
from sandbox.world.records import TICK_SECONDS, TICKS_PER_SECOND
from sandbox.world.world import World

SIDE = 512
THOUSAND = {"swordman": 300, "archer": 300, "horseman": 200, "catapult": 100, "ornithopter": 100}


def crowded_world() -> World:
    """A thousand units, some towers, scattered walls, and a sealed pen in the far corner."""
    ground = (np.random.default_rng(0).random((SIDE // 4, SIDE // 4)) < 0.1).repeat(4, 0).repeat(4, 1).astype(np.uint8)
    ground[-24:, -24:], ground[-20:, -20:], ground[:64, :64], ground[-60:-24, -60:-24] = 1, 0, 0, 0
    world = World(Terrain(ground), load_roster("glest"))
    world.apply(Place(0, (30, 30), THOUSAND))
    world.apply(Place(1, (SIDE // 2, SIDE // 2), {"defense_tower": 5}))
    world.advance()
    return world


def longest_tick(world: World, order: Move) -> float:
    world = world.copy()
    first = seconds(lambda: (world.apply(order), world.advance()))
    return max(first, *(seconds(world.advance) for _ in range(2 * TICKS_PER_SECOND)))


def memory_by_quarter_hour() -> list[int]:
    """Two armies that come back to life are sent to and fro, with a new order every ten seconds."""
    random = np.random.default_rng(0)
    world = World(Terrain(np.zeros((96, 96), np.uint8)), load_roster("glest"), rules=Rules(respawn_seconds=60))
    for team, x in enumerate((12, 84)):
        world.apply(Place(team, (x, 48), {"swordman": 60, "archer": 40}, settings={"sew": 20}))
    tracemalloc.start()
    held = []
    for _ in range(4):
        for _ in range(90):
            for team in (0, 1):
                world.apply(Move(tuple(world.living(team).tolist()), tuple(random.integers(20, 76, 2).tolist())))
            world.advance(10 * TICKS_PER_SECOND)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.reset_peak()
    tracemalloc.stop()
    return held


def start_with(groups: int) -> float:
    side = 2 * math.isqrt(groups) + 2
    tables = [{"team": 0, "at": divmod(4 * each, side), "units": {"archer": 1}} for each in range(groups)]
    scenario = sandbox.load_scenario({"size": [side, side], "group": tables})
    return seconds(partial(sandbox.start_game, scenario))


def main() -> None:
    world, everyone = crowded_world(), partial(Move, tuple(range(sum(THOUSAND.values()))))
    orders = {
        "flocking off": everyone((SIDE - 40, SIDE - 40), settings={"flocking": False}),
        "unreachable": everyone((SIDE - 10, SIDE - 10)),
    }
    for name, order in orders.items():
        longest = float(np.median([longest_tick(world, order) for _ in range(5)]))
        work = f"Longest tick, 1,000 units, {name}, beside its 50 ms"
        print_row(work, f"{longest * 1e3:.0f} ms", longest / TICK_SECONDS, most=1)
    few, many = start_with(500), start_with(5000)
    print_row("Starting a game of 5,000 groups, beside 500", f"{many:.2f} and {few:.2f} s", many / few, most=13)
    first, *_, last = np.divide(memory_by_quarter_hour(), 1e6)
    print_row(
        "Peak memory, last quarter of an hour beside the first",
        f"{last:.2f} and {first:.2f} MB",
        last / first,
        most=1.2,
    )


if __name__ == "__main__":
    main()
