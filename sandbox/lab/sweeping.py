"""Sweeps: every combination of some settings, over many seeds, with a row for each game."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sandbox.content.files import save_atomically, within
from sandbox.content.scenario import Scenario
from sandbox.lab.batch import Watcher, each_result, unwatched
from sandbox.lab.changes import typed
from sandbox.lab.running import Result, prepared, seeds_from
from sandbox.lab.spreadsheet import cell, read_rows, to_lines
from sandbox.lab.sweep_plan import Condition, Plan, column_of, is_sweep, plan_path, play_under, scenario_under
from sandbox.tactics.errors import SandboxError

Row = dict[str, Any]
_HASH_LENGTH = 16
_MAX_CHECKS = 8
_START_AFRESH = "delete it or choose another name"
_CLUSTER_DIFFERS = (
    "Game %d plays out differently on this machine than on the cluster, which has another version of rts-sandbox, "
    "other counter-group models or another kind of processor."
)


def sweep(
    scenario: Scenario | str | Path,
    vary: Mapping[str, Iterable[object]],
    *,
    games: int,
    seed: int = 0,
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    watch: Watcher = unwatched,
) -> list[Row]:
    """Play `games` seeds under each combination of `vary`, whose keys are those of `--set`.

    Rows come seed by seed. With `output`, each is written as it comes, and those already there are not played again.
    """
    ready, seeds = prepared(scenario), seeds_from(seed, games)
    plan, path = Plan.of(ready, vary), Path(output) if output else None
    seeds_from(seed, games * len(plan.conditions))
    for condition in plan.conditions:
        scenario_under(plan.scenario, condition)
    slots = [(condition, each) for each in seeds for condition in plan.conditions]
    sheet = _Sheet(ready, plan, slots, scheduler)
    rows = sheet.resume(path) if path else []
    calls = [(plan.scenario, *slot) for slot in slots[len(rows) :]]
    text = f"Playing games {len(rows) + 1:,} to {len(slots):,}"
    with path.open("a", encoding="utf-8", newline="") if path else nullcontext() as file:
        for result in each_result(play_under, calls, jobs, watch, text, scheduler) if calls else ():
            rows.append(sheet.row(len(rows), result))
            if file:
                file.write(to_lines([rows[-1].values()]))
                file.flush()
    if scheduler and (game := sheet.first_to_differ(rows)):
        logging.getLogger(__name__).warning(_CLUSTER_DIFFERS, game)
    return rows


class _Sheet:
    """The rows of a sweep. They are written in order, so a file always holds the first so many."""

    def __init__(
        self, scenario: Scenario, plan: Plan, slots: list[tuple[Condition, int]], scheduler: str | None
    ) -> None:
        self.plan, self.slots, self.scheduler = plan, slots, scheduler
        teams = sorted({group.team for group in scenario.groups})
        self.tallies = [
            (name, team) for name in ("survivors", "hp", "score")[: 2 + bool(scenario.flags)] for team in teams
        ]
        self.columns = ["game", *map(column_of, plan.vary), "seed", "seconds", "winner", "reason"]
        self.columns += [*(f"{name}_{team}" for name, team in self.tallies), "state_hash"]

    def _head(self, index: int) -> list[Any]:
        condition, seed = self.slots[index]
        return [index + 1, *(typed(value) for _, value in condition), seed]

    def row(self, index: int, result: Result) -> Row:
        tallies = [getattr(result, name).get(team, 0) for name, team in self.tallies]
        cells = [*self._head(index), result.seconds, result.winner, result.reason, *tallies, result.state_hash]
        return dict(zip(self.columns, cells, strict=True))

    def resume(self, path: Path) -> list[Row]:
        """The finished rows of a file, which is left ready for the rest."""
        with within(path):
            if not is_sweep(path):
                raise SandboxError("rows are written as CSV; end the name with .csv")
            if not path.parent.is_dir():
                raise SandboxError(f"there is no folder {path.parent}")
            rows = self._finished(path) if path.exists() and path.stat().st_size else []
        self.plan.save_beside(path)
        save_atomically(path, to_lines([self.columns, *(row.values() for row in rows)]))
        return rows

    def _finished(self, path: Path) -> list[Row]:
        columns, found = read_rows(path)
        if not found and plan_path(path).exists():  # An earlier sweep was stopped before its first row.
            return []
        if columns != self.columns or (plan_path(path).exists() and Plan.beside(path) != self.plan):
            raise SandboxError(f"it holds something other than this sweep; {_START_AFRESH}")
        if found and len(found[-1]["state_hash"]) < _HASH_LENGTH:  # The sweep was killed in mid-row.
            found.pop()
        if len(found) > len(self.slots):
            raise SandboxError(f"it already holds {len(found):,} rows; ask for more games, {_START_AFRESH}")
        rows = []
        for index, cells in enumerate(found):
            head, texts = self._head(index), list(cells.values())
            if [typed(cell(value)) for value in head] != [typed(text) for text in texts[: len(head)]]:
                raise SandboxError(f"row {index + 1} has other settings or another seed; {_START_AFRESH}")
            rest = [typed(text) if text else None for text in texts[len(head) : -1]]
            rows.append(dict(zip(self.columns, [*head, *rest, texts[-1]], strict=True)))
        if game := self.first_to_differ(rows, self.scheduler):
            raise SandboxError(f"game {game} now plays out differently, so the rows would not match; {_START_AFRESH}")
        return rows

    def first_to_differ(self, rows: list[Row], scheduler: str | None = None) -> int | None:
        """The plan cannot show a change in a plug-in or in the engine, but playing a few games again can."""
        checked = rows[: min(len(self.plan.conditions), _MAX_CHECKS)]
        calls = [(self.plan.scenario, *slot) for slot in self.slots[: len(checked)]]
        results = list(each_result(play_under, calls, 1, scheduler=scheduler)) if calls else []
        return next(
            (row["game"] for row, again in zip(checked, results, strict=True) if row["state_hash"] != again.state_hash),
            None,
        )
