"""Rosters to and from TOML, and from a spreadsheet."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

from sandbox.content import roster_sheet, shipped, validation
from sandbox.content.files import read_text, within
from sandbox.content.formats import sheet
from sandbox.content.roster import LAYERS, MAX_RADIUS, MAX_SPEED, MAX_TYPES, Roster, UnitType, Weapon
from sandbox.content.validation import Table
from sandbox.tactics.errors import SandboxError, unknown

FORMAT = 2
ROSTER_KEYS = frozenset({"unit", "extends"})
"""A file with either is a roster."""
MAX_BUILDING_RADIUS = 8.0
MAX_SPRITE_SIDE = 4096
TARGETING = ("nearest", "weakest")
DEFAULT_ARMOR_TYPE = "plain"
MAX_EXTENDS = 16
_OWN_KEYS = ("format", "name")
"""What a roster does not take from one that it extends."""
_HEAD = 2**14
"""Characters within which a spreadsheet's header is looked for, to tell what it holds."""


def load_roster(name: str | Path | Mapping[str, Any]) -> Roster:
    """A shipped roster, a TOML or CSV file, or a dict with a file's keys, whose paths start at the current folder."""
    if isinstance(name, Mapping):
        return roster_from_data(validation.given_table(name), Path())
    return _read(shipped.resolve(name, "roster"), ())


def _read(path: Path, extended_by: tuple[Path, ...]) -> Roster:
    with within(path):
        if path in extended_by or len(extended_by) > MAX_EXTENDS:
            raise SandboxError(f"a roster cannot extend itself, or a chain of more than {MAX_EXTENDS}")
        text, notices = read_text(path), list[str]()
        if path.suffix.lower() in sheet.SUFFIXES:
            data, notices = roster_sheet.parse(text)
        else:
            data = validation.parse_toml(text)
        roster = roster_from_data(data, path.parent, path.stem, (*extended_by, path))
    return replace(roster, source=path, notices=(*notices, *roster.notices))


def is_roster_sheet(path: Path) -> bool:
    """Whether a file is a spreadsheet other than a sweep's rows, and so is best read as unit types."""
    if path.suffix.lower() not in sheet.SUFFIXES:
        return False
    with within(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        return "state_hash" not in file.read(_HEAD).casefold()


def roster_from_data(
    data: Table, folder: Path | None = None, name: str = "roster", reading: tuple[Path, ...] = ()
) -> Roster:
    """Paths start at `folder`. Without one, sprites need not exist. `reading` is the chain of files that led here."""
    data = dict(data)
    validation.check_format(data, FORMAT)
    data = validation.known_keys(data, [*validation.field_names(Roster, "units", "source", "notices"), *ROSTER_KEYS])
    notices: list[str] = []
    if "extends" in data:
        with within("extends"):
            named = validation.checked(str, data.pop("extends"))
            base = _read(shipped.resolve(named, "roster", beside=folder or Path()), reading)
        notices += base.notices
        data = _laid_over({key: each for key, each in roster_to_data(base).items() if key not in _OWN_KEYS}, data)
    units: dict[str, UnitType] = {}
    entries = validation.checked(Table, data.pop("unit", {}), "unit")
    if not 1 <= len(entries) <= MAX_TYPES:
        raise SandboxError(f"a roster has 1 to {MAX_TYPES} unit types, each under [unit.NAME], not {len(entries)}")
    for unit_name, entry in entries.items():
        with within(f"unit.{unit_name}"):
            if unit_name.casefold() in units or not unit_name.strip():
                raise SandboxError("give each unit type a name of its own; letter case does not count")
            units[unit_name.casefold()] = _unit(unit_name, entry, folder)
    if wide := {key: unit for key, unit in units.items() if unit.speed > 0 and unit.radius > MAX_RADIUS}:
        units |= {key: replace(unit, radius=MAX_RADIUS) for key, unit in wide.items()}
        listed = ", ".join(unit.name for unit in wide.values())
        notices.append(f"The radius of {listed} is held to {MAX_RADIUS}, to fit through a gap of one cell")
    given = {"units": tuple(units.values()), "source": None, "notices": tuple(notices)}
    roster = validation.to_record(Roster, {"name": name} | data, **given)
    if roster.targeting.casefold() not in TARGETING:
        raise unknown("targeting", roster.targeting, TARGETING)
    _check_spellings(roster)
    return replace(roster, damage=_damage_table(roster), targeting=roster.targeting.casefold())


def _laid_over(base: Table, changes: Table) -> Table:
    """Tables merge key by key. Anything else, a unit's list of attacks included, is replaced whole."""
    merged, spellings = dict(base), {key.casefold(): key for key in base}
    for written, value in changes.items():
        key = spellings.get(str(written).casefold(), written)
        merges = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _laid_over(base[key], value) if merges else value
    return merged


def _unit(name: str, entry: object, folder: Path | None) -> UnitType:
    table = validation.known_keys(entry, [*validation.field_names(UnitType, "name", "attacks"), "attack"])
    attacks = tuple(_attack(attack) for attack in validation.to_records(Weapon, table, "attack", f"unit.{name}."))
    unit = validation.to_record(UnitType, {"armor_type": DEFAULT_ARMOR_TYPE} | table, name=name, attacks=attacks)
    if unit.radius > MAX_BUILDING_RADIUS:
        raise SandboxError(f"radius is in cells, and should be at most {MAX_BUILDING_RADIUS:g}, not {unit.radius:g}")
    for key in ("speed", "run_speed"):
        if (speed := getattr(unit, key)) > MAX_SPEED:
            raise SandboxError(f"{key} is in cells a second, and should be at most {MAX_SPEED:g}, not {speed:g}")
    sprite = _sprite(unit.sprite, folder) if unit.sprite and folder else unit.sprite
    return replace(unit, armor_type=unit.armor_type.casefold(), sprite=sprite)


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
    if attack.min_range > attack.range:
        raise SandboxError(f"attack: min_range is {attack.min_range:g}, which is beyond its range of {attack.range:g}")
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


def _check_spellings(roster: Roster) -> None:
    attacks = [attack for unit in roster for attack in unit.attacks]
    with within("attack.bonus"):
        bonuses = {tag for attack in attacks for tag in attack.bonus}
        _refuse_misspelt("tag", bonuses, {tag for unit in roster for tag in unit.tags})
    tables = {unit.name: unit.armor for unit in roster if isinstance(unit.armor, Mapping)}
    for name, armor in tables.items():
        with within(f"unit.{name}: armor"):
            _refuse_misspelt("attack type", armor, {attack.type for attack in attacks})
    # One attack's slip leaves the right spelling in use by the others, and would go through all armor.
    named = sorted({kind for armor in tables.values() for kind in armor})
    for kind in sorted({attack.type for attack in attacks} - set(named)):
        if close := get_close_matches(normalize("NFKC", kind), named, 1, validation.MISSPELLING_LIKENESS):
            raise SandboxError(
                f"no armor names the attack type '{kind}'; spell it '{close[0]}', or give a unit armor of 0 against it"
            )


def _refuse_misspelt(what: str, written: Collection[str], used: set[str]) -> None:
    """A table may name what no unit has. A name that is nearly one that it leaves out would silently not count."""
    for name in sorted(set(written) - used):
        if close := get_close_matches(name, sorted(used - set(written)), 1, validation.MISSPELLING_LIKENESS):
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
