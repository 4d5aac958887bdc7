"""A dialog for choosing a file to open, or a name to save under."""

import math
import os
import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.dialogs import Answers, Dialog
from sandbox.app.shell.input import DOUBLE_CLICK_SECONDS
from sandbox.app.shell.recent import recent_files
from sandbox.content import shipped

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

COLUMNS, ROWS, ROW_HEIGHT = 3, 10, 26
PAGE = COLUMNS * ROWS
LONGEST_NAME = 60


def usual_folder() -> Path:
    """Where the user last worked, or else where the program was started."""
    folder = next((path.parent for path in recent_files()), Path.cwd())
    return Path.home() if shipped.is_shipped(folder) else folder


def unused_path(title: str, suffix: str) -> Path:
    """A name made from the title that no file in the usual folder has yet."""
    stem, folder = " ".join(re.findall(r"\w+", title))[:LONGEST_NAME] or "Untitled", usual_folder()
    paths = (folder / f"{stem}{f' {number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


class Picker:
    """It lists files with these suffixes. With a `suggestion` it is for saving, and asks before replacing a file."""

    def __init__(
        self,
        app: "App",
        title: str,
        suffixes: Collection[str],
        chosen: Callable[[Path], object],
        suggestion: Path | None = None,
    ) -> None:
        self.app, self.suffixes, self.chosen, self.suggestion = app, suffixes, chosen, suggestion
        self.name = suggestion.name if suggestion else ""
        self._entered_at = -math.inf
        self._width = 1
        self._enter(suggestion.parent if suggestion else usual_folder())
        self._dialog = Dialog(title, self._build, {"Save" if suggestion else "Open": self._accept, "Cancel": None}, 680)

    def show(self) -> None:
        self.app.dialogs.show(self._dialog)

    def _enter(self, folder: Path) -> None:
        self.folder, self.page, self.trouble = folder.resolve(), 0, ""
        self.entries: list[tuple[bool, str]] = []
        """Whether each is a file, and its name. Folders come first."""
        try:
            found = [(not os.path.isdir(path), path) for path in self.folder.iterdir() if not path.name.startswith(".")]
        except OSError as error:
            self.trouble = f"This folder cannot be read: {error.strerror}"
            return
        wanted = [(file, path.name) for file, path in found if not file or path.suffix.lower() in self.suffixes]
        self.entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))

    @property
    def _pages(self) -> int:
        return max(math.ceil(len(self.entries) / PAGE), 1)

    @property
    def _listed(self) -> list[tuple[bool, str]]:
        return self.entries[self.page * PAGE :][:PAGE]

    def _build(self, column: Column) -> None:
        row = column.row()
        row.button("Up", lambda: self._enter(self.folder.parent), "Go to the folder above", width=48)
        row.button("Home", lambda: self._enter(Path.home()), "Go to your home folder", width=60)
        row.text(
            lambda: _legible(" / ".join(self.folder.parts[-3:]).removeprefix("/ ")), "bold", theme.TEXT, wrap=False
        )
        column.picture(ROWS * ROW_HEIGHT, self._draw, lambda: (self.folder, self.page, self.name), click=self._click)
        row = column.when(lambda: self._pages > 1).row()
        row.text(lambda: f"Page {self.page + 1} of {self._pages}")
        row.button("Previous", partial(self._turn, -1), "Earlier names", width=84)
        row.button("Next", partial(self._turn, 1), "Later names", width=84)
        row = column.row()
        row.text("Name", "body", width=48)
        change, submit = partial(setattr, self, "name"), partial(self.app.dialogs.answer, self._accept)
        row.entry(
            lambda: _legible(self.name), change, "A name in this folder, or any path", submit=submit
        ).wants_focus = True
        column.text("Showing folders and " + "  ".join(self.suffixes))

    def _turn(self, pages: int) -> None:
        self.page = (self.page + pages) % self._pages

    def _rect(self, index: int) -> Rect:
        across, down = divmod(index, ROWS)
        width, height = self._width // COLUMNS, px(ROWS * ROW_HEIGHT) // ROWS
        return Rect(across * width, down * height, width, height)

    def _draw(self, surface: Surface) -> None:
        self._width = surface.width
        shapes.rounded(surface, theme.WELL, surface.get_rect())
        if not self.entries:
            words = self.trouble or "No folders or fitting files here"
            theme.write(surface, words, "body", theme.MUTED, center=surface.get_rect().center)
        for index, (is_file, name) in enumerate(self._listed):
            rect = self._rect(index)
            if name == self.name:
                shapes.rounded(surface, theme.HOVER, rect)
            icon = Rect(0, 0, px(10 if is_file else 15), px(13 if is_file else 10))
            icon.center = (rect.left + px(16), rect.centery)
            shapes.rounded(surface, theme.MUTED if is_file else theme.ACCENT, icon, px(2))
            if not is_file:
                shapes.rounded(surface, theme.ACCENT, (icon.left, icon.top - px(2), px(7), px(5)), px(1))
            label = theme.shortened(_legible(name), "body", rect.width - px(34))
            theme.write(surface, label, midleft=(rect.left + px(30), rect.centery))

    def _click(self, position: Position, button: int) -> None:
        # The second half of a double click on a folder must not land on what the folder holds.
        if self.app.time - self._entered_at < DOUBLE_CLICK_SECONDS:
            return
        for index, (is_file, name) in enumerate(self._listed):
            if not self._rect(index).collidepoint(position):
                continue
            if not is_file:
                self._entered_at = self.app.time
                self._enter(self.folder / name)
            elif name == self.name:
                self.app.dialogs.answer(self._accept)
            else:
                self.name = name

    def _accept(self) -> None:
        path = self.folder / os.path.expanduser(_unquoted(self.name))
        if os.path.isdir(path):
            self.name = self.suggestion.name if self.suggestion else ""
            self._enter(path)
            self.show()
            return
        if not path.name or "\0" in str(path) or not os.path.isdir(path.parent):
            self.show()
            self.app.dialogs.tell("No such folder", f"There is no folder {_legible(str(path.parent))}.")
            return
        if self.suggestion and path.suffix.lower() not in self.suffixes:
            path = path.with_name(path.name + self.suggestion.suffix)
        if self.suggestion and os.path.exists(path):
            answers: Answers = {"Choose another name": self.show, "Replace": partial(self.chosen, path)}
            self.app.dialogs.ask("Replace this file?", f"{_legible(path.name)} is there already.", answers)
        else:
            self.chosen(path)


def _unquoted(typed: str) -> str:
    """File managers and shells put quotes round a path that is copied."""
    name = typed.strip()
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'" else name


def _legible(name: str) -> str:
    """A name that is not valid UTF-8 cannot be drawn as it is."""
    return name.encode(errors="replace").decode()
