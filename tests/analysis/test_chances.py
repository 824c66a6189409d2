"""The chance of winning from the standings."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.analysis.chances import by_position, chances_of_winning, simulated_scores
from ohio_lab.engine.seating import Seating, line_up

SHORT = ol.rules(schedule=[1, 2, 3, 2, 1], trump="turned")
standings = st.lists(st.integers(-6_000, 6_000), min_size=4, max_size=4)


@pytest.mark.parametrize(
    "rules",
    [
        SHORT,
        ol.rules("oh-hell", players=7, schedule=[2, 1]),
        ol.rules("minuses", schedule="minuses,minuses"),
    ],
    ids=["four", "seven", "minuses"],
)
def test_chances_come_true_in_fresh_games(rules):
    scores = simulated_scores(Seating(rules, line_up(rules, "expert"), 1), 3_000, threads=1)
    finals = scores.sum(axis=1)
    on_top = finals == finals.max(axis=1, keepdims=True)
    won = on_top / on_top.sum(axis=1, keepdims=True)
    for played in {1, len(rules.hand_sizes) - 1}:
        totals = by_position(scores[:, :played].sum(axis=1), played)
        chances = chances_of_winning(rules, played, totals).ravel()
        surprises = by_position(won, played).ravel() - chances
        deciles = np.minimum(chances * 10, 9).astype(int)
        assert len(set(deciles)) > 3
        for decile in set(deciles):
            within = chances[deciles == decile]
            noise = np.sqrt((within * (1 - within)).sum()) / len(within)
            assert abs(surprises[deciles == decile].mean()) < 0.02 + 2.5 * noise


def test_after_the_last_round_the_result_is_known():
    totals = [[[900, 1000, 1000, 0], [1, 0, 0, 0]]]
    assert chances_of_winning(SHORT, 5, totals).tolist() == [[[0, 0.5, 0.5, 0], [1, 0, 0, 0]]]


def test_before_the_first_round_all_are_level():
    assert chances_of_winning(SHORT, 0, [0] * 4) == pytest.approx([0.25] * 4)


def test_a_lead_that_cannot_be_caught_is_certain():
    # The last round, of one card, pays at most 11.
    assert chances_of_winning(SHORT, 4, [0, 1200, 0, 0]).tolist() == [0, 1, 0, 0]
    assert chances_of_winning(SHORT, 4, [0, 900, 0, 0])[1] < 1


def test_position_counts_in_the_last_round():
    # To lead a single card is to make the least certain bid, and so to lose a lead most often.
    first, second = chances_of_winning(SHORT, 4, [[500, 0, 0, 0], [0, 500, 0, 0]])
    assert first[0] < second[1] - 0.05


@given(standings, st.integers(0, 5), st.integers(1, 2_000))
def test_more_points_never_lower_a_chance(totals, played, more):
    # Its last round is too long to be played out, where a new leader would draw the others' fire.
    rules = ol.rules(SHORT, schedule=[1, 2, 3, 2, 4])
    before, after = chances_of_winning(rules, played, [totals, [totals[0] + more, *totals[1:]]])
    assert before.sum() == pytest.approx(1)
    assert after[0] >= before[0] - 1e-12


def test_advice_gives_the_same_chance():
    # With A♠ K♠ as trumps a bid of 2 is certain to score 14, and everyone else takes nothing.
    advice = ol.advise(
        "AS KS",
        "7S",
        bids=[2, 0, 0, 0],
        round=4,
        scores=[0, 4, 5, 0],
        rules=SHORT,
        samples=40,
        seed=1,
    )
    expected = chances_of_winning(SHORT, 4, [1400, 1500, 1000, 1400])[3]
    assert 0.05 < expected < 0.95 and advice.table.win[0] == pytest.approx(expected)
