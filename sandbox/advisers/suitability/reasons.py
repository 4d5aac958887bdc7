"""Why a spot is good, in a few words. They come from what the net was told, so they name only what counts here."""

import numpy as np

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_inputs import column, is_open
from sandbox.content.terrain import Tile
from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.portable import length

_LANDMARKS = {
    Tile.FORD: "the ford",
    Tile.BRIDGE: "the bridge",
    Tile.MARSH: "the marsh",
    Tile.SAND: "the sand",
    Tile.ROAD: "the road",
}
_FIRM, _CROSSINGS = (Tile.BRIDGE, Tile.ROAD), (Tile.BRIDGE, Tile.FORD)
_AHEAD = np.s_[2:14]
"""The points of the way out from a spot, about a cell apart, at which a landmark is worth naming."""
_PLAIN = 0.25
"""An input that is nearer to 0 than this makes little difference."""
_ABOUT = 16
"""Cells. A hill stands above most of the ground so near it; other high ground only has a dip before it."""
_GAP = 6
"""Cells across."""


def reason_for(defence: Defence, inputs: Floats, way: Floats) -> str:
    """`way` leads from the spot to the enemy."""
    height = inputs[column("Height of") :][:4].mean()
    covered, guarded = inputs[column("Cover")] > _PLAIN / 2, inputs[column("Towers", 2)] > _PLAIN / 2
    plain, _, _, gap = inputs[column("Rehearsed trade") :][:4]
    narrow = bool(gap > plain) and _has_gap(defence.terrain.passable, way[: _AHEAD.stop + 1])
    slowed = inputs[column("Slowness", 1)] > _PLAIN / 4
    x, y = way[: _AHEAD.stop].astype(np.int64).T
    passed, levels = defence.terrain.tiles[y, x][_AHEAD].tolist(), defence.ground.elevation[y, x].tolist()
    landmarks = [tile for tile in _LANDMARKS if passed.count(tile) > 1]

    if height > _PLAIN:
        drop = max(levels[0] - min(levels), 1)
        below = _LANDMARKS[landmarks[0]] if landmarks else "the gap" * narrow
        about = defence.ground.elevation[max(y[0] - _ABOUT, 0) : y[0] + _ABOUT, max(x[0] - _ABOUT, 0) : x[0] + _ABOUT]
        words = "hill" if levels[0] > np.median(about) else "high ground"
        words += f" above {below}" if below else f", {drop} level{'s' * (drop > 1)} above the attack"
    elif slowed:
        words = "behind " + next((_LANDMARKS[tile] for tile in landmarks if tile not in _FIRM), "slow ground")
    elif narrow:
        words = "behind " + next((_LANDMARKS[tile] for tile in landmarks if tile in _CROSSINGS), "the gap")
    elif covered or guarded:
        return " and ".join(["cover from their shots"] * int(covered) + ["under your tower's guard"] * int(guarded))
    else:
        words = "low ground" if height < -_PLAIN else "level ground"
        words += ", with room to fight" if inputs[column("Room", 1)] > 0.85 else ", with a wall at hand"
    return words + ", in cover" * int(covered) + ", by your tower" * int(guarded)


def _has_gap(passable: Mask, way: Floats) -> bool:
    """Whether there are walls close to both sides of the way somewhere."""
    ahead = way[2:] - way[:-2]
    right = ahead[:, ::-1] * (-1, 1) / np.maximum(length(*ahead.T), 1e-9)[:, None]
    steps = np.multiply.outer((-1, 1), np.arange(1, _GAP + 1))
    room = is_open(passable, way[1:-1] + steps[..., None, None] * right).cumprod(axis=1).sum(axis=(0, 1))
    return bool((room < _GAP).any())


def factors(inputs: Floats) -> list[tuple[str, str]]:
    """The inputs that matter most, as names and values in plain words."""
    plain, hill, hollow, _ = inputs[column("Rehearsed lead") :][:4]
    height, (ours, theirs) = inputs[column("Height of") :][:4].mean(), inputs[column("Cover") :][:2].clip(0, 1)
    hostile, _, own = inputs[column("Towers") :][:3] > 0.01
    side = "above" if height > 0 else "below"
    towers = " and ".join(["the enemy's"] * int(hostile) + ["ours"] * int(own))
    slow = ", and slow" * int(inputs[column("Slowness", 1)] > _PLAIN / 4)
    cover = f"shelters us from {ours:.0%} of hits, them from {theirs:.0%}" if max(ours, theirs) > 0.01 else "none"
    return [
        ("Lead in a hollow, on a plain, on a hill", f"{hollow:+.0%}, {plain:+.0%}, {hill:+.0%}"),
        ("Height", f"{side} the enemy for {min(abs(height), 1):.0%} of hits" if abs(height) > 0.05 else "level"),
        ("Cover", cover),
        ("Approach", f"{inputs[column('Narrowest')]:.0%} open at its narrowest{slow}"),
        ("Towers in range", towers or "none"),
    ]
