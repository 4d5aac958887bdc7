"""Scripted policies, for a learner to be measured against."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from sandbox.rl.observing import FIRST_ATTACK, FIRST_MOVE, MOVES, STOP
from sandbox.tactics.routing import distance_field
from sandbox.world.game import Game
from sandbox.world.orders import Attack
from sandbox.world.records import NOBODY

Choices = Mapping[str, tuple[int, list[int], list[int]]]
"""By agent: its unit, its mask, and the enemy that each attack action means."""


def _random(game: Game, team: int, choices: Choices, chance: np.random.Generator) -> dict[str, int]:
    """Any action that is open."""
    allowed = {agent: np.flatnonzero(mask) for agent, (_, mask, _) in choices.items()}
    return {agent: int(actions[chance.integers(len(actions))]) for agent, actions in allowed.items()}


def _nearest(game: Game, team: int, choices: Choices, chance: np.random.Generator) -> dict[str, int]:
    """Attack the nearest enemy, or walk the shortest way towards one that the team knows of."""
    view, actions, walks = game.world.view(team), {}, None
    places = dict(zip(view.ids.tolist(), view.positions.tolist(), strict=True))
    for agent, (unit, mask, enemies) in choices.items():
        near = [(math.dist(places[unit], places[each]), row) for row, each in enumerate(enemies) if each != NOBODY]
        if near or not view.hostile.any():
            actions[agent] = FIRST_ATTACK + min(near)[1] if near else STOP
            continue
        if walks is None:
            walks = distance_field(game.world.terrain.passable, view.positions[view.hostile])
        x, y = map(int, places[unit])
        steps = [(walks[y + dy, x + dx], move) for move, (dx, dy) in enumerate(MOVES, FIRST_MOVE) if mask[move]]
        actions[agent] = min([(walks[y, x], STOP), *steps])[1]
    return actions


def _micro(game: Game, team: int, choices: Choices, chance: np.random.Generator) -> dict[str, int]:
    """Our own flocks. They are given an `Attack` order in place of actions, and so are not held to four headings."""
    view, under_way = game.world.view(team), game.world.under_way()
    idle = [unit for unit, _, _ in choices.values() if not under_way[unit]]
    if idle and view.hostile.any():
        game.order(Attack(idle, view.ids[view.hostile], settings={"micro": True}))
    return {}


BASELINES: dict[str, Callable[[Game, int, Choices, np.random.Generator], dict[str, int]]] = {
    "random": _random,
    "nearest": _nearest,
    "micro": _micro,
}
