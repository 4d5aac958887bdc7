"""The settings of a scenario, gathered from the algorithms that declare them."""

from dataclasses import dataclass

from sandbox.tactics.influence import CautionSettings, InfluenceSettings
from sandbox.tactics.steering import SteeringSettings


@dataclass(frozen=True)
class FlockSettings(SteeringSettings, CautionSettings):
    """What each flock has its own value of."""


@dataclass(frozen=True)
class Settings(InfluenceSettings, FlockSettings):
    """A scenario's `[settings]`: those of the whole world, and the values that new flocks start with."""

    def for_flock(self) -> FlockSettings:
        return FlockSettings(**{name: getattr(self, name) for name in FlockSettings.declarations()})
