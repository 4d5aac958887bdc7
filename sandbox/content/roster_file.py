"""Rosters to and from TOML."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sandbox.content import shipped, validation
from sandbox.content.files import read_text, within
from sandbox.content.roster import LAYERS, MAX_RADIUS, MAX_TYPES, Roster, UnitType, Weapon
from sandbox.content.validation import Table
from sandbox.tactics.errors import SandboxError, unknown

FORMAT = 2
ROSTER_KEYS = frozenset({"unit", "extends"})
"""A file with either is a roster."""
MAX_BUILDING_RADIUS = 8.0
MAX_SPRITE_SIDE = 4096
TARGETING = ("nearest", "weakest")
_MISSPELLING_LIKENESS = 0.8


def load_roster(name: str | Path | Mapping[str, Any]) -> Roster:
    """A shipped roster, a roster file, or a dict with a file's keys. Paths in a dict start at the current folder."""
    if isinstance(name, Mapping):
        return roster_from_data(validation.given_table(name), Path())
    path = shipped.resolve(name, "roster")
    with within(path):
        roster = roster_from_data(validation.parse_toml(read_text(path)), path.parent, path.stem)
    return replace(roster, source=path)


def roster_from_data(data: Table, folder: Path | None = None, name: str = "roster") -> Roster:
    """Sprite paths start at `folder`. Without one they are taken as they are, and need not exist."""
    data = dict(data)
    validation.check_format(data, FORMAT)
    data = validation.known_keys(data, [*validation.field_names(Roster, "units", "source", "notices"), *ROSTER_KEYS])
    if "extends" in data:
        data = _laid_over(_shipped_table(data.pop("extends")), data)
    units: dict[str, UnitType] = {}
    entries = validation.checked(Table, data.pop("unit", {}), "unit")
    if not 1 <= len(entries) <= MAX_TYPES:
        raise SandboxError(f"a roster has 1 to {MAX_TYPES} unit types, each under [unit.NAME], not {len(entries)}")
    for unit_name, entry in entries.items():
        with within(f"unit.{unit_name}"):
            if unit_name.casefold() in units or not unit_name.strip():
                raise SandboxError("give each unit type a name of its own; letter case does not count")
            units[unit_name.casefold()] = _unit(unit_name, entry, folder)
    roster = validation.to_record(Roster, {"name": name} | data, units=tuple(units.values()), source=None, notices=())
    if roster.targeting.casefold() not in TARGETING:
        raise unknown("targeting", roster.targeting, TARGETING)
    return replace(roster, damage=_damage_table(roster), targeting=roster.targeting.casefold())


def _shipped_table(name: object) -> Table:
    """Only a shipped roster can be extended, so that a roster never depends on a second file of the user's."""
    base, known = validation.checked(str, name, "extends").casefold(), shipped.names("roster")
    with within("extends"):
        if base not in known:
            raise unknown("shipped roster", base, known)
    return {key: value for key, value in roster_to_data(load_roster(base)).items() if key not in ("format", "name")}


def _laid_over(base: Table, changes: Table) -> Table:
    """Tables merge key by key. Anything else, a unit's list of attacks included, is replaced whole."""
    merged = dict(base)
    for written, value in changes.items():
        key = written.casefold() if written.casefold() in base else written
        merges = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _laid_over(base[key], value) if merges else value
    return merged


def _unit(name: str, entry: object, folder: Path | None) -> UnitType:
    table = validation.known_keys(entry, [*validation.field_names(UnitType, "name", "attacks"), "attack"])
    attacks = tuple(_attack(attack) for attack in validation.to_records(Weapon, table, "attack", f"unit.{name}."))
    unit = validation.to_record(UnitType, table, name=name, attacks=attacks)
    if unit.radius > MAX_BUILDING_RADIUS:
        raise SandboxError(f"radius is in cells, and should be at most {MAX_BUILDING_RADIUS:g}, not {unit.radius:g}")
    sprite = _sprite(unit.sprite, folder) if unit.sprite and folder else unit.sprite
    radius = min(unit.radius, MAX_RADIUS) if unit.speed > 0 else unit.radius
    return replace(unit, armor_type=unit.armor_type.casefold(), sprite=sprite, radius=radius)


def _sprite(name: str, folder: Path) -> str:
    """A shipped sprite's name, or the full path of a picture that can be read."""
    if not Path(name).suffix:
        known = [path.stem for path in (shipped.ASSETS / "sprites").iterdir()]
        if name.casefold() not in known:
            raise unknown("sprite", name, known)
        return name.casefold()
    from PIL import Image

    with within("sprite"):
        path = shipped.resolve(name, beside=folder)
    try:
        with Image.open(path) as picture:
            if max(picture.size) <= MAX_SPRITE_SIDE:
                picture.load()
                return str(path)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    raise SandboxError(f"sprite: {path} should be a whole picture, such as a PNG, up to {MAX_SPRITE_SIDE} pixels wide")


def _attack(attack: Weapon) -> Weapon:
    for layer in attack.hits or ("",):
        if layer.casefold() not in LAYERS:
            raise SandboxError(f"attack: hits: {unknown('layer', layer, LAYERS)}")
    return replace(attack, type=attack.type.casefold(), hits=tuple(layer.casefold() for layer in attack.hits))


def _damage_table(roster: Roster) -> dict[str, dict[str, float]]:
    table = {
        attack.casefold(): {armor.casefold(): factor for armor, factor in row.items()}
        for attack, row in roster.damage.items()
    }
    with within("damage"):
        _refuse_misspelt("attack type", table, {attack.type for unit in roster.units for attack in unit.attacks})
    for attack, row in table.items():
        with within(f"damage.{attack}"):
            _refuse_misspelt("armor type", row, {unit.armor_type for unit in roster.units})
    return table


def _refuse_misspelt(what: str, written: Collection[str], used: set[str]) -> None:
    """The table may name types that no unit has. One that is nearly a type it leaves out would silently count as 1."""
    for name in sorted(set(written) - used):
        if close := get_close_matches(name, sorted(used - set(written)), 1, _MISSPELLING_LIKENESS):
            raise SandboxError(f"the table has the {what} '{name}', but a unit has '{close[0]}'; spell them alike")


def roster_to_data(roster: Roster, defaults: bool = False) -> Table:
    units = {}
    for unit in roster.units:
        units[unit.name] = validation.to_table(unit, "name", "attacks", defaults=defaults)
        if unit.attacks:
            units[unit.name]["attack"] = [validation.to_table(attack, defaults=defaults) for attack in unit.attacks]
    return {
        "format": FORMAT,
        **validation.to_table(roster, "units", "source", "notices", defaults=defaults),
        "unit": units,
    }
