"""Each layout and spelling gives the same bids, and one that cannot be read says why."""

import csv
import datetime
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.sheets import grids

WIDE = "Round,Cards,Ana bid,Ana tricks,Bo bid,Bo tricks,Cy bid,Cy tricks\n"
ROUNDS = "1,1,1,1,0,0,1,0\n2,2,0,1,1,1,0,0\n"
BIDS = [
    ("Ana", 1, 1, 1), ("Bo", 1, 0, 0), ("Cy", 1, 1, 0),
    ("Ana", 2, 0, 1), ("Bo", 2, 1, 1), ("Cy", 2, 0, 0),
]  # fmt: skip


def bids_of(club):
    return [*club.rows()[["player", "cards", "bid", "tricks"]].itertuples(index=False, name=None)]


@st.composite
def evenings(draw):
    """Names, and games whose rounds are a hand size and each player's bid and tricks."""
    pool = ["Ana", "Bo B.", "Zoë", "O'Neil", "Li, Wei", "=Cy", "李", "Mary-Jo", "McDee", "P 2",
            "🦊", "Winner", "Final Boss"]  # fmt: skip
    names = draw(st.lists(st.sampled_from(pool), min_size=3, max_size=6, unique=True))

    @st.composite
    def round(draw):
        winners = draw(st.lists(st.sampled_from(names), min_size=1, max_size=6))
        bids = [draw(st.integers(0, len(winners))) for _ in names]
        return len(winners), bids, [winners.count(name) for name in names]

    games = st.lists(st.lists(round(), min_size=1, max_size=4), min_size=1, max_size=2,
                     unique_by=lambda game: str(game[0]))  # fmt: skip
    return names, draw(games)


def laid_out(draw, names, game):
    case = draw(st.sampled_from([str, str.upper, str.lower]))
    bid = case(draw(st.sampled_from(["Bid", "Call", "Tricks bid", "Bids"])))
    won = case(draw(st.sampled_from(["Tricks", "Taken", "Won", "Tricks_won"])))
    labels = [
        case(draw(st.sampled_from(["Round", "Hand", "Deal no.", "Round #"]))),
        case(draw(st.sampled_from(["Cards", "Hand size", "No. of cards"]))),
    ]
    layout = draw(st.sampled_from(["long", "by name", "wide", "above", "centred", "below"]))
    numbered = [([n, cards], bids, tricks) for n, (cards, bids, tricks) in enumerate(game, 1)]
    if layout in ("long", "by name"):
        rows = [[*at, *own] for at, *round in numbered for own in zip(names, *round, strict=True)]
        rows.sort(key=lambda row: names.index(row[2]) if layout == "by name" else 0)
        return [[*labels, case(draw(st.sampled_from(["Player", "Name"]))), bid, won], *rows]
    if layout == "below":
        gaps = [""] * (len(names) - 1)
        rows = [[*at, *bids, *tricks] for at, bids, tricks in numbered]
        return [[*labels, bid, *gaps, won, *gaps], ["", "", *names, *names], *rows]
    rows = [[*at, *sum(zip(*round, strict=True), ())] for at, *round in numbered]
    if layout == "wide":
        form = draw(st.sampled_from(["{} {}", "{}_{}", "{}'s {}", "{1} ({0})", "{1}: {0}"]))
        return [labels + [form.format(name, word) for name in names for word in (bid, won)], *rows]
    above = [cell for name in names for cell in ([name, ""] if layout == "above" else ["", name])]
    return [["", "", *above], labels + [bid, won] * len(names), *rows]


