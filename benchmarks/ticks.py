"""The whole tick beside one step of pyrvo; its growth with the number of units; and small battles beside the clock."""

import math
import tracemalloc
from collections import Counter
from statistics import median

import numpy as np
import pyrvo

from benchmarks.timing import medians, print_row, seconds
from sandbox.content import load_roster
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game
from sandbox.world.orders import Move, Place
from sandbox.world.records import HIT, TICK_SECONDS, TICKS_PER_SECOND
from sandbox.world.world import World

FLOCK = {"swordman": 40, "archer": 40, "horseman": 20}
PLOT = 20
"""Cells a side of each flock's share of the map: a quarter of a unit to the cell."""
TIMED_TICKS = 2 * TICKS_PER_SECOND


def armies(count: int) -> World:
    """Two armies of flocks of 100, which march through each other and fight where they meet."""
    flocks = count // sum(FLOCK.values())
    rows = max(number for number in range(1, math.isqrt(flocks) + 1) if flocks % number == 0)
    columns = flocks // rows
    world = World(Terrain(np.zeros((rows * PLOT, columns * PLOT), np.uint8)), load_roster("glest"))
    for column in range(columns):
        for row in range(rows):
            x, y, first = column * PLOT + PLOT // 2, row * PLOT + PLOT // 2, len(world.units)
            team = 2 * column // columns
            world.apply(Place(team, (x, y), FLOCK))
            goal = x + (1 - 2 * team) * (columns // 2) * PLOT
            world.apply(Move(tuple(range(first, len(world.units))), (goal, y)))
    # Until every flock has its first route and the front is fighting.
    while world.unplanned or not (world.advance(TICKS_PER_SECOND)["type"] == HIT).any():
        world.advance()
    return world


def crowd_like(world: World) -> pyrvo.RVOSimulator:
    """The same units in pyrvo, each minding ten neighbours within the distance that ours separate at."""
    crowd = pyrvo.RVOSimulator()
    crowd.set_time_step(TICK_SECONDS)
    crowd.set_agent_defaults(world.settings.separation_distance, 10, 2.0, 2.0, 0.4, 2.2)
    for index, unit in enumerate(world.units[world.living()]):
        crowd.add_agent((float(unit["x"]), float(unit["y"])))
        crowd.set_agent_pref_velocity(index, (float(unit["desired_x"]), float(unit["desired_y"])))
    return crowd


def tick_and_step(count: int) -> list[float]:
    """Seconds for one tick of ours, the planning of routes included, and for one step of pyrvo."""
    world = armies(count)
    crowd = crowd_like(world)
    # Each round starts from the same moment, so that none is made cheap by deaths.
    copies = [world.copy() for _ in range(8)]
    ours, theirs = medians(lambda: copies.pop().advance(TIMED_TICKS), lambda: [crowd.do_step() for _ in range(5)])
    return [ours / TIMED_TICKS, theirs / 5]


def peak_memory(count: int) -> int:
    tracemalloc.start()
    armies(count).advance(TIMED_TICKS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def small_battle(seed: int, terrain: Terrain, roster) -> float:
    """Game seconds for each second that one battle of ten against ten takes, setting it up included."""
    random, names = np.random.default_rng(seed), [unit.name for unit in roster.units if unit.tech_level]
    sides = [Counter(random.choice(names, 10).tolist()) for _ in range(2)]
    groups = Group("west", 0, (8, 24), sides[0]), Group("east", 1, (40, 24), sides[1])
    orders = ScriptedOrder(0, "west", attack="east"), ScriptedOrder(0, "east", attack="west")
    scenario, outcomes = Scenario(terrain, roster, groups=groups, orders=orders), []
    taken = seconds(lambda: outcomes.append(Game(scenario, seed).play()))
    return outcomes[0].seconds / taken


def main() -> None:
    times = {count: tick_and_step(count) for count in (1000, 2000, 10_000)}
    for count in (2000, 10_000):
        ours, theirs = times[count]
        detail = f"{ours * 1e3:.2f} and {theirs * 1e3:.1f} ms"
        print_row(f"Tick, {count:,} units, beside pyrvo", detail, theirs / ours, 5)
    small, large = times[1000][0], times[10_000][0]
    print_row("Tick, 10,000 units beside 1,000", f"{large * 1e3:.2f} and {small * 1e3:.2f} ms", large / small, most=13)
    small, large = peak_memory(1000) / 1e6, peak_memory(10_000) / 1e6
    print_row("Memory, 10,000 units beside 1,000", f"{large:.1f} and {small:.1f} MB", large / small, most=13)
    terrain, roster = Terrain(np.zeros((48, 48), np.uint8)), load_roster("glest")
    speed = median(small_battle(seed, terrain, roster) for seed in range(101))
    print_row("Ten against ten, beside the game's clock (an aim)", "", speed, 2000)


if __name__ == "__main__":
    main()
