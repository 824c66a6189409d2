"""Intervals cover the truth, by simulation from populations whose means are known."""

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.stats.intervals import FEWEST_GAMES, game_mean, jackknife, mean_of

TRIALS = 4_000
SIZES = [1, 2, 3, 10, 29, 30, 50, 100, 400]
RANDOM = np.random.default_rng(1)
MEANS = {
    "normal": RANDOM.normal(size=10_000),
    "skewed": RANDOM.exponential(size=10_000),
    "a rare prize": np.where(np.arange(100) < 2, 179.0, 0),
    "a rare miss": np.where(np.arange(100) < 5, 0, 10.0),
    "bots that seldom differ": RANDOM.normal(5, 20, 10_000) * (np.arange(10_000) < 300),
}
RATES = {
    "even": np.arange(2.0),
    "rare": (np.arange(500) < 1) * 1.0,
    "shared wins": RANDOM.binomial(4, RANDOM.beta(0.1, 3, 10_000)) / 4,
    "many bids a game": RANDOM.binomial(64, 0.7, 10_000) / 64,
}


def coverage(estimate, truth):
    """Return the share of the intervals given that hold the truth."""
    given = ~np.isnan(estimate.low)
    return ((estimate.low <= truth) & (truth <= estimate.high))[given].mean()


def drawn(population, games):
    return np.random.default_rng(games).choice(population, (games, TRIALS))


@pytest.mark.parametrize("name", MEANS)
def test_means(name):
    for games in SIZES:
        estimate = game_mean(drawn(MEANS[name], games))
        if games < FEWEST_GAMES:
            assert np.isnan(estimate.low).all()
        else:
            assert coverage(estimate, MEANS[name].mean()) >= 0.93, games


def test_a_normal_mean_gets_no_wider_an_interval_than_it_needs():
    assert coverage(game_mean(drawn(MEANS["normal"], 100)), MEANS["normal"].mean()) < 0.965


@pytest.mark.parametrize("name", RATES)
def test_rates(name):
    for games in SIZES:
        estimate = game_mean(drawn(RATES[name], games), is_rate=True)
        assert not np.isnan(estimate.low).any()
        assert coverage(estimate, RATES[name].mean()) >= 0.93, games


@pytest.mark.parametrize("games", [3, 10, 30, 60, 101])
def test_the_jackknife_with_uneven_games_whose_cases_move_together(games):
    random = np.random.default_rng(games)
    cases = random.poisson(3, (games, TRIALS)) + 1
    hits = random.binomial(cases, random.beta(0.5, 4.5, cases.shape))
    sums = np.stack([cases, hits], axis=-1).astype(float)
    assert coverage(jackknife(sums, mean_of(1), 20, is_rate=True), 0.1) >= 0.93
    mean = jackknife(sums, mean_of(1), 20)
    assert np.isnan(mean.low).all() if games < FEWEST_GAMES else coverage(mean, 0.1) >= 0.93


def test_real_scores():
    scores = ol.simulate(bots="random", games=2_000, seed=1).rows().score.values.reshape(-1, 16, 4)
    for population in (scores.sum(axis=1).ravel(), scores[:, 12:].ravel(), scores[:, 0].ravel()):
        for games in (30, 50, 200):
            assert coverage(game_mean(drawn(population, games)), population.mean()) >= 0.93


def test_games_that_agree_are_no_certainty():
    same = np.full(100, 0.25)
    assert np.isnan(game_mean(same).low) and game_mean(same, is_rate=True).high > 0.28
    assert game_mean(same, is_rate=True, span=0) == (0.25, 0.25, 0.25)
