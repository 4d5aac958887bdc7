"""Checks and conversions for the arguments of public functions, so that kernels can trust what they are given.

Each function takes the argument's name and its value. It returns the value as a plain Python object or a numpy array
of one fixed type, or raises a `SandboxError` that names the argument. Nothing here loads numba.

>>> whole("ticks", 20.0, low=0), cell("to", np.array([3.7, 4.2]))
(20, (3, 4))
>>> points("positions", np.zeros((2, 5)))
Traceback (most recent call last):
sandbox.tactics.errors.SandboxError: positions must be rows of (x, y), not an array of shape (2, 5)
"""

import math
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set, ValuesView
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.errors import SandboxError, unknown

Kind = TypeVar("Kind")

MAX_COORDINATE = 1e9
"""Cells from the origin. Coordinates within it fit the kernels' 32-bit integers."""
MAX_WHOLE = 2**63 - 1


def refusal(name: str, wanted: str, value: object) -> SandboxError:
    """The error "`name` must be `wanted`, not `value`", with a long value cut short."""
    if isinstance(value, np.ndarray) and value.size > 4:
        shown = f"an array of {value.dtype} with shape {value.shape}"
    elif isinstance(value, int) and value.bit_length() > 200:
        shown = "so large a number"  # Python refuses to print the largest.
    else:
        shown = reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
    return SandboxError(f"{name} must be {wanted}, not {shown}")


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf, *, above: bool = False) -> float:
    """A finite number from `low` to `high`. With `above`, `low` itself is refused."""
    plain = _scalar(value)
    try:
        result = float(plain) if isinstance(plain, Real) and not isinstance(plain, bool) else math.nan
    except OverflowError:
        result = math.nan
    if not (math.isfinite(result) and low <= result <= high) or (above and result == low):
        raise refusal(name, f"a number{_span(low, high, above)}", value)
    return result


def whole(name: str, value: object, low: float = -MAX_WHOLE, high: float = MAX_WHOLE) -> int:
    """A whole number from `low` to `high`. numpy's integers count, and so does 20.0; True does not."""
    plain = _scalar(value)
    if isinstance(plain, float) and plain.is_integer():
        plain = int(plain)
    if not isinstance(plain, Integral) or isinstance(plain, bool) or not low <= int(plain) <= high:
        raise refusal(name, f"a whole number{_span(low, high)}", value)
    return int(plain)


def seed(value: object, name: str = "seed") -> int:
    """A seed for numpy's generators."""
    return whole(name, value, 0, math.inf)


def switch(name: str, value: object) -> bool:
    """True or False. numpy's count, and so do 1 and 0."""
    plain = _scalar(value)
    if not isinstance(plain, int) or plain not in (0, 1):
        raise refusal(name, "True or False", value)
    return bool(plain)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise refusal(name, "text", value)
    return str(value)


def choice(name: str, value: object, known: Iterable[str]) -> str:
    """One of `known`, given in any letter case."""
    spellings = {each.casefold(): each for each in known}
    if (given := text(name, value)).casefold() not in spellings:
        raise unknown(name, given, spellings.values())
    return spellings[given.casefold()]


def path(name: str, value: object) -> Path:
    plain = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(plain, str) or "\0" in plain:
        raise refusal(name, "a path", value)
    return Path(plain)


def function(name: str, value: Kind) -> Kind:
    if not callable(value):
        raise refusal(name, "a function", value)
    return value


def instance(name: str, value: object, kind: type[Kind], wanted: str = "") -> Kind:
    """An object of one class. `wanted` words it, such as "a game from start_game"."""
    if not isinstance(value, kind):
        raise refusal(name, wanted or f"a {kind.__name__}", value)
    return value


def mapping(name: str, value: object) -> dict[str, Any]:
    """A new dict with text for keys, and numpy's scalars turned into Python's. None is an empty one."""
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise refusal(name, "a dict with names for keys", value)
    return {str(key): _scalar(each) for key, each in value.items()}


def counts(name: str, value: object, high: int = MAX_WHOLE) -> dict[str, int]:
    """A group: how many there are of each unit type."""
    return {key: whole(f"{name}[{key!r}]", count, 0, high) for key, count in mapping(name, value).items()}


def several(name: str, value: object) -> list[Any]:
    """A new list from a list, tuple, range, array or generator. Text, or any other single value, is a list of one."""
    plain = _scalar(value)
    if isinstance(plain, Mapping):
        raise refusal(name, "a list", value)
    if isinstance(plain, str | bytes) or not isinstance(plain, Iterable) or not getattr(plain, "ndim", 1):
        return [plain]
    return [_scalar(each) for each in plain]


