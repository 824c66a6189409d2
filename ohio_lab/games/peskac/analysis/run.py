"""A run of Peskac and its tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ohio_lab.analysis.run import Run
from ohio_lab.base.text import choose
from ohio_lab.cards.notation import CODES
from ohio_lab.engine.tallies import whole_win
from ohio_lab.games.peskac.rules.dtypes import CARDS, KINDS, PLAYERS
from ohio_lab.games.peskac.rules.results import BLOCKS, FATE, FEATURES, MINUSES_FEATURES, POINTS
from ohio_lab.render.result import BOT, Column, Result, table_of
from ohio_lab.stats.intervals import Statistic, mean_of, variance_of
from ohio_lab.stats.tables import Keys, grid, kept_rows, read_keys, tabulate

if TYPE_CHECKING:
    import pandas as pd

SEATS = range(PLAYERS)
FATES = {"minuses": "king_rate", "sevens": "first_rate"}
ALL_CASES, ALL_POINTS = FATE + 1, FATE + 2  # added to each group: its seat's deals of that kind

TallyKeys = Mapping[str, Sequence[object]]  # the keys along each axis of a tally


def _worth(sums: np.ndarray) -> np.ndarray:
    return np.asarray(mean_of(POINTS)(sums) - sums[..., ALL_POINTS] / sums[..., ALL_CASES])


class PeskacRun(Run):
    """A run of Minuses, Sevens or both.

    Each table is tidy, with `n` and 95% intervals. It groups `by` `bot` or `seat`, and some also by
    `position`, which counts from the holder of the opening card. A table's keys, as keywords, keep
    only some deals: `run.mean_score("position", kind="sevens")`. Empty groups are left out.
    """

    def _table(
        self, sums: np.ndarray, axes: TallyKeys, by: Keys, own: list[str],
        where: dict[str, object], **statistics: Statistic,
    ) -> pd.DataFrame:  # fmt: skip
        """Group `sums`, by block, seat and `axes`, into `by` and then the table's `own` keys."""
        keys = grid(seat=SEATS, **axes)
        keys["bot"] = np.array(self.bots)[keys.seat]
        columns = list(dict.fromkeys([*read_keys(by, keys.columns), *own]))
        keys = kept_rows(keys, where)
        grouping = keys.groupby(columns or (lambda _: 0), sort=False)
        groups = grouping.ngroup().to_numpy()
        grouped = np.zeros((grouping.ngroups, BLOCKS, sums.shape[-1]))
        np.add.at(
            grouped, groups, sums.reshape(BLOCKS, -1, sums.shape[-1]).swapaxes(0, 1)[keys.index]
        )
        # A whole table takes one K♠ and each place, and its points always add up to the same.
        certain = {}
        if "position" in axes:
            is_whole = (grouping[["seat", "position"]].nunique() == PLAYERS).all(axis=1).to_numpy()
            certain = dict.fromkeys(statistics, is_whole)
        labels, hands = grouping.head(1)[columns], PLAYERS * len(self.rules.schedule)
        return tabulate(labels, grouped.swapaxes(0, 1), hands, statistics, certain)

    def _values(
        self, kind: str, sums: np.ndarray, axes: TallyKeys, by: Keys, where: dict[str, object]
    ) -> pd.DataFrame:
        """Tabulate what some holdings are worth, from sums by block, seat and two more axes."""
        everything = self._outcome.tallies.deals[:, :, KINDS.index(kind)].sum(axis=(2, 3))
        beside = np.broadcast_to(everything[:, :, None, None, :FATE], (*sums.shape[:-1], FATE))
        measures = {"worth": _worth, "mean_score": mean_of(POINTS), FATES[kind]: mean_of(FATE)}
        both = np.concatenate([sums, beside], axis=-1)
        return self._table(both, axes, by, list(axes), where, **measures)

    def mean_score(self, by: Keys = ("bot", "kind"), **where: object) -> pd.DataFrame:
        """Points a deal. `kind` is `"minuses"` or `"sevens"`."""
        axes, sums = {"kind": KINDS, "position": SEATS}, self._outcome.tallies.deals.sum(axis=4)
        return self._table(sums, axes, by, [], where, mean_score=mean_of(POINTS))

    def king_takers(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the player ends up with K♠ in Minuses."""
        sums = self._outcome.tallies.deals[:, :, 0, :, 0]
        return self._table(sums, {"position": SEATS}, by, [], where, king_rate=mean_of(FATE))

    def places(self, by: Keys = "bot", **where: object) -> pd.DataFrame:
        """How often the player finishes Sevens in each place."""
        counts = self._outcome.tallies.deals[:, :, 1, :, 1:, 0]
        sums = np.stack(np.broadcast_arrays(counts.sum(axis=-1, keepdims=True), counts), axis=-1)
        axes = {"position": SEATS, "place": range(1, PLAYERS + 1)}
        return self._table(sums, axes, by, ["place"], where, place_rate=mean_of(1))

    def card_values(self, kind: str, by: Keys = None, **where: object) -> pd.DataFrame:
        """What being dealt each card is `worth`, against an average hand.

        Also how often its holder takes K♠ in Minuses, or finishes first in Sevens.
        """
        kind = choose("game", kind, KINDS)
        sums = self._outcome.tallies.cards[:, :, [KINDS.index(kind)]]
        return self._values(kind, sums, {"card": list(CODES.values())}, by, where)

    def hand_values(self, kind: str, by: Keys = None, **where: object) -> pd.DataFrame:
        """As `card_values`, for each `number` of each `feature`.

        Minuses has the spades and hearts dealt. Sevens has the sevens, aces and kings dealt, and
        the gifts given and received, of which 13 stands for any more.
        """
        kind = choose("game", kind, KINDS)
        part = np.s_[:MINUSES_FEATURES] if kind == "minuses" else np.s_[MINUSES_FEATURES:]
        axes = {"feature": FEATURES[part], "number": range(CARDS + 1)}
        return self._values(kind, self._outcome.tallies.features[:, :, part], axes, by, where)

    def halves(self) -> pd.DataFrame:
        """Which half decides a match: its spread of points, and how often its leader wins."""
        statistics: dict[str, Statistic] = {
            "spread": lambda sums: np.sqrt(variance_of(sums)),
            "variance_share": lambda s: variance_of(s) / variance_of(s).sum(-1, keepdims=True),
            "win_rate": mean_of(3, whole_win(PLAYERS) ** 2 / PLAYERS),
        }
        sums = self._outcome.tallies.halves.astype(float)
        table = tabulate(grid(kind=KINDS), sums, PLAYERS, statistics)
        table["n"] //= PLAYERS
        return table if len(set(self.rules.schedule)) == len(KINDS) else table[:0]

    def _details(self) -> Result:
        columns = (BOT, Column("kind", "Game"), Column("mean_score", "Points a deal", ".2f"))
        return Result("Each game", table=table_of(self.mean_score(), columns))

    def _reference_tables(self, bot: object) -> dict[str, pd.DataFrame]:
        """Return, by name, the tables of one bot that are shipped beside the reference run."""
        tables = {"halves": self.halves(), "seats": self.mean_score(["kind", "position"], bot=bot)}
        for kind in KINDS:
            tables[f"{kind}-cards"] = self.card_values(kind, bot=bot)
            tables[f"{kind}-hands"] = self.hand_values(kind, bot=bot)
        return tables
