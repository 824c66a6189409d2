"""`ohio-lab play`, fed by a pipe and by a person."""

import io
import re
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import pytest
from live_helpers import (
    COMMAND,
    HANDS,
    ODD_NAMES,
    PLAYERS,
    assert_sound_ohio,
    cards_named_in,
    deals_in,
    play_out,
)

import ohio_lab as ol
from ohio_lab.ui.terminal import dialogue

GAME = ["play", "--players", "Ana,expert,expert,expert", "--seed", "11", "--record", "game.jsonl"]
SLIPS = ["", "99", "banana", "1X", "  ", "AS KS", "-1", "Q", "\x1b[A"]
CLEAR, LEAVE_SCREEN = "\x1b[2J", "\x1b[?1049l"


@pytest.fixture
def moves():
    """Those of a whole game, which is left in straight.jsonl."""
    game = ol.play("ohio", "Ana", seed=11)
    made = play_out(game)
    game.save("straight.jsonl")
    return made


def assert_whole_game(**more):
    deals = deals_in("game.jsonl")
    assert [deal["round"] for deal in deals] == list(range(1, 17))
    for deal in deals:
        assert_sound_ohio(deal)
    assert deals == [deal | more for deal in deals_in("straight.jsonl")]


def test_sixteen_rounds_with_slips_end_in_a_sound_record(command, moves, quick_coach):
    forms = cycle([str, str.lower, lambda move: f" {move.replace('T', '10')} "])
    lines = [f"{slip}\r\n{form(str(m))}\r\n" for m, slip, form in zip(moves, cycle(SLIPS), forms)]
    status, output, _ = command(*GAME, typed="\ufeff" + "".join(lines))
    assert status == 0
    assert_whole_game()
    assert output.count("\nAna bid ") == 2 * 16  # the move, and the coach's verdict
    assert "expert, same cards" in output
    assert "Game over." in output
    assert "\x1b" not in output


