"""Measuring each legal move of a position."""

from typing import Any, NamedTuple

import numpy as np

from ohio_lab.analysis.intervals import sample_mean, wilson
from ohio_lab.bots.peskac import master as peskac_master
from ohio_lab.bots.reading import sensible_bids
from ohio_lab.bots.search import master
from ohio_lab.bots.search.one_card import exact_chance
from ohio_lab.bots.search.trials import PESKAC_SCORES
from ohio_lab.core.bits import members
from ohio_lab.core.streams import draw
from ohio_lab.engine.asking import Position
from ohio_lab.engine.chunks import in_chunks
from ohio_lab.engine.workers import checked_threads
from ohio_lab.games.ohio.view import View
from ohio_lab.games.peskac.minuses import HIGHEST, LOWEST
from ohio_lab.games.peskac.sevens import WINNERS_POINTS
from ohio_lab.games.rulebook import POINT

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
    position: Position,
    settings: np.ndarray,
    outcomes: int,
    worlds: int,
    seed: int,
    threads: int | None,
) -> np.ndarray:
    """Return counts by chain, move and outcome."""
    sample_outcomes = (master if isinstance(position.view, View) else peskac_master).sample_outcomes

    def run_chains(chains: range, stop: np.ndarray) -> np.ndarray:
        counts = np.zeros((len(chains) or 1, 64, outcomes), np.int64)
        for chain, row in enumerate(counts, chains.start):
            deals = position.deals.copy()
            deals["table"]["bots_stream"] = draw(seed, chain)
            sample_outcomes(settings, position.rounds, deals, worlds if chains else 0, row)
        return counts

    with in_chunks(run_chains, range(CHAINS), checked_threads(threads)) as chunks:
        return np.concatenate(list(chunks))


def _payoffs(view: Any, moves: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return by move and outcome the points scored, and whether that counts as a success."""
    if isinstance(view, View):
        bids = np.array(moves if view.bidding else [view.bid] * len(moves))
        points = view.round_.points[bids, : view.cards + 1] / POINT
        return points, bids[:, None] == np.arange(view.cards + 1)
    success, points = np.divmod(
        np.tile(np.arange(2 * PESKAC_SCORES), (len(moves), 1)), PESKAC_SCORES
    )
    limits = (WINNERS_POINTS // 8, WINNERS_POINTS) if view.sevens else (LOWEST, HIGHEST)
    return (points + LOWEST).clip(*limits), success


def weigh_options(
    position: Position, settings: np.ndarray, samples: int, seed: int, threads: int | None
) -> tuple[list[Option], int]:
    """Return every legal move, and how many worlds were sampled: none if the answer is exact."""
    view = position.view
    moves = members(view.legal) if view.bidding else members(view.legal)[::-1]
    points, success = _payoffs(view, moves)
    if view.round_.cards == 1:
        takes = exact_chance(*position)
        shares, samples = np.tile([1 - takes, takes], (2, len(moves), 1)), 0
    else:
        worlds = -(-samples // CHAINS)
        shares = (
            _sample(position, settings, points.shape[1], worlds, seed, threads)[:, moves] / worlds
        )
        samples = worlds * CHAINS

    scores, made = (shares * points).sum(axis=2), (shares * success).sum(axis=2)
    allowed = sensible_bids(view) if view.bidding else view.legal
    # Of equal options, the lowest bid or the lowest card.
    best = max(
        (number for number, move in enumerate(moves) if allowed >> move & 1),
        key=lambda number: (scores[:, number].mean(), -(moves[number] % 16), -moves[number]),
    )
    chances, expected = sample_mean(made), sample_mean(scores)
    if samples:
        chances, expected = _widened(made, scores, points, samples)
    columns = np.array([*chances, *expected, *sample_mean(scores[:, [best]] - scores)]).T.tolist()
    rows = enumerate(zip(moves, columns, strict=True))
    return [Option._make([move, *row, number == best]) for number, (move, row) in rows], samples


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
    unseen = np.where(high - low > 1e-9, 0, wilson(0.0, fewest_trials)[1])
    low, high = low - unseen * (mean - least), high + unseen * (most - mean)
    chances = (chance, *wilson(chance, np.minimum(trials, samples)))
    return chances, (mean, np.clip(low, least, mean), np.clip(high, mean, most))
