"""A scenario being edited, with its history. A scenario is immutable, so undo is keeping the earlier ones."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from sandbox.app.features.editor.inks import Ink
from sandbox.app.features.play.goal import instructions_for
from sandbox.content import shipped
from sandbox.content.placement import Mask, nearest_open_cell
from sandbox.content.scenario import Flag, Group, Scenario, ScriptedOrder, Victory
from sandbox.content.scenario_file import save_scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.settings import Value

MAX_HISTORY_BYTES = 256 * 2**20
BYTES_A_CELL = 10
"""Of a terrain: its tiles, speeds, heights and three masks."""
Piece = Group | Flag


class Document:
    """Changes gather in `scenario` until `commit` makes them one step of undo."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = self._saved = scenario
        self._steps, self._position = [scenario], 0
        source = scenario.source
        self.path = source if source and not shipped.is_shipped(source) else None
        """Where Save writes. Never an imported map or a shipped file."""
        self.opened = False
        """Whether the editor has been open on it. Its author may lock it, try it, and come back."""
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
            most_steps = MAX_HISTORY_BYTES // (BYTES_A_CELL * self.scenario.terrain.tiles.size)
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
        """Instructions that were worded from the goal go on following it."""
        worded = self.scenario.hint and self.scenario.hint == instructions_for(self.scenario)
        self.scenario = replace(self.scenario, **fields)
        if worded and "hint" not in fields:
            self.scenario = replace(self.scenario, hint=instructions_for(self.scenario))

    def change_rules(self, **rules: Any) -> None:
        self.change(rules=replace(self.scenario.rules, **rules))

    def change_group(self, name: str, **fields: Any) -> None:
        groups = self.scenario.groups
        self.change(groups=tuple(replace(group, **fields) if group.name == name else group for group in groups))

    def tune(self, group: Group, name: str, value: Value) -> None:
        """`pursue` is an older name for two of the stances, and gives way to one that is chosen."""
        kept = {key: old for key, old in group.settings.items() if (key, name) != ("pursue", "stance")}
        self.change_group(group.name, settings={**kept, name: value})

    def paint(self, cells: Mask, ink: Ink) -> None:
        if (terrain := ink.on(self.scenario.terrain, cells)) is not self.scenario.terrain:
            self.change(terrain=terrain)
            if ink.needs_terrain_effects:
                self.change_rules(terrain_effects=True)

    def orders_of(self, group: Group) -> list[ScriptedOrder]:
        return [order for order in self.scenario.orders if order.group == group.name]

    def add_order(self, group: Group, to: Cell | None = None, attack: str | None = None) -> None:
        """It waits for the group's earlier orders to be carried out."""
        earlier = self.orders_of(group)
        time = max([group.time, *(order.time for order in earlier)])
        self.change(orders=(*self.scenario.orders, ScriptedOrder(time, group.name, to, attack, queue=bool(earlier))))

    def clear_orders(self, group: Group) -> None:
        if self.orders_of(group):
            self.change(orders=tuple(order for order in self.scenario.orders if order.group != group.name))

    def delay_orders(self, group: Group, seconds: float) -> None:
        """Give the group's first order at this time, and keep the later ones as far behind it as they were."""
        own = self.orders_of(group)
        first = min(order.time for order in own)
        orders = self.scenario.orders
        self.change(
            orders=tuple(replace(one, time=one.time - first + seconds) if one in own else one for one in orders)
        )

    def set_goal(self, **goal: Any) -> None:
        """One of `reach`, `destroy`, `hold` and `score`, in the place of any other. The limits stay."""
        if cell := goal.get("reach"):
            goal["reach"] = nearest_open_cell(self.scenario.terrain.passable, cell) or cell
        blank = replace(self.scenario.victory or Victory(), reach=None, destroy=(), hold=False, score=None)
        self.change(victory=replace(blank, **goal) if any(goal.values()) else None)

    def set_limit(self, name: str, value: float | None) -> None:
        if self.scenario.victory:
            limit: dict[str, Any] = {name: value}
            self.change(victory=replace(self.scenario.victory, **limit))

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
