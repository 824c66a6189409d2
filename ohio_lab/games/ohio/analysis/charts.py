"""The charts of a run of Ohio."""

from collections.abc import Mapping
from contextlib import suppress
from typing import ClassVar

from ohio_lab.analysis.charts import BY_BOT, RunCharts, playing
from ohio_lab.base.errors import InputError
from ohio_lab.bots.naming import find_bot, is_built_in
from ohio_lab.games.ohio.analysis.run import OhioRun
from ohio_lab.render.chart import FEWEST, Chart, HeatMap, Lines
from ohio_lab.render.result import Column
from ohio_lab.render.showing import Plot

CAPTIONS = {
    "bid_success": "How each bot's accuracy changes as the hands grow.",
    "bid_heat_map": "The highest-scoring bot's bids. A bot picks the hands on which it makes each "
    "bid, so this is not the chance of making that bid with any hand.",
    "bid_against_tricks": "The highest-scoring bot again. The diagonal is the bids made; "
    "above it, the player took too many tricks.",
    "position_success": "Later bidders have heard more, but the first bidder usually leads.",
    "bid_points": "The average score of the deals on which each bid was chosen.",
}
CARDS, BID = Column("cards", "Cards in hand"), Column("bid", "Bid")
POINTS = Column("mean_score", "Points a deal", ".1f")
MADE = Column("rate", "Bids made exactly", ".1%")


class OhioCharts(RunCharts):
    """`run.plot`. Keywords such as `bot="expert"` or `cards=13` keep only some deals."""

    _run: OhioRun
    _filter_words: ClassVar[Mapping[str, str]] = {
        **RunCharts._filter_words,
        "cards": "hands of {} cards",
        "bid": "bids of {}",
        "position": "position {} in the bidding",
        "first_position": "position {} in the first round",
        "total_bid": "bids that add up to {}",
    }

    def _players(self, where: Mapping[str, object]) -> str:
        """Say whose bids a chart pools, and what each bot was playing for."""
        names, words = set(self._run.bid_success("bot", **where).bot), {}
        for note in self._run._plan.bots:
            if note.name in (names or self._run.bots):
                words[note.name] = note.name
                with suppress(InputError):  # such as for weights that have since been moved
                    if is_built_in(note.origin):
                        words[note.name] = playing(find_bot(note.origin), note.name)
        return ", ".join(words.values())

    @Plot
    def bid_success(self, **where: object) -> Chart:
        """Each bot's bids made, by hand size."""
        table = self._run.bid_success(["bot", "cards"], **where)
        title, note = f"Bids made, by hand size: {self._players(where)}", self._note(where)
        return Lines(title, table, CARDS, MADE, note=note, group=BY_BOT, limits=(0, 1))

    @Plot
    def position_success(self, **where: object) -> Chart:
        """Each bot's bids made, by place in the bidding."""
        last = self._run.rules.players - 1
        return Lines(
            f"Bids made, by turn to bid: {self._players(where)}",
            self._run.bid_success(["bot", "position"], **where),
            Column("position", "Bids heard before one's own"),
            MADE,
            note=self._note(where),
            group=BY_BOT,
            ticks={n: str(n) for n in range(last)} | {0: "0 (first)", last: f"{last} (last)"},
            limits=(0, 1),
        )

    @Plot
    def bid_points(self, **where: object) -> Chart:
        """The points that each bid brought on average."""
        table = self._run.mean_score(["bot", "bid"], **where)
        title = f"Points for each bid: {self._players(where)}"
        note = f"{self._note(where)} Rare bids are left out."
        return Lines(title, table, BID, POINTS, note=note, group=BY_BOT, fewest=FEWEST)

    @Plot
    def bid_heat_map(self, **where: object) -> Chart:
        """How often each bid is made at each hand size. Thin cells are left blank."""
        table = self._run.bid_success(["bid", "cards"], **where)
        title = f"How often each bid is made: {self._players(where)}"
        return HeatMap(title, table, CARDS, MADE, note=self._note(where), up=BID, fewest=FEWEST)

    @Plot
    def bid_against_tricks(self, *, bot: object = None, cards: object = None) -> Chart:
        """Where each bid ended up: the share of it that took each number of tricks."""
        where = {key: kept for key, kept in (("bot", bot), ("cards", cards)) if kept is not None}
        table = self._run.tricks_taken(bot=bot, cards=cards)
        bids = table.groupby("bid").n.transform("sum")
        return HeatMap(
            f"Tricks taken after each bid: {self._players(where)}",
            table.assign(share=table.n / bids, n=bids).query("share >= 0.005"),
            BID,
            Column("share", "Share of the bid's deals", ".0%"),
            note=self._note(where),
            up=Column("tricks", "Tricks taken"),
            fewest=FEWEST,
        )

    def _captions(self) -> dict[str, str]:
        return CAPTIONS | super()._captions()

    def _reported(self, name: str) -> Chart:
        if name not in ("bid_heat_map", "bid_against_tricks"):
            return super()._reported(name)
        scores = self._run.mean_score()
        plot: Plot = getattr(self, name)
        return plot.chart(bot=scores.bot[scores.mean_score.idxmax()])
