"""Studies, checked against the deals that they summarise."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.analysis.catalogue import all_topics, read_study
from ohio_lab.analysis.rebuild import rebuild
from ohio_lab.cards.notation import code
from ohio_lab.compiler.bits import members
from support import ROOT, move_of, recorded

COUNTER = {"bot": "counter", "games": 300, "seed": 1}
CROWDED = ol.rules("oh-hell", players=10, lowest_card=4, one_card="forehead")


@pytest.fixture(scope="module")
def hands():
    return pd.DataFrame(
        {"game": deal["game"], "round": deal["round"], "seat": seat, "hand": hand}
        | {"cards": len(hand), "suit": (deal["trump"] or " ")[-1]}
        | {key: deal[key][seat] for key in ("bids", "tricks", "scores")}
        for deal in recorded(ol.rules(), "counter", 300)
        for seat, hand in enumerate(deal["hands"])
    )


def test_bids_agree_with_a_run():
    study = ol.study("bids", **COUNTER | {"games": 3_000}).table
    run = ol.simulate(bots="counter", games=3_000, seed=1).bid_success(["cards", "bid"])
    assert study.n.tolist() == run.n.tolist() and np.allclose(study.exact_rate, run.rate)
    widths = (study.score_high - study.score_low) / (run.score_high - run.score_low)
    assert widths[run.n > 1_000].mean() == pytest.approx(1, abs=0.05)


def test_cards_account_for_every_trick(hands):
    table = ol.study("cards", **COUNTER).table
    taken = (table.n * table.trick_rate).groupby(table.cards).sum()
    assert np.allclose(taken, hands.groupby("cards").tricks.sum())
    assert (table.query("kind == 'trump' and rank == 'A'").trick_rate == 1).all()
    holders = hands[
        [suit != " " and f"T{suit}" in hand for hand, suit in hands[["hand", "suit"]].values]
    ]
    tens = table.query("kind == 'trump' and rank == '10'")
    assert np.allclose(tens.mean_score, holders.groupby("cards").scores.mean())


def test_trump_lengths_and_shapes(hands):
    def shape(hand, trump):
        lengths = Counter(card[1] for card in hand)
        sides = sorted((lengths[suit] for suit in "CDHS" if suit != trump), reverse=True)
        lead = "" if trump == " " else f"{lengths[trump]} trump{'s' * (lengths[trump] != 1)}, "
        return lead + "-".join(map(str, sides))

    hands = hands.assign(shape=[shape(*row) for row in hands[["hand", "suit"]].values])
    table = ol.study("shapes", **COUNTER).table.set_index(["cards", "shape"]).sort_index()
    assert np.allclose(table.mean_tricks, hands.groupby(["cards", "shape"]).tricks.mean())
    trumped = hands[hands.cards < 13]
    by_length = trumped.groupby(["cards", trumped["shape"].str.split().str[0].astype(int)])
    assert np.allclose(ol.study("trumps", **COUNTER).table.mean_score, by_length.scores.mean())


def test_rounds_and_leads(hands):
    table, variances = ol.study("rounds", **COUNTER).table, hands.groupby("round").scores.var()
    assert np.allclose(table.variance_share, variances / variances.sum())
    assert table.points_share.sum() == pytest.approx(1)

    totals = hands.scores.to_numpy().reshape(300, 16, 4).cumsum(axis=1)
    is_top = totals[:, -1] == totals[:, -1].max(axis=1, keepdims=True)
    best_other = np.stack([np.delete(totals[:, 11], seat, 1).max(1) for seat in range(4)], 1)
    in_band = np.abs(totals[:, 11] - best_other - 19.5) < 10
    row = ol.study("leads", **COUNTER).where(round=12, lead=20).table
    assert row.n.item() == in_band.sum()
    assert row.win_rate.item() == pytest.approx((is_top / is_top.sum(1)[:, None])[in_band].mean())


def test_scoring_studies_find_what_must_be_so():
    styles = ol.study("styles", bot="expert(goal=points)", games=100, seed=1).table
    styles = styles.set_index("style")
    assert (styles.cost_low.drop("best expected score") > 0).all()
    assert styles.exact_rate.idxmax() == "likeliest number"
    nils = ol.study("nils", games=2_000, seed=1).where(exposed_suits=1).table.set_index("honours")
    assert nils.gain_low[1] > 0 > nils.gain_high[5]
    equals = ol.study("skill", bot="counter", field="counter", games=1_000, seed=1).table
    unequals = ol.study("skill", bot="counter", field="random", games=200, seed=1).table
    assert equals.edge.abs().max() < 0.12 and unequals.edge_low.min() > 0.5


def printed_count(item, hand, trump, heard):
    """Count one line of the guide from its words alone, for a player who leads if none has bid."""
    ranks = [*"23456789", "10", *"JQKA"]
    named = {"ace": "A", "king": "K", "queen": "Q"}
    words = [named.get(word, word) for word in item.lower().replace("j ", "J ").split()]
    ends = [ranks.index(word) for word in words if word in ranks]
    suits = {s: ["23456789TJQKA".index(card[0]) for card in hand if card[1] == s] for s in "CDHS"}
    trumps, sides = suits.pop(trump, []), list(suits.values())
    if "that you hold with no card under" in item:
        return sum(min(suit) >= ends[0] for suit in sides if suit)
    if ends:
        cards = trumps if "trump" in item else [rank for suit in sides for rank in suit]
        return sum(min(ends) <= rank <= max(ends) for rank in cards)
    return {
        "Start with": 1,
        "Each side suit of one card or none": sum(len(suit) <= 1 for suit in sides),
        "Each side-suit card past the fourth": sum(len(suit[4:]) for suit in sides),
        "If you lead first": not heard,
        "Each bid that you have heard": len(heard),
        "Each trick in those bids": sum(heard),
    }[item]


def sure_tricks(hand, trump, turned):
    """Let the others' trumps fall, highest first, on the highest trump that each can beat."""
    mine, rest = [], []
    for rank, card in enumerate(f"{rank}{trump}" for rank in "23456789TJQKA" if trump):
        (mine if card in hand else [] if card == turned else rest).append(rank)
    for rank in reversed(rest):
        if beaten := [own for own in mine if own < rank]:
            mine.remove(max(beaten))
    return len(mine)


