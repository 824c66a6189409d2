"""Every filled row and tab is counted or listed, and sheets as people keep them read rightly."""

import io
import json
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.cli.app import app

HEAD = "Round,Cards,Ed bid,Ed won,Flo bid,Flo won,Gus bid,Gus won\n"
ONE, TWO, THREE = "1,3,2,2,0,0,0,1\n", "2,4,0,0,3,3,2,1\n", "3,2,1,0,0,0,2,2\n"
GAME = HEAD + ONE + TWO + THREE
BIDS, TRICKS = [2, 0, 0, 0, 3, 2, 1, 0, 2], [2, 0, 1, 0, 3, 1, 0, 0, 2]
MADE = [bid == tricks for bid, tricks in zip(BIDS, TRICKS, strict=True)]
BASIC = ol.rules("oh-hell", players=3, hook="off")


def frame(text):
    return pd.read_csv(io.StringIO(text))


def long(headings, row):
    """The game with a row for each player, from a format string."""
    rows = [
        row.format(r=at // 3 + 1, c=(3, 4, 2)[at // 3], s=at % 3, b=bid, t=tricks, m=int(made),
                   p=("Ed", "Flo", "Gus")[at % 3], at=at)
        for at, (bid, tricks, made) in enumerate(zip(BIDS, TRICKS, MADE, strict=True))
    ]  # fmt: skip
    return "\n".join([headings, *rows, ""])


def led_by(heading, *cells):
    rows = GAME.splitlines(keepends=True)
    return "".join(f"{cell},{row}" for cell, row in zip([heading, *cells], rows, strict=True))


def workbook(path, hidden=(), **tabs):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for name, text in tabs.items():
            frame(text).to_excel(book, sheet_name=name, index=False)
        for name in hidden:
            book.sheets[name].sheet_state = "hidden"
    return path


def rows_named(messages):
    spans = re.findall(r"\brows? ([\d, to]+)", " ".join(m.split("left out")[0] for m in messages))
    ends = [re.findall(r"\d+", span) for text in spans for span in text.split(",")]
    return [row for end in ends for row in range(int(end[0]), int(end[-1]) + 1)]


CELLS = ["", "", "-", "0", "1", "1", "2", "x", "Total", "Final", "Round", "Bid", "Ed", "Friday"]


@given(st.data(), st.booleans())
@settings(max_examples=60)
def test_no_filled_row_goes_unaccounted_for(tmp_path_factory, data, is_long):
    """Each row has a player of its own, or its own round, by which it is found in the result."""
    lines = ["Round,Cards,Player,Bid,Won" if is_long else HEAD.strip()]
    owners = {}
    for number in range(1, data.draw(st.integers(2, 7))):
        sound = [f"{number},2,{name}{number},1,1" for name in "AB"]
        for line in sound if is_long else [f"{number},{ONE[2:-1]}"]:
            cells = line.split(",")
            if number > 1 and data.draw(st.booleans()):
                at = data.draw(st.sampled_from([1, *range(3, len(cells))]))
                cells[at] = data.draw(st.sampled_from(CELLS))
            lines.append(",".join(cells))
            owners[len(lines)] = cells[2] if is_long else number
        junk = st.lists(st.sampled_from([c for c in CELLS if not c.isdigit()]), max_size=3)
        lines += map(",".join, data.draw(st.lists(junk, max_size=2)))
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text("\n".join(lines))
    club = ol.sheet(path)
    found = set(club.rows()["player" if is_long else "round"])
    counted = [row for row, owner in owners.items() if owner in found]
    filled = [row for row, line in enumerate(lines, 1) if line.strip(",")]
    assert sorted([1, *counted, *rows_named(club.left_out)]) == filled


