"""Shots, hits and deaths. They run on game time, so a pause freezes them."""

import math
from functools import lru_cache, partial

import numpy as np
import pygame
from pygame import Surface, Vector2
from pygame.typing import Point

from sandbox.app.kit import theme
from sandbox.app.session.session import Session
from sandbox.app.view.camera import Camera
from sandbox.app.view.stamps import Stamps, centred
from sandbox.app.view.units import within
from sandbox.world.records import DEATH, SHOT, TICKS_PER_SECOND

LOOKS = BLOW, MISSILE, BLAST, PUFF = range(4)
FLIGHT = np.array([0.0, 0.2, 0.3, 0.0])
"""Seconds in the air, by look."""
BURST = np.array([0.18, 0.18, 0.4, 0.7])
"""Seconds of the burst that follows."""
BURST_SIZES = (0.7, 0.6, 1.9, 1.2)
BURST_COLOURS = ("#ffffff", "#ffd95e", "#ff9d3c", "#e6e2da")
MISSILE_SIZE, ARC = 1.5, 0.3
"""In figures; and a missile's climb at the start, for each pixel that it has to go."""
DIRECTIONS, STAGES = 32, 6
MAX_SHOWN = 600
MELEE_RANGE = 2.0
_EFFECT = np.dtype([("born", "f8"), ("start", "f8", 2), ("end", "f8", 2), ("look", "i8")])
_GRAIN = 64


class EffectPainter:
    def __init__(self) -> None:
        self._effects = np.zeros(0, _EFFECT)
        self._made_for: tuple[object, object] = (None, None)

    def _gather(self, camera: Camera, session: Session) -> None:
        events = session.recent
        types, ends = events["type"], np.column_stack((events["other_x"], events["other_y"]))
        seen = within(camera.all_to_screen(ends), camera.rect.inflate(camera.rect.size))
        chosen = np.flatnonzero(((types == SHOT) | (types == DEATH)) & seen)
        if len(chosen) > MAX_SHOWN:
            # Thinning by a hash keeps the same ones from frame to frame.
            chosen = chosen[events["unit"][chosen] * 0.618 % 1 < MAX_SHOWN / len(chosen)]
        events, attacks = events[chosen], session.world.figures.weapons
        looks = np.where(attacks["splash"] > 0, BLAST, np.where(attacks["range"] > MELEE_RANGE, MISSILE, BLOW))
        self._effects = effects = np.zeros(len(events), _EFFECT)
        effects["born"], effects["end"] = events["tick"] / TICKS_PER_SECOND, ends[chosen]
        effects["start"] = np.column_stack((events["x"], events["y"]))
        effects["look"] = np.append(looks, PUFF)[np.where(events["type"] == SHOT, events["attack"], -1)]

    def draw(self, surface: Surface, camera: Camera, session: Session, side: int) -> None:
        """`side` is the size of a figure in pixels."""
        if self._made_for[0] is not session.recent or self._made_for[1] != camera.state:
            self._made_for = session.recent, camera.state
            self._gather(camera, session)
        effects, now = self._effects, session.drawn_tick / TICKS_PER_SECOND
        if not len(effects):
            return
        looks, age = effects["look"], np.maximum(now - effects["born"], 0)
        start, end = (camera.all_to_screen(effects[name]) - (0, side * 0.35) for name in ("start", "end"))
        missiles, bursts = _stamps(side)
        flying = age < FLIGHT[looks]
        along, share = (end - start)[flying], (age[flying] / FLIGHT[looks[flying]])[:, None]
        climb = np.hypot(*along.T)[:, None] * (0, -ARC)
        slope = along + climb * (1 - 2 * share)
        heading = np.rint(np.arctan2(slope[:, 1], slope[:, 0]) / math.tau * DIRECTIONS).astype(int) % DIRECTIONS
        missiles.draw(surface, start[flying] + (along + climb * (1 - share)) * share, looks[flying], heading)
        stage = np.floor((age - FLIGHT[looks]) / BURST[looks] * STAGES).astype(int)
        bursting = ~flying & (stage < STAGES)
        bursts.draw(surface, end[bursting], looks[bursting], stage[bursting])


@lru_cache(maxsize=4)
def _stamps(side: int) -> tuple[Stamps, Stamps]:
    return Stamps((len(LOOKS), DIRECTIONS), partial(_missile, side)), Stamps(
        (len(LOOKS), STAGES), partial(_burst, side)
    )


def _sheet(colour: str) -> tuple[Surface, Vector2]:
    sheet = Surface((2 * _GRAIN, 2 * _GRAIN), pygame.SRCALPHA)
    sheet.fill((*pygame.Color(colour)[:3], 0))
    return sheet, Vector2(_GRAIN, _GRAIN)


def _missile(side: int, look: int, heading: int) -> tuple[Surface, Point]:
    sheet, centre = _sheet(BURST_COLOURS[look])
    ahead, girth = Vector2(_GRAIN, 0).rotate(heading * 360 / DIRECTIONS), 0.22 if look == BLAST else 0.1
    for along in np.linspace(0, 1, 40):
        colour = (*pygame.Color(BURST_COLOURS[look])[:3], int(40 + 215 * along))
        pygame.draw.circle(sheet, colour, centre + ahead * (1.6 * along - 0.9), _GRAIN * girth * (0.3 + 0.7 * along))
    pygame.draw.circle(sheet, "white", centre + ahead * 0.7, _GRAIN * girth * 0.65)
    return centred(pygame.transform.smoothscale(sheet, (round(side * MISSILE_SIZE),) * 2))


def _burst(side: int, look: int, stage: int) -> tuple[Surface, Point]:
    """Puffs for a blast or a death, and sparks for the rest, flying apart as they fade."""
    sheet, centre = _sheet(BURST_COLOURS[look])
    spent = (stage + 0.5) / STAGES
    colour = (*pygame.Color(BURST_COLOURS[look]).lerp(theme.FAINT, spent * 0.4)[:3], int(255 * (1 - spent**2)))
    for ray in range(7):
        out = Vector2(_GRAIN * (1 - 0.2 * (ray % 2)), 0).rotate(ray * 360 / 7 + 20)
        if look in (BLAST, PUFF):
            pygame.draw.circle(sheet, colour, centre + out * (0.15 + 0.6 * spent**0.5), _GRAIN * 0.4 * (1.15 - spent))
        else:
            pygame.draw.line(sheet, colour, centre + out * spent * 0.6, centre + out * (0.45 + 0.55 * spent), 11)
    return centred(pygame.transform.smoothscale(sheet, (max(2, round(side * BURST_SIZES[look])),) * 2))
