"""Flocking: v = w_ref * v_ref + w_coh * v_coh + w_sep * v_sep, with Reynolds's alignment as a fourth term."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import register_jitable

from sandbox.tactics.compiling import inner
from sandbox.tactics.lanes import LANES, all_of, bits, first_lanes, in_lanes, load, pick, root, total
from sandbox.tactics.neighbours import GROUP, ID, Grid, X, Y, rows_near, span_near
from sandbox.tactics.portable import direction
from sandbox.tactics.settings import SettingGroup, setting

Vector = tuple[float, float]

WEIGHTS = np.dtype(
    [(name, "f8") for name in ("route", "cohesion", "separation", "alignment", "spacing", "view_cosine")]
)
"""`SteeringSettings` as kernels read them."""

_MAX_COHESION = 3.0
_MIN_PACE = 0.3
"""Of the flock's pace. Nobody stops or turns back for the flock's sake, so nobody can block it."""
_MAX_PACE = 1.3
_MAX_DRIFT = 0.6
"""Sideways speed over forward speed."""
_CROWDED = 1.0
"""The push at which separation is at half of its full strength."""
_FAN_OUT = 3.0
"""How much more separation counts across a unit's heading than along it."""


@dataclass(frozen=True)
class SteeringSettings(SettingGroup):
    flocking: bool = setting(True, "Flocking", "Move as one flock. Off, each unit takes its own route at its own speed")
    route_weight: float = setting(4.0, "Route", "w_ref: pull along the flock's route", low=0.5, high=10)
    cohesion_weight: float = setting(1.0, "Cohesion", "w_coh: pull towards the flock's centre", low=0, high=10)
    separation_weight: float = setting(3.0, "Separation", "w_sep: push away from neighbours in view", low=0, high=10)
    alignment_weight: float = setting(0.0, "Alignment", "Pull towards the heading of neighbours", low=0, high=10)
    separation_distance: float = setting(
        4.0, "Spacing", "Neighbours nearer than this push a unit away", unit="cells", low=0.5, high=8
    )
    view_angle: float = setting(
        90.0, "View angle", "How wide a unit looks: narrow gives a snake", unit="degrees", low=10, high=360
    )

    def weights(self) -> tuple[float, ...]:
        """A `WEIGHTS` record."""
        pulls = (self.route_weight, self.cohesion_weight, self.separation_weight, self.alignment_weight)
        return (*pulls, self.separation_distance, direction(self.view_angle / 2)[0])


@register_jitable
def flock_radius(count: int) -> float:
    """How far from its centre a flock on the march spreads, in cells."""
    return 1.0 + 0.75 * math.sqrt(count)


@inner
def unit_vector(x: float, y: float) -> Vector:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length > 1e-9 else (0.0, 0.0)


@inner
def cohesion(to_centre_x: float, to_centre_y: float, count: int) -> Vector:
    """v_coh: the way to the flock's centre, of length 1 at the flock's edge."""
    scale = max(flock_radius(count), math.sqrt(to_centre_x**2 + to_centre_y**2) / _MAX_COHESION)
    return to_centre_x / scale, to_centre_y / scale


@inner
def _cone_bounds(along: float, across: float, cosine: float) -> tuple[float, float]:
    """How far back and on along one axis a view cone of length 1 extends, given its heading's two components."""
    aside = abs(across) * math.sqrt(1 - cosine * cosine)
    back = -1.0 if -along >= cosine else min(along * cosine - aside, 0.0)
    return back, 1.0 if along >= cosine else max(along * cosine + aside, 0.0)


@inner
def separation_and_alignment(
    grid: Grid, plane: int, group: int, own_id: int, x: float, y: float, heading: Vector, weights: Any
) -> tuple[Vector, Vector]:
    """v_sep, away from the group's members that are in view, and their mean heading if alignment has any weight."""
    reach, cosine = weights["spacing"], weights["view_cosine"]
    west, east = _cone_bounds(heading[0], heading[1], cosine)
    north, south = _cone_bounds(heading[1], heading[0], cosine)
    centre_x, centre_y, per_reach = x + reach * (west + east) / 2, y + reach * (north + south) / 2, 1 / reach
    figures, pushes_x, pushes_y = grid.figures, all_of(0), all_of(0)
    along_x = along_y = seen = 0.0
    for row in range(*rows_near(grid, centre_y, reach * (south - north) / 2)):
        start, end = span_near(grid, plane, row, centre_x, reach * (east - west) / 2)
        for slot in in_lanes(start, end):
            offset_x, offset_y = load(figures, (X, slot)) - x, load(figures, (Y, slot)) - y
            distance = root(offset_x * offset_x + offset_y * offset_y) + 1e-9
            in_view = (distance < reach) & (offset_x * heading[0] + offset_y * heading[1] >= distance * cosine)
            mates = (load(figures, (GROUP, slot)) == group) & (load(figures, (ID, slot)) != own_id)
            counted, closeness = in_view & mates & first_lanes(end - slot), 1 - distance * per_reach
            push = pick(counted, closeness * closeness / distance, 0)
            pushes_x, pushes_y = pushes_x - offset_x * push, pushes_y - offset_y * push
            for lane in range(LANES if weights["alignment"] > 0 else 0):
                if bits(counted) >> lane & 1:
                    body = grid.bodies[slot + lane]
                    along_x, along_y, seen = along_x + body["heading_x"], along_y + body["heading_y"], seen + 1
    away_x, away_y = total(pushes_x), total(pushes_y)
    across = (_FAN_OUT - 1) * (away_y * heading[0] - away_x * heading[1])
    away_x, away_y = away_x - across * heading[1], away_y + across * heading[0]
    scale, seen = _CROWDED + math.sqrt(away_x * away_x + away_y * away_y), max(seen, 1.0)
    return (away_x / scale, away_y / scale), (along_x / seen, along_y / seen)


@inner
def blend(route: Vector, cohere: Vector, separate: Vector, align: Vector, weights: Any, drag: float) -> Vector:
    """The weighted sum, as a share of the flock's pace, limited so that it always leads on along the route.

    Units see only those ahead, so separation slows every one of them. `drag` is the flock's mean of that slowing. It
    is added back so that the flock as a whole keeps its pace.
    """
    x = weights["cohesion"] * cohere[0] + weights["separation"] * separate[0] + weights["alignment"] * align[0]
    y = weights["cohesion"] * cohere[1] + weights["separation"] * separate[1] + weights["alignment"] * align[1]
    total = weights["route"] + weights["alignment"]
    forward = min(max((weights["route"] + drag + x * route[0] + y * route[1]) / total, _MIN_PACE), _MAX_PACE)
    sideways = min(max((y * route[0] - x * route[1]) / total, -_MAX_DRIFT * forward), _MAX_DRIFT * forward)
    return forward * route[0] - sideways * route[1], forward * route[1] + sideways * route[0]
