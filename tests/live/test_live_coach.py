"""Hints, grades and reviews."""

from math import comb

import pytest
from live_helpers import HANDS, PLAYERS, SAMPLE, deals_in, play_out

import ohio_lab as ol
from ohio_lab.analysis.options import Option
from ohio_lab.live import coach

PEOPLE = ["Ana", "Ben", "Cy", "Di"]


def test_the_loss_of_a_one_card_bid_is_exact():
    game = ol.play("ohio", PLAYERS, hand="KS", trump="2S")
    takes = comb(49, 3) / comb(50, 3)  # only the ace beats it
    assert list(game.hint().table["chance"]) == pytest.approx([1 - takes, takes])
    play_out(game)
    (bid,) = game.review().decisions.itertuples()
    assert (bid.trick, bid.move, bid.best, bid.grade, bid.flagged) == (0, 0, 1, "mistake", True)
    assert bid.loss == pytest.approx(11 * takes - 10 * (1 - takes))


def test_the_coach_counts_points_by_the_house_rules():
    game = ol.play(ol.rules(scoring="wizard"), PLAYERS, hand="AS KS", trump="2S")
    assert list(game.hint().table["expected_score"]) == pytest.approx([-20, -10, 40])


def test_hidden_cards_and_sealed_bids_change_neither_hint_nor_grade(quick_coach):
    rules, hints, grades = ol.rules(bidding="simultaneous"), [], []
    for others, sealed, seed in ((HANDS, 0, 1), ({1: "KS QS JS", 3: "AH AD AC"}, 3, 2)):
        coach._advice.cache_clear()
        game = ol.play(rules, PEOPLE, hand=others | {0: HANDS[0]}, trump="9S", dealer=2, seed=seed)
        game.move(sealed)
        hints.append(game.hint().table)
        play_out(game)
        grades.append(game.review(player="Ana").decisions.iloc[0])
    assert hints[0].equals(hints[1])
    assert grades[0].equals(grades[1])
    assert grades[0]["flagged"]  # nil, holding the ace of trumps


def test_following_the_hints_loses_nothing(quick_coach):
    game = ol.play("ohio", PLAYERS, cards=6, seed=2)
    while not game.over:
        game.move(game.hint().best)
    decisions = game.review().decisions
    assert len(decisions) > 1
    assert set(decisions["grade"]) == {"best"}


@pytest.mark.parametrize(
    ("looks", "grade"),
    [
        ([(3.0, -0.1)], "close"),
        ([(0.05, 0.04)], "close"),
        ([(1.0, 0.2), (0.6, -0.2)], "close"),
        ([(3.0, 0.2), (1.0, 0.2)], "slip"),
        ([(1.0, 0.2), (3.0, 2.0)], "mistake"),
    ],
)
def test_a_loss_is_flagged_only_if_two_samples_put_it_beyond_the_noise(monkeypatch, looks, grade):
    def options_for(round, samples, seed):
        loss, low = looks[seed - coach.FIRST_LOOK]
        return [Option(0, *[0] * 6, loss, low, 9, False), Option(1, *[0] * 9, True)]

    game = ol.play("ohio", PLAYERS, cards=1)
    play_out(game)
    monkeypatch.setattr(coach, "options_for", options_for)
    (bid,) = game.review().decisions.itertuples()
    assert (bid.grade, bid.flagged, bid.loss) == (grade, grade != "close", looks[-1][0])


def test_accuracy_is_set_beside_experts_in_the_same_seat_against_the_same_bots():
    def seated(name):
        return ["counter", name, "random", "novice"]

    play_out(game := ol.play("ohio", seated("Ana"), seed=6))
    game.save("game.jsonl")
    ol.simulate("ohio", seated("expert"), games=1, seed=6, record="expert.jsonl", threads=1)
    (row,) = ol.review("game.jsonl").accuracy.to_dict("records")
    assert (row["player"], row["rounds"]) == ("Ana", 16)
    for prefix, path in (("", "game.jsonl"), ("expert_", "expert.jsonl")):
        deals = deals_in(path)
        assert row[f"{prefix}made"] == sum(d["bids"][1] == d["tricks"][1] for d in deals)
        assert row[f"{prefix}score"] == sum(d["scores"][1] for d in deals)


def test_without_the_coach_there_are_no_hints_and_no_undo():
    game = ol.play(coach=False)
    game.move(0)
    for ask in (game.hint, game.undo):
        with pytest.raises(ol.InputError, match="without the coach"):
            ask()


def test_a_review_keeps_an_unfinished_round_hidden(command):
    status, output, _ = command("review", SAMPLE, "--samples", 40)
    assert status == 0
    assert "Round 2 · 2 cards" in output
    assert "Round 3 ·" not in output
    assert "Round 3 is unfinished" in output
    assert "no finished round 3" in command("review", SAMPLE, "--round", 3)[2]
    with pytest.raises(ol.InputError, match="No round is finished"):
        ol.play().review()


def test_any_simulated_deal_opens(command):
    ol.simulate("ohio", "counter", games=40, seed=1, record="run.jsonl", threads=1)
    deal = deals_in("run.jsonl")[16 * 37 + 3]
    choice = ["--game", 37, "--round", 4, "--player", "Counter 3", "--samples", 40]
    status, output, _ = command("review", "run.jsonl", *choice)
    assert status == 0
    assert f"counter 3 bid {deal['bids'][2]}, took {deal['tricks'][2]}." in output
    assert "Its last is game 39" in command("review", "run.jsonl", "--game", 40)[2]
    assert "Cannot read gone.jsonl" in command("review", "gone.jsonl")[2]
