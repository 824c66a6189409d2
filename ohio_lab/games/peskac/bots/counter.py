"""`counter` at Peskac: it weighs each legal card by rules of thumb, from the cards still out."""

import math

from ohio_lab.cards.sets import above, below, suit_of
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.jit import inline, jit, kernel
from ohio_lab.games.peskac.bots.runs import from_seven, place_in_run
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, QUEENS, penalty
from ohio_lab.games.peskac.rules.view import PeskacView


@inline
def _power(base: float, exponent: int) -> float:
    """Multiply out, since maths libraries round a power differently and could tip a choice."""
    product = 1.0
    for _ in range(exponent):
        product *= base
    return product


@inline
def _discards_to_come(view: PeskacView, suit: int) -> float:
    """Estimate how many of those yet to play cannot follow."""
    chance, discards = _power(0.67, count(view.unseen & suit)), 0.0
    for offset in range(1, view.players_after + 1):
        discards += 1.0 if view.voids_of(view.position + offset) & suit else chance
    return discards


@inline
def _danger(view: PeskacView, card: int) -> float:
    """Estimate the points that keeping a card will lose."""
    suit = suit_of(card)
    under, over = view.unseen & below(card), count(view.unseen & above(card))
    wins = (count(under) / (count(under) + over + 0.5)) ** 2
    guards = count(view.hand & below(card))
    caught = penalty(under & (QUEENS | KING_OF_SPADES)) + penalty(1 << card)
    litter = 0.08 * penalty(view.unseen) + 3 * (penalty(under & suit & ~QUEENS) > 0)
    return wins * (caught + litter) / (1 + 0.25 * guards) + 0.15 * penalty(1 << card)


@inline
def _minuses_worth(view: PeskacView, card: int) -> float:
    """Duck penalties, take clean tricks, and meanwhile shed the most dangerous card."""
    shed = _danger(view, card) + 0.4 / count(view.hand & suit_of(card))
    if not view.winners >> card & 1:
        return shed
    suit, after = suit_of(card), view.players_after
    under, outstanding = view.unseen & below(card), count(view.unseen & suit)
    wins = _power(math.sqrt(math.sqrt((count(under) + 0.01) / (outstanding + 0.01))), after)
    dropped = after / 3 * penalty(under & (QUEENS | KING_OF_SPADES))
    dropped += after * penalty(under & ~(QUEENS | KING_OF_SPADES)) / (count(under) + 0.5)
    dropped += _discards_to_come(view, suit) * (2 + 8 * (view.unseen & KING_OF_SPADES != 0))
    return 0.7 * shed + wins * (view.trick_points - penalty(1 << card) - dropped)


@inline
def _sevens_worth(view: PeskacView, card: int) -> float:
    """Open the way for cards that wait, hold back those that block, and give the slowest."""
    place = place_in_run(view, card)
    if view.giving:
        slowness = place.theirs_before + 0.5 * place.waits_saved + 0.1 * from_seven(card)
        fits = view.fitting >> card & 1
        return slowness - 0.8 * place.own_beyond - 0.3 * place.theirs_beyond - 2 * fits
    return place.waits_beyond + 0.3 * place.own_beyond - 0.6 * place.freed


@jit
def choose_card(view: PeskacView) -> int:
    best, best_worth, cards = first_bit(view.legal), -1e9, view.legal
    while cards and count(view.legal) > 1:
        card = first_bit(cards)
        cards &= cards - 1
        worth = _sevens_worth(view, card) if view.sevens else _minuses_worth(view, card)
        best, best_worth = (card, worth) if worth > best_worth else (best, best_worth)
    return best


@kernel
def move(view: PeskacView, settings: int) -> int:
    return choose_card(view)
