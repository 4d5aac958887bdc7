"""The two models of a roster, on disk. A file is named after the figures it was trained on, so none goes stale."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.training import Watcher, levels_of, train_lattices
from sandbox.content.files import within
from sandbox.content.model_files import SHIPPED_MODELS, fingerprint, load_model, own_models, save_model
from sandbox.content.roster import Roster
from sandbox.content.roster_file import roster_to_data
from sandbox.tactics.errors import SandboxError, unknown
from sandbox.tactics.objectives import Floats, Objective
from sandbox.tactics.settings import setting
from sandbox.tactics.som import SomSettings

MODELS = ("paper", "battle")


@dataclass(frozen=True)
class Recipe(SomSettings):
    seed: int = setting(0, "Seed", "Seed of the training", low=0, high=2**31)
    battles: int = setting(2000, "Battles", "Battles that the battle model is fitted to", low=100, high=1e6)


class Model(NamedTuple):
    objective: Objective
    lattices: dict[int, Floats]
    """A SOM for each tech level."""


def file_name(roster: Roster, name: str) -> str:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    if name == "paper":
        content = [figures.paper_objective(roster).multipliers.tolist(), figures.tech_levels(roster)]
    else:
        data = roster_to_data(roster)
        content = [data | {"name": "", "unit": [unit | {"sprite": ""} for unit in data["unit"].values()]}]
    return f"{name}-{fingerprint(content)}.npz"


def find(roster: Roster, name: str) -> Path | None:
    """The user's own training comes before ours."""
    paths = [folder / file_name(roster, name) for folder in (own_models(), SHIPPED_MODELS)]
    return next((path for path in paths if path.is_file()), None)


def load_or_train(roster: Roster, name: str, watch: Watcher) -> Model:
    if path := find(roster, name):
        return load(path, roster, name)
    model = train(roster, name, Recipe(), watch)
    with suppress(SandboxError):  # A full or read-only disk only means training again next time.
        save(model, own_models(), roster, name, Recipe())
    return model


def train(roster: Roster, name: str, recipe: Recipe, watch: Watcher) -> Model:
    file_name(roster, name)
    levels_of(roster)
    objective = figures.paper_objective(roster)
    return Model(objective, train_lattices(roster, objective, recipe, recipe.seed, watch))


def save(model: Model, folder: Path, roster: Roster, name: str, recipe: Recipe) -> Path:
    arrays = {f"level{level}": lattice for level, lattice in model.lattices.items()}
    path = folder / file_name(roster, name)
    save_model(path, name, arrays, {"roster": roster.name, **asdict(recipe)})
    return path


def load(path: Path, roster: Roster, name: str) -> Model:
    arrays, _ = load_model(path, name)
    with within(path):
        try:
            lattices = {level: arrays[f"level{level}"] for level in levels_of(roster)}
            if any(lattice.shape[2:] != (len(roster.units),) for lattice in lattices.values()):
                raise ValueError
        except (KeyError, ValueError):
            raise SandboxError("the model does not fit this roster; train it again with `sandbox train som`") from None
    return Model(figures.paper_objective(roster), lattices)
