"""Drawing each kind of chart with matplotlib."""

from collections.abc import Sequence
from functools import singledispatch
from io import BytesIO
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import CenteredNorm, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import EngFormatter, MaxNLocator

from ohio_lab.base.errors import InputError
from ohio_lab.render.chart import Bars, Chart, HeatMap, Histogram, Lines, Panels, Stacks, TableChart
from ohio_lab.render.columns import Column, interval_names
from ohio_lab.render.style import (
    DASHES,
    HATCHES,
    MARKERS,
    MUTED,
    NARROW,
    SMALLEST_TYPE,
    Frame,
    colours,
    is_untouched,
    literal,
    setting,
)

PIXELS_ACROSS = 960
SMALLEST_WITH_RANGE = 6.5  # points, of the type in a cell that has a ±
DIGIT = 0.64  # the width of one, over its size
WHISKERS = "Thin lines show where the true figure very likely lies (95%)."


def draw(chart: Chart, ax: Axes | None, title: bool | str = True, labels: bool = True) -> Axes:
    """Draw on `ax`, or in a new figure. `title` and `labels` are as in `Charted.plot`."""
    if ax is None:
        from matplotlib import pyplot  # which chooses a backend, so not for a chart that is saved

        ax = pyplot.subplots(figsize=setting("figure.figsize"), layout="constrained")[1]
    elif not isinstance(ax, Axes):
        raise InputError(f"A chart is drawn on a matplotlib Axes, not on {type(ax).__name__}.")
    if isinstance(chart, Panels):
        axes = _split(ax, len(chart.charts))
        margin = 0.0  # panels share a left edge, so a title has the room that those above left it
        for part, panel in zip(chart.charts, axes, strict=True):
            margin = _draw_one(part, panel, bool(title), labels, margin)
        return axes[0]
    _draw_one(chart, ax, title, labels)
    return ax


def _draw_one(chart: Chart, ax: Axes, title: bool | str, labels: bool, margin: float = 0) -> float:
    """Draw one chart, with at least this `margin` on its left. Return the margin that it took."""
    assert isinstance(chart, TableChart)
    frame, table, key = Frame(ax, margin), _tidy(chart), ""
    if table.empty:
        frame.label(chart.key.label, chart.measure.label)
        ax.set(xticks=[], yticks=[])
    else:
        key = _plot(chart, frame, table)
    if isinstance(title, str):
        frame.entitle(title, "")
    elif title:
        frame.entitle(chart.title, " ".join(filter(None, [chart.note, chart.measure.meaning, key])))
    if table.empty:
        ax.text(0.5, 0.5, "Too few cases to draw", transform=ax.transAxes, ha="center")
    elif isinstance(chart, HeatMap):
        _explain_cells(chart, frame, table, labels)
    return frame.margin


def picture(chart: Chart, kind: str, is_narrow: bool = False) -> bytes:
    """Return a chart as a PNG, SVG or PDF file, without opening a window."""
    size = NARROW if is_narrow else setting("figure.figsize")
    dpi = PIXELS_ACROSS / size[0] if is_untouched("savefig.dpi") else None
    figure, file = Figure(size, dpi, layout=(engine := ConstrainedLayoutEngine())), BytesIO()
    draw(chart, figure.add_subplot())
    engine.execute(figure)
    figure.set_layout_engine(None)  # or saving would draw everything twice
    figure.savefig(file, format=kind)
    return file.getvalue()


def _split(ax: Axes, number: int) -> list[Axes]:
    """Put several Axes, one above another, in the place of one."""
    figure, place = ax.figure, ax.get_subplotspec()
    if place is None:
        raise InputError("This chart has several panels, so its Axes must come from subplots().")
    ax.remove()
    if isinstance(figure, Figure) and not figure.axes:
        figure.set_figheight(figure.get_figheight() * number)
    rows = place.subgridspec(number, 1)
    return [figure.add_subplot(rows[row]) for row in range(number)]


def _tidy(chart: TableChart) -> pd.DataFrame:
    """Return the rows to draw, with columns `key`, `value`, `low`, `high`, `group` and `up`."""
    data, value = chart.table, chart.measure.name
    low, high = interval_names(data, chart.measure) or (value, value)
    names = {"key": chart.key.name, "value": value, "low": low, "high": high}
    names |= {"group": chart.group.name} if chart.group else {}
    names |= {"up": chart.up.name} if isinstance(chart, HeatMap) else {}
    table = pd.DataFrame({new: data[old] for new, old in names.items()})
    table = table.astype(dict.fromkeys(["value", "low", "high"], float))
    if chart.fewest:
        table = table[(np.fromiter(data["n"], float) >= chart.fewest) & table.low.notna()]
    return table if chart.group else table.assign(group="")


