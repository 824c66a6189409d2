"""How often bids are made, and whether `expert` knows it."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ohio_lab.ai.weights import expert_settings, load_weights
from ohio_lab.analysis.study import Layout, Study, draw_lines, heat_chart
from ohio_lab.analysis.topic import Hands, SelfPlay, Setup
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.expert import rate
from ohio_lab.games.ohio.game import OHIO
from ohio_lab.games.ohio.play import place_bid
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS
from ohio_lab.games.ohio.studies.columns import CASES, DEAL_POINTS, HAND_SIZE
from ohio_lab.games.ohio.view import view_of
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import rewind
from ohio_lab.stats.blocks import block_sums, grid, mean_of, tabulate
from ohio_lab.stats.charts import FEWEST, MUTED
from ohio_lab.stats.display import MADE, Column

BIDS = grid(cards=range(MAX_CARDS + 1), bid=range(MAX_CARDS + 1))
BID = Column("bid", "Bid")
OVER, UNDER = Column("overbid_rate", "Too high", ".1%"), Column("underbid_rate", "Too low", ".1%")


def _count_bids(setup: Setup, chunk: Chunk) -> np.ndarray:
    hands = Hands(setup.rules, chunk)
    outcomes = [hands.made, hands.bids > hands.tricks, hands.bids < hands.tricks, hands.scores]
    groups = hands.cards * (MAX_CARDS + 1) + hands.bids
    return block_sums(chunk.first_game, groups, len(BIDS), outcomes)


def _bids_table(rules: Rules, sums: np.ndarray) -> pd.DataFrame:
    rates = {column.name: mean_of(number) for number, column in enumerate((MADE, OVER, UNDER), 1)}
    return tabulate(BIDS, sums, **rates, mean_score=mean_of(4, POINT))


SUCCESS = SelfPlay(
    Layout(
        "How often each bid is made",
        (HAND_SIZE, BID, CASES, MADE, OVER, UNDER, DEAL_POINTS),
        heat_chart(BID, HAND_SIZE, MADE),
        "A bot picks the hands on which it makes each bid, so this is not any hand's chance.",
    ),
    _count_bids,
    _bids_table,
)

BANDS = pd.DataFrame({"band": [f"{low}–{low + 10}%" for low in range(0, 100, 10)]})
PREDICTED = Column("mean_predicted", "Predicted chance", ".1%")
FINE = 10_000  # chances are counted in whole steps of one in this many


@kernel
def _forecast(
    settings: np.ndarray, rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, out: np.ndarray
) -> None:
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            rewind(round, deals[0], log)
            for position in range(round.players):
                bid, view = log.table.bids[position], view_of(round, deals[0])
                out[game, index, position] = rate(settings[0].networks, view, 1 << bid, bid, True)[
                    1
                ]
                place_bid(round, deals[0], bid)


@lru_cache(maxsize=1)
def _settings(setup: Setup) -> Any:
    return expert_settings(load_weights(setup.expert_weights(), OHIO), OHIO)


def predicted_chances(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Return the chance that `expert` gave each bid, by game, round and position."""
    chances = np.empty(chunk.results.shape)
    _forecast(_settings(setup), rounds_of(setup.rules), chunk.logs, records(DEAL), chances)
    return chances


def _count_forecasts(setup: Setup, chunk: Chunk) -> np.ndarray:
    chances = np.rint(predicted_chances(setup, chunk) * FINE).astype(np.int64)
    bands = np.minimum(chances * len(BANDS) // FINE, len(BANDS) - 1)
    made = Hands(setup.rules, chunk).made
    return block_sums(chunk.first_game, bands, len(BANDS), [chances, made])


def _calibration_chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
    ax = draw_lines(study, ax, measure or MADE, study.table[study.table.n >= FEWEST], PREDICTED)
    ax.axline((0, 0), (1, 1), color=MUTED, linewidth=1, zorder=0)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return ax


CALIBRATION = SelfPlay(
    Layout(
        "Bids made against the chance predicted",
        (Column("band", "Band"), CASES, PREDICTED, MADE),
        _calibration_chart,
    ),
    _count_forecasts,
    lambda _, sums: tabulate(BANDS, sums, mean_predicted=mean_of(1, FINE), exact_rate=mean_of(2)),
)
