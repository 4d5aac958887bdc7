"""The games that a net learns from and is judged by. Team 0 defends in all of them.

A game of capture the flag is played as it stands. Any other scenario gives its map and its unit types to drills: a few
defenders take posts about a random place, and an equal force then attacks them from a random side.
"""

from collections import Counter
from dataclasses import replace
from operator import itemgetter

import numpy as np

from sandbox.advisers.suitability.approach import AREA_SIDE, area_about
from sandbox.content.scenario import CommanderSpec, Group, Rules, Scenario, ScriptedOrder
from sandbox.content.settings import Settings
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.search import search

DRILLS_PER_GAME = 10
"""About as many drills give the kills and deaths of one game of capture the flag."""
_VIEW = 48
"""Cells of the map, to each side of the defenders, that a drill keeps."""
_WALK = 32.0, 48.0
"""Cells that the attackers have to walk."""
_CLEAR = 26.0
"""Cells between the two sides as the crow flies, so that nobody is seen before the posts are taken."""
_SIZES = 8, 16
_MAX_KINDS = 3
READY_SECONDS, _SECONDS = 12.0, 120.0
_TRIES = 200


def has_flags(scenario: Scenario) -> bool:
    return len({flag.team for flag in scenario.flags}) > 1 and scenario.rules.line_of_sight


def mirrored(scenario: Scenario) -> Scenario:
    """East for west, as far as `staged` uses a scenario."""
    last = scenario.terrain.width - 1
    return replace(
        scenario,
        terrain=scenario.terrain.transformed(np.fliplr),
        orders=(),
        flags=tuple(replace(flag, at=(last - flag.at[0], flag.at[1])) for flag in scenario.flags),
        groups=tuple(
            replace(group, at=(last - group.at[0], group.at[1]), facing=180 - group.facing) for group in scenario.groups
        ),
    )


def staged(scenario: Scenario, seed: int) -> tuple[Scenario, Cell]:
    """The game of this seed, with no commander for the defenders; and where its map's corner lies on the whole map."""
    if not has_flags(scenario):
        return _drill(scenario, np.random.default_rng([seed, 1 << 32]))
    rivals = [flag.team for flag in scenario.flags if flag.team]
    others = tuple(spec for spec in scenario.commanders if spec.team) or (CommanderSpec(rivals[0], "attacker"),)
    return replace(scenario, commanders=others, victory=None), (0, 0)


def _drill(scenario: Scenario, random: np.random.Generator) -> tuple[Scenario, Cell]:
    fighters = [
        unit.name
        for unit in scenario.roster.units
        if unit.speed and not unit.flying and any("land" in attack.hits for attack in unit.attacks)
    ]
    if not fighters:
        raise SandboxError("training needs a type of unit that walks and can hit others that walk")
    terrain, corner, site, origin = find_site(scenario.terrain, random)
    kinds = random.choice(fighters, _MAX_KINDS)
    army = dict(Counter(random.choice(kinds, random.integers(*_SIZES, endpoint=True)).tolist()))
    # Attackers that know of no enemy cannot be sent at one.
    to, attack = (site, None) if scenario.rules.line_of_sight else (None, "defenders")
    drill = Scenario(
        terrain,
        scenario.roster,
        seconds=_SECONDS,
        settings=Settings(pursue=scenario.settings.pursue),
        groups=(Group("defenders", 0, site, army), Group("attackers", 1, origin, army, {"influence": False})),
        orders=(ScriptedOrder(READY_SECONDS, "attackers", to, attack),),
        rules=Rules(scenario.rules.line_of_sight),
    )
    return drill, corner


def find_site(terrain: Terrain, random: np.random.Generator) -> tuple[Terrain, Cell, Cell, Cell]:
    """A part of the map, its corner, and the defenders' and the attackers' places in it."""
    for _ in range(_TRIES):
        x, y = int(random.integers(terrain.width)), int(random.integers(terrain.height))
        if not terrain.passable[y, x] or len(area_about(terrain, (x, y))) < AREA_SIDE**2 / 3:
            continue
        left, top = max(x - _VIEW, 0), max(y - _VIEW, 0)
        part, site = terrain.transformed(itemgetter(np.s_[top : y + _VIEW, left : x + _VIEW])), (x - left, y - top)
        goal = np.array([site])
        walk = search(np.where(part.passable, 1.0, np.inf), goal, goal, _WALK[1], directed=False).remaining
        cells = np.argwhere((walk >= _WALK[0]) & (walk <= _WALK[1]))[:, ::-1]
        cells = cells[np.hypot(*(cells - site).T) >= _CLEAR]
        if len(cells):
            return part, (left, top), site, tuple(random.choice(cells).tolist())
    raise SandboxError(
        f"the map is too small or too cramped to train on: it needs room for a walk of {_WALK[0]:g} cells"
    )
