"""Columns and rows. Describe what a panel holds, top to bottom, and it is laid out for you:

    column.heading("Weather")
    column.text(lambda: f"{sky.clouds} clouds")
    row = column.row()
    row.button("Rain", sky.rain, tip="Make it rain")
    row.switch("Wind", lambda: sky.windy, sky.set_windy, tip="Blow the clouds along")
    column.when(lambda: sky.windy).setting(Sky.declarations()["gusts"], lambda: sky.gusts, sky.set_gusts)

Labels and other `Live` arguments take a value or a function. Lengths are those of a 1280x720 window.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from pygame import Rect, Surface
from pygame_gui.core import UIContainer

from sandbox.app.kit import theme
from sandbox.app.kit.controls import Heading, Picture, Slider, Switch, Text
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.tiles import Tile, Tiles
from sandbox.app.kit.widgets import Button, Entry, Live, Widget
from sandbox.tactics.settings import Declaration

W = TypeVar("W", bound=Widget)
GAP = 6
WIDE_RANGE = 200
"""A setting whose top is this many times its bottom gets a logarithmic slider."""


class Column(Widget):
    def __init__(self, gap: float = GAP) -> None:
        self.children: list[Widget] = []
        self.gap = gap
        self._measured: dict[int, list[tuple[int, int]]] = {}

    def add(self, widget: W, tip: Live[str] = "", width: float = 0) -> W:
        widget.tip, widget.width = tip, width
        self.children.append(widget)
        return widget

    def heading(self, words: str, tip: str = "") -> Heading:
        return self.add(Heading(words), tip)

    def text(
        self,
        words: Live[str],
        style: str = "small",
        colour: Live[Colour] = theme.MUTED,
        *,
        tip: Live[str] = "",
        wrap: bool = True,
        width: float = 0,
    ) -> Text:
        return self.add(Text(words, style, colour, wrap), tip, width)

    def button(
        self,
        label: Live[str],
        press: Callable[[], object],
        tip: Live[str],
        *,
        look: str = "plain",
        enabled: Live[bool] = True,
        selected: Live[bool] = False,
        width: float = 0,
    ) -> Button:
        """`look` is "plain", "primary" or "tab"."""
        return self.add(Button(label, press, look, enabled, selected), tip, width)

    def switch(
        self, label: str, value: Callable[[], bool], change: Callable[[bool], object], tip: str, key: str = ""
    ) -> Switch:
        return self.add(Switch(label, value, change, key), tip)

    def slider(
        self,
        label: str,
        value: Callable[[], float],
        change: Callable[[Any], object],
        low: Live[float],
        high: Live[float],
        tip: Live[str],
        **options: Any,
    ) -> Slider:
        """The options are `Slider`'s: unit, whole, logarithmic, ends, marks and apart."""
        return self.add(Slider(label, value, change, low, high, **options), tip)

    def choice(
        self,
        options: Mapping[Any, str],
        value: Callable[[], Any],
        change: Callable[[Any], object],
        tip: str | Mapping[Any, str],
        *,
        across: int = 4,
        look: str = "plain",
    ) -> None:
        """One button for each of `options` (value to label), `across` to a row. `tip` may differ by value."""
        rows = self.column(gap=3)
        for index, (option, label) in enumerate(options.items()):
            if index % across == 0:
                row = rows.row(gap=3)
            chosen = partial(lambda option: value() == option, option)
            words = tip if isinstance(tip, str) else tip[option]
            row.button(label, partial(change, option), words, look=look, selected=chosen)

    def setting(self, declared: Declaration, value: Callable[[], Any], change: Callable[[Any], object]) -> None:
        """The control that suits a declared setting."""
        if isinstance(declared.default, bool):
            self.switch(declared.label, value, change, declared.meaning)
        elif isinstance(declared.default, str):
            self.text(declared.label, "body", tip=declared.meaning)
            if declared.choices:
                self.choice({name: theme.spoken(name) for name in declared.choices}, value, change, declared.meaning)
            else:
                self.entry(value, change, declared.meaning)
        else:
            low, high = declared.low, declared.high
            kind = {"whole": isinstance(declared.default, int), "logarithmic": 0 < low * WIDE_RANGE <= high}
            self.slider(declared.label, value, change, low, high, declared.meaning, unit=declared.unit, **kind)

    def entry(
        self,
        value: Live[str],
        change: Callable[[str], object],
        tip: str,
        *,
        submit: Callable[[], object] | None = None,
        width: float = 0,
    ) -> Entry:
        return self.add(Entry(value, change, submit), tip, width)

    def picture(
        self,
        height: float | Callable[[int], int],
        draw: Callable[[Surface], object],
        shows: Callable[[], object] = lambda: None,
        *,
        tip: Live[str] = "",
        width: float = 0,
        **handlers: Any,
    ) -> Picture:
        """Anything else: `draw` runs again when `shows()` changes. Handlers are click, dragged and explain."""
        return self.add(Picture(height, draw, shows, **handlers), tip, width)

    def space(self, height: float) -> None:
        """Makes a row at least this high."""
        self.picture(height, lambda _: None, width=1)

    def tiles(
        self,
        tiles: Callable[[], Sequence[Tile]],
        click: Callable[[int, int], object] | None = None,
        side: float = 40,
        *,
        one_line: bool = False,
    ) -> Tiles:
        return self.add(Tiles(tiles, click, side, one_line))

    def column(self, gap: float = GAP, width: float = 0) -> "Column":
        return self.add(Column(gap), width=width)

    def row(self, gap: float = GAP, top: bool = False) -> "Row":
        return self.add(Row(gap, top))

    def when(self, condition: Callable[[], object]) -> "Column":
        """A column that is there only while `condition()` holds."""
        return self.add(_Optional(condition))

    def rebuilt(self, key: Callable[[], object], build: Callable[["Column"], object]) -> None:
        """A column that `build` fills afresh whenever `key()` changes."""
        self.add(_Rebuilt(key, build))

    def shown(self) -> list[Widget]:
        return self.children

    def _widths(self, width: int) -> list[int]:
        return [width] * len(self.shown())

    def _sizes(self, width: int) -> list[tuple[int, int]]:
        """The children's, measured once between one `prepare` and the next."""
        if width not in self._measured:
            pairs = zip(self.shown(), self._widths(width), strict=True)
            self._measured[width] = [(each, child.height(each)) for child, each in pairs]
        return self._measured[width]

    def height(self, width: int) -> int:
        heights = [height for _, height in self._sizes(width) if height]
        return sum(heights) + px(self.gap) * max(len(heights) - 1, 0)

    def place(self, rect: Rect, container: UIContainer) -> None:
        top, gap = rect.top, px(self.gap)
        for child, (width, height) in zip(self.shown(), self._sizes(rect.width), strict=True):
            if height:
                child.place(Rect(rect.left, top, width, height), container)
                top += height + gap
            else:
                child.kill()

    def prepare(self) -> None:
        self._measured = {}
        for child in self.shown():
            child.prepare()

    def leaves(self) -> Iterator[Widget]:
        for child in self.shown():
            yield from child.leaves()

    def kill(self) -> None:
        for child in self.children:
            child.kill()


