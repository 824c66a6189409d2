"""Typed reads through a plain address.

Every bot has one signature, whatever it needs to be given, so its settings travel as an address.
The `Bot` that owns the memory must outlive the call.
"""

from collections.abc import Callable

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Context
from numba.core.typing import Signature
from numba.extending import _Intrinsic as Intrinsic
from numba.extending import intrinsic, overload

from ohio_lab.compiler.jit import INLINED, Typed, Values, compiled_type


def record_reader(dtype: np.dtype) -> Intrinsic:
    """Return a compiled function from an address to the record of `dtype` that lies there."""
    record = compiled_type(dtype)

    @intrinsic
    def record_at(_: object, address: types.Type) -> Typed:
        def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.int64), emit

    return record_at


@intrinsic
def record_like(_: object, example: types.Type, address: types.Type, place: types.Type) -> Typed:
    """Return one of the array of records at an address, whose type is that of `example`."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        return builder.gep(builder.inttoptr(args[1], args[0].type), [args[2]])

    return example(example, types.int64, types.int64), emit


def packed(*numbers: float) -> np.ndarray:
    """Lay numbers out for `tuple_reader`: floats as float64, and the rest as int64."""
    kinds = ",".join("f8" if isinstance(number, float) else "i8" for number in numbers)
    return np.array([numbers], kinds + ",") if numbers else np.zeros(1)


def tuple_reader(*kinds: type) -> Intrinsic:
    """Return a compiled function from an address to the `packed` numbers there."""
    numbers = compiled_type(kinds)

    @intrinsic
    def tuple_at(_: object, address: types.Type) -> Typed:
        def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
            pointer = context.get_value_type(numbers).as_pointer()
            return builder.load(builder.inttoptr(args[0], pointer))

        return numbers(types.int64), emit

    return tuple_at


@intrinsic
def copy_record(_: object, target: types.Type, source: types.Type) -> Typed | None:
    """Overwrite one record with another of the same type."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


def copy_array(target: np.ndarray, source: np.ndarray) -> None:
    """As `copy_record`, for two fields of records. A loop would copy a byte at a time."""
    target[:] = source


@intrinsic
def _copy_array(_: object, target: types.Type, source: types.Type) -> Typed | None:
    def emit(
        context: Context, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        ends = [context.make_array(target)(context, builder, array).data for array in args]
        cgutils.raw_memcpy(builder, *ends, cgutils.intp_t(target.nitems), target.size)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


overload(copy_array, strict=False, jit_options=INLINED)(
    lambda target, source: lambda target, source: _copy_array(target, source)
)


def _emit_on_stack(
    context: Context, builder: ir.IRBuilder, signature: Signature, _: object
) -> ir.Value:
    # numba's `alloca_once` stores a zero for every byte, over which LLVM can take half a minute.
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_data_type(signature.return_type))
    slot.align = 64
    cgutils.memset(builder, slot, cgutils.intp_t(signature.return_type.size), 0)
    return slot


def record_maker(dtype: np.dtype) -> Intrinsic:
    """Return a compiled function that makes a zeroed record, which ends with its caller."""
    return intrinsic(lambda _: (compiled_type(dtype)(), _emit_on_stack))


def record_maker_for(dtype_for: Callable[[type], np.dtype]) -> Intrinsic:
    """As `record_maker`, where the dtype depends on the class of the struct that is passed."""
    return intrinsic(
        lambda _, struct: (compiled_type(dtype_for(struct.python_class))(struct), _emit_on_stack)
    )


@intrinsic
def item_at(_: object, items: types.Type, place: types.Type) -> Typed:
    """Index a tuple through memory. numba would jump, where no processor could predict it."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        slot = cgutils.alloca_once_value(builder, args[0])
        return builder.load(builder.gep(slot, [cgutils.int32_t(0), args[1]]))

    return items.dtype(items, types.int64), emit
