"""What every trick game shares: following suit, and which card beats which."""

from ohio_lab.core.cards import above
from ohio_lab.core.jit import inline


@inline
def following(hand: int, led: int, fallback: int) -> int:
    """Return the cards of the suit led, or else those of `fallback`, or else the whole hand."""
    in_suit, second_choice = hand & led, hand & fallback
    otherwise = second_choice if second_choice else hand
    return in_suit if in_suit else otherwise


@inline
def beating(card: int, trumps: int) -> int:
    """Return the set of cards that would take a trick from `card`."""
    return above(card) | (0 if trumps >> card & 1 else trumps)
