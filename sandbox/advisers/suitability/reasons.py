"""Why a spot is good, in a few words. They come from what the net was told, so they name only what counts here."""

import numpy as np

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_inputs import column
from sandbox.content.terrain import Tile
from sandbox.tactics.arrays import Floats

_LANDMARKS = {Tile.FORD: "the ford", Tile.BRIDGE: "the bridge", Tile.MARSH: "the marsh", Tile.SAND: "the sand"}
_AHEAD = np.s_[2:14]
"""The points of the way out from a spot, about a cell apart, at which a landmark is worth naming."""
_PLAIN = 0.25
"""An input that is nearer to 0 than this makes little difference."""


def reason_for(defence: Defence, inputs: Floats, way: Floats) -> str:
    """`way` leads from the spot to the enemy."""
    height = inputs[column("Height of") :][:4].mean()
    covered, guarded = inputs[column("Cover")] > _PLAIN, inputs[column("Towers", 2)] > _PLAIN / 2
    plain, _, _, gap = inputs[column("Rehearsed trade") :][:4]
    narrow = inputs[column("Narrowest")] < 0.7 and gap > plain
    x, y = way[_AHEAD].astype(np.int64).T
    passed = defence.terrain.tiles[y, x].tolist()
    slowed = inputs[column("Slowness", 1)] > _PLAIN / 4
    useful = [
        tile for tile in _LANDMARKS if (narrow if tile == Tile.BRIDGE else slowed or (narrow and tile == Tile.FORD))
    ]
    landmark = next((_LANDMARKS[tile] for tile in useful if passed.count(tile) > 1), "the gap" * bool(narrow))

    if height > _PLAIN:
        words = ("hill with cover" if covered else "hill") + f" above {landmark or 'their approach'}"
    elif landmark:
        words = f"{'cover ' * bool(covered)}behind {landmark}"
    elif covered:
        words = "cover from their shots"
    elif guarded:
        return "under your tower's guard"
    else:
        words = "low ground" if height < -_PLAIN else "level ground"
        words += ", with room to fight" if inputs[column("Room", 1)] > 0.85 else ", with a wall at hand"
    return words + ", by your tower" * bool(guarded)
