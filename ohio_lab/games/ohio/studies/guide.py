"""A one-page bidding guide, and what it costs to bid by it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader
from matplotlib.axes import Axes

from ohio_lab.ai.bots import BUILT_IN, Bot, policies_of
from ohio_lab.analysis.compare import compare
from ohio_lab.analysis.study import Layout, Study
from ohio_lab.analysis.topic import SelfPlay, Setup
from ohio_lab.base.errors import MAX_SEED
from ohio_lab.compiler.jit import records
from ohio_lab.games.ohio.studies.guide_fit import (
    ITEMS,
    NIL,
    SHEET,
    TRICKS,
    bid_by_guide,
    count_bids,
    fit_guide,
)
from ohio_lab.model.policy import CompiledPolicy, Policy
from ohio_lab.stats.charts import framed, heat_map
from ohio_lab.stats.display import Column, Summary, counted, with_interval

MOST_TEST_GAMES, GAMES_A_TEST_GAME = 20_000, 10
HOW = (
    "Find the column for your hand size and add up what applies. The sum is in tenths of a trick: "
    "bid the nearest whole number that is legal, the lower of two as near."
)
HOW_NIL = " Where there is a nil column, add that up first, and bid nil if it comes to more than 0."
HOW_NO_TRUMP = " NT is no trump, where all four suits are side suits."


@dataclass(frozen=True, repr=False, eq=False)
class Guide(Study):
    """A count to bid by. `save("guide.html")` writes a page to print.

    `cost` is the points a game lost by bidding from it, and then the ends of that interval.
    """

    cost: tuple[float, float, float]
    cost_note: str

    @cached_property
    def bot(self) -> Bot:
        """Bids by the guide, and plays its cards as `expert` does."""
        sheet = records(SHEET)
        for row in self.table.to_dict("records"):
            place = (0, row["cards"], int(row["trump"]))
            count = NIL if row["count"] == "nil" else TRICKS
            sheet["tenths"][place][count, ITEMS.index(row["item"])] = row["tenths"]
            sheet["is_covered"][place] = True
        bidder = Policy("guide", lambda _: CompiledPolicy(bid_by_guide, sheet))
        return Bot("guide", bidder, BUILT_IN["expert"])

    def _cells(self) -> pd.DataFrame:
        """Return the table with a heading for each row's column, in the order of the page."""
        headings = [
            f"{cards}{'' if trump else ' NT'}{' nil' * (count == 'nil')}"
            for cards, trump, count in self.table[["cards", "trump", "count"]].to_numpy()
        ]
        return self.table.assign(
            heading=pd.Categorical(headings, list(dict.fromkeys(headings))),
            item=pd.Categorical(self.table["item"], ITEMS),
        )

    def _how(self) -> str:
        nil = HOW_NIL * (self.table["count"] == "nil").any().item()
        return HOW + nil + HOW_NO_TRUMP * (not self.table.trump.all())

    def _source(self) -> str:
        return (
            f"Bidding this way loses {with_interval(*self.cost)} points a game ({self.cost_note}; "
            f"in brackets, the 95% interval). Fitted to {self.note}."
        )

    def _summary(self, most: int = 0) -> Summary:
        sheet = self._cells().pivot(index="item", columns="heading", values="tenths")
        rows = [
            [item, *(f"{value:.0f}".replace("-", "−") if value else "·" for value in values)]
            for item, values in sheet.iterrows()
            if values.any()
        ]
        note = f"{self._how()} {self._source()}"
        return Summary(self._layout.title, ["Cards in hand", *sheet.columns], rows, note)

    def _page(self) -> str:
        templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
        page = templates.get_template("guide.html.jinja")
        return page.render(guide=self._summary(), how=self._how(), source=self._source())


def _chart(guide: Guide, ax: Axes | None, measure: Column | None) -> Axes:
    ax = framed(ax, "Bidding guide, in tenths of a trick", "Cards in hand", "", guide.note)
    cells = guide._cells()
    cells = cells.assign(heading=cells.heading.cat.rename_categories(_stacked))
    heat_map(ax, cells[cells.tenths != 0], ["item", "heading"], "tenths", "")
    ax.invert_yaxis()
    ax.tick_params(labelsize=8)
    return ax


def _stacked(heading: str) -> str:
    return heading.replace(" ", "\n")


class _Fit(SelfPlay):
    def finish(self, setup: Setup, sums: np.ndarray) -> Guide:
        table, unknown = self.tabulate(setup.rules, sums), (np.nan, np.nan, np.nan)
        guide = Guide(table, setup.note(), setup.seed, self.layout, unknown, "")
        reader = Bot("guide", policies_of(guide.bot)[0], policies_of(setup.bot)[1])
        # Another seed, since the test must not be on the deals that were fitted.
        test = compare(
            setup.bot, reader, field=setup.bot, rules=setup.rules, seed=setup.seed + 1 & MAX_SEED,
            games=min(-(-setup.games // GAMES_A_TEST_GAME), MOST_TEST_GAMES),
            threads=setup.threads, progress=setup.progress,
        )  # fmt: skip
        how = f"{counted(test.games, 'duplicate game')} beside {test.field}, seed {test.seed}"
        return replace(guide, cost=(test.difference, *test.ci), cost_note=how)


GUIDE = _Fit(Layout("Bidding guide", (), _chart), count_bids, fit_guide)
