"""How high or low a card stands among the unseen cards of its suit."""

from ohio_lab.core.bits import count, last_bit
from ohio_lab.core.jit import inline


@inline
def in_suit(tally: int, start: int) -> int:
    return tally >> start & 15


@inline
def clearance(cards_beyond: int, density: float) -> float:
    """Return 1 for a card with none beyond it, falling as more are likely to be in play."""
    return 1 / (1 + cards_beyond * density)


@inline
def height(mine: int, unseen: int, density: float) -> tuple[float, int]:
    """Rate the top card of `mine`, and return the cards under it."""
    top = last_bit(mine | 1)
    return (mine != 0) * clearance(count(unseen >> top), density), mine & ~(1 << top)


@inline
def depth(mine: int, unseen: int, density: float) -> tuple[float, int]:
    """Rate the bottom card of `mine`, and return the cards over it."""
    rest = mine & (mine - 1)
    return (mine != 0) * clearance(count(unseen & ((mine ^ rest) - 1)), density), rest
