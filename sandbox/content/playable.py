"""Opening any scenario or map as something to play."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sandbox.content import shipped
from sandbox.content.files import within
from sandbox.content.map_file import load_map
from sandbox.content.markers import marked_groups
from sandbox.content.roster import Roster
from sandbox.content.roster_file import is_roster_sheet, load_roster
from sandbox.content.scenario import NEW_RULES, Scenario
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.scenario_file import DEFAULT_ROSTER, load_scenario
from sandbox.content.skirmish import skirmish
from sandbox.content.terrain import Terrain
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError

Playable = Scenario | str | Path | Mapping[str, Any]
_FIRST_MAP = "three_crossings"


def opened(scenario: Playable) -> Scenario:
    """The `scenario` argument of a public function."""
    if isinstance(scenario, Scenario):
        return scenario
    if isinstance(scenario, Mapping):
        return load_scenario(scenario)
    if not isinstance(scenario, str | os.PathLike):
        raise check.refusal("scenario", "a name, a path, a dict or a scenario from load_scenario", scenario)
    return open_scenario(check.path("scenario", scenario))


def open_scenario(name: str | Path, blocked: str = "") -> Scenario:
    """A scenario or a map, by path or shipped name. A bare map gets two armies and some towers.

    So does a roster's spreadsheet, on the first scenario's map.
    """
    path = shipped.resolve(name, "scenario", "map")
    if is_roster_sheet(path):
        return populated(load_map(_FIRST_MAP, blocked), load_roster(path))
    if path.suffix.lower() != ".toml":
        return populated(load_map(path, blocked), load_roster(DEFAULT_ROSTER))
    if blocked:
        raise SandboxError(f'{path}: a scenario has its own rule; write blocked = "{blocked}" in it')
    return load_scenario(path)


def populated(terrain: Terrain, roster: Roster) -> Scenario:
    """A game on a map: with the units that its objects name or, if there are none, with a skirmish."""
    with within(terrain.source or "the map"):
        if groups := marked_groups(terrain, roster):
            return checked_scenario(Scenario(terrain, roster, terrain.name, groups=groups, rules=NEW_RULES))
    return skirmish(terrain, roster)


def refitted(scenario: Scenario, terrain: Terrain, roster: Roster, new_armies: bool = False) -> Scenario:
    """The scenario on other terrain or with another roster. Its armies stay if the roster has their unit types."""
    known = {name.casefold() for name in roster.names}
    if new_armies or any(name.casefold() not in known for group in scenario.groups for name in group.units):
        rules = replace(NEW_RULES, terrain_effects=scenario.rules.terrain_effects)
        fresh = populated(terrain, roster)
        settings = fresh.settings.changed({"judgement": scenario.settings.judgement})
        return replace(fresh, title=scenario.title, source=scenario.source, rules=rules, settings=settings)
    return checked_scenario(replace(scenario, terrain=terrain, roster=roster))
