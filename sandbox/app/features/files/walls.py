"""The dialog in which the user says what blocks the way in a Tiled map, and sees the result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import Rect, Surface

from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.dialogs import Dialog
from sandbox.content.formats.tiled import walls
from sandbox.content.formats.tiled.level import Level
from sandbox.content.terrain import Terrain
from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

PICTURE_HEIGHT = 440
WALL_TINT = (255, 30, 70, 150)
MAX_CHOICES = 40
_HUE_SPREAD = (53, 97, 151)
"""Multipliers that give each tile number a colour of its own."""


def choose_walls(app: "App", terrain: Terrain, source: Path, use: Callable[[str], object]) -> None:
    def show(chooser: "_Chooser") -> None:
        answers = {"Use these walls": lambda: use(chooser.rule or walls.NO_WALLS), "Cancel": None}
        app.dialogs.show(Dialog("What blocks the way?", chooser.build, answers, width=900))

    app.jobs.start("Reading the map", lambda _: _Chooser(terrain, Level(source)), show)


class _Chooser:
    def __init__(self, terrain: Terrain, level: Level) -> None:
        self.level, self.tiles = level, level.top_tiles()
        if art := terrain.art and terrain.art():
            self.picture = pygame.image.frombytes(art.tobytes(), art.size, "RGB")
        else:
            self.picture = pygame.surfarray.make_surface(self.tiles.T[..., None] * _HUE_SPREAD % 160 + 40)
        self._area = Rect()
        self.blocked = np.zeros(self.tiles.shape, bool)
        self._set_rule(terrain.blocked_rule)

    def _set_rule(self, rule: str) -> None:
        self.rule = rule
        try:
            self.blocked, self.trouble = walls.blocked_cells(self.level, rule or walls.NO_WALLS), ""
        except SandboxError as error:
            self.trouble = str(error)

    def _switch(self, part: str, on: bool) -> None:
        others = [each for each in walls.rule_parts(self.rule) if each not in (part, walls.NO_WALLS, "")]
        self._set_rule("+".join(others + [part] * on) or walls.NO_WALLS)

    def _has(self, part: str) -> bool:
        return part in walls.rule_parts(self.rule)

    def build(self, column: Column) -> None:
        row = column.row(gap=16, top=True)
        row.picture(PICTURE_HEIGHT, self._draw, lambda: self.rule, click=self._click)
        side = row.column(gap=3, width=300)
        side.text(
            "Red cells are walls. Click a tile to make all of its kind walls, or switch on a layer or property.", "body"
        )
        side.heading("Rule")
        side.entry(lambda: self.rule, self._set_rule, "As --blocked and a scenario's blocked take it")
        side.text(lambda: self.trouble or f"{self.blocked.sum():,} of {self.blocked.size:,} cells are walls")
        side.heading("In this map")
        for part in walls.choices(self.level)[:-1][:MAX_CHOICES]:
            side.switch(part, partial(self._has, part), partial(self._switch, part), part)

    def _draw(self, surface: Surface) -> None:
        self._area = self.picture.get_rect().fit(surface.get_rect())
        surface.fill(theme.VOID)
        if self._area:
            surface.blit(pygame.transform.smoothscale(self.picture, self._area.size), self._area)
            pixels = self.blocked[..., None] * np.array(WALL_TINT, np.uint8)
            tint = pygame.image.frombytes(pixels.tobytes(), (self.level.width, self.level.height), "RGBA")
            surface.blit(pygame.transform.scale(tint, self._area.size), self._area)

    def _click(self, position: Position, button: int) -> None:
        area = self._area
        if not area.collidepoint(position):
            return
        x, y = (
            (position[0] - area.x) * self.level.width // area.width,
            (position[1] - area.y) * self.level.height // area.height,
        )
        before = next((part for part in walls.rule_parts(self.rule) if part.startswith("tiles:")), "")
        listed = set(before.removeprefix("tiles:").split(",")) ^ {str(self.tiles[y, x])}
        self._switch(before, False)
        if listed := listed - {""}:
            self._switch("tiles:" + ",".join(sorted(listed, key=lambda number: (len(number), number))), True)
