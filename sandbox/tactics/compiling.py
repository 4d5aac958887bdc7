"""The decorators that compile a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from sandbox.tactics.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# A function is compiled once for each set of argument types, so kernels widen a record's narrow numbers with these.
as_int64 = cast(Callable[[Any], int], np.int64)
as_float64 = cast(Callable[[Any], float], np.float64)


def _compile(function: Function, **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return numba.njit(**options)(function)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and its code is kept for the next launch."""
    compiled = _compile(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Leaving out the Python wrapper and reference counting makes it quicker both to compile and to call.
    """
    return cast(Function, _compile(function, no_cpython_wrapper=True, _nrt=False))