def array(name: str, value: object, wanted: str = "numbers") -> NDArray[Any]:
    """An array of booleans, integers or floats, of any shape. It is the caller's own, if that was one."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise SandboxError(f"{name} has masked values; choose what they stand for with .filled()")
    listed = list(value) if isinstance(value, Iterator | ValuesView) else value
    try:
        result = np.asarray(sorted(listed) if isinstance(listed, Set) else listed)
        if result.dtype == object and all(isinstance(each, Real) for each in result.flat):
            result = result.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        raise refusal(name, wanted, value) from None
    if result.dtype.kind not in "biuf":
        raise refusal(name, wanted, value)
    return result


def amounts(
    name: str, value: object, count: int | None = None, low: float = -math.inf, high: float = math.inf
) -> Floats:
    """A new array of finite numbers from `low` to `high`. With `count`, one for each of so many, or one for all."""
    result = np.array(array(name, value), np.float64, order="C")
    wrong = ~(np.isfinite(result) & (result >= low) & (result <= high))
    if wrong.any():
        raise refusal(name, f"finite numbers{_span(low, high)}", result[wrong][0])
    if count is None or result.shape == (count,):
        return result
    if result.size != 1:
        raise SandboxError(f"{name} must be one number, or {count} in a row, not an array of shape {result.shape}")
    return np.full(count, result.item())


def points(name: str, value: object, count: int | None = None) -> Floats:
    """A new array with a row (x, y) for each point; a bare (x, y) is one row. With `count`, one may stand for all."""
    given = array(name, value, "rows of (x, y)")
    if given.shape not in ((0,), (2,)) and not (given.ndim == 2 and given.shape[1] == 2):
        raise SandboxError(f"{name} must be rows of (x, y), not an array of shape {given.shape}")
    rows = amounts(name, given, None, -MAX_COORDINATE, MAX_COORDINATE).reshape(-1, 2)
    if count is None or len(rows) == count:
        return rows
    if len(rows) != 1:
        raise SandboxError(f"{name} must be one (x, y), or {count} rows of them, not {len(rows)}")
    return rows.repeat(count, axis=0)


def cell(name: str, value: object, shape: tuple[int, ...] | None = None) -> tuple[int, int]:
    """The cell (x, y) that holds a point. With `shape`, (height, width), it must be on that grid."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is int and type(value[1]) is int:
        x, y = value  # The usual case, spared numpy's overhead.
    else:
        given = None if isinstance(value, Set) else array(name, value, "a cell (x, y)")
        if given is None or given.shape != (2,) or given.dtype == bool or not np.isfinite(given).all():
            raise refusal(name, "a cell (x, y)", value)
        x, y = (math.floor(each) for each in given.tolist())
    if shape is not None and 0 <= x < shape[1] and 0 <= y < shape[0]:
        return x, y
    if max(abs(x), abs(y)) > MAX_COORDINATE:
        raise refusal(name, "a cell (x, y)", value)
    if shape is not None:
        raise SandboxError(f"{name} {(x, y)} is not a cell (x, y) of the {shape[1]}x{shape[0]} grid")
    return x, y


def cells(name: str, value: object, shape: tuple[int, ...]) -> Integers:
    """One cell or several, as rows of (x, y), all on a grid of `shape`. A boolean grid gives its true cells."""
    given = array(name, value, "a cell (x, y), or rows of them")
    if given.dtype == bool:
        return np.ascontiguousarray(np.argwhere(mask(name, given, shape))[:, ::-1], np.int64)
    rows = np.floor(points(name, given)).astype(np.int64)
    outside = ((rows < 0) | (rows >= (shape[1], shape[0]))).any(axis=1)
    if outside.any():
        cell(name, rows[outside][0], shape)
    return rows


def grid(name: str, value: object, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """An array [y, x] with at least one cell, of `shape` if that is given. Its values are the caller's to check."""
    result = array(name, value, "a grid of numbers, indexed [y, x]")
    if result.ndim != 2 or not result.size:
        raise SandboxError(f"{name} must be a grid indexed [y, x], not an array of shape {result.shape}")
    if shape is not None and result.shape != tuple(shape):
        raise SandboxError(f"{name} must have the map's shape, {tuple(shape)}, not {result.shape}")
    return result


def mask(name: str, value: object, shape: tuple[int, ...] | None = None) -> Mask:
    """A new boolean grid [y, x]. Numbers will do if all are 0 or 1."""
    result = grid(name, value, shape)
    if result.dtype != bool and (wrong := (result != 0) & (result != 1)).any():
        raise refusal(name, "true or false in every cell", result[wrong][0])
    return np.array(result, np.bool_, order="C")


def ids(name: str, value: object, count: int | None = None) -> Integers:
    """A new row of ids, in the order given, from one id, several, or a mask. With `count`, all must be below it."""
    given = np.atleast_1d(array(name, value, "ids"))
    if given.ndim != 1:
        raise SandboxError(f"{name} must be a row of ids, not an array of shape {given.shape}")
    if given.dtype == bool:
        if isinstance(_scalar(value), bool):
            raise refusal(name, "ids", value)
        if count is not None and len(given) != count:
            raise SandboxError(f"{name} is a mask of {len(given)}, but there are {count} ids")
        return np.flatnonzero(given).astype(np.int64)
    numbers = amounts(name, given)
    wrong = (numbers < 0) | (numbers >= (2**31 if count is None else count)) | (numbers != np.floor(numbers))
    if wrong.any():
        raise refusal(name, "ids" if count is None else f"ids below {count}", given[wrong][0])
    return numbers.astype(np.int64)


def _scalar(value: object) -> object:
    """Python's own number, bool or text in place of numpy's. Anything else is left as it is."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 and value.dtype.kind in "biufU":
        return float(value) if value.dtype.kind == "f" else value.item()
    return value


def _span(low: float, high: float, above: bool = False) -> str:
    least, most = (f"{limit:,}".removesuffix(".0") if abs(limit) < 1e9 else f"{limit:g}" for limit in (low, high))
    if low <= -MAX_WHOLE:
        return "" if high >= MAX_WHOLE else f" of at most {most}"
    if high >= MAX_WHOLE:
        return f" above {least}" if above else f" of {least} or more"
    return f" above {least} and at most {most}" if above else f" from {least} to {most}"
