"""The gallery: every shipped scenario with a picture, the best stars of each challenge, and the recent files."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface, Vector2

from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.files.stars import best_stars, note_stars
from sandbox.app.features.play.goal import star
from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Canvas, Position
from sandbox.app.session.jobs import Job
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.shell.picker import Picker
from sandbox.app.shell.recent import recent_files
from sandbox.app.view import painter, sprites
from sandbox.app.view.ground import PLAIN_BELOW
from sandbox.content import load_scenario, shipped
from sandbox.content.map_file import MAP_SUFFIXES
from sandbox.content.scenario import Scenario
from sandbox.content.scenario_file import scenario_to_data
from sandbox.content.terrain import Terrain
from sandbox.world.victory import Outcome, stars_for

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

FIRST = "welcome"
CHALLENGES = "Challenges"
SHELVES = {
    "Battles": "",
    CHALLENGES: "challenge_",
    "Capture the flag": "flag_",
    "The first paper's experiments": r"e\d",
}
"""Each heading, and how the file names under it start."""
PAINTED_SIDE = 420
ACROSS = 5
PICTURE_SHAPE = 0.62
CAPTION_HEIGHT = 26
OPENABLE = (".toml", *MAP_SUFFIXES, ".replay")


def _shelf(path: Path) -> str:
    return next(shelf for shelf, start in reversed(SHELVES.items()) if re.match(start, path.stem))


def _scenario_files() -> list[Path]:
    """In the order in which they are shown."""
    paths = shipped.paths("scenario").values()
    return sorted(paths, key=lambda path: (list(SHELVES).index(_shelf(path)), path.stem != FIRST))


def challenges() -> list[Path]:
    """In rising order."""
    return [path for path in _scenario_files() if _shelf(path) == CHALLENGES]


def miniature(terrain: Terrain) -> Surface:
    """Painted larger than it is shown, since trees and shores need a few pixels a cell."""
    zoom = max(PAINTED_SIDE / max(terrain.width, terrain.height), PLAIN_BELOW)
    return painter.paint(terrain, zoom, Rect(0, 0, terrain.width * zoom, terrain.height * zoom))


class Gallery(Part):
    needs = (Editor,)

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.exhibits: dict[Path, tuple[Scenario, Surface]] = {}
        """Filled one by one in the background, so that the gallery opens at once."""
        self._job: Job | None = None
        self.stars: dict[str, int] = {}
        self._noted: Outcome | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("Ctrl+O", "The gallery of scenarios, and your own files", self.show, "Files", "Open")

    def update(self) -> None:
        outcome, scenario = self.session.game.outcome, self.session.scenario
        noted, self._noted = self._noted, outcome
        if outcome is noted or not (outcome and self.app.remembers and (source := scenario.source) in challenges()):
            return
        # With another roster or other settings it is another challenge.
        if source and scenario_to_data(scenario) == scenario_to_data(load_scenario(source)):
            note_stars(source.stem, outcome.stars)

    def next_challenge(self) -> Path | None:
        """The one after the challenge on show, if that is one and is not the last."""
        return next((after for this, after in pairwise(challenges()) if this == self.session.scenario.source), None)

    def show(self) -> None:
        self.stars = best_stars()
        self._job = self._job or self.app.jobs.start("", self._prepare, lambda _: None)
        answers = {"Open a file…": self.browse, "New map…": self.app.part(Editor).ask_for_new_map, "Close": None}
        self.app.dialogs.show(Dialog("Open", self._build, answers, width=1020))

    def browse(self) -> None:
        Picker(self.app, "Open a scenario, map or replay", OPENABLE, self.app.open).show()

    def choose(self, path: Path) -> None:
        self.app.dialogs.answer(partial(self.app.open, path))

    def _prepare(self, job: Job) -> None:
        for path in _scenario_files():
            scenario = load_scenario(path)
            self.exhibits[path] = scenario, miniature(scenario.terrain)
            job.progress(0)

    def _build(self, column: Column) -> None:
        if recent := recent_files():
            column.heading("Recent")
            _grid(column, recent, lambda row, path: row.button(path.name, partial(self.choose, path), str(path)))
        paths = _scenario_files()
        for shelf in SHELVES:
            if held := [path for path in paths if _shelf(path) == shelf]:
                column.heading(shelf)
                _grid(column, held, lambda row, path: row.add(_Card(self, path)))


def _grid(column: Column, paths: Sequence[Path], add: Callable[[Column, Path], object]) -> None:
    for start in range(0, len(paths), ACROSS):
        row = column.row(gap=8)
        for path in paths[start : start + ACROSS]:
            add(row, path)
        for _ in range(start + ACROSS - len(paths)):
            row.text("")


class _Card(Canvas):
    def __init__(self, gallery: Gallery, path: Path) -> None:
        self.gallery, self.path = gallery, path

    def height(self, width: int) -> int:
        return round(width * PICTURE_SHAPE) + px(CAPTION_HEIGHT)

    def state(self) -> object:
        return self.path in self.gallery.exhibits

    def paint(self, surface: Surface) -> None:
        frame = Rect(px(4), px(4), surface.width - px(8), surface.height - px(CAPTION_HEIGHT) - px(4))
        shapes.rounded(surface, theme.ACCENT if self.hovered else theme.RAISED, surface.get_rect())
        surface.fill(theme.VOID, frame)
        if self.path not in self.gallery.exhibits:
            return
        scenario, picture = self.gallery.exhibits[self.path]
        # Filling the frame crops the map a little. Where that would hide an army, the whole map is shown.
        size = Vector2(scenario.terrain.width, scenario.terrain.height)
        for zoom in sorted((frame.width / size.x, frame.height / size.y), reverse=True):
            area = Rect((0, 0), size * zoom).move_to(center=frame.center)
            marks = [(group.team, Vector2(group.at) * zoom + area.topleft) for group in scenario.groups]
            if all(frame.collidepoint(place) for _, place in marks):
                break
        surface.set_clip(frame)
        surface.blit(pygame.transform.smoothscale(picture, area.size), area)
        surface.set_clip(None)
        for team, place in marks:
            mark = sprites.marker(team, px(9))
            surface.blit(mark, mark.get_rect(center=place))
        if _shelf(self.path) == CHALLENGES:
            won = self.gallery.stars.get(self.path.stem, 0)
            stars = [star(px(15), theme.ACCENT if n < won else theme.FAINT) for n in range(stars_for(scenario.victory))]
            badge = cards.backed(cards.flow(stars, px(2)), 3)
            surface.blit(badge, badge.get_rect(topright=frame.inflate(-px(6), -px(6)).topright))
        title = theme.shortened(scenario.title or theme.spoken(self.path.stem), "bold", frame.width - px(6))
        colour = theme.ON_ACCENT if self.hovered else theme.TEXT
        theme.write(surface, title, "bold", colour, midleft=(px(8), frame.bottom + px(CAPTION_HEIGHT) // 2))

    def press(self, position: Position, button: int) -> None:
        self.gallery.choose(self.path)

    def tip_at(self, position: Position) -> str:
        exhibit = self.gallery.exhibits.get(self.path)
        return f"{exhibit[0].title}\n{exhibit[0].hint}".strip() if exhibit else ""
