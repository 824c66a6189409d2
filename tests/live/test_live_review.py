"""Luck or play, open cards, and a deal that is typed in."""

import json

import pytest
from live_helpers import deals_in

import ohio_lab as ol
from ohio_lab.live.luck import Split, story_of

# The last seat makes nil by ducking Q♥, and takes one too many by winning it.
DEAL = {"trump": "9S", "bids": "0,0,1,0", "moves": "QH 5H 7H KH 2C 3C 5C 7C 8C 3H 4C 6C"}
QUICK = {"samples": 40, "opponents": "counter"}


def test_a_typed_deal_is_worked_out_from_the_order_of_its_cards():
    review = ol.review(**DEAL, names="Ana,Ben,Cy,Di", player="di", **QUICK)
    hands = list(map(ol.show_cards, review._graded.rounds[0].deal.hands))
    assert hands == ["Q♥ 4♣ 3♣", "5♥ 6♣ 5♣", "7♥ 8♣ 7♣", "K♥ 3♥ 2♣"]
    (row,) = review.rounds.itertuples()
    assert (row.player, row.score) == ("Di", 0)
    assert row.hindsight.endswith("all cards seen: duck trick 1 with 3♥, in place of K♥.")
    assert "Ana on your left, Ben across and Cy on your right" in review.opponents


def test_a_bid_that_no_play_makes_is_said_to_be_so():
    review = ol.review(**DEAL | {"bids": [0, 2, 1, 1]}, player=1, **QUICK)
    assert review.rounds.hindsight[0].startswith(
        "No play makes the bid of 2 against the best defence"
    )
    assert ol.review(**DEAL, **QUICK).rounds.hindsight[0] == ""  # this nil was made


def test_the_ace_of_trumps_is_a_good_deal_and_bidding_nil_with_it_is_bad_play(command):
    typed = ["review", "--trump", "9S", "--moves", "AS 2H 3H 4H", "--samples", 40, "--json"]
    made, missed = (
        json.loads(command(*typed, "--bids", bids)[1]) for bids in ("1,0,0,0", "0,0,0,0")
    )
    for data, score, play in ((made, 11, 0), (missed, 0, -11)):
        (row,) = data["rounds"]
        assert (row["score"], row["play"], row["luck"]) == (score, play, 0)
        assert row["par"] == pytest.approx(7.48, abs=0.7)  # the leader's exact mean score
        assert row["deal"] == pytest.approx(11 - row["par"])
    assert made["summary"].startswith("The cards dealt decided it: Seat 0 scored 11")
    assert missed["summary"].startswith("The decisions decided it")


@pytest.mark.parametrize("rules", [ol.rules(schedule=[2, 3, 4]), ol.rules("sevens")])
def test_the_parts_of_a_score_add_up(rules):
    ol.simulate(rules, "novice", games=1, seed=1, record="run.jsonl", threads=1)
    rounds = ol.review("run.jsonl", player=1, samples=40).rounds
    assert rounds.score.tolist() == [deal["scores"][1] for deal in deals_in("run.jsonl")]
    parts = rounds.deal + rounds.play + rounds.luck
    assert parts.tolist() == pytest.approx((rounds.score - rounds.par).tolist())


def test_a_deal_of_minuses_can_be_typed_too():
    state, moves = ol.State("minuses", seed=1), []
    opener = state.player
    while not state.over:
        moves.append(state.ask("novice"))
        state.apply(moves[-1])
    assert ol.review(moves=moves, rules="minuses", **QUICK).rounds.score[0] == state.scores[opener]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"moves": ""}, "Give a record to review, or a deal's"),
        ({"moves": "QH 5H 7H"}, "3 cards cannot be 4 equal hands"),
        ({"moves": "QH 5H 7H 2S 3H 4H 6H 8H"}, "Seat 3 cannot play 2♠ to trick 1"),
        ({"bids": ""}, "Give all 4 bids"),
        ({"bids": "0,0,1,4"}, "from 0 to 3, not 4"),
        ({"bids": "1,0,1,1", "rules": "oh-hell"}, "may not bid 1"),
        ({"trump": "KH"}, "K♥ is the turned card"),
        ({"names": "Ana,Ben"}, "Name all 4 players"),
        ({"names": "Ana,Ben,Cy,Di", "bids": "0,0,1"}, "a bid for each of the 4 players, not 3"),
        ({"record": "game.jsonl"}, "Give it, or a typed deal"),
        ({"rules": "sevens", "trump": "", "bids": ""}, "needs a game of tricks"),
    ],
)
def test_a_deal_that_cannot_have_been_played_is_refused_with_the_cause(changes, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.review(**DEAL | changes)


def test_a_review_never_replaces_a_file_of_the_users(command, tmp_path):
    (page := tmp_path / "mine.html").write_text("mine")
    typed = ["review", *(f"--{key}={value}" for key, value in DEAL.items()), "--samples", 40]
    assert "left alone" in command(*typed, "--out", page)[2] and page.read_text() == "mine"
    assert command(*typed, "--out", page, "--overwrite")[0] == 0
    assert "Seat 0" in page.read_text("utf-8")


def test_nothing_decided_a_score_whose_parts_cancel_out():
    assert story_of("Ana", Split(61, 60, -14, 15, 0)).startswith("Good and bad about cancelled out")
    assert story_of("Ana", Split(75, 60, -4, 19, 0)).startswith("The decisions decided it")
