"""What trump length and suit shape are worth."""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.analysis.study import Layout, Study, draw_bars, heat_chart
from ohio_lab.analysis.topic import Hands, SelfPlay, Setup
from ohio_lab.cards.notation import RANKS
from ohio_lab.cards.sets import suit_cards
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import MAX_CARDS
from ohio_lab.games.ohio.studies.columns import CASES, DEAL_POINTS, HAND_SIZE, TRICKS
from ohio_lab.model.match import POINT
from ohio_lab.stats.blocks import block_sums, grid, mean_of, tabulate
from ohio_lab.stats.charts import FEWEST
from ohio_lab.stats.display import MADE, Column

LENGTHS = len(RANKS) + 1
SUITS = np.array([suit_cards(suit) for suit in range(4)])
TRUMP_KEYS = grid(cards=range(MAX_CARDS + 1), trumps=range(LENGTHS))
TRUMP_LENGTH, SHAPE = Column("trumps", "Trumps held"), Column("shape", "Shape")
SHAPES_DRAWN = 14


def _sums(chunk: Chunk, hands: Hands, groups: np.ndarray, size: int) -> np.ndarray:
    return block_sums(chunk.first_game, groups, size, [hands.tricks, hands.scores, hands.made])


def _table(keys: pd.DataFrame, sums: np.ndarray) -> pd.DataFrame:
    measures = {"mean_tricks": mean_of(1), "mean_score": mean_of(2, POINT)}
    return tabulate(keys, sums, **measures, exact_rate=mean_of(3))


def _count_trumps(setup: Setup, chunk: Chunk) -> np.ndarray:
    hands = Hands(setup.rules, chunk)
    groups = hands.cards * LENGTHS + np.bitwise_count(hands.held & hands.trumps)
    return _sums(chunk, hands, np.where(hands.trumps, groups, -1), len(TRUMP_KEYS))


TRUMPS = SelfPlay(
    Layout(
        "What trump length is worth",
        (HAND_SIZE, TRUMP_LENGTH, CASES, TRICKS, DEAL_POINTS, MADE),
        heat_chart(TRUMP_LENGTH, HAND_SIZE, TRICKS),
    ),
    _count_trumps,
    lambda _, sums: _table(TRUMP_KEYS, sums),
)


def _code(has_trump: np.ndarray | bool, lengths: np.ndarray) -> np.ndarray:
    """Number a shape. `lengths` runs from the shortest suit up, with any trump suit last."""
    return np.asarray(lengths @ LENGTHS ** np.arange(4) + has_trump * LENGTHS**4)


@cache
def _shapes(sizes: tuple[int, ...]) -> pd.DataFrame:
    """Return every shape of these hand sizes, indexed by its code."""
    rows = {}
    for sides in combinations_with_replacement(range(LENGTHS), 3):
        written = "-".join(map(str, sides[::-1]))
        for last in range(LENGTHS):
            if (cards := sum(sides) + last) in sizes:
                lengths = np.array([*sides, last])
                trumps = f"{last} trump{'s' * (last != 1)}"
                rows[int(_code(True, lengths))] = (cards, f"{trumps}, {written}")
                if last >= sides[-1]:
                    rows[int(_code(False, lengths))] = (cards, f"{last}-{written}")
    return pd.DataFrame.from_dict(rows, orient="index", columns=["cards", "shape"]).sort_index()


def _count_shapes(setup: Setup, chunk: Chunk) -> np.ndarray:
    hands, codes = Hands(setup.rules, chunk), _shapes(setup.rules.hand_sizes).index
    lengths = np.bitwise_count(hands.held[..., None] & SUITS).astype(np.int64)
    trump_last = np.sort(lengths + LENGTHS * (hands.trumps[..., None] == SUITS)) % LENGTHS
    groups = codes.searchsorted(_code(hands.trumps != 0, trump_last))
    return _sums(chunk, hands, groups, len(codes))


def _shapes_table(rules: Rules, sums: np.ndarray) -> pd.DataFrame:
    table = _table(_shapes(rules.hand_sizes), sums)
    return table.sort_values(["cards", "n"], ascending=[True, False], ignore_index=True)


def _shapes_chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
    table, measure = study.table, measure or DEAL_POINTS
    largest = table[(table.cards == table.cards.max()) & (table.n >= FEWEST)]
    drawn = largest.nlargest(SHAPES_DRAWN, "n").sort_values(measure.name, ascending=False)
    names = SHAPE._replace(label=f"The commonest shapes of {table.cards.max()} cards")
    return draw_bars(study, ax, measure, drawn, names)


SHAPES = SelfPlay(
    Layout(
        "What suit shape is worth",
        (HAND_SIZE, SHAPE, CASES, TRICKS, DEAL_POINTS, MADE),
        _shapes_chart,
        "A shape is the lengths of the suits, longest first.",
    ),
    _count_shapes,
    _shapes_table,
)
