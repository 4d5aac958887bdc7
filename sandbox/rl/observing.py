"""What each agent observes, and which actions are open to it. All of it comes from its team's `View`."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from sandbox.content.scenario import Scenario
from sandbox.rl.cast import Cast, team_sizes
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.influence import unit_strength
from sandbox.world.records import NOBODY
from sandbox.world.view import View
from sandbox.world.world import World

Values = NDArray[np.float32]
Masks = NDArray[np.int8]

NO_OP, STOP, FIRST_MOVE, FIRST_ATTACK = 0, 1, 2, 6
"""Actions, numbered as in SMAC."""
MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0))
"""North, south, east and west."""

OWN = ("x", "y", "reloading", "time", "hp", "shield", "heading_x", "heading_y")
OTHER = ("known", "visible", "in_range", "distance", "dx", "dy", "hp", "shield", "heading_x", "heading_y")
"""Each row of these two is followed by a 1 in the place of the unit's type."""
AIM = ("dx", "dy", "ours", "carried", "carried_by_me")
STATE = ("alive", "team", "x", "y", "hp", "shield", "heading_x", "heading_y", "reloading")
_OWN, _OTHER, _AIM = len(OWN), len(OTHER), len(AIM)
_X, _Y, _HP, _SHIELD, _HEADING_X, _HEADING_Y, _VISIBLE, _KIND = range(8)
"""The rows of the table that the kernel is given. It has a column for each unit in the view."""


class Observer:
    """The layout of an observation, which is the same for every agent and episode of one environment."""

    def __init__(self, scenario: Scenario, teams: list[int], nearest: int, ground: int, influence: bool) -> None:
        sizes, self._kinds = team_sizes(scenario), len(scenario.roster.units)
        recruits = nearest if scenario.rules.income else 0
        allies = min(max(sizes[team] for team in teams) - 1, nearest)
        enemies = min(max(sizes.total() - sizes[team] for team in teams) + recruits, nearest)
        self._effects, self._influence = scenario.rules.terrain_effects, influence
        self.shapes: Mapping[str, tuple[int, ...]] = {
            "own": (_OWN + self._kinds,),
            "allies": (allies, _OTHER + self._kinds),
            "enemies": (enemies, _OTHER + self._kinds),
            "aims": (len(scenario.flags) + bool(scenario.victory and scenario.victory.reach), _AIM),
            "ground": (1 + 2 * self._effects + influence, 2 * ground + 1, 2 * ground + 1),
        }
        self.size = sum(map(math.prod, self.shapes.values()))
        self.actions = FIRST_ATTACK + enemies
        self._state_rows = sizes.total() + recruits * len(sizes)
        self.state_size = self._state_rows * (len(STATE) + self._kinds) + 3 * len(scenario.flags) + 1
        self._counts = (allies, enemies, self.shapes["aims"][0], ground, int(self._effects))
        self._ground_of: object = None

    def begin(self, scenario: Scenario, world: World) -> None:
        """Make ready for an episode."""
        self._seconds, ground = max(scenario.seconds, 1e-9), world.ground
        if ground is not self._ground_of:
            layers = [ground.speed * world.terrain.passable] + [ground.elevation, ground.cover] * self._effects
            self._ground_of, self._ground = ground, np.array(layers + layers[:1] * self._influence, np.float32)
        goal = scenario.victory and scenario.victory.reach
        self._goals = np.array([(goal[0] + 0.5, goal[1] + 0.5, 0, NOBODY)] if goal else []).reshape(-1, 4)
        figures = world.figures
        self._types, self._reaches = figures.types, np.ascontiguousarray(figures.matchups["reach"])
        self._reloads = np.array(
            [
                figures.weapons["reload"][kind["first_attack"] : kind["last_attack"]].max(initial=1)
                for kind in self._types
            ]
        )

    def observe(self, world: World, cast: Cast, units: Integers) -> tuple[Values, Masks, Integers]:
        """For each of these living units: its observation, its mask, and the enemy that each attack action means."""
        view, aims = world.view(cast.team), self._goals
        if len(flags := world.flags):
            aims = np.vstack([np.column_stack([flags[name] for name in ("x", "y", "team", "carrier")]), aims])
        if self._influence:
            typical = unit_strength(self._types["hp"], self._types["damage"]).mean() or 1
            self._ground[-1] = world.survey(team=cast.team).zeta / typical
        values = np.zeros((len(units), self.size), np.float32)
        masks = np.zeros((len(units), self.actions), np.int8)
        targets = np.empty((len(units), self.actions - FIRST_ATTACK), np.int64)
        waits = world.units["ready"][units] - world.tick
        facts = (cast.team, world.seconds / self._seconds)
        figures = (self._types, self._reaches, self._reloads, self._ground)
        sides = (view.ids, cast.allies, cast.enemies, units)
        _observe(_table(view), *sides, waits, aims, *figures, self._counts, facts, values, masks, targets)
        return values, masks, targets

    def split(self, values: Values) -> dict[str, Values]:
        parts, start = {}, 0
        for name, shape in self.shapes.items():
            parts[name] = values[..., start : start + math.prod(shape)].reshape(*values.shape[:-1], *shape)
            start += math.prod(shape)
        return parts

    def state(self, world: World) -> Values:
        """The truth about every unit, then each flag's place and its team's score, and the time."""
        units = world.units if len(world.units) <= self._state_rows else world.units[world.living()[: self._state_rows]]
        kinds, size, flags = self._types[units["kind"]], (world.terrain.width, world.terrain.height), world.flags
        columns = [units["alive"], units["team"], units["x"] / size[0], units["y"] / size[1], units["hp"] / kinds["hp"]]
        columns += [units["shield"] / np.maximum(kinds["shield"], 1e-9), units["heading_x"], units["heading_y"]]
        columns += [np.clip((units["ready"] - world.tick) / self._reloads[units["kind"]], 0, 1)]
        rows = np.zeros((self._state_rows, len(STATE) + self._kinds))
        rows[: len(units)] = np.column_stack([*columns, np.eye(self._kinds)[units["kind"]]]) * units["alive"][:, None]
        banners = np.column_stack([flags["x"] / size[0], flags["y"] / size[1], world.score[flags["team"]]])
        return np.concatenate([rows.ravel(), banners.ravel(), [world.seconds / self._seconds]], dtype=np.float32)


