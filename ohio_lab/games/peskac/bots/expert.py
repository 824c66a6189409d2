"""`expert` at Peskac: a network for each half ranks the cards."""

from ohio_lab.bots import search
from ohio_lab.bots.network import (
    errors_of,
    forget_cards,
    log_odds,
    network_shape,
    rater,
    settings_dtype,
)
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.calls import compiled_once
from ohio_lab.compiler.jit import Record, kernel
from ohio_lab.compiler.memory import record_maker, record_reader
from ohio_lab.compiler.vectors import LANES
from ohio_lab.games.peskac.bots import minuses_features, sevens_features
from ohio_lab.games.peskac.rules.dtypes import TABLE
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, QUEENS
from ohio_lab.games.peskac.rules.view import PeskacView

SHAPES = {
    "minuses": network_shape((32, 32, 32), 32, 64, 64, 32, LANES),
    "sevens": network_shape((40, 32, 32), 32, 64, 64, 32, LANES),
}
SETTINGS = settings_dtype(SHAPES)
settings_at = record_reader(SETTINGS)

_rate_minuses, _rate_sevens = (
    rater(features.suit_features, features.state_features, features.option_features, log_odds)
    for features in (minuses_features, sevens_features)
)


def _best_card(settings: Record, view: PeskacView, cards: int) -> int:
    networks, errors = settings.networks, errors_of(view, settings.card_noise, 0.0)
    if view.sevens:
        return _rate_sevens(networks.sevens, view, cards, NO_CARD, errors)[0]
    return _rate_minuses(networks.minuses, view, cards, NO_CARD, errors)[0]


_call_network = compiled_once(_best_card, (SETTINGS, PeskacView, int), int)
_new_table = record_maker(TABLE)


@search.options_of.register(PeskacView)
@search.distinct_moves.register(PeskacView)
def options_of(view: PeskacView) -> int:
    """Return the moves that are worth telling apart: in Minuses, the lowest of equal cards."""
    if view.sevens:
        return view.legal
    plain = view.legal & ~(QUEENS | KING_OF_SPADES)
    # Adding carries a bit from each plain card up through the dead cards above it.
    dead = DECK & ~(view.unseen | view.hand | view.trick)
    return view.legal & ~(plain & (plain << 1) + dead)


@kernel
def move(view: PeskacView, address: int) -> int:
    options = options_of(view)
    if count(options) == 1:
        return first_bit(options)
    return int(_call_network((settings_at(address), view, options)))


@kernel
def casual_move(view: PeskacView, address: int) -> int:
    table = _new_table()  # in Sevens every card that has been played is in sight
    forget_cards(view, 0.0 if view.sevens else settings_at(address).forgetting, table)
    return int(move(PeskacView(view.hand, view.legal, view.given, view.round_, table), address))
