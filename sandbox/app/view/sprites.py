"""Unit pictures in a team's colour. In any sprite, a user's own included, magenta becomes that colour."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Surface, Vector2

from sandbox.app.kit import theme
from sandbox.content.roster import UnitType
from sandbox.content.shipped import ASSETS

SIDE = 128
FEET = 0.86
"""How far down its picture a sprite stands."""
BASE_CORNERS = ((24, 0), (4, 0), (3, -90), (4, 45), (6, 0), (3, 90), (5, -90), (5, 90))
"""Each team stands on its own shape, so that colour is not the only sign: corners, and the angle of the first."""
BASE_FLATTENING = 0.62
POSES = STANDING, LEFT_STEP, RIGHT_STEP, STRIKING, HURT = range(5)
TILTS = {LEFT_STEP: 5, RIGHT_STEP: -5, STRIKING: -16}
"""Degrees backwards."""
LUNGE = 0.14
FADING_STAGES = 5
FLYING_HEIGHT = 0.3


@cache
def shipped_picture(name: str) -> Surface:
    return pygame.image.load(ASSETS / "sprites" / f"{name}.png").convert_alpha()


def _own_picture(unit: UnitType) -> Surface | None:
    name = unit.sprite or unit.name.casefold()
    if name in {path.stem for path in (ASSETS / "sprites").iterdir()}:
        return shipped_picture(name)
    try:
        loaded = pygame.image.load(unit.sprite).convert_alpha()
    except (OSError, pygame.error):
        return None
    picture = Surface((SIDE, SIDE), pygame.SRCALPHA)
    fitted = loaded.get_rect().fit((0, 0, SIDE, SIDE * FEET)).move_to(bottom=SIDE * FEET)
    picture.blit(pygame.transform.smoothscale(loaded, fitted.size), fitted)
    return picture


def in_team_colour(picture: Surface, team: int) -> Surface:
    picture = picture.copy()
    pixels = pygame.surfarray.pixels3d(picture)
    magenta = (np.minimum(pixels[..., 0], pixels[..., 2]).astype(int) - pixels[..., 1]).clip(0)[..., None]
    pixels[:] = (pixels + magenta * (np.divide(theme.TEAM_COLOURS[team][:3], 255) - (1, 0, 1))).clip(0, 255)
    return picture


@lru_cache(maxsize=256)
def _figure(unit: UnitType, team: int, leftward: bool) -> Surface:
    """A type with no picture is a pawn with its initials."""
    if (picture := _own_picture(unit)) is not None:
        return pygame.transform.flip(in_team_colour(picture, team), leftward, False)
    picture = in_team_colour(shipped_picture("unknown"), team)
    words = unit.name.replace("_", " ").split()
    initials = (words[0][0] + words[1][0] if len(words) > 1 else unit.name[:2]).title()
    letters = theme.font_of_size(SIDE // 4, True).render(initials, True, "white" if team == 7 else theme.VOID)
    picture.blit(letters, letters.get_rect(center=(SIDE * 0.5, SIDE * 0.43)))
    return picture


@lru_cache(maxsize=256)
def portrait(unit: UnitType, team: int, side: int) -> Surface:
    """A unit for a panel or a label, `side` pixels square."""
    return pygame.transform.smoothscale(_figure(unit, team, False), (side, side))


def forget() -> None:
    """A user's pictures may have changed on disk."""
    _figure.cache_clear()
    portrait.cache_clear()


@lru_cache(maxsize=32)
def flag(team: int, side: int) -> Surface:
    return pygame.transform.smoothscale(in_team_colour(shipped_picture("flag"), team), (side, side))


def team_shape(team: int, centre: pygame.typing.Point, radius: float, flattening: float = 1) -> list[Vector2]:
    corners, first = BASE_CORNERS[team]
    radius /= math.cos(math.pi / corners) ** 0.75
    spokes = (Vector2(radius, 0).rotate(first + 360 * corner / corners) for corner in range(corners))
    return [Vector2(spoke.x, spoke.y * flattening) + centre for spoke in spokes]


@lru_cache(maxsize=64)
def marker(team: int, side: int, selected: bool = False) -> Surface:
    """A team's shape: a unit seen from far away."""
    large = Surface((side * 4, side * 4), pygame.SRCALPHA)
    for colour, share in ((theme.SELECTED if selected else theme.VOID, 1.0), (theme.TEAM_COLOURS[team], 0.7)):
        pygame.draw.polygon(large, colour, team_shape(team, large.get_rect().center, side * 1.75 * share))
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=32)
def _base(team: int, selected: bool) -> Surface:
    large = Surface((SIDE * 2, SIDE * 2), pygame.SRCALPHA)
    colour = theme.TEAM_COLOURS[team]
    rings: list[tuple[theme.Colour, float]] = [
        ((*theme.VOID[:3], 150), 0.56),
        (colour, 0.52),
        ((*colour.lerp(theme.VOID, 0.6)[:3], 170), 0.39),
    ]
    if selected:
        rings = [((*theme.VOID[:3], 150), 0.68), (theme.SELECTED, 0.64), (colour, 0.48)]
    for fill, radius in rings:
        pygame.draw.polygon(large, fill, team_shape(team, (SIDE, SIDE), SIDE * radius, BASE_FLATTENING))
    return pygame.transform.smoothscale(large, (SIDE, SIDE))


def standing(
    unit: UnitType, team: int, side: int, pose: int, leftward: bool, selected: bool
) -> tuple[Surface, Vector2]:
    """A unit on its base, trimmed, and the way from its place on the ground to the picture's top left."""
    figure = _figure(unit, team, leftward)
    ahead = -1 if leftward else 1
    if pose in TILTS:
        figure = pygame.transform.rotozoom(figure, TILTS[pose] * ahead, 1)
    figure = pygame.transform.smoothscale_by(figure, side / SIDE)
    if pose == HURT:
        figure.fill((70, 52, 40), special_flags=pygame.BLEND_RGB_ADD)
    sheet = Surface((2 * side, 2 * side), pygame.SRCALPHA)
    ground = Vector2(side, round(1.4 * side))
    base = pygame.transform.smoothscale(_base(team, selected), (side, side))
    sheet.blit(base, base.get_rect(center=ground))
    lift = FEET - 0.54 + FLYING_HEIGHT * unit.flying + 0.03 * (pose == LEFT_STEP)
    sheet.blit(figure, figure.get_rect(center=ground + side * Vector2(LUNGE * ahead * (pose == STRIKING), -lift)))
    used = sheet.get_bounding_rect(8)
    return sheet.subsurface(used).copy(), used.topleft - ground


def fallen(unit: UnitType, team: int, side: int, stage: int) -> tuple[Surface, Vector2]:
    """A unit on its back, fainter at each stage, or a building's rubble; and the way to the picture's top left."""
    if not unit.speed:
        return pygame.transform.smoothscale(shipped_picture("rubble"), (side, side)), Vector2(-0.5, 0.06 - FEET) * side
    picture = pygame.transform.smoothscale(pygame.transform.rotate(_figure(unit, team, False), 90), (side, side * 0.7))
    picture.fill((150, 145, 140, 210 * (FADING_STAGES - stage) // FADING_STAGES), special_flags=pygame.BLEND_RGBA_MULT)
    return picture, Vector2(picture.size) / -2