class Row(Column):
    """Side by side, centred on one line or hung from the top."""

    def __init__(self, gap: float, top: bool) -> None:
        super().__init__(gap)
        self.top = top

    def _widths(self, width: int) -> list[int]:
        fixed = [px(child.width) if child.width else 0 for child in self.children]
        left = width - sum(fixed) - px(self.gap) * (len(fixed) - 1)
        return [each or max(1, left // fixed.count(0)) for each in fixed]

    def height(self, width: int) -> int:
        return max((height for _, height in self._sizes(width)), default=0)

    def place(self, rect: Rect, container: UIContainer) -> None:
        left, gap = rect.left, px(self.gap)
        for child, (width, height) in zip(self.children, self._sizes(rect.width), strict=True):
            if height:
                child.place(Rect(left, rect.top if self.top else rect.centery - height // 2, width, height), container)
            else:
                child.kill()
            left += width + gap


class _Optional(Column):
    def __init__(self, condition: Callable[[], object]) -> None:
        super().__init__()
        self.condition, self.present = condition, False

    def shown(self) -> list[Widget]:
        return self.children if self.present else []

    def prepare(self) -> None:
        self.present = bool(self.condition())
        super().prepare()


class _Rebuilt(Column):
    def __init__(self, key: Callable[[], object], build: Callable[[Column], object]) -> None:
        super().__init__()
        self.key, self.build = key, build
        self.built_for = object()

    def prepare(self) -> None:
        if (key := self.key()) != self.built_for:
            self.built_for = key
            self.kill()
            self.children.clear()
            self.build(self)
        super().prepare()
