"""The figures that stand still. They have one facing, with the door to the front, and their banners wave."""

import numpy as np
from model import Model
from poses import BLACK, CLOTH, DARK_STONE, DARK_WOOD, FLAME, GOLD, STONE, TEAM, TEAM_DARK, WOOD, Pose


def _banner(m: Model, pose: Pose, foot: tuple[float, float, float], height: float = 0.3) -> None:
    with m.at(foot, yaw=-108):
        m.rod(CLOTH, (0, 0, 0), (0, 0, height), radius=0.012)
        ripple, flap = 0.025 * pose.swing(), 0.035 * pose.swing(0.3)
        edge = [(0.13, 0.07 + ripple), (0.27, flap), (0.13, ripple - 0.06), (0, -0.08), (0, 0.08)]
        m.plate(TEAM, [(x, height - 0.08 + z) for x, z in edge], 0.02)


def _door(m: Model, x: float, width: float, height: float) -> None:
    m.box("#4a3526", (x, 0, height / 2), (0.06, width, height))
    m.tube("#4a3526", (x - 0.03, 0, height), (x + 0.03, 0, height), width / 2)


def _turret(m: Model, pose: Pose, radius: float, height: float) -> None:
    m.tube(DARK_STONE, (0, 0, 0), (0, 0, 0.1), radius * 1.22, radius * 1.16)
    m.tube(STONE, (0, 0, 0), (0, 0, height), radius * 1.1, radius * 0.9)
    m.tube(STONE, (0, 0, height - 0.08), (0, 0, height + 0.04), radius * 1.05, radius * 1.2)
    m.tube(FLAME if pose.attack in (3, 4) else BLACK, (0, 0, height), (0, 0, height + 0.24), radius * 0.8)
    for angle in range(20, 380, 45):
        with m.at(yaw=angle):
            m.box(STONE, (radius * 1.06, 0, height + 0.08), (radius * 0.25, radius * 0.48, 0.12))
    m.tube(TEAM, (0, 0, height + 0.27), (0, 0, height + 0.27 + radius * 1.25), radius * 1.12, 0)


def defense_tower(m: Model, pose: Pose) -> None:
    _turret(m, pose, 0.29, 0.86)
    _door(m, 0.32, 0.17, 0.17)
    with m.at((0.29, 0, 0.58), yaw=90):
        m.plate(TEAM, [(0, -0.1), (0.09, -0.17), (0.09, 0.18), (-0.09, 0.18), (-0.09, -0.17)], 0.04)
    _banner(m, pose, (0, 0, 1.45), 0.26)


def keep(m: Model, pose: Pose) -> None:
    m.box(STONE, (0, 0, 0.25), (0.8, 0.8, 0.5))
    m.box(DARK_STONE, (0, 0, 0.5), (0.68, 0.68, 0.02))
    for along in (-0.16, 0, 0.16):
        for x, y in ((0.37, along), (along, 0.37), (along, -0.37)):
            m.box(STONE, (x, y, 0.54), (0.09, 0.09, 0.1))
    _door(m, 0.4, 0.24, 0.22)
    for x, y in np.ndindex(2, 2):
        with m.at((0.78 * x - 0.39, 0.78 * y - 0.39, 0), scale=0.62):
            _turret(m, pose, 0.22, 0.9)
    _turret(m, pose, 0.25, 0.96)
    m.ball(GOLD, (0, 0, 1.53), 0.04)
    _banner(m, pose, (0, 0, 1.5))


def _gabled(m: Model, depth: float, width: float, eaves: float, walls: str) -> None:
    ridge = eaves + depth * 0.8
    m.box(DARK_STONE, (0, 0, 0.05), (2 * depth + 0.04, width + 0.04, 0.1))
    m.plate(walls, [(-depth, 0), (depth, 0), (depth, eaves), (0, ridge), (-depth, eaves)], width)
    for side in (-1, 1):
        edge = side * (depth + 0.06)
        m.plate(TEAM, [(0, ridge), (edge, eaves - 0.04), (edge, eaves + 0.02), (0, ridge + 0.06)], width + 0.12)
        m.box(DARK_WOOD, (depth, side * width / 2, eaves / 2), (0.05, 0.05, eaves))
        m.box("#ffe9a0", (depth, side * width * 0.31, eaves * 0.52), (0.03, 0.11, 0.12))
    m.rod(TEAM_DARK, (0, -width / 2 - 0.05, ridge + 0.05), (0, width / 2 + 0.05, ridge + 0.05), radius=0.03)
    _door(m, depth, 0.18, eaves * 0.45)


def hall(m: Model, pose: Pose) -> None:
    _gabled(m, 0.38, 1.0, 0.5, STONE)
    m.box(STONE, (0, 0, 0.9), (0.26, 0.26, 0.3))
    m.box(BLACK, (0.12, 0, 0.95), (0.04, 0.1, 0.12))
    m.tube(TEAM, (0, 0, 1.05), (0, 0, 1.3), 0.23, 0)
    _banner(m, pose, (0, 0, 1.26))


def house(m: Model, pose: Pose) -> None:
    _gabled(m, 0.32, 0.76, 0.44, CLOTH)
    m.box(DARK_STONE, (-0.08, 0.2, 0.74), (0.12, 0.12, 0.3))
    m.tube(WOOD, (0.42, -0.38, 0), (0.42, -0.38, 0.18), 0.08)


def wall(m: Model, pose: Pose) -> None:
    m.box(STONE, (0, 0, 0.28), (0.8, 0.9, 0.56))
    m.box(TEAM, (0, 0, 0.44), (0.82, 0.92, 0.09))
    for x, y in np.ndindex(2, 3):
        m.box(STONE, (0.64 * x - 0.32, 0.36 * y - 0.36, 0.62), (0.16, 0.18, 0.14))


def tent(m: Model) -> None:
    m.tube(CLOTH, (0, 0, 0), (0, 0, 0.55), 0.72, 0.64)
    m.tube(TEAM, (0, 0, 0.5), (0, 0, 1.25), 0.78, 0.02)
    m.tube(GOLD, (0, 0, 0.46), (0, 0, 0.54), 0.79)
    with m.at((0.7, 0, 0), yaw=90):
        m.plate("#4a3526", [(-0.2, 0), (0.2, 0), (0, 0.48)], 0.06)
    with m.at((0, 0, 1.2), scale=1.8, yaw=-18):
        _banner(m, Pose(), (0, 0, 0), 0.24)


def standard(m: Model) -> None:
    with m.at(scale=3.2, yaw=-18):
        _banner(m, Pose(), (0, 0, 0), 0.5)


def stores(m: Model) -> None:
    with m.at(yaw=30, scale=1.3):
        m.box(WOOD, (0, 0, 0.2), (0.45, 0.45, 0.4))
        m.tube(DARK_WOOD, (0.4, -0.5, 0), (0.4, -0.5, 0.45), 0.2)
        m.ball(CLOTH, (0.5, 0.3, 0.15), (0.22, 0.22, 0.18))


PROPS = (tent, standard, stores)
"""What stands round a base."""
BUILDINGS = {draw.__name__: draw for draw in (defense_tower, keep, hall, house, wall)}
