"""The game's sounds: the window's own, and those of the fight, placed in stereo by where they are on the screen."""

import math
import time
from collections.abc import Callable, Iterator

import numpy as np
import pygame

from sandbox.app.session.session import Session
from sandbox.app.view.camera import Camera
from sandbox.app.view.casting import Style, styles_of
from sandbox.content.shipped import ASSETS
from sandbox.world.records import DEATH, SHOT

CHANNELS, RESERVED = 14, 2
"""So many sounds play at once at most, and the fight never takes the reserved ones, so an alert is always heard."""
FIGHT_GAIN = 0.75
MIN_GAP = 0.09
"""Seconds before a sound may begin again, so that a volley is one louder sound and not a hundred."""
EARSHOT = 1.6
"""In half-widths of the view from its middle. Sounds fade from the view's edge to here."""
MAX_WEIGHED = 512
"""Of one frame's events. A sample of a great battle sounds the same as all of it."""
TAKES = 3
"""A sound of the fight has this many recordings, which take turns."""
FIGHT_SOUNDS = (*(style.name.lower() for style in Style), "death", "wreck")


def heard(session: Session, camera: Camera) -> Iterator[tuple[str, float, float]]:
    """Each sound of this frame's fighting, once, with its loudness to the left and to the right."""
    world, events = session.world, session.events
    events = events.compress((events["type"] == SHOT) | (events["type"] == DEATH))
    if session.fog:
        events = world.witnessed(session.team, events)
    if not len(events):
        return
    shots = events["type"] == SHOT
    points = np.column_stack([np.where(shots, events[axis], events[f"other_{axis}"]) for axis in "xy"])
    across, down = ((camera.all_to_screen(points) - camera.rect.center) / np.maximum(camera.rect.size, 1) * 2).T
    nearness = ((EARSHOT - np.maximum(np.abs(across), np.abs(down))) / (EARSHOT - 1)).clip(0, 1)
    near = np.flatnonzero(nearness)
    near = near[:: len(near) // MAX_WEIGHED + 1]
    events, shots, across, nearness = events.take(near), shots[near], across[near], nearness[near]
    sounds = np.where(world.units["mobile"][events["other"]], len(Style), len(Style) + 1)
    sounds[shots] = styles_of(world.roster)[events["attack"][shots]]
    for sound in np.unique(sounds).tolist():
        weights = nearness[sounds == sound]
        loudness = min(weights.max() * (0.6 + 0.1 * math.log2(len(weights))), 1)
        # Equal power keeps a sound as loud in the middle as at a side.
        angle = (0.8 * np.average(across[sounds == sound].clip(-1, 1), weights=weights) + 1) * math.pi / 4
        yield FIGHT_SOUNDS[sound], loudness * math.cos(angle), loudness * math.sin(angle)


class Speaker:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._volume = 0.7
        self._clock = clock
        self._works: bool | None = None
        """None until a device has been tried."""
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._began: dict[str, float] = {}
        self._played = 0

    @property
    def volume(self) -> float:
        """From 0 to 1. At 0 no device is opened."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = volume
        if not volume and self._works and pygame.mixer.get_init():
            pygame.mixer.stop()

    def play(self, name: str) -> None:
        """One of the window's sounds: select, order, attack, alert, victory or defeat."""
        if self._is_on() and self._is_due(name):
            # A click never cuts off news.
            self._start(pygame.mixer.Channel(name not in ("select", "order", "attack")), name, 1, 1)

    def update(self, session: Session, camera: Camera) -> None:
        """Call it once a frame, after the session has advanced."""
        if not len(session.events) or not self._is_on():
            return
        for name, left, right in heard(session, camera):
            free = [each for each in map(pygame.mixer.Channel, range(RESERVED, CHANNELS)) if not each.get_busy()]
            if free and self._is_due(name):
                # Each sound is softer among many, so that their sum does not clip.
                gain = FIGHT_GAIN / math.sqrt(1 + (CHANNELS - RESERVED - len(free)) / 3)
                self._played += 1
                self._start(free[0], f"{name}_{self._played % TAKES}", gain * left, gain * right)

    def _is_on(self) -> bool:
        if self._volume and self._works is None:
            try:
                pygame.mixer.init(channels=2, allowedchanges=pygame.AUDIO_ALLOW_FREQUENCY_CHANGE)
                pygame.mixer.set_num_channels(CHANNELS)
                self._works = True
            except (pygame.error, NotImplementedError):
                self._works = False
        return bool(self._volume and self._works and pygame.mixer.get_init())

    def _is_due(self, name: str) -> bool:
        due = self._clock() - self._began.get(name, -math.inf) >= MIN_GAP
        if due:
            self._began[name] = self._clock()
        return due

    def _start(self, channel: pygame.mixer.Channel, name: str, left: float, right: float) -> None:
        if name not in self._sounds:
            self._sounds[name] = pygame.mixer.Sound(ASSETS / "sounds" / f"{name}.wav")
        # The ear hears the square of a slider's position as an even scale.
        gain = self._volume**2
        channel.play(self._sounds[name])
        channel.set_volume(gain * left, gain * right)
