"""What a hand is worth: by its trumps, by its shape, and card by card."""

from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd

from ohio_lab.analysis.hand_features import (
    DEAL_POINTS,
    SUITS,
    TRICKS,
    hands_of,
    size,
    written,
)
from ohio_lab.analysis.hand_features import Hands as Dealt
from ohio_lab.analysis.study import Layout, Study, heat_chart
from ohio_lab.analysis.topic import CountedTopic, Setup
from ohio_lab.cards.sets import DECK, TWOS
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import apply_move, move_at, rewind
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.analysis.hand_features import RANK_NAMES, card_features
from ohio_lab.games.ohio.rules.dtypes import DEAL, MAX_CARDS
from ohio_lab.render.chart import FEWEST, Bars, Chart, Lines
from ohio_lab.render.result import CASES, MADE, Column, counted
from ohio_lab.stats.intervals import block_sums, mean_of
from ohio_lab.stats.tables import grid, tabulate

HAND_SIZE, SIZES = Column("cards", "Cards in hand"), MAX_CARDS + 1
TRUMPS_HELD, SIDE_SHAPE = (card_features(DECK)[name] for name in ("trumps", "side_shape"))


def _outcomes(setup: Setup, chunk: Chunk, groups: np.ndarray, number: int) -> np.ndarray:
    tricks, scores, bids = (chunk.results[name] for name in ("tricks", "score", "bid"))
    return setup.sums(chunk, groups, number, tricks, scores, bids == tricks)


def _outcome_table(setup: Setup, keys: pd.DataFrame, sums: np.ndarray) -> pd.DataFrame:
    measures = {"mean_tricks": mean_of(1), "mean_score": mean_of(2, POINT)}
    return setup.tabulate(keys, sums, None, **measures, exact_rate=mean_of(3))


TRUMP_KEYS, LENGTH = grid(cards=range(SIZES), trumps=range(SIZES)), Column("trumps", "Trumps held")


def _count_trumps(setup: Setup, chunk: Chunk) -> np.ndarray:
    hands = hands_of(chunk)
    groups = np.where(hands.trumps, size(hands.held) * SIZES + TRUMPS_HELD(hands), -1)
    return _outcomes(setup, chunk, groups, len(TRUMP_KEYS))


TRUMPS = CountedTopic(
    Layout(
        "What trump length is worth",
        (HAND_SIZE, LENGTH, CASES, TRICKS, DEAL_POINTS, MADE),
        TRICKS,
        heat_chart(LENGTH, HAND_SIZE),
    ),
    _count_trumps,
    lambda setup, sums: _outcome_table(setup, TRUMP_KEYS, sums),
)

SHAPE, SHAPES_DRAWN = Column("shape", "Shape"), 14


def _shape_codes(hands: Dealt) -> np.ndarray:
    return np.asarray(SIDE_SHAPE(hands) * SIZES + TRUMPS_HELD(hands))


@cache
def _shapes(sizes: tuple[int, ...]) -> pd.DataFrame:
    """Return every shape of these hand sizes, with and without a trump, indexed by its code."""
    lengths = range(len(RANK_NAMES) + 1)
    every = [
        (*sides, last)
        for sides, last in product(combinations_with_replacement(lengths, 3), lengths)
    ]
    held = ((1 << np.array(every)) - 1 << 16 * np.arange(len(SUITS))).sum(axis=1)
    held = held[np.isin(size(held), sizes)]
    hands = Dealt(np.tile(held, 2), np.repeat([0, SUITS[-1]], len(held)))
    rows = zip(
        hands.trumps, TRUMPS_HELD(hands), written(SIDE_SHAPE, SIDE_SHAPE(hands)), strict=True
    )
    names = [f"{counted(n, 'trump')}, {sides}" if suit else sides for suit, n, sides in rows]
    table = pd.DataFrame({"cards": size(hands.held), "shape": names}, _shape_codes(hands))
    return table.drop_duplicates().sort_index()