def test_a_game_killed_half_way_resumes(command, moves):
    with subprocess.Popen(
        [*COMMAND, *GAME, "--no-coach"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write("".join(f"{move}\n" for move in moves[:70]).encode())
        process.stdin.flush()
        told = (line for line in process.stdout if line.startswith((b"Ana bid", b"Ana played")))
        assert len([line for _, line in zip(range(70), told, strict=False)]) == 70
        process.kill()
    assert deals_in("game.jsonl")[-1]["unfinished"]
    rest = "\n".join(map(str, moves[70:]))
    status, output, _ = command(*GAME, "--no-coach", typed=rest)
    assert (status, output.split()[0]) == (0, "Resumed:")
    assert_whole_game(coach=False)


def test_ctrl_c_ends_a_game_while_a_compiled_bot_loops():
    Path("mine.py").write_text(
        "import ohio_lab as ol\n@ol.bot\ndef stuck(view):\n"
        "    while view.random_below(2) < 2:\n        pass\n    return 0\n"
    )
    flags = ["play", "--players", "Ana,mine.py:stuck,novice,novice", "--cards", "1"]
    with subprocess.Popen(
        [*COMMAND, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as game:
        try:
            game.stdin.write(b"0\n")
            game.stdin.flush()
            assert any(line.startswith(b"Ana bid 0") for line in game.stdout)
            with pytest.raises(subprocess.TimeoutExpired):
                game.wait(0.5)
            game.send_signal(signal.SIGINT)
            assert game.wait(30) == 130
        finally:
            game.kill()


def test_slips_and_commands_are_answered(command, quick_coach):
    ol.play("ohio", "Ana,Ben,Cy,Di", hand=HANDS, trump="9S", record="game.jsonl")
    typed = b"undo\n1\nUNDO\nhint\n2\n0\n0\n0\nkh\n2s\n\xff\n" + b"7" * 9000
    typed += b"\nhelp\nscore\nrules\nsave copy.jsonl\n3h\nquit\n6h\n"
    status, output, _ = command("play", "--record", "game.jsonl", typed=typed)
    assert status == 0
    for answer in ("nothing to undo", "Ranked by your", "you must follow hearts", "Hook: off"):
        assert answer in output
    assert output.count("over the limit") == 1
    assert output.endswith("To resume: ohio-lab play --record copy.jsonl\n")
    (deal,) = deals_in("copy.jsonl")
    assert (deal["bids"], deal["moves"]) == ([2, 0, 0, 0], ["KH", "3H"])


def test_the_end_of_input_leaves_cleanly_and_shows_no_hidden_card(command, quick_coach):
    ol.play("ohio", PLAYERS, hand=HANDS, trump="9S", record="game.jsonl")
    status, output, errors = command("play", "--record", "game.jsonl", typed="1\nhint\nAS\n")
    assert (status, errors) == (0, "")
    assert cards_named_in(output) == {"AS", "4S", "KH", "9S", "2S", "5S", "8S"}
    assert "is not saved" in command("play")[1]


def test_suits_become_letters_where_the_output_has_no_symbols(command, monkeypatch):
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), "ascii"))
    command("play", "--hand", "AS 10H")
    assert b"Hand:  AS 10H" in output.buffer.getvalue()


def test_a_failing_bot_does_not_show_its_hand(command):
    Path("mine.py").write_text("def broken(view):\n    return 0 if view.bidding else 99\n")
    arguments = ["--players", "Ana,mine.py:broken", "--hand", "AS KS", "--trump", "none"]
    status, output, errors = command("play", *arguments, typed="2\nAS\n")
    assert (status, errors) == (2, "Error: The bot broken made an illegal move.\n")
    assert cards_named_in(output) == {"AS", "KS"}


def test_an_opponent_that_fails_in_the_coachs_deals_does_not_end_the_game(command, quick_coach):
    Path("mine.py").write_text("def broken(view):\n    return 99\n")
    flags = ["--hand", "AS", "--trump", "2S", "--opponents", "mine.py:broken"]
    status, output, _ = command("play", *flags, typed="hint\n1\nAS\n")
    assert (status, output.count("Give the coach other opponents"), "Game over" in output) == (
        0,
        2,
        True,
    )


def test_ten_players_fit_in_eighty_columns(command, quick_coach):
    names = ["Ana", *(f"counter(optimism=0.{n})" for n in range(9))]
    rules = ol.rules(players=10, schedule=[1, 5], one_card="forehead")
    moves = play_out(ol.play(rules, names, seed=1, record="straight.jsonl"))
    ol.play(rules, names, seed=1, record="game.jsonl")
    played = command("play", "--record", "game.jsonl", typed="".join(f"?\n{m}\n" for m in moves))[1]
    reviewed = command("review", "game.jsonl", "--samples", 40)[1]
    frames = re.findall("╭.*?╯", played, re.DOTALL)
    assert len(frames) == len(moves)
    for frame in frames:  # two borders, the trump, the headings and an unbroken row for each
        assert [len(line) for line in frame.splitlines()] == [80] * 14
        assert all(f"{n})" in frame for n in range(9))
    rows = re.findall(r"counter\S*\d\) +\d(?:[ ★›]+\w+[♣♦♥♠]){5} +\d +\d+ +\d+% *\n", reviewed)
    assert len(rows) == 9


def test_names_appear_as_typed(command):
    typed = "0\n0\n0\n0\nAS\n2S\n3S\n4S\n"
    ol.play("ohio", ODD_NAMES, hand=dict(enumerate(["AS", "2S", "3S", "4S"])), record="game.jsonl")
    played = command("play", "--record", "game.jsonl", typed=typed)[1]
    for output in (played, command("review", "game.jsonl")[1]):
        assert any(all(name in line for name in ODD_NAMES) for line in output.splitlines())
        assert all(f"{name} bid 0, took" in output for name in ODD_NAMES)


@pytest.mark.parametrize(
    "arguments",
    [["--players", "Ana,exprt"], ["--rules", "ohoi"], ["--pace", "nan"], ["--hand", "Z"]],
)
def test_bad_flags_exit_with_status_2(command, arguments):
    status, output, errors = command("play", *arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)


def test_two_people_at_a_real_terminal(monkeypatch):
    if not hasattr(pexpect := pytest.importorskip("pexpect"), "spawn"):
        pytest.skip("This system has no pseudo-terminals.")
    monkeypatch.setenv("TERM", "xterm-256color")
    flags = ["play", "--players", "Ana,Ben,novice,novice", "--hand", "AS 4S KH", "--trump", "9S"]
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *flags, "--pace", "0"], encoding="utf-8")

    def screen_at(prompt):
        child.expect_exact(prompt, timeout=180)
        return child.before.rpartition(CLEAR)[2]

    try:
        assert cards_named_in(screen_at("Pass the screen to Ana")) == {"9S"}
        child.sendline()
        mine = screen_at("Ana to bid")
        assert cards_named_in(mine) == {"9S", "AS", "4S", "KH"}
        assert "\x1b[1;38;5;160;48;5;231mK♥" in mine  # red on white
        child.send("1\n\n")  # one Enter too many
        assert cards_named_in(screen_at("Pass the screen to Ben")) == {"9S"}
        assert child.expect_exact(["Ben to bid", pexpect.TIMEOUT], timeout=0.5) == 1
        child.sendintr()
        child.expect(pexpect.EOF)
    finally:
        child.close(force=True)
    assert child.exitstatus == 130
    farewell = child.before.rpartition(LEAVE_SCREEN)[2]
    assert "Traceback" not in farewell
    path = farewell.partition("--record ")[2].splitlines()[0].strip("'")
    assert ol.play(record=path).turn == "Ben"
    Path(path).unlink()


def test_windows_classic_console_is_cleared_and_early_keys_are_dropped(monkeypatch):
    keys, commands = ["\r", "\r"], []
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(kbhit=keys.__len__, getwch=keys.pop))
    monkeypatch.setattr(dialogue, "sys", SimpleNamespace(platform="win32", stdin=None))
    monkeypatch.setattr(dialogue, "os", SimpleNamespace(system=commands.append))
    terminal = dialogue.Dialogue()
    terminal.console.legacy_windows = True
    terminal._clear()
    dialogue.drop_type_ahead()
    assert (keys, commands) == ([], ["cls"])