def _span(chart: TableChart, column: Column, drawn: pd.Series) -> list[object]:
    """Return an axis's values in order, with the numbers between them that are too rare to draw."""
    if drawn.dtype.kind not in "iu":
        return list(drawn.drop_duplicates().sort_values())
    every = np.unique(np.fromiter(chart.table[column.name], int))
    return list(every[(drawn.min() <= every) & (every <= drawn.max())].tolist())


def _errors(table: pd.DataFrame) -> np.ndarray:
    return np.abs([table.value - table.low, table.high - table.value])


def _whiskers(table: pd.DataFrame) -> str:
    return WHISKERS if (table.low < table.high).any() else ""


def _in_units(axis: Axis, column: Column) -> None:
    if column.is_share:
        axis.set_major_formatter(lambda share, _: f"{100 * share:z.4g}%".replace("-", "−"))


def _mark_measure(chart: TableChart, frame: Frame, is_upright: bool = True) -> str:
    """Scale and rule the measure's axis, and return words for any level that is marked on it."""
    ax = frame.ax
    axis, rule = (ax.yaxis, ax.axhline) if is_upright else (ax.xaxis, ax.axvline)
    _in_units(axis, chart.measure)
    axis.grid(True)
    if chart.limits:
        low, high = chart.limits
        (ax.set_ylim if is_upright else ax.set_xlim)(low, high + (high - low) / 50)
    if not chart.level:
        return ""
    rule(chart.level[0], color=rcParams["text.color"], linestyle="--", linewidth=1)
    return f" Dashed: {chart.level[1]}."


def _mark_keys(frame: Frame, places: Sequence[float], names: Sequence[object]) -> None:
    """Name places along the bottom. If they would run together, skip, slant or shrink them."""
    words = [literal(name) for name in names]
    longest = max(len(line) for word in words for line in word.split("\n"))
    needed = (DIGIT * longest + 0.3) * frame.size("xtick.labelsize") * len(words)
    are_numbers = all(isinstance(name, int | float | np.number) for name in names)
    step = int(np.ceil(needed / max(frame.width - frame.margin - frame.beside, frame.width / 4)))
    if step > 1 and not are_numbers and longest > 4:
        frame.ax.set_xticks(places, words, rotation=40, ha="right", rotation_mode="anchor")
    elif are_numbers:
        frame.ax.set_xticks(places[::step], words[::step])
    else:
        fit = min((frame.width - frame.margin) / needed, 1) * frame.size("xtick.labelsize")
        frame.ax.set_xticks(places, words, size=max(fit, SMALLEST_TYPE))


def _name_groups(
    chart: TableChart, frame: Frame, handles: Sequence[Artist], names: Sequence[object]
) -> None:
    if chart.group:
        frame.legend(handles, names, chart.group.label)


@singledispatch
def _plot(chart: TableChart, frame: Frame, table: pd.DataFrame) -> str:
    """Draw the rows and label the axes. Return a sentence on how to read them."""
    raise NotImplementedError


@_plot.register
def _lines(chart: Lines, frame: Frame, table: pd.DataFrame) -> str:
    ax, groups = frame.ax, dict(list(table.groupby("group", sort=False, observed=True)))
    looks, handles = zip(colours(len(groups)), cycle(MARKERS), cycle(DASHES)), []
    size = frame.scale * setting("lines.markersize")
    for found, (colour, marker, dashes) in zip(groups.values(), looks, strict=True):
        rows = found.sort_values("key")
        if chart.fewest and rows.key.is_unique:  # a line breaks where a row was too rare to draw
            rows = rows.set_index("key").reindex(_span(chart, chart.key, rows.key)).reset_index()
        ax.fill_between(rows.key, rows.low, rows.high, color=colour, alpha=0.15, linewidth=0)
        ax.errorbar(rows.key, rows.value, _errors(rows), fmt="none", color=colour, linewidth=1)
        handles += ax.plot(rows.key, rows.value, color=colour, marker=marker, ms=size, ls=dashes)
    _name_groups(chart, frame, handles, list(groups))
    keys = sorted(chart.ticks or table.key.unique())
    if chart.ticks or (table.key.dtype.kind == "i" and len(keys) <= 18 and keys[-1] < 10_000):
        _mark_keys(frame, keys, [chart.ticks.get(key, key) for key in keys])
    elif keys[-1] >= 10_000:
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    elif table.key.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    _in_units(ax.xaxis, chart.key)
    if chart.diagonal:
        ax.axline((0, 0), slope=1, color=setting("axes.edgecolor"), linewidth=1, zorder=0)
        ax.set_xlim(chart.limits)
    frame.label(chart.key.label, chart.measure.label)
    return _whiskers(table) + _mark_measure(chart, frame)


