"""Peskac's functions for users' bots."""

from ohio_lab.cards.functions import taking
from ohio_lab.cards.objects import Cards
from ohio_lab.compiler.number_types import number
from ohio_lab.games.peskac.rules import minuses


@taking(Cards)
def penalty(cards: int) -> int:
    """Return the points that a card, or a set of them, costs whoever takes it in Minuses."""
    return minuses.penalty(number(cards))
