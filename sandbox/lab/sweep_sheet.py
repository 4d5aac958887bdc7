"""A sweep's rows: making them from results, and reading them back, also after a spreadsheet has saved them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sandbox.content.scenario import Scenario
from sandbox.lab.changes import typed
from sandbox.lab.running import Result
from sandbox.lab.spreadsheet import cell
from sandbox.lab.sweep_plan import Condition, Plan, column_of
from sandbox.tactics.errors import SandboxError

Row = dict[str, Any]
OTHER_SWEEP = "choose another name for this sweep's rows"
_HASH = re.compile("[0-9a-f]{16}")


class Sheet:
    """Game n is the nth of `slots`, counting from 1."""

    def __init__(self, scenario: Scenario, plan: Plan, seeds: range) -> None:
        self.slots: list[tuple[Condition, int]] = [(each, seed) for seed in seeds for each in plan.conditions]
        teams = sorted({group.team for group in scenario.groups})
        names = ("survivors", "hp", "score") if scenario.flags else ("survivors", "hp")
        self._tallies = {f"{name}_{team}": (name, team) for name in names for team in teams}
        self._heads = ["game", *map(column_of, plan.vary), "seed"]
        self.columns = [*self._heads, "seconds", "winner", "reason", *self._tallies, "state_hash"]

    def _head(self, game: int) -> list[Any]:
        condition, seed = self.slots[game - 1]
        return [game, *(typed(value) for _, value in condition), seed]

    def row(self, game: int, result: Result) -> Row:
        tallies = [getattr(result, name).get(team, 0) for name, team in self._tallies.values()]
        cells = [*self._head(game), result.seconds, result.winner, result.reason, *tallies, result.state_hash]
        return dict(zip(self.columns, cells, strict=True))

    def finished(self, found: Sequence[Mapping[str, str]]) -> dict[int, Row]:
        """The whole rows among those read from a file, by game.

        A row that was cut short, or in which a spreadsheet has turned a number into a date, is left to be played again.
        """
        rows = {}
        for cells in found:
            game, ending = typed(cells["game"]), self._ending(cells)
            if type(game) is not int or ending is None:
                continue
            if not 1 <= game <= len(self.slots):
                raise SandboxError(f"it already holds game {game:,}; ask for more games, or {OTHER_SWEEP}")
            head = self._head(game)
            if [typed(cell(each).casefold()) for each in head] != [typed(cells[key].casefold()) for key in self._heads]:
                raise SandboxError(f"game {game} has other settings or another seed; {OTHER_SWEEP}")
            rows[game] = dict(zip(self.columns, [*head, *ending], strict=True))
        return dict(sorted(rows.items()))

    def _ending(self, cells: Mapping[str, str]) -> list[Any] | None:
        if not _HASH.fullmatch(state_hash := cells["state_hash"].casefold()):
            return None
        try:
            winner = int(cells["winner"]) if cells["winner"] else None
            tallies = [(float if name == "hp" else int)(cells[key]) for key, (name, _) in self._tallies.items()]
            return [float(cells["seconds"]), winner, cells["reason"], *tallies, state_hash]
        except ValueError:
            return None

    def holds_more(self, columns: Sequence[str], found: Sequence[Mapping[str, str]]) -> bool:
        """Whether a file has columns or lines that its user has added."""
        added = set(columns) - set(self.columns)
        return any(not cells["game"].isdecimal() or any(cells[key] for key in added) for cells in found)


def by_condition(rows: Sequence[Mapping[str, Any]]) -> list[list[Mapping[str, Any]]]:
    """The rows of each combination of settings."""
    keys, groups = varied(rows), dict[tuple[str, ...], list[Mapping[str, Any]]]()
    for row in rows:
        groups.setdefault(tuple(cell(row[key]) for key in keys), []).append(row)
    return list(groups.values())


def varied(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns that hold settings."""
    columns = list(rows[0])
    return columns[1 : columns.index("seed")]


def are_alike(rows: Sequence[Mapping[str, Any]]) -> bool:
    """Whether there are several games, and all ended the same: at one time, with the same winner, survivors and HP.

    The state hash does not count, since it differs as soon as a unit stands a hair to one side.
    """
    columns = list(rows[0])
    results = columns[columns.index("seed") + 1 : -1]
    return len(rows) > 1 and all(row[key] == rows[0][key] for row in rows for key in results)
