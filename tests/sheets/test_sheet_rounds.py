"""Rounds that cannot count are named, scores are checked, and nothing is guessed."""

import itertools

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.sheets import cells, reading
from support import ROOT, SAMPLES

WIDE = "Round,Cards,Ana bid,Ana won,Bo bid,Bo won,Cy bid,Cy won\n1,1,1,1,0,0,1,0\n"
TICKS = "Round,Cards,Ana bid,Ana made,Bo bid,Bo made,Cy bid,Cy made\n1,1,1,yes,0,yes,1,no\n"
LONG = "Game,Round,Cards,Player,Bid,Won\n1,1,1,Ana,1,1\n1,1,1,Bo,0,0\n1,1,1,Cy,1,0\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WIDE + "2,2,1,1,1,1,1,1", "the tricks add up to 3, but each player had 2 cards"),
        (WIDE + "2,2,1,1,1,1,,0", "the cell for Cy's bid is blank"),
        (WIDE + "2,2,1,1,1,0,0,", "the cell for Cy's tricks is blank"),
        (WIDE + "2,2,3,1,1,1,0,0", "Ana's bid cannot be 3 with 2 cards"),
        (WIDE + "2,2,1,1,l,1,0,0", "'l' cannot be Bo's bid"),
        (WIDE + "2,2,1,1,0.5,1,0,0", "'0.5' cannot be Bo's bid"),
        (WIDE + "2,,1,1,1,1,0,0", "a blank cannot be the number of cards"),
        (WIDE + "2,2,0,0,0,0,0,0", "it was not played"),
        (WIDE + "2,2,,,,,,", "it was not played"),
        (WIDE + "2,2,2,2,,,,", "only Ana is in it"),
        (TICKS + "2,2,1,yes,1,,0,yes", "a blank does not say whether Bo made the bid"),
        (TICKS + "2,2,2,yes,1,yes,0,no", "no sharing of 2 tricks makes just those bids"),
        (LONG + "1,2,2,Ana,1,1\n1,2,2,Bo,1,1\n1,2,2,Bo,0,0", "Bo is in it more than once"),
        (LONG + "1,2,2,Ana,1,1\n1,2,3,Bo,1,1", "'2' and '3' cannot be the number of cards"),
        (LONG + "1,2,2,Ana,1,1\n1,2,2,,1,1", "a player has no name"),
    ],
)
def test_a_round_that_cannot_count_is_named_and_left_out_whole(read, text, cause):
    club = read(text)
    rows = f"rows 5 to {len(text.splitlines())}" if text.startswith(LONG) else "row 3"
    assert club.problems == club.left_out == [f"club.csv, round 2 ({rows}) is left out: {cause}."]
    assert club.rows().made.tolist() == [True, True, False]


def test_a_row_pasted_twice_counts_once(read):
    club = read(WIDE + "1,1,1,1,0,0,1,0")
    assert club.deals == 1
    assert club.left_out == ["club.csv, row 3 is left out: it is a repeat of the round above."]


def test_totals_with_no_label_are_not_a_round(read):
    club = read(WIDE + "2,2,1,1,1,1,0,0\n3,3,1,1,1,1,1,1\n,,3,3,2,2,2,1")
    assert (club.deals, club.problems) == (3, [])


@given(
    st.integers(1, 3), st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=4)
)
def test_ticks_are_possible_just_when_some_tricks_give_them(cards, players):
    bids, made = [min(bid, cards) for bid, _ in players], [made for _, made in players]
    assert cells.could_end_so(bids, made, cards) == any(
        sum(tricks) == cards and [b == t for b, t in zip(bids, tricks, strict=True)] == made
        for tricks in itertools.product(range(cards + 1), repeat=len(bids))
    )


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [("made", "✓", "x"), ("made", "TRUE", "FALSE"), ("hit", "1", "0"), ("won", "Y", "N"),
     ("missed", "no", "yes"), ("missed", "0", "1"), ("result", "Made", "Missed")],
)  # fmt: skip
def test_made_or_missed_in_any_words(read, heading, yes, no):
    rows = read(
        TICKS.replace("yes", "@").replace("no", no).replace("@", yes).replace("made", heading)
    ).rows()
    assert (rows.made.tolist(), rows.tricks.count()) == ([True, True, False], 0)


