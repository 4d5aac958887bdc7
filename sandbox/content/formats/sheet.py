"""A table of text as any spreadsheet saves it: commas, semicolons or tabs, a title above, either decimal mark.

>>> sheet = parse("My units\\n\\nName;Speed;HP\\nknight;1,35;1.200\\n", "name")
>>> sheet.columns, [sheet.number(sheet.rows[4][column]) for column in ("speed", "hp")]
(['name', 'speed', 'hp'], [1.35, 1200])
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest

from sandbox.tactics.errors import SandboxError

SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"
_HEADER_LINES = 50
"""Headings with line breaks in them may spread the header row over this many lines."""
_BREAKS = re.compile(r"\s*[\n\t\xa0]\s*")
"""A cell shows each of these as a space, so nobody knows that a name holds one."""
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_NUMBERS = {
    mark: re.compile(rf"[+-]?(?=[{mark}]?\d)([1-9]\d{{0,2}}([{other}]\d{{3}})+|\d*)([{mark}]\d*)?([eE][+-]?\d+)?")
    for mark, other in (".,", ",.")
}
"""A number with each decimal mark. The other mark may part its thousands."""


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    """In lower case. One without a heading is "column N"."""
    rows: dict[int, dict[str, str]]
    """The cells of each row that is not empty, trimmed, by its line number. Cells that a row lacks are empty."""
    decimal_marks: str
    """The marks that the file may be using: ".", "," or, if its numbers do not tell, both."""

    def number(self, text: str) -> float:
        return parse_number(text, self.decimal_marks)


def parse(text: str, known: str) -> Sheet:
    """The header is the line with a column named `known`. What stands above it is a title."""
    text = unicodedata.normalize("NFC", text)
    above, delimiter, head = _header(text, known)
    lines = {number: cells for number, cells in _lines(text, delimiter).items() if number > above and cells != head}
    head += [""] * (max(map(len, lines.values()), default=0) - len(head))
    columns = [name.casefold() or f"column {number}" for number, name in enumerate(head, 1)]
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise SandboxError(f"two columns are named '{twice[0]}'; rename one")
    readings = [_readings(cell) for cell in {cell for cells in lines.values() for cell in cells}]
    marks = "".join({mark for each in readings if len(each) == 1 for mark in each})
    rows = {number: dict(zip_longest(columns, cells, fillvalue="")) for number, cells in lines.items()}
    return Sheet(columns, rows, marks or ("." if delimiter == "," else ".,"))


def parse_number(text: str, decimal_marks: str = ".") -> float:
    """A whole number is given as an int. `decimal_marks` settles what 1,250 means."""
    readings = _readings(text)
    values = set(readings.values())
    if len(values) > 1:
        values = {readings[mark] for mark in decimal_marks}
    if len(values) > 1:
        raise SandboxError(f"'{text}' may be {min(values):g} or {max(values):g}; add a 0, or remove the separator")
    if not values:
        raise SandboxError(f"should be a number, not {text!r:.60}")
    value = values.pop()
    return int(value) if value.is_integer() else value


def _readings(text: str) -> dict[str, float]:
    """What a text means with each decimal mark that makes a number of it."""
    text = _SPACE_IN_THOUSANDS.sub("", text.strip().replace("\N{MINUS SIGN}", "-"))
    return {
        mark: float(text.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }


def _header(text: str, known: str) -> tuple[int, str, list[str]]:
    """The last line's number, the delimiter and the cells of the fullest row in which a cell is `known`."""
    lines = io.StringIO(text).readlines()
    found = [
        (above + last, delimiter, cells)
        for above, line in enumerate(lines)
        if known in line.casefold()
        for delimiter in _DELIMITERS
        for last, cells in islice(_lines("".join(lines[above : above + _HEADER_LINES]), delimiter).items(), 1)
        if known in map(str.casefold, cells)
    ]
    if not found:
        raise SandboxError(f"no line has a column named '{known}'; add a header row, or give a column that heading")
    return max(found, key=lambda each: sum(map(bool, each[2])))


def _lines(text: str, delimiter: str) -> dict[int, list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines = {}
    try:
        for cells in reader:
            lines[reader.line_num] = [_BREAKS.sub(" ", cell).strip() for cell in cells]
    except csv.Error as error:
        raise SandboxError(f"line {reader.line_num} is not CSV: {error}") from None
    return {number: cells for number, cells in lines.items() if any(cells)}
