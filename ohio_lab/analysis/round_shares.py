"""What each round adds to a game's points, and to the swing in its totals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.tallies import scale_of
from ohio_lab.render.result import Column
from ohio_lab.stats.intervals import Statistic, block_sums, mean_of, variance_of
from ohio_lab.stats.tables import tabulate

ROUND = Column("round", "Round")
POINTS_SHARE = Column("points_share", "Share of the points", ".1%")
SWING_SHARE = Column(
    "variance_share", "Share of the swing", ".1%",
    "The swing is how much scores vary from game to game (their variance).",
)  # fmt: skip


def round_sums(rules: GameRules, first_game: int, scores: np.ndarray) -> np.ndarray:
    """Sum scores, given by game, round and seat, and their squares."""
    units = scores.astype(np.int64) // scale_of(rules).unit
    rounds = np.arange(units.shape[1])[:, None]
    return block_sums(first_game, rounds, len(rounds), [units, units**2])


@np.errstate(all="ignore")
def _shares(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / values.sum(axis=-1, keepdims=True))


def swing_shares(sums: np.ndarray) -> np.ndarray:
    return _shares(variance_of(sums))


def round_table(rules: GameRules, sums: np.ndarray, seats: int) -> pd.DataFrame:
    """Return a row for each round, from the `round_sums` of so many seats."""
    keys = pd.DataFrame({"round": range(1, len(rules.hand_sizes) + 1), "cards": rules.hand_sizes})
    statistics: Mapping[str, Statistic] = {
        "mean_score": mean_of(1, POINT / scale_of(rules).unit),
        POINTS_SHARE.name: lambda sums: _shares(sums[..., 1]),
        SWING_SHARE.name: swing_shares,
    }
    certain = dict.fromkeys([POINTS_SHARE.name, SWING_SHARE.name], len(keys) == 1)
    return tabulate(keys, sums, seats, statistics, certain)
