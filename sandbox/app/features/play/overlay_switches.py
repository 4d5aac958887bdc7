"""A switch and a key for each overlay, and for the fog of war."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.features.play.fog import Fog
from sandbox.app.kit.layout import Column
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Overlay, Section


class OverlaySwitches(Section):
    needs = (Fog,)
    tab = "Play"

    def actions(self) -> Iterable[Action]:
        for overlay in self.app.parts_of(Overlay):
            yield Action(overlay.key, overlay.label, overlay.toggle, "Overlays")
        yield Action("Alt", "Held, shows the formulas and inputs for the cell under the pointer", topic="Overlays")

    def build(self, column: Column) -> None:
        column.heading("Overlays")
        rows, overlays = column.column(gap=0), self.app.parts_of(Overlay)
        pairs = [rows.row() for _ in range(len(overlays) // 2 + 1)]
        for index, overlay in enumerate(overlays):
            shown = partial(getattr, overlay, "shown")
            pairs[index // 2].switch(overlay.label, shown, overlay.toggle, overlay.tip, overlay.key)
        self.app.part(Fog).add_switch(pairs[-1])
