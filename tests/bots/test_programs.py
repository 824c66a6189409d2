"""Other programs as bots."""

import json
import shlex
import sys

import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.bots.naming import find_bot, find_bots
from ohio_lab.engine.interrupts import keeping_games
from ohio_lab.engine.protocol import answer
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.live.players import read_players

PROGRAM = """
import json, sys, time
answers, deed = int(sys.argv[1]), sys.argv[2]
with open(sys.argv[0] + ".log", "a", buffering=1) as log:
    for number, line in enumerate(sys.stdin):
        log.write(line)
        if number >= answers:
            exec(deed)
        print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
"""


@pytest.fixture
def program(tmp_path):
    (path := tmp_path / "my, bot.py").write_text(PROGRAM)

    def named(answers=10**6, deed="pass", options=""):
        return f"exec{options}:" + shlex.join([sys.executable, "-S", str(path), str(answers), deed])

    named.log = tmp_path / "my, bot.py.log"
    return named


@pytest.mark.parametrize("rules", ["ohio", "peskac"])
def test_a_program_plays_and_is_asked_what_our_own_engine_can_answer(program, rules):
    def rows(bots):
        return ol.simulate(rules, bots, games=1, seed=1).rows().drop(columns="bot")

    standings = []

    def twin(view):
        standings.append((view.round, sorted(view.total_of(seat) for seat in range(4))))
        return min(map(int, view.legal))

    ours = ol.simulate(rules, [twin, *["counter"] * 3], games=1, seed=1).rows().drop(columns="bot")
    assert_frame_equal(rows(f"{program()}, counter, counter, counter"), ours)
    lines, engine = program.log.read_bytes().splitlines(), SeatedBot(find_bot("counter"))
    for line, (round, totals) in list(zip(lines, standings, strict=True))[::7]:
        asked = json.loads(line)
        assert (asked["round"], sorted(asked["scores"])) == (round, totals)
        assert answer(line, ol.rules(rules), engine, 0)["move"] in asked["legal"]


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("sys.exit(3)", "ended, with status 3"),
        ("time.sleep(99)", "no answer in 0.5 seconds"),
        ("print('hello')", "answered 'hello'"),
        ("print('{\"move\": 9}')", "with one of 0, 1"),
        ("print('{\"move\": true}')", "true"),
        ('print(\'{"error": "lost"}\')', "lost"),
        ("print('[' * 10**6)", r"answered '\[\[\["),
    ],
)
def test_a_failure_names_the_program_and_keeps_its_games(program, deed, cause, tmp_path):
    options = "(timeout=0.5)" if "sleep" in deed else ""
    bots = [program(6, deed, options), *["counter"] * 3]
    with pytest.raises(ol.BotError, match=cause) as fault:
        ol.simulate(bots=bots, cards=1, games=9, seed=1, out=tmp_path / "run")
    assert all(part in str(fault.value) for part in ("my, bot.py", "game 3", '"hand": ['))
    assert ol.load(tmp_path / "run").games == 3


def test_a_command_shows_the_games_that_were_compared(program, capsys):
    with keeping_games():
        result = ol.compare(program(24, "sys.exit()"), "novice", field="counter", cards=1, games=9)
    assert (result.games, result.partial) == (3, True)
    assert "It ended" in capsys.readouterr().err


def test_a_command_is_read_whole_and_not_started_until_it_is_asked(program):
    names = [bot.name for bot in find_bots(f"novice; {program()},counter")]
    assert names == ["novice", program(), "counter"]
    assert read_players(f"Ana, {program()}", ol.rules())[1].bot.name == program()
    assert not program.log.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exec:", "Give the command"),
        ("exec:no-such-program-here x", "no program 'no-such-program-here'"),
        ("exec:python 'x", "no closing quotation"),
        (f"exec(timeout=0):{sys.executable}", "above 0"),
    ],
)
def test_a_command_that_cannot_run_is_refused(text, cause):
    with pytest.raises(ol.InputError, match=cause):
        find_bots(text)


def test_no_stored_file_starts_a_program(program, tmp_path):
    command, run, saved = program(), tmp_path / "run", tmp_path / "saved.jsonl"
    options = {"cards": 1, "games": 2, "seed": 1}
    ol.simulate(bots=command, out=run, record=tmp_path / "deals.jsonl", **options)
    ol.play(ol.rules(schedule=[1, 1]), ["Ana", command, "novice", "novice"], record=saved).move(0)
    lines = [json.loads(line) for line in saved.read_text().splitlines()]
    forged = {"bots": [None, command, "novice", "novice"]}
    saved.write_text("".join(json.dumps(line | forged) + "\n" for line in lines))
    (rules := tmp_path / "rules.toml").write_text(f"extends = {json.dumps(command)}\n")
    program.log.unlink()

    assert ol.load(run).report().exists()
    for refused in (
        ol.load(run).decisions,
        lambda: ol.simulate(out=run, resume=True, bots="novice", **options),
        lambda: ol.play(record=saved),
        lambda: ol.rules(rules),
    ):
        with pytest.raises(ol.InputError):
            refused()
    assert not program.log.exists()
