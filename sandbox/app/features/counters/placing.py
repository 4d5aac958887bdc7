"""Placing a proposed group in the game under way."""

from collections.abc import Mapping

import pygame
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.app.view import sprites
from sandbox.world.orders import Place

MAX_PICTURED = 4


class PlaceGroup(Tool):
    """Places once, and selects the new group so that the next click is its order."""

    def begin(self) -> None:
        self.team = 0
        self.units: Mapping[str, int] = {}
        if self.app.tool is self:
            self.app.use()

    def take_up(self, team: int, units: Mapping[str, int]) -> None:
        """The next click will place this group."""
        self.team, self.units = team, units
        if self.app.may_meddle():
            self.app.use(self)

    def hint(self) -> str:
        return "Click where the group should stand · Right-click or Esc cancels"

    def press(self, pointer: Pointer) -> None:
        session, first = self.session, len(self.session.world.units)
        if pointer.button == pygame.BUTTON_LEFT:
            session.order(Place(self.team, pointer.cell, self.units, settings={"sew": sum(self.units.values())}))
            session.select(range(first, len(session.world.units)))
        self.app.use()

    def draw(self, surface: Surface) -> None:
        if hover := self.app.hover:
            roster, side = self.session.world.roster, max(self.app.view.units.side, px(28))
            x, y = self.app.view.camera.to_screen((hover.cell[0] + 0.5, hover.cell[1] + 0.5))
            shapes.ring(surface, theme.TEAM_COLOURS[self.team], (x, y), px(8))
            for index, name in enumerate(list(self.units)[:MAX_PICTURED]):
                ghost = sprites.portrait(roster, name, self.team, side).copy()
                ghost.set_alpha(190)
                surface.blit(ghost, (x + side * (0.6 * index - 0.5), y - side * sprites.FEET))
