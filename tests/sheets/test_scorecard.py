"""Keeping score: the rules' own figures, entries that can be corrected, and a file that lasts."""

import csv
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.sheets.scorecard import Scorecard

NAMES = ["Zoë", "=Bo", "007", "Li, Wei"]
SHORT = ol.rules(schedule=[2, 1, 3], hook="always")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scores.csv"


def tap(card, *values):
    for value in values:
        card.enter(*card.turn, value)


@pytest.mark.parametrize(
    "rules",
    [
        ol.rules(schedule=[3, 13]),
        ol.rules("romanian-whist", players=3, max_cards=2),
        ol.rules("oh-hell", players=2, max_cards=2, first_bid="dealer"),
        ol.rules(schedule=[2, 2], scoring=lambda bid, tricks, round: round * (bid == tricks) / 4),
    ],
)
def test_a_simulated_game_gets_the_engine_s_turns_and_scores(path, rules):
    rows = ol.simulate(rules, "counter", games=1, seed=1).rows()
    card = Scorecard.start(path, NAMES[: rules.players], rules)
    for number, round in rows.sort_values(["round", "position"]).groupby("round"):
        for kind in ("bid", "tricks"):
            for seat, value in zip(round.seat, round[kind], strict=True):
                assert card.turn == (number, seat, kind)
                card.enter(number, seat, kind, value)
    assert (card.turn, card.problems) == (None, [])
    assert card.totals == rows.groupby("seat").score.sum().tolist()
    winners = [total == max(card.totals) for total in card.totals]
    assert card.chances() == pytest.approx([wins / sum(winners) for wins in winners])
    club, same = ol.sheet(path), ["round", "seat", "position", "bid", "tricks"]
    assert (club.players, club.left_out, club.problems) == (card.players, [], [])
    assert club.rows()[same].to_numpy().tolist() == rows[same].to_numpy().tolist()


def test_the_hook_and_tricks_that_do_not_add_up(path):
    card = Scorecard.start(path, NAMES, SHORT, dealer=1)
    tap(card, 1, 0, 0)
    assert (card.turn, card.current.choices(1, "bid")) == ((1, 1, "bid"), [0, 2])
    for entry, cause in [
        ((1, 1, "bid", 1), "must not add up to 2"),
        ((1, 1, "bid", 3), "cannot be 3"),
        ((2, 1, "bid", 0), "Round 1 must be finished"),
    ]:
        with pytest.raises(ol.InputError, match=cause):
            card.enter(*entry)
    tap(card, 0, 1, 0, 0, 0)
    assert card.problems == ["Round 1: The tricks add up to 1, but each player had 2 cards."]
    assert (card.turn, card.totals) == (None, [0, 0, 0, 0])
    card.enter(1, 0, "tricks", 1)
    assert (card.turn, card.totals, card.problems) == ((2, 3, "bid"), [0, 10, 11, 10], [])
    card.enter(1, 0, "bid", 1)
    assert (card.totals[0], "hook forbids" in card.problems[0]) == (11, True)


@pytest.mark.parametrize("dealer", range(4))
def test_the_chances_belong_to_the_right_seats(path, dealer):
    card = Scorecard.start(path, NAMES, ol.rules(schedule=[12, 1]), dealer)
    for seat, (bid, tricks) in enumerate([(1, 0), (12, 12), (1, 0), (0, 0)]):
        card.enter(1, seat, "bid", bid)
        card.enter(1, seat, "tricks", tricks)
    assert card.chances() == [0, 1, 0, 0]


ENTRY = st.tuples(
    st.integers(1, 2), st.integers(0, 1), st.sampled_from(["bid", "tricks"]),
    st.sampled_from([0, 1, 1, 2, None]),
)  # fmt: skip


@given(st.lists(ENTRY, max_size=8), st.booleans())
@settings(max_examples=15)
def test_a_restart_after_any_entry_loses_nothing(tmp_path_factory, entries, has_a_round):
    path = tmp_path_factory.mktemp("kept") / "scores.csv"
    card = Scorecard.start(path, NAMES[:2], ol.rules(schedule=[1, 1]))
    tap(card, *[1, 1, 1, 0] * has_a_round)
    for round, seat, kind, value in entries:
        before = path.read_bytes()
        try:
            card.enter(round, seat, kind, value)
        except ol.InputError:
            assert path.read_bytes() == before
        else:
            assert card.rounds[round - 1].entries[kind][seat] == value
        assert Scorecard(path).rounds == card.rounds


def test_peskac_takes_points_and_checks_them(path):
    card = Scorecard.start(path, NAMES, "peskac")
    with pytest.raises(ol.InputError, match="cannot be -7"):
        tap(card, -7)
    tap(card, -20, 4, -10, -4)
    assert "add up to -30, but a deal of Minuses gives -32" in card.problems[0]
    card.enter(1, 3, "points", -6)
    tap(card, 32, 32)
    assert card.problems == ["Round 2: Only one player can score 32 in Sevens."]
    card.enter(2, 2, "points", 4)
    tap(card, 8, 16)
    assert Scorecard(path).totals == [-4, 36, -6, 2]
    with pytest.raises(ol.InputError, match="Peskac, which has no bids"):
        ol.sheet(path)
    with pytest.raises(ol.InputError, match="4 players, not 3"):
        Scorecard.start(path, NAMES[:3], "peskac")


def test_a_later_game_joins_the_file_and_names_stay_text(path):
    first = Scorecard.start(path, NAMES, SHORT)
    tap(first, 1, 0, 0, 0, 1, 1, 0, 0, 1)
    tap(Scorecard.start(path, ["Al", "Zoë", "Cy"], "oh-hell"), 5, 3, 1, 5, 3, 2)
    with pytest.raises(ol.InputError, match="Game 2 has begun"):
        tap(first, 0)
    club = ol.sheet(path)
    assert (club.games, club.deals, club.players) == (2, 2, [*NAMES, "Al", "Cy"])
    assert len(club.problems) == 1 and "game 1, round 2" in club.problems[0]
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["Player"] for row in rows[:4]] == ["Zoë", "'=Bo", "'007", "Li, Wei"]

    with path.open("w", encoding="cp1252", newline="") as file:  # as a German Excel saves it
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    assert Scorecard(path).totals == [15, 13, 2]


@pytest.mark.parametrize("names", [["Al", "al"], ["Al", " "], ["Al", "Total"], ["Al"], "Al Bo"])
def test_unfit_names_are_refused(path, names):
    with pytest.raises(ol.InputError):
        Scorecard.start(path, names)
    assert not path.exists()


def test_a_user_s_own_file_is_left_alone(path):
    path.write_text(text := "Round,Name,Bid,Won\n1,Al,1,1\n")
    with pytest.raises(ol.InputError, match="left alone"):
        Scorecard.start(path, NAMES)
    assert path.read_text() == text


def test_format_1_still_opens(path):
    shutil.copy(Path(__file__).with_name("samples") / "scores-format-1.csv", path)
    card = Scorecard(path)
    assert (card.players, card.totals, card.turn) == (NAMES, [11, 0, 10, 10], (2, 2, "bid"))
    assert (card.rules.hook, ol.sheet(path).deals) == ("always", 1)
