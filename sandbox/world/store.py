"""The store: one array that holds every party's field, zone and spots, so that kernels can reach them all."""

from typing import TYPE_CHECKING

import numpy as np

from sandbox.tactics.fields import SIZE, Packed
from sandbox.world.records import NOBODY

if TYPE_CHECKING:
    from sandbox.world.world import World

_SLOTS = ("field", "zone", "spots")


def keep(world: "World", row: int, slot: str, block: Packed) -> None:
    """Store a block, whose first number is its size, in place of the party's present one."""
    world.parties[slot][row] = NOBODY
    if world.stored + len(block) > len(world.state.store):
        compact(world, spare=len(block), growth=2)
    world.state.store[world.stored : world.stored + len(block)] = block
    world.parties[slot][row] = world.stored
    world.stored += len(block)


def compact(world: "World", spare: int = 0, growth: int = 1) -> None:
    """Move the blocks that are still in use into a new array."""
    old, parties = world.state.store, world.parties
    held = [(slot, row) for slot in _SLOTS for row in np.flatnonzero(parties["active"] & (parties[slot] != NOBODY))]
    new = np.empty(growth * (sum(int(old[parties[slot][row] + SIZE]) for slot, row in held) + spare), np.int32)
    world.stored = 0
    for slot, row in held:
        start = parties[slot][row]
        size = int(old[start + SIZE])
        new[world.stored : world.stored + size] = old[start : start + size]
        parties[slot][row] = world.stored
        world.stored += size
    world.state = world.state._replace(store=new)
