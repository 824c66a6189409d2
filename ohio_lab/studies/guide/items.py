"""The things that the bidding guide counts, and the bot that bids by it."""

import numpy as np

from ohio_lab.core.bits import count
from ohio_lab.core.cards import TWOS, suit_cards
from ohio_lab.core.jit import inline, kernel
from ohio_lab.core.memory import record_reader
from ohio_lab.games.ohio.play import place_bid
from ohio_lab.games.ohio.state import MAX_CARDS
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.studies.replay import rewind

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
