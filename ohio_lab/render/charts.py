"""The one look of every chart. No global matplotlib setting is changed."""

import textwrap
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from matplotlib import get_cachedir
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import writing
from ohio_lab.stats.intervals import end_names

# The Okabe-Ito colours and three of Paul Tol's, chosen for colour blindness. Markers differ too.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00",
    "#56B4E9", "#000000", "#882255", "#999933", "#888888",
)  # fmt: skip
MARKERS = "os^Dv<>PXp"
INK, FAINT, MUTED = "#222222", "#E4E4E4", "#A9B8C4"
FIGURE: dict[str, Any] = {"figsize": (7.4, 4.2), "layout": "constrained", "facecolor": "white"}
NARROW = (4.8, 4.0)  # inches, at which the words can still be read when the chart fits a phone
PIXELS_ACROSS = 960
CHART_SUFFIXES = (".png", ".svg", ".pdf")
POINT_LETTERS_AN_INCH = 110  # letters times their size, with room for the labels to their left
LONGEST_NAME = 36  # letters on a line, beside a bar
FEWEST = 30  # a figure from fewer cases than this is not drawn
BARS = "Bars show the margin for luck (95%)"
CELLS = "± is the margin for luck (95%)"
RARE = "Blank: too rare to say"


@cache
def _font_with(letter: str) -> str | None:
    """Name an installed font that can draw a letter, preferring matplotlib's own."""
    fonts = sorted(fontManager.ttflist, key=lambda font: (font.name != "DejaVu Sans", font.name))
    for font in fonts:
        # The Last Resort font has only boxes.
        if "LastResort" not in font.name.replace(" ", ""):
            with suppress(OSError, RuntimeError):  # a font that has been removed or is damaged
                if get_font(font.fname).get_char_index(ord(letter)):
                    return font.name
    return None


def literal(text: object) -> str:
    """Keep a user's text from being read as mathematics, or drawn as empty boxes."""
    words = str(text).replace("$", r"\$")
    lacking = [c for c in dict.fromkeys(words) if not c.isascii() and not _font_with(c)]
    if lacking:
        warnings.warn(
            f"No installed font has {''.join(lacking)}, so the chart has its Unicode numbers. "
            f"Install one, such as Noto Sans CJK, and delete fontlist*.json in {get_cachedir()}.",
            stacklevel=1,
        )
    return words.translate({ord(letter): f"[U+{ord(letter):04X}]" for letter in lacking})


def _add_fonts(ax: Axes) -> Axes:
    """Give each text the fonts that its letters need."""
    for text in ax.findobj(Text):
        needed = {_font_with(letter) for letter in text.get_text() if not letter.isascii()}
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *filter(None, needed)])))
    return ax


def _inches_across(ax: Axes) -> float:
    columns = getattr(ax.get_gridspec(), "ncols", 1)
    return float(ax.figure.bbox.width / ax.figure.dpi / columns)


def new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(**FIGURE)[1]


