"""Draws every picture in assets/sprites. Run `python assets/art/draw.py` after changing one."""

from pathlib import Path

import numpy as np
from brush import Brush
from machines import MACHINES
from people import PEOPLE

SPRITES = Path(__file__).parents[1] / "sprites"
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


def main() -> None:
    for draw in PEOPLE + MACHINES:
        brush = Brush()
        draw(brush)
        brush.finished().save(SPRITES / f"{draw.__name__}.png", optimize=True)
    for draw in (tuft, flowers, pebbles):
        brush = Brush(ink="#66704f")
        draw(brush)
        brush.finished(edge=0.1).save(SPRITES / f"{draw.__name__}.png", optimize=True)
    for number, shades in enumerate(LEAVES + NEEDLES):
        brush = Brush(ink="#183423")
        if shades in LEAVES:
            broadleaf(brush, shades, number)
        else:
            conifer(brush, shades)
        brush.finished(edge=1).save(SPRITES / f"tree_{number}.png", optimize=True)


if __name__ == "__main__":
    main()
