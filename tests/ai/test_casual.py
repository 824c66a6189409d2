"""`casual` plays as people do, and can be named with its settings wherever a bot can."""

import json

import pytest
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.cli.app import app


@pytest.mark.parametrize("rules", ["ohio", "minuses", "sevens"])
def test_strength_rises_with_skill(rules):
    bots = [f"casual(skill={skill})" for skill in (0, 0.5, 0.5, 1)]
    board = ol.simulate(rules, bots, games=200 if rules == "ohio" else 3_000, seed=1).scoreboard()
    low, high = board.score_low, board.score_high
    assert high[0] < board.mean_score[1:3].mean() < low[3]


FITTED = "casual(skill=0.62, optimism=-0.31)"


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", "--bots", f"{FITTED},casual, {FITTED},novice"],
        ["compare", "novice", FITTED, "--field", f"{FITTED},casual,{FITTED}"],
    ],
)
def test_a_fitted_bot_can_be_typed_among_others(command):
    result = CliRunner().invoke(app, [*command, "--games", "4", "--json"], catch_exceptions=False)
    assert FITTED in str(json.loads(result.stdout))


@pytest.mark.parametrize("bot", ["casual(skill=1.1)", "casual(skill=nan)", "casual(optimism=3)"])
def test_settings_out_of_range_are_refused(bot):
    with pytest.raises(ol.InputError, match=r"skill|optimism"):
        ol.bot(bot)
