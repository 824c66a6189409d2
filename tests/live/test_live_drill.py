"""Drills, and progress over a folder of games and drills."""

import os
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from live_helpers import (
    DRILL_SAMPLE,
    PLAYERS,
    SAMPLE,
    cards_named_in,
    deals_in,
    play_out,
    write_deals,
)
from live_widgets import View

import ohio_lab as ol
from ohio_lab.cards.notation import code
from ohio_lab.live.history import PlayerHistory

FITS = {
    "nils": lambda drill, view: view.cards > 3 and (drill.bidding or view.bid == 0),
    "small-hands": lambda drill, view: view.cards <= 3,
    "hook": lambda drill, view: drill.bidding and len(drill.legal) == view.cards,
    "bids": lambda drill, view: drill.bidding,
    "cards": lambda drill, view: drill.kind == "ohio" and not drill.bidding,
    "minuses": lambda drill, view: drill.kind == "minuses",
    "sevens": lambda drill, view: drill.kind == "sevens",
    "gifts": lambda drill, view: drill.giving,
}


def advice_in(drill):
    question = drill._quiz.question
    return question.coach.advice(question.round)


def worst_move(drill):
    return advice_in(drill).table.sort_values("loss").move.iloc[-1]


def saved_game(path, hand, bid, name="Ana", day=1):
    """Save a one-card game, in which the ace of trumps should bid 1 and a low heart 0."""
    game = ol.play("ohio", [name, *PLAYERS[1:]], hand=hand, trump="9S", seed=1, record=path)
    game.move(bid)
    play_out(game)
    started = datetime.fromtimestamp(86_400 * day + 43_200, UTC).isoformat()
    write_deals(path, [deals_in(path)[0] | {"started": started}])


@pytest.mark.parametrize("topic", FITS)
def test_a_question_fits_its_topic_and_its_answer_matters(topic):
    drill = ol.drill(topic, questions=1, seed=1, samples=40)
    assert FITS[topic](drill, drill._round.view)
    graded = drill.move(worst_move(drill))
    assert graded.why[1:]
    assert "\n".join(graded.decisions[0].why) in repr(graded)
    assert drill.over
    assert drill.decisions.loss[0] > 0
    assert "Assumes that each opponent plays as expert" in repr(graded)
    with pytest.raises(ol.InputError, match="drill is over"):
        drill.move(0)


def test_the_terminal_asks_grades_and_saves_what_code_does(command):
    drill, moves = ol.drill("small-hands", questions=2, seed=2, samples=40, folder="code"), []
    with pytest.raises(ol.InputError):
        drill.move(9)
    while not drill.over:
        moves.append(advice_in(drill).best)
        assert repr(drill.move(moves[-1])).startswith("Best")
    flags = ["--questions", 2, "--seed", 2, "--samples", 40, "--folder", "typed"]
    typed = "".join(f"\nbanana\n{move}\n" for move in moves)
    status, output, _ = command("drill", "Small hands", *flags, typed=typed)
    assert (status, output.count("\nBest: "), output.count("> banana\n")) == (0, 2, 2)
    assert output.endswith("typed\n")
    (by_code,), (by_hand,) = Path("code").iterdir(), Path("typed").iterdir()
    assert deals_in(by_code) == deals_in(by_hand)
    assert command("drill", "small-hands", *flags, typed="quit\n")[0] == 0
    assert list(Path("typed").iterdir()) == [by_hand]


def test_the_table_shows_no_hidden_card_and_waits_at_each_grade():
    drill = ol.drill("small-hands", questions=2, seed=2, samples=40)
    table = View(drill)
    round = drill._round
    hidden = sum(round.hand_of(seat) for seat in range(4) if seat != round.turn)
    for action in ("go", "move"):
        assert (table.phase, table.error) == ("move", "")
        table.send(action, table.offered[0])
        assert not table.cards_sent & cards_named_in(ol.show_cards(hidden))
    assert (table.phase, table.offered, drill.legal) == ("round-over", [], [])
    table.send("go")
    assert "Question 2 of 2" in table.html


def test_your_own_mistakes_come_back_newest_first_and_once_each():
    saved_game("mine/a.jsonl", "AS", 0, day=1)
    saved_game("mine/b.jsonl", "2H", 0, day=2)
    saved_game("mine/c.jsonl", "3H", 1, day=3)
    saved_game("mine/d.jsonl", "3H", 1, day=4)
    saved_game("mine/e.jsonl", "KS", 0, "Ben", day=5)
    drill, hands = ol.drill("mistakes", folder="mine", player="ana", samples=40), []
    while not drill.over:
        hands += drill.hand
        drill.move(1)
    assert hands == ["3H", "AS"]
    assert list(drill.decisions.flagged) == [True, False]
    assert list(drill.progress(40).table.kind) == ["game"] * 4 + ["drill"]


