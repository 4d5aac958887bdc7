"""Changing single figures of a roster by their dotted keys, as `--set` and `--vary` do."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sandbox.content.files import within
from sandbox.content.roster import Roster
from sandbox.content.roster_file import roster_from_data, roster_to_data
from sandbox.content.roster_keys import UNIT_KEYS, check_key, from_text, put
from sandbox.content.validation import Table, plain
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError, unknown

_PREFIX = "unit."


def is_roster_key(key: str) -> bool:
    return key.casefold().startswith(_PREFIX)


def changed_roster(roster: Roster, changes: Mapping[str, object]) -> Roster:
    """A copy with each `unit.NAME.KEY` changed, to a value or to the text of one, and checked as a file would be.

    `attack.KEY` changes all of a type's attacks, and `attack.2.KEY` only its second.

    >>> from sandbox import load_roster
    >>> changed_roster(load_roster("glest"), {"unit.archer.attack.range": "12"})["archer"].reach()
    12.0
    """
    data = roster_to_data(roster)
    for written, value in check.mapping("changes", changes).items():
        with within(written):
            name, key = _split(written, roster)
            _change(data["unit"][name], key, plain(value), roster)
    changed = roster_from_data(data)
    return replace(changed, source=roster.source, notices=(*roster.notices, *changed.notices))


def _split(written: str, roster: Roster) -> tuple[str, str]:
    """The unit type and its key. A type's name may itself have dots."""
    rest = written.casefold().removeprefix(_PREFIX)
    if not is_roster_key(written) or "." not in rest:
        raise SandboxError(f"write unit.NAME.KEY, such as unit.{roster.names[0]}.hp")
    for name in sorted(roster.names, key=len, reverse=True):
        if rest.startswith(f"{name.casefold()}."):
            return name, rest.removeprefix(f"{name.casefold()}.")
    raise unknown("unit", rest.partition(".")[0], roster.names)


def _change(unit: Table, key: str, value: object, roster: Roster) -> None:
    attacks = unit.get("attack", [])
    if numbered := re.fullmatch(r"attack\.(\d{1,9})\.(.+)", key):
        key, attacks = f"attack.{numbered[2]}", attacks[int(numbered[1]) - 1 : int(numbered[1])]
    check_key(key, UNIT_KEYS)
    if isinstance(value, str):
        value = from_text(key, value)
    attack_types = sorted({attack.type for each in roster for attack in each.attacks})
    # A name that nothing has would be accepted, and a sweep over it would measure nothing.
    for prefix, what, known in (
        ("armor.", "attack type", attack_types),
        ("attack.bonus.", "tag", sorted({tag for each in roster for tag in each.tags})),
    ):
        if key.startswith(prefix) and key.removeprefix(prefix) not in known:
            raise unknown(what, key.removeprefix(prefix), known)
    if key.startswith("armor.") and not isinstance(armor := unit.get("armor", 0), dict):
        unit["armor"] = dict.fromkeys(attack_types, armor)
    if not key.startswith("attack."):
        put(unit, key, value)
    elif not attacks:
        raise SandboxError("this unit type has no such attack")
    else:
        for attack in attacks:
            put(attack, key.removeprefix("attack."), value)
