"""Keys for looking about: the camera, the tabs, and where a frame's time goes."""

from collections.abc import Iterable
from functools import partial

from pygame import Surface

from sandbox.app.keys import Action
from sandbox.app.kit import cards
from sandbox.app.kit.theme import px
from sandbox.app.plugins import Part, Section

TIMINGS_SECONDS = 0.5


class Viewing(Part):
    _timings: tuple[float, list[tuple[str, str]]] | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("Wheel", "Zoom about the pointer", topic="View")
        yield Action("Page Up", "Zoom in", partial(self._zoom, 2), "View")
        yield Action("Page Down", "Zoom out", partial(self._zoom, -2), "View")
        yield Action("Arrows", "Pan; or drag with the middle button, or on the minimap", topic="View")
        yield Action("Home", "Show the whole map", lambda: self.app.view.camera.fit(), "View")
        yield Action("Tab", "Next tab of the panel", self._next_tab, "Window")
        yield Action("F3", "Frame and tick times by part", self._toggle_timings, "Window")

    def _zoom(self, steps: int) -> None:
        self.app.view.camera.zoom_about(self.app.view.rect.center, steps)

    def _next_tab(self) -> None:
        tabs = list(dict.fromkeys(section.tab for section in self.app.parts_of(Section)))
        self.app.show_tab(tabs[(tabs.index(self.app.tab) + 1) % len(tabs)])

    def _toggle_timings(self) -> None:
        self._timings = None if self._timings else (-TIMINGS_SECONDS, [])

    def draw_on_map(self, surface: Surface) -> None:
        if self._timings:
            if self.app.time - self._timings[0] >= TIMINGS_SECONDS:
                self._timings = self.app.time, self._read_timings()
            card = cards.table("Milliseconds a frame", self._timings[1], px(176))
            surface.blit(card, (self.app.view.rect.left + px(8), self.app.view.rect.top + px(64)))

    def _read_timings(self) -> list[tuple[str, str]]:
        stopwatch = self.app.stopwatch
        means = stopwatch.means()
        means |= {"All": sum(means.values()), "Slowest": max((sum(f.values()) for f in stopwatch.frames), default=0)}
        rows = [(part, f"{seconds * 1000:.1f}") for part, seconds in means.items()]
        return [*rows, ("Units alive", f"{len(self.app.view.crowd.ids):,}")]
