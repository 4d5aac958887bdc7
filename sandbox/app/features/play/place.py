"""Placing units of any type and team in the game under way."""

from collections.abc import Mapping

import pygame
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.app.view import sprites
from sandbox.world.orders import Place

MAX_PICTURED = 4


class PlaceTool(Tool):
    def begin(self) -> None:
        self.team = 0
        self.units: Mapping[str, int] = {}
        if self.app.tool is self:
            self.app.use()

    def take_up(self, team: int, units: Mapping[str, int]) -> None:
        """Each click will place this group."""
        self.team, self.units = team, units
        if self.app.may_meddle():
            self.app.use(self)

    def hint(self) -> str:
        group = ", ".join(f"{count} × {theme.spoken(name).lower()}" for name, count in self.units.items())
        return f"Click to place {group} for {theme.TEAM_NAMES[self.team]} · Right-click or Esc when done"

    def press(self, pointer: Pointer) -> None:
        if pointer.button == pygame.BUTTON_RIGHT:
            self.app.use()
        else:
            self.session.order(Place(self.team, pointer.cell, self.units, settings={"sew": sum(self.units.values())}))

    def draw(self, surface: Surface) -> None:
        if hover := self.app.hover:
            roster, side = self.session.world.roster, max(self.app.view.units.side, px(28))
            x, y = self.app.view.camera.to_screen((hover.cell[0] + 0.5, hover.cell[1] + 0.5))
            shapes.ring(surface, theme.TEAM_COLOURS[self.team], (x, y), px(8))
            for index, name in enumerate(list(self.units)[:MAX_PICTURED]):
                ghost = sprites.portrait(roster.units[roster.kind(name)], self.team, side).copy()
                ghost.set_alpha(190)
                surface.blit(ghost, (x + side * (0.6 * index - 0.5), y - side * sprites.FEET))
