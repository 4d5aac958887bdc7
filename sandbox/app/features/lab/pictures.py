"""Saving what the window shows."""

import io
import time
from collections.abc import Iterable
from functools import partial
from itertools import count
from pathlib import Path

import pygame
from platformdirs import user_pictures_path
from pygame import Surface

from sandbox.app.kit import theme
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.content.files import save_atomically


def save_picture(surface: Surface, path: Path) -> None:
    picture = io.BytesIO()
    pygame.image.save(surface, picture, "png")
    save_atomically(path, picture.getvalue())


def folder() -> Path:
    return user_pictures_path() / "RTS Sandbox"


class Pictures(Part):
    _wanted: tuple[bool, bool] | None = None
    """Whether of the map alone, and whether a frame has been drawn since it was asked for."""

    def begin(self) -> None:
        self.saved: Path | None = None
        """The last picture of this game."""

    def actions(self) -> Iterable[Action]:
        yield Action("F12", "A picture of the window", partial(self._ask, False), "Save", also="Ctrl+P")
        yield Action("Ctrl+F12", "A picture of the map alone", partial(self._ask, True), "Save", also="Ctrl+Shift+P")

    def _ask(self, map_only: bool) -> None:
        """One more frame is drawn first, without the last notice or a tooltip."""
        self.app.say("")
        self.app.input.still_since, self._wanted = self.app.time, (map_only, False)

    def update(self) -> None:
        if not self._wanted:
            return
        map_only, drawn = self._wanted
        self._wanted = None if drawn else (map_only, True)
        if drawn:
            screen = self.app.screen
            picture = screen.subsurface(self.app.view.rect.clip(screen.get_rect()) if map_only else screen.get_rect())
            self._save(picture.copy())

    def _save(self, picture: Surface) -> None:
        folder().mkdir(parents=True, exist_ok=True)
        stem = time.strftime("%Y-%m-%d %H.%M.%S")
        names = (folder() / f"{stem}{f' ({number})' * (number > 1)}.png" for number in count(1))
        path = next(name for name in names if not name.exists())
        path.touch()  # The next picture may be asked for before this one is written.
        self.saved = path
        self.app.jobs.start(
            "", lambda _: save_picture(picture, path), lambda _: self.app.say(f"Saved {path}", theme.GOOD)
        )
