"""Measuring each legal move of a position."""

from typing import Any, NamedTuple

import numpy as np

from ohio_lab.ai.search import sample_outcomes
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, members
from ohio_lab.engine.workers import checked_threads, in_chunks
from ohio_lab.model.game import game_at
from ohio_lab.model.match import POINT
from ohio_lab.model.policy import CompiledPolicy
from ohio_lab.model.steps import Position
from ohio_lab.stats.intervals import binomial_interval, sample_mean

# Worlds along one chain are alike, so the intervals come from the spread between chains.
CHAINS = 40
ALIKE_WORLDS = 10  # taken to be worth one independent world, where no spread shows how many are


class Option(NamedTuple):
    move: int
    chance: float  # of making the bid, of not taking K♠ in Minuses, or of winning Sevens
    chance_low: float
    chance_high: float
    expected_score: float
    score_low: float
    score_high: float
    loss: float  # against the best option, in the same worlds
    loss_low: float
    loss_high: float
    best: bool


def best_option(options: list[Option]) -> int:
    return next(option.move for option in options if option.best)


def _sample(
    position: Position, searcher: CompiledPolicy, worlds: int, seed: int, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean score and the share of successes, by chain and legal move."""
    view = position.view

    def run_chains(chains: range, stop: np.ndarray) -> np.ndarray:
        assert searcher.link
        searcher.link()
        means = np.zeros((len(chains) or 1, 2, count(view.legal)))
        scores = np.zeros((worlds, count(view.legal), view.players), np.int32)
        successes, tried = np.zeros(scores.shape[:2], bool), worlds if chains else 0
        for chain, row in enumerate(means, chains.start):
            deals = position.deals.copy()
            deals["table"]["bots_stream"] = draw(seed, chain)
            sample_outcomes(searcher.settings, position.rounds, deals, scores[:tried], successes)
            row[:] = scores[..., view.position].mean(axis=0) / POINT, successes.mean(axis=0)
        return means

    with in_chunks(run_chains, range(CHAINS), checked_threads(threads)) as chunks:
        scores, made = np.concatenate(list(chunks)).swapaxes(0, 1)
    return scores, made


def weigh_options(
    position: Position, searcher: CompiledPolicy, samples: int, seed: int, threads: int | None
) -> tuple[list[Option], int]:
    """Return every legal move, and how many worlds were sampled: none if the answer is exact."""
    view, game = position.view, game_at(position.rounds)
    moves = members(view.legal)
    if exact := game.exact_outcomes(position):
        (scores, made), samples = (np.tile(values, (2, 1)) for values in exact), 0
    else:
        worlds = -(-samples // CHAINS)
        (scores, made), samples = (
            _sample(position, searcher, worlds, seed, threads),
            worlds * CHAINS,
        )
    # Of equal options, the lowest bid or the lowest card.
    best = max(
        range(len(moves)),
        key=lambda number: (scores[:, number].mean(), -(moves[number] % 16), -moves[number]),
    )
    chances, expected = sample_mean(made), sample_mean(scores)
    if samples:
        limits = np.array([game.score_limits(view, move) for move in moves])
        chances, expected = _widened(made, scores, limits, samples)
    columns = np.array([*chances, *expected, *sample_mean(scores[:, [best]] - scores)]).T.tolist()
    rows = enumerate(zip(moves, columns, strict=True))
    options = [Option._make([move, *row, number == best]) for number, (move, row) in rows]
    return options if view.bidding else options[::-1], samples


def _widened(
    made: np.ndarray, scores: np.ndarray, points: np.ndarray, samples: int
) -> tuple[Any, Any]:
    """Return intervals that stay in range, and allow for outcomes too rare to have been seen."""
    fewest_trials = max(samples / ALIKE_WORLDS, CHAINS)
    chance, variance = made.mean(axis=0), made.var(axis=0, ddof=1) / CHAINS
    with np.errstate(all="ignore"):
        trials = np.where(variance > 1e-15, chance * (1 - chance) / variance, fewest_trials)
    mean, low, high = sample_mean(scores)
    least, most = points.min(axis=1), points.max(axis=1)
    unseen = np.where(high - low > 1e-9, 0, binomial_interval(0.0, fewest_trials)[1])
    low, high = low - unseen * (mean - least), high + unseen * (most - mean)
    chances = (chance, *binomial_interval(chance, np.minimum(trials, samples)))
    return chances, (mean, np.clip(low, least, mean), np.clip(high, mean, most))
