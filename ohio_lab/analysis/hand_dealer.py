"""Counting the hands that fit a pattern, and dealing each with its true chance, however rare.

A hand is built suit by suit. After each suit, part-hands that no condition can tell apart become
one state, and the ways of reaching each state are counted. A deal then walks back from the last
state, choosing each step in proportion to its ways.
"""

import math
from collections.abc import Sequence

import numpy as np

from ohio_lab.analysis.hand_features import SUITS, CardFeature, PlayFeature, dealing_positions, size
from ohio_lab.analysis.patterns import Condition
from ohio_lab.base.errors import InputError
from ohio_lab.cards.sets import ONE_SUIT
from ohio_lab.core.deals import PLACEMENT

MAX_TRIED, MAX_STEPS = 50_000_000, 3_000_000  # pairs of a state and a kind of holding, in a suit
DEAD = -1  # the state of a part-hand that can no longer fit
DRAWS = 12  # for a deal: its trump, two for each suit, its turned card, and two to fill a block


class _Urns:
    """Items in numbered groups, from which one is picked in proportion to its weight."""

    def __init__(self, groups: np.ndarray, weights: np.ndarray) -> None:
        self._order = groups.argsort(kind="stable")
        self._ends = weights[self._order].cumsum()
        self.totals = np.zeros(groups.max(initial=0) + 1, np.int64)
        np.add.at(self.totals, groups, weights)
        self._starts = self.totals.cumsum() - self.totals

    def pick(self, groups: np.ndarray, fractions: np.ndarray) -> np.ndarray:
        places = self._starts[groups] + (fractions * self.totals[groups]).astype(np.int64)
        return np.asarray(self._order[self._ends.searchsorted(places, "right")])


def _distinct(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the first of each distinct row of small numbers, and which of those each row is."""
    kinds = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = kinds * (column.max(initial=0) + 1) + column
        _, first, kinds = np.unique(codes, return_index=True, return_inverse=True)
    return first, kinds


def _steps(
    condition: Condition, holdings: Sequence[np.ndarray], trumps: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return for each suit the kind of each holding, and the next state by state and kind."""
    feature = condition.feature
    assert not isinstance(feature, PlayFeature)
    parts = [
        np.unique(feature.total(held, trumps, suit), return_inverse=True)
        for held, suit in zip(holdings, SUITS, strict=True)
    ]
    sums = [np.zeros(1, np.int64)]
    for amounts, _ in parts:
        sums.append(np.unique(sums[-1][:, None] + amounts))
    states, steps = np.where(condition.passes(feature.finish(sums[-1])), 0, DEAD), []
    for number, (amounts, kinds) in reversed(list(enumerate(parts))):
        following = states[sums[number + 1].searchsorted(sums[number][:, None] + amounts)]
        table, states = np.unique(following, axis=0, return_inverse=True)
        states = np.where((following == DEAD).all(axis=1), DEAD, states.ravel())
        steps.append((kinds, table))
    return steps[::-1]


def _live_steps(
    states: Sequence[np.ndarray], tables: Sequence[np.ndarray]
) -> tuple[np.ndarray, ...]:
    """Return each state and kind of holding after which every condition can still be met."""
    shape = len(states[0]), tables[0].shape[1]
    if math.prod(shape) <= MAX_TRIED:
        is_live = np.ones(shape, bool)
        for state, table in zip(states, tables, strict=True):
            is_live &= (table != DEAD)[state]
        if np.count_nonzero(is_live) <= MAX_STEPS:
            return np.nonzero(is_live)
    raise InputError("where is too intricate to count its hands. Leave out a comparison.")


class _FittingHands:
    """The hands that fit under one trump suit. Each counts once for each card it leaves to turn."""

    def __init__(self, conditions: Sequence[Condition], deck: int, trumps: int, turnable: int):
        self.trumps, self.turnable, self._suits = trumps, turnable, []
        every = np.arange(ONE_SUIT + 1)
        holdings = [every[every & ~deck == 0] << 16 * suit for suit in range(len(SUITS))]
        steps = zip(*(_steps(condition, holdings, trumps) for condition in conditions), strict=True)
        states, ways = [np.zeros(1, np.int64) for _ in conditions], np.ones(1, np.int64)
        for held, suit, own_steps in zip(holdings, SUITS, steps, strict=True):
            first, kinds = _distinct([own for own, _ in own_steps])
            weights = size(turnable & ~held) if turnable & suit else np.ones_like(held)
            tables = [table[:, own[first]] for own, table in own_steps]
            before, kind = _live_steps(states, tables)
            if not len(before):
                self.ways = 0
                return
            reached = [t[state[before], kind] for state, t in zip(states, tables, strict=True)]
            first, after = _distinct(reached)
            of_kind = _Urns(kinds, weights)
            into_state = _Urns(after, ways[before] * of_kind.totals[kind])
            states, ways = [each[first] for each in reached], into_state.totals
            self._suits.append((into_state, before, kind, of_kind, held))
        self.ways = int(ways.sum())

    def deal(self, fractions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a hand and a turned card, as sets, for each row of random fractions."""
        hands, states = np.zeros((2, len(fractions)), np.int64)
        draws = iter(fractions.T)
        for into_state, before, kind, of_kind, held in reversed(self._suits):
            step = into_state.pick(states, next(draws))
            hands |= held[of_kind.pick(kind[step], next(draws))]
            states = before[step]
        left = self.turnable & ~hands
        skipped = (next(draws) * size(left)).astype(np.int64)
        for number in range(skipped.max(initial=0)):
            left = np.where(number < skipped, left & left - 1, left)
        return hands, left & -left


class PatternDealer:
    """The `DealSource` that gives seat 0 a hand that fits. `share` is the chance that one would.

    `trump_draws` are as `HandFeatures.trump_draws` gives them.
    """

    def __init__(
        self, conditions: Sequence[Condition], cards: int, players: int, deck: int,
        trump_draws: Sequence[tuple[int, int]], seed: int,
    ) -> None:  # fmt: skip
        conditions = [Condition("cards", CardFeature("Cards"), "=", cards), *conditions]
        cases = [_FittingHands(conditions, deck, *draw) for draw in trump_draws]
        self._cases = [case for case in cases if case.ways]
        self._players, self._seed = players, seed
        ways = np.array([case.ways for case in self._cases], np.int64)
        self._urn = _Urns(np.zeros_like(ways), ways)
        self.share: float = int(ways.sum()) / sum(
            max(turnable.bit_count(), 1) * math.comb(deck.bit_count() - bool(turnable), cards)
            for _, turnable in trump_draws
        )

    def __call__(self, games: range, rounds: int) -> np.ndarray:
        # Philox can start at any block of four draws, so no deal depends on threads or chunks.
        stream = np.random.Philox(key=self._seed, counter=games.start * DRAWS // 4)
        fractions = (stream.random_raw((len(games), DRAWS)) >> np.uint64(11)) * 2.0**-53
        positions = dealing_positions(games.start, (len(games), 1, self._players))[:, 0, 0]
        placed = np.zeros(len(games), PLACEMENT)
        chosen = self._urn.pick(np.zeros(len(games), np.int64), fractions[:, 0])
        for number, case in enumerate(self._cases):
            (own,) = np.nonzero(chosen == number)
            hands, placed["turned"][own] = case.deal(fractions[own, 1:])
            placed["hands"][own, positions[own]], placed["trumps"][own] = hands, case.trumps
        return placed[:, None]
