"""The editor as a tool: it keeps the document of the game on show, and switches between editing and playing it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import Surface

from sandbox.advisers.commanders import start_game
from sandbox.app.features.editor.document import Document
from sandbox.app.features.editor.modes import MODES, Brush, Mode, Palette
from sandbox.app.features.editor.preview import Preview
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.content.roster import UnitType
from sandbox.content.scenario import NEW_RULES, Scenario
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.terrain import Terrain
from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

TAB = "Edit"
NEW_SIZE = {"Width": 80, "Height": 56}
MIN_NEW_SIDE, MAX_NEW_SIDE = 16, 2048


class Editor(Tool):
    covers_map = True
    preview: Preview

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.document = Document(self.session.scenario)
        self.palette = Palette()
        self.modes = {kind: kind(self) for kind in MODES}
        self.mode: Mode = self.modes[Brush]
        self._played = self.session.scenario

    @property
    def in_hand(self) -> bool:
        return self.app.tool is self

    @property
    def unit_in_hand(self) -> UnitType:
        units = self.document.scenario.roster.units
        return units[self.palette.kind % len(units)]

    def actions(self) -> Iterable[Action]:
        yield Action("E", "Edit the map and its armies, or play what you have made", self.toggle, "Files")
        yield Action("Ctrl+N", "New map", self.ask_for_new_map, "Files")
        yield Action("Ctrl+Z", "Undo, in the editor", self.undo, "Files")
        yield Action("Ctrl+Y", "Redo", self.redo, "Files")
        yield Action("Ctrl+Shift+Z", "", self.redo, "")

    def undo(self) -> None:
        if self.in_hand:
            self.document.undo()

    def redo(self) -> None:
        if self.in_hand:
            self.document.redo()

    def begin(self) -> None:
        """A restart keeps the document. Any other game brings its own."""
        if self.session.scenario is not self._played:
            self._played = self.session.scenario
            self.document = Document(self._played)
        if self.in_hand and self._played is self.document.scenario:
            self.app.use()

    def toggle(self) -> None:
        if self.in_hand:
            self.play_document()
        else:
            self.open()

    @property
    def barred(self) -> bool:
        return self.session.locked and not self.document.opened

    def open_unlocked_copy(self) -> None:
        """It is another scenario, so it earns no stars, and its replays are not marked as the original's."""
        scenario = self.document.scenario
        self.app.play(start_game(replace(scenario, source=None, rules=replace(scenario.rules, locked=False))), True)
        self.open()

    def open(self) -> None:
        if self.barred and not self.app.may_meddle():
            return
        self.document.opened = True
        self.preview = Preview(self.app, self.document.scenario)
        self.app.use(self)
        self.app.show_tab(TAB)

    def play_document(self) -> None:
        """Start the edited scenario. The document stays, so the editor can be opened again where it was left."""
        self.document.commit()
        checked_scenario(self.document.scenario)
        game = start_game(self.document.scenario, self.session.game.seed)
        self._played = game.scenario
        self.app.play(game, keep_camera=True)

    def put_down(self) -> None:
        if self.app.tab == TAB:
            self.app.show_tab(self.app.tabs[0])
        if self.document.scenario is not self._played:
            try:
                self.play_document()
            except SandboxError as error:
                self.app.say(f"The edits are kept, but cannot be played: {error}", theme.BAD)

    def ask_for_new_map(self) -> None:
        size = dict(NEW_SIZE)

        def build(column: Column) -> None:
            for side in size:
                value, change = partial(size.__getitem__, side), partial(size.__setitem__, side)
                looks = {"unit": "cells", "whole": True, "logarithmic": True}
                column.slider(side, value, change, MIN_NEW_SIDE, MAX_NEW_SIDE, f"The map's {side.lower()}", **looks)

        def create() -> None:
            terrain = Terrain(np.zeros((size["Height"], size["Width"]), np.uint8))
            self.app.play(start_game(Scenario(terrain, self.document.scenario.roster, "New map", rules=NEW_RULES)))
            self.open()

        self.app.dialogs.show(Dialog("New map", build, {"Create": partial(self.app.leave, create), "Cancel": None}))

    def update(self) -> None:
        if self.in_hand and self.app.tab != TAB:
            self.app.use()  # the other tabs work on the game, so they need it on show
        elif self.in_hand:
            self.preview.follow(self.document.scenario)

    def hint(self) -> str:
        place, terrain = "", self.document.scenario.terrain
        if (hover := self.app.hover) and terrain.contains(hover.cell):
            level, speed, cover = (grid[hover.cell[::-1]] for grid in (terrain.elevation, terrain.speed, terrain.cover))
            place = " · {}, {}".format(*hover.cell) + f", level {level}" * bool(level)
            if terrain.passable[hover.cell[::-1]]:
                place += f", {speed:.0%} speed" * bool(speed != 1) + ", cover" * bool(cover)
        return self.preview.trouble or self.mode.hint + place

    def press(self, pointer: Pointer) -> None:
        self.document.commit()
        self._stroke = self.document.scenario
        self.mode.press(pointer)

    def drag(self, pointer: Pointer) -> None:
        # An undo in mid-stroke takes away what the stroke was working on.
        if self.document.committed is self._stroke:
            self.mode.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._stroke.terrain.art and not self.document.scenario.terrain.art:
            self.app.say("A painted map is a copy, without the original's tilesets. Undo brings them back.")
        self.document.commit()

    def draw(self, surface: Surface) -> None:
        self.preview.draw(surface)
        if hover := self.app.hover:
            self.mode.draw(surface, hover)
