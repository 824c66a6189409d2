"""A group's score sheets, as users hold them: figures for each player, and what they settle."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtr, ndtri

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.games.ohio.rules.house_rules import Rules, ohio_only
from ohio_lab.render.result import Summarised, Summary, counted, with_interval
from ohio_lab.sheets.fit import Dealer, fit_casuals, peer_rows
from ohio_lab.sheets.sources import Reading, Source, read_sheets
from ohio_lab.stats.intervals import TAIL, Z, interval
from ohio_lab.stats.tables import Keys, kept_rows, read_keys

if TYPE_CHECKING:
    from ohio_lab.sheets.page import SheetCharts

KEYS = ("player", "game", "round", "players", "cards", "total_bid", "seat", "position", "bid")
PEERS_NOTE = "Each bot played rounds like the sheet's, for its own points, among its own kind."
MOST_SHOWN = 8  # problems in a summary, and names in a sentence


def sheet(
    *sources: Source | list[Source],
    rules: RulesSource | None = None,
    columns: Mapping[str, str] | None = None,
) -> Sheet:
    """Read a group's score sheets: CSV, Excel or OpenDocument files, DataFrames or saved games.

    `rules` are those played, Ohio's by default; the sheet gives the players and the hand sizes.
    `columns` names those that have unusual headings, as in `{"bid": "Ansage", "tricks": "Stiche"}`.
    """
    listed = [s for item in sources for s in (item if isinstance(item, list | tuple) else [item])]
    if not listed:
        raise InputError("Name a score sheet to read.")
    stated = None if rules is None else ohio_only(find_rules(rules), "A score sheet")
    return Sheet(read_sheets(listed, stated, columns))


class Sheet(Summarised):
    """What `sheet` returns. `problems` are mistakes in the sheets, and `notes` are their gaps.

    Each table of a rate is as a run's, with `n` and a 95% interval from `low` to `high`. It groups
    `by` any of `player`, `game`, `round`, `players`, `cards`, `total_bid`, `seat`, `position` and
    `bid`; the same words, as keywords, keep only some bids. A bid that lacks a key is left out.
    """

    def __init__(self, reading: Reading) -> None:
        self._people = self._rows = reading.rows
        self._dealer = Dealer(reading)
        self.rules: Rules = reading.rules
        self.players: list[str] = reading.names
        self.games: int = reading.rows.game.nunique()
        self.deals: int = len(reading.deals)
        self.problems: list[str] = reading.problems
        self.notes: list[str] = reading.notes + self._gaps()

    def _gaps(self) -> list[str]:
        """Say which figures the sheet cannot support, and why."""
        deals = self._people.drop_duplicates("deal")
        undealt = deals.cards.notna() & ~deals.deal.isin(self._dealer.rows.deal)
        notes = []
        for lacking, cause, effect in (
            (deals.tricks.isna(), "Tricks were not noted", "figures for bidding too high or low"),
            (deals.position.isna(), "No dealer is given", "figures by position in the bidding"),
            (deals.cards.isna(), "No hand size is given", "figures by hand size or for bots"),
            (undealt, "One deck and 3 to 10 bots cannot match the deal", "figures for bots"),
        ):
            if lacking.all():
                notes.append(f"{cause}, so there are no {effect}.")
            elif lacking.any():
                rounds = f"{lacking.sum():,} of the {self.deals:,} rounds"
                notes.append(f"{cause} in {rounds}, so the {effect} rest on the others.")
        dealt = set(self._dealer.rows.player)
        if unfitted := [name for name in self.players if name not in dealt]:
            notes.append(
                f"With no round to fit to, the default casual stands for {_and(unfitted)}."
            )
        if self.games == 1:
            notes.append("One game cannot show a trend.")
        return notes

    @cached_property
    def bots(self) -> list[str]:
        """The `casual` that plays most like each of `players`, as it would be typed."""
        return fit_casuals(self._dealer, self.players)

    def with_bots(self) -> Sheet:
        """The same sheet, with the built-in bots as more players, who were dealt its rounds."""
        both = copy(self)
        both._rows = self._people_and_bots
        return both

    @cached_property
    def _people_and_bots(self) -> pd.DataFrame:
        if self._dealer.rows.empty or self._rows is not self._people:
            return self._rows
        both = pd.concat([self._people, peer_rows(self._dealer)], ignore_index=True)
        return both.astype({"game": "Int64", "round": "Int64"})

    @property
    def plot(self) -> SheetCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        from ohio_lab.sheets.page import SheetCharts

        return SheetCharts(self)

    def rows(self) -> pd.DataFrame:
        """A row for each bid that counts, oldest first. `position` 0 bids first."""
        return self._rows.drop(columns="deal")

    def _rate(self, event: pd.Series, by: Keys, where: dict[str, Any]) -> pd.DataFrame:
        rows = kept_rows(self._rows.assign(event=event), where)
        return rate_table(rows, rows.event, read_keys(by, KEYS))

    def bid_success(self, by: Keys = "player", **where: Any) -> pd.DataFrame:
        """How often the bid is made exactly."""
        return self._rate(self._rows.made, by, where)

    def overbidding(self, by: Keys = "player", **where: Any) -> pd.DataFrame:
        """How often the bid is more than the tricks taken."""
        return self._rate(self._rows.bid > self._rows.tricks, by, where)

    def underbidding(self, by: Keys = "player", **where: Any) -> pd.DataFrame:
        """How often the bid is less than the tricks taken."""
        return self._rate(self._rows.bid < self._rows.tricks, by, where)

    def nil_bidding(self, by: Keys = "player", **where: Any) -> pd.DataFrame:
        """How often the bid is zero."""
        return self._rate(self._rows.bid == 0, by, where)

    def nil_success(self, by: Keys = "player", **where: Any) -> pd.DataFrame:
        """How often a bid of zero is made."""
        return self._rate(self._rows.made.astype("boolean").where(self._rows.bid == 0), by, where)

    def counts(self) -> pd.DataFrame:
        """Each player's `bids`, and how many were `made`, `over` the tricks and `under` them."""
        rows = self._rows
        ends = {"made": rows.made, "over": rows.bid > rows.tricks, "under": rows.bid < rows.tricks}
        table = pd.DataFrame({"bids": 1} | ends).groupby(rows.player).sum(min_count=1)
        return table.loc[self._names].reset_index()

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys([*self.players, *self._rows.player.unique()]))

    def differences(self) -> pd.DataFrame:
        """The gap in bids made between each two players, in the rounds that they shared.

        `is_clear` says that luck would not give the gap, allowing for the number of pairs.
        """
        rows = self._people
        places = rows.deal, pd.Index(self.players).get_indexer(rows.player)
        made, missed = (sparse.csr_array((end * 1, places)) for end in (rows.made, ~rows.made))
        ahead, shared = (made.T @ missed).toarray(), ((made + missed).T @ (made + missed)).toarray()
        one, other = np.nonzero(np.triu(shared, 1))
        one, other = np.where(ahead[one, other] >= ahead[other, one], (one, other), (other, one))
        names, n = np.array(self.players, object), shared[one, other]
        table = pd.DataFrame({"player": names[one], "other": names[other], "n": n})
        gaps = _paired_gap(ahead[one, other], ahead[other, one], n)
        return table.assign(**gaps).sort_values("difference", ascending=False, ignore_index=True)

    def trend(self) -> pd.DataFrame:
        """Each player's bids made in the earlier and the later half of their games.

        `is_clear` says that luck would not give the difference, allowing for the number of players.
        """
        rows = self._people
        order = rows.groupby("player").game.rank(method="dense")
        is_later = 2 * order > order.groupby(rows.player).transform("max")
        n, made = (
            pd.crosstab(rows.player, is_later, rows.made, aggfunc=how)
            .reindex(index=self.players, columns=[False, True])
            .dropna()
            for how in ("size", "sum")
        )
        rates, eased = (made / n).to_numpy(float).T, ((made + 1) / (n + 2)).to_numpy(float).T
        error = np.sqrt((eased * (1 - eased) / (n.to_numpy(float).T + 2)).sum(axis=0))
        gaps = _gap(rates[1] - rates[0], eased[1] - eased[0], error)  # Agresti and Caffo's interval
        table = {"n": n.sum(axis=1).astype(int), "earlier": rates[0], "later": rates[1]} | gaps
        return pd.DataFrame(table).reset_index()

    def findings(self) -> list[str]:
        """What the sheet settles about who is best, who overbids and who is improving."""
        pairs, found = self.differences(), []
        leads = pairs[pairs.is_clear].groupby("player", sort=False).other.agg(list)
        for player, others in leads.head(MOST_SHOWN).items():
            found.append(f"{player} makes the bid more often than {_and(others)}.")
        if len(leads) > MOST_SHOWN:
            found.append(f"{len(leads) - MOST_SHOWN} more players are clearly ahead of someone.")
        if not pairs.is_clear.all():
            longest = pairs.loc[pairs.n.idxmax()]
            margin = 50 * (longest.high - longest.low) / Z * _clear_margin(len(pairs))
            found.append(
                f"The sheet is too short to tell any {'other ' if found else ''}two players apart: "
                f"over {counted(longest.n, 'round')}, luck alone can open a gap of about "
                f"{min(margin, 100):.0f} percentage points in bids made."
            )
        noted = self._people.dropna(subset="tricks")
        misses = np.sign(noted.bid - noted.tricks)
        ends = pd.crosstab(noted.player, misses).reindex(columns=[1, -1, 0], fill_value=0)
        leans = pd.DataFrame(_paired_gap(ends[1], ends[-1], ends.sum(axis=1))).reset_index()
        for table, higher, lower, neither in (
            (leans, "Overbidding more than underbidding", "Underbidding more than overbidding",
             "Nobody clearly overbids or underbids."),
            (self.trend(), "Improving", "Slipping", "Nobody is clearly improving or slipping."),
        ):  # fmt: skip
            for words, sign in ((higher, 1), (lower, -1)):
                if names := [*table.player[table.is_clear & (sign * table.difference > 0)]]:
                    found.append(f"{words}: {_and(names)}.")
            if len(table) and not table.is_clear.any():
                found.append(neither)
        return found

    def report(self, folder: PathSource) -> Path:
        """Write `report.html`, one page to send to the group, and its `charts/`."""
        from ohio_lab.sheets.page import write_sheet_report

        return write_sheet_report(self, user_path(folder))

    def _figures(self) -> Summary:
        tables = {
            "Made": self.bid_success(),
            "Bid too high": self.overbidding(),
            "Bid too low": self.underbidding(),
            "Nil bids": self.nil_bidding(),
            "Nils made": self.nil_success(),
        }
        heading = (
            f"{self.rules.name}: {counted(len(self.players), 'player')}, "
            f"{counted(self.games, 'game')}, {counted(self.deals, 'round')}"
        )
        summary = rates_summary(heading, self._names, tables)
        bids = self._rows.player.value_counts()
        rows = [[name, f"{bids[name]:,}", *cells] for name, *cells in summary.rows]
        note = PEERS_NOTE if len(self._rows) > len(self._people) else ""
        return Summary(heading, ["Player", "Bids", *summary.columns[1:]], rows, note)

    def _summary(self) -> Summary:
        figures, problems = self._figures(), self.problems[:MOST_SHOWN]
        if unshown := len(self.problems) - len(problems):
            problems.append(f"The report names {counted(unshown, 'more problem')}.")
        legend = f"In brackets, 95% intervals. {figures.note}".strip()
        parts = [legend], self.findings(), self.notes, problems
        return figures._replace(note="\n\n".join(map("\n".join, filter(None, parts))))

    def _repr_html_(self) -> str:
        return f'<div style="white-space:pre-line">{super()._repr_html_()}</div>'

    def _frame(self) -> pd.DataFrame:
        return self.counts().merge(self.bid_success().drop(columns="n"))

    def _draw(self, ax: Any) -> Any:
        return self.plot.players(ax)

    def _page(self) -> str:
        with TemporaryDirectory() as scratch:
            return self.report(scratch).read_text(encoding="utf-8")

    def _fitted(self) -> Summary:
        rows = [list(pair) for pair in zip(self.players, self.bots, strict=True)]
        note = "The shorter a player's sheet, the nearer the bot stays to the default casual."
        return Summary("The bot that plays most like each player", ["Player", "Bot"], rows, note)


