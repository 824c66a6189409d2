"""Plain Python's shortcuts give what the rules give, and compiled code follows the rules."""

import operator
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.cards import objects, sets
from ohio_lab.cards.objects import SET_OPERATORS, Bids, Card, Cards, Rank, Suit

PLACES = [16 * suit + rank for suit in range(4) for rank in range(13)]
SETS = st.sets(st.sampled_from(PLACES)).map(lambda places: Cards(sum(1 << p for p in places)))
OURS = {
    Card: [Card(place) for place in (-1, 0, 12, 16, 49)],
    Rank: [Rank(rank) for rank in (0, 8, 12)],
    Cards: [Cards(0), Cards(5), ol.card_set("AS 2C"), ol.suit_cards("S")],
    Suit: [ol.card("2C").suit, ol.card("AS").suit],
    Bids: [Bids(0), Bids(5)],
}
TEXTS = {Card: ["AS", "2C"], Rank: ["A", "10"], Cards: ["AS 2C", "none"], Suit: ["S", "clubs"]}


def outcome(function, *values):
    try:
        result = function(*values)
    except ol.InputError as error:
        return str(error)
    return type(result), int(result)


def by_rule(kinds, one, other):
    return objects._by_rule(*kinds)(one, other)


@pytest.mark.parametrize("op", [*objects.COMPARISONS, *SET_OPERATORS])
@pytest.mark.parametrize("own", OURS)
def test_an_operator_gives_what_its_rule_does(op, own):
    others = [-1, 0, 5, 14, *TEXTS.get(own, ()), *(v for values in OURS.values() for v in values)]
    for one, other, is_reflected in product(OURS[own], others, {False, op in SET_OPERATORS}):
        kinds = op, own, type(other), is_reflected
        if shortcut := objects._shortcut(*kinds):
            assert outcome(shortcut, one, other) == outcome(by_rule, kinds, one, other)


@given(SETS)
def test_a_set_gives_its_cards_by_rank_and_then_suit(cards):
    held = sorted((p for p in PLACES if int(cards) >> p & 1), key=lambda p: (p % 16, p // 16))
    assert [(type(card), int(card)) for card in cards] == [(Card, place) for place in held]
    assert (ol.lowest(cards), ol.highest(cards)) == ((held[0], held[-1]) if held else (-1, -1))
    assert outcome(operator.invert, cards) == (Cards, sets.DECK ^ int(cards))
    assert len(cards) == len(held)