def printed_bid(guide, hand, trump, heard, cards=None, sure=0):
    totals, cards = Counter(), cards or len(hand)
    for row in guide.where(cards=cards, trump=bool(trump)).table.to_dict("records"):
        totals[row["count"]] += row["tenths"] * printed_count(row["item"], hand, trump, heard)
    nearest = min(range(cards + 1), key=lambda bid: abs(10 * bid - totals["tricks"]))
    return max(sure, 0 if totals["nil"] > 0 else nearest)


def check_guide(guide, rules):
    for deal in recorded(rules, guide.bot, 2):
        players, bids = len(deal["hands"]), []
        for seat in (np.arange(players) + deal["dealer"] + 1) % players:
            trump = deal["trump"] and deal["trump"][1]
            hand = counted = deal["hands"][seat]
            if len(hand) == 1 and "count the cards on the others' foreheads" in str(guide):
                counted = [card for (card,) in deal["hands"] if [card] != hand]
            sure = sure_tricks(hand, trump, deal["trump"]) if counted is hand else 0
            assert deal["bids"][seat] == printed_bid(guide, counted, trump, bids, len(hand), sure)
            bids.append(deal["bids"][seat])
    held, bid = re.search(r"you hold (.*) with ♠ as trumps.* so bid (\d+)", guide._html()).groups()
    assert printed_bid(guide, [code(c) for c in members(ol.card_set(held))], "S", []) == int(bid)


def test_the_guide_bids_as_its_page_says():
    guide = ol.reference("guide")
    check_guide(guide, ol.rules())
    assert printed_bid(guide, ["AS"], "S", []) == 1
    assert (guide.costs.table.win_cost_low > 0).all()
    assert ol.compare(guide.bot, "counter", games=50, seed=1).ci[0] > 0
    with pytest.raises(ol.BotError, match="no column"):
        move_of(guide.bot, "AS 4S", None)


