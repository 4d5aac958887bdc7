"""Eight float32 numbers that a kernel works on at once.

The compiler vectorises only long loops, and a unit has a few neighbours in each of a few rows. So those loops are
written with lanes: `load` gives eight numbers, operators work on all of them, and a plain number stands for eight of
itself. Each lane is rounded as a lone float32 would be, so every processor gives the same bits.

Each function comes after the code that stands for it in a kernel. Its own body is what runs with numba switched off.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from sandbox.tactics.compiling import inner

LANES = 8
Lanes = Any
"""Eight numbers, or eight truths from a comparison."""
Function = TypeVar("Function", bound=Callable[..., Any])


class _Numbers(types.Type):
    vector = ir.VectorType(ir.FloatType(), LANES)


class _Truths(types.Type):
    vector = ir.VectorType(ir.IntType(1), LANES)


@register_model(_Numbers)
@register_model(_Truths)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Numbers | _Truths) -> None:
        super().__init__(manager, lanes, lanes.vector)


_NUMBERS, _TRUTHS = _Numbers("lanes"), _Truths("lane_truths")
_PAIRS = (_Numbers, _Numbers), (_Numbers, types.Number), (types.Number, _Numbers)
_PLACE = types.Array, types.BaseTuple


def _order(lanes: Any) -> ir.Constant:
    return ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(lanes))


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.Constant(ir.VectorType(number.type, LANES), None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _order([0] * LANES))


def _as_lanes(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    plain = isinstance(kind, types.Number)
    return _repeated(builder, context.cast(builder, value, kind, types.float32)) if plain else value


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    array, places = context.make_array(kinds[0])(context, builder, values[0]), cgutils.unpack_tuple(builder, values[1])
    index = [context.cast(builder, *each, types.intp) for each in zip(places, kinds[1], strict=True)]
    start = cgutils.get_item_pointer(context, builder, kinds[0], array, index, boundscheck=context.enable_boundscheck)
    return builder.bitcast(start, ir.VectorType(context.get_data_type(kinds[0].dtype), LANES).as_pointer())


def _compiled_as(emit: Callable[..., Any], result: Any, *forms: tuple[Any, ...]) -> Callable[[Function], Function]:
    """`emit` writes the code for arguments of the classes in any of `forms`. It gets an array and an index as the
    address of the eight numbers there."""

    def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if isinstance(called.args[0], types.Array):
            given = [_address(context, builder, called.args, values), *values[2:]]
        else:
            given = [_as_lanes(context, builder, *each) for each in zip(called.args, values, strict=True)]
        return emit(builder, *given) or context.get_dummy_value()

    def register(function: Function) -> Function:
        class Typing(AbstractTemplate):
            key = function

            def generic(self, kinds: Any, named: Any) -> Any:
                fits = any(len(form) == len(kinds) and all(map(isinstance, kinds, form)) for form in forms)
                return signature(result, *kinds) if fits else None

        infer_global(function, types.Function(Typing))
        for form in forms:
            lower_builtin(function, *form)(lower)
        return function

    return register


def _compare(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.fcmp_ordered(sign, one, other)


for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _compiled_as(getattr(ir.IRBuilder, _emit), _NUMBERS, *_PAIRS)(getattr(operator, _name))
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _compiled_as(partial(_compare, _sign), _TRUTHS, *_PAIRS)(getattr(operator, _name))
for _name in ("and_", "or_"):
    _compiled_as(getattr(ir.IRBuilder, _name), _TRUTHS, (_Truths, _Truths))(getattr(operator, _name))


@_compiled_as(lambda builder, numbers: numbers, _NUMBERS, (types.Number,))
def all_of(number: float) -> Lanes:
    return np.full(LANES, number, np.float32)


def _load(builder: Any, address: Any) -> Any:
    numbers = builder.load(address, align=1)
    return numbers if numbers.type == _Numbers.vector else builder.sitofp(numbers, _Numbers.vector)


@_compiled_as(_load, _NUMBERS, _PLACE)
def load(array: NDArray[Any], index: tuple[int, ...]) -> Lanes:
    """From `index` on along the last axis, which must have that many left. Of float32, signed integers or truths."""
    return np.array(array[index[:-1]][index[-1] : index[-1] + LANES], np.float32)


def _add_to(builder: Any, address: Any, numbers: Any) -> None:
    builder.store(builder.fadd(builder.load(address, align=1), numbers), address, align=1)


@_compiled_as(_add_to, types.none, (*_PLACE, _Numbers))
def add_to(array: NDArray[np.float32], index: tuple[int, ...], numbers: Lanes) -> None:
    array[index[:-1]][index[-1] : index[-1] + LANES] += numbers


@_compiled_as(ir.IRBuilder.select, _NUMBERS, *((_Truths, *pair) for pair in (*_PAIRS, (types.Number, types.Number))))
def pick(truths: Lanes, if_true: Lanes, if_false: Lanes) -> Lanes:
    return np.array(np.where(truths, if_true, if_false), np.float32)


def _root(builder: Any, numbers: Any) -> Any:
    kind = ir.FunctionType(numbers.type, [numbers.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32"), [numbers])


@_compiled_as(_root, _NUMBERS, (_Numbers,))
def root(numbers: Lanes) -> Lanes:
    return np.sqrt(numbers)


def _first(builder: Any, count: Any) -> Any:
    return builder.fcmp_ordered("<", ir.Constant(_Numbers.vector, list(map(float, range(LANES)))), count)


@_compiled_as(_first, _TRUTHS, (types.Number,))
def first_lanes(count: int) -> Lanes:
    """True in so many lanes, for the end of a loop that does not fill them all."""
    return np.arange(LANES) < count


def _total(builder: Any, numbers: Any) -> Any:
    for apart in (4, 2, 1):
        swapped = builder.shuffle_vector(numbers, numbers, _order(lane ^ apart for lane in range(LANES)))
        numbers = builder.fadd(numbers, swapped)
    return builder.fpext(builder.extract_element(numbers, ir.IntType(32)(0)), ir.DoubleType())


@_compiled_as(_total, types.float64, (_Numbers,))
def total(numbers: Lanes) -> float:
    return float(numbers.reshape(2, 2, 2).sum(axis=0).sum(axis=0).sum())


def _bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(LANES)), ir.IntType(64))


@_compiled_as(_bits, types.int64, (_Truths,))
def bits(truths: Lanes) -> int:
    """A bit for each lane, the first lowest."""
    return int(np.packbits(truths, bitorder="little")[0])


_TRUE_FIRST = bytes(
    lane for mask in range(1 << LANES) for lane in sorted(range(LANES), key=lambda lane: ~mask >> lane & 1)
)
"""For each value of `bits`: the numbers of the lanes, with the true ones first."""


def _list_true(builder: Any, address: Any, truths: Any, first: Any) -> Any:
    mask, wide, narrow = _bits(builder, truths), address.type.pointee, ir.VectorType(ir.IntType(8), LANES)
    name = builder.module.get_unique_name("true_first")
    table = cgutils.global_constant(builder, name, cgutils.make_bytearray(_TRUE_FIRST))
    lanes = builder.load(builder.gep(builder.bitcast(table, narrow.as_pointer()), [mask]), align=1)
    builder.store(builder.add(builder.zext(lanes, wide), _repeated(builder, first)), address, align=1)
    return builder.ctpop(mask)


@_compiled_as(_list_true, types.int64, (*_PLACE, _Truths, types.Integer))
def list_true(array: NDArray[np.uint64], index: tuple[int], truths: Lanes, first: int) -> int:
    """Write `first` plus the number of each true lane from `index` on, and say how many. It needs room for eight."""
    lanes = np.flatnonzero(truths)
    array[index[0] : index[0] + len(lanes)] = first + lanes
    return len(lanes)


@inner
def in_lanes(start: int, end: int) -> range:
    """Where to load from. An empty span is loaded once too, since skipping it would be a mispredicted branch."""
    return range(start, max(end, start + 1), LANES)
