"""Writing CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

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