def test_a_column_of_tricks_may_be_headed_made(read):
    assert read(WIDE.replace("won", "made") + "2,2,1,2,0,0,0,0").rows().tricks[3] == 2


def test_players_come_and_go(read):
    rows = read(WIDE + "2,2,1,1,,,1,1\n3,3,-,-,1,1,1,2").rows()
    assert rows.player.tolist()[3:] == ["Ana", "Cy", "Bo", "Cy"]
    assert rows.players.tolist() == [3, 3, 3, 2, 2, 2, 2]


def test_a_misspelt_name_is_pointed_out_and_not_merged(read):
    text = LONG.replace("Ana", "Anna") + "1,2,1,Ana,1,1\n１,2,1,ＢＯ,0,0\n1,2,1,Cy,1,0"
    club = read(text)
    assert (club.players, club.deals) == (["Anna", "Bo", "Cy", "Ana"], 2)
    assert club.notes[0].startswith("Anna and Ana count as two players")
    assert "two players" not in "".join(
        read(text.replace("Ana,", "Di,").replace("Cy", "Ana")).notes
    )


def test_with_no_column_of_cards_the_schedule_serves_if_the_tricks_bear_it_out(read):
    def sheet(labels, tricks):
        rows = [f"{label},0,{won},0,0,0,0" for label, won in zip(labels, tricks, strict=True)]
        return read("\n".join(["Hand,Ana bid,Ana won,Bo bid,Bo won,Cy bid,Cy won", *rows]))

    slip = sheet(range(1, 6), [1, 2, 3, 5, 5])
    assert slip.deals == 4
    assert "round 4 (row 5) is left out: Ana's tricks cannot be 5 with 4" in slip.problems[0]
    by_size = sheet([3, 2, 1, 2, 3], [3, 2, 1, 2, 3])
    assert (by_size.games, by_size.deals, by_size.problems) == (1, 5, [])
    unknown = sheet([1, 2, 3], [7, 6, 5])
    assert unknown.rows().cards.unique().tolist() == [7, 6, 5]
    assert reading.NO_SIZES in unknown.notes


@pytest.mark.parametrize("dealers", [("Cy", "ana"), ("C", "A")])
def test_the_dealer_gives_the_order_of_bidding(read, dealers):
    first, second = dealers
    headings, row = WIDE.splitlines()
    club = read(f"{headings},Dealer\n{row},{first}\n2,2,1,1,1,1,0,0,{second}\n3,3,1,1,1,1,1,1,")
    assert club.rows().position.fillna(-1).tolist() == [0, 1, 2, 2, 0, 1, -1, -1, -1]


def test_seats_and_a_mark_for_the_dealer(read):
    text = "Cards,Seat,Name,Bid,Won,Dealer\n1,3,Ana,1,1,no\n1,1,Bo,0,0,yes\n1,2,Cy,0,0,no"
    assert read(text).rows()[["seat", "position"]].to_numpy().tolist() == [[2, 1], [0, 2], [1, 0]]


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["2026-03-01", "2026-02-01"], [1, 0]),
        (["13/01/2026", "02/01/2026"], [1, 0]),
        (["3 May 2026", "26 Apr 2026"], [1, 0]),
        (["03/01/2026", "01/02/2026"], [0, 1]),  # either could be the earlier
        (["Easter", "Lent"], [0, 1]),
    ],
)
def test_games_are_put_in_order_where_the_dates_settle_it(read, dates, order):
    rows = [f"{date},1,1,1,0,0" for date in dates]
    club = read("\n".join(["Date,Cards,Ana bid,Ana won,Bo bid,Bo won", *rows]))
    assert club.rows().date.unique().tolist() == [dates[at] for at in order]


