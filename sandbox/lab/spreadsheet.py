"""Reading and writing CSV, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandbox.content.files import read_text
from sandbox.content.formats import sheet
from sandbox.tactics.errors import SandboxError

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
_WHOLE_WITH_POINT = re.compile(r"(\d+)\.0+")
"""As pandas writes a column of whole numbers in which one is missing."""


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


def read_rows(path: Path, known: str = "state_hash") -> tuple[list[str], list[dict[str, str]]]:
    """The columns, in lower case, and the rows, however a spreadsheet has saved them. Numbers are written as ours are.

    The header is the line that names the `known` column. A file without one has neither columns nor rows.
    """
    if known not in (text := read_text(path)).casefold():
        return [], []
    found = sheet.parse(text, known)

    def plain(cell: str) -> str:
        if "," in cell or ("." in cell and found.decimal_marks == ","):
            with suppress(SandboxError):
                return str(found.number(cell))
        return whole[1] if (whole := _WHOLE_WITH_POINT.fullmatch(cell)) else cell

    return found.columns, [{column: plain(cell) for column, cell in row.items()} for row in found.rows.values()]
