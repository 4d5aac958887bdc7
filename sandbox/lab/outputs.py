"""Keeping a command's output from taking the place of something that matters."""

from collections.abc import Iterable
from pathlib import Path

from sandbox.content.scenario import Scenario
from sandbox.lab.sweep_plan import is_sweep, plan_path
from sandbox.tactics.errors import SandboxError

_INPUT_ENDINGS = (".toml", ".txt", ".map", ".gbm", ".mgm", ".tmx", ".tmj", ".tsx", ".png", ".npy", ".npz", ".py")


def sources_of(scenario: Scenario) -> list[Path]:
    return [path for path in (scenario.source, scenario.terrain.source, scenario.roster.source) if path]


def check_outputs(inputs: Iterable[Path], *outputs: Path | None) -> None:
    """Refuse, before any game is played, files that cannot be written or that something else needs."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise SandboxError(f"{path} is one of this run's own files; choose another name")
        if path.suffix.casefold() in _INPUT_ENDINGS and path.exists():
            raise SandboxError(f"{path} may be a scenario, roster, map, model or program; choose another name")
        if not path.parent.is_dir():
            raise SandboxError(f"cannot save {path}: there is no folder {path.parent}")
        if path.is_dir():
            raise SandboxError(f"cannot save {path}: it is a folder")
        if path.exists() and is_sweep(path) and plan_path(path).exists():
            raise SandboxError(f"{path} holds the results of a sweep; choose another name")
        taken.add(path.resolve())
