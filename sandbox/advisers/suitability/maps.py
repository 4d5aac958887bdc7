"""The suitability map: a net's answer for every cell."""

from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_maps import rate_for_group
from sandbox.advisers.suitability.nets import Net, input_count, load_net, shipped_net, usable_inputs
from sandbox.advisers.suitability.rated import GroupMap, SuitabilityMap
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.scenario import TEAMS
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.lookouts import FACINGS
from sandbox.world.game import Game

_CELLS_AT_ONCE = 4096
"""Bounds the memory that rating every facing takes."""


def rate_ground(situation: Situation, net: Net, kind: int, columns: range, rows: range) -> SuitabilityMap:
    shape = len(rows), len(columns)
    answers = np.full((*shape, 2 + input_count(net.inputs)), np.nan, np.float32)
    places = np.argwhere(situation.ground.terrain.passable[np.ix_(rows, columns)])
    for start in range(0, len(places), _CELLS_AT_ONCE):
        y, x = places[start : start + _CELLS_AT_ONCE].T
        ratings = net.rate(situation, np.column_stack([np.array(columns)[x], np.array(rows)[y]]), kind)
        degrees = ratings.facings * 360 / FACINGS
        answers[y, x] = np.column_stack([ratings.suitability, degrees, ratings.table.rows(ratings.choices)])
    return SuitabilityMap(answers[..., 0], answers[..., 1], answers[..., 2:], net, columns, rows)


@overload
def suitability_map(
    game: Game, team: int = 0, unit: str = "", net: Net | str | Path | None = None
) -> SuitabilityMap: ...
@overload
def suitability_map(
    game: Game, *, units: ArrayLike, enemies: ArrayLike | None = None, net: Net | str | Path | None = None
) -> GroupMap: ...
def suitability_map(
    game: Game,
    team: int = 0,
    unit: str = "",
    net: Net | str | Path | None = None,
    *,
    units: ArrayLike | None = None,
    enemies: ArrayLike | None = None,
) -> SuitabilityMap:
    """How good each cell is now, going by what the team knows.

    With `units`, which are ids of one team, it is their chance of holding each cell against the `enemies`, by default
    all that are known. Without, it is the paper's map for one `unit` of a type, by default `team`'s commonest.

    `net` is one from `train_suitability`, or its file. By default it is the shipped net that suits the question.
    """
    world = check.instance("game", game, Game, "a game from start_game").world
    team, unit = check.whole("team", team, 0, TEAMS - 1), check.text("unit", unit)
    if not isinstance(net, Net):
        usual = usable_inputs(world.rules)[0] if units is None else "group"
        unnamed = net is None or (isinstance(net, str) and not net)
        net = shipped_net(usual) if unnamed else load_net(check.path("net", net))
    everywhere = range(world.terrain.width), range(world.terrain.height)
    if net.inputs == "group":
        if unit:
            raise SandboxError("give `units` for a group's map, or `unit` for one unit's with a net of its kind")
        ids = world.living(team) if units is None else check.ids("units", units, len(world.units))
        foes = None if enemies is None else check.ids("enemies", enemies, len(world.units))
        return rate_for_group(Defence.of(world, ids, foes), net, *everywhere)
    if units is not None or enemies is not None:
        raise SandboxError(
            "`enemies` needs `units`"
            if units is None
            else f"`units` needs a 'group' net, and this is a '{net.inputs}' one"
        )
    situation = Situation.of(world, team)
    return rate_ground(situation, net, world.roster.kind(unit) if unit else situation.usual_kind, *everywhere)
