"""A run's decisions as data."""

import numpy as np
import pandas as pd
import pytest

import ohio_lab as ol

BOTS = ["counter", "random", "novice", "counter"]


@pytest.mark.parametrize("rules", [ol.rules(schedule=[2, 1, 3], one_card="forehead"), "sevens"])
def test_each_row_is_a_decision_as_its_player_saw_it(rules):
    run = ol.simulate(rules, BOTS, games=3, seed=1)
    table, state, layout = run.decisions(), ol.State(rules, seed=1), ol.encoding(rules)
    first = table[table.game == 0]
    for row in first.itertuples():
        observation, legal = layout.observe(state.view())
        assert (row.round, row.seat, row.bot) == (state.round, state.player, BOTS[row.seat])
        assert np.array_equal(row.observation, observation) and np.array_equal(row.legal, legal)
        assert str(layout.moves[row.action]) == row.move
        state.apply(row.move)
    assert state.over
    assert first.groupby("seat").total.first().tolist() == state.scores
    by_deal = ["game", "round", "seat"]
    assert table.groupby(by_deal).score.first().tolist() == run.rows().score.tolist()
    wins = table.groupby(["game", "seat"]).win.first().groupby("seat").mean()
    assert wins.tolist() == pytest.approx(run.scoreboard().win_rate.tolist())


def test_chunks_a_file_and_a_loaded_run_give_the_same_rows(tmp_path):
    run = ol.simulate(bots=BOTS, cards=2, games=5, seed=1, out=tmp_path / "run")
    whole, chunks = run.decisions(), list(run.decisions(chunk_games=2))
    assert [len(chunk) for chunk in chunks] == [24, 24, 12]
    stored = pd.read_parquet(ol.load(tmp_path / "run").decisions(out=tmp_path / "all.parquet"))
    for other in (pd.concat(chunks, ignore_index=True), stored):
        pd.testing.assert_frame_equal(other, whole)
    (tmp_path / "mine.parquet").write_text("mine")
    with pytest.raises(ol.InputError, match="left alone"):
        run.decisions(out=tmp_path / "mine.parquet")


def test_a_loaded_run_brings_back_no_code_and_a_changed_bot_is_refused(tmp_path):
    def low(view):
        return min(view.legal)

    ol.simulate(bots=low, cards=2, games=2, seed=1, out=tmp_path)
    with pytest.raises(ol.InputError, match="does not bring back low"):
        ol.load(tmp_path).decisions()
    with pytest.raises(ol.InputError, match="not as it was"):
        ol.load(tmp_path).decisions(bots="counter")
    assert len(ol.load(tmp_path).decisions(bots=low)) == 24
