"""A result as a notebook shows it, as a page that needs nothing else, and as a report's files."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path

from markupsafe import Markup

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import check_replaceable, write_file, writing
from ohio_lab.cards.notation import show
from ohio_lab.render.chart import Chart, HeatMap
from ohio_lab.render.markup import render
from ohio_lab.render.result import Result, in_words
from ohio_lab.store.plan import CHARTS, REPORT, has_run

PAGE = "render/templates/page.html"
NOTEBOOK = "render/templates/notebook.html"

Painter = Callable[[Chart, bool], bytes]


def _png(chart: Chart, is_narrow: bool) -> bytes:
    from ohio_lab.render.plotting import picture  # matplotlib is slow to import

    return picture(chart, "png", is_narrow)


def as_html(result: Result, template: str = NOTEBOOK, png: Painter = _png) -> Markup:
    """Fill in a template that is given the `result`, and what `result.html` needs to show it."""

    def source(chart: Chart, is_narrow: bool) -> str:
        return f"data:image/png;base64,{b64encode(png(chart, is_narrow)).decode()}"

    helpers = {"source": source, "is_wide": _is_wide, "in_words": in_words, "show": show}
    return render(template, result=result.finished(), **helpers)


def _is_wide(chart: Chart) -> bool:
    """A heat map has more to say where there is room, so a page has it in two widths."""
    return isinstance(chart, HeatMap)


def write_report(result: Result, folder: Path, overwrite: bool = False) -> Path:
    """Write `report.html`, and each chart that has a name to `charts/`; return the page.

    If any of them would replace a user's file, or a stored run's report, none is written.
    """
    if has_run(folder) and not overwrite:
        raise InputError(f"{folder} holds a run, whose report would be replaced. Name another.")
    charts = {
        folder / CHARTS / f"{chart.name}.png": chart
        for part in result.parts()
        for chart in part.charts
        if chart.name
    }
    for path in (folder / REPORT, *charts):
        check_replaceable(path, overwrite)
    png = cache(_png)
    page = as_html(result, PAGE, png)
    with writing(folder):
        (folder / CHARTS).mkdir(parents=True, exist_ok=True)
    for path, chart in charts.items():
        write_file(path, png(chart, not _is_wide(chart)), overwrite=overwrite)
    return write_file(folder / REPORT, page, overwrite=overwrite)