@pytest.mark.parametrize(
    "text",
    [
        led_by("Game", "Final", "Final", "Final"),
        GAME.replace("\n3,", "\nFinal,"),
        long("Game,Round,Cards,Name,Bid,Tricks", "Final,{r},{c},{p},{b},{t}"),
        led_by("Date", "2026-05-01 23:40", "2026-05-01 23:55", "2026-05-02 00:10"),
        led_by("Date", "1/5/2026 11:50 PM", "2/5/2026 12:05 AM", "2/5/2026 12:20 AM"),
        long("Timestamp,Round,Cards,Name,Bid,Tricks", "2026-05-01T20:0{at}Z,{r},{c},{p},{b},{t}"),
        HEAD + "1,3,2,2,0,-,0,1\n2,4,0,,3,3,2,1\n3,2,1,,0,—,2,2\n",
        GAME.replace(",0", ",-"),
        long("Name,Bid,Tricks", "{p},{b},{t}").replace(",0\n", ",\n"),
        led_by("Date", "46143.85", "46143.86", "46143.87"),
        long("Round,Name,Bid,Won", "{r},{p},{b},{t}").replace("2,Flo", "2,Flo.\0"),
        led_by("First bid", "Ed", "Flo", "Gus"),
        led_by("Highest bid", "2", "3", "2"),
        led_by("Bids", "2", "5", "3"),
        led_by("Trump card", "9S", "4H", "KD"),
        long("round_id,round,player_id,player_name,bid,tricks", "7{r},{r},{s},{p},{b},{t}"),
        long("round,cards,player,player_bid,player_tricks", "{r},{c},{p},{b},{t}"),
        "Round,Cards,,Ed,Flo,Gus\n1,3,Bid,2,0,0\n,,Tricks,2,0,1\n2,4,Bid,0,3,2\n2,4,Tricks,0,3,1\n"
        "3,2,Bid,1,0,2\n,,Tricks,-,-,2\n",
        ",Ed,Flo,Gus\nR1 bid,2,0,0\nR1 won,2,0,1\nR2 bid,0,3,2\nR2 won,0,3,1\nR3 bid,1,0,2\n"
        "R3 won,0,0,2\n",
        "sep=;\n" + long("Round;Cards;Name;Bid;Won;Rating", "{r};{c};{p};{b};{t};{at},5"),
        HEAD.replace("won", "score") + "1,3,2,12,0,10,0,1\n2,4,0,10,3,13,2,1\n3,2,1,,0,10,2,12\n",
        HEAD.replace("won", "score") + "1,3,2,12,0,10,0,1\n2,4,0,22,3,23,2,2\n3,2,1,22,0,33,2,14\n",
    ],
)  # fmt: skip
def test_one_game_written_in_many_ways(read, text):
    club = read(text, rules=BASIC)
    assert (club.games, club.players, club.left_out) == (1, ["Ed", "Flo", "Gus"], [])
    assert (club.rows().bid.tolist(), club.rows().tricks.tolist()) == (BIDS, TRICKS)


@pytest.mark.parametrize(
    "text",
    [
        long("Round,Name,Bid,Won", "{r},{p},{b},{m}"),
        long("Round,Cards,Name,Bid,Won", "{r},{c},{p},{b},{m}"),
        long("Round,Name,Bid,Made", "{r},{p},{b},@{m}").replace("@1", "✓").replace("@0", ""),
        long("Round,Name,Bid,Made", "{r},{p},{b},@{m}").replace("@1", "X").replace("@0", "-"),
        long("Round,Name,Bid,Result", "{r},{p},{b},@{m}").replace("@1", "").replace("@0", "✗"),
        long("Round,Name,Bid,Missed", "{r},{p},{b},@{m}").replace("@1", "").replace("@0", "x"),
        HEAD.replace("won", "points") + "1,3,2,14,0,10,0,0\n2,4,0,10,3,19,2,-\n3,2,1,,0,10,2,14\n",
    ],
)
def test_sheets_that_say_only_which_bids_were_made(read, text):
    rows = read(text).rows()
    assert (rows.made.tolist(), rows.tricks.count()) == (MADE, 0)


def test_scores_alone_are_not_read_by_the_wrong_system(read):
    text = HEAD.replace("won", "score") + "1,3,2,40,0,20,0,-10\n"
    with pytest.raises(ol.InputError, match='fit scoring = "wizard"'):
        read(text)


@pytest.mark.parametrize("cells", [",", "-,-", "out,"])
def test_a_player_who_sits_out_costs_the_others_nothing(read, cells):
    club = read(long("Round,Cards,Name,Bid,Won", "{r},{c},{p},{b},{t}") + f"3,2,Hal,{cells}")
    assert (club.rows().tricks.tolist(), club.problems) == (TRICKS, [])
    assert club.left_out == ["club.csv, row 11 is left out: Hal sat the round out."]


def test_the_result_opens_with_what_was_read(read):
    scores = "\nRound,Ed,Flo,Gus\n1,12,10,1\n2,10,13,1\n"
    club = read(f"Friday\n{GAME}4,1,1,1,1,1,0,0\nTotal,,4,3,4,4,4,4\n{scores}")
    assert repr(club).startswith("1 game, 3 rounds, 3 players; 1 round and 5 other rows left out\n")
    assert [message.partition("left out: ")[2] for message in club.left_out] == [
        "it is a title or note.",
        "the tricks add up to 2, but each player had 1 card.",
        "it holds totals.",
        "each is in a table that has no column of bids.",
    ]
    assert club.problems == club.left_out[1:2]


