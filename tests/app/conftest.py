"""`player(scenario)` opens the window with no display, and works it through posted events as a person would."""

import re

import pygame
import pytest

from sandbox.advisers.commanders import start_game
from sandbox.app.kit.widgets import now
from sandbox.app.registry import PARTS
from sandbox.app.session.loading import load_game
from sandbox.app.shell.preferences import Preferences
from sandbox.app.shell.window import App
from sandbox.content.scenario import Scenario

MODIFIERS = {"ctrl": (pygame.K_LCTRL, pygame.KMOD_LCTRL), "shift": (pygame.K_LSHIFT, pygame.KMOD_LSHIFT)}


class Player:
    def __init__(self, scenario="welcome", size=(1280, 720), parts=PARTS, **preferences):
        pygame.display.init()
        pygame.font.init()
        game = start_game(scenario, 0) if isinstance(scenario, Scenario) else load_game(scenario)
        self.app = App(pygame.display.set_mode(size), game, parts, Preferences(**{"tour_offered": True} | preferences))
        self.app.synchronous = True
        self.frame()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def frame(self, seconds=0.0):
        self.app.frame(pygame.event.get(), seconds)

    def wait(self, seconds):
        self.frame(seconds)
        self.frame()

    def move(self, position):
        self.post(pygame.MOUSEMOTION, pos=_whole(position), rel=(0, 0), buttons=(0, 0, 0))
        self.frame()

    def drag(self, start, end, button=1):
        self.post(pygame.MOUSEMOTION, pos=_whole(start), rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=_whole(start), button=button)
        self.post(pygame.MOUSEMOTION, pos=_whole(end), rel=(0, 0), buttons=(1, 0, 0))
        self.post(pygame.MOUSEBUTTONUP, pos=_whole(end), button=button)
        self.frame()

    def click(self, position, button=1):
        self.drag(position, position, button)

    def wheel(self, steps):
        self.post(pygame.MOUSEWHEEL, x=0, y=steps, precise_x=0.0, precise_y=float(steps), flipped=False)
        self.frame()

    def hold(self, name, down=True):
        self.post(pygame.KEYDOWN if down else pygame.KEYUP, key=MODIFIERS[name][0], mod=0, unicode="")

    def key(self, chord):
        """Such as "ctrl+a", "space" or "escape", in pygame's names."""
        *held, name = re.split(r"(?<=\w)\+", chord)
        mod = sum(MODIFIERS[each][1] for each in held)
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(kind, key=pygame.key.key_code(name), mod=mod, unicode="")
        self.frame()

    def type(self, words):
        self.post(pygame.TEXTINPUT, text=words)
        self.frame()

    def at(self, x, y):
        """The window position of the middle of a cell."""
        return self.app.view.camera.to_screen((x + 0.5, y + 0.5))

    def widgets(self):
        return [widget for pane in self.app.dialogs.panes or self.app.chrome.panes for widget in pane.widgets()]

    def control(self, label):
        """The window rectangle of the button, switch or slider with this label, scrolled into view.

        If the toolbar has one of the same name as the panel, it is the panel's.
        """
        for pane in self.app.dialogs.panes or reversed(self.app.chrome.panes):
            for widget in pane.widgets():
                if now(getattr(widget, "label", None)) == label:
                    if not pane.rect.contains(widget.element.rect):
                        pane.scroll += widget.element.rect.centery - pane.rect.centery
                        self.frame()
                    return widget.element.rect
        raise LookupError(f"no control is labelled {label!r}")

    def press(self, label):
        self.click(self.control(label).center)

    def words(self):
        """All the text on the panel, or in the dialog if one is open."""
        words = "\n".join(now(widget.words) for widget in self.widgets() if hasattr(widget, "words"))
        return words.replace("\N{NO-BREAK SPACE}", " ")


def _whole(position):
    return round(position[0]), round(position[1])


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # Importing gymnasium sets another.
    yield Player
    if pygame.display.get_init():
        pygame.event.clear()
