"""Taking units out of the game under way."""

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.world.orders import Remove

REACH = 14


class RemoveTool(Tool):
    def hint(self) -> str:
        return "Click or drag over units to remove them · Right-click or Esc when done"

    def press(self, pointer: Pointer) -> None:
        if pointer.button == pygame.BUTTON_RIGHT:
            self.app.use()
        else:
            self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        under = self.app.view.units_in(Rect(0, 0, px(1.6 * REACH), px(1.6 * REACH)).move_to(center=pointer.position))
        if len(under) and self.app.may_meddle():
            self.session.order(Remove(tuple(under.tolist())))

    def draw(self, surface: Surface) -> None:
        if hover := self.app.hover:
            shapes.ring(surface, theme.BAD, hover.position, px(REACH))
