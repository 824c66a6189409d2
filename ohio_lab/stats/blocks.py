"""Sums kept apart for blocks of games, so that any statistic gets an interval in constant memory.

Games are independent, whatever the dependence between their seats and cards. So leaving out one
block at a time (the jackknife) measures a statistic's variance. The sums are whole numbers, and do
not depend on how the games were cut into chunks.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.stats.intervals import BLOCKS, mean_interval, rate_interval, with_ends

Statistic = Callable[[np.ndarray], np.ndarray]


def block_sums(
    first_game: int, groups: np.ndarray, size: int, values: Sequence[np.ndarray]
) -> np.ndarray:
    """Return, by block and group, the number of cases and then the sum of each of `values`.

    The arrays broadcast together, with games first. A case whose group is negative is left out.
    """
    groups, *values = np.broadcast_arrays(groups, *values)
    blocks = (first_game + np.arange(len(groups))) % BLOCKS
    kept = groups >= 0
    places = (blocks.reshape(-1, *[1] * (groups.ndim - 1)) * size + groups)[kept]
    weights = [None, *(value[kept] for value in values)]
    sums = [np.bincount(places, weight, BLOCKS * size) for weight in weights]
    return np.stack(sums, axis=-1, dtype=float).reshape(BLOCKS, size, -1)


def mean_of(value: int, unit: float = 1) -> Statistic:
    """Return the statistic that averages the value numbered `value`, counting from 1."""
    return lambda sums: sums[..., value] / sums[..., 0] / unit


def variance_of(sums: np.ndarray) -> np.ndarray:
    """Return the variance of the first value, where the second is its square."""
    return np.asarray(mean_of(2)(sums) - mean_of(1)(sums) ** 2)


def tabulate(keys: pd.DataFrame, sums: np.ndarray, **statistics: Statistic) -> pd.DataFrame:
    """Return a row for each group that has cases. `keys` has a row for every group."""
    total, blocks = sums.sum(axis=0), np.count_nonzero(sums[..., 0], axis=0)
    columns: dict[str, Any] = {"n": total[:, 0].astype(np.int64)}
    with np.errstate(all="ignore"):
        for name, statistic in statistics.items():
            value = statistic(total)
            spread = ((statistic(total - sums) - value) ** 2).sum(axis=0)
            variance = spread * (1 - 1 / blocks) ** 2
            if name.endswith("_rate"):
                ends = rate_interval(value, variance, np.maximum(blocks, total[:, 0] / 7))
            else:
                ends = mean_interval(value, variance, blocks)
            columns |= with_ends(name, value, *ends)
    table = keys.reset_index(drop=True).assign(**columns)
    return table[table.n > 0].reset_index(drop=True)


def grid(**axes: Sequence[Any]) -> pd.DataFrame:
    """Return every combination of the keys, with the last changing fastest."""
    return pd.MultiIndex.from_product(list(axes.values()), names=list(axes)).to_frame(index=False)


WHOLE_WIN = 2520  # up to ten tied winners can share it
