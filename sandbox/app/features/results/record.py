"""The story of a decided game in figures, read from the copies that are kept for rewinding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.world.game import Game
from sandbox.world.victory import Outcome
from sandbox.world.world import World


@dataclass(frozen=True, eq=False)
class Record:
    outcome: Outcome
    team: int
    """The player's."""
    seed: int
    sew: float | None
    """That of the player's main flock, when they last had one."""
    seconds: Floats
    """The moments at which `hp` was taken."""
    hp: dict[int, Floats]
    """By team, the sum of its units' hit points."""
    lost: dict[int, int]
    """By team, units dead at the end."""
    fielded: dict[int, int]

    @property
    def first_blood(self) -> float:
        """The last moment that was noted before the player was first hurt, or else the end."""
        hurt = np.flatnonzero(np.diff(self.hp.get(self.team, [])) < 0)
        return float(self.seconds[hurt[0] if len(hurt) else -1])

    @property
    def attempt(self) -> object:
        """The same for a game that has been rewound, and has only played out again."""
        return self.outcome, self.team, self.seed, self.sew


def record_of(game: Game, outcome: Outcome, earlier: Sequence[Game], team: int) -> Record:
    worlds = [*(each.world for each in earlier if each.world.tick < game.world.tick), game.world]
    units, teams = game.world.units, list(game.world.survivors())
    return Record(
        outcome,
        team,
        game.seed,
        next((sew for world in reversed(worlds) if (sew := _sew(world, team))), None),
        np.array([world.seconds for world in worlds]),
        {each: np.array([world.units["hp"][world.living(each)].sum() for world in worlds]) for each in teams},
        {each: int(np.count_nonzero((units["team"] == each) & ~units["alive"])) for each in teams},
        {each: int(np.count_nonzero(units["team"] == each)) for each in teams},
    )


def _sew(world: World, team: int) -> float | None:
    own = world.living(team)
    movers = own[world.units["mobile"][own]]
    return world.flock_of(movers).settings.sew if len(movers) else None
