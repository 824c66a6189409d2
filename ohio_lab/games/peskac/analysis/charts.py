"""The charts of a run of Peskac."""

import pandas as pd

from ohio_lab.analysis.charts import BY_BOT, RunCharts
from ohio_lab.base.text import choose
from ohio_lab.cards.notation import RANKS, SUITS, SYMBOLS
from ohio_lab.games.peskac.analysis.run import PeskacRun
from ohio_lab.games.peskac.rules.dtypes import KINDS
from ohio_lab.render.chart import FEWEST, Bars, Chart, HeatMap, Lines
from ohio_lab.render.result import Column
from ohio_lab.render.showing import Plot

WORTH = Column("worth", "Points over an average hand", ".1f")
FEATURE = Column("feature", "")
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


class PeskacCharts(RunCharts):
    """`run.plot`. Keywords such as `bot="expert"` keep only some deals."""

    _run: PeskacRun

    @Plot
    def card_costs(self, kind: str = "minuses", **where: object) -> Chart:
        """What holding each card is worth, in Minuses unless `kind` says."""
        title = f"{choose('game', kind, KINDS).title()}: what holding each card is worth"
        table = self._run.card_values(kind, None, **where)
        table = table.assign(
            face=pd.Categorical(table.card.str[0], list(RANKS)).rename_categories({"T": "10"}),
            suit=pd.Categorical(table.card.str[1], list(SUITS)).rename_categories(list(SYMBOLS)),
        )
        face, suit = Column("face", "Card"), Column("suit", "Suit")
        return HeatMap(title, table, face, WORTH, note=self._note(where), up=suit, fewest=FEWEST)

    @Plot
    def king_takers(self, **where: object) -> Chart:
        """Who ends up with K♠, by the spades dealt."""
        table = self._run.hand_values("minuses", None, **where)
        return Lines(
            "Minuses: who ends up with K♠",
            table[table.feature != "hearts"],
            Column("number", "Spades dealt"),
            Column("king_rate", "Takes K♠", ".1%"),
            note=self._note(where),
            group=FEATURE,
            fewest=FEWEST,
            limits=(0, 1),
        )

    @Plot
    def places(self, **where: object) -> Chart:
        """Each bot's finishing places in Sevens."""
        place, share = Column("place", "Place"), Column("place_rate", "Share of deals", ".1%")
        title, table = "Sevens: finishing places", self._run.places("bot", **where)
        note = self._note(where)
        return Lines(title, table, place, share, note=note, group=BY_BOT, limits=(0, 1))

    def _worth(self, title: str, of: str, features: list[str], where: dict[str, object]) -> Chart:
        table = self._run.hand_values("sevens", None, feature=features, **where)
        number, note = Column("number", of), self._note(where)
        return Lines(title, table, number, WORTH, note=note, group=FEATURE, fewest=FEWEST)

    @Plot
    def sevens_values(self, **where: object) -> Chart:
        """What sevens, aces and kings in the deal are worth."""
        title = "Sevens: what sevens, aces and kings bring"
        return self._worth(title, "Number dealt", ["sevens", "aces", "kings"], where)

    @Plot
    def gifts(self, **where: object) -> Chart:
        """How the score in Sevens goes with the gifts given and received."""
        title = "Sevens: gifts and the score"
        return self._worth(title, "Gifts", ["gifts given", "gifts received"], where)

    @Plot
    def seat_effect(self, **where: object) -> Chart:
        """What each place in the order of play is worth."""
        table = self._run.mean_score(["kind", "position"], **where)
        figures = ["mean_score", "score_low", "score_high"]
        usual = table.groupby("kind").mean_score.transform("mean")
        table[figures] = table[figures].sub(usual, axis=0)
        return Lines(
            "What each seat is worth",
            table.assign(kind=table.kind.str.title()),
            Column("position", "Seats after the holder of the opening card"),
            Column("mean_score", "Points over the average", ".1f"),
            note=self._note(where),
            group=Column("kind", ""),
        )

    @Plot
    def halves(self) -> Chart:
        """How often the leader of each half wins the match."""
        table = self._run.halves()
        return Bars(
            "Which half decides a match",
            table.assign(kind=table.kind.str.title()),
            Column("kind", "Half"),
            Column("win_rate", "Matches won by the leader of that half", ".1%"),
            note=self._note({}),
            limits=(0, 1),
        )

    def _captions(self) -> dict[str, str]:
        kinds = [kind for kind in KINDS if kind in self._run.rules.schedule]
        captions = {name: text for kind in kinds for name, text in CAPTIONS[kind].items()}
        captions["seat_effect"] = "The opener holds 2♣ in Minuses, and 7♦ in Sevens."
        if len(kinds) == len(KINDS):
            captions["halves"] = "A half is all the deals of one game. A tied lead is shared."
        return captions | super()._captions()
