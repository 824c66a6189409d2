"""When a nil at no trump pays: each hand is played once as a nil, and once as anything but."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ohio_lab.ai.bots import Bot, policies_of
from ohio_lab.ai.weights import expert_settings, load_weights
from ohio_lab.analysis.study import Layout, Study, heat_chart
from ohio_lab.analysis.topic import Setup, Topic, watch
from ohio_lab.cards.sets import DECK_SIZE, TWOS
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import packed
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.expert import options_of, rate, settings_at
from ohio_lab.games.ohio.rules import single_round
from ohio_lab.games.ohio.studies.columns import CASES
from ohio_lab.games.ohio.studies.shapes import SUITS
from ohio_lab.games.ohio.view import View
from ohio_lab.model.game import CardGame
from ohio_lab.model.match import POINT
from ohio_lab.model.policy import CompiledPolicy, Policy
from ohio_lab.stats.blocks import block_sums, grid, mean_of, tabulate
from ohio_lab.stats.display import Column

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


@kernel
def _bid_tricks(view: View, address: int) -> int:
    bids = options_of(view) & ~1 or view.legal & ~1 or view.legal
    return rate(settings_at(address).networks, view, bids, 0, False)[0]


def _avoider(family: CardGame, weights: str | Path | None) -> CompiledPolicy:
    return CompiledPolicy(_bid_tricks, expert_settings(load_weights(weights, family), family))


def _count(setup: Setup, nil: Chunk, other: Chunk) -> np.ndarray:
    as_nil, as_other = nil.results[:, 0, 0], other.results[:, 0, 0]
    held = nil.logs["dealt"][np.arange(len(as_nil)), 0, as_nil["position"]]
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
        Policy("nil", lambda _: CompiledPolicy(_bid_nil, packed())),
        Policy("no nil", _avoider, (("weights", setup.expert_weights()),)),
    )
    _, player = policies_of(setup.bot)
    seatings = [setup.seating(Bot(bidder.origin, bidder, player)) for bidder in bidders]
    (sums,) = watch(setup, seatings, [_count])
    table = tabulate(KEYS, sums, made_rate=mean_of(1), gain=mean_of(2, POINT))
    return Study(table, setup.note(f"{cards}-card hand"), setup.seed, LAYOUT)


TOPIC = Topic(LAYOUT, 100_000, _measure, field="")
