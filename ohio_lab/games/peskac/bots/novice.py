"""`novice` at Peskac."""

from ohio_lab.cards.sets import highest, lowest
from ohio_lab.compiler.bits import first_bit
from ohio_lab.compiler.jit import inline, kernel
from ohio_lab.games.peskac.bots.runs import from_seven
from ohio_lab.games.peskac.rules.view import PeskacView


@inline
def _farthest_from_seven(cards: int) -> int:
    chosen = first_bit(cards)
    while cards:
        card = first_bit(cards)
        cards &= cards - 1
        chosen = card if from_seven(card) > from_seven(chosen) else chosen
    return chosen


@kernel
def move(view: PeskacView, settings: int) -> int:
    """Follow low and discard high. In Sevens, lay or give the card farthest from a seven."""
    if view.sevens:
        return _farthest_from_seven(view.legal)
    return highest(view.legal) if view.led and not view.legal & view.led else lowest(view.legal)
