"""Questions about hands, checked against every hand of a small deck and against plain dealing."""

import json
import math
from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.stats import chisquare
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.analysis import hands as asking
from ohio_lab.analysis.hand_dealer import PatternDealer
from ohio_lab.analysis.hand_features import CardFeature, Hands, hand_features_of, is_shape
from ohio_lab.analysis.patterns import SIGNS, read_pattern
from ohio_lab.cards.sets import suit_of
from ohio_lab.cli.app import app
from ohio_lab.compiler.bits import members
from support import SAMPLES, recorded

QUICK = {"bots": "counter", "seed": 1, "deals": 400}
OHIO = hand_features_of(ol.rules())
SMALL = hand_features_of(ol.rules(lowest_card=10, schedule=[3]))
COUNTS = [k for k, v in SMALL.features.items() if isinstance(v, CardFeature) and not is_shape(v)]
comparisons = st.tuples(st.sampled_from(COUNTS), st.sampled_from(list(SIGNS)), st.integers(0, 3))


def read(text):
    return [(each.name, each.sign, each.value) for each in read_pattern(text, OHIO)]


@given(
    st.lists(comparisons, max_size=4),
    st.sampled_from([",", " , ", " and ", " AND ", ";", " && ", ",\n"]),
    st.sampled_from(["", " ", "\N{NO-BREAK SPACE}"]),
    st.sampled_from([str, str.upper, lambda name: name.replace("_", " ")]),
)
def test_a_pattern_reads_back(parts, join, gap, spelt):
    assert read(join.join(f"{spelt(k)}{gap}{sign}{gap}{n}" for k, sign, n in parts)) == parts


@given(
    st.text()
    | st.lists(st.sampled_from([*"<=!-.,0 9²", "no ", "holds", "AS", "shape", "bid"])).map("".join)
)
@settings(max_examples=150)
def test_any_text_is_read_or_refused(text):
    with suppress(ol.InputError):
        read(text)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("“Trump ≥ 3”, ace == 0,", "trumps >= 3, aces = 0"),
        ("2 <= trumps < 5", "trumps >= 2, trumps < 5"),
        ("3 trumps and no aces and trump_ace", "trumps = 3, aces = 0, trump_ace > 0"),
        ("holds AS KS, holds != 2C", "AS KS = 2, 2C = 0"),
        ("shape = 3433, position = dealer, bid = nil", "shape = 4-3-3-3, position = 3, bid = 0"),
        ("(aces + kings) >= 2, top-trumps > side aces", "aces+kings>=2, top_trumps-side_aces>0"),
        ("3+ trumps, aces = yes, aces * 2 + 1 > 2", "trumps >= 3, aces > 0, 2 * aces > 1"),
    ],
)
def test_patterns_as_people_type_them(typed, plain):
    assert read(typed) == read(plain)


