"""The charts of a run of Ohio."""

from collections.abc import Callable
from functools import partial
from types import MappingProxyType
from typing import Any

from matplotlib.axes import Axes

from ohio_lab.analysis.report import RunCharts
from ohio_lab.render.charts import (
    BARS,
    CELLS,
    FEWEST,
    RARE,
    as_percent,
    drawable,
    framed,
    heat_map,
    lines,
)

CAPTIONS = {
    "bid_success": "How each bot's accuracy changes as the hands grow.",
    "bid_heat_map": "The highest-scoring bot's bids. A bot picks the hands on which it makes each "
    "bid, so this is not the chance of making that bid with any hand.",
    "bid_against_tricks": "The highest-scoring bot again. The diagonal is the bids made; "
    "above it, the player took too many tricks.",
    "position_success": "Later bidders have heard more, but the first bidder usually leads.",
    "bid_points": "The average score of the deals on which each bid was chosen.",
}


class OhioCharts(RunCharts):
    """`run.plot`. Keywords such as `bot="expert"` or `cards=13` keep only some deals."""

    _heat_maps = ("bid_heat_map", "bid_against_tricks")
    _filter_words = MappingProxyType(
        {
            **RunCharts._filter_words,
            "cards": "hands of {} cards",
            "bid": "bids of {}",
            "position": "position {} in the bidding",
            "first_position": "position {} in the first round",
            "total_bid": "bids that add up to {}",
        }
    )

    def bid_success(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Each bot's bids made, by hand size."""
        title, note = "Bid success by hand size", self._note(where, BARS)
        ax = framed(ax, title, "Cards in hand", "Bids made exactly", note)
        table = self._run.bid_success(["bot", "cards"], **where)
        return as_percent(lines(ax, table, "cards", "rate", "bot"))

    def position_success(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Each bot's bids made, by place in the bidding."""
        title, note = "Bid success by position", self._note(where, BARS)
        ax = framed(ax, title, "Position in the bidding", "Bids made exactly", note)
        lines(ax, self._run.bid_success(["bot", "position"], **where), "position", "rate", "bot")
        last = self._run.rules.players - 1
        ax.set_xticks(range(last + 1), ["0 (first)", *map(str, range(1, last)), f"{last} (dealer)"])
        return as_percent(ax)

    def bid_points(self, ax: Axes | None = None, **where: Any) -> Axes:
        """The points that each bid brought on average."""
        note = self._note(where, BARS, "Rare bids are left out")
        ax = framed(ax, "Expected points for each bid", "Bid", "Points a deal", note)
        table = self._run.mean_score(["bot", "bid"], **where)
        return lines(ax, drawable(table), "bid", "mean_score", "bot")

    def bid_heat_map(self, ax: Axes | None = None, **where: Any) -> Axes:
        """How often each bid is made at each hand size. Thin cells are left blank."""
        note = self._note(where, CELLS, RARE)
        ax = framed(ax, "How often each bid is made (%)", "Cards in hand", "Bid", note)
        table = self._run.bid_success(["bid", "cards"], **where)
        return heat_map(ax, drawable(table), ["bid", "cards"], "rate", "Bids made exactly")

    def bid_against_tricks(
        self, ax: Axes | None = None, *, bot: Any = None, cards: Any = None
    ) -> Axes:
        """Where each bid ended up: the share of it that took each number of tricks."""
        note = self._note({"bot": bot, "cards": cards}, "Each column adds up to 100", RARE)
        ax = framed(ax, "Tricks taken after each bid (%)", "Bid", "Tricks taken", note)
        table = self._run.tricks_taken(bot=bot, cards=cards)
        table["bids"] = table.groupby("bid").n.transform("sum")
        table["rate"] = table.n / table.bids
        table = table[(table.bids >= FEWEST) & (table.rate >= 0.005)]
        return heat_map(ax, table, ["tricks", "bid"], "rate", "Share of the bid's deals")

    def _for_report(self) -> dict[str, tuple[str, Callable[[Axes], Axes]]]:
        scores = self._run.mean_score()
        leader = {"bot": scores.bot[scores.mean_score.idxmax()]}
        own: dict[str, Any] = {
            name: (
                caption,
                partial(getattr(self, name), **leader if name in self._heat_maps else {}),
            )
            for name, caption in CAPTIONS.items()
        }
        return own | super()._for_report()
