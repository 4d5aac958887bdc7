"""Reading and writing CSV, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sandbox.content.files import read_text
from sandbox.tactics.errors import SandboxError

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def cell(value: object) -> str:
    """A value as text that no spreadsheet would run as a formula.

    >>> cell("=1+1"), cell("-2.5"), cell(True), cell(None)
    ("'=1+1", '-2.5', 'true', '')
    """
    text = "" if value is None else str(value)
    if text in ("True", "False"):
        return text.lower()
    if text.startswith(_FORMULA_SIGNS):
        try:
            float(text)
        except ValueError:
            return f"'{text}"
    return text


def to_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """With a column for every key of any row."""
    columns = list({key: None for row in rows for key in row})
    return to_lines([columns, *([row.get(key) for key in columns] for row in rows)])


def read_rows(path: Path) -> tuple[list[str], list[dict[str, str]]]:
    """The columns, in lower case, and the rows. Cells that a row lacks are empty."""
    try:
        head, *lines = [line for line in csv.reader(io.StringIO(read_text(path), newline="")) if any(line)] or [[]]
    except csv.Error as error:
        raise SandboxError(f"this is not CSV: {error}") from None
    columns = [name.strip().casefold() for name in head]
    return columns, [dict(zip(columns, [*map(str.strip, line), *[""] * len(columns)], strict=False)) for line in lines]
