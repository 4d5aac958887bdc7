"""Rosters: unit types and the damage table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Annotated

from pydantic import Field

from sandbox.content.validation import Amount, Count, Positive
from sandbox.tactics.errors import unknown

LAYERS = ("land", "air")
MAX_RADIUS = 0.5
"""Cells. Every unit that moves fits through a gap of one cell. Buildings may be wider."""
MAX_TYPES = 250
_MEDIAN_STRENGTHS_PER_SCALE = 7.5
"""Chosen so that Glest's units give the paper's 180."""

Reach = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=10_000)]
"""Cells, or cells a second."""
Word = Annotated[str, Field(min_length=1)]
Angle = Annotated[float, Field(strict=True, allow_inf_nan=False, gt=0, le=360)]


@dataclass(frozen=True)
class Weapon:
    type: Word
    damage: Amount
    range: Reach
    rate: Annotated[float, Field(strict=True, gt=0, le=1000)]
    """Hits a second."""
    variance: Amount = 0.0
    splash: Reach = 0.0
    hits: tuple[str, ...] = ("land",)
    aim: Amount = 0.0
    """Seconds that a target must be held in view before the shot."""
    aim_walking: Amount = 0.0
    """Seconds added to `aim` for a unit that was walking when it saw the target."""
    aim_running: Amount = 0.0


@dataclass(frozen=True)
class UnitType:
    name: str
    hp: Positive
    armor_type: Word
    speed: Reach
    """Cells a second; 0 is a building."""
    sight: Reach
    armor: Amount = 0.0
    cost: Amount = 0.0
    flying: bool = False
    radius: Positive = 0.4
    sprite: str = ""
    """The name of a shipped sprite, or the path of a picture. Empty means the shipped sprite of this name, if any."""
    attacks: tuple[Weapon, ...] = ()
    tech_level: Count = 1
    """The first tech level at which counter-groups may use this type; 0 is never."""
    run_speed: Reach = 0.0
    """Cells a second when ordered to run; 0 is the same as `speed`."""
    view_standing: Angle = 360.0
    """Degrees of the view cone."""
    view_moving: Angle = 360.0

    def damage(self, layer: str | None = None) -> float:
        """D: that of its strongest attack, or of the strongest that hits "land" or "air"."""
        return max((attack.damage for attack in self._hitting(layer)), default=0.0)

    def reach(self, layer: str | None = None) -> float:
        """The range of its longest attack, or of the longest that hits "land" or "air"."""
        return max((attack.range for attack in self._hitting(layer)), default=0.0)

    def _hitting(self, layer: str | None) -> list[Weapon]:
        return [attack for attack in self.attacks if layer is None or layer in attack.hits]


@dataclass(frozen=True)
class Roster:
    name: str
    units: tuple[UnitType, ...]
    """A unit's `kind` in a world is an index into this."""
    damage: Mapping[str, Mapping[str, Amount]] = field(default_factory=dict)
    influence_scale: Positive | None = None
    """The paper's 180. None derives it from the units' strengths."""
    least_damage: Amount | None = None
    """Glest's 1. None derives it from the units' damage."""
    targeting: str = "nearest"
    """Whom buildings shoot first: "nearest" or "weakest"."""
    source: Path | None = field(default=None, compare=False)
    """The file that this was read from."""

    @property
    def names(self) -> list[str]:
        return [unit.name for unit in self.units]

    def kind(self, name: str) -> int:
        """The index of a unit type, whatever the letter case."""
        for index, unit in enumerate(self.units):
            if unit.name.casefold() == name.casefold():
                return index
        raise unknown("unit", name, self.names)

    def __getitem__(self, name: str) -> UnitType:
        return self.units[self.kind(name)]

    def __iter__(self) -> Iterator[UnitType]:
        return iter(self.units)

    @property
    def scale(self) -> float:
        """The difference in strength at which a cell's cost is at its limit: what `cell_costs` takes."""
        strengths = [unit.hp * unit.damage() / 100 for unit in self.units if unit.damage()] or [0.01]
        return self.influence_scale or median(strengths) / _MEDIAN_STRENGTHS_PER_SCALE

    def multiplier(self, attack_type: str, armor_type: str) -> float:
        return self.damage.get(attack_type, {}).get(armor_type, 1.0)
