"""Saving, resuming, and refusing a record that is not sound."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from live_helpers import PLAYERS, SAMPLE, deals_in, play_out, write_deals

import ohio_lab as ol
from ohio_lab.store.records import read_deal

BARE_DEAL = {
    "format": 1, "kind": "ohio", "game": 0, "round": 2, "dealer": 3,
    "players": ["Ana", "expert", "expert", "novice"],
    "hands": [["AS", "2C"], ["KS", "9H"], ["3D", "4D"], ["TC", "5S"]], "trump": "7H",
    "bids": [1, 1, 0, 0], "moves": ["AS", "KS", "4D", "5S", "2C", "9H", "3D", "TC"],
    "tricks": [1, 1, 0, 0], "scores": [11, 11, 10, 10],
}  # fmt: skip


@pytest.fixture
def saved():
    return Path(shutil.copy(SAMPLE, "saved.jsonl"))


def test_a_game_resumed_at_every_move_is_the_game_played_straight_through():
    rules = ol.rules(schedule=[2, 3, 1], bidding="simultaneous", scoring=lambda b, t, r: b + t / r)
    players = ["Ana", "random", "Ben", "counter(optimism=0.5)"]
    moves = play_out(ol.play(rules, players, seed=4, dealer=1, record="straight.jsonl"))
    ol.play(rules, players, seed=4, dealer=1, record="resumed.jsonl")
    for move in moves:
        ol.play(record="resumed.jsonl").move(move)
    assert deals_in("resumed.jsonl") == deals_in("straight.jsonl")


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", " \n\n").rstrip(),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace('"format": 1', '"format": 1.0').replace(
            '"ohio", "g', '"Ohio", "g'
        ),
    ],
)
def test_the_stored_sample_resumes_however_it_was_saved(saved, saved_as):
    saved.write_bytes(saved_as(saved.read_text()).encode())
    game, (first, second, third) = ol.play(record=saved), deals_in(SAMPLE)
    assert (game.round, game.turn, game.seed) == (3, "Zoë", 5)
    assert set(game.hand) == set(third["hands"][0]) - set(third["moves"])
    assert game.scores["Zoë"] == first["scores"][0] + second["scores"][0]
    play_out(game)
    # House rules that came later are written too, with their usual values.
    first["game_rules"] = json.loads(json.dumps(ol.rules().as_options())) | first["game_rules"]
    assert deals_in(saved)[:2] == [first, second]


def test_a_set_up_round_resumes_from_the_same_call():
    call = {"players": PLAYERS, "hand": "AS 4S KH", "trump": "9S", "record": "game.jsonl"}
    ol.play("ohio", **call).move(2)
    assert not ol.play("ohio", **call).bidding
    with pytest.raises(ol.InputError, match="other cards"):
        ol.play("ohio", **call | {"hand": "AS 4S QH"})
    with pytest.raises(ol.InputError, match="another trump"):
        ol.play("ohio", **call | {"trump": "8S"})


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"seed": 6}, "the seed 5"),
        ({"players": PLAYERS}, "other players"),
        ({"rules": "ohio"}, "other rules"),
        ({"cards": 3}, "other rules"),
        ({"dealer": 0}, "another dealer"),
    ],
)
def test_another_game_does_not_replace_a_saved_one(saved, options, why):
    with pytest.raises(ol.InputError, match=why):
        ol.play(**options, record=saved)
    assert saved.read_bytes() == SAMPLE.read_bytes()


def test_other_files_are_left_alone(tmp_path):
    Path("notes.txt").write_text("Shopping\n")
    write_deals("deal.jsonl", [BARE_DEAL])
    for record, why in [
        ("notes.txt", "line 1: It is not a deal"),
        ("deal.jsonl", "not the start of a saved game"),
        (tmp_path, "not an ordinary file"),
        ("notes.txt/game.jsonl", "a file is in the way"),
    ]:
        with pytest.raises(ol.InputError, match=why):
            ol.play(record=record)
    with pytest.raises(ol.InputError, match="already exists"):
        ol.play().save("notes.txt")
    assert Path("notes.txt").read_text() == "Shopping\n"
    assert deals_in("deal.jsonl") == [BARE_DEAL]


def test_of_two_tables_on_one_file_the_stale_one_keeps_its_move_but_does_not_write(saved):
    first, second = ol.play(record=saved), ol.play(record=saved)
    play_out(first)
    finished, held = saved.read_bytes(), len(second.hand)
    with pytest.raises(ol.InputError, match="changed by another table"):
        second.move(second.legal[0])
    assert saved.read_bytes() == finished
    second.save("copy.jsonl")
    assert len(ol.play(record="copy.jsonl").hand) == held - 1


def test_a_record_never_runs_the_code_that_it_names(saved):
    Path("mine.py").write_text(
        "import ohio_lab as ol\nopen('ran', 'w').close()\n"
        "def low(view):\n    return view.nearest_bid(0) if view.bidding else ol.lowest(view.legal)"
    )
    bots = [None, "mine.py:low", "novice", "novice"]
    write_deals(saved, [deal | {"bots": bots} for deal in deals_in(saved)])
    with pytest.raises(ol.InputError, match="give the same players again"):
        ol.play(record=saved)
    assert len(ol.review(saved).accuracy) == 1
    assert not Path("ran").exists()

    ol.play("ohio", "Ana,mine.py:low", record="own.jsonl").move(0)
    assert not ol.play("ohio", "Ana,mine.py:low", record="own.jsonl").bidding


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"moves": "AS 9H 4D 5S 2C KS 3D TC"}, "Move 2, 9♥ by expert 1, .* must follow spades"),
        ({"moves": ["AS", "KS", "4D"]}, "cut short: 3 of its 8 cards"),
        ({"moves": [*BARE_DEAL["moves"], "2H"]}, "after those that end the deal: 1"),
        ({"moves": ["AS", "1X"]}, "Cannot read"),
        ({"bids": [3, 1, 0, 0]}, "The bid 3 by Ana is illegal"),
        ({"bids": [1, None, 0, 0]}, "bid of seat 1 is missing"),
        ({"bids": [1, 1, 0]}, "4 hands, but 3 bids"),
        ({"rules": {"hook": "always"}}, "must not add up to 2"),
        ({"rules": {"schedule": [3]}}, "deal 3 cards, not 2"),
        ({"rules": {"schedule": [2], "trump": "none"}}, "breaks the rule"),
        ({"rules": {"scoring": {"function": "f", "points": 1}}}, "scoring.points must list"),
        (
            {"rules": {"scoring": {"function": "f", "points": []}}},
            "stored scoring f does not cover",
        ),
        ({"trump": "AS"}, "A♠ is the turned card"),
        ({"hands": ["AS 2C", "AS 9H", "3D 4D", "TC 5S"]}, "A♠ is in two hands"),
        ({"tricks": [2, 0, 0, 0]}, r"give tricks \[1, 1, 0, 0\]"),
        ({"scores": [11, 11, 10, 50]}, r"should be \[11, 11, 10, 10\]"),
        ({"dealer": 4}, "dealer must be"),
        ({"format": 2}, "reads format 1, not 2"),
        ({"kind": "whist"}, "Unknown kind 'whist'"),
        ({"round": 1}, "Round 1 of game 0 is there twice"),
    ],
)
def test_an_illegal_deal_is_refused_with_its_line_and_cause(change, why):
    write_deals("bad.jsonl", [BARE_DEAL | {"round": 1}, BARE_DEAL | change])
    with pytest.raises(ol.InputError, match=f"bad.jsonl, line 2: .*{why}"):
        ol.review("bad.jsonl")


@pytest.mark.parametrize("arguments", [["review"], ["play", "--record"]])
@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda data: data[:-40], "line 3: The deal is cut short"),
        (lambda data: data.replace(b'"tricks": [', b'"tricks": [1', 1), "line 1: The moves give"),
        (lambda data: json.dumps(FIRST_DEAL, indent=2).encode(), "line 1: .* pretty-printed"),
        (lambda data: json.dumps([FIRST_DEAL], indent=1).encode(), "line 1: .* pretty-printed"),
        (lambda data: data.replace(b', "players', b',\r\n "players'), "line 1: .* pretty-printed"),
        (lambda data: data.decode().encode("utf-16"), "not UTF-8"),
        (lambda data: data + b"x" * 1_000_001, "line 4: It is longer than the limit"),
    ],
)
def test_a_spoilt_record_is_refused_and_left_untouched(command, saved, arguments, spoil, why):
    saved.write_bytes(spoilt := spoil(saved.read_bytes()))
    status, output, errors = command(*arguments, saved)
    assert (status, output) == (2, "")
    assert re.search(why, errors)
    assert saved.read_bytes() == spoilt


def test_a_saved_game_with_a_round_missing_is_refused(saved):
    write_deals(saved, deals_in(saved)[::2])
    with pytest.raises(ol.InputError, match="line 2: Round 2 should come next"):
        ol.play(record=saved)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["AS", "H", "", "x"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)
FIRST_DEAL = deals_in(SAMPLE)[0]


@settings(
    max_examples=300,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(st.sampled_from(list(FIRST_DEAL)), st.sampled_from([None, *FIRST_DEAL["game_rules"]]), JSON)
def test_any_value_in_any_field_is_replayed_or_refused(field, option, value):
    change = {field: value} if option is None else {"rules": {option: value}}
    try:
        entry = read_deal(json.loads(json.dumps(FIRST_DEAL | change)))
    except ValueError as error:
        assert type(error).__name__ in ("InputError", "ValidationError")
    else:
        assert entry.round.is_over
