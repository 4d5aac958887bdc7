"""A plain picture of a world from above, for videos of training. It needs no display."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sandbox.world.ground import Ground
from sandbox.world.records import NOBODY
from sandbox.world.world import World

_SIDE = 768
"""Pixels, about."""
_TEAMS = ("#4c9be8", "#e8574c", "#f2c94c", "#b56ce8", "#4ce8c9", "#f2994a", "#f08cc8", "#f0f0f0")
_GRASS, _COVER, _WATER, _ROCK = (86, 118, 70), (58, 92, 52), (52, 84, 122), (52, 52, 58)


def picture_of(world: World) -> NDArray[np.uint8]:
    """[y, x, (red, green, blue)]. Units of the first type are triangles, of the second squares, and so on."""
    picture = _backdrop(world.ground).copy()
    draw, scale, units = ImageDraw.Draw(picture), picture.width / world.terrain.width, world.units
    for flag in world.flags:
        x, y, size = flag["x"] * scale, flag["y"] * scale, max(scale, 8)
        draw.polygon(
            [(x, y), (x, y - 2 * size), (x + size, y - 1.5 * size), (x, y - size)], _TEAMS[flag["team"]], "white"
        )
    living = units[units["alive"]]
    for unit in living[living["target"] != NOBODY]:
        target = units[unit["target"]]
        draw.line([scale * each[axis] for each in (unit, target) for axis in "xy"], _TEAMS[unit["team"]])
    for unit in living:
        x, y, radius = unit["x"] * scale, unit["y"] * scale, max(1.2 * float(unit["radius"]) * scale, 3.0)
        draw.regular_polygon((x, y, radius), 3 + int(unit["kind"]), fill=_TEAMS[unit["team"]], outline="black")
        draw.line([x, y, x + radius * unit["heading_x"], y + radius * unit["heading_y"]], "black")
        if (health := unit["hp"] / world.figures.types["hp"][unit["kind"]]) < 1:
            for share, colour in ((1, "black"), (health, "#7be87b")):
                draw.line([x - radius, y - radius - 3, x - radius + 2 * radius * share, y - radius - 3], colour, 2)
    return np.array(picture)


@lru_cache(maxsize=2)
def _backdrop(ground: Ground) -> Image.Image:
    terrain = ground.terrain
    colours = np.where(ground.cover[..., None], _COVER, _GRASS) * (0.6 + 0.4 * ground.speed[..., None])
    colours += 14 * (ground.elevation - ground.elevation.mean())[..., None]
    colours[~terrain.passable], colours[terrain.opaque] = _WATER, _ROCK
    # Video encoders want sides of an even length.
    scale = max(_SIDE // max(terrain.width, terrain.height) // 2 * 2, 2)
    picture = Image.fromarray(colours.clip(0, 255).astype(np.uint8))
    return picture.resize((terrain.width * scale, terrain.height * scale), Image.Resampling.NEAREST)
