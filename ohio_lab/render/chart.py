"""Charts as data: what each shows, and nothing of how it is drawn."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from ohio_lab.render.columns import Column, Columns

FEWEST = 30  # a figure from fewer cases than this is too rough to draw
# One for each group of a chart: Okabe and Ito's and three of Paul Tol's, for colour blindness.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00",
    "#56B4E9", "#000000", "#882255", "#999933", "#888888",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Chart:
    """What every chart has. In a report, `name` is its file's and `caption` goes under it."""

    title: str
    _: KW_ONLY
    note: str = ""  # sentences on where the figures come from; how to read them is added
    name: str = ""
    caption: str = ""


@dataclass(frozen=True, eq=False)
class TableChart(Chart):
    """A `measure`, with any interval that the table has for it, at each value of a `key`."""

    table: Columns
    key: Column
    measure: Column
    _: KW_ONLY
    group: Column | None = None  # each of its values has a colour, and its label heads the legend
    fewest: int = 0  # a row is left out if its `n` is smaller
    ticks: Mapping[int, str] = field(default_factory=dict)  # words for a key that is a number
    limits: tuple[float, float] | None = None  # of the measure
    level: tuple[float, str] | None = None  # a value to rule a line at, and its name


@dataclass(frozen=True, eq=False)
class Lines(TableChart):
    """A line for each group, against a key that is a number."""

    diagonal: bool = field(default=False, kw_only=True)  # where the key and the measure agree


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(TableChart):
    """A bar for each row, from the top down, or if `upright` from the left."""

    upright: bool = False
    strong: Collection[object] = ()  # the keys of bars that stand out
    muted: Collection[object] = ()


@dataclass(frozen=True, eq=False)
class Stacks(TableChart):
    """An upright bar for each row, in which the columns named by `layers` add up to the measure."""

    layers: Sequence[str] = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Histogram(TableChart):
    """The share of each group in bins of equal `width`, about each key. Dashes mark the `means`."""

    width: float = field(kw_only=True)
    means: Sequence[float] = field(kw_only=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatMap(TableChart):
    """A cell for each row, with the key across. Each axis is in the order of its sorted values."""

    up: Column
    from_top: bool = False


@dataclass(frozen=True, eq=False)
class Panels(Chart):
    """Several charts, one above another, each under its own title."""

    charts: Sequence[Chart]
