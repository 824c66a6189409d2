"""What a release has stored must open in every later one. Never regenerate these samples."""

import json

import pytest

import ohio_lab as ol
from ohio_lab.core.rules import rounds_of
from support import SAMPLES


@pytest.mark.parametrize(
    ("name", "totals"), [("ohio", [11.5, 2, 4.5, 9.5]), ("peskac", [40, 46, 16, -18])]
)
def test_run_folders(tmp_path, name, totals):
    run = ol.load(SAMPLES / f"run-{name}-format-1")
    assert (run.bots, run.games, run.seed) == (["counter", "counter", "novice", "random"], 3, 1)
    assert (3 * run.scoreboard().mean_score).tolist() == pytest.approx(totals)
    rows = run.rows()
    assert rows.groupby("seat").score.sum().tolist() == totals
    assert run.mean_score("seat").mean_score.tolist() == pytest.approx([t / 6 for t in totals])
    assert run.report(tmp_path).exists()


def test_a_run_folder_with_checksums():
    run = ol.load(SAMPLES / "run-ohio-format-2")
    assert (run.bots, run.games, run.seed) == (["counter", "counter", "novice", "random"], 3, 1)
    assert run.rows().groupby("seat").score.sum().tolist() == [40.0, 20.0, 60.0, 20.0]
    assert (3 * run.scoreboard().mean_score).tolist() == pytest.approx([40.0, 20.0, 60.0, 20.0])


@pytest.mark.parametrize("name", ["ohio", "peskac"])
def test_deal_records(name):
    path = SAMPLES / f"deals-{name}-format-1.jsonl"
    stored = [json.loads(line)["scores"][0] for line in path.read_text().splitlines()]
    assert ol.review(path, samples=40).accuracy.score.item() == sum(stored)


def test_rules_files():
    rules = ol.rules(SAMPLES / "rules-format-1.toml")
    rounds = rounds_of(rules)
    assert (rules.players, rules.hand_sizes, rules.must_trump) == (5, (1, 4, 10), True)
    assert (rounds.hook.tolist(), rounds.first_leader[0]) == ([0, 1, 1], 4)
    assert (rounds.points[:, 0, 0] / 100).tolist() == [25, 25, 30]


@pytest.mark.parametrize(
    ("name", "version"),
    [("ohio", 2), *((name, n) for name in ("ohio", "peskac") for n in (1, 3, 4))],
)
def test_weights(name, version):
    stored = str(SAMPLES / f"weights-{name}-format-{version}.npz")
    assert ol.compare(stored, "counter", field="counter", rules=name, games=200, seed=1).ci[0] > 0
