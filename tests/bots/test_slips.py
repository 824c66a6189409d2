"""What beginners write: it works, the same compiled and plain, or the error says what to write."""

import math
import random

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.bots.user_bots import policy_from
from support import move_of

# Hearts are trumps and 9♠ has been led, so the legal cards are 4♠ 10♠ A♠.
PLAYING = {"hand": "AS TS 4S KH 2C", "trump": "7H", "bids": [1, 2, 0, 0], "moves": "9S"}
BIDDING = {"hand": "AS TS 4S KH 2C", "trump": "7H", "bids": [1]}
ACES, KING, WORTH = ol.card_set("AS AH AD AC"), ol.card("KH"), tuple(range(13))
TABLE, A_LIST, POINTS = np.arange(256).reshape(64, 4), [0, 1], {"A": 4, "K": 3}


ACE, HIGH = 14, (13, 14)


def unmarked(cards):
    return max(cards, key=lambda card: card.rank)


def facts(view):
    hand, legal, ace, two = view.hand, view.legal, max(view.hand), min(view.hand)
    return (
        len(hand) == 5, len(hand & view.trumps) == 1, "AS" in hand, "as" in legal, KING in hand,
        "QS" not in hand, "spades" in hand, "diamonds" not in hand, "K" in hand, "Q" not in hand,
        ace == "AS", ace != "KS", "A♠" == ace, ace > KING, two < "2D", ace in ("KS", "AS"),  # noqa: SIM300
        ace.rank == "A", ol.rank_of(ace) == "A", ace.rank == 12, two.rank == "2", two.rank < "10",
        ace.rank in ("A", "K"), two.rank not in ["A", "K"], ace.rank > two.rank,
        ace.suit == "S", ace.suit == "spade", ace.suit == "Spades", ace.suit == "♠",
        KING.suit == view.trumps, ace.suit != view.trumps, ace.suit == view.led,
        ace.suit in ("S", "H"), view.trumps == "hearts", view.trumps != "none", KING in view.trumps,
        view.trumps in hand, view.winning == "9S", view.turned.rank == "7", view.move(0) == "9S",
        hand & "AS KS" == "AS", hand - "spades" == "KH 2C", hand - legal - two == "KH",
        (legal | KING) == "AS TS 4S KH", hand & ~legal == "KH 2C", len(~hand) == 47,
        hand & ACES == ol.card_set("AS"), ace == ol.card("AS"), ol.lowest(legal) == "4S",
        legal[0] == "4S", legal[-1] == ace, max(two, KING) == "KH", max(ace.rank, 8) == "A",
        bool(two), not view.move(1), not view.voids_of(position=0), ol.penalty(KING) == 2,
        view.move(view.moves_made - 1) == view.winning, view.decisions_made == 5,
        view.points(2, 2) == 14, KING & view.trumps == "KH", ace & 15 == 12,
        ol.Card("AS") == ace, ol.Cards("AS KS") & hand == "AS",
        ol.suit_cards("H") == ol.suit_cards(2),
        # As bits and numbers
        hand >> ace & 1 == 1, hand & 1 << ace != 0, ace >> 4 == 3, view.move(1) == -1,
        ol.count(hand & hand - 1) == 4, WORTH[ace.rank] == 12, TABLE[ace, 1] == 241,
        ace.rank / 2 == 6.0, math.sqrt(ace.rank + 4) == 4, int(two) == 0, abs(ace.rank) == 12,
        ol.lowest(view.trumps & ACES & hand) == -1, ol.lowest(0b110) == 1,
    )  # fmt: skip


def loops(view):
    best, low, suits, total = None, 99, 0, 0
    for card in view.hand:
        if best is None or card.rank > best.rank:
            best = card
        if card < low:
            low = card
        suits |= card.suit
        for name in ("S", "hearts"):  # text that is not a constant
            total += card.suit == name
    trumps_first = sorted(view.hand, key=lambda card: card.suit == view.trumps, reverse=True)
    return (
        best == "AS", low == "2C", suits == ~ol.card_set("♦AKQJT98765432"), total == 4,
        min(view.legal, key=lambda card: card.rank) == "4S", unmarked(view.hand) == "AS",
        max(view.hand, key=lambda card: (card in view.trumps, card.rank)) == "KH",
        trumps_first[0] == "KH", trumps_first[1] == "2C", sorted(view.hand)[3] == "KH",
        max([card for card in view.hand if card != "AS"]) == "KH",
        sum([card.rank for card in view.legal]) == 22, any([c == "KH" for c in view.hand]),  # noqa: C419
    )  # fmt: skip


