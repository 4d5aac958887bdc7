"""A user's own falloffs, objectives and commanders: loading them from a file, and taking them to other processes."""

import inspect
import re
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any

from sandbox.advisers.commanders import COMMANDERS
from sandbox.advisers.counters.models import OBJECTIVES
from sandbox.content.files import within
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.influence import FALLOFFS

REGISTRIES: dict[str, dict[str, Any]] = {"falloff": FALLOFFS, "commander": COMMANDERS, "objective": OBJECTIVES}
_ARGUMENTS = {"falloff": "distances, weapon_range, sight", "commander": "spec, scenario, seed", "objective": "roster"}
Additions = dict[tuple[str, str], Any]
"""(registry, name) -> what was registered."""
_FRAME = re.compile(r'^\s*File "(.+)", line (\d+), in ', re.MULTILINE)
_loaded: set[str] = set()
"""The files that `load_plugin` has run."""


def load_plugin(path: str | Path) -> None:
    """Run a Python file that calls the `register_` functions. It is the user's program, and may do anything."""
    with within(f"plug-in {path}"):
        if Path(path).suffix.lower() != ".py":
            raise SandboxError("a plug-in is a Python file; its name ends with .py")
        _loaded.add(str(path))
        try:
            with redirect_stdout(sys.stderr):
                runpy.run_path(str(path))
        except OSError:
            raise
        except (Exception, SystemExit) as error:
            lines = [f"line {line}: " for file, line in _frames(error) if file == str(path)]
            raise SandboxError("".join(lines[-1:]) + _worded(error)) from None
        for (registry, name), entry in additions().items():
            try:
                inspect.signature(entry).bind(*_ARGUMENTS[registry].split())
            except TypeError:
                raise SandboxError(f"the {registry} '{name}' must take ({_ARGUMENTS[registry]})") from None


def blame(error: BaseException) -> str | None:
    """If a plug-in's code led to this error, here or in a worker, a message that names its file and line."""
    places = [f"plug-in {file}: line {line}: " for file, line in _frames(error) if file in _loaded]
    return places[-1] + _worded(error) if places else None


def _frames(error: BaseException) -> list[tuple[str, str]]:
    """Files and lines, the innermost last. They are read from the text, which is all that a worker sends back."""
    return _FRAME.findall("".join(traceback.format_exception(error)))


def _worded(error: BaseException) -> str:
    return str(error) if isinstance(error, SandboxError) else f"{type(error).__name__}: {error}"


def additions() -> Additions:
    """Everything registered in this process that a new one would lack."""
    return {
        (registry, name): entry
        for registry, entries in REGISTRIES.items()
        for name, entry in entries.items()
        if not isinstance(entry, str) and not getattr(entry, "__module__", "").startswith("sandbox.")
    }


def packed_additions() -> bytes:
    """For this run's own workers. The code of a module that is not installed goes along, since they may lack it."""
    import cloudpickle

    added = additions()
    for entry in added.values():
        module = sys.modules.get(getattr(entry, "__module__", ""))
        if (file := getattr(module, "__file__", None)) and not {"site-packages", "dist-packages"} & {*Path(file).parts}:
            cloudpickle.register_pickle_by_value(module)
    return cloudpickle.dumps(added)


def adopt(packed: bytes) -> None:
    for (registry, name), entry in _unpacked(packed).items():
        REGISTRIES[registry][name] = entry


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Additions:
    """Once for all of a worker's games, so that what is cached for a plug-in stays of use."""
    import cloudpickle

    return cloudpickle.loads(packed)