def _table(view: View) -> Floats:
    return np.array([view.x, view.y, view.hp, view.shield, view.heading_x, view.heading_y, view.visible, view.kinds])


@inner
def _describe(table: Floats, column: int, types: Records, row: Values, at: int) -> None:
    """Write the four figures that end a unit's row, and its type."""
    kind = int(table[_KIND, column])
    row[at] = table[_HP, column] / types[kind]["hp"]
    row[at + 1] = table[_SHIELD, column] / max(types[kind]["shield"], 1e-9)
    row[at + 2], row[at + 3] = table[_HEADING_X, column], table[_HEADING_Y, column]
    row[at + 4 + kind] = 1


@inner
def _choose(table: Floats, side: Integers, own: int, room: int, chosen: Integers, squares: Floats) -> int:
    """Put a side's columns, but for `own`, into `chosen`: each in its place if all have room, else the nearest."""
    count = 0
    if len(side) - _holds(side, own) <= room:
        for column in side:
            if column != own:
                chosen[count] = column
                count += 1
        return count
    for column in side:
        if column != own and column != NOBODY:
            square = (table[_X, column] - table[_X, own]) ** 2 + (table[_Y, column] - table[_Y, own]) ** 2
            at = count
            while at > 0 and squares[at - 1] > square:
                chosen[at], squares[at] = chosen[at - 1], squares[at - 1]
                at -= 1
            chosen[at], squares[at], count = column, square, min(count + 1, room)
    return count


