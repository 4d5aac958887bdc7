"""The order that the player has in mind."""

from dataclasses import replace

import numpy as np

from sandbox.app.session.session import Session
from sandbox.world.orders import Attack, Move, Task


def planned_order(session: Session) -> Task | None:
    """What a click at the target would order; with no target, what the flock is already doing."""
    world, units = session.world, session.world.units
    if len(session.movers) and session.target and session.terrain.contains(session.target):
        movers, (x, y) = tuple(session.movers.tolist()), session.target
        there = (units["x"].astype(int) == x) & (units["y"].astype(int) == y)
        enemies = np.flatnonzero(there & units["alive"] & (units["team"] != session.team))
        if len(enemies):
            return Attack(movers, tuple(world.members(units["flock"][enemies[0]]).tolist()))
        return Move(movers, session.target)
    if not len(session.subjects) or not (flock := world.flock_of(session.subjects)).tasks:
        return None
    members = np.intersect1d(world.members(flock.id), session.subjects)
    return replace(flock.tasks[0], units=tuple(members.tolist()), queue=False, settings={})
