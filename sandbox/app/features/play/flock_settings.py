"""The Flock tab: how a flock marches and what it fears, with controls made from the settings' declarations."""

from functools import partial

from sandbox.app.kit.layout import Column
from sandbox.app.shell.parts import Section
from sandbox.content.settings import FlockSettings
from sandbox.tactics.influence import InfluenceSettings
from sandbox.tactics.settings import Value
from sandbox.tactics.steering import SteeringSettings
from sandbox.world.orders import Configure, Tune

ON_THE_PLAY_TAB = ("sew", "stance", "pursue", "micro", "judgement")
"""A newly declared flock setting appears on this tab unless it is listed here."""


class FlockSettingsSection(Section):
    tab = "Flock"

    def build(self, column: Column) -> None:
        row = column.row()
        row.text(self._whose, "body", wrap=False)
        row.button("Reset", self._reset, "Go back to the scenario's values for everything on this tab", width=56)
        for heading, steers in (("Marching", True), ("Danger", False)):
            column.heading(heading)
            for name in _names():
                if (name in SteeringSettings.declarations()) == steers:
                    declared = FlockSettings.declarations()[name]
                    column.setting(declared, partial(self._value, name), partial(self.session.tune, name))
        for name, declared in InfluenceSettings.declarations().items():
            column.setting(declared, partial(self._world_value, name), partial(self._configure, name))

    def _whose(self) -> str:
        count = len(self.session.movers)
        return f"For the selected flock of {count:,}" if count else "For all your flocks"

    def _value(self, name: str) -> Value:
        return getattr(self.session.settings, name)

    def _world_value(self, name: str) -> Value:
        return getattr(self.session.world.settings, name)

    def _configure(self, name: str, value: Value) -> None:
        self.session.order(Configure({name: value}))

    def _reset(self) -> None:
        original = self.session.scenario.settings
        self.session.order(Tune(self.session.subjects, {name: getattr(original, name) for name in _names()}))
        self.session.order(Configure({name: getattr(original, name) for name in InfluenceSettings.declarations()}))


def _names() -> list[str]:
    return [name for name in FlockSettings.declarations() if name not in ON_THE_PLAY_TAB]
