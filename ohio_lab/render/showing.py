"""How a result that a user holds prints, draws and saves itself."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, check_replaceable, user_path, write_file
from ohio_lab.render.chart import Chart
from ohio_lab.render.html import PAGE, as_html
from ohio_lab.render.result import Result
from ohio_lab.render.text import as_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

PICTURES = (".png", ".svg", ".pdf")
SUFFIXES = (".csv", ".html", *PICTURES)


class Showable:
    """Something that describes itself as a `Result`, a chart and a DataFrame."""

    _template: ClassVar[str] = PAGE

    def _result(self) -> Result:
        """Return what a terminal and a notebook show."""
        raise NotImplementedError

    def _chart(self) -> Chart:
        raise NotImplementedError

    def _frame(self) -> pd.DataFrame:
        """Return the table that a CSV file holds."""
        raise NotImplementedError

    def _page(self) -> Result:
        """Return what a saved page shows."""
        result = self._result()
        has_charts = any(part.charts for part in result.parts())
        return result if has_charts else replace(result, charts=[self._chart()])

    def _html(self) -> str:
        return as_html(self._page(), self._template)

    def save(self, path: PathSource, overwrite: bool = False) -> Path:
        """Write a page (`.html`), the table (`.csv`) or the chart (`.png`, `.svg` or `.pdf`).

        The page is one file, which needs no Python or network and fits a phone. A file that is not
        as Ohio Lab left it is replaced only with `overwrite`.
        """
        target = checked_target(path, overwrite)
        if (suffix := target.suffix.lower()) in PICTURES:
            from ohio_lab.render.plotting import picture  # matplotlib is slow to import

            return write_file(target, picture(self._chart(), suffix[1:]), overwrite=overwrite)
        text = as_csv(self._frame()) if suffix == ".csv" else self._html()
        return write_file(target, text, overwrite=overwrite)

    def __repr__(self) -> str:
        return as_text(self._result())

    def _repr_html_(self) -> str:
        return str(as_html(self._result()))


class Charted(Showable):
    """A result with one chart."""

    def plot(
        self, ax: Axes | None = None, *, title: bool | str = True, labels: bool = True
    ) -> Axes:
        """Draw the chart. `title` may be `False` or your own; `labels` are the cells' figures."""
        return plot(self._chart(), ax, title, labels)


class ChartedByMeasure(Showable):
    """A result with a chart for each measure of its table."""

    def _chart(self, measure: str | None = None) -> Chart:
        raise NotImplementedError

    def plot(
        self, ax: Axes | None = None, *, measure: str | None = None, title: bool | str = True,
        labels: bool = True,
    ) -> Axes:  # fmt: skip
        """Draw the chart, or with `measure` that of another of the table's measures.

        `title` may be `False` or your own, and `labels=False` leaves a heat map's cells bare.
        """
        return plot(self._chart(measure), ax, title, labels)


def plot(chart: Chart, ax: Axes | None, title: bool | str = True, labels: bool = True) -> Axes:
    from ohio_lab.render.plotting import draw  # matplotlib is slow to import

    return draw(chart, ax, title, labels)


class Plot:
    """Turns a method that describes a chart into one that draws it, as in `run.plot.gifts(ax)`.

    The description is still to be had, as `run.plot.gifts.chart()`.
    """

    def __init__(self, chart: Callable[..., Chart]) -> None:
        self.chart, self.__doc__ = chart, getattr(chart, "func", chart).__doc__

    def __get__(self, owner: object, kind: type | None = None) -> Plot:
        return self if owner is None else Plot(partial(self.chart, owner))

    def __call__(
        self, ax: Axes | None = None, *choices: object, title: bool | str = True,
        labels: bool = True, **where: object,
    ) -> Axes:  # fmt: skip
        return plot(self.chart(*choices, **where), ax, title, labels)


def checked_target(
    path: PathSource, overwrite: bool = False, suffixes: Collection[str] = SUFFIXES
) -> Path:
    """Return the file that a result is to be saved in, or refuse one that it cannot be."""
    target = user_path(path)
    if target.suffix.lower() not in suffixes:
        *others, last = suffixes
        endings = " or ".join(filter(None, [", ".join(others), last]))
        raise InputError(f"The file must end in {endings}, unlike {path}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write to {path}: there is no folder {target.parent}.")
    check_replaceable(target, overwrite)
    return target


def as_csv(table: pd.DataFrame) -> str:
    """Write a DataFrame as CSV, in which a user's text stays text."""

    def guarded(cell: object) -> object:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
        return f"'{cell}" if is_formula else cell  # or a spreadsheet would run it

    safe = table.map(guarded).rename(columns=guarded)
    return str(safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))
