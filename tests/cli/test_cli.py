"""The command, as scripts use it."""

import io
import json
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.cli.app import main
from support import COMMAND, command


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the command in this process, which is quicker, and return its status and output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        words = [word for text in arguments for word in text.split()]
        monkeypatch.setattr(sys, "argv", ["ohio-lab", *words])
        with pytest.raises(SystemExit) as leaving:
            main()
        return leaving.value.code, *capsys.readouterr()

    return run


def as_json(result):
    status, out, _ = result
    assert status == 0
    return json.loads(out, parse_constant=pytest.fail)


def test_simulate_and_report(cli, tmp_path):
    data = as_json(cli("simulate --bots counter,novice,random,counter --games 40 --out r --json"))
    assert (data["games"], data["deals"]) == (40, 640) and data["seconds"] > 0
    assert [player["bot"] for player in data["players"]] == [
        "counter",
        "novice",
        "random",
        "counter",
    ]
    for player in data["players"]:
        assert player["mean_score_ci"][0] < player["mean_score"] < player["mean_score_ci"][1]
        assert 0 <= player["win_rate"] <= 1 and 0 < player["exact_rate"] < 1
    (tmp_path / "r" / "report.html").unlink()
    assert as_json(cli("report r --json"))["players"] == data["players"]
    assert (tmp_path / "r" / "report.html").exists()


def test_a_missing_interval_is_null(cli):
    data = as_json(cli("simulate --bots random --games 1 --cards 13 --json"))
    assert data["deals"] == 1 and data["players"][0]["mean_score_ci"] == [None, None]


def test_compare_advise_tournament_and_study(cli, tmp_path):
    data = as_json(
        cli("compare counter novice --field counter,novice,counter --games 40 --seed 1 --json")
    )
    assert data["games"] == 40 and 0 < data["ci"][0] < data["difference"] < data["ci"][1]
    assert 0 < data["win_ci"][0] < data["win_difference"] and "novice" in data["field"]
    data = as_json(cli("advise A♠ 3d --trump spades --bids 0,1,0,1 --moves 9H --seed 1 --json"))
    assert (
        data["best"] == "3D" and {"move", "chance", "expected_score"} <= data["options"][0].keys()
    )
    assert as_json(cli("tournament random counter --games 9 --json"))["rows"][0]["bot"] == "counter"
    status, out, _ = cli("study guide --bot counter --games 200 --save g.html --save g.csv")
    assert (
        status == 0 and "Ace of trumps" in out and "13 NT nil" in (tmp_path / "g.html").read_text()
    )


def test_copying_the_notebooks_keeps_changed_ones(cli, tmp_path):
    cli("notebooks lab")
    first = min((tmp_path / "lab").glob("*.ipynb"))
    first.write_text("my work")
    status, out, _ = cli("notebooks lab")
    assert status == 0 and "Copied 0" in out and first.read_text() == "my work"
    assert (tmp_path / "lab" / "data" / "cards.csv").exists()


def test_opening_the_notebooks_starts_jupyterlab_in_their_folder(cli, monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.append)
    assert cli("notebooks lab --open")[0] == 0
    assert started == [[str(tmp_path / "lab")]]


@pytest.mark.parametrize(
    ("stream", "arguments", "shown"),
    [
        ("stdout", "advise A♠ 3d --trump spades --bids 0,1,0,1 --moves 9H", "3D"),
        ("stderr", "advise A♠ A♠ --trump none", "AS is there twice"),
    ],
)
def test_suits_are_letters_on_a_windows_pipe(cli, monkeypatch, stream, arguments, shown):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, stream, pipe)
    cli(arguments)
    text = pipe.buffer.getvalue().decode("cp1252")
    assert shown in text and "?" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --bots expret", "Did you mean 'expert'"),
        ("simulate --rules oh-hel", "Did you mean 'oh-hell'"),
        ("simulate --rules missing.toml", "Cannot read missing.toml"),
        ("simulate --bots random,novice", "seat 4 players, but 2"),
        ("simulate --bots missing.py:x", "no file missing.py"),
        ("simulate --bots counter(hope=1)", "Choose from: optimism"),
        ("simulate --games 0", "games must be"),
        ("simulate --cards 14", "from 1 to 13"),
        ("simulate --threads 0", "threads must be"),
        ("simulate --seed -1", "seed must be"),
        ("simulate --out /dev/null/run", "Cannot write"),
        ("simulate --resume", "name the run's folder"),
        ("report nowhere", "no such folder"),
        ("advise AS AS --trump none", "there twice"),
        ("study crads", "Did you mean 'cards'"),
        ("study cards --save nowhere/cards.csv", "no folder nowhere"),
        ("train --out w --start nothng", "Did you mean 'nothing'"),
    ],
)
def test_bad_input_gets_one_line(cli, tmp_path, arguments, cause):
    status, out, error = cli(arguments)
    assert (status, out, error.count("\n")) == (2, "", 1) and cause in error
    assert not any(tmp_path.iterdir())


def test_a_bot_that_exits_is_no_success(cli, tmp_path):
    (tmp_path / "early.py").write_text("import sys\nsys.exit(0)\n")
    (tmp_path / "late.py").write_text("import sys\ndef f(view):\n    sys.exit(0)\n")
    for name, cause in (("early", "exits as it is loaded"), ("late", "raised SystemExit")):
        status, out, error = cli(f"simulate --bots {name}.py:f --games 1")
        assert (status, out) == (2, "") and cause in error


def test_a_tournament_takes_a_path_with_a_comma_and_brackets(cli, tmp_path):
    (tmp_path / "a,b(1).py").write_text("import ohio_lab\nf = ohio_lab.bot('novice', name='f')\n")
    rows = as_json(cli("tournament a,b(1).py:f random --games 2 --json"))["rows"]
    assert {row["bot"] for row in rows} == {"f", "random"}


def test_help_loads_nothing_heavy():
    check = "import sys, ohio_lab.cli.app; print({'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_the_engine_answers_each_line_and_carries_on():
    lead = {"cards": 2, "trump": "7H", "hand": ["KS", "9H"], "bids": [1, 1, 0, 0], "moves": ["AS"]}
    bid = lead | {"hand": ["AH", "KH"], "bids": [], "moves": []}
    lines = [
        json.dumps(lead),
        "{",
        "[]",
        json.dumps(lead | {"cards": 3}),
        "x" * 50_000,
        "",
        json.dumps(bid),
    ]
    done = command("engine", "--bot", "counter", input="\r\n".join(lines))
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer.get("move") for answer in answers] == ["KS", None, None, None, None, 2]
    assert all(answer["error"] for answer in answers[1:-1])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_a_stopped_run_opens_and_resumes(tmp_path, monkeypatch, how):
    monkeypatch.setattr(ol.Run, "report", lambda run: None)
    out = tmp_path / "run"
    options = {"bots": "random", "cards": 13, "games": 1_200_000, "seed": 1}
    flags = [f"--{key}={value}" for key, value in options.items()]
    with subprocess.Popen(
        [*COMMAND, "simulate", *flags, f"--out={out}", "--threads=1"],
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while not (out / "tallies.npz").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(how := getattr(signal, how))
        error = process.communicate()[1]
    assert "Traceback" not in error and ol.load(out).partial
    resumed, whole = ol.simulate(**options, out=out, resume=True), ol.simulate(**options)
    assert_frame_equal(resumed.bid_success("bid"), whole.bid_success("bid"))
    played = pd.read_parquet(out / "deals", columns=["game"]).game
    assert played.is_monotonic_increasing and len(played) == 4 * options["games"]
