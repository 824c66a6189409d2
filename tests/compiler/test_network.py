"""The integer network that plays, against the float one that learns."""

from types import SimpleNamespace

import numba
import numpy as np
import pytest

from ohio_lab.ai.gradients import Batch, fresh_weights, gradients
from ohio_lab.ai.network import Errors, log_odds, network_shape, rater
from ohio_lab.ai.weights import expert_settings
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.vectors import vector

GAME, OPTIONS = SimpleNamespace(networks={"tiny": network_shape((2, 2, 2), 16, 32, 32, 16, 16)}), 5


@inline
def row(inputs, number):
    """`inputs` has a row for each suit, one for the state, and one for each option."""
    return vector((inputs[number, 0], inputs[number, 1]))


rate = rater(
    row, inline(lambda inputs: row(inputs, 4)), inline(lambda i, n: row(i, 5 + n)), log_odds
)


@numba.njit
def rated(settings, inputs, asked):
    return rate(settings[0].networks.tiny, inputs, 2**OPTIONS - 1, asked, Errors(0.0, 0.0, 0))


@pytest.mark.parametrize("seed", range(5))
def test_both_give_the_same_outputs(seed):
    weights, seen = fresh_weights(seed, GAME), []
    weights["tiny"]["output"] *= 30
    inputs = np.random.default_rng(seed).uniform(-3, 3, (5 + OPTIONS, 2))

    def loss(batch, outputs):
        seen.extend(outputs[:, 0])
        return 0.0, outputs

    batch = Batch(inputs[:4], inputs[4:5], inputs[5:], None, [0], np.zeros(OPTIONS, int))
    gradients(weights["tiny"], batch, loss)
    ratings = [rated(expert_settings(weights, GAME), inputs, asked) for asked in range(OPTIONS)]
    assert np.ptp(seen) > 0.3
    assert [worth for _, _, worth in ratings] == pytest.approx(seen, abs=0.04)
    assert {best for best, _, _ in ratings} == {np.argmax(seen)}
