"""Studies, checked against the deals that they summarise."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.analysis.catalogue import TOPICS, read_study
from ohio_lab.analysis.rebuild import rebuild
from support import ROOT, move_of, recorded

COUNTER = {"bot": "counter", "games": 300, "seed": 1}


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
    styles = ol.study("styles", games=100, seed=1).table.set_index("style")
    assert (styles.cost_low.drop("best expected score") > 0).all()
    assert styles.exact_rate.idxmax() == "likeliest number"
    nils = ol.study("nils", games=4_000, seed=1).where(exposed_suits=0).table.set_index("honours")
    assert nils.gain_low[1] > 0 > nils.gain_high[5]
    equals = ol.study("skill", bot="counter", field="counter", games=1_000, seed=1).table
    unequals = ol.study("skill", bot="counter", field="random", games=200, seed=1).table
    assert equals.edge.abs().max() < 0.12 and unequals.edge_low.min() > 0.5


def test_the_guide_bids_as_its_page_says():
    guide = ol.reference("guide")
    tenths = guide.where(cards=5).table.set_index("item").tenths
    counts = {
        "Start with": 1, "Ace of trumps": 1, "Each trump 5 to 2": 1, "Each other king": 1,
        "Each other 5 to 2": 1, "Each side suit with no card under 6": 2,
        "Each side suit of one card or none": 3, "Each bid that you have heard": 2,
    }  # fmt: skip
    for heard in range(6):
        total = sum(tenths[item] * n for item, n in counts.items())
        total += heard * tenths["Each trick in those bids"]
        bid = move_of(guide.bot, "AS 4S KH 7D 2C", "9S", [heard, 0])
        assert bid == max((total + 4) // 10, 0)
    assert guide.cost[1] > 0 and ol.compare(guide.bot, "counter", games=50, seed=1).ci[0] > 0
    with pytest.raises(ol.BotError, match="no column"):
        move_of(guide.bot, "AS 4S", None)


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize(
    "options", [{"games": 1, "cards": 1}, {"games": 40, "rules": ol.rules("oh-hell", players=7)}]
)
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


def test_rebuilding_makes_the_shipped_files(tmp_path):
    rebuild(tmp_path, deals=1_600)
    shipped = {path.name for path in (ROOT / "data").rglob("*")} - {"README.md"}
    assert {path.name for path in tmp_path.rglob("*")} == shipped
    for path in tmp_path.glob("*.csv"):
        fresh, stored = read_study(tmp_path, path.stem), ol.reference(path.stem)
        assert list(fresh.table) == list(stored.table) and "640,000 games" in stored.note
        stored.plot().figure.draw_without_rendering()


def test_the_reference_tables_are_of_the_shipped_expert():
    both = ol.study("bids", games=5_000, seed=2).table.merge(
        ol.reference("bids").table, on=["cards", "bid"], suffixes=("", "_stored")
    )
    common = both[both.n > 500]
    assert ((common.n - common.n_stored / 128).abs() < 4 * common.n**0.5).all()
    assert common.exact_rate_stored.between(common.exact_low, common.exact_high).mean() > 0.85
