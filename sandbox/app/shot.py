"""The window's picture, with no display."""

import os
from collections.abc import Sequence
from pathlib import Path

import pygame

from sandbox.app.features.lab.pictures import save_picture
from sandbox.app.registry import PARTS
from sandbox.app.session.loading import load_game
from sandbox.app.shell.parts import Overlay
from sandbox.app.shell.preferences import Preferences
from sandbox.app.shell.window import App
from sandbox.tactics.errors import unknown
from sandbox.world.game import Game, ticks_in

SETTLING_FRAMES = 3
"""Some parts ask for slow work in one frame and show it in the next."""


def unseen_app(game: Game, size: tuple[int, int], remembers: bool = True) -> App:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    pygame.font.init()
    app = App(pygame.display.set_mode(size), game, PARTS, Preferences(tour_offered=True), remembers)
    app.synchronous = True
    return app


def shoot(name: str, path: Path, seconds: float, overlays: Sequence[str], size: tuple[int, int]) -> None:
    """Team 0's largest flock is selected, so that the overlays have something to explain."""
    app = unseen_app(load_game(name), size, remembers=False)
    known = [overlay.name for overlay in app.parts_of(Overlay)]
    app.overlays = {overlay.casefold() for overlay in overlays}
    for overlay in app.overlays.difference(known):
        raise unknown("overlay", overlay, known)
    session = app.session
    for _ in range(ticks_in(seconds)):
        session.step()
        for part in app.parts:
            part.update()
    session.paused = False
    if len(session.subjects):
        session.select(session.world.members(session.world.flock_of(session.subjects).id))
    for _ in range(SETTLING_FRAMES):
        app.frame((), 0)
    save_picture(app.screen, path)
