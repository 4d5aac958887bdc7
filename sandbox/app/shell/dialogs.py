"""Dialogs: one at a time over the dimmed window, while the game waits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.pane import Pane
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Gui, Live

DIMMING = (95, 95, 105)
Answers = Mapping[str, Callable[[], object] | None]


@dataclass(eq=False)
class Dialog:
    title: Live[str]
    build: Callable[[Column], object]
    """Fills the body, which scrolls if it must."""
    answers: Answers
    """Buttons along the foot, the first stressed and given by Enter. Each closes the dialog and then runs."""
    width: float = 460
    height: float = 0
    """The body's height, or 0 to fit what it holds."""


class Dialogs:
    def __init__(self) -> None:
        self.stack: list[Dialog] = []
        self.panes: list[Pane] = []
        self.gui: Gui | None = None
        self._built: Dialog | None = None
        self._rect = Rect()

    def __bool__(self) -> bool:
        return bool(self.stack)

    def show(self, dialog: Dialog) -> None:
        self.stack.append(dialog)

    def ask(self, title: str, words: str, answers: Answers) -> None:
        self.show(Dialog(title, lambda column: column.text(words, "body", theme.TEXT), answers))

    def tell(self, title: str, words: str) -> None:
        self.ask(title, words, {"OK": None})

    def close(self) -> None:
        """Close the topmost."""
        del self.stack[-1:]

    def rescale(self) -> None:
        self.gui, self._built, self.panes = None, None, []

    def answer(self, then: Callable[[], object] | None) -> None:
        self.close()
        if then:
            then()

    def press_key(self, chord: str) -> None:
        if chord == "esc":
            self.close()
        elif chord == "enter":
            self.answer(next(iter(self.stack[-1].answers.values()), None))

    def lay_out(self, window: Rect) -> None:
        dialog = self.stack[-1] if self.stack else None
        if dialog is not self._built:
            for pane in self.panes:
                pane.kill()
            self._built, self.panes = dialog, self._build(dialog, window) if dialog else []
        if dialog:
            width = min(px(dialog.width), window.width - px(24))
            heights = [pane.measure(width) for pane in self.panes]
            heights[1] = min(
                px(dialog.height) if dialog.height else heights[1], window.height - px(24) - heights[0] - heights[2]
            )
            self._rect = Rect(0, 0, width, sum(heights)).move_to(center=window.center)
            for index, pane in enumerate(self.panes):
                pane.show(Rect(self._rect.left, self._rect.top + sum(heights[:index]), width, heights[index]))

    def _build(self, dialog: Dialog, window: Rect) -> list[Pane]:
        self.gui = self.gui or Gui(window.size)
        head, body, foot = Pane(self.gui, (20, 12)), Pane(self.gui, (20, 2)), Pane(self.gui, (20, 14))
        head.column.text(dialog.title, "title", theme.TEXT, wrap=False)
        dialog.build(body.column)
        buttons = foot.column.row()
        buttons.text("")
        for index, (label, then) in enumerate(dialog.answers.items()):
            width = max(84, 24 + theme.width_of(label, "bold"))
            tip, look = (f"{label} (Enter)", "primary") if index == 0 else (label, "plain")
            buttons.button(label, partial(self.answer, then), tip, look=look, width=width)
        return [head, body, foot]

    def draw(self, surface: Surface) -> None:
        if self.gui and self.panes:
            surface.fill(DIMMING, special_flags=pygame.BLEND_RGB_MULT)
            shapes.rounded(surface, theme.HOVER, self._rect.inflate(2, 2), px(11))
            shapes.rounded(surface, theme.PANEL, self._rect, px(10))
            self.gui.draw_ui(surface)
            self.panes[1].draw_scroll_bar(surface)
