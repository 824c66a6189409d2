"""The look of every chart: ours, wherever the user has left matplotlib's settings alone."""

import textwrap
from collections.abc import Sequence
from itertools import cycle, islice
from numbers import Real
from typing import Any

from matplotlib import rcParams, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.rcsetup import cycler
from matplotlib.transforms import ScaledTranslation

from ohio_lab.base.text import printable
from ohio_lab.render.chart import COLOURS

# Groups differ in these as well as in colour, so that a chart reads in grey.
MARKERS, DASHES = "os^Dv<>PXp", ("-", "--", "-.", ":")
HATCHES = ("", "///", "...", "xxx", "\\\\\\", "ooo", "+++", "---", "|||", "**")
MUTED = "#D0D7DD"
OURS = {
    "figure.figsize": (7.4, 4.2),
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "grid.color": "#E4E4E4",
    "lines.markersize": 5,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}
NARROW = (4.8, 4.0)  # inches, at which the words can still be read when the chart fits a phone
SMALLEST_SCALE, SMALLEST_TYPE = 0.7, 4.5  # the second in points
LETTER = 0.58  # the width of an average letter, over its size


def is_untouched(name: str) -> bool:
    return bool(rcParams[name] == rcParamsDefault[name])  # type: ignore[index]


def setting(name: str) -> Any:
    """Return one of `rcParams`. No global setting is ever changed."""
    return OURS[name] if name in OURS and is_untouched(name) else rcParams[name]  # type: ignore[index]


def colours(number: int) -> list[str]:
    return list(islice(cycle(setting("axes.prop_cycle").by_key().get("color", "k")), number))


def literal(text: object) -> str:
    """Keep a user's text from being read as mathematics."""
    if isinstance(text, Real):
        return f"{text:g}".replace("-", "−")
    return "\n".join(map(printable, str(text).split("\n"))).replace("$", r"\$")


class Frame:
    """An Axes, and the room that it has for words."""

    def __init__(self, ax: Axes, margin: float = 0) -> None:
        self.ax, grid, whole = ax, ax.get_gridspec(), ax.figure.bbox
        rows, columns = grid.get_geometry() if grid else (1, 1)
        if place := ax.get_subplotspec():
            across, up = len(place.colspan) / columns, len(place.rowspan) / rows
        else:
            across, up = ax.get_position().size
        self.width = 72 * across * whole.width / ax.figure.dpi  # in points
        self.height = 72 * up * whole.height / ax.figure.dpi
        self.is_narrow = self.width <= 72 * NARROW[0] + 1
        fit = max(SMALLEST_SCALE, min(self.width / (72 * NARROW[0]), 1))
        self.scale = fit if is_untouched("font.size") else 1
        self._axis_margin = 4 * self.size("axes.labelsize")
        self.margin = max(margin, self._axis_margin)  # what the labels on the left take
        self.beside = 0.0  # and a legend on the right
        self._dress()

    def size(self, name: str) -> float:
        """Return a size of type in points. Words shrink in a small Axes, unless a size was set."""
        points = FontProperties(size=setting(name)).get_size_in_points()
        return float(points * (self.scale if is_untouched(name) else 1))

    def wrapped(self, text: object, size: float, room: float | None = None) -> str:
        letters = (room or self.width - self.margin) / (LETTER * size)
        return textwrap.fill(literal(text), max(int(letters), 12))

    def names_on_left(self, names: Sequence[object]) -> None:
        """Name each row, in two fifths of the width: on several lines, or else in smaller type."""
        size, room, height = self.size("ytick.labelsize"), 0.4 * self.width, 0.65 * self.height
        words = [self.wrapped(name, size, room) for name in names]
        if 1.1 * size * len(words) * max(word.count("\n") + 1 for word in words) > height:
            words = [literal(name) for name in names]
            fit = min(height / len(words), room / (LETTER * max(map(len, words))))
            size = min(size, max(fit, SMALLEST_TYPE))
        self.ax.set_yticks(range(len(words)), words)
        self.ax.tick_params(axis="y", labelsize=size)
        longest = max(len(line) for word in words for line in word.split("\n"))
        self.margin = max(self.margin, self._axis_margin + LETTER * size * longest)

    def label(self, across: str, up: str) -> None:
        size = self.size("axes.labelsize")
        self.ax.set_xlabel(self.wrapped(across, size), size=size)
        self.ax.set_ylabel(self.wrapped(up, size, 0.65 * self.height), size=size)

    def _dress(self) -> None:
        ax = self.ax
        ax.set_axisbelow(True)
        for side, spine in ax.spines.items():
            spine.set_visible(spine.get_visible() and setting(f"axes.spines.{side}"))
            spine.set_color(setting("axes.edgecolor"))
        ax.tick_params(grid_color=setting("grid.color"))
        for axis, name in ((ax.xaxis, "xtick"), (ax.yaxis, "ytick")):
            length, size = setting(f"{name}.major.size"), self.size(f"{name}.labelsize")
            axis.set_tick_params(length=length, labelsize=size)

    def entitle(self, title: str, note: str) -> None:
        """Put the title over the chart, and the note under the title."""
        size, small = self.size("axes.titlesize"), 0.85 * self.size("font.size")
        note = self.wrapped(note, 0.92 * small)
        self.ax.set_title(
            self.wrapped(title, 1.08 * size),
            loc=setting("axes.titlelocation"),
            size=size,
            weight=setting("axes.titleweight"),
            pad=rcParams["axes.titlepad"] + 1.25 * small * len(note.splitlines()) + 2,
        )
        if note:
            above = (0, 1), (0, 5), "axes fraction", "offset points"
            self.ax.annotate(note, *above, size=small, alpha=0.7, va="bottom", in_layout=False)

    def legend(self, handles: Sequence[Artist], names: Sequence[object], title: str = "") -> None:
        """Name the lines or bars: beside the chart, or under a narrow one."""
        ax, size = self.ax, self.size("legend.fontsize")
        words = [self.wrapped(str(name), size, 0.6 * self.width) for name in names]
        legend = ax.legend(
            handles,
            words,
            title=literal(title),
            fontsize=size,
            title_fontsize=size,
            frameon=setting("legend.frameon"),
            loc="upper center" if self.is_narrow else "upper left",
            ncols=self._legend_columns(words, size),
            columnspacing=1,
        )
        if self.is_narrow:
            drop = 1.4 * (self.size("xtick.labelsize") + self.size("axes.labelsize")) / 72
            below = ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
            legend.set_bbox_to_anchor((0.5, 0), ax.transAxes + below)
        else:
            legend.set_bbox_to_anchor((1, 1))
            self.beside = size * (3.5 + LETTER * max(map(len, "\n".join(words).split("\n"))))

    def _legend_columns(self, words: Sequence[str], size: float) -> int:
        each = size * (3.5 + LETTER * max(map(len, words)))
        return max(int((self.width - self.margin) / each), 1) if self.is_narrow else 1