@inner
def _holds(side: Integers, own: int) -> bool:
    held = False
    for column in side:
        held |= column == own
    return held


@inner
def _look_at_ground(ground: Values, x: int, y: int, reach: int, effects: int, row: Values, at: int) -> None:
    for layer in range(len(ground)):
        base = ground[layer, y, x] if effects and layer == 1 else 0.0  # Height is told as above or below the unit.
        for down in range(y - reach, y + reach + 1):
            for across in range(x - reach, x + reach + 1):
                if 0 <= down < ground.shape[1] and 0 <= across < ground.shape[2]:
                    row[at] = ground[layer, down, across] - base
                at += 1


@kernel
def _observe(
    table: Floats,
    ids: Integers,
    allies: Integers,
    enemies: Integers,
    units: Integers,
    waits: Floats,
    aims: Floats,
    types: Records,
    reaches: Floats,
    reloads: Floats,
    ground: Values,
    counts: tuple[int, int, int, int, int],
    facts: tuple[int, float],
    values: Values,
    masks: Masks,
    targets: Integers,
) -> None:
    (team, time), (_, height, width), most = facts, ground.shape, max(counts[0], counts[1])
    column_of = np.full(len(allies) + len(enemies), NOBODY, np.int64)
    for column in range(len(ids)):
        column_of[ids[column]] = column
    sides = np.empty(len(allies), np.int64), np.empty(len(enemies), np.int64)
    for side in range(2):
        for number in range(len(sides[side])):
            sides[side][number] = column_of[enemies[number] if side else allies[number]]
    chosen, squares = np.empty(most + 1, np.int64), np.empty(most + 1)
    for agent in range(len(units)):
        row, own = values[agent], column_of[units[agent]]
        x, y, kind = table[_X, own], table[_Y, own], int(table[_KIND, own])
        sight = max(types[kind]["sight"], types[kind]["reach"], 1.0)
        row[0], row[1], row[2], row[3] = x / width, y / height, min(max(waits[agent] / reloads[kind], 0.0), 1.0), time
        _describe(table, own, types, row, _OWN - 4)
        masks[agent, STOP] = 1
        for number in range(len(MOVES)):
            across, down = int(x) + MOVES[number][0], int(y) + MOVES[number][1]
            if 0 <= across < width and 0 <= down < height:
                masks[agent, FIRST_MOVE + number] = types[kind]["flying"] or ground[0, down, across] > 0
        start, stride = _OWN + len(types), _OTHER + len(types)
        for number in range(counts[1]):
            targets[agent, number] = NOBODY
        for side in range(2):
            for number in range(_choose(table, sides[side], own, counts[side], chosen, squares)):
                other, at = chosen[number], start + number * stride
                if other == NOBODY:
                    continue
                dx, dy, other_kind = table[_X, other] - x, table[_Y, other] - y, int(table[_KIND, other])
                distance, radius = math.sqrt(dx * dx + dy * dy), types[other_kind]["radius"]
                row[at], row[at + 1] = 1, table[_VISIBLE, other]
                row[at + 2] = distance <= reaches[kind, other_kind] + radius
                row[at + 3], row[at + 4], row[at + 5] = distance / sight, dx / sight, dy / sight
                _describe(table, other, types, row, at + _OTHER - 4)
                if side and table[_VISIBLE, other] and reaches[kind, other_kind] > 0 and distance <= sight + radius:
                    masks[agent, FIRST_ATTACK + number], targets[agent, number] = 1, ids[other]
            start += counts[side] * stride
        for number in range(counts[2]):
            row[start], row[start + 1] = (aims[number, 0] - x) / sight, (aims[number, 1] - y) / sight
            row[start + 2], row[start + 3] = aims[number, 2] == team, aims[number, 3] != NOBODY
            row[start + 4] = aims[number, 3] == units[agent]
            start += _AIM
        _look_at_ground(ground, int(x), int(y), counts[3], counts[4], row, start)
