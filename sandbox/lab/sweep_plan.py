"""What a sweep plays. It is saved beside the rows, so that they can be resumed and opened with no other file."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, product
from pathlib import Path
from typing import Self

from sandbox.advisers.commanders import make_commander
from sandbox.content import validation
from sandbox.content.documents import Document
from sandbox.content.files import within
from sandbox.content.scenario import Scenario
from sandbox.content.scenario_file import scenario_from_data, scenario_to_data
from sandbox.lab import carried_models
from sandbox.lab.changes import changed, typed
from sandbox.lab.running import Result, play
from sandbox.lab.spreadsheet import cell, read_rows
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import ticks_in
from sandbox.world.replay import Replay, Seed

DOCUMENT = Document("sweep", 1)
MAX_CONDITIONS = 10_000
Condition = tuple[tuple[str, str], ...]
"""A value for each key."""


@dataclass(frozen=True)
class Plan:
    scenario: str
    """With the models that it names. As JSON text, which is quick to send to a worker and to recognise there."""
    vary: Mapping[str, tuple[str, ...]]

    @classmethod
    def of(cls, scenario: Scenario, vary: Mapping[str, Iterable[object]]) -> Self:
        values = {key.casefold(): tuple(map(str, each)) for key, each in vary.items()}
        for key, each in values.items():
            if not each or len({value.casefold() for value in each}) < len(each):
                raise SandboxError(f"give {key} one or more values, each once")
        if (count := math.prod(map(len, values.values()))) > MAX_CONDITIONS:
            raise SandboxError(f"that is {count:,} combinations of settings; the limit is {MAX_CONDITIONS:,}")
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

    @cached_property
    def conditions(self) -> list[Condition]:
        return [tuple(zip(self.vary, values, strict=True)) for values in product(*self.vary.values())]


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
    return changed(parsed, {key: paths.get(value, value) for key, value in condition})


def play_under(scenario: str, condition: Condition, seed: int) -> Result:
    return play(scenario_under(scenario, condition), seed)


def load_row(path: Path, number: int | None = None) -> Replay:
    """The game with this `game` number, or else the first row's. The rows may have been sorted or filtered."""
    with within(path):
        columns, found = read_rows(path)
        if not plan_path(path).exists():
            raise SandboxError(f"a sweep's rows open only with its {plan_path(path).name} beside them")
    plan = Plan.beside(path)
    with within(path):
        for column in ("game", *map(column_of, plan.vary), "seed", "seconds", "state_hash"):
            if column not in columns:
                raise SandboxError(f"the first line must name the columns, with commas between; it lacks '{column}'")
        rows = {typed(row["game"]): row for row in found}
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
            scenario = replace(scenario_under(plan.scenario, condition), hint=hint)
            for spec in scenario.commanders:  # A row has no orders to repeat in their place.
                make_commander(spec, scenario, seed)
        except SandboxError as error:
            raise SandboxError(f"{error}. If the sweep had a --plugin, give it here too") from None
        ticks = ticks_in(min(seconds, scenario.seconds))
        return Replay(scenario, seed, ticks, row["state_hash"].casefold(), [], {})
