"""Tidy tables from a run's tallies.

Seats of one deal are not independent: if one takes a trick too many, another is often short.
So a mean's variance counts each deal as one cluster, which needs the tallies of pairs of seats.
"""

from typing import Any

import numpy as np
import pandas as pd

from ohio_lab.analysis.scoreboard import win_rate
from ohio_lab.base.errors import InputError
from ohio_lab.engine.tallies import scale_of, whole_win
from ohio_lab.games.ohio import tallies as tally
from ohio_lab.model.match import POINT
from ohio_lab.stats.grouping import Keys, read_filters, read_keys
from ohio_lab.stats.intervals import mean_interval, rate_interval, wilson
from ohio_lab.store.plan import Outcome, Plan

KEYS = ("bot", "seat", "cards", "bid", "position", "total_bid")
DEAL_KEYS = ("cards", "total_bid")  # the same for every seat of a deal


def _filled(counts: np.ndarray, axes: list[str], measures: int) -> pd.DataFrame:
    """Return a row for each place whose first `measures` counts are not all zero."""
    places = np.nonzero(counts[..., :measures].any(axis=-1))
    frame = pd.DataFrame(counts[places].astype(float))
    return frame.assign(
        **dict(zip(axes, places, strict=True)), n=frame.iloc[:, :measures].sum(axis=1)
    )


