"""What the group's net is told about a spot. Armies are given by their figures, and ground by its effects."""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from sandbox.advisers.suitability.approach import last_stretch
from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.drill import Army, Matchup, Result
from sandbox.advisers.suitability.rehearsals import Hits, Rehearsals
from sandbox.content.scenario import Rules
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.portable import length
from sandbox.world.figures import figures_of
from sandbox.world.rules import MELEE_RANGE

BANDS = np.arange(2.0, 15.0, 2.0)
"""Cells along the approach at which the ground is looked at. They stretch for armies that shoot further."""
_ACROSS = np.array([0.0, -1.5, 1.5, -3.0, 3.0])
"""Cells to the side of the approach."""
_ROOMS = (3, 7, 13)
_MAX_WALK = 30.0
_USUAL = Rules()

GROUPS = {
    "Rehearsed trade: plain, hill, hollow, gap": 4,
    "Rehearsed lead: plain, hill, hollow, gap": 4,
    "Group: size, range, shooters, fliers, splash": 5,
    "Enemy: size, range, shooters, fliers, splash": 5,
    "Speed against the enemy's; fire on the way; fog; micro": 4,
    "Where the fight is: group, enemy": 2,
    "Height of hits dealt and taken: plain, slopes": 4,
    "Trade that this height suggests": 1,
    "Height over the approach, 2 to 14 cells out": len(BANDS),
    "Height behind, 4 and 8 cells back": 2,
    "Cover: ours, theirs": 2,
    "Walls in the way: ours, theirs": 2,
    "Slowness: here, under our fire, near": 3,
    "Open ground across the approach, 2 to 14 cells out": len(BANDS),
    "Narrowest gap; open ground behind; straightness; walk": 4,
    "Room within 1, 3 and 6 cells": len(_ROOMS),
    "Towers: enemy's, its nearness, ours": 3,
}
"""A label for each run of columns, and how many it has."""
_FIRST = dict(zip(GROUPS, np.cumsum([0, *GROUPS.values()]).tolist(), strict=False))


def column(label: str, number: int = 0) -> int:
    """The index of an input, by the first words of its label."""
    return next(first for name, first in _FIRST.items() if name.startswith(label)) + number


class _Side(NamedTuple):
    """An army against its opponent."""

    reach: float
    """The mean range of its damage."""
    rate: float
    """The share of the opponent's HP that the army takes in a second."""
    speed: float
    shooters: float
    fliers: float
    splash: float


def _side(matchup: Matchup, army: Army, other: Army) -> _Side:
    figures = figures_of(matchup.roster)
    types, targets = figures.types[army.kinds], other.counts * figures.types["hp"][other.kinds]
    rates = (figures.matchups["rate"][np.ix_(army.kinds, other.kinds)] * targets).sum(axis=1) * army.counts
    fire = (rates + 1e-9) / (rates + 1e-9).sum()
    splash = [
        figures.weapons["splash"][first:last].max(initial=0) for first, last in types[["first_attack", "last_attack"]]
    ]
    return _Side(
        float((types["reach"] * fire).sum()),
        float(rates.sum() / targets.sum() ** 2 / other.health),
        float(np.average(types["speed"], weights=army.counts)),
        float(fire[types["reach"] > MELEE_RANGE].sum()),
        float(np.average(types["flying"], weights=army.counts * types["hp"])),
        float((fire * splash).sum()),
    )


def group_radius(army: Army) -> float:
    return math.sqrt(army.size / math.pi)


def trade(result: Result) -> float:
    """The logarithm of harm done over harm taken. Unlike the lead, it changes evenly with the odds."""
    return math.log((1.05 - result.enemy_left) / (1.05 - result.left))


def _at(grid: NDArray[Any], points: Floats) -> NDArray[Any]:
    """The grid under some points. One that is off the map gets the edge."""
    x, y = (points[..., axis].astype(np.int32).clip(0, grid.shape[1 - axis] - 1) for axis in (0, 1))
    return grid[y, x]


