"""A group's score sheets, as users hold them: figures for each player, and what they settle."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.text import choose
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.games.ohio.rules.house_rules import Rules, ohio_only
from ohio_lab.render.chart import Chart
from ohio_lab.render.html import write_report
from ohio_lab.render.result import Result, counted
from ohio_lab.render.showing import Showable
from ohio_lab.sheets import figures, page
from ohio_lab.sheets.charts import SheetCharts
from ohio_lab.sheets.fit import SheetDeals, fit_casuals, peer_rows
from ohio_lab.sheets.grids import text_of
from ohio_lab.sheets.ledger import amounts_left_out
from ohio_lab.sheets.reading import Reading, Source
from ohio_lab.stats.tables import Keys, as_list, kept_rows, read_keys

KEYS = ("player", "game", "round", "players", "cards", "total_bid", "seat", "position", "bid")
PEERS_NOTE = "Each bot played rounds like the sheet's, for its own points, among its own kind."


def sheet(
    *sources: Source | list[Source],
    rules: RulesSource | None = None,
    columns: Mapping[str, str] | None = None,
    tabs: str | Iterable[str] = (),
    leave_out: str | int | Iterable[str | int] = (),
) -> "Sheet":
    """Read a group's score sheets: CSV, Excel or OpenDocument files, DataFrames or saved games.

    `rules` are those played, Ohio's by default; the sheet gives the players and the hand sizes.
    `columns` names those that have unusual headings, as in `{"bid": "Ansage", "tricks": "Stiche"}`.
    `tabs` are the only worksheets to read. `leave_out` names games, by number, name, date or tab.
    """
    listed = [s for item in sources for s in (item if isinstance(item, list | tuple) else [item])]
    if not listed:
        raise InputError("Name a score sheet to read.")
    stated = None if rules is None else ohio_only(find_rules(rules), "A score sheet")
    chosen, unwanted = ([*map(text_of, as_list(names))] for names in (tabs, leave_out))
    return Sheet(Reading(listed, stated, columns, chosen, unwanted))


class Sheet(Showable):
    """What `sheet` returns.

    `left_out` names every filled row and worksheet that was not counted, with the reason.
    `problems` are mistakes in the sheets, and `notes` are their gaps.

    Each table of a rate is as a run's, with `n` and a 95% interval from `low` to `high`. It groups
    `by` any of `player`, `game`, `round`, `players`, `cards`, `total_bid`, `seat`, `position` and
    `bid`; the same words, as keywords, keep only some bids. A bid that lacks a key is left out.
    """

    def __init__(self, reading: Reading) -> None:
        self._people = self._rows = reading.rows
        self._deals = SheetDeals(reading)
        self._amounts_left_out = amounts_left_out(reading.ledgers)
        self.rules: Rules = reading.rules
        self.players: list[str] = reading.names
        self.game_names: list[str] = reading.game_names
        self.games: int = len(reading.game_names)
        self.deals: int = len(reading.deals)
        self.left_out: list[str] = reading.left_out
        self.problems: list[str] = reading.problems
        self.notes: list[str] = reading.notes + self._gaps()

    def _gaps(self) -> list[str]:
        """Say which figures the sheet cannot support, and why."""
        deals = self._people.drop_duplicates("deal")
        undealt = deals.cards.notna() & ~deals.deal.isin(self._deals.rows.deal)
        notes = []
        for lacking, cause, effect in (
            (deals.tricks.isna(), "Tricks were not noted", "figures for bidding too high or low"),
            (deals.position.isna(), "No dealer is given", "figures by position in the bidding"),
            (deals.cards.isna(), "No hand size is given", "figures by hand size or for bots"),
            (undealt, "One deck and up to 10 bots cannot match the deal", "figures for bots"),
        ):
            if lacking.all():
                notes.append(f"{cause}, so there are no {effect}.")
            elif lacking.any():
                rounds = f"{lacking.sum():,} of the {self.deals:,} rounds"
                notes.append(f"{cause} in {rounds}, so the {effect} rest on the others.")
        dealt = set(self._deals.rows.player)
        if unfitted := [name for name in self.players if name not in dealt]:
            notes.append(
                f"With no round to fit, a typical player stands for {figures.listed(unfitted)}."
            )
        if self.games == 1:
            notes.append("One game cannot show a trend.")
        return notes

    @cached_property
    def bots(self) -> list[str]:
        """The `casual` that plays most like each of `players`, as it would be typed.

        In advice, runs and studies, each goes by its player's name.
        """
        return fit_casuals(self._deals, self.players)

    def others(self, player: str) -> list[str]:
        """The bots of those who sat with a player in their last round, from that player's left."""
        name, rows = choose("player", player, self.players), self._people
        table = rows[rows.deal == rows.deal[rows.player == name].max()]
        names = list(table.sort_values(["position", "seat"]).player)
        at, bots = names.index(name), dict(zip(self.players, self.bots, strict=True))
        return [bots[other] for other in names[at + 1 :] + names[:at]]

    def with_bots(self) -> Self:
        """The same sheet, with the built-in bots as more players, who were dealt its rounds."""
        rows, both = self._people_and_bots, copy(self)
        both._rows = rows
        return both

    @cached_property
    def _people_and_bots(self) -> pd.DataFrame:
        if self._deals.rows.empty:
            return self._people
        both = pd.concat([self._people, peer_rows(self._deals)], ignore_index=True)
        return both.astype({"game": "Int64", "round": "Int64"})

    @property
    def plot(self) -> SheetCharts:
        """The charts. Each takes an optional `ax`, and returns the Axes that it drew on."""
        return SheetCharts(self._rows)

    def rows(self) -> pd.DataFrame:
        """A row for each bid that counts, oldest first. `position` 0 bids first."""
        return self._rows.drop(columns="deal")

    def _rate(self, event: str, by: Keys, where: Mapping[str, object]) -> pd.DataFrame:
        rows = kept_rows(self._rows, where)
        return figures.rate_table(rows, figures.events(rows)[event], read_keys(by, KEYS))

    def bid_success(self, by: Keys = "player", **where: object) -> pd.DataFrame:
        """How often the bid is made exactly."""
        return self._rate("Made", by, where)

    def overbidding(self, by: Keys = "player", **where: object) -> pd.DataFrame:
        """How often the bid is more than the tricks taken."""
        return self._rate("Bid too high", by, where)

    def underbidding(self, by: Keys = "player", **where: object) -> pd.DataFrame:
        """How often the bid is less than the tricks taken."""
        return self._rate("Bid too low", by, where)

    def nil_bidding(self, by: Keys = "player", **where: object) -> pd.DataFrame:
        """How often the bid is zero."""
        return self._rate("Nil bids", by, where)

    def nil_success(self, by: Keys = "player", **where: object) -> pd.DataFrame:
        """How often a bid of zero is made."""
        return self._rate("Nils made", by, where)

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
        return figures.differences(self._people, self.players)

    def trend(self) -> pd.DataFrame:
        """Each player's bids made in the earlier and the later half of their games.

        `is_clear` says that luck would not give the difference, allowing for the number of players.
        """
        return figures.trend(self._people, self.players)

    def findings(self) -> list[str]:
        """What the sheet settles about who is best, who overbids and who is improving."""
        return figures.findings(self._people, self.players)

    def report(self, folder: PathSource, overwrite: bool = False) -> Path:
        """Write `report.html`, one page to send to the group, and its `charts/`.

        A file that is not as Ohio Lab left it is replaced only with `overwrite`.
        """
        return write_report(self._page(), user_path(folder), overwrite)

    def _summary(self, most: int | None) -> Result:
        """Return what was read and what it shows, with at `most` so many messages in each list."""

        def section(heading: str, messages: list[str]) -> Result:
            shown = messages[:most]
            more = [f"The report names {len(messages) - len(shown):,} more."] * (shown != messages)
            return Result(heading, bullets=shown + more)

        read = {"game": self.games, "round": self.deals, "player": len(self.players)}
        heading = ", ".join(counted(number, noun) for noun, number in read.items())
        if self._amounts_left_out:
            heading += f"; {figures.listed(self._amounts_left_out)} left out"
        rows, left_out = self._rows, {*self.left_out}
        table = page.rates_by_player(rows, self._names, figures.events(rows), bids=True)
        notes = [PEERS_NOTE] * (rows is not self._people)
        mistakes = [text for text in self.problems if text not in left_out]
        sections = [
            Result(f"How the bids ended (rules: {self.rules.name})", table=table, notes=notes),
            section("Left out", self.left_out),
            section("Mistakes in rounds that were counted", mistakes),
            section("Worth knowing about this sheet", self.notes),
        ]
        return Result(heading, bullets=self.findings(), sections=sections)

    def _result(self) -> Result:
        return self._summary(figures.MOST_SHOWN)

    def _fitted(self) -> Result:
        return page.fitted_section(self.players, self.bots)

    def _page(self) -> Result:
        both = self.with_bots()
        summary = both._summary(None)
        ends, *messages = summary.sections
        sections = [
            ends,
            Result("In pictures", charts=page.page_charts(both._rows)),
            *page.breakdowns(both._rows, both._names),
            page.trend_section(self.trend()),
            self._fitted(),
            *messages,
            page.rules_section(self.rules, self._people),
        ]
        return replace(summary, heading="Your table", lead=f"{summary.heading}.", sections=sections)

    def _frame(self) -> pd.DataFrame:
        return self.counts().merge(self.bid_success().drop(columns="n"))

    def _chart(self) -> Chart:
        return self.plot.players.chart()
