"""Scenarios: a map, a roster, who stands where, what they are told, and what counts as winning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sandbox.content.roster import Reach, Roster
from sandbox.content.settings import Settings
from sandbox.content.terrain import Cell, Terrain
from sandbox.content.validation import Amount, Count, Number, Positive
from sandbox.tactics.settings import Value

TEAMS = 8
MAX_UNITS = 100_000

Team = Annotated[int, Field(strict=True, ge=0, lt=TEAMS)]
Share = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=1)]


@dataclass(frozen=True)
class Group:
    name: str
    team: Team
    at: Cell
    units: Mapping[str, Count]
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Flock settings that differ from the scenario's."""
    facing: Number = 0.0
    """Degrees clockwise from east."""
    time: Amount = 0.0
    """When the group appears."""
    every: Amount = 0.0
    """If above 0, the group appears again after each such interval."""
    health: Annotated[float, Field(strict=True, allow_inf_nan=False, gt=0, le=1)] = 1.0
    """The share of their HP that its units start with."""


@dataclass(frozen=True)
class ScriptedOrder:
    """Exactly one of `to` and `attack` is given."""

    time: Amount
    group: str
    to: Cell | None = None
    attack: str | None = None
    queue: bool = False
    """Wait for the group's earlier orders to be carried out."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Flock settings that come with the order."""


@dataclass(frozen=True)
class Victory:
    """Team 0's aim. Exactly one of `reach`, `destroy`, `score` and `hold` is given."""

    reach: Cell | None = None
    destroy: tuple[str, ...] = ()
    score: Count | None = None
    hold: bool = False
    """Hold out until the scenario's `seconds` are up."""
    max_losses: Count | None = None
    """Team 0 fails on losing more units than this."""
    star_losses: Count | None = None
    """A win earns a further star if no more units than this were lost."""
    star_seconds: Positive | None = None
    """A win earns a further star if it took no longer than this."""


@dataclass(frozen=True)
class Flag:
    """A team's flag. The team scores by carrying an enemy's flag here. Its dead return where they first stood."""

    team: Team
    at: Cell


@dataclass(frozen=True)
class Rules:
    line_of_sight: bool = False
    """Walls and trees block sight and shots, and a team knows only where it last saw each enemy."""
    respawn_seconds: Amount = 0.0
    """If above 0, the dead return in a wave after each such interval."""
    flag_return_seconds: Amount = 30.0
    income: Amount = 0.0
    """What each team is paid at each interval to spend on reinforcements, which arrive at its first group."""
    income_seconds: Positive = 20.0
    terrain_effects: bool = False
    """The speed, height and cover of the ground count, by the four strengths below. Fliers ignore them."""
    height_damage: Share = 0.25
    """Shots at lower ground do this share more, and shots at higher ground this share less."""
    height_range: Reach = 1.0
    """Cells that a shot at lower ground reaches further."""
    cover: Share = 1 / 3
    """The share of a ranged hit that cover takes off."""
    ground_speed: Share = 1.0
    """The share of the map's differences in speed that counts."""
    locked: bool = False
    """The player cannot place or remove units, change team or edit while playing."""


NEW_RULES = Rules(terrain_effects=True)
"""The rules of a bare map or a new one. A file has no terrain effects unless it asks, so old files stay flat."""


@dataclass(frozen=True)
class CommanderSpec:
    """A computer player: one of the kinds in `advisers.commanders`, and that kind's settings."""

    team: Team
    kind: str
    settings: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    terrain: Terrain
    roster: Roster
    title: str = ""
    seconds: Amount = 120.0
    settings: Settings = field(default_factory=Settings)
    groups: tuple[Group, ...] = ()
    orders: tuple[ScriptedOrder, ...] = ()
    victory: Victory | None = None
    flags: tuple[Flag, ...] = ()
    rules: Rules = Rules()
    commanders: tuple[CommanderSpec, ...] = ()
    hint: str = ""
    """One line that says what to do."""
    notes: str = ""
    """What to notice and what to try."""
    source: Path | None = field(default=None, compare=False)
    """The scenario file that this was read from. None for a bare map, whose own `source` says where it is."""
