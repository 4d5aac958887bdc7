"""Placing a proposed group."""

from sandbox.app.features.play.place import PlaceTool
from sandbox.app.shell.parts import Pointer


class PlaceGroup(PlaceTool):
    """Places once, and selects the new group so that the next click is its order."""

    def hint(self) -> str:
        return "Click where the group should stand · Right-click or Esc cancels"

    def press(self, pointer: Pointer) -> None:
        before = len(self.session.world.units)
        super().press(pointer)
        if placed := range(before, len(self.session.world.units)):
            self.session.select(placed)
            self.app.use()
