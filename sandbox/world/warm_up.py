"""Compiling every kernel that a game needs, side by side in processes, with progress.

Each process goes round the same list of jobs from its own place in it, and skips a job whose lock another holds. The
compiled code passes between them through the kernel cache.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from numba.core import event

from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.content.scenario import NEW_RULES
from sandbox.content.terrain import Terrain
from sandbox.tactics.compiling import address_of, is_compiled
from sandbox.tactics.kernel_cache import cache_folder
from sandbox.world.kernels import tick
from sandbox.world.orders import Move, Place
from sandbox.world.running import Runner
from sandbox.world.upkeep import run_upkeep
from sandbox.world.world import World

_FUNCTIONS = 160
"""About how many functions of ours a first launch compiles."""
_MOST_PROCESSES = 4
"""More would only wait for the longest job."""
_ALLOCATIONS = 1_000_000
"""Between garbage collections. The compiler makes many objects and little garbage."""


class _Counter(event.Listener):
    def __init__(self, progress: Callable[[float], object], expected: float) -> None:
        self.progress, self.expected, self.done = progress, expected, 0

    def on_start(self, started: event.Event) -> None:
        """Only finished functions count."""

    def on_end(self, ended: event.Event) -> None:
        if ended.data["dispatcher"].py_func.__module__.startswith("sandbox."):
            self.done += 1
            self.progress(min(self.done / self.expected, 0.99))


def warm_up(progress: Callable[[float], object] = lambda share: None) -> None:
    """Play a moment of a tiny game. `progress` gets the share done: with the code already compiled, only 1."""
    helpers = [] if all(map(is_compiled, tick.STEPS)) else _start_helpers()
    thresholds = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS)
    try:
        with event.install_listener("numba:compile", _Counter(progress, _FUNCTIONS / (1 + len(helpers)))):
            if helpers:
                _take_jobs(0, wait=True)
            _tiny_world().advance()
    finally:
        gc.set_threshold(*thresholds)
        for helper in helpers:
            helper.kill()
            helper.wait()
    progress(1.0)


def _tiny_world() -> World:
    soldier = UnitType("soldier", 1, "none", 1, 1, attacks=(Weapon("none", 1, 1, 1),))
    world = World(Terrain(np.zeros((8, 8), np.uint8)), Roster("tiny", (soldier,)), rules=NEW_RULES)
    world.apply(Place(0, (0, 0), {"soldier": 2}))
    world.apply(Place(1, (7, 0), {"soldier": 9}))
    world.apply(Move((0, 1), (7, 7), settings={"sew": 64}))
    return world


def _start_helpers() -> list[subprocess.Popen[bytes]]:
    """One for each spare core. Without a cache that can be written, they could hand nothing back."""
    from joblib import cpu_count

    helpers, processes = [], min(cpu_count(), _MOST_PROCESSES)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])}
    with suppress(OSError):
        _locks().mkdir(parents=True, exist_ok=True)
        (_locks() / "test").touch()
        for number in range(1, processes):
            command = [sys.executable, "-P", "-m", __name__, str(number / processes)]
            helpers.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
    return helpers


def _locks() -> Path:
    return cache_folder().parent / "locks"


def _take_jobs(start: float, wait: bool) -> None:
    """Do each job that nobody else is doing, beginning `start` of the way down the list. Then `wait` for the rest."""
    from filelock import FileLock, Timeout

    arguments = Runner().arguments(_tiny_world())
    # Each half of the jobs takes about as long, and begins with its longest, so that nobody waits at the end.
    first_half = (tick.choose_fights, tick.follow_orders, tick.take_census, tick.move, tick.stride)
    steps = dict.fromkeys((*first_half, tick.think, tick.choose_targets, tick.fight, *tick.STEPS))
    jobs: list[tuple[str, Callable[[], object]]] = [
        ("planning", partial(run_upkeep, _tiny_world())),
        *((s.__name__, partial(address_of, s, *arguments)) for s in steps),
    ]
    first, skipped = int(start * len(jobs)), []
    for name, job in jobs[first:] + jobs[:first]:
        try:
            with FileLock(_locks() / name, timeout=0):
                job()
        except Timeout:
            skipped.append(name)
    for name in skipped if wait else ():
        with suppress(Timeout), FileLock(_locks() / name, timeout=120):
            pass


if __name__ == "__main__":
    gc.set_threshold(_ALLOCATIONS)
    _take_jobs(float(sys.argv[1]), wait=False)
