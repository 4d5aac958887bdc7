"""The painted widgets: text, headings, switches, sliders and free pictures."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Canvas, Live, Position, now

KNOB, TRACK_Y, MARK_ROW = 8, 26, 12


@dataclass(eq=False)
class Text(Canvas):
    """Wrapped text, shown as typed. With no words it takes no room."""

    words: Live[str]
    style: str
    colour: Live[Colour]
    wrap: bool

    def height(self, width: int) -> int:
        return self._picture(width).height if now(self.words) else 0

    def state(self) -> object:
        return now(self.words), now(self.colour)

    def paint(self, surface: Surface) -> None:
        surface.blit(self._picture(surface.width))

    def _picture(self, width: int) -> Surface:
        if self.wrap:
            return theme.text(now(self.words), self.style, now(self.colour), width)
        return theme.text(theme.shortened(now(self.words), self.style, width), self.style, now(self.colour))


@dataclass(eq=False)
class Heading(Canvas):
    words: str

    def height(self, width: int) -> int:
        return px(20)

    def paint(self, surface: Surface) -> None:
        middle = surface.height - px(7)
        right = theme.write(surface, self.words.upper(), "tiny", theme.ACCENT, midleft=(0, middle)).right
        surface.fill(theme.LINE, (right + px(8), middle, surface.width, px(1)))


@dataclass(eq=False)
class Switch(Canvas):
    label: str
    value: Callable[[], bool]
    change: Callable[[bool], object]
    key: str

    def height(self, width: int) -> int:
        return px(22)

    def state(self) -> object:
        return self.value()

    def press(self, position: Position, button: int) -> None:
        self.change(not self.value())

    def paint(self, surface: Surface) -> None:
        on, middle = self.value(), surface.height // 2
        track = Rect(0, 0, px(28), px(16)).move_to(centery=middle)
        shapes.rounded(surface, theme.ACCENT if on else theme.HOVER, track, track.height)
        knob_x = track.right - track.height // 2 if on else track.height // 2
        pygame.draw.aacircle(surface, theme.ON_ACCENT if on else theme.MUTED, (knob_x, middle), px(5))
        left = track.right + px(7)
        label = theme.shortened(self.label, "body", surface.width - left)
        colour = theme.TEXT if on or self.hovered else theme.MUTED
        right = theme.write(surface, label, "body", colour, midleft=(left, middle)).right
        cap = Rect(right + px(6), 0, theme.font("tiny").size(self.key)[0] + px(9), px(15)).move_to(centery=middle)
        if self.key and cap.right <= surface.width:
            shapes.rounded(surface, theme.RAISED, cap, px(3))
            theme.write(surface, self.key, "tiny", theme.MUTED, center=cap.center)


@dataclass(eq=False)
class Slider(Canvas):
    """A click on the track moves it there. `marks` are named values, to which it snaps when near or on the name."""

    label: str
    value: Callable[[], float]
    change: Callable[[float], object]
    low: Live[float]
    high: Live[float]
    unit: str = ""
    whole: bool = False
    logarithmic: bool = False
    ends: tuple[str, str] | None = None
    marks: Live[Mapping[float, str]] = field(default_factory=dict)
    apart: str = ""
    """The name of a mark that moves among the others, and so has a row of its own."""

    def height(self, width: int) -> int:
        return px(36 + MARK_ROW * (1 + bool(self.apart)) * bool(now(self.marks)))

    def state(self) -> object:
        return self.value(), now(self.low), now(self.high), now(self.marks)

    def x_of(self, value: float, width: int) -> int:
        """Where `value` lies on a slider `width` pixels wide, for drawing a chart along it."""
        low, high = now(self.low), now(self.high)
        value = min(max(value, low), high)
        if self.logarithmic:
            low, high, value = math.log(low), math.log(high), math.log(value)
        return round(px(KNOB) + (width - 2 * px(KNOB) - 1) * (value - low) / ((high - low) or 1))

    def press(self, position: Position, button: int) -> None:
        self.drag(position)

    def drag(self, position: Position) -> None:
        width, low, high = self.element.rect.width, now(self.low), now(self.high)
        share = min(max((position[0] - px(KNOB)) / (width - 2 * px(KNOB) - 1), 0), 1)
        value = low * (high / low) ** share if self.logarithmic else low + (high - low) * share
        value = round(value) if self.whole else float(f"{value:.{2 if self.logarithmic or value < 10 else 3}g}")
        distance = {mark: abs(self.x_of(mark, width) - position[0]) for mark in now(self.marks)}
        if named := [
            mark for mark, rect in self._names(width).items() if rect.inflate(px(4), 0).collidepoint(position)
        ]:
            value = named[0]
        elif distance and min(distance.values()) <= px(4):
            value = min(distance, key=distance.__getitem__)
        if (value := min(max(value, low), high)) != self.value():
            self.change(value)

    def paint(self, surface: Surface) -> None:
        width, y = surface.width, px(TRACK_Y)
        reading = f"{theme.figure(self.value())} {self.unit}".strip()
        marks, names = now(self.marks), self._names(width)
        if marks.get(self.value(), reading) != reading and self.value() not in names:
            reading += f" ({marks[self.value()]})"
        track = Rect(px(KNOB) // 2, y - px(3), width - px(KNOB), px(6))
        knob = self.x_of(self.value(), width)
        if self.ends:
            theme.write(surface, self.ends[0], "small", theme.BAD, midleft=(0, px(8)))
            theme.write(surface, self.ends[1], "small", theme.SAFETY.lerp("white", 0.4), midright=(width, px(8)))
            theme.write(surface, f"{self.label} {reading}", "bold", center=(width // 2, px(8)))
            shapes.ramp(surface, (theme.DANGER, theme.MUTED, theme.SAFETY), track)
        else:
            theme.write(surface, self.label, "body", theme.MUTED, midleft=(0, px(8)))
            theme.write(surface, reading, "bold", midright=(width, px(8)))
            shapes.rounded(surface, theme.HOVER, track)
            shapes.rounded(surface, theme.ACCENT, track.move_to(width=knob - track.x))
        for mark, name in marks.items():
            x, long = self.x_of(mark, width), name == self.apart
            long = long and not any(rect.left <= x <= rect.right for other, rect in names.items() if other != mark)
            surface.fill(theme.MUTED, (x, y + px(4), px(1), px(4 + MARK_ROW * long)))
        for mark, rect in names.items():
            surface.blit(theme.text(marks[mark], "tiny", theme.TEXT if mark == self.value() else theme.MUTED), rect)
        pygame.draw.aacircle(surface, theme.WELL, (knob, y), px(KNOB))
        pygame.draw.aacircle(surface, theme.ACCENT if self.hovered else theme.TEXT, (knob, y), px(KNOB - 1.5))

    def _names(self, width: int) -> dict[float, Rect]:
        """A name that would overlap an earlier one moves aside, and is left out if that is not enough."""
        places: dict[float, Rect] = {}
        for mark, name in now(self.marks).items():
            x, taken = self.x_of(mark, width), list(places.values())
            rect = theme.text(name, "tiny", theme.MUTED).get_rect(midtop=(x, px(TRACK_Y + 8)))
            rect.top += rect.height * (name == self.apart)
            rect.left = max(min(rect.left, width - rect.width), 0)
            if (hit := rect.inflate(px(10), 0).collidelist(taken)) >= 0:
                other = taken[hit].inflate(px(12), 0)
                rect = rect.move_to(right=other.left) if x < other.centerx else rect.move_to(left=other.right)
            if rect.inflate(px(10), 0).collidelist(taken) < 0 and abs(rect.centerx - x) <= rect.width / 2 + px(4):
                places[mark] = rect
        return places


@dataclass(eq=False)
class Picture(Canvas):
    """A canvas made of functions. `tall` is a length, or a function from the width to the height in pixels."""

    tall: float | Callable[[int], int]
    draw: Callable[[Surface], object]
    shows: Callable[[], object]
    click: Callable[[Position, int], object] | None = None
    dragged: Callable[[Position], object] | None = None
    explain: Callable[[Position], str] | None = None

    def height(self, width: int) -> int:
        return self.tall(width) if callable(self.tall) else px(self.tall)

    def state(self) -> object:
        return self.shows()

    def paint(self, surface: Surface) -> None:
        self.draw(surface)

    def press(self, position: Position, button: int) -> None:
        if self.click:
            self.click(position, button)

    def drag(self, position: Position) -> None:
        if self.dragged:
            self.dragged(position)

    def tip_at(self, position: Position) -> str:
        return (self.explain and self.explain(position)) or super().tip_at(position)
