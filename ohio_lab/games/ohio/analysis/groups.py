"""A run's hands in groups, and each group's mean with its interval.

The tallies count every hand, but not which hands came from one game, and an interval depends on
that. So the first games are also kept whole. They give a group's spread in the usual way, and it
is then scaled to the whole run. docs/methods.md derives each step.
"""

from typing import NamedTuple

import numpy as np

from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.tallies import scale_of
from ohio_lab.games.ohio.rules.results import MADE, OVERBID, SCORE, SCORE_SQUARED, UNDERBID, WINS
from ohio_lab.stats.intervals import (
    FEWEST_GAMES,
    Estimate,
    Spread,
    interval,
    leave_one_out,
    mean_of,
    spread_of,
    variance_of,
)

KEY_LIMIT = 256  # above every value of a key

Filters = dict[str, list[object]]


class CountedHands(NamedTuple):
    """Hands, singly or summed by cell: their keys, and a row of a cell's counts for each."""

    keys: dict[str, np.ndarray]
    counts: np.ndarray

    def where(self, filters: Filters) -> "CountedHands":
        kept = np.ones(len(self.counts), bool)
        for key, values in filters.items():
            kept &= np.isin(self.keys[key], np.array(values))
        return CountedHands({k: values[kept] for k, values in self.keys.items()}, self.counts[kept])

    def codes(self, by: list[str]) -> np.ndarray:
        """Number each row's group, in the order of a table."""
        codes = np.zeros(len(self.counts), np.int64)
        for key in by:
            codes = codes * KEY_LIMIT + self.keys[key]
        return codes


def _added(groups: np.ndarray, counts: np.ndarray, size: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, size) for column in counts.T], axis=-1)


class HandGroups:
    """Those of a run's `cells` that pass some filters, in groups. `sample` is its first games."""

    def __init__(
        self, rules: GameRules, cells: CountedHands, sample: CountedHands, by: list[str],
        filters: Filters,
    ) -> None:  # fmt: skip
        self.cells, sample = cells.where(filters), sample.where(filters)
        self.scale = scale_of(rules)
        codes, first, self.of_cell = np.unique(self.cells.codes(by), True, True)
        self.size, self.keys = len(codes), {key: self.cells.keys[key][first] for key in by}
        self.counts = _added(self.of_cell, self.cells.counts, self.size)
        self.n = self.counts[:, :SCORE].sum(axis=1)

        # A part is what one of the first games gives to one group.
        of_hand = codes.searchsorted(sample.codes(by))
        _, first, part = np.unique(sample.keys["game"] * self.size + of_hand, True, True)
        self.parts, self.of_part = _added(part, sample.counts, len(first)), of_hand[first]

        # How many of a deal's seats, and of a game's rounds, a group can hold.
        places = self.cells.keys.keys() & {"seat", "position", "first_position"}
        self.seats = np.min([self._holds(key).sum(axis=1) for key in places], axis=0)
        if "round" in self.cells.keys:
            self.rounds = self._holds("round").sum(axis=1)
        else:
            self.rounds = self._holds("cards")[:, rules.hand_sizes].sum(axis=1)
        self.is_whole_table = (self.seats == rules.players) & ("bid" not in [*by, *filters])

    def _holds(self, key: str) -> np.ndarray:
        """Return whether each group has a hand with each value of a key."""
        holds = np.zeros((self.size, KEY_LIMIT), bool)
        holds[self.of_cell, self.cells.keys[key]] = True
        return holds

    def _is_certain(self, measure: int) -> np.ndarray:
        bids, cards = self.cells.keys["bid"], self.cells.keys["cards"]
        if measure in (OVERBID, UNDERBID):
            can_miss = bids > 0 if measure == OVERBID else bids < cards
            return np.asarray(np.bincount(self.of_cell, can_miss, self.size) == 0)
        return np.asarray(self.is_whole_table & (measure == WINS))  # someone always wins

    def _sums(self, counts: np.ndarray, measure: int) -> np.ndarray:
        """Return, for each row of counts, its hands and the sums of a measure and of its square."""
        steps = {SCORE: POINT / self.scale.unit, WINS: self.scale.whole_win}.get(measure, 1)
        total = counts[:, measure] / steps
        squares = counts[:, SCORE_SQUARED] / steps**2 if measure == SCORE else total
        return np.stack([counts[:, :SCORE].sum(axis=1), total, squares], axis=-1)

    @np.errstate(all="ignore")
    def estimate(self, measure: int) -> Estimate:
        """Estimate the mean of one of a cell's counts, with the whole game as the unit."""
        whole, parts = self._sums(self.counts, measure), self._sums(self.parts, measure)
        _, sampled, measured = leave_one_out(parts, mean_of(1), self.of_part, self.size)
        alone = _if_independent(whole)
        alone_in_sample = _if_independent(_added(self.of_part, parts, self.size))

        # Hands move together as much in the whole run as they do in its first games.
        scaled = measured.times(alone_in_sample / alone)
        scaled = scaled._replace(parts=measured.parts * self.n / sampled)
        is_shown = (measured.parts >= FEWEST_GAMES) & (measured.squares > 1e-20)
        spread = np.where(is_shown, scaled, self._cautious(alone, measure))
        spread = np.where(sampled == self.n, measured, spread)

        is_rate, is_certain = measure != SCORE, self._is_certain(measure)
        spread[0, is_certain] = 0
        span = np.where(is_certain, 0, 1) if is_rate else None
        return interval(mean_of(1)(whole), Spread(*spread), is_rate=is_rate, span=span)

    def _cautious(self, alone: np.ndarray, measure: int) -> Spread:
        """Return the spread if a deal's seats always agreed, and for wins a game's rounds too.

        A score has much the shape of a coin that falls "made" or "missed", so it takes that skew.
        """
        together = self.seats * (self.rounds if measure == WINS else 1)
        parts, made = np.maximum(self.n / together, 1), (self.counts[:, MADE] + 1) / (self.n + 2)
        step = np.sqrt(together * alone / (parts * made * (1 - made)))
        return spread_of(step * [1 - made, -made], parts * [made, 1 - made])


def _if_independent(sums: np.ndarray) -> np.ndarray:
    """Return the variance that a mean would have if no two of its hands moved together."""
    return np.asarray(np.maximum(variance_of(sums), 0) / sums[:, 0])
