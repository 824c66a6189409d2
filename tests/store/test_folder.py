"""A run's folder and record: nothing is lost, no damage goes unnoticed, and resuming is exact."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.base.files import write_file
from ohio_lab.engine import simulation
from ohio_lab.store import folder as stored
from support import SAMPLES

BOTS = ["counter", "counter", "novice", "random"]
EVERY_KEY = ["seat", "cards", "bid", "position", "total_bid"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder_without_charts(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ol.Run, "report", lambda run: None)


def play(bots=BOTS, **options):
    return ol.simulate(bots=bots, **{"games": 40, "seed": 1, "threads": 1} | options)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(cause, **options):
    """Check that a run is refused, and leaves every file as it was."""
    before = contents()
    with pytest.raises(ol.InputError, match=cause):
        play(**options)
    assert contents() == before


def killed(failure=SystemExit, seen=None, saved=2, **options):
    """Play a run that gets no further than so many saves, though its rows and record do."""
    save, saves = stored.save_outcome, iter(range(100))

    def failing(*arguments):
        if next(saves) >= saved:
            raise failure
        save(*arguments)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(seen or failure):
        patch.setattr(simulation, "PART_ROWS", 1)
        patch.setattr(stored, "save_outcome", failing)
        play(**options)


def test_a_run_can_do_without_rows():
    play(out="run", rows=False)
    assert not Path("run/deals").exists() and ol.load("run").games == 40
    with pytest.raises(ol.InputError, match="without its rows"):
        ol.load("run").rows()


def test_nothing_is_overwritten_by_accident():
    Path("notes.txt").write_text("mine")
    play(out=".")
    refused("already holds a run", out=".")
    refused("already exists", record="notes.txt")
    refused("different seed", out=".", resume=True, seed=2)
    refused("a file is in the way", out="notes.txt/run")


def test_overwriting_removes_only_what_the_run_wrote():
    play(out="run")
    mine = [Path("run", name) for name in ("charts/mine.png", "deals/part-mine.parquet", ".lock")]
    Path("run/charts").mkdir()
    for path in mine:
        path.write_text("mine")
    write_file(Path("run/charts/scores.png"), "ours")
    assert len(play(out="run", games=3, overwrite=True).rows()) == 3 * 64
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert not Path("run/charts/scores.png").exists()


@pytest.mark.parametrize("text", ['{"format": 1, "model": "resnet"}', "[]", "no JSON", "[" * 9999])
@pytest.mark.parametrize("flag", ["overwrite", "resume"])
def test_another_programs_folder_is_left_alone(text, flag):
    Path("run.json").write_text(text)
    refused("another program's", out=".", **{flag: True})


@pytest.mark.parametrize(
    "name", ["run.json", "Tallies.npz", "x/../report.html", "deals/all.jsonl", "charts", ""]
)
def test_a_record_cannot_take_one_of_the_folders_names(name):
    refused("needs .* itself", out="run", record=f"run/{name}")


@pytest.mark.parametrize(("first", "second"), [("out", "a"), ("record", "a"), ("record", "link")])
def test_two_runs_cannot_share_a_folder_or_a_record(monkeypatch, first, second):
    def begin_with_a_rival(files):
        monkeypatch.setattr(stored.RunFiles, "begin", begin)
        with pytest.raises(ol.InputError, match="Another run"):
            play(**{first: second}, overwrite=True)
        begin(files)

    Path("link").symlink_to("a")
    begin = stored.RunFiles.begin
    monkeypatch.setattr(stored.RunFiles, "begin", begin_with_a_rival)
    play(**{first: "a"})
    assert stored.RunFiles.begin is begin and not list(Path().rglob("*.lock"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full disk")
def test_a_tiny_record_on_a_full_disk():
    with pytest.raises(ol.InputError, match="/dev/full: No space left"):
        play(games=1, cards=1, record="/dev/full")


@pytest.mark.parametrize(
    ("failure", "seen"), [(KeyboardInterrupt, None), (OSError(28, "No space left"), ol.InputError)]
)
def test_resuming_gives_the_unbroken_run(failure, seen):
    whole = play(out="whole", record="whole.jsonl")
    killed(failure, seen, out="broken", record="broken.jsonl")
    partial = ol.load("broken")
    assert partial.partial and "partial" in str(partial)
    assert_frame_equal(partial.rows(), whole.rows(partial.games))

    resumed = play(out="broken", record="broken.jsonl", resume=True)
    assert_frame_equal(resumed.bid_success(EVERY_KEY), whole.bid_success(EVERY_KEY))
    assert_frame_equal(pd.read_parquet("broken/deals"), pd.read_parquet("whole/deals"))
    assert Path("broken.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_a_run_killed_before_its_first_save_resumes():
    play(record="whole.jsonl")
    killed(saved=0, out="run", record="deals.jsonl")
    unsaved = Path("deals.jsonl").read_bytes()
    Path("deals.jsonl").write_text("mine\n")
    refused("not as this run left it", out="run", record="deals.jsonl", resume=True)
    Path("deals.jsonl").write_bytes(unsaved)
    assert unsaved and play(out="run", record="deals.jsonl", resume=True).games == 40
    assert Path("deals.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


@pytest.mark.parametrize("other", [{"seed": 2}, {"games": 41}, {"games": 1}])
def test_resuming_leaves_a_record_that_another_run_has_written(other):
    killed(out="run", record="deals.jsonl")
    play(record="deals.jsonl", overwrite=True, **other)
    refused("not as this run left it", out="run", record="deals.jsonl", resume=True)


def test_any_flipped_bit_is_noticed_or_harmless():
    expected, random = play(out="run").rows(), np.random.default_rng(1)
    tallies = ol.load("run")._outcome.tallies
    for path in (Path("run/deals/part-00000000.parquet"), Path("run/tallies.npz")):
        sound, noticed = path.read_bytes(), 0
        for bit in random.integers(8 * len(sound), size=40):
            data = bytearray(sound)
            data[bit // 8] ^= 1 << bit % 8
            path.write_bytes(data)
            try:
                run = ol.load("run")
                assert run.rows().equals(expected)
                assert all(map(np.array_equal, run._outcome.tallies, tallies))
            except ol.InputError as error:
                assert path.name in str(error)
                noticed += 1
        path.write_bytes(sound)
        assert noticed == 40 or path.suffix == ".npz"  # a zip file has dates, which do not matter


@pytest.mark.parametrize("harm", ["missing", "cut", "swapped", "another run's"])
def test_a_bad_part_is_named_on_reading_and_resuming(harm):
    killed(out="run")
    killed(out="other", seed=2)
    first, second = (Path(f"run/deals/part-0000000{number}.parquet") for number in (0, 1))
    if harm == "missing":
        second.unlink()
    elif harm == "cut":
        second.write_bytes(second.read_bytes()[:50])
    else:
        shutil.copyfile(first if harm == "swapped" else Path("other/deals", second.name), second)
    with pytest.raises(ol.InputError, match=second.name):
        ol.load("run").rows()
    refused(second.name, out="run", resume=True)


def test_a_later_format_is_named():
    Path("run.json").write_text('{"format": 99}')
    with pytest.raises(ol.InputError, match="up to 2, not 99"):
        ol.load(".")


BOT_FILE = """
import ohio_lab as ol, tuning

