"""Measuring each legal move of a position, in the same sampled worlds."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.analysis.chances import futures, shares_won
from ohio_lab.analysis.reasons import Endings, adviser_for
from ohio_lab.base.errors import BotError
from ohio_lab.bots.outcomes import sample_outcomes
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.winning import OWN_POINTS, margin_weight, win_chances
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import game_at
from ohio_lab.core.match import POINT, has_standings
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import Position
from ohio_lab.engine.workers import checked_threads, in_chunks
from ohio_lab.stats.intervals import binomial_interval, sample_mean

# Worlds along one chain are alike, so the intervals come from the spread between chains.
CHAINS = 40
ALIKE_WORLDS = 10  # taken to be worth one independent world, where no spread shows how many are
CHANCE, SCORE, MARGIN, WIN = range(4)  # what is measured


class Option(NamedTuple):
    """A move's figures. Those about winning are NaN in a lone round."""

    move: int
    chance: float  # of the round's aim, such as making the bid
    chance_low: float
    chance_high: float
    expected_score: float
    score_low: float
    score_high: float
    loss: float  # against the best option in the same worlds: in margin, or in points for that aim
    loss_low: float
    loss_high: float
    best: bool
    margin: float  # own score less the mean of the others'
    margin_low: float
    margin_high: float
    win: float  # the chance of winning the game
    win_low: float
    win_high: float
    win_loss: float  # against the best option
    win_loss_low: float
    win_loss_high: float
    close: bool  # whether it cannot be told apart from the best


class OptionEstimates(NamedTuple):
    options: list[Option]
    aim: str  # what the best option is best for: "win", "margin" or "points"
    worlds: int
    is_exact: bool  # whether the chances and the expected scores are counted, and not sampled
    runner_up: int | None  # the move beside which to explain the best
    equals: list[int]  # the moves that come to just the same as the best
    endings: Endings  # each by world and legal move, lowest first


def best_option(options: list[Option]) -> int:
    return next(option.move for option in options if option.best)


def _measurer(view: Any) -> Callable[..., np.ndarray]:
    """Return the function that gives a chain's four measures, by world and move."""
    match, position, players = view.table_.match, view.position, view.players
    before, variance_left = match.totals[:players], match.variance_left
    is_lone = not has_standings(match)

    def measure(scores: np.ndarray, successes: np.ndarray, gains: np.ndarray | None) -> np.ndarray:
        """`gains` are what later rounds may bring."""
        own, totals = scores[..., position], before + scores
        margin = own - (scores.sum(axis=-1) - own) / (players - 1)
        if is_lone:
            wins = np.zeros(scores.shape)
        else:
            wins = (
                win_chances(totals, variance_left) if gains is None else shares_won(totals, gains)
            )
        return np.stack([successes, own / POINT, margin / POINT, wins[..., position]])

    return measure


def _futures_by_chain(rules: GameRules | None, view: Any) -> Sequence[np.ndarray | None]:
    """Give each chain its own futures, so that the intervals cover their sampling too."""
    match = view.table_.match
    if not match.rounds_left:
        return [np.zeros((1, view.players), np.int64) if has_standings(match) else None] * CHAINS
    if rules is None:
        return [None] * CHAINS
    # The next round's position 0 is this round's position 1.
    return np.array_split(np.roll(futures(rules, match.index + 1), 1, axis=-1), CHAINS)


def _sample(
    position: Position,
    searcher: CompiledPolicy,
    worlds: int,
    seed: int,
    threads: int | None,
    rules: GameRules | None,
) -> tuple[np.ndarray, Endings]:
    """Return each chain's sums, by success or failure, measure and move; and the endings."""
    view, moves = position.view, count(position.view.legal)
    gains, reasons = _futures_by_chain(rules, view), adviser_for(view).reasons()
    table, measure = game_at(position.rounds).table, _measurer(view)
    endings = {
        name: np.empty((CHAINS * worlds, *field.shape[1:]), np.int8)
        for name, field in reasons.kept(np.zeros((0, moves), table)).items()
    }

    def run_chains(chains: range, stop: np.ndarray) -> np.ndarray:
        searcher.link()  # type: ignore[misc]
        sums, tried = np.zeros((len(chains) or 1, 2, WIN + 1, moves)), worlds if chains else 0
        scores, made = (
            np.zeros((tried, moves, view.players), np.int64),
            np.zeros((tried, moves), bool),
        )
        tables = np.empty((tried, moves), table)
        kept = reasons.kept(tables)
        for chain, row in enumerate(sums, chains.start):
            deals = np.array(position.deals)
            deals["table"]["bots_stream"] = draw(seed, chain)
            sample_outcomes(searcher.settings, position.rounds, deals, scores, made, tables)
            measures = measure(scores, made, gains[chain])
            row[:] = (measures * made).sum(axis=1), (measures * ~made).sum(axis=1)
            for name, field in kept.items():
                endings[name][chain * tried : (chain + 1) * tried] = field
        return sums

    plain = any(policy.is_plain_python for policy in searcher.rollout_policies)
    try:
        with in_chunks(
            run_chains, range(CHAINS), 1 if plain else checked_threads(threads)
        ) as chunks:
            return np.concatenate(list(chunks)), endings
    except ValueError as error:
        failures = [failure for policy in searcher.rollout_policies for failure in policy.failures]
        raise BotError(f"An opponent failed: {[*failures, error][0]}.") from [*failures, None][0]


