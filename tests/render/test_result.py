"""A result's figures and words."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.render.html import PAGE, as_html
from ohio_lab.render.result import BRACKETS, Column, Measurement, Result, ResultTable, table_of
from ohio_lab.render.text import as_text


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((12.34, 11.04, 13.64, ".2f"), "12.3 (11.0 to 13.6)"),
        ((231.4, 222.2, 240.6, ".1f"), "231 (222 to 241)"),
        ((0.427, 0.38, 0.471, ".1%"), "43% (38 to 47)"),
        ((0.997, 0.9, 0.999, ".1%"), "99.7% (90.0 to 99.9)"),
        ((0.003, 0.001, 0.09, ".1%"), "0.3% (0.1 to 9.0)"),
        ((4.2, 0.3, 8.1, "+.1f"), "+4.2 (+0.3 to +8.1)"),
        ((8.9, 8.89, 8.91, ".1f"), "8.9"),
        ((-0.01, -0.01, -0.01, ".1f"), "0.0"),
        ((float("nan"),), "unknown"),
    ],
)
def test_a_figure_has_only_the_digits_that_its_interval_supports(figures, words):
    assert str(Measurement(*figures)) == words


@given(st.floats(-1e4, 1e4), st.floats(0.01, 1e3))
def test_rounding_stays_small_beside_the_interval(value, reach):
    written = float(Measurement(value, value - reach, value + reach, ".3f").figure)
    assert abs(written - value) <= reach / 4 + 1e-9


def test_each_thing_is_explained_once_and_an_empty_section_goes():
    gain = Column("gain", "Gain", ".1f", "A gain is good.")
    part = Result("Part", table=table_of({"gain": [1], "low": [0], "high": [2]}, [gain]))
    text = as_text(Result("All", sections=[Result("Nothing"), part, part]))
    assert text.count(BRACKETS) == text.count("A gain is good.") == 1 and "Nothing" not in text


def test_a_users_text_stays_text():
    name = "<i>\x1b[2J (a)"
    result = Result(
        name, name, paragraphs=[name], bullets=[name], notes=[name],
        table=ResultTable([name], [[name]]),
    )  # fmt: skip
    assert "\x1b" not in as_text(result)
    for html in (as_html(result), as_html(result, PAGE)):
        assert "<i>" not in html and "<small>" not in html and html.count("&lt;i&gt;") >= 7


def test_a_run_leads_with_its_winner_and_says_why_copies_differ(mixed_run):
    _, lead, *rest = str(mixed_run).splitlines()
    assert lead.startswith("counter wins most often")
    assert any("seat 0 plays after random and before counter" in line for line in rest)
    assert "do not settle" in str(ol.simulate(bots=mixed_run.bots, games=2, seed=1))


def test_copies_of_a_bot_share_out_a_fixed_total_for_certain():
    result = ol.compare("novice", "novice", field="novice", rules="minuses", games=30, seed=1)
    assert result.table.score_low.tolist() == [-8, -8] and "30 cases" not in str(result)


def test_a_filter_stays_in_the_heading_and_the_charts_title():
    kept = ol.reference("trumps").where(cards=[7, 8])
    assert str(kept).startswith("What trump length is worth (cards in hand: 7 or 8)")
    assert "(cards in hand: 7 or 8)" in kept.plot().get_title("left").replace("\n", " ")
    both = ol.at_tables(ol.reference, "trumps").where(cards=[7, 8])
    assert all("7 or 8" in chart.title for chart in both._chart().charts)


def test_a_chart_of_bids_says_who_played_and_for_what():
    run = ol.simulate(bots=["expert", "expert(goal=points)", "novice", "novice"], games=2, seed=1)
    titles = [run.plot.bid_heat_map.chart(bot=bot).title for bot in run.bots[:3]]
    whom = ["expert playing to win", "expert(goal=points) playing for points", "novice"]
    assert titles == [f"How often each bid is made: {words}" for words in whom]


def test_a_printed_run_needs_no_slow_library():
    code = (
        "import sys, ohio_lab as ol; str(ol.simulate(bots='random', games=1, seed=1));"
        "print(sys.modules.keys() & {'pandas', 'matplotlib', 'jinja2'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_filter_that_keeps_nothing_is_refused():
    with pytest.raises(ol.InputError, match="has no row with cards in hand: 99"):
        ol.reference("trumps").where(cards=99)
