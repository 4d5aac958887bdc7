"""Orders: the only way to change a world. Each is a small value that can be logged, saved and played again."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sandbox.content.terrain import Cell
from sandbox.tactics.settings import Value


@dataclass(frozen=True)
class Move:
    """Go to a cell as one flock, fighting or avoiding as SEW decides."""

    units: tuple[int, ...]
    to: Cell
    queue: bool = False
    """Wait for the flock's earlier orders to be carried out."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Flock settings to change. The rest stay as the units' flock had them."""
    run: bool = False
    facing: float | None = None
    """Degrees clockwise from east to face on arrival."""


@dataclass(frozen=True)
class Attack:
    """Go after some enemies, the nearest first, whatever their strength."""

    units: tuple[int, ...]
    targets: tuple[int, ...]
    queue: bool = False
    settings: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Stop:
    """Drop all orders, and hold this ground as one flock."""

    units: tuple[int, ...]
    settings: Mapping[str, Value] = field(default_factory=dict)
    facing: float | None = None


@dataclass(frozen=True)
class Tune:
    """Change flock settings, such as `sew`, and carry on. Units that are only part of a flock leave it."""

    units: tuple[int, ...]
    settings: Mapping[str, Value]


@dataclass(frozen=True)
class Configure:
    """Change the world's settings: `falloff`, and the values that newly placed groups start with."""

    settings: Mapping[str, Value]


@dataclass(frozen=True)
class Place:
    """Put a new flock on the free cells nearest to `at`. Its units take the next ids, in the order of `units`."""

    team: int
    at: Cell
    units: Mapping[str, int]
    name: str = ""
    settings: Mapping[str, Value] = field(default_factory=dict)
    facing: float = 0.0


@dataclass(frozen=True)
class Remove:
    units: tuple[int, ...]


Order = Move | Attack | Stop | Tune | Configure | Place | Remove
Task = Move | Attack
