"""A quick network, which is asked first and passes a move on to the full one when unsure.

It is distilled from the full network. Its inputs are coarse features that each pick a row of an
embedding, so its first layer only adds rows up. It gives each option a worth and an uncertainty.
The further the best one's lower bound is above every other's upper bound, the surer it is.
"""

from collections.abc import Callable

import numpy as np

from ohio_lab.bots.network import Embedding, Errors, Rating, Shape, misjudgement
from ohio_lab.bots.winning import approx_log
from ohio_lab.compiler.bits import count, first_bit, last_bit, select, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.memory import record_maker
from ohio_lab.compiler.vectors import (
    LANES,
    SUM_ONE,
    add,
    dense,
    dot_twice,
    look_up,
    narrow,
    relu,
    rows_of,
    two_outputs,
)

WORTH, UNCERTAINTY = range(2)  # the outputs, both in log-odds
WIDTH = 32
NO_WORTH = -(2**40)
CLOSE = 2 * SUM_ONE  # an option whose upper bound is this near the chief rival's is passed on too
FAR_BEHIND = 8 * SUM_ONE  # past `falls_from`, one that has fallen this far ends the search
UNORDERED = 64  # as `falls_from`, where an option says nothing of the next

_new_highs = record_maker(np.dtype([("highs", "i4", (64,))]))

Level = tuple[int, int]  # a value, and how many are told apart
Fields = tuple[tuple[Level | bool, ...], ...]


def quick_shape(rows: tuple[int, ...], fields: tuple[int, ...]) -> Shape:
    """`rows` and `fields` are counted for a suit, the state and an option."""
    suit, state, option = (Embedding(size, WIDTH, n) for size, n in zip(rows, fields, strict=True))
    return Shape(suit, state, (WIDTH, WIDTH), option, (WIDTH, LANES), (LANES, LANES))


def quick_rater(
    readers: tuple[Callable[..., Fields], ...], unit: float = 1.0
) -> Callable[..., tuple[Rating, int]]:
    """As `rater`, but it also returns the options to pass on: none, if the choice is sure enough.

    A worth is `unit` times log-odds. With a `caution` of 1, it is enough that the best option's
    lower bound meets every other's upper bound. Each factor of e asks for one unit more.
    """
    suit_fields, state_fields, option_fields = readers

    @inline
    def rate(
        network: Record, known: object, options: int, asked: int, errors: Errors, caution: float,
        falls_from: int,
    ) -> tuple[Rating, int]:  # fmt: skip
        lead_needed = int(SUM_ONE * approx_log(caution))
        suits = rows_of(suit_fields(known, 0)) + rows_of(suit_fields(known, 1))
        more = rows_of(suit_fields(known, 2)) + rows_of(suit_fields(known, 3))
        state = look_up(network.state, rows_of(state_fields(known)))
        state = relu(add(state, look_up(network.suit, suits + more)))
        context = narrow(dense(network.context, state))
        output, bias, highs = two_outputs(network.output), network.output.bias, _new_highs().highs
        best, rated = first_bit(options), 0
        best_worth = asked_worth = best_high = rival_high = last_worth = NO_WORTH
        while options:
            option = first_bit(options)
            options, rated = options & options - 1, rated | 1 << option
            hidden = add(context, look_up(network.option, rows_of(option_fields(known, option))))
            sums = dot_twice(output, relu(dense(network.judge, relu(hidden))))
            worth = sums[WORTH] + bias[WORTH] + int(misjudgement(errors, option) * SUM_ONE)
            high, is_best = worth + sums[UNCERTAINTY] + bias[UNCERTAINTY], worth > best_worth
            highs[unsigned(option)] = high
            asked_worth = select(option == asked, worth, asked_worth)
            rival_high = max(rival_high, select(is_best, best_high, high))
            best, best_high = select(is_best, option, best), select(is_best, high, best_high)
            best_worth = max(worth, best_worth)
            if option >= falls_from and worth < last_worth and high < best_worth - FAR_BEHIND:
                options &= 1 << (asked & 63)
            last_worth = worth
        best_low = 2 * best_worth - best_high
        rating = best, best_worth * (unit / SUM_ONE), asked_worth * (unit / SUM_ONE)
        if best_low - rival_high > lead_needed:
            return rating, 0
        close = 1 << best | rated & 1 << (asked & 63)
        while rated:
            option = first_bit(rated)
            rated &= rated - 1
            close |= (highs[unsigned(option)] > min(best_low, rival_high) - CLOSE) * (1 << option)
        return rating, close

    return rate


@inline
def level(value: float, levels: int) -> Level:
    return max(int(value), 0), levels


@inline
def suit_ends(mine: int, unseen: int) -> tuple[int, int, int, int]:
    """Count the unseen cards over a suit's two top cards, and under its two bottom ones."""
    top, rest = last_bit(mine | 1), mine & (mine - 1)
    second = last_bit(mine & ~(1 << top) | 1)
    return (
        count(unseen >> top), count(unseen >> second),
        count(unseen & ~mine & (mine - 1)), count(unseen & ~rest & (rest - 1)),
    )  # fmt: skip
