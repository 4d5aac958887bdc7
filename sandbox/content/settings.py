"""The settings of a scenario, gathered from the algorithms that declare them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sandbox.tactics.influence import CautionSettings, InfluenceSettings
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.tactics.steering import SteeringSettings

STANCES = ("auto", "defensive", "stand", "passive")
JUDGEMENTS = ("paper", "battle")


@dataclass(frozen=True)
class FightingSettings(SettingGroup):
    stance: str = setting(
        "auto",
        "Stance",
        "Fight as SEW decides; keep this ground; never leave the route or spot; only move",
        choices=STANCES,
    )
    pursue: bool = setting(True, "Pursue", "Off is the `stand` stance. A `stance` given with it outranks it")
    micro: bool = setting(True, "Micro", "Formation, focus fire, keeping range, kiting, flanking and care with splash")
    judgement: str = setting(
        "paper", "Judgement", "Weigh an enemy by the paper's strength, or by how a battle would go", choices=JUDGEMENTS
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stance == "auto" and not self.pursue:
            object.__setattr__(self, "stance", "stand")
        object.__setattr__(self, "pursue", self.stance in ("auto", "defensive"))

    def changed(self, changes: Mapping[str, object]) -> Self:
        """`pursue` is an older way to name two of the stances, so a change of either resets the other."""
        named = {name.casefold() for name in changes}
        if "stance" in named:
            return super().changed({**changes, "pursue": True})
        if "pursue" in named:
            wanted = super().changed({**changes, "stance": "auto"})
            return wanted if wanted.pursue != self.pursue else wanted.changed({"stance": self.stance})
        return super().changed(changes)


@dataclass(frozen=True)
class FlockSettings(SteeringSettings, FightingSettings, CautionSettings):
    """What each flock has its own value of."""


@dataclass(frozen=True)
class Settings(InfluenceSettings, FlockSettings):
    """A scenario's `[settings]`: those of the whole world, and the values that new flocks start with."""

    def for_flock(self) -> FlockSettings:
        return FlockSettings(**{name: getattr(self, name) for name in FlockSettings.declarations()})
