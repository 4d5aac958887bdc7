"""The two models of a roster, on disk.

A file is named after the figures that it was trained on, so an edited roster never gets another's model. A battle model
also notes the version of the rules that its battles were fought by. Under later rules it still opens, but is stale.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.training import Viewer, levels_of, train_lattices
from sandbox.content.files import within
from sandbox.content.model_files import SHIPPED_MODELS, fingerprint, load_model, own_models, save_model
from sandbox.content.roster import Roster
from sandbox.content.roster_file import roster_to_data
from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import UNCALIBRATED, BattleObjective, FirstBattleObjective
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.network import Network
from sandbox.tactics.objectives import Objective, rate
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.tactics.settings import setting
from sandbox.tactics.som import SomSettings, apportion, random_mixes
from sandbox.world.rules import RULES_VERSION

MODELS = ("paper", "battle")
OBJECTIVES: dict[str, Callable[[Roster], Objective]] = {}
PROBES = 256
_own_lattices: dict[str, dict[int, Floats]] = {}
"""The SOMs of users' objectives, which are kept only for as long as the program runs."""


def register_objective(name: str, maker: Callable[[Roster], Objective]) -> None:
    """Make `maker(roster)` a model that can be named wherever "paper" can. Its SOM is trained on first use."""
    if check.text("name", name).casefold() in MODELS:
        raise SandboxError(f"'{name}' is one of our models; choose another name")
    OBJECTIVES[name.casefold()] = check.function("maker", maker)


@dataclass(frozen=True)
class Recipe(SomSettings):
    seed: int = setting(0, "Seed", "Seed of the training", low=0, high=2**31)
    battles: int = setting(1500, "Battles", "Battles that the battle model is fitted to", low=100, high=1e6)


class Model(NamedTuple):
    objective: Objective
    lattices: dict[int, Floats]
    """A SOM for each tech level."""
    stale: bool = False


def file_name(roster: Roster, name: str) -> str:
    content: list[object]
    if _checked(name) == "paper":
        content = [figures.paper_objective(roster).multipliers.tolist(), figures.tech_levels(roster)]
    else:
        # Prices are read afresh for each question, so changing them needs no training.
        data, left_out = roster_to_data(roster), {"sprite": "", "cost": 0}
        data["format"] = 1  # The same units keep their model when the roster's file format gains a key.
        content = [data | {"name": "", "unit": [unit | left_out for unit in data["unit"].values()]}]
    return f"{name}-{fingerprint(content)}.npz"


def find(roster: Roster, name: str) -> Path | None:
    """The user's own training comes before ours, unless only ours is up to date."""
    paths = [folder / file_name(roster, name) for folder in (own_models(), SHIPPED_MODELS)]
    found = [path for path in paths if path.is_file()]
    if len(found) > 1:
        found.sort(key=lambda path: _is_stale(name, load_model(path, name)[1]))
    return next(iter(found), None)


def _is_stale(name: str, recipe: Mapping[str, Any]) -> bool:
    return name == "battle" and recipe.get("rules") != RULES_VERSION


def load_or_train(roster: Roster, name: str | Objective, watch: Watcher, show: Viewer | None) -> Model:
    if callable(name) or (name := check.text("model", name).casefold()) in OBJECTIVES:
        objective = name if callable(name) else OBJECTIVES[name](roster)
        key = _behaviour(roster, objective)
        if key not in _own_lattices:
            _own_lattices[key] = train_lattices(roster, objective, Recipe(), 0, watch, show)
        return Model(objective, _own_lattices[key])
    if path := find(roster, name):
        return load(path, roster, name)
    return train_and_keep(roster, name, watch, show)


def train_and_keep(roster: Roster, name: str, watch: Watcher, show: Viewer | None = None) -> Model:
    """Train a model by the recipe of the one that it replaces, if any, and save it where it will be found."""
    path = find(roster, name)
    recipe = _recipe(load_model(path, name)[1]) if path else Recipe()
    model = train(roster, name, recipe, watch, show)
    with suppress(SandboxError):  # A full or read-only disk only means training again next time.
        save(model, own_models(), roster, name, recipe)
    return model


def _recipe(saved: Mapping[str, Any]) -> Recipe:
    return Recipe().changed({key: saved[key] for key in Recipe.declarations() if key in saved})


def _behaviour(roster: Roster, objective: Objective) -> str:
    """An objective is known by its answers, since a worker process gets a new copy of it for each game."""
    probes = apportion(random_mixes(np.random.default_rng(0), (2, PROBES, len(roster.units))), Recipe().units)
    return fingerprint([rate(objective, *probes).tolist(), figures.tech_levels(roster)])


def train(roster: Roster, name: str, recipe: Recipe, watch: Watcher, show: Viewer | None = None) -> Model:
    levels_of(roster)  # A roster with nothing to recruit is refused before any battle.
    objective: Objective
    if _checked(name) == "paper":
        objective = figures.paper_objective(roster)
    else:
        from sandbox.advisers.counters.fitting import fit_objective  # Only training needs the engine.

        objective = fit_objective(roster, recipe.battles, recipe.seed, watch)
    return Model(objective, train_lattices(roster, objective, recipe, recipe.seed, watch, show))


def save(model: Model, folder: Path, roster: Roster, name: str, recipe: Recipe) -> Path:
    arrays = {f"level{level}": lattice for level, lattice in model.lattices.items()}
    about = {"roster": roster.name, **asdict(recipe)}
    if isinstance(objective := model.objective, BattleObjective):
        arrays |= objective.network.arrays() | objective.verdict.arrays("verdict")
        arrays |= {"calibration": objective.calibration, "costs": figures.costs(roster)}
        about["rules"] = RULES_VERSION
    path = folder / file_name(roster, name)
    save_model(path, name, arrays, about)
    return path


def load(path: Path, roster: Roster, name: str) -> Model:
    arrays, about = load_model(path, name)
    with within(path):
        try:
            objective: Objective
            if name == "paper":
                objective = figures.paper_objective(roster)
            elif "rules" in about:
                nets = Network.from_arrays(arrays), Network.from_arrays(arrays, "verdict")
                objective = BattleObjective(figures.matchups(roster), *nets, arrays["calibration"])
            else:
                net = Network.from_arrays(arrays)
                objective = FirstBattleObjective(figures.matchups(roster), net, net, UNCALIBRATED)
            lattices = {level: arrays[f"level{level}"] for level in levels_of(roster)}
            for lattice in lattices.values():  # Arrays of the wrong shape fail here, rather than in a game.
                rate(objective, lattice.diagonal().T, np.ones(len(roster.units)))
        except (KeyError, IndexError, ValueError):
            raise SandboxError("the model does not fit this roster; train it again with `sandbox train som`") from None
        if "costs" in arrays and not np.array_equal(arrays["costs"], figures.costs(roster)):
            # The net holds at any prices. The map of its best buys does not, but takes only a moment to draw again.
            recipe = _recipe(about)
            lattices = train_lattices(roster, objective, recipe, recipe.seed, unwatched, None)
    return Model(objective, lattices, _is_stale(name, about))


def _checked(name: str) -> str:
    if name not in MODELS:
        raise unknown("model", name, {*MODELS, *OBJECTIVES} - {name})
    return name
