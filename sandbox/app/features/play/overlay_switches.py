"""A switch and a key for each overlay."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.kit.layout import Column
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Overlay, Section

FIRST = ("influence", "flocking", "som")
"""The registry has the order in which overlays are drawn, but a newcomer should meet these first."""


class OverlaySwitches(Section):
    tab = "Play"

    def actions(self) -> Iterable[Action]:
        for overlay in self._listed():
            yield Action(overlay.key, overlay.label, partial(self._toggle, overlay), "Overlays")

    def _listed(self) -> list[Overlay]:
        return sorted(self.app.parts_of(Overlay), key=lambda overlay: overlay.name not in FIRST)

    def _toggle(self, overlay: Overlay, _: bool = False) -> None:
        self.app.overlays ^= {overlay.name}

    def build(self, column: Column) -> None:
        column.heading("Overlays")
        rows = column.column(gap=1)
        for index, overlay in enumerate(self._listed()):
            if index % 2 == 0:
                row = rows.row()
            shown = partial(getattr, overlay, "shown")
            row.switch(overlay.label, shown, partial(self._toggle, overlay), overlay.tip, overlay.key)
