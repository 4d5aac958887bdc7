"""TOML tables to and from dataclasses. A field's annotation is its rule, and errors name the key."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from sandbox.content.files import BACKSLASH_HINT, within
from sandbox.tactics.errors import SandboxError, unknown

Table = dict[str, Any]
Record = TypeVar("Record")

MISSPELLING_LIKENESS = 0.8
"""How alike two names must be, by difflib's ratio, for one to be taken as a slip for the other."""
LARGEST = 1e12
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-LARGEST, le=LARGEST)]
Amount = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=LARGEST)]
Positive = Annotated[float, Field(strict=True, allow_inf_nan=False, gt=0, le=LARGEST)]
Count = Annotated[int, Field(strict=True, ge=0, le=2**31 - 1)]


def parse_toml(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        hint = f"; {BACKSLASH_HINT}" if re.search(r'".*\\', line) else ""
        raise SandboxError(f"this is not valid TOML: {error}{hint}") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def checked(kind: Any, value: object, key: str = "") -> Any:
    """`value` as the type `kind`."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
    key = ".".join(step for step in (key, *first["loc"]) if isinstance(step, str) and step.strip())
    if first["type"] in ("missing", "too_long", "too_short") and isinstance(first["input"], list | tuple):
        raise SandboxError(f"{key} should be two numbers, [x, y], not {first['input']!r:.60}")
    if first["type"] == "missing":
        raise SandboxError(f"'{key}' is missing; add it")
    wanted = (
        first["msg"]
        .removeprefix("Input ")
        .removeprefix("String ")
        .replace("valid tuple", "list in [ ]")
        .replace("valid dictionary", "table")
        .replace("valid integer", "whole number")
        .removesuffix(", got a number with a fractional part")
    )
    raise SandboxError(f"{key} {wanted}, not {first['input']!r:.60}".strip())


def known_keys(table: object, known: Collection[str]) -> Table:
    """A copy of a table with its keys in lower case, each of them one of `known`."""
    result: Table = {}
    for key, value in checked(dict[str, Any], table).items():
        if key.casefold() not in known:
            raise unknown("key", key, known)
        if key.casefold() in result:
            raise SandboxError(f"'{key}' is given twice; remove one")
        result[key.casefold()] = value
    return result


def given_table(data: Mapping[Any, Any]) -> Table:
    """A copy of a caller's dict, as if it had been read from a file."""
    try:
        table: Table = checked(Table, plain(data))
    except RecursionError:
        raise SandboxError("the dict holds itself, or is nested too deeply") from None
    return table


def check_format(table: Table, newest: int) -> None:
    """Take `format` out of a file's top table. Call this first: a newer file may well have unknown keys."""
    for key in [key for key in table if key.casefold() == "format"]:
        version = checked(Count, table.pop(key), key)
        if version > newest:
            raise SandboxError(f"format {version} is newer than this version reads ({newest}); upgrade rts-sandbox")
        if version == 0:
            raise SandboxError(f"there is no format 0; write format = {newest}")


def field_names(kind: Any, *without: str) -> list[str]:
    return [each.name for each in fields(kind) if each.name not in without]


def to_record(kind: type[Record], table: object, **given: object) -> Record:
    """A dataclass from a table. The fields in `given` come from elsewhere and are no keys of the table."""
    return checked(kind, known_keys(table, field_names(kind, *given)) | given)


def listed(table: Table, key: str, parent: str = "") -> list[tuple[str, Table]]:
    """Take the `[[key]]` tables out of a table, each with a label for errors."""
    entries = table.pop(key, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise SandboxError(f"write each {key} under a heading with double brackets, [[{parent}{key}]]")
    return [(f"{key} {number}", entry) for number, entry in enumerate(entries, 1)]


def to_records(kind: type[Record], table: Table, key: str, parent: str = "") -> tuple[Record, ...]:
    records = []
    for label, entry in listed(table, key, parent):
        with within(label):
            records.append(to_record(kind, entry))
    return tuple(records)


def to_table(record: Any, *without: str, defaults: bool = False) -> Table:
    """A dataclass as a table, leaving out what is at its default unless `defaults` is set."""
    table = {}
    for each in fields(record):
        value = getattr(record, each.name)
        default = each.default if each.default_factory is MISSING else each.default_factory()
        if each.name not in without and value is not None and (defaults or value != default):
            table[each.name] = plain(value)
    return table


def plain(value: Any) -> Any:
    """A deep copy in the types that TOML and JSON have: dicts, lists and Python's own numbers."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
