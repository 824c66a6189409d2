"""The built-in bots: their order, and that they see no hidden card."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.winning import WIN
from ohio_lab.compiler.bits import members
from ohio_lab.compiler.jit import records
from ohio_lab.core.steps import is_over
from ohio_lab.engine.seating import SeatedBot, Seating, line_up
from ohio_lab.engine.workers import play_all
from ohio_lab.games.ohio.bots.bid_importance import BID_IMPORTANCE
from ohio_lab.games.ohio.bots.blunders import usual_cards
from ohio_lab.games.ohio.bots.card_inputs import targets_of
from ohio_lab.games.ohio.bots.card_sense import certain_tricks, sensible_bids
from ohio_lab.games.ohio.bots.training import every_preset
from ohio_lab.games.ohio.rules.play import apply_move
from ohio_lab.games.ohio.rules.view import view_of
from support import DECK, first_deal, house_rules, move_of, read_position


@pytest.mark.parametrize(("weaker", "stronger"), [*pairwise(["random", "novice", "counter"])])
def test_each_bot_beats_the_one_before(weaker, stronger):
    for field in (weaker, stronger):
        assert ol.compare(stronger, weaker, field=field, games=200, seed=1).ci[0] > 0


def test_four_counters_make_most_of_their_bids():
    board = ol.simulate(bots="counter", games=2_000, seed=1).scoreboard()
    assert board.exact_low.min() > 0.55 and board.score_low.min() > 180


@pytest.mark.parametrize(
    "rules", [*every_preset()], ids=lambda rules: f"{rules.name}-{rules.players}"
)
def test_expert_beats_counter(rules):
    assert ol.compare("expert", "counter", field="counter", rules=rules, games=80, seed=1).ci[0] > 0


@pytest.mark.slow
def test_master_beats_expert():
    rules = ol.rules(schedule=[1, 4], trump="turned")
    assert ol.compare("master(samples=100)", "expert", rules=rules, games=160, seed=1).win_ci[0] > 0


@pytest.mark.slow
def test_master_with_few_samples_does_not_overrule_expert_by_luck():
    result = ol.compare(
        "master(samples=32, goal=points)", "expert(goal=points)", cards=5, games=800, seed=1
    )
    assert result.ci[1] > 0


@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="Unsure of its rivals, it is 3.0 points too high among experts, 2.5 low among counters.",
)
@pytest.mark.parametrize(("opponents", "games"), [("expert", 2_000), ("counter", 6_000)])
def test_expert_is_calibrated(opponents, games):
    study = ol.study("calibration", opponents=opponents, games=games, seed=1)
    table = study.table.query("n > 10_000")
    assert len(table) >= 5 and (table.mean_predicted - table.exact_rate).abs().max() < 0.02


@pytest.mark.parametrize("bot", ["counter", "expert"])
def test_a_smaller_nil_bonus_brings_fewer_nils(bot):
    table = ol.sweep("nil_bonus", [50, 10], bot=bot, cards=13, games=1_000, seed=1).table
    assert table.nil_high[1] < table.nil_low[0]


@pytest.mark.parametrize(
    "bot", ["random", "novice", "counter", "casual", "expert", "master(samples=8)"]
)
@settings(max_examples=12)
@given(house_rules(), st.integers(0, 2**32))
def test_hidden_cards_never_change_a_move(bot, rules, seed):
    seated_bot, (rounds, deals) = SeatedBot(find_bot(bot)), first_deal(rules, seed)
    shuffler, deal = random.Random(seed), deals[0]
    while not is_over(deal.table):
        changed, unseen = deals.copy(), members(view_of(rounds[0], deal).unseen)
        shuffler.shuffle(unseen)
        view = view_of(rounds[0], deal)
        hidden = [at for at in range(rules.players) if view.card_of(at) < 0 and at != view.position]
        if not view.hand:
            changed[0].hands[view.position] = 1 << (own := unseen.pop())
            changed[0].faces = view.faces_ | (own + 1 << 6 * view.position if view.seen else 0)
        for other in hidden:
            held = range(ol.count(deal.hands[other]))
            changed[0].hands[other] = sum(1 << unseen.pop() for _ in held)
            changed[0].sealed_bids[other] = shuffler.randint(0, 1)
        changed[0].deck[:] = np.roll(deal.deck, 7)
        move, _ = seated_bot.move(rounds, deals)
        assert seated_bot.move(rounds, changed)[0] == move
        apply_move(rounds[0], deal, move)


FREAKS = [
    ("AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S", "2S", [0, 0], 12),
    ("AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S", None, [], 13),
    ("AS KS QS JS AH KH QH AD KD QD AC KC QC", None, [], 13),
    ("KS QS JS TS 9S 8S 2H 3D", "AS", [3], 6),
    ("KS QS JS TS 9S 2H 3D 2C", "3S", [1, 4, 2], 4),
    ("AS KS QS JS", "2S", [2, 2, 2], 4),
]


@pytest.mark.parametrize(("hand", "trump", "bids", "certain"), FREAKS)
def test_freak_hands_are_not_underbid(hand, trump, bids, certain):
    assert certain_tricks(read_position(ol.rules(), hand, trump, bids, "", 0).view) == certain
    assert ol.advise(hand, trump, bids=bids, samples=80, seed=1).best >= certain
    for bot in ("expert", "master(samples=32)"):
        assert move_of(bot, hand, trump, bids) >= certain


def test_certain_tricks_are_taken_however_anyone_plays():
    seen = []

    def reckless(view):
        if view.bidding:
            seen.append(certain_tricks(view))
            return seen[-1]
        return members(view.legal)[view.random_below(ol.count(view.legal))]

    run = ol.simulate(ol.rules(players=3, schedule=[2, 3, 5, 9]), reckless, games=400, seed=1)
    assert max(seen) >= 3 and run.overbidding().rate.item() == 0


@given(st.permutations(DECK), st.integers(2, 12))
@settings(max_examples=30)
def test_an_ordinary_hand_does_not_bid_every_trick(deck, cards):
    hand = [card for card in deck[1:] if card[0] not in "AKQ" and card[1] != deck[0][1]][:cards]
    assert move_of("expert", hand, deck[0]) < cards


@settings(max_examples=40)
@given(st.permutations(DECK), st.integers(2, 12))
def test_the_usual_leads_are_the_ends_of_each_suit(deck, cards):
    view = read_position(ol.rules(), deck[1 : cards + 1], deck[0], [0, 1, 1, 1], "", 0).view
    suits = [[card for card in members(view.hand) if card >> 4 == suit] for suit in range(4)]
    ends = {card for suit in suits for card in suit[:1] + suit[-1:]}
    targets = targets_of(view, WIN, records(BID_IMPORTANCE)[0])
    assert set(members(usual_cards(view, targets, int(view.hand)))) == ends


def test_expert_overruffs_when_nothing_else_keeps_its_bid_alive():
    position = ("2S AD 6D", "5D", [1, 0, 3, 1], "3S 3H QS AS 9C QD QC")
    for bot in ("expert", "expert(goal=points)", "casual(skill=0)", "master(samples=64)"):
        assert move_of(bot, *position) == "AD"


@pytest.mark.parametrize("bot", ["expert", "master(samples=100)"])
def test_the_last_bid_follows_the_standings(bot):
    def bid(own_total):
        hand = "AS KS 9S 4S AH 8H 3H KD 7D 2D QC 6C 5C"
        return move_of(bot, hand, None, round=16, scores=[own_total, 200, 150, 140])

    assert bid(300) < 7 <= bid(130)


def test_a_lower_bid_stays_open_where_missing_pays():
    rules = ol.rules(scoring={"made": 0, "missed": 10, "per_miss": 2, "per_bid_squared": 0})
    advice = ol.advise("AS KS 2H", "8S", rules=rules, goal="points", samples=200, seed=1)
    assert advice.best == advice.table.move[advice.table.expected_score.idxmax()] == 0
    view = read_position(rules, "AS KS 2H", "8S", [], "", 0).view
    assert members(sensible_bids(view)) == [0, 1, 2, 3]
    assert members(sensible_bids(read_position(ol.rules(), "AS KS 2H", "8S", [], "", 0).view)) == [
        2,
        3,
    ]


def test_expert_sets_the_only_rival_in_the_last_round():
    rules = ol.rules(schedule=[9, 9, 9, 9, 9, 2], trump="turned")
    position = "AH 3H", "7S", [0, 1, 1, 2], "TH 4H 6H", rules
    assert move_of("expert", *position, round=6, scores=[150, 30, 40, 155]) == "3H"
    assert move_of("expert", *position, round=6, scores=[50, 30, 40, 40]) == "AH"


def test_counter_bids_about_what_it_takes_against_one_rival():
    rules = ol.rules(players=2)
    results = play_all(Seating(rules, line_up(rules, "counter"), 1), 200).results
    assert np.abs((results["bid"] - results["tricks"]).mean(axis=(0, 2))).max() < 0.6
