"""What the Keep score page offers and says."""

import re
from pathlib import Path

import pytest

import ohio_lab as ol
from ohio_lab.web.scoring import ScoreKeeper, ScoreScreen
from ohio_lab.web.streams import Tap


@pytest.fixture(autouse=True)
def no_simulation(monkeypatch):
    monkeypatch.setattr("ohio_lab.sheets.scorecard.Scorecard.chances", lambda _: None)


def keeper_of(rules):
    return ScoreKeeper(Path("scores.csv"), rules, lambda: None)


def tap(screen, name, **more):
    version = screen.show()["version"]
    screen.act(
        Tap(**{"stream": "", "name": name, "value": "", "version": version, "number": 1} | more)
    )
    return screen.show()["html"]


@pytest.mark.parametrize("is_restarted", [False, True])
def test_a_new_game_starts_from_the_last_ones_names_and_house_rules(is_restarted):
    house = ol.rules(hook="always", nil_bonus=20)
    keeper = keeper_of(house)
    screen = ScoreScreen(keeper, ["Host"])
    keeper.start(["Ana", "Bo", "Cy"], "ohio, with house rules")  # on another phone
    if is_restarted:
        screen = ScoreScreen(keeper := keeper_of(ol.rules("oh-hell")), ["Host"])
    form = tap(screen, "new")
    assert ">Ana\nBo\nCy</textarea>" in form and " selected" not in form
    tap(screen, "start", text="Ana, Bo, Cy, Di, Ed", value=re.findall("<option>(.*?)<", form)[0])
    assert (keeper.card.game, str(keeper.card.rules)) == ("2", str(ol.rules(house, players=5)))


@pytest.mark.parametrize(
    ("trump", "terms"),
    [("none", "No trump · "), ("hearts", "Trump: hearts · "), ("turned", "")],
)
def test_the_page_gives_a_trump_that_the_rules_fix_and_the_rules(trump, terms):
    keeper = keeper_of(ol.rules(schedule=[2], trump=trump, hook="always"))
    keeper.start(["Ana", "Bo"], "ohio, with house rules")
    html = ScoreScreen(keeper, []).show()["html"]
    assert f"<span>{terms}Bo deals</span>" in html
    assert "<b>Hook:</b> always" in html
