"""The figures that roll, stamp or fly. A machine that dies is shattered by draw.py."""

import numpy as np
import people
from arms import muzzle_flash
from model import Model
from poses import BLACK, BRASS, CLOTH, DARK_STONE, DARK_WOOD, GUNMETAL, IRON, SKIN, STEEL, TEAM, TEAM_DARK, WOOD, Pose


def _wheels(m: Model, pose: Pose, xs: tuple[float, ...], radius: float, track: float = 0.32) -> None:
    for x in xs:
        for side in (-1, 1):
            with m.at((x, side * track, radius), pitch=90 * (pose.stride or 0)):
                m.tube(DARK_WOOD, (0, -0.04, 0), (0, 0.04, 0), radius)
                m.box(WOOD, (0, 0, 0), (1.7 * radius, 0.1, 0.07))
                m.box(WOOD, (0, 0, 0), (0.07, 0.1, 1.7 * radius))


def _jolt(pose: Pose) -> tuple[float, float, float]:
    """A carriage kicks back when it shoots, and bumps as it rolls."""
    return float(pose.key(0, 0, -0.1, -0.06)), 0, 0.015 * pose.swing()


def catapult(m: Model, pose: Pose) -> None:
    with m.at(_jolt(pose)):
        _wheels(m, pose, (-0.34, 0.34), 0.19)
        m.box(TEAM, (0, 0, 0.27), (0.94, 0.5, 0.15))
        m.box(DARK_WOOD, (0, 0, 0.28), (0.96, 0.3, 0.15))
        for side in (-1, 1):
            m.plate(TEAM_DARK, [(0, 0.34), (0.46, 0.34), (0.24, 0.82)], 0.07, side * 0.22)
        m.rod(CLOTH, (0.24, -0.24, 0.8), (0.24, 0.24, 0.8), radius=0.07)
        with m.at((0.08, 0, 0.36), pitch=float(pose.key(-52, -76, 8, -4))):
            m.rod(WOOD, (0, 0, 0), (0, 0, 0.72), radius=0.055)
            m.tube(DARK_WOOD, (-0.06, 0, 0.78), (0.07, 0, 0.78), 0.11, 0.17)
            if not pose.loosed:
                m.ball(DARK_STONE, (0.13, 0, 0.78), 0.135)


def ballista(m: Model, pose: Pose) -> None:
    with m.at(_jolt(pose)):
        _wheels(m, pose, (0.1,), 0.22)
        m.box(TEAM, (0, 0, 0.3), (0.62, 0.5, 0.2))
        m.rod(DARK_WOOD, (-0.2, 0, 0.26), (-0.56, 0, 0.05), radius=0.05)
        with m.at((0, 0, 0.55), pitch=-12):
            m.box(WOOD, (0, 0, 0), (1.0, 0.14, 0.12))
            curve = float(pose.key(0.24, 0.36, 0.06, 0.14))
            bend = [(0.36 - curve * along**2, 0.56 * along, 0.06) for along in np.linspace(-1, 1, 7)]
            m.rod(TEAM, *bend, radius=0.055)
            m.rod(CLOTH, bend[0], (0.42 - 2.4 * curve, 0, 0.1), bend[-1], radius=0.012)
            if not pose.loosed:
                m.rod(CLOTH, (-0.3, 0, 0.12), (0.5, 0, 0.12), radius=0.03)
                m.tube(STEEL, (0.48, 0, 0.12), (0.74, 0, 0.12), 0.09, 0)


def cannon(m: Model, pose: Pose) -> None:
    with m.at(_jolt(pose)):
        _wheels(m, pose, (0.08,), 0.28, 0.28)
        m.plate(TEAM, [(0.3, 0.2), (0.26, 0.5), (-0.2, 0.46), (-0.64, 0.12), (-0.6, 0.02)], 0.38)
        with m.at((0, 0, 0.58), pitch=-14):
            m.rod(GUNMETAL, (-0.2, 0, 0), (0.5, 0, 0), radius=0.17, tip=0.11)
            m.tube(BRASS, (0.52, 0, 0), (0.62, 0, 0), 0.14)
            muzzle_flash(m, pose, (0.62, 0, 0), 0.17)


def ram(m: Model, pose: Pose) -> None:
    _wheels(m, pose, (-0.3, 0.3), 0.17, 0.36)
    with m.at(yaw=90):
        m.plate(WOOD, [(-0.3, 0.16), (0.3, 0.16), (0.3, 0.45), (0, 0.76), (-0.3, 0.45)], 0.86)
        for side in (-1, 1):
            m.plate(TEAM, [(0, 0.76), (side * 0.36, 0.4), (side * 0.4, 0.45), (0, 0.85)], 0.94)
    reach = float(pose.key(0.6, 0.46, 0.92, 0.8))
    m.rod(DARK_WOOD, (reach - 1.1, 0, 0.38), (reach, 0, 0.38), radius=0.1)
    m.ball(IRON, (reach, 0, 0.38), 0.15)


