"""The flat pictures: trees, plants, rubble and the flag."""

from collections.abc import Iterator

import numpy as np
from brush import Brush
from PIL.Image import Image
from poses import CLOTH, DARK_WOOD, GOLD, STEEL, STONE, TEAM, TEAM_DARK

LEAVES = (
    ("#2c6338", "#3c7d42", "#58994e"),
    ("#35682f", "#4b8538", "#6da347"),
    ("#4d6f2c", "#6c8e36", "#93ad4a"),
)
NEEDLES = (("#1f523b", "#2a6847", "#3a7f54"), ("#235a45", "#2f7053", "#448a62"))


def broadleaf(b: Brush, shades: tuple[str, ...], seed: int) -> None:
    random = np.random.default_rng(seed)
    b.stroke("#5d4029", 9, 50, 86, 50, 60)
    b.oval(shades[0], 50, 46, 33, 29)
    for layer, shade in enumerate(shades):
        for angle in np.linspace(0, 2 * np.pi, 8 - 2 * layer, endpoint=False) + random.uniform(0, 1):
            reach = 24 - 8 * layer
            x, y = 50 - 4 * layer + reach * np.cos(angle), 47 - 6 * layer + 0.85 * reach * np.sin(angle)
            b.oval(shade, x, y, random.uniform(12, 15) - 2 * layer, edge=0.01)


def conifer(b: Brush, shades: tuple[str, ...]) -> None:
    b.stroke("#5d4029", 8, 50, 86, 50, 70)
    for tier, shade in enumerate(shades):
        wide, foot = 34 - 8 * tier, 75 - 19 * tier
        b.polygon(shade, 50, foot - 42 + 4 * tier, 50 + wide, foot, 50, foot + 6, 50 - wide, foot, edge=0.5)


def tuft(b: Brush) -> None:
    for lean, top, shade in ((-26, 46, "#5c8446"), (24, 42, "#5c8446"), (-10, 28, "#6b9549"), (9, 33, "#9bb868")):
        b.polygon(shade, 43 + lean / 3, 76, 50 + lean, top, 57 + lean / 3, 76, edge=0)


def flowers(b: Brush) -> None:
    for x, y, petals in ((28, 52, "#f4f1e0"), (58, 34, "#f4f1e0"), (68, 64, "#f0d766")):
        b.stroke("#5c8446", 4, x, y, x, y + 16, edge=0)
        b.oval(petals, x, y, 8, 7, edge=0)
        b.oval("#d9a441", x, y, 3, edge=0)


def pebbles(b: Brush) -> None:
    for x, y, size in ((40, 56, 15), (64, 66, 9), (24, 72, 6)):
        b.oval("#aaa595", x, y, size, size * 0.7)


def reeds(b: Brush) -> None:
    for lean, top in ((-30, 44), (30, 40), (-14, 26), (16, 22), (0, 34)):
        b.polygon("#a9b060", 45 + lean / 3, 80, 50 + lean, top, 55 + lean / 3, 80, edge=0.6)
    for x, y in ((37, 22), (65, 16)):
        b.stroke("#6b4526", 8, x, y, x + (50 - x) / 6, y + 15, edge=0.6)


def bush(b: Brush, seed: int) -> None:
    random = np.random.default_rng(seed)
    for shade, lumps in (("#5f8a34", ((26, 62), (50, 66), (74, 62))), ("#82a840", ((36, 48), (62, 47)))):
        for x, y in lumps:
            b.oval(shade, x + random.uniform(-3, 3), y + random.uniform(-4, 4), 18, 15, edge=0.3)
    for x, y in random.uniform((22, 40), (78, 68), (7, 2)):
        b.oval(("#c3d66a", "#f0d766")[seed], x, y, 3.2, edge=0)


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


def unknown(b: Brush) -> None:
    """A plain pawn, for a roster that asks for one."""
    b.polygon(TEAM_DARK, 38, 60, 62, 60, 70, 86, 30, 86)
    b.oval(STEEL, 50, 43, 28)
    b.oval(TEAM, 50, 43, 24, edge=0)


def pictures() -> Iterator[tuple[str, Image]]:
    for draw in (rubble, flag, unknown):
        draw(brush := Brush())
        yield draw.__name__, brush.finished()
    for draw in (tuft, flowers, pebbles):
        draw(brush := Brush(ink="#66704f"))
        yield draw.__name__, brush.finished(edge=0.1)
    reeds(brush := Brush(ink="#2f4630"))
    yield "reeds", brush.finished(edge=0.6)
    for number in range(2):
        bush(brush := Brush(ink="#2f4a22"), number)
        yield f"bush_{number}", brush.finished()
    for number, shades in enumerate(LEAVES + NEEDLES):
        brush = Brush(ink="#183423")
        if shades in LEAVES:
            broadleaf(brush, shades, number)
        else:
            conifer(brush, shades)
        yield f"tree_{number}", brush.finished(edge=1)
