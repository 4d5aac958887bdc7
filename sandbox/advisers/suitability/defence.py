"""What a team knows when it asks where a group should stand. It is a copy, so another thread may read it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sandbox.advisers.suitability.drill import (
    Army,
    Matchup,
    Result,
    Tower,
    army_of,
    fight_out,
    fighting_rules,
    stage_drill,
)
from sandbox.content.placement import nearest_open_cell
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import length
from sandbox.tactics.search import Search, search
from sandbox.world.figures import figures_of
from sandbox.world.game import Game
from sandbox.world.ground import Ground, ground_of
from sandbox.world.view import View
from sandbox.world.world import World

NO_ENEMY = "No enemy is known, so there is nothing to defend against."
NO_ATTACKERS = "No known enemy can come and attack."
_HEALTH_STEPS = 20
"""Health is rounded to so many steps, so that a scratch does not call for new rehearsals."""
_BODY = 8
"""Cells. Enemies in a block of three such squares each way count as one body."""
_WINDOW_STEP = 32
_SCATTER = 4
_UNDER_FIRE = 20.0


@dataclass(frozen=True, eq=False)
class Defence:
    """Cells are those of `terrain`, which on a large map may be only a part."""

    terrain: Terrain
    corner: Cell
    """Where `terrain` begins on the whole map."""
    matchup: Matchup
    start: Cell
    """Where the group is now."""
    origin: Cell
    """Where the attack starts: the middle of the enemy's strongest body."""
    towers: tuple[Tower, ...] = ()
    caveat: str = ""
    """If no attack is to be expected, why. A copy of the group then stands in for the attackers."""

    @classmethod
    def of(cls, world: World, units: ArrayLike, enemies: ArrayLike | None = None, side: int | None = None) -> Self:
        """For units of one team, against these enemies or all that it knows of.

        With `side`, only a square of so many cells about the group is kept.
        """
        ids, types = np.asarray(units, np.int64), world.figures.types
        teams = np.unique(world.units["team"][ids[world.units["alive"][ids]]])
        if len(teams) != 1:
            raise SandboxError("units must be of one team" if len(teams) else "units must include one that is alive")
        seen = world.view(int(teams[0]))
        moves, armed = types["speed"][seen.kinds] > 0, types["damage"][seen.kinds] > 0
        group = seen.only(np.isin(seen.ids, ids) & moves)
        if not len(group.ids):
            raise SandboxError("units must include one that can move: a building cannot choose its ground")
        if enemies is not None and (world.units["team"][np.asarray(enemies, np.int64)] == teams[0]).any():
            raise SandboxError("enemies must be of another team than units")
        chosen = seen.hostile if enemies is None else seen.hostile & np.isin(seen.ids, enemies)
        attackers = seen.only(chosen & moves & armed)
        caveat = "" if len(attackers.ids) else NO_ATTACKERS if seen.hostile.any() else NO_ENEMY
        armies = _army(group, types["hp"]), _army(group if caveat else attackers, types["hp"])
        matchup = Matchup(
            world.roster, fighting_rules(world.rules), world.settings.micro, *armies, world.settings.judgement
        )
        foes = attackers if len(attackers.ids) else seen.only(seen.hostile) if seen.hostile.any() else group
        start, origin = (_strongest_body(each, types["worth"]) for each in (group, foes))

        terrain, corner = _window(world.terrain, start, side)
        size, built = (terrain.width, terrain.height), seen.only(armed & ~moves)
        cells = built.positions.astype(np.int64) - corner
        towers = tuple(
            Tower(kind, (x, y), hostile)
            for kind, (x, y), hostile in zip(built.kinds.tolist(), cells.tolist(), built.hostile.tolist(), strict=True)
            if terrain.contains((x, y))
        )
        ends = np.clip(np.subtract([start, origin], corner), 0, np.subtract(size, 1)).tolist()
        return cls(terrain, corner, matchup, (ends[0][0], ends[0][1]), (ends[1][0], ends[1][1]), towers, caveat)

    @cached_property
    def ground(self) -> Ground:
        return ground_of(self.terrain, self.matchup.rules)

    def local(self, cell: Cell) -> Cell:
        """A cell of the whole map as one of `terrain`."""
        return cell[0] - self.corner[0], cell[1] - self.corner[1]

    def drill(self, spot: Cell, seed: int) -> Game:
        """The attackers start a few cells from their origin, as with some rosters every drill would else be alike."""
        left, top = np.maximum(np.subtract(self.origin, _SCATTER), 0).tolist()
        walks = self.attack.remaining[top : self.origin[1] + _SCATTER + 1, left : self.origin[0] + _SCATTER + 1]
        starts = (np.argwhere((walks >= 0) & (walks <= _SCATTER))[:, ::-1] + (left, top)).tolist() or [self.origin]
        x, y = starts[np.random.default_rng(seed).integers(len(starts))]
        return Game(stage_drill(self.terrain, self.matchup, spot, (x, y), self.towers), seed)

    def try_spot(self, spot: Cell, seed: int) -> Result:
        return fight_out(self.drill(spot, seed).world)[0]

    def flies(self, army: Army) -> bool:
        return bool(figures_of(self.matchup.roster).types["flying"][army.kinds].all())

    @cached_property
    def attack(self) -> Search:
        """Every cell's quickest way to the attack's origin."""
        return _walks(self.ground, self.origin, self.flies(self.matchup.attackers))

    @cached_property
    def march(self) -> Search:
        """Every cell's cheapest way to the group, where a step under an enemy tower counts as many."""
        flying, reaches = self.flies(self.matchup.defenders), figures_of(self.matchup.roster).types["reach"]
        cost = walking_cost(self.ground, flying)
        for kind, (x, y), hostile in self.towers:
            if hostile:
                reach = reaches[kind] + 1
                rows, columns = (
                    np.arange(max(at - int(reach), 0), min(at + int(reach) + 1, size))
                    for at, size in zip((y, x), cost.shape, strict=True)
                )
                cost[np.ix_(rows, columns)] += _UNDER_FIRE * (length(columns - x, rows[:, None] - y) <= reach)
        return _search_from(cost, self.start)


