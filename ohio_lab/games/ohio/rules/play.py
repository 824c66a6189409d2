"""The rules of a round of Ohio. Simulation, search, training and replay all step these.

Each player gets the same number of cards, and a trump suit is settled. In turn, each bids the
exact number of tricks they will take; under the hook, the last may not make the bids add up
to the hand size. Players follow suit if they can. The highest trump takes the trick, or else the
highest card of the suit led, and the winner leads. A table of bid against tricks gives the score.
A one-card round may be bid with each card on its holder's forehead, or with all of them face down.
"""

from ohio_lab.cards.sets import DECK_SIZE, NO_CARD, suit_cards, suit_of
from ohio_lab.cards.streams import draw, scale_below
from ohio_lab.cards.tricks import clear_tricks, following, gather_trick, join_trick, open_trick
from ohio_lab.compiler.bits import count, last_bit, select, unsigned
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.core import steps
from ohio_lab.core.deals import next_card
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.games.ohio.rules.dtypes import (
    FOREHEAD,
    NO_BID,
    NO_TRUMP,
    RANDOM_TRUMP,
    ROUND,
    TURNED_TRUMP,
)


@steps.pick_trump.register(ROUND)
def pick_trump(round: Record, deal: Record, stream: int) -> tuple[int, int]:
    if round.trump_rule == TURNED_TRUMP:
        turned = next_card(round, deal, stream, round.players * round.cards)
        return suit_of(turned), turned
    if round.trump_rule == RANDOM_TRUMP:
        return suit_cards(scale_below(draw(stream, DECK_SIZE), 4)), NO_CARD
    return 0 if round.trump_rule == NO_TRUMP else suit_cards(round.trump_rule), NO_CARD


@steps.begin_round.register(ROUND)
def begin_round(round: Record, deal: Record) -> None:
    table = deal.table
    clear_tricks(table, round.cards)
    table.trumps, table.turned = deal.trumps, deal.turned
    table.turn = table.bids_made = table.total_bid = table.cards_played = 0
    for position in range(MAX_PLAYERS):
        table.bids[position], table.played_by[position] = NO_BID, 0
    deal.faces = 0
    for position in range(round.players if round.one_card == FOREHEAD else 0):
        deal.faces |= last_bit(deal.hands[position]) + 1 << 6 * position


@inline
def is_bidding(round: Record, table: Record) -> bool:
    return table.bids_made < round.players


@inline
def next_position(round: Record, position: int) -> int:
    return select(position + 1 < round.players, position + 1, 0)


@inline
def bids_open(round: Record, position: int, total_bid: int) -> int:
    """Return the bids open to a player after bids that add up to `total_bid`, as a bit set."""
    bids = (2 << round.cards) - 1
    if round.hook and position == round.players - 1 and total_bid <= round.cards:
        bids &= ~(1 << (round.cards - total_bid))
    return bids


@inline
def _cards_that_follow(round: Record, table: Record, hand: int) -> int:
    """Return the legal cards once a trick has been led. Any card may be led."""
    cards = following(hand, table.led)
    return following(cards, table.trumps) if round.must_trump else cards


@inline
def legal_moves(round: Record, table: Record, hand: int) -> int:
    if is_bidding(round, table):
        return bids_open(round, table.turn, table.total_bid)
    return _cards_that_follow(round, table, hand) if table.led else hand


@inline
def place_bid(round: Record, deal: Record, bid: int) -> None:
    """Take a bid. Simultaneous bids reach the table only when all are in."""
    table = deal.table
    deal.sealed_bids[unsigned(table.turn)] = bid
    table.bids_made += 1
    table.draws = 0
    if not round.simultaneous:
        table.bids[unsigned(table.turn)] = bid
        table.total_bid += bid
    elif not is_bidding(round, table):
        for position in range(round.players):
            table.bids[position] = deal.sealed_bids[position]
            table.total_bid += deal.sealed_bids[position]
    table.turn = table.bids_made if is_bidding(round, table) else round.first_leader


@inline
def _shown_out(round: Record, table: Record, card: int) -> int:
    """Return the suits that a player lacks, if they answer the lead with `card`."""
    suits = table.led & ~suit_of(card)
    if round.must_trump:
        suits |= select(suits != 0, table.trumps & ~suit_of(card), 0)
    return suits


@inline
def play_card(round: Record, deal: Record, card: int) -> None:
    """Play a card, note what it shows about the hand, and gather the trick if it is full."""
    table = deal.table
    position, bit = table.turn, 1 << card
    deal.hands[unsigned(position)] &= ~bit
    table.moves[unsigned(table.cards_played)] = card
    table.cards_played += 1
    table.played |= bit
    table.played_by[unsigned(position)] |= bit
    table.draws = 0
    table.turn = next_position(round, position)

    if not table.led:
        open_trick(table, position, card)
        return
    table.voids[unsigned(position)] |= _shown_out(round, table, card)
    join_trick(table, position, card, table.trumps)
    if count(table.trick) == round.players:
        gather_trick(table)


@steps.apply_move.register(ROUND)
def apply_move(round: Record, deal: Record, move: int) -> None:
    """Make a legal move: a bid while the bidding lasts, then a card."""
    if is_bidding(round, deal.table):
        place_bid(round, deal, move)
    else:
        play_card(round, deal, move)


@steps.move_at.register(ROUND)
def move_at(round: Record, deal: Record, number: int) -> int:
    if number < round.players:
        return int(deal.sealed_bids[number])
    return int(deal.table.moves[number - round.players])


@steps.score.register(ROUND)
def score(round: Record, table: Record, position: int) -> int:
    """Return a player's score, in hundredths of a point."""
    return round.points[unsigned(table.bids[position]), unsigned(table.tricks[position])]
