"""The two arrays in which every party's blocks lie end to end, so that kernels can reach them all.

`store` holds fields, zones and detours. They are large, and never change once written, so copies of a world
share the array until one of them adds a block.
`lists` holds spots and targets. It is small, and changes as the game runs.
"""

from typing import TYPE_CHECKING

import numpy as np

from sandbox.tactics.arrays import Records
from sandbox.tactics.fields import SIZE, Packed
from sandbox.world.records import NOBODY

if TYPE_CHECKING:
    from sandbox.world.world import World

_HOMES = {"field": "store", "zone": "store", "detour": "store", "spots": "lists", "targets": "lists"}
"""The array into which each of these properties of a party points."""


def keep(world: "World", row: int, slot: str, block: Packed) -> None:
    """Store a block, whose first number is its size, in place of the party's present one."""
    home = _HOMES[slot]
    world.parties[slot][row] = NOBODY
    if world.filled[home] + len(block) > len(getattr(world.state, home)):
        _compact(world, home, len(block))
    start = world.parties[slot][row] = world.filled[home]
    getattr(world.state, home)[start : start + len(block)] = block
    world.filled[home] += len(block)


def grown(records: Records, length: int) -> Records:
    """A copy with zeros after it. It goes by bytes, since numpy copies records slowly, field by field."""
    copy = np.zeros(length * records.itemsize, np.uint8)
    copy[: records.nbytes] = records.view(np.uint8)
    return copy.view(records.dtype)


def _compact(world: "World", home: str, spare: int) -> None:
    """Move the blocks that are still in use into a new array, with as much room again."""
    old, parties = getattr(world.state, home), world.parties
    slots = [slot for slot in _HOMES if _HOMES[slot] == home]
    held = [(slot, row) for slot in slots for row in np.flatnonzero(parties["active"] & (parties[slot] != NOBODY))]
    new, filled = np.empty(2 * (sum(int(old[parties[slot][row] + SIZE]) for slot, row in held) + spare), np.int32), 0
    for slot, row in held:
        start = parties[slot][row]
        size = int(old[start + SIZE])
        new[filled : filled + size] = old[start : start + size]
        parties[slot][row] = filled
        filled += size
    world.state = world.state._replace(store=new) if home == "store" else world.state._replace(lists=new)
    world.filled[home] = filled
