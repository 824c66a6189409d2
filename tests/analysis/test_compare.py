"""Comparisons, tournaments and sweeps."""

import re
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.analysis.charts import RunCharts
from ohio_lab.analysis.topic import Studies
from ohio_lab.engine import workers
from ohio_lab.engine.interrupts import keeping_games, stop_with_result
from ohio_lab.stats.ratings import ratings

QUICK = {"field": "counter", "seed": 1}


@pytest.mark.parametrize("bot", ["counter", "expert"])
def test_a_deterministic_bot_equals_itself(bot):
    result = ol.compare(bot, bot, games=50, **QUICK)
    assert (result.difference, result.ci) == (0, (0, 0)) and "the same" in str(result)
    assert result.win_ci == (0, 0) and f"{bot}, first" in str(result)
    assert ("25.0%   " in str(result)) == (bot == "counter")  # a certainty has no interval


def test_wins_are_those_of_the_bot_in_each_seat_with_the_field_to_its_left():
    def wins(bot):
        bots = [bot, "counter", "novice", "counter(optimism=1)"]
        runs = [ol.simulate(bots=bots[-s:] + bots[:-s], games=60, seed=1) for s in range(4)]
        return np.mean([run.scoreboard().win_rate[seat] for seat, run in enumerate(runs)])

    field = "counter, novice, counter(optimism=1)"
    result = ol.compare("counter", "novice", field=field, games=60, seed=1)
    assert result.win_difference == pytest.approx(wins("counter") - wins("novice"))
    assert result.field == field and field in str(result) and result.win_ci[0] > 0


@pytest.mark.parametrize(
    ("win_ci", "words"),
    [
        ((0.1, 0.2), r"^counter is better.* a game\.$"),
        ((-0.2, -0.1), "^counter is worse.*disagree: counter scores more points"),
        ((-0.1, 0.1), "^No clear difference in wins.*counter scores more points"),
    ],
)
def test_the_verdict_follows_wins(win_ci, words):
    result = ol.compare("counter", "novice", games=50, **QUICK)
    assert result.ci[0] > 0 and re.search(words, replace(result, win_ci=win_ci).verdict)


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: ol.compare("counter", "novice", **options),
        lambda **options: ol.sweep("optimism", [0, 1], bot="counter", **options),
        lambda **options: ol.tournament("counter novice", **options),
        lambda **options: ol.study("bids", bot="counter", **options),
        lambda **options: ol.study("guide", bot="counter", **options),
        lambda games, field, **options: ol.hands(cards=3, opponents=field, deals=games, **options),
    ],
)
def test_an_interrupted_call_keeps_its_games(call, monkeypatch):
    reached = []

    def interrupt(done):
        reached.append(done)
        if done > 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, keeping_games():
        patch.setattr(workers, "progress_bar", lambda *_: nullcontext(interrupt))
        cut = call(games=100_000, **QUICK)
    whole = call(games=reached[-1], **QUICK)
    assert cut.partial and not whole.partial and "(partial)" in str(cut)
    assert cut.table.equals(whole.table)


def test_a_sweep_says_how_its_games_differ():
    rules = ["ohio", ol.rules(hook=5), ol.rules(players=3)]
    result = ol.sweep("rules", rules, bot="counter", games=2, seed=1)
    assert result.table.value.tolist() == ["ohio", "ohio with hook=5", "ohio with players=3"]
    assert result.table.rounds.tolist() == [16, 16, 19] and "from 16 to 19 rounds" in result.note
    decks = ol.sweep("lowest_card", [2, "J"], cards=4, bot="counter", games=2, seed=1)
    assert "differ in these ways: deck, trump" in decks.note  # no card is left to turn


@pytest.mark.parametrize("size", [{"games": 100}, {"precision": 2.5}])
def test_intervals_cover_zero_95_times_in_100(size):
    intervals = [
        ol.compare("random", "random", field="random", seed=seed, threads=1, **size).ci
        for seed in range(200)
    ]
    # A true 95% gives from 182 to 197 of 200, 99 times in 100.
    assert 182 <= sum(low < 0 < high for low, high in intervals) <= 197


def test_precision_and_its_cap():
    result = ol.compare("counter", "novice", precision=2, **QUICK)
    assert result.precision_reached and 1.5 < result.ci[1] - result.difference <= 2
    capped = ol.compare("counter", "novice", precision=0.01, games=150, **QUICK)
    assert (capped.games, capped.precision_reached) == (150, False) and "cap" in str(capped)


def test_one_game_gives_no_verdict():
    result = ol.compare("counter", "novice", games=1, **QUICK)
    assert np.isnan(result.ci).all() and "cannot say" in str(result) and "nan" not in str(result)


def test_a_bot_that_never_wins_is_not_given_a_zero_interval():
    assert "0.0% (0.0 to 0.0)" not in str(ol.compare("random", "counter", games=5, **QUICK))


def test_a_tournament_ranks_its_bots():
    result = ol.tournament("novice random counter", games=100, seed=1)
    table = result.table
    assert table.bot.tolist() == ["counter", "novice", "random"] and table.gap_low[1] > 0
    assert table["rank"].tolist() == [1, 2, 3]
    pair = result.pairs.where(bot="novice", field="counter").table
    assert pair.gain.item() == pytest.approx(
        ol.compare("novice", "counter", games=100, **QUICK).difference
    )
    assert len(result.plot().patches) == 3 and result.pairs.plot().images
    given = ol.tournament("novice random counter", games=100, **QUICK)
    own = result.pairs.where(field="counter").table
    assert sorted(given.table.mean_score) == sorted(own.mean_score) and given.field == "counter"


