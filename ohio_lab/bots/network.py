"""The shape of each network, and their forward pass.

One layer reads each suit and the four results are added, so suits are interchangeable. With the
state of the round, that sum becomes a context, once a decision. Each option (a card or a bid) is
then added to the context and judged by two small layers.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ohio_lab.cards.sets import below
from ohio_lab.cards.streams import draw, scale_to_fraction
from ohio_lab.compiler.bits import count, first_bit, last_bit, select
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.memory import copy_record
from ohio_lab.compiler.vectors import (
    SUM_ONE,
    Vector,
    add,
    add_halves,
    dense,
    inputs_of,
    layer_dtype,
    numbers,
    put,
    relu,
    table_dtype,
)
from ohio_lab.core.view import SeatView

Inputs = tuple[Callable[..., Vector], ...]  # of a suit, of the state and of an option
Rating = tuple[int, float, float]  # the best option, its worth, and that of the one asked about


class Embedding(NamedTuple):
    """A layer that adds up one of its rows for each field of its input."""

    rows: int
    outputs: int
    fields: int


class Shape(NamedTuple):
    """Each layer's inputs and outputs."""

    suit: tuple[int, int] | Embedding
    state: tuple[int, int] | Embedding
    context: tuple[int, int]
    option: tuple[int, int] | Embedding
    judge: tuple[int, int]
    output: tuple[int, int]

    @property
    def is_quick(self) -> bool:
        return isinstance(self.suit, Embedding)


def network_shape(
    inputs: tuple[int, int, int], suit: int, state: int, option: int, judge: int, outputs: int
) -> Shape:
    """`inputs` are the numbers of features of a suit, of the state and of an option."""
    return Shape(
        suit=(inputs[0], suit),
        state=(inputs[1] + suit, state),
        context=(state, option),
        option=(inputs[2], option),
        judge=(option, judge),
        output=(judge, outputs),
    )


def _network_dtype(shape: Shape) -> np.dtype:
    return np.dtype(
        [
            (layer, (table_dtype if isinstance(size, Embedding) else layer_dtype)(*size[:2]))
            for layer, size in shape._asdict().items()
        ]
    )


def settings_dtype(shapes: Mapping[str, Shape]) -> np.dtype:
    """Return the record that `expert` and `casual` are given at every move."""
    style = [(name, "i8") for name in ("goal", "shade", "likeliest", "has_quick")]
    errors = [
        (name, "f8")
        for name in ("bid_noise", "card_noise", "optimism", "forgetting", "risk_tolerance")
    ]
    networks = [(name, _network_dtype(shape)) for name, shape in shapes.items()]
    return np.dtype([("networks", networks), *style, *errors])


class Errors(NamedTuple):
    """How a casual player misjudges, so that only a close call can go wrong.

    A card seems better by up to `noise`. To a bidder, taking too many tricks seems likelier by
    `bid_bias`, and too few less likely by as much. Both are in log-odds.
    """

    noise: float
    bid_bias: float
    stream: int


@inline
def errors_of(view: SeatView, noise: float, bid_bias: float, wavering: float = 0.0) -> Errors:
    """Return the errors of one move, whose bid_bias is off by up to `wavering` either way."""
    stream = view.table_.bots_stream ^ view.decisions_made << 40
    if wavering:
        bid_bias += wavering * (2 * scale_to_fraction(draw(stream, 0)) - 1)
    return Errors(noise, bid_bias, stream)


@inline
def misjudgement(errors: Errors, option: int) -> float:
    return errors.noise * scale_to_fraction(draw(errors.stream, option)) if errors.noise else 0.0


@inline
def forget_cards(view: SeatView, forgetting: float, table: Record) -> None:
    """Copy the table, less the played cards below the queen in each suit that is forgotten."""
    copy_record(table, view.table_)
    for suit in range(4):
        if scale_to_fraction(draw(table.bots_stream, suit)) < forgetting:
            table.played &= ~below(16 * suit + 10) | table.trick


def rater(
    readers: Inputs,
    worth_of: Callable[..., tuple[float, float]],
) -> Callable[..., Rating]:
    """Return a function that rates a set of options. Each argument reads what is `known`.

    `worth_of` gives an option's worth, and the most that any higher option could be worth.
    """
    suit_inputs, state_inputs, option_inputs = readers

    # Loops, and not copies of their bodies, keep the code small enough for the processor's caches.
    @inline
    def rate(network: Record, known: object, options: int, asked: int, errors: Errors) -> Rating:
        suits, state = inputs_of(network.suit, 4), inputs_of(network.state, 1)
        for suit in range(4):
            of_suit = suit_inputs(known, suit)
            put(suits, suit * len(of_suit), of_suit)
        of_state = state_inputs(known)
        put(state, 0, of_state)
        put(state, len(of_state), add_halves(add_halves(relu(dense(network.suit, suits)))))
        context = dense(network.context, relu(dense(network.state, state)))

        best, best_worth, asked_worth = first_bit(options), -math.inf, -math.inf
        inputs = inputs_of(network.option, 1)
        while options:
            option = first_bit(options)
            options &= options - 1
            put(inputs, 0, option_inputs(known, option))
            hidden = relu(add(context, dense(network.option, inputs)))
            outputs = numbers(dense(network.output, relu(dense(network.judge, hidden))))
            worth, ceiling = worth_of(known, outputs, option, errors.bid_bias)
            worth += misjudgement(errors, option)
            asked_worth = worth if option == asked else asked_worth
            best = select(worth > best_worth, option, best)
            best_worth = max(worth, best_worth)
            if ceiling + errors.noise < best_worth:
                options &= 1 << (asked & 63)
        return best, best_worth, asked_worth

    return rate


@inline
def log_odds(known: object, outputs: np.ndarray, card: int, bid_bias: float) -> tuple[float, float]:
    """Read a card network's one output."""
    return outputs[0] / SUM_ONE, math.inf


@inline
def in_suit(tally: int, start: int) -> int:
    return tally >> start & 15


@inline
def unbeaten_score(cards_beyond: int, density: float) -> float:
    """Return 1 for a card with none beyond it, falling as more are likely to be in play."""
    return 1 / (1 + cards_beyond * density)


@inline
def height(mine: int, unseen: int, density: float) -> tuple[float, int]:
    """Rate the top card of `mine`, and return the cards under it."""
    top = last_bit(mine | 1)
    return (mine != 0) * unbeaten_score(count(unseen >> top), density), mine & ~(1 << top)


@inline
def depth(mine: int, unseen: int, density: float) -> tuple[float, int]:
    """Rate the bottom card of `mine`, and return the cards over it."""
    rest = mine & (mine - 1)
    return (mine != 0) * unbeaten_score(count(unseen & ((mine ^ rest) - 1)), density), rest
