"""Model files that commanders' settings name, carried as text to where the files are not."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from sandbox.content.files import read_bytes, save_atomically, within
from sandbox.content.scenario import Scenario
from sandbox.tactics.errors import SandboxError

_SUFFIX = ".npz"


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
    folder, paths = user_cache_path("rts-sandbox") / "carried", {}
    for name, text in models.items():
        try:
            content = base64.b64decode(text)
        except ValueError:
            raise SandboxError(f"its copy of {name} is damaged") from None
        path = folder / (hashlib.sha256(content).hexdigest() + _SUFFIX)
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            save_atomically(path, content)
        paths[name] = str(path)
    return paths


def using(scenario: Scenario, paths: Mapping[str, str]) -> Scenario:
    specs = [
        replace(spec, settings={key: paths.get(str(value), value) for key, value in spec.settings.items()})
        for spec in scenario.commanders
    ]
    return replace(scenario, commanders=tuple(specs))