def test_a_tournament_ranks_by_wins_and_leaves_out_self_play():
    result = ol.tournament("novice random counter", games=60, seed=1)
    others = result.pairs.table.query("bot != field").groupby("bot", observed=True).win_rate.mean()
    assert result.table.win_rate.tolist() == pytest.approx(others[result.table.bot].tolist())
    assert result.table.rating.is_monotonic_decreasing
    assert result.table.rating.mean() == pytest.approx(1500)
    bots = ["expert(goal=points)", "expert"]
    table = ol.tournament(bots, field="expert", games=600, seed=1).table
    assert table.bot[0] == "expert" and table.mean_score[0] < table.mean_score[1]


def test_ratings_find_known_strengths_95_times_in_100():
    truth, random = np.array([1300, 1500, 1700]), np.random.default_rng(1)
    pairs = [(one, other) for one in range(3) for other in range(3) if one != other]
    odds = np.array([10 ** ((truth[one] - truth[other]) / 400) for one, other in pairs])
    fits = [ratings(random.random((300, 6)) < odds / (odds + 3), pairs, 4, 3) for _ in range(200)]
    assert 182 <= sum(fit.low[0] < truth[0] < fit.high[0] for fit in fits) <= 197
    assert np.mean([fit.value for fit in fits], axis=0) == pytest.approx(truth, abs=5)


def test_a_sweep_of_systems_gives_those_systems_and_charts_no_points():
    options = {"bot": "counter", "field": "novice", "games": 200, "seed": 1}
    sweep = ol.sweep("scoring", ["ohio", "exact"], **options)
    bare = ol.sweep(
        "rules", [ol.rules().with_options({"scoring": "exact", "nil_bonus": None})], **options
    )
    assert sweep.table.mean_score[1] == bare.table.mean_score[0]
    assert sweep._chart().measure.name == "win_rate"
    with pytest.raises(ol.InputError, match="scored differently"):
        sweep.plot(measure="mean_score")


@pytest.mark.parametrize("cut", [0, 1])
def test_interrupted_tables_name_what_is_missing(cut):
    def question(field, seed):
        if field == "random" and not cut:
            raise KeyboardInterrupt
        study = ol.study("trumps", bot="counter", field=field, games=5, seed=seed)
        return replace(study, partial=field == "random" and stop_with_result())

    with keeping_games():
        result = ol.at_tables(question, fields=["novice", "random", "counter"])
    assert result.partial and "The counter table was not played" in result.note
    assert f"The random table was {'cut short' if cut else 'not played'}" in result.note


def test_equal_bots_share_a_rank():
    table = ol.tournament(["counter", ol.bot("counter", name="twin")], games=5, seed=1).table
    assert table["rank"].tolist() == [1, 1]


def test_a_parameter_sweep_is_paired():
    result = ol.sweep("Optimism", [0, 1], bot="counter", games=100, seed=1)
    same = ol.compare("counter(optimism=1)", "counter", games=100, **QUICK)
    row = result.table.iloc[1]
    assert (row.difference, row.difference_low) == pytest.approx((same.difference, same.ci[0]))
    assert result.plot(measure="exact rate").get_ylabel() == "Bids made"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("players", range(3, 6)),
        ("hook", ["off", 5, "always"]),
        ("scoring", ["ohio", "wizard", lambda bid, tricks, round: tricks]),
        ("scoring.made", [0, 5, 10.5]),
        ("rules", {"A": "ohio", "$B$": "oh-hell", "C": ol.rules(must_trump=True)}),
    ],
)
def test_rule_sweeps(name, values):
    result = ol.sweep(name, values, bot="counter", games=30, seed=1)
    assert result.table.mean_score.nunique() == result.table.value.nunique() == 3
    assert result.table.nil_rate.nunique() > 1  # the bots bid afresh
    result.plot().figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ol.sweep("nil_bonsu", [1]), "Did you mean 'nil_bonus'"),
        (lambda: ol.sweep("players", []), "from 1 to 100 values"),
        (lambda: ol.sweep("players", [4, 11]), "from 2 to 10"),
        (lambda: ol.sweep("nil_bonus", range(100), games=10**6), "100,000 at most"),
        (lambda: ol.tournament(["counter"]), "from 2 to 20"),
        (lambda: ol.tournament("counter,Counter"), "entered twice"),
        (lambda: ol.compare("counter", "novice", precision=0), "above zero"),
        (lambda: ol.compare("counter", "novice", field="novice,random"), "Name 3, or one"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ol.InputError, match=cause):
        call()


def test_a_game_that_supplies_no_analysis_still_has_the_shared_kinds(monkeypatch, tmp_path):
    for part in (ol.Run, Studies, RunCharts):
        monkeypatch.setattr(part, "class_for", lambda *_, part=part: part)
    run = ol.simulate("minuses", "counter", games=40, seed=1, out=tmp_path)
    assert (
        type(run) is type(ol.load(tmp_path)) is ol.Run and run.scoreboard().score_low.notna().all()
    )
    assert [path.name for path in tmp_path.glob("charts/*.png")] == ["final_scores.png"]
    skill = ol.study("skill", rules="minuses", bot="novice", games=40, seed=1)
    assert skill.table.scoring.tolist() == ["these rules"]


def test_a_short_tournament_does_not_call_a_rout_close():
    lead = ol.tournament("random counter", games=10, seed=1).lead
    assert lead == "counter comes first, but it takes more games to say how much of that is luck."
