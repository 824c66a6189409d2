"""What it costs to bid for something other than expected score."""

import pandas as pd

from ohio_lab.analysis.duplicate import SCORE, Entry, measure_columns, play_duplicate
from ohio_lab.analysis.study import Layout, Study, bar_chart
from ohio_lab.analysis.topic import Setup, Topic
from ohio_lab.stats.display import MADE, POINTS, WINS, Column
from ohio_lab.stats.intervals import sample_mean, with_ends

STYLES: dict[str, dict[str, int]] = {
    "best expected score": {},
    "likeliest number": {"likeliest": True},
    "one lower": {"shade": -1},
    "one higher": {"shade": 1},
    "two lower": {"shade": -2},
    "two higher": {"shade": 2},
}
STYLE, COST = Column("style", "Bid"), Column("cost", "Points lost a game", ".1f")
LAYOUT = Layout(
    "What each way of bidding costs",
    (STYLE, POINTS, COST, MADE, WINS),
    bar_chart(STYLE, COST),
    "Only the bids differ. A shaded bid stays legal, so a nil cannot go lower.",
)


def _measure(setup: Setup) -> Study:
    setup.expert_weights()
    entries = [Entry(setup.rules, setup.bot(**style), setup.field) for style in STYLES.values()]
    games = range(setup.games)
    measured = play_duplicate(entries, games, setup.seed, setup.threads, setup.progress)
    costs = sample_mean(measured[:, :1, SCORE] - measured[..., SCORE])
    columns = {"style": list(STYLES)} | measure_columns(measured) | with_ends("cost", *costs)
    return Study(pd.DataFrame(columns), setup.note("duplicate game"), setup.seed, LAYOUT)


TOPIC = Topic(LAYOUT, 2_000, _measure, field="")
