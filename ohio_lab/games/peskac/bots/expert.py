"""`expert` at Peskac: a network for each half ranks the cards, behind a quick one as in Ohio."""

from ohio_lab.bots import search
from ohio_lab.bots.network import (
    Rating,
    errors_of,
    forget_cards,
    log_odds,
    network_shape,
    rater,
    settings_dtype,
)
from ohio_lab.bots.quick import UNORDERED, quick_rater
from ohio_lab.bots.winning import usual_stake
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.calls import compiled_once
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.compiler.memory import record_maker, record_reader
from ohio_lab.compiler.vectors import LANES
from ohio_lab.games.peskac.bots import minuses_inputs, quick_inputs, sevens_inputs
from ohio_lab.games.peskac.bots.standings import Situation, prospects_of
from ohio_lab.games.peskac.rules.dtypes import TABLE
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, QUEENS
from ohio_lab.games.peskac.rules.view import PeskacView

SHAPES = {
    "minuses": network_shape(minuses_inputs.SIZES, 32, 64, 64, 32, LANES),
    "sevens": network_shape(sevens_inputs.SIZES, 32, 64, 64, 32, LANES),
    "quick_minuses": quick_inputs.MINUSES_SHAPE,
    "quick_sevens": quick_inputs.SEVENS_SHAPE,
}
SETTINGS = settings_dtype(SHAPES)
settings_at = record_reader(SETTINGS)
_new_table = record_maker(TABLE)

WORTH, MISJUDGED = range(2)  # what `rate` gives: a card's worth, or that as the player misjudges it
CARD_RISK = 1.5  # what one card may throw away, in standard deviations of the deal's score

_rate_minuses = rater(minuses_inputs.INPUTS, log_odds)
_rate_sevens = rater(sevens_inputs.INPUTS, log_odds)
_rate_minuses_quickly = quick_rater(quick_inputs.MINUSES_FIELDS)
_rate_sevens_quickly = quick_rater(quick_inputs.SEVENS_FIELDS)


def _rate_fully(settings: Record, view: PeskacView, cards: int, asked: int, wanted: int) -> Rating:
    errors = errors_of(view, (wanted == MISJUDGED) * settings.card_noise, 0.0)
    networks, prospects = settings.networks, prospects_of(view, settings.goal)
    if view.sevens:
        choice = sevens_inputs.sevens_choice(view, prospects)
        return _rate_sevens(networks.sevens, choice, cards, asked, errors)
    known = minuses_inputs.minuses_choice(view, prospects)
    return _rate_minuses(networks.minuses, known, cards, asked, errors)


_SIGNATURE = (SETTINGS, PeskacView, int, int, int), (int, float, float)
_call_fully = compiled_once(_rate_fully, *_SIGNATURE)


@inline
def rate_fully(settings: Record, view: PeskacView, cards: int, asked: int, wanted: int) -> Rating:
    """As `rate`, without asking a quick network."""
    return _call_fully((settings, view, cards, asked, wanted))


def _rate(settings: Record, view: PeskacView, cards: int, asked: int, wanted: int) -> Rating:
    if settings.has_quick:
        errors = errors_of(view, (wanted == MISJUDGED) * settings.card_noise, 0.0)
        networks, known = settings.networks, Situation(view, prospects_of(view, settings.goal))
        allowed = settings.risk_tolerance * usual_stake(view.table_.match, settings.goal)
        choice = known, cards, asked, errors, CARD_RISK * known.prospects.whole / allowed, UNORDERED
        if view.sevens:
            rating, cards = _rate_sevens_quickly(networks.quick_sevens, *choice)
        else:
            rating, cards = _rate_minuses_quickly(networks.quick_minuses, *choice)
        if cards == 0:
            return rating
    return rate_fully(settings, view, cards, asked, wanted)


_call_rate = compiled_once(_rate, *_SIGNATURE)


@inline
def rate(settings: Record, view: PeskacView, cards: int, asked: int, wanted: int) -> Rating:
    """Return the best of a set of cards, its log-odds, and those of the card `asked` about."""
    return _call_rate((settings, view, cards, asked, wanted))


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
    return rate(settings_at(address), view, options, NO_CARD, MISJUDGED)[0]


@kernel
def casual_move(view: PeskacView, address: int) -> int:
    table = _new_table()  # in Sevens every card that has been played is in sight
    forget_cards(view, 0.0 if view.sevens else settings_at(address).forgetting, table)
    return int(move(PeskacView(view.hand, view.legal, view.given, view.round_, table), address))
