"""A chart of every kind follows matplotlib's settings, fits a small Axes and reads in grey."""

from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import ohio_lab as ol
from ohio_lab.render.chart import COLOURS, Bars, HeatMap, Histogram, Lines, Panels, Stacks
from ohio_lab.render.plotting import draw, picture
from ohio_lab.render.result import Column
from ohio_lab.stats.tables import grid

CARDS, BID, BOT = Column("cards", "Cards"), Column("bid", "Bid"), Column("bot", "")
MADE = Column("rate", "Bids made", ".1%")
TITLE = "How often each bid is made: expert playing to win"


def with_rates(table):
    rate = np.linspace(0.1, 0.9, len(table))
    return table.assign(rate=rate, low=rate - 0.05, high=rate + 0.05, n=100)


BY_BOT = with_rates(grid(bot=["a", r"$\x$", "_c"], cards=range(1, 5)))
CELLS = with_rates(grid(cards=range(1, 14), bid=range(14)).query("bid <= cards"))
CHARTS = {
    "lines": Lines(TITLE, BY_BOT, CARDS, MADE, note="From 9 deals.", group=BOT),
    "bars": Bars(TITLE, BY_BOT, CARDS, MADE, group=BOT),
    "stacks": Stacks(TITLE, BY_BOT, CARDS, MADE, layers=["low", "high"]),
    "histogram": Histogram(TITLE, BY_BOT, CARDS, MADE, group=BOT, width=1, means=[1, 2, 3]),
    "heat map": HeatMap(TITLE, CELLS, CARDS, MADE, note="From 9 deals.", up=BID, fewest=30),
}


def small_axes():
    return Figure((3.4, 2.6), layout="constrained").add_subplot()


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_fits_a_column_of_print(name):
    ax = draw(CHARTS[name], small_axes())
    ax.figure.draw_without_rendering()
    whole = ax.figure.bbox.padded(1)
    for box in (ax.get_tightbbox(), *(text.get_window_extent() for text in ax.texts)):
        assert whole.contains(*box.min) and whole.contains(*box.max)
    assert ax.bbox.height > 0.4 * whole.height and ax.bbox.width > 0.6 * whole.width


def test_a_small_heat_map_can_be_read_or_left_bare():
    ax = draw(CHARTS["heat map"], small_axes(), title=False)
    ax.figure.draw_without_rendering()
    assert not ax.get_title("left") and len(ax.texts) == len(CELLS)
    assert min(text.get_size() for text in ax.texts) >= 5.5
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    bare = draw(CHARTS["heat map"], small_axes(), "Figure 1", labels=False)
    assert bare.get_title("left") == "Figure 1" and not bare.texts and bare.images[0].colorbar


def test_groups_and_shades_differ_in_grey():
    lines = draw(CHARTS["lines"], small_axes()).get_legend().get_lines()
    assert len({line.get_marker() for line in lines}) == 3
    assert len({line.get_linestyle() for line in lines}) == 3
    assert len({bar.get_hatch() for bar in draw(CHARTS["bars"], small_axes()).patches}) == 3
    for table in (CELLS, CELLS.assign(rate=CELLS.rate - 0.5)):
        image = draw(HeatMap("", table, CARDS, MADE, up=BID), small_axes()).images[0]
        greys = image.cmap(np.linspace(0, 1, 20))[:, :3] @ (0.3, 0.59, 0.11)
        assert (np.diff(greys) > 0).all()


def test_a_users_settings_win_and_none_is_changed():
    before = dict(matplotlib.rcParams)
    assert to_hex(draw(CHARTS["lines"], small_axes()).lines[0].get_color()).upper() == COLOURS[0]
    assert dict(matplotlib.rcParams) == before
    settings = {
        "font.size": 9, "font.family": "serif", "image.cmap": "Greys", "figure.figsize": (3, 2.5),
        "axes.prop_cycle": "cycler(color=['red'])", "savefig.dpi": 50,
    }  # fmt: skip
    with matplotlib.rc_context(settings):
        ax = draw(CHARTS["lines"], small_axes())
        assert (ax.xaxis.label.get_size(), ax.xaxis.label.get_family()) == (9, ["serif"])
        assert {line.get_color() for line in ax.lines} == {"red"}
        assert draw(CHARTS["heat map"], small_axes()).images[0].cmap.name == "Greys"
        assert int.from_bytes(picture(CHARTS["lines"], "png")[16:20]) == 150  # its width


def test_panels_take_the_place_of_one_axes():
    figure = draw(Panels("", [CHARTS["lines"], CHARTS["bars"]]), small_axes()).figure
    assert len(figure.axes) == 2 and figure.get_figheight() == 5.2


def test_rare_cases_leave_a_gap_and_do_not_close_it():
    table = CELLS.assign(n=np.where(CELLS.bid.isin([2, 3]) | (CELLS.bid > 5), 1, 100))
    ax = draw(HeatMap(TITLE, table, CARDS, MADE, up=BID, fewest=30), small_axes())
    assert [label.get_text() for label in ax.get_yticklabels()] == list("012345")
    ax = draw(Lines(TITLE, table[table.cards == 9], BID, MADE, fewest=30), small_axes())
    assert np.isnan(ax.lines[0].get_ydata()).tolist() == [False, False, True, True, False, False]


def test_short_words_along_the_bottom_do_not_run_together():
    table = CELLS.assign(cards=CELLS.cards.map("{:02}NT".format))
    ax = draw(HeatMap(TITLE, table, CARDS, MADE, up=BID), small_axes())
    ax.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) == 13 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_guide_can_be_read_in_a_column_of_print():
    guide = ol.reference("guide")
    ax = guide.plot(small_axes(), title=False)
    assert len(ax.texts) == (guide.table.tenths != 0).sum()
    assert min(text.get_size() for text in [*ax.texts, *ax.get_yticklabels()]) >= 5
