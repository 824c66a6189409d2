"""Minuses and Sevens against a plain rule book, and the tables of their runs."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.cards.notation import code
from ohio_lab.compiler.bits import members
from support import DECK, recorded

RANKS = "23456789TJQKA"
BOTS = ["counter", "counter", "novice", "random"]
OPTIONS = [
    ol.rules("sevens", ace=ace, play_gift=gift)
    for ace, gift in product(["low", "high", "either"], [False, True])
]


def holder(hands, card):
    return next(seat for seat, hand in enumerate(hands) if card in hand)


def minuses_by_the_book(deal, offers):
    hands, scores = [set(hand) for hand in deal["hands"]], [0] * 4
    leader = holder(hands, "2C")
    for start in range(0, 52, 4):
        trick = deal["moves"][start : start + 4]
        for turn, card in enumerate(trick):
            hand = hands[(leader + turn) % 4]
            follows = {held for held in hand if turn and held[1] == trick[0][1]}
            assert next(offers) == (follows or hand if start + turn else {"2C"})
            hand.remove(card)
        best = max(trick, key=lambda card: (card[1] == trick[0][1], RANKS.index(card[0])))
        leader = (leader + trick.index(best)) % 4
        costs = {"KS": 16, "QH": 6, "QC": 4, "QD": 4, "QS": 4}
        scores[leader] += 2 - sum(costs.get(card, 2 * (card[1] == "H")) for card in trick)
    return scores


def sevens_by_the_book(rules, deal, offers):
    line = "A" * (rules.ace != "high") + RANKS[:-1] + "A" * (rules.ace != "low")
    hands, laid, out, dry = [set(hand) for hand in deal["hands"]], set(), [], 0

    def fits(card):
        inner = [
            line[place + (1 if place < line.index("7") else -1)] + card[1]
            for place, rank in enumerate(line)
            if rank == card[0]
        ]
        return card[0] == "7" or laid.intersection(inner) if laid else card == "7D"

    seat = holder(hands, "7D")
    for move in deal["moves"]:
        assert len(out) < 3
        card, legal, actor = move[-2:], set(filter(fits, hands[seat])), seat
        if not legal:
            actor = next(s % 4 for s in range(seat - 1, seat - 4, -1) if hands[s % 4])
            legal = {held for held in hands[actor] if dry < 4 or not fits(held)}
        assert next(offers) == legal and move.startswith(">") == (actor != seat)
        hands[actor].remove(card)
        is_laid = actor == seat or (rules.play_gift and fits(card))
        (laid if is_laid else hands[seat]).add(card)
        dry = 0 if is_laid else dry + 1
        out += [actor] * (not hands[actor])
        seat = next(s % 4 for s in range(seat + 1, seat + 5) if hands[s % 4])
    assert len(out) == 3
    return [(32, 16, 8)[out.index(seat)] if seat in out else 4 for seat in range(4)]


@pytest.mark.parametrize("hands_on_what_fits", [False, True])
@pytest.mark.parametrize("rules", [ol.rules("peskac"), *OPTIONS], ids=range(7))
def test_deals_go_by_the_book_and_end(rules, hands_on_what_fits):
    seen = []

    def spy(view):
        seen.append(set(map(code, members(view.legal))))
        preferred = view.legal & view.fitting if hands_on_what_fits and view.giving else 0
        cards = members(preferred or view.legal)
        return cards[view.random_below(len(cards))]

    deals = recorded(rules, spy, 60 // len(rules.schedule))
    offers = iter(seen)
    for deal in deals:
        assert sorted(card for hand in deal["hands"] for card in hand) == sorted(DECK)
        if deal["kind"] == "minuses":
            assert deal["scores"] == minuses_by_the_book(deal, offers)
        else:
            assert deal["scores"] == sevens_by_the_book(rules, deal, offers)


@ol.bot
def staller(view):
    return ol.lowest(view.legal & view.fitting or view.legal)


@pytest.mark.parametrize("rules", OPTIONS, ids=range(6))
def test_sevens_ends_even_if_every_giver_stalls(rules):
    run = ol.simulate(rules, staller, games=20_000, seed=1)
    assert run.scoreboard().mean_score.sum() == pytest.approx(60)


def test_the_worst_trick():
    assert 2 - ol.penalty(ol.card_set("KS QH 5H 3S")) == -22


@pytest.fixture(scope="module")
def run():
    return ol.simulate("peskac", BOTS, games=1_000, seed=1)


def test_totals(run):
    rows = run.rows()
    sums = rows.groupby(["kind", "game", "round"], observed=True).score.sum()
    assert set(sums["minuses"]) == {-32} and set(sums["sevens"]) == {60}
    assert set(rows.groupby("game").score.sum()) == {140}
    assert rows.kind[:40:4].tolist() == ["minuses", "sevens"] * 5


def test_tables_agree_with_the_deals(run):
    rows = run.rows().astype({"kind": str, "bot": str})
    rows["hand"] = [hand for deal in recorded(run.rules, BOTS, 1_000) for hand in deal["hands"]]
    minuses, sevens = (rows[rows.kind == kind] for kind in ("minuses", "sevens"))

    table = run.mean_score(["kind", "position"]).set_index(["kind", "position"]).sort_index()
    assert np.allclose(table.mean_score, rows.groupby(["kind", "position"]).score.mean())
    assert np.allclose(run.king_takers("seat").king_rate, minuses.groupby("seat").took_king.mean())
    shares = sevens[sevens.bot == "novice"].place.value_counts(normalize=True).sort_index()
    assert np.allclose(run.places(bot="novice").place_rate, shares)

    holders = minuses[["KS" in hand for hand in minuses.hand]]
    king = run.card_values("minuses", card="ks").iloc[0]
    assert king.worth == pytest.approx(holders.score.mean() + 8)
    assert king.king_rate == pytest.approx(holders.took_king.mean())
    assert king.score_high - king.mean_score == pytest.approx(1.96 * holders.score.sem(), rel=0.2)
    aces = sevens.hand.map(lambda hand: sum(card[0] == "A" for card in hand))
    table = run.hand_values("sevens", feature="aces")
    assert np.allclose(table.mean_score, sevens.groupby(aces).score.mean())

    halves = rows.groupby(["kind", "game", "seat"]).score.sum()
    assert np.allclose(run.halves().spread, halves.groupby("kind").std(ddof=0))
    lead, win = (
        (top := totals == totals.groupby("game").transform("max")) / top.groupby("game").sum()
        for totals in (halves["sevens"], halves["sevens"] + halves["minuses"])
    )
    assert run.halves().win_rate[1] == pytest.approx((lead * win).sum() / 1_000)


def test_a_stored_run_opens_with_its_report(tmp_path):
    rules = ol.rules("peskac", ace="either")
    run = ol.simulate(rules, BOTS, games=50, seed=1, out=tmp_path, threads=3)
    again = ol.load(tmp_path)
    assert again.rules == rules and "Bids" not in str(again)
    alone = ol.simulate(rules, BOTS, games=50, seed=1, threads=1)
    assert_frame_equal(again.card_values("sevens", "bot"), alone.card_values("sevens", "bot"))
    assert_frame_equal(again.rows(), alone.rows())
    assert pd.read_parquet(tmp_path / "deals").bid.isna().all()
    assert (tmp_path / "report.html").read_text().count("<img ") == 8
    assert run.mean_score(kind="minuses", position=9).empty


@pytest.mark.parametrize("preset", ["minuses", "sevens"])
def test_one_deal_gives_honest_charts(run, preset):
    single = ol.simulate(preset, "random", games=1, seed=1)
    assert single.halves().empty and single.mean_score("seat").score_low.isna().all()
    whole = single.mean_score().iloc[0]  # the four scores always add up to the same
    assert whole.score_low == whole.score_high == {"minuses": -8, "sevens": 15}[whole.kind]
    for name in run.plot._captions():
        ax = Figure().add_subplot()
        assert getattr(single.plot, name)(ax) is ax


def test_sweeps_and_studies():
    table = ol.sweep("ace", ["low", "high"], rules="sevens", bot="counter", field="novice").table
    assert table.mean_score.nunique() == 2 and "exact_rate" not in table
    skill = ol.study("skill", rules="peskac", bot="counter", field="novice", games=200, seed=1)
    assert skill.table.scoring.tolist() == ["whole match", "minuses", "sevens"]
    assert skill.table.edge_low.min() > 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ol.rules("peskac", players=5), "peskac has no house rule players"),
        (lambda: ol.rules("sevens", ace="hi"), "Did you mean 'high'"),
        (lambda: ol.simulate("minuses", cards=5), "hand size cannot be chosen"),
        (lambda: ol.study("cards", rules="peskac"), "for Ohio"),
        (lambda: ol.simulate("ohio", staller, games=1), "does not compile"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ol.InputError, match=cause):
        call()
