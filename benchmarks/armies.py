"""Random armies and open fields, for the trials of how well flocks fight and judge."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import sandbox
from sandbox.content.roster import Roster, UnitType
from sandbox.tactics.influence import unit_strength
from sandbox.world.figures import figures_of

Army = dict[str, int]


def soldiers(roster: Roster) -> list[UnitType]:
    """The types that can be recruited. A roster without tech levels offers all that move and fight."""
    able = [unit for unit in roster.units if unit.speed and unit.attacks]
    return [unit for unit in able if unit.tech_level] or able


def random_army(random: np.random.Generator, types: list[UnitType], count: int, kinds: int) -> Army:
    names = random.choice([unit.name for unit in types], min(kinds, len(types)), replace=False)
    return dict(Counter(random.choice(names, count).tolist()))


def strength_of(roster: Roster, army: Army, health: float = 1.0) -> float:
    """The paper's: the sum of c_u."""
    types = figures_of(roster).types[[roster.kind(name) for name in army]]
    return float(unit_strength((types["hp"] + types["shield"]) * health, types["damage"]) @ list(army.values()))


def scaled(army: Army, factor: float) -> Army:
    counts = {name: round(count * factor) for name, count in army.items()}
    return {name: count for name, count in counts.items() if count} or {next(iter(army)): 1}


def open_field(width: int, height: int) -> Any:
    return sandbox.make_map(np.ones((height, width), bool))


@cache
def kept_map(path: Path) -> Any:
    """Workers find a cached function by its module's name, so it cannot live in the module that is being run."""
    return sandbox.load_map(path)


def each_seed(trial: Callable[[int], Any], seeds: Iterable[int], jobs: int) -> list[Any]:
    return Parallel(jobs)(delayed(trial)(seed) for seed in seeds)
