"""Cards that `expert`'s networks are not offered: those that are sure to be wrong, or unusual."""

from ohio_lab.bots.winning import WIN
from ohio_lab.cards.sets import DECK, TWOS, masters
from ohio_lab.compiler.bits import select, unsigned
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.core.match import has_standings
from ohio_lab.games.ohio.bots.bid_importance import need_of, points_off_by
from ohio_lab.games.ohio.bots.card_inputs import Targets
from ohio_lab.games.ohio.rules.view import View

ENDLESS = 2**62
OWN_BID_FIRST = 0.15  # the share of all that is at stake


@jit
def _settled_result(view: View, taker: int) -> int:
    """Return 1 if the game is won for certain once `taker` has this trick, -1 if lost, else 0."""
    table = view.table_
    own_least = own_most = rivals_least = rivals_most = -ENDLESS
    for position in range(view.players):
        taken, least, most = table.tricks[position] + (position == taker), ENDLESS, -ENDLESS
        for tricks in range(taken, taken + view.tricks_left):
            total = table.match.totals[position]
            total += view.round_.points[unsigned(table.bids[position]), unsigned(tricks)]
            least, most = min(least, total), max(most, total)
        if position == view.position:
            own_least, own_most = least, most
        else:
            rivals_least, rivals_most = max(rivals_least, least), max(rivals_most, most)
    return int(own_least > rivals_most) - int(own_most < rivals_least)


@inline
def without_blunders(view: View, goal: int, targets: Targets, cards: int) -> int:
    """Leave out any card that loses the player's bid at once, and cannot cost a rival theirs.

    In the last round, the last card of a trick may also settle who wins, and that comes first.
    """
    if (
        view.rounds_left == view.players_after == 0
        and goal == WIN
        and has_standings(view.table_.match)
    ):
        gain = _settled_result(view, view.position) - _settled_result(view, view.winner)
        if gain:
            return cards & (view.winners if gain > 0 else ~view.winners) or cards
    bid, need, winner_need = view.bid, view.tricks_needed, need_of(view, max(view.winner, 0))
    safe, made = cards, points_off_by(view, bid, 0)
    if need == view.tricks_left and made > points_off_by(view, bid, -1):
        may_set_rival = targets.later_content + targets.winner * (winner_need == 0) > 0
        safe = cards if may_set_rival else cards & view.winners
    elif need == 0 and view.players_after == 0 and made > points_off_by(view, bid, 1):
        safe = cards if targets.winner * winner_need > 0 else cards & ~view.winners
    return safe or cards


@inline
def _tops(cards: int) -> int:
    return masters(cards, cards >> 1 & DECK)


@inline
def _bottoms(cards: int) -> int:
    return cards & ~((cards | TWOS << 14) - TWOS)


@inline
def usual_cards(view: View, targets: Targets, cards: int) -> int:
    """Keep the cards that a good player chooses among, nine times in ten and at little cost else.

    They lead from either end of a suit. With enough tricks, they lose with a suit's top loser.
    """
    losers = cards & ~view.winners
    ducks = (view.tricks_needed == 0) & (losers != 0) & (targets.own > OWN_BID_FIRST)
    return select(
        view.led == 0, _tops(cards) | _bottoms(cards), select(ducks, _tops(losers), cards)
    )
