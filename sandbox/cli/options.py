"""Options and argument forms that several commands share."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import typer

from sandbox.tactics.errors import SandboxError

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")]
BlockedOption = Annotated[
    str,
    typer.Option(
        metavar="RULE",
        show_default=False,
        help="Which cells of a Tiled map are walls: layer:NAME, property:NAME, tiles:1,2,5-9, shapes or none.",
    ),
]
ScenarioArgument = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A scenario or map: a file, or a shipped name.")
]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The first game's seed; game k has N + k.")]
RosterOption = Annotated[str, typer.Option("--roster", metavar="R", help="A roster file, or a shipped roster's name.")]
JobsOption = Annotated[int | None, typer.Option(metavar="N", min=1, help="Processes to use; by default one a core.")]


def _load_plugins(paths: list[str] | None) -> list[str] | None:
    for path in paths or ():
        from sandbox.lab.plugins import load_plugin

        load_plugin(path)
    return paths


PluginOption = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="FILE.py",
        callback=_load_plugins,
        help="First run this file of yours, which registers a falloff, objective or commander.",
    ),
]
"""Declaring this option is enough: its files are loaded before the command starts."""


def print_json(result: Mapping[Any, Any]) -> None:
    """Print the one object of `--json`. It may hold numpy's numbers and arrays."""
    print(json.dumps(result, default=lambda value: value.tolist()))


def _split(item: str, form: str) -> tuple[str, str]:
    key, _, value = item.partition("=")
    if not key.strip() or not value.strip():
        raise SandboxError(f"'{item}' should be written {form}")
    return key.strip(), value.strip()


def parse_settings(items: Iterable[str] | None) -> dict[str, str]:
    """Arguments of `--set`, ready for a setting group's `changed`.

    >>> parse_settings(["sew=4", "Flocking = off"])
    {'sew': '4', 'flocking': 'off'}
    """
    return {key.casefold(): value for key, value in (_split(item, "KEY=VALUE, such as sew=8") for item in items or ())}


def parse_values(vary: Iterable[str] | None, changes: Iterable[str] | None = None) -> dict[str, list[str]]:
    """Arguments of `--vary`, after those of `--set`, which have one value each.

    >>> parse_values(["sew=4, 8"], ["flocking=off"])
    {'flocking': ['off'], 'sew': ['4', '8']}
    """
    values = {key: [value] for key, value in parse_settings(changes).items()}
    for item in vary or ():
        [(key, listed)] = parse_settings([item]).items()
        if key in values:
            raise SandboxError(f"{key} is given twice; list all its values in one --vary")
        values[key] = [value.strip() for value in listed.split(",") if value.strip()]
    return values


def parse_counts(items: Iterable[str] | None) -> dict[str, int]:
    """Arguments of the form TYPE=N. A type that is named twice is added up.

    >>> parse_counts(["archer=7", "Archer=1"])
    {'archer': 8}
    """
    from sandbox.content.scenario import MAX_UNITS

    counts: dict[str, int] = {}
    for item in items or ():
        name, count = _split(item, "TYPE=N, such as archer=7")
        if not count.isdecimal() or float(count) > MAX_UNITS:
            raise SandboxError(f"'{item}': the count must be a whole number from 0 to {MAX_UNITS}")
        counts[name.casefold()] = counts.get(name.casefold(), 0) + int(float(count))
    return counts
