"""A roster's keys joined by dots, such as `attack.bonus.cavalry`, as a spreadsheet and the command line give them."""

import re
from collections.abc import Callable

from sandbox.content.formats.sheet import parse_number
from sandbox.content.roster import UnitType, Weapon
from sandbox.content.validation import Table, field_names
from sandbox.tactics.errors import SandboxError, unknown

UNIT_KEYS = (
    *field_names(UnitType, "name", "attacks"),
    *(f"attack.{key}" for key in field_names(Weapon, "bonus")),
    "armor.TYPE",
    "attack.bonus.TAG",
)
"""Capitals stand for a name of the user's."""
TOP_KEYS = ("format", "least_damage", "influence_scale", "targeting", "damage.TYPE.ARMOR")
_TEXTS = ("armor_type", "sprite", "attack.type", "targeting")
_LISTS = ("tags", "attack.hits")
_SWITCHES = ("flying",)
_TRUTHS = {
    "true": True,
    "yes": True,
    "y": True,
    "x": True,
    "1": True,
    "false": False,
    "no": False,
    "n": False,
    "0": False,
}


def is_one_of(key: str, known: tuple[str, ...]) -> bool:
    return any(re.fullmatch(re.sub("[A-Z]+", "[^.]+", re.escape(each)), key) for each in known)


def check_key(key: str, known: tuple[str, ...]) -> None:
    if not is_one_of(key, known):
        raise unknown("key", key, known)


def from_text(key: str, text: str, number: Callable[[str], float] = parse_number) -> object:
    """The value that a text stands for under this key."""
    if key in _TEXTS:
        return text
    if key in _LISTS:
        return re.findall(r"[^\s,;|/+\[\]\"']+", text)
    if key in _SWITCHES:
        if text.casefold() not in _TRUTHS:
            raise SandboxError(f"should be true or false, or 1 or 0, not {text!r:.60}")
        return _TRUTHS[text.casefold()]
    return number(text)


def put(table: Table, key: str, value: object) -> None:
    """Set a dotted key, making the tables on the way to it."""
    *steps, last = key.split(".")
    for step in steps:
        table = table.setdefault(step, {})
    table[last] = value
