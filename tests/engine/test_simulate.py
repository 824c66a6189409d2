"""Runs: seeds, folders, and picking up after an interruption."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.engine import simulation
from ohio_lab.engine import workers as chunks
from ohio_lab.store import folder as stored

BOTS = ["counter", "counter", "novice", "random"]
EVERY_KEY = ["seat", "cards", "bid", "position", "total_bid"]


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr(ol.Run, "report", lambda run: None)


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
    assert page.count("data:image/png") == len(list(tmp_path.glob("charts/*.png"))) == 6
    assert "&lt;b&gt;$x$" in page and "<b>$x$" not in page and "http" not in page.split("<body>")[0]


def test_a_run_can_do_without_rows(tmp_path, no_report):
    ol.simulate(bots="random", games=5, out=tmp_path, rows=False)
    assert not (tmp_path / "deals").exists() and ol.load(tmp_path).games == 5
    with pytest.raises(ol.InputError, match="without its rows"):
        ol.load(tmp_path).rows()


def test_nothing_is_overwritten_by_accident(tmp_path, no_report):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.stat().st_size}

    (tmp_path / "notes.txt").write_text("mine")
    ol.simulate(bots="random", games=5, seed=1, out=tmp_path)
    before = contents()
    for options, cause in [
        ({"out": tmp_path}, "already holds a run"),
        ({"record": tmp_path / "notes.txt"}, "already exists"),
        ({"out": tmp_path, "resume": True, "seed": 2}, "different seed"),
        ({"out": tmp_path / "notes.txt" / "run"}, "a file is in the way"),
    ]:
        with pytest.raises(ol.InputError, match=cause):
            ol.simulate(bots="random", games=5, **options)
    assert contents() == before
    ol.simulate(bots="random", games=3, out=tmp_path, overwrite=True)
    assert len(pd.read_parquet(tmp_path / "deals")) == 3 * 64
    assert (tmp_path / "notes.txt").read_text() == "mine"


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


def test_two_runs_cannot_share_a_folder(tmp_path):
    with stored.held(tmp_path), pytest.raises(ol.InputError, match="Another run"):
        ol.simulate(bots="random", games=5, out=tmp_path)


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), ol.InputError)],
)
def test_resuming_gives_the_unbroken_run(tmp_path, monkeypatch, no_report, failure, seen):
    def play(name, **options):
        paths = {"out": tmp_path / name, "record": tmp_path / f"{name}.jsonl"}
        return ol.simulate("ohio", BOTS, games=400, seed=3, **paths, **options)

    monkeypatch.setattr(simulation, "PART_ROWS", 2_000)
    whole, save, saves = play("whole"), stored.save_outcome, iter(range(100))

    def failing(*arguments):
        if next(saves) == 2:
            raise failure
        save(*arguments)

    with monkeypatch.context() as patch, pytest.raises(seen):
        patch.setattr(stored, "save_outcome", failing)
        play("broken")
    partial = ol.load(tmp_path / "broken")
    assert partial.partial and "partial" in str(partial)
    assert_frame_equal(partial.rows(), whole.rows(partial.games))

    resumed = play("broken", resume=True)
    assert_frame_equal(resumed.bid_success(EVERY_KEY), whole.bid_success(EVERY_KEY))
    assert_frame_equal(
        *(pd.read_parquet(tmp_path / name / "deals") for name in ("broken", "whole"))
    )
    assert (tmp_path / "broken.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


@pytest.mark.parametrize("name", ["run.json", "tallies.npz", "deals/part-00000000.parquet"])
def test_a_damaged_folder_is_named(tmp_path, no_report, name):
    ol.simulate(bots="random", games=5, out=tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:50])
    with pytest.raises(ol.InputError, match=name.split("/")[0]):
        ol.load(tmp_path).rows()


def test_an_interrupted_notebook_cell_keeps_its_games(monkeypatch, mixed_run):
    @contextmanager
    def impatient(*_):
        def report(deals):
            if deals > 100:
                raise KeyboardInterrupt

        yield report

    monkeypatch.setattr(chunks, "progress_bar", impatient)
    monkeypatch.setattr(chunks, "in_notebook", lambda: True)
    run = ol.simulate("ohio", BOTS, games=3_000, seed=1)
    assert run.partial
    assert_frame_equal(run.rows(), mixed_run.rows(run.games))
