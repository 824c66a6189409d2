"""Hints, grades and reviews."""

import re
from math import comb, nan
from types import SimpleNamespace

import numpy as np
import pytest
from live_helpers import HANDS, PLAYERS, SAMPLE, deals_in, play_out, write_deals

import ohio_lab as ol
from ohio_lab.analysis.chances import chances_of_winning
from ohio_lab.analysis.estimates import Option
from ohio_lab.bots.naming import find_bot
from ohio_lab.core.round import new_round
from ohio_lab.live import coach

PEOPLE = ["Ana", "Ben", "Cy", "Di"]


def test_the_loss_of_a_one_card_bid_among_people_is_exact():
    game = ol.play("ohio", PEOPLE, hand="KS", trump="2S")
    takes = comb(49, 3) / comb(50, 3)  # only the ace beats it
    assert list(game.hint().table["chance"]) == pytest.approx([1 - takes, takes])
    play_out(game)
    (bid,) = game.review(player="Ana").decisions.itertuples()
    assert (bid.trick, bid.move, bid.best, bid.grade, bid.flagged) == (0, 0, 1, "mistake", True)
    assert bid.loss == pytest.approx(11 * takes - 10 * (1 - takes))


def test_the_coach_counts_points_by_the_house_rules():
    game = ol.play(ol.rules(scoring="wizard"), PLAYERS, hand="AS KS", trump="2S")
    assert list(game.hint().table["expected_score"]) == pytest.approx([-20, -10, 40])


def test_hidden_cards_and_sealed_bids_change_neither_hint_nor_grade(quick_coach):
    rules, hints, grades = ol.rules(bidding="simultaneous"), [], []
    for others, sealed, seed in ((HANDS, 0, 1), ({1: "KS QS JS", 3: "AH AD AC"}, 3, 2)):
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
    ("goal", "win", "looks", "grade", "measure"),
    [
        ("margin", nan, [(3.0, -0.1), (0.3, -0.4)], "close", "margin"),
        ("margin", nan, [(3.0, -0.1), (2.6, 1.0)], "mistake", "margin"),
        ("margin", nan, [(3.0, -0.1), (2.6, -0.1)], "mistake", "margin"),
        ("margin", nan, [(0.05, 0.04)], "close", "margin"),
        ("margin", nan, [(1.0, -0.2), (0.44, -0.2)], "close", "margin"),
        ("margin", nan, [(1.96, 1.5)], "mistake", "margin"),  # since it is shown as 2.0
        ("points", 0.3, [(3.0, -0.2), (1.5, 0.2)], "slip", "points"),
        ("margin", nan, [(1.0, -0.2), (3.0, 2.0)], "mistake", "margin"),
        ("win", 0.3, [(1.0, -0.2), (1.5, 0.2)], "slip", "win"),
        ("win", 0.3, [(1.0, -0.2), (2.3, 0.2)], "mistake", "win"),
        ("win", 0.001, [(1.0, -0.2), (1.5, 0.2)], "slip", "margin"),
        ("win", 0.999, [(1.0, -0.2), (1.5, 0.2)], "slip", "margin"),
    ],
)
def test_a_grade_follows_the_loss_shown_and_a_doubtful_loss_gets_more_deals(
    monkeypatch, goal, win, looks, grade, measure
):
    sizes = {125: 0, 1_000: 0, 2_000: 1}

    def advice_at(position, samples, seed, **_):
        loss, low = looks[sizes[samples]]
        nothing = Option._make([0] * len(Option._fields))._replace(win=win)
        nil = nothing._replace(loss=loss, loss_low=low, win_loss=loss / 100, win_loss_low=low / 100)
        options = [nil, nothing._replace(move=1, best=True)]
        return SimpleNamespace(goal=goal, _options=options, _option=options.__getitem__)

    monkeypatch.setattr(coach, "advice_at", advice_at)
    round = new_round(ol.rules(), 1, 0)
    bid = coach.Coach(round.game, [None] * 4).judge(round, 0)
    assert (bid.grade, bid.is_flagged, bid.measure.name) == (grade, grade != "close", measure)
    assert bid.loss == pytest.approx(looks[-1][0])


