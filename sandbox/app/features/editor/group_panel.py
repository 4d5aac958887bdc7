"""The editor's controls for one group: how it fights, and what it is told to do."""

from functools import partial
from typing import Any

from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.play.stance import STANCES
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.session import MIN_SEW
from sandbox.content.scenario import Group
from sandbox.content.settings import FlockSettings


class GroupPanel:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor

    @property
    def group(self) -> Group:
        """A control may be read once more after its group has gone, before the panel is rebuilt."""
        self._group: Group = self.editor.preview.chosen(self.editor.document.scenario) or self._group
        return self._group

    def _setting(self, name: str) -> Any:
        return getattr(self.editor.document.scenario.settings.changed(self.group.settings), name)

    def _tune(self, name: str, value: Any) -> None:
        self.editor.document.tune(self.group, name, value)

    def _bound(self, name: str) -> tuple[partial, partial]:
        return partial(self._setting, name), partial(self._tune, name)

    def build(self, column: Column) -> None:
        editor = self.editor
        if not editor.preview.chosen(editor.document.scenario):
            column.text("Click a group on the map, of any team.", "body")
            return
        column.heading(f"{theme.TEAM_NAMES[self.group.team]}: {self.group.name}")
        column.text(spoken(self.group.units))
        tips = {stance: meaning for stance, (_, meaning) in STANCES.items()}
        column.choice({stance: stance.title() for stance in STANCES}, *self._bound("stance"), tips)
        looks: dict[str, Any] = {"logarithmic": True, "ends": ("aggressive", "cautious")}
        most = max(64, 8 * sum(self.group.units.values()))
        column.slider("SEW", *self._bound("sew"), MIN_SEW, most, "The SEW that it starts with", **looks)
        for names in (("flocking", "micro"), ("influence",)):
            row = column.row()
            for name in names:
                row.setting(FlockSettings.declarations()[name], *self._bound(name))
        column.setting(FlockSettings.declarations()["judgement"], *self._bound("judgement"))
        column.heading("Orders")
        column.text(self._orders, "body", theme.TEXT)
        ordered = column.when(lambda: editor.document.orders_of(self.group))
        ordered.slider(
            "Sets off after",
            lambda: min((order.time for order in editor.document.orders_of(self.group)), default=0),
            lambda seconds: editor.document.delay_orders(self.group, float(seconds)),
            0,
            lambda: editor.document.scenario.seconds,
            "When it is given its first order",
            unit="s",
            whole=True,
        )
        ordered.button("Clear orders", lambda: editor.document.clear_orders(self.group), "It will wait where it starts")
        column.button("Done with this group", partial(editor.preview.choose, None), "Then click another")

    def _orders(self) -> str:
        orders = self.editor.document.orders_of(self.group)
        words = ["go to {}, {}".format(*order.to) if order.to else f"attack {order.attack}" for order in orders]
        return theme.spoken(", then ".join(words) or "none: click a place or an enemy") + "."
