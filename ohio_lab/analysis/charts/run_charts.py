"""The charts of a run."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ohio_lab.analysis.charts import style
from ohio_lab.analysis.charts.heat import heat_map
from ohio_lab.analysis.charts.style import FEWEST, as_percent, framed, lines
from ohio_lab.analysis.display import counted
from ohio_lab.analysis.intervals import wilson

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run

BARS = "bars are 95% intervals"
HISTOGRAM_BARS = 40


class RunCharts:
    """`run.plot`. Keywords such as `bot="expert"` or `cards=13` keep only some deals."""

    def __init__(self, run: "Run") -> None:
        self._run = run

    def _note(self, where: dict[str, Any], *more: str) -> str:
        kept = [
            str(getattr(value, "name", value)) if key == "bot" else f"{key} = {value}"
            for key, value in where.items()
            if value is not None
        ]
        return "; ".join([*kept, f"run of {counted(self._run.deals, 'deal')}", *more])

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
        note = self._note(where, BARS, f"bids seen under {FEWEST} times are left out")
        ax = framed(ax, "Expected points for each bid", "Bid", "Points a deal", note)
        table = self._run.mean_score(["bot", "bid"], **where)
        return lines(ax, table[table.n >= FEWEST], "bid", "mean_score", "bot")

    def bid_heat_map(self, ax: Axes | None = None, **where: Any) -> Axes:
        """How often each bid is made at each hand size. Thin cells are left blank."""
        note = self._note(where, "± is the 95% interval", f"blank under {FEWEST} bids")
        ax = framed(ax, "How often each bid is made (%)", "Cards in hand", "Bid", note)
        table = self._run.bid_success(["bid", "cards"], **where)
        return heat_map(ax, table[table.n >= FEWEST], ["bid", "cards"], "rate", "Bids made exactly")

    def bid_against_tricks(
        self, ax: Axes | None = None, *, bot: Any = None, cards: Any = None
    ) -> Axes:
        """Where each bid ended up: the share of it that took each number of tricks."""
        note = self._note({"bot": bot, "cards": cards}, "± is the 95% interval", "blank under 0.5%")
        ax = framed(ax, "Tricks taken after each bid (%)", "Bid", "Tricks taken", note)
        table = self._run.tricks_taken(bot=bot, cards=cards)
        table["bids"] = table.groupby("bid").n.transform("sum")
        table["rate"] = table.n / table.bids
        # As if every seat of a deal moved together, which errs wide.
        seats = (
            len(self._run.bots)
            if bot is None
            else self._run.bots.count(self._run._tables.bot_named(bot))
        )
        table["low"], table["high"] = wilson(table.rate, table.bids / seats)
        table = table[(table.bids >= FEWEST) & (table.rate >= 0.005)]
        return heat_map(ax, table, ["tricks", "bid"], "rate", "Share of the bid's deals")

    def final_scores(self, ax: Axes | None = None) -> Axes:
        """The spread of each bot's score at the end of a game."""
        note = f"{counted(self._run.games, 'game')}; bands are 95% intervals; dashes mark the means"
        ax = framed(ax, "The spread of final scores", "Points in a game", "Share of games", note)
        finals = self._run.final_scores()
        edges, handles = _edges(np.unique(finals.score)), []
        bots = dict(list(finals.groupby("bot", sort=False)))
        for rows, colour in zip(bots.values(), cycle(style.COLOURS), strict=False):
            share = np.histogram(rows.score, edges, weights=rows.n)[0] / rows.n.sum()
            low, high = wilson(share, self._run.games)
            ax.stairs(high, edges, baseline=low, fill=True, color=colour, alpha=0.2)
            handles.append(ax.stairs(share, edges, color=colour, linewidth=1.6))
            ax.axvline(np.average(rows.score, weights=rows.n), color=colour, ls="--", linewidth=1)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        style.legend(ax, handles, list(bots))
        return ax


def _edges(scores: np.ndarray) -> np.ndarray:
    """Make each bar span the same number of possible scores, or some would look taller."""
    step = np.diff(scores).min() if len(scores) > 1 else 1.0
    width = step * np.ceil((np.ptp(scores) + step) / step / HISTOGRAM_BARS)
    return np.arange(scores[0] - step / 2, scores[-1] + width, width)
