"""A quick network, which is asked first and passes a move on to the full one when unsure.

It is distilled from the full network. Its inputs are coarse features that each pick a row of an
embedding, so its first layer only adds rows up. It gives each option a worth and an uncertainty.
The further the best one's lower bound is above every other's upper bound, the surer it is.
"""

from collections.abc import Callable

from ohio_lab.bots.network import Embedding, Errors, Rating, Shape, misjudgement
from ohio_lab.bots.winning import approx_exp
from ohio_lab.compiler.bits import count, first_bit, last_bit, select
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.vectors import (
    LANES,
    SUM_ONE,
    add,
    dense,
    look_up,
    narrow,
    numbers,
    relu,
    rows_of,
)

WORTH, UNCERTAINTY = range(2)  # the outputs, both in log-odds
WIDTH = 32
NO_WORTH = -(2**40)

Level = tuple[int, int]  # a value, and how many are told apart
Fields = tuple[tuple[Level | bool, ...], ...]


def quick_shape(rows: tuple[int, ...], fields: tuple[int, ...]) -> Shape:
    """`rows` and `fields` are counted for a suit, the state and an option."""
    suit, state, option = (Embedding(size, WIDTH, n) for size, n in zip(rows, fields, strict=True))
    return Shape(suit, state, (WIDTH, WIDTH), option, (WIDTH, LANES), (LANES, LANES))


def quick_rater(
    readers: tuple[Callable[..., Fields], ...], unit: float = 1.0
) -> Callable[..., tuple[Rating, float]]:
    """As `rater`, with how sure the choice is too. A worth is `unit` times log-odds.

    Sureness is 1 where the best option's lower bound just meets a rival's upper bound, and e times
    that for each unit of log-odds between them.
    """
    suit_fields, state_fields, option_fields = readers

    @inline
    def rate(
        network: Record, known: object, options: int, asked: int, errors: Errors
    ) -> tuple[Rating, float]:
        suits = rows_of(suit_fields(known, 0)) + rows_of(suit_fields(known, 1))
        more = rows_of(suit_fields(known, 2)) + rows_of(suit_fields(known, 3))
        state = look_up(network.state, rows_of(state_fields(known)))
        state = relu(add(state, look_up(network.suit, suits + more)))
        context = narrow(dense(network.context, state))
        best = first_bit(options)
        best_worth = asked_worth = best_high = rival_high = NO_WORTH
        while options:
            option = first_bit(options)
            options &= options - 1
            hidden = add(context, look_up(network.option, rows_of(option_fields(known, option))))
            outputs = numbers(dense(network.output, relu(dense(network.judge, relu(hidden)))))
            worth = outputs[WORTH] + int(misjudgement(errors, option) * SUM_ONE)
            high, is_best = worth + outputs[UNCERTAINTY], worth > best_worth
            asked_worth = select(option == asked, worth, asked_worth)
            rival_high = max(rival_high, select(is_best, best_high, high))
            best, best_high = select(is_best, option, best), select(is_best, high, best_high)
            best_worth = max(worth, best_worth)
        fear = (rival_high - (2 * best_worth - best_high)) / SUM_ONE
        rating = best, best_worth * (unit / SUM_ONE), asked_worth * (unit / SUM_ONE)
        return rating, approx_exp(-min(max(fear, -8.0), 8.0))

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
