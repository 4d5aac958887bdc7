"""What a sweep plays. It is saved beside the rows, so that they can be resumed and opened with no other file."""

import json
import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from pathlib import Path
from typing import Self

from sandbox.content import validation
from sandbox.content.documents import Document
from sandbox.content.files import within
from sandbox.content.scenario import Scenario
from sandbox.content.scenario_file import scenario_from_data, scenario_to_data
from sandbox.lab import carried_models
from sandbox.lab.changes import differences, edited, typed, with_commanders_ready
from sandbox.lab.running import Result, play
from sandbox.lab.spreadsheet import cell, read_rows
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.world.game import ticks_in
from sandbox.world.replay import Replay, Seed

DOCUMENT = Document("sweep", 2)
MAX_CONDITIONS = 10_000
Condition = tuple[tuple[str, str], ...]
"""A value for each key."""


@dataclass(frozen=True)
class Plan:
    scenario: str
    """With the models that it names. As JSON text, which is quick to send to a worker and to recognise there."""
    vary: Mapping[str, tuple[str, ...]]

    @classmethod
    def of(cls, scenario: Scenario, vary: Mapping[str, object]) -> Self:
        values = checked_values(vary)
        models = carried_models.packed(scenario, chain(*values.values()))
        return cls(json.dumps({"scenario": scenario_to_data(scenario), "models": models}), values)

    @classmethod
    def beside(cls, rows: Path) -> Self:
        with within(path := plan_path(rows)):
            data = DOCUMENT.load(path)
            vary = validation.checked(dict[str, tuple[str, ...]], data.get("vary"), "vary")
            models = validation.checked(dict[str, str], data.get("models", {}), "models")
            return cls(json.dumps({"scenario": data.get("scenario"), "models": models}), vary)

    def save_beside(self, rows: Path) -> None:
        DOCUMENT.save(plan_path(rows), {"vary": self.vary} | json.loads(self.scenario))

    def plays_like(self, other: Self) -> bool:
        """Scenarios are compared as they are read, since an earlier release wrote the same one with fewer keys."""
        (mine, my_models), (theirs, their_models) = _parsed(self.scenario), _parsed(other.scenario)
        return (self.vary, my_models) == (other.vary, their_models) and not differences(mine, theirs)

    @cached_property
    def conditions(self) -> list[Condition]:
        return conditions_of(self.vary)


def checked_values(vary: object) -> dict[str, tuple[str, ...]]:
    """Each key's values, as text."""
    values: dict[str, tuple[str, ...]] = {}
    for key, given in check.mapping("vary", vary).items():
        each = tuple(map(str, islice(_listed(f"vary[{key!r}]", given), MAX_CONDITIONS + 1)))
        if key.casefold() in values or not each or len({value.casefold() for value in each}) < len(each):
            raise SandboxError(f"give {key} one or more values, each once")
        values[key.casefold()] = each
    if math.prod(map(len, values.values())) > MAX_CONDITIONS:
        raise SandboxError(f"that is too many combinations of settings; the limit is {MAX_CONDITIONS:,}")
    return values


def conditions_of(vary: Mapping[str, tuple[str, ...]]) -> list[Condition]:
    return [tuple(zip(vary, values, strict=True)) for values in product(*vary.values())]


def _listed(name: str, given: object) -> Iterable[object]:
    """A set has no order that would be the same when the sweep is resumed, so it is sorted."""
    if isinstance(given, range):
        return given
    return sorted(given, key=str) if isinstance(given, Set) else check.several(name, given)


def plan_path(rows: Path) -> Path:
    return rows.with_suffix(".sweep.json")


def is_sweep(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def column_of(key: str) -> str:
    """A row's own `seconds` is how long its game took."""
    return "time_limit" if key == "seconds" else key


def label(condition: Condition) -> str:
    return ", ".join(f"{key}={value}" for key, value in condition)


@lru_cache(maxsize=2)
def _parsed(scenario: str) -> tuple[Scenario, dict[str, str]]:
    data = json.loads(scenario)
    paths = carried_models.unpacked(data["models"])
    return carried_models.using(scenario_from_data(data["scenario"]), paths), paths


@lru_cache(maxsize=256)
def scenario_under(scenario: str, condition: Condition) -> Scenario:
    parsed, paths = _parsed(scenario)
    return edited(parsed, {key: paths.get(value, value) for key, value in condition})


def play_under(scenario: str, condition: Condition, seed: int) -> Result:
    return play(scenario_under(scenario, condition), seed)


def load_row(path: Path, number: int | None = None, watch: Watcher = unwatched) -> Replay:
    """The game with this `game` number, or else the first row's. The rows may have been sorted or filtered."""
    with within(path):
        columns, found = read_rows(path)
        if not plan_path(path).exists():
            raise SandboxError(f"a sweep's rows open only with its {plan_path(path).name} beside them")
    plan = Plan.beside(path)
    with within(path):
        for column in ("game", *map(column_of, plan.vary), "seed", "seconds", "state_hash"):
            if column not in columns:
                raise SandboxError(f"a line must name the sweep's columns, and there is no column '{column}'")
        rows = {typed(row["game"]): row for row in found if row["game"].isdecimal() and row["seed"]}
        wanted = next(iter(rows), 1) if number is None else number
        if wanted not in rows:
            raise SandboxError(f"there is no game {wanted}; give the number in a row's first column")
    row = rows[wanted]
    with within(f"{path}: game {wanted}"):
        # A spreadsheet may have respelt a value, and ours marks text that looks like a formula.
        written = {cell(value): value for values in plan.vary.values() for value in values}
        condition = tuple((key, written.get(text, text)) for key in plan.vary for text in [row[column_of(key)]])
        hint = f"Game {wanted} of {path.name}: {label(condition)}".removesuffix(": ")
        seed = validation.checked(Seed, typed(row["seed"]), "seed")
        seconds = validation.checked(validation.Amount, typed(row["seconds"]), "seconds")
        try:
            # The commanders must be there, since a row has no orders to repeat in their place.
            scenario = with_commanders_ready(replace(scenario_under(plan.scenario, condition), hint=hint), watch)
        except SandboxError as error:
            raise SandboxError(f"{error} (if the sweep had a --plugin, give it here too)") from None
        ticks = ticks_in(min(seconds, scenario.seconds))
        return Replay(scenario, seed, ticks, row["state_hash"].casefold(), [], {})
