"""How well each scoring system lets the better player win."""

from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import win_shares
from ohio_lab.analysis.study import Layout, Study, bar_chart
from ohio_lab.analysis.topic import Setup, Topic, watch
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.scoring import SYSTEMS
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.model import presets
from ohio_lab.stats.blocks import WHOLE_WIN, block_sums, mean_of, tabulate, variance_of
from ohio_lab.stats.display import Column

SYSTEM = Column("scoring", "Scoring")
WINS = Column("win_rate", "Games won by the better player", ".1%")
LAYOUT = Layout(
    "How well the scoring rewards skill",
    (SYSTEM, WINS, Column("edge", "Skill over luck", ".2f")),
    bar_chart(SYSTEM, WINS),
    "Skill over luck is the bot's mean margin over the others, divided by the standard deviation "
    "of that margin in one game. Ohio's named systems have no nil bonus, "
    "and a half of Peskac is its deals alone.",
)


def _count(setup: Setup, *chunks: Chunk) -> np.ndarray:
    totals = np.stack([chunk.results["score"].sum(axis=1, dtype=np.int64) for chunk in chunks], 1)
    margins = setup.rules.players * totals[..., 0] - totals.sum(axis=-1)
    wins = np.rint(WHOLE_WIN * win_shares(totals)[..., 0])
    systems = np.arange(len(chunks))
    return block_sums(chunks[0].first_game, systems, len(chunks), [margins, margins**2, wins])


def _variants(rules: Any) -> dict[str, Any]:
    if isinstance(rules, PeskacRules):
        halves = {kind: [k for k in rules.schedule if k == kind] for kind in rules.schedule}
        others = {name: presets.rules(rules, schedule=deals) for name, deals in halves.items()}
        return {"whole match": rules} | others
    others = {name: presets.rules(rules, scoring=name, nil_bonus=None) for name in SYSTEMS}
    return {"these rules" + ", with nil bonus" * (rules.nil_bonus is not None): rules} | others


def _measure(setup: Setup) -> Study:
    games = _variants(setup.rules)
    (sums,) = watch(setup, [setup.seating(rules=rules) for rules in games.values()], [_count])
    table = tabulate(
        pd.DataFrame({"scoring": list(games)}),
        sums,
        win_rate=mean_of(3, WHOLE_WIN),
        edge=lambda sums: mean_of(1)(sums) / np.sqrt(variance_of(sums)),
    )
    return Study(table, setup.note(), setup.seed, LAYOUT)


TOPIC = Topic(LAYOUT, 10_000, _measure, field="counter", has_peskac=True)
