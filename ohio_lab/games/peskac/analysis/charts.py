"""The charts of a run of Peskac."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ohio_lab.analysis.report import RunCharts
from ohio_lab.base.text import choose
from ohio_lab.cards.notation import RANKS, SUITS, SYMBOLS
from ohio_lab.games.peskac.rules.dtypes import KINDS
from ohio_lab.render.charts import (
    BARS,
    CELLS,
    as_percent,
    bars_across,
    drawable,
    focused,
    framed,
    heat_map,
    lines,
    say_if_empty,
)

WORTH = "Points over an average hand"
CAPTIONS = {
    "minuses": {
        "card_costs": "What being dealt each card adds to a player's score, on average.",
        "king_takers": "K♠ costs 16 points. Its holder is safer with more spades to guard it.",
    },
    "sevens": {
        "places": "The places score 32, 16, 8 and 4.",
        "sevens_values": "Sevens control a suit. Aces and kings must wait for all of it.",
        "gifts": "Gifts follow from the hands, so this is not what one more would cause.",
    },
}


def _drawable(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    return drawable(focused(table, measure))


class PeskacCharts(RunCharts):
    """`run.plot`. Keywords such as `bot="expert"` keep only some deals."""

    _heat_maps = ("card_costs",)

    def card_costs(self, ax: Axes | None = None, kind: str = "minuses", **where: Any) -> Axes:
        """What holding each card is worth, in Minuses unless `kind` says."""
        title = f"{choose('game', kind, KINDS).title()}: what holding each card is worth"
        note = self._note(where, CELLS)
        ax = framed(ax, title, "Card", "Suit", note)
        table = _drawable(self._run.card_values(kind, **where), "worth")
        table = table.assign(
            face=pd.Categorical(table.card.str[0], list(RANKS)).rename_categories({"T": "10"}),
            suit=pd.Categorical(table.card.str[1], list(SUITS)).rename_categories(list(SYMBOLS)),
        )
        heat_map(ax, table, ["suit", "face"], "worth", WORTH, digits=1)
        ax.tick_params(axis="y", labelsize=14)
        return ax

    def king_takers(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Who ends up with K♠, by the spades dealt."""
        title, note = "Minuses: who ends up with K♠", self._note(where, BARS)
        ax = framed(ax, title, "Spades dealt", "Takes K♠", note)
        table = _drawable(self._run.hand_values("minuses", **where), "king_rate")
        table = table.assign(dealt=table.feature.str.removeprefix("spades, "))
        return as_percent(lines(ax, table[table.dealt != "hearts"], "number", "king_rate", "dealt"))

    def places(self, ax: Axes | None = None, **where: Any) -> Axes:
        """Each bot's finishing places in Sevens."""
        ax = framed(
            ax, "Sevens: finishing places", "Place", "Share of deals", self._note(where, BARS)
        )
        table = focused(self._run.places(**where), "place_rate")
        return as_percent(lines(ax, table, "place", "place_rate", "bot"))

    def _features(self, ax: Axes, features: list[str], where: dict[str, Any]) -> Axes:
        table = _drawable(self._run.hand_values("sevens", feature=features, **where), "worth")
        return lines(ax, table, "number", "worth", "feature")

    def sevens_values(self, ax: Axes | None = None, **where: Any) -> Axes:
        """What sevens, aces and kings in the deal are worth."""
        title = "Sevens: what sevens, aces and kings bring"
        ax = framed(ax, title, "Number dealt", WORTH, self._note(where, BARS))
        return self._features(ax, ["sevens", "aces", "kings"], where)

    def gifts(self, ax: Axes | None = None, **where: Any) -> Axes:
        """How the score in Sevens goes with the gifts given and received."""
        ax = framed(ax, "Sevens: gifts and the score", "Gifts", WORTH, self._note(where, BARS))
        return self._features(ax, ["gifts given", "gifts received"], where)

    def seat_effect(self, ax: Axes | None = None, **where: Any) -> Axes:
        """What each place in the order of play is worth."""
        x_label, note = "Seats after the holder of the opening card", self._note(where, BARS)
        ax = framed(ax, "The effect of the seat", x_label, "Points over the mean", note)
        table = focused(self._run.mean_score(["kind", "position"], **where), "mean_score")
        columns = ["mean_score", "low", "high"]
        table[columns] = table[columns].sub(
            table.groupby("kind").mean_score.transform("mean"), axis=0
        )
        return lines(ax, table, "position", "mean_score", "kind")

    def halves(self, ax: Axes | None = None) -> Axes:
        """How often the leader of each half wins the match."""
        x_label, note = "Matches won by the leader of that half", self._note({}, BARS)
        ax = framed(ax, "Which half decides a match", x_label, "Half", note)
        table = focused(self._run.halves(), "win_rate")
        if not say_if_empty(ax, table):
            bars_across(ax, table.assign(kind=table.kind.str.title()), "kind", "win_rate")
            ax.set_xlim(0, 1)
            ax.xaxis.set_major_formatter("{x:.0%}")
        return ax

    def _for_report(self) -> dict[str, tuple[str, Callable[[Axes], Axes]]]:
        kinds = [kind for kind in KINDS if kind in self._run.rules.schedule]
        captions = {name: text for kind in kinds for name, text in CAPTIONS[kind].items()}
        captions["seat_effect"] = "The opener holds 2♣ in Minuses, and 7♦ in Sevens."
        if len(kinds) == len(KINDS):
            captions["halves"] = "A half is all the deals of one game. A tied lead is shared."
        own = {name: (caption, getattr(self, name)) for name, caption in captions.items()}
        return own | super()._for_report()
