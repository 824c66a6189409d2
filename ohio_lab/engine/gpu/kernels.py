"""The GPU's entry points. Each only gives a thread its share of what the CPU's loops do."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numba import cuda

from ohio_lab.core.jit import inline, record_type
from ohio_lab.engine.loop import CURSORS, STOPPED, deal_player
from ohio_lab.engine.tallying import SCRATCH, add_game, sum_game
from ohio_lab.games.family import Family


def _caller(functions: tuple[Any, ...]) -> Callable[..., int]:
    """A GPU cannot call through an address, so a bot's code is its place among `functions`."""
    *earlier, last = functions
    if not earlier:
        return inline(lambda view, code: last(view, code[1]))
    place, call_earlier = len(earlier), _caller(tuple(earlier))
    return inline(
        lambda view, code: last(view, code[1]) if code[0] == place else call_earlier(view, code)
    )


@lru_cache(maxsize=64)
def deal_kernel(family: Family, functions: tuple[Any, ...]) -> Callable[..., None]:
    """Return the kernel that plays a deal in each thread, for a line-up made of `functions`."""
    play_deal, cursor_type = deal_player(_caller(functions)), record_type(CURSORS[family])

    def play_deals(
        seats: Any, rounds: Any, seed: int, first_game: int, results: Any, logs: Any,
        logged_games: int, endings: Any,
    ) -> None:  # fmt: skip
        # Neighbours play the same round, so that their hands are of one size.
        round_index, index = divmod(cuda.grid(1), len(results))
        if round_index < len(rounds):
            endings[index, round_index] = STOPPED  # all that a bot's exception leaves behind
            cursor = cuda.local.array(1, cursor_type)[0]
            endings[index, round_index] = play_deal(
                seats, rounds, seed, first_game, index, round_index,
                results, logs[:logged_games], cursor, (0,),
            )  # fmt: skip

    return play_deals


def add_games(
    tallies: Any, scale: Any, groups: Any, bots: Any, first_game: int, results: Any
) -> None:
    index = cuda.grid(1)
    if index < len(results):
        scratch = cuda.local.array(SCRATCH, np.int64)
        add_game(results[index], tallies, scale, groups, bots, first_game + index, scratch)


def sum_games(results: Any, sums: Any) -> None:
    index = cuda.grid(1)
    if index < len(results):
        sum_game(results[index], sums[index])
