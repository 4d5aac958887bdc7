"""The sheets in assets/frames, which hold a figure's animation: a row for each facing and a column for each pose."""

from collections.abc import Iterable
from functools import cache, lru_cache
from threading import Thread

import pygame
from PIL import Image
from pygame import Surface, Vector2

from sandbox.content.shipped import ASSETS

FRAME, FRAME_ZOOM, FRAME_FEET = 160, 56, (80, 116)
"""A frame's side, its pixels to a cell, and where the figure stands in it. A finer sheet has multiples of all three."""
STANDING, WALKING, ATTACKING, FALLING, POSES = 0, 1, 7, 12, 16
"""The column at which each movement begins, and the number of columns."""
STEPS, FALLS = ATTACKING - WALKING, POSES - FALLING
RAISING, POISED, STRIKING, FOLLOWING, RECOVERING = range(ATTACKING, FALLING)
ROWS = 5
HEADINGS = (78, 42, 0, -42, -78, 102, 138, 180, -138, -102)
"""By facing, degrees anticlockwise from east: the rows from north to south, and then their mirror images."""
_KEPT = 32


@lru_cache(maxsize=_KEPT)
def _sheet(name: str) -> Image.Image:
    with Image.open(ASSETS / "frames" / f"{name}.png") as sheet:
        return sheet.copy()


def read_ahead(figures: Iterable[str]) -> None:
    """Unpack sheets on another thread, which needs no turn of the interpreter, before a frame has to wait for them."""
    wanted = list(dict.fromkeys(figures))[:_KEPT]
    Thread(target=lambda: [_sheet(name) for name in wanted], daemon=True).start()


@cache
def names() -> frozenset[str]:
    return frozenset(path.stem for path in (ASSETS / "frames").iterdir())


def frame(name: str, pose: int, row: int) -> tuple[Surface, Vector2, float]:
    """A trimmed picture, the way from the figure's feet to its top left, and its pixels to a cell.

    A building's sheet has one row, which serves for every facing.
    """
    sheet = _sheet(name)
    side = sheet.width // POSES
    top = min(row * side, sheet.height - side)
    whole = sheet.crop((pose * side, top, (pose + 1) * side, top + side)).convert("RGBA")
    used = whole.getbbox() or (0, 0, 1, 1)
    part = whole.crop(used)
    picture = pygame.image.frombytes(part.tobytes(), part.size, "RGBA").convert_alpha()
    return picture, Vector2(used[:2]) - Vector2(FRAME_FEET) * side / FRAME, FRAME_ZOOM * side / FRAME
