"""A one-page bidding guide, and what bidding by it costs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ohio_lab.analysis.duplicate import (
    TABLES,
    WIN,
    Entry,
    Field,
    paired,
    play_duplicate,
    read_table,
)
from ohio_lab.analysis.hand_features import SUITS, Hands
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.analysis.topic import CountedTopic, Setup
from ohio_lab.base.errors import MAX_SEED
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.built_in import BUILT_IN
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.cards.notation import card, show_cards
from ohio_lab.cards.sets import DECK, NO_CARD, ONE_SUIT
from ohio_lab.compiler.jit import records
from ohio_lab.engine.interrupts import stop_with_result
from ohio_lab.games.ohio.analysis.hand_features import (
    RANK_NAMES,
    card_features,
    first_middle_rank,
)
from ohio_lab.games.ohio.analysis.studies.guide_count import (
    NIL,
    OF_CARDS,
    SHEET,
    TENTHS,
    TRICKS,
    bid_by_guide,
    count_products,
    fit_count,
    item_names,
    sure_tricks,
)
from ohio_lab.games.ohio.analysis.studies.hands import HAND_SIZE
from ohio_lab.games.ohio.rules.house_rules import ohio_only
from ohio_lab.render.chart import Chart, HeatMap
from ohio_lab.render.result import BRACKETS, Column, Result, ResultTable, counted, with_interval
from ohio_lab.stats.intervals import end_names, with_ends

HOW = (
    "Find the column for your hand size and add up what applies. A side suit is any suit but "
    "trumps. The sum is in tenths of a trick: bid the nearest whole number that is legal, the "
    "lower of two as near."
)
HOW_NIL = "Where there is a nil column, add that up first, and bid nil if it comes to more than 0."
HOW_SURE = (
    "Never bid below your sure tricks in trumps: the ace, and each card in an unbroken run below "
    "it, passing over the turned card. Each higher trump that is missing costs one, so K Q is one."
)
HOW_NO_TRUMP = "NT is no trump, where all four suits are side suits."
HOW_ONE_CARD = {
    "forehead": "With one card, count the cards on the others' foreheads as your hand.",
    "blind": "With one card, which you cannot see, count as if you held no cards.",
}
EXAMPLE_CARDS = "AS KH 4S 7H 2C JS 9D QD 3H TC 8S AC 5D KD 6C QH 9C"  # the first that the deck has
EXAMPLE_SIZE = 5
SPADES = SUITS[-1]

FIELD = Column("field", "In the other seats")
COST, WIN_COST = (
    Column("cost", "Points lost a game", ".1f"),
    Column("win_cost", "Games lost", ".1%"),
)
COSTS_LAYOUT = Layout("What the guide costs", (FIELD, COST, WIN_COST), COST, chart_by(FIELD))


def _signed(number: float) -> str:
    return f"{number:.0f}".replace("-", "−")


@dataclass(frozen=True, repr=False, eq=False)
class Guide(Study):
    """A count to bid by. `save("guide.html")` writes a page to print.

    `cost` is the points a game lost by bidding from it at the table that it was fitted to, and then
    the ends of that interval. `costs` has that, and the games lost, at other tables too.
    """

    cost: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    cost_note: str = ""
    cost_rows: tuple[dict[str, str | float], ...] = ()
    deck: int = DECK
    one_card: str = "open"
    model: str = "expert"  # the bot whose bids it copies, and against which it is costed

    _template = "games/ohio/analysis/templates/guide.html"

    @property
    def costs(self) -> Study:
        """The points and the share of games that bidding by the guide loses, against each field."""
        names = [name for c in (COST, WIN_COST) for name in (c.name, *end_names(c.name))]
        table = pd.DataFrame(list(self.cost_rows), columns=["field", "n", *names])
        field = "; ".join(table.field)
        return Study(
            table, self.cost_note, self.seed, COSTS_LAYOUT, field=field, partial=self.partial
        )

    @cached_property
    def _sheet(self) -> np.ndarray:
        sheet, items, features = records(SHEET), item_names(self.deck), card_features(self.deck)
        holdings, trumps = np.arange(ONE_SUIT + 1), np.array([[0], [ONE_SUIT]])
        for item, name in enumerate(OF_CARDS):
            sheet["numbers"][0, ..., item] = features[name].total(holdings, trumps, ONE_SUIT)
        for row in self.table.to_dict("records"):
            place = (0, row["cards"], int(row["trump"]))
            kind = NIL if row["count"] == "nil" else TRICKS
            sheet["tenths"][place][kind, items.index(row["item"])] = row["tenths"]
            sheet["is_covered"][place] = True
        return sheet

    @cached_property
    def bot(self) -> Bot:
        """Bids by the guide, and plays its cards as `expert` does."""
        sheet = self._sheet
        bidder = Policy("guide", lambda _: CompiledPolicy(bid_by_guide, sheet))
        return Bot("guide", bidder, BUILT_IN["expert"])

    def _cells(self, gap: str = " ") -> pd.DataFrame:
        """Return the table with a heading for each row's column, in the order of the page."""
        headings = [
            gap.join([str(cards), *["NT"] * (not trump), *["nil"] * (kind == "nil")])
            for cards, trump, kind in self.table[["cards", "trump", "count"]].to_numpy()
        ]
        return self.table.assign(
            heading=pd.Categorical(headings, list(dict.fromkeys(headings))),
            item=pd.Categorical(self.table["item"], list(filter(None, item_names(self.deck)))),
        )

    def _how(self) -> str:
        sentences = [HOW]
        if (self.table["count"] == "nil").any():
            sentences.append(HOW_NIL)
        if self.table.trump.any():
            sentences.append(HOW_SURE)
        if not self.table.trump.all():
            sentences.append(HOW_NO_TRUMP)
        if self.one_card in HOW_ONE_CARD and (self.table.cards == 1).any():
            sentences.append(HOW_ONE_CARD[self.one_card])
        return " ".join(sentences)

    def _example(self) -> str:
        """Work one hand through the guide, in a column with trumps and of a middling size."""
        covered = np.argwhere(self._sheet["is_covered"][0]).tolist()
        if not (columns := [c for c in covered if c[0] > 1 or self.one_card == "open"]):
            return ""
        cards, trump = min(columns, key=lambda column: (-column[1], abs(column[0] - EXAMPLE_SIZE)))
        in_deck = [bit for name in EXAMPLE_CARDS.split() if (bit := 1 << card(name)) & self.deck]
        hand, tenths = sum(in_deck[:cards]), self._sheet["tenths"][0, cards, trump]
        example = Hands(np.array(hand), np.array(SPADES if trump else 0))
        numbers = [1, *(int(card_features(self.deck)[name](example)) for name in OF_CARDS), 1, 0, 0]
        terms = [
            f"{item}: {_signed(value)}" if number == 1 else f"{item}: {number} × {_signed(value)}"
            for item, number, value in zip(
                item_names(self.deck), numbers, tenths[TRICKS], strict=True
            )
            if number and value
        ]
        total, nil = tenths @ numbers
        bid = 0 if nil > 0 else min(max((total + TENTHS // 2 - 1) // TENTHS, 0), cards)
        sure = sure_tricks(hand, SPADES if trump else 0, NO_CARD)
        floor = f", but {counted(sure, 'trick')} cannot be lost" if sure > bid else ""
        aside = f", and the nil column to {_signed(nil)}" if tenths[NIL].any() else ""
        trumps = "with ♠ as trumps" if trump else "at no trump"
        return (
            f"Example: you hold {show_cards(hand)} {trumps}, "
            f"have heard no bids, and will lead first. {''.join(f'{term}. ' for term in terms)}"
            f"That comes to {_signed(total)} tenths{aside}{floor}, so bid {max(bid, sure)}."
        )

    def _source(self) -> str:
        losses = [
            f"{with_interval(row.cost, row.cost_low, row.cost_high)} points a game and "
            f"{with_interval(row.win_cost, row.win_cost_low, row.win_cost_high, '.1%')} of games "
            f"with {row.field} in the other seats"
            for row in self.costs.table.itertuples()
        ]
        if not self.cost_note:
            return f"Fitted to {self.note}. Its cost has not been measured."
        return (
            f"Against {self.model}'s own bids, on the same cards and with the same card play, "
            f"bidding this way loses {'; '.join(losses)}. {BRACKETS} "
            f"Measured on {self.cost_note}. Fitted to {self.note}."
        )

    def _result(self, most: int = 0) -> Result:
        sheet = self._cells().pivot(index="item", columns="heading", values="tenths").fillna(0)
        rows = [
            [item, *(_signed(value) if value else "·" for value in values)]
            for item, values in sheet.iterrows()
            if values.any()
        ]
        return Result(
            self.title,
            self._how(),
            table=ResultTable(["Cards in hand", *sheet.columns], rows),
            notes=[self._source()],
            sections=[Result("", self._example())],
        )


def _chart(guide: Study, measure: Column) -> Chart:
    assert isinstance(guide, Guide)
    cells = guide._cells("\n")
    # A chart has no room for the page's longest names.
    brief = (
        f"Each side suit, all {RANK_NAMES[first_middle_rank(guide.deck)]}+", "Each short side suit",
        "Each side card past 4", "If you lead first", "Each bid heard", "Each trick in them",
    )  # fmt: skip
    longest = item_names(guide.deck)[-len(brief) :]
    cells["item"] = cells["item"].cat.rename_categories(dict(zip(longest, brief, strict=True)))
    across, items = Column("heading", HAND_SIZE.label), Column("item", "")
    return guide.chart(HeatMap, across, measure, cells[cells.tenths != 0], up=items, from_top=True)


MOST_TEST_GAMES, GAMES_A_TEST_GAME = 2_000, 10


def _with_costs(setup: Setup, guide: Guide) -> Guide:
    """Measure the guide's bids against the bot's own: at the fitted table, and the usual three."""
    reader = Bot("guide", policies_of(guide.bot)[0], policies_of(setup.bot)[1])
    every_field = [setup.field, *(read_table([], field)[1] for field in TABLES)]
    fields: dict[str, Field] = {}
    for field in every_field:
        fields.setdefault(field.name(setup.rules.players), field)
    entries = [Entry(setup.rules, bot, f) for f in fields.values() for bot in (setup.bot, reader)]
    games = min(-(-setup.games // GAMES_A_TEST_GAME), MOST_TEST_GAMES)
    seed = setup.seed + 1 & MAX_SEED  # the test must not be on the deals that were fitted
    measured = play_duplicate(entries, range(games), seed, setup.threads, setup.progress)
    pairs = measured[:, ::2], measured[:, 1::2], False
    points = paired(*pairs)
    columns = {"field": list(fields), "n": len(measured)} | with_ends(COST.name, points)
    rows = pd.DataFrame(columns | with_ends(WIN_COST.name, paired(*pairs, WIN))).to_dict("records")
    return replace(
        guide,
        cost=tuple(np.transpose(points)[0].tolist()),
        cost_note=f"{counted(len(measured), 'game')}, each played from every seat, seed {seed}",
        cost_rows=tuple(rows),
        partial=len(measured) < games,
    )


def _complete(setup: Setup, guide: Study) -> Study:
    assert isinstance(guide, Guide)
    rules = ohio_only(setup.rules, "The guide")
    guide = replace(
        guide, deck=rules.deck, one_card=rules.one_card, model=setup.bot.name,
        subject=f"for {rules.players} players",
    )  # fmt: skip
    try:
        return _with_costs(setup, guide)
    except KeyboardInterrupt:
        if not stop_with_result():
            raise
        return replace(guide, partial=True)


_VALUE = Column("tenths", "Tenths of a trick", ".0f")
_COLUMNS = (
    HAND_SIZE,
    Column("trump", "Trump"),
    Column("count", "Count"),
    Column("item", "Item"),
    _VALUE,
)
GUIDE = CountedTopic(
    Layout("Bidding guide", _COLUMNS, _VALUE, _chart),
    count_products,
    fit_count,
    kind=Guide,
    complete=_complete,
)
