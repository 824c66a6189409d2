"""`expert` at Peskac: a network for each half ranks the cards."""

from numba import types

from ohio_lab.bots.learned.network import BRAINS, log_odds, rater
from ohio_lab.bots.learned.settings import peskac_settings_at
from ohio_lab.bots.peskac import minuses_features, sevens_features
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.calls import shared
from ohio_lab.core.cards import DECK, NO_CARD
from ohio_lab.core.jit import Record, inline, jit, record_type
from ohio_lab.core.memory import copy_record
from ohio_lab.games.family import PESKAC
from ohio_lab.games.peskac.minuses import KING_OF_SPADES, QUEENS
from ohio_lab.games.peskac.play import apply_move, is_over
from ohio_lab.games.peskac.view import VIEW, PeskacView, view_of

_rate_minuses, _rate_sevens = (
    rater(features.suit_features, features.state_features, features.option_features, log_odds)
    for features in (minuses_features, sevens_features)
)


def _best_card(brain: Record, view: PeskacView, cards: int) -> int:
    if view.sevens:
        return _rate_sevens(brain.sevens, view, cards, NO_CARD)[0]
    return _rate_minuses(brain.minuses, view, cards, NO_CARD)[0]


_call_network, network_kernel = shared(
    _best_card, types.int64(record_type(BRAINS[PESKAC]), VIEW, types.int64)
)


@inline
def options_of(view: PeskacView) -> int:
    """Return the moves that are worth telling apart: in Minuses, the lowest of equal cards."""
    if view.sevens:
        return view.legal
    plain = view.legal & ~(QUEENS | KING_OF_SPADES)
    # Adding carries a bit from each plain card up through the dead cards above it.
    dead = DECK & ~(view.unseen | view.hand | view.trick)
    return view.legal & ~(plain & (plain << 1) + dead)


@inline
def best_move(brain: Record, view: PeskacView) -> int:
    """Only a `network_kernel` may reach this."""
    options = options_of(view)
    return first_bit(options) if count(options) == 1 else _call_network((brain, view, options))


@jit
def try_move(brain: Record, round: Record, deal: Record, trial: Record, move: int) -> None:
    """Copy `deal` to `trial`, make `move` there, and play on until the mover's score is known."""
    copy_record(trial, deal)
    while True:
        apply_move(round, trial, move)
        if is_over(trial.table) or trial.table.places[deal.table.turn]:
            return
        move = best_move(brain, view_of(round, trial))


@network_kernel
def move(view: PeskacView, address: int) -> int:
    return best_move(peskac_settings_at(address).brain, view)
