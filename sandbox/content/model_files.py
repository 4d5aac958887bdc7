"""Trained models on disk: named arrays in an `.npz` file that says what it is. Nothing is ever unpickled."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_data_path

from sandbox.content.files import MAX_BYTES, read_bytes, save_atomically, within
from sandbox.content.roster import Roster
from sandbox.content.shipped import ASSETS
from sandbox.tactics.errors import SandboxError

FORMAT = 1
SHIPPED_MODELS = ASSETS / "models"
Arrays = dict[str, NDArray[Any]]
_UNUSED_NEW_KEYS = re.compile(
    r", (bonus|min_range|projectile_speed|tags|shield\w*|regeneration)=(\{\}|\(\)|0\.0)(?=[,)])"
)
_LENT_FOLDER = ContextVar[Path | None]("lent_folder", default=None)


def own_models() -> Path:
    """The folder of the models that this user has trained."""
    return _LENT_FOLDER.get() or user_data_path("rts-sandbox") / "models"


@contextmanager
def own_models_in(folder: Path) -> Iterator[None]:
    """For a worker, which plays with the models of whoever sent the job."""
    token = _LENT_FOLDER.set(folder)
    try:
        yield
    finally:
        _LENT_FOLDER.reset(token)


def fingerprint(content: object) -> str:
    """A short hash of anything that JSON can hold, for naming a model after what it was trained on."""
    return hashlib.sha256(json.dumps([FORMAT, content], sort_keys=True).encode()).hexdigest()[:12]


def lasting_description(roster: Roster) -> str:
    """A roster's figures, to fingerprint. Keys newer than format 1 show only when used, so saved models are found."""
    return _UNUSED_NEW_KEYS.sub("", repr((roster.units, roster.damage))).replace("Weapon(", "Attack(")


def save_model(path: Path, kind: str, arrays: Mapping[str, NDArray[Any]], recipe: Mapping[str, Any]) -> None:
    """`kind` says what the model is for, and `recipe` how it was made."""
    about = json.dumps({"format": FORMAT, "kind": kind, "recipe": recipe})
    content = io.BytesIO()
    entries: dict[str, Any] = {**arrays, "about": np.array(about)}
    np.savez_compressed(content, **entries)
    with within(f"cannot save {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    save_atomically(path, content.getvalue())


def load_model(path: Path, kind: str) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and the recipe."""
    with within(path):
        content = io.BytesIO(read_bytes(path))
        try:
            entries = zipfile.ZipFile(content).infolist()
            if sum(entry.file_size for entry in entries) > MAX_BYTES:
                raise ValueError
            # numpy writes only these two. Any other is damage, and each decompressor has an error of its own.
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
                raise ValueError
            content.seek(0)
            arrays = dict(np.load(content, allow_pickle=False))
            about = json.loads(str(arrays.pop("about")))
            version, found, recipe = about["format"], about["kind"], dict(about["recipe"])
            if not all(np.isfinite(array).all() for array in arrays.values()):
                raise ValueError
        except (ValueError, KeyError, TypeError, EOFError, RuntimeError, MemoryError, zipfile.BadZipFile, zlib.error):
            raise SandboxError("the file is damaged, or is not a model; train it again with `sandbox train`") from None
        if version != FORMAT:
            raise SandboxError(f"the model has format {version}, and this release reads {FORMAT}; train it again")
        if found != kind:
            raise SandboxError(f"this is a {found} model, where a {kind} model is needed")
    return arrays, recipe
