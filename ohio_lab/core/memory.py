"""Typed reads through a plain address.

Every bot has one signature, whatever it needs to be given, so its settings travel as an address.
The `Bot` that owns the memory must outlive the call.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ohio_lab.core.jit import record_type


def record_reader(dtype: Any) -> Any:
    """Return a compiled function from an address to the record of `dtype` that lies there."""
    record = record_type(dtype)

    @intrinsic
    def record_at(_: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.int64), emit

    return record_at


def tuple_reader(item_types: tuple[Any, ...]) -> Any:
    """Return a compiled function from an address to the tuple of 8-byte numbers there."""
    numbers = types.Tuple(item_types)

    @intrinsic
    def tuple_at(_: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            pointer = context.get_value_type(numbers).as_pointer()
            return builder.load(builder.inttoptr(args[0], pointer))

        return numbers(types.int64), emit

    return tuple_at


@intrinsic
def copy_record(_: Any, target: Any, source: Any) -> Any:
    """Overwrite one record with another of the same type."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


def record_maker(dtype: Any) -> Any:
    """Return a compiled function that makes a zeroed record, which ends with its caller."""
    record = record_type(dtype)

    @intrinsic
    def on_stack(_: Any) -> Any:
        def emit(context: Any, builder: Any, *_: Any) -> Any:
            slot = cgutils.alloca_once(builder, context.get_data_type(record))
            slot.align = 64
            cgutils.memset(builder, slot, cgutils.intp_t(record.size), 0)
            return slot

        return record(), emit

    return on_stack


@intrinsic
def item_at(_: Any, items: Any, place: Any) -> Any:
    """Index a tuple through memory. numba would jump, where no processor could predict it."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        slot = cgutils.alloca_once_value(builder, args[0])
        return builder.load(builder.gep(slot, [cgutils.int32_t(0), args[1]]))

    return items.dtype(items, types.int64), emit
