"""The figures that go on four legs, with or without a rider."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import arms
import numpy as np
import people
from model import Model
from people import Person
from poses import BLACK, CLOTH, DARK_WOOD, GOLD, IRON, STEEL, TEAM, Pose, toppling


def _eyes(m: Model, x: float, y: float, z: float, colour: str = BLACK) -> None:
    for side in (-1, 1):
        m.ball(colour, (x, side * y, z), 0.032)


def horse(m: Model, pose: Pose, coat: str, face: str = "") -> None:
    m.rod(coat, (0.3, 0, 0.02), (0.48, 0, 0.34), radius=0.16, tip=0.11)
    m.rod(face or coat, (0.5, 0, 0.38), (0.72, 0, 0.22), radius=0.12, tip=0.08)
    m.rod(DARK_WOOD, (0.2, 0, 0.18), (0.42, 0, 0.47), radius=0.06)
    for side in (-1, 1):
        m.tube(coat, (0.47, side * 0.07, 0.44), (0.47, side * 0.09, 0.6), 0.045, 0)
    _eyes(m, 0.57, 0.1, 0.38)
    m.rod(DARK_WOOD, (-0.46, 0, 0.08), (-0.6, 0, 0.03), (-0.68, 0, -0.2 + 0.14 * pose.swing()), radius=0.05, tip=0.07)


def camel(m: Model, pose: Pose, coat: str) -> None:
    m.rod(coat, (0.35, 0, 0), (0.56, 0, 0.04), (0.62, 0, 0.46), radius=0.12, tip=0.08)
    m.rod(coat, (0.62, 0, 0.5), (0.8, 0, 0.46), radius=0.1, tip=0.075)
    _eyes(m, 0.68, 0.085, 0.54)
    m.ball(coat, (-0.28, 0, 0.16), (0.17, 0.15, 0.22))
    m.rod(coat, (-0.48, 0, 0.04), (-0.56, 0, -0.22), radius=0.03)


def _jaws(m: Model, pose: Pose, coat: str, eyes: str) -> None:
    m.rod(coat, (0, 0, 0), (0.24, 0, -0.01), radius=0.15, tip=0.075)
    with m.at((0.02, 0, -0.08), pitch=float(pose.key(8, 45, 30, 4))):
        m.rod(CLOTH, (0, 0, 0), (0.21, 0, 0), radius=0.07, tip=0.04)
    _eyes(m, 0.09, 0.105, 0.07, eyes)


def drake(m: Model, pose: Pose, coat: str) -> None:
    m.rod(coat, (0.3, 0, 0), (0.48, 0, 0.3), radius=0.17, tip=0.11)
    with m.at((0.52, 0, 0.36)):
        _jaws(m, pose, coat, "#fff06a")
        arms.muzzle_flash(m, pose, (0.26, 0, -0.08), 0.1)
    for x, z in ((0.27, 0.2), (0.37, 0.36), (0.47, 0.47)):
        m.tube(GOLD, (x, 0, z), (x - 0.14, 0, z + 0.14), 0.06, 0)
    m.rod(
        coat, (-0.4, 0, 0), (-0.66, 0.08 * pose.swing(), -0.1), (-0.86, -0.1 * pose.swing(), 0.1), radius=0.14, tip=0.02
    )
    with m.at((-0.05, 0, -0.52)):
        people.wings(m, pose, 0.85)


def wolf(m: Model, pose: Pose, coat: str) -> None:
    m.ball(coat, (0.24, 0, 0.05), 0.26)
    with m.at((0.5, 0, 0.16)):
        _jaws(m, pose, coat, "#fff06a")
        for side in (-1, 1):
            m.tube(coat, (-0.04, side * 0.08, 0.08), (-0.08, side * 0.12, 0.3), 0.07, 0)
    m.rod(coat, (-0.46, 0, 0.06), (-0.72, 0.1 * pose.swing(), 0.2), radius=0.06, tip=0.09)


@dataclass(frozen=True)
class Beast:
    features: Callable[[Model, Pose, str], None]
    """Draws its neck, head and tail, about the middle of its body."""
    coat: str
    rider: Person | None = None
    height: float = 0.56
    """Of the middle of its body."""
    skirt: float = 0.2
    """Half the length of the cloth on its back."""

    def __call__(self, m: Model, pose: Pose) -> None:
        lunge, rear = pose.key((0, 0), (-0.05, -9), (0.1 if self.rider else 0.25, 3), (0.06, 2))
        bound = 0.05 * pose.swing(0.7)
        with toppling(m, pose, sideways=True), m.at((lunge, 0, 0), scale=0.94):
            for x, side, lag in ((0.28, -1, 0), (0.28, 1, 0.16), (-0.3, -1, 0.5), (-0.3, 1, 0.66)):
                step, lift = 0.26 * pose.swing(lag), 0.2 * pose.lift(lag) - min(rear, 0) * 0.02 * (x > 0)
                foot = (x + step + 0.03 * side, side * 0.13, 0.06 + lift)
                knee = (x + step * 0.6 + np.sign(x) * (0.02 + lift / 2), side * 0.13, (self.height + lift) / 2)
                m.rod(self.coat, (x, side * 0.11, self.height - 0.06), knee, foot, radius=0.09, tip=0.05)
                m.ball(DARK_WOOD, foot, 0.065)
            with m.at((0, 0, self.height + bound), pitch=rear + 5 * pose.swing(0.5)):
                m.rod(self.coat, (-0.28, 0, 0), (0.26, 0, 0), radius=0.21)
                m.tube(TEAM, (-self.skirt - 0.03, 0, -0.02), (self.skirt - 0.03, 0, -0.02), 0.24)
                self.features(m, pose, self.coat)
                if self.rider:
                    for side in (-1, 1):
                        knee = (0.1, side * 0.23, 0.08)
                        m.rod(self.rider.legs, (-0.02, side * 0.1, 0.22), knee, (0.06, side * 0.26, -0.12), radius=0.06)
                    with m.at((-0.04, 0, -0.08), scale=0.8):
                        self.rider.upper_body(m, pose)


BEASTS = {
    "horseman": Beast(horse, "#f7efe0", Person(people.pointed_helmet, arms.pike, legs=IRON)),
    "knight": Beast(partial(horse, face=STEEL), "#5d5a62", people.PEOPLE["armored_swordman"], skirt=0.38),
    "scout": Beast(horse, "#b9763e", Person(people.headband, arms.sword, sleeves=CLOTH), skirt=0.15),
    "horse_archer": Beast(horse, "#9c6644", people.PEOPLE["archer"]),
    "camel_rider": Beast(camel, "#e6bf7c", Person(people.turban, arms.sword, legs=CLOTH), height=0.68),
    "drake_rider": Beast(
        drake, "#55c585", Person(partial(people.cap, colour=TEAM), arms.spell("#ff8a1f")), height=0.44
    ),
    "beast": Beast(wolf, "#9a9ca6", height=0.38, skirt=0.17),
}