@given(evenings(), st.data())
@settings(max_examples=30)
def test_what_is_written_is_read_back(tmp_path_factory, evening, data):
    (names, games), draw, rows = evening, data.draw, []
    for game in games:
        rows += draw(st.sampled_from([[], [["Friday night"]], [["Bids, 3 May; at Bo's"], []]]))
        rows += laid_out(draw, names, game)
        rows += draw(st.sampled_from([[], [[]], [["Total", "", 7, 9, 8]]]))
    text = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(text, delimiter=draw(st.sampled_from(",;\t|")), quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_text(text.getvalue(), draw(st.sampled_from(["utf-8", "utf-8-sig"])), newline="")

    club = ol.sheet(path)
    assert (club.players, club.games, club.problems) == (names, len(games), [])
    assert bids_of(club) == [
        (name, cards, *own)
        for game in games
        for cards, *round in game
        for name, *own in zip(names, *round, strict=True)
    ]


@given(st.lists(st.lists(st.sampled_from(
    ["", "Round", "Cards", "Bid", "Won", "Made", "Player", "Total", "Dealer", "Ana", "Ana bid",
     "Ana won", "Bo bid", "Bo won", "0", "1", "2", "-1", "yes", "x", "²"]
), max_size=7), max_size=6), st.sampled_from(["", WIDE, "Player,Bid,Made,Round\n"]))  # fmt: skip
def test_any_grid_is_read_or_refused(tmp_path_factory, rows, headings):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(headings + "\n".join(map(",".join, rows)), "utf-8")
    try:
        assert len(ol.sheet(path).rows()) >= 2
    except ol.InputError as error:
        assert "any.csv" in str(error) or "No round" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "Bids and tricks,2026\n" + WIDE + ROUNDS,
        "sep=;\n" + (WIDE + ROUNDS).replace(",", ";"),
        (WIDE + ROUNDS).replace(",", " , "),
        "Tricks,AnaBid,AnaWon,BoBid,BoWon,CyBid,CyWon\n1,1,1,0,0,1,0\n2,nil,1,1.0,1,0,0\n",
        "Cards,Ana,,Bo,,Cy,\n,Bid,Made,Bid,Made,Bid,Made\n1,1,1,0,0,1,0\n2,0,1,1,1,0,0\n".replace(
            "Made", "Got"
        ),
        WIDE.replace("\n", ",Total bids,Notes\n") + "1,1,1,1,0,0,1,0,2,bad bid\n2,2,0,1,1,1,0,0,1",
        "round cards name bid won\n1 1 Ana 1 1\n1 1 Bo 0 0\n1 1 Cy 1 0\n"
        "2 2 Ana 0 1\n2 2 Bo 1 1\n2 2 Cy 0 0\n",
        "round,cards,name,bid,won\n1,1,Ana,1,1\n,,Bo,0,0\n,,Cy,1,0\n2,2,ANA,0,1\n,,bo,1,1\n,,Cy,0,0",
        "Cards,Player 1,Bid 1,Won 1,Player 2,Bid 2,Won 2,Player 3,Bid 3,Won 3\n"
        "1,Ana,1,1,Bo,0,0,Cy,1,0\n2,Ana,0,1,Bo,1,1,Cy,0,0",
        "name,bid,won\nAna,1,1\nBo,0,0\nCy,1,0\nAna,0,1\nBo,1,1\nCy,0,0\n",
    ],
)
def test_other_ways_to_write_one_game(read, text):
    club = read(text)
    assert (bids_of(club), club.problems) == (BIDS, [])