def computed(view):
    """Numbers that no rank has are no slip when they are worked out, or start a search."""
    ace, last, low, pairs = max(view.hand), -1, 13, 0
    beyond = ace.rank + 2
    for card in view.hand:
        pairs += card.rank == last
        if card.rank == low or low > card.rank:
            low = card.rank
        last = card.rank
    return (
        pairs == 0, low == 0, ace.rank != beyond, ace.rank != ace.rank + 1,
        ACE - 1 != ace.rank, ace.rank == ACE - 2, ace.rank not in (beyond, beyond - 1),  # noqa: SIM300
        0 <= ace.rank < 13,
    )  # fmt: skip


def bids(view):
    total = 0
    for bid in view.legal:
        total += bid if bid > 3 else 0
    return (
        total == 9, len(view.legal) == 6, 3 in view.legal, 6 not in view.legal,
        "2C" not in view.legal, not view.legal & "clubs", view.legal[1] == 1, not min(view.legal),
        max(view.winners) == 5, "2C" not in view.winners,
        max(view.legal) == 5, min(view.legal, key=lambda bid: abs(bid - 2.2)) == 2,
        ol.highest(view.legal & 0b111) == 2, not ol.lowest(view.legal >> 1 or view.legal),
    )  # fmt: skip


def answering(check):
    def bot(view):
        for number, holds in enumerate(check(view)):
            if not holds:
                return 100 + number
        for bid in view.legal:
            return bid if view.bidding else "AS"

    return bot


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(
    ("check", "position", "move"),
    [(facts, PLAYING, "AS"), (loops, PLAYING, "AS"), (computed, PLAYING, "AS"), (bids, BIDDING, 0)],
)
def test_what_a_beginner_would_write_works(check, position, move, is_compiled):
    assert move_of(ol.bot(answering(check), compiled=is_compiled), **position) == move


def falls_off(view):
    if view.bidding:
        return 0


def names_the_ace(view):
    ace = 14
    return min(view.hand).rank == ace


def suit_first(view):
    return int(min(view.hand).suit == "spdaes")


