"""A run of Ohio and its tables."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ohio_lab.analysis.run import Run
from ohio_lab.base.errors import InputError
from ohio_lab.core.match import first_seat
from ohio_lab.core.rules import rounds_of
from ohio_lab.engine.tallies import scale_of
from ohio_lab.games.ohio.analysis.groups import CountedHands, Filters, HandGroups
from ohio_lab.games.ohio.rules.results import (
    MADE,
    OVERBID,
    SAMPLE_BID,
    SCORE,
    UNDERBID,
    WINS,
    sizes_of,
)
from ohio_lab.render.result import Measurement, Result, ResultTable
from ohio_lab.stats.intervals import Estimate, win_shares
from ohio_lab.stats.tables import Keys, frame, read_filters, read_keys

if TYPE_CHECKING:
    import pandas as pd

ROUND_KEYS = ("round", "first_position")  # these have a tally of their own
KEYS = ("bot", "seat", "cards", "bid", "position", "total_bid", *ROUND_KEYS)
RATES = {MADE: "exact_rate", OVERBID: "overbid_rate", UNDERBID: "underbid_rate", WINS: "win_rate"}


class OhioRun(Run):
    """A run of Ohio or one of its relatives.

    Each table is tidy, with `n` and a 95% interval from `low` to `high`. It groups `by` any of
    `bot`, `seat`, `cards`, `bid`, `position`, `total_bid`, `round` and `first_position`, which is
    the position in a game's first round. The same words, as keywords, keep only some deals:
    `run.bid_success("bid", bot="expert", cards=13)`. Empty groups are left out.
    """

    def _hands(self, keys: dict[str, np.ndarray], counts: np.ndarray) -> CountedHands:
        """Add the key `bot`, which is the first seat of that name, and those that a round gives."""
        bots = np.array([self.bots.index(name) for name in self.bots])
        if "round" in keys:
            index = keys["round"] - 1
            first_position = (keys["position"] + index) % self.rules.players
            keys |= {
                "cards": np.take(self.rules.hand_sizes, index),
                "first_position": first_position,
            }
        return CountedHands(keys | {"bot": bots[keys["seat"]]}, counts.astype(float))

    @cached_property
    def _cells(self) -> CountedHands:
        cells = self._outcome.tallies.cells
        seat, size, position, total_bid, bid = places = np.nonzero(cells[..., :SCORE].any(axis=-1))
        keys = {"seat": seat, "position": position, "total_bid": total_bid, "bid": bid}
        return self._hands(keys | {"cards": np.take(sizes_of(self.rules), size)}, cells[places])

    def _cells_with(self, keys: set[str]) -> CountedHands:
        """Return the tally that has these keys."""
        if keys.isdisjoint(ROUND_KEYS):
            return self._cells
        cells = self._outcome.tallies.rounds
        if "total_bid" in keys:
            raise InputError("total_bid is not counted round by round. Group the rows() instead.")
        if cells[..., :SCORE].sum() < self.deals * self.rules.players:
            raise InputError("The release that began this run did not count by round. Use rows().")
        seat, index, position, bid = places = np.nonzero(cells[..., :SCORE].any(axis=-1))
        found = {"seat": seat, "round": index + 1, "position": position, "bid": bid}
        return self._hands(found, cells[places])

    @cached_property
    def _sample(self) -> CountedHands:
        sample, scale = self._outcome.tallies.sample[: self.games], scale_of(self.rules)
        if self._plan.rows and not sample.all():  # format 1 kept none, but its rows hold the same
            with suppress(InputError):
                rows = self.rows(len(sample))
                sample = (1 + rows.tricks + SAMPLE_BID * rows.bid).to_numpy().reshape(sample.shape)
        numbers = np.flatnonzero(sample[:, 0, 0])
        bid, tricks = np.divmod(sample[numbers] - 1, SAMPLE_BID)
        game, round, seat = np.indices(bid.shape)
        scores = rounds_of(self.rules)["points"][round, bid, tricks] // scale.unit
        wins = scale.whole_win * win_shares(scores.sum(axis=1))[game, seat]
        players = self.rules.players
        keys = {
            "game": game, "seat": seat, "bid": bid, "total_bid": bid.sum(axis=2)[game, round],
            "round": round + 1,
            "position": (seat - first_seat(numbers[game], round, players)) % players,
        }  # fmt: skip
        counts = np.stack([bid == tricks, bid > tricks, bid < tricks, scores, scores**2, wins], -1)
        flat = {key: values.ravel() for key, values in keys.items()}
        return self._hands(flat, counts.reshape(-1, WINS + 1))

    def _groups(self, by: list[str], filters: Filters) -> HandGroups:
        return HandGroups(self.rules, self._cells_with({*by, *filters}), self._sample, by, filters)

    def _seat_measures(self) -> dict[str, Estimate]:
        return super()._seat_measures() | {"exact_rate": self._groups(["seat"], {}).estimate(MADE)}

    def _filters(self, where: dict[str, object]) -> Filters:
        filters = read_filters(where, frame(dict.fromkeys(KEYS, 0) | {"bot": self.bots}))
        if "bot" in filters:
            filters["bot"] = [self.bots.index(str(name)) for name in filters["bot"]]
        return filters

    def _table(self, measure: int, by: Keys, where: dict[str, object]) -> pd.DataFrame:
        keys, filters = read_keys(by, KEYS), self._filters(where)
        groups = self._groups(keys, filters)
        table = frame(groups.keys | {"n": groups.n.astype(np.int64)})
        if "bot" in table:
            table["bot"] = np.take(self.bots, table.bot)
        names = ["mean_score" if measure == SCORE else "rate", "low", "high"]
        table[names] = np.transpose(groups.estimate(measure))
        if measure < SCORE:
            table[["mean_score", "score_low", "score_high"]] = np.transpose(groups.estimate(SCORE))
        if measure in RATES:
            table[RATES[measure]] = table.rate
        if measure == WINS and {*keys, *filters} <= {"bot", "seat", "first_position"}:
            # Its cases are whole games.
            table["n"] //= len(self.rules.hand_sizes)
        return table

    def mean_score(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """Points a deal."""
        return self._table(SCORE, by, where)

    def win_rate(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the player goes on to win the game. Tied winners share the win."""
        return self._table(WINS, by, where)

    def bid_success(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the bid is made exactly, and the points a deal."""
        return self._table(MADE, by, where)

    def overbidding(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the bid is more than the tricks taken."""
        return self._table(OVERBID, by, where)

    def underbidding(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the bid is less than the tricks taken."""
        return self._table(UNDERBID, by, where)

    def nil_success(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often a bid of zero is made."""
        return self.bid_success(by, **where | {"bid": 0})

    def tricks_taken(self, *, bot: object = None, cards: object = None) -> pd.DataFrame:
        """How many times each bid was followed by each number of tricks."""
        given = {"bot": bot, "cards": cards}
        filters = self._filters({key: value for key, value in given.items() if value is not None})
        bots, sizes = [self.bots.index(name) for name in self.bots], sizes_of(self.rules)
        axes = {"bot": bots, "cards": sizes}.items()
        kept = [[value in filters.get(key, values) for value in values] for key, values in axes]
        counts = self._outcome.tallies.tricks[np.ix_(*kept)].sum(axis=(0, 1))
        bids, tricks = np.nonzero(counts)
        return frame({"bid": bids, "tricks": tricks, "n": counts[bids, tricks]})

    def _details(self) -> Result:
        tables = [self.bid_success(), self.overbidding(), self.underbidding(), self.nil_success()]
        cells = [
            {row.bot: Measurement(row.rate, row.low, row.high, ".1%") for row in table.itertuples()}
            for table in tables
        ]
        rows = [[bot, *(column.get(bot, "none bid") for column in cells)] for bot in cells[0]]
        headings = ["Bot", "Made", "Bid too high", "Bid too low", "Nils made"]
        return Result("How the bids ended", table=ResultTable(headings, rows))
