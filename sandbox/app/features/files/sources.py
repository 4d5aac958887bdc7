"""The files behind the game on show: reloading them, another roster, and another rule for a Tiled map's walls."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from sandbox.advisers.commanders import start_game
from sandbox.app.features.editor.document import Document
from sandbox.app.features.editor.editor import TAB, Editor
from sandbox.app.features.files.balance import BalancePicture
from sandbox.app.features.files.tuning import Tuning
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Section
from sandbox.app.shell.picker import Picker
from sandbox.app.shell.recent import remember
from sandbox.app.view import sprites
from sandbox.app.view.ground import PLAIN_BELOW
from sandbox.content import load_map, load_roster, load_scenario, shipped
from sandbox.content.formats import sheet
from sandbox.content.playable import populated, refitted
from sandbox.content.roster_file import is_roster_sheet
from sandbox.content.scenario import Scenario
from sandbox.content.settings_file import toml_kind
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game

SURROUNDINGS = 30
"""Cells shown beyond the armies."""
LARGEST_SIDE_FILE = 2**18
"""Bytes: enough for a roster of the most types."""


class Sources(Section):
    needs = (BalancePicture, Editor, Tuning)
    tab = TAB
    _announced: Terrain | None = None

    @property
    def document(self) -> Document:
        return self.app.part(Editor).document

    def actions(self) -> Iterable[Action]:
        yield Action("F5", "Read the scenario, map and roster files again", self.reload, "Files", also="Ctrl+L")

    def take_file(self, path: Path) -> bool:
        if path.is_file() and is_roster_sheet(path):
            self.use_roster(path)
            return True
        # A scenario with its terrain inline may be large, and is better parsed off the frame loop.
        if path.suffix.lower() != ".toml" or not path.is_file() or path.stat().st_size > LARGEST_SIDE_FILE:
            return False
        use = {"roster": self.use_roster, "settings": self.app.part(Tuning).load}.get(toml_kind(path))
        if use:
            use(path)
        return bool(use)

    def begin(self) -> None:
        scenario = self.session.scenario
        if scenario.terrain is self._announced:
            return
        self._announced = scenario.terrain
        if (source := scenario.source or scenario.terrain.source) and self.app.remembers:
            remember(source)
        if scenario.terrain.source and not scenario.source:
            self._look_at_the_armies()
        if not scenario.source and scenario.terrain.blocked_rule == "none":
            self.app.say("Nothing in this map is marked as a wall. Say what is with Choose walls.", theme.ACCENT)
            self.app.show_tab(TAB)
        elif not scenario.source and scenario.terrain.blocked_rule:
            self.app.say(f"Walls were read from {scenario.terrain.blocked_rule}. The Edit tab has other rules.")
        self._say_notices()

    def _notices(self) -> list[str]:
        """What the readers had to leave out or change."""
        scenario = self.document.scenario
        return [notice.removesuffix(".") + "." for notice in (*scenario.terrain.notices, *scenario.roster.notices)]

    def _say_notices(self) -> None:
        if notices := self._notices():
            more = f" The Edit tab lists {len(notices) - 1} more." * (len(notices) > 1)
            self.app.say(notices[0] + more, theme.ACCENT)

    def _look_at_the_armies(self) -> None:
        """On a large bare map they stand in one part, and would be specks."""
        camera, places = self.app.view.camera, np.array([group.at for group in self.session.scenario.groups])
        if len(places) and camera.zoom == camera.whole_zoom < PLAIN_BELOW:
            fitting = (camera.rect.size / (np.ptp(places, axis=0) + 2 * SURROUNDINGS)).min()
            camera.zoom = max(float(fitting), camera.zoom)
            camera.look_at((places.min(axis=0) + places.max(axis=0)) / 2)

    def build(self, whole: Column) -> None:
        column = whole.when(lambda: not self.app.part(Editor).in_hand)
        column.heading("Map")
        column.text(self._about_map, "body", theme.TEXT)
        tiled = column.when(lambda: self.document.scenario.terrain.blocked_rule)
        tiled.text(lambda: f"Walls: {self.document.scenario.terrain.blocked_rule}")
        tiled.button("Choose walls…", self._choose_walls, "Say which layer, property or tiles block the way")
        column.heading("Roster")
        column.text(self._about_roster, "body", theme.TEXT)
        rosters = {path: theme.spoken(name) for name, path in shipped.paths("roster").items()}
        column.choice(
            rosters,
            lambda: self.document.scenario.roster.source,
            self.use_roster,
            "Play with this shipped roster",
            across=3,
        )
        row = column.row(gap=3)
        row.button("Load a roster…", self._pick_roster, "Play with your own unit types, from TOML or a spreadsheet")
        tip = "Play every type against every other at equal cost, and see what is worth buying"
        row.button("Balance", lambda: self.app.part(BalancePicture).show(self.document.scenario.roster), tip)
        column.text(lambda: "\n".join(self._notices()), colour=theme.ACCENT)
        column.heading("Changed a file?")
        column.button("Reload", self.reload, "Read the scenario, map and roster files again (F5)")

    def _about_map(self) -> str:
        terrain = self.document.scenario.terrain
        return f"{terrain.source.name if terrain.source else 'Part of the scenario'}, {terrain.width}×{terrain.height}"

    def _about_roster(self) -> str:
        roster = self.document.scenario.roster
        return f"{roster.source.name if roster.source else 'Part of the scenario'}, {len(roster.units)} unit types"

    def _pick_roster(self) -> None:
        Picker(self.app, "Load a roster", (".toml", *sheet.SUFFIXES), self.use_roster).show()

    def use_roster(self, path: Path) -> None:
        scenario, bare = self.document.scenario, self._bare
        self._change(lambda: refitted(scenario, scenario.terrain, load_roster(path), bare), own_roster=True)

    def _choose_walls(self) -> None:
        from sandbox.app.features.files.walls import choose_walls  # The reader of Tiled maps is slow to import.

        scenario, bare = self.document.scenario, self._bare
        if source := scenario.terrain.source:

            def use(rule: str) -> None:
                self._change(lambda: refitted(scenario, load_map(source, rule), scenario.roster, bare))

            choose_walls(self.app, scenario.terrain, source, use)

    @property
    def _bare(self) -> bool:
        """Whether the armies are only those that any map is given."""
        document = self.document
        return bool(document.scenario.terrain.source) and not (document.source or document.unsaved)

    def reload(self) -> None:
        document = self.document
        scenario, source, own_roster = document.scenario, document.source, document.own_roster

        def read() -> Scenario:
            roster = scenario.roster
            if roster.source and (own_roster or not source):
                roster = load_roster(roster.source)
            if source:
                fresh = load_scenario(source)
                return refitted(fresh, fresh.terrain, roster) if own_roster else fresh
            if scenario.terrain.source:
                return populated(load_map(scenario.terrain.source, scenario.terrain.blocked_rule), roster)
            return refitted(scenario, scenario.terrain, roster)

        self._change(read, from_disk=bool(source or scenario.terrain.source))

    def _change(self, make: Callable[[], Scenario], own_roster: bool = False, from_disk: bool = False) -> None:
        """Play what `make` gives. Unsaved edits are carried along, or asked about if the files replace them."""
        document, seed, tab = self.document, self.session.game.seed, self.app.tab
        if not from_disk and self.app.part(Editor).barred and not self.app.may_meddle():
            return

        def show(game: Game) -> None:
            editor = self.app.part(Editor)
            editing, new_armies = editor.in_hand, not from_disk and game.scenario.groups != document.scenario.groups
            sprites.forget()
            if document.unsaved and not from_disk:
                document.change(**vars(game.scenario))
                editor.play_document()
            else:
                self.app.play(game, keep_camera=True)
            # Save must not put stand-in armies in the place of those in the user's file.
            self.document.path = None if new_armies else document.path
            self.document.own_roster = own_roster or document.own_roster
            if editing:
                editor.open()
            self.app.show_tab(tab)
            self.app.say("Read the files, and placed armies to suit them" if new_armies else "Read the files")
            self._say_notices()

        def arrive(game: Game) -> None:
            if self.document is document:
                self.app.leave(partial(show, game)) if from_disk else show(game)

        self.app.jobs.start("Reading the files", lambda _: start_game(make(), seed), arrive)
