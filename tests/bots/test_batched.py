"""Batched bots, and their observations."""

import json
import pickle

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.engine.seating import BATCH_GAMES
from support import DECK, house_rules

OHIO, PESKAC = ol.encoding("ohio"), ol.encoding("peskac")
WEIGHTS = {
    layout.features: np.random.default_rng(1).integers(-99, 99, (layout.features, layout.actions))
    for layout in (OHIO, PESKAC)
}


def best_actions(observations, legal):
    whole = np.rint(observations * 100).astype(int)  # so that no sum depends on the batch's size
    return np.where(legal, whole @ WEIGHTS[observations.shape[1]], -np.inf).argmax(axis=1)


network = ol.bot(best_actions, batched=True)


@ol.bot(batched=True)
def first_legal(observations, legal, last=False):
    return legal.shape[1] - 1 - legal[:, ::-1].argmax(axis=1) if last else legal.argmax(axis=1)


def one_at_a_time(view):
    layout = OHIO if isinstance(view, ol.View) else PESKAC
    observation, legal = layout.observe(view)
    return layout.moves[best_actions(observation[None], legal[None])[0]]


def deals(folder, rules, bots, games):
    ol.simulate(rules, bots, games=games, seed=3, record=folder / "deals.jsonl", overwrite=True)
    lines = (folder / "deals.jsonl").read_text().splitlines()
    return [json.loads(line) | {"players": None} for line in lines]


@pytest.mark.parametrize("rules", ["oh-hell", "peskac"])
def test_a_batch_plays_the_games_of_the_same_bot_asked_one_move_at_a_time(rules, tmp_path):
    def table(bot, lowest):
        return [bot, "random", ol.bot(lowest, bid="counter"), "counter"]

    by_number = ol.bot(lambda view: min(map(int, view.legal)), compiled=False)
    batched = deals(tmp_path, rules, table(network, first_legal), 2)
    assert batched == deals(tmp_path, rules, table(one_at_a_time, by_number), 2)


def test_a_run_is_cut_into_batches_of_thousands():
    sizes = []

    def watched(observations, legal):
        sizes.append(len(legal))
        return legal.argmax(axis=1)

    def rows(bot):
        run = ol.simulate(bots=[bot, *["counter"] * 3], cards=1, games=BATCH_GAMES + 5, seed=1)
        return run.rows().drop(columns="bot")

    assert_frame_equal(rows(ol.bot(watched, batched=True)), rows(lambda view: min(view.legal)))
    assert sizes[:4] == [BATCH_GAMES, BATCH_GAMES, 5, 5]


def test_a_batched_bot_sits_wherever_a_bot_can():
    options = {"field": "counter", "cards": 2, "games": 30, "seed": 1}
    plain = ol.compare(lambda view: min(map(int, view.legal)), "counter", **options)
    assert ol.compare(first_legal, "counter", **options).difference == plain.difference
    assert len(ol.tournament([first_legal, first_legal(last=True)], **options).table) == 2
    assert ol.State(cards=3, seed=1).ask(first_legal(last=True)) == 3


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda seen, legal: legal.argmin(axis=1), r"action 0 \(2C\) is not legal.* 52 \(bid 0\)"),
        (lambda seen, legal: legal.argmax(axis=1) - 70, "action -18 is not legal"),
        (lambda seen, legal: legal.argmax(axis=1) + 0.0, "whole numbers"),
        (lambda seen, legal: legal.argmax(), r"shape \(4,\)"),
        (lambda seen, legal: legal.fill(True) or legal.argmax(axis=1), "not legal"),
        (lambda seen, legal: 1 // 0, "raised ZeroDivisionError"),
    ],
)
def test_a_fault_names_the_bot_and_the_position(function, cause):
    with pytest.raises(ol.BotError, match=cause) as fault:
        ol.simulate(bots=ol.bot(function, batched=True, name="net"), games=4, seed=5)
    assert "net in seat 0, game 0, round 1, seed 5" in str(fault.value)


def test_an_observation_says_what_its_parts_are_named():
    state, layout = ol.State(cards=2, seed=1), ol.encoding("ohio")
    for move in (1, 0, 2, 0):
        state.apply(move)
    state.apply(led := state.legal[0])
    seen, legal = layout.observe(view := state.view())

    def cards(part):
        return ol.card_set([DECK[at] for at in np.flatnonzero(seen[layout[part]])])

    assert (cards("hand"), cards("trick"), cards("unseen")) == (view.hand, led, view.unseen)
    assert seen[layout["bids"]].tolist() == [0, 2, 0, 1] + [0] * 6
    assert seen[layout["winner"]] == seen[layout["first_leader"]] == 3
    assert "CDHS"[seen[layout["trumps"]].argmax()] == view.trumps
    assert [layout.moves[action] for action in np.flatnonzero(legal)] == sorted(
        state.legal, key=DECK.index
    )


def test_a_layout_keeps_its_columns_until_its_version_changes():
    ohio, peskac = ol.encoding("kachuful"), ol.encoding("sevens")
    assert (ohio.name, ohio.features, ohio.actions) == ("ohio-1", 256, 70)
    assert (peskac.name, peskac.features, peskac.actions) == ("peskac-1", 511, 52)
    assert (ohio["voids"].start, ohio["bids"].start, peskac["given"].start) == (185, 236, 251)


@settings(max_examples=8)
@given(house_rules() | st.just(ol.rules("sevens")), st.integers(0, 999))
def test_an_observation_is_blind_to_the_hidden_cards(rules, seed):
    state, layout = ol.State(rules, seed=seed), ol.encoding(rules)
    for _ in range(12):
        if not state.over:
            # The round's own view leads to the whole deal, and the state's only to what is known.
            whole, known = layout.observe(state.current_round().view), layout.observe(state.view())
            assert all(map(np.array_equal, whole, known))
            state.apply(state.ask("random"))


def test_a_batched_bot_can_be_sent_to_a_worker():
    sent = pickle.loads(cloudpickle.dumps(first_legal(last=True)))
    assert ol.State(cards=3, seed=1).ask(sent) == 3
