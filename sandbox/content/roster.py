"""Rosters: unit types and the damage table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from sandbox.content.validation import Amount, Count, Positive
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import unknown

LAYERS = ("land", "air")
MAX_RADIUS = 0.5
"""Cells. Every unit that moves fits through a gap of one cell. Buildings may be wider."""
MAX_SPEED = 60.0
"""Cells a second. A faster unit would cross so many cells in a tick that it could not follow a route."""
MAX_TYPES = 250
_MEDIAN_STRENGTHS_PER_SCALE = 7.5
"""Chosen so that Glest's units give the paper's 180."""

Reach = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=10_000)]
"""Cells, or cells a second."""
Word = Annotated[str, Field(min_length=1)]
Angle = Annotated[float, Field(strict=True, allow_inf_nan=False, gt=0, le=360)]
Armor = Annotated[
    Annotated[Amount, Tag("")] | Annotated[Mapping[str, Amount], Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, Mapping) else ""),
]
"""The tags are blank because they would show in an error's key."""


class Figures(Mapping[str, float]):
    """A figure for each name, in lower case. It cannot change, so a unit type that has one is hashable."""

    def __init__(self, figures: Mapping[str, float] | None = None) -> None:
        self._figures = {name.casefold(): figure for name, figure in (figures or {}).items()}

    def __getitem__(self, name: str) -> float:
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __hash__(self) -> int:
        return hash(frozenset(self._figures.items()))

    def __repr__(self) -> str:
        return repr(self._figures)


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
    bonus: Mapping[str, Amount] = field(default_factory=Figures)
    """Damage added for each of these tags that the target has, whatever its armor."""
    min_range: Reach = 0.0
    projectile_speed: Reach = 0.0
    """Cells a second; 0 lands at once."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "bonus", Figures(self.bonus))

    def bonus_against(self, unit_type: "UnitType") -> float:
        """The damage that this weapon's bonuses add to a hit on such a unit."""
        return sum((self.bonus.get(tag, 0.0) for tag in unit_type.tags), 0.0)


@dataclass(frozen=True)
class UnitType:
    name: str
    hp: Positive
    armor_type: Word
    speed: Reach
    """Cells a second; 0 is a building."""
    sight: Reach
    armor: Armor = 0.0
    """One figure, or a figure for each attack type. Read it with `armor_against`."""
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
    tags: tuple[Word, ...] = ()
    """What weapons may have a bonus against."""
    shield: Amount = 0.0
    """Damage that is taken before HP."""
    shield_regeneration: Amount = 0.0
    """Shield regained a second, once the unit has been unhurt for `shield_delay` seconds."""
    shield_delay: Amount = 0.0
    regeneration: Amount = 0.0
    """HP regained a second."""

    def __post_init__(self) -> None:
        if isinstance(self.armor, Mapping):
            object.__setattr__(self, "armor", Figures(self.armor))
        object.__setattr__(self, "tags", tuple(dict.fromkeys(tag.casefold() for tag in self.tags)))

    def armor_against(self, attack_type: str) -> float:
        """The armor that counts against an attack of this type. A type that its table leaves out meets none."""
        return self.armor.get(attack_type, 0.0) if isinstance(self.armor, Mapping) else self.armor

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
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What the user should be told about how the file was read."""

    @property
    def names(self) -> list[str]:
        return [unit.name for unit in self.units]

    def kind(self, name: str) -> int:
        """The index of a unit type, whatever the letter case."""
        wanted = check.text("a unit's name", name).casefold()
        for index, unit in enumerate(self.units):
            if unit.name.casefold() == wanted:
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
        return self.damage.get(check.text("attack_type", attack_type), {}).get(
            check.text("armor_type", armor_type), 1.0
        )
