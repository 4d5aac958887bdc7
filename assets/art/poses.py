"""The moments of a figure's life that get a frame each, and the colours that figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from model import Array, Model
from numpy.typing import ArrayLike

TEAM, TEAM_DARK = "#ff00ff", "#b000b0"
"""In the game, magenta becomes the team's colour."""
SKIN, STEEL, IRON, GOLD, BRASS = "#fbcfa4", "#eef3f8", "#8d99a5", "#ffd24a", "#e0ac48"
WOOD, DARK_WOOD, LEATHER, CLOTH = "#cf9552", "#8a5c36", "#7a5436", "#fbf3dc"
STONE, DARK_STONE, BLACK, GUNMETAL, FLAME = "#ddd8ca", "#aaa497", "#1c1e24", "#555d6a", "#ffe873"


@dataclass(frozen=True)
class Pose:
    stride: float | None = None
    """How far through a cycle of two steps it is, from 0 to 1."""
    attack: int = 0
    """0 at ease, then 1 raising, 2 poised, 3 striking, 4 following through, 5 recovering."""
    fall: float = 0
    """From 0, upright, to 1, on the ground."""

    def key(self, *values: ArrayLike) -> Array:
        """Given a value for at ease, poised, striking and following through, the one for this moment."""
        ease, poised, striking, through = (np.asarray(value, float) for value in values)
        return (ease, (ease + poised) / 2, poised, striking, through, (through + ease) / 2)[self.attack]

    def swing(self, lag: float = 0) -> float:
        """From -1 to 1: how far forward a limb is that runs `lag` of a cycle behind. 0 when standing."""
        return 0.0 if self.stride is None else float(np.cos(2 * np.pi * (self.stride - lag)))

    def lift(self, lag: float = 0) -> float:
        """From 0 to 1: a foot is off the ground while it comes forward."""
        return max(0.0, self.swing(lag - 0.25))

    @property
    def loosed(self) -> bool:
        """Whether the missile has just left."""
        return self.attack >= 3


POSES = (
    Pose(),
    *(Pose(stride=step / 6) for step in range(6)),
    *(Pose(attack=stage) for stage in range(1, 6)),
    *(Pose(fall=share) for share in (0.2, 0.5, 0.85, 1)),
)
"""A sheet's columns, as sandbox/app/view/sheets.py reads them."""


@contextmanager
def toppling(m: Model, pose: Pose, sideways: bool = False) -> Iterator[None]:
    """A man falls on his back, and a beast on its side, and either ends with its middle where it stood."""
    fall = pose.fall
    with (
        m.at((0, -0.5 * fall, 0.18 * fall), roll=-84 * fall)
        if sideways
        else m.at((0.5 * fall**2, 0, 0.16 * fall), pitch=-86 * fall, yaw=25 * fall)
    ):
        yield
