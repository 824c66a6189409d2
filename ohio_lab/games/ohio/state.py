"""The records that hold a round of Ohio.

Players are numbered by position: 0 bids first and the last is the dealer.
"""

import numpy as np

from ohio_lab.core.cards import DECK_SIZE

MIN_PLAYERS, MAX_PLAYERS = 3, 7
MAX_CARDS = DECK_SIZE // MIN_PLAYERS
NO_BID = -1

# A trump rule is a suit's number or one of these.
NO_TRUMP, TURNED_TRUMP, RANDOM_TRUMP = 4, 5, 6

# The house rules as they stand in one round.
ROUND = np.dtype(
    [
        ("players", "i8"),
        ("cards", "i8"),
        ("trump_rule", "i8"),
        ("hook", "i8"),
        ("simultaneous", "i8"),
        ("first_leader", "i8"),
        ("must_trump", "i8"),
        ("points", "i8", (MAX_CARDS + 1, MAX_CARDS + 1)),  # by bid, then tricks
    ],
    align=True,
)

# What every player knows. No hidden card is ever in it.
TABLE = np.dtype(
    [
        ("trumps", "i8"),  # the set of the trump suit; empty at no trump
        ("turned", "i8"),
        ("turn", "i8"),
        ("bids_made", "i8"),
        ("total_bid", "i8"),
        ("cards_played", "i8"),
        ("played", "i8"),
        ("tricks_left", "i8"),
        ("trick", "i8"),
        ("led", "i8"),  # the set of the suit led; empty before the lead
        ("winning", "i8"),
        ("winner", "i8"),
        ("bots_stream", "i8"),
        ("draws", "i8"),
        ("bids", "i8", (MAX_PLAYERS,)),
        ("tricks", "i8", (MAX_PLAYERS,)),
        ("voids", "i8", (MAX_PLAYERS,)),  # the suits that each has shown out of
        ("moves", "i1", (DECK_SIZE + 4,)),
    ],
    align=True,
)

# The whole truth.
DEAL = np.dtype(
    [
        ("table", TABLE),
        ("hands", "i8", (MAX_PLAYERS,)),
        ("sealed_bids", "i8", (MAX_PLAYERS,)),
        ("deck", "i1", (DECK_SIZE + 4,)),
        ("swaps", "u1", (DECK_SIZE + 4,)),
    ],
    align=True,
)
