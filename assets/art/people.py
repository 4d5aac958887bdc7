"""The figures that walk on two legs. One body serves them all, with different hats, clothes and weapons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import arms
import numpy as np
from model import Model
from poses import (
    BLACK,
    BRASS,
    CLOTH,
    DARK_WOOD,
    GOLD,
    IRON,
    LEATHER,
    SKIN,
    STEEL,
    TEAM,
    TEAM_DARK,
    WOOD,
    Pose,
    toppling,
)

HEAD = 0.215
"""Its radius. Hats are drawn about its centre."""
GREEN, OLIVE, HIDE = "#5cb04e", "#7d8c58", "#cf5546"


def cap(m: Model, colour: str = STEEL) -> None:
    m.dome(colour, (-0.01, 0, 0.06), (0.23, 0.23, 0.23))
    m.ball(colour, (-0.07, 0, 0.02), 0.2)


def pointed_helmet(m: Model) -> None:
    cap(m)
    m.tube(STEEL, (0, 0, 0.2), (0, 0, 0.38), 0.14, 0)
    m.tube(IRON, (0, 0, 0.05), (0, 0, 0.09), 0.24)


def great_helm(m: Model) -> None:
    m.tube(STEEL, (0, 0, -0.18), (0, 0, 0.12), 0.235)
    m.dome(STEEL, (0, 0, 0.12), (0.235, 0.235, 0.12))
    m.box(BLACK, (0.16, 0, 0.01), (0.16, 0.3, 0.06))
    m.rod(TEAM, (0.02, 0, 0.29), (-0.14, 0, 0.33), (-0.28, 0, 0.18), radius=0.09, tip=0.05)


def brimmed(m: Model, colour: str, brim: float = 0.33) -> None:
    with m.at(pitch=-14):
        cap(m, colour)
        m.tube(colour, (0, 0, 0.08), (0, 0, 0.15), brim, 0.2)


def hood(m: Model, colour: str) -> None:
    m.ball(colour, (-0.065, 0, 0.04), 0.245)
    m.tube(colour, (-0.12, 0, 0.1), (-0.42, 0, 0.24), 0.17, 0)


def horns(m: Model) -> None:
    for side in (-1, 1):
        m.rod(
            CLOTH, (0, side * 0.17, 0.13), (0.02, side * 0.32, 0.22), (0.08, side * 0.3, 0.42), radius=0.06, tip=0.015
        )


def horned_helmet(m: Model) -> None:
    cap(m, IRON)
    horns(m)
    m.ball("#e8862e", (0.13, 0, -0.18), (0.12, 0.16, 0.13))


def feathers(m: Model) -> None:
    cap(m, GOLD)
    for index, spread in enumerate(np.linspace(-65, 65, 5)):
        with m.at((-0.08, 0, 0.08), roll=spread, pitch=-18 - 9 * abs(index - 2)):
            m.ball(CLOTH if index % 2 else "#35c9a4", (0, 0, 0.27), (0.08, 0.07, 0.2))


def headband(m: Model) -> None:
    cap(m, DARK_WOOD)
    m.tube(TEAM, (-0.01, 0, 0.05), (-0.01, 0, 0.13), 0.24)


def turban(m: Model) -> None:
    m.ball(CLOTH, (-0.03, 0, 0.15), (0.27, 0.27, 0.17))
    m.ball(TEAM, (0, 0, 0.28), 0.1)


def goggles(m: Model) -> None:
    cap(m, GOLD)
    for side in (-1, 1):
        m.ball("#9fe8ff", (0.19, side * 0.09, 0), 0.075)


def wizard_hat(m: Model) -> None:
    with m.at(pitch=-16):
        m.tube(TEAM_DARK, (0, 0, 0.08), (0, 0, 0.13), 0.34, 0.24)
        m.tube(TEAM, (0, 0, 0.1), (-0.06, 0, 0.55), 0.22, 0.01)
        m.tube(GOLD, (0, 0, 0.12), (0, 0, 0.18), 0.225, 0.2)


def crown(m: Model) -> None:
    m.ball("#ffffff", (-0.06, 0, 0.02), 0.215)
    m.tube("#ffffff", (0.13, 0, -0.08), (0.24, 0, -0.46), 0.14, 0.02)
    m.tube(GOLD, (0, 0, 0.1), (0, 0, 0.22), 0.2, 0.22)
    for angle in range(0, 360, 60):
        with m.at(yaw=angle):
            m.tube(GOLD, (0.16, 0, 0.2), (0.21, 0, 0.38), 0.07, 0)


def quiver(m: Model, pose: Pose) -> None:
    m.tube(WOOD, (-0.24, 0.05, 0.42), (-0.3, -0.1, 0.8), 0.08)
    m.tube(CLOTH, (-0.3, -0.1, 0.8), (-0.33, -0.16, 0.93), 0.05, 0.08)


def pack(m: Model, pose: Pose, colour: str) -> None:
    m.rod(colour, (-0.27, 0, 0.52), (-0.27, 0, 0.74), radius=0.15)


def wings(m: Model, pose: Pose, size: float = 1) -> None:
    for side in (-1, 1):
        with m.at((-0.14, side * 0.08, 0.66), yaw=-side * (42 + 16 * pose.swing() + 40 * pose.fall), scale=size):
            m.plate(TEAM, [(0, 0), (-0.22, 0.56), (-0.6, 0.36), (-0.58, -0.08), (-0.38, 0.06), (-0.26, -0.18)], 0.03)


@dataclass(frozen=True)
class Person:
    hat: Callable[[Model], None]
    arm: arms.Arm
    shield: Callable[[Model], None] | None = None
    back: Callable[[Model, Pose], None] | None = None
    sleeves: str = TEAM
    legs: str = LEATHER
    skin: str = SKIN
    robe: str = ""
    armored: bool = False

    def __call__(self, m: Model, pose: Pose) -> None:
        lunge, lean = pose.key((0, 5 * (pose.stride is not None)), (-0.04, -7), (0.1, 10), (0.08, 12))
        with toppling(m, pose):
            for side, lag in ((-1, 0), (1, 0.5)):
                step = 0.24 * pose.swing(lag) + side * (0.12 * bool(pose.attack) + 0.12 * pose.fall)
                foot = np.array((step, side * (0.11 + 0.1 * pose.fall), 0.07 + 0.14 * pose.lift(lag)))
                knee = (step / 2 + 0.03 + 0.1 * pose.lift(lag), side * 0.11, 0.19 + foot[2] / 2)
                m.rod(self.legs, (lunge, side * 0.1, 0.4), knee, foot, radius=0.085, tip=0.07)
                m.ball(self.legs, np.add(foot, (0.05, 0, -0.01)), (0.12, 0.08, 0.065))
            if self.robe:
                m.tube(self.robe, (0.04 * pose.swing(), 0, 0.13), (lunge, 0, 0.52), 0.29, 0.19)
            with m.at((lunge, 0, 0.04 * (pose.lift() + pose.lift(0.5))), pitch=lean / 2):
                self.upper_body(m, pose)

    def upper_body(self, m: Model, pose: Pose) -> None:
        m.tube(self.robe or TEAM, (0, 0, 0.32), (0, 0, 0.5), 0.235, 0.2)
        m.ball(TEAM, (0, 0, 0.62), (0.2, 0.235, 0.24))
        m.tube(GOLD if self.robe else LEATHER, (0, 0, 0.45), (0, 0, 0.5), 0.218)
        with m.at((0.02, 0, 0.98), pitch=-14):
            m.ball(self.skin, (0, 0, 0), HEAD)
            for side in (-1, 1):
                m.ball(BLACK, (0.185, side * 0.08, -0.025), (0.028, 0.026, 0.012 if pose.fall else 0.042))
            self.hat(m)
        if self.back:
            self.back(m, pose)
        # A falling figure throws its arms up.
        right, left = self.arm(m, Pose(attack=1) if pose.fall else pose)
        if self.shield:
            left = (0.1, 0.27, 0.54)
            with m.at((0.13, 0.34, 0.52), yaw=58):
                self.shield(m)
        for side, hand in ((-1, right), (1, left)):
            shoulder = np.array((0, side * 0.23, 0.73))
            elbow = (shoulder + hand) / 2 + (-0.05, side * 0.04, -0.04)
            m.rod(self.sleeves, shoulder, elbow, hand, radius=0.075, tip=0.058)
            m.ball(self.skin, hand, 0.072)
            if self.armored:
                m.ball(STEEL, shoulder, 0.125)


PEOPLE = {
    "swordman": Person(pointed_helmet, arms.sword, arms.round_shield),
    "armored_swordman": Person(great_helm, arms.longsword, arms.kite_shield, sleeves=IRON, legs=IRON, armored=True),
    "pikeman": Person(partial(brimmed, colour=STEEL), arms.pike),
    "axeman": Person(horned_helmet, arms.axe, partial(arms.round_shield, radius=0.3), sleeves=SKIN),
    "warrior": Person(feathers, arms.club, sleeves="#d99a62", legs="#d99a62", skin="#d99a62"),
    "worker": Person(partial(brimmed, colour="#ecd078", brim=0.37), arms.pick, sleeves=CLOTH),
    "archer": Person(partial(hood, colour=GREEN), arms.bow, back=quiver),
    "crossbowman": Person(partial(cap, colour=LEATHER), arms.crossbow, back=quiver, sleeves=CLOTH),
    "skirmisher": Person(headband, arms.javelin, partial(arms.round_shield, radius=0.19), sleeves=SKIN, legs=SKIN),
    "soldier": Person(
        partial(brimmed, colour=TEAM_DARK, brim=0.26), arms.rifle, back=partial(pack, colour=OLIVE), legs=OLIVE
    ),
    "technician": Person(goggles, arms.blunderbuss, back=partial(pack, colour=BRASS)),
    "battlemage": Person(wizard_hat, arms.spell("#ff8a1f"), robe=TEAM),
    "initiate": Person(partial(hood, colour=TEAM), arms.spell("#9cf56a"), robe=CLOTH, sleeves=CLOTH),
    "archmage": Person(crown, arms.staff, robe=TEAM_DARK),
    "daemon": Person(horns, arms.claws, back=wings, sleeves=HIDE, legs="#93392f", skin=HIDE),
}
