"""`expert` at Peskac: a network for each half ranks the cards."""

from collections.abc import Callable
from types import ModuleType

from numba import types

from ohio_lab.bots.learned.network import BRAINS, judge_option, read_state, read_suit
from ohio_lab.bots.learned.settings import peskac_settings_at
from ohio_lab.bots.peskac import minuses_features, sevens_features
from ohio_lab.core.bits import count, first_bit
from ohio_lab.core.calls import shared
from ohio_lab.core.cards import DECK
from ohio_lab.core.jit import Record, inline, jit, record_type
from ohio_lab.core.memory import copy_record
from ohio_lab.core.vectors import add, blank, lane
from ohio_lab.games.family import PESKAC
from ohio_lab.games.peskac.minuses import KING_OF_SPADES, QUEENS
from ohio_lab.games.peskac.play import apply_move, is_over
from ohio_lab.games.peskac.view import VIEW, PeskacView, view_of


def _ranker(features: ModuleType) -> Callable[..., int]:
    suit_features, state_features, option_features = (
        getattr(features, f"{part}_features") for part in ("suit", "state", "option")
    )

    @inline
    def best_of(network: Record, view: PeskacView, cards: int) -> int:
        suits = blank(network.suit)
        for suit in range(4):
            suits = add(suits, read_suit(network, suit_features(view, suit)))
        context = read_state(network, state_features(view), suits)
        best, best_worth = first_bit(cards), -(2**31)
        while cards:
            card = first_bit(cards)
            cards &= cards - 1
            worth = lane(judge_option(network, context, option_features(view, card)), 0)
            best, best_worth = (card, worth) if worth > best_worth else (best, best_worth)
        return best

    return best_of


_best_in_minuses, _best_in_sevens = _ranker(minuses_features), _ranker(sevens_features)


def _best_card(brain: Record, view: PeskacView, cards: int) -> int:
    if view.sevens:
        return _best_in_sevens(brain.sevens, view, cards)
    return _best_in_minuses(brain.minuses, view, cards)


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
