"""The inputs of Peskac's two quick networks: coarse features, crossed in fields for `rows_of`.

Their order and levels are part of the weights format.
"""

from ohio_lab.bots.quick import Fields, Level, level, quick_shape, suit_ends
from ohio_lab.cards.sets import ONE_SUIT, suit_cards, suit_of
from ohio_lab.compiler.bits import count, select
from ohio_lab.compiler.jit import inline
from ohio_lab.games.peskac.bots.minuses_inputs import later_voids
from ohio_lab.games.peskac.bots.runs import DOWN, UP, place_in_run, run_of
from ohio_lab.games.peskac.bots.standings import Situation, threat_of
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, QUEENS, penalty
from ohio_lab.games.peskac.rules.sevens import SEVENS, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView


@inline
def _holder(view: PeskacView, card: int) -> Level:
    """Say whether the set of one card has gone, is the player's, or is still out."""
    return (view.hand & card != 0) + 2 * (view.unseen & card != 0), 3


@inline
def _place(view: PeskacView) -> Level:
    return count(view.trick), 4


@inline
def minuses_suit(known: Situation, suit: int) -> Fields:
    view, kind = known.seen, (max(suit - 1, 0), 3)
    mine, unseen = view.hand >> 16 * suit & ONE_SUIT, view.unseen >> 16 * suit & ONE_SUIT
    top, _, bottom, second_bottom = suit_ends(mine, unseen)
    return (
        (kind, (count(mine), 6), (bottom, 6), (second_bottom, 7)),
        (kind, (count(mine), 5), (count(unseen), 10), _holder(view, QUEENS & suit_cards(suit))),
        (kind, (count(mine), 6), (top, 5), _holder(view, KING_OF_SPADES)),
    )


@inline
def minuses_state(known: Situation) -> Fields:
    view, place = known.seen, _place(known.seen)
    threat = (view.led != 0) * threat_of(view, known.prospects, view.winner)
    can_follow = view.hand & view.led != 0
    return (
        (place, (1 - view.trick_points // 2, 9), can_follow, view.winners == view.legal),
        ((view.tricks_left - 2, 12), _holder(view, KING_OF_SPADES), place),
        ((penalty(view.unseen) >> 2, 14), (later_voids(view, view.led), 3)),
        (place, level(2.5 + 2 * threat, 7), level(3.5 + 4 * known.prospects.appetite, 7)),
    )  # fmt: skip


@inline
def minuses_option(known: Situation, card: int) -> Fields:
    view, start, rank, suit = known.seen, card & 48, card & 15, suit_of(card)
    mine, unseen = view.hand >> start & ONE_SUIT, view.unseen >> start & ONE_SUIT
    kind, wins, place = (max((card >> 4) - 1, 0), 3), view.winners >> card & 1 != 0, _place(view)
    higher, own_higher = count(unseen >> rank), count(mine >> rank) - 1
    lower, own_lower = count(unseen) - higher, count(mine) - own_higher - 1
    _, _, bottom, second_bottom = suit_ends(mine ^ 1 << rank, unseen)
    honour, cost = (max(rank - 9, 0), 4), (1 - view.trick_points // 2, 4)
    return (
        (kind, honour, wins, place, cost),
        (wins, (higher, 8), (lower, 8), view.led == 0),
        (kind, (own_higher, 4), (own_lower, 4), (count(unseen), 10)),
        (kind, honour, wins, _holder(view, QUEENS & suit), _holder(view, KING_OF_SPADES)),
        (kind, (count(mine) - 1, 4), (bottom, 5), (second_bottom, 6)),
        (wins, place, (later_voids(view, suit), 3), (lower, 6), suit == view.led),
    )


@inline
def _pattern(view: PeskacView, suit: int, way: int) -> Level:
    """Number a run by which of its cards still to be laid are the player's."""
    run = run_of(view, suit, way)
    left = run.mine | run.theirs
    return (run.mine + left + (left & -left)) // max(left & -left, 1), 192


@inline
def sevens_suit(known: Situation, suit: int) -> Fields:
    view = known.seen
    seven = _holder(view, SEVENS & suit_cards(suit))
    return (seven, _pattern(view, suit, DOWN)), (seven, _pattern(view, suit, UP))


@inline
def sevens_state(known: Situation) -> Fields:
    view, table, gives = known.seen, known.seen.table_, known.seen.giving
    following, earlier = neighbour(table, view.position, 1), neighbour(table, view.position, -1)
    threat, open_to_others = threat_of(view, known.prospects, following), view.fitting & view.unseen
    return (
        (gives, (count(view.hand) - 2, 14), (table.finished, 3)),
        (gives, (count(view.hand & view.fitting), 7), (count(open_to_others), 8)),
        ((view.cards_of(following) - 1, 12), (view.cards_of(earlier) - 1, 12)),
        (gives, (count(open_to_others & ~view.lacked_by(following)), 6), (table.dry_turns, 5)),
        (gives, level(2.5 + 2 * threat, 7), level(3.5 + 4 * known.prospects.appetite, 7)),
        (gives, (view.round_.ace - 1, 3), view.round_.play_gift != 0),
    )


@inline
def sevens_option(known: Situation, card: int) -> Fields:
    view, place, suit = known.seen, place_in_run(known.seen, card), suit_of(card)
    gives, is_seven = view.giving, SEVENS >> card & 1 != 0
    is_closed, fits = view.unseen & suit & SEVENS != 0, view.fitting >> card & 1 != 0
    waits = select(gives, place.waits_saved, place.waits_beyond)
    return (
        (gives, (place.own_beyond, 5), (place.theirs_beyond, 8), (place.freed, 6)),
        (gives, (place.theirs_before, 6), (place.own_before, 4), is_closed, fits),
        (gives, is_seven, place.is_followed, (waits, 8), (place.own_beyond, 4)),
        (gives, (count(view.hand & suit) - 1, 6), (count(view.unseen & suit), 10)),
    )


MINUSES_FIELDS = minuses_suit, minuses_state, minuses_option
SEVENS_FIELDS = sevens_suit, sevens_state, sevens_option
MINUSES_SHAPE = quick_shape(rows=(1476, 526, 1984), fields=(3, 4, 6))
SEVENS_SHAPE = quick_shape(rows=(1152, 510, 1048), fields=(2, 6, 4))