# Each is a bot, a part of the line that must be quoted, and a part of the advice.
SLIPS = [
    (lambda view: view.trump, "view.trump", "Did you mean 'trumps'"),
    (lambda view: view.hand(), "view.hand()", "leave out the brackets"),
    (lambda view: min(view.hand).rank(), ".rank()", "leave out the brackets"),
    (lambda view: view.bid_of + 1, "bid_of + 1", "Call it"),
    (lambda view: min(view.hand).value, ".value", ".rank and .suit"),
    (lambda view: view.hand.count("S"), ".count(", "len(cards)"),
    (lambda view: view.hand.rank, "hand.rank", "min(cards)"),
    (lambda view: min(view.hand)[0] == "A", "[0]", "card.rank"),
    (lambda view: min(view.hand).rank in "AKQ", '"AKQ"', "tuple"),
    (lambda view: view.hand["S"], '["S"]', '& "spades"'),
    (suit_first, "spdaes", '"spades"'),
    (lambda view: min(view.hand).suit == "trumps", '"trumps"', "view.trumps"),
    (lambda view: min(view.hand).suit == "A", '== "A"', "not a suit"),
    (lambda view: min(view.hand).rank in (13, 14), "(13, 14)", '== "A"'),
    (lambda view: min(view.hand).rank in HIGH, "in HIGH", '== "A"'),
    (lambda view: min(view.hand).rank == "1", '"1"', "not a rank"),
    (lambda view: min(view.hand) == "A", '== "A"', "card.rank =="),
    (lambda view: min(view.hand) == "spades", '"spades"', "card.suit =="),
    (lambda view: "1S" in view.hand, '"1S"', "Ranks are 2 to 10"),
    (lambda view: min(view.hand) == view.trumps, "== view.trumps", "card in cards"),
    (lambda view: min(view.hand).rank > view.winning, "> view.winning", "card.rank"),
    (lambda view: min(view.hand).suit > "H", '> "H"', "no order"),
    (lambda view: view.winners == [], "== []", "if not cards"),
    (lambda view: ol.rank_of(view.hand), "rank_of(view.hand)", "one card"),
    (lambda view: view.winners, "view.winners", "min(cards)"),
    (lambda view: min(view.legal).rank, ".rank", "the card itself"),
    (lambda view: view.cards / 4, "/ 4", "nearest_bid"),
    (lambda view: "ace", '"ace"', "not a card"),
    (lambda view: view.led is None, "is None", "if not view.led"),
    (lambda view: view.bid_of(0) == None, "== None", "< 0"),  # noqa: E711
    (lambda view: view.led is view.trumps, " is ", "=="),
    (lambda view: view.trumps == 3, "== 3", '"spades"'),
    (lambda view: min(view.hand).rank == "A" or "K", 'or "K"', "always true"),
]
# These show only when the line runs.
LATE_SLIPS = [
    (falls_off, "if view.bidding", "every path a return"),
    (lambda view: min(view.legal & view.trumps), "min(view", "if view.winners"),
    (lambda view: max(view.legal & "H", key=ol.rank_of), "max(view", "if view.winners"),
    (lambda view: ol.lowest(view.legal & view.trumps), "ol.lowest(", "if view.winners"),
    (lambda view: view.legal[3], "[3]", "len(cards)"),
    (lambda view: view.move(1).rank == "A", ".rank", "no card here"),
    (lambda view: min(view.hand).rank == 14, "== 14", '== "A"'),
    (lambda view: 14 == min(view.hand).rank, "14 ==", '== "A"'),  # noqa: SIM300
    (lambda view: 13 <= min(view.hand).rank, "13 <=", '== "A"'),  # noqa: SIM300
    (lambda view: min(view.hand).rank != 15, "!= 15", '== "A"'),
    (lambda view: min(view.hand).rank >= ACE, ">= ACE", '== "A"'),
    (names_the_ace, "== ace", '== "A"'),
    (lambda view: min(view.hand).suit == 0, "== 0", '"spades"'),
    (lambda view: ol.suit_of(view.winning) == 3, "== 3", '"spades"'),
    (lambda view: max(view.hand) > 10, "> 10", "card.rank"),
    (lambda view: view.hand & view.trumps >= 2, ">= 2", "len(cards)"),
    (lambda view: "AS KS" in view.hand, '"AS KS" in', 'view.hand & "AS KS"'),
    (lambda view: "KH", '"KH"', "may play only A♠ 10♠ 4♠"),
]
WHILE_BIDDING = [
    (lambda view: min(view.hand), "min(view.hand)", "if view.bidding"),
    (lambda view: max(view.legal, key=lambda card: card.rank), "card.rank", 'bid="expert"'),
]
ONLY_COMPILED = [
    (lambda view: A_LIST[0], "A_LIST[0]", "Make it a tuple"),
    (lambda view: POINTS["A"], 'POINTS["A"]', "compiled=False"),
    (lambda view: sum(1 for card in view.hand), "sum(1 for", "square brackets"),
    (lambda view: random.choice(view.legal), "random.choice", "random_below"),
    (lambda view: str(min(view.hand)) == "2C", "str(", "makes no text"),
    (lambda view: min(view.winners, default=0), "default=0", "if cards else"),
    (lambda view: unheard_of, "unheard_of", "is not defined"),  # noqa: F821
]
ONLY_PLAIN = [
    (lambda view: POINTS[view.winning.rank], "POINTS[", "Use a tuple"),
    (lambda view: view.winning.rank in {"A", "K"}, '{"A", "K"}', "Use a tuple"),
    (lambda view: POINTS.get(view.winning.rank, 0), "POINTS.get", "Use a tuple"),
    (lambda view: POINTS.get(max(view.hand).rank, 0), "POINTS.get", "Use a tuple"),
]


def assert_says(function, line, advice, is_compiled, position=PLAYING):
    with pytest.raises((ol.InputError, ol.BotError)) as refusal:
        policy = policy_from(function, is_compiled)
        move_of(ol.Bot("mine", policy, policy), **position)
    before, quoted, after = str(refusal.value).split("`")
    assert "test_slips.py, line " in before and line in quoted and advice in before + after
    assert "\n" not in str(refusal.value) and "?." not in after


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("function", "line", "advice"), SLIPS + LATE_SLIPS)
def test_a_slip_shows_its_line_and_what_to_write(function, line, advice, is_compiled):
    assert_says(function, line, advice, is_compiled)


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("function", "line", "advice"), WHILE_BIDDING)
def test_a_bot_that_forgets_to_bid_is_told(function, line, advice, is_compiled):
    assert_says(function, line, advice, is_compiled, BIDDING)


@pytest.mark.parametrize(("function", "line", "advice"), ONLY_COMPILED)
def test_what_cannot_be_compiled_is_refused(function, line, advice):
    assert_says(function, line, advice, True)


@pytest.mark.parametrize(("function", "line", "advice"), ONLY_PLAIN)
def test_text_keys_are_refused_where_they_could_never_match(function, line, advice):
    assert_says(function, line, advice, False)


@pytest.mark.parametrize("is_compiled", [True, False])
def test_cards_print_as_cards(is_compiled, capsys):
    def chatty(view):
        print(view.hand, view.legal, max(view.hand), view.turned.rank, view.trumps, view.winning)
        return min(view.legal)

    move_of(ol.bot(chatty, compiled=is_compiled), **BIDDING)
    assert capsys.readouterr().out == "A♠ 10♠ 4♠ K♥ 2♣ bids 0, 1, 2, 3, 4, 5 A♠ 7 hearts no card\n"
