"""What drawing needs to know of the units. It is gathered once a tick, and only the positions change in between."""

import numpy as np

from sandbox.app.session.session import Session
from sandbox.app.view import sprites
from sandbox.world.records import SHOT

TICKS_A_STEP, FLASH_TICKS, STRIKE_TICKS = 4, 2, 4
STILL = 0.02
TURNED = 0.25
"""A figure faces left only when heading this clearly west, so that one going north does not flicker."""
FADING_TICKS = 160
MAX_REMAINS = 400


class Crowd:
    """The living units, an entry each, in the order of their ids."""

    def __init__(self, session: Session) -> None:
        world, units = session.world, session.world.units
        self.moment = (world.tick, session.recasts)
        alive = units["alive"].copy()
        self.ids = ids = session.shown_units()
        self.kinds, self.teams = units["kind"][ids], units["team"][ids]
        self.health = units["hp"][ids] / world.fixtures.tables.kinds["hp"][self.kinds]
        mobile, since_hurt = units["mobile"][ids], world.tick - units["hurt"]
        self.leftward = (units["heading_x"][ids] < -TURNED) & mobile

        self._ends, self._steps = (each.take(ids, axis=0) for each in session.last_steps())
        self.points = self._ends
        """Where each is drawn."""
        walking = (np.abs(self._steps[:, 0]) + np.abs(self._steps[:, 1]) > STILL) & ~units["flying"][ids]
        self.poses = walking * (sprites.LEFT_STEP + (world.tick + ids) // TICKS_A_STEP % 2)
        shots, striking = session.recent, np.zeros(len(units), bool)
        striking[shots["unit"][(shots["type"] == SHOT) & (world.tick - shots["tick"] <= STRIKE_TICKS)]] = True
        self.poses[striking[ids] & mobile] = sprites.STRIKING
        self.poses[since_hurt[ids] <= FLASH_TICKS] = sprites.HURT

        dead = np.flatnonzero(~alive)
        dead = dead[(units["hp"][dead] <= 0) & ((since_hurt[dead] < FADING_TICKS) | ~units["mobile"][dead])]
        dead = dead[:MAX_REMAINS]
        stages = np.minimum(since_hurt[dead] * sprites.FADING_STAGES // FADING_TICKS, sprites.FADING_STAGES - 1)
        self.remains = np.column_stack((units["x"][dead], units["y"][dead]))
        """Where the lately fallen lie, and the rubble of buildings."""
        self.remains_index = units["kind"][dead], units["team"][dead], stages

    def move(self, between: float) -> None:
        """Show the moment this far from the last tick but one to the last."""
        self.points = self._ends - self._steps * (1 - between)
