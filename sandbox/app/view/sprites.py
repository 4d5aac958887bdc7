"""Unit pictures in a team's colour. In any sprite, a user's own included, magenta becomes that colour."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Surface, Vector2
from pygame.typing import Point

from sandbox.app.kit import theme
from sandbox.app.view import sheets
from sandbox.app.view.casting import cast, figure_for
from sandbox.content.roster import Roster, UnitType
from sandbox.content.shipped import ASSETS

SIDE = 128
FEET = 0.86
"""How far down its picture a sprite stands."""
BASE_CORNERS = ((24, 0), (4, 0), (3, -90), (4, 45), (6, 0), (3, 90), (5, -90), (5, 90))
"""Each team stands on its own shape, so that colour is not the only sign: corners, and the angle of the first."""
BASE_FLATTENING = 0.62
BASE_RADIUS = 0.4
"""In a figure's own lengths, as are the next two. A man is 1.3 of them tall."""
FLYING_HEIGHT = 0.7
PICTURE_HEIGHT = 1.45
"""Of a user's own picture, and of a portrait that stands in for a figure."""
TILTS = (0, 5, 3, -3, -5, -3, 3, 5, 10, -18, -14, -6, 18, 45, 76, 90)
"""By pose, degrees backwards: how a user's own picture, which has no limbs to move, is animated."""
FADING_STAGES = 5
OUTLINE_BELOW, OUTLINE_TINT = 56, 92
"""Darker pixels are outline, and take the team's colour at this brightness, out of 255."""
TINT_BELOW, MAX_TINT = 13, 0.35
"""At a smaller scale a figure is mostly its hat, so all of it takes up to this share of the team's colour."""
SHIELD_COLOUR = (143, 220, 255)


@cache
def shipped_picture(name: str) -> Surface:
    return pygame.image.load(ASSETS / "sprites" / f"{name}.png").convert_alpha()


@lru_cache(maxsize=256)
def _own_picture(unit: UnitType) -> Surface | None:
    """The picture that a type asks for, unless that is one of the animated figures."""
    if not unit.sprite or unit.sprite in sheets.names():
        return None
    if unit.sprite in {path.stem for path in (ASSETS / "sprites").iterdir()}:
        loaded = shipped_picture(unit.sprite)
    else:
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


def portrait(roster: Roster, name: str, team: int, side: int) -> Surface:
    """A type of unit for a panel or a label, `side` pixels square."""
    return _portrait(cast(roster)[roster.kind(name)], team, side)


@lru_cache(maxsize=256)
def _portrait(unit: UnitType, team: int, side: int) -> Surface:
    picture = _own_picture(unit) or shipped_picture(figure_for(unit))
    return pygame.transform.smoothscale(in_team_colour(picture, team), (side, side))


def forget() -> None:
    """A user's pictures may have changed on disk."""
    for kept in (_own_picture, _frame, _portrait):
        kept.cache_clear()


@lru_cache(maxsize=32)
def flag(team: int, side: int) -> Surface:
    return pygame.transform.smoothscale(in_team_colour(shipped_picture("flag"), team), (side, side))


def team_shape(team: int, centre: Point, radius: float, flattening: float = 1) -> list[Vector2]:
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


@lru_cache(maxsize=64)
def _base(team: int, radius: int, selected: bool) -> Surface:
    """A shadow, rimmed with the team's shape."""
    grain = 4 if radius < 40 else 1
    large = Surface((grain * (3 * radius + 4),) * 2, pygame.SRCALPHA)
    colour, rim = theme.TEAM_COLOURS[team], 0.7 + radius**0.5 / 4
    rings: list[tuple[theme.Colour, float]] = [((*colour[:3], 210), radius), ((10, 16, 20, 80), radius - rim)]
    if selected:
        rings = [(theme.SELECTED, radius + rim), ((*colour.lerp(theme.VOID, 0.4)[:3], 150), radius - rim / 2)]
    for fill, reach in rings:
        pygame.draw.polygon(large, fill, team_shape(team, large.get_rect().center, grain * reach, BASE_FLATTENING))
    base = pygame.transform.smoothscale_by(large, 1 / grain)
    return base.subsurface(base.get_bounding_rect(1))


@lru_cache(maxsize=2048)
def _frame(unit: UnitType, team: int, pose: int, row: int) -> tuple[Surface, Vector2, float]:
    """As `sheets.frame`, in a team's colour."""
    if (own := _own_picture(unit)) is None:
        picture, corner, zoom = sheets.frame(figure_for(unit), pose, row)
        # The outline takes the team's colour, so that the sides of a melee can be told apart at any size.
        pixels = pygame.surfarray.pixels3d(picture)
        pixels[pixels.max(axis=2) < OUTLINE_BELOW] = np.divide(theme.TEAM_COLOURS[team][:3], 255) ** 3 * OUTLINE_TINT
        del pixels  # It locks the picture.
    else:
        tilt = TILTS[pose] if unit.speed else 0
        picture, zoom = pygame.transform.rotozoom(own, tilt, 1), SIDE / PICTURE_HEIGHT
        corner = Vector2(0, (0.55 - FEET) * SIDE * math.cos(math.radians(tilt))) - Vector2(picture.size) / 2
    return in_team_colour(picture, team), corner, zoom


