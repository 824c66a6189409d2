"""Fairness, checked against the rows of plain runs and against cases with a known answer."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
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


def test_a_sheet_is_read_from_its_file_and_seats_its_regulars(tmp_path):
    path = tmp_path / "club.csv"
    rounds = [f"{n},3,1,1,1,1,{1 + n % 2},1,," for n in range(1, 9)]
    headings = "Round,Cards," + ",".join(f"{n} bid,{n} won" for n in ("Ana", "Bo", "Cy", "Guest"))
    path.write_text("\n".join([headings, *rounds, "9,3,1,1,1,1,0,0,1,1", "10,3,1,3,1,3,1,3,,"]))
    rules = ol.rules(players=3, schedule=[3, 3])
    found = ol.fairness(rules, sheet=path, games=40, seed=1)
    assert all(name in found.note for name in ("Ana", "Bo", "Cy")) and "Guest" not in found.note
    assert any("row 11" in fault and fault in str(found) for fault in found.sheet_faults)
    again = ol.fairness(rules, sheet=ol.sheet(path, rules=rules), games=40, seed=1)
    pd.testing.assert_frame_equal(found.table, again.table)
    with pytest.raises(ol.InputError, match="Set players=4"):
        ol.fairness("peskac", "ohio(players=5)", sheet=path)


def test_a_groups_best_player_is_the_better_one(tmp_path, monkeypatch):
    path = tmp_path / "club.csv"
    path.write_text("Cards,Ana bid,Ana won,Bo bid,Bo won,Cy bid,Cy won\n3,1,1,1,1,0,1")
    monkeypatch.setattr(ol.Sheet, "bots", ["random", "counter", "novice"])
    found = ol.fairness("ohio(players=3, max_cards=6)", sheet=path, games=40, seed=1)
    assert "Bo as the better player among Cy, Ana" in found.note


def test_the_first_seat_in_peskac_is_the_opener():
    found = ol.fairness("sevens", **QUICK)
    rows = ol.simulate("sevens", "novice", games=200, seed=1).rows()
    wins = (rows.score == 32).groupby(rows.position).mean()
    assert found.table.seat_wins[0] == pytest.approx(wins.tolist())


def test_findings_claim_no_more_than_the_games_show():
    found = ol.fairness(ol.rules(schedule=[2]), **QUICK)
    # Four wins in 40 is one of the four seats' luck about one time in eight.
    seats = found.seats.assign(win_rate=[0.3, 0.3, 0.3, 0.1], win_low=[0.17] * 3 + [0.03])
    seats["win_high"] = [0.47] * 3 + [0.24]
    table = found.table.assign(games_to_show=167, games_to_show_low=40, games_to_show_high=np.inf)
    (finding,) = replace(found, seats=seats, table=table).findings()
    assert "No seat is clearly favoured" in finding and "cannot tell how long" in finding


def test_rules_are_told_apart_by_name_and_each_chart_fits_a_column():
    club = ol.rules(name="club", schedule=[1, 2])
    others = ol.rules(club, players=2), "ohio(schedule=1 2, trump=S,H, made=5+b, nil_bonus=50)"
    found = ol.fairness(club, *others, **QUICK)
    assert found.table.name.tolist() == [
        "club", "club with players=2", "ohio with schedule=1 2, trump=spades hearts, made=5+bid",
    ]  # fmt: skip
    figure = Figure((3.4, 2.6))
    ax = found.plot(figure.add_subplot(), measure="skill")
    assert figure.get_figheight() == 2.6 and "50%" in ax.get_yticklabels()[1].get_text()


def test_words_in_one_panel_leave_room_for_those_in_another():
    rules = {"the rules that we play now": "ohio", "ten and twice the bid": "ohio(made=10+2b)"}
    figure = Figure(layout="constrained")
    ol.fairness(rules, **QUICK | {"games": 40}).plot(figure.add_subplot())
    figure.draw_without_rendering()
    rounds = [label.get_window_extent() for label in figure.axes[2].get_xticklabels()]
    assert all(left.x1 < right.x0 for left, right in pairwise(rounds))
    notes = [note.get_window_extent() for ax in figure.axes for note in ax.texts]
    assert len(notes) == 4 and all(note.x1 <= figure.bbox.x1 for note in notes)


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
