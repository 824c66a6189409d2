"""The records that hold a deal of Minuses or Sevens. Positions run clockwise from 0."""

from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.core.steps import deal_dtype, round_dtype, table_dtype, whole_numbers

PLAYERS, CARDS = 4, 13
MINUSES, SEVENS = 0, 1
KINDS = ("minuses", "sevens")
ACE_LOW, ACE_HIGH = 1, 2
NOBODY = -1

# The stall rule lets at most eight gifts pass between two cards laid.
MAX_MOVES = 9 * DECK_SIZE + 4
GIFT = 64  # added to a card that was given
HIDDEN_GIFT = -1  # among a table's moves, a gift whose card is not public

ROUND = round_dtype(*whole_numbers("kind", "ace", "play_gift"))
TABLE = table_dtype(
    PLAYERS,
    MAX_MOVES,
    *whole_numbers("opener", "moves_made", "is_over", "king_taker"),
    *whole_numbers("held", "points", each=PLAYERS),
    # The rest are for Sevens. While someone is stuck, the turn is their giver's.
    ("fitting", "i8"),  # the cards that could be laid
    ("stuck", "i8"),  # who is waiting for a gift
    ("dry_turns", "i8"),  # since a card was laid
    ("finished", "i8"),
    ("places", "i8", (PLAYERS,)),  # from 1; 0 while still playing
    ("lacked", "i8", (PLAYERS,)),  # the cards that fitted whenever each was stuck
    ("laid", "i8", (PLAYERS,)),  # the cards that each has put on the layout
    *whole_numbers("gifts_given", "gifts_received", each=PLAYERS),
)
DEAL = deal_dtype(
    TABLE,
    ("given", "i8", (PLAYERS,)),  # the cards that each has given away
    ("cards", "i1", (MAX_MOVES,)),  # the card of each move, plus `GIFT` if it was given
)
