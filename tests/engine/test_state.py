"""Stepping a game from Python."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from support import house_rules, recorded

PESKAC = st.sampled_from(["minuses", "sevens"]).map(ol.rules)


@settings(max_examples=25)
@given(house_rules() | PESKAC, st.integers(0, 99), st.sampled_from(["random", "counter"]))
def test_a_state_plays_the_simulators_first_game(rules, seed, bot):
    state, moves = ol.State(rules, seed=seed), []
    while not state.over:
        move = state.ask(bot)
        assert move == state.ask(bot) and move in state.legal
        moves.append(move)
        state.apply(move)
    deals = recorded(rules, bot, 1, seed)
    assert [m for m in moves if isinstance(m, str)] == [m for deal in deals for m in deal["moves"]]
    assert state.scores == [sum(d["scores"][seat] for d in deals) for seat in range(rules.players)]
    assert (state.player, state.legal) == (None, [])
    with pytest.raises(ol.InputError, match="over"):
        state.apply(0)


@pytest.mark.parametrize("copier", [ol.State.copy, copy.copy, copy.deepcopy])
def test_a_copy_moves_alone(copier):
    state = ol.State(ol.rules(schedule=[2, 3], trump="turned"), seed=1)
    while not state.over:
        view, before = state.view(), (state.round, state.player, state.legal, state.scores)
        trial, played = copier(state), view.played
        while not trial.over:
            trial.apply(trial.legal[-1])
        assert (state.round, state.player, state.legal, state.scores) == before
        state.apply(state.legal[0])
        assert view.played == played


@pytest.mark.parametrize("rules", ["ohio-hook", "minuses", "sevens"])
def test_an_illegal_move_changes_nothing(rules):
    state = ol.State(rules, cards=6 if rules == "ohio-hook" else None, seed=2)
    every = [-1, 3, 64, 10**30, 1.5, None, True, "", "2C", "AS", ">AS", "7D", "TH 9H", *range(8)]
    while not state.over:
        legal = state.legal
        for move in every:
            if move is True or (move not in legal and f">{move}" not in legal):
                with pytest.raises(ol.InputError):
                    state.apply(move)
        assert state.legal == legal
        state.apply(legal[0])


def test_a_view_holds_no_other_hand():
    view = ol.State("ohio", cards=5, seed=1).view()
    memory = view.table_
    while getattr(memory, "base", None) is not None:
        memory = memory.base
    hands = ol.State("ohio", cards=5, seed=1).rounds[0].deal.hands
    found = [hand.to_bytes(8, "little") in memory.tobytes() for hand in hands]
    assert not any(found[1:]) and view.hand == hands[0]
