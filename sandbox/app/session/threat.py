"""The enemy that best explains a route: the strongest that it goes round, or else the strongest that it meets."""

from typing import NamedTuple

import numpy as np

from sandbox.tactics.arrays import Floats, Mask
from sandbox.world.survey import Course, Odds, Survey

NEAR = 9.0
"""Cells from a line within which an enemy is on it."""
MAX_WEIGHED, MAX_POINTS = 200, 400


class Threat(NamedTuple):
    kind: int
    odds: Odds


def threat_to(survey: Survey, course: Course) -> Threat | None:
    enemies, route = survey.others.only(survey.others.hostile), course.points
    inside = ((enemies.positions > route.min(axis=0) - NEAR) & (enemies.positions < route.max(axis=0) + NEAR)).all(
        axis=1
    )
    enemies = enemies.only(inside)
    zeta = survey.zeta[enemies.y.astype(int), enemies.x.astype(int)]
    enemies = enemies.only(np.argsort(-zeta, kind="stable")[:MAX_WEIGHED])
    met = _near(enemies.positions, route)
    passed = _near(enemies.positions, np.linspace(route[0], route[-1], len(route)))
    for rows in (met | passed, met):
        row = int(rows.argmax()) if rows.any() else None
        if row is not None and (odds := survey.odds(int(enemies.ids[row]))) and (met[row] or not odds.fights):
            return Threat(int(enemies.kinds[row]), odds)
    return None


def _near(places: Floats, line: Floats) -> Mask:
    offsets = places[:, None] - line[:: len(line) // MAX_POINTS + 1]
    return np.asarray(((offsets**2).sum(axis=2) <= NEAR**2).any(axis=1))
