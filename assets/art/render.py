"""Turns a model into a picture: seen from the south and above, shaded in two tones, and outlined in ink."""

import numpy as np
from model import Array, Model
from numba import njit
from PIL import Image
from scipy.ndimage import binary_dilation

GRAIN = 3
"""A picture is drawn this many times too large, and then reduced."""
ELEVATION = np.radians(30)
LIGHT = np.array((-0.42, -0.66, 0.62))
"""Towards the light: rightwards, down the picture, and towards the eye."""
INK = (21, 23, 28)
STOUT = 1.12
"""Figures are widened, to be read at twenty pixels."""
CREASE = 0.07
"""Cells. Where one part stands this far in front of another, a line is drawn between them."""


@njit
def _rasterise(corners: Array, normals: Array, owners: Array, side: int) -> tuple[Array, Array, Array]:
    """For each pixel: how near the nearest triangle is, which part it belongs to, and how squarely it is lit."""
    near, owner, lit = np.full((side, side), -1e9), np.full((side, side), -1), np.zeros((side, side))
    for index in range(len(corners)):
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners[index, 0], corners[index, 1], corners[index, 2]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < 1e-9:
            continue
        n = normals[index]
        for y in range(max(int(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, side)):
            for x in range(max(int(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, side)):
                b = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                c = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                a = 1 - b - c
                z = a * az + b * bz + c * cz
                if min(a, b, c) >= -1e-9 and z > near[y, x]:
                    nx = a * n[0, 0] + b * n[1, 0] + c * n[2, 0]
                    ny = a * n[0, 1] + b * n[1, 1] + c * n[2, 1]
                    nz = a * n[0, 2] + b * n[1, 2] + c * n[2, 2]
                    length = np.copysign(np.sqrt(nx * nx + ny * ny + nz * nz) + 1e-12, nz)
                    near[y, x], owner[y, x] = z, owners[index]
                    lit[y, x] = (nx * LIGHT[0] + ny * LIGHT[1] + nz * LIGHT[2]) / length
    return near, owner, lit


def _camera(facing: float) -> Array:
    """From a model that faces `facing` degrees anticlockwise from east, to (rightwards, down, towards the eye)."""
    cos, sin, up, flat = np.cos(np.radians(facing)), np.sin(np.radians(facing)), np.sin(ELEVATION), np.cos(ELEVATION)
    # A figure that faces the eye is made left-handed, so that its weapon stands clear of its body.
    left = -1 if facing < 0 else 1
    turn = np.array([(cos, -sin * left, 0), (sin, cos * left, 0), (0, 0, 1)])
    return np.array([(1, 0, 0), (0, -up, -flat), (0, -flat, up)]) @ turn @ np.diag((STOUT, STOUT, 1))


def bounds(model: Model, facing: float) -> tuple[Array, Array]:
    """The top left and bottom right of the model's picture, in cells from its feet."""
    points = np.concatenate([part.corners for part in model.parts]).reshape(-1, 3) @ _camera(facing)[:2].T
    return points.min(axis=0), points.max(axis=0)


def render(model: Model, facing: float, side: int, zoom: float, feet: tuple[float, float]) -> Image.Image:
    """A picture `side` pixels square, at `zoom` pixels a cell, with the model's origin at the pixel `feet`."""
    camera, zoom = _camera(facing), zoom * GRAIN
    corners = np.concatenate([part.corners for part in model.parts]) @ camera.T * zoom + np.array((*feet, 0)) * GRAIN
    normals = np.concatenate([part.normals for part in model.parts]) @ camera.T
    owners = np.repeat(np.arange(len(model.parts)), [len(part.corners) for part in model.parts])
    rim, line = round(0.034 * zoom), round(0.018 * zoom)
    left, top = (corners[..., :2].min(axis=(0, 1)) - rim - 1).clip(0).astype(int)
    right, bottom = (corners[..., :2].max(axis=(0, 1)) + rim + 2).astype(int)
    near, owner, lit = (each[top:bottom, left:right] for each in _rasterise(corners, normals, owners, side * GRAIN))

    glows = np.array([part.glows for part in model.parts])[owner]
    light = 0.68 + 0.22 * np.clip((lit - 0.15) * 7, 0, 1) + 0.12 * np.clip((lit - 0.6) * 5, 0, 1)
    colours = np.array([part.colour for part in model.parts])[owner] * np.where(glows, 1, light)[..., None]
    for step, axis in ((line, 0), (-line, 0), (line, 1), (-line, 1)):
        behind = (np.roll(near, step, axis) - near > CREASE * zoom) & (np.roll(owner, step, axis) != owner)
        colours[behind] = INK
    colours[owner < 0] = INK
    inked = (owner >= 0) & ~glows
    for step in range(rim):
        # Growing by a cross and by a square in turn is nearly round.
        inked = binary_dilation(inked, np.ones((3, 3)) if step % 2 else None)
    pixels = np.dstack((colours.clip(0, 255), 255 * (inked | (owner >= 0)))).astype(np.uint8)
    picture = Image.new("RGBA", (side * GRAIN, side * GRAIN))
    picture.paste(Image.fromarray(pixels), (left, top))
    return picture.reduce(GRAIN)
