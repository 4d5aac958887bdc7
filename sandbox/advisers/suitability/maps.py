"""The suitability map: a net's answer for every cell."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sandbox.advisers.suitability.inputs import INPUTS
from sandbox.advisers.suitability.nets import Net, load_net, shipped_net, usable_inputs
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.scenario import TEAMS
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.lookouts import FACINGS
from sandbox.world.game import Game

_CELLS_AT_ONCE = 4096
"""Bounds the memory that rating every facing takes."""


@dataclass(frozen=True, eq=False)
class SuitabilityMap:
    """The arrays are [y, x], and NaN where no unit can stand."""

    suitability: NDArray[np.float32]
    """From 0 to 1: the net's chance that a fight there ends in a kill rather than a death."""
    facing: NDArray[np.float32]
    """The best way to face, in degrees clockwise from east."""
    inputs: NDArray[np.float32]
    """[y, x, input]: what the net was told, with that facing."""
    net: Net
    columns: range
    """The map's x of each column. The window rates only some cells of a large map."""
    rows: range


def rate_ground(situation: Situation, net: Net, kind: int, columns: range, rows: range) -> SuitabilityMap:
    shape = len(rows), len(columns)
    answers = np.full((*shape, 2 + INPUTS[net.inputs].count), np.nan, np.float32)
    places = np.argwhere(situation.ground.terrain.passable[np.ix_(rows, columns)])
    for start in range(0, len(places), _CELLS_AT_ONCE):
        y, x = places[start : start + _CELLS_AT_ONCE].T
        ratings = net.rate(situation, np.column_stack([np.array(columns)[x], np.array(rows)[y]]), kind)
        degrees = ratings.facings * 360 / FACINGS
        answers[y, x] = np.column_stack([ratings.suitability, degrees, ratings.table.rows(ratings.choices)])
    return SuitabilityMap(answers[..., 0], answers[..., 1], answers[..., 2:], net, columns, rows)


def suitability_map(game: Game, team: int = 0, unit: str = "", net: Net | str | Path | None = None) -> SuitabilityMap:
    """How good each cell is now for a type of unit, by default the team's commonest, going by what the team knows.

    `net` is one from `train_suitability`, or its file. By default it is the shipped net that suits the game's rules.
    """
    if not 0 <= team < TEAMS:
        raise SandboxError(f"team must be from 0 to {TEAMS - 1}, not {team}")
    world, situation = game.world, Situation.of(game.world, team)
    if not isinstance(net, Net):
        net = load_net(net) if net else shipped_net(usable_inputs(world.rules)[0])
    kind = world.roster.kind(unit) if unit else situation.usual_kind
    return rate_ground(situation, net, kind, range(world.terrain.width), range(world.terrain.height))
