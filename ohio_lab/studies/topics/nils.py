"""When a nil at no trump pays: each hand is played once as a nil, and once as anything but."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ohio_lab.analysis.blocks import block_sums, grid, mean_of, tabulate
from ohio_lab.analysis.display import Column
from ohio_lab.bots.bot import Bot, strategies_of
from ohio_lab.bots.learned.expert import network_kernel, options_of, rate
from ohio_lab.bots.learned.settings import settings_at, settings_for
from ohio_lab.bots.strategy import Machine, Strategy, packed
from ohio_lab.core.cards import DECK_SIZE, TWOS
from ohio_lab.core.jit import kernel
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.family import Family
from ohio_lab.games.ohio.rules import single_round
from ohio_lab.games.ohio.view import View
from ohio_lab.games.rulebook import POINT
from ohio_lab.studies.charts import heat_chart
from ohio_lab.studies.result import Layout, Study
from ohio_lab.studies.topic import Setup, Topic, watch
from ohio_lab.studies.topics.columns import CASES
from ohio_lab.studies.topics.shapes import SUITS

HONOURS, LOW_CARDS = TWOS * 0b111 << 10, TWOS * 0b1111
KEYS = grid(exposed_suits=range(5), honours=range(DECK_SIZE // 4))
EXPOSED = Column("exposed_suits", "Suits held with no card under 6")
HONOURS_HELD = Column("honours", "Aces, kings and queens")
GAIN = Column("gain", "Points gained by bidding nil", "+.1f")
LAYOUT = Layout(
    "When a nil at no trump pays",
    (EXPOSED, HONOURS_HELD, CASES, Column("made_rate", "Nils made", ".1%"), GAIN),
    heat_chart(EXPOSED, HONOURS_HELD, GAIN),
    "The gain is over the best other bid, on the same cards.",
)


@kernel
def _bid_nil(view: View, address: int) -> int:
    return view.nearest_bid(0.0)


@network_kernel
def _bid_tricks(view: View, address: int) -> int:
    bids = options_of(view) & ~1 or view.legal & ~1 or view.legal
    return rate(settings_at(address).brain, view, bids, 0, False)[0]


def _avoider(family: Family, weights: str | Path | None) -> Machine:
    return Machine(_bid_tricks, settings_for(weights))


def _count(setup: Setup, nil: Chunk, other: Chunk) -> np.ndarray:
    as_nil, as_other = nil.results[:, 0, 0], other.results[:, 0, 0]
    held = nil.logs["hands"][np.arange(len(as_nil)), 0, as_nil["position"]]
    suits = held[:, None] & SUITS
    exposed = ((suits != 0) & (suits & LOW_CARDS == 0)).sum(axis=1)
    groups = exposed * (DECK_SIZE // 4) + np.bitwise_count(held & HONOURS)
    has_choice = (as_nil["bid"] == 0) & (as_other["bid"] > 0)  # a hook may bar one
    values = [as_nil["tricks"] == 0, as_nil["score"] - as_other["score"]]
    return block_sums(nil.first_game, np.where(has_choice, groups, -1), len(KEYS), values)


def _measure(setup: Setup) -> Study:
    cards = max(setup.rules.hand_sizes)
    setup = replace(setup, rules=single_round(setup.rules, cards, no_trump=True))
    bidders = (
        Strategy("nil", lambda _: Machine(_bid_nil, packed())),
        Strategy("no nil", _avoider, (("weights", setup.expert_weights()),)),
    )
    _, player = strategies_of(setup.bot)
    seatings = [setup.seating(Bot(bidder.origin, bidder, player)) for bidder in bidders]
    (sums,) = watch(setup, seatings, [_count])
    table = tabulate(KEYS, sums, made_rate=mean_of(1), gain=mean_of(2, POINT))
    return Study(table, setup.note(f"{cards}-card hand"), setup.seed, LAYOUT)


TOPIC = Topic(LAYOUT, 100_000, _measure, field="")
