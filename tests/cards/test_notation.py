import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.cards.notation import code, parse_cards
from ohio_lab.compiler.bits import members
from ohio_lab.core.typed_lists import read_bids
from support import DECK

hands = st.lists(st.sampled_from(DECK), min_size=1, max_size=17, unique=True)
SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))


def read(text):
    return " ".join(map(code, parse_cards(text)))


@pytest.mark.parametrize(
    "text",
    [
        "AS TH", "As Th", "AsTh", "as 10h", "AS10H", "A♠ 10♥", "♠A ♥10", "SA HT", "♠A♥T",
        "A Spades, 10 Hearts", "ace of spades and ten of hearts",
        "A♠️ 10❤️", "A♤ 10♡", " AS,\tTH,\r\n", "[AS, TH]", "'AS', 'TH'", "ＡＳ　ＴＨ", "A.T..",
        "N:A.T.-.-", "♠A ♥10 ♦- ♣-", "AS;TH", "A-S 10-H", "S:A H:T",
    ],
)  # fmt: skip
def test_every_usual_spelling(text):
    assert read(text) == "AS TH"


def test_runs_of_one_suit_and_empty_pbn_suits():
    assert read("♠AKQ ♥72") == read("AKQ♠ 72♥") == read("AKQ.72..") == "AS KS QS 7H 2H"
    assert read("...A2") == "AC 2C"
    assert read(".K..3") == "KH 3C"


@given(hands, st.sampled_from([" ", ",", ", ", ";", "", "\n"]), *[st.booleans()] * 4)
def test_any_mix_of_habits_reads_back(hand, separator, lower, symbols, tens, suit_first):
    def spelt(card):
        rank, suit = card[0].replace("T", "10" if tens else "T"), card[1]
        suit = SYMBOLS[suit] if symbols else suit
        return suit + rank if suit_first else rank + suit

    text = separator.join(map(spelt, hand))
    assert read(text.lower() if lower else text) == " ".join(hand)


@given(hands)
def test_pbn_and_our_own_display_read_back(hand):
    pbn = ".".join("".join(card[0] for card in hand if card[1] == suit) for suit in "SHDC")
    assert ol.card_set(pbn) == ol.card_set(ol.show_cards(ol.card_set(hand))) == ol.card_set(hand)


@given(st.text("AKQJT1023456789CDHSxz♠♥ ,.-:", max_size=14) | st.text(max_size=8))
def test_any_text_is_cards_or_a_refusal(text):
    try:
        cards = parse_cards(text)
    except ol.InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(set(cards)) == len(cards) and {code(card) for card in cards} <= set(DECK)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AS KH as", "A♠ is there twice"),
        ("AS K", "K in 'AS K' has no suit"),
        ("1S", "Cannot read '1s'"),
        ("AX", "Cannot read 'ax'"),
        ("AS H", "hearts in 'AS H' has no rank"),
        ("AQ.K3...", "has 5 suits"),
        ("S:AQ.K3...", "has 5 suits"),
        ("AQ.K3.2", "has 3 suits"),
        ("N:AQ.K.. .A.2.3 K..3.4 2.2..2", "PBN deal of 4 hands. Give one hand, such as AQ.K.."),
        ('[Deal "S:AQ.K.. - K..3.4 -"]', "PBN deal of 2 hands"),
        ("AS " * 1000, "limit"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(ol.InputError, match=cause):
        parse_cards(text)


@given(hands)
def test_set_functions_agree_with_lists(hand):
    cards = ol.card_set(hand)
    ordered = sorted(members(cards), key=lambda card: (ol.rank_of(card), card))
    assert (ol.lowest(cards), ol.highest(cards)) == (ordered[0], ordered[-1])
    assert ol.count(cards) == len(hand)
    first = ol.card(hand[0])
    assert ol.above(first) | ol.below(first) | 1 << first == ol.suit_of(first)
    assert ol.count(ol.below(first)) == "23456789TJQKA".index(hand[0][0])


@pytest.mark.parametrize("text", ["1,0", "1 0", " 1, 0, ", "[1, nil]", "1;0", "1/NIL"])
def test_bids_as_typed(text):
    assert read_bids(text) == [1, 0]


def test_a_missing_bid_is_not_skipped():
    with pytest.raises(ol.InputError, match="missing"):
        read_bids("1,,0")
