"""Sends each event to the one thing that should hear it: a dialog, a control, a key's action or the map.

A drag belongs to whatever it began on, so nothing that starts on the panel ever reaches the map.
"""

from typing import TYPE_CHECKING

import pygame

from sandbox.app.kit.widgets import Position
from sandbox.app.shell.keys import PAN_KEYS, PAN_SPEED, chord
from sandbox.app.shell.parts import Pointer, Tool

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

DOUBLE_CLICK_SECONDS = 0.35
DOUBLE_CLICK_PIXELS = 5
SHIFTS = {pygame.K_LSHIFT, pygame.K_RSHIFT}
CONTROLS = {pygame.K_LCTRL, pygame.K_RCTRL, pygame.K_LGUI, pygame.K_RGUI}
ALTS = {pygame.K_LALT, pygame.K_RALT}
SIDEWAYS_STEP = 40
"""Pixels for each step of a sideways scroll."""
BUTTON_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Input:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.position: Position = (-1, -1)
        self.still_since = 0.0
        self.just_clicked = False
        """Until the pointer moves again. Who has just used a control needs no tooltip."""
        self.button = 0
        """The button whose drag is under way."""
        self._keys: set[int] = set()
        self._dragging: Tool | str | None = None
        self._last_press = (-1.0, pygame.Vector2(), 0)

    @property
    def shift(self) -> bool:
        return bool(self._keys & SHIFTS)

    @property
    def alt(self) -> bool:
        return bool(self._keys & ALTS)

    @property
    def over_map(self) -> bool:
        app = self.app
        free = not app.dialogs and self._dragging != "controls" and not app.hud.covers(self.position)
        return free and app.view.rect.collidepoint(self.position)

    def pointer(self, double: bool = False) -> Pointer:
        camera, at = self.app.view.camera, self.position
        return Pointer(at, camera.to_map(at), camera.cell_at(at), self.button, self.shift, double)

    def drop_drag(self) -> None:
        """The tool or the game has changed, so the rest of a drag on the map means nothing."""
        if isinstance(self._dragging, Tool):
            self._dragging = "nothing"

    def hold(self, seconds: float) -> None:
        for key in self._keys & PAN_KEYS.keys() if not self.app.dialogs and not self.app.chrome.gui.typing else ():
            self.app.view.camera.pan(*pygame.Vector2(PAN_KEYS[key]) * PAN_SPEED * seconds)

    def handle(self, event: pygame.Event) -> None:
        app, before = self.app, self.position
        self._track(event)
        if event.type == pygame.QUIT:
            app.quit()
        elif event.type == pygame.DROPFILE:
            app.open(event.file)
        elif app.dialogs:
            self._to_dialog(event)
        elif event.type == pygame.KEYDOWN and not app.chrome.gui.typing:
            app.press_key(chord(event))
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            app.chrome.gui.set_focus_set(None)
        elif event.type == pygame.MOUSEWHEEL and app.view.rect.collidepoint(self.position):
            self._wheel(event)
        elif not self._to_map(event, before) and not (event.type == pygame.MOUSEMOTION and self.over_map):
            self._to_controls(event)

    def _track(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, *BUTTON_EVENTS):
            self.position, self.still_since = event.pos, self.app.time
            self.just_clicked = event.type in BUTTON_EVENTS
        elif event.type == pygame.KEYDOWN:
            self._keys.add(event.key)
        elif event.type == pygame.KEYUP:
            self._keys.discard(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._keys.clear()
        elif event.type == pygame.WINDOWLEAVE and not self.button:
            self.position = (-1, -1)

    def _to_dialog(self, event: pygame.Event) -> None:
        dialogs = self.app.dialogs
        self.button, self._dragging = 0, None
        dialogs.lay_out(self.app.area)
        assert dialogs.gui is not None
        if event.type == pygame.KEYDOWN and (event.key == pygame.K_ESCAPE or not dialogs.gui.typing):
            dialogs.press_key(chord(event))
        else:
            dialogs.panes[1].handle(event, self.position)
            dialogs.gui.process_events(event)

    def _to_controls(self, event: pygame.Event) -> None:
        for pane in self.app.chrome.panes:
            pane.handle(event, self.position)
        self.app.chrome.gui.process_events(event)

    def _wheel(self, event: pygame.Event) -> None:
        if not self.shift:
            self.app.view.camera.zoom_about(self.position, event.y)
            self.app.view.camera.pan(event.x * SIDEWAYS_STEP, 0)
        elif steps := event.y or -event.x:  # With Shift held, macOS reports a turn upwards as one to the left.
            self.app.session.nudge_sew(steps)

    def _to_map(self, event: pygame.Event, before: Position) -> bool:
        """Follow a drag, and say whether the event was the map's."""
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            if self.button not in (0, event.button):
                return True
            self.button = event.button
            self._press()
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self.button:
            dragging, pointer = self._dragging, self.pointer()
            self.button, self._dragging = 0, None
            if isinstance(dragging, Tool):
                dragging.release(pointer)
            return dragging != "controls"
        elif event.type != pygame.MOUSEMOTION:
            return False
        elif isinstance(self._dragging, Tool):
            self._dragging.drag(self.pointer())
        elif self._dragging == "camera":
            self.app.view.camera.pan(before[0] - self.position[0], before[1] - self.position[1])
        if self._dragging == "minimap":
            self.app.view.camera.look_at(self.app.hud.minimap.to_map(self.position))
        return self._dragging not in (None, "controls")

    def _press(self) -> None:
        app = self.app
        if not app.view.rect.collidepoint(self.position):
            self._dragging = "controls"
            return
        app.chrome.gui.set_focus_set(None)
        if app.hud.covers(self.position):
            self._dragging = "minimap"
        elif self.button == pygame.BUTTON_MIDDLE or self._keys & CONTROLS:
            self._dragging = "camera"
        else:
            time, place, button = self._last_press
            again = button == self.button and place.distance_to(self.position) <= DOUBLE_CLICK_PIXELS
            self._last_press = (app.time, pygame.Vector2(self.position), self.button)
            self._dragging = app.tool
            app.tool.press(self.pointer(double=again and app.time - time <= DOUBLE_CLICK_SECONDS))