def framed(
    ax: Axes | None,
    title: str,
    x_label: str,
    y_label: str,
    note: str = "",
    names: Iterable[Any] = (),
) -> Axes:
    """Label and style `ax`, or a new Axes, with room on the left for `names`.

    The note goes under the title.
    """
    ax = ax or new_axes()
    margin = min(max((len(str(name)) for name in names), default=0), LONGEST_NAME)

    def wrapped(text: str, size: float) -> list[str]:
        letters = int(POINT_LETTERS_AN_INCH / size * _inches_across(ax)) - margin
        return textwrap.wrap(text, max(letters, 20))

    note_lines = wrapped(literal(note), 8.5)
    title, x_label = "\n".join(wrapped(title, 12)), "\n".join(wrapped(x_label, 10))
    ax.set_title(literal(title), loc="left", size=12, weight="bold", pad=9 + 12 * len(note_lines))
    under_title = (0, 1), (0, 6), "axes fraction", "offset points"
    ax.annotate("\n".join(note_lines), *under_title, size=8.5, color="#555555", va="bottom")
    ax.set(xlabel=literal(x_label), ylabel=literal(y_label), axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color("#999999")
    ax.tick_params(length=0, pad=5)
    ax.grid(axis="y", color=FAINT)
    return _add_fonts(ax)


def panels(ax: Axes | None, number: int) -> list[Axes]:
    """Put several Axes, one above another, in the place of `ax` or in a new figure."""
    ax = ax or new_axes()
    figure, place = ax.figure, ax.get_subplotspec()
    assert place is not None
    ax.remove()
    if isinstance(figure, Figure) and not figure.axes:
        figure.set_figheight(figure.get_figheight() * number)
    rows = place.subgridspec(number, 1)
    return [figure.add_subplot(rows[row]) for row in range(number)]


def as_percent(ax: Axes) -> Axes:
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_ylim(0, 1.02)
    return ax


def say_if_empty(ax: Axes, table: pd.DataFrame) -> bool:
    if table.empty:
        ax.text(0.5, 0.5, "Too few cases to draw", transform=ax.transAxes, ha="center")
        ax.set(xticks=[], yticks=[])
    return bool(table.empty)


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[object]) -> None:
    """Name the lines or bars: beside the chart, or under a narrow one."""
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    if _inches_across(ax) <= NARROW[0]:
        columns = max(36 // (max(len(str(name)) for name in names) + 4), 1)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": columns}
    ax.legend(handles, [literal(name) for name in names], frameon=False, **place)
    _add_fonts(ax)


def focused(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Copy one measure's interval to `low` and `high`, where the charts look for it."""
    low, high = end_names(column)
    return table.assign(low=table[low], high=table[high])


def drawable(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows that have enough cases, and an interval."""
    return table[(table.n >= FEWEST) & table.low.notna()]


def errors(table: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> np.ndarray:
    return np.abs([table[value] - table[low], table[high] - table[value]])


def lines(ax: Axes, table: pd.DataFrame, x: str, y: str, group: str | None = None) -> Axes:
    """Draw `y` against `x`, with `low` to `high` as a band and bars, for each `group`."""
    if say_if_empty(ax, table):
        return ax
    groups = dict(list(table.groupby(group, sort=False))) if group else {"": table}
    handles = []
    for found, colour, marker in zip(groups.values(), cycle(COLOURS), cycle(MARKERS), strict=False):
        rows = found.sort_values(x)
        ax.fill_between(rows[x], rows.low, rows.high, color=colour, alpha=0.15, linewidth=0)
        ax.errorbar(rows[x], rows[y], errors(rows, y), fmt="none", color=colour, linewidth=1)
        handles += ax.plot(rows[x], rows[y], color=colour, marker=marker, markersize=5)
    if pd.api.types.is_integer_dtype(table[x]):
        if table[x].nunique() <= 18:
            ax.set_xticks(sorted(table[x].unique()))
        else:
            ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if group:
        legend(ax, handles, list(groups))
    return ax


def drawn(draw: Callable[[Axes], Any], is_narrow: bool = False) -> Figure:
    """Draw a chart without opening a window."""
    figure = Figure(**FIGURE)
    if is_narrow:
        figure.set_size_inches(NARROW)
    draw(figure.add_subplot())
    return figure


def write_figure(figure: Figure, file: Path | BinaryIO) -> None:
    figure.savefig(file, dpi=PIXELS_ACROSS / figure.get_figwidth())


def save_chart(draw: Callable[[Axes], Any], path: Path, is_narrow: bool = False) -> None:
    if path.suffix.lower() not in CHART_SUFFIXES:
        raise InputError(f"A chart's file must end in .png, .svg or .pdf, unlike {path}.")
    figure = drawn(draw, is_narrow)
    with writing(path):
        write_figure(figure, path)


RATES: dict[str, Any] = {"cmap": "viridis", "vmin": 0, "vmax": 1}


def heat_map(
    ax: Axes, table: pd.DataFrame, keys: list[str], value: str, label: str, digits: int = 0
) -> Axes:
    """Colour a cell for each row, with `keys` up and across. `±` shows where it would not be 0.

    A rate is written as a percentage. A measure of both signs is red below zero and blue above.
    """
    if say_if_empty(ax, table):
        return ax
    cells, is_rate = table.set_index(keys), value.endswith("rate")
    grid, scale = cells[value].unstack().astype(float), 100 if is_rate else 1
    if is_rate:
        shades = RATES
    elif cells[value].min() < 0:
        shades = {"cmap": "RdBu", "norm": CenteredNorm()}
    else:
        shades = {"cmap": "viridis", "norm": Normalize(vmin=0)}
    image = ax.imshow(grid, origin="lower", aspect="auto", **shades)
    gap = "\n" if len(grid) <= 8 else ""  # where there is room for two lines
    for (row, column), cell in cells.iterrows():
        margin = scale * (cell.get("high", 0) - cell.get("low", 0)) / 2
        words = f"{scale * cell[value]:z.{digits}f}".replace("-", "−")
        words += f"{gap}±{margin:.{digits}f}" if margin > 0.5 / 10**digits else ""
        red, green, blue, _ = image.cmap(image.norm(cell[value]))
        ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
        place = grid.columns.get_loc(column), grid.index.get_loc(row)
        ax.text(*place, words, ha="center", va="center", size=7.5, color=ink)
    ax.set_xticks(range(grid.shape[1]), map(literal, grid.columns))
    ax.set_yticks(range(grid.shape[0]), map(literal, grid.index))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    if label:
        style = PercentFormatter(1) if is_rate else None
        bar = ax.figure.colorbar(image, ax=ax, label=label, format=style, pad=0.02)
        bar.ax.spines[:].set_visible(False)
    return _add_fonts(ax)


def bars_across(
    ax: Axes, table: pd.DataFrame, names: str, value: str, group: str | None = None
) -> Axes:
    """Draw one bar a row, from the top down, with `low` to `high` across its end.

    With a `group`, the rows that share a name lie side by side in the groups' colours.
    """
    places, labels = pd.factorize(table[names]) if group else (np.arange(len(table)), table[names])
    kinds, groups = pd.factorize(table[group]) if group else (0 * places, [""])
    height = 0.7 / len(groups)
    bars = ax.barh(
        places + (kinds - (len(groups) - 1) / 2) * height, table[value], height,
        xerr=errors(table, value), color=np.take(COLOURS, kinds if group else 5, mode="wrap"),
        ecolor=INK,
    )  # fmt: skip
    ax.set_yticks(
        range(len(labels)), [literal(textwrap.fill(str(name), LONGEST_NAME)) for name in labels]
    )
    ax.invert_yaxis()
    ax.grid(False)
    ax.grid(axis="x", color=FAINT)
    if group:
        legend(ax, [bars[first] for first in np.unique(kinds, return_index=True)[1]], list(groups))
    return _add_fonts(ax)


def learning_chart(curve: pd.DataFrame, ax: Axes | None) -> Axes:
    note = f"Against {curve.field[0]}, on the same {curve.n[0]:,} games. {BARS}."
    ax = framed(ax, "Learning curve", "Deals learned from", "Points a game", note)
    table = focused(curve, "mean_score").assign(deals=curve.deals * 1.0)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    return lines(ax, table, "deals", "mean_score")