def is_open(passable: Mask, points: Floats) -> Mask:
    x, y = points[..., 0], points[..., 1]
    return _at(passable, points) & (x >= 0) & (y >= 0) & (x < passable.shape[1]) & (y < passable.shape[0])


class _Lane(NamedTuple):
    """The way out from each cell to the enemy."""

    marks: Floats
    """Cells along it: 0, and then the bands."""
    points: Floats
    """[mark, cell, (x, y)]"""
    ways: Floats
    """Its direction at each point."""

    def lay(self, places: Floats, passable: Mask) -> tuple[Floats, Mask]:
        """[..., cell, (x, y)] of places (ahead, to the right), and which are open. The rest move onto the lane."""
        nearest = np.abs(places[..., :1] - self.marks).argmin(axis=-1)
        ahead, right = (places[..., 0] - self.marks[nearest])[..., None, None], places[..., 1, None, None]
        points = self.points[nearest] + ahead * self.ways[nearest] + right * self.ways[nearest][..., ::-1] * (-1, 1)
        free = is_open(passable, points)
        return np.where(free[..., None], points, self.points[nearest]), free


class _Laid(NamedTuple):
    """A rehearsal's hits, laid on the real ground. Each array is [2, cell]."""

    height: Floats
    """Of the hits dealt and those taken: 1 if the defender was always the higher, and -1 if always the lower."""
    cover: Floats
    """The share of the hits on each side, the defenders first, that cover would weaken."""
    walls: Floats
    """The share of each side's places that are blocked."""
    attackers: Floats
    """[cell, (x, y)]: the middle of their places."""


def _lay(defence: Defence, hits: Hits, lane: _Lane) -> _Laid:
    ground, rules = defence.ground, defence.matchup.rules
    (ours, room), (theirs, their_room) = (lane.lay(each, ground.terrain.passable) for each in hits[:2])
    above = np.sign(_at(ground.elevation, ours) - _at(ground.elevation, theirs)) * hits.grounded[..., None]
    covered = _at(ground.cover, np.stack([ours[1], theirs[0]])) * hits.sheltering[::-1, :, None]
    return _Laid(
        above.mean(axis=1) * rules.height_damage / _USUAL.height_damage,
        covered.mean(axis=1) * rules.cover / _USUAL.cover,
        1 - np.stack([room, their_room]).mean(axis=(1, 2)),
        theirs.mean(axis=(0, 1)),
    )


