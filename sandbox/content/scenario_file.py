"""Scenarios to and from TOML, or to and from one self-contained piece of plain data."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from sandbox.content import shipped, validation
from sandbox.content.files import read_text, save_atomically, within
from sandbox.content.formats import text
from sandbox.content.map_file import load_map
from sandbox.content.markers import marked_groups
from sandbox.content.roster import Roster
from sandbox.content.roster_file import ROSTER_KEYS, load_roster, roster_from_data, roster_to_data
from sandbox.content.scenario import CommanderSpec, Flag, Group, Rules, Scenario, ScriptedOrder, Victory
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.settings import Settings
from sandbox.content.terrain import Cell, Terrain, check_size
from sandbox.content.validation import Table
from sandbox.tactics.errors import SandboxError

FORMAT = 2
DEFAULT_ROSTER = "glest"
_SCALARS = {"title": str, "hint": str, "notes": str, "seconds": validation.Amount}
_SECTIONS = {"rules": Rules, "victory": Victory}
_LISTS = {"group": Group, "order": ScriptedOrder, "flag": Flag, "commander": CommanderSpec}
_GROUNDS = ("map", "terrain", "size")
_OTHER_KEYS = ("blocked", "objects", "roster", "settings")
_SPREAD_CELL = re.compile(r"\[\n +(\d+),\n +(\d+),\n *\]")
"""An [x, y] as tomli-w writes it, over four lines."""


def load_scenario(name: str | Path | Mapping[str, Any]) -> Scenario:
    """A shipped scenario, a scenario file, or a dict with a file's keys, whose map and roster may be loaded ones."""
    if isinstance(name, Mapping):
        return scenario_from_data(validation.given_table(name), Path())
    path = shipped.resolve(name, "scenario")
    with within(path):
        return replace(scenario_from_toml(read_text(path), path.parent), source=path)


def scenario_from_toml(source: str, folder: Path = Path()) -> Scenario:
    return scenario_from_data(validation.parse_toml(source), folder)


def scenario_from_data(data: Table, folder: Path | None = None) -> Scenario:
    """Paths in the data start at `folder`."""
    data = dict(validation.checked(Table, data))
    validation.check_format(data, FORMAT)
    if ROSTER_KEYS & data.keys():
        raise SandboxError('this is a roster, not a scenario; name it in a scenario with roster = "FILE"')
    if list(data) == ["settings"]:
        raise SandboxError("these are settings, not a scenario; drop the file on the window, or paste it into one")
    data = validation.known_keys(data, [*_SCALARS, *_SECTIONS, *_LISTS, *_GROUNDS, *_OTHER_KEYS])
    parts = {key: validation.checked(kind, data[key], key) for key, kind in _SCALARS.items() if key in data}
    for key, section in _SECTIONS.items():
        if key in data:
            with within(key):
                parts[key] = validation.to_record(section, data[key])
    with within("settings"):
        parts["settings"] = Settings().changed(validation.checked(Table, data.get("settings", {})))
    data["group"] = [_named(entry, label) for label, entry in validation.listed(data, "group")]
    for key, entry_kind in _LISTS.items():
        parts[f"{key}s"] = validation.to_records(entry_kind, data, key)
    with within("roster"):
        roster = _roster(data.get("roster", DEFAULT_ROSTER), folder)
    terrain = _terrain(data, folder or Path())
    if validation.checked(bool, data.get("objects", True), "objects"):
        parts["groups"] += marked_groups(terrain, roster)
    return checked_scenario(Scenario(terrain, roster, **parts))


def _named(group: Table, label: str) -> Table:
    return group if "name" in map(str.casefold, group) else {"name": label} | group


def _roster(value: object, folder: Path | None) -> Roster:
    if isinstance(value, Roster):
        return value
    if isinstance(value, dict):
        return roster_from_data(value, folder)
    return load_roster(shipped.resolve(validation.checked(str, value), "roster", beside=folder or Path()))


