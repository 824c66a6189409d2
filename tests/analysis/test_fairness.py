"""Fairness, checked against the rows of plain runs and against cases with a known answer."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.cli.app import app
from ohio_lab.games.ohio.analysis.studies.habits import habits_of
from ohio_lab.stats.series import games_to_lead
from support import move_of

QUICK = {"better": "counter", "field": "novice", "games": 200, "seed": 1}


def test_the_figures_are_those_of_plain_runs():
    rules = ol.rules(schedule=[6, 7, 8, 1], scoring="wizard")
    found = ol.fairness(rules, **QUICK)
    row = found.table.iloc[0]
    uneven = ol.simulate(rules, ["counter", *["novice"] * 3], games=200, seed=1)
    assert row.better_wins == pytest.approx(uneven.scoreboard().win_rate[0])

    rows = ol.simulate(rules, "novice", games=200, seed=1).rows()
    scores = rows.score.to_numpy(float).reshape(200, 4, 4)
    before, after = scores[:, :3].sum(axis=1), scores.sum(axis=1)
    is_top = after == after.max(axis=1, keepdims=True)
    wins = is_top / is_top.sum(axis=1, keepdims=True)
    starts = rows.query("round == 1").position.to_numpy().reshape(200, 4)
    assert row.seat_wins == pytest.approx([wins[starts == seat].mean() for seat in range(4)])
    was_behind = before < before.max(axis=1, keepdims=True)
    assert row.comeback_rate == pytest.approx(wins[was_behind].sum() / 200)
    # With one card, wizard's scores run from -10 to 30.
    assert row.settled_rate == np.mean(np.diff(np.sort(before))[:, -1] > 40) > 0
    variances = scores.var(axis=(0, 2))
    assert row.late_share == pytest.approx(variances[-1] / variances.sum())
    won = rows[rows.score > 0]
    assert row.nil_share == pytest.approx(won.score[won.bid == 0].sum() / won.score.sum())
    pd.testing.assert_frame_equal(found.habits, ol.fairness(rules, threads=3, **QUICK).habits)


def test_unfair_rules_are_called_so():
    rules = {
        "hooked": ol.rules(schedule=[1], hook=True),
        "nils pay": ol.rules(schedule=[5, 5], nil_bonus=500, nil_rounds="all"),
    }
    hooked, nils = ol.fairness(rules, **QUICK | {"games": 1_000}).findings()
    assert "The first dealer is at a disadvantage" in hooked
    assert "One habit beats honest bidding" in nils and "No seat is clearly favoured" in nils


def test_games_to_show_is_exact_for_a_biased_coin():
    leads = np.repeat([1, -1], [7_000, 3_000])[:, None]
    exact = next(games for games in range(1, 99) if binom.sf(games // 2, games, 0.7) >= 0.9)
    found = games_to_lead(leads)
    assert found.low <= exact <= found.high and found.value in (exact, exact + 2)
    assert games_to_lead(np.ones((50, 3))).value == 1 and np.isinf(games_to_lead(-leads).value)


def test_a_habit_changes_only_the_bid():
    habits, hand = habits_of(ol.rules(), ol.bot("counter")), "AS KS QS 2H 3H 2D 3D 2C"
    own = move_of("counter", hand, "2S")
    bids = {name: move_of(bot, hand, "2S") for name, bot in habits.items()}
    assert list(bids.values()) == [0, 2, own - 1, own + 1, own]


def test_a_groups_best_player_is_found_among_its_regulars():
    class Club:
        players = ("Ana", "Guest", "Bo", "Cy")
        bots = ("random", "expert", "counter", "novice")

        def counts(self):
            return pd.DataFrame({"player": self.players, "bids": [9, 1, 9, 9]})

    found = ol.fairness("ohio(players=3, max_cards=6)", sheet=Club(), games=40, seed=1)
    assert "Bo as the better player among Cy, Ana" in found.note
    with pytest.raises(ol.InputError, match="Set players=4"):
        ol.fairness("ohio(players=5)", sheet=Club())
    with pytest.raises(ol.InputError, match=r"ol\.sheet"):
        ol.fairness("ohio", sheet="club.csv")


@pytest.mark.parametrize("rules", [["minuses"], ["ohio", "ohio", "ohio(players=2)", "peskac"]])
@pytest.mark.parametrize("games", [1, 40])
def test_small_and_mixed_questions_hold_up(rules, games):
    found = ol.fairness(rules, **QUICK | {"games": games})
    assert found.table.name.nunique() == len(rules) and "nan" not in str(found).split()
    assert "inf" not in str(found)


def test_the_command(tmp_path):
    flags = "--better counter --field novice --games 40 --seed 1 --set players=3 --json --save"
    words = ["fairness", "ohio", "kachuful", *flags.split(), str(tmp_path / "fair.html")]
    first, second = json.loads(CliRunner().invoke(app, words).stdout)["rules"]
    assert (first["name"], second["name"]) == ("ohio with players=3", "kachuful with players=3")
    assert sum(first["seat_wins"]) == pytest.approx(1) and len(first["seat_wins"]) == 3
    assert isinstance(first["games_to_show"], int) and 0 < first["comeback_rate"] < 1
    assert first["better_wins"] > 0.4 and "Is any seat" in (tmp_path / "fair.html").read_text()
