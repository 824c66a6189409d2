"""Tidy tables from the tallies of a run of Peskac."""

from typing import Any, cast

import numpy as np
import pandas as pd

from ohio_lab.cards.notation import CODES
from ohio_lab.engine.tallies import whole_win
from ohio_lab.games.peskac.state import CARDS, KINDS, PLAYERS
from ohio_lab.games.peskac.tallies import FATE, FEATURES, MINUSES_FEATURES, POINTS
from ohio_lab.stats.blocks import Statistic, grid, mean_of, tabulate, variance_of
from ohio_lab.stats.grouping import Keys, read_filters, read_keys
from ohio_lab.stats.intervals import BLOCKS

SEATS = range(PLAYERS)
FATES = {"minuses": "king_rate", "sevens": "first_rate"}
ALL_CASES, ALL_POINTS = FATE + 1, FATE + 2  # added to each group: its seat's deals of that kind


def _worth(sums: np.ndarray) -> np.ndarray:
    return np.asarray(mean_of(POINTS)(sums) - sums[..., ALL_POINTS] / sums[..., ALL_CASES])


class PeskacTables:
    def __init__(self, names: list[str], tallies: Any) -> None:
        self.names, self.tallies = names, tallies

    def _table(
        self,
        sums: np.ndarray,
        axes: dict[str, Any],
        by: Keys,
        own: list[str],
        where: dict[str, Any],
        **statistics: Statistic,
    ) -> pd.DataFrame:
        """Group `sums`, by block, seat and `axes`, into `by` and then the table's `own` keys."""
        keys = grid(seat=SEATS, **axes)
        keys["bot"] = np.array(self.names)[keys.seat]
        columns = list(dict.fromkeys([*read_keys(by, keys.columns), *own]))
        for key, values in read_filters(where, keys).items():
            keys = keys[keys[key].isin(values)]
        groups = keys.groupby(columns or (lambda _: 0), sort=False).ngroup().to_numpy()
        grouped = np.zeros((BLOCKS, groups.max(initial=-1) + 1, sums.shape[-1]))
        np.add.at(
            grouped,
            cast(Any, np.s_[:, groups]),
            sums.reshape(BLOCKS, -1, sums.shape[-1])[:, keys.index],
        )
        return tabulate(
            keys[columns].iloc[np.unique(groups, return_index=True)[1]], grouped, **statistics
        )

    def _beside_all(self, sums: np.ndarray, kinds: list[int]) -> np.ndarray:
        """Add to each group, by block, seat, kind or feature and number, its deals' own totals."""
        everything = self.tallies.deals.sum(axis=(3, 4))[:, :, kinds, None, :FATE]
        return np.concatenate([sums, np.broadcast_to(everything, (*sums.shape[:-1], FATE))], -1)

    def scores(self, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        axes = {"kind": KINDS, "position": SEATS}
        sums = self.tallies.deals.sum(axis=4)
        return self._table(sums, axes, by, [], where, mean_score=mean_of(POINTS))

    def kings(self, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        sums = self.tallies.deals[:, :, 0, :, 0]
        return self._table(sums, {"position": SEATS}, by, [], where, king_rate=mean_of(FATE))

    def places(self, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        counts = self.tallies.deals[:, :, 1, :, 1:, 0]
        sums = np.stack(np.broadcast_arrays(counts.sum(axis=-1, keepdims=True), counts), axis=-1)
        axes = {"position": SEATS, "place": range(1, PLAYERS + 1)}
        return self._table(sums, axes, by, ["place"], where, place_rate=mean_of(1))

    def cards(self, kind: str, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        kinds = [KINDS.index(kind)]
        sums = self._beside_all(self.tallies.cards[:, :, kinds], kinds)
        measures = {"worth": _worth, "mean_score": mean_of(POINTS), FATES[kind]: mean_of(FATE)}
        return self._table(sums, {"card": list(CODES.values())}, by, ["card"], where, **measures)

    def features(self, kind: str, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        part = np.s_[:MINUSES_FEATURES] if kind == "minuses" else np.s_[MINUSES_FEATURES:]
        sums = self._beside_all(self.tallies.features[:, :, part], [KINDS.index(kind)])
        axes = {"feature": FEATURES[part], "number": range(CARDS + 1)}
        measures = {"worth": _worth, "mean_score": mean_of(POINTS), FATES[kind]: mean_of(FATE)}
        return self._table(sums, axes, by, list(axes), where, **measures)

    def halves(self) -> pd.DataFrame:
        table = tabulate(
            pd.DataFrame({"kind": KINDS}),
            self.tallies.halves.astype(float),
            spread=lambda sums: np.sqrt(variance_of(sums)),
            variance_share=lambda s: variance_of(s) / variance_of(s).sum(axis=-1, keepdims=True),
            win_rate=mean_of(3, whole_win(PLAYERS) ** 2 / PLAYERS),
        )
        return table.assign(n=table.n // PLAYERS)
