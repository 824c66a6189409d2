"""Operations on whole numbers that are one processor instruction each when compiled."""

from collections.abc import Callable

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Context
from numba.extending import intrinsic, overload

from ohio_lab.compiler.jit import (
    INLINED,
    Typed,
    Values,
    compiling_for_gpu,
    processor_has,
)


def count(cards: int) -> int:
    """Return how many cards a set holds."""
    return int(cards).bit_count()


def first_bit(bits: int) -> int:
    """Return the place of the lowest set bit, or 64 if there is none."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


def last_bit(bits: int) -> int:
    """Return the place of the highest set bit, or -1 if there is none."""
    return int(bits).bit_length() - 1


def _compile_as(function: Callable[[int], int], emit: Callable[..., ir.Value]) -> None:
    @intrinsic
    def instruction(_: object, bits: types.Type) -> Typed:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    def body(bits: int) -> int:
        return instruction(bits)

    overload(function, strict=False, jit_options=INLINED)(lambda bits: body)


_ZERO_IS_POISON = ir.IntType(1)(0)
_compile_as(count, lambda builder, bits: builder.ctpop(bits))
_compile_as(first_bit, lambda builder, bits: builder.cttz(bits, _ZERO_IS_POISON))
_compile_as(
    last_bit,
    lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, _ZERO_IS_POISON)),
)


def nth_bit(bits: int, n: int) -> int:
    """Return the place of the set bit that has `n` set bits below it."""
    for _ in range(n):
        bits &= bits - 1
    return first_bit(bits)


@intrinsic
def _deposit(_: object, source: types.Type, mask: types.Type) -> Typed:
    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
        pdep = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, args)

    return types.int64(types.int64, types.int64), emit


@overload(nth_bit, strict=False, jit_options=INLINED)
def _compile_nth_bit(bits: types.Type, n: types.Type) -> Callable[..., object]:
    if not processor_has("bmi2"):
        return nth_bit
    return lambda bits, n: first_bit(_deposit(1 << n, bits))


def select(condition: bool, if_true: int, if_false: int) -> int:
    """Return `if_true` or `if_false` without a branch, which a processor could mispredict."""
    return if_true if condition else if_false


@intrinsic
def _select(_: object, condition: types.Type, if_true: types.Type, if_false: types.Type) -> Typed:
    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        def hidden(value: ir.Value) -> ir.Value:
            if compiling_for_gpu():
                return value
            unchanged = ir.FunctionType(value.type, [value.type])
            return builder.asm(unchanged, "", "=r,0", [value], side_effect=False)

        # LLVM would make a branch to spare a load, or on merging this choice with its neighbours.
        choice = builder.select(args[0], args[1], hidden(args[2]))
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return hidden(choice)

    return types.int64(types.boolean, types.int64, types.int64), emit


overload(select, strict=False, jit_options=INLINED)(
    lambda condition, if_true, if_false: (
        lambda condition, if_true, if_false: _select(condition, if_true, if_false)
    )
)


def unsigned(index: int) -> int:
    """Return an index as an unsigned number, which numba need not check for being negative."""
    return index


overload(unsigned, strict=False, jit_options=INLINED)(lambda index: lambda index: np.uint64(index))


def members(bits: int) -> list[int]:
    """List a set's members, lowest first."""
    found, rest = [], int(bits)
    while rest:
        found.append((rest & -rest).bit_length() - 1)
        rest &= rest - 1
    return found


def add_to(counts: np.ndarray, place: int, amount: int) -> None:
    """Add to a count, atomically on a GPU, whose threads share it."""
    counts[unsigned(place)] += amount


@overload(add_to, strict=False, jit_options=INLINED)
def _compile_add_to(
    counts: types.Type, place: types.Type, amount: types.Type
) -> Callable[..., object]:
    if not compiling_for_gpu():
        return add_to
    from numba import cuda

    def add_atomically(counts: np.ndarray, place: int, amount: int) -> None:
        cuda.atomic.add(counts, place, np.int64(amount))

    return add_atomically
