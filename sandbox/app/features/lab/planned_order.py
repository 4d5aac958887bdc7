"""The order that the player has in mind."""

from dataclasses import replace

import numpy as np

from sandbox.app.session.session import Session
from sandbox.world.orders import Attack, Move, Task


def planned_order(session: Session) -> Task | None:
    """What a click at the target would order; with no target, what the flock is already doing."""
    world = session.world
    if len(session.movers) and session.target and session.terrain.contains(session.target):
        movers, (x, y) = tuple(session.movers.tolist()), session.target
        known = world.view(session.team)
        enemies = known.ids[(known.x.astype(int) == x) & (known.y.astype(int) == y) & known.hostile & known.visible]
        if len(enemies):
            return Attack(movers, session.attacked_with(enemies[0]))
        return Move(movers, session.target)
    if not len(session.subjects) or not (flock := world.flock_of(session.subjects)).tasks:
        return None
    members = np.intersect1d(world.members(flock.id), session.subjects)
    return replace(flock.tasks[0], units=tuple(members.tolist()), queue=False, settings={})
