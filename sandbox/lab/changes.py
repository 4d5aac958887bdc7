"""The keys of `--set` and `--vary`, and what each changes in a scenario.

sew, falloff, ...               the scenario's [settings]
seconds                         its time limit
rules.KEY                       its [rules]
group.NAME.SETTING              one group's flock setting
group.NAME.units.TYPE           how many of a type the group has
commander.TEAM.kind             a team's commander, or none
commander.TEAM.SETTING          a setting of that commander
"""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sandbox.advisers.commanders import make_commander
from sandbox.content import validation
from sandbox.content.files import within
from sandbox.content.scenario import CommanderSpec, Rules, Scenario, Team
from sandbox.content.scenario_checks import checked_scenario
from sandbox.tactics.errors import SandboxError, unknown

NO_COMMANDER = "none"


def changed(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    """A checked copy of a scenario. Values may be text, as typed on a command line."""
    if not changes:
        return scenario
    # A new kind of commander starts with its own defaults, so it must come before its settings.
    for key in sorted(changes, key=lambda key: not key.casefold().endswith(".kind")):
        section, dot, rest = key.casefold().partition(".")
        value = typed(changes[key])
        if dot and section not in _SECTIONS:
            raise unknown("section", section, _SECTIONS)
        if dot:
            with within(key):
                scenario = _SECTIONS[section](scenario, rest, value)
        elif section == "seconds":
            scenario = replace(scenario, seconds=validation.checked(validation.Amount, value, section))
        else:
            scenario = replace(scenario, settings=scenario.settings.changed({key: value}))
    scenario = checked_scenario(scenario)
    for spec in scenario.commanders:
        with within(f"commander {spec.team}"):
            make_commander(spec, scenario, 0)
    return scenario


def typed(value: object) -> Any:
    """Text as the number or switch that it would be in a scenario file, if it is one."""
    if not isinstance(value, str):
        return value.item() if hasattr(value, "item") else value
    try:
        parsed = tomllib.loads(f"value = {value.casefold()}")["value"]
    except (ValueError, RecursionError):
        return value
    return parsed if isinstance(parsed, int | float) else value


def _rule(scenario: Scenario, key: str, value: Any) -> Scenario:
    return replace(scenario, rules=validation.to_record(Rules, validation.to_table(scenario.rules) | {key: value}))


def _group(scenario: Scenario, path: str, value: Any) -> Scenario:
    name, _, key = path.rpartition(".")
    if not name:
        raise SandboxError("write group.NAME.SETTING or group.NAME.units.TYPE")
    groups = {group.name.casefold(): group for group in scenario.groups}
    counted = name not in groups and name.endswith(".units")
    name = name.removesuffix(".units") if counted else name
    if name not in groups:
        raise unknown("group", name, groups)
    group = groups[name]
    if counted:
        kind = scenario.roster.units[scenario.roster.kind(key)].name
        groups[name] = replace(group, units={**group.units, kind: validation.checked(validation.Count, value)})
    else:
        groups[name] = replace(group, settings={**group.settings, key: value})
    return replace(scenario, groups=tuple(groups.values()))


def _commander(scenario: Scenario, path: str, value: Any) -> Scenario:
    number, _, key = path.partition(".")
    if not key or not number.isdecimal():
        raise SandboxError("write commander.TEAM.kind or commander.TEAM.SETTING, such as commander.1.kind")
    team, specs = validation.checked(Team, typed(number), "the team"), list(scenario.commanders)
    place = next((place for place, spec in enumerate(specs) if spec.team == team), len(specs))
    old = specs[place] if place < len(specs) else None
    if key != "kind":
        if old is None:
            raise SandboxError(f"team {team} has no commander; give it one with commander.{team}.kind")
        specs[place] = replace(old, settings={**old.settings, key: value})
    elif (kind := str(value).casefold()) == NO_COMMANDER:
        specs = [spec for spec in specs if spec.team != team]
    elif old is None or old.kind.casefold() != kind:
        specs[place : place + 1] = [CommanderSpec(team, kind)]
    return replace(scenario, commanders=tuple(specs))


_SECTIONS = {"rules": _rule, "group": _group, "commander": _commander}
