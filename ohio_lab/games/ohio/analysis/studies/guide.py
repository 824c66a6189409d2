"""A one-page bidding guide: what it counts, its fit to a bot's bids, and what it costs."""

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
from ohio_lab.analysis.hand_features import SUITS, Hands, hand_features_of, hands_of
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.analysis.topic import CountedTopic, Setup
from ohio_lab.base.errors import MAX_SEED
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.built_in import BUILT_IN
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.cards.notation import card, show_cards
from ohio_lab.cards.sets import DECK, NO_CARD, ONE_SUIT, suit_cards
from ohio_lab.compiler.bits import first_bit, last_bit
from ohio_lab.compiler.jit import Record, inline, kernel, records
from ohio_lab.compiler.memory import record_reader
from ohio_lab.core.rules import rounds_of
from ohio_lab.engine.interrupts import stop_with_result
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.analysis.hand_features import (
    QUEEN,
    RANK_NAMES,
    TEN,
    card_features,
    first_middle_rank,
)
from ohio_lab.games.ohio.analysis.studies.hands import HAND_SIZE, SIZES
from ohio_lab.games.ohio.rules.dtypes import FOREHEAD, NO_TRUMP, OPEN
from ohio_lab.games.ohio.rules.house_rules import ohio_only
from ohio_lab.games.ohio.rules.view import View
from ohio_lab.render.chart import Chart, HeatMap
from ohio_lab.render.result import BRACKETS, Column, Result, ResultTable, counted, with_interval
from ohio_lab.stats.intervals import end_names, with_ends

# The features that the guide counts, after the number that it starts with.
OF_CARDS = (
    "trump_ace", "trump_king", "trump_queen", "high_trumps", "middle_trumps", "low_trumps",
    "side_aces", "side_kings", "side_queens", "side_high", "side_low",
    "exposed_suits", "short_suits", "long_cards",
)  # fmt: skip
OF_PLAY = ("leads", "bidders_heard", "heard")
FIRST_OF_PLAY = 1 + len(OF_CARDS)
ITEM_COUNT = FIRST_OF_PLAY + len(OF_PLAY)


def item_names(deck: int) -> list[str | None]:
    """Put each item in the guide's words, or give None if a deck lacks its cards."""
    lowest, middle = first_bit(deck), first_middle_rank(deck)

    def each(kind: str, first: int, stop: int) -> str | None:
        ranks = RANK_NAMES[max(first, lowest) : stop]
        ends = (" to " if len(ranks) > 2 else " or ").join(dict.fromkeys(ranks[-1:] + ranks[:1]))
        return f"Each {kind} {ends}" if ranks else None

    return [
        "Start with", "Ace of trumps", "King of trumps", "Queen of trumps",
        each("trump", TEN, QUEEN), each("trump", middle, TEN), each("trump", lowest, middle),
        "Each other ace", "Each other king", "Each other queen",
        each("other", TEN, QUEEN), each("other", lowest, middle),
        f"Each side suit that you hold with no card under {RANK_NAMES[middle]}",
        "Each side suit of one card or none", "Each side-suit card past the fourth",
        "If you lead first", "Each bid that you have heard", "Each trick in those bids",
    ]  # fmt: skip


TRICKS, NIL = 0, 1  # the two counts: tenths of a trick, and tenths of a case for bidding nil
TENTHS = 10

SHEET = np.dtype(
    [
        ("tenths", "i8", (SIZES, 2, 2, ITEM_COUNT)),  # by size, having a trump, count and item
        ("is_covered", "i8", (SIZES, 2)),
        ("numbers", "i1", (2, ONE_SUIT + 1, len(OF_CARDS))),  # by being trumps, holding and item
    ]
)
_sheet_at = record_reader(SHEET)


@inline
def _add_up(view: View, sheet: Record, tenths: np.ndarray) -> int:
    total = tenths[0] + tenths[FIRST_OF_PLAY] * (view.position == view.first_leader)
    total += tenths[FIRST_OF_PLAY + 1] * (view.position if view.bid_of(0) >= 0 else 0)
    total += tenths[FIRST_OF_PLAY + 2] * view.total_bid
    in_sight = view.hand | view.seen
    for suit in range(4):
        is_trumps, holding = int(suit_cards(suit) == view.trumps), in_sight >> 16 * suit & ONE_SUIT
        for item, number in enumerate(sheet.numbers[is_trumps, holding]):
            total += tenths[1 + item] * number
    return total


@inline
def sure_tricks(hand: int, trumps: int, turned: int) -> int:
    """Return the tricks that a hand's trumps must take, however the cards are played."""
    ahead = most = 0
    while trumps:
        card = last_bit(trumps)
        ahead += 1 if hand >> card & 1 else 0 if card == turned else -1
        most, trumps = max(most, ahead), trumps & ~(1 << card)
    return most


