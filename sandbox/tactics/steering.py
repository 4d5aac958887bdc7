"""Flocking."""

from dataclasses import dataclass

from sandbox.tactics.settings import SettingGroup, setting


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
