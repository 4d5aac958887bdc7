"""Where compiled kernels are kept between launches. Trouble with the cache only ever costs a compilation."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

MAX_UNUSED_DAYS = 30
_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(rb"^from (sandbox[\w.]+) import", re.MULTILINE)


def cache_folder() -> Path:
    """`RTS_SANDBOX_CACHE` names another folder than the system's usual one."""
    return Path(os.environ.get("RTS_SANDBOX_CACHE") or user_cache_path("rts-sandbox")) / "kernels"


@cache
def _fingerprint(path: Path) -> str:
    """A hash of a source file and all of ours that it imports: numba alone misses edits to a kernel's callees."""
    source = path.read_bytes()
    digest = hashlib.sha256(source + os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    for module in _OWN_IMPORT.findall(source):
        imported = _ROOT.joinpath(*module.decode().split(".")).with_suffix(".py")
        if imported.exists():
            digest.update(_fingerprint(imported).encode())
    return digest.hexdigest()[:16]


def clear_unused(folder: Path) -> None:
    """Delete what earlier versions of the code left behind. A kernel's folder is touched whenever it is used."""
    for each in folder.iterdir():
        if time.time() - each.stat().st_mtime > MAX_UNUSED_DAYS * 24 * 3600:
            shutil.rmtree(each, ignore_errors=True)


class _Locator(caching._CacheLocator):
    """Finds a kernel by its source's content alone, so every copy of one version shares the compiled code."""

    def __init__(self, function: Any, file: str) -> None:
        self._py_file, self._line = file, function.__code__.co_firstlineno
        self._folder = cache_folder() / _fingerprint(Path(file))

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Implementation(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)  # type: ignore[assignment]


class KernelCache(caching.FunctionCache):
    _impl_class = _Implementation  # type: ignore[assignment]

    @property
    def filled(self) -> bool:
        """Whether any code has been kept for this function and this version of numba."""
        try:
            return bool(self._cache_file._load_index())
        except Exception:  # As in `load_overload`.
            return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            os.utime(self.cache_path)
        try:
            # numba's own method first imports its whole compiler. Loading needs only the runtime.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # A damaged file can raise nearly anything. Forget it, and numba compiles again.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, caching.pickle.UnpicklingError):
            super().save_overload(sig, data)
            clear_unused(Path(self.cache_path).parent)
