"""Sampled worlds, `master` and advice."""

import random
from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import ohio_lab as ol
from ohio_lab.compiler.bits import members
from ohio_lab.core.game import NOT_GIVEN
from ohio_lab.games.ohio.rules.play import apply_move
from ohio_lab.games.ohio.rules.view import view_of
from support import DECK, first_deal, house_rules, move_of, read_position, worlds

HOOKED = ol.rules(hook="always")
LAST_TO_PLAY = {"hand": "AS 3D", "trump": "7S", "bids": [1, 0, 0, 1], "moves": "KH 2H 5H"}
MISTAKES = [
    ({"hand": "AS 2D", "trump": "7S", "bids": [0, 1, 0], "rules": HOOKED}, {2}),
    ({"hand": "AS 2D", "trump": "7S", "bids": [1, 0, 0], "rules": HOOKED}, {2}),
    ({"hand": "KS QS 4S", "trump": "AS", "bids": [3, 0, 1, 0]}, {"KS", "QS"}),
    ({"hand": "AS 3D", "trump": "7S", "bids": [0, 1, 0, 1], "moves": "9H"}, {"3D"}),
    (LAST_TO_PLAY, {"3D"}),
]


@settings(max_examples=100)
@given(house_rules(), st.integers(0, 2**32), st.floats(0, 1))
def test_worlds_agree_with_all_that_is_known(rules, seed, progress):
    (rounds, deals), chooser = first_deal(rules, seed), random.Random(seed)
    round, deal, lacks = rounds[0], deals[0], [0] * rules.players
    for _ in range(int(progress * (rules.players * (round.cards + 1) - 1))):
        view = view_of(round, deal)
        move = chooser.choice(members(view.legal))
        if view.led and not view.led >> move & 1:
            owed = view.trumps if rules.must_trump and not view.trumps >> move & 1 else 0
            lacks[view.position] |= view.led | owed
        apply_move(round, deal, move)

    view = view_of(round, deal)
    others = sorted(set(range(rules.players)) - {view.position})
    for hands in worlds(rounds, deals, 10):
        assert hands[view.position] & sum(hands[others]) == 0
        assert ol.count(sum(hands[others])) == sum(map(ol.count, hands[others]))
        for other in others:
            assert ol.count(hands[other]) == ol.count(deal.hands[other])
            assert hands[other] & (lacks[other] | ~(view.unseen | view.seen)) == 0


def test_the_sampler_deals_every_unseen_card_alike():
    rounds, deals = first_deal(ol.rules(schedule=[3]), 1)
    dealt = Counter(card for hand in worlds(rounds, deals, 4_000)[:, 2] for card in members(hand))
    assert len(dealt) == 52 - 3 - 1 and chisquare(list(dealt.values())).pvalue > 0.001


def test_worlds_explain_the_bids():
    position = read_position(ol.rules(), "2H 3H 4D 5C 6C", "2S", [4, 0], "", 1)
    trumps = np.bitwise_count(worlds(*position, 20_000) & position.view.trumps).mean(axis=0)
    assert trumps[0] > trumps[3] + 1 and trumps[3] > trumps[1]


@pytest.mark.parametrize("aim", ["points", "margin", "win"])
@pytest.mark.parametrize(("position", "sound"), MISTAKES)
def test_known_mistakes_are_avoided(position, sound, aim):
    goal = "points" if aim == "points" else "win"
    if position is LAST_TO_PLAY and aim != "points":
        # Trumping risks 11 points about one time in ten, but mostly costs the first bidder theirs.
        sound = {"AS"}
    if aim == "win":
        position = position | {"round": len(position["hand"].split()), "scores": [10] * 4}
    for seed in (1, 2, 3):
        assert move_of(f"master(goal={goal})", **position, seed=seed) in sound
        advice = ol.advise(**position, goal=goal, samples=1_000, seed=seed)
        assert advice.best in sound and advice.goal == aim


def test_no_chance_rests_on_seeing_hidden_cards_later():
    position = {"hand": "AH 3C", "trump": "2H", "bids": [0, 0, 0, 3], "moves": "5H 3H 8C JH"}
    novice, mixed = (
        ol.advise(**position, opponents=bot, seed=1).table.chance[0] for bot in ("novice", None)
    )
    # `calibration.py ending` simulates 36% among novices and under 70% among experts. With
    # hindsight in the last tricks, the mix came to 75%.
    assert novice == pytest.approx(0.36, abs=0.03) and novice < mixed < 0.62


def test_a_known_rival_is_never_dealt_a_hand_that_they_would_have_played_otherwise():
    # A novice who needs a trick and can take one does, so 2♥ denies A♥. Others may be waiting.
    position = read_position(ol.rules(), "3C 4C 5D", "9S", [1, 1, 0, 0], "KH 2H", 1)
    ace = ol.card_set("AH")
    known, unknown = (worlds(*position, 5_000, bot)[:, 1] & ace != 0 for bot in ("novice", None))
    assert known.mean() < 0.002 < unknown.mean()


