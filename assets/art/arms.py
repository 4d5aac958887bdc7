"""What people carry. Each function draws a weapon for a pose, and returns where the right and left hands are."""

from collections.abc import Callable

import numpy as np
from model import Array, Model
from numpy.typing import ArrayLike
from poses import BRASS, CLOTH, DARK_WOOD, FLAME, GOLD, GUNMETAL, IRON, STEEL, TEAM, WOOD, Pose

Hands = tuple[ArrayLike, ArrayLike]
Arm = Callable[[Model, Pose], Hands]


def _free_hand(pose: Pose) -> Array:
    return np.array((0.08 + 0.16 * pose.swing(), 0.31, 0.48))


def swung(shape: Callable[[Model], None]) -> Arm:
    """A weapon that is raised over the shoulder and brought down. `shape` draws it pointing up from the grip."""

    def arm(m: Model, pose: Pose) -> Hands:
        *hand, pitch = pose.key(
            (0.24 - 0.09 * pose.swing(), -0.32, 0.58, 18),
            (-0.1, -0.34, 1.0, -50),
            (0.42, -0.2, 0.72, 72),
            (0.3, -0.16, 0.48, 118),
        )
        with m.at(hand, pitch=pitch):
            shape(m)
        return hand, _free_hand(pose)

    return arm


def _sword(m: Model, length: float = 0.66) -> None:
    with m.at(yaw=25):
        m.plate(STEEL, [(-0.06, 0.08), (0.06, 0.08), (0.06, length - 0.1), (0, length), (-0.06, length - 0.1)], 0.05)
        m.rod(GOLD, (-0.12, 0, 0.09), (0.12, 0, 0.09), radius=0.035)


def _axe(m: Model) -> None:
    m.rod(WOOD, (0, 0, -0.12), (0, 0, 0.62), radius=0.035)
    m.plate(STEEL, [(0, 0.48), (0.2, 0.3), (0.28, 0.5), (0.22, 0.72), (0, 0.58)], 0.06)


def _club(m: Model) -> None:
    m.rod(DARK_WOOD, (0, 0, -0.05), (0, 0, 0.52), radius=0.04, tip=0.1)
    for height in (0.32, 0.44, 0.56):
        m.rod(CLOTH, (-0.13, 0, height), (0.13, 0, height), radius=0.025)


def _pick(m: Model) -> None:
    m.rod(WOOD, (0, 0, -0.1), (0, 0, 0.55), radius=0.035)
    m.rod(IRON, (-0.2, 0, 0.48), (0, 0, 0.56), (0.24, 0, 0.46), radius=0.04)


sword, longsword = swung(_sword), swung(lambda m: _sword(m, 0.8))
axe, club, pick = swung(_axe), swung(_club), swung(_pick)


def _shaft(m: Model, back: float, length: float) -> None:
    m.rod(WOOD, (0, 0, -back), (0, 0, length - 0.2), radius=0.03)
    m.tube(STEEL, (0, 0, length - 0.24), (0, 0, length), 0.075, 0)


def pike(m: Model, pose: Pose) -> Hands:
    *hand, pitch = pose.key((0.24, -0.3, 0.56, 8), (-0.16, -0.28, 0.6, 80), (0.2, -0.2, 0.62, 88), (0.1, -0.2, 0.6, 86))
    with m.at(hand, pitch=pitch):
        _shaft(m, 0.5, 1.1 - 0.2 * bool(pose.attack))
        m.tube(TEAM, (0, 0, 0.52), (0, 0, 0.66), 0.075, 0.04)
    return hand, (0.26, -0.08, 0.62) if pose.attack else _free_hand(pose)


def javelin(m: Model, pose: Pose) -> Hands:
    *hand, pitch = pose.key((0.22, -0.34, 0.7, 38), (-0.3, -0.32, 1.0, 68), (0.42, -0.2, 0.9, 0), (0.3, -0.15, 0.55, 0))
    if not pose.loosed:
        with m.at(hand, pitch=pitch):
            _shaft(m, 0.35, 0.65)
    return hand, _free_hand(pose)


def bow(m: Model, pose: Pose) -> Hands:
    *grip, pitch = pose.key(
        (0.44, -0.12, 0.62, 8), (0.52, -0.08, 0.8, -14), (0.55, -0.08, 0.8, -12), (0.5, -0.08, 0.76, 0)
    )
    pull = float(pose.key(0.2, 0.52, 0.14, 0.2))
    bend = [(-0.2 * along**2, 0, 0.48 * along) for along in np.linspace(-1, 1, 7)]
    with m.at(grip, pitch=pitch, roll=12):
        m.rod("#f0b860", *bend, radius=0.038)
        m.rod(CLOTH, bend[0], (-pull, 0, 0), bend[-1], radius=0.008)
        if pose.attack in (1, 2):
            m.rod(CLOTH, (-pull, 0, 0), (0.62 - pull, 0, 0), radius=0.018)
            m.tube(STEEL, (0.6 - pull, 0, 0), (0.74 - pull, 0, 0), 0.05, 0)
    return grip, pose.key(_free_hand(pose), (0.06, 0.2, 0.74), (-0.16, 0.32, 0.8), (-0.1, 0.32, 0.7))


