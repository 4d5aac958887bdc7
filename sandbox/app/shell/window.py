"""The window: it holds the game on show and the parts, and runs one frame at a time."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from typing import TypeVar, cast

import pygame
from pygame import Rect, Surface, Vector2

from sandbox.app.kit import cards, theme
from sandbox.app.kit.theme import Colour
from sandbox.app.session.jobs import Job, Jobs
from sandbox.app.session.loading import load_game
from sandbox.app.session.session import Session
from sandbox.app.session.stopwatch import Stopwatch
from sandbox.app.session.worker import frame_under_way
from sandbox.app.shell.chrome import Chrome
from sandbox.app.shell.dialogs import Dialogs
from sandbox.app.shell.hud import Hud
from sandbox.app.shell.input import Input
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import TABS, Overlay, Part, Pointer, Section, Tool, in_start_order
from sandbox.app.shell.preferences import MAX_SIDE, MIN_SIZE, Preferences
from sandbox.app.view.map_view import MapView
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

P = TypeVar("P", bound=Part)
TOOLTIP_SECONDS = 0.45
PANEL_SECONDS = 0.1
POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
DESIGN_SIZE = (1280, 720)
MIN_ROOM = (853, 480)
"""The layout needs this many of its own pixels, whatever the text size."""
MIN_SCALE = 0.5
GROWTH = 0.6
"""A window twice as large has controls 1.6 times as large: the rest of the gain goes to the map."""


def scale_for(size: tuple[int, int], text_size: int) -> float:
    larger = min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
    wanted = (1 + (larger - 1) * GROWTH) * text_size / 100
    return max(MIN_SCALE, min(wanted, size[0] / MIN_ROOM[0], size[1] / MIN_ROOM[1]))


class App:
    def __init__(
        self, screen: Surface, game: Game, parts: Sequence[type[Part]], preferences: Preferences, remembers: bool = True
    ) -> None:
        self.screen, self.preferences = screen, preferences
        self.remembers = remembers
        """Whether the files that it opens go on the list of recent ones."""
        self.running = True
        self.time = 0.0
        """Seconds since the window opened."""
        self.synchronous = False
        """If true, a frame waits for its jobs and paints everything, however slow: for pictures and tests."""
        self.overlays = {"influence"}
        """The names of those that are on."""
        self._heat_layers: list[Overlay] = []
        self.jobs, self.dialogs, self.stopwatch = Jobs(), Dialogs(), Stopwatch()
        self.input, self.hud = Input(self), Hud(self)
        self.session = Session(game)
        self.view = MapView(self.session, self.area)
        self._made: dict[type[Part], Part] = {}
        for kind in in_start_order(parts):
            self._made[kind] = kind(self)
        self.parts = list(self._made.values())
        """Each after those that it needs."""
        self._listed = [self._made[kind] for kind in dict.fromkeys([*parts, *self._made])]
        self.actions: list[Action] = [action for part in self._listed for action in part.actions()]
        self.tool = self._default_tool = next(tool for tool in self.parts_of(Tool) if tool.is_default)
        self.tabs = sorted({section.tab for section in self.parts_of(Section)}, key=TABS.index)
        self.tab = self.tabs[0]
        self._loading: Job | None = None
        self._build_chrome()
        self.play(game)
        self._lay_out(0)

    def part(self, kind: type[P]) -> P:
        return cast(P, self._made[kind])

    def parts_of(self, kind: type[P]) -> list[P]:
        """In the order in which the window was given them, which is the order on screen."""
        return [part for part in self._listed if isinstance(part, kind)]

    @property
    def area(self) -> Rect:
        """What is laid out. A window that is too small for the smallest text shows only its top left."""
        return self.screen.get_rect().union((0, 0), Vector2(MIN_ROOM) * MIN_SCALE)

    @property
    def shown_overlays(self) -> list[Overlay]:
        """In the order in which they are drawn, the one that fills the ground lowest."""
        shown = [overlay for overlay in self.parts_of(Overlay) if overlay.shown]
        return sorted(shown, key=lambda overlay: not overlay.fills)

    @property
    def heat_layer(self) -> Overlay | None:
        """The overlay that fills the ground: of those that would, the last to be switched on."""
        known = dict.fromkeys([*self._heat_layers, *reversed(self.parts_of(Overlay))])
        self._heat_layers = [overlay for overlay in known if overlay.is_heat and overlay.shown]
        return self._heat_layers[-1] if self._heat_layers else None

    @property
    def hover(self) -> Pointer | None:
        """The pointer, while it is over the map."""
        return self.input.pointer() if self.input.over_map else None

    def say(self, words: str, colour: Colour = theme.TEXT) -> None:
        """Show a notice in the hint's place for a few seconds."""
        self.hud.notice = (words, colour, self.time)

    def may_meddle(self) -> bool:
        """Whether the player may place or remove units, or change sides or rules. If not, they are told."""
        if self.session.locked:
            self.say("This game is locked: win it with the army that you were given", theme.ACCENT)
        return not self.session.locked

    def use(self, tool: Tool | None = None) -> None:
        """Take up a tool, or with none, go back to selecting and ordering."""
        previous, self.tool = self.tool, tool or self._default_tool
        if previous is not self.tool:
            self.input.drop_drag()
            previous.put_down()

    def show_tab(self, tab: str) -> None:
        panel = self.chrome.panel
        self.tab, panel.scroll, panel.keeps_to_end = tab, 0, False

    def choose_tab(self, tab: str) -> None:
        """As the player does, which also puts down a tool that belongs to the panel as it was."""
        if self.tool.covers_panel or (tab != self.tab and not self.tool.covers_map):
            self.use()
        self.show_tab(tab)

    def prefer(self, **changes: object) -> None:
        self.preferences = self.preferences.changed(changes)

    def note_size(self) -> None:
        """Keep the window's size among the preferences."""
        if not pygame.display.is_fullscreen():
            width, height = (
                min(max(side, least), MAX_SIDE) for side, least in zip(self.screen.size, MIN_SIZE, strict=True)
            )
            self.prefer(width=width, height=height)

    def open(self, name: str | Path) -> None:
        """Give a file to the part that wants it, or else play it."""
        if not any(part.take_file(Path(name)) for part in self.parts):
            self.load(name)

    def load(self, name: str | Path, row: int | None = None) -> None:
        """Load a file or a shipped name in the background. If it is bad, the game on show is untouched."""
        if self._loading:
            self._loading.cancel()
        title = f"Opening {Path(name).name}"
        self._loading = self.jobs.start(
            title,
            lambda job: load_game(name, row=row, watch=job.watch),
            lambda game: self.leave(partial(self.play, game)),
        )

    def play(self, game: Game, keep_camera: bool = False) -> None:
        """Put another game on show, in a new session, without asking."""
        camera, previous = self.view.camera, self.view
        self.session = Session(game)
        self.view = MapView(self.session, self.chrome.map_rect, previous.ground)
        if keep_camera and camera.size == self.view.camera.size:
            self.view.camera = camera
        self._laid_out = -math.inf
        self.input.drop_drag()
        for part in self.parts:
            part.begin()

    def leave(self, then: Callable[[], object]) -> None:
        """Do something that loses the game on show, once every part has agreed."""
        reduce(lambda proceed, part: partial(part.confirm_leaving, proceed), self.parts, then)()

    def quit(self) -> None:
        self.leave(partial(setattr, self, "running", False))

    def press_key(self, chord: str) -> None:
        for action in self.actions:
            if action.run and chord in action.chords:
                action.run()
                return

    @frame_under_way()
    def frame(self, events: Iterable[pygame.Event], seconds: float) -> None:
        """Hear the events, let `seconds` pass, and draw."""
        timing = self.stopwatch.timing
        self.time += seconds
        started = time.perf_counter()
        with timing("Input"):
            for event in events:
                with self._reporting():
                    self.input.handle(event)
                if event.type not in POINTER_EVENTS or not self.input.over_map:
                    self._laid_out = -math.inf
                    if event.type == pygame.MOUSEBUTTONUP:
                        self.chrome.lay_out()
            self.input.hold(seconds)
        with timing("Taking ticks"), self._reporting():
            self.session.advance(0 if self.dialogs or self.tool.covers_map else seconds, self.synchronous)
        with timing("Advice"), self._reporting():
            for part in self.parts:
                part.update()
            if self.synchronous:
                self.jobs.wait()
            self.jobs.deliver()
        with timing("Panel"):
            self._lay_out(seconds)
        self._draw()
        self.stopwatch.end_frame()
        self.jobs.note_frame(started)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (SandboxError, OSError) as error:
            self.dialogs.tell("That cannot be done", str(error))

    def _build_chrome(self) -> None:
        self._built_for = (self.screen.size, self.preferences.text_size)
        theme.set_scale(scale_for(*self._built_for))
        self.chrome, self._laid_out = Chrome(self), -math.inf
        self.dialogs.rescale()

    def _lay_out(self, seconds: float) -> None:
        if self._built_for != (self.screen.size, self.preferences.text_size):
            self._build_chrome()
        # Controls that nobody is touching catch up less often, and if they can, in a frame that has little to do.
        waited = self.time - self._laid_out
        touched = self.synchronous or any(pane.rect.collidepoint(self.input.position) for pane in self.chrome.panes)
        if touched or waited >= PANEL_SECONDS * (3 if self.session.busy else 1):
            self._laid_out, self.session.busy = self.time, True
            self.chrome.lay_out()
            self.chrome.gui.follow((-1, -1) if self.dialogs else self.input.position, min(waited, PANEL_SECONDS))
            self.chrome.repaint()
        self.dialogs.lay_out(self.area)
        self.view.camera.move_to(self.chrome.map_rect)
        if self.dialogs.gui and self.dialogs:
            self.dialogs.gui.follow(self.input.position, seconds)

    def _draw(self) -> None:
        screen, timing = self.screen, self.stopwatch.timing
        if not self.tool.covers_map:
            self.view.health_bars = self.preferences.health_bars
            self.view.draw(screen, self.shown_overlays, self.synchronous, self.stopwatch)
        with timing("Labels"):
            screen.set_clip(self.view.rect)
            for part in self.parts if not self.tool.covers_map else ():
                part.draw_on_map(screen)
            self.tool.draw(screen)
            screen.set_clip(self.view.rect)
            self.hud.draw(screen)
            screen.set_clip(None)
        with timing("Panel"):
            self.chrome.draw(screen)
            self.dialogs.draw(screen)
            idle = not (self.input.button or self.input.just_clicked)
            if idle and self.time - self.input.still_since > TOOLTIP_SECONDS:
                for pane in self.dialogs.panes or self.chrome.panes:
                    if tip := pane.tip_at(self.input.position):
                        cards.draw_tooltip(screen, tip, self.input.position)
