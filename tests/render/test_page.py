"""Every result saves as a page that stands alone, as a table and as a chart."""

import re

import pandas as pd
import pytest

import ohio_lab as ol
from ohio_lab.render.html import PAGE, as_html
from ohio_lab.render.result import Result

NAME = "<i>&amp;"
RESULTS = {
    "advice": lambda bot: ol.advise("AS 4S", "7S", opponents=bot, samples=40, seed=1),
    "comparison": lambda bot: ol.compare(bot, "novice", field="novice", games=3, seed=1),
    "study": lambda bot: ol.study("rounds", bot=bot, games=3, seed=1),
    "run": lambda bot: ol.simulate("minuses", bot, games=3, seed=1),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_saves_as_one_page(kind, tmp_path):
    result = RESULTS[kind](ol.bot("counter", name=NAME))
    page = result.save(tmp_path / "page.html").read_text(encoding="utf-8")
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["page.html"]
    assert set(re.findall(r'(?:src|href)="(\w*)', page)) == {"data"} and "device-width" in page
    assert "<i>" not in page and "&lt;i&gt;&amp;amp;" in page
    rows = result._result().table.rows
    assert all(f">{getattr(cell, 'figure', cell)}" in page for row in rows for cell in row[1:])
    assert len(pd.read_csv(result.save(tmp_path / "table.csv"))) == len(rows)


def test_a_title_stays_text_and_a_bad_place_is_named(tmp_path):
    assert "<title>&lt;/title&gt;</title>" in as_html(Result("</title>"), PAGE)
    with pytest.raises(ol.InputError, match="Cannot write to"):
        ol.reference("rounds").save(tmp_path / "absent" / "a.html")
