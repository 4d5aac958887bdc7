"""Calling the compiled tick for a world: its working space, and the events that it leaves there."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.tactics.arrays import Records
from sandbox.tactics.bundles import bundled
from sandbox.tactics.neighbours import Grid, make_grid
from sandbox.world.kernels.tick import run_ticks, step_addresses
from sandbox.world.records import EVENT, Scratch, State
from sandbox.world.store import grown

if TYPE_CHECKING:
    from sandbox.world.world import World

_NEAR_SPACING, _FAR_SPACING = 1.8, 4.0
_EVENTS_PER_UNIT = 8
_NO_EVENTS = np.zeros(0, EVENT)


class Runner:
    def __init__(self) -> None:
        self._state: State | None = None
        self._size = (-1, -1)
        self._events: Records = _NO_EVENTS
        self._bundles: list[Any] = [None, None]
        self._far: Grid | None = None

    def copy(self) -> "Runner":
        """For a copy of the world. The grid by team is read from one think until the next, so it goes along."""
        twin = Runner()
        if far := self._far:
            twin._size = self._size
            twin._far = far._replace(bodies=grown(far.bodies, len(far.bodies)), starts=far.starts.copy())
        return twin

    def arguments(self, world: "World") -> tuple[Any, Any, Any]:
        """The state, the tables and the working space, as each step of the tick takes them."""
        if world.state is not self._state:
            self._state, self._bundles[0] = world.state, bundled(world.state)
            size = len(world.state.units), int(world.globals["teams"])
            if size != self._size or self._bundles[1] is None:
                scratch = _working_space(world, *size)
                if self._far and size == self._size:
                    scratch = scratch._replace(far=self._far._replace(loose=scratch.far.loose))
                self._size, self._events, self._far = size, scratch.events, scratch.far
                self._bundles[1] = bundled(scratch)
        return self._bundles[0], world.bundled_tables, self._bundles[1]

    def run(self, world: "World", until: int, stopping: int, deaths: int) -> list[Records]:
        """`tick.run_ticks`, again and again for as long as it stops for lack of room."""
        globals_, batches = world.globals, []
        while True:
            arguments = self.arguments(world)
            run_ticks(step_addresses(*arguments), *arguments, until, stopping, deaths)
            if globals_["events"]:
                batches.append(grown(self._events[: globals_["events"]], globals_["events"]))
                globals_["events"] = 0
            if not globals_["full"]:
                return batches
            if globals_["projectiles"] == len(flying := world.state.projectiles):
                world.state = world.state._replace(projectiles=grown(flying, 2 * len(flying) + 64))


def _working_space(world: "World", count: int, teams: int) -> Scratch:
    types, width = world.figures.types, world.terrain.width
    touching = float(world.globals["widest"] + types["radius"][types["speed"] > 0].max(initial=0))
    return Scratch(
        make_grid(count, width, max(_NEAR_SPACING, touching), 2),
        make_grid(count, width, _FAR_SPACING, teams),
        np.zeros((count, 2)),
        np.empty(_EVENTS_PER_UNIT * count + 1024, EVENT),
    )


def join_events(batches: Sequence[Records]) -> Records:
    if len(batches) < 2:
        return batches[0] if batches else _NO_EVENTS
    # As bytes, since joining record arrays field by field is slow.
    return np.frombuffer(bytearray().join(batches), EVENT)  # type: ignore[arg-type]
