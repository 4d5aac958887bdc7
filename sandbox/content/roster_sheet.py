"""A roster as designers keep one: a spreadsheet with a row for each unit type and a column for each key."""

import re
from difflib import get_close_matches

from sandbox.content.files import within
from sandbox.content.formats import sheet
from sandbox.content.roster_keys import TOP_KEYS, UNIT_KEYS, from_text, is_one_of, put
from sandbox.content.validation import MISSPELLING_LIKENESS, Table
from sandbox.tactics.errors import SandboxError

_KEYS = ("name", *UNIT_KEYS, *TOP_KEYS)
_SUMMARIES = ("total", "totals", "sum", "average", "mean", "median")
_BLANKS = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a")


def parse(text: str) -> tuple[Table, list[str]]:
    """The tables that a TOML file of these units would have, and notices of what was left out."""
    table = sheet.parse(text, "name")
    keys = {column: re.sub(r"[\s-]+", "_", re.sub(r"\s*\.\s*", ".", column)) for column in table.columns}
    if len(set(keys.values())) < len(keys):
        raise SandboxError("two columns name the same key; remove one")
    used = [column for column in keys if any(row[column] for row in table.rows.values())]
    notices = [_left_out(column, keys[column]) for column in used if not is_one_of(keys[column], _KEYS)]
    keys = {column: key for column, key in keys.items() if is_one_of(key, _KEYS) and key != "name"}

    top: Table = {}
    units: dict[str, Table] = {}
    attacks: dict[str, list[Table]] = {}
    spellings: dict[str, str] = {}
    name = ""
    for number, row in table.rows.items():
        with within(f"line {number}"):
            if _is_remark(row):
                notices.append(f"Line {number} is not a unit type and was left out")
                continue
            values = {}
            for column, key in keys.items():
                if row[column].casefold() not in _BLANKS:
                    with within(column):
                        values[key] = from_text(key, row[column], table.number)
            _add(top, {key: values.pop(key) for key in list(values) if is_one_of(key, TOP_KEYS)})
            if not values:
                continue
            attack = {key.removeprefix("attack."): values.pop(key) for key in list(values) if key.startswith("attack.")}
            # A name in merged cells is saved only in the first of their rows.
            if row["name"]:
                name = spellings.setdefault(row["name"].casefold(), row["name"])
            elif values or not name:
                raise SandboxError("this row has figures but no name; add one")
            _add(units.setdefault(name, {}), values)
            if any(attack.values()):
                attacks.setdefault(name, []).append(_nested(attack))
    if not units:
        raise SandboxError("there are no unit types; add a row for each under the header")
    tables = {name: _nested(values) | {"attack": attacks.get(name, [])} for name, values in units.items()}
    return _nested(top) | {"unit": tables}, notices


def _is_remark(row: dict[str, str]) -> bool:
    """A heading, a footnote or a row of units of measure, none of which has a figure; or a row of totals."""
    figures = any(re.match(r"\W?\d", text) for column, text in row.items() if column != "name")
    return not figures or row["name"].casefold().rstrip(":") in _SUMMARIES


def _left_out(column: str, key: str) -> str:
    """A column of the designer's own, such as notes, does no harm. One that is nearly a key would lose figures."""
    close = [each for each in _KEYS if each.startswith((f"attack.{key}", f"{key}.")) and len(key) > 3]
    head, dot, rest = key.rpartition(".")
    if dot and (heads := get_close_matches(head, ["armor", "attack.bonus"], 1, 0.5)):
        close.append(f"{heads[0]}.{rest}")
    if close := get_close_matches(key, _KEYS, 1, MISSPELLING_LIKENESS) or close:
        raise SandboxError(f"unknown column '{column}'; did you mean '{close[0]}'?")
    return f"The column '{column}' is not a roster key and was left out"


def _add(known: Table, values: Table) -> None:
    """A later row may repeat a value, but not change it."""
    for key, value in values.items():
        if known.setdefault(key, value) != value:
            raise SandboxError(f"{key} is {value}, but {known[key]} in an earlier row; give it once")
    if "armor" in known and any(key.startswith("armor.") for key in known):
        raise SandboxError("armor is given both as one figure and by attack type; empty one or the other")


def _nested(values: Table) -> Table:
    table: Table = {}
    for key, value in values.items():
        put(table, key, value)
    return table
