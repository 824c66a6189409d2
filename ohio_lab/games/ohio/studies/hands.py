"""What a hand is worth: by any feature that can be counted, by its shape, and card by card."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.analysis.study import Layout, Study, draw_bars, draw_lines, heat_chart
from ohio_lab.analysis.topic import CountedTopic, Setup
from ohio_lab.cards.notation import RANKS
from ohio_lab.cards.sets import TWOS, rank_of, suit_cards
from ohio_lab.compiler.bits import first_bit
from ohio_lab.compiler.jit import inline, kernel, records
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS
from ohio_lab.model.match import POINT, first_seat
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import apply_move, move_at, rewind, score
from ohio_lab.stats.charts import FEWEST
from ohio_lab.stats.display import CASES, MADE, Column, counted
from ohio_lab.stats.intervals import BLOCKS, block_sums, mean_of
from ohio_lab.stats.tables import grid, tabulate

HAND_SIZE, TRICKS = Column("cards", "Cards in hand"), Column("mean_tricks", "Tricks taken", ".2f")
DEAL_POINTS = Column("mean_score", "Points a deal", ".1f")
RANK_NAMES = [rank.replace("T", "10") for rank in RANKS]
SUITS = np.array([suit_cards(suit) for suit in range(4)])
SIZES = MAX_CARDS + 1
TEN, QUEEN = 8, 10


@inline
def first_middle_rank(deck: int) -> int:
    """Return the rank above the low cards, which are two fifths of a deck's ranks under the queen.

    In a full deck that is the six.
    """
    lowest = first_bit(deck)
    return min(lowest + (2 * (QUEEN - lowest) + 2) // 5, TEN)


@inline
def ranks_under(rank: int) -> int:
    """Return the set of all cards below a rank."""
    return TWOS * ((1 << rank) - 1)


class Hands:
    """A logged chunk as arrays by game, round and position. `is_own` marks the studied bot's."""

    def __init__(self, setup: Setup, chunk: Chunk) -> None:
        table, players = chunk.logs["table"], setup.rules.players
        self.first_game, self.cards = chunk.first_game, np.array(setup.rules.hand_sizes)[:, None]
        self.held, self.trumps = chunk.logs["dealt"][..., :players], table["trumps"][..., None]
        self.bids, self.tricks = table["bids"][..., :players], table["tricks"][..., :players]
        game, round, position = np.ix_(*map(range, self.held.shape))
        self.scores = rounds_of(setup.rules)["points"][round, self.bids, self.tricks]
        self.made = self.bids == self.tricks
        first = first_seat(game + chunk.first_game, round, players)
        self.is_own = setup.own_seats[(first + position) % players]

    def sums(self, groups: np.ndarray, size: int, *values: np.ndarray) -> np.ndarray:
        """Return `block_sums` over the studied bot's hands."""
        return block_sums(self.first_game, np.where(self.is_own, groups, -1), size, values)

    def outcomes(self, groups: np.ndarray, size: int) -> np.ndarray:
        """Return the sums that `_outcome_table` needs."""
        return self.sums(groups, size, self.tricks, self.scores, self.made)


def _outcome_table(setup: Setup, keys: pd.DataFrame, sums: np.ndarray) -> pd.DataFrame:
    measures = {"mean_tricks": mean_of(1), "mean_score": mean_of(2, POINT)}
    return setup.tabulate(keys, sums, None, **measures, exact_rate=mean_of(3))


def by_feature(title: str, feature: Column, number: Callable[[Hands], np.ndarray]) -> CountedTopic:
    """Return the study of tricks, points and bids made, by hand size and a count of something.

    `number` gives that count for each hand, from 0 to `MAX_CARDS`, or -1 to leave the hand out.
    """
    keys = grid(cards=range(SIZES), **{feature.name: range(SIZES)})

    def count(setup: Setup, chunk: Chunk) -> np.ndarray:
        numbers = number(hands := Hands(setup, chunk))
        return hands.outcomes(np.where(numbers < 0, -1, hands.cards * SIZES + numbers), len(keys))

    columns = (HAND_SIZE, feature, CASES, TRICKS, DEAL_POINTS, MADE)
    layout = Layout(title, columns, TRICKS, heat_chart(feature, HAND_SIZE))
    return CountedTopic(layout, count, lambda setup, sums: _outcome_table(setup, keys, sums))


TRUMPS = by_feature(
    "What trump length is worth",
    Column("trumps", "Trumps held"),
    lambda hands: np.where(
        hands.trumps, np.bitwise_count(hands.held & hands.trumps).astype(int), -1
    ),
)

LENGTHS = len(RANKS) + 1
SHAPE, SHAPES_DRAWN = Column("shape", "Shape"), 14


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
                rows[int(_code(True, lengths))] = (cards, f"{counted(last, 'trump')}, {written}")
                if last >= sides[-1]:
                    rows[int(_code(False, lengths))] = (cards, f"{last}-{written}")
    return pd.DataFrame.from_dict(rows, orient="index", columns=["cards", "shape"]).sort_index()


