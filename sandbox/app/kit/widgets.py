"""Widgets. Each reads its value through a function at every frame, so none can show a stale one."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

import pygame
import pygame_gui
from pygame import Rect, Surface
from pygame_gui.core import UIContainer, UIElement
from pygame_gui.elements import UIButton, UITextEntryLine

from sandbox.app.kit import theme
from sandbox.app.kit.theme import px

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
"""A value, or a function that gives its present value."""
Position = tuple[int, int]
CONTROL_HEIGHT = 28


def now(value: Any) -> Any:
    return value() if callable(value) else value


class Gui(pygame_gui.UIManager):
    """A manager in our theme, which learns where the pointer is from events, so that posted ones work too."""

    def __init__(self, size: tuple[int, int]) -> None:
        with warnings.catch_warnings(action="ignore"):  # It warns of loading a font when the theme first names it.
            super().__init__(size, theme.gui_theme(), enable_live_theme_updates=False)
        # pygame-gui takes fonts only as files. Buttons and text fields need ours, which can draw any user's text.
        for bold, look in ((False, "button"), (True, "#primary")):
            self.ui_theme.get_font([look])._GUIFontPygame__internal_font = theme.font("bold" if bold else "body")  # type: ignore[attr-defined]
        self.mouse_position = (-1, -1)

    def _update_mouse_position(self) -> None:
        pass

    def follow(self, pointer: Position, seconds: float) -> None:
        self.mouse_position = pointer
        self.update(seconds)

    @property
    def typing(self) -> bool:
        return any(isinstance(each, UITextEntryLine) and each.alive() for each in self.focused_set or ())


class Widget:
    """Something with a height for any width. Its pygame-gui element is made when it is first placed."""

    tip: Live[str] = ""
    width: float = 0
    """In a row, a fixed width. With 0 it shares what is left."""
    element: Any = None

    def height(self, width: int) -> int:
        return px(CONTROL_HEIGHT)

    def create(self, rect: Rect, container: UIContainer) -> UIElement:
        raise NotImplementedError

    def place(self, rect: Rect, container: UIContainer) -> None:
        if self.element is not None and self.element.relative_rect.size != rect.size:
            self.kill()
        if self.element is None:
            self.element = self.create(rect.copy(), container)
        elif self.element.relative_rect.topleft != rect.topleft:
            self.element.set_relative_position(rect.topleft)

    def prepare(self) -> None:
        """Catch up with anything that decides the height."""

    def refresh(self) -> None:
        """Catch up with the value shown."""

    def tip_at(self, position: Position) -> str:
        return str(now(self.tip))

    def leaves(self) -> Iterator["Widget"]:
        yield self

    def kill(self) -> None:
        if self.element is not None:
            self.element.kill()
        self.element = None


class _Painted(UIElement):
    def __init__(self, rect: Rect, container: UIContainer, owner: "Canvas") -> None:
        super().__init__(rect, container.ui_manager, container, starting_height=1, layer_thickness=1)
        self.owner = owner
        self.held = False

    def show_picture(self, picture: Surface) -> None:
        self._set_image(picture.premul_alpha())

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONUP:
            self.held = False
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            inside = (event.pos[0] - self.rect.x, event.pos[1] - self.rect.y)
            if event.type == pygame.MOUSEMOTION:
                if self.held:
                    self.owner.drag(inside)
            elif event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT) and self.hover_point(*event.pos):
                self.held = event.button == pygame.BUTTON_LEFT
                self.owner.press(inside, event.button)
                return True
        return False


class Canvas(Widget):
    """A widget that paints itself, again whenever `state()` changes. Positions are from its own top left."""

    _shown: object = None

    def state(self) -> object:
        return None

    def paint(self, surface: Surface) -> None:
        raise NotImplementedError

    def press(self, position: Position, button: int) -> None:
        pass

    def drag(self, position: Position) -> None:
        pass

    @property
    def hovered(self) -> bool:
        return bool(self.element.hovered)

    def create(self, rect: Rect, container: UIContainer) -> UIElement:
        self._shown = None
        return _Painted(rect, container, self)

    def refresh(self) -> None:
        shown = (self.state(), self.hovered)
        if shown != self._shown:
            self._shown = shown
            picture = Surface(self.element.rect.size, pygame.SRCALPHA)
            self.paint(picture)
            self.element.show_picture(picture)


class Button(Widget):
    def __init__(
        self, label: Live[str], press: Callable[[], object], look: str, enabled: Live[bool], selected: Live[bool]
    ) -> None:
        self.label, self.press, self.look, self.enabled, self.selected = label, press, look, enabled, selected

    def create(self, rect: Rect, container: UIContainer) -> UIElement:
        self._label = None
        return UIButton(rect, "", container.ui_manager, container, object_id=f"#{self.look}", command=self._pressed)

    def _pressed(self) -> None:
        # A click leaves a chosen button looking unchosen. This makes `refresh` choose it again.
        self.element.unselect()
        self.press()

    def refresh(self) -> None:
        button = self.element
        if self._label != (label := now(self.label)):
            self._label = label
            button.set_text(theme.shortened(label, "body" if self.look == "plain" else "bold", button.rect.width - 2))
        if button.is_enabled != (enabled := bool(now(self.enabled))):
            button.enable() if enabled else button.disable()
        if enabled and button.is_selected != (selected := bool(now(self.selected))):
            button.select() if selected else button.unselect()


class Entry(Widget):
    """A line of text to type in. `change` hears every edit, and `submit` hears Enter."""

    def __init__(self, value: Live[str], change: Callable[[str], object], submit: Callable[[], object] | None) -> None:
        self.value, self.change, self.submit = value, change, submit
        self.typed = self._given = now(value)
        self.wants_focus = False

    def create(self, rect: Rect, container: UIContainer) -> UIElement:
        return _EntryLine(rect, container, self)

    def refresh(self) -> None:
        if self.wants_focus:
            self.wants_focus = False
            self.element.ui_manager.set_focus_set(self.element)
        if self._given != (given := now(self.value)):
            self._given = given
            if given != self.typed:
                self.typed = given
                self.element.set_text(given)


class _EntryLine(UITextEntryLine):
    def __init__(self, rect: Rect, container: UIContainer, owner: Entry) -> None:
        super().__init__(rect, container.ui_manager, container)
        self.owner = owner
        self.set_text(owner.typed)

    def process_event(self, event: pygame.Event) -> bool:
        consumed = super().process_event(event)
        if self.get_text() != self.owner.typed:
            self.owner.typed = self.get_text()
            self.owner.change(self.owner.typed)
        entered = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if entered and self.is_focused:
            self.ui_manager.set_focus_set(None)
            if self.owner.submit:
                self.owner.submit()
        return consumed

    def kill(self) -> None:
        """Gaining the focus makes every key repeat, and only losing it ends that."""
        if self.is_focused:
            self.ui_manager.set_focus_set(None)
        super().kill()
