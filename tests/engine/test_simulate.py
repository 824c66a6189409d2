"""Runs in memory: seeds, threads, chunks and interruptions."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.base import progress
from ohio_lab.engine import workers as chunks
from ohio_lab.engine.interrupts import keeping_games

BOTS = ["counter", "counter", "novice", "random"]
EVERY_KEY = ["seat", "cards", "bid", "position", "total_bid"]


@pytest.mark.parametrize("threads", [1, 3, 8])
def test_threads_change_nothing(mixed_run, threads):
    run = ol.simulate("ohio", BOTS, games=3_000, seed=1, threads=threads)
    assert_frame_equal(run.scoreboard(), mixed_run.scoreboard(), check_exact=True)
    assert_frame_equal(run.bid_success(EVERY_KEY), mixed_run.bid_success(EVERY_KEY))


def test_an_unseeded_run_reports_its_seed():
    run, other = (ol.simulate(bots="random", games=20) for _ in range(2))
    assert run.seed != other.seed and f"seed {run.seed}" in str(run)
    assert_frame_equal(run.rows(), ol.simulate(bots="random", games=20, seed=run.seed).rows())


def test_a_folder_holds_the_whole_run(tmp_path):
    rules = ol.rules(name="<b>$x$</b>", scoring=lambda bid, tricks, round: (bid == tricks) * round)
    run = ol.simulate(rules, BOTS, games=300, seed=2, out=tmp_path, record=tmp_path / "deals.jsonl")
    again, rows = ol.load(tmp_path), pd.read_parquet(tmp_path / "deals")
    assert (again.bots, again.seed, again.version, again.partial) == (BOTS, 2, run.version, False)
    assert_frame_equal(again.bid_success(EVERY_KEY), run.bid_success(EVERY_KEY))
    assert_frame_equal(again.rows(), ol.simulate(rules, BOTS, games=300, seed=2).rows())
    assert len(rows) == 300 * 16 * 4 and (rows.cards**2).max() == 169

    deals = [json.loads(line) for line in (tmp_path / "deals.jsonl").read_text().splitlines()]
    assert [score for deal in deals for score in deal["scores"]] == rows.score.tolist()

    page = (tmp_path / "report.html").read_text()
    assert page.count("<img") == len(list(tmp_path.glob("charts/*.png"))) == 6
    assert "&lt;b&gt;$x$" in page and "<b>$x$" not in page and "http" not in page.split("<body>")[0]


def test_work_with_a_high_fixed_cost_gets_large_chunks(monkeypatch):
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)

    def work(games, stop):
        clock.now += 0.2 + 0.001 * len(games)
        return games

    monkeypatch.setattr(chunks, "time", clock)
    with chunks.in_chunks(work, range(10_000), 1) as outcomes:
        parts = list(outcomes)
    assert [game for part in parts for game in part] == list(range(10_000))
    assert len(parts) < 20


def test_an_interrupted_job_keeps_its_games_and_plays_no_more(monkeypatch, mixed_run):
    @contextmanager
    def impatient(*_):
        def report(deals):
            if deals > 100:
                raise KeyboardInterrupt

        yield report

    monkeypatch.setattr(chunks, "progress_bar", impatient)
    with keeping_games():
        run = ol.simulate("ohio", BOTS, games=3_000, seed=1)
        with pytest.raises(KeyboardInterrupt):
            ol.simulate("ohio", BOTS, games=1)
    assert run.partial
    assert_frame_equal(run.rows(), mixed_run.rows(run.games))


def test_ctrl_c_waits_for_a_chunk_to_be_kept_and_returns_only_to_a_job_that_keeps_games():
    def keep(games):
        if games.start:
            signal.raise_signal(signal.SIGINT)
        kept.extend(games)

    usual, kept = signal.signal(signal.SIGINT, signal.default_int_handler), []
    try:
        with pytest.raises(KeyboardInterrupt):
            chunks.play_chunks(lambda games, stop: games, range(1_000), 2, keep)
        kept.clear()
        with keeping_games():
            reached = chunks.play_chunks(lambda games, stop: games, range(1_000), 2, keep)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert 1 < reached < 1_000 and kept == list(range(reached))


LOOPING = """
import signal, ohio_lab as ol
signal.signal(signal.SIGINT, signal.default_int_handler)

def looping(view):
    print("looping", flush=True)
    while True:
        pass

ol.simulate(bots=looping, games=1)
"""


def test_ctrl_c_ends_a_script_while_a_plain_bot_loops():
    with subprocess.Popen([sys.executable, "-c", LOOPING], stdout=subprocess.PIPE) as script:
        try:
            assert script.stdout.readline() == b"looping\n"
            script.send_signal(signal.SIGINT)
            assert script.wait(20) == -signal.SIGINT
        finally:
            script.kill()


def test_the_compiling_notice_is_printed_once(monkeypatch, capsys):
    monkeypatch.setattr(progress, "COMPILER_SECONDS", 0)
    for _ in range(2):
        progress.wait_for_compiler(progress.in_background(lambda: time.sleep(0.1)), "Only once.")
    assert capsys.readouterr().err == "Only once.\n"


@pytest.mark.parametrize(
    ("bots", "threads", "is_first", "helpers"),
    [(None, 2, True, 1), (None, 1, True, 0), (None, 2, False, 0), ("counter", 2, True, 0)],
)
def test_only_a_first_run_with_a_network_shares_its_compiling(
    monkeypatch, bots, threads, is_first, helpers
):
    scripts = []
    monkeypatch.setattr("ohio_lab.engine.simulation.in_another_process", scripts.append)
    monkeypatch.setattr("ohio_lab.engine.simulation.was_ever_compiled", lambda _: not is_first)
    ol.simulate(bots=bots, games=1, threads=threads)
    assert len(scripts) == helpers
    for script in scripts[:helpers]:
        exec(script, {})