def rate_table(rows: pd.DataFrame, event: pd.Series, keys: list[str]) -> pd.DataFrame:
    """Return how often `event` holds, where it is known. The bids of one deal move together."""
    known = rows.assign(hits=event.astype(float), n=1, whole=0).dropna(subset=["hits", *keys])
    if "player" in keys:
        known["player"] = pd.Categorical(known.player, rows.player.unique())
    groups = keys or ["whole"]
    deals = known.groupby([*groups, "deal"], observed=True)[["hits", "n"]].sum()
    totals = deals.groupby(groups, observed=True).transform("sum")
    errors = (deals.hits - deals.n * totals.hits / totals.n) / totals.n
    sums = deals.assign(squares=errors**2, deals=1).groupby(groups, observed=True).sum()
    rate = (sums.hits / sums.n).to_numpy()
    _, low, high = interval(rate, [sums.squares, 0, 0], sums.deals, is_rate=True)
    table = sums[["n"]].assign(rate=rate, low=low, high=high).reset_index(drop=not keys)
    return table.astype({key: str if key == "player" else int for key in keys if key in KEYS})


def rates_summary(heading: str, names: list[str], tables: Mapping[str, pd.DataFrame]) -> Summary:
    """Lay tables by player side by side. One that is empty is left out."""
    columns = {
        label: {r.player: with_interval(r.rate, r.low, r.high, ".0%") for r in table.itertuples()}
        for label, table in tables.items()
        if len(table)
    }
    rows = [[name, *(cells.get(name, "–") for cells in columns.values())] for name in names]
    return Summary(heading, ["Player", *columns], rows)


def _clear_margin(comparisons: int) -> float:
    """Return the standard errors that luck passes, in any comparison, one time in twenty."""
    return float(ndtri(1 - TAIL / max(comparisons, 1)))


def _gap(difference: Any, centre: Any, error: Any) -> dict[str, Any]:
    low, high = (np.clip(centre + sign * Z * error, -1, 1) for sign in (-1, 1))
    is_clear = abs(centre) > _clear_margin(len(centre)) * error
    return {"difference": difference, "low": low, "high": high, "is_clear": is_clear}


def _paired_gap(ahead: Any, behind: Any, n: Any) -> dict[str, Any]:
    """Compare two rates over the same `n` rounds: Bonett and Price's interval, and a sign test."""
    centre, either = (ahead - behind) / (n + 2), (ahead + behind + 2) / (n + 2)
    gap = _gap((ahead - behind) / n, centre, np.sqrt((either - centre**2) / (n + 2)))
    luck = bdtr(np.minimum(ahead, behind), ahead + behind, 0.5)
    return gap | {"is_clear": luck * len(n) < TAIL}


def _and(names: list[str]) -> str:
    if len(names) > MOST_SHOWN:
        names = [*names[: MOST_SHOWN - 1], f"{len(names) - MOST_SHOWN + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