def test_new_names_over_the_same_headings_are_new_players(read):
    club = read(",Ana,,Bo,\nCards,Bid,Won,Bid,Won\n1,1,1,0,0\n\n,Cy,,Ana,\n1,0,1,0,0\n")
    assert bids_of(club)[2:] == [("Cy", 1, 0, 1), ("Ana", 1, 0, 0)]


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_workbook_has_a_worksheet_for_each_evening(tmp_path, suffix):
    frame = pd.read_csv(io.StringIO(WIDE + ROUNDS))
    with pd.ExcelWriter(path := tmp_path / f"club{suffix}") as book:
        frame.assign(Date=datetime.date(2026, 5, 8))[1:].to_excel(book, sheet_name="Late")
        pd.DataFrame({"Bring": ["crisps"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="1 May 2026", index=False, startrow=2, startcol=1)
    club = ol.sheet(path)
    assert (bids_of(club), club.games, club.problems) == (BIDS + BIDS[3:], 2, [])
    assert f"club{suffix}, Notes is left out: it has no column of bids" in club.left_out[0]


def test_a_dataframe_is_read_however_pandas_took_its_headings():
    paper = ",Ana,,Bo,,Cy,\nCards,Bid,Won,Bid,Won,Bid,Won\n1,1,1,0,0,1,0\n2,0,1,1,1,0,0\n"
    for header in (0, None, [0, 1]):
        assert bids_of(ol.sheet(pd.read_csv(io.StringIO(paper), header=header))) == BIDS
    wide = pd.read_csv(io.StringIO(WIDE + ROUNDS), index_col="Cards", dtype=float)
    assert bids_of(ol.sheet(wide)) == BIDS


def test_a_user_names_the_columns(read):
    text = (WIDE + ROUNDS).replace("bid", "Ansage").replace("tricks", "Stiche")
    assert bids_of(read(text, columns={"bid": "ansage", "Tricks": "Stiche"})) == BIDS
    with pytest.raises(ol.InputError, match="no column 'Geber'"):
        read(text, columns={"bid": "Ansage", "tricks": "Stiche", "dealer": "Geber"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (WIDE, "no rows under the headings"),
        ("Round,Ana,Bo\n1,10,11\n", "no column of bids .found 'Round', 'Ana', 'Bo'.*columns"),
        ("Player,Bid,Mood\nAna,1,11\n", "there is no column of the tricks taken"),
        (WIDE.replace("Bo tricks", "Bob tricks") + ROUNDS, "no column for Bo of the tricks"),
        ("Round,Bid,Won,Bid,Won\n1,1,1,0,0\n", "no column of players, and no name"),
        ("Hand," + WIDE + "1,1,1,1,1,0,0,1,0\n", "two columns could each be the round"),
        (WIDE.replace("Cy tricks", "Cy stiche") + ROUNDS, "no column for Cy of"),
    ],
)
def test_an_unclear_layout_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ol.InputError, match=message):
        read(text)


def test_a_later_table_that_cannot_be_read_is_named(read):
    club = read(WIDE + ROUNDS + "Round,Cards,Di bid,Di stiche\n1,1,1,1\n")
    assert bids_of(club) == BIDS
    assert "rows 4 to 5 are left out: there is no column for Di of" in club.left_out[0]


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (sound := tmp_path / "sound.csv").write_text(WIDE + ROUNDS)
    (broken := tmp_path / "broken.xlsx").write_text(WIDE)
    for sources, message in [
        ([broken], "as a spreadsheet"),
        ([tmp_path / "none.ods"], "No such file"),
        ([], "Name a score sheet"),
        ([7], "not 7"),
    ]:
        with pytest.raises(ol.InputError, match=message):
            ol.sheet(*sources)
    monkeypatch.setattr(grids, "MAX_CELLS", 23)
    for source in (sound, pd.concat([pd.read_csv(sound)] * 2)):
        with pytest.raises(ol.InputError, match="cells, and the limit is 23"):
            ol.sheet(source)
    monkeypatch.setattr(grids, "MAX_BYTES", 50)
    for path in (sound, broken):
        with pytest.raises(ol.InputError, match="limit of 50 bytes"):
            ol.sheet(path)


DOWN_THE_SIDE = "Ana,1,1,0,1\nBo,0,0,1,1\nCy,1,0,0,0\n"


@pytest.mark.parametrize(
    "headings",
    [
        "Player,R1 bid,R1 won,R2 bid,R2 won\n",
        "Player,Bid 1,Tricks 1,Bid 2,Tricks 2\n",
        ",Round 1,,Round 2,\nName,Bid,Won,Bid,Won\n",
        "Name,1,,2,\n,Bid,Won,Bid,Won\n",
    ],
)
def test_players_down_the_side_and_rounds_across(read, headings):
    club = read(headings + DOWN_THE_SIDE)
    assert (bids_of(club), club.games, club.left_out) == (BIDS, 1, [])


def test_a_bad_round_is_named_though_its_rows_hold_good_ones(read):
    club = read(
        "Player,Bid 1,Won 1,Bid 2,Won 2,Bid 3,Won 3,Total\nCards,1,,3,,2,\n"
        "Ana,1,1,1,1,0,1,12\nBo,0,0,1,1,1,1,21\nCy,1,0,0,0,0,0,10\nTotal,2,1,2,2,1,2\n"
    )
    assert bids_of(club) == BIDS
    assert club.left_out == [
        "club.csv, round 2 (rows 3 to 5) is left out: "
        "the tricks add up to 2, but each player had 3 cards.",
        "club.csv, row 6 is left out: it holds totals.",
    ]


def test_where_no_zero_is_ever_written_a_blank_bid_is_nil(read):
    club = read(WIDE + "1,1,1,1,,,1,\n2,2,,1,1,1,,\n3,3,1,1,,2,,\n")
    assert bids_of(club) == [*BIDS, ("Ana", 3, 1, 1), ("Bo", 3, 0, 2), ("Cy", 3, 0, 0)]


def test_dashes_for_a_whole_game_are_not_nils_made(read):
    rounds = "".join(f"{n},{n},{n},{n},-,-,-,-\n" for n in range(1, 6)) + "6,6,1,5,1,1,-,-\n"
    club = read(WIDE + rounds)
    assert club.counts()[["player", "made"]].to_numpy().tolist() == [["Ana", 5], ["Bo", 6]]
    assert any("sat that round out" in note for note in club.notes)


def test_a_huge_number_is_no_game(read):
    with pytest.raises(ol.InputError, match="no game"):
        read(WIDE + ROUNDS, leave_out=[10**5000])
