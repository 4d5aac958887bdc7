"""Actions: one table gives the key bindings, the toolbar's buttons and the help sheet."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

import pygame

from sandbox.app.kit.widgets import Live

PAN_SPEED = 900
"""Pixels a second."""
PAN_KEYS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_NAMES = {"escape": "esc", "return": "enter", "[+]": "+", "=": "+", "[-]": "-"}
_SIGNS = ("+", "-", ".", ",", "?")
_DIGITS = dict(enumerate("1234567890", pygame.KSCAN_1))
_LATIN = dict(enumerate(ascii_lowercase, pygame.KSCAN_A)) | {pygame.KSCAN_COMMA: ",", pygame.KSCAN_PERIOD: "."}
"""What a US keyboard has at each place."""


@dataclass(frozen=True)
class Action:
    key: str
    """Such as "S", "Space", "Ctrl+Shift+Z" or "F5"; empty for a button alone."""
    meaning: str
    run: Callable[[], object] | None = None
    """None for a line of help about something handled elsewhere, such as "Drag"."""
    topic: str = "Game"
    """Its heading on the help sheet; empty to leave it off. Those under "Save" are also in the Save dialog."""
    button: Live[str] = ""
    """Its label on the toolbar, if it is to be there."""
    also: str = ""
    """A second key, where many laptops lack the first."""

    @property
    def chords(self) -> list[str]:
        return [key.casefold() for key in (self.key, self.also) if key]

    @property
    def keys(self) -> str:
        """For the reader."""
        return " or ".join(filter(None, (self.key, self.also)))


def chord(event: pygame.Event) -> str:
    """A key press as `Action.key` spells it, in lower case. Command on a Mac counts as Ctrl."""
    name = _name(event)
    ctrl = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) else ""
    # Shift counts only with a letter, since + and the digits need it on one layout or another.
    shift = "shift+" if ctrl and event.mod & pygame.KMOD_SHIFT and name.isalpha() else ""
    return ctrl + shift + name


def _name(event: pygame.Event) -> str:
    """Signs go by what they type, and digits by their place. So do letters, on a layout that has no Latin ones."""
    name, typed, place = pygame.key.name(event.key), getattr(event, "unicode", ""), getattr(event, "scancode", 0)
    if typed in _SIGNS:
        return typed
    # With Ctrl held nothing is typed, but a key that bears + or - still means it, unless Shift asks for its digit.
    if place in _DIGITS and (name not in _SIGNS or event.mod & pygame.KMOD_SHIFT or typed.isdigit()):
        return _DIGITS[place]
    if not name and place in _LATIN and not unicodedata.name(chr(event.key % 0x110000), "").startswith("LATIN"):
        return _LATIN[place]
    return _NAMES.get(name, name)
