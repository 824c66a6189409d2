"""Each player's chance of winning from the standings, under any rules.

Seeded games are simulated once for the rules. The points that each had still to come after a round
are one possible future, and a chance is the share of those futures in which a player ends on top.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ohio_lab.bots.built_in import rollout_bot
from ohio_lab.core.game import game_of
from ohio_lab.core.match import first_seat
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import Seating
from ohio_lab.engine.workers import checked_threads, in_chunks

SEED = 0x0D10
CARDS_PLAYED, FEWEST_GAMES, MOST_GAMES = 1_100_000, 1_000, 4_000  # a second or two of simulation
BLOCK = 200_000  # how many final totals are held at once


def simulated_scores(seating: Seating, games: int, threads: int | None = None) -> np.ndarray:
    """Play some games quietly, and return the scores by game, round and seat."""
    with in_chunks(seating.play, range(games), checked_threads(threads)) as chunks:
        return np.concatenate([chunk.results["score"] for chunk in chunks]).astype(np.int64)


def by_position(values: np.ndarray, round_index: int) -> np.ndarray:
    """List each game's values, which are by seat, from a round's position 0."""
    games, players = values.shape
    first = first_seat(np.arange(games), round_index, players)  # type: ignore[arg-type]
    return np.take_along_axis(values, np.add.outer(first, range(players)) % players, axis=1)


@lru_cache(maxsize=8)
def _experts_scores(rules: GameRules) -> np.ndarray:
    games = np.clip(
        CARDS_PLAYED // rules.players // sum(rules.hand_sizes), FEWEST_GAMES, MOST_GAMES
    )
    experts = (rollout_bot(game_of(rules), None, "win"),) * rules.players
    return simulated_scores(Seating(rules, experts, SEED), int(games))


def futures(rules: GameRules, rounds_played: int) -> np.ndarray:
    """Return the points still to come, by simulated game, turn of the table and position."""
    rounds_left = len(rules.hand_sizes) - rounds_played
    if rounds_left == 0:
        return np.zeros((1, 1, rules.players), np.int64)
    gains = by_position(_experts_scores(rules)[:, rounds_played:].sum(axis=1), rounds_played)
    # While everyone has every position to come, seats differ less than the sample's noise does.
    turns = rules.players if rounds_left >= rules.players else 1
    return np.stack([np.roll(gains, turn, axis=1) for turn in range(turns)], axis=1)


def shares_won(totals: ArrayLike, futures: np.ndarray) -> np.ndarray:
    """Return the share of `futures` that each player wins from `totals`. Ties are shared."""
    totals = np.asarray(totals)
    players = totals.shape[-1]
    gains = np.ascontiguousarray(futures.reshape(-1, players).T)[:, None]
    rows = np.ascontiguousarray(totals.reshape(-1, players))
    # As bytes, the rows are sorted many times faster than along an axis.
    as_bytes = rows.view(f"V{rows.itemsize * players}").ravel()
    _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
    shares = []
    for block in np.array_split(rows[firsts], len(firsts) * gains.size // BLOCK + 1):
        finals = block.T[..., None] + gains
        on_top = finals == finals.max(axis=0)
        shares.append((on_top / on_top.sum(axis=0, dtype=np.int8)).mean(axis=-1).T)
    return np.concatenate(shares)[places].reshape(totals.shape)


def chances_of_winning(rules: GameRules, rounds_played: int, totals: ArrayLike) -> np.ndarray:
    """Return each player's chance of winning, if all play on as `expert` does.

    `totals` are in hundredths along the last axis, from the next round's position 0. After the last
    round this is the true result, with ties shared.
    """
    return shares_won(totals, futures(rules, rounds_played))
