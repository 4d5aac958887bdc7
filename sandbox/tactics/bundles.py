"""Handing a named tuple of arrays to a kernel as one pointer.

numba passes a tuple by value, as seven numbers for each array in it. A world has some thirty arrays, so every call
between kernels would copy two hundred numbers, and take long to compile. A bundle is a small table that says where the
arrays are. A kernel reads `bundle.units` just as it would from the tuple.
"""

import struct
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, unbox

Tuple = TypeVar("Tuple", bound=NamedTuple)

_WORDS = 4
"""For each member: a number, or an array's address and up to three sizes."""
_WORD = ir.IntType(64)
_TYPES: dict[Any, "BundleType"] = {}


class BundleType(types.Type):
    def __init__(self, name: str, members: dict[str, types.Type]) -> None:
        self.members = members
        super().__init__(name)

    @property
    def key(self) -> Any:
        return self.name, tuple(self.members.items())


class Bundle:
    def __init__(self, source: Any) -> None:
        # Holding the members keeps their memory alive for as long as the table points to it.
        self.members = [Bundle(each) if isinstance(each, tuple) else each for each in source]
        self.table = np.array([_words(each) for each in self.members], np.int64)
        self.address = _address(self.table)
        if type(source) not in _TYPES:
            members = dict(zip(source._fields, map(_type_of, self.members), strict=True))
            _TYPES[type(source)] = BundleType(type(source).__name__, members)
        self._numba_type_ = _TYPES[type(source)]


def bundled(source: Tuple) -> Tuple:
    """What to give a kernel in place of a tuple of arrays, numbers and such tuples. Python cannot read it.

    The arrays must be C-contiguous, and have the same types in every tuple of one class.
    """
    return source if numba.config.DISABLE_JIT else cast(Tuple, Bundle(source))  # type: ignore[attr-defined]


def _type_of(member: Any) -> types.Type:
    kind = numba.typeof(member)
    # Otherwise the code would be compiled again for an array that only differs in being read-only.
    return kind.copy(readonly=False, layout="C") if isinstance(kind, types.Array) else kind


def _address(array: Any) -> int:
    return int(array.ctypes.data)


def _words(member: Any) -> tuple[int, ...]:
    if isinstance(member, np.ndarray):
        assert member.flags.c_contiguous
        return (_address(member), *member.shape, 0, 0)[:_WORDS]
    if isinstance(member, Bundle):
        return member.address, 0, 0, 0
    return struct.unpack("q", struct.pack("d", member))[0] if isinstance(member, float) else member, 0, 0, 0


@register_model(BundleType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, bundle: BundleType) -> None:
        super().__init__(manager, bundle, _WORD.as_pointer())


@infer_getattr
class _Members(AttributeTemplate):
    key = BundleType

    def generic_resolve(self, bundle: BundleType, name: str) -> types.Type | None:  # type: ignore[override]
        return bundle.members.get(name)


@unbox(BundleType)
def _unbox(bundle: BundleType, value: Any, unboxing: Any) -> NativeValue:
    address = unboxing.pyapi.object_getattr_string(value, "address")
    number = unboxing.pyapi.long_as_longlong(address)
    unboxing.pyapi.decref(address)
    return NativeValue(unboxing.builder.inttoptr(number, _WORD.as_pointer()))


@lower_getattr_generic(BundleType)
def _read_member(context: Any, builder: Any, bundle: BundleType, table: Any, name: str) -> Any:
    first, member = _WORDS * list(bundle.members).index(name), bundle.members[name]

    def word(number: int) -> Any:
        loaded = builder.load(builder.gep(table, [_WORD(first + number)]))
        # The table never changes, which lets the compiler read it once before a loop.
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    if isinstance(member, BundleType):
        return builder.inttoptr(word(0), _WORD.as_pointer())
    if not isinstance(member, types.Array):
        return builder.bitcast(word(0), context.get_value_type(member))
    array = context.make_array(member)(context, builder)
    shape = [word(1 + axis) for axis in range(member.ndim)]
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(member.dtype)))]
    for size in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.inttoptr(word(0), array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()
