"""Orders: the only way to change a world. Each is a small value that can be logged, saved and played again.

An order takes its arguments as programs have them (lists, numpy arrays, masks, fractional cells) and keeps plain
copies. What depends on the world, such as whether a unit exists, is checked when the order is carried out.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.content.terrain import Cell
from sandbox.tactics import arguments
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.settings import Value

Units: TypeAlias = int | np.integer[Any] | Iterable[int] | NDArray[Any]
"""One id, several, or a mask over all ids."""
Point: TypeAlias = Iterable[float] | NDArray[Any]
Changes: TypeAlias = Mapping[str, Any] | None
_MAX_ID = 2**31 - 1


@dataclass(frozen=True)
class _Order:
    def _keep(self, **given: Any) -> None:
        for name, value in given.items():
            object.__setattr__(self, name, _CONVERTERS[name](name, value))


@dataclass(frozen=True, init=False)
class Move(_Order):
    """Go to a cell as one flock, fighting or avoiding as the stance and SEW decide."""

    units: tuple[int, ...]
    to: Cell
    queue: bool = False
    """Wait for the flock's earlier orders to be carried out."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Flock settings to change. The rest stay as the units' flock had them."""
    run: bool = False
    facing: float | None = None
    """Degrees clockwise from east to face on arrival."""

    def __init__(
        self,
        units: Units,
        to: Point,
        queue: bool = False,
        settings: Changes = None,
        run: bool = False,
        facing: float | None = None,
    ) -> None:
        self._keep(units=units, to=to, queue=queue, settings=settings, run=run, facing=facing)


@dataclass(frozen=True, init=False)
class Attack(_Order):
    """Go after some enemies, whatever their strength."""

    units: tuple[int, ...]
    targets: tuple[int, ...]
    queue: bool = False
    settings: Mapping[str, Value] = field(default_factory=dict)

    def __init__(self, units: Units, targets: Units, queue: bool = False, settings: Changes = None) -> None:
        self._keep(units=units, targets=targets, queue=queue, settings=settings)


@dataclass(frozen=True, init=False)
class Stop(_Order):
    """Drop all orders, and hold this ground as one flock."""

    units: tuple[int, ...]
    settings: Mapping[str, Value] = field(default_factory=dict)
    facing: float | None = None

    def __init__(self, units: Units, settings: Changes = None, facing: float | None = None) -> None:
        self._keep(units=units, settings=settings, facing=facing)


@dataclass(frozen=True, init=False)
class Tune(_Order):
    """Change flock settings, such as `sew`, and carry on. Units that are only part of a flock leave it."""

    units: tuple[int, ...]
    settings: Mapping[str, Value]

    def __init__(self, units: Units, settings: Changes) -> None:
        self._keep(units=units, settings=settings)


@dataclass(frozen=True, init=False)
class Configure(_Order):
    """Change the world's settings: `falloff`, and the values that newly placed groups start with."""

    settings: Mapping[str, Value]

    def __init__(self, settings: Changes) -> None:
        self._keep(settings=settings)


@dataclass(frozen=True, init=False)
class Place(_Order):
    """Put a new flock on the free cells nearest to `at`. Its units take the next ids, in the order of `units`."""

    team: int
    at: Cell
    units: Mapping[str, int]
    name: str = ""
    settings: Mapping[str, Value] = field(default_factory=dict)
    facing: float = 0.0
    health: float = 1.0
    """The share of their HP that the units start with."""

    def __init__(
        self,
        team: int,
        at: Point,
        units: Mapping[str, int],
        name: str = "",
        settings: Changes = None,
        facing: float = 0.0,
        health: float = 1.0,
    ) -> None:
        facing = 0.0 if facing is None else facing
        self._keep(team=team, at=at, name=name, settings=settings, facing=facing, health=health)
        object.__setattr__(self, "units", arguments.counts("units", units))


@dataclass(frozen=True, init=False)
class Remove(_Order):
    """Take units out of the game. They do not count as killed, and do not respawn."""

    units: tuple[int, ...]

    def __init__(self, units: Units) -> None:
        self._keep(units=units)


@dataclass(frozen=True, init=False)
class Act(_Order):
    """Steer units one by one, with no route and no will of their own, until their next order."""

    units: tuple[int, ...]
    headings: tuple[tuple[float, float], ...]
    """For each unit: the share of its speed at which to walk along each axis. (0, 0) stands."""
    targets: tuple[int, ...]
    """For each unit: an enemy to close in on and strike instead, or -1."""

    def __init__(self, units: Units, headings: ArrayLike = (0, 0), targets: ArrayLike = -1) -> None:
        self._keep(units=units)
        ways = arguments.points("headings", headings, len(self.units))
        enemies = _ids("targets", targets, least=-1)
        if len(enemies) not in (1, len(self.units)):
            raise arguments.refusal("targets", "one id, or one for each unit", targets)
        object.__setattr__(self, "headings", tuple(map(tuple, ways.tolist())))
        object.__setattr__(self, "targets", enemies * len(self.units) if len(enemies) == 1 else enemies)


Order = Move | Attack | Act | Stop | Tune | Configure | Place | Remove
Task = Move | Attack


def each_order(given: object, kinds: Any = Order) -> Iterator[Any]:
    """The orders in what a program or a commander gave: one, several, or None."""
    if isinstance(given, kinds):
        yield given
    elif (
        isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) and getattr(given, "ndim", 1) != 0
    ):
        for each in given:
            yield from each_order(each, kinds)
    elif given is not None:
        raise SandboxError(f"order must be an order, such as Move(units, to), or a list of them, not {given!r:.60}")


def _ids(name: str, value: Any, least: int = 0) -> tuple[int, ...]:
    if type(value) in (list, tuple) and {*map(type, value)} == {int} and least <= min(value) <= max(value) <= _MAX_ID:
        return tuple(value)  # The usual case, spared numpy's overhead.
    if least < 0:
        return tuple(arguments.whole(name, each, least, _MAX_ID) for each in arguments.several(name, value))
    return tuple(arguments.ids(name, value).tolist())


def _switch(name: str, value: object) -> bool:
    return value is not None and arguments.switch(name, value)


def _table(name: str, value: object) -> dict[str, Any]:
    table = arguments.mapping(name, value)
    for key, each in table.items():
        if not isinstance(each, bool | int | float | str):
            raise SandboxError(f"{name}: {key} must be a number, a word, True or False, not {each!r:.60}")
    return table


_CONVERTERS: dict[str, Any] = {
    "units": _ids,
    "targets": _ids,
    "to": arguments.cell,
    "at": arguments.cell,
    "queue": _switch,
    "run": _switch,
    "settings": _table,
    "facing": lambda name, value: None if value is None else arguments.number(name, value),
    "team": arguments.whole,
    "name": arguments.text,
    "health": arguments.number,
}
