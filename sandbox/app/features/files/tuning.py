"""Keeping the flock settings that have been tuned live: in a file for a game to load, or in the scenario."""

from dataclasses import replace
from pathlib import Path

from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.play.flock_settings import FlockSettingsSection
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.parts import Section
from sandbox.app.shell.picker import Picker, unused_path
from sandbox.content.settings_file import load_settings, save_settings
from sandbox.world.orders import Configure, Tune


class Tuning(Section):
    needs = (Editor,)
    tab = FlockSettingsSection.tab

    def build(self, column: Column) -> None:
        column.heading("Keep these settings")
        row = column.row(gap=3)
        row.button(
            "To a file…", self._pick_to_save, "Save them, SEW included, in a file that sandbox.load_settings reads"
        )
        row.button("From a file…", self._pick_to_load, "Give this flock the settings in a file")
        row.button("In the scenario", self._keep, "Make this flock's groups start with them, after a restart or a save")

    def _pick_to_save(self) -> None:
        settings = self.session.world.settings.changed(vars(self.session.settings))

        def save(path: Path) -> None:
            save_settings(settings, path)
            self.app.say(f"Saved {path.name}", theme.GOOD)

        Picker(self.app, "Save the settings", (".toml",), save, unused_path("settings", ".toml")).show()

    def _pick_to_load(self) -> None:
        Picker(self.app, "Load settings", (".toml",), self.load).show()

    def load(self, path: Path) -> None:
        settings = load_settings(path)
        self.session.order(Configure(vars(settings)))
        self.session.order(Tune(tuple(self.session.subjects.tolist()), vars(settings.for_flock())))
        self.app.say(f"Using the settings in {path.name}")

    def _keep(self) -> None:
        editor, session = self.app.part(Editor), self.session
        document, world = editor.document, session.world
        if editor.barred and not self.app.may_meddle():
            return
        names = {world.groups[index].name for index in set(world.units["group"][session.subjects].tolist())}
        usual = document.scenario.settings.changed({"falloff": world.settings.falloff})
        tuned = {name: value for name, value in vars(session.settings).items() if value != getattr(usual, name)}
        if not any(group.name in names for group in document.scenario.groups):
            self.app.say("These units are not in the scenario. Place groups for it in the editor.", theme.BAD)
            return
        groups = [replace(each, settings=tuned) if each.name in names else each for each in document.scenario.groups]
        document.change(settings=usual, groups=tuple(groups))
        editor.play_document()
        self.app.say("Restarted with these settings. Ctrl+S saves the scenario.")
