"""What makes a scenario playable: names that exist, cells on the map, and room for every unit."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sandbox.content.files import within
from sandbox.content.placement import nearest_open_cell
from sandbox.content.scenario import MAX_UNITS, Group, Scenario, ScriptedOrder, Victory
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.regions import label_regions
from sandbox.tactics.settings import Value


def checked_scenario(scenario: Scenario) -> Scenario:
    """The scenario with every name spelt as where it is declared, or an error that says what is wrong."""
    names: dict[str, str] = {}
    groups, orders = [], []
    for group in scenario.groups:
        with within(f"group '{group.name}'"):
            if group.name.casefold() in names:
                raise SandboxError("two groups have this name; rename one")
            names[group.name.casefold()] = group.name
            groups.append(_group(group, scenario))
    teams = {group.name: group.team for group in groups}
    for number, order in enumerate(scenario.orders, 1):
        with within(f"order {number}"):
            orders.append(_order(order, names, scenario))
            if (target := orders[-1].attack) and teams[target] == teams[orders[-1].group]:
                raise SandboxError(f"'{orders[-1].group}' cannot attack '{target}', which is of its own team")
    for number, flag in enumerate(scenario.flags, 1):
        with within(f"flag {number}"):
            _check_cell("at", flag.at, scenario.terrain)
    with within("victory"):
        victory = scenario.victory and _victory(scenario.victory, names, scenario.terrain)
        if victory and victory.score and len({flag.team for flag in scenario.flags}) < 2:
            raise SandboxError("score counts captured flags; add a [[flag]] for each of two teams")
        if victory and (own := [name for name in victory.destroy if teams[name] == 0]):
            raise SandboxError(f"this is team 0's aim, so it cannot be to destroy its own group '{own[0]}'")
    scenario = replace(scenario, groups=tuple(groups), orders=tuple(orders), victory=victory)
    _check_room(scenario)
    return scenario


def _check_cell(key: str, cell: Cell | None, terrain: Terrain) -> None:
    if cell is not None and not terrain.contains(cell):
        corner = [terrain.width - 1, terrain.height - 1]
        raise SandboxError(f"{key} = {list(cell)} is outside the map; cells run from [0, 0] to {corner}")


def _group_name(name: str, names: Mapping[str, str]) -> str:
    if name.casefold() not in names:
        raise unknown("group", name, names.values())
    return names[name.casefold()]


def _group(group: Group, scenario: Scenario) -> Group:
    _check_cell("at", group.at, scenario.terrain)
    units: Counter[str] = Counter()
    for name, count in group.units.items():
        units[scenario.roster[name].name] += count
    if not units.total():
        raise SandboxError(f"it has no units; write, say, units = {{ {scenario.roster.names[0]} = 3 }}")
    return replace(group, units=dict(units), settings=_flock_settings(group.settings, scenario))


def _flock_settings(changes: Mapping[str, Value], scenario: Scenario) -> dict[str, Value]:
    if not changes:
        return {}
    flock = scenario.settings.for_flock().changed(changes)
    return {name.casefold(): getattr(flock, name.casefold()) for name in changes}


def _order(order: ScriptedOrder, names: Mapping[str, str], scenario: Scenario) -> ScriptedOrder:
    if (order.to is None) == (order.attack is None):
        raise SandboxError('give exactly one of to = [X, Y] and attack = "GROUP"')
    _check_cell("to", order.to, scenario.terrain)
    attack = None if order.attack is None else _group_name(order.attack, names)
    settings = _flock_settings(order.settings, scenario)
    return replace(order, group=_group_name(order.group, names), attack=attack, settings=settings)


def _victory(victory: Victory, names: Mapping[str, str], terrain: Terrain) -> Victory:
    if (victory.reach is not None) + bool(victory.destroy) + bool(victory.score) + victory.hold != 1:
        raise SandboxError(
            'give exactly one of reach = [X, Y], destroy = ["GROUP", ...], hold = true and score = N, from 1'
        )
    _check_cell("reach", victory.reach, terrain)
    return replace(victory, destroy=tuple(_group_name(name, names) for name in victory.destroy))


def _check_room(scenario: Scenario) -> None:
    terrain = scenario.terrain
    total = sum(sum(group.units.values()) for group in scenario.groups)
    if total > MAX_UNITS:
        raise SandboxError(f"the groups have {total:,} units; the limit is {MAX_UNITS:,}")
    if not total:
        return
    labels = label_regions(terrain.passable)
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    free, free_air = sizes.copy(), labels.size
    flying = {unit.name for unit in scenario.roster.units if unit.flying}
    for group in scenario.groups:
        fliers = sum(count for name, count in group.units.items() if name in flying)
        walkers = sum(group.units.values()) - fliers
        x, y = nearest_open_cell(terrain.passable, group.at) or group.at
        region = labels[y, x]
        # By the time a later group appears, the first ones may have left.
        room, air = (sizes[region], labels.size) if group.time else (free[region], free_air)
        if walkers > room or fliers > air:
            count, cells = (walkers, room) if walkers > room else (fliers, air)
            raise SandboxError(
                f"group '{group.name}': no room for {count} units at {list(group.at)}, "
                f"where {cells} free cells can be reached; move the group or make it smaller"
            )
        if not group.time:
            free[region] -= walkers
            free_air -= fliers
