"""The decorators that compile a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic, overload

from sandbox.tactics.kernel_cache import KernelCache
from sandbox.tactics.lean_compilers import InnerCompiler, StepCompiler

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
    compiled = _compile(function, no_cpython_wrapper=True, _nrt=False, pipeline_class=InnerCompiler)
    if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        # Otherwise it would be compiled again for each constant that is passed to it.
        template = compiled.get_call_template
        compiled.get_call_template = lambda kinds, named: template(tuple(map(numba.types.unliteral, kinds)), named)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a function that allocates nothing, and that both Python and `call_at` may call. Its code is kept.

    A kernel that calls a step by its address does not contain it, so the two can be compiled side by side.
    """
    compiled = _compile(function, _nrt=False, pipeline_class=StepCompiler)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def is_compiled(function: Any) -> bool:
    """Whether calling a kernel or a step would not have to wait for the compiler."""
    return bool(numba.config.DISABLE_JIT or function.overloads or function._cache.filled)  # type: ignore[attr-defined]


def address_of(function: Any, *arguments: Any) -> Any:
    """Where a step's code for such arguments is, after compiling or loading it. With numba off, the step itself."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    signature = tuple(map(numba.typeof, arguments))
    function.compile(signature)
    compiled = function.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def call_at(address: Any, arguments: tuple[Any, ...]) -> None:
    """In a kernel: call a step that returns nothing."""
    address(*arguments)


@overload(call_at, jit_options={"_nrt": False})  # type: ignore[typeddict-unknown-key]
def _compiled_call_at(address, arguments):  # type: ignore[no-untyped-def]
    return lambda address, arguments: _jump(address, arguments)


@intrinsic
def _jump(typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        callee = builder.inttoptr(values[0], convention.get_function_type(numba.none, kinds).as_pointer())
        status, _ = convention.call_function(builder, callee, numba.none, kinds, unpack_tuple(builder, values[1]))
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return numba.none(address, arguments), generate