def shouldered(shape: Callable[[Model, Pose], None]) -> Arm:
    """A weapon that is aimed with both hands, and kicks. `shape` draws it pointing forward from the grip."""

    def arm(m: Model, pose: Pose) -> Hands:
        *hand, pitch = pose.key(
            (0.2, 0.16, 0.54, -18), (0.22, 0.16, 0.72, 0), (0.12, 0.16, 0.72, -5), (0.14, 0.16, 0.73, -14)
        )
        with m.at(hand, pitch=pitch):
            shape(m, pose)
        return np.add(hand, (0.18, -0.08, 0)), hand

    return arm


def muzzle_flash(m: Model, pose: Pose, place: ArrayLike, size: float) -> None:
    if pose.attack == 3:
        with m.at(place, scale=size):
            m.ball("#ff9a2a", (1.2, 0, 0), (1.5, 0.8, 0.8), glows=True)
            m.ball(FLAME, (0.8, 0, 0), (1, 0.9, 0.9), glows=True)


@shouldered
def crossbow(m: Model, pose: Pose) -> None:
    m.box(WOOD, (0.16, 0, 0.05), (0.66, 0.09, 0.09))
    bend = [(0.46 - (0.08 if pose.loosed else 0.2) * along**2, 0.34 * along, 0.08) for along in np.linspace(-1, 1, 5)]
    m.rod(STEEL, *bend, radius=0.036)
    m.rod(CLOTH, bend[0], (0.36 if pose.loosed else 0.08, 0, 0.1), bend[-1], radius=0.008)


@shouldered
def rifle(m: Model, pose: Pose) -> None:
    m.box(GUNMETAL, (0.08, 0, 0.05), (0.5, 0.09, 0.13))
    m.box(GUNMETAL, (0.16, 0, -0.07), (0.08, 0.06, 0.16))
    m.tube(IRON, (0.3, 0, 0.07), (0.62, 0, 0.07), 0.032)
    muzzle_flash(m, pose, (0.62, 0, 0.07), 0.1)


@shouldered
def blunderbuss(m: Model, pose: Pose) -> None:
    m.rod(DARK_WOOD, (-0.1, 0, 0.02), (0.2, 0, 0.06), radius=0.06)
    m.tube(BRASS, (0.15, 0, 0.06), (0.52, 0, 0.08), 0.055, 0.13)
    muzzle_flash(m, pose, (0.52, 0, 0.08), 0.13)


def spell(colour: str) -> Arm:
    """A ball of light that grows in the hand, and is thrown."""

    def arm(m: Model, pose: Pose) -> Hands:
        *hand, size = pose.key(
            (0.36, -0.28, 0.6, 0.12), (-0.05, -0.38, 1.0, 0.19), (0.5, -0.16, 0.76, 0.05), (0.42, -0.18, 0.66, 0.03)
        )
        m.ball(colour, np.add(hand, (0.02, 0, 0.08 + size)), (size, size, size * 1.25), glows=True)
        m.ball("#fffbd8", np.add(hand, (0.02, 0, 0.08 + size * 0.8)), np.multiply(size, (1.06, 1.06, 0.55)), glows=True)
        return hand, pose.key(_free_hand(pose), (0.35, 0.2, 0.75), (-0.1, 0.3, 0.6), (0, 0.3, 0.5))

    return arm


def staff(m: Model, pose: Pose) -> Hands:
    *hand, pitch, size = pose.key(
        (0.28, -0.32, 0.6, 4 + 8 * pose.swing(), 0.13),
        (0.15, -0.34, 0.86, -14, 0.2),
        (0.38, -0.24, 0.7, 42, 0.22),
        (0.36, -0.26, 0.64, 34, 0.1),
    )
    with m.at(hand, pitch=pitch):
        m.rod(GOLD, (0, 0, -0.55), (0, 0, 0.6), radius=0.034)
        m.ball("#e6fdff" if pose.attack == 3 else "#6fe8ff", (0, 0, 0.7), size, glows=bool(pose.attack))
    return hand, _free_hand(pose)


def claws(m: Model, pose: Pose) -> Hands:
    hands = [
        pose.key(
            (0.28 + side * 0.1 * pose.swing(), side * 0.34, 0.55),
            (0, side * 0.44, 1.02),
            (0.56, side * 0.16, 0.72),
            (0.4, side * 0.1, 0.45),
        )
        for side in (-1, 1)
    ]
    for hand in hands:
        for spread in (-0.08, 0, 0.08):
            m.tube(CLOTH, hand, np.add(hand, (0.24, spread / 2, spread * 1.3)), 0.04, 0)
    return hands[0], hands[1]


def round_shield(m: Model, radius: float = 0.25) -> None:
    m.tube(WOOD, (0, 0, 0), (0.05, 0, 0), radius)
    m.tube(TEAM, (-0.01, 0, 0), (0.06, 0, 0), radius - 0.05)
    m.ball(STEEL, (0.06, 0, 0), 0.07)


def kite_shield(m: Model) -> None:
    outline = np.array([(-0.22, 0.28), (0.22, 0.28), (0.22, -0.08), (0, -0.38), (-0.22, -0.08)])
    with m.at((0.03, 0, 0), yaw=90):
        m.plate(GOLD, outline.tolist(), 0.05)
        m.plate(TEAM, (outline * 0.82).tolist(), 0.07)
        m.box(CLOTH, (0, 0, 0), (0.06, 0.09, 0.4))
        m.box(CLOTH, (0, 0, 0.07), (0.26, 0.09, 0.06))
