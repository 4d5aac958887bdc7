"""Which cells a Tiled object covers."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sandbox.content.formats.tiled.model import MIRRORED, TRANSPOSED, UPENDED, Object

Points = NDArray[np.float64]
"""One (x, y), or rows of them."""

_ELLIPSE_CORNERS = 32


def corners_of(shape: Object) -> Points:
    """In pixels from the object's position, before rotation."""
    if points := shape.polygon or shape.polyline:
        return np.array([(point.x, point.y) for point in points])
    if shape.ellipse:
        turn = np.linspace(0, math.tau, _ELLIPSE_CORNERS, endpoint=False)
        return (np.column_stack([np.cos(turn), np.sin(turn)]) + 1) / 2 * (shape.width, shape.height)
    return np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]) * (shape.width, shape.height)


def placed(shape: Object, corners: Points) -> Points:
    """Turned by the object's rotation, and moved to its position."""
    cosine, sine = math.cos(math.radians(shape.rotation)), math.sin(math.radians(shape.rotation))
    return corners @ [[cosine, sine], [-sine, cosine]] + (shape.x, shape.y)


def flipped(shares: Points, gid: int) -> Points:
    """Places within a tile, from 0 to 1, after the flips in its number."""
    shares = shares[:, ::-1] if gid & TRANSPOSED else shares
    return np.where((bool(gid & MIRRORED), bool(gid & UPENDED)), 1 - shares, shares)


def cover(mask: NDArray[np.bool_], shape: Object, corners: Points) -> None:
    """Mark the cells whose centres are inside. A line, or a shape thinner than a cell, marks those it crosses."""
    if shape.text is not None:
        return
    if shape.polyline:
        _trace(mask, corners)
        return
    _fill(mask, corners)
    if shape.polygon:
        following = np.roll(corners, 1, axis=0)
        area = abs((corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0]).sum()) / 2
        if area < np.ptp(corners, axis=0).max():
            _trace(mask, np.vstack([corners, corners[:1]]))
    elif shape.ellipse:
        _trace(mask, corners.mean(axis=0)[None].repeat(2, axis=0))
    else:
        sides = np.hypot(*(corners[[1, 3]] - corners[0]).T)
        ends = corners if sides[0] < sides[1] else np.roll(corners, 1, axis=0)
        if sides.min() < 1:
            first, last = ends[:2].mean(axis=0), ends[2:].mean(axis=0)
            inset = (last - first) * 1e-4 / max(sides.max(), 1)  # an end on a cell's edge stays out of the next cell
            _trace(mask, np.array([first + inset, last - inset]))


def _fill(mask: NDArray[np.bool_], corners: Points) -> None:
    size = mask.shape[::-1]
    left, top = np.clip(np.floor(corners.min(axis=0)), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(corners.max(axis=0)), 0, size).astype(int)
    crossings = np.zeros((bottom - top, right - left + 1), bool)
    centres = np.arange(top, bottom) + 0.5
    for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]):
        rows = np.flatnonzero((y0 <= centres) != (y1 <= centres))
        if rows.size:
            x = x0 + (centres[rows] - y0) * (x1 - x0) / (y1 - y0)
            crossings[rows, np.clip(np.ceil(x - 0.5) - left, 0, right - left).astype(int)] ^= True
    mask[top:bottom, left:right] |= np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def _trace(mask: NDArray[np.bool_], points: Points) -> None:
    for start, end in pairwise(points):
        steps = min(int(np.abs(end - start).max() * 2) + 2, 4 * max(mask.shape))
        cells = np.floor(np.linspace(start, end, steps)).astype(int)
        x, y = cells[((cells >= 0) & (cells < mask.shape[::-1])).all(axis=1)].T
        mask[y, x] = True
