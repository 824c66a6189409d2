"""A run of Ohio and its tables. A scoreboard needs no pandas, which keeps a short run quick.

The tallies count every hand, but not which hands came from one game, and an interval depends on
that. So the first games are kept whole, and show how much a group's variance exceeds that of
independent hands.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ohio_lab.analysis.run import Run
from ohio_lab.base.errors import InputError
from ohio_lab.core.match import POINT, first_seat
from ohio_lab.core.rules import rounds_of
from ohio_lab.engine.tallies import scale_of
from ohio_lab.games.ohio.rules.results import (
    MADE,
    OVERBID,
    SAMPLE_BID,
    SCORE,
    SCORE_SQUARED,
    UNDERBID,
    WINS,
    sizes_of,
)
from ohio_lab.render.result import Summary, with_interval
from ohio_lab.stats.intervals import Estimate, interval, win_shares

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.games.ohio.analysis.charts import OhioCharts
    from ohio_lab.stats.tables import Keys

ROUND_KEYS = ("round", "first_position")  # these have a tally of their own
KEYS = ("bot", "seat", "cards", "bid", "position", "total_bid", *ROUND_KEYS)
RATES = {MADE: "exact_rate", OVERBID: "overbid_rate", UNDERBID: "underbid_rate", WINS: "win_rate"}
KEY_LIMIT = 256  # above every value of a key
# Where the first games have few of a group's hands, this many more are taken to move together as
# much as they could, so that its interval errs wide.
CAUTIOUS_HANDS = 4


class _Hands(NamedTuple):
    """Hands, singly or summed by cell: their `KEYS`, and a row of a cell's counts for each."""

    keys: dict[str, np.ndarray]
    counts: np.ndarray

    def where(self, filters: dict[str, list[Any]]) -> _Hands:
        kept = np.ones(len(self.counts), bool)
        for key, values in filters.items():
            kept &= np.isin(self.keys[key], values)
        return _Hands({key: values[kept] for key, values in self.keys.items()}, self.counts[kept])

    def codes(self, by: list[str]) -> np.ndarray:
        """Number each row's group, in the order of a table."""
        codes = np.zeros(len(self.counts), np.int64)
        for key in by:
            codes = codes * KEY_LIMIT + self.keys[key]
        return codes


class _Groups:
    """The hands of a run that pass some filters, in groups."""

    def __init__(self, run: OhioRun, by: list[str], filters: dict[str, list[Any]]) -> None:
        self.run, self.sample = run, run._sample.where(filters)
        self.cells = run._cells_with({*by, *filters}).where(filters)
        codes, first, self.of_cell = np.unique(
            self.cells.codes(by), return_index=True, return_inverse=True
        )
        self.of_sample, self.size = codes.searchsorted(self.sample.codes(by)), len(codes)
        self.keys = {key: self.cells.keys[key][first] for key in by}
        self.n = self._total(self.cells.counts[:, :SCORE].sum(axis=1))
        places = self.cells.keys.keys() & {"seat", "position", "first_position"}
        self.seats = np.min([self._holds(key).sum(axis=1) for key in places], axis=0)
        if "round" in self.cells.keys:
            self.rounds = self._holds("round").sum(axis=1)
        else:
            self.rounds = self._holds("cards")[:, run.rules.hand_sizes].sum(axis=1)
        self.is_whole_table = (self.seats == run.rules.players) & ("bid" not in [*by, *filters])

    def _total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_cell, values, self.size)

    def _holds(self, key: str) -> np.ndarray:
        """Return whether each group has a hand with each value of a key."""
        holds = np.zeros((self.size, KEY_LIMIT), bool)
        holds[self.of_cell, self.cells.keys[key]] = True
        return holds

    def _is_certain(self, measure: int) -> Any:
        bids, cards = self.cells.keys["bid"], self.cells.keys["cards"]
        if measure in (OVERBID, UNDERBID):
            return self._total(bids > 0 if measure == OVERBID else bids < cards) == 0
        return self.is_whole_table & (measure == WINS)  # someone always wins

    @np.errstate(all="ignore")
    def estimate(self, measure: int) -> Estimate:
        """Estimate the mean of one of a cell's counts, with the whole game as the unit."""
        scale, n, is_rate = scale_of(self.run.rules), self.n, measure != SCORE
        whole, is_certain = scale.whole_win if measure == WINS else 1, self._is_certain(measure)
        mean = self._total(self.cells.counts[:, measure]) / whole / n
        square = mean if is_rate else self._total(self.cells.counts[:, SCORE_SQUARED]) / n
        variance = np.where(is_certain, 0, square - mean**2)

        # The sample's errors: hand by hand, and added up within each game.
        values, means = self.sample.counts[:, measure] / whole, mean[self.of_sample]
        alone = (values if is_rate else values**2) - 2 * values * means + means**2
        pairs, of_pair = np.unique(
            self.of_sample * self.run.games + self.sample.keys["game"], return_inverse=True
        )
        of_game, errors = pairs // self.run.games, np.bincount(of_pair, values - means)
        sampled, games = (np.bincount(of, minlength=self.size) for of in (self.of_sample, of_game))

        # The cautious hands: a deal's seats agree, and a score is as skewed as a made bid is rare.
        together = self.seats * (self.rounds if measure == WINS else 1)
        made = (self._total(self.cells.counts[:, MADE]) + 1) / (n + 2)
        skew, step = (1 - 2 * made) / np.sqrt(made * (1 - made)), together * np.sqrt(variance)
        weight = CAUTIOUS_HANDS * (1 - sampled / n) * variance
        cautious = weight * together * np.array([step**0, step * skew, step**2 * (1 + skew**2)])

        to_all_hands = n * variance / (np.bincount(self.of_sample, alone, self.size) + weight)
        unit = 1 if is_rate else scale.unit / POINT
        powers = [
            (np.bincount(of_game, errors**power, self.size) + more)
            * to_all_hands
            * (unit / n) ** power
            for power, more in enumerate(cautious, 2)
        ]
        all_games = games + (n - sampled) * (games + 1) / (sampled + together)
        span = np.where(is_certain, 0, 1) if is_rate else None
        return interval(mean * unit, powers, all_games, is_rate=is_rate, span=span)


