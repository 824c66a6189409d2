"""A game driven from code."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from live_helpers import HANDS, PLAYERS, deals_in, play_out, write_deals

import ohio_lab as ol
from ohio_lab.core.rules import rounds_of
from ohio_lab.live.moves import move_in
from ohio_lab.live.players import read_players
from ohio_lab.live.table import TableScreen
from ohio_lab.store.records import read_game
from support import house_rules, recorded

PEOPLE = ["Ana", "Ben", "Cy", "Di"]
quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@cache
def round_at(is_bid):
    return ol.State("ohio" if is_bid else "minuses", seed=1).current_round()


def read_move(typed, is_bid):
    return move_in(round_at(is_bid), typed)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"players": 3, "schedule": [17, 2], "trump": "random", "must_trump": True},
        {
            "players": 7,
            "schedule": "down",
            "trump": "ohio",
            "hook": "always",
            "first_lead": "dealer",
        },
        {"schedule": [4, 5], "bidding": "simultaneous", "trump": "rotation", "scoring": "wizard"},
        {"schedule": [3, 3], "scoring": lambda bid, tricks, round: round * tricks - bid / 4},
    ],
)
def test_bots_play_the_very_game_that_the_simulator_plays(rules):
    rules = ol.rules(**rules)
    bots = (["expert", "random", "counter", "novice"] * 2)[: rules.players]
    ol.simulate(rules, bots, games=1, seed=9, record="simulated.jsonl", threads=1)
    assert ol.play(rules, bots, seed=9, record="live.jsonl").over
    for simulated, live in zip(deals_in("simulated.jsonl"), deals_in("live.jsonl"), strict=True):
        assert simulated.pop("rounds") == len(rules.hand_sizes)
        assert {key: live[key] for key in simulated} == simulated
    assert ol.play(record="live.jsonl").over
    assert ol.review("simulated.jsonl").accuracy["rounds"][0] == len(rules.hand_sizes)


@settings(max_examples=25)
@given(house_rules())
def test_any_house_rules_are_played_saved_and_read_back_as_simulated(tmp_path_factory, rules):
    bots = (["expert", "random", "counter", "novice"] * 3)[: rules.players]
    folder, simulated = tmp_path_factory.mktemp("games"), recorded(rules, bots, games=1, seed=9)
    ol.play(rules, bots, seed=9, record=folder / "live.jsonl")
    for deal, live in zip(simulated, deals_in(folder / "live.jsonl"), strict=True):
        assert {key: (live | {"rounds": len(simulated)})[key] for key in deal} == deal
    assert ol.play(record=folder / "live.jsonl").over
    game, _ = read_game(write_deals(folder / "simulated.jsonl", simulated), None)
    assert rounds_of(game.rounds[0].deal.game_rules).tobytes() == rounds_of(rules).tobytes()


def test_master_looks_back_on_earlier_rounds_as_it_does_in_a_simulation(monkeypatch):
    def moves_played():
        Path("live.jsonl").unlink(missing_ok=True)
        ol.play(rules, bots, seed=2, record="live.jsonl")
        return [(deal["bids"], deal["moves"]) for deal in deals_in("live.jsonl")]

    rules, bots = ol.rules(schedule=[5] * 4), ["master(samples=32)", "novice"] * 2
    simulated = [(deal["bids"], deal["moves"]) for deal in recorded(rules, bots, games=1, seed=2)]
    assert moves_played() == simulated
    monkeypatch.setattr("ohio_lab.core.round.remember", lambda *_: None)
    assert moves_played() != simulated


def test_a_bot_sees_the_standings_in_live_play_as_in_a_simulation():
    seen = []

    def watcher(view):
        seen.append((view.table_.match.rounds_left, list(view.table_.match.totals)))
        return view.nearest_bid(0) if view.bidding else ol.lowest(view.legal)

    rules, bots = ol.rules(schedule=[1, 2, 1]), ["novice", watcher, "counter", "novice"]
    ol.simulate(rules, bots, games=1, seed=2, threads=1)
    simulated, seen[:] = seen.copy(), []
    ol.play(rules, bots, seed=2)
    assert seen == simulated
    assert [left for left, _ in simulated] == [2, 2, 1, 1, 1, 0, 0]
    assert any(simulated[-1][1])


def test_a_round_that_is_set_up_is_played_and_scored():
    game = ol.play("ohio", PEOPLE, hand=HANDS, trump="9S", dealer="Di")
    assert (game.turn, game.hand, game.legal) == ("Ana", ["AS", "4S", "KH"], [0, 1, 2, 3])
    for move in (3, "nil", "one", 0, "as", "2♠", "s5", "8 of spades"):
        game.move(move)
    for move in ["KH", "3H", "6H", "9H", "4S", "4D", "7D", "TD"]:
        game.move(move)
    assert (game.over, game.turn, game.hand, game.legal) == (True, None, [], [])
    assert game.scores == {"Ana": 19, "Ben": 10, "Cy": 0, "Di": 10}
    with pytest.raises(ol.InputError, match="game is over"):
        game.move(0)


@pytest.mark.parametrize(
    ("rules", "before", "move", "why"),
    [
        ({}, [], 4, "from 0 to 3, not 4"),
        ({}, [], "AS", "A bid is a number"),
        ({}, [], -1, "A bid is a number"),
        ({"hook": "always"}, [1, 1, 0], 1, "must not add up to 3"),
        ({}, [0, 0, 0, 0], "2S", "do not hold 2♠"),
        ({}, [0, 0, 0, 0, "KH"], "2S", "you must follow hearts"),
        ({"must_trump": True}, [0, 0, 0, 0, "AS", "2S", "5S", "8S", "4S"], "3H", "must trump"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(rules, before, move, why):
    game = ol.play(ol.rules(**rules), PEOPLE, hand=HANDS, trump="diamonds", record="game.jsonl")
    for earlier in before:
        game.move(earlier)
    saved = deals_in("game.jsonl")
    with pytest.raises(ol.InputError, match=why):
        game.move(move)
    assert deals_in("game.jsonl") == saved


def test_the_prompt_says_when_you_must_trump():
    game = ol.play(ol.rules(must_trump=True), PEOPLE, hand=HANDS, trump="diamonds")
    for move in (0, 0, 0, 0, "AS", "2S", "5S", "8S", "4S"):
        game.move(move)
    assert TableScreen(game._table, [1]).show().prompt.endswith("no spades, so you must trump.")


def test_the_cards_not_placed_are_dealt_evenly():
    seen = Counter()
    for seed in range(150):
        game = ol.play("ohio", PEOPLE, hand="♠AKQJT98765", trump="2S", seed=seed, dealer=0)
        seen.update(game.hand)
    assert len(seen) == 41
    expected = 150 * 10 / 41
    assert sum((count - expected) ** 2 / expected for count in seen.values()) < 70


def test_undo_goes_back_through_the_bots_moves_and_across_a_deal():
    game, states = ol.play("ohio", PLAYERS, seed=3, record="game.jsonl"), []
    for _ in range(6):
        states.append((repr(game), deals_in("game.jsonl")))
        game.move(game.legal[-1])
    assert game.round == 3
    for state in reversed(states):
        game.undo()
        assert (repr(game), deals_in("game.jsonl")) == state
    with pytest.raises(ol.InputError, match="nothing to undo"):
        game.undo()


def test_a_users_bot_plays_and_sees_only_its_own_hand():
    hands = []

    def watcher(view):
        hands.append(view.hand)
        return view.nearest_bid(0) if view.bidding else ol.lowest(view.legal)

    play_out(ol.play("ohio", ["Ana", watcher], hand=HANDS, trump="none"))
    assert len(hands) == 4
    assert all(hand & ~ol.card_set(HANDS[1]) == 0 for hand in hands)


@pytest.mark.parametrize(
    ("typed", "names", "people"),
    [
        (None, "You expert expert expert", 1),
        ("Ana", "Ana expert expert expert", 1),
        (" Ana , Ben;NOVICE, ", "Ana Ben novice expert", 2),
        ("Ana novice random counter", "Ana novice random counter", 1),
        ("Ana Maria", "Ana Maria expert expert expert", 1),
        ("Ana (2),expert(shade=1, likeliest=true)", "Ana (2) expert(shade=1, likeliest=True)", 1),
        ("Masters,Mr.Py Jr", "Masters Mr.Py Jr expert expert", 2),
    ],
)
def test_players_are_read_as_typed(typed, names, people):
    players = read_players(typed, ol.rules())
    assert " ".join(player.name for player in players).startswith(names)
    assert sum(player.bot is None for player in players) == people


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"players": "Ana,exprt"}, "Did you mean 'expert'"),
        ({"players": "Ana,ana"}, "Two players are called"),
        ({"players": "Ana,,Ben"}, "name is missing"),
        ({"players": "A,B,C,D,E"}, "seat 4 players, but 5"),
        ({"players": ["A" * 41]}, "limit of 40"),
        ({"players": ["\x1b[2J"]}, "cannot be shown"),
        ({"players": "Ana,gone.py:bot"}, "no file gone.py"),
        ({"cards": 14}, "from 1 to 13"),
        ({"cards": 2, "hand": "AS"}, "should have 2 cards, not 1"),
        ({"hand": ""}, "no cards"),
        ({"hand": {0: "AS", "you": "KS"}}, "two hands"),
        ({"hand": {0: "AS", 1: "AS"}}, "A♠ is in two hands"),
        ({"hand": "AS", "trump": "AS"}, "is the turned card"),
        ({"cards": 13, "trump": "AS"}, "no card is left to turn"),
        ({"trump": "hearts"}, "needs cards or a hand"),
        ({"dealer": "Nobody"}, "dealer must be a seat"),
        ({"dealer": 4}, "from 0 to 3"),
        ({"goal": "fun"}, "Unknown goal"),
        ({"opponents": "novice,novice"}, "give the 3 others from your left, or all 4"),
        ({"rules": ol.rules(lowest_card=7), "hand": "AS 2S"}, "2♠ is not in this game's deck"),
        ({"pace": -1}, "pace must be from 0"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(options, why, tmp_path):
    with pytest.raises(ol.InputError, match=why):
        ol.play(**options, record="game.jsonl")
    assert not list(tmp_path.iterdir())


@quick
@given(
    rank=st.sampled_from([("T", "10"), ("T", "ten"), ("Q", "q"), ("A", "Ace"), ("7", "７")]),
    suit=st.sampled_from([("H", "h"), ("H", "♥️"), ("S", "Spades"), ("D", "♦"), ("C", "club")]),
    form=st.sampled_from(["{0}{1}", "{1}{0}", " {0} of {1}\r", "play the {0} {1}.", "{1}-{0}"]),
)
def test_a_card_is_read_in_any_usual_form(rank, suit, form):
    assert read_move(form.format(rank[1], suit[1]), False) == ol.card(rank[0] + suit[0])


@pytest.mark.parametrize(
    ("typed", "bid"), [("Nil", 0), (" 02 ", 2), ("I bid three!", 3), ("１", 1)]
)
def test_a_bid_is_read_in_any_usual_form(typed, bid):
    assert read_move(typed, True) == bid


@quick
@given(st.text() | st.text("0123456789 ,.-()AKQThsdc♥nil"), st.booleans())
def test_any_text_is_a_move_or_is_refused(typed, is_bid):
    try:
        assert read_move(typed, is_bid) >= 0
    except ol.InputError as error:
        assert "\n" not in str(error)


@quick
@given(st.text() | st.text("Aa ,;()=:expert"))
def test_any_text_is_a_line_up_or_is_refused(typed):
    try:
        assert len(read_players(typed, ol.rules())) == 4
    except ol.InputError as error:
        assert "\n" not in str(error)


def test_a_game_without_the_coach_is_resumed_without_it(command):
    ol.play("ohio", PLAYERS, seed=1, record="game.jsonl", coach=False).move(0)
    for asks in (ol.Game.hint, ol.Game.undo):
        with pytest.raises(ol.InputError, match="without the coach"):
            asks(ol.play(record="game.jsonl"))
    assert "without the coach" in command("play", "--record", "game.jsonl", typed="undo\n")[1]
    ol.play(record="game.jsonl", coach=True).undo()


def test_saving_replaces_another_file_only_when_told_to():
    Path("mine.jsonl").write_text("Shopping")
    game = ol.play("ohio", PLAYERS, seed=1)
    with pytest.raises(ol.InputError, match="left alone"):
        game.save("mine.jsonl")
    game.save("mine.jsonl", overwrite=True)
    assert ol.play(record="mine.jsonl").hand == game.hand