@pytest.mark.parametrize(
    ("hand", "turned", "sure"),
    [("AS 8H 4H 3D", "2S", 1), ("KS 8H 4H 3D", "AS", 1), ("KS QS 4H 3D", "2S", 1),
     ("AS KS JS TS", "2S", 3)],
)  # fmt: skip
def test_the_guide_never_bids_below_its_sure_tricks(hand, turned, sure):
    guide = ol.reference("guide")
    assert move_of(guide.bot, hand, turned, [4, 4]) >= sure
    assert move_of(guide.bot, hand, turned, [2, 2]) >= sure
    assert "for 4 players" in guide.title and "Against expert's own bids" in guide._source()


def test_the_bids_study_says_who_played_and_for_what():
    for study in (ol.reference("bids"), ol.study("bids", games=3, seed=1)):
        assert study.title == "How often each bid is made by an expert playing for points"
    assert "playing to win" in ol.study("bids", bot="expert", games=3, seed=1).title


def test_a_guide_knows_the_deck_and_counts_only_what_a_bidder_sees():
    rules = ol.rules("romanian-whist", schedule=[1, 1, 4, 8], hook="off", one_card="forehead")
    guide = ol.study("guide", rules=rules, opponents="counter", games=300, seed=1)
    check_guide(guide, rules)
    assert not guide.table["item"].str.contains(r"\b[2-6]\b").any() and guide.opponents == "counter"
    assert guide.where(cards=1, item="Ace of trumps").table.tenths.item() < 0
    blind = ol.study("guide", rules=ol.rules(one_card="blind"), cards=1, games=300, seed=1).table
    assert not blind[blind["item"].str.contains("trump|other")].tenths.any()


def test_a_guide_is_costed_at_three_tables():
    guide = ol.study("guide", **COUNTER)
    reader = ol.bot(bid=guide.bot, play="counter")
    mixed = ol.compare("counter", reader, field="mixed", games=30, seed=2)
    costs = guide.costs.table.set_index("field")
    assert list(costs.index) == ["counter", "expert", mixed.field] and mixed.field in str(guide)
    assert costs.cost[mixed.field] == mixed.difference and costs.cost["counter"] == guide.cost[0]


def test_where_reads_values_as_people_type_them():
    cards = ol.reference("cards")
    for typed in ({"rank": 10, "cards": "7"}, {"Rank": "t", "hand_size": 7.0}):
        assert cards.where(**typed).table[["rank", "cards"]].values.tolist() == [["10", 7]] * 2
    assert set(cards.where(rank=["a", "King"], kind="Side-suit").table["rank"]) == {"A", "K"}
    assert set(ol.reference("guide").where(trump="no").table.cards) == {13}
    for typed, cause in (({"rank": 1}, "Choose from: 2, 3"), ({"cards": "x"}, "whole number")):
        with pytest.raises(ol.InputError, match=cause):
            cards.where(**typed)


def test_a_study_against_a_field_counts_only_the_bot():
    options = COUNTER | {"field": "novice,random,novice"}
    run = ol.simulate(bots="counter,novice,random,novice", games=300, seed=1)
    bids, own = ol.study("bids", **options), run.bid_success(["cards", "bid"], seat=0)
    assert bids.table.n.tolist() == own.n.tolist() and np.allclose(bids.table.exact_rate, own.rate)
    assert "counter against novice, random, novice" in bids.note
    cards, tricks = ol.study("cards", **options).table, run.tricks_taken(bot="counter")
    assert (cards.n * cards.trick_rate).sum() == pytest.approx((tricks.n * tricks.tricks).sum())
    points = ol.study("rounds", **options).table.mean_score.sum()
    assert points == pytest.approx(run.scoreboard().mean_score[0])


