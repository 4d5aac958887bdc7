"""Actions: one table gives the key bindings, the toolbar's buttons and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from sandbox.app.kit.widgets import Live

_NAMES = {"escape": "esc", "return": "enter", "[+]": "+", "=": "+", "[-]": "-"}


@dataclass(frozen=True)
class Action:
    key: str
    """Such as "S", "Space", "Ctrl+Shift+Z" or "F5"; empty for a button alone."""
    meaning: str
    run: Callable[[], object] | None = None
    """None for a line of help about something handled elsewhere, such as "Drag"."""
    topic: str = "Game"
    """Its heading on the help sheet; empty to leave it off."""
    button: Live[str] = ""
    """Its label on the toolbar, if it is to be there."""


def chord(event: pygame.Event) -> str:
    """A key press as `Action.key` spells it, in lower case. Command on a Mac counts as Ctrl."""
    name = pygame.key.name(event.key)
    # On some layouts the digits need Shift, so they go by their place on the keyboard.
    if pygame.KSCAN_1 <= getattr(event, "scancode", 0) <= pygame.KSCAN_0:
        name = str((event.scancode - pygame.KSCAN_1 + 1) % 10)
    ctrl = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) else ""
    # Shift counts only with a letter, since + and the digits need it on one layout or another.
    shift = "shift+" if ctrl and event.mod & pygame.KMOD_SHIFT and name.isalpha() else ""
    return ctrl + shift + _NAMES.get(name, name)
