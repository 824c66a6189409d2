"""Who is likely to hold each hidden card in Sevens, and so who is likely to be stuck.

A hidden gift can move any card, so little is certain. Each card is taken to lie by odds of its own.
"""

from ohio_lab.cards.sets import NO_CARD, suit_of
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.games.peskac.bots.runs import DOWN, UP, along, place_in_run
from ohio_lab.games.peskac.rules.dtypes import PLAYERS
from ohio_lab.games.peskac.rules.sevens import SEVENS, fitting, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView

LACKED_ODDS, GIVEN_ODDS, LAST_RESORT = 0.02, 8.0, 1e-12
# Odds: for each gift, and each step that a card is from being laid; for each card that a player has
# laid in its run; and for a card behind one that the player is holding back.
SLOW_GIFT, BUILT_RUN, OWN_BLOCK = 0.14, 1.25, 0.3
MOST_GIFTS = 3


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
def held_back(view: PeskacView) -> int:
    """Return the unseen cards that have fitted for a whole turn of the table."""
    laid = view.played
    for number in range(view.moves_made - PLAYERS + 1, view.moves_made):
        laid &= ~(1 << view.move(number)) if view.move(number) != NO_CARD else -1
    return fitting(view.round_, laid) & view.unseen


@jit
def odds_by_play(view: PeskacView, position: int, card: int, blocks: int) -> float:
    """Return further odds from how a player has played, if `blocks` are the cards they hold back.

    Players give away their slowest cards, build the runs in which they hold more, and block those
    in which they hold no more.
    """
    table, place, suit = view.table_, place_in_run(view, card), card >> 4
    seven, way = SEVENS & suit_of(card), DOWN if along(view, 1 << card, suit, DOWN) else UP
    steps = place.theirs_before + place.own_before + (view.played & seven == 0)
    gifts = min(table.gifts_received[position], MOST_GIFTS)
    gifts -= min(table.gifts_given[position], MOST_GIFTS)
    is_blocked = blocks & seven != 0 or along(view, blocks, suit, way) != 0
    built = count(along(view, table.laid[position], suit, way))
    return (1 + SLOW_GIFT * steps) ** gifts * BUILT_RUN**built * (OWN_BLOCK if is_blocked else 1.0)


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
