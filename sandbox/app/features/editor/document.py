"""A scenario being edited, with its history. A scenario is immutable, so undo is keeping the earlier ones."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from sandbox.content import shipped
from sandbox.content.placement import Mask
from sandbox.content.scenario import Flag, Group, Scenario
from sandbox.content.scenario_file import save_scenario
from sandbox.content.terrain import Cell, Terrain, Tile
from sandbox.tactics.settings import Value

MAX_HISTORY_BYTES = 256 * 2**20
Piece = Group | Flag


class Document:
    """Changes gather in `scenario` until `commit` makes them one step of undo."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = self._saved = scenario
        self._steps, self._position = [scenario], 0
        source = scenario.source
        self.path = source if source and not shipped.is_shipped(source) else None
        """Where Save writes. Never an imported map or a shipped file."""
        self.own_roster = False
        """Whether the roster was chosen in the window, and so is not the one that the scenario's file names."""

    @property
    def source(self) -> Path | None:
        """The scenario file that a reload reads."""
        return self.path or self.scenario.source

    @property
    def committed(self) -> Scenario:
        return self._steps[self._position]

    @property
    def unsaved(self) -> bool:
        return self.scenario is not self._saved

    @property
    def can_undo(self) -> bool:
        return self._position > 0 or self.scenario is not self.committed

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._steps) - 1

    def commit(self) -> None:
        if self.scenario is not self.committed:
            # A terrain holds its tiles and two masks of the same size.
            most_steps = MAX_HISTORY_BYTES // (3 * self.scenario.terrain.tiles.nbytes)
            self._steps = [*self._steps[: self._position + 1][-most_steps:], self.scenario]
            self._position = len(self._steps) - 1

    def abandon(self) -> None:
        """Drop the changes since the last commit."""
        self.scenario = self.committed

    def undo(self) -> None:
        self.commit()
        self._position -= self.can_undo
        self.abandon()

    def redo(self) -> None:
        self.commit()
        self._position += self.can_redo
        self.abandon()

    def save(self, path: Path) -> None:
        """If this fails, nothing has changed, here or on disk."""
        self.commit()
        save_scenario(self.scenario, path)
        self.path, self._saved, self.own_roster = path, self.scenario, False

    def change(self, **fields: Any) -> None:
        self.scenario = replace(self.scenario, **fields)

    def tune(self, piece: Group, settings: Mapping[str, Value]) -> None:
        tuned = replace(piece, settings={**piece.settings, **settings})
        self.change(groups=tuple(tuned if group is piece else group for group in self.scenario.groups))

    def paint(self, cells: Mask, tile: Tile) -> None:
        """A painted map is no longer its file's, so it loses that file's art."""
        terrain = self.scenario.terrain
        if (terrain.tiles[cells] != tile).any():
            tiles = np.where(cells, np.uint8(tile), terrain.tiles)
            self.change(terrain=Terrain(tiles, terrain.title, terrain.starts))

    def add_group(self, kind: str, number: int, team: int, at: Cell) -> None:
        taken = {group.name.casefold() for group in self.scenario.groups}
        stem = kind.replace("_", " ")
        name = next(name for serial in count(1) if (name := f"{stem} {serial}").casefold() not in taken)
        even_fight = {"sew": float(number)} if self.scenario.roster[kind].speed else {}
        self.change(groups=(*self.scenario.groups, Group(name, team, at, {kind: number}, even_fight)))

    def put_flag(self, team: int, at: Cell) -> None:
        """A team has one flag, so this moves any that it has."""
        others = tuple(flag for flag in self.scenario.flags if flag.team != team)
        self.change(flags=(*others, Flag(team, at)))

    def move(self, piece: Piece, to: Cell) -> None:
        if to != piece.at:
            groups = tuple(replace(group, at=to) if group is piece else group for group in self.scenario.groups)
            flags = tuple(replace(flag, at=to) if flag is piece else flag for flag in self.scenario.flags)
            self.change(groups=groups, flags=flags)

    def remove(self, piece: Piece) -> None:
        """A piece takes with it the orders and the aim that need it."""
        scenario, victory = self.scenario, self.scenario.victory
        if isinstance(piece, Flag):
            flags = tuple(flag for flag in scenario.flags if flag is not piece)
            pointless = victory and victory.score and len({flag.team for flag in flags}) < 2
            self.change(flags=flags, victory=None if pointless else victory)
            return
        if victory and piece.name in victory.destroy:
            left = tuple(name for name in victory.destroy if name != piece.name)
            victory = replace(victory, destroy=left) if left else None
        self.change(
            groups=tuple(group for group in scenario.groups if group is not piece),
            orders=tuple(order for order in scenario.orders if piece.name not in (order.group, order.attack)),
            victory=victory,
        )