def test_cards_named_in_words():
    conditions = read_pattern("ace of spades, no queen of hearts", OHIO)
    assert [*map(str, conditions)] == ["A♠ held: exactly 1", "Q♥ held: none"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "trumpz > 1"}, "Did you mean 'trumps'.*Choose from: trumps, top_trumps"),
        ({"where": "__import__('os').getcwd() = 1"}, "Unknown feature"),
        ({"where": "aces = 1 or kings = 1"}, "no 'or'"),
        ({"where": "aces kings >= 2"}, "Unknown feature 'aces kings'"),
        ({"where": "no sevens"}, "Unknown feature 'sevens'"),
        ({"where": "aces + kings"}, "no sign"),
        ({"where": "aces / kings > 1"}, "Unknown feature"),
        ({"where": "trumps = 2-4"}, "a range"),
        ({"where": "trumps = dealer"}, "Unknown feature 'dealer'"),
        ({"where": "trumps - (aces + kings) = 1"}, "without brackets"),
        ({"where": "longest + aces = 4"}, "by itself"),
        ({"where": "aces 2"}, "no sign"),
        ({"where": "aces >= 3, kings >= 3"}, "No hand fits"),
        ({"where": "position > 1, position < 2"}, "No hand fits"),
        ({"where": "bid = 5, trumps = 0, honours = 0"}, "None of the first 20,000 deals"),
        ({"where": "aces = 1, " * 31}, "limit of 30"),
        ({"hand": "AS", "trump": "AS"}, "No hand fits"),
        ({"hand": "2S", "rules": "romanian-whist"}, "not in this deck"),
        ({"bid": "2,6"}, "from 0 to 5"),
        ({"bots": "counter,novice"}, "seat 4 players, but 2 bots"),
        ({"cards": None}, "how many cards"),
        ({"rules": "minuses", "cards": None, "bid": 1}, "no bids in minuses"),
        ({"rules": "peskac", "cards": None}, "minuses or sevens"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.hands(**QUICK | {"cards": 5} | options)


@pytest.fixture(scope="module")
def every_deal():
    """Each hand of three cards from twenty, with each card that could be turned up beside it."""
    deck = members(SMALL.deck)
    deals = [
        (sum(1 << card for card in hand), suit_of(turned), 1 << turned)
        for hand in combinations(deck, 3)
        for turned in set(deck) - set(hand)
    ]
    return np.array(deals).T


def fitting(where, every_deal):
    conditions = read_pattern(where, SMALL)
    fits = np.ones(every_deal.shape[1], bool)
    for condition in conditions:
        fits &= condition.passes(condition.feature(Hands(*every_deal[:2])))
    return fits, PatternDealer(conditions, 3, 4, SMALL.deck, SMALL.trump_draws(), 1)


@given(parts=st.lists(comparisons, max_size=4))
@settings(max_examples=30)
def test_the_share_is_exact(parts, every_deal):
    fits, dealer = fitting(", ".join("{} {} {}".format(*part) for part in parts), every_deal)
    assert dealer.share == pytest.approx(fits.mean(), abs=1e-12)


@given(names=st.permutations(sorted(set(COUNTS) - {"longest"})), sign=st.sampled_from(list(SIGNS)))
@settings(max_examples=15)
def test_the_share_of_a_sum_is_exact(names, sign, every_deal):
    one, two, three = (SMALL.features[name](Hands(*every_deal[:2])) for name in names[:3])
    _, dealer = fitting("2 * {} - {} {sign} {} + 1".format(*names, sign=sign), every_deal)
    assert dealer.share == pytest.approx(SIGNS[sign](2 * one - two, three + 1).mean(), abs=1e-12)


def test_a_sum_is_dealt_and_repeated_in_words():
    study = ol.hands(cards=8, where="aces + kings >= 2, bid > trumps", by="aces,kings", **QUICK)
    fewer = math.comb(44, 8) + 8 * math.comb(44, 7)
    assert study.share == pytest.approx(1 - fewer / math.comb(52, 8))
    assert (study.table.aces + study.table.kings).min() == 2
    assert "aces plus kings: at least 2; bid minus trumps held: over 0" in str(study)


def test_each_deal_that_fits_is_as_likely_as_any_other(every_deal):
    fits, dealer = fitting("trumps >= 1, aces = 1, longest = 2, no KS", every_deal)
    placed = dealer(range(60_000), 1)[:, 0]
    dealt = Counter(
        zip(placed["hands"].sum(axis=1), placed["trumps"], placed["turned"], strict=True)
    )
    assert set(dealt) == set(map(tuple, every_deal.T[fits]))
    assert chisquare(list(dealt.values())).pvalue > 0.01
    assert (dealer(range(7, 9), 1)[:, 0] == placed[7:9]).all()


def test_a_very_rare_hand_is_dealt_directly():
    study = ol.hands(cards=13, where="longest >= 11", by="longest", **QUICK)
    ways = sum(4 * math.comb(13, n) * math.comb(39, 13 - n) for n in (11, 12, 13))
    assert study.share == pytest.approx(ways / math.comb(52, 13))
    assert study.table.n.sum() == 400 and f"1 hand in {1 / study.share:,.0f} has" in str(study)


def test_the_answer_is_that_of_plain_dealing():
    rules = ol.rules(players=10, lowest_card=4, schedule=[4], trump="turned")
    bots = ["counter", *["novice"] * 9]
    rows = (
        ol.simulate(rules, bots, games=6_000, seed=2).rows(hands="trumps,aces").query("seat == 0")
    )
    kept = rows.query("trumps >= 1 and aces == 0 and position > 4")
    where = "trumps >= 1, aces = 0, position > 4"
    study = ol.hands(rules, where=where, by="trumps", bots=bots, deals=3_000, seed=1)
    assert study.share == pytest.approx(2 * len(kept) / len(rows), abs=0.02)
    table, plain = study.table.set_index("trumps")[:2], kept.query("trumps < 3").groupby("trumps")
    for name in ("tricks", "bid", "score"):
        assert (abs(table[f"mean_{name}"] - plain[name].mean()) < 4 * plain[name].sem()).all()
    assert study.table.n.sum() == 3_000 and study.opponents == "novice"


def test_a_fixed_hand_with_forced_bids():
    options = QUICK | {"hand": "AS KS", "trump": "7S", "bid": [2, 1], "by": "position"}
    study = ol.hands("oh-hell", threads=1, **options)
    assert_frame_equal(study.table, ol.hands("oh-hell", threads=3, **options).table)
    two, one = study.where(bid=2).table, study.where(bid=1).table
    assert (two.exact_rate == 1).all() and (one.mean_tricks == 2).all() and (one.gain == -10).all()
    assert one.n[:3].tolist() == [100] * 3 and one.n[3] < 100  # the dealer may be hooked
    assert len(study.plot().get_legend().texts) == 2


def test_too_few_hands_are_marked_partial(monkeypatch):
    monkeypatch.setattr(asking, "TRIES_A_HAND", 1)
    monkeypatch.setattr(asking, "TRIES_FOR_THE_FIRST", 1)
    study = ol.hands(cards=2, where="position = 0", **QUICK)
    assert study.partial and study.table.n.item() == 100 and "100 deals (partial)" in study.note


def test_peskac():
    guarded = ol.hands("minuses", where="holds KS", by="guards", **QUICK)
    rates = guarded.table.set_index("guards").king_rate
    assert guarded.share == 0.25 and rates[1] > rates[4]
    sevens = ol.hands("sevens", where="sevens = 4, end_cards = 0", **QUICK)
    assert sevens.share == pytest.approx(math.comb(40, 9) / math.comb(52, 13))
    assert sevens.table.first_low.item() > 0.4 and sevens.plot().get_xlabel() == "Place"


def test_the_command():
    flags = "hands --cards 8 --by trumps,shape --bots counter --deals 50 --seed 1 --json --where"
    data = json.loads(CliRunner().invoke(app, [*flags.split(), "aces=4 and bid>0"]).stdout)
    assert data["share"] == pytest.approx(math.comb(48, 4) / math.comb(52, 8))
    assert sum(group["n"] for group in data["groups"]) == 50
    assert {"trumps", "shape", "mean_tricks", "exact_rate", "mean_score"} < set(data["groups"][0])


def test_rows_carry_the_hands_that_were_played():
    rules = ol.rules(players=5, schedule=[1, 7, 10])
    rows = ol.simulate(rules, "counter", games=6, seed=1).rows(hands=True)
    expected = []
    for deal in recorded(rules, "counter", 6):
        trump, order = deal["trump"] and deal["trump"][1], np.arange(5) + deal["dealer"] + 1
        for seat, hand in enumerate(deal["hands"]):
            lengths = [sum(card[1] == suit for card in hand) for suit in "CDHS"]
            before = list(order % 5)[: list(order % 5).index(seat)]
            expected.append({
                "hand": ol.card_set(hand), "trumps": sum(card[1] == trump for card in hand),
                "top_trumps": sum(card[1] == trump and card[0] in "AKQ" for card in hand),
                "aces": sum(card[0] == "A" for card in hand), "voids": lengths.count(0),
                "low_cards": sum(card[0] in "2345" for card in hand), "longest": max(lengths),
                "shape": "-".join(map(str, sorted(lengths, reverse=True))),
                "heard": sum(deal["bids"][other] for other in before),
            })  # fmt: skip
    expected = pd.DataFrame(expected)
    assert_frame_equal(rows.assign(hand=rows.hand.map(ol.card_set))[list(expected)], expected)


def test_a_run_stored_without_hands_still_has_them():
    run = ol.load(SAMPLES / "run-peskac-format-1")
    rows = run.rows(hands="2C,7D")
    opens = np.where(rows.kind == "minuses", rows["2C"], rows["7D"])
    assert (opens == (rows.position == 0)).all() and "hand" not in run.rows()