def measure(defence: Defence, rehearsed: Rehearsals, cells: Integers) -> tuple[Floats, Floats]:
    """[cell, input], and the direction (x, y) from which each cell would be attacked."""
    matchup, ground, passable = defence.matchup, defence.ground, defence.terrain.passable
    rules, radius, centre = matchup.rules, min(group_radius(matchup.defenders), 6.0), cells.astype(np.float64) + 0.5
    ours = _side(matchup, matchup.defenders, matchup.attackers)
    theirs = _side(matchup, matchup.attackers, matchup.defenders)
    bands = BANDS * max(ours.reach / 12, theirs.reach / 12, 1.0)
    walkable = passable | defence.flies(matchup.attackers)
    points, ways = last_stretch(defence.attack, walkable, cells, defence.origin, bands)
    lane = _Lane(np.append(0, bands), np.concatenate([centre[None], points]), np.concatenate([ways[:1], ways]))
    level, sloping = _lay(defence, rehearsed.level, lane), _lay(defence, rehearsed.sloping, lane)
    leads, trades = ([(a + b) / 2, *rest] for a, b, *rest in (map(f, rehearsed.results) for f in _SCORES))

    # [band, across, cell]. Ground beyond a wall at the lane's side is not the attackers'.
    places, free = lane.lay(np.stack(np.meshgrid(bands, _ACROSS, indexing="ij"), axis=2), walkable)
    free[:, 3:] &= free[:, 1:3]
    above = np.sign(_at(ground.elevation, centre) - _at(ground.elevation, places)).mean(axis=1)
    slowness = -np.log(_at(ground.speed, places).mean(axis=1)) * (1 - theirs.fliers)
    under_fire = (bands <= ours.reach + radius + 1) & (bands >= theirs.reach)
    width = free.mean(axis=1)
    behind = centre - np.array([2.0, 4.0, 6.0, 8.0])[:, None, None] * ways[0]
    # Outranged defenders fall back, and the enemy then stands where they stood.
    retreat = is_open(passable, behind).cumprod(axis=0)
    refuge = (np.sign(_at(ground.elevation, behind) - _at(ground.elevation, centre)) * retreat)[1::2]
    height_counts = (1 - ours.fliers) * (1 - theirs.fliers) * rules.height_damage / _USUAL.height_damage
    walk = defence.attack.remaining[cells[:, 1], cells[:, 0]]
    columns = [
        *trades,
        *leads,
        *_figures(matchup.defenders, ours),
        *_figures(matchup.attackers, theirs),
        math.log(ours.speed / theirs.speed),
        math.asinh(4 * (ours.rate * max(ours.reach - theirs.reach, 0) / theirs.speed)),
        rules.line_of_sight,
        matchup.micro,
        *(np.arcsinh(each[..., 0].mean() / 5) for each in rehearsed.level[:2]),
        *level.height,
        *sloping.height,
        trades[0] + (level.height + sloping.height).mean(axis=0) * (trades[1] - trades[2]) / 4,
        *(np.vstack([above, refuge]) * height_counts),
        *(level.cover + sloping.cover) / 2,
        *(level.walls + sloping.walls) / 2,
        -np.log(_at(ground.speed, centre)) * (1 - ours.fliers),
        slowness[under_fire].sum(axis=0) / 4,
        slowness[:3].mean(axis=0),
        *width,
        width[1:].min(axis=0),
        retreat.mean(axis=0),
        length(*(points[-2] - centre).T) / bands[-2],
        np.clip(walk - max(ours.reach, theirs.reach), 0, _MAX_WALK) / 10,
        *_room(passable, cells),
        *_towers(defence, centre, level.attackers, radius),
    ]
    return np.column_stack([np.broadcast_to(each, len(cells)) for each in columns]).astype(np.float64), ways[0]


_SCORES = (lambda result: result.lead, trade)


def _figures(army: Army, side: _Side) -> tuple[float, ...]:
    return math.log(army.size), math.log1p(side.reach), side.shooters, side.fliers, min(side.splash, 2.0)


def _room(passable: Mask, cells: Integers) -> list[Floats]:
    left, top = np.maximum(cells.min(axis=0) - _ROOMS[-1], 0)
    right, bottom = cells.max(axis=0) + _ROOMS[-1]
    part, (x, y) = passable[top:bottom, left:right].astype(np.float64), (cells - (left, top)).T
    return [scipy.ndimage.uniform_filter(part, side, mode="constant")[y, x] for side in _ROOMS]


def _towers(defence: Defence, centre: Floats, attackers: Floats, radius: float) -> Floats:
    """The worth of the towers that reach the group, and that nearly do; and of its own that reach the attackers."""
    matchup, found = defence.matchup, np.zeros((3, len(centre)))
    figures = figures_of(matchup.roster)
    reaches, worth = figures.types["reach"], figures.types["worth"]
    rates, low, high = figures.matchups["rate"], centre.min(axis=0), centre.max(axis=0)
    for kind, at, hostile in defence.towers:
        target = matchup.defenders if hostile else matchup.attackers
        if (np.maximum(low - at, at - high) > 2 * reaches[kind] + BANDS[-1]).any():
            continue
        able = np.average(rates[kind, target.kinds] > 0, weights=target.counts)
        share = able * worth[kind] / max((worth[target.kinds] * target.counts).sum(), 1e-9)
        inside = reaches[kind] - length(*((centre if hostile else attackers) - at - 0.5).T)
        found[0 if hostile else 2] += share * np.clip((inside + radius + 1.5) / (radius + 1), 0, 1)
        found[1] += hostile * share * np.clip((inside + radius + 8) / 14, 0, 1)
    return np.tanh(2 * found)
