"""Where the shipped assets and maps are, in a checkout or in an installed wheel."""

import os
from pathlib import Path
from typing import Literal

from sandbox.content.files import BACKSLASH_HINT
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError, unknown

Kind = Literal["scenario", "map", "roster"]

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
ASSETS = _ROOT / "assets"
MAPS = _ROOT / "maps"

_PLACES = {"scenario": (MAPS / "scenarios", "*.toml"), "map": (MAPS, "*.txt"), "roster": (ASSETS / "rosters", "*.toml")}


def paths(kind: Kind) -> dict[str, Path]:
    """The shipped files of one kind, by name."""
    folder, pattern = _PLACES[kind]
    return {path.stem: path for path in sorted(folder.glob(pattern))}


def names(kind: Kind) -> list[str]:
    return list(paths(kind))


def is_shipped(path: Path) -> bool:
    return any(path.resolve().is_relative_to(folder) for folder in (ASSETS, MAPS))


def resolve(name: str | Path, *kinds: Kind, beside: Path = Path()) -> Path:
    """The file that a path or a shipped name means. A relative path starts at `beside`, and wins over a name."""
    check.path(kinds[0] if kinds else "path", name)
    name = os.fspath(name)
    # A file that was written on Windows may part its folders with backslashes.
    for path in (beside / name, beside / name.replace("\\", "/")):
        if os.path.isfile(path):
            return path.resolve()
    if set(name) & set("\b\t\n\f\r"):
        raise SandboxError(f"{name!r}: no such file; {BACKSLASH_HINT}")
    known = {key: file for kind in reversed(kinds) for key, file in paths(kind).items()}
    if name.casefold() in known:
        return known[name.casefold()]
    if os.path.isdir(path) and name:
        raise SandboxError(f"{path} is a folder; name a file in it")
    if not kinds or Path(name).suffix or len(Path(name).parts) > 1:
        raise SandboxError(f"{path}: no such file; check its name and folder")
    raise unknown(" or ".join(kinds), name, known)
