"""`casual` plays as people do, and can be named with its settings wherever a bot can."""

import json

import pytest
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.cli.app import app

SEVEN = ol.rules("oh-hell", players=7, max_cards=7, scoring="romanian")
EXPERT = "expert(goal=points)"


def rows_of(rules, bot):
    return ol.simulate(rules, bot, games=150, seed=1).rows()


def test_the_default_bids_as_a_real_group_does():
    rows = rows_of(SEVEN, "casual")
    assert (rows.bid == rows.tricks).mean() == pytest.approx(0.68, abs=0.03)
    assert (rows.bid == 0).mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("rules", [SEVEN, "oh-hell"])
def test_its_bids_are_near_misses_that_lean_with_optimism(rules):
    best = rows_of(rules, EXPERT)
    low, usual, high = (
        (rows_of(rules, f"casual(optimism={optimism})").bid - best.bid)[best.position == 0]
        for optimism in (-1, 0, 1)
    )
    assert (usual.abs() == 1).mean() > 0.2 and (usual.abs() > 2).mean() < 0.02
    assert -1 < low.mean() < usual.mean() - 0.1 < high.mean() - 0.2 < 1


def test_its_worst_cards_are_nearer_to_experts_than_to_chance():
    tables = (
        rows_of("ohio", ol.bot(bid=EXPERT, play=bot))
        for bot in (EXPERT, "casual(skill=0)", "random")
    )
    best, worst, chance = ((rows.bid == rows.tricks).mean() for rows in tables)
    assert best > worst > (best + chance) / 2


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
