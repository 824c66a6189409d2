"""What the earlier rounds show of the rivals, and the last round's chances of winning."""

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.bots.winning import WIN
from ohio_lab.compiler.jit import records
from ohio_lab.games.ohio.bots.bid_importance import BID_IMPORTANCE, final_chance, weigh_bids
from ohio_lab.games.ohio.bots.rivals import rivals_faults, rivals_habits
from ohio_lab.games.ohio.rules.habits import SHEDS, seen_of
from support import read_position, recorded

LONG_HANDS = ol.rules(schedule=[12] * 6 + [1])


def last_round(bot, seed):
    state = ol.State(LONG_HANDS, seed=seed)
    while state.round < 7:
        state.apply(state.ask(bot))
    return state


def test_plain_rivals_are_told_from_strong_ones():
    for seed in range(3):
        plain, strong = (
            rivals_habits(last_round(bot, seed).view()) for bot in ("counter", "expert")
        )
        assert sum(plain[:2]) > 0.9 and abs(sum(strong[:2])) < 0.7


def test_novices_are_told_from_counters():
    novices, counters = (rivals_faults(last_round(bot, 1).view()) for bot in ("novice", "counter"))
    assert novices[0] > 0.3 > 0 > counters[0]


def test_habits_stay_with_their_seat():
    bots, state, sheds = ["novice", "novice", "expert", "novice"], ol.State(LONG_HANDS, seed=1), {}
    while not state.over:
        view = state.view()
        sheds[state.player] = seen_of(view.table_.match, view.position, SHEDS)[1]
        state.apply(state.ask(bots[state.player]))
    assert sheds[0] == sheds[1] == sheds[3] > sheds[2] == 0


def test_a_typed_position_shows_no_habits():
    position = read_position(ol.rules(), "AS KH", "5S", [], "", 0, round=2, scores=[0, 10, 11, 0])
    assert rivals_habits(position.view) == (0, 0, 0)


def test_a_state_gives_expert_the_habits_that_a_simulation_does():
    bots, state = ["expert", "counter", "counter", "counter"], ol.State(seed=1)
    while not state.over:
        state.apply(state.ask(bots[state.player]))
    deals = recorded(ol.rules(), bots, 1)
    assert state.scores == np.sum([deal["scores"] for deal in deals], axis=0).tolist()
    cards = [move.value for round in state.rounds for move in round.moves if not move.is_bid]
    assert cards == [ol.card(card) for deal in deals for card in deal["moves"]]


def last_view(bids, scores):
    rules = ol.rules(schedule=[9, 2], trump="turned")
    return read_position(rules, "AH 3H", "7S", bids, "", 0, round=2, scores=scores).view


@pytest.mark.parametrize(("points", "chance"), [(9, 0), (10, 0.2), (11, 0.4), (21, 0.7), (22, 1)])
def test_the_chance_of_winning_rises_in_steps_in_the_last_round(points, chance):
    """The only rival has 110, or 121 if they make their bid."""
    view = last_view([1, 0, 0], [110, 0, 0, 100])
    assert final_chance(view, 100 * points) == pytest.approx(chance)


def test_only_bids_that_can_change_the_winner_matter_in_the_last_round():
    view, importance = last_view([1, 1, 0, 0], [100, 99, 89, 50]), records(BID_IMPORTANCE)[0]
    weigh_bids(view, WIN, importance)
    assert (importance.if_made, importance.if_missed) == pytest.approx((1, 0.4))
    assert importance.shares[:4] == pytest.approx([0.6, 0.4, 0, 0], abs=0.01)
