"""The integer network that plays, against the float one that learns."""

from types import SimpleNamespace

import numba
import numpy as np
import pytest

from ohio_lab.bots.network import Errors, log_odds, network_shape, rater
from ohio_lab.bots.quick import UNCERTAINTY, UNORDERED, WORTH, quick_rater, quick_shape
from ohio_lab.bots.training.gradients import (
    Batch,
    TrainingBatch,
    as_batch,
    fresh_weights,
    gradients,
)
from ohio_lab.bots.weights import expert_settings
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.vectors import vector

GAME, OPTIONS = SimpleNamespace(networks={"tiny": network_shape((2, 2, 2), 16, 32, 32, 16, 16)}), 5


@pytest.fixture(autouse=True)
def each_game_is_its_own_bots(monkeypatch):
    for module in ("weights", "training.gradients"):
        monkeypatch.setattr(f"ohio_lab.bots.{module}.bots_of", lambda game: game)


@inline
def row(inputs, number):
    """`inputs` has a row for each suit, one for the state, and one for each option."""
    return vector((inputs[number, 0], inputs[number, 1]))


rate = rater(
    (row, inline(lambda inputs: row(inputs, 4)), inline(lambda i, n: row(i, 5 + n))), log_odds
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


QUICK_GAME = SimpleNamespace(networks={"tiny": quick_shape((9, 9, 9), (1, 1, 1))})


@inline
def field(levels, number):
    return (((levels[number], 9),),)


rate_quickly = quick_rater(
    (field, inline(lambda levels: field(levels, 4)), inline(lambda i, n: field(i, 5 + n)))
)


@numba.njit
def rated_quickly(settings, levels, asked, caution):
    network, errors = settings[0].networks.tiny, Errors(0.0, 0.0, 0)
    return rate_quickly(network, levels, 2**OPTIONS - 1, asked, errors, caution, UNORDERED)


@pytest.mark.parametrize("seed", range(5))
def test_both_quick_networks_give_the_same_worths_and_uncertainties(seed):
    weights, seen = fresh_weights(seed, QUICK_GAME, quick=True), []
    weights["tiny"]["output"][:-1] *= 40
    weights["tiny"]["output"][-1] = 0
    rows = np.random.default_rng(seed).permuted(np.arange(5 + OPTIONS) % 9)[:, None]

    def loss(batch, outputs):
        seen.extend(outputs.T)
        return 0.0, outputs

    samples = TrainingBatch(
        rows[None, :4], rows[4:5], np.array([OPTIONS]), rows[5:], rows, (1, OPTIONS)
    )
    gradients(weights["tiny"], as_batch(samples, QUICK_GAME.networks["tiny"]), loss)
    settings, worth, uncertainty = (
        expert_settings(weights, QUICK_GAME),
        seen[WORTH],
        seen[UNCERTAINTY],
    )
    ratings = [rated_quickly(settings, rows[:, 0], n, 1.0)[0] for n in range(OPTIONS)]
    best = ratings[0][0]
    assert np.ptp(worth) > 0.3 and best == np.argmax(worth)
    assert [asked for _, _, asked in ratings] == pytest.approx(worth, abs=0.04)
    lead = worth[best] - uncertainty[best] - np.delete(worth + uncertainty, best).max()
    if_bold, if_wary = (
        rated_quickly(settings, rows[:, 0], best, np.exp(lead + off))[1] for off in (-0.1, 0.1)
    )
    highs = worth + uncertainty
    highs[best] = -np.inf
    assert if_bold == 0 and if_wary >> best & 1 and if_wary >> highs.argmax() & 1
