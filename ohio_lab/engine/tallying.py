"""Counting games, in either family: into a run's tallies, or into each game's own sums."""

from typing import Any

import numpy as np
from numba import types

from ohio_lab.core.dispatch import by_first_argument
from ohio_lab.core.jit import inline, kernel, record_type
from ohio_lab.engine.adapters import adapter_for
from ohio_lab.engine.ohio import tallies as ohio
from ohio_lab.engine.ohio.results import RESULT as OHIO_RESULT
from ohio_lab.engine.peskac import tallies as peskac
from ohio_lab.engine.peskac.results import RESULT as PESKAC_RESULT
from ohio_lab.engine.totals import Scale, scale_of
from ohio_lab.games.family import OHIO, family_of
from ohio_lab.games.ohio.state import MAX_PLAYERS
from ohio_lab.games.rulebook import GameRules

SCRATCH = (5, MAX_PLAYERS)
POINTS, BIDS_MADE, NILS = range(3)  # a seat's sums over a game; without bids, only the first

_OHIO_GAME, _PESKAC_GAME = (
    types.Array(record_type(result), 2, "C") for result in (OHIO_RESULT, PESKAC_RESULT)
)
add_game = by_first_argument({_OHIO_GAME: ohio.add_game, _PESKAC_GAME: peskac.add_game})


def keys_of(rules: GameRules, names: list[str]) -> tuple[Scale, np.ndarray, np.ndarray]:
    """Return the scale, each round's group and each seat's bot: the first seat of that name."""
    groups, bots = adapter_for(rules).round_groups(rules), [names.index(name) for name in names]
    return scale_of(rules), np.array(groups, np.int64), np.array(bots, np.int64)


def add_games(
    tallies: Any, rules: GameRules, names: list[str], first_game: int, results: np.ndarray
) -> None:
    _add_games(tallies, *keys_of(rules, names), first_game, results, np.zeros(SCRATCH, np.int64))


@kernel
def _add_games(
    tallies: Any, scale: Scale, groups: np.ndarray, bots: np.ndarray, first_game: int,
    results: np.ndarray, scratch: np.ndarray,
) -> None:  # fmt: skip
    for index in range(len(results)):
        add_game(results[index], tallies, scale, groups, bots, first_game + index, scratch)


@inline
def _sum_points(game: np.ndarray, sums: np.ndarray) -> None:
    for seat in range(len(sums)):
        sums[seat, POINTS] = 0
        for deal in range(len(game)):
            sums[seat, POINTS] += game[deal, seat].score


@inline
def _sum_points_and_bids(game: np.ndarray, sums: np.ndarray) -> None:
    _sum_points(game, sums)
    for seat in range(len(sums)):
        sums[seat, BIDS_MADE] = sums[seat, NILS] = 0
        for deal in range(len(game)):
            sums[seat, BIDS_MADE] += game[deal, seat].bid == game[deal, seat].tricks
            sums[seat, NILS] += game[deal, seat].bid == 0


sum_game = by_first_argument({_OHIO_GAME: _sum_points_and_bids, _PESKAC_GAME: _sum_points})


def sums_shape(rules: GameRules, games: int) -> tuple[int, int, int]:
    return games, rules.players, (NILS if family_of(rules) is OHIO else POINTS) + 1


@kernel
def sum_games(results: np.ndarray, sums: np.ndarray) -> None:
    for index in range(len(results)):
        sum_game(results[index], sums[index])
