"""The engine against OpenSpiel, a plain rule book, and exact values."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import chisquare

import ohio_lab as ol
from ohio_lab.cards.notation import code
from ohio_lab.compiler.bits import members
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.workers import play_all
from support import DECK, house_rules, recorded

RANKS = "23456789TJQKA"
SCORING = {
    "ohio": lambda b, t: 10 + b * b if b == t else 0,
    "exact": lambda b, t: 10 + b if b == t else 0,
    "basic": lambda b, t: 10 + b if b == t else t,
    "romanian": lambda b, t: 5 + b if b == t else -abs(b - t),
    "wizard": lambda b, t: 20 + 10 * b if b == t else -10 * abs(b - t),
    "squares": lambda b, t: 10 + b * b if b == t else -((b - t) ** 2),
}


def watched(rules, games, seed):
    """Return random deals, and all that was legal at each of their moves, in order."""
    offers = []

    def spy(view):
        legal = members(view.legal)
        offers.append(set(legal if view.bidding else map(code, legal)))
        return legal[view.random_below(len(legal))]

    return recorded(rules, spy, games, seed), iter(offers)


def spiel_card(card):
    return 4 * RANKS.index(card[0]) + "CDSH".index(card[1])


@pytest.mark.parametrize("cards", range(1, 13))
def test_deals_replay_in_openspiel(cards):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this platform")
    game = pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": cards})
    deals, offers = watched(ol.rules(schedule=[cards], hook="always"), 25, cards)
    for deal in deals:
        state = game.new_initial_state()
        dealt = [deal["hands"][seat][n] for n in range(cards) for seat in range(4)]
        for action in (cards, deal["dealer"], *map(spiel_card, [*dealt, deal["trump"]])):
            state.apply_action(action)
        for _ in range(4):
            assert {52 + bid for bid in next(offers)} == set(state.legal_actions())
            state.apply_action(52 + deal["bids"][state.current_player()])
        for card in deal["moves"]:
            assert card in deal["hands"][state.current_player()]
            assert set(map(spiel_card, next(offers))) == set(state.legal_actions())
            state.apply_action(spiel_card(card))
        outcomes = zip(deal["bids"], deal["tricks"], strict=True)
        assert state.returns() == [tricks + 10 * (bid == tricks) for bid, tricks in outcomes]


def check_by_the_book(rules, deal, offers):
    players, cards = rules.players, rules.hand_sizes[deal["round"] - 1]
    hands, trump = [set(hand) for hand in deal["hands"]], (deal["trump"] or " ")[-1]
    assert len(set().union(*hands) - {deal["trump"]}) == players * cards

    assert all(
        RANKS.index(card[0]) >= RANKS.index(rules.lowest_card.replace("10", "T"))
        for hand in hands
        for card in hand
    )
    is_hooked = rules.hook == "always" or (rules.hook != "off" and cards >= rules.hook)
    barred = cards - sum(deal["bids"]) + deal["bids"][deal["dealer"]]
    for position in range(players):
        hook = {barred} if is_hooked and position == players - 1 else set()
        assert next(offers) == set(range(cards + 1)) - hook

    leader = (deal["dealer"] + (rules.first_lead != "dealer")) % players
    tricks = [0] * players
    for start in range(0, players * cards, players):
        trick = deal["moves"][start : start + players]
        for turn, card in enumerate(trick):
            hand = hands[(leader + turn) % players]
            follows = {held for held in hand if turn and held[1] == trick[0][1]}
            trumps = {held for held in hand if turn and rules.must_trump and held[1] == trump}
            assert next(offers) == (follows or trumps or hand)
            hand.remove(card)
        best = max(trick, key=lambda c: (c[1] == trump, c[1] == trick[0][1], RANKS.index(c[0])))
        leader = (leader + trick.index(best)) % players
        tricks[leader] += 1
    assert tricks == deal["tricks"]

    has_bonus = rules.nil_bonus is not None and (rules.nil_rounds == "all" or not deal["trump"])
    for bid, taken, score in zip(deal["bids"], tricks, deal["scores"], strict=True):
        usual = SCORING[rules.scoring.system](bid, taken)
        assert score == (rules.nil_bonus if has_bonus and bid == taken == 0 else usual)


@given(house_rules())
def test_every_mix_of_house_rules_goes_by_the_book(rules):
    deals, offers = watched(rules, 3, 1)
    for deal in deals:
        check_by_the_book(rules, deal, offers)


@given(house_rules())
def test_built_in_bots_play_legally_under_any_rules(rules):
    bots = (["expert", "counter", "master(samples=2)", "casual", "novice"] * 2)[: rules.players]
    rows = ol.simulate(rules, bots, games=2, seed=1, threads=1).rows()
    deals = rows.groupby(["game", "round"])
    assert (deals.tricks.sum() == deals.cards.first()).all()


def test_simultaneous_bids_are_not_heard():
    heard = set()

    def listener(view):
        if view.bidding:
            heard.update([view.total_bid - 1, *map(view.bid_of, range(4))])
        return members(view.legal)[-1]

    ol.simulate(ol.rules(bidding="simultaneous"), listener, games=1, seed=1)
    assert heard == {-1}


def test_trump_rules():
    def trumps(trump):
        rules = ol.rules(schedule=[2] * 5, trump=trump)
        return [deal["trump"] for deal in recorded(rules, "random", 20)]

    assert trumps("rotation")[:5] == ["S", "H", "D", "C", "S"]
    assert set(trumps("hearts")) == {"H"} and set(trumps("none")) == {None}
    assert set(trumps("random")) == set("CDHS")
    assert set(trumps("turned")) <= set(DECK)
    assert trumps(["clubs", "none"])[:3] == ["C", None, "C"]


def test_the_shuffle_is_uniform():
    rules = ol.rules(schedule=[12])
    logs = play_all(Seating(rules, line_up(rules, "random"), 1), 100_000, logged=True).logs[:, 0]
    deck = np.array([ol.card(card) for card in DECK])
    holds = logs["dealt"][:, :4, None] >> deck & 1
    assert chisquare(holds.sum(axis=0).ravel()).pvalue > 0.001
    assert chisquare(list(Counter(logs["table"]["turned"]).values())).pvalue > 0.001
    # Any two cards share a hand as often as any other two.
    together = (holds[:, 0].T.astype(float) @ holds[:, 0])[np.triu_indices(52, 1)]
    assert chisquare(together).pvalue > 0.001
    assert len(np.unique(logs["dealt"], axis=0)) == len(logs)


def within_chance(observed, chance, n):
    return abs(observed - chance) < 4 * (chance * (1 - chance) / n) ** 0.5


def test_one_card_tricks_match_enumeration():
    rows = ol.simulate(bots="random", cards=1, games=400_000, seed=1).rows()
    exact = [7699 / 20825] + [13126 / 62475] * 3
    for observed, chance in zip(rows.groupby("position").tricks.mean(), exact, strict=True):
        assert within_chance(observed, chance, 400_000)


def test_random_bids_are_made_once_in_n_plus_one():
    for row in ol.simulate(bots="random", games=20_000, seed=1).bid_success("cards").itertuples():
        assert within_chance(row.rate, 1 / (row.cards + 1), row.n)


def test_each_seat_has_each_position_equally_at_each_size(mixed_run):
    table = mixed_run.bid_success(["seat", "cards", "position"])
    assert len(table) == 4 * 13 * 4
    assert (table.groupby("cards").n.nunique() == 1).all()


@given(house_rules())
def test_a_bidder_sees_just_what_the_one_card_rule_allows(rules):
    rules, sights = ol.rules(rules, schedule=[1]), []

    def spy(view):
        faces = [
            code(card) if card >= 0 else None for card in map(view.card_of, range(view.players))
        ]
        if view.bidding:
            sights.append((list(map(code, members(view.hand))), faces, ol.count(view.unseen)))
        return members(view.legal)[0]

    (deal,) = recorded(rules, spy, 1)
    cards = [hand[0] for hand in deal["hands"]]
    for position, (hand, faces, unseen) in enumerate(sights):
        others = [None if at == position else card for at, card in enumerate(cards)]
        assert hand == ([cards[position]] if rules.one_card == "open" else [])
        assert faces == (others if rules.one_card == "forehead" else [None] * rules.players)
        in_sight = len(hand) + sum(map(bool, faces)) + (len(deal["trump"] or "") == 2)
        assert unseen == ol.count(rules.deck) - in_sight


def test_a_view_has_the_round_and_the_standings():
    seen = {}

    def spy(view):
        seen[view.round] = (view.rounds_left, [view.total_of(at) for at in range(4)])
        return members(view.legal)[0]

    deals, totals = recorded(ol.rules(schedule=[1, 2, 3, 2]), spy, 1), np.zeros(4)
    for number, deal in enumerate(deals, 1):
        assert seen[number] == (4 - number, np.roll(totals, -deal["dealer"] - 1).tolist())
        totals += deal["scores"]
    assert totals.any()
