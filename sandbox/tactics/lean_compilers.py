"""numba's compiler, less the work that our functions do not need."""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.functions import BaseFunction

_NEEDLESS_PASSES = {
    "inline_closure_likes",  # For closures and comprehensions.
    "nopython_rewrites",  # For arithmetic on whole arrays.
    "ir_legalization",  # Marks where each variable may be freed.
}


_signatures: dict[Any, Any] = {}
_find_signature = BaseFunction.get_call_type


def _known_signature(function: Any, context: Any, kinds: Any, named: Any) -> Any:
    if named:
        return _find_signature(function, context, kinds, named)
    if (key := (function, tuple(kinds))) not in _signatures:
        _signatures[key] = _find_signature(function, context, kinds, named)
    return _signatures[key]


class _Closed(JITCodeLibrary):
    """Code that keeps the functions linked into it to itself, so that they can be inlined or lose their arguments."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                # An internal one would keep its name, and the loader would hand it to a later kernel that has the same
                # function with all its arguments.
                function.linkage = Linkage.private
        super()._optimize_final_module()


class StepCompiler(Compiler):
    """For functions that allocate nothing."""

    library_class: type[JITCodeLibrary] = _Closed

    def compile_extra(self, func: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        # For every + and [] numba tries all its templates afresh, which is a quarter of its time. It holds a lock
        # while it compiles, so nobody else's code meets this change.
        before, BaseFunction.get_call_type = BaseFunction.get_call_type, _known_signature  # type: ignore[assignment]
        try:
            return super().compile_extra(func)
        finally:
            BaseFunction.get_call_type = before  # type: ignore[method-assign]

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class _ForLinking(JITCodeLibrary):
    """Code that is neither optimised nor made into machine code, since each kernel that links it does both."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class InnerCompiler(StepCompiler):
    """For functions that Python never calls."""

    library_class = _ForLinking

    def compile_extra(self, func: Any) -> Any:
        state = self.state
        state.flags.no_compile = True
        result = super().compile_extra(func)
        # numba wants a built-in function as the way in from Python. This one raises a KeyError with these words.
        refuse = ("{Only kernels can call " + func.__name__ + "}").format
        state.targetctx.insert_user_function(refuse, result.fndesc, [result.library])
        return result._replace(entry_point=refuse)
