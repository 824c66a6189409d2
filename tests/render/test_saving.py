"""No way of saving replaces a user's own file, or leaves half of one."""

import errno
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.analysis.rebuild import rebuild
from ohio_lab.cli.app import app
from ohio_lab.render import plotting

MINE = b"Ana,Bo\n1,2\n"
FEW = {"games": 2, "seed": 1}
RESULTS = {
    "run": lambda: ol.simulate(bots="novice", **FEW),
    "advice": lambda: ol.advise("AS 4S", "7S", opponents="novice", samples=40, seed=1),
    "comparison": lambda: ol.compare("random", "novice", field="novice", **FEW),
    "hands": lambda: ol.hands(cards=2, bots="novice", deals=9, seed=1),
    "guide": lambda: ol.reference("guide"),
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder_without_drawing(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plotting, "picture", lambda chart, *_: chart.title.encode())


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", RESULTS)
def test_save(kind, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    result = RESULTS[kind]()
    for path in (Path(f"a.{ending}") for ending in ("csv", "html", "png", "svg", "pdf")):
        path.write_bytes(MINE)
        with pytest.raises(ol.InputError, match="is left alone"):
            result.save(path)
        assert path.read_bytes() == MINE
        assert result.save(path, overwrite=True).read_bytes() != MINE
        result.save(path)  # which is now ours
        before = files()
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full_disk)
            for target in (path, path.with_stem("new")):
                with pytest.raises(ol.InputError, match="No space left"):
                    result.save(target)
        assert files() == before


@pytest.mark.parametrize("name", ["report.html", "charts/final_scores.png"])
def test_a_report_writes_nothing_if_it_would_replace_anything(name):
    run, mine = RESULTS["run"](), Path("out", name)
    mine.parent.mkdir(parents=True)
    mine.write_bytes(MINE)
    with pytest.raises(ol.InputError, match="is left alone"):
        run.report("out")
    assert files() == {mine: MINE}
    run.report("out", overwrite=True)
    assert mine.read_bytes() != MINE and run.report("out").exists()


def test_a_run_owns_its_report_and_no_other_runs():
    ol.simulate(bots="novice", out="run", rows=False, **FEW)
    for noted in Path("run").rglob(".ohio-lab"):
        noted.unlink()  # as an earlier release left it
    Path("run/report.html").write_bytes(MINE)
    assert ol.load("run").report().read_bytes() != MINE
    with pytest.raises(ol.InputError, match="holds a run"):
        RESULTS["run"]().report("run")


@pytest.mark.parametrize(
    ("command", "function"),
    [
        ("compare random novice --field novice --games 2 --save a.csv", "compare"),
        ("tournament random novice --games 2 --save a.html", "tournament"),
        ("study bids --bot novice --games 2 --save a.png", "study"),
        ("hands --cards 2 --bots novice --deals 9 --save a.csv", "hands"),
        ("advise AS 4S --trump 7S --opponents novice --samples 40 --chart a.svg", "advise"),
        ("advise AS 4S --trump 7S --opponents novice --samples 40 --out a.html", "advise"),
    ],
)
def test_a_command_refuses_before_it_plays(command, function, monkeypatch):
    (mine := Path(command.split()[-1])).write_bytes(MINE)
    with monkeypatch.context() as patch:
        patch.setattr(ol, function, lambda *_, **__: pytest.fail("It played."))
        assert "is left alone" in str(CliRunner().invoke(app, command).exception)
    assert files() == {mine: MINE}
    assert CliRunner().invoke(app, f"{command} --overwrite").exit_code == 0
    assert mine.read_bytes() != MINE


def test_the_reference_tables_are_not_built_over_a_users_files():
    Path("bids.csv").write_bytes(MINE)
    with pytest.raises(ol.InputError, match="not reference tables"):
        rebuild(Path())
    assert files() == {Path("bids.csv"): MINE}
