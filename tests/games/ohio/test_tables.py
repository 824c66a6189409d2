"""Tables and charts, checked against the rows that they summarise."""

from functools import partial

import numpy as np
import pytest
from matplotlib.figure import Figure

import ohio_lab as ol
from ohio_lab.games.ohio.analysis.charts import CAPTIONS
from ohio_lab.games.ohio.rules.results import MADE, SCORE
from ohio_lab.stats.intervals import binomial_interval, game_mean, jackknife, mean_of
from support import SAMPLES

GROUPINGS = [["bot"], ["cards", "bid"], ["bot", "position"], ["total_bid"], ["bot", "cards", "bid"]]
GROUPINGS += [["round", "bid"], ["bot", "first_position"]]


@pytest.fixture(scope="module")
def rows(mixed_run):
    rows = mixed_run.rows()
    totals = rows.groupby(["game", "seat"]).score.transform("sum")
    is_top = totals == totals.groupby(rows.game).transform("max")
    return rows.assign(
        total_bid=rows.groupby(["game", "round"]).bid.transform("sum"),
        first_position=rows.groupby(["game", "seat"]).position.transform("first"),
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
    is_certain = table.low == table.high
    assert table.rate[is_certain].isin([0, 0.25]).all() and not (
        name == "bid_success" and any(is_certain)
    )
    assert table.low.min() >= 0 and table.high.max() <= 1


@pytest.mark.parametrize("by", GROUPINGS, ids=",".join)
def test_intervals_treat_a_game_as_one_unit(mixed_run, rows, by):
    def widths_over_exact(run):
        table, own = run.mean_score(by).set_index(by), rows[rows.game < run.games]
        groups = own.groupby(by).score
        by_game = own.groupby([*by, "game"]).score.agg(["size", "sum"]).unstack(fill_value=0)
        sums = np.stack([by_game["size"].T, by_game["sum"].T], axis=-1)
        _, low, high = jackknife(sums, mean_of(1), np.inf)
        table = table.loc[by_game.index]
        assert table.n.tolist() == groups.size().tolist()
        return ((table.high - table.low) / (high - low)).dropna()

    all_in_the_sample = ol.simulate("ohio", mixed_run.bots, games=1_000, seed=1)
    assert np.allclose(widths_over_exact(all_in_the_sample), 1)
    assert widths_over_exact(mixed_run).median() == pytest.approx(1, abs=0.1)


def test_rounds_that_move_together_widen_an_interval():
    def streaky(view):  # after a first round without points, it bids for every trick
        match = view.table_.match
        return view.cards if match.index and not match.totals[view.position] else 0

    bots = [ol.bot(streaky, play="random", compiled=False), *["random"] * 3]
    run = ol.simulate(ol.rules(schedule=[5] * 12), bots, games=100, seed=1)
    deal, game = run.mean_score(seat=0).iloc[0], run.scoreboard().iloc[0]
    assert 12 * (deal.high - deal.low) == pytest.approx(game.score_high - game.score_low)
    scores = run.rows().query("seat == 0").score
    assert deal.high - deal.low > 1.2 * 2 * 1.96 * scores.sem()


def test_a_stored_run_without_its_first_games_errs_wide():
    run = ol.simulate(bots="counter", games=200, seed=1)
    widths = []
    for _ in range(2):
        table = ol.OhioRun(run._plan, run._outcome, None).bid_success("cards")
        widths.append(table.high - table.low)
        run._outcome.tallies.sample[:] = 0
    low, high = binomial_interval(table.rate, table.n / 4)  # as if a deal's seats always agreed
    assert (widths[1] > widths[0]).all() and np.allclose(widths[1], high - low, rtol=0.02)


def test_intervals_scaled_from_the_first_games_cover_the_truth():
    def estimates(run, first_games):
        """Return the value and both ends, by measure, hand size and bid."""
        run._outcome.tallies.sample[first_games:] = 0
        groups = ol.OhioRun(run._plan, run._outcome, None)._groups(["cards", "bid"], {})
        found = np.full((3, 2, 7, 7), np.nan)
        found[..., *groups.keys.values()] = np.stack([groups.estimate(m) for m in (MADE, SCORE)], 1)
        return found

    play = partial(ol.simulate, ol.rules(schedule=[2, 3, 4, 5, 5, 6]), "novice", threads=1)
    truth = estimates(play(games=100_000, seed=0), 0)[0]
    # About 1,400 intervals of each kind, so luck moves the coverage by 0.6%.
    runs = [play(games=400, seed=seed) for seed in range(1, 101)]
    for first_games in (120, 10):
        _, low, high = np.stack([estimates(run, first_games) for run in runs], 1)
        held, given = (low <= truth) & (truth <= high), ~np.isnan(low)
        assert (held.sum(axis=(0, 2, 3)) >= 0.93 * given.sum(axis=(0, 2, 3))).all()


def test_the_scoreboard_is_by_whole_games(mixed_run, rows):
    totals, board = rows.groupby(["seat", "game"]).score.sum().unstack(), mixed_run.scoreboard()
    assert np.allclose(
        board[["mean_score", "score_low", "score_high"]].T, game_mean(totals.values.T)
    )
    assert board.win_rate.sum() == pytest.approx(1)
    assert "counter, seat 0" in str(mixed_run) and "novice, seat" not in str(mixed_run)
    assert board.bot.tolist() == ["counter", "counter", "novice", "random"]


def test_copies_of_one_bot_are_certain_to_share_the_wins():
    table = ol.simulate(bots="counter", games=1_100, seed=1).win_rate()
    assert table[["rate", "low", "high"]].values.tolist() == [[0.25] * 3]


def test_filters(mixed_run, rows):
    nils = rows[(rows.bid == 0) & (rows.bot == "counter") & rows.cards.isin([1, 13])]
    table = mixed_run.nil_success("Hand size", bot="Counter", cards=[1, 13])
    assert np.allclose(table.rate, nils.groupby("cards").bid_success.mean())
    assert mixed_run.tricks_taken(bot="novice").n.sum() == 3_000 * 16
    with pytest.raises(ol.InputError, match="Did you mean 'position'"):
        mixed_run.bid_success("positon")


def test_a_rate_has_the_same_full_name_in_every_result(mixed_run):
    board = mixed_run.scoreboard()
    assert np.allclose(mixed_run.bid_success("seat").exact_rate, board.exact_rate)
    assert np.allclose(mixed_run.win_rate("seat").win_rate, board.win_rate)


def test_the_first_rounds_seat_is_a_matter_of_whole_games(mixed_run):
    table = mixed_run.win_rate("first-round seat")
    assert table.n.tolist() == [3_000] * 4 and table.rate.sum() == pytest.approx(1)
    assert np.allclose(table.high - table.low, 2 * 1.96 * (0.25 * 0.75 / 3_000) ** 0.5, rtol=0.1)
    with pytest.raises(ol.InputError, match="total_bid is not counted round by round"):
        mixed_run.bid_success("round", total_bid=3)
    with pytest.raises(ol.InputError, match="did not count by round"):
        ol.load(SAMPLES / "run-ohio-format-2").bid_success("round")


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
