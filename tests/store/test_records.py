"""The codec against what a release has stored, and the standings that a record's rounds get."""

import json
from itertools import accumulate
from types import SimpleNamespace

import numpy as np
import pytest

from ohio_lab.core.game import game_of
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.store.records import read_game, read_saved_game, record_lines, saved_line
from support import ROOT, SAMPLES, recorded

SAVED = sorted((ROOT / "tests" / "live" / "samples").glob("saved-*.jsonl"))


def written(path, deals):
    path.write_text("".join(json.dumps(deal) + "\n" for deal in deals))
    return path


def standings(round):
    """Return the rounds left and the totals by seat, as a bot finds them on the table."""
    match, seats = round.table["match"], round.deal.seats
    return match["rounds_left"], [match["totals"][round.deal.position_of(s)] / 100 for s in seats]


@pytest.fixture(scope="module")
def deals():
    return recorded(find_rules(schedule=[1, 2, 3]), "novice", games=2)


@pytest.mark.parametrize(
    ("path", "rules"),
    [(SAVED[0], find_rules(schedule=[1, 2, 3], hook=3)), (SAVED[1], find_rules("peskac"))],
    ids=["ohio", "peskac"],
)
def test_a_saved_game_is_written_back_byte_for_byte(path, rules):
    game, stored_rules = read_saved_game(path)
    assert stored_rules == rules
    lines = [saved_line(round, game.names, game.bots, rules) for round in game.rounds]
    first, stored = json.loads(lines[0]), path.read_text().splitlines(keepends=True)
    named = json.loads(stored[0])["game_rules"]  # house rules that came later are written too
    first["game_rules"] = {key: first["game_rules"][key] for key in named}
    assert [json.dumps(first) + "\n", *lines[1:]] == stored


@pytest.mark.parametrize("name", ["ohio", "peskac"])
def test_a_simulated_deal_is_written_as_it_was_stored_with_the_games_length_added(name):
    path = SAMPLES / f"deals-{name}-format-1.jsonl"
    game, _ = read_game(path, None)
    round = game.rounds[0]
    results = np.zeros((1, 1, len(game.names)), game_of(round.deal.rules).results.dtype)
    results["score"] = [round.score_of(seat) for seat in round.deal.seats]
    chunk = SimpleNamespace(first_game=0, results=results, logs=round.position.deals[None])
    (line,) = record_lines(round.deal.rules, game.names, round.deal.seed, chunk)
    assert line == path.read_text().splitlines()[0][:-1] + ', "rounds": 1}\n'


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("field", ["rounds", "none"])
def test_the_rounds_of_a_whole_game_have_its_standings(tmp_path, deals, number, field):
    kept = [{key: value for key, value in deal.items() if key != field} for deal in deals]
    game, has_others = read_game(written(tmp_path / "run.jsonl", kept), number)
    scores = [np.array(deal["scores"]) for deal in deals if deal["game"] == number]
    totals = [total.tolist() for total in accumulate(scores[:2], initial=np.zeros(4))]
    assert list(map(standings, game.rounds)) == list(zip([2, 1, 0], totals, strict=True))
    assert has_others


@pytest.mark.parametrize(
    ("lines", "field"), [([0, 1], "none"), ([0, 2], "none"), ([1], "none"), ([0, 1, 2], "rounds")]
)
def test_a_round_is_a_lone_one_unless_its_game_is_known_to_be_whole(tmp_path, deals, lines, field):
    kept = [{key: value for key, value in deals[n].items() if key != field} for n in lines]
    game, _ = read_game(written(tmp_path / "part.jsonl", kept), None)
    assert list(map(standings, game.rounds)) == [(0, [0, 0, 0, 0])] * len(lines)


def test_an_unfinished_saved_game_has_its_standings():
    game, _ = read_game(SAVED[0], None)
    assert standings(game.rounds[0]) == (2, [0, 0, 0, 0])
    assert standings(game.rounds[2]) == (0, [20, 21, 10, 21])


def test_the_usual_nil_bonus_beside_a_scoring_function_reads_back(tmp_path):
    rules = find_rules(schedule=[2], trump="none", scoring=lambda b, t, r: t, nil_bonus=50)
    deals = recorded(rules, "novice", games=3)
    assert any(50 in deal["scores"] for deal in deals)
    game, _ = read_game(written(tmp_path / "run.jsonl", deals), None)
    assert game.rounds[0].totals == [100 * score for score in deals[0]["scores"]]
