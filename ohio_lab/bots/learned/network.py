"""The shape of each network, and their forward pass.

One layer reads each suit and the four results are added, so suits are interchangeable. With the
state of the round, that sum becomes a context, once a decision. Each option (a card or a bid) is
then added to the context and judged by two small layers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ohio_lab.core.jit import Record, inline
from ohio_lab.core.vectors import LANES, Vector, add, dense, join, layer_dtype, relu
from ohio_lab.games.family import OHIO, PESKAC
from ohio_lab.games.peskac.state import KINDS

# The bid network has one output for each difference between tricks and bid, modulo this.
MISS_OUTPUTS = 32


class Shape(NamedTuple):
    """Each layer's inputs and outputs."""

    suit: tuple[int, int]
    state: tuple[int, int]
    context: tuple[int, int]
    option: tuple[int, int]
    judge: tuple[int, int]
    output: tuple[int, int]


def _shape(
    inputs: tuple[int, int, int], suit: int, state: int, option: int, judge: int, outputs: int
) -> Shape:
    return Shape(
        suit=(inputs[0], suit),
        state=(inputs[1] + suit, state),
        context=(state, option),
        option=(inputs[2], option),
        judge=(option, judge),
        output=(judge, outputs),
    )


# Each starts from the number of features of a suit, of the state and of an option.
SHAPES = {
    "card": _shape((24, 64, 32), 32, 64, 64, 32, LANES),
    "bid": _shape((24, 32, 16), 64, 96, 64, 32, MISS_OUTPUTS),
    "minuses": _shape((32, 32, 32), 32, 64, 64, 32, LANES),
    "sevens": _shape((40, 32, 32), 32, 64, 64, 32, LANES),
}
NETWORKS = {OHIO: ("card", "bid"), PESKAC: KINDS}


def brain_dtype(networks: Iterable[str]) -> np.dtype:
    return np.dtype(
        [
            (name, [(layer, layer_dtype(*size)) for layer, size in SHAPES[name]._asdict().items()])
            for name in networks
        ]
    )


BRAINS = {family: brain_dtype(networks) for family, networks in NETWORKS.items()}


@inline
def read_suit(network: Record, suit_features: Vector) -> Vector:
    return relu(dense(network.suit, suit_features))


@inline
def read_state(network: Record, state_features: Vector, suits: Vector) -> Vector:
    return dense(network.context, relu(dense(network.state, join(state_features, suits))))


@inline
def judge_option(network: Record, context: Vector, option_features: Vector) -> Vector:
    hidden = relu(add(context, dense(network.option, option_features)))
    return dense(network.output, relu(dense(network.judge, hidden)))
