"""The sprites of riders, machines and buildings."""

from brush import INK, Brush
from people import CLOTH, DARK_WOOD, GOLD, IRON, STEEL, TEAM, TEAM_DARK, WOOD, head

STONE, BRASS = "#cfcabd", "#d9a441"


def wheel(b: Brush, x: float, y: float, radius: float) -> None:
    b.oval(DARK_WOOD, x, y, radius)
    b.oval(WOOD, x, y, radius * 0.68, edge=0.5)
    b.oval(IRON, x, y, radius * 0.22, edge=0.5)


def rider(b: Brush, hat: str) -> None:
    b.stroke(IRON, 6, 45, 50, 49, 60, 47, 68)
    b.box(TEAM, 36, 29, 53, 53, rounding=5)
    head(b, 46, 21, 9)
    b.polygon(hat, 36, 20, 38, 12, 46, 5, 54, 12, 56, 19)


def horseman(b: Brush) -> None:
    coat = "#efe6d6"
    b.stroke(DARK_WOOD, 6, 21, 54, 12, 58, 9, 72)
    for legs in ((28, 66, 20, 76, 20, 85), (36, 68, 36, 85), (60, 68, 60, 85), (67, 66, 76, 73, 73, 82)):
        b.stroke(coat, 5.5, *legs)
    b.oval(coat, 46, 60, 27, 13)
    b.polygon(DARK_WOOD, 56, 50, 64, 31, 75, 25, 70, 48)
    b.polygon(coat, 58, 54, 69, 33, 73, 24, 77, 31, 82, 33, 94, 47, 89, 53, 78, 48, 72, 65)
    b.oval(INK, 80, 39, 1.7, edge=0)
    b.polygon(TEAM, 29, 48, 59, 48, 61, 73, 45, 70, 28, 73)
    b.stroke(GOLD, 2, 30, 70, 45, 67, 59, 70, edge=0)
    rider(b, STEEL)
    b.stroke(WOOD, 2.8, 40, 52, 82, 12)
    b.polygon(STEEL, 79, 11, 92, 3, 84, 16)


def drake_rider(b: Brush) -> None:
    scales = "#4fb57a"
    b.polygon(scales, 30, 55, 14, 58, 3, 44, 7, 66, 30, 74)
    b.stroke("#37855a", 8, 35, 68, 29, 77, 34, 85, 38, 85)
    b.stroke("#37855a", 8, 56, 68, 55, 78, 60, 85, 64, 85)
    b.oval(scales, 46, 62, 24, 14)
    b.polygon(GOLD, 60, 50, 57, 39, 65, 40, 63, 28, 70, 31, 71, 20, 79, 30)
    b.polygon(scales, 57, 58, 68, 36, 78, 28, 96, 37, 96, 42, 83, 43, 93, 49, 78, 51, 69, 69)
    b.oval("#fff06a", 80, 35, 2.4, edge=0.6)
    b.polygon(TEAM, 38, 56, 24, 28, 9, 40, 18, 44, 19, 53, 27, 53, 31, 63)
    b.box(TEAM_DARK, 35, 49, 57, 67, rounding=4)
    rider(b, TEAM_DARK)


def catapult(b: Brush) -> None:
    b.stroke(WOOD, 6, 62, 68, 22, 30)
    b.oval("#a9adb3", 19, 21, 9)
    b.polygon(DARK_WOOD, 7, 25, 31, 23, 27, 35, 14, 36)
    b.stroke(DARK_WOOD, 6, 44, 68, 62, 36, 80, 68)
    b.polygon(TEAM, 60, 43, 66, 43, 77, 66, 49, 66, edge=0.6)
    b.oval(CLOTH, 62, 36, 6)
    b.box(TEAM, 13, 62, 89, 74, rounding=3)
    wheel(b, 28, 76, 12)
    wheel(b, 74, 76, 12)


def battle_machine(b: Brush) -> None:
    b.box(IRON, 27, 10, 35, 34)
    b.oval(CLOTH, 24, 8, 5, 4, edge=0.4)
    for x in (37, 58):
        b.stroke(IRON, 8, x, 62, x - 5, 73, x, 82)
        b.box(BRASS, x - 8, 80, x + 11, 88, rounding=3)
    b.box(BRASS, 22, 24, 70, 67, rounding=15)
    b.box(TEAM, 22, 43, 70, 61, rounding=3, edge=0.6)
    b.box(INK, 46, 31, 68, 39, rounding=3, edge=0)
    b.oval("#8ff3ff", 60, 35, 5, 2.5, edge=0)
    b.stroke(STEEL, 10, 48, 52, 84, 52)
    b.box(IRON, 82, 43, 93, 61, rounding=3)
    b.oval(TEAM_DARK, 43, 51, 10)


