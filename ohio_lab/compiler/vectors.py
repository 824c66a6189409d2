"""Inference for small quantised networks, as numba intrinsics that emit LLVM's SIMD vectors.

Activations and weights are 16-bit fixed point, and sums 32-bit, as in a chess engine's NNUE. So
every machine gets the same answer. `dense` is a matrix-vector product: it broadcasts a pair of
inputs and multiplies it by a row of paired weights, which LLVM turns into the widest multiply-add
that the machine has. `relu` shifts the sums back to activations and clips them. A sparse layer is
an embedding: `rows_of` crosses features into row numbers, and `look_up` adds those rows.

Each `@intrinsic` returns numba's signature for the call, and an `emit` that writes its IR. Inputs
are written to the stack one by one, since gathering them into lanes costs more.
"""

from collections.abc import Iterable, Sized
from functools import reduce
from itertools import product
from math import gcd

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Context
from numba.core.typing import Signature
from numba.extending import intrinsic, models, register_model

from ohio_lab.compiler.jit import Typed, Values, compiling_for_gpu, processor_has

ACTIVATION_BITS, WEIGHT_BITS = 8, 11
ACTIVATION_ONE, WEIGHT_ONE = 1 << ACTIVATION_BITS, 1 << WEIGHT_BITS
SUM_ONE = ACTIVATION_ONE * WEIGHT_ONE
MAX_ACTIVATION = 8191  # four of them can be added up in 16 bits
LANES = 16  # sums in the widest register; a layer's width is a multiple of it

Vector = Sized  # what compiled code holds of a `VectorType`, or of a tuple of activations
Blocks = list[tuple[int, int]]  # each a row, and where in it `LANES` sums start
I8, I16, I32, I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