def tank(m: Model, pose: Pose) -> None:
    with m.at(_jolt(pose)):
        for side in (-1, 1):
            m.plate(
                GUNMETAL,
                [(-0.42, 0), (0.42, 0), (0.56, 0.2), (0.48, 0.3), (-0.48, 0.3), (-0.56, 0.2)],
                0.2,
                side * 0.32,
            )
            for x in np.arange(-0.5, 0.3, 0.2) + 0.2 * (pose.stride or 0):
                m.box(IRON, (x + 0.04, side * 0.32, 0.3), (0.07, 0.21, 0.03))
            for x in (-0.3, 0, 0.3):
                m.tube(IRON, (x, side * 0.3, 0.14), (x, side * 0.44, 0.14), 0.1)
        m.plate(TEAM_DARK, [(-0.5, 0.12), (0.5, 0.12), (0.52, 0.26), (0.3, 0.44), (-0.46, 0.44)], 0.5)
        m.tube(TEAM, (-0.06, 0, 0.44), (-0.06, 0, 0.7), 0.3, 0.23)
        m.tube(IRON, (-0.1, 0, 0.7), (-0.1, 0, 0.74), 0.1)
        m.tube(STEEL, (0.1, 0, 0.58), (0.74, 0, 0.63), 0.055)
        muzzle_flash(m, pose, (0.74, 0, 0.63), 0.16)


def battle_machine(m: Model, pose: Pose) -> None:
    for side, lag in ((-1, 0), (1, 0.5)):
        foot = (0.24 * pose.swing(lag), side * 0.22, 0.07 + 0.14 * pose.lift(lag))
        m.rod(IRON, (0, side * 0.2, 0.55), (foot[0] / 2 - 0.14, side * 0.22, 0.28 + foot[2] / 2), foot, radius=0.08)
        m.box(BRASS, np.add(foot, (0.04, 0, 0)), (0.34, 0.2, 0.12))
    with m.at(_jolt(pose), roll=4 * pose.swing(0.25)):
        m.tube(TEAM, (0, 0, 0.5), (0, 0, 0.88), 0.33, 0.36)
        m.dome(BRASS, (0, 0, 0.88), (0.36, 0.36, 0.32))
        m.box(BLACK, (0.24, 0, 0.99), (0.2, 0.32, 0.1))
        m.ball("#8ff3ff", (0.32, 0, 0.99), (0.05, 0.12, 0.04), glows=True)
        m.tube(IRON, (-0.26, 0.1, 0.9), (-0.3, 0.1, 1.36), 0.06, 0.08)
        for side in (-1, 1):
            m.ball(TEAM_DARK, (0, side * 0.38, 0.78), 0.15)
        m.tube(STEEL, (0, -0.4, 0.74), (0.55, -0.36, 0.76), 0.085)
        m.tube(IRON, (0.5, -0.36, 0.76), (0.62, -0.36, 0.76), 0.12)
        m.rod(
            STEEL,
            (0, 0.4, 0.74),
            pose.key((0.3, 0.42, 0.55), (0.1, 0.45, 1.1), (0.6, 0.3, 0.8), (0.5, 0.3, 0.6)),
            radius=0.08,
        )
        muzzle_flash(m, pose, (0.62, -0.36, 0.76), 0.14)


def _propeller(m: Model, pose: Pose, place: tuple[float, float, float]) -> None:
    with m.at(place, roll=180 * (pose.stride or pose.attack / 5)):
        m.ball(STEEL, (0, 0, 0), (0.025, 0.05, 0.22))


def airship(m: Model, pose: Pose) -> None:
    with m.at((0, 0, 0.025 * pose.swing())):
        m.ball(TEAM, (0, 0, 0.82), (0.72, 0.36, 0.36))
        m.ball(CLOTH, (0, 0, 0.82), (0.73, 0.372, 0.13))
        m.ball(CLOTH, (0, 0, 0.82), (0.73, 0.1, 0.372))
        m.ball(BRASS, (0.72, 0, 0.82), 0.07)
        for roll in (0, 90):
            with m.at((-0.5, 0, 0.82), roll=roll):
                m.plate(TEAM_DARK, [(0.1, 0), (-0.3, 0.36), (-0.24, 0), (-0.3, -0.36)], 0.04)
        m.plate(WOOD, [(-0.32, 0.26), (-0.22, 0.04), (0.24, 0.04), (0.4, 0.28)], 0.26)
        for x in (-0.22, 0.24):
            m.rod(DARK_WOOD, (x, 0, 0.25), (x * 1.3, 0, 0.6), radius=0.02)
        m.tube(GUNMETAL, (0.2, 0, 0.18), (0.52, 0, 0.12), 0.06)
        _propeller(m, pose, (-0.4, 0, 0.2))
        muzzle_flash(m, pose, (0.52, 0, 0.12), 0.13)


def ornithopter(m: Model, pose: Pose) -> None:
    beat = pose.swing() if pose.stride is not None else np.cos(pose.attack * 1.26)
    with m.at((0, 0, 0.4 - 0.04 * beat)):
        m.rod(WOOD, (0.36, 0, 0), (-0.56, 0, 0.04), radius=0.16, tip=0.05)
        m.plate(TEAM, [(-0.4, 0.04), (-0.68, 0.34), (-0.66, 0)], 0.04)
        with m.at((0.26, 0, 0.22), scale=0.62):
            m.ball(SKIN, (0, 0, 0), people.HEAD)
            people.goggles(m)
        for side in (-1, 1):
            with m.at((0, side * 0.1, 0.1), roll=-side * (66 - 30 * beat)):
                m.plate(TEAM, [(0.16, 0), (0.26, 0.42), (-0.14, 0.8), (-0.18, 0.5), (-0.34, 0.36), (-0.26, 0)], 0.03)
                m.rod(CLOTH, (0.16, 0, 0), (0.26, 0, 0.42), (-0.14, 0, 0.8), radius=0.03)
        _propeller(m, pose, (0.55, 0, 0))
        muzzle_flash(m, pose, (0.55, 0, -0.05), 0.12)


MACHINES = {
    draw.__name__: draw for draw in (catapult, ballista, cannon, ram, tank, battle_machine, airship, ornithopter)
}
