"""What is selected and how strong it is, and the keys that change it."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pygame

from sandbox.app.features.play.command import CommandTool
from sandbox.app.features.play.unit_facts import describe
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import figure, px
from sandbox.app.kit.tiles import Tile
from sandbox.app.session.session import NO_UNITS, Ids
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Section
from sandbox.app.view import routes, sprites
from sandbox.app.view.units import FEW

TILE = 38
SUMMARY_TIP = "A flock rates itself c_F = ΣHP × ΣD / (100 × SEW), D being one hit. SEW changes its nerve, not its power"
SPECK = 16
"""The radius, in pixels, up to which a flock is hard to find."""


class Selection(Section):
    tab = "Play"

    def begin(self) -> None:
        self._stored: dict[int, Ids] = {}

    def actions(self) -> Iterable[Action]:
        yield Action("Ctrl+A", "Select your whole army, but no buildings", self.select_all, "Select")
        yield Action("Ctrl+digit", "Store the selection", topic="Select")
        yield Action("Digit", "Recall it; again to look at it", topic="Select")
        yield Action("Esc", "Put down the tool, or deselect", self._escape, "Select")
        for digit in range(10):
            yield Action(f"Ctrl+{digit}", "", partial(self._store, digit), "")
            yield Action(str(digit), "", partial(self._recall, digit), "")

    def select_all(self) -> None:
        self.session.select(self.session.army)

    def _escape(self) -> None:
        if isinstance(self.app.tool, CommandTool):
            self.session.select(NO_UNITS)
            self.session.select_enemies(NO_UNITS)
            self.app.input.drop_drag()
            self.app.tool.put_down()
        self.app.use()

    def _store(self, digit: int) -> None:
        self._stored[digit] = self.session.selected
        self.app.say(f"Group {digit}: {len(self.session.selected)} units")

    def _recall(self, digit: int) -> None:
        session, before = self.session, self.session.selected
        if digit not in self._stored:
            self.app.say(f"No group {digit} yet: Ctrl+{digit} stores the selection")
            return
        session.select(self._stored[digit])
        if len(before) and np.array_equal(before, session.selected):
            self.app.view.camera.look_at(session.positions()[before].mean(axis=0))

    def draw_on_map(self, surface: pygame.Surface) -> None:
        """From afar a small army is a speck, so each of the player's flocks is ringed."""
        session, view = self.session, self.app.view
        if view.units.scale or len(view.crowd.ids) > FEW:
            return
        for flock in routes.flocks_of(session.world, session.army):
            places = view.camera.all_to_screen(session.points_of(session.world.members(flock.id)))
            centre = places.mean(axis=0)
            if (radius := float(np.hypot(*(places - centre).T).max())) <= px(SPECK):
                shapes.ring(surface, theme.TEAM_COLOURS[session.team], centre.tolist(), radius + px(9))

    def build(self, column: Column) -> None:
        row = column.row(gap=0)
        row.space(TILE)
        shown = row.column()
        empty = shown.when(lambda: not len(self.session.selected)).row()
        empty.text(lambda: f"Drag a box round {theme.TEAM_NAMES[self.session.team].lower()} units.", "body", theme.TEXT)
        empty.button("Select all", self.select_all, "Select your whole army (Ctrl+A)", width=78)
        shown.tiles(self._tiles, self._narrow, TILE, one_line=True)
        column.text(self._summary, wrap=False, tip=SUMMARY_TIP)

    def _kinds(self) -> tuple[Ids, Ids]:
        counts = np.bincount(self.session.world.units["kind"][self.session.selected])
        return np.flatnonzero(counts), counts[counts > 0]

    def _tiles(self) -> list[Tile]:
        tiles = []
        for kind, count in zip(*self._kinds(), strict=True):
            unit = self.session.world.roster.units[kind]
            tip = f"{describe(unit)}\nClick to keep only these; right-click to drop them"
            picture = sprites.portrait(self.session.world.roster, unit.name, self.session.team, px(TILE - 2))
            tiles.append(Tile(picture, tip, str(count)))
        return tiles

    def _narrow(self, index: int, button: int) -> None:
        selected, kinds = self.session.selected, self._kinds()[0]
        if index < len(kinds):
            alike = self.session.world.units["kind"][selected] == kinds[index]
            self.session.select(selected[alike == (button == pygame.BUTTON_LEFT)])

    def _summary(self) -> str:
        session, survey = self.session, self.session.preview.survey
        if not len(session.selected):
            counts = np.bincount(session.world.units["team"][session.shown_units()]).tolist()
            armies = [f"{theme.TEAM_NAMES[team]} {count:,}" for team, count in enumerate(counts) if count]
            return " · ".join(armies) or "No units"
        words = f"{len(session.selected):,} selected · {figure(session.world.units['hp'][session.selected].sum())} HP"
        if survey and len(survey.cells):
            words += f" · rates itself {figure(survey.strength)}"
        return words