def airship(b: Brush) -> None:
    b.polygon(TEAM_DARK, 22, 36, 6, 14, 3, 36, 6, 58)
    b.stroke(DARK_WOOD, 1.6, 34, 52, 40, 70, 64, 70, 72, 52, edge=0.5)
    b.polygon(WOOD, 30, 67, 76, 65, 67, 81, 37, 81)
    b.stroke(IRON, 4.5, 66, 72, 82, 74)
    b.oval(CLOTH, 53, 36, 43, 24)
    b.oval(TEAM, 53, 36, 43, 15, edge=0.4)
    b.oval(CLOTH, 53, 36, 43, 4.5, edge=0.4)
    b.oval(BRASS, 94, 36, 3, 5)


def ornithopter(b: Brush) -> None:
    b.polygon(CLOTH, 54, 54, 60, 22, 88, 10, 83, 25, 76, 29, 73, 42, 66, 54)
    b.polygon(TEAM, 22, 58, 4, 46, 8, 60, 4, 72)
    b.polygon(WOOD, 16, 57, 70, 52, 90, 62, 70, 72, 40, 68)
    head(b, 69, 50, 7.5)
    b.polygon(DARK_WOOD, 61, 49, 64, 42, 73, 42, 77, 47)
    b.polygon(TEAM, 58, 62, 50, 24, 10, 10, 17, 28, 25, 31, 27, 45, 36, 47, 39, 62)
    for rib in ((10, 10), (25, 31), (36, 47), (58, 62)):
        b.stroke(CLOTH, 1.8, 50, 24, *rib, edge=0)
    b.stroke(STEEL, 2.6, 92, 49, 92, 75)


def defense_tower(b: Brush) -> None:
    b.polygon(STONE, 35, 42, 65, 42, 70, 88, 50, 91, 30, 88)
    b.polygon("#a29d92", 58, 44, 65, 44, 69.5, 87.5, 60, 89, edge=0)
    for x, y in ((35, 60), (57, 66), (33, 78), (60, 79), (38, 69)):
        b.box("#8f8a80", x, y, x + 7, y + 2.2, edge=0)
    b.box("#3a2c22", 44, 73, 56, 90, rounding=5, edge=0.5)
    b.polygon(TEAM, 43, 46, 57, 46, 57, 67, 50, 62, 43, 67, edge=0.6)
    b.box("#3a2c22", 34, 27, 66, 40)
    b.polygon(STONE, 28, 34, 36, 34, 36, 38, 45, 38, 45, 34, 55, 34, 55, 38, 64, 38, 64, 34, 72, 34, 70, 48, 30, 48)
    b.polygon(TEAM, 25, 29, 41, 17, 50, 4, 59, 17, 75, 29)
    b.oval(GOLD, 50, 5, 2.4, edge=0.6)


def rubble(b: Brush) -> None:
    b.oval("#4a4038", 50, 79, 31, 11, edge=0)
    b.polygon(STONE, 29, 80, 31, 54, 38, 59, 43, 51, 50, 65, 58, 61, 62, 67, 69, 59, 71, 80, 50, 85)
    b.stroke(DARK_WOOD, 3.5, 56, 76, 78, 56)
    for x, y, size in ((23, 80, 6), (38, 85, 7), (60, 85, 5), (75, 82, 6), (49, 79, 5)):
        b.box("#a9a499", x - size, y - size * 0.7, x + size, y + size * 0.7, rounding=2)


def flag(b: Brush) -> None:
    b.oval(STONE, 50, 86, 11, 4.5)
    b.polygon(TEAM, 51, 14, 66, 11, 80, 17, 95, 14, 87, 30, 95, 45, 80, 48, 66, 42, 51, 45)
    b.polygon(CLOTH, 68, 20, 76, 29, 68, 37, 60, 28, edge=0)
    b.stroke(CLOTH, 3.5, 50, 85, 50, 10)
    b.oval(GOLD, 50, 8, 4)


MACHINES = (horseman, drake_rider, catapult, battle_machine, airship, ornithopter, defense_tower, rubble, flag)