def mine(view):
    return view.nearest_bid(tuning.BID) if view.bidding else ol.lowest(view.legal)
"""


@pytest.mark.parametrize(
    ("name", "old", "new"), [("mine.py", "lowest", "highest"), ("tuning.py", "1", "1 + 1")]
)
def test_resuming_refuses_a_bot_that_has_been_edited(name, old, new):
    Path("mine.py").write_text(BOT_FILE)
    Path("tuning.py").write_text("BID = 1\n")
    options, text = {"bots": "mine.py:mine", "cards": 2, "out": "run"}, Path(name).read_text()
    killed(**options)
    Path(name).write_text(text.replace(old, new))
    with pytest.raises(ol.InputError, match="of the bot mine have changed"):
        play(**options, resume=True)
    Path(name).write_text(text)
    assert not play(**options, resume=True).partial


@pytest.fixture
def interrupted_in_format_1():
    """Copy a run that the first release was killed in, and return its options."""
    shutil.copytree(SAMPLES / "run-interrupted-format-1", "run")
    plan = json.loads(Path("run/run.json").read_text())
    return {"games": plan["games"], "cards": 1, "out": "run", "record": plan["record"]}


def test_a_run_of_format_1_resumes(interrupted_in_format_1, monkeypatch):
    monkeypatch.setattr("ohio_lab.store.plan.__version__", "0.1.0")
    assert ol.load("run").partial
    whole = play(**interrupted_in_format_1 | {"out": None, "record": "whole.jsonl"})
    resumed = play(**interrupted_in_format_1, resume=True)
    assert_frame_equal(resumed.scoreboard(), whole.scoreboard())
    assert_frame_equal(ol.load("run").rows(), whole.rows())
    moves = (
        [json.loads(line)["moves"] for line in Path(name).read_text().splitlines()]
        for name in ("run/deals.jsonl", "whole.jsonl")
    )
    assert next(moves) == next(moves)


@pytest.mark.parametrize(
    ("version", "cause"), [("0.1.0", "an earlier release began it, and the bot novice"), ("9", "9")]
)
def test_a_run_of_format_1_is_refused_if_a_bot_may_differ(
    interrupted_in_format_1, monkeypatch, version, cause
):
    monkeypatch.setattr("ohio_lab.store.plan.__version__", version)
    plan = json.loads(Path("run/run.json").read_text())
    plan["bots"][2]["digest"] = "of other weights"
    Path("run/run.json").write_text(json.dumps(plan))
    refused(f"{cause} may play differently", **interrupted_in_format_1, resume=True)
    assert len(ol.load("run").rows()) == 4 * ol.load("run").games
