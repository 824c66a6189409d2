"""The tables and charts of the page that goes to the group."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ohio_lab.bots.naming import find_bot
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.render.chart import Chart
from ohio_lab.render.result import (
    Column,
    Measurement,
    Result,
    ResultTable,
    TableEntry,
    counted,
    table_of,
)
from ohio_lab.sheets.charts import SheetCharts
from ohio_lab.sheets.figures import made_where, rate_table

CAPTIONS = {
    "players": "Bots are grey. Where two players' lines overlap, luck may be all the difference.",
    "misses": "A bid is too high if it takes fewer tricks than it named.",
    "bid_success": "The group's bids together, and the bots' in the same rounds.",
    "position_success": "Later bidders have heard more, but the first bidder usually leads.",
    "trend": "The group's bids together, from the first game to the last.",
}
FITTED_NOTE = (
    "Skill runs from 0 to 1, and optimism above 0 means higher bids. The fewer rounds a player "
    "has, the nearer the bot stays to a typical player, with skill 0.5 and optimism 0."
)
SKILL_STEP, OPTIMISM_STEP = 0.15, 0.3  # from the typical player, before it is put into words
TREND = [
    Column("player", "Player"),
    Column("before", "Earlier games"),
    Column("after", "Later games"),
    Column("difference", "Change", "+.0%"),
]


def rates_by_player(
    rows: pd.DataFrame, names: list[str], events: Mapping[str, pd.Series], bids: bool = False
) -> ResultTable:
    """Lay rates side by side, after each player's number of `bids`. An empty one is left out."""
    columns: dict[str, Mapping[str, TableEntry]] = {}
    if bids:
        columns["Bids"] = rows.player.value_counts().to_dict()
    for label, event in events.items():
        table = rate_table(rows, event, ["player"]).itertuples()
        if rates := {r.player: Measurement(r.rate, r.low, r.high, ".0%") for r in table}:
            columns[label] = rates
    cells = [[name, *(column.get(name, "–") for column in columns.values())] for name in names]
    return ResultTable(["Player", *columns], cells if columns else [])


def page_charts(rows: pd.DataFrame) -> list[Chart]:
    """Return the charts that the sheet has the columns for."""
    people, charts = rows[rows.deal >= 0], SheetCharts(rows)
    is_drawn = {
        "misses": people.tricks.count(),
        "bid_success": people.cards.count(),
        "position_success": people.position.count(),
        "trend": people.game.nunique() > 1,
    }
    return [
        replace(getattr(charts, name).chart(), name=name, caption=caption)
        for name, caption in CAPTIONS.items()
        if is_drawn.get(name, True)
    ]


def breakdowns(rows: pd.DataFrame, names: list[str]) -> Iterator[Result]:
    """Give each player's bids made by hand size, bid and position, in a few bands of each."""
    sizes = np.array_split(np.sort(rows.cards.dropna().unique().astype(int)), 3)
    last = rows.players - 1
    bands = {
        "hand size": {
            (f"{band[0]} to " if len(band) > 1 else "") + counted(band[-1], "card"):
                rows.cards.isin(band)
            for band in sizes
            if len(band)
        },
        "bid": {f"Bid {bid}": rows.bid == bid for bid in range(3)} | {"3 or more": rows.bid > 2},
        "turn to bid": {
            "First": rows.position == 0,
            "In between": (rows.position > 0) & (rows.position < last),
            "Last": rows.position == last,
        },
    }  # fmt: skip
    if rows.position[rows.deal >= 0].isna().all():
        del bands["turn to bid"]
    for key, groups in bands.items():
        made = {label: made_where(rows, kept) for label, kept in groups.items()}
        yield Result(f"Bids made, by {key}", table=rates_by_player(rows, names, made))


def trend_section(trend: pd.DataFrame) -> Result:
    percent = "{:.0%}".format
    shown = trend.assign(before=trend.earlier.map(percent), after=trend.later.map(percent))
    note = "Each player's games are cut into two halves."
    return Result("Bids made, over time", table=table_of(shown, TREND), notes=[note])


def fitted_section(players: list[str], bots: list[str]) -> Result:
    def habits(bot: str) -> str:
        own, typical = find_bot(bot).parameters, find_bot("casual").parameters
        skill, optimism = (own[key] - typical[key] for key in ("skill", "optimism"))
        words = {
            "makes few slips": skill > SKILL_STEP,
            "makes many slips": skill < -SKILL_STEP,
            "bids high": optimism > OPTIMISM_STEP,
            "bids low": optimism < -OPTIMISM_STEP,
        }
        return " and ".join(filter(words.get, words)) or "is near a typical player"

    rows = [[name, habits(bot), bot] for name, bot in zip(players, bots, strict=True)]
    table = ResultTable(["Player", "The bot", "To play it, type"], rows)
    return Result("The bot that plays most like each player", table=table, notes=[FITTED_NOTE])


def rules_section(rules: Rules, people: pd.DataFrame) -> Result:
    settings = rules.describe()
    del settings["Players"], settings["Hand sizes"]  # the sheet has its own
    if (people.players != rules.players).any():
        del settings["Deck"], settings["Trump"]  # which can depend on the size of the table
    return Result("The rules", table=ResultTable((), list(settings.items())))
