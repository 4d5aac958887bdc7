"""Carrying models to where their files are not: those that commanders' settings name, and those the user trained."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sandbox.content.files import read_bytes, save_atomically, within
from sandbox.content.model_files import own_models
from sandbox.content.scenario import Scenario
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.kernel_cache import cache_folder

_SUFFIX = ".npz"
Files = tuple[tuple[str, bytes], ...]
"""Each file's name and content."""


def packed(scenario: Scenario, values: Iterable[str]) -> dict[str, str]:
    """The models that the scenario's commanders or any of `values` name, by that name."""
    named = [*values, *(str(value) for spec in scenario.commanders for value in spec.settings.values())]
    models = {}
    for name in [name for name in named if name.lower().endswith(_SUFFIX)]:
        with within(path := (scenario.source.parent if scenario.source else Path()) / name):
            models[name] = base64.b64encode(read_bytes(path)).decode()
    return models


def unpacked(models: Mapping[str, str]) -> dict[str, str]:
    """The path on this machine of a file for each name."""
    paths = {}
    for name, text in models.items():
        try:
            content = base64.b64decode(text)
        except ValueError:
            raise SandboxError(f"its copy of {name} is damaged") from None
        paths[name] = str(_cached(hashlib.sha256(content).hexdigest() + _SUFFIX, content))
    return paths


def packed_own() -> Files:
    """Every model that this user has trained. A game chooses them over the shipped ones."""
    return tuple((path.name, read_bytes(path)) for path in sorted(own_models().glob(f"*{_SUFFIX}")))


@lru_cache(maxsize=4)
def unpacked_own(files: Files) -> Path:
    """A folder on this machine that holds just these."""
    name = hashlib.sha256(repr(files).encode()).hexdigest()
    for file, content in files:
        _cached(f"{name}/{file}", content)
    return _folder() / name


def _folder() -> Path:
    return cache_folder().with_name("carried")


def _cached(name: str, content: bytes) -> Path:
    if not (path := _folder() / name).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        save_atomically(path, content)
    return path


def using(scenario: Scenario, paths: Mapping[str, str]) -> Scenario:
    specs = [
        replace(spec, settings={key: paths.get(str(value), value) for key, value in spec.settings.items()})
        for spec in scenario.commanders
    ]
    return replace(scenario, commanders=tuple(specs))
