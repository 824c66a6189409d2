"""Saving a result: as one HTML page that needs nothing else, as a table, or as a chart."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path, write_file
from ohio_lab.render.charts import CHART_SUFFIXES, drawn, write_figure
from ohio_lab.render.result import Summary

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def page_html(title: str, body_html: str) -> str:
    """Return a whole page. `title` is plain text, and a heading is left to the body."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{STYLE}</style>\n</head>\n"
        f"<body>\n{body_html}\n</body>\n</html>\n"
    )


def write_page(path: PathSource, title: str, body_html: str) -> Path:
    """Write `page_html` to a file, and return the file."""
    return write_text(user_path(path), page_html(title, body_html))


def write_text(path: Path, text: str) -> Path:
    return write_file(path, text)


def table_html(summary: Summary) -> str:
    """Return a summary's table. On a phone each interval goes under its figure."""

    def cell(text: str) -> str:
        value, bracket, interval = escape(text).partition(" (")
        return f"<td>{value}<small>{bracket}{interval}</small></td>"

    def row(number: int, cells: list[str]) -> str:
        start = '<tr class="marked">' if number == summary.marked_row else "<tr>"
        return f"{start}<td>{escape(cells[0])}</td>{''.join(map(cell, cells[1:]))}</tr>\n"

    head = "".join(f"<th>{escape(name)}</th>" for name in summary.columns)
    body = "".join(row(number, cells) for number, cells in enumerate(summary.rows))
    return (
        f'<div class="scroll"><table class="figures">\n<thead><tr>{head}</tr></thead>\n'
        f"<tbody>\n{body}</tbody></table></div>\n"
    )


def chart_html(draw: Callable[[Axes], Any], description: str) -> str:
    """Return a chart as a picture that fits a phone, or scrolls there if it is a heat map."""
    figure, png = drawn(draw, is_narrow=True), BytesIO()
    is_wide = any(ax.images for ax in figure.axes)
    write_figure(drawn(draw) if is_wide else figure, png)
    start = '<figure class="wide">' if is_wide else "<figure>"
    source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    return (
        f'{start}<div class="scroll"><img alt="{escape(description)}" src="{source}">'
        "</div></figure>\n"
    )


def summary_html(summary: Summary, draw: Callable[[Axes], Any]) -> str:
    """Return a result's heading, chart, table and note, as the body of a page."""
    return (
        f"<h1>{escape(summary.heading)}</h1>\n{chart_html(draw, summary.heading)}"
        f'{table_html(summary)}<p class="note">{escape(summary.note)}</p>'
    )


def checked_target(path: PathSource) -> Path:
    """Return the file that a result is to be saved in, or refuse one that it cannot be."""
    target = user_path(path)
    if target.suffix.lower() not in (".csv", ".html", *CHART_SUFFIXES):
        raise InputError(f"The file must end in .csv, .html, .png, .svg or .pdf, unlike {path}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write to {path}: there is no folder {target.parent}.")
    return target


def as_csv(table: Any) -> str:
    """Write a DataFrame as CSV, in which a user's text stays text."""

    def as_text(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
        return f"'{cell}" if is_formula else cell  # or a spreadsheet would run it

    safe = table.map(as_text).rename(columns=as_text)
    return str(safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))
