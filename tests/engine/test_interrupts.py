"""Ctrl-C on a command, and Stop in a notebook, keep the games and then end the job."""

import json
from contextlib import nullcontext

import pytest
from jupyter_client.manager import start_new_kernel
from typer.testing import CliRunner

from ohio_lab.cli.app import app
from ohio_lab.engine import workers


def impatient(done):
    if done > 3:
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "command",
    [
        "simulate --bots counter --games 99999",
        "compare counter novice --field counter --games 99999 --save FILE",
        "tournament counter novice --games 99999 --save FILE",
        "study trumps --bot counter --set players=5 --save FILE",
        "hands --cards 3 --bots counter --save FILE",
    ],
)
def test_a_command_shows_and_saves_what_it_has(command, monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "progress_bar", lambda *_: nullcontext(impatient))
    words = [str(tmp_path / "a.csv") if word == "FILE" else word for word in command.split()]
    result = CliRunner().invoke(app, [*words, "--json"])
    assert result.exit_code == 130 and json.loads(result.stdout)["partial"]
    assert (tmp_path / "a.csv").exists() == ("FILE" in command)


STOPPED_CELL = """
import signal
from ohio_lab.engine.workers import play_chunks

def keep(games):
    if games.start:
        signal.raise_signal(signal.SIGINT)

reached = play_chunks(lambda games, stop: games, range(1_000), 1, keep)
reached
"""


def test_stop_shows_the_result_and_drops_the_queued_cells():
    manager, client = start_new_kernel()
    try:
        client.execute(STOPPED_CELL)
        client.execute("reached = 0")
        replies = iter(lambda: client.get_shell_msg(timeout=120), None)
        ends = (r["content"]["status"] for r in replies if r["msg_type"] == "execute_reply")
        assert [next(ends), next(ends)] == ["error", "aborted"]
        while (message := client.get_iopub_msg(timeout=10))["msg_type"] != "execute_result":
            assert message["msg_type"] != "error"
        shown = message["content"]["data"]["text/plain"]
        again = f"assert 1 < reached == {shown} < 1_000; play_chunks(slice, range(2), 1, id)"
        assert client.execute_interactive(again, timeout=60)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