@_plot.register
def _bars(chart: Bars, frame: Frame, table: pd.DataFrame) -> str:
    """With a group, the rows that share a key lie side by side."""
    ax, (kinds, groups) = frame.ax, pd.factorize(table.group)
    places, keys = pd.factorize(table.key) if chart.group else (np.arange(len(table)), table.key)
    width, shades = 0.7 / len(groups), np.array([to_rgb(c) for c in colours(len(groups))])[kinds]
    if not chart.group:  # paler, so that the whisker shows
        shades[~table.key.isin(chart.strong)] += (1 - shades[0]) * 0.45
        shades[table.key.isin(chart.muted)] = to_rgb(MUTED)
    errors = _errors(table)
    bars = (ax.bar if chart.upright else ax.barh)(
        places + (kinds - (len(groups) - 1) / 2) * width, table.value, width, color=shades,
        hatch=list(np.take(HATCHES, kinds, mode="wrap")), edgecolor=ax.get_facecolor(),
        linewidth=0, ecolor=rcParams["text.color"], error_kw={"linewidth": 1},
        xerr=None if chart.upright else errors, yerr=errors if chart.upright else None,
    )  # fmt: skip
    names = [chart.ticks.get(key, key) for key in keys]
    if chart.upright:
        _mark_keys(frame, range(len(names)), names)
        frame.label(chart.key.label, chart.measure.label)
    else:
        frame.names_on_left(names)
        frame.label(chart.measure.label, chart.key.label)
        ax.invert_yaxis()
    _name_groups(chart, frame, [bars[n] for n in np.unique(kinds, return_index=True)[1]], [*groups])
    return _whiskers(table) + _mark_measure(chart, frame, chart.upright)


@_plot.register
def _stacks(chart: Stacks, frame: Frame, table: pd.DataFrame) -> str:
    ax, places, base = frame.ax, range(len(table)), np.zeros(len(table))
    handles: list[Artist] = []
    ax.use_sticky_edges = False  # or the tallest bar would touch the top
    for layer, colour, hatch in zip(chart.layers, colours(len(chart.layers)), cycle(HATCHES)):
        heights, edge = np.fromiter(chart.table[layer], float), ax.get_facecolor()
        handles += ax.bar(places, heights, 0.7, base, color=colour, hatch=hatch, ec=edge)[:1]
        base = base + heights
    ax.errorbar(places, table.value, _errors(table), fmt="none", c=rcParams["text.color"], lw=1)
    shown = places[:: 1 + int(len(table) * 40 / frame.width)]
    _mark_keys(frame, shown, [table.key.iloc[place] for place in shown])
    ax.set_ylim(0)
    frame.label(chart.key.label, chart.measure.label)
    if handles:
        frame.legend(handles[::-1], chart.layers[::-1])
    return _whiskers(table) + _mark_measure(chart, frame)


@_plot.register
def _histogram(chart: Histogram, frame: Frame, table: pd.DataFrame) -> str:
    ax, groups, handles = frame.ax, dict(list(table.groupby("group", sort=False))), []
    looks = zip(colours(len(groups)), cycle(DASHES), chart.means)
    for rows, (colour, dashes, mean) in zip(groups.values(), looks, strict=True):
        edges = np.append(rows.key, rows.key.iloc[-1] + chart.width) - chart.width / 2
        ax.stairs(rows.high, edges, baseline=rows.low, fill=True, color=colour, alpha=0.2)
        handles.append(ax.stairs(rows.value, edges, color=colour, linewidth=1.6, linestyle=dashes))
        ax.axvline(mean, color=colour, linestyle=dashes, linewidth=0.8)
    frame.label(chart.key.label, chart.measure.label)
    _name_groups(chart, frame, handles, list(groups))
    key = "Upright lines mark the averages, and shading where each curve very likely lies (95%)."
    return key + _mark_measure(chart, frame)


