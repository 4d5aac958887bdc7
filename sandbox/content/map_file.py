"""Opening a map of any supported format, and saving one in ours."""

from dataclasses import replace
from pathlib import Path

from sandbox.content import shipped
from sandbox.content.files import read_bytes, read_text, save_atomically, within
from sandbox.content.formats import arrays, glest, movingai, picture, text
from sandbox.content.terrain import Terrain
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError

TILED_SUFFIXES = (".tmx", ".tmj", ".json")
MAP_SUFFIXES = (".txt", ".map", ".gbm", ".mgm", ".png", ".npy", *TILED_SUFFIXES)


def load_map(name: str | Path, blocked: str = "") -> Terrain:
    """The terrain of a shipped map or a map file. `blocked` says which cells of a Tiled map are walls."""
    path, blocked = shipped.resolve(name, "map"), check.text("blocked", blocked)
    with within(path):
        return replace(_read(path, blocked), source=path)


def _read(path: Path, blocked: str) -> Terrain:
    suffix = path.suffix.lower()
    if suffix in TILED_SUFFIXES:
        from sandbox.content.formats import tiled  # its models take a while to build, and most runs need none

        return tiled.read(path, blocked)
    if blocked:
        raise SandboxError("a blocked rule is for Tiled maps only; leave it out")
    if suffix in (".gbm", ".mgm"):
        return glest.parse(read_bytes(path))
    if suffix == ".png":
        return picture.parse(read_bytes(path))
    if suffix == ".npy":
        return arrays.read(path)
    if suffix == ".map":
        return movingai.parse(read_text(path))
    if suffix in (".txt", ""):
        return text.parse(read_text(path))
    raise SandboxError(f"'{suffix}' is not a map format; these are: {' '.join(MAP_SUFFIXES)}")


def save_map(terrain: Terrain, path: Path) -> None:
    """Write our text format. The suffix must say so, which also keeps imported originals safe."""
    if path.suffix.lower() != ".txt":
        raise SandboxError(f"cannot save {path}: maps are saved as text; end the name with .txt")
    save_atomically(path, text.to_text(terrain))
