"""Influence maps."""

from dataclasses import dataclass

from sandbox.tactics.settings import SettingGroup, setting


@dataclass(frozen=True)
class CautionSettings(SettingGroup):
    sew: float = setting(8.0, "SEW", "Synergy effect weight: low is aggressive, high is cautious", low=0.01, high=1e6)
    influence: bool = setting(True, "Influence", "Weigh danger. Off, take the shortest route and fight what is met")


@dataclass(frozen=True)
class InfluenceSettings(SettingGroup):
    falloff: str = setting(
        "plateau",
        "Falloff",
        "How influence fades with distance",
        choices=("plateau", "halving", "linear", "quadratic"),
    )
