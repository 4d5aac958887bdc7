"""A copy of a flock that roams the most open ground of its map, alone, for as long as it is watched."""

import copy
import math
from collections import Counter
from typing import Self

import numpy as np

from sandbox.app.session.session import Ids, Session
from sandbox.content.scenario import Group, Scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.world.game import Game
from sandbox.world.orders import Move

FEWEST, MOST = 12, 30
"""Fewer units than this make no shape, and more do not fit a close-up."""
ROOM = 20
"""Cells from the nearest wall at which ground is open enough for any shape."""
MAX_SPOTS = 4000
LEG = 60.0
"""Cells from one goal to the next, if the map has room."""
TURN_BEFORE = 12.0
"""Cells from its goal at which the flock is sent on, so that it never slows to arrive."""


class Roaming:
    def __init__(self, source: Session, members: Ids) -> None:
        world = source.world
        self._spots = _open_spots(source, members)
        self._random = np.random.default_rng(0)
        kinds = np.random.default_rng(0).permutation(world.units["kind"][members])
        kinds = np.resize(kinds, min(max(len(kinds), FEWEST), MOST))
        units = Counter(world.roster.names[kind] for kind in kinds.tolist())
        start = self._spots[np.hypot(*(self._spots - self._spots.mean(axis=0)).T).argmin()].tolist()
        # A formation would give each unit a place, and hide the steering that is to be seen.
        settings = world.settings.changed(vars(source.settings) | {"flocking": True, "micro": False})
        group = Group("flock", source.team, (start[0], start[1]), dict(units))
        self.game = Game(Scenario(source.terrain, world.roster, settings=settings, groups=(group,)))
        self.goal: Cell = group.at
        self._near = math.inf

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.game, twin._random = self.game.copy(), copy.deepcopy(self._random)
        return twin

    def carry(self, unit: int, x: float, y: float) -> None:
        """Lift a unit to a point, if it could walk there. No order does this, as no real game allows it."""
        world = self.game.world
        record, regions = world.state.units[unit], world.ground.regions
        if world.terrain.contains((math.floor(x), math.floor(y))):
            region = regions[int(y), int(x)]
            if record["flying"] or region == regions[int(record["y"]), int(record["x"])]:
                record["x"], record["y"] = x, y

    def keep_going(self, points: Floats) -> None:
        """Give the flock, which is at these points, its next goal if it is near the last: ahead, and far off."""
        centre = points.mean(axis=0)
        world = self.game.world
        if math.dist(centre, self.goal) > self._near and world.under_way().any():
            return
        offsets, ahead = self._spots - centre, self.goal - centre
        distances = np.hypot(*offsets.T) + 1e-9
        onward = offsets @ ahead / distances / max(math.hypot(*ahead), 1.0)
        merit = np.minimum(distances, LEG) * (2 + onward) * self._random.uniform(0.8, 1, len(distances))
        x, y = self._spots[merit.argmax()].tolist()
        self.goal, self._near = (x, y), min(TURN_BEFORE, distances[merit.argmax()] / 3)
        self.game.order(Move(world.living(), self.goal))


def _open_spots(source: Session, members: Ids) -> Integers:
    """Rows of (x, y): cells that the flock can walk to and that are far from walls, or as far as any are."""
    ground, (x, y) = source.world.ground, source.points_of(members[:1])[0].astype(int)
    region = ground.regions[y, x] or np.bincount(ground.regions.ravel(), ground.regions.ravel() > 0).argmax()
    room = np.where(ground.regions == region, np.minimum(ground.clearance, ROOM), 0)
    spots = np.argwhere(room >= np.percentile(room[ground.regions == region], 70))[:, ::-1]
    return spots[:: math.ceil(len(spots) / MAX_SPOTS)]
