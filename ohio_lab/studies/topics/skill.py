"""How well each scoring system lets the better player win."""

import numpy as np
import pandas as pd

from ohio_lab.analysis.display import Column
from ohio_lab.analysis.duplicate import win_shares
from ohio_lab.engine.seating import Chunk
from ohio_lab.engine.tallies import WHOLE_WIN
from ohio_lab.games import presets
from ohio_lab.games.ohio.scoring import SYSTEMS
from ohio_lab.studies.blocks import block_sums, mean_of, tabulate, variance_of
from ohio_lab.studies.charts import bar_chart
from ohio_lab.studies.result import Layout, Study
from ohio_lab.studies.topic import Setup, Topic, watch

SYSTEM = Column("scoring", "Scoring")
WINS = Column("win_rate", "Games won by the better player", ".1%")
LAYOUT = Layout(
    "How well each scoring system rewards skill",
    (SYSTEM, WINS, Column("edge", "Skill over luck", ".2f")),
    bar_chart(SYSTEM, WINS),
    "Skill over luck is the bot's mean margin over the others, divided by the standard deviation "
    "of that margin in one game. The named systems have no nil bonus.",
)


def _count(setup: Setup, *chunks: Chunk) -> np.ndarray:
    totals = np.stack([chunk.results["score"].sum(axis=1, dtype=np.int64) for chunk in chunks], 1)
    margins = setup.rules.players * totals[..., 0] - totals.sum(axis=-1)
    wins = np.rint(WHOLE_WIN * win_shares(totals)[..., 0])
    systems = np.arange(len(chunks))
    return block_sums(chunks[0].first_game, systems, len(chunks), [margins, margins**2, wins])


def _measure(setup: Setup) -> Study:
    games = {"these rules": setup.rules} | {
        name: presets.rules(setup.rules, scoring=name, nil_bonus=None) for name in SYSTEMS
    }
    (sums,) = watch(setup, [setup.seating(rules=rules) for rules in games.values()], [_count])
    table = tabulate(
        pd.DataFrame({"scoring": list(games)}),
        sums,
        win_rate=mean_of(3, WHOLE_WIN),
        edge=lambda sums: mean_of(1)(sums) / np.sqrt(variance_of(sums)),
    )
    return Study(table, setup.note(), setup.seed, LAYOUT)


TOPIC = Topic(LAYOUT, 10_000, _measure, field="counter")