def test_the_play_in_minuses_is_evidence():
    # A player who throws Q♥ on someone else's trick does not hold K♠.
    hand = "3C 4C 5C 6C 3D 4D 5D 6D 3H 4H 5H 2S 3S"
    position = read_position(ol.rules("minuses"), hand, NOT_GIVEN, [], "2C AC QH", 1)
    held = worlds(*position, 2_000, "counter") & ol.card_set("KS") != 0
    assert held[:, 2].mean() < 0.05 and held[:, 0].mean() > 0.3


@pytest.mark.parametrize("seed", range(5))
def test_master_gives_up_its_bid_to_win_the_game(seed):
    # The dealer leads by 5 and has bid 2. Leaving the first trick to the nil bidder settles it.
    rules = ol.rules(schedule=[9, 9, 9, 9, 9, 2], trump="turned")
    position = {"hand": "AH 3H", "trump": "7S", "bids": [0, 1, 1, 2], "moves": "TH 4H 6H"}
    position |= {"rules": rules, "round": 6, "scores": [150, 30, 40, 155], "seed": seed}
    assert move_of("master", **position) == ol.advise(**position, samples=100).best == "3H"


def test_master_is_not_misled_by_chains_that_are_slow_to_move():
    # Few cards fit these bids. Ruffing wins 56% of games, and throwing the jack 43%.
    position = "JH TS", "JS", [0, 1, 1, 1], "KD 5D TD", ol.rules(schedule=[2, 2], trump="turned")
    standings = {"round": 2, "scores": [54, 107, 58, 100]}
    moves = {move_of("master(samples=1000)", *position, seed, **standings) for seed in range(60)}
    assert moves == {"TS"}


@pytest.mark.parametrize(("trump", "best"), [("7S", "AS"), ("7H", "AH")])
@pytest.mark.parametrize("opponents", [None, "expert", "counter"])
def test_of_equal_cards_the_one_that_cannot_be_trumped_goes_first(opponents, trump, best):
    advice = ol.advise("AS AH", trump, bids=[2, 0, 0, 0], opponents=opponents, samples=400, seed=1)
    assert advice.best == best


@pytest.mark.parametrize(
    ("rules", "rates"),
    [
        ("ohio", [0.73176, 0.90898, 0.92247, 0.93274]),
        (HOOKED, [0.73176, 0.90898, 0.92247, 0.40705]),
    ],
)
def test_one_card_self_play_gives_the_exact_rates(rules, rates):
    run = ol.simulate(rules, "master(goal=points)", cards=1, games=60_000, seed=1)
    table = run.bid_success("position")
    assert ((table.rate - rates).abs() < 1.7 * (table.high - table.rate)).all()
    if rules == "ohio":
        assert np.allclose(table.mean_score, [7.4762, 9.2531, 9.3838, 9.4840], atol=0.06)


@pytest.mark.parametrize(("card", "beaten_by"), [("AS", 0), ("2S", 11), ("AH", 12), ("QH", 14)])
def test_one_card_advice_is_exact(card, beaten_by):
    advice, chance = ol.advise(card, "7S"), comb(50 - beaten_by, 3) / comb(50, 3)
    assert advice.table.chance.tolist() == pytest.approx([1 - chance, chance])
    assert advice.best == (chance > 10 / 21) and "Exact" in str(advice)


