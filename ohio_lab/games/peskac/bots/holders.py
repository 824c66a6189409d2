"""Who is likely to hold each hidden card in Sevens, and so who is likely to be stuck.

A hidden gift can move any card, so little is certain. Each card is taken to lie by odds of its own.
"""

from ohio_lab.cards.sets import suit_of
from ohio_lab.compiler.bits import first_bit
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.games.peskac.bots.runs import place_in_run
from ohio_lab.games.peskac.rules.dtypes import PLAYERS
from ohio_lab.games.peskac.rules.sevens import SEVENS, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView

LACKED_ODDS, GIVEN_ODDS, LAST_RESORT = 0.02, 8.0, 1e-12
FAR_GIFT, MOST_GIFTS = (
    0.08,
    3,
)  # the odds for each step from the layout, and each gift up to so many


@jit
def odds_of_holding(view: PeskacView, position: int, card: int) -> float:
    """Return the odds against chance that any one of a player's cards is this unseen one."""
    table = view.table_
    if position == view.position:
        return 0.0
    if position == table.stuck and view.fitting >> card & 1:
        return LAST_RESORT
    odds = LACKED_ODDS if view.lacked_by(position) >> card & 1 else 1.0
    if view.given >> card & 1:
        receiver = neighbour(table, view.position, 1)
        has_kept_all = table.gifts_given[receiver] == 0 and table.finished == 0
        return odds * (GIVEN_ODDS if position == receiver else LAST_RESORT if has_kept_all else 1.0)
    return odds


@inline
def odds_by_gifts(view: PeskacView, position: int, card: int) -> float:
    """Return further odds, since players give away the cards that are farthest from being laid."""
    table, place = view.table_, place_in_run(view, card)
    steps = place.theirs_before + place.own_before + (view.played & SEVENS & suit_of(card) == 0)
    gifts = min(table.gifts_received[position], MOST_GIFTS)
    return (1 + FAR_GIFT * steps) ** (gifts - min(table.gifts_given[position], MOST_GIFTS))


@inline
def _weight(view: PeskacView, position: int, card: int) -> float:
    return view.cards_of(position) * odds_of_holding(view, position, card)


@jit
def chance_of_none(view: PeskacView, position: int, cards: int) -> float:
    """Return about the chance that a rival holds none of a set of unseen cards."""
    chance = 1.0
    while cards:
        card, total = first_bit(cards), 0.0
        cards &= cards - 1
        for other in range(PLAYERS):
            total += _weight(view, other, card)
        chance *= 1 - _weight(view, position, card) / total
    return chance
