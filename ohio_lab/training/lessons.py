"""What self-play hands to the learner."""

from typing import NamedTuple

import numpy as np

from ohio_lab.bots.learned.network import SHAPES


class Lessons(NamedTuple):
    """Decisions, each with a run of options, and what came of each option."""

    suits: np.ndarray
    states: np.ndarray
    sizes: np.ndarray  # the number of options in each decision
    options: np.ndarray
    outcomes: np.ndarray  # for a card, its reward; for a bid, the bid, tricks and hand size
    filled: np.ndarray  # how many decisions, and how many options


def empty_lessons(network: str, decisions: int, options: int) -> Lessons:
    shape = SHAPES[network]
    return Lessons(
        np.empty((decisions, 4, shape.suit[0]), np.int16),
        np.empty((decisions, shape.state[0] - shape.suit[1]), np.int16),
        np.empty(decisions, np.int64),
        np.empty((options, shape.option[0]), np.int16),
        np.empty((options, 3), np.float32),
        np.zeros(2, np.int64),
    )
