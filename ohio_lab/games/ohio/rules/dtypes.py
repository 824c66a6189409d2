"""The records that hold a round of Ohio.

Players are numbered by position: 0 bids first, and the rest follow clockwise.
"""

from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import CARD_SLOTS, deal_dtype, round_dtype, table_dtype, whole_numbers

MIN_PLAYERS = 2
MAX_CARDS = 17
NO_BID = -1

# A trump rule is a suit's number or one of these.
NO_TRUMP, TURNED_TRUMP, RANDOM_TRUMP = 4, 5, 6

# What a bidder sees in a one-card round: their own card, all but their own, or none.
ONE_CARD_RULES = ("open", "forehead", "blind")
OPEN, FOREHEAD, BLIND = range(3)

ROUND = round_dtype(
    *whole_numbers("trump_rule", "hook", "simultaneous", "first_leader", "must_trump", "one_card"),
    ("is_familiar", "i8"),  # whether the quick networks have learned this scoring
    ("points", "i8", (MAX_CARDS + 1, MAX_CARDS + 1)),  # by bid, then tricks
    ("whole_points", "f8", (MAX_CARDS + 1, MAX_CARDS + 1)),  # over `POINT`, to spare the division
)
TABLE = table_dtype(
    MAX_PLAYERS,
    CARD_SLOTS,
    ("trumps", "i8"),  # the set of the trump suit; empty at no trump
    *whole_numbers("turned", "bids_made", "total_bid", "cards_played"),
    *whole_numbers("bids", "played_by", each=MAX_PLAYERS),
)
DEAL = deal_dtype(
    TABLE,
    ("faces", "i8"),  # the cards on foreheads: six bits a position, holding the card plus one
    *whole_numbers("sealed_bids", each=MAX_PLAYERS),
)
