"""Every other setting of a flock, and the world's falloff, with controls made from their declarations."""

from functools import partial

from sandbox.app.kit.layout import Column
from sandbox.app.shell.parts import Section
from sandbox.content.settings import FlockSettings
from sandbox.tactics.influence import CautionSettings, InfluenceSettings
from sandbox.tactics.settings import Value
from sandbox.tactics.steering import SteeringSettings
from sandbox.world.orders import Configure, Tune


class FlockSettingsSection(Section):
    tab = "Flock"

    def build(self, column: Column) -> None:
        column.text(self._whose, wrap=False)
        for heading, group in (("Steering", SteeringSettings), ("Caution", CautionSettings)):
            column.heading(heading)
            for name, declared in group.declarations().items():
                if name != "sew":
                    column.setting(declared, partial(self._value, name), partial(self.session.tune, name))
        for name, declared in InfluenceSettings.declarations().items():
            column.setting(declared, partial(self._world_value, name), partial(self._configure, name))
        column.button("Reset", self._reset, "Go back to the scenario's settings, SEW apart")

    def _whose(self) -> str:
        count = len(self.session.movers)
        return f"For the selected flock of {count:,}." if count else "Nothing is selected: these set all your flocks."

    def _value(self, name: str) -> Value:
        return getattr(self.session.settings, name)

    def _world_value(self, name: str) -> Value:
        return getattr(self.session.world.settings, name)

    def _configure(self, name: str, value: Value) -> None:
        self.session.order(Configure({name: value}))

    def _reset(self) -> None:
        original = self.session.scenario.settings
        values = {name: getattr(original, name) for name in FlockSettings.declarations() if name != "sew"}
        self.session.order(Tune(tuple(self.session.subjects.tolist()), values))
        self.session.order(Configure({name: getattr(original, name) for name in InfluenceSettings.declarations()}))
