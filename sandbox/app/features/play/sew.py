"""The SEW slider."""

from functools import partial

from sandbox.app.kit.controls import Slider
from sandbox.app.kit.layout import Column
from sandbox.app.session.session import MIN_SEW
from sandbox.app.shell.parts import Section

PAPER_VALUES = (4, 8, 12)
TIP = (
    "Synergy effect weight. The flock's strength is divided by it, so a high SEW fears what a low one attacks. At "
    "'even' it rates itself as the sum of its units. 4, 8 and 12 are the paper's values. With nothing selected it "
    "sets all your flocks. (Shift+wheel on the map)"
)


class Sew(Section):
    tab = "Play"

    def build(self, column: Column) -> None:
        self.slider(column)

    def slider(self, column: Column) -> Slider:
        return column.slider(
            "SEW",
            lambda: self.session.settings.sew,
            partial(self.session.tune, "sew"),
            MIN_SEW,
            lambda: self.session.most_sew,
            TIP,
            logarithmic=True,
            ends=("aggressive", "cautious"),
            marks=self._marks,
            apart="even",
        )

    def _marks(self) -> dict[float, str]:
        even = max(len(self.session.subjects), 1)
        return {float(value): str(value) for value in PAPER_VALUES} | {even: "even"}
