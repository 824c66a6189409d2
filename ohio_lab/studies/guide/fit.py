"""Fitting the guide's values to a bot's bids, by least squares in whole tenths."""

import numpy as np
import pandas as pd

from ohio_lab.core.jit import records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, NO_TRUMP
from ohio_lab.games.rulebook import rounds_of
from ohio_lab.studies.guide.items import ITEM_COUNT, ITEMS, TENTHS, list_bids
from ohio_lab.studies.topic import Setup

# The nil count is fitted to this many tenths either side of zero, so that rounding loses little.
NIL_TENTHS = 20
RIDGE = 1e-4  # for each case, since some items always go together
LEAST_USE = 0.015  # an item stays if the squared error would grow by this share without it


def count_bids(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Return the products of items and bid with each other: by round, for nils and the rest."""
    games, rounds, players = chunk.results.shape
    listed = np.empty((rounds, games, players, ITEM_COUNT + 1))
    list_bids(rounds_of(setup.rules), chunk.logs, records(DEAL), listed)
    rows = listed.reshape(rounds, games * players, ITEM_COUNT + 1)
    kinds = np.stack([rows * (rows[..., -1:] == 0), rows * (rows[..., -1:] != 0)], axis=1)
    return np.asarray(kinds.swapaxes(-1, -2) @ kinds)


def _useful_items(products: np.ndarray, targets: np.ndarray, squares: float) -> list[int]:
    """Drop the item that explains least for as long as it is hardly missed: people count these."""
    items = list(range(ITEM_COUNT))
    while len(items) > 1:
        inverse = np.linalg.inv(products[np.ix_(items, items)])
        values = inverse @ targets[items]
        explained = (values**2 / inverse.diagonal())[1:]
        if explained.min() > LEAST_USE * (squares - values @ targets[items]):
            break
        del items[1 + explained.argmin()]
    return items


def _whole_fit(products: np.ndarray, targets: np.ndarray, squares: float) -> np.ndarray:
    """Round one value at a time and refit the rest, which then make up for the rounding."""
    cases = max(products[0, 0], 1)
    spread = products.diagonal() - products[0] ** 2 / cases
    products = products + RIDGE * cases * np.eye(ITEM_COUNT)
    values, free = np.zeros(ITEM_COUNT), _useful_items(products, targets, squares)
    for item in sorted(free, key=lambda item: -spread[item]):
        rest = targets[free] - products[free] @ values
        fitted = np.linalg.solve(products[np.ix_(free, free)], rest)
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
        counts = {"tricks": (bids, TENTHS * bids[-1], TENTHS**2 * bids[-1, -1])}
        if has_nil_count:
            both = nils + others
            counts["nil"] = (both, NIL_TENTHS * (nils[0] - others[0]), NIL_TENTHS**2 * both[0, 0])
        for name, (products, targets, squares) in counts.items():
            column = {"cards": cards, "trump": trump, "count": name, "item": ITEMS}
            values = _whole_fit(products[:-1, :-1], targets[:-1], squares)
            columns.append(pd.DataFrame(column | {"n": int(products[0, 0]), "tenths": values}))
    return pd.concat(columns, ignore_index=True)