def test_a_race_drops_hopeless_moves_and_measures_the_rest_as_a_hint_does():
    round = new_round(ol.rules(schedule=[6], trump="turned"), 3, 3)
    judge = coach.Coach(round.game, [find_bot("novice")] * 4, samples=320)
    hint = judge.advice(round)
    raced = [judge.judge(round, bid) for bid in round.legal]
    raced = [decision for decision in raced if decision.advice.samples == 320]
    assert raced
    for decision in raced:
        advice, deals = decision.advice, decision.advice._estimates.endings
        assert advice.best == hint.best
        assert decision.option == pytest.approx(hint._option(decision.move.value), nan_ok=True)
        assert len(deals[6]["tricks"]) == 40 and len(deals[hint.best]["tricks"]) == 320
        table = advice.table
        assert table.move.tolist() == list(round.legal)
        assert table.loss.tolist() == pytest.approx((table.margin.max() - table.margin).tolist())
        assert advice.verdict in repr(advice) and decision.why


def last_round_with_totals(totals, **options):
    """Ana holds the ace of trumps in a last round of one card, and bids after three nils."""
    rules = ol.rules(schedule=[1, 1], trump="spades", scoring=lambda b, t, r: 10 * (b == t) + 4 * b)
    before = new_round(rules, 1, 3)
    while not before.is_over:
        before.apply(before.legal[0])
    before.totals_before = [100 * total - before.score_of(n) for n, total in enumerate(totals)]
    round = new_round(rules, 1, 0, before, {0: [ol.card("AS")]})
    for _ in range(3):
        round.make(0)
    return coach.Coach(round.game, [None] * 4, samples=40, **options).judge(round, 0)


@pytest.mark.parametrize(
    ("totals", "goal", "measure", "loss"),
    [
        ([0, 0, 0, 0], "win", "win", 100),
        ([0, 0, 0, 0], "points", "points", 14),
        ([0, 50, 0, 0], "win", "margin", 14),
        ([50, 0, 0, 0], "win", "margin", 14),
    ],
)
def test_a_grade_goes_by_the_goal_and_by_the_margin_once_the_game_is_decided(
    totals, goal, measure, loss
):
    nil = last_round_with_totals(totals, goal=goal)
    assert (nil.grade, nil.best, nil.measure.name) == ("mistake", 1, measure)
    assert nil.loss == pytest.approx(loss)
    # A review shows the player's own points nearby, so a loss of margin must not pass for them.
    assert nil.comment.endswith("points of margin.") == (measure == "margin")
    assert nil.cells()[3] == f"{loss}.0{'%' if measure == 'win' else ''}"


def nil_bidder(view):
    return view.nearest_bid(0) if view.bidding else ol.lowest(view.legal)


@pytest.mark.parametrize(
    ("players", "opponents", "assumed"),
    [
        ("novice,Ana,counter,random", None, "counter on your left, random across and novice on"),
        ("Ana,Ben,novice,expert", None, "a mix of .* on your left, novice across and expert on"),
        (
            ["Ana", nil_bidder, "novice", "novice"],
            None,
            "a mix of .* on your left, novice.* across",
        ),
        ("Ana", "counter", "all playing as counter,"),
        ("novice,Ana", "novice,counter,random", "novice.? on your left, .*counter.? across"),
        ("novice,Ana", "novice,expert,counter,random", "counter.? on your left, .*random.? across"),
    ],
)
def test_the_coach_assumes_who_is_there_or_who_is_named_and_says_so(
    quick_coach, players, opponents, assumed
):
    game = ol.play("ohio", players, cards=2, seed=1, opponents=opponents, record="game.jsonl")
    assert re.search(assumed, game.hint().opponents)
    play_out(game)
    stored = ol.review("game.jsonl", player="Ana", opponents=opponents, samples=40)
    assert re.search(assumed, stored.opponents)
    assert stored.decisions.equals(game.review(player="Ana").decisions)


def test_the_chances_of_winning_follow_the_seats_and_end_in_the_result(command):
    rules = ol.rules(schedule=[1, 2, 1])
    ol.simulate(rules, [*PLAYERS[1:], "random"], games=2, seed=3, record="run.jsonl", threads=1)
    deals = deals_in("run.jsonl")[3:]
    chances = ol.review("run.jsonl", game=1).chances.to_numpy()
    totals = np.cumsum([deal["scores"] for deal in deals], axis=0)
    first = (deals[2]["dealer"] + 1) % 4
    expected = chances_of_winning(rules, 2, 100 * np.roll(totals[1], -first))
    assert list(np.roll(chances[1], -first)) == list(expected)
    assert len(set(expected)) > 2
    assert list(chances[2] > 0) == list(totals[2] == totals[2].max())
    assert command("review", "run.jsonl", "--samples", 40)[1].count("To win") == 3
    assert ol.review(write_deals("lone.jsonl", deals[1:2])).chances.empty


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