def figure(unit: UnitType, team: int, scale: float, pose: int, facing: int) -> tuple[Surface, Vector2]:
    """A new picture at `scale` pixels to a figure's length, and the way from its feet to its top left."""
    picture, corner, zoom = _frame(unit, team, pose, facing % sheets.ROWS)
    size = [max(1, round(length * scale / zoom)) for length in picture.size]
    picture, corner = pygame.transform.smoothscale(picture, size), corner * scale / zoom
    if facing >= sheets.ROWS:
        picture, corner.x = pygame.transform.flip(picture, True, False), -corner.x - picture.width
    return picture, corner


def _in_a_bubble(body: Surface, corner: Vector2) -> tuple[Surface, Vector2]:
    margin = Vector2(max(body.size) // 6 + 1)
    large = Surface(3 * (body.size + 2 * margin), pygame.SRCALPHA)
    large.fill((*SHIELD_COLOUR, 0))
    pygame.draw.ellipse(large, (*SHIELD_COLOUR, 70), large.get_rect())
    pygame.draw.ellipse(large, (*SHIELD_COLOUR, 230), large.get_rect(), 3 + large.width // 40)
    sheet = pygame.transform.smoothscale(large, body.size + 2 * margin)
    sheet.blit(body, margin)
    return sheet, corner - margin


def standing(
    unit: UnitType, team: int, scale: float, pose: int, facing: int, selected: bool, hurt: int
) -> tuple[Surface, Point]:
    """A unit on its base, and the way from its place on the ground to the picture's top left.

    `hurt` is 1 just after a wound, and 2 just after a hit that its shield took.
    """
    body, corner = figure(unit, team, scale, pose, facing)
    if unit.speed and (tint := MAX_TINT * min(TINT_BELOW - scale, 4) / 4) > 0:
        body.fill((round(255 * (1 - tint)),) * 3, special_flags=pygame.BLEND_RGB_MULT)
        body.fill(theme.TEAM_COLOURS[team].lerp("black", 1 - tint), special_flags=pygame.BLEND_RGB_ADD)
    if hurt == 1:
        # A building under siege is hit in nearly every tick, and would stay pale.
        body.fill((60, 44, 34) if unit.speed else (22, 16, 12), special_flags=pygame.BLEND_RGB_ADD)
    elif hurt == 2:
        body, corner = _in_a_bubble(body, corner)
    base = _base(team, round(scale * BASE_RADIUS * (1 if unit.speed else 1.35)), selected)
    above = body.get_rect(topleft=(round(corner.x), round(corner.y - scale * FLYING_HEIGHT * unit.flying)))
    below = base.get_rect(center=(0, 0))
    whole = above.union(below)
    sheet = Surface(whole.size, pygame.SRCALPHA)
    sheet.fblits([(base, below.move(-whole.x, -whole.y)), (body, above.move(-whole.x, -whole.y))])
    return sheet, whole.topleft


def fallen(unit: UnitType, team: int, scale: float, stage: int, facing: int) -> tuple[Surface, Point]:
    """A unit as it falls, through `sheets.FALLS` stages, and then fades, through `FADING_STAGES`. Rubble stays."""
    fall, faded = min(stage, sheets.FALLS - 1), max(stage + 1 - sheets.FALLS, 0)
    if not unit.speed and (faded or _own_picture(unit)):
        side = round(1.5 * scale)
        return pygame.transform.smoothscale(shipped_picture("rubble"), (side, side)), (-side / 2, side * (0.1 - FEET))
    picture, corner = figure(unit, team, scale, sheets.FALLING + fall, facing)
    if faded:
        opacity = 215 * (FADING_STAGES + 1 - faded) // FADING_STAGES
        picture.fill((150, 145, 140, opacity), special_flags=pygame.BLEND_RGBA_MULT)
    return picture, corner - (0, scale * FLYING_HEIGHT * unit.flying * (1 - ((fall + 1) / sheets.FALLS) ** 2))


def remembered(unit: UnitType, team: int, scale: float, facing: int) -> tuple[Surface, Point]:
    """The ghost that stands where an enemy was last seen."""
    picture, corner = figure(unit, team, scale, sheets.STANDING, facing)
    picture.fill((150, 150, 150, 150), special_flags=pygame.BLEND_RGBA_MULT)
    picture.fill((55, 60, 70), special_flags=pygame.BLEND_RGB_ADD)
    return picture, corner - (0, scale * FLYING_HEIGHT * unit.flying)
