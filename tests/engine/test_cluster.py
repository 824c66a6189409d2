"""A real Dask cluster on loopback."""

import os
import signal
import sys
import threading
import time
from importlib import import_module

import dask
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.bots.part import bots_of
from ohio_lab.engine import cluster, simulation
from ohio_lab.games.ohio.rules.part import OHIO

pytestmark = pytest.mark.slow

ON_LOOPBACK = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(autouse=True)
def _no_report(monkeypatch):
    monkeypatch.setattr(ol.Run, "report", lambda run: None)


@pytest.fixture(scope="module")
def client():
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),  # to a killed worker
        LocalCluster(n_workers=2, **ON_LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_own_bots_rules_and_weights_travel(client, tmp_path, monkeypatch):
    @ol.helper
    def pick(cards, high):
        return ol.highest(cards) if high else ol.lowest(cards)

    @ol.bot(bid="counter")
    def own(view, high=False):
        return pick(view.legal, high)

    monkeypatch.chdir(tmp_path)  # where the workers are not
    (tmp_path / "mine.npz").write_bytes(bots_of(OHIO).shipped_weights.read_bytes())
    bots = [
        own(high=True),
        "mine.npz",
        lambda view: ol.lowest(view.legal) * (not view.bidding),
        "random",
    ]
    rules = ol.rules(scoring=lambda bid, tricks, round: tricks - bid)
    for name, scheduler in (("here", None), ("there", client.scheduler.address)):
        paths = {"record": f"{name}.jsonl"}
        ol.simulate(rules, bots, games=30, seed=1, scheduler=scheduler, **paths)
    assert (tmp_path / "here.jsonl").read_bytes() == (tmp_path / "there.jsonl").read_bytes()


def test_comparisons_and_sweeps_are_identical(client):
    def results(**where):
        options = {"field": "counter", "seed": 1} | where
        sweep = ol.sweep("hook", ["off", 5], bot="counter", games=200, **options)
        return ol.compare("novice", "random", precision=2, **options).ci, sweep.table.to_dict()

    assert str(results(scheduler=client)) == str(results())


def test_a_bots_fault_comes_back_by_name(client):
    with pytest.raises(ol.BotError, match="seed 5"):
        ol.simulate(bots=lambda view: 99, games=1, seed=5, scheduler=client)


def test_a_different_or_missing_release_is_refused_first(client, tmp_path, monkeypatch):
    def hide(is_hidden):
        if is_hidden:
            sys.modules["hidden"], sys.modules["ohio_lab.engine"] = (
                sys.modules["ohio_lab.engine"],
                None,
            )
        else:
            sys.modules["ohio_lab.engine"] = sys.modules.pop("hidden")

    ol.simulate(bots="random", games=1, scheduler=client)
    one = list(client.nthreads())[:1]
    client.run(hide, True, workers=one)
    with pytest.raises(ol.InputError, match=f"{one[0]} cannot import ohio_lab"):
        ol.simulate(games=1, scheduler=client, out=tmp_path / "run")
    client.run(hide, False, workers=one)
    monkeypatch.setattr(cluster, "release_digest", lambda: "another")
    with pytest.raises(ol.InputError, match="different ohio_lab"):
        ol.simulate(games=1, scheduler=client, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_killing_a_worker_changes_nothing(client, tmp_path):
    options = {"bots": "counter", "games": 60_000, "seed": 1}
    victim, killed = next(iter(client.run(os.getpid).values())), threading.Event()

    def kill_part_way():
        while not (tmp_path / "tallies.npz").exists():
            time.sleep(0.005)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        if ol.load(tmp_path).partial:
            killed.set()

    threading.Thread(target=kill_part_way, daemon=True).start()
    there, here = ol.simulate(**options, scheduler=client, out=tmp_path), ol.simulate(**options)
    assert killed.is_set()
    assert_frame_equal(there.bid_success(["seat", "bid"]), here.bid_success(["seat", "bid"]))
    rows, expected = there.rows(), here.rows()
    assert_frame_equal(rows.head(), expected.head())  # labels and types; too slow for every row
    assert rows.equals(expected)


def test_a_module_that_workers_lack_is_named_and_nothing_is_lost(client, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def nil(view):\n    return 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    bot = import_module("only_here").nil
    ol.simulate(bots="random", games=2, out=tmp_path / "run")
    with pytest.raises(ol.InputError, match="No module named 'only_here'"):
        ol.simulate(bots=bot, games=1, scheduler=client, out=tmp_path / "run", overwrite=True)
    assert ol.load(tmp_path / "run").bots == ["random"] * 4


@pytest.mark.parametrize(("lost", "cause"), [("workers", "no workers"), ("scheduler", "stopped")])
def test_a_lost_cluster_returns_the_finished_games(tmp_path, monkeypatch, capsys, lost, cause):
    def add_then_lose(keeper, played):
        add(keeper, played)
        if keeper.outcome.games == 1:
            local.sync((local.scheduler if lost == "scheduler" else local.workers[0]).close)

    add = simulation._Keeper.add
    monkeypatch.setattr(simulation._Keeper, "add", add_then_lose)
    monkeypatch.setattr(cluster, "LOST_SECONDS", 0.5)
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 2)
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **ON_LOOPBACK) as local:
        address = local.scheduler_address
        run = ol.simulate(bots="random", games=500, seed=1, scheduler=address, out=tmp_path)
    assert run.partial and ol.load(tmp_path).games == run.games and cause in capsys.readouterr().err
    monkeypatch.setattr(simulation._Keeper, "add", add)
    resumed = ol.simulate(bots="random", games=500, out=tmp_path, resume=True)
    assert resumed.rows().equals(ol.simulate(bots="random", games=500, seed=1).rows())


def test_a_worker_on_another_python_is_named_before_it_is_sent_any_code(client, monkeypatch):
    versions = client.get_versions()
    worker = next(iter(versions["workers"]))
    versions["workers"][worker]["host"]["python"] = "3.8.1.final.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    monkeypatch.setattr(client, "run", pytest.fail)
    with pytest.raises(ol.InputError, match=f"{worker} runs Python 3.8"):
        ol.simulate(bots="random", games=1, scheduler=client)
