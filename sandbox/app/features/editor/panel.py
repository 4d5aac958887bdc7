"""The Edit tab: the editor's tools while it is open, and saving."""

from functools import partial

import numpy as np
from pygame import Rect, Surface

from sandbox.app.features.editor import modes
from sandbox.app.features.editor.editor import TAB, Editor
from sandbox.app.features.editor.group_panel import GroupPanel
from sandbox.app.features.editor.inks import LAYERS
from sandbox.app.features.editor.saving import Saving
from sandbox.app.features.editor.task_panel import TaskPanel
from sandbox.app.features.play.unit_facts import describe
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.tiles import Tile as Swatch
from sandbox.app.shell.parts import Section
from sandbox.app.view import painter, sprites
from sandbox.content.terrain import TILE_SPEEDS, Terrain, Tile

INK_TIPS = {
    "tiles": "Ground, walls, water, roads and the rest, each with its usual speed",
    "elevation": "Shots down do more and reach further, and shots up do less. Height never blocks",
    "speed": "How quickly land units cross open ground",
    "cover": "Brush that can be walked through, and that takes some of each ranged hit",
}
USUAL_LEVELS = 4
TERRAIN_SIDE, UNIT_SIDE = 56, 46
WIDEST_BRUSH = 25
MAX_AT_ONCE = 1000
_SAMPLE_CELLS = 4


@theme.cached
def _sample(tile: Tile) -> Surface:
    """A piece of that terrain as the map shows it."""
    tiles = np.zeros((3 * _SAMPLE_CELLS, 3 * _SAMPLE_CELLS), np.uint8)
    tiles[:, :] = Tile.WATER if tile in (Tile.BRIDGE, Tile.FORD) else Tile.GROUND
    tiles[_SAMPLE_CELLS : 2 * _SAMPLE_CELLS - 1] = tile
    side = px(TERRAIN_SIDE - 8)
    return painter.paint(Terrain(tiles), side / _SAMPLE_CELLS, Rect(side, side * 0.9, side, side))


