"""A sheet's figures, what it claims and declines to claim, its page and its command."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.bots.naming import find_bots
from ohio_lab.cli.app import app

NAMES = ["Ana", "Bo", "Cy"]


def invented(chances, games, seed=1, rounds=10):
    """A made-or-missed sheet. `chances(game)` gives each player's chance of making a bid."""
    random = np.random.default_rng(seed)
    rows = [
        (game, round, name, 1, random.random() < chance)
        for game in range(games)
        for round in range(1, rounds + 1)
        for name, chance in zip(NAMES, chances(game), strict=True)
    ]
    return ol.sheet(pd.DataFrame(rows, columns=["game", "round", "player", "bid", "made"]))


@pytest.fixture(scope="module")
def played():
    """A run, and its rows read as a sheet."""
    bots = ["counter", "counter(optimism=1)", "counter(optimism=-1)", "novice"]
    run = ol.simulate("ohio", bots, games=20, seed=1)
    return run, ol.sheet(run.rows().rename(columns={"bot": "player"}))


@pytest.mark.parametrize("table", ["bid_success", "overbidding", "underbidding", "nil_success"])
def test_a_run_read_as_a_sheet_has_the_run_s_figures(played, table):
    run, club = played
    for by, where in [
        ("cards", {}),
        ("position,total_bid", {"cards": [3, 13]}),
        (None, {"seat": 1}),
    ]:
        ours, theirs = (getattr(source, table)(by, **where) for source in (club, run))
        same = ours.columns.drop(["low", "high"])
        pd.testing.assert_frame_equal(ours[same], theirs[same], check_dtype=False)
    assert getattr(club, table)().rate.tolist() == pytest.approx(getattr(run, table)().rate)


def test_a_short_sheet_has_exact_intervals():
    row = invented(lambda game: [0.7] * 3, games=1).bid_success(player="bo").iloc[0]
    exact = binomtest(round(10 * row.rate), 10).proportion_ci()
    assert (row.low, row.high) == pytest.approx(exact)


def test_bids_that_end_alike_count_as_one_round(read):
    rows = [f"1,{made},1,{made}" for made in ["yes", "no"] * 50]
    club = read("\n".join(["Ana bid,Ana made,Bo bid,Bo made", *rows]))
    pooled, alone = club.bid_success(None).iloc[0], club.bid_success().iloc[0]
    assert (pooled.n, pooled.low) == (200, pytest.approx(alone.low))


def test_who_is_ahead_and_who_is_improving():
    club = invented(lambda game: [0.9, 0.3 + 0.4 * (game >= 20), 0.5], games=40)
    assert club.findings()[0] in (
        "Ana makes the bid more often than Bo and Cy.",
        "Ana makes the bid more often than Cy and Bo.",
    )
    assert "too short to tell any other two players apart" in club.findings()[1]
    assert club.findings()[2:] == ["Bo now makes more bids than before."]
    assert club.trend().low[1] < 0.4 < club.trend().high[1]


def test_luck_alone_seldom_makes_a_finding():
    clubs = [invented(lambda game: [0.7] * 3, games=4, seed=seed) for seed in range(20)]
    assert sum(club.differences().is_clear.any() for club in clubs) <= 2
    assert sum(club.trend().is_clear.any() for club in clubs) <= 2


def test_who_overbids(played):
    leans = [finding for finding in played[1].findings() if "more often than too" in finding]
    assert "too high more" in leans[0] and "too low more" in leans[1]
    assert [("optimism=1" in words, "optimism=-1" in words) for words in leans] == [
        (True, False),
        (False, True),
    ]


def test_a_sheet_says_which_figures_it_cannot_give():
    club = invented(lambda game: [0.7] * 3, games=1)
    assert club.overbidding().empty and club.bid_success("position").empty
    assert club.counts().over.isna().all()
    assert club.bots == ["casual(skill=0.50, optimism=0.00)"] * 3
    for words in ["Tricks were not", "No dealer", "No hand size", "typical player", "One game"]:
        assert words in repr(club.with_bots())
    assert "too high  " not in repr(club)
    for chart in (club.plot.misses, club.plot.bid_success, club.plot.position_success):
        assert chart().texts[-1].get_text() == "Too few cases to draw"


