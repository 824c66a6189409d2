"""A named idea, and anything called certain, must be true of the real cards."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.analysis.advice import advice_at
from ohio_lab.analysis.reasons import adviser_for
from ohio_lab.bots.naming import find_bot
from ohio_lab.compiler.bits import members
from ohio_lab.core.round import new_round
from support import house_rules

ANY_RULES = house_rules() | st.sampled_from([ol.rules("minuses"), ol.rules("sevens")])


def random_play(round, chooser, moves=None):
    round = round.copy()
    while not round.is_over and len(round.moves) != moves:
        round.apply(chooser.choice(round.legal))
    return round


def positions(rules, seed):
    """Give each position of one round that is played at random."""
    whole = random_play(new_round(rules, seed, 0), random.Random(seed))
    return [whole.rewound(step) for step in range(len(whole.moves))]


def after(round, move):
    (round := round.copy()).apply(move)
    return round


@settings(max_examples=30)
@given(ANY_RULES, st.integers(0, 2**32))
def test_what_is_called_certain_holds_however_the_round_is_played(rules, seed):
    chooser, rounds = random.Random(seed), positions(rules, seed)
    for round in [rounds[0], *rounds[-3 * rules.players :]]:
        reasons, seat = adviser_for(round.known.view).reasons(), round.turn
        move = chooser.choice(round.legal)
        end = random_play(after(round, move), chooser)
        for position, (least, most) in enumerate(reasons.score_ranges(move)):
            assert least <= end.score_of(round.deal.seat_at(position)) / 100 <= most
        if round.kind == "ohio":
            assert reasons.meets_aim(move) in (None, end.bid_of(seat) == end.tricks_of(seat))
        if round.verb == "play":
            trick = end.tricks[len(after(round, move).tricks) - 1]
            assert reasons.wins_trick(move) in (None, trick.winner == seat)


def ideas_in(rules, seeds):
    for seed in seeds:
        for round in positions(rules, seed)[4::3]:
            if len(round.legal) > 1:
                advice = advice_at(round.known, 40, seed, threads=1, opponents=[find_bot("novice")])
                yield from ((round, advice, card) for card in round.legal)


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (ol.rules(schedule=[8], trump="turned"), {"cash", "duck", "ruff", "exit", "draw trumps"}),
        (ol.rules("minuses"), {"cash", "duck", "shed", "exit", "make a void"}),
    ],
)
def test_each_idea_in_a_trick_game_is_what_the_card_does(rules, named):
    seen = set()
    for round, advice, card in ideas_in(rules, range(5)):
        view, trial, idea = round.view, advice._trial(card), advice._idea(card)
        suit, trumps, table = ol.suit_of(card), round.deal.trumps, after(round, card).table
        is_on_top = table.winning == card if table.led else after(round, card).turn == round.turn
        is_ruff = view.led and suit == trumps != view.led
        takes = advice._reasons.trick_chance(trial)
        others = [each for each in advice._reasons.trials if each is not trial]
        is_true = {
            "cash": not view.led and not view.unseen & ol.above(card) and takes >= 0.5,
            "win": is_on_top and takes >= 0.5,
            "try": not view.led and 0.25 <= takes < 0.5,
            "exit": not view.led and takes < 0.5,
            "draw trumps": not view.led and suit == trumps and view.unseen & trumps,
            "flush out": not view.led and view.unseen & ol.above(card) & ol.card_set("KS"),
            "duck": suit == view.led and takes < max(map(advice._reasons.trick_chance, others)),
            "cover": suit == view.led and is_on_top,
            "follow": suit == view.led,
            "ruff": is_ruff and is_on_top and not view.trick & trumps,
            "overruff": is_ruff and is_on_top and view.trick & trumps,
            "underruff": is_ruff and not is_on_top,
            "shed": view.led and takes < 0.5,
            "discard": view.led and suit not in (view.led, trumps),
            "keep a guard": view.led and suit not in (view.led, trumps),
            "make a void": not after(round, card).hand_of(round.turn) & suit,
            "sacrifice": 2 * trial.option.chance <= max(each.option.chance for each in others),
        }
        assert is_true[idea], (idea, advice)
        seen.add(idea)
    assert named <= seen


@settings(max_examples=10)
@given(st.sampled_from(["low", "high", "either"]), st.integers(0, 2**32))
def test_in_sevens_no_card_is_laid_before_one_that_it_is_said_to_wait_for(ace, seed):
    rounds = positions(ol.rules("sevens", ace=ace), seed)
    laid = [move.value for move in rounds[-1].moves if not move.is_face_down]
    for round in rounds[1::9]:
        for card, behind in adviser_for(round.known.view).reasons().behind.items():
            earlier = laid[: laid.index(card)] if card in laid else laid
            assert not set(members(behind)) & set(earlier)


def test_in_sevens_a_card_opens_the_way_or_keeps_a_block():
    hand = "7S 7C KC 2C AD 8D 9D 2D 3D 4D 5D JD QD"
    advice = ol.advise(hand, moves="7D", rules="sevens", samples=40, seed=1)
    clubs, spades = (advice._reasons.idea(advice._trial(ol.card(c))) for c in ("7C", "7S"))
    assert clubs.order == "Lay 7♣, and hold back 7♠ as a block" and spades.name == "release"
    assert "the 12 cards beyond it. 7♣ opens the way to your K♣ and 2♣." in clubs.point