def _count_shapes(setup: Setup, chunk: Chunk) -> np.ndarray:
    hands, codes = Hands(setup, chunk), _shapes(setup.rules.hand_sizes).index
    lengths = np.bitwise_count(hands.held[..., None] & SUITS).astype(np.int64)
    trump_last = np.sort(lengths + LENGTHS * (hands.trumps[..., None] == SUITS)) % LENGTHS
    return hands.outcomes(codes.searchsorted(_code(hands.trumps != 0, trump_last)), len(codes))


def _shapes_table(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    table = _outcome_table(setup, _shapes(setup.rules.hand_sizes), sums)
    return table.sort_values(["cards", "n"], ascending=[True, False], ignore_index=True)


def _shapes_chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
    table, measure = study.table, measure or DEAL_POINTS
    largest = table[(table.cards == table.cards.max()) & (table.n >= FEWEST)]
    drawn = largest.nlargest(SHAPES_DRAWN, "n").sort_values(measure.name, ascending=False)
    names = SHAPE._replace(label=f"The commonest shapes of {table.cards.max()} cards")
    return draw_bars(replace(study, table=drawn), ax, measure, names)


SHAPES = CountedTopic(
    Layout(
        "What suit shape is worth",
        (HAND_SIZE, SHAPE, CASES, TRICKS, DEAL_POINTS, MADE),
        DEAL_POINTS,
        _shapes_chart,
        "A shape is the lengths of the suits, longest first.",
    ),
    _count_shapes,
    _shapes_table,
)

KINDS = ("trump", "side suit", "no trump")
CARD_KEYS = grid(cards=range(SIZES), kind=KINDS, rank=RANK_NAMES)
TAKES = Column("trick_rate", "Takes a trick", ".1%")
HELD, TAKEN, POINTS, BIDS_MADE = range(4)
SIZES_DRAWN = (0.25, 0.75, 1.0)  # of the way through the hand sizes


@inline
def _kind_of(card: int, trumps: int) -> int:
    return 1 - (trumps >> card & 1) if trumps else 2


@kernel
def _add_cards(
    rounds: np.ndarray, logs: np.ndarray, is_own: np.ndarray, deals: np.ndarray, first_game: int,
    sums: np.ndarray,
) -> None:  # fmt: skip
    """Replay each deal, and count the bot's cards by block, hand size, kind and rank."""
    deal, table = deals[0], deals[0].table
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log, own = rounds[index], logs[game, index], is_own[game, index]
            by_kind = sums[(first_game + game) % BLOCKS, round.cards]
            rewind(round, deal, log)
            for number in range(round.players * (1 + round.cards)):
                card, holder, winning = move_at(round, log, number), table.turn, table.winning
                apply_move(round, deal, card)
                if number < round.players:  # a bid
                    continue
                if own[holder]:
                    cell = by_kind[_kind_of(card, table.trumps), rank_of(card)]
                    cell[HELD] += 1
                    cell[POINTS] += score(round, log.table, holder)
                    cell[BIDS_MADE] += log.table.bids[holder] == log.table.tricks[holder]
                if table.trick == 0 and own[table.turn]:
                    taker = card if table.turn == holder else winning
                    by_kind[_kind_of(taker, table.trumps), rank_of(taker), TAKEN] += 1


def _count_cards(setup: Setup, chunk: Chunk) -> np.ndarray:
    sums = np.zeros((BLOCKS, SIZES, len(KINDS), len(RANKS), BIDS_MADE + 1))
    is_own = np.ascontiguousarray(Hands(setup, chunk).is_own)
    _add_cards(rounds_of(setup.rules), chunk.logs, is_own, records(DEAL), chunk.first_game, sums)
    return sums.reshape(BLOCKS, len(CARD_KEYS), -1)


def _cards_table(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    measures = {TAKES.name: mean_of(TAKEN), DEAL_POINTS.name: mean_of(POINTS, POINT)}
    measures[MADE.name] = mean_of(BIDS_MADE)
    certain = {TAKES.name: (CARD_KEYS.kind == "trump") & (CARD_KEYS["rank"] == "A")}
    return tabulate(CARD_KEYS, sums, len(SUITS) * len(setup.rules.hand_sizes), measures, certain)


def _cards_chart(study: Study, ax: Axes | None, measure: Column | None) -> Axes:
    table, sizes = study.table[study.table.n >= FEWEST], study.table.cards.unique()
    if len(sizes) > len(SIZES_DRAWN):
        table = table[table.cards.isin(np.quantile(sizes, SIZES_DRAWN, method="lower"))]
    table = table.assign(
        place=table["rank"].map(RANK_NAMES.index).astype(int),
        line=[f"{row.kind}, {counted(row.cards, 'card')}" for row in table.itertuples()],
    )
    ax = draw_lines(replace(study, table=table), ax, measure, Column("place", "Card"), "line")
    places = sorted(set(table.place))
    ax.set_xticks(places, [RANK_NAMES[place] for place in places])
    return ax


CARDS = CountedTopic(
    Layout(
        "What each card is worth",
        (
            HAND_SIZE,
            Column("kind", "Suit"),
            Column("rank", "Card"),
            CASES,
            TAKES,
            DEAL_POINTS,
            MADE,
        ),
        TAKES,
        _cards_chart,
        "Points and bids made are those of the card's holder.",
    ),
    _count_cards,
    _cards_table,
)
