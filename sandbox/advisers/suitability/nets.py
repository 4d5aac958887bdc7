"""A suitability net: rating cells with one, and finding, loading and saving its file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from sandbox.advisers.suitability.group_inputs import GROUPS
from sandbox.advisers.suitability.inputs import INPUTS, Table
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.files import within
from sandbox.content.model_files import (
    SHIPPED_MODELS,
    fingerprint,
    lasting_description,
    load_model,
    own_models,
    save_model,
)
from sandbox.content.scenario import Rules, Scenario
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.network import Network
from sandbox.world.rules import RULES_VERSION

_KIND = "suitability"
LABELS = {name: inputs.groups for name, inputs in INPUTS.items()} | {"group": tuple(GROUPS.items())}
"""For each kind of net, what its columns mean: a label, and how many columns have it."""


def input_count(inputs: str) -> int:
    return sum(size for _, size in LABELS[inputs])


@dataclass(frozen=True)
class Ratings:
    """A net's answers for some cells, and what it was told."""

    table: Table
    odds: Floats
    """[cell, choice of facing]: the log-odds that a fight there ends in a kill rather than a death."""

    @property
    def choices(self) -> Integers:
        return self.odds.argmax(axis=1)

    @property
    def facings(self) -> Integers:
        """Each cell's best facing."""
        return self.table.facings[np.arange(len(self.odds)), self.choices]

    @property
    def suitability(self) -> Floats:
        """From 0 to 1, with the best facing."""
        return scipy.special.expit(self.odds.max(axis=1))


@dataclass(frozen=True, eq=False)
class Net:
    inputs: str
    """A key of `LABELS`."""
    network: Network
    bounds: Floats
    """[(least, most), input]: what it met in training. Inputs are held to this, as beyond it it would only guess."""
    recipe: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained, and how it scored."""
    steepness: float = 1.0
    """Of a `group` net: the log-odds of holding, for each whole army by which it expects the defenders to lead."""

    @property
    def stale(self) -> bool:
        """Whether it learned from fights under older rules. It still answers."""
        return self.recipe.get("rules_version") != RULES_VERSION

    def rate(self, situation: Situation, cells: Integers, kind: int) -> Ratings:
        """For one unit. A `group` net is asked through `group_maps`."""
        table = INPUTS[self.inputs].measure(situation, cells, kind)
        fixed = np.broadcast_to(table.fixed[:, None], (*table.facings.shape, table.fixed.shape[1]))
        rows = np.concatenate([fixed, table.turning], axis=2).clip(*self.bounds)
        return Ratings(table, self.network(rows.reshape(-1, rows.shape[2])).reshape(table.facings.shape))

    def save(self, path: str | Path) -> None:
        arrays = self.network.arrays() | {"bounds": self.bounds, "steepness": np.array(self.steepness)}
        save_model(Path(path), _KIND, arrays, {**self.recipe, "inputs": self.inputs})

    def __deepcopy__(self, memo: object) -> "Net":
        """A net never changes, so the copies of a game share it."""
        return self


def usable_inputs(rules: Rules) -> tuple[str, ...]:
    """The nets for one unit that suit a game, with the default first."""
    return ("paper", "sight") if rules.line_of_sight else ("battle",)


def best_inputs(rules: Rules) -> str:
    return usable_inputs(rules)[-1]


def load_net(path: str | Path, inputs: str | None = None) -> Net:
    """Read a net's file. If `inputs` is given, the net must take those."""
    arrays, recipe = load_model(Path(path), _KIND)
    with within(path):
        found = str(recipe.get("inputs"))
        if inputs and found != inputs:
            raise SandboxError(f"this net takes the '{found}' inputs, where '{inputs}' are needed; train it with those")
        try:
            network, bounds = Network.from_arrays(arrays), arrays["bounds"]
            steepness = float(arrays.get("steepness", 1.0))
            if bounds.shape != (2, input_count(found)) or network(bounds).shape != (2,) or steepness <= 0:
                raise ValueError
        except (KeyError, ValueError, IndexError, TypeError):
            raise SandboxError("its layers do not fit its inputs; run `sandbox train suitability` again") from None
    return Net(found, network, bounds, recipe, steepness)


@cache
def shipped_net(inputs: str) -> Net:
    return load_net(SHIPPED_MODELS / f"{_KIND}-{inputs}.npz", inputs)


def own_net_path(scenario: Scenario, inputs: str) -> Path:
    """Where a user's training on this map is kept. An edited map or roster has another name, so no net goes stale."""
    terrain = scenario.terrain
    ground = hashlib.sha256(terrain.tiles.tobytes())
    for grid in (terrain.speed, terrain.elevation, terrain.cover) if scenario.rules.terrain_effects else ():
        ground.update(grid.tobytes())
    content = [ground.hexdigest(), terrain.tiles.shape, lasting_description(scenario.roster)]
    return own_models() / f"{_KIND}-{inputs}-{fingerprint([*content, repr(scenario.flags)])}.npz"