def walking_cost(ground: Ground, flying: bool) -> Floats:
    if flying:
        return np.ones(ground.speed.shape)
    return ground.cost / ground.speed


@lru_cache(maxsize=4)
def _walks(ground: Ground, goal: Cell, flying: bool) -> Search:
    return _search_from(walking_cost(ground, flying), goal)


def _search_from(cost: Floats, cell: Cell) -> Search:
    end = nearest_open_cell(np.isfinite(cost), cell)
    goals = np.array([end] if end else [], np.int64).reshape(-1, 2)
    return search(cost, goals, goals, slack=np.inf, directed=False)


def _army(units: View, full: Floats) -> Army:
    steps = round(_HEALTH_STEPS * float(units.hp.sum() / full[units.kinds].sum()))
    return army_of(units.kinds, min(max(steps, 1) / _HEALTH_STEPS, 1.0))


def _strongest_body(units: View, worth: Floats) -> Cell:
    """The cell of a unit in its middle. A lone scout therefore does not decide where an attack comes from."""
    points = units.positions
    blocks = (points // _BODY).astype(np.int64) + 1
    totals = np.zeros(blocks.max(axis=0) + 2)
    for offset in np.ndindex(3, 3):
        np.add.at(totals, tuple((blocks + offset - 1).T), worth[units.kinds] + 1e-9)
    best = blocks[totals[tuple(blocks.T)].argmax()]
    body = points[(np.abs(blocks - best) <= 1).all(axis=1)]
    x, y = body[((body - body.mean(axis=0)) ** 2).sum(axis=1).argmin()]
    return int(x), int(y)


def _window(terrain: Terrain, centre: Cell, side: int | None) -> tuple[Terrain, Cell]:
    if side is None or max(terrain.width, terrain.height) <= side:
        return terrain, (0, 0)
    # It moves in steps, so that a marching group keeps the same one for a while.
    wanted = (np.array(centre) - side // 2) // _WINDOW_STEP * _WINDOW_STEP
    left, top = np.maximum(np.minimum(wanted, (terrain.width - side, terrain.height - side)), 0).tolist()
    return _cut(terrain, left, top, side), (left, top)


@lru_cache(maxsize=2)
def _cut(terrain: Terrain, left: int, top: int, side: int) -> Terrain:
    return terrain.transformed(lambda grid: grid[top : top + side, left : left + side])
