"""The styles that a scoring pays for, and simple habits of bidding that might beat honest bids."""

from typing import NamedTuple

import numpy as np

from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import kernel
from ohio_lab.compiler.memory import tuple_reader
from ohio_lab.core.game import CardGame
from ohio_lab.core.rules import GameRules
from ohio_lab.games.ohio.rules.view import View
from ohio_lab.render.result import Column

BIG_BID = 2  # tricks over an even share
NIL_PAY = Column("nil_share", "Points from nils", ".1%")
BIG_PAY = Column(
    "big_bid_share", "Points from big bids", ".1%",
    "These are shares of all points won. A big bid is two tricks or more over an even share.",
)  # fmt: skip


class Habit(NamedTuple):
    """A change to a bot's own bid. A hook moves it to the nearest bid that is legal."""

    shade: int = 0
    nil_from: int = 99  # cards in hand
    is_even_share: int = 0


def hands_by_style(rules: GameRules, results: np.ndarray) -> dict[str, np.ndarray]:
    """Mark the hands whose points come from each style."""
    bids, is_made = results["bid"], results["bid"] == results["tricks"]
    big = np.array(rules.hand_sizes)[:, None] / rules.players + BIG_BID
    return {NIL_PAY.name: is_made & (bids == 0), BIG_PAY.name: is_made & (bids >= big)}


def habits_of(rules: GameRules, bot: Bot) -> dict[str, Bot]:
    """Return a bot with each habit, which plays its cards as before."""
    largest, smallest = max(rules.hand_sizes), min(rules.hand_sizes)
    habits = {
        "always bid nil": Habit(nil_from=1),
        "always bid an even share": Habit(is_even_share=1),
        "bid one lower": Habit(shade=-1),
        "bid one higher": Habit(shade=1),
    }
    if largest > smallest:
        habits["bid nil in the largest hands"] = Habit(nil_from=largest)
    bidder, player = policies_of(bot)
    return {
        name: Bot(name, Policy(name, _with_habit, (("bidder", bidder), ("habit", habit))), player)
        for name, habit in habits.items()
    }


_settings_at = tuple_reader(int, int, int, int, int)


@kernel
def _bid_by_habit(view: View, address: int) -> int:
    bidder, settings, shade, nil_from, is_even_share = _settings_at(address)
    if view.cards >= nil_from:
        return view.nearest_bid(0.0)
    if is_even_share:
        return view.nearest_bid(view.cards / view.players)
    return view.nearest_bid(float(call_at(bidder, (view, settings)) + shade))


def _with_habit(game: CardGame, bidder: Policy, habit: Habit) -> CompiledPolicy:
    own, settings = bidder.compiled(game), np.array([0, 0, *habit], np.int64)

    def link() -> None:
        settings[:2] = own.addresses(game)

    return CompiledPolicy(_bid_by_habit, settings, own.is_plain_python, own.failures, link=link)