def test_progress_gives_the_loss_in_each_file_and_the_costliest_kind(command):
    saved_game("mine/later.jsonl", "AS", 1, day=40)
    saved_game("mine/sooner.jsonl", "AS", 0, day=1)
    Path("mine/list.jsonl").write_text("Shopping\n")
    flags = ["--samples", 40, "--goal", "points", "--save", "chart.png", "--save", "table.csv"]
    status, output, _ = command("progress", "mine", *flags)
    assert status == 0
    assert re.search(
        r"1970-01-0. +game +1 +11.00 +small-hands.*\n1970-02-1. +game +1 +0.00", output
    )
    assert "You lose most on small hands: 100%" in output
    assert re.search("Left out: .*list.jsonl, line 1", output)
    assert Path("chart.png").stat().st_size > 5_000
    assert "no folder" in command("progress")[2]


def test_files_keep_their_order_when_copied_and_older_ones_go_by_their_names():
    for name in ("b", "a"):
        game = ol.play("ohio", PLAYERS, hand="AS", trump="9S", seed=1, record=f"mine/{name}.jsonl")
        play_out(game)
    older = ["undated", "2020-01-02-080000-7", "copy 2020-01-02-9", "copy 2020-01-02-10"]
    for name in older:
        write_deals(f"mine/{name}.jsonl", deals_in("mine/a.jsonl"))
    for seconds, name in enumerate(["undated", "a", "b", *older[:0:-1]]):
        os.utime(f"mine/{name}.jsonl", (10**9 + seconds,) * 2)
    table = PlayerHistory("mine", None, "points", None, 40).progress().table
    assert list(table.file) == [f"{name}.jsonl" for name in [*older, "b", "a"]]


def test_a_drill_with_no_folder_keeps_its_answers():
    drill = ol.drill("small-hands", questions=1, seed=2, samples=40)
    drill.move(drill.legal[0])
    assert list(drill.progress(40).table.kind) == ["drill"]


def test_a_question_late_in_a_round_shows_every_card_played():
    drill = ol.drill("minuses", questions=1, seed=1, samples=40)
    played = {code(move.value) for move in drill._round.moves}
    assert len(played) > 8
    assert played <= View(drill).cards_sent & cards_named_in(repr(drill))


def test_grades_are_kept_until_the_game_the_options_or_the_coach_change(monkeypatch):
    def loss(goal="points"):
        return PlayerHistory("mine", None, goal, None, 40).progress().table.mean_loss[0]

    saved_game("mine/game.jsonl", "AS", 0)
    assert loss() == 11
    with monkeypatch.context() as patch:
        patch.setattr("ohio_lab.live.coach.advice_at", None)
        patch.setattr("ohio_lab.__version__", "9.9")
        assert loss() == 11
        with pytest.raises(TypeError):
            loss("win")
        patch.setattr("ohio_lab.live.history._graders_digest", lambda game: b"another coach")
        with pytest.raises(TypeError):
            loss()
    next(Path("mine").glob(".*")).write_text("[")
    assert loss() == 11
    Path("mine/game.jsonl").unlink()
    saved_game("mine/game.jsonl", "AS", 1)
    assert loss() == 0


def test_the_stored_drill_is_graded_and_is_not_taken_for_a_game(command):
    Path("mine").mkdir()
    stored = shutil.copy(DRILL_SAMPLE, "mine")
    shutil.copy(SAMPLE, "mine")
    output = command("progress", "mine", "--samples", 40)[1]
    assert re.search(r"drill +3 .*drill-format-1", output)
    assert "a drill's answer" in command("review", stored)[2]
    assert "not the start of a saved game" in command("play", "--record", stored)[2]
    assert Path(stored).read_bytes() == DRILL_SAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("topic", "options", "why"),
    [
        ("nil", {}, "Did you mean 'nils'"),
        ("nils", {"rules": "peskac"}, "topics of peskac are minuses, sevens, gifts"),
        ("hook", {"rules": ol.rules(schedule=[1])}, "no decision about hook clearly mattered"),
        (None, {"questions": 0}, "from 1 to 500"),
        (None, {"folder": SAMPLE}, "is a file"),
        ("mistakes", {"folder": "."}, "holds no clear mistakes"),
        ("mistakes", {"rules": "ohio"}, "Leave out rules"),
    ],
)
def test_a_bad_request_names_its_cause(topic, options, why, monkeypatch):
    monkeypatch.setattr("ohio_lab.live.quiz.MOST_DEALS", 10)
    with pytest.raises(ol.InputError, match=why):
        ol.drill(topic, **options)
