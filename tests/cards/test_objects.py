"""`Card` and `Cards` in plain Python. tests/bots/test_slips.py tries them compiled too."""

import copy
import json
import operator
import pickle

from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from support import DECK

HANDS = st.sets(st.sampled_from(DECK))


def in_order(names):
    return sorted(names, key=lambda name: ("23456789TJQKA".index(name[0]), name[1]))


@given(HANDS, HANDS, st.sampled_from(DECK))
def test_cards_are_a_set_in_order_of_rank(one, other, name):
    cards, card = ol.card_set(one), ol.card(name)
    assert list(cards) == sorted(cards) == in_order(one) == [cards[n] for n in range(len(one))]
    assert (card in cards) == (name in cards) == (name in one)
    assert (name[1] in cards) == any(held[1] == name[1] for held in one)
    assert list(~cards) == in_order(set(DECK) - one)
    for op in (operator.and_, operator.or_, operator.xor, operator.sub):
        assert list(op(cards, ol.card_set(other))) == in_order(op(one, other))
        assert list(op(cards, card)) == list(op(cards, name)) == in_order(op(one, {name}))
        assert list(op(card, cards)) == list(op(name, cards)) == in_order(op({name}, one))


@given(HANDS, st.sampled_from(DECK))
def test_they_are_still_numbers_and_outlast_copying(hand, name):
    cards, card = ol.card_set(hand), ol.card(name)
    assert int(cards) == sum(1 << each for each in cards)
    assert {int(card): 1}[card] == 1 and json.loads(json.dumps(card)) == int(card)
    for value in (cards, card, card.rank, card.suit):
        for twin in (copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
            assert (type(twin), twin, f"{twin}") == (type(value), value, repr(value))
