"""What the mouse does in the editor. Each mode turns a press and a drag into changes of the document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pygame
from pygame import Rect, Surface

from sandbox.app.features.editor import strokes
from sandbox.app.features.editor.document import Piece
from sandbox.app.features.editor.inks import PLAIN, Ink
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Pointer
from sandbox.app.view import sprites
from sandbox.content.scenario import Group, Victory
from sandbox.content.terrain import MAX_LEVEL, Tile

if TYPE_CHECKING:
    from sandbox.app.features.editor.editor import Editor


@dataclass
class Palette:
    """What is in hand."""

    layer: str = "tiles"
    values: dict[str, Any] = field(
        default_factory=lambda: {"tiles": Tile.WALL, "elevation": 1, "speed": 0.5, "cover": True}
    )
    """What is painted on each layer."""
    raising: bool = True
    """Whether a stroke of height goes one level up from the ground under it, rather than to the level in hand."""
    width: int = 3
    team: int = 0
    kind: int = 0
    count: int = 6


class Mode:
    label: str
    hint: str

    def __init__(self, editor: "Editor") -> None:
        self.editor, self.palette = editor, editor.palette

    def press(self, pointer: Pointer) -> None:
        self.start = self.last = pointer.cell
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        pass

    def draw(self, surface: Surface, pointer: Pointer) -> None:
        pass

    def _centre(self, pointer: Pointer) -> tuple[float, float]:
        return self.editor.app.view.camera.to_screen((pointer.cell[0] + 0.5, pointer.cell[1] + 0.5))


class Painting(Mode):
    wide = False
    """Whether it uses the brush's width."""

    how: str

    @property
    def _raises(self) -> bool:
        return self.palette.layer == "elevation" and self.palette.raising

    @property
    def hint(self) -> str:  # type: ignore[override]
        return f"{self.how} · The right button {'lowers' if self._raises else 'erases'}"

    def _ink(self, pointer: Pointer) -> Ink:
        layer, right = self.palette.layer, pointer.button == pygame.BUTTON_RIGHT
        if self._raises:
            # From the ground as it was before the stroke, which may cross itself.
            levels = self.editor.document.committed.terrain.elevation + (-1 if right else 1)
            return Ink(layer, levels.clip(-MAX_LEVEL, MAX_LEVEL))
        return Ink(layer, (PLAIN if right else self.palette.values)[layer])

    @property
    def _shape(self) -> tuple[int, ...]:
        return self.editor.document.scenario.terrain.tiles.shape

    def draw(self, surface: Surface, pointer: Pointer) -> None:
        width = self.palette.width if self.wide else 1
        corner = (pointer.cell[0] - (width - 1) // 2, pointer.cell[1] - (width - 1) // 2)
        area = self.editor.app.view.camera.area(Rect(corner, (width, width)))
        radius = area.width // 2 if width > 3 else 0
        pygame.draw.rect(surface, theme.VOID, area.inflate(4, 4), 4, radius)
        pygame.draw.rect(surface, theme.TEXT, area.inflate(2, 2), 2, radius)


class Brush(Painting):
    label, how, wide = "Freehand", "Drag to paint", True

    def drag(self, pointer: Pointer) -> None:
        cells = strokes.line(self._shape, self.last, pointer.cell, self.palette.width)
        self.editor.document.paint(cells, self._ink(pointer))
        self.last = pointer.cell


class Line(Painting):
    label, how, wide = "Line", "Drag from one end to the other", True

    def drag(self, pointer: Pointer) -> None:
        self.editor.document.abandon()
        cells = strokes.line(self._shape, self.start, pointer.cell, self.palette.width)
        self.editor.document.paint(cells, self._ink(pointer))


class Rectangle(Painting):
    label, how = "Rectangle", "Drag from corner to corner"

    def drag(self, pointer: Pointer) -> None:
        self.editor.document.abandon()
        self.editor.document.paint(strokes.rectangle(self._shape, self.start, pointer.cell), self._ink(pointer))


class Fill(Painting):
    label, how = "Fill", "Click to fill an area of one kind"

    def press(self, pointer: Pointer) -> None:
        document, ink = self.editor.document, self._ink(pointer)
        document.paint(strokes.flood(ink.grid(document.scenario.terrain), pointer.cell), ink)


class Handling(Mode):
    """A mode for groups and flags, in which the right button deletes."""

    held: Piece | None = None

    def under(self, pointer: Pointer) -> Piece | None:
        return self.editor.preview.piece_at(self.editor.document.scenario, pointer.position)

    def press(self, pointer: Pointer) -> None:
        self.held = self.under(pointer)
        self.deleting = pointer.button == pygame.BUTTON_RIGHT or isinstance(self, Delete)
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        if not self.deleting:
            self.editor.document.abandon()
            self.apply(pointer)
        elif piece := self.under(pointer):
            self.editor.document.remove(piece)

    def apply(self, pointer: Pointer) -> None:
        """Make the change afresh, as if the button were let go here."""

    def draw(self, surface: Surface, pointer: Pointer) -> None:
        if not pointer.button and (piece := self.under(pointer)):
            words = f"{piece.name} ({sum(piece.units.values())})" if isinstance(piece, Group) else "Flag"
            x, y = self.editor.app.view.camera.to_screen((piece.at[0] + 0.5, piece.at[1] + 0.5))
            shapes.ring(surface, theme.TEXT, (x, y), px(12))
            shapes.tag(surface, theme.shortened(words, "small", px(240)), (x, y - px(26)))

    def _ghost(self, surface: Surface, pointer: Pointer, picture: Callable[[int], Surface]) -> None:
        side, (x, y) = max(self.editor.preview.view.units.side, px(28)), self._centre(pointer)
        ghost = picture(side).copy()
        ghost.set_alpha(190)
        surface.blit(ghost, (x - side / 2, y - side * sprites.FEET))


class Units(Handling):
    label, hint = "Units", "Click to place a group · Right-click one to delete it"

    def apply(self, pointer: Pointer) -> None:
        unit = self.editor.unit_in_hand
        self.editor.document.add_group(
            unit.name, self.palette.count if unit.speed else 1, self.palette.team, pointer.cell
        )

    def draw(self, surface: Surface, pointer: Pointer) -> None:
        roster, name = self.editor.document.scenario.roster, self.editor.unit_in_hand.name
        self._ghost(surface, pointer, lambda side: sprites.portrait(roster, name, self.palette.team, side))


class Flags(Handling):
    label, hint = "Flag", "Click to plant this team's flag · Right-click one to delete it"

    def apply(self, pointer: Pointer) -> None:
        self.editor.document.put_flag(self.palette.team, pointer.cell)

    def draw(self, surface: Surface, pointer: Pointer) -> None:
        self._ghost(surface, pointer, lambda side: sprites.flag(self.palette.team, side))


class Move(Handling):
    label, hint = "Move", "Drag a group, a tower or a flag · Right-click one to delete it"

    def apply(self, pointer: Pointer) -> None:
        if self.held:
            document = self.editor.document
            terrain = document.scenario.terrain
            x, y = (self.held.at[axis] + pointer.cell[axis] - self.start[axis] for axis in (0, 1))
            document.move(self.held, (min(max(x, 0), terrain.width - 1), min(max(y, 0), terrain.height - 1)))


class Delete(Handling):
    label, hint = "Delete", "Click or sweep over groups, towers and flags"


class Orders(Handling):
    label = "Orders"

    @property
    def hint(self) -> str:  # type: ignore[override]
        chosen = self.editor.preview.chosen(self.editor.document.scenario)
        if not chosen:
            return "Click a group, to set its stance and orders"
        return f"{theme.spoken(chosen.name)}: click each place to go or enemy to attack · Right-click to change group"

    def press(self, pointer: Pointer) -> None:
        document, preview, piece = self.editor.document, self.editor.preview, self.under(pointer)
        group = piece if isinstance(piece, Group) else None
        chosen = preview.chosen(document.scenario)
        if group and (not chosen or group.team == chosen.team or pointer.button == pygame.BUTTON_RIGHT):
            preview.choose(group)
        elif chosen and pointer.button == pygame.BUTTON_RIGHT:
            preview.choose(None)
        elif chosen:
            document.add_order(chosen, None if group else pointer.cell, group.name if group else None)

    def drag(self, pointer: Pointer) -> None:
        pass


class Goal(Handling):
    label = "Goal"

    @property
    def hint(self) -> str:  # type: ignore[override]
        if not (aim := self.editor.document.scenario.victory):
            return "Click the place to reach, or each enemy group to destroy"
        if aim.reach or aim.destroy:
            return "Click to move the goal" if aim.reach else "Click an enemy group to ring it, or to leave it out"
        return "To make the enemy attack, give it orders under Armies"

    def press(self, pointer: Pointer) -> None:
        document, piece = self.editor.document, self.under(pointer)
        aim = document.scenario.victory or Victory()
        if isinstance(piece, Group) and piece.team and not (aim.reach or aim.hold or aim.score):
            others = tuple(name for name in aim.destroy if name != piece.name)
            document.set_goal(destroy=others if piece.name in aim.destroy else (*others, piece.name))
        elif aim.reach or not document.scenario.victory:
            document.set_goal(reach=pointer.cell)

    def drag(self, pointer: Pointer) -> None:
        if (aim := self.editor.document.scenario.victory) and aim.reach not in (None, pointer.cell):
            self.editor.document.set_goal(reach=pointer.cell)


PAGES = {"Terrain": (Brush, Line, Rectangle, Fill), "Armies": (Units, Flags, Move, Delete, Orders), "Task": (Goal,)}
MODES = tuple(mode for page in PAGES.values() for mode in page)
