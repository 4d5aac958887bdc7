"""Sweeps: every combination of some settings, over many seeds, with a row for each game."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from sandbox.content.files import read_bytes, read_text, save_atomically, within
from sandbox.content.playable import Playable, opened
from sandbox.lab.batch import checked_jobs, each_result
from sandbox.lab.changes import with_commanders_ready
from sandbox.lab.running import MAX_GAMES, seeds_from
from sandbox.lab.spreadsheet import cell, read_rows
from sandbox.lab.sweep_file import free_name, locked, writing
from sandbox.lab.sweep_plan import Plan, label, plan_path, play_under, scenario_under
from sandbox.lab.sweep_sheet import OTHER_SWEEP, Row, Sheet, are_alike, by_condition, varied
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched

_MAX_CHECKS = 8
_MAX_NAMED = 4
_CLUSTER_DIFFERS = (
    "Game %d plays out differently on this machine than on the cluster. Install the same versions of rts-sandbox and "
    "of the packages that it uses on both."
)
_LOG = logging.getLogger(__name__)


def sweep(
    scenario: Playable,
    vary: Mapping[str, object],
    *,
    games: int,
    seed: int = 0,
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    watch: Watcher = unwatched,
) -> list[Row]:
    """Play `games` seeds under each combination of `vary`, which has one value or several for any key of `--set`.

    Rows come seed by seed. With `output`, each is written as it comes, and those already there are not played again.
    """
    seeds, jobs, watch = seeds_from(seed, games), checked_jobs(jobs), check.function("watch", watch)
    path = (
        None
        if output is None or (isinstance(output, str) and not output)
        else _checked_output(check.path("output", output))
    )
    scheduler = None if scheduler is None else check.text("scheduler", scheduler)
    plan = Plan.of(ready := opened(scenario), vary)
    if (total := len(seeds) * len(plan.conditions)) > MAX_GAMES:
        raise SandboxError(f"that is {total:,} games; the limit is {MAX_GAMES:,}")
    for condition in plan.conditions:  # A mistake in the last is reported before the first trains a model.
        scenario_under(plan.scenario, condition)
    sheet, rows = Sheet(ready, plan, seeds), dict[int, Row]()
    with ExitStack() as stack:
        if path:
            stack.enter_context(locked(path))
        for condition in plan.conditions:
            with_commanders_ready(scenario_under(plan.scenario, condition), watch)
        if path and path.exists():
            rows = _resumed(path, plan, sheet, scheduler)
        append = stack.enter_context(writing(path, plan, sheet, rows)) if path else lambda row: None
        left = [game for game in range(1, total + 1) if game not in rows]
        calls, text = [sheet.slots[game - 1] for game in left], f"Playing games {len(rows) + 1:,} to {total:,}"
        results = each_result(partial(play_under, plan.scenario), calls, jobs, watch, text, scheduler)
        for index, result in enumerate(stack.enter_context(closing(results))):
            rows[left[index]] = sheet.row(left[index], result)
            append(rows[left[index]])
    if scheduler and (differing := _first_to_differ(plan, sheet, rows)):
        _LOG.warning(_CLUSTER_DIFFERS, differing)
    ordered = [rows[game] for game in sorted(rows)]
    if notice := _alike_notice(ordered):
        _LOG.warning(notice)
    return ordered


def _checked_output(path: Path) -> Path:
    with within(path):
        if path.suffix.lower() != ".csv":
            raise SandboxError("rows are written as CSV; end the name with .csv")
        if not path.parent.is_dir():
            raise SandboxError(f"there is no folder {path.parent}")
    return path


def _resumed(path: Path, plan: Plan, sheet: Sheet, scheduler: str | None) -> dict[int, Row]:
    """The finished rows of a file. If it also holds work of the user's, that is kept in a copy."""
    with within(path):
        (columns, found), lines = read_rows(path), read_text(path).strip().splitlines()
        planned = plan_path(path).exists()
        if not lines or (planned and len(lines) == 1 and not found):  # A sweep was stopped before its first row.
            return {}
        if not set(sheet.columns) <= set(columns) or (planned and not Plan.beside(path).plays_like(plan)):
            raise SandboxError(f"it holds something other than this sweep; {OTHER_SWEEP}")
        rows = sheet.finished(found)
        if game := _first_to_differ(plan, sheet, rows, scheduler):
            raise SandboxError(
                f"game {game} now plays out differently, as it would with another version, plug-in or model, so new "
                f"rows would not match these; {OTHER_SWEEP}"
            )
        if "state_hash" not in lines[0].casefold() or sheet.holds_more(columns, found):
            save_atomically(copy := free_name(path, "edited"), read_bytes(path))
            _LOG.warning("%s has columns or lines that the sweep did not write. They are kept in %s.", path, copy)
    return rows


def _first_to_differ(plan: Plan, sheet: Sheet, rows: dict[int, Row], scheduler: str | None = None) -> int | None:
    """The plan cannot show a change in a plug-in or in the engine, but playing a few games again can."""
    games = sorted(rows)[: min(len(plan.conditions), _MAX_CHECKS)]
    calls = [sheet.slots[game - 1] for game in games]
    results = list(each_result(partial(play_under, plan.scenario), calls, 1, scheduler=scheduler))
    return next(
        (game for game, again in zip(games, results, strict=True) if rows[game]["state_hash"] != again.state_hash), None
    )


def _alike_notice(rows: list[Row]) -> str:
    """Copies of one game are not samples, and would give a falsely tight interval."""
    groups = by_condition(rows)
    alike = [games for games in groups if are_alike(games)]
    if are_alike(rows):
        return f"All {len(rows):,} games ended alike, so they say no more than one game does."
    if not alike:
        return ""
    labels = [label(tuple((key, cell(games[0][key])) for key in varied(rows))) for games in alike]
    more = f"; and {len(labels) - _MAX_NAMED:,} more" if len(labels) > _MAX_NAMED else ""
    which = "each combination of settings" if len(alike) == len(groups) else "; ".join(labels[:_MAX_NAMED]) + more
    return f"With {which}, all {len(alike[0]):,} games ended alike, so they say no more than one game does."
