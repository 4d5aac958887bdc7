"""The enemy that best explains a route: the strongest that it goes round, meets, or else leaves behind."""

from typing import NamedTuple

import numpy as np

from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.portable import length
from sandbox.world.survey import Course, Odds, Survey

NEAR = 9.0
"""Cells from a line within which an enemy is on it."""
FIRING = 1.5 * NEAR
"""Cells within which a flock may be fighting an enemy already."""
MAX_WEIGHED, MAX_POINTS = 200, 400


class Threat(NamedTuple):
    kind: int
    odds: Odds
    left_behind: bool = False

    @property
    def is_rash(self) -> bool:
        """Whether the flock will take on a fight that it should lose."""
        return self.odds.fights and not self.left_behind and self.odds.chance is not None and self.odds.chance < 0.5


def threat_to(survey: Survey, course: Course) -> Threat | None:
    enemies, route = survey.others.only(survey.others.hostile), course.points
    low, high = route.min(axis=0) - FIRING, route.max(axis=0) + FIRING
    enemies = enemies.only(((enemies.positions > low) & (enemies.positions < high)).all(axis=1))
    zeta = survey.zeta[enemies.y.astype(int), enemies.x.astype(int)]
    enemies = enemies.only(np.argsort(-zeta, kind="stable")[:MAX_WEIGHED])
    met, left = _near(enemies.positions, route)
    passed, _ = _near(enemies.positions, np.linspace(route[0], route[-1], len(route)))
    survey = course.patch.survey  # This one knows whether the flock spares its strength on this route.
    for rows in (met | passed, met):
        row = int(rows.argmax()) if rows.any() else None
        if row is not None and (odds := survey.odds(int(enemies.ids[row]))) and (met[row] or not odds.fights):
            return Threat(int(enemies.kinds[row]), odds)
    if left.any() and (odds := survey.odds(int(enemies.ids[left.argmax()]))):
        return Threat(int(enemies.kinds[left.argmax()]), odds, left_behind=True)
    return None


def _near(places: Floats, line: Floats) -> tuple[Mask, Mask]:
    """Which places the line comes near, and which it only starts near and leads away from."""
    xs, ys = places.T.astype(np.float32)
    line_xs, line_ys = line[:: len(line) // MAX_POINTS + 1].T.astype(np.float32)
    distances = length(xs[:, None] - line_xs, ys[:, None] - line_ys)
    start, nearest, end = distances[:, 0], distances.min(axis=1), distances[:, -1]
    left = (start <= FIRING) & (nearest > start - 1) & (end > start + NEAR / 2)
    return (nearest <= NEAR) & ~left, left