def scored(rules, running, heading="Score"):
    """Two simulated games, whose scores are the engine's. Low bids bring nils at no trump."""
    rows = ol.simulate(rules, "expert(shade=-2)", games=2, seed=1).rows()
    if running:
        rows["score"] = rows.groupby(["game", "seat"]).score.cumsum()
    rows["player"] = rows.seat.map(lambda seat: "ABCDE"[seat])
    return rows.rename(columns={"score": heading})


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("heading", ["Score", "Total"])
def test_one_wrong_score_is_reported_once_and_still_counted(running, heading):
    rules = ol.rules(players=5)  # with its nil bonus in other rounds than four players have it
    rows = scored(rules, running, heading)
    assert ol.sheet(rows).problems == []
    wrong = (
        (rows.game == 1)
        & (rows.player == "B")
        & ((rows["round"] == 3) | running & (rows["round"] > 3))
    )
    rows.loc[wrong, heading] += 1
    club = ol.sheet(rows)
    assert len(club.problems) == 1
    assert "game 1, round 3 (row 82) gives B" in club.problems[0]
    assert len(club.rows()) == len(rows)


@pytest.mark.parametrize(
    ("played", "stated", "advice"),
    [
        ({"scoring": "wizard", "nil_bonus": False}, {}, 'They would fit scoring = "wizard".'),
        ({"scoring": "exact"}, {}, 'They would fit scoring = "exact".'),
        ({}, {"scoring": "basic", "nil_bonus": False}, "the scoring of the preset ohio."),
        ({"scoring": {"made": 7}}, {}, "No named scoring system fits"),
    ],
)
def test_scores_of_another_system_name_the_one_that_fits(played, stated, advice):
    (problem,) = ol.sheet(scored(ol.rules(**played), True), rules=ol.rules(**stated)).problems
    assert advice in problem


def test_bids_that_break_the_hook_are_reported_and_counted(read):
    club = read(WIDE + "2,2,1,1,1,1,0,0", rules=ol.rules(hook="always"))
    assert club.deals == 2
    assert "in 1 round, which the hook" in club.problems[0]


def test_a_saved_game_is_a_sheet_with_its_own_rules():
    club = ol.sheet(ROOT / "tests" / "live" / "samples" / "saved-format-1.jsonl")
    rows = club.rows()
    assert (club.players[0], club.rules.hook) == ("Zoë", 3)
    assert rows.bid.tolist() == [0, 1, 0, 0, 0, 0, 0, 1]
    assert rows.position.tolist() == [0, 1, 2, 3, 3, 0, 1, 2]
    assert club.problems == [
        "saved-format-1.jsonl, round 3 (row 3) is left out: it was not played."
    ]


def test_a_record_of_bots_tells_namesakes_apart_and_needs_bids():
    club = ol.sheet(SAMPLES / "deals-ohio-format-1.jsonl")
    assert (club.players, club.problems) == (["counter 1", "counter 2", "novice", "random"], [])
    other = ol.sheet(SAMPLES / "deals-ohio-format-1.jsonl", rules="kachuful")
    assert (other.problems, "by its own rules" in other.notes[0]) == ([], True)
    with pytest.raises(ol.InputError, match="no bids"):
        ol.sheet(SAMPLES / "deals-peskac-format-1.jsonl")


def test_the_limits(read, monkeypatch):
    with pytest.raises(ol.InputError, match="not for peskac"):
        ol.sheet(pd.DataFrame(), rules="peskac")
    for limit, words in [("MAX_NAMES", "2 names"), ("MAX_BIDS", "2 bids")]:
        monkeypatch.setattr(reading, limit, 2)
        with pytest.raises(ol.InputError, match=words):
            read(WIDE)
