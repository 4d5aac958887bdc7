"""Compiling every kernel that a game needs, with progress."""

from collections.abc import Callable

import numpy as np
from numba.core import event

from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.content.terrain import Terrain
from sandbox.world.orders import Move, Place
from sandbox.world.world import World

_FUNCTIONS = 78
"""About how many functions of ours a first launch compiles."""


class _Counter(event.Listener):
    def __init__(self, progress: Callable[[float], object]) -> None:
        self.progress, self.done = progress, 0

    def on_start(self, started: event.Event) -> None:
        """Only finished functions count."""

    def on_end(self, ended: event.Event) -> None:
        if ended.data["dispatcher"].py_func.__module__.startswith("sandbox."):
            self.done += 1
            self.progress(min(self.done / _FUNCTIONS, 0.99))


def warm_up(progress: Callable[[float], object] = lambda share: None) -> None:
    """Play a moment of a tiny game. `progress` gets the share done: with the code already compiled, only 1."""
    with event.install_listener("numba:compile", _Counter(progress)):
        soldier = UnitType("soldier", 1, "none", 1, 1, attacks=(Weapon("none", 1, 1, 1),))
        world = World(Terrain(np.zeros((8, 8), np.uint8)), Roster("tiny", (soldier,)))
        world.apply(Place(0, (0, 0), {"soldier": 2}))
        world.apply(Place(1, (7, 0), {"soldier": 9}))
        world.apply(Move((0, 1), (7, 7), settings={"sew": 64}))
        world.advance()
    progress(1.0)