def test_tables_side_by_side():
    fields = ["novice", ["random", "novice", "random"]]
    both = ol.at_tables(ol.study, "trumps", fields=fields, **COUNTER)
    alone = ol.study("trumps", field="novice", **COUNTER).table
    assert_frame_equal(both.where(field="novice").table.drop(columns="field"), alone)
    assert len(both.where(cards=8).plot().get_legend().texts) == 2
    assert sum(len(ax.images) for ax in both.plot().figure.axes) == 2
    many, few, absent = ({"cards": 8, "trumps": number} for number in (3, 1, 9))
    for sides, verdict in (
        ((many, few), "holds"),
        ((0, many), "FAILS"),
        ((many, many), "is unclear"),
        ((absent, 0), "is unclear"),
    ):
        assert both.check("Trumps win", "mean_tricks", *sides).count(f" it {verdict}: ") == 2
    with pytest.raises(ol.InputError, match="must pick one"):
        both.check("Trumps win", "mean_tricks", {"cards": 8})
    compared = ol.at_tables(ol.compare, "counter", "novice", games=30, seed=1)
    mixed = ol.compare("counter", "novice", field="expert counter novice", games=30, seed=1)
    assert compared.table.field.tolist() == ["expert", "counter", "mixed"]
    assert compared.table.win_difference[2] == mixed.win_difference
    assert len(compared.plot().patches) == 3


def test_a_study_with_a_chart_of_its_own_can_be_set_side_by_side():
    assert len(ol.at_tables(ol.reference, "rounds")._chart().charts) == 3
    hands = ol.at_tables(ol.hands, cards=2, bots="counter", deals=30, seed=1)
    assert len(hands.plot().patches) == 3


def test_what_the_rules_make_certain_has_no_interval():
    aces = ol.study("cards", **COUNTER).where(kind="trump", rank="A").table
    nils = ol.study("bids", **COUNTER).where(bid=0).table
    assert (aces.trick_low == 1).all() and (nils.overbid_high == 0).all()


@pytest.mark.parametrize("topic", all_topics())
@pytest.mark.parametrize("options", [{"games": 1, "cards": 1}, {"games": 40, "rules": CROWDED}])
def test_small_and_unusual_studies_hold_up(topic, options):
    study = ol.study(topic, seed=1, threads=1, **options)
    assert_frame_equal(study.table, ol.study(topic, seed=1, threads=3, **options).table)
    assert (study.table.n > 0).all() and "nan" not in str(study) + study._repr_html_()
    study.plot().figure.draw_without_rendering()


def test_saving_keeps_names_as_text(tmp_path):
    study = ol.tournament([ol.bot("counter", name="=1+1<i>"), "novice"], games=3, seed=1)
    assert pd.read_csv(study.save(tmp_path / "t.csv")).bot[0] == "'=1+1<i>"
    assert "1&lt;i&gt;" in study.save(tmp_path / "t.html").read_text()
    assert study.save(tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ol.InputError, match="must end in"):
        study.save(tmp_path / "t.xlsx")


@pytest.mark.slow
def test_rebuilding_makes_the_shipped_files(tmp_path):
    rebuild(tmp_path, deals=1_600)
    shipped = {path.name for path in (ROOT / "data").rglob("*.*")} - {"README.md"}
    assert {path.name for path in tmp_path.rglob("*.*")} == shipped
    for path in tmp_path.glob("*.csv"):
        fresh, stored = read_study(tmp_path, path.stem), ol.reference(path.stem)
        assert list(fresh.table) == list(stored.table) and " in every seat" in stored.note
        assert read_study(tmp_path / "mixed", path.stem).field == "expert, counter, novice"
        stored.plot().figure.draw_without_rendering()
    assert ol.load(tmp_path / "counter" / "peskac").bots == ["expert", *["counter"] * 3]
    assert len(read_study(tmp_path, "guide").costs.table) == 3


def test_the_reference_tables_are_of_the_shipped_expert():
    both = ol.study("bids", games=5_000, seed=2).table.merge(
        ol.reference("bids").table, on=["cards", "bid"], suffixes=("", "_stored")
    )
    common = both[both.n > 500]
    scale = both.n.sum() / both.n_stored.sum()
    assert ((common.n - common.n_stored * scale).abs() < 4 * common.n**0.5).all()
    assert common.exact_rate_stored.between(common.exact_low, common.exact_high).mean() > 0.85
