"""Fitting the guide's values to a bot's bids, by least squares in whole tenths."""

import numpy as np
import pandas as pd

from ohio_lab.core.jit import records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.rules import Rules, rounds_of
from ohio_lab.games.ohio.state import DEAL, NO_TRUMP
from ohio_lab.studies.guide.items import ITEM_COUNT, ITEMS, TENTHS, list_bids
from ohio_lab.studies.topic import Setup

# The nil count is fitted to this many tenths either side of zero, so that rounding loses little.
NIL_TENTHS = 20
RIDGE = 1e-3  # for each case: it keeps items that always go together from cancelling out


def count_bids(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Return the products of items and bid with each other: by round, for nils and the rest."""
    games, rounds, players = chunk.results.shape
    rows = np.empty((rounds, games, players, ITEM_COUNT + 1))
    list_bids(rounds_of(setup.rules), chunk.logs, records(DEAL), rows)
    rows = rows.reshape(rounds, games * players, ITEM_COUNT + 1)
    kinds = np.stack([rows * (rows[..., -1:] == 0), rows * (rows[..., -1:] != 0)], axis=1)
    return np.asarray(kinds.swapaxes(-1, -2) @ kinds)


def _whole_fit(products: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Round one value at a time and refit the rest, which then make up for the rounding."""
    products = products + RIDGE * products[0, 0] * np.diag(np.arange(ITEM_COUNT) > 0)
    values, free = np.zeros(ITEM_COUNT), list(range(ITEM_COUNT))
    spread = products.diagonal() - products[0] ** 2 / max(products[0, 0], 1)
    for item in np.argsort(-spread, kind="stable"):
        rest = targets[free] - products[free] @ values
        fitted = np.linalg.lstsq(products[np.ix_(free, free)], rest)[0]
        values[item] = np.rint(fitted[free.index(item)])
        free.remove(item)
    return values.astype(np.int64)


def fit_guide(rules: Rules, sums: np.ndarray) -> pd.DataFrame:
    """Return a row for each item of each column of the guide."""
    rounds, columns = rounds_of(rules), []
    has_trump = rounds["trump_rule"] != NO_TRUMP
    for cards, trump in sorted(set(zip(rules.hand_sizes, has_trump.tolist(), strict=True))):
        same = (rounds["cards"] == cards) & (has_trump == trump)
        nils, others = sums[same].sum(axis=0)
        points = rounds["points"][same]
        # A nil that pays more than one trick does is a choice of its own, and no small bid.
        has_nil_count = (points[:, 0, 0] > points[:, 1, 1]).any()
        bids = others if has_nil_count else nils + others
        counts = {"tricks": (bids, TENTHS * bids[-1])}
        if has_nil_count:
            counts["nil"] = (nils + others, NIL_TENTHS * (nils[0] - others[0]))
        for name, (products, targets) in counts.items():
            column = {"cards": cards, "trump": trump, "count": name, "item": ITEMS}
            values = _whole_fit(products[:-1, :-1], targets[:-1])
            columns.append(pd.DataFrame(column | {"n": int(products[0, 0]), "tenths": values}))
    return pd.concat(columns, ignore_index=True)
