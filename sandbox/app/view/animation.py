"""Which frame of its sheet each unit shows. It follows from the game's state, so a pause or a rewind needs no care."""

import numpy as np

from sandbox.app.view import sheets
from sandbox.app.view.crowd import FADING_TICKS, Crowd
from sandbox.app.view.sprites import FADING_STAGES
from sandbox.tactics.arrays import Floats, Integers
from sandbox.world.records import NOBODY, TICKS_PER_SECOND

STILL = 0.25
"""Of its full speed. A unit that is only jostled does not walk."""
STRIDE, CADENCES = 1.5, (0.9, 2.2)
"""Cells to a cycle of two steps, and the fewest and most cycles in a second."""
AFTER_A_SHOT = np.repeat([sheets.STRIKING, sheets.FOLLOWING, sheets.RECOVERING], 2)
"""The pose by ticks since the shot."""
BEFORE_A_SHOT = np.repeat([sheets.POISED, sheets.RAISING], (5, 3))
"""The pose by ticks until the next."""
TICKS_A_FALL = 3
RELUCTANCE = np.cos(np.radians(30))
"""A figure keeps its facing while that is this near to its heading, so that it does not flicker between two."""
EAST = sheets.HEADINGS.index(0)
_WAYS = np.column_stack((np.cos(np.radians(sheets.HEADINGS)), -np.sin(np.radians(sheets.HEADINGS))))


def facings_of(headings: Floats) -> Integers:
    """For rows of (x, y), the nearest facing."""
    return (headings @ _WAYS.T).argmax(axis=1)


def falling_stages(ages: Integers) -> Integers:
    """For ticks since death, the stage that `sprites.fallen` takes."""
    fading = sheets.FALLS + np.minimum(ages * FADING_STAGES // FADING_TICKS, FADING_STAGES - 1)
    return np.where(ages < TICKS_A_FALL * (sheets.FALLS + 1), (ages // TICKS_A_FALL).clip(0, sheets.FALLS - 1), fading)


class Animator:
    def __init__(self) -> None:
        self._facings = np.zeros(0, np.intp)
        """By id: the facing last shown, or -1."""

    def frames(self, crowd: Crowd, rows: Integers) -> tuple[Integers, Integers]:
        """The poses and facings of some of the crowd."""
        world, ids, steps = crowd.session.world, crowd.ids[rows], crowd.steps[rows]
        units, tick = world.units, world.tick
        speeds, mobile = world.figures.types["speed"][crowd.kinds[rows]], units["mobile"][ids]
        walking = np.hypot(*steps.T) * TICKS_PER_SECOND > STILL * speeds
        # Wings beat and banners wave all the time. Each unit is out of step with its neighbours.
        cycling = walking | units["flying"][ids] | ~mobile
        cycles = tick / TICKS_PER_SECOND * (speeds / STRIDE).clip(*CADENCES) + ids * 0.382
        poses = np.where(cycling, sheets.WALKING + (cycles * sheets.STEPS).astype(int) % sheets.STEPS, sheets.STANDING)
        headings = np.column_stack((units["heading_x"][ids], units["heading_y"][ids])).astype(float)

        targets = units["target"][ids]
        wait = np.ceil(np.maximum(units["ready"][ids], units["aimed"][ids]) - tick).astype(int)
        facing_foe = np.flatnonzero((targets != NOBODY) & ~walking)
        headings[facing_foe] = crowd.session.points_of(targets[facing_foe]) - crowd.session.points_of(ids[facing_foe])
        poised = facing_foe[(wait[facing_foe] >= 0) & (wait[facing_foe] < len(BEFORE_A_SHOT))]
        poses[poised] = BEFORE_A_SHOT[wait[poised]]

        fired = np.flatnonzero(crowd.shots[ids] >= 0)
        shots = crowd.events[crowd.shots[ids[fired]]]
        fresh = tick - 1 - shots["tick"] < len(AFTER_A_SHOT)
        fired, shots = fired[fresh], shots[fresh]
        poses[fired] = AFTER_A_SHOT[tick - 1 - shots["tick"]]
        headings[fired] = np.column_stack((shots["other_x"] - shots["x"], shots["other_y"] - shots["y"]))
        return poses, np.where(mobile, self._turn(ids, headings, len(units)), EAST)

    def _turn(self, ids: Integers, headings: Floats, count: int) -> Integers:
        if len(self._facings) < count:
            self._facings = np.append(self._facings, np.full(count - len(self._facings), -1))
        before = self._facings[ids]
        kept = (before >= 0) & ((headings * _WAYS[before]).sum(axis=1) >= RELUCTANCE * np.hypot(*headings.T))
        self._facings[ids] = facings = np.where(kept, before, facings_of(headings))
        return facings
