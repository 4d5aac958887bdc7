"""A brush for the sprites: shaded, outlined shapes on a 100 by 100 sheet, drawn large and then reduced."""

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

SIDE = 128
GRAIN = 5
"""Pixels drawn for each of the sheet's units."""
INK = "#15171c"
Point = tuple[float, float]


def _pairs(numbers: tuple[float, ...]) -> list[Point]:
    return [(x * GRAIN, y * GRAIN) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def _grown(mask: Image.Image, by: float) -> Image.Image:
    return mask.filter(ImageFilter.GaussianBlur(by * GRAIN * 0.6)).point(lambda value: min(255, max(0, value - 8) * 20))


class Brush:
    def __init__(self, ink: str = INK) -> None:
        self.sheet = Image.new("RGBA", (100 * GRAIN, 100 * GRAIN))
        self.ink = ink

    def polygon(self, colour: str, *points: float, edge: float = 1.1) -> None:
        mask = Image.new("L", self.sheet.size)
        ImageDraw.Draw(mask).polygon(_pairs(points), fill=255)
        self._fill(mask, colour, edge)

    def oval(self, colour: str, x: float, y: float, wide: float, high: float = 0, edge: float = 1.1) -> None:
        mask = Image.new("L", self.sheet.size)
        high = high or wide
        ImageDraw.Draw(mask).ellipse(_pairs((x - wide, y - high, x + wide, y + high)), fill=255)
        self._fill(mask, colour, edge)

    def box(self, colour: str, *corners: float, rounding: float = 1, edge: float = 1.1) -> None:
        mask = Image.new("L", self.sheet.size)
        ImageDraw.Draw(mask).rounded_rectangle(_pairs(corners), rounding * GRAIN, fill=255)
        self._fill(mask, colour, edge)

    def stroke(self, colour: str, width: float, *points: float, edge: float = 1.1) -> None:
        mask = Image.new("L", self.sheet.size)
        draw = ImageDraw.Draw(mask)
        draw.line(_pairs(points), fill=255, width=round(width * GRAIN))
        for point in _pairs(points):
            draw.circle(point, width * GRAIN / 2, fill=255)
        self._fill(mask, colour, edge)

    def glow(self, colour: str, x: float, y: float, radius: float) -> None:
        self.oval(colour, x, y, radius)
        self.oval("#ffffff", x - radius * 0.15, y - radius * 0.15, radius * 0.5, edge=0)

    def finished(self, edge: float = 1.5) -> Image.Image:
        """The picture with a bold rim, which keeps it readable at twenty pixels."""
        picture = Image.new("RGBA", self.sheet.size, self.ink)
        picture.putalpha(_grown(self.sheet.getchannel("A"), edge))
        picture.alpha_composite(self.sheet)
        return picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)

    def _fill(self, mask: Image.Image, colour: str, edge: float) -> None:
        """Light comes from the upper left: each shape has a gradient and a crescent of shade."""
        if edge:
            self.sheet.paste(self.ink, mask=_grown(mask, edge))
        left, top, right, bottom = mask.getbbox() or (0, 0, 1, 1)
        y, x = np.ogrid[: mask.height, : mask.width]
        slope = np.clip(0.35 * (x - left) / (right - left) + 0.65 * (y - top) / (bottom - top), 0, 1)
        reach = -max(2, min(right - left, bottom - top) // 7)
        lit = np.asarray(ImageChops.offset(mask, reach, reach).filter(ImageFilter.GaussianBlur(2))) / 255
        light = (1.08 - 0.2 * slope) * (0.8 + 0.2 * lit) if edge else np.ones_like(slope)
        pixels = np.clip(light[..., None] * ImageColor.getrgb(colour), 0, 255).astype(np.uint8)
        self.sheet.paste(Image.fromarray(pixels), mask=mask)
