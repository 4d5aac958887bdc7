"""The tables that kernels read, gathered from a roster's figures, the ground and the falloff."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.content.roster import LAYERS
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.influence import Falloff, make_stamps
from sandbox.tactics.sightlines import Clearance
from sandbox.world.figures import Figures
from sandbox.world.ground import Ground
from sandbox.world.records import Tables
from sandbox.world.rules import BY_BATTLE

_FAINT = 0.1
"""The share of its strength below which a unit's influence no longer counts towards a margin."""
_UNNOTICED = 1.5
"""Cells further that the battle judgement keeps from a unit that can move, since a flock's flanks cut its bends."""
_JOINS, _FADES = 7.0, 3.0
"""Cells from which a unit counts in full towards a fight, and at least how many more its influence takes to fade."""


class Stamps(NamedTuple):
    """Each type's falloff. Every array is indexed by `rules.stamp_of`."""

    shares: NDArray[np.float32]
    reaches: Integers
    """How far the stamp spreads."""
    keep_out: Floats
    """How far a flock stays from an enemy that it avoids."""


def make_tables(figures: Figures, ground: Ground, stamps: Stamps, clearance: Clearance) -> Tables:
    # Even ground is never looked up, so one cell stands for it.
    box = np.s_[:, :] if ground.uneven else np.s_[:1, :1]
    return Tables(
        figures.types,
        figures.weapons,
        figures.effects,
        figures.matchups,
        stamps.shares,
        ground.regions,
        clearance,
        ground.walls,
        ground.sight_clearance,
        ground.speed[box],
        ground.elevation[box],
        ground.cover[box],
    )


@lru_cache(maxsize=8)
def stamps_of(figures: Figures, falloff: Falloff, height_range: float) -> Stamps:
    shapes = []
    for kind in figures.types:
        own = figures.weapons[kind["first_attack"] : kind["last_attack"]]
        for downhill in (0, 1):
            ranges = own["range"] + downhill * height_range * own["ranged"]
            ranges = [float(ranges[own["hits"][:, layer] > 0].max(initial=0)) for layer in range(len(LAYERS))]
            shapes += [(each, float(kind["sight"])) for each in ranges]
    # Under the battle judgement a unit's influence is whole as far as it would come to join a fight.
    joining = [(each, max(sight, _JOINS + _FADES)) for each, sight in shapes]
    (paper, reaches), (battle, further) = make_stamps(falloff, shapes), make_stamps(partial(_joined, falloff), joining)
    wider = (battle.shape[1] - paper.shape[1]) // 2
    paper = np.pad(paper, ((0, 0), (wider, wider), (wider, wider)))
    shares, reaches = _in_pairs(paper, battle), _in_pairs(reaches, further)
    centre = shares.shape[1] // 2
    # A building harms only where its influence is whole. A unit that can move threatens all that it influences.
    levels = np.repeat(np.where(figures.types["speed"] > 0, _FAINT, 1.0), 4 * len(LAYERS))
    keep_out = (shares[:, centre, centre:] >= levels[:, None]).sum(axis=1).astype(np.float64)
    keep_out += _UNNOTICED * ((levels < 1) & (np.arange(len(levels)) & BY_BATTLE > 0))
    return Stamps(shares, reaches, keep_out)


def _joined(falloff: Falloff, distances: Floats, weapon_range: float, sight: float) -> ArrayLike:
    return falloff(np.maximum(distances - _JOINS, 0), max(weapon_range - _JOINS, 0), sight - _JOINS)


def _in_pairs(paper: NDArray[Any], battle: NDArray[Any]) -> NDArray[Any]:
    """Land and air by the paper, then land and air by battle, and so on: the order of `rules.stamp_of`."""
    pairs = [each.reshape(-1, len(LAYERS), *each.shape[1:]) for each in (paper, battle)]
    return np.concatenate(pairs, axis=1).reshape(-1, *paper.shape[1:])
