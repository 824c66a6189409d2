"""What each card is worth."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.analysis.study import Layout, Study, draw_lines
from ohio_lab.analysis.topic import SelfPlay, Setup
from ohio_lab.cards.notation import RANKS
from ohio_lab.cards.sets import rank_of
from ohio_lab.compiler.jit import inline, kernel, records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.play import apply_move, score
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS
from ohio_lab.games.ohio.studies.columns import CASES, DEAL_POINTS, HAND_SIZE
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import rewind
from ohio_lab.stats.blocks import grid, mean_of, tabulate
from ohio_lab.stats.charts import FEWEST
from ohio_lab.stats.display import MADE, Column, counted
from ohio_lab.stats.intervals import BLOCKS

RANK_NAMES = [rank.replace("T", "10") for rank in RANKS]
KINDS = ("trump", "side suit", "no trump")
KEYS = grid(cards=range(MAX_CARDS + 1), kind=KINDS, rank=RANK_NAMES)
KIND, RANK = Column("kind", "Suit"), Column("rank", "Card")
TAKES = Column("trick_rate", "Takes a trick", ".1%")
HELD, TAKEN, POINTS, BIDS_MADE = range(4)
SIZES_DRAWN = (0.25, 0.75, 1.0)  # of the way through the hand sizes


@kernel
def _add_cards(
    rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, first_game: int, sums: np.ndarray
) -> None:
    deal = deals[0]
    table = deal.table
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            by_kind = sums[(first_game + game) % BLOCKS, round.cards]
            rewind(round, deal, log)
            for position in range(round.players):
                apply_move(round, deal, log.table.bids[position])
            for number in range(log.table.cards_played):
                card, holder, winning = log.table.moves[number] + 0, table.turn, table.winning
                cell = by_kind[_kind_of(card, table.trumps), rank_of(card)]
                cell[HELD] += 1
                cell[POINTS] += score(round, log.table, holder)
                cell[BIDS_MADE] += log.table.bids[holder] == log.table.tricks[holder]
                apply_move(round, deal, card)
                if table.trick == 0:
                    taker = card if table.turn == holder else winning
                    by_kind[_kind_of(taker, table.trumps), rank_of(taker), TAKEN] += 1


@inline
def _kind_of(card: int, trumps: int) -> int:
    return 1 - (trumps >> card & 1) if trumps else 2


def _count(setup: Setup, chunk: Chunk) -> np.ndarray:
    sums = np.zeros((BLOCKS, MAX_CARDS + 1, len(KINDS), len(RANKS), BIDS_MADE + 1))
    _add_cards(rounds_of(setup.rules), chunk.logs, records(DEAL), chunk.first_game, sums)
    return sums.reshape(BLOCKS, len(KEYS), -1)


def _table(rules: Rules, sums: np.ndarray) -> pd.DataFrame:
    return tabulate(
        KEYS, sums,
        trick_rate=mean_of(TAKEN), mean_score=mean_of(POINTS, POINT), exact_rate=mean_of(BIDS_MADE),
    )  # fmt: skip


def _chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
    table, sizes = study.table[study.table.n >= FEWEST], study.table.cards.unique()
    if len(sizes) > len(SIZES_DRAWN):
        table = table[table.cards.isin(np.quantile(sizes, SIZES_DRAWN, method="lower"))]
    table = table.assign(
        place=table["rank"].map(RANK_NAMES.index).astype(int),
        line=[f"{row.kind}, {counted(row.cards, 'card')}" for row in table.itertuples()],
    )
    ax = draw_lines(study, ax, measure or TAKES, table, Column("place", "Card"), "line")
    ax.set_xticks(range(len(RANKS)), RANK_NAMES)
    return ax


CARDS = SelfPlay(
    Layout(
        "What each card is worth",
        (HAND_SIZE, KIND, RANK, CASES, TAKES, DEAL_POINTS, MADE),
        _chart,
        "Points and bids made are those of the card's holder.",
    ),
    _count,
    _table,
)
