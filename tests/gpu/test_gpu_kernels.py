"""The real kernels, on a GPU if there is one, and else compiled for one and run on this machine."""

import signal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.compiler.cache import entry_path
from ohio_lab.engine import simulation, workers

pytest.importorskip("numba_cuda", reason="needs the cuda extra")

import gpu_stand_ins
from numba import cuda
from numba.cuda import dispatcher

from ohio_lab.compiler import gpu

MIXED = ["expert", "counter", "novice", "random"]
HOUSE_RULES = ol.rules("romanian-whist", players=6, one_card="forehead", first_lead="dealer")
TEN_BLIND = ol.rules("kachuful", players=10, one_card="blind")


@pytest.fixture(autouse=True)
def _device(monkeypatch, tmp_path_factory):
    # Not the user's own cache, where a stand-in's kernels would pass for real ones.
    folder = tmp_path_factory.getbasetemp() / "gpu-kernels"
    monkeypatch.setattr(gpu, "entry_path", lambda *key: folder / entry_path(*key).name)
    if not cuda.is_available():
        gpu_stand_ins.compiled_for_host(monkeypatch)
    monkeypatch.setattr(workers.Gpu, "games_in_a_chunk", (7, 20))
    monkeypatch.setattr(ol.Run, "report", lambda *_: None)


def assert_same_folders(one, other):
    tallies, expected = np.load(one / "tallies.npz"), np.load(other / "tallies.npz")
    for name in set(expected) - {"seconds", "parts"}:  # an interruption ends a file early
        assert np.array_equal(tallies[name], expected[name]), name
    assert_frame_equal(pd.read_parquet(one / "deals"), pd.read_parquet(other / "deals"))
    assert one.with_suffix(".jsonl").read_bytes() == other.with_suffix(".jsonl").read_bytes()


def stored(folder, rules, bots, **options):
    paths = {"out": folder, "record": folder.with_suffix(".jsonl")}
    return ol.simulate(rules, bots, games=60, seed=5, **paths, **options)


@pytest.mark.parametrize(
    ("rules", "bots"),
    [
        ("ohio", MIXED),
        (HOUSE_RULES, MIXED + MIXED[:2]),
        (TEN_BLIND, (3 * MIXED)[:10]),
        ("peskac", MIXED),
    ],
    ids=["ohio", "house rules", "ten players", "peskac"],
)
def test_tallies_rows_and_records_are_the_cpus(tmp_path, rules, bots):
    for device in ("cpu", "cuda"):
        stored(tmp_path / device, rules, bots, device=device)
    assert_same_folders(tmp_path / "cuda", tmp_path / "cpu")
    if gpu_stand_ins.PTX:
        ptx = "".join(gpu_stand_ins.PTX)
        assert "mul.rn.f64" in ptx and "fma." not in ptx and "atom." in ptx


def test_a_line_up_is_compiled_once_for_every_process(monkeypatch):
    first = ol.simulate(bots=MIXED, games=30, seed=5, device="cuda")
    gpu.compiled.cache_clear()
    monkeypatch.setattr(dispatcher._Kernel, "__init__", lambda *_, **__: pytest.fail("compiled"))
    again = ol.simulate(bots=MIXED, games=30, seed=5, device="cuda")
    assert_frame_equal(again.scoreboard(), first.scoreboard())


def test_games_stay_on_the_device_unless_asked_for(monkeypatch):
    seen, usual = [], simulation._Keeper.add
    monkeypatch.setattr(simulation._Keeper, "add", lambda *a: (seen.append(a[1]), usual(*a)))
    run = ol.simulate(bots=MIXED, games=30, seed=5, device="cuda")
    assert {played.results for played in seen} == {None}
    assert_frame_equal(run.scoreboard(), ol.simulate(bots=MIXED, games=30, seed=5).scoreboard())


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    stored(tmp_path / "whole", "ohio", MIXED)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        usual = simulation._Keeper.add
        patch.setattr(
            simulation._Keeper, "add", lambda *a: (signal.raise_signal(signal.SIGINT), usual(*a))
        )
        stored(tmp_path / "broken", "ohio", MIXED, device="cuda")
    assert 0 < ol.load(tmp_path / "broken").games < 60
    stored(tmp_path / "broken", "ohio", MIXED, device="cuda", resume=True)
    assert_same_folders(tmp_path / "broken", tmp_path / "whole")


@ol.helper
def pick(cards, high):
    for card in ol.each(cards):
        if not high:
            return card
    return ol.highest(cards)


@ol.bot
def own(view, per_trump=0.7, cheat=0):
    if view.bidding:
        if cheat == 2 and view.cards == 3:
            raise ValueError("three")
        view.table_.total_bid = 9  # in its own copy
        guess = per_trump * ol.count(view.hand & view.trumps) + view.random()
        return 40 if cheat == 1 and view.cards == 3 else view.nearest_bid(guess)
    return pick(view.legal, view.tricks_needed > 0)


def test_comparisons_and_sweeps_of_a_users_bot_are_the_cpus():
    def results(device):
        options = {"field": "random", "games": 50, "seed": 2, "device": device}
        sweep = ol.sweep("per_trump", [0.2, 1.0], bot=own, **options)
        return ol.compare(own, "random", **options).ci, sweep.table.to_dict()

    assert results("cuda") == results("cpu")


@pytest.mark.parametrize(("cheat", "deed"), [(1, "bid 40"), (2, "raised ValueError: three")])
def test_a_fault_is_named_as_on_the_cpu(cheat, deed):
    with pytest.raises(ol.BotError, match=f"game 0, round 3, seed 1 {deed}"):
        ol.simulate(bots=[own(cheat=cheat), *["random"] * 3], games=9, seed=1, device="cuda")


@ol.bot(bid="random")
def listing(view):
    return sorted([ol.lowest(view.legal), ol.highest(view.legal)])[0]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("master", "master searches"),
        (lambda view: 0, "is plain Python"),
        (listing, "listing does not compile for a GPU"),
    ],
)
def test_a_bot_that_cannot_go_is_refused_before_any_work(tmp_path, bot, cause):
    with pytest.raises(ol.InputError, match=cause) as refusal:
        ol.simulate(bots=bot, games=5, device="cuda", out=tmp_path / "run")
    assert "\n" not in str(refusal.value)
    assert not (tmp_path / "run").exists()