def test_units_and_totals_are_not_rounds_even_if_they_fill_every_column(read):
    text = led_by("Date", *["1 May"] * 3).replace("\n", "\n" + "(n)," * 9 + "\n", 1)
    club = read(text + "Total,6,9,3,2,3,3,4,4")
    assert (club.games, club.deals, club.problems) == (1, 3, [])
    assert rows_named(club.left_out) == [2, 6]


def test_a_row_for_each_card_is_refused(read):
    plays = zip(["Ed", "Flo"] * 2, ["K♥", "3♥", "10♣", "J♣"], "1011", strict=True)
    with pytest.raises(ol.InputError, match="a row for each card"):
        read("Name,Played,Bid,Won\n" + "\n".join(f"{p},{c},1,{won}" for p, c, won in plays))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("separator", ",;\t")
def test_what_excel_saves(tmp_path, encoding, separator):
    text = GAME.replace("Ed", "Inès").replace("Gus", "Søren").replace(",", separator)
    (path := tmp_path / "club.csv").write_text(text, encoding, newline="\r\n")
    assert ol.sheet(path).players == ["Inès", "Flo", "Søren"]


@pytest.mark.parametrize(("name", "advice"), [("a.json", "CSV or Excel"), ("a.numbers", "Export")])
def test_other_files_say_what_to_export(tmp_path, name, advice):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ol.InputError, match=advice):
        ol.sheet(tmp_path / name)


@pytest.mark.parametrize("copy", [GAME, HEAD + ONE + TWO, GAME.replace(",", ";")])
def test_a_copy_counts_once_and_the_fuller_one_is_kept(tmp_path, copy):
    (tmp_path / "old.csv").write_text(copy)
    (tmp_path / "new.csv").write_text(GAME + "4,1,1,1,0,0,0,0")
    club = ol.sheet(tmp_path / "old.csv", tmp_path / "new.csv")
    assert (club.games, club.deals) == (1, 4)
    assert re.fullmatch(r"old.csv.* it is a copy of new.csv, game 2.", *club.left_out)


def test_the_same_scores_on_another_day_are_another_game():
    assert ol.sheet([frame(GAME).assign(Date=f"2026-05-0{day}") for day in (1, 8)]).games == 2


def test_a_workbook_s_other_tabs_are_listed_and_tabs_can_be_chosen(tmp_path):
    path = workbook(
        tmp_path / "club.xlsx",
        hidden=["Draft"],
        May=GAME,
        June=HEAD + "1,1,1,1,0,0,1,0\n2,2,0,1,0,0,1,1",
        Draft=HEAD + "1,1,0,1,0,0,0,0",
        Backup=GAME,
        Year="Name,Bids,Tricks\nEd,4,4\nFlo,3,3\nGus,6,5",
        Evenings="Game,Ed bid,Ed won,Flo bid,Flo won,Gus bid,Gus won\n1,3,2,3,3,4,4\n2,1,2,0,0,2,1",
        Totals="Name,Bids,Tricks\nEd,2,2\nFlo,1,1\nGus,1,1",
        Pivot="Row Labels,Sum of Bid,Sum of Won\nEd,4,4",
        Rules="Rule,Points\nBid made,10\nBid missed,0",
    )
    club = ol.sheet(path)
    assert (club.games, club.deals, club.problems) == (2, 5, [])
    unread = [re.match(r"club.xlsx, (\w+)", message)[1] for message in club.left_out]
    assert " ".join(dict.fromkeys(unread)) == "Draft Backup Year Evenings Totals Pivot Rules"
    assert "7 tabs left out" in repr(club).splitlines()[0]
    assert ol.sheet(path, tabs=["draft", "June"]).deals == 3
    assert ol.sheet(path, leave_out="June").deals == 3
    with pytest.raises(ol.InputError, match="June"):
        ol.sheet(path, tabs="Jun")


def test_a_game_can_be_left_out(read, tmp_path):
    text = "Date," + led_by("Game", "1", "1", "2").replace("\n", "\n1 May 2026,", 3)
    club = read(text, leave_out=2)
    assert (club.deals, club.game_names) == (2, ["club.csv, game 1"])
    assert club.left_out == ["club.csv, game 2 (row 4) is left out: you asked for that."]
    with pytest.raises(ol.InputError, match=r"no game '3' to leave out. There are: 1, 2"):
        read(text, leave_out=[3])
    arguments = ["sheet", str(tmp_path / "club.csv"), "--leave-out", "game 2", "--json"]
    assert json.loads(CliRunner().invoke(app, arguments).stdout)["left_out"] == club.left_out
