"""Keys for looking about: the camera, the tabs, and where a frame's time goes."""

from collections.abc import Iterable
from functools import partial

import pygame
from pygame import Surface

from sandbox.app.kit import cards
from sandbox.app.kit.theme import px
from sandbox.app.session.stopwatch import Stopwatch
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part

TIMINGS_SECONDS = 0.5


class Viewing(Part):
    _timings: tuple[float, list[Surface]] | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("Wheel", "Zoom about the pointer", topic="View")
        yield Action("Page Up", "Zoom in", partial(self._zoom, 2), "View", also="Z")
        yield Action("Page Down", "Zoom out", partial(self._zoom, -2), "View", also="Q")
        yield Action("Arrows", "Pan. So does a drag with Ctrl, with the middle button, or on the minimap", topic="View")
        yield Action("Home", "Show the whole map", lambda: self.app.view.camera.fit(), "View", also="O")
        yield Action("Tab", "Next tab of the panel", self._next_tab, "Window")
        yield Action("F11", "Full screen", self._toggle_full_screen, "Window", also="Ctrl+F")
        yield Action("F3", "Frame and tick times by part", self._toggle_timings, "Window", also="Ctrl+T")

    def _zoom(self, steps: int) -> None:
        self.app.view.camera.zoom_about(self.app.view.rect.center, steps)

    def _next_tab(self) -> None:
        tabs = self.app.tabs
        self.app.choose_tab(tabs[(tabs.index(self.app.tab) + 1) % len(tabs)])

    def _toggle_full_screen(self) -> None:
        app = self.app
        if pygame.display.is_fullscreen():
            app.screen = pygame.display.set_mode((app.preferences.width, app.preferences.height), pygame.RESIZABLE)
        else:
            app.note_size()
            app.screen = pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)

    def _toggle_timings(self) -> None:
        self._timings = None if self._timings else (-TIMINGS_SECONDS, [])

    def draw_on_map(self, surface: Surface) -> None:
        if self._timings:
            if self.app.time - self._timings[0] >= TIMINGS_SECONDS:
                units = ("Units alive", f"{len(self.app.view.crowd.ids):,}")
                frame = cards.table("Milliseconds a frame", _rows(self.app.stopwatch), px(176))
                tick = cards.table("Milliseconds a tick", [*_rows(self.session.tick_times), units], px(176))
                self._timings = self.app.time, [frame, tick]
            left = self.app.view.rect.left + px(8)
            for card in self._timings[1]:
                left = surface.blit(card, (left, self.app.view.rect.top + px(64))).right + px(4)


def _rows(stopwatch: Stopwatch) -> list[tuple[str, str]]:
    means = stopwatch.means()
    means |= {"All": sum(means.values()), "Slowest": max((sum(f.values()) for f in stopwatch.frames), default=0)}
    return [(part, f"{seconds * 1000:.1f}") for part, seconds in means.items()]