class EditorPanel(Section):
    needs = (Editor, Saving)
    tab = TAB

    @property
    def editor(self) -> Editor:
        return self.app.part(Editor)

    def build(self, column: Column) -> None:
        editor, saving = self.editor, self.app.part(Saving)
        row = column.when(lambda: not (editor.in_hand or editor.barred)).row()
        row.button("Edit this map", editor.open, "Paint the map, place its armies and set a task (E)", look="primary")
        row.button("New map…", editor.ask_for_new_map, "Start from open ground (Ctrl+N)")
        locked = column.when(lambda: editor.barred)
        locked.text("This game is locked. A copy can be edited, but what is played on it does not count.")
        locked.button("Edit an unlocked copy", editor.open_unlocked_copy, "End this game, and edit a copy of it")
        self._build_tools(column.when(lambda: editor.in_hand))
        column.heading("Scenario")
        column.entry(lambda: editor.document.scenario.title, lambda title: editor.document.change(title=title), "Title")
        row = column.row(gap=3)
        row.button("Save", saving.save, "Save the map and its armies as a scenario (Ctrl+S)")
        row.button("Save as…", saving.save_as, "Save under another name (Ctrl+Shift+S)")
        row.button("Map only…", saving.export_map, "Save the terrain alone, as a text map")
        column.text(lambda: "There are unsaved edits." if editor.document.unsaved else "", colour=theme.ACCENT)

    def _build_tools(self, column: Column) -> None:
        editor, palette = self.editor, self.editor.palette

        def bound(name: str) -> tuple[partial, partial]:
            return partial(getattr, palette, name), partial(setattr, palette, name)

        def during(*kinds: type[modes.Mode]) -> Column:
            return column.when(lambda: isinstance(editor.mode, kinds))

        row = column.row(gap=3)
        row.button(
            "Play from here", editor.play_document, "Try it out. Edit brings you back (E)", look="primary", width=140
        )
        row.button("Undo", editor.undo, "Undo (Ctrl+Z)", enabled=lambda: editor.document.can_undo)
        row.button("Redo", editor.redo, "Redo (Ctrl+Y)", enabled=lambda: editor.document.can_redo)
        tips = {"Terrain": "Paint the map", "Armies": "Place groups and give them orders", "Task": "Goal and limits"}
        column.choice({page: page for page in modes.PAGES}, self._page, self._turn_to, tips, across=3, look="tab")
        for kinds in (modes.PAGES["Terrain"], modes.PAGES["Armies"]):
            offered = {editor.modes[kind]: kind.label for kind in kinds}
            tools, change = during(*kinds), partial(setattr, editor, "mode")
            tools.choice(offered, lambda: editor.mode, change, "What the mouse does on the map", across=len(offered))
        during(modes.Brush, modes.Line).slider("Width", *bound("width"), 1, WIDEST_BRUSH, "In cells", whole=True)
        self._build_inks(during(modes.Painting))
        during(modes.Units, modes.Flags).choice(dict(enumerate(theme.TEAM_NAMES)), *bound("team"), "Blue is the player")
        units = during(modes.Units)
        units.tiles(self._units, lambda index, _: setattr(palette, "kind", index), UNIT_SIDE)
        units.when(lambda: editor.unit_in_hand.speed).slider(
            "How many", *bound("count"), 1, MAX_AT_ONCE, "In each group", whole=True, logarithmic=True
        )
        during(modes.Orders).rebuilt(self._chosen_name, GroupPanel(editor).build)
        TaskPanel(editor).build(during(modes.Goal))

    def _page(self) -> str:
        return next(page for page, kinds in modes.PAGES.items() if type(self.editor.mode) in kinds)

    def _turn_to(self, page: str) -> None:
        self.editor.mode = self.editor.modes[modes.PAGES[page][0]]
        self.editor.preview.choose(None)

    def _chosen_name(self) -> str | None:
        group = self.editor.preview.chosen(self.editor.document.scenario)
        return group.name if group else None

    def _build_inks(self, column: Column) -> None:
        editor, palette = self.editor, self.editor.palette

        def of(layer: str) -> tuple[Column, partial, partial]:
            values = palette.values
            shown = column.when(lambda: palette.layer == layer)
            return shown, partial(values.__getitem__, layer), partial(values.__setitem__, layer)

        column.heading("Paint")
        column.choice(LAYERS, lambda: palette.layer, partial(setattr, palette, "layer"), INK_TIPS)
        tiles, _, take = of("tiles")
        tiles.tiles(self._terrains, lambda index, _: take(Tile(index)), TERRAIN_SIDE)
        heights, level, set_level = of("elevation")
        ways = {True: "Raise or lower", False: "Set a level"}
        tips = {True: "One level up with each stroke, or down with the right button", False: "Flatten to one level"}
        heights.choice(ways, lambda: palette.raising, partial(setattr, palette, "raising"), tips)
        heights.when(lambda: not palette.raising).slider(
            "Level",
            level,
            set_level,
            lambda: self._levels()[0],
            lambda: self._levels()[1],
            INK_TIPS["elevation"],
            whole=True,
        )
        heights.text(INK_TIPS["elevation"] + ".")
        speeds, speed, set_speed = of("speed")
        marks = {TILE_SPEEDS[Tile.MARSH]: "marsh", 1.0: "grass", TILE_SPEEDS[Tile.ROAD]: "road"}
        speeds.slider("Share of full speed", speed, set_speed, 0.1, 2, INK_TIPS["speed"], marks=marks)
        of("cover")[0].text(INK_TIPS["cover"] + ".")
        column.switch(
            "Speed, height and cover count",
            lambda: editor.document.scenario.rules.terrain_effects,
            lambda on: editor.document.change_rules(terrain_effects=on),
            "Off, ground is only open or blocked. Painting any of the three switches this on",
        )

    def _levels(self) -> tuple[int, int]:
        """The ends of the slider, which reaches one level above the map's highest."""
        heights = self.editor.document.committed.terrain.elevation
        return min(int(heights.min()), 0), max(int(heights.max()) + 1, USUAL_LEVELS)

    def _terrains(self) -> list[Swatch]:
        row, chosen = Terrain(np.array([list(Tile)], np.uint8)), self.editor.palette.values["tiles"]
        tips = [
            f"{speed:.0%} speed" + ", and cover" * covered if is_open else "Stops land units"
            for is_open, speed, covered in zip(row.passable[0], row.speed[0], row.cover[0].tolist(), strict=True)
        ]
        return [Swatch(_sample(tile), tips[tile], tile.name.title(), tile == chosen) for tile in Tile]

    def _units(self) -> list[Swatch]:
        team, in_hand = self.editor.palette.team, self.editor.unit_in_hand
        roster = self.editor.document.scenario.roster
        return [
            Swatch(sprites.portrait(roster, unit.name, team, px(UNIT_SIDE - 6)), describe(unit), chosen=unit is in_hand)
            for unit in roster.units
        ]