@kernel
def bid_by_guide(view: View, address: int) -> int:
    sheet, has_trump = _sheet_at(address), int(view.trumps != 0)
    if not sheet.is_covered[view.cards, has_trump]:
        raise ValueError("the guide has no column for this round")
    column = sheet.tenths[view.cards, has_trump]
    is_nil = _add_up(view, sheet, column[NIL]) > 0
    tricks = 0.0 if is_nil else _add_up(view, sheet, column[TRICKS]) / TENTHS
    # Just above the sure tricks, so that a bid which the hook bars moves up.
    return view.nearest_bid(max(tricks, sure_tricks(view.hand, view.trumps, view.turned) + 0.01))


# The nil count is fitted to this many tenths either side of zero, so that rounding loses little.
NIL_TENTHS = 20
RIDGE = 1e-4  # for each case, since some items always go together
LEAST_USE = 0.015  # an item stays if the squared error would grow by this share without it


def _count(setup: Setup, chunk: Chunk) -> np.ndarray:
    """Sum the products of each two of a bid and its items: by round, for nils and the rest."""
    hands, features = hands_of(chunk), hand_features_of(setup.rules).features
    sight = rounds_of(setup.rules)["one_card"][:, None]
    foreheads = np.bitwise_or.reduce(hands.held, -1, keepdims=True) & ~hands.held
    hands = hands._replace(
        held=np.select([sight == OPEN, sight == FOREHEAD], [hands.held, foreheads])
    )
    listed = np.ones((ITEM_COUNT + 1, *hands.held.shape))
    listed[1:] = [features[name](hands) for name in (*OF_CARDS, *OF_PLAY, "bid")]
    rows = listed[..., setup.own_seats].transpose(2, 1, 3, 0).reshape(len(sight), -1, len(listed))
    kinds = np.stack([rows * (rows[..., -1:] == 0), rows * (rows[..., -1:] != 0)], axis=1)
    return np.asarray(kinds.swapaxes(-1, -2) @ kinds)


def _useful_items(products: np.ndarray, targets: np.ndarray, squares: float) -> list[int]:
    """Drop the item that explains least for as long as it is hardly missed: people count these."""
    items = list(range(ITEM_COUNT))
    while len(items) > 1:
        inverse = np.linalg.inv(products[np.ix_(items, items)])
        values = inverse @ targets[items]
        explained = (values**2 / inverse.diagonal())[1:]
        if explained.min() > LEAST_USE * (squares - values @ targets[items]):
            break
        del items[1 + explained.argmin()]
    return items


def _whole_fit(products: np.ndarray, targets: np.ndarray, squares: float) -> np.ndarray:
    """Round one value at a time and refit the rest, which then make up for the rounding."""
    cases = max(products[0, 0], 1)
    spread = products.diagonal() - products[0] ** 2 / cases
    products = products + RIDGE * cases * np.eye(ITEM_COUNT)
    values, free = np.zeros(ITEM_COUNT), _useful_items(products, targets, squares)
    for item in sorted(free, key=lambda item: -spread[item]):
        rest = targets[free] - products[free] @ values
        fitted = np.linalg.solve(products[np.ix_(free, free)], rest)
        values[item] = np.rint(fitted[free.index(item)])
        free.remove(item)
    return values.astype(np.int64)


def _fit(setup: Setup, sums: np.ndarray) -> pd.DataFrame:
    """Return a row for each item of each column of the guide."""
    rules, rounds, columns = setup.rules, rounds_of(setup.rules), []
    items = item_names(int(rounds[0].deck))
    has_trump = rounds["trump_rule"] != NO_TRUMP
    for cards, trump in sorted(set(zip(rules.hand_sizes, has_trump.tolist(), strict=True))):
        same = (rounds["cards"] == cards) & (has_trump == trump)
        nils, others = sums[same].sum(axis=0)
        points = rounds["points"][same]
        # A nil that pays more than one trick does is a choice of its own, and no small bid.
        has_nil_count = (points[:, 0, 0] > points[:, 1, 1]).any()
        bids = others if has_nil_count else nils + others
        counts = {"tricks": (bids, TENTHS * bids[-1], TENTHS**2 * bids[-1, -1])}
        if has_nil_count:
            both = nils + others
            counts["nil"] = (both, NIL_TENTHS * (nils[0] - others[0]), NIL_TENTHS**2 * both[0, 0])
        for name, (products, targets, squares) in counts.items():
            column = {"cards": cards, "trump": trump, "count": name, "item": items}
            values = _whole_fit(products[:-1, :-1], targets[:-1], squares)
            columns.append(pd.DataFrame(column | {"n": int(products[0, 0]), "tenths": values}))
    return pd.concat(columns).dropna().reset_index(drop=True)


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
    Layout("Bidding guide", _COLUMNS, _VALUE, _chart), _count, _fit, kind=Guide, complete=_complete
)
