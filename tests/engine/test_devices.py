"""Asking for a GPU never falls back to the processor. `tests/gpu/` has the runs themselves."""

import os
import sys
from types import SimpleNamespace

import numba
import pytest

import ohio_lab as ol
from support import command


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    with pytest.raises(ol.InputError, match="cuda extra"):
        ol.compare("random", "novice", games=5, device="cuda")


def test_a_missing_gpu_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba_cuda", SimpleNamespace())
    monkeypatch.setitem(vars(numba), "cuda", SimpleNamespace(is_available=lambda: False))
    with pytest.raises(ol.InputError, match="no NVIDIA GPU"):
        ol.sweep("hook", ["off"], games=5, device="cuda")


def test_the_command_refuses_in_one_line(tmp_path):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = command("simulate", "--device", "CUDA", "--out", tmp_path / "run", env=hidden)
    assert (done.returncode, done.stderr.count("\n"), done.stdout) == (2, 1, "")
    assert "GPU" in done.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"device": "cuda", "threads": 2}, "neither threads"), ({"device": "cdua"}, "cuda")],
)
def test_options_that_do_not_fit_are_refused(options, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.simulate(games=5, **options)