def _count_shapes(setup: Setup, chunk: Chunk) -> np.ndarray:
    codes = _shapes(setup.rules.hand_sizes).index.to_numpy()
    return _outcomes(setup, chunk, codes.searchsorted(_shape_codes(hands_of(chunk))), len(codes))


def _shapes_table(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    table = _outcome_table(setup, _shapes(setup.rules.hand_sizes), sums)
    return table.sort_values(["cards", "n"], ascending=[True, False], ignore_index=True)


def _shapes_chart(study: Study, measure: Column) -> Chart:
    table = study.table
    largest = table[(table.cards == table.cards.max()) & (table.n >= FEWEST)]
    drawn = largest.nlargest(SHAPES_DRAWN, "n").sort_values(measure.name, ascending=False)
    names = SHAPE._replace(label=f"The commonest shapes of {table.cards.max()} cards")
    return study.chart(Bars, names, measure, drawn)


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
SIZES_DRAWN = (0.25, 0.75, 1.0)  # of the way through the hand sizes


@kernel
def _find_takers(rounds: np.ndarray, logs: np.ndarray, deals: np.ndarray, out: np.ndarray) -> None:
    """Replay each deal, and add to `out` the cards that took a trick."""
    deal, table = deals[0], deals[0].table
    for game in range(len(logs)):
        for index in range(len(rounds)):
            round, log = rounds[index], logs[game, index]
            rewind(round, deal, log)
            for number in range(round.players * (1 + round.cards)):
                card, holder, winning = move_at(round, log, number), table.turn, table.winning
                apply_move(round, deal, card)
                if number >= round.players and table.trick == 0:
                    out[game, index] |= 1 << (card if table.turn == holder else winning)


def _count_cards(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Sum, with each card as a case: its tricks, and its holder's points and bids made."""
    takers = np.zeros(chunk.logs.shape, np.int64)
    _find_takers(rounds_of(setup.rules), chunk.logs, records(DEAL), takers)
    held, trumps, _ = hands_of(chunk)
    held, results = held[..., setup.own_seats], chunk.results[..., setup.own_seats]
    ranks = TWOS << np.arange(len(RANK_NAMES))
    of_holder = np.stack([held != 0, results["score"], results["bid"] == results["tricks"]], -2)
    sums = 0
    for feature, kind in ((TRUMPS_HELD, 0), (SIDE_SHAPE, np.where(trumps, 1, 2))):
        cards = held & feature.counted(trumps)
        by_rank = of_holder.astype(float) @ size(cards[..., None] & ranks).astype(float)
        cases, points, made = np.moveaxis(by_rank, -2, 0)
        taken = size((np.bitwise_or.reduce(cards, -1) & takers)[..., None] & ranks)
        groups = (size(held[..., :1]) * len(KINDS) + kind) * len(ranks) + np.arange(len(ranks))
        sums += block_sums(chunk.first_game, groups, len(CARD_KEYS), [cases, taken, points, made])
    return np.asarray(sums)[..., 1:]


def _cards_table(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    measures = {TAKES.name: mean_of(1), DEAL_POINTS.name: mean_of(2, POINT), MADE.name: mean_of(3)}
    certain = {TAKES.name: (CARD_KEYS.kind == "trump") & (CARD_KEYS["rank"] == "A")}
    return tabulate(CARD_KEYS, sums, len(SUITS) * len(setup.rules.hand_sizes), measures, certain)


def _cards_chart(study: Study, measure: Column) -> Chart:
    table, sizes = study.table[study.table.n >= FEWEST], study.table.cards.unique()
    if len(sizes) > len(SIZES_DRAWN):
        table = table[table.cards.isin(np.quantile(sizes, SIZES_DRAWN, method="lower"))]
    table = table.assign(
        place=table["rank"].map(RANK_NAMES.index).astype(int),
        line=[f"{row.kind}, {counted(row.cards, 'card')}" for row in table.itertuples()],
    )
    ticks = {place: RANK_NAMES[place] for place in table.place}
    place, line = Column("place", "Card"), Column("line", "")
    return study.chart(Lines, place, measure, table, group=line, ticks=ticks)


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