class Tables:
    """Groups a run's tallies by any keys, within any filters."""

    def __init__(self, plan: Plan, outcome: Outcome) -> None:
        self.plan, self.outcome = plan, outcome
        sizes, names = np.array(tally.sizes_of(plan.rules)), np.array([*plan.names, None])
        self.bots = pd.CategoricalDtype(list(dict.fromkeys(plan.names)))
        cells = _filled(outcome.tallies.cells, ["seat", "cards", "position", "total_bid", "bid"], 3)
        pairs = _filled(outcome.tallies.pairs, ["cards", "total_bid", "seat", "bid"], 9)
        self.cells, self.pairs = (
            frame.assign(
                cards=sizes[frame.cards], bot=pd.Categorical(names[frame.seat], dtype=self.bots)
            )
            for frame in (cells, pairs)
        )
        self.pairs["bid"] = self.pairs.bid.where(self.pairs.bid <= sizes[-1], -1)

    def _filters(self, where: dict[str, Any]) -> dict[str, list[Any]]:
        known = pd.DataFrame(dict.fromkeys(KEYS, 0) | {"bot": self.plan.names})
        filters = read_filters(where, known)
        for key, values in filters.items():
            if len(values) != 1 and key not in DEAL_KEYS:
                raise InputError(f"Give one value for {key}, or group by it.")
        return filters

    def bot_named(self, bot: Any) -> str:
        return str(self._filters({"bot": bot})["bot"][0])

    def _sums(self, by: Keys, where: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return each group's sums over its seats, and over its pairs of seats in one deal."""
        keys, filters = read_keys(by, KEYS), self._filters(where)
        cells, pairs = self.cells, self.pairs
        can_pair = not {"seat", "position"} & {*keys, *filters}
        for key, values in filters.items():
            cells = cells[cells[key].isin(values)]
            pairs = pairs[pairs[key].isin(values)] if can_pair else pairs

        def grouped(frame: pd.DataFrame) -> pd.DataFrame:
            measures = [column for column in frame if column not in KEYS]
            return frame.groupby(keys or (lambda _: 0), observed=True)[measures].sum()

        sums = grouped(cells)
        if can_pair:
            return sums, grouped(pairs).reindex(sums.index, fill_value=0.0)
        return sums, pd.DataFrame(0.0, sums.index, ["n", *range(tally.PAIR_PRODUCT + 1)])

    def _score(self, sums: pd.DataFrame, pairs: pd.DataFrame) -> tuple[pd.Series, ...]:
        mean, variance, clusters = _moments(
            (sums.n, sums[tally.SCORE], sums[tally.SCORE_SQUARED]),
            (pairs.n, pairs[tally.PAIR_SCORES], pairs[tally.PAIR_PRODUCT]),
        )
        unit = scale_of(self.plan.rules).unit / POINT
        return tuple(value * unit for value in (mean, *mean_interval(mean, variance, clusters)))

    def mean_score(self, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        sums, pairs = self._sums(by, where)
        mean, low, high = self._score(sums, pairs)
        return _tidy(sums, mean_score=mean, low=low, high=high)

    def rate(self, outcome: int, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        """Return how often bids end in `outcome`, and what they score."""
        sums, pairs = self._sums(by, where)
        involved = sum(
            pairs[3 * outcome + other] + pairs[3 * other + outcome] for other in range(3)
        )
        rate, variance, clusters = _moments(
            (sums.n, sums[outcome], sums[outcome]), (pairs.n, involved, pairs[4 * outcome])
        )
        low, high = rate_interval(rate, variance, clusters)
        score, score_low, score_high = self._score(sums, pairs)
        return _tidy(
            sums, rate=rate, low=low, high=high,
            mean_score=score, score_low=score_low, score_high=score_high,
        )  # fmt: skip

    def win_rate(self, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        sums, _ = self._sums(by, where)
        table = _tidy(sums, rate=sums[tally.WINS] / (sums.n * whole_win(self.plan.rules.players)))
        filters, sizes = self._filters(where), self.plan.rules.hand_sizes
        if {*table, *filters} & {*KEYS} <= {"bot", "seat"}:
            return self._game_win_rate(table, filters)
        # One win counts once for each of the game's rounds in the group. Allow for the most.
        groups = (
            [[size] for size in table.cards] if "cards" in table else [filters.get("cards", sizes)]
        )
        repeats = np.array([np.isin(sizes, group).sum() for group in groups])
        low, high = wilson(table.rate, table.n / repeats)
        return table.assign(low=low, high=high)

    def _game_win_rate(self, table: pd.DataFrame, filters: dict[str, list[Any]]) -> pd.DataFrame:
        ends = []
        for row in table.to_dict("records"):
            wanted = row | {key: values[0] for key, values in filters.items()}
            seats = [
                seat
                for seat, name in enumerate(self.plan.names)
                if wanted.get("seat", seat) == seat and wanted.get("bot", name) == name
            ]
            ends.append(win_rate(self.outcome, seats)[1:])
        table[["low", "high"]] = np.reshape(ends, (-1, 2))
        return table.assign(n=table.n // len(self.plan.rules.hand_sizes))

    def tricks_taken(self, bot: Any, cards: Any) -> pd.DataFrame:
        """Count each bid against the tricks that followed."""
        filters = self._filters(
            {k: v for k, v in {"bot": bot, "cards": cards}.items() if v is not None}
        )
        sizes = tally.sizes_of(self.plan.rules)
        seats = np.isin(self.plan.names, filters.get("bot", self.plan.names))
        counts = self.outcome.tallies.tricks[seats][:, np.isin(sizes, filters.get("cards", sizes))]
        counts = counts.sum(axis=(0, 1))
        bids, tricks = np.nonzero(counts)
        return pd.DataFrame({"bid": bids, "tricks": tricks, "n": counts[bids, tricks]})


def _moments(seats: tuple[pd.Series, ...], pairs: tuple[pd.Series, ...]) -> tuple[pd.Series, ...]:
    """Return a mean, its variance with deals as clusters, and the effective number of deals."""
    (n, total, squares), (pair_count, pair_total, pair_products) = seats, pairs
    mean = total / n
    together = pair_products - mean * pair_total + mean**2 * pair_count
    return mean, (squares - mean * total + 2 * together) / n**2, n**2 / (n + 2 * pair_count)


def _tidy(sums: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    table = pd.DataFrame({"n": sums.n.astype(np.int64), **columns}, sums.index)
    table = table.reset_index(drop=sums.index.names == [None])
    return table.astype({"bot": str}) if "bot" in table else table
