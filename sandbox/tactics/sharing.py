"""Sharing one army among several enemies."""

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import Objective, rate
from sandbox.tactics.som import apportion

MAX_TRADES = 200
MIN_GAIN = 1e-6


def share(objective: Objective, army: Floats, enemies: Floats, *, concentrate: bool) -> Floats:
    """Divide `army`, a count for each type, into a group for each row of `enemies`, for the lowest total score.

    Groups start in proportion to their enemies and trade units one for one. With `concentrate` they may also give
    units away, and so leave an enemy for later. That suits only an objective that knows when enough is enough, and
    whose scores do not grow with the enemy's size.

    >>> beats = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    >>> objective = lambda ours, theirs: -(ours @ beats * theirs).sum(axis=1)
    >>> share(objective, np.array([4.0, 4, 0]), np.array([[0.0, 0, 4], [0, 4, 0]]), concentrate=False)
    array([[0., 4., 0.],
           [4., 0., 0.]])
    """
    sizes = enemies.sum(axis=1)
    weights = sizes / sizes.sum() if concentrate else np.ones(len(sizes))
    starts = [_in_proportion(army, sizes / sizes.sum())]
    if concentrate:
        starts += [np.outer(chosen, army) for chosen in np.eye(len(enemies))]
    groups = min(starts, key=lambda start: float(rate(objective, start, enemies) @ weights))

    # A trade swaps a parcel of one type for an equal parcel of another. The empty parcel makes it a gift.
    parcels = np.eye(len(army))[army > 0]
    if concentrate:
        parcels = np.vstack([parcels, np.zeros(len(army))])
    amounts = 2.0 ** np.arange(int(army.max()).bit_length())
    trades = amounts[:, None, None, None] * (parcels[None, :] - parcels[:, None])
    for _ in range(MAX_TRADES if len(enemies) > 1 and army.any() else 0):
        traded = groups[:, None, None, None] + trades
        possible = (traded >= 0).all(axis=-1)
        owners = np.nonzero(possible)[0]
        gains = np.full(possible.shape, -np.inf)
        before, after = rate(objective, groups, enemies)[owners], rate(objective, traded[possible], enemies[owners])
        gains[possible] = (before - after) * weights[owners]
        together = gains[:, None] + gains.swapaxes(2, 3)[None, :]
        together[np.diag_indices(len(groups))] = -np.inf
        if together.max() < MIN_GAIN:
            break
        first, second, *trade = np.unravel_index(together.argmax(), together.shape)
        groups[first] += trades[tuple(trade)]
        groups[second] -= trades[tuple(trade)]
    return groups


def _in_proportion(army: Floats, shares: Floats) -> Floats:
    """Line the army up by type, and cut the line into pieces of the given shares."""
    members = np.repeat(np.arange(len(army)), army.astype(int))
    pieces = np.split(members, apportion(shares, len(members)).cumsum().astype(int)[:-1])
    return np.array([np.bincount(piece, minlength=len(army)) for piece in pieces], dtype=float)
