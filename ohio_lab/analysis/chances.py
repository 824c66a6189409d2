"""Each player's chance of winning from the standings, under any rules.

Seeded games are simulated once for the rules. The points that each had still to come after a round
are one possible future, and a chance is the share of those futures in which a player ends on top.

But play depends on the standings: a leader is set more often, and the others gamble. So the shares
are raised to the power that best foretells the winners of those same games. A short last round,
which is nearly all such choices, is played out from the very standings instead.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ohio_lab.bots.bot import Bot, seats_for
from ohio_lab.bots.built_in import rollout_bot
from ohio_lab.cards.streams import BOTS_STREAM, CARDS_STREAM, deal_stream
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.deals import shuffle, start_play
from ohio_lab.core.game import game_of
from ohio_lab.core.match import first_seat, match_before
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import apply_move, is_over, score, view_of
from ohio_lab.core.view import ask
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.workers import checked_threads, in_chunks
from ohio_lab.stats.intervals import win_shares

SEED = 0x0D10
CARDS_PLAYED, FEWEST_GAMES, MOST_GAMES = 2_200_000, 1_000, 4_000  # a second or two of simulation
POWERS, ROUNDS_FITTED, FUTURES_FITTED = np.linspace(0.7, 1.3, 31), 3, 800
SHORT_ROUND, LAST_DEALS = 3, 2_000  # the most cards in a hand that is played out, and how often


def simulated_scores(seating: Seating, games: int, threads: int | None = None) -> np.ndarray:
    """Play some games quietly, and return the scores by game, round and seat."""
    with in_chunks(seating.play, range(games), checked_threads(threads)) as chunks:
        return np.concatenate([chunk.results["score"] for chunk in chunks]).astype(np.int64)


def by_position(values: np.ndarray, round_index: int) -> np.ndarray:
    """List each game's values, which are by seat, from a round's position 0."""
    games, players = values.shape
    first = first_seat(np.arange(games), round_index, players)  # type: ignore[arg-type]
    return np.take_along_axis(values, np.add.outer(first, range(players)) % players, axis=1)


def _expert(rules: GameRules) -> Bot:
    return rollout_bot(game_of(rules), None, "win")


@lru_cache(maxsize=8)
def _experts_scores(rules: GameRules) -> np.ndarray:
    games = CARDS_PLAYED // rules.players // sum(rules.hand_sizes)
    seating = Seating(rules, (_expert(rules),) * rules.players, SEED)
    return simulated_scores(seating, int(np.clip(games, FEWEST_GAMES, MOST_GAMES)))


@lru_cache(maxsize=8)
def _futures(rules: GameRules, rounds_played: int) -> np.ndarray:
    """Return the points still to come, by simulated game, turn of the table and position."""
    gains = by_position(_experts_scores(rules)[:, rounds_played:].sum(axis=1), rounds_played)
    # While everyone has every position to come, seats differ less than the sample's noise does.
    turns = rules.players if len(rules.hand_sizes) - rounds_played >= rules.players else 1
    return np.stack([np.roll(gains, turn, axis=1) for turn in range(turns)], axis=1)


@kernel
def _count_wins(totals: np.ndarray, gains: np.ndarray, wins: np.ndarray) -> None:
    for row in range(len(totals)):
        for future in range(len(gains)):
            best, winners = totals[row, 0] + gains[future, 0], 0
            for player in range(totals.shape[1]):
                best = max(best, totals[row, player] + gains[future, player])
            for player in range(totals.shape[1]):
                winners += totals[row, player] + gains[future, player] == best
            for player in range(totals.shape[1]):
                wins[row, player] += (totals[row, player] + gains[future, player] == best) / winners


def _shares_won(totals: np.ndarray, futures: np.ndarray) -> np.ndarray:
    """Return the share of `futures` that each player wins from each row. Ties are shared."""
    gains, wins = futures.reshape(-1, totals.shape[1]), np.zeros(totals.shape)
    _count_wins(np.ascontiguousarray(totals), np.ascontiguousarray(gains), wins)
    return wins / len(gains)


def _raised(shares: np.ndarray, power: float) -> np.ndarray:
    return np.asarray(shares**power / (shares**power).sum(axis=-1, keepdims=True))


def _is_played_out(rules: GameRules, rounds_played: int) -> bool:
    return 0 < rounds_played == len(rules.hand_sizes) - 1 and rules.hand_sizes[-1] <= SHORT_ROUND


@lru_cache(maxsize=8)
def _power(rules: GameRules) -> float:
    """Return the power that gives the least squared error, over the last few rounds."""
    totals, shares, won = _experts_scores(rules).cumsum(axis=1), [], []
    rounds = [n for n in range(1, len(rules.hand_sizes)) if not _is_played_out(rules, n)]
    for n in rounds[-ROUNDS_FITTED:]:
        futures = _futures(rules, n)[:FUTURES_FITTED, :1]
        shares.append(_shares_won(by_position(totals[:, n - 1], n), futures))
        won.append(win_shares(by_position(totals[:, -1], n)))
    if not shares:
        return 1.0
    errors = [((_raised(np.array(shares), power) - won) ** 2).sum() for power in POWERS]
    return float(POWERS[np.argmin(errors)])


@kernel
def _deal_and_play(
    rounds: np.ndarray, deals: np.ndarray, seats: np.ndarray, scores: np.ndarray
) -> None:
    round, deal = rounds[0], deals[0]
    for number in range(len(scores)):
        shuffle(round, deal, deal_stream(SEED, number, 0, CARDS_STREAM))
        start_play(round, deal, deal_stream(SEED, number, 0, BOTS_STREAM))
        while not is_over(deal.table):
            apply_move(round, deal, ask(seats[0], view_of(round, deal)))
        for position in range(round.players):
            scores[number, position] = score(round, deal.table, position)


@lru_cache(maxsize=4096)
def _played_out(rules: GameRules, totals: tuple[int, ...]) -> np.ndarray:
    """Return each player's share of wins in last rounds that begin from these totals."""
    game, rounds, expert = game_of(rules), rounds_of(rules), _expert(rules)
    deals, scores = records(game.deal), np.empty((LAST_DEALS, rules.players), np.int64)
    deals["table"]["match"] = match_before(rounds, len(rounds) - 1, totals)
    _deal_and_play(rounds[-1:], deals, seats_for([expert], game), scores)
    return np.asarray(win_shares(scores + totals).mean(axis=0))


def chances_of_winning(
    rules: GameRules, rounds_played: int, totals: ArrayLike, part: int = 0, parts: int = 1
) -> np.ndarray:
    """Return each player's chance of winning, if all play on as `expert` does.

    `totals` are in hundredths along the last axis, from the next round's position 0. After the last
    round this is the true result, with ties shared. Each of some `parts` has futures of its own.
    """
    totals = np.asarray(totals, np.int64)
    if rounds_played == len(rules.hand_sizes):
        return win_shares(totals)
    rows = np.ascontiguousarray(totals.reshape(-1, rules.players))
    # As bytes, the rows are sorted many times faster than along an axis.
    as_bytes = rows.view(f"V{rows.itemsize * rules.players}").ravel()
    _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
    if _is_played_out(rules, rounds_played):
        chances = np.array([_played_out(rules, tuple(row)) for row in rows[firsts].tolist()])
    else:
        shares = _shares_won(rows[firsts], _futures(rules, rounds_played)[part::parts])
        chances = _raised(shares, _power(rules))
    return chances[places].reshape(totals.shape)
