"""The `kernel` decorator, which compiles a function with numba and keeps the result in the user's cache folder."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

whole = cast(Callable[[Any], int], np.int64)
real = cast(Callable[[Any], float], np.float64)
"""Widen a number inside a kernel. A function called with numbers of one width is compiled only once."""

_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(rb"^from (sandbox[\w.]+) import", re.MULTILINE)


@cache
def _fingerprint(path: Path) -> str:
    """A hash of a source file and all of ours that it imports: numba alone misses edits to a kernel's callees."""
    source = path.read_bytes()
    digest = hashlib.sha256(source)
    for module in _OWN_IMPORT.findall(source):
        imported = _ROOT.joinpath(*module.decode().split(".")).with_suffix(".py")
        if imported.exists():
            digest.update(_fingerprint(imported).encode())
    return digest.hexdigest()[:16]


def _compile(function: Function, **options: Any) -> Function:
    folder = user_cache_path("rts-sandbox") / "kernels" / _fingerprint(Path(function.__code__.co_filename))
    # numba reads this setting while decorating, so the host program's own kernels are not affected.
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return cast(Function, numba.njit(nogil=True, error_model="numpy", **options)(function))
    finally:
        config.CACHE_DIR = previous


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    return _compile(function, cache=True, no_cfunc_wrapper=True)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Leaving out the Python wrapper and reference counting makes it quicker both to compile and to call.
    """
    return _compile(function, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
