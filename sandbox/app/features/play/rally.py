"""The rally point: where recruits go."""

from collections.abc import Iterable

import pygame
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.content.terrain import Cell
from sandbox.world.orders import Move, Place


class Rally(Tool):
    def actions(self) -> Iterable[Action]:
        yield Action(
            "Y", "Set the rally point for recruits; or right-click with your base selected", self.toggle, "Order"
        )

    def add_button(self, column: Column) -> None:
        tip = "Then click where recruits should go (Y)"
        column.button("Rally point", self.toggle, tip, selected=lambda: self.app.tool is self, width=84)

    def toggle(self) -> None:
        if self.session.scenario.rules.income:
            self.app.use(None if self.app.tool is self else self)
        else:
            self.app.say("This game has no recruits")

    def hint(self) -> str:
        return "Click where recruits should go · Right-click keeps them at the base"

    def press(self, pointer: Pointer) -> None:
        self.move_to(pointer.cell if pointer.button == pygame.BUTTON_LEFT else None)
        self.app.use()

    def move_to(self, cell: Cell | None) -> None:
        self.session.rally = cell
        self.app.say("Recruits will go there" if cell else "Recruits will stay at the base")

    def recruit(self, order: Place) -> None:
        session, first = self.session, len(self.session.world.units)
        session.order(order)
        if session.rally:
            session.order(Move(range(first, len(session.world.units)), session.rally))

    def draw(self, surface: Surface) -> None:
        if hover := self.app.hover:
            shapes.ring(surface, theme.TEAM_COLOURS[self.session.team], hover.position, px(8))
