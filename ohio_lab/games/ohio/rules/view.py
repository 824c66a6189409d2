"""What the player to move can see."""

import math
from dataclasses import dataclass

from ohio_lab.cards.sets import NO_CARD
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, unsigned
from ohio_lab.compiler.jit import Record
from ohio_lab.compiler.structs import compile_struct
from ohio_lab.core import steps
from ohio_lab.core.view import CardSet, OneCard, SeatView
from ohio_lab.games.ohio.rules.dtypes import OPEN, ROUND, TABLE
from ohio_lab.games.ohio.rules.play import is_bidding, legal_moves


@dataclass(frozen=True)
class View(SeatView):
    """All that a bot is given in Ohio. It reads the same in compiled code and in plain Python.

    `hand` is the set of cards held, and `legal` the set of cards, or of bids, open to the player.
    Positions count from 0, the first bidder, and wrap round the table. The fields that end in an
    underscore are internal. In a forehead or blind round, `hand` is empty until all have bid.
    """

    hand: CardSet
    legal: CardSet
    faces_: int
    round_: Record
    table_: Record

    @property
    def bidding(self) -> bool:
        """Whether a bid is wanted, and not a card."""
        return is_bidding(self.round_, self.table_)

    @property
    def decisions_made(self) -> int:
        """How many bids and cards there have been."""
        return self.table_.bids_made + self.table_.cards_played

    @property
    def cards(self) -> int:
        """How many cards each player was dealt."""
        return self.round_.cards

    @property
    def first_leader(self) -> int:
        """The position that leads to the first trick."""
        return self.round_.first_leader

    @property
    def must_trump(self) -> bool:
        """Whether a player who cannot follow must trump if able."""
        return self.round_.must_trump != 0

    @property
    def trumps(self) -> CardSet:
        """The set of all cards in the trump suit; empty at no trump."""
        return self.table_.trumps

    @property
    def turned(self) -> OneCard:
        """The card turned up for trump, or -1."""
        return self.table_.turned

    @property
    def unseen(self) -> CardSet:
        """The set of cards that are in other hands or were not dealt."""
        turned = 0 if self.table_.turned == NO_CARD else 1 << self.table_.turned
        return self.round_.deck & ~(self.hand | self.table_.played | turned | self.seen)

    @property
    def deck(self) -> CardSet:
        """The set of all cards in use."""
        return self.round_.deck

    @property
    def seen(self) -> CardSet:
        """The set of cards on the others' foreheads."""
        cards, faces = 0, self.faces_
        while faces:
            cards |= 1 << (faces & 63) >> 1
            faces >>= 6
        return cards

    def card_of(self, position: int) -> OneCard:
        """Return the card on another player's forehead, or -1."""
        return (self.faces_ >> 6 * (position % self.round_.players) & 63) - 1

    @property
    def winners(self) -> CardSet:
        """The set of legal cards that would be winning the trick once played."""
        if self.table_.led == 0:
            return self.legal
        return self.legal & beating(self.table_.winning, self.table_.trumps)

    @property
    def players_after(self) -> int:
        """How many players have yet to bid, or to play to this trick, after this one."""
        if is_bidding(self.round_, self.table_):
            return self.round_.players - 1 - self.table_.turn
        return self.round_.players - 1 - count(self.table_.trick)

    @property
    def total_bid(self) -> int:
        """The sum of the bids that have been heard."""
        return self.table_.total_bid

    @property
    def bid(self) -> int:
        """The player's own bid, or -1 before it is made."""
        return self.table_.bids[unsigned(self.table_.turn)]

    @property
    def tricks(self) -> int:
        """How many tricks the player has taken."""
        return self.table_.tricks[unsigned(self.table_.turn)]

    @property
    def tricks_needed(self) -> int:
        """The bid less the tricks taken; below zero once the player has too many."""
        return (
            self.table_.bids[unsigned(self.table_.turn)]
            - self.table_.tricks[unsigned(self.table_.turn)]
        )

    def bid_of(self, position: int) -> int:
        """Return a player's bid, or -1 if it has not been heard."""
        return self.table_.bids[position % self.round_.players]

    def move(self, number: int) -> OneCard:
        """Return the card played as move `number`, counting from 0, or -1 if there is none."""
        return int(self.table_.moves[number]) if 0 <= number < self.table_.cards_played else NO_CARD

    def points(self, bid: int, tricks: int) -> float:
        """Return what a bid and a number of tricks score this round; NaN if out of range."""
        if 0 <= bid <= self.round_.cards and 0 <= tricks <= self.round_.cards:
            return self.round_.whole_points[unsigned(bid)][unsigned(tricks)]
        return math.nan

    def nearest_bid(self, tricks: float) -> int:
        """Return the legal bid nearest to `tricks`; the lower of two that are as near."""
        nearest, distance = -1, math.inf
        for bid in range(self.round_.cards + 1):
            if self.legal >> bid & 1 and abs(bid - tricks) < distance:
                nearest, distance = bid, abs(bid - tricks)
        return nearest


compile_struct(View, round_=ROUND, table_=TABLE)


@steps.view_of.register(ROUND)
def view_of(round: Record, deal: Record) -> View:
    """Return what the player to move sees."""
    hand = deal.hands[unsigned(deal.table.turn)]
    legal, faces = legal_moves(round, deal.table, hand), 0
    if round.one_card != OPEN:
        hand = 0 if is_bidding(round, deal.table) else hand
        faces = deal.faces & ~(63 << 6 * deal.table.turn)
    return View(hand, legal, faces, round, deal.table)
