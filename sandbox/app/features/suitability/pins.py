"""Drawing the best spots for a group, and the way that the attack would come."""

from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from sandbox.advisers.suitability.rated import Spot
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.view.camera import Camera
from sandbox.tactics.arrays import Floats

ATTACK = pygame.Color("#ff5d5d")
PIN_RADIUS, DASH = 10, 30
BANNER = 40
"""The top of the map, where hints and messages would hide a label."""


def percent(chance: float) -> str:
    """No net is ever sure."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"


def draw_attack(surface: Surface, camera: Camera, way: Floats) -> None:
    """Arrows one after another, so that it is not taken for a route of the player's."""
    points = camera.all_to_screen(way)[::-1]
    walked = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    heads = np.arange(px(PIN_RADIUS + 6), walked[-1] - px(DASH), px(DASH))
    ends = [np.column_stack([np.interp(at, walked, each) for each in points.T]) for at in (heads + px(DASH - 9), heads)]
    for tail, head in zip(*(each.tolist() for each in ends), strict=True):
        if camera.rect.collidepoint(head):
            shapes.arrow(surface, ATTACK, tail, head, px(2))


def draw_pin(surface: Surface, at: Vector2, number: int, chosen: bool, radius: int) -> None:
    pygame.draw.aacircle(surface, shapes.SHADE, at, radius + px(1.5))
    pygame.draw.aacircle(surface, theme.ACCENT if chosen else theme.TEXT, at, radius)
    theme.write(surface, str(number), "bold" if radius > px(7) else "tiny", theme.PANEL, center=at)


def draw_spots(surface: Surface, camera: Camera, spots: Sequence[Spot], chosen: int, labelled: bool = True) -> None:
    """A label goes above its pin or else below, or nowhere if both would hide something. The chosen spot is first."""
    places = [Vector2(camera.to_screen(np.add(spot.at, 0.5).tolist())) for spot in spots]
    taken = [Rect(0, 0, 2 * px(PIN_RADIUS), 2 * px(PIN_RADIUS)).move_to(center=at) for at in places]
    taken.append(camera.rect.move_to(height=px(BANNER)))
    shown = [index for index, at in enumerate(places) if camera.rect.collidepoint(at)]
    shown.sort(key=lambda index: index != chosen)
    for index in shown if labelled else ():
        words, gap = f"{percent(spots[index].chance)} · {spots[index].reason}", (0, px(PIN_RADIUS + 3))
        room = theme.text(words, "small").get_rect().inflate(px(12), px(4))
        rooms = room.move_to(midbottom=places[index] - gap), room.move_to(midtop=places[index] + gap)
        if free := [each for each in rooms if each.clamp(camera.rect).collidelist(taken) < 0]:
            taken.append(shapes.tag(surface, words, free[0].midbottom, theme.ACCENT if index == chosen else theme.TEXT))
    for index in reversed(shown):
        draw_pin(surface, places[index], index + 1, index == chosen, px(PIN_RADIUS))


def frame(camera: Camera, points: Floats, margin: float = 10.0) -> None:
    """Show these points of the map, with so many cells about them."""
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    camera.zoom = max(float((camera.rect.size / (high - low)).min()), camera.whole_zoom)
    half = np.minimum(np.divide(camera.rect.size, camera.zoom), camera.size) / 2
    camera.look_at(np.clip((low + high) / 2, half, camera.size - half).tolist())
