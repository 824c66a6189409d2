"""Tables and charts, checked against the rows that they summarise."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import t as student

import ohio_lab as ol
from ohio_lab.games.ohio.charts import CAPTIONS

GROUPINGS = [["bot"], ["cards", "bid"], ["bot", "position"], ["total_bid"], ["bot", "cards", "bid"]]


@pytest.fixture(scope="module")
def rows(mixed_run):
    rows = mixed_run.rows()
    totals = rows.groupby(["game", "seat"]).score.transform("sum")
    is_top = totals == totals.groupby(rows.game).transform("max")
    return rows.assign(
        total_bid=rows.groupby(["game", "round"]).bid.transform("sum"),
        bot=rows.bot.astype(str),
        bid_success=rows.bid == rows.tricks,
        overbidding=rows.bid > rows.tricks,
        underbidding=rows.bid < rows.tricks,
        win_rate=16 * is_top / is_top.groupby(rows.game).transform("sum"),
    )


@pytest.mark.parametrize("by", GROUPINGS, ids=",".join)
@pytest.mark.parametrize("name", ["bid_success", "overbidding", "underbidding", "win_rate"])
def test_rates_agree_with_the_rows(mixed_run, rows, name, by):
    table = getattr(mixed_run, name)(by).set_index(by).sort_index()
    assert np.allclose(table.rate, rows.groupby(by)[name].mean())
    assert (table.low <= table.rate).all() and (table.rate <= table.high).all()
    assert (table.low < table.high).all() and table.low.min() >= 0 and table.high.max() <= 1


@pytest.mark.parametrize("by", GROUPINGS, ids=",".join)
def test_intervals_treat_a_deal_as_one_cluster(mixed_run, rows, by):
    residuals = rows.assign(off=rows.score - rows.groupby(by).score.transform("mean"))
    by_deal = residuals.groupby([*by, "game", "round"]).off.sum()
    error = (by_deal**2).groupby(by).sum() ** 0.5 / rows.groupby(by).size()
    table = mixed_run.mean_score(by).set_index(by).sort_index()
    assert table.n.tolist() == rows.groupby(by).size().tolist()
    large = (table.n > 1_000).to_numpy()
    half_width = error * student.ppf(0.975, by_deal.groupby(by).size() - 1)
    assert np.allclose((table.high - table.mean_score)[large], half_width[large], rtol=0.003)


def test_the_scoreboard_is_by_whole_games(mixed_run, rows):
    totals, board = rows.groupby(["seat", "game"]).score.sum().unstack(), mixed_run.scoreboard()
    assert np.allclose(board.mean_score, totals.mean(axis=1))
    assert np.allclose(
        board.score_high - board.mean_score, student.ppf(0.975, 2_999) * totals.sem(axis=1)
    )
    assert board.win_rate.sum() == pytest.approx(1)


def test_filters(mixed_run, rows):
    nils = rows[(rows.bid == 0) & (rows.bot == "counter") & rows.cards.isin([1, 13])]
    table = mixed_run.nil_success("Hand size", bot="Counter", cards=[1, 13])
    assert np.allclose(table.rate, nils.groupby("cards").bid_success.mean())
    assert mixed_run.tricks_taken(bot="novice").n.sum() == 3_000 * 16
    with pytest.raises(ol.InputError, match="Did you mean 'position'"):
        mixed_run.bid_success("positon")


def test_an_empty_group_has_no_row(mixed_run):
    assert mixed_run.bid_success(cards=2, bid=3).empty
    assert mixed_run.win_rate("bid", cards=2, total_bid=40).empty


def test_one_game_claims_no_precision():
    run = ol.simulate(bots="counter", games=1, seed=1)
    board = run.scoreboard()
    assert board.score_low.isna().all() and (board.win_high - board.win_low > 0.7).all()
    assert "nan" not in str(run)


def test_tied_winners_share_the_win():
    run = ol.simulate(ol.rules(scoring=lambda *_: 1), "random", games=10, seed=1)
    assert run.scoreboard().win_rate.tolist() == [0.25] * 4


@pytest.mark.parametrize("name", [*CAPTIONS, "final_scores"])
def test_charts_take_and_return_axes_at_any_size(mixed_run, name):
    odd = ol.bot("counter", name=r"$\x$ _first")
    for run in (mixed_run, ol.simulate(bots=odd, games=1, cards=1, seed=1)):
        ax = Figure().add_subplot()
        assert getattr(run.plot, name)(ax) is ax
        ax.figure.draw_without_rendering()
        assert ax.get_title("left") and ax.get_xlabel() and ax.get_ylabel()


def test_thin_cells_are_masked(mixed_run):
    cells = mixed_run.bid_success(["bid", "cards"], bot="counter")
    image = mixed_run.plot.bid_heat_map(bot="counter").images[0].get_array()
    assert image.count() == (cells.n >= 30).sum() < len(cells)
