"""The tick: the one loop that the window, batches and training all run."""

from typing import Any

import numpy as np

from sandbox.tactics.compiling import address_of, call_at, inner, step
from sandbox.world.kernels.census import take_census
from sandbox.world.kernels.collisions import collide
from sandbox.world.kernels.combat import fight
from sandbox.world.kernels.engagement import choose_fights
from sandbox.world.kernels.flags import move_flags
from sandbox.world.kernels.motion import move, stride
from sandbox.world.kernels.perception import look
from sandbox.world.kernels.targeting import choose_targets
from sandbox.world.kernels.tasks import follow_orders
from sandbox.world.kernels.thinking import think
from sandbox.world.records import BEAT_TICKS, NOBODY, THINK_TICKS, Scratch, State, Tables

DECIDING = (look, take_census, follow_orders, choose_fights, choose_targets)
"""These run once in `THINK_TICKS`."""
MOVING = (stride, collide, move, think)
STRIKING = (fight, move_flags)
STEPS = (*DECIDING, *MOVING, *STRIKING)
_MOVE, _STRIKE, _END = len(DECIDING), len(DECIDING) + len(MOVING), len(STEPS)

RUN_ON, STOP_AT_DEATH, STOP_AT_BEAT_OF_DEATH = range(3)


_addresses: list[Any] = []


def step_addresses(state: State, tables: Tables, scratch: Scratch) -> Any:
    """Where each step's compiled code is. The first call compiles or loads it."""
    if not _addresses:
        _addresses.append(np.array([address_of(each, state, tables, scratch) for each in STEPS]))
    return _addresses[0]


@step
def run_ticks(
    steps: Any, state: State, tables: Tables, scratch: Scratch, until: int, stopping: int, deaths: int
) -> None:
    """Run to tick `until`. Stop sooner if room runs out, at a beat when upkeep is needed, or as `stopping` says.

    `deaths` is how many there had been when the caller began.
    """
    globals_ = state.globals[0]
    while globals_["tick"] < until:
        # Under line of sight, aiming takes fractions of a second, so units look in every tick.
        deciding = globals_["tick"] % THINK_TICKS == 0 or globals_["line_of_sight"] or globals_["ordered"]
        globals_["ordered"] = False
        for number in range(_STRIKE if globals_["full"] else 0 if deciding else _MOVE, _END):
            call_at(steps[number], (state, tables, scratch))
            if globals_["full"]:
                return
        globals_["tick"] += 1
        died, beat = globals_["deaths"] > deaths, globals_["tick"] % BEAT_TICKS == 0
        if beat:
            globals_["busy"] = globals_["rebuilt"] or _needs_upkeep(state)
        if (beat and globals_["busy"]) or (died and (stopping == STOP_AT_DEATH or (beat and stopping != RUN_ON))):
            return


@inner
def _needs_upkeep(state: State) -> bool:
    """Most beats of a small battle need no Python at all: everyone is fighting, or walking straight at the enemy."""
    for row in range(len(state.parties)):
        party = state.parties[row]
        if party["active"] and (party["lost"] or party["turned"] or party["cut_off"] != NOBODY):
            return True
        attacking = party["ordered_target"] != NOBODY and (party["direct"] or party["flock_target"] != NOBODY)
        if party["moving"] and party["count"] and not attacking:
            return True
    return False
