"""How often bids are made, and whether `expert` knows it."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ohio_lab.analysis.blocks import block_sums, grid, mean_of, tabulate
from ohio_lab.analysis.charts.style import FEWEST, MUTED
from ohio_lab.analysis.display import MADE, Column
from ohio_lab.bots.learned.expert import network_kernel, rate
from ohio_lab.bots.learned.settings import settings_for
from ohio_lab.core.jit import records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.play import place_bid
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS
from ohio_lab.games.ohio.view import view_of
from ohio_lab.games.rulebook import POINT, rounds_of
from ohio_lab.studies.charts import draw_lines, heat_chart
from ohio_lab.studies.replay import rewind
from ohio_lab.studies.result import Layout, Study
from ohio_lab.studies.topic import Hands, SelfPlay, Setup
from ohio_lab.studies.topics.columns import CASES, DEAL_POINTS, HAND_SIZE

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


@network_kernel
def _forecast(
    settings: np.ndarray, rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, out: np.ndarray
) -> None:
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            rewind(round, deals[0], log)
            for position in range(round.players):
                bid, view = log.table.bids[position], view_of(round, deals[0])
                out[game, index, position] = rate(settings[0].brain, view, 1 << bid, bid, True)[1]
                place_bid(round, deals[0], bid)


@lru_cache(maxsize=1)
def _settings(setup: Setup) -> Any:
    return settings_for(setup.expert_weights())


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
