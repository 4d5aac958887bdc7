"""The engine's speed beside pyrvo, itself, and another version: python -m benchmarks.ticks [--beside FOLDER]

FOLDER is a checkout of the other version, which then takes turns with this one.
"""

import argparse
import os
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pyrvo

from benchmarks import workloads
from benchmarks.timing import one_core, print_row, seconds
from sandbox.world.records import TICK_SECONDS

ROUNDS = 9


def pyrvo_step(count: int) -> Callable[[], float]:
    """The same units in pyrvo, each minding ten neighbours within the distance that ours separate at."""
    world, crowd = workloads.armies(count).world, pyrvo.RVOSimulator()
    crowd.set_time_step(TICK_SECONDS)
    crowd.set_agent_defaults(world.settings.separation_distance, 10, 2.0, 2.0, 0.4, 2.2)
    for index, unit in enumerate(world.units[world.living()]):
        crowd.add_agent((float(unit["x"]), float(unit["y"])))
        crowd.set_agent_pref_velocity(index, (float(unit["desired_x"]), float(unit["desired_y"])))
    return lambda: seconds(lambda: [crowd.do_step() for _ in range(5)]) / 5


def peak_memory(count: int) -> float:
    tracemalloc.start()
    workloads.armies.__wrapped__(count).advance(workloads.TIMED_TICKS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


@contextmanager
def other_version(checkout: Path) -> Iterator[Callable[[str], float]]:
    """Gives a function that times a workload there."""
    command, environment = [sys.executable, "-P", workloads.__file__], os.environ | {"PYTHONPATH": str(checkout)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as other:

        def time_there(workload: str) -> float:
            print(workload, file=other.stdin, flush=True)
            return float(other.stdout.readline())

        yield time_there


def compare(work: str, slower: Callable[[], float], faster: Callable[[], float], **bound: float) -> None:
    """They take turns, after one turn each to warm up."""
    one, other = np.median([(slower(), faster()) for _ in range(ROUNDS + 1)][1:], axis=0)
    print_row(work, f"{one * 1e3:.2f} and {other * 1e3:.2f} ms", one / other, **bound)


def main(beside: Path | None = None) -> None:
    tick = {count: partial(workloads.tick, count) for count in (1000, 2000, 10_000)}
    for count in (2000, 10_000):
        compare(f"A step of pyrvo beside our tick, {count:,} units", pyrvo_step(count), tick[count], least=5)
    compare("Tick, 10,000 units beside 1,000", tick[10_000], tick[1000], most=13)
    compare("A 40-cell order, on 2048² beside 128²", *(partial(workloads.order, side) for side in (2048, 128)), most=3)
    small, large = peak_memory(1000), peak_memory(10_000)
    print_row("Memory, 10,000 units beside 1,000", f"{large:.1f} and {small:.1f} MB", large / small, most=13)
    if beside:
        with one_core(), other_version(beside.resolve()) as there:
            for count in (2000, 10_000):
                theirs = partial(there, f"tick {count}")
                compare(f"The other version's tick beside ours, {count:,} units", theirs, tick[count], least=1)
            compare("Its ten against ten beside ours", partial(there, "battles"), workloads.battles, least=2.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    main(parser.parse_args().beside)