def _terrain(data: Table, folder: Path) -> Terrain:
    given = [key for key in _GROUNDS if key in data]
    if len(given) != 1:
        raise SandboxError('give exactly one of map = "FILE", terrain = """ROWS""" and size = [WIDTH, HEIGHT]')
    blocked = validation.checked(str, data.get("blocked", ""), "blocked")
    if blocked and "map" not in data:
        raise SandboxError("blocked goes with a Tiled map; leave it out")
    if isinstance(ready := data[given[0]], Terrain) and not blocked:
        return ready
    value = validation.checked(Cell if "size" in data else str, data[given[0]], given[0])
    with within(given[0]):
        if "map" in data:
            return load_map(shipped.resolve(value, "map", beside=folder), blocked)
        if "terrain" in data:
            return text.parse(value)
        check_size(*value)
        return Terrain(np.zeros(value[::-1], np.uint8))


def scenario_to_data(scenario: Scenario, defaults: bool = True) -> Table:
    """Plain data, fit for JSON, that needs no other file. With `defaults` it outlives a change of any default."""
    data: Table = {"format": FORMAT}
    data |= validation.to_table(scenario, *validation.field_names(Scenario, *_SCALARS), defaults=defaults)
    data["roster"] = roster_to_data(scenario.roster, defaults)
    data["terrain"] = text.to_text(scenario.terrain)
    for key in ("settings", *_SECTIONS):
        if (section := getattr(scenario, key)) and (table := validation.to_table(section, defaults=defaults)):
            data[key] = table
    for key in _LISTS:
        if entries := getattr(scenario, f"{key}s"):
            data[key] = [validation.to_table(entry, defaults=defaults) for entry in entries]
    return data


def scenario_to_toml(scenario: Scenario, folder: Path | None = None) -> str:
    """The text of a file in `folder`. A map or roster is named if its own file still matches it, and else inline."""
    data = scenario_to_data(scenario, defaults=False)
    terrain, roster = scenario.terrain, scenario.roster
    if folder is not None and roster.source and _roster_is_unchanged(roster, roster.source):
        data["roster"] = _reference(roster.source, folder)
    if folder is not None and terrain.source and _terrain_is_unchanged(terrain, terrain.source):
        del data["terrain"]
        data["map"] = _reference(terrain.source, folder)
        if terrain.blocked_rule:
            data["blocked"] = terrain.blocked_rule
        if terrain.markers:
            data["objects"] = False  # those that are units are among the groups already
    words = {key: data.pop(key) for key, value in list(data.items()) if not isinstance(value, dict | list)}
    top = "".join(tomli_w.dumps({key: value}, multiline_strings="\r" not in str(value)) for key, value in words.items())
    return top + "\n" + _SPREAD_CELL.sub(r"[\1, \2]", tomli_w.dumps(data))


def _roster_is_unchanged(roster: Roster, source: Path) -> bool:
    try:
        return load_roster(source) == roster
    except SandboxError:
        return False


def _terrain_is_unchanged(terrain: Terrain, source: Path) -> bool:
    try:
        return text.to_text(load_map(source, terrain.blocked_rule)) == text.to_text(terrain)
    except SandboxError:
        return False


def _reference(path: Path, folder: Path) -> str:
    if shipped.is_shipped(path) and not (folder / path.stem).is_file():
        return path.stem
    folder = folder.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def save_scenario(scenario: Scenario, path: Path) -> None:
    """Write a scenario file. It must load again, and may not replace its own roster or anything shipped."""
    with within(f"cannot save {path}"):
        if path.suffix.lower() != ".toml":
            raise SandboxError("scenarios are saved as TOML; end the name with .toml")
        if shipped.is_shipped(path) or path.resolve() == scenario.roster.source:
            raise SandboxError("that would change the roster or the shipped files; choose another name or folder")
        source = scenario_to_toml(checked_scenario(scenario), path.parent)
    save_atomically(path, source)
