"""The count behind the bidding guide: its items, bidding by it, and fitting it to a bot's bids."""

import numpy as np
import pandas as pd

from ohio_lab.analysis.hand_features import hand_features_of, hands_of
from ohio_lab.analysis.topic import Setup
from ohio_lab.cards.sets import ONE_SUIT, suit_cards
from ohio_lab.compiler.bits import first_bit, last_bit
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.compiler.memory import record_reader
from ohio_lab.core.rules import rounds_of
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.analysis.hand_features import (
    QUEEN,
    RANK_NAMES,
    TEN,
    first_middle_rank,
)
from ohio_lab.games.ohio.analysis.studies.hands import SIZES
from ohio_lab.games.ohio.rules.dtypes import FOREHEAD, NO_TRUMP, OPEN
from ohio_lab.games.ohio.rules.view import View

# The features that the guide counts, after the number that it starts with.
OF_CARDS = (
    "trump_ace", "trump_king", "trump_queen", "high_trumps", "middle_trumps", "low_trumps",
    "side_aces", "side_kings", "side_queens", "side_high", "side_low",
    "exposed_suits", "short_suits", "long_cards",
)  # fmt: skip
OF_PLAY = ("leads", "bidders_heard", "heard")
FIRST_OF_PLAY = 1 + len(OF_CARDS)
ITEM_COUNT = FIRST_OF_PLAY + len(OF_PLAY)


def item_names(deck: int) -> list[str | None]:
    """Put each item in the guide's words, or give None if a deck lacks its cards."""
    lowest, middle = first_bit(deck), first_middle_rank(deck)

    def each(kind: str, first: int, stop: int) -> str | None:
        ranks = RANK_NAMES[max(first, lowest) : stop]
        ends = (" to " if len(ranks) > 2 else " or ").join(dict.fromkeys(ranks[-1:] + ranks[:1]))
        return f"Each {kind} {ends}" if ranks else None

    return [
        "Start with", "Ace of trumps", "King of trumps", "Queen of trumps",
        each("trump", TEN, QUEEN), each("trump", middle, TEN), each("trump", lowest, middle),
        "Each other ace", "Each other king", "Each other queen",
        each("other", TEN, QUEEN), each("other", lowest, middle),
        f"Each side suit that you hold with no card under {RANK_NAMES[middle]}",
        "Each side suit of one card or none", "Each side-suit card past the fourth",
        "If you lead first", "Each bid that you have heard", "Each trick in those bids",
    ]  # fmt: skip


TRICKS, NIL = 0, 1  # the two counts: tenths of a trick, and tenths of a case for bidding nil
TENTHS = 10

SHEET = np.dtype(
    [
        ("tenths", "i8", (SIZES, 2, 2, ITEM_COUNT)),  # by size, having a trump, count and item
        ("is_covered", "i8", (SIZES, 2)),
        ("numbers", "i1", (2, ONE_SUIT + 1, len(OF_CARDS))),  # by being trumps, holding and item
    ]
)
_sheet_at = record_reader(SHEET)


@inline
def _add_up(view: View, sheet: Record, tenths: np.ndarray) -> int:
    total = tenths[0] + tenths[FIRST_OF_PLAY] * (view.position == view.first_leader)
    total += tenths[FIRST_OF_PLAY + 1] * (view.position if view.bid_of(0) >= 0 else 0)
    total += tenths[FIRST_OF_PLAY + 2] * view.total_bid
    in_sight = view.hand | view.seen
    for suit in range(4):
        is_trumps, holding = int(suit_cards(suit) == view.trumps), in_sight >> 16 * suit & ONE_SUIT
        for item, number in enumerate(sheet.numbers[is_trumps, holding]):
            total += tenths[1 + item] * number
    return total


@inline
def sure_tricks(hand: int, trumps: int, turned: int) -> int:
    """Return the tricks that a hand's trumps must take, however the cards are played."""
    ahead = most = 0
    while trumps:
        card = last_bit(trumps)
        ahead += 1 if hand >> card & 1 else 0 if card == turned else -1
        most, trumps = max(most, ahead), trumps & ~(1 << card)
    return most


@kernel
def bid_by_guide(view: View, address: int) -> int:
    sheet, has_trump = _sheet_at(address), int(view.trumps != 0)
    if not sheet.is_covered[view.cards, has_trump]:
        raise ValueError("the guide has no column for this round")
    column = sheet.tenths[view.cards, has_trump]
    is_nil = _add_up(view, sheet, column[NIL]) > 0
    tricks = 0.0 if is_nil else _add_up(view, sheet, column[TRICKS]) / TENTHS
    # Just above the sure tricks, so that a bid which the hook bars moves up.
    return view.nearest_bid(max(tricks, sure_tricks(view.hand, view.trumps, view.turned) + 0.01))


# The nil count is fitted to this many tenths either side of zero, so that rounding loses little.
NIL_TENTHS = 20
RIDGE = 1e-4  # for each case, since some items always go together
LEAST_USE = 0.015  # an item stays if the squared error would grow by this share without it


def count_products(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Sum the products of each two of a bid and its items: by round, for nils and the rest."""
    hands, features = hands_of(chunk), hand_features_of(setup.rules).features
    sight = rounds_of(setup.rules)["one_card"][:, None]
    foreheads = np.bitwise_or.reduce(hands.held, -1, keepdims=True) & ~hands.held
    hands = hands._replace(
        held=np.select([sight == OPEN, sight == FOREHEAD], [hands.held, foreheads])
    )
    listed = np.ones((ITEM_COUNT + 1, *hands.held.shape))
    listed[1:] = [features[name](hands) for name in (*OF_CARDS, *OF_PLAY, "bid")]
    rows = listed[..., setup.own_seats].transpose(2, 1, 3, 0).reshape(len(sight), -1, len(listed))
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


def fit_count(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    """Return a row for each item of each column of the guide."""
    rules, rounds, columns = setup.rules, rounds_of(setup.rules), []
    items = item_names(int(rounds[0].deck))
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
            column = {"cards": cards, "trump": trump, "count": name, "item": items}
            values = _whole_fit(products[:-1, :-1], targets[:-1], squares)
            columns.append(pd.DataFrame(column | {"n": int(products[0, 0]), "tenths": values}))
    return pd.concat(columns).dropna().reset_index(drop=True)