class OhioRun(Run):
    """A run of Ohio or one of its relatives.

    Each table is tidy, with `n` and a 95% interval from `low` to `high`. It groups `by` any of
    `bot`, `seat`, `cards`, `bid`, `position`, `total_bid`, `round` and `first_position`, which is
    the position in a game's first round. The same words, as keywords, keep only some deals:
    `run.bid_success("bid", bot="expert", cards=13)`. Empty groups are left out.
    """

    def _hands(self, keys: dict[str, np.ndarray], counts: np.ndarray) -> _Hands:
        """Add the key `bot`, which is the first seat of that name, and those that a round gives."""
        bots = np.array([self.bots.index(name) for name in self.bots])
        if "round" in keys:
            index = keys["round"] - 1
            first_position = (keys["position"] + index) % self.rules.players
            keys |= {
                "cards": np.take(self.rules.hand_sizes, index),
                "first_position": first_position,
            }
        return _Hands(keys | {"bot": bots[keys["seat"]]}, counts.astype(float))

    @cached_property
    def _cells(self) -> _Hands:
        cells = self._outcome.tallies.cells
        seat, size, position, total_bid, bid = places = np.nonzero(cells[..., :SCORE].any(axis=-1))
        keys = {"seat": seat, "position": position, "total_bid": total_bid, "bid": bid}
        return self._hands(keys | {"cards": np.take(sizes_of(self.rules), size)}, cells[places])

    def _cells_with(self, keys: set[str]) -> _Hands:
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
    def _sample(self) -> _Hands:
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

    def _seat_measures(self) -> dict[str, Estimate]:
        return super()._seat_measures() | {"exact_rate": _Groups(self, ["seat"], {}).estimate(MADE)}

    def _filters(self, where: dict[str, Any]) -> dict[str, list[Any]]:
        import pandas as pd

        from ohio_lab.stats.tables import read_filters

        filters = read_filters(where, pd.DataFrame(dict.fromkeys(KEYS, 0) | {"bot": self.bots}))
        if "bot" in filters:
            filters["bot"] = [self.bots.index(name) for name in filters["bot"]]
        return filters

    def _table(self, measure: int, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        import pandas as pd

        from ohio_lab.stats.tables import read_keys

        keys, filters = read_keys(by, KEYS), self._filters(where)
        groups = _Groups(self, keys, filters)
        table = pd.DataFrame(groups.keys | {"n": groups.n.astype(np.int64)})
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

    @property
    def plot(self) -> OhioCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        from ohio_lab.games.ohio.analysis.charts import OhioCharts

        return OhioCharts(self)

    def mean_score(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """Points a deal."""
        return self._table(SCORE, by, where)

    def win_rate(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the player goes on to win the game. Tied winners share the win."""
        return self._table(WINS, by, where)

    def bid_success(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is made exactly, and the points a deal."""
        return self._table(MADE, by, where)

    def overbidding(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is more than the tricks taken."""
        return self._table(OVERBID, by, where)

    def underbidding(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often the bid is less than the tricks taken."""
        return self._table(UNDERBID, by, where)

    def nil_success(self, by: Keys = "bot", **where: Any) -> pd.DataFrame:
        """How often a bid of zero is made."""
        return self.bid_success(by, **where | {"bid": 0})

    def tricks_taken(self, *, bot: Any = None, cards: Any = None) -> pd.DataFrame:
        """How many times each bid was followed by each number of tricks."""
        import pandas as pd

        given = {"bot": bot, "cards": cards}
        filters = self._filters({key: value for key, value in given.items() if value is not None})
        bots, sizes = [self.bots.index(name) for name in self.bots], sizes_of(self.rules)
        kept = np.isin(bots, filters.get("bot", bots)), np.isin(sizes, filters.get("cards", sizes))
        counts = self._outcome.tallies.tricks[np.ix_(*kept)].sum(axis=(0, 1))
        bids, tricks = np.nonzero(counts)
        return pd.DataFrame({"bid": bids, "tricks": tricks, "n": counts[bids, tricks]})

    def _details(self) -> Summary:
        tables = [self.bid_success(), self.overbidding(), self.underbidding(), self.nil_success()]
        cells = [
            {
                row.bot: with_interval(row.rate, row.low, row.high, ".1%")
                for row in table.itertuples()
            }
            for table in tables
        ]
        rows = [[bot, *(column.get(bot, "none bid") for column in cells)] for bot in cells[0]]
        return Summary(
            "How the bids ended", ["Bot", "Made", "Bid too high", "Bid too low", "Nils made"], rows
        )
