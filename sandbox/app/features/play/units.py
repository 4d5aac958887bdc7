"""Changing sides, and placing and removing units."""

from collections.abc import Iterable

import numpy as np

from sandbox.app.features.play.place import PlaceTool
from sandbox.app.features.play.remove import RemoveTool
from sandbox.app.features.play.selection import describe
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.tiles import Tile
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Section
from sandbox.app.view import sprites
from sandbox.world.orders import Remove

TILE = 56
MAX_AT_ONCE = 1000


class Units(Section):
    needs = (PlaceTool, RemoveTool)
    tab = "Edit"
    team, count = 0, 1

    def actions(self) -> Iterable[Action]:
        yield Action("T", "Take over the next team", self._next_team, "Order")
        yield Action(
            "Delete", "Remove the selected enemies, or else your selected units", self._remove_selected, "Order"
        )

    def build(self, whole: Column) -> None:
        column = whole.when(lambda: not self.app.tool.covers_map)
        column.heading("You command")
        column.rebuilt(self._teams, self._build_sides)
        column.heading("Place")
        column.choice(dict(enumerate(theme.TEAM_NAMES)), lambda: self.team, self._set_team, "The new units' team")
        column.tiles(self._palette, self._pick, TILE)
        tip = "How many each click places, as one flock"
        column.slider(
            "How many", lambda: self.count, self._set_count, 1, MAX_AT_ONCE, tip, whole=True, logarithmic=True
        )
        column.heading("Remove")
        row, eraser = column.row(), self.app.part(RemoveTool)
        row.button(
            "Eraser",
            lambda: self.app.use(None if self.app.tool is eraser else eraser),
            "Remove units by clicking on them",
            selected=lambda: self.app.tool is eraser,
        )
        row.button(
            "Remove selected",
            self._remove_selected,
            "Remove the selected enemies, or else your selected units (Delete)",
            enabled=lambda: len(self._doomed()) > 0,
        )

    def _teams(self) -> list[int]:
        return sorted({order.team for order in self.session.world.groups} | {self.session.team})

    def _build_sides(self, column: Column) -> None:
        names = {team: theme.TEAM_NAMES[team] for team in self._teams()}
        column.choice(names, lambda: self.session.team, self._take_over, "Take over this team (T)")

    def _take_over(self, team: int) -> None:
        self.session.take_over(team)
        self.app.say(f"You command {theme.TEAM_NAMES[team]}")

    def _next_team(self) -> None:
        teams = self._teams()
        self._take_over(teams[(teams.index(self.session.team) + 1) % len(teams)])

    def _in_hand(self) -> list[str]:
        return list(self.app.tool.units) if isinstance(self.app.tool, PlaceTool) else []

    def _palette(self) -> list[Tile]:
        return [
            Tile(sprites.portrait(unit, self.team, px(TILE - 6)), describe(unit), chosen=unit.name in self._in_hand())
            for unit in self.session.world.roster.units
        ]

    def _pick(self, index: int, button: int) -> None:
        self._take_up(self.session.world.roster.names[index : index + 1])

    def _take_up(self, names: list[str]) -> None:
        if names:
            self.app.part(PlaceTool).take_up(self.team, dict.fromkeys(names, self.count))

    def _set_team(self, team: int) -> None:
        self.team = team
        self._take_up(self._in_hand())

    def _set_count(self, count: int) -> None:
        self.count = count
        self._take_up(self._in_hand())

    def _doomed(self) -> np.ndarray:
        return self.session.enemies if len(self.session.enemies) else self.session.selected

    def _remove_selected(self) -> None:
        if len(doomed := self._doomed()):
            self.session.order(Remove(tuple(doomed.tolist())))