def _reweighed(means: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Weigh the sampled successes and failures by their counted chances."""
    sampled = means[:, 0, CHANCE].mean(axis=0)
    has_both = (sampled > 0) & (sampled < 1)
    with np.errstate(all="ignore"):
        weights = np.where(has_both, [chances / sampled, (1 - chances) / (1 - sampled)], 1.0)
    return np.asarray(means * weights[:, None])


def weigh_options(
    position: Position,
    searcher: CompiledPolicy,
    samples: int,
    seed: int,
    threads: int | None,
    may_count: bool,
    rules: GameRules | None,
) -> OptionEstimates:
    """Weigh every legal move. `may_count` allows a game's exact answer, where it has one."""
    view, adviser, worlds = position.view, adviser_for(position.view), -(-samples // CHAINS)
    moves, match = members(view.legal), view.table_.match
    sums, endings = _sample(position, searcher, worlds, seed, threads, rules)
    means = sums / worlds
    if exact := may_count and adviser.exact_outcomes(position):
        means = _reweighed(means, exact[1])
        means[:, 0, SCORE], means[:, 1, SCORE] = exact[0], 0
    measured = means.sum(axis=1).swapaxes(0, 1)
    if exact:
        measured[CHANCE] = exact[1]
    made, scores, margins, wins = measured
    aim, points, worth = "margin", margins, margins
    if searcher.settings[0].goal == OWN_POINTS or (exact and not has_standings(match)):
        aim, points, worth = "points", scores, scores
    elif has_standings(match):
        aim, worth = "win", wins + margins * POINT * margin_weight(match)
    # Of equal options, the lowest bid or the lowest card.
    best, *others = sorted(
        range(len(moves)), key=lambda n: (-worth[:, n].mean(), moves[n] % 16, moves[n])
    )
    equals = {n for n in others if np.array_equal(sums[..., n], sums[..., best])}
    # An equal card explains nothing, and the bid that needs explaining is the one that scores most.
    others.sort(key=lambda n: -scores[:, n].mean() if view.bidding else n in equals)

    def loss(values: np.ndarray) -> tuple[Any, ...]:
        return _mean(values[:, [best]] - values)

    chances, expected = _mean(made), _mean(scores)
    if not exact:
        limits = np.array([adviser.score_limits(move) for move in moves])
        chances, expected = _widened(made, scores, limits, worlds * CHAINS)
    winning = np.array([*np.clip(_mean(wins), 0, 1), *loss(wins)])
    is_best = np.arange(len(moves)) == best
    columns = [
        moves, *chances, *expected, *loss(points), is_best, *_mean(margins),
        *(winning if has_standings(match) else winning * math.nan),
        (loss(worth)[1] <= 0) & ~is_best,
    ]  # fmt: skip
    options = list(map(Option._make, zip(*(np.asarray(c).tolist() for c in columns), strict=True)))
    return OptionEstimates(
        options if view.bidding else options[::-1], aim, worlds * CHAINS, bool(exact),
        moves[others[0]] if others else None, [moves[n] for n in equals], endings,
    )  # fmt: skip


def _mean(values: np.ndarray) -> tuple[Any, ...]:
    """Return the mean over chains with its interval, which has no width if they all agree."""
    mean, low, high = sample_mean(values)
    agree = np.ptp(values, axis=0) < 1e-12
    return mean, np.where(agree, mean, low), np.where(agree, mean, high)


def _widened(
    made: np.ndarray, scores: np.ndarray, points: np.ndarray, samples: int
) -> tuple[Any, Any]:
    """Return intervals that stay in range, and allow for outcomes too rare to have been seen."""
    fewest_trials = max(samples / ALIKE_WORLDS, CHAINS)
    chance, variance = made.mean(axis=0), made.var(axis=0, ddof=1) / CHAINS
    with np.errstate(all="ignore"):
        trials = np.where(variance > 1e-15, chance * (1 - chance) / variance, fewest_trials)
    mean, low, high = _mean(scores)
    least, most = points.min(axis=1), points.max(axis=1)
    unseen = np.where(high - low > 1e-9, 0, binomial_interval(0.0, fewest_trials)[1])
    low, high = low - unseen * (mean - least), high + unseen * (most - mean)
    chances = (chance, *binomial_interval(chance, np.minimum(trials, samples)))
    return chances, (mean, np.clip(low, least, mean), np.clip(high, mean, most))
