"""The keys of `--set` and `--vary`, and what each changes in a scenario.

sew, falloff, ...               the scenario's [settings]
seconds                         its time limit
rules.KEY                       its [rules]
unit.NAME.KEY                   a figure of a unit type in its roster
group.NAME.SETTING              one group's flock setting
group.NAME.units.TYPE           how many of a type the group has
commander.TEAM.kind             a team's commander, or none
commander.TEAM.SETTING          a setting of that commander
"""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sandbox.advisers.commanders import make_commander, train_for
from sandbox.content import validation
from sandbox.content.files import within
from sandbox.content.roster_changes import changed_roster, is_roster_key
from sandbox.content.scenario import CommanderSpec, Rules, Scenario, Team
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.scenario_file import scenario_to_data
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.progress import Watcher, unwatched

NO_COMMANDER = "none"


def changed(scenario: Scenario, changes: Mapping[str, object], watch: Watcher = unwatched) -> Scenario:
    """A checked copy of a scenario. Values may be text, as typed on a command line."""
    return with_commanders_ready(edited(scenario, changes), watch) if changes else scenario


def with_commanders_ready(scenario: Scenario, watch: Watcher) -> Scenario:
    """Check each commander's settings, and train any model that it lacks. `watch` hears of the training."""
    for spec in scenario.commanders:
        with within(f"commander {spec.team}"):
            train_for(replace(scenario, commanders=(spec,)), watch)
            commander = make_commander(spec, scenario, 0)
            if not (hasattr(commander, "team") and callable(getattr(commander, "decide", None))):
                raise SandboxError(f"'{spec.kind}' must make an object with a `team` and a method `decide(world)`")
    return scenario


def edited(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    """The quick part of `changed`, which checks everything but the commanders' settings."""
    if not changes:
        return scenario
    if figures := {key: value for key, value in changes.items() if is_roster_key(key)}:
        scenario = replace(scenario, roster=changed_roster(scenario.roster, figures))
    # A new kind of commander starts with its own defaults, so it must come before its settings.
    for key in sorted(
        (key for key in changes if key not in figures), key=lambda key: not key.casefold().endswith(".kind")
    ):
        section, dot, rest = key.casefold().partition(".")
        value = typed(changes[key])
        if dot and section not in _SECTIONS:
            raise unknown("section", section, [*_SECTIONS, "unit"])
        if dot:
            with within(key):
                scenario = _SECTIONS[section](scenario, rest, value)
        elif section == "seconds":
            scenario = replace(scenario, seconds=validation.checked(validation.Amount, value, section))
        else:
            scenario = replace(scenario, settings=scenario.settings.changed({key: value}))
    return checked_scenario(scenario)


def differences(one: Scenario, other: Scenario) -> list[str]:
    """The keys of a scenario file in which two scenarios differ, leaving out texts and pictures."""
    first, second = _as_played(one), _as_played(other)
    return [key for key in first | second if first.get(key) != second.get(key)]


def _as_played(scenario: Scenario) -> validation.Table:
    # A sprite is a path, which is not the same on two machines.
    roster = replace(scenario.roster, name="", units=tuple(replace(unit, sprite="") for unit in scenario.roster))
    data = scenario_to_data(replace(scenario, roster=roster, title="", hint="", notes=""))
    return data | {"roster": (data["roster"], roster.names)}  # The order of the types counts, too.


def typed(value: object) -> Any:
    """Text as the number or switch that it would be in a scenario file, if it is one."""
    if not isinstance(value, str):
        return value.item() if isinstance(value, np.generic) else value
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
