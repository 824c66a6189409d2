"""The rules of a round of Ohio. Simulation, search, training and replay all step these.

Each player gets the same number of cards, and a trump suit is settled. Starting after the dealer,
each bids the exact number of tricks they will take; a hooked dealer may not make the bids add up
to the hand size. Players follow suit if they can. The highest trump takes the trick, or else the
highest card of the suit led, and the winner leads. A table of bid against tricks gives the score.
"""

from ohio_lab.core.bits import count, either, natural
from ohio_lab.core.cards import DECK_SIZE, NO_CARD, suit_cards, suit_of
from ohio_lab.core.dealing import deal_hands, next_card
from ohio_lab.core.jit import Record, inline, jit
from ohio_lab.core.streams import draw, scale_below
from ohio_lab.core.tricks import following, gather_trick, join_trick
from ohio_lab.games.ohio.state import MAX_PLAYERS, NO_BID, NO_TRUMP, RANDOM_TRUMP, TURNED_TRUMP


@inline
def clear_table(round: Record, table: Record, trumps: int, turned: int, bots_stream: int) -> None:
    """Set the table for the first bid."""
    table.trumps, table.turned, table.bots_stream = trumps, turned, bots_stream
    table.turn = table.bids_made = table.total_bid = table.cards_played = table.draws = 0
    table.played = table.trick = table.led = 0
    table.winning = table.winner = NO_CARD
    table.tricks_left = round.cards
    for position in range(MAX_PLAYERS):
        table.bids[position] = NO_BID
        table.tricks[position] = table.voids[position] = 0


@jit
def deal_cards(round: Record, deal: Record, cards_stream: int, bots_stream: int) -> None:
    """Shuffle, deal and settle the trump."""
    deal_hands(deal, round.players, round.cards, cards_stream)
    trumps, turned = 0, NO_CARD
    if round.trump_rule == TURNED_TRUMP:
        turned = next_card(deal, round.players * round.cards)
        trumps = suit_of(turned)
    elif round.trump_rule == RANDOM_TRUMP:
        trumps = suit_cards(scale_below(draw(cards_stream, DECK_SIZE), 4))
    elif round.trump_rule != NO_TRUMP:
        trumps = suit_cards(round.trump_rule)
    clear_table(round, deal.table, trumps, turned, bots_stream)


@inline
def is_bidding(round: Record, table: Record) -> bool:
    return table.bids_made < round.players


@inline
def is_over(table: Record) -> bool:
    return table.tricks_left == 0


@inline
def next_position(round: Record, position: int) -> int:
    return either(position + 1 < round.players, position + 1, 0)


@inline
def bids_open(round: Record, position: int, total_bid: int) -> int:
    """Return the bids open to a player after bids that add up to `total_bid`, as a bit set."""
    bids = (2 << round.cards) - 1
    if round.hook and position == round.players - 1 and total_bid <= round.cards:
        bids &= ~(1 << (round.cards - total_bid))
    return bids


@inline
def _owed_when_void(round: Record, table: Record) -> int:
    """Return the cards that a player who cannot follow must play if able."""
    return table.trumps if (round.must_trump != 0) & (table.led != 0) else 0


@inline
def legal_cards(round: Record, table: Record, hand: int) -> int:
    return following(hand, table.led, _owed_when_void(round, table))


@inline
def legal_moves(round: Record, table: Record, hand: int) -> int:
    if is_bidding(round, table):
        return bids_open(round, table.turn, table.total_bid)
    return legal_cards(round, table, hand)


@inline
def place_bid(round: Record, deal: Record, bid: int) -> None:
    """Take a bid. Simultaneous bids reach the table only when all are in."""
    table = deal.table
    deal.sealed_bids[natural(table.turn)] = bid
    table.bids_made += 1
    table.draws = 0
    if not round.simultaneous:
        table.bids[natural(table.turn)] = bid
        table.total_bid += bid
    elif not is_bidding(round, table):
        for position in range(round.players):
            table.bids[position] = deal.sealed_bids[position]
            table.total_bid += deal.sealed_bids[position]
    table.turn = table.bids_made if is_bidding(round, table) else round.first_leader


@inline
def play_card(round: Record, deal: Record, card: int) -> None:
    """Play a card, note what it shows about the hand, and gather the trick if it is full."""
    table = deal.table
    position, bit, suit = table.turn, 1 << card, suit_of(card)
    deal.hands[natural(position)] &= ~bit
    table.moves[natural(table.cards_played)] = card
    table.cards_played += 1
    table.played |= bit
    table.draws = 0

    shown_out = (table.led | _owed_when_void(round, table)) & ~suit
    table.voids[natural(position)] |= either(suit == table.led, 0, shown_out)
    join_trick(table, card, table.trumps)
    if count(table.trick) < round.players:
        table.turn = next_position(round, position)
    else:
        gather_trick(table)


@inline
def apply_move(round: Record, deal: Record, move: int) -> None:
    """Make a legal move: a bid while the bidding lasts, then a card."""
    if is_bidding(round, deal.table):
        place_bid(round, deal, move)
    else:
        play_card(round, deal, move)


@inline
def score(round: Record, table: Record, position: int) -> int:
    """Return a player's score, in hundredths of a point."""
    return round.points[natural(table.bids[position]), natural(table.tricks[position])]