def test_advice_covers_every_legal_option():
    arguments = {"hand": "AS 4S KH 7D 2C", "trump": "9S", "samples": 400, "seed": 1}
    advice = ol.advise(**arguments, bids="1,0,2", rules=HOOKED, threads=1)
    table = advice.table
    assert table.move.tolist() == [0, 1, 3, 4, 5] and "expert" in advice.opponents
    assert np.allclose(table.expected_score, table.chance * (10 + table.move**2))
    assert (table.score_low < table.score_high)[1:].all() and table.score_high[0] == 0
    assert table.equals(ol.advise(**arguments, bids="1,0,2", rules=HOOKED, threads=3).table)
    assert len(advice.plot().patches) == 5
    assert ol.advise(**arguments, bids=[1, 2, 0, 1], moves="3S").table.move.tolist() == ["AS", "4S"]


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"hand": "AS AS"}, "A♠ is there twice"),
        ({"hand": "AS 9S"}, "9♠ is the turned card"),
        ({"hand": ""}, "no cards"),
        ({"bids": [3]}, "from 0 to 2"),
        ({"bids": [1], "moves": "2H"}, "4 players bid before"),
        ({"bids": [1, 1, 0, 0], "rules": HOOKED}, "last bidder is hooked"),
        ({"bids": [1, 1, 0, 0], "moves": "AS"}, "A♠ is in the hand, and has also been played"),
        ({"bids": [1, 1, 0, 0], "moves": "AH 2C 3H 4H 5D"}, "K♥ cannot be in the hand"),
        ({"bids": [1, 1, 0, 0], "moves": "AD 2C 3D 4D 5D 6D"}, "6♦ cannot be played"),
        ({"hand": "AS 6H", "rules": ol.rules(lowest_card=7)}, "6♥ is not in this deck"),
        ({"hand": "AS", "rules": ol.rules(one_card="blind")}, "cannot see their own card"),
        ({"hand": "", "seen": "2H", "rules": ol.rules(one_card="forehead")}, "the other 3 cards"),
        ({"seen": "2H 3H 4H"}, "only in a one-card round"),
        ({"scores": [1, 2, 3, 4]}, "number of the round"),
        ({"round": 2, "scores": "1,2,3"}, "4 players, but 3 scores"),
        ({"round": 2, "scores": "1,,2,3"}, "score is missing"),
        ({"round": 3}, "Round 3 deals 3 cards"),
        ({"opponents": "novice,counter"}, "give the 3 others from your left"),
        ({"goal": "fun"}, "Unknown goal"),
        ({"trump": "purple"}, "a card, a suit or none"),
    ],
)
def test_an_impossible_position_is_refused(position, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.advise(**{"hand": "AS KH", "trump": "9S"} | position)


def takes_trick(cards, position, trump):
    def strength(card):
        return card[1] == trump, card[1] == cards[0][1], "23456789TJQKA".index(card[0])

    return max(cards, key=strength) == cards[position]


@pytest.mark.parametrize("position", range(4))
def test_forehead_advice_counts_every_card(position):
    rules = ol.rules(one_card="forehead", bidding="simultaneous", lowest_card=7)
    seen = ["9H", "KH", "AD"]
    own = [card for card in DECK if card[0] not in "23456" and card not in [*seen, "7S"]]
    wins = [takes_trick([*seen[:position], card, *seen[position:]], position, "S") for card in own]
    advice = ol.advise("", "7S", bids=[0] * position, seen=seen, rules=rules, samples=40)
    assert advice.table.chance[1] == pytest.approx(np.mean(wins)) and advice.samples == 0


def test_a_forehead_bid_tells_the_next_player_about_their_card():
    rules = ol.rules(one_card="forehead", lowest_card=7)
    after_nil, after_one = (
        ol.advise("", "7S", bids=[bid], seen="8H 9D 7C", rules=rules, samples=40) for bid in (0, 1)
    )
    assert (after_nil.best, after_one.best) == (1, 0)


def test_blind_advice_is_exact():
    rules = ol.rules(one_card="blind")
    first, second = (ol.advise("", "7S", bids=bids, rules=rules, samples=40) for bids in ([], [1]))
    assert first.table.chance[1] == pytest.approx(7699 / 20825)
    assert second.table.chance[1] == pytest.approx(13126 / 62475)


def test_advice_is_for_the_opponents_named():
    hand = "AS KS QS 7S 4S AH KH 3H AD 9D KC 8C 6C"
    advice = ol.advise(hand, None, opponents="novice", samples=400, seed=1)
    assert advice.table.chance[13] == 0 and advice.table.chance[7] > 0.85
    assert advice.best in (7, 8) and "novice" in advice.opponents
    assert ol.advise(hand, None, samples=400, seed=1).best < 11
    named = ol.advise("AS 4S", "9S", bids=[0], opponents="novice,counter,master", samples=40)
    assert "novice on your left, counter across and expert on your right" in named.opponents


def test_search_does_not_count_on_a_late_misplay():
    position = {"hand": "AD QD", "trump": "4D", "bids": [1, 3, 0, 1]}
    position["moves"] = "AH 8H 9H TH 3C JD 4C 9S"
    assert ol.advise(**position, seed=1).best == move_of("master", **position) == "AD"


def test_the_last_round_uses_the_true_result():
    rules = ol.rules(schedule=[2, 2], trump="turned")
    options = {"rules": rules, "round": 2, "samples": 400, "seed": 1}
    # Nobody can score more than 14, and bidding 2 is certain to.
    ahead, behind, level = (
        ol.advise("AS KS", "7S", scores=[own, 20, 0, 0], **options) for own in (35, 5, 19.5)
    )
    assert set(ahead.table.win) == {1} and set(behind.table.win) == {0}
    assert ahead.best == behind.best == level.best == 2 and level.goal == "win"
    assert level.table.win[2] == 1


def test_a_near_tie_is_called_one():
    advice = ol.advise("9H 8H", "7S", bids=[1, 1, 0, 0], samples=40, seed=1)
    assert advice.table.close.sum() == 1 and "9♥ comes to the same" in str(advice)
    assert "comes to the same" not in str(ol.advise("AS KS", "7S", samples=40, seed=1))
