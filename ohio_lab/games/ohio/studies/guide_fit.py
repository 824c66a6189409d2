"""The things that the bidding guide counts, and the bot that bids by it."""

import numpy as np
import pandas as pd

from ohio_lab.analysis.topic import Setup
from ohio_lab.cards.sets import TWOS, suit_cards
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import inline, kernel, records
from ohio_lab.compiler.memory import record_reader
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.play import place_bid
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS, NO_TRUMP
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import rewind

ITEMS = (
    "Start with",
    "Ace of trumps",
    "King of trumps",
    "Queen of trumps",
    "Each trump J or 10",
    "Each trump 9 to 6",
    "Each trump 5 to 2",
    "Each other ace",
    "Each other king",
    "Each other queen",
    "Each other J or 10",
    "Each other 5 to 2",
    "Each side suit with no card under 6",
    "Each side suit of one card or none",
    "Each side-suit card past the fourth",
    "If you lead first",
    "Each bid that you have heard",
    "Each trick in those bids",
)
ITEM_COUNT = len(ITEMS)
TRICKS, NIL = 0, 1  # the two counts: tenths of a trick, and tenths of a case for bidding nil
TENTHS = 10

# By hand size, whether there is a trump, count and item.
SHEET = np.dtype(
    [
        ("tenths", "i8", (MAX_CARDS + 1, 2, 2, ITEM_COUNT)),
        ("is_covered", "i8", (MAX_CARDS + 1, 2)),
    ]
)
_sheet_at = record_reader(SHEET)

ACES, KINGS, QUEENS, TENS_UP = TWOS << 12, TWOS << 11, TWOS << 10, TWOS * 0b11 << 8
MIDDLE, LOW = TWOS * 0b1111 << 4, TWOS * 0b1111


@inline
def items_of(view: View) -> tuple[int, ...]:
    """Return how many of each of `ITEMS` a bidder has."""
    trumps, others = view.hand & view.trumps, view.hand & ~view.trumps
    exposed = short = long = 0
    for suit in range(4):
        if suit_cards(suit) != view.trumps:
            held = others & suit_cards(suit)
            exposed += held != 0 and held & LOW == 0
            short += count(held) <= 1
            long += max(count(held) - 4, 0)
    heard = view.position if view.bid_of(0) >= 0 else 0
    return (
        1,
        count(trumps & ACES), count(trumps & KINGS), count(trumps & QUEENS),
        count(trumps & TENS_UP), count(trumps & MIDDLE), count(trumps & LOW),
        count(others & ACES), count(others & KINGS), count(others & QUEENS),
        count(others & TENS_UP), count(others & LOW),
        exposed, short, long,
        int(view.position == view.first_leader), heard, view.total_bid,
    )  # fmt: skip


@kernel
def bid_by_guide(view: View, address: int) -> int:
    sheet, has_trump = _sheet_at(address), int(view.trumps != 0)
    if not sheet.is_covered[view.cards, has_trump]:
        raise ValueError("the guide has no column for this round")
    tricks = nil = 0
    for item, number in enumerate(items_of(view)):
        tricks += number * sheet.tenths[view.cards, has_trump, TRICKS, item]
        nil += number * sheet.tenths[view.cards, has_trump, NIL, item]
    return view.nearest_bid(0.0 if nil > 0 else tricks / TENTHS)


@kernel
def list_bids(rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` by round, game and position with each bidder's items, and then the bid."""
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            rewind(round, deals[0], log)
            for position in range(round.players):
                row = out[index, game, position]
                for item, number in enumerate(items_of(view_of(round, deals[0]))):
                    row[item] = number
                row[ITEM_COUNT] = log.table.bids[position]
                place_bid(round, deals[0], log.table.bids[position])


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