def test_bots_are_dealt_the_sheet_s_rounds(read):
    headings = "Cards,Ana bid,Ana won,Bo bid,Bo won,Cy bid,Cy won\n"
    club = read(headings + "2,1,1,1,1,0,0\n" * 3 + "5,1,1,1,1,3,3\n20,9,9,9,9,2,2")
    bots = club.with_bots().bid_success("player,cards", player="expert bots")
    assert (bots.cards.tolist(), bots.n[0] / bots.n[1]) == ([2, 5], 3)
    assert club.bid_success().player.tolist() == NAMES
    assert any(
        "cannot match the deal" in note and "1 of the 5 rounds" in note for note in club.notes
    )


def test_the_command_and_its_page_keep_names_as_text(tmp_path):
    names = ["<script>alert(1)</script>", "$x^$ [red]", "=Cy\x1b[2J"]
    rows = [
        f"{game},2,{names[0]},{name},1,{won}"
        for game in (1, 2)
        for name, won in zip(names, "101", strict=True)
    ]
    lines = ["Game,Cards,Dealer,Name,Ansage,Won", *rows, "3,2,,Bo,0,0"]
    (path := tmp_path / "club.csv").write_text("\n".join(lines))
    arguments = ["sheet", str(path), "--columns", "bid=Ansage", "--out", str(tmp_path), "--json"]
    found = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)

    bot = found["players"][1].pop("bot")
    assert found["players"][1] == {"name": names[1], "bids": 2, "made": 0, "over": 2, "under": 0}
    assert ol.bot(bot).parameters.keys() == {"skill", "optimism"}
    assert (len(found["problems"]), found["players"][2]["name"]) == (1, "=Cy [2J")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert len(re.findall("data:image/png", page)) == 5
    assert "it was not played" in page and "expert bots" in page
    table = ol.sheet(path, columns={"bid": "Ansage"}).save(tmp_path / "table.csv").read_text()
    assert table.splitlines()[3].startswith("'=Cy [2J,2,2,0,0,1,")


def test_a_run_s_report_is_not_replaced(played, tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(ol.InputError, match="holds a run"):
        played[1].report(tmp_path)


def test_a_user_s_own_files_are_replaced_only_on_request(read, tmp_path):
    club = read("Name,Bid,Made\nAna,1,yes\nBo,0,no")
    scores, page = tmp_path / "club.csv", tmp_path / "report.html"
    page.write_text("mine")
    for write, target in ((club.save, scores), (club.report, tmp_path)):
        with pytest.raises(ol.InputError, match="left alone"):
            write(target)
    arguments = ["sheet", str(scores), "--out", str(tmp_path)]
    assert CliRunner().invoke(app, arguments).exit_code != 0
    assert (page.read_text(), ol.sheet(scores).deals) == ("mine", 1)
    assert not (tmp_path / "charts").exists()
    assert CliRunner().invoke(app, [*arguments, "--overwrite"]).exit_code == 0
    assert "1 game, 1 round, 2 players" in page.read_text(encoding="utf-8")
    assert club.save(scores, overwrite=True).read_text().startswith("player,bids")


def test_the_others_go_round_from_a_player_s_left_under_their_names(read):
    club = read("Seat,Name,Bid,Made\n1,Ana,1,yes\n3,Bo,0,no\n2,Cy,0,no\n4,Di,0,no")
    for player, names in {"ana": "Cy Bo Di", "Bo": "Di Ana Cy", "Di": "Ana Cy Bo"}.items():
        assert [bot.name for bot in find_bots(club.others(player))] == names.split()
    assert json.loads(json.dumps(club.bots)) == ["casual(skill=0.50, optimism=0.00)"] * 4
