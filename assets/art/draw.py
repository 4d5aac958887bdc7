"""Draws the pictures in assets/sprites and the sheets in assets/frames: `python assets/art/draw.py [FIGURE...]`.

A figure gets a portrait in sprites/, and in frames/ a sheet with a row for each facing and a column for each pose.
"""

import sys
from pathlib import Path

import scenery
from beasts import BEASTS
from buildings import BUILDINGS, PROPS
from machines import MACHINES
from model import Model
from people import PEOPLE
from PIL import Image
from poses import POSES, Pose
from render import bounds, render

from sandbox.app.view.sheets import FRAME, FRAME_FEET, FRAME_ZOOM
from sandbox.app.view.sprites import FEET, SIDE

ASSETS = Path(__file__).parents[1]
FIGURES = PEOPLE | BEASTS | MACHINES | BUILDINGS
FACINGS = (78, 36, -16, -48, -78)
"""North to south by way of east. Each is turned a little towards a three-quarter view, which is easier to read."""
BUILDING_FACING, PORTRAIT_FACING = -108, -40
COLOURS = 63
PROP_SIDE, PROP_CELLS = 192, 2.6


def posed(name: str, pose: Pose) -> Model:
    model = Model()
    with model.at(scale=0.86 if name in BEASTS | MACHINES else 1):
        FIGURES[name](model, pose)
    if pose.fall and name not in PEOPLE | BEASTS:
        model.shatter(pose.fall)
    return model


def portrait(name: str) -> Image.Image:
    model, facing = posed(name, Pose()), BUILDING_FACING if name in BUILDINGS else PORTRAIT_FACING
    (left, top), (right, bottom) = bounds(model, facing)
    zoom = SIDE * min(0.92 / (right - left), (FEET + 0.06) / (bottom - top))
    feet = (SIDE / 2 - zoom * (left + right) / 2, SIDE * (FEET + 0.1) - zoom * bottom)
    return render(model, facing, SIDE, zoom, feet)


def sheet(name: str) -> Image.Image:
    """Buildings are shown larger than people, and so are drawn twice as finely."""
    facings, grain = ((BUILDING_FACING,), 2) if name in BUILDINGS else (FACINGS, 1)
    side, feet = FRAME * grain, (FRAME_FEET[0] * grain, FRAME_FEET[1] * grain)
    picture = Image.new("RGBA", (side * len(POSES), side * len(facings)))
    for column, pose in enumerate(POSES):
        model = posed(name, pose)
        for row, facing in enumerate(facings):
            picture.paste(render(model, facing, side, FRAME_ZOOM * grain, feet), (side * column, side * row))
    return picture


def save(picture: Image.Image, folder: str, name: str, colours: int = 255) -> None:
    """With a palette, a picture takes a quarter of the room."""
    picture.quantize(colours, Image.Quantize.FASTOCTREE).save(ASSETS / folder / f"{name}.png", optimize=True)


def main(names: list[str]) -> None:
    for name, picture in () if names else scenery.pictures():
        picture.save(ASSETS / "sprites" / f"{name}.png", optimize=True)
    for prop in PROPS:
        prop(model := Model())
        feet = (PROP_SIDE / 2, PROP_SIDE * 0.78)
        save(render(model, -90, PROP_SIDE, PROP_SIDE / PROP_CELLS, feet), "sprites", prop.__name__)
    for name in names or FIGURES:
        save(portrait(name), "sprites", name)
        save(sheet(name), "frames", name, COLOURS)


if __name__ == "__main__":
    main(sys.argv[1:])
