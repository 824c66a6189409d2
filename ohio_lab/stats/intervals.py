"""95% intervals. Where the data cannot support one, its ends are NaN."""

from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

UPPER_TAIL = 0.975
Z = float(ndtri(UPPER_TAIL))
FEW_CLUSTERS = 30  # with fewer, a measured variance is too rough to narrow a rate's interval

Numbers = Any  # a number, an array or a pandas column


def half_width(variance: Numbers, clusters: Numbers) -> Numbers:
    """Return Student's half-width, from the plug-in variance of a mean over `clusters` units."""
    with np.errstate(all="ignore"):
        freedom = np.where(clusters >= 2, clusters - 1.0, np.nan)
        return stdtrit(freedom, UPPER_TAIL) * np.sqrt(np.maximum(variance, 0) * clusters / freedom)


def mean_interval(mean: Numbers, variance: Numbers, clusters: Numbers) -> tuple[Numbers, Numbers]:
    """A sample with no spread gets no interval: it has not shown that there is none."""
    half = np.where(variance > 1e-12 * mean**2 / clusters, half_width(variance, clusters), np.nan)
    return mean - half, mean + half


def wilson(rate: Numbers, n: Numbers) -> tuple[Numbers, Numbers]:
    centre = (rate + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * np.sqrt(rate * (1 - rate) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def rate_interval(rate: Numbers, variance: Numbers, clusters: Numbers) -> tuple[Numbers, Numbers]:
    """Return Wilson's interval for as many independent trials as would have this variance."""
    with np.errstate(all="ignore"):
        trials = np.divide(rate * (1 - rate), variance)
    is_measured = (clusters >= FEW_CLUSTERS) & (variance > 1e-12 / clusters)
    return wilson(rate, np.where(is_measured, trials, clusters))


def end_names(column: str) -> tuple[str, str]:
    """Name the columns of an interval: `mean_score` has `score_low`, `win_rate` has `win_low`."""
    stem = column.removeprefix("mean_").removesuffix("_rate")
    return f"{stem}_low", f"{stem}_high"


def with_ends(column: str, value: Numbers, low: Numbers, high: Numbers) -> dict[str, Numbers]:
    return dict(zip((column, *end_names(column)), (value, low, high), strict=True))


def sample_mean(values: np.ndarray) -> tuple[Numbers, Numbers, Numbers]:
    """Return the mean of independent values along the first axis, with its interval."""
    mean = values.mean(axis=0)
    half = half_width(values.var(axis=0) / len(values), len(values))
    return mean, mean - half, mean + half


BLOCKS = 100  # games are dealt round into this many, where an interval needs independent parts