class VectorType(types.Type):
    """Activations (16 bits) or sums (32 bits)."""

    def __init__(self, bits: int, length: int) -> None:
        self.bits, self.length = bits, length
        super().__init__(f"Vector({length} x int{bits})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: object, vector: VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.bits), vector.length))


class InputsType(types.Type):
    """Room on the stack for a layer's activations."""

    def __init__(self, length: int) -> None:
        self.length = length
        super().__init__(f"Inputs({length})")


@register_model(InputsType)
class _InputsModel(models.PrimitiveModel):
    def __init__(self, manager: object, inputs: InputsType) -> None:
        super().__init__(manager, inputs, I16.as_pointer())


def layer_dtype(inputs: int, outputs: int) -> np.dtype:
    """Lay a layer out with its inputs in pairs, as multiply-add instructions want them."""
    return np.dtype([("bias", "i4", (outputs,)), ("weights", "i2", (inputs // 2, outputs, 2))])


def table_dtype(rows: int, outputs: int) -> np.dtype:
    """Lay out a layer whose inputs are all 0 but for a few 1s, so that it only adds up rows.

    They are in the units of activations, and the last is the bias.
    """
    return np.dtype([("rows", "i2", (rows + 1, outputs))])


def _pick(
    builder: ir.IRBuilder, left: ir.Value, right: ir.Value, places: Iterable[int]
) -> ir.Value:
    places = list(places)
    return builder.shuffle_vector(left, right, ir.VectorType(I32, len(places))(places))


def _keep_in_memory(builder: ir.IRBuilder, pointer: ir.Value) -> None:
    """Stop LLVM from trading cheap stores and loads for long chains of lane shuffles."""
    if compiling_for_gpu():  # which has no lanes
        return
    barrier = ir.FunctionType(ir.VoidType(), [pointer.type])
    builder.asm(barrier, "", "r,~{memory}", [pointer], side_effect=True)


def _spill(builder: ir.IRBuilder, vector: ir.Value, item: ir.Type) -> ir.Value:
    slot = cgutils.alloca_once(builder, vector.type)
    builder.store(vector, slot)
    _keep_in_memory(builder, slot)
    return builder.bitcast(slot, item.as_pointer())


def _read(builder: ir.IRBuilder, start: ir.Value, offset: ir.Value, kind: ir.Type) -> ir.Value:
    pointer = builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())
    return builder.load(pointer, align=16 if isinstance(kind, ir.VectorType) else 4)


def _join(builder: ir.IRBuilder, parts: list[ir.Value]) -> ir.Value:
    joined = parts[0]
    for part in parts[1:]:
        have, extra = joined.type.count, part.type.count
        wide = max(have, extra)
        left = _pick(builder, joined, joined, [min(i, have - 1) for i in range(wide)])
        right = _pick(builder, part, part, [min(i, extra - 1) for i in range(wide)])
        joined = _pick(builder, left, right, [*range(have), *range(wide, wide + extra)])
    return joined


@intrinsic
def vector(_: object, features: types.BaseTuple) -> Typed:
    """Make activations from a tuple: a flag counts 1, a count a quarter each, a float itself."""
    activations = types.UniTuple(types.int16, len(features))

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        def activation(place: int, feature: types.Type) -> ir.Value:
            value = builder.extract_value(args[0], place)
            if isinstance(feature, types.Float):
                return builder.fptosi(builder.fmul(value, value.type(ACTIVATION_ONE)), I16)
            unit = ACTIVATION_ONE // (1 if isinstance(feature, types.Boolean) else 4)
            return builder.mul(context.cast(builder, value, feature, types.int16), I16(unit))

        return context.make_tuple(
            builder, activations, [activation(*f) for f in enumerate(features)]
        )

    return activations(features), emit


@intrinsic(prefer_literal=True)
def inputs_of(_: object, layer: types.Record, rows: types.Type) -> Typed:
    """Return room for a fixed number of rows of a layer's inputs. It ends with its caller."""
    inputs = InputsType(rows.literal_value * 2 * layer.typeof("weights").shape[0])

    def emit(context: Context, builder: ir.IRBuilder, *_: object) -> ir.Value:
        slot = cgutils.alloca_once(builder, ir.VectorType(I16, inputs.length))
        return builder.bitcast(slot, I16.as_pointer())

    return inputs(layer, rows), emit


def _write(builder: ir.IRBuilder, start: ir.Value, values: ir.Value) -> None:
    if isinstance(values.type, ir.VectorType):
        builder.store(values, builder.bitcast(start, values.type.as_pointer()), align=2)
        return
    for place, value in enumerate(cgutils.unpack_tuple(builder, values)):
        builder.store(value, builder.gep(start, [I32(place)]))


@intrinsic
def put(_: object, inputs: types.Type, place: types.Type, values: types.Type) -> Typed:
    """Write activations among a layer's inputs, from `place` on."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        _write(builder, builder.gep(args[0], [args[1]]), args[2])
        _keep_in_memory(builder, args[0])
        return context.get_dummy_value()

    return types.none(inputs, types.int64, values), emit


@intrinsic
def add(_: object, left: types.Type, right: types.Type) -> Typed:
    """Add two vectors of one type."""
    return left(left, left), lambda _, builder, __, args: builder.add(*args)


def _add_halves(builder: ir.IRBuilder, values: ir.Value) -> ir.Value:
    half = values.type.count // 2
    return builder.add(*(_pick(builder, values, values, range(at, at + half)) for at in (0, half)))


@intrinsic
def add_halves(_: object, values: VectorType) -> Typed:
    """Add the second half of a vector to its first."""
    half = VectorType(values.bits, values.length // 2)
    return half(values), lambda _, builder, __, args: _add_halves(builder, args[0])


def _multiply_pairs(builder: ir.IRBuilder, weights: ir.Value, pair: ir.Value) -> ir.Value:
    """Spell out the pattern that LLVM turns into one multiply-add of adjacent lanes."""
    wide = ir.VectorType(I32, 2 * LANES)
    both = builder.mul(builder.sext(weights, wide), builder.sext(pair, wide))
    even, odd = (_pick(builder, both, both, range(i, 2 * LANES, 2)) for i in (0, 1))
    return builder.add(even, odd)


def _running_totals() -> tuple[int, int]:
    """Return how many totals of `LANES` sums keep the processor busy, and how many fit in it."""
    return (4, 4) if processor_has("avx2") and not processor_has("avx512bw") else (8, 16)


@intrinsic
def dense(_: object, layer: types.Record, inputs: types.Type) -> Typed:
    """Return the sums of a `layer_dtype` record, for one row of activations or several end to end.

    Rows share each load of the weights, and one row's additions fill the waits of another's.
    """
    pairs, outputs, _ = layer.typeof("weights").shape
    rows, spare = divmod(inputs.length, 2 * pairs)
    if spare:
        raise TypeError(f"a layer of {2 * pairs} inputs was given {inputs.length}")
    sums, halves = ir.VectorType(I32, LANES), ir.VectorType(I16, 2 * LANES)
    index = cgutils.intp_t
    blocks = list(product(range(rows), range(0, 4 * outputs, 4 * LANES)))

    def one_pass(
        builder: ir.IRBuilder, memory: ir.Value, input_pairs: ir.Value, blocks: Blocks, ways: int
    ) -> ir.Value:
        weights = builder.gep(memory, [I32(layer.offset("weights"))])
        totals = {
            (way, row, block): cgutils.alloca_once_value(
                builder, sums(None) if way else _read(builder, memory, I32(block), sums)
            )
            for way in range(ways)
            for row, block in blocks
        }
        with cgutils.for_range(builder, index(pairs // ways)) as loop:
            for (way, row, block), total in totals.items():
                place = builder.add(builder.mul(loop.index, index(ways)), index(way))
                pair = _read(builder, input_pairs, builder.add(place, index(row * pairs)), I32)
                pair = builder.insert_element(sums(None), pair, I32(0))
                pair = builder.bitcast(_pick(builder, pair, pair, [0] * LANES), halves)
                line = builder.gep(weights, [builder.mul(place, index(4 * outputs))])
                more = _multiply_pairs(builder, _read(builder, line, I32(block), halves), pair)
                builder.store(builder.add(builder.load(total), more), total)
        parts = [[builder.load(totals[way, *block]) for way in range(ways)] for block in blocks]
        return [reduce(builder.add, part) for part in parts]

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        memory = builder.bitcast(args[0], I8.as_pointer())
        input_pairs = args[1] if isinstance(inputs, InputsType) else _spill(builder, args[1], I16)
        input_pairs = builder.bitcast(input_pairs, I32.as_pointer())
        busy, room = _running_totals()
        parts = []
        for start in range(0, len(blocks), room):  # a wide layer would spill its totals
            some = blocks[start : start + room]
            # A narrow one keeps several of each, so that no addition waits for the last.
            ways = gcd(pairs, max(1, busy // len(some)))
            parts += one_pass(builder, memory, input_pairs, some, ways)
        return _join(builder, parts)

    return VectorType(32, rows * outputs)(layer, inputs), emit


@intrinsic
def two_outputs(_: object, layer: types.Record) -> Typed:
    """Gather the weights of a layer's first two outputs, for `dot_twice`."""
    pairs, outputs, _ = layer.typeof("weights").shape

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        memory, both = builder.bitcast(args[0], I8.as_pointer()), ir.VectorType(I64, pairs)(None)
        for pair in range(pairs):
            place = I32(layer.offset("weights") + 4 * outputs * pair)
            both = builder.insert_element(both, _read(builder, memory, place, I64), I32(pair))
        return builder.bitcast(both, ir.VectorType(I16, 4 * pairs))

    return VectorType(16, 4 * pairs)(layer), emit


@intrinsic
def dot_twice(_: object, weights: VectorType, inputs: VectorType) -> Typed:
    """Return the sums of `two_outputs` for `LANES` activations, without their biases."""
    result = types.UniTuple(types.int32, 2)

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        twice = _pick(builder, args[1], args[1], [n // 4 * 2 + n % 2 for n in range(2 * LANES)])
        sums = _multiply_pairs(builder, args[0], twice)
        while sums.type.count > 2:
            sums = _add_halves(builder, sums)
        both = [builder.extract_element(sums, I32(output)) for output in range(2)]
        return context.make_tuple(builder, result, both)

    return result(weights, inputs), emit


@intrinsic
def rows_of(_: object, fields: types.BaseTuple) -> Typed:
    """Number a row of a table for each field, which has a row for every mix of its features.

    A feature is a flag, or a value and its number of levels. Any other value counts as the last.
    """

    def emit(
        context: Context, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        index, rows = cgutils.intp_t, []
        start = index(0)
        for field, kinds in zip(cgutils.unpack_tuple(builder, args[0]), fields, strict=True):
            row, size = index(0), index(1)
            for feature, kind in zip(cgutils.unpack_tuple(builder, field), kinds, strict=True):
                if isinstance(kind, types.Boolean):
                    level, levels = builder.zext(feature, index), index(2)
                else:
                    level, levels = cgutils.unpack_tuple(builder, feature)
                    last = builder.sub(levels, index(1))
                    level = builder.select(builder.icmp_unsigned("<", level, last), level, last)
                row, size = builder.add(builder.mul(row, levels), level), builder.mul(size, levels)
            rows.append(builder.trunc(builder.add(start, row), I16))
            start = builder.add(start, size)
        return context.make_tuple(builder, signature.return_type, rows)

    return types.UniTuple(types.int16, len(fields))(fields), emit


@intrinsic
def look_up(_: object, table: types.Record, rows: types.Type) -> Typed:
    """Add up some `rows_of` a `table_dtype` record, and its bias."""
    size, outputs = table.typeof("rows").shape
    line = ir.VectorType(I16, outputs)

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        lines, picked = builder.bitcast(args[0], line.as_pointer()), args[1]
        places = [
            I32(size - 1),
            *(builder.zext(r, I32) for r in cgutils.unpack_tuple(builder, picked)),
        ]
        return reduce(builder.add, [_read(builder, lines, place, line) for place in places])

    return VectorType(16, outputs)(table, rows), emit


def _rescaled(builder: ir.IRBuilder, sums: ir.Value) -> ir.Value:
    half, bits = (
        sums.type([number] * sums.type.count) for number in (WEIGHT_ONE // 2, WEIGHT_BITS)
    )
    return builder.ashr(builder.add(sums, half), bits)


@intrinsic
def narrow(_: object, sums: types.Type) -> Typed:
    """Put sums in the units of activations, so that a table's rows can be added to them."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        return builder.trunc(_rescaled(builder, args[0]), ir.VectorType(I16, sums.length))

    return VectorType(16, sums.length)(sums), emit


@intrinsic
def relu(_: object, sums: types.Type) -> Typed:
    """Turn sums of either width into activations."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        value = _rescaled(builder, args[0]) if sums.bits == 32 else args[0]
        for beyond, number in (("<", 0), (">", MAX_ACTIVATION)):
            limit = value.type([number] * sums.length)
            value = builder.select(builder.icmp_signed(beyond, value, limit), limit, value)
        return builder.trunc(value, ir.VectorType(I16, sums.length))

    return VectorType(16, sums.length)(sums), emit


@intrinsic
def numbers(_: object, sums: types.Type) -> Typed:
    """Return sums in a form that can be indexed, and that ends with its caller."""
    return types.CPointer(types.int32)(sums), lambda _, builder, __, a: _spill(builder, a[0], I32)


@intrinsic
def store(_: object, row: types.Array, values: types.Type) -> Typed:
    """Write a vector to a contiguous array of its own length and type."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: Values) -> ir.Value:
        _write(builder, context.make_array(row)(context, builder, args[0]).data, args[1])
        return context.get_dummy_value()

    return types.none(row, values), emit