def _grid(chart: HeatMap, table: pd.DataFrame) -> pd.DataFrame:
    ups, keys = _span(chart, chart.up, table.up), _span(chart, chart.key, table.key)
    return table.set_index(["up", "key"]).value.unstack().reindex(index=ups, columns=keys)


@_plot.register
def _heat_map(chart: HeatMap, frame: Frame, table: pd.DataFrame) -> str:
    """The shades only ever grow lighter, so that they read in grey. With both signs, 0 is grey."""
    ax, grid, is_signed = frame.ax, _grid(chart, table), table.value.min() < 0
    norm = CenteredNorm() if is_signed else Normalize(0, 1 if chart.measure.is_share else None)
    shades = "cividis" if is_signed and is_untouched("image.cmap") else None
    ax.imshow(grid, shades, norm, aspect="auto", origin="upper" if chart.from_top else "lower")
    frame.names_on_left(list(grid.index))
    _mark_keys(frame, range(grid.shape[1]), list(grid.columns))
    frame.label(chart.key.label, chart.up.label)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    key = [f"{chart.measure.label}{', in %' * chart.measure.is_share}."]
    if _whiskers(table) and not frame.is_narrow:
        key.append("± is how far off it may be (95%).")
    return " ".join(
        key + ["Blank: too rare to say."] * bool(chart.fewest and grid.size > len(table))
    )


def _explain_cells(chart: HeatMap, frame: Frame, table: pd.DataFrame, labels: bool) -> None:
    """Write each cell's figure as large as fits. Give a scale too, if there is room or need."""
    ax, grid, measure = frame.ax, _grid(chart, table), chart.measure
    has_scale = not (labels and frame.is_narrow)
    if has_scale:
        _add_scale(frame, measure)
    if engine := getattr(ax.figure.figure, "get_layout_engine", lambda: None)():
        engine.execute(ax.figure.figure)
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi / grid.shape[::-1]
    size = frame.size("ytick.labelsize")
    scale = 100 if measure.is_share else 1
    digits = int(not measure.is_share and table.value.abs().max() < 20 and measure.style != ".0f")
    figures = [f"{scale * value:z.{digits}f}".replace("-", "−") for value in table.value]
    reaches = scale * (table.high - table.low) / 2
    ranges = [f"±{reach:.{digits}f}" if reach > 0.5 / 10**digits else "" for reach in reaches]

    def fit(words: Sequence[str]) -> float:
        lines = [word.split("\n") for word in words]
        longest = max(len(line) - line.count(".") / 2 for each in lines for line in each)
        tallest = 1.35 * max(map(len, lines)) - 0.25
        return float(min(0.8 * size, width / (DIGIT * longest + 0.2), height / tallest))

    both = [
        [f"{f}{gap}{r}".strip() for f, r in zip(figures, ranges, strict=True)] for gap in ("\n", "")
    ]
    words = max(both, key=fit)
    words = figures if frame.is_narrow or fit(words) < SMALLEST_WITH_RANGE else words
    if labels and (points := fit(words)) >= SMALLEST_TYPE:
        image = ax.images[-1]
        is_dark = image.to_rgba(table.value.to_numpy())[:, :3] @ (0.3, 0.59, 0.11) < 0.5
        places = zip(
            grid.columns.get_indexer(table.key), grid.index.get_indexer(table.up), strict=True
        )
        for place, word, dark in zip(places, words, is_dark, strict=True):
            ink = "white" if dark else "black"
            ax.text(*place, word, ha="center", va="center", size=points, c=ink, in_layout=False)
    elif not has_scale:
        _add_scale(frame, measure)


def _add_scale(frame: Frame, measure: Column) -> None:
    ax, size = frame.ax, frame.size("axes.labelsize")
    bar = ax.figure.colorbar(ax.images[-1], ax=ax, pad=0.02)
    bar.set_label(frame.wrapped(measure.label, size, 0.65 * frame.height), size=size)
    bar.ax.tick_params(labelsize=frame.size("ytick.labelsize"))
    bar.ax.spines[:].set_visible(False)
    _in_units(bar.ax.yaxis, measure)
