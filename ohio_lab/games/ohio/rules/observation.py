"""What an observation of Ohio holds, beyond that of any game. House rules share it."""

import numpy as np

from ohio_lab.cards.sets import NO_CARD, rank_of
from ohio_lab.compiler.jit import Record
from ohio_lab.core import observation
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.observation import POINTS_UNIT, SUITS, action_of, put_suits, seats_on
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS
from ohio_lab.games.ohio.rules.view import View

_SINGLES = ("bidding", "cards", "turned", "first_leader", "hook", "must_trump", "nil_points")


class OhioEncoding(observation.Encoding):
    bids = MAX_CARDS + 1

    def _dtype(self) -> np.dtype:
        own = dict.fromkeys(_SINGLES, 1) | {"bids": MAX_PLAYERS, "foreheads": MAX_PLAYERS}
        return observation.observation_dtype(MAX_PLAYERS, trumps=SUITS, **own)


@observation.observe_own.register(View)
def _observe(view: View, seen: Record) -> None:
    put_suits(seen.trumps, 0, view.trumps)
    seen.bidding[0], seen.cards[0] = view.bidding, view.cards
    seen.turned[0] = NO_CARD if view.turned == NO_CARD else rank_of(view.turned)
    seen.first_leader[0] = seats_on(view, view.first_leader)
    seen.hook[0], seen.must_trump[0] = view.round_.hook != 0, view.must_trump
    seen.nil_points[0] = view.points(0, 0) / POINTS_UNIT
    for step in range(view.players):
        seen.bids[step], face = (
            view.bid_of(view.position + step),
            view.card_of(view.position + step),
        )
        seen.foreheads[step] = 0 if face == NO_CARD else 1 + action_of(face, False)
