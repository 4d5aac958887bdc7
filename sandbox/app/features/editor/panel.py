"""The Edit tab: the editor's tools while it is open, and saving."""

from functools import partial

import numpy as np
from pygame import Rect, Surface

from sandbox.app.features.editor import modes
from sandbox.app.features.editor.editor import TAB, Editor
from sandbox.app.features.editor.saving import Saving
from sandbox.app.features.play.selection import describe
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.tiles import Tile as Swatch
from sandbox.app.session.session import MIN_SEW
from sandbox.app.shell.parts import Section
from sandbox.app.view import painter, sprites
from sandbox.content.terrain import Terrain, Tile

TERRAIN_SIDE, UNIT_SIDE = 70, 46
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
        row = column.when(lambda: not editor.in_hand).row()
        row.button("Edit this map", editor.open, "Paint the map and place its armies (E)", look="primary")
        row.button("New map…", editor.ask_for_new_map, "Start from open ground (Ctrl+N)")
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
        labels, hints = ({mode: getattr(mode, key) for mode in editor.modes.values()} for key in ("label", "hint"))
        for heading, kind in (("Terrain", modes.Painting), ("Armies", modes.Handling)):
            column.heading(heading)
            offered = {mode: label for mode, label in labels.items() if isinstance(mode, kind)}
            column.choice(offered, lambda: editor.mode, partial(setattr, editor, "mode"), hints, across=len(offered))
        during(modes.Painting, modes.Units, modes.Flags).heading("In hand")
        during(modes.Painting).tiles(
            self._terrains, lambda index, _: setattr(palette, "tile", Tile(index)), TERRAIN_SIDE
        )
        during(modes.Brush, modes.Line).slider("Width", *bound("width"), 1, WIDEST_BRUSH, "In cells", whole=True)
        during(modes.Units, modes.Flags).choice(dict(enumerate(theme.TEAM_NAMES)), *bound("team"), "Blue is the player")
        units = during(modes.Units)
        units.tiles(self._units, lambda index, _: setattr(palette, "kind", index), UNIT_SIDE)
        units.when(lambda: editor.unit_in_hand.speed).slider(
            "How many", *bound("count"), 1, MAX_AT_ONCE, "In each group", whole=True, logarithmic=True
        )
        column.when(lambda: editor.preview.scout(editor.document.scenario)).slider(
            "SEW",
            self._sew,
            self._set_sew,
            MIN_SEW,
            lambda: editor.preview.session.most_sew,
            "The SEW that the group with the route starts with",
            logarithmic=True,
            ends=("aggressive", "cautious"),
        )

    def _terrains(self) -> list[Swatch]:
        passable = Terrain(np.array([list(Tile)], np.uint8)).passable[0]
        tips = ["Open ground" if is_open else "Stops land units" for is_open in passable]
        return [Swatch(_sample(tile), tips[tile], tile.name.title(), tile == self.editor.palette.tile) for tile in Tile]

    def _units(self) -> list[Swatch]:
        team, in_hand = self.editor.palette.team, self.editor.unit_in_hand
        return [
            Swatch(sprites.portrait(unit, team, px(UNIT_SIDE - 6)), describe(unit), chosen=unit is in_hand)
            for unit in self.editor.document.scenario.roster.units
        ]

    def _sew(self) -> float:
        scenario = self.editor.document.scenario
        scout = self.editor.preview.scout(scenario)
        return float((scout.settings if scout else {}).get("sew", scenario.settings.sew))

    def _set_sew(self, sew: float) -> None:
        document = self.editor.document
        if scout := self.editor.preview.scout(document.scenario):
            document.tune(scout, {"sew": sew})
