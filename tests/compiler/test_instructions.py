"""Compiled bit and vector operations, against Python's and numpy's."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ohio_lab.compiler import vectors as v
from ohio_lab.compiler.bits import count, first_bit, last_bit, members, nth_bit, select
from ohio_lab.compiler.jit import records
from ohio_lab.compiler.vectors import add, add_halves, dense, inputs_of, put, relu, store, vector


def bit_operations(bits, n):
    return count(bits), first_bit(bits), last_bit(bits), nth_bit(bits, n), select(n > 2, bits, n)


compiled_bit_operations = numba.njit(bit_operations)


@given(st.sets(st.integers(0, 62)), st.integers(0, 62))
def test_bit_operations(chosen, n):
    places, bits, n = sorted(chosen), sum(1 << place for place in chosen), n % (len(chosen) + 1)
    first, nth = [*places, 64][0], [*places, 64][n]
    expected = (len(places), first, max(places, default=-1), nth, bits if n > 2 else n)
    assert compiled_bit_operations(bits, n) == bit_operations(bits, n) == expected
    assert members(bits) == places


@numba.njit
def through_a_layer(layer, one, other, sums, pooled):
    inputs = inputs_of(layer[0], 2)
    put(inputs, 0, vector(one))
    put(inputs, len(one), vector(other))
    total = dense(layer[0], inputs)
    store(sums, total)
    store(pooled, add_halves(add(relu(total), relu(total))))


@pytest.mark.parametrize("outputs", [16, 144])  # in one pass, and in several
def test_a_layer_of_two_rows(outputs):
    random, layer = np.random.default_rng(1), records(v.layer_dtype(4, outputs))
    weights = random.integers(-30_000, 30_000, (4, outputs))
    weights[1] = np.linspace(-4_000, 4_000, outputs)
    layer.bias = bias = random.integers(-(10**6), 10**6, outputs)
    layer.weights = weights.reshape(2, 2, outputs).transpose(0, 2, 1)
    sums, pooled = np.zeros(2 * outputs, np.int32), np.zeros(outputs, np.int16)
    through_a_layer(layer, (True, 3, 0.5, -2), (False, 400, -1.25, 1), sums, pooled)

    inputs = np.array([[1, 3 / 4, 0.5, -2 / 4], [0, 100, -1.25, 1 / 4]]) * v.ACTIVATION_ONE
    expected = inputs @ weights + bias
    activations = np.floor(expected / v.WEIGHT_ONE + 0.5).clip(0, v.MAX_ACTIVATION)
    assert (activations.min(), activations.max()) == (0, v.MAX_ACTIVATION)
    assert np.array_equal(sums, expected.ravel())
    assert np.array_equal(pooled, 2 * activations.sum(axis=0))


@numba.njit
def through_a_table(table, flag, first, second, sums):
    rows = v.rows_of(((flag, (first, 3)), ((second, 4),)))
    store(sums, v.look_up(table[0], rows))
    return rows


@given(st.booleans(), st.integers(-2, 5), st.integers(-2, 5))
def test_a_table_adds_up_a_row_for_each_field(flag, first, second):
    table, sums = records(v.table_dtype(10, 16)), np.zeros(16, np.int16)
    table.rows = lines = np.random.default_rng(1).integers(-9_000, 9_000, (11, 16))
    levels = first if first in range(3) else 2, second if second in range(4) else 3
    rows = 3 * flag + levels[0], 6 + levels[1]
    assert through_a_table(table, flag, first, second, sums) == rows
    assert np.array_equal(sums, lines[[*rows, -1]].sum(axis=0))
