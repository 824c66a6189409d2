"""The records that hold a deal of Minuses or Sevens. Positions run clockwise from 0."""

import numpy as np

from ohio_lab.core.cards import DECK_SIZE

PLAYERS, CARDS = 4, 13
MINUSES, SEVENS = 0, 1
KINDS = ("minuses", "sevens")
ACE_LOW, ACE_HIGH = 1, 2
NOBODY = -1

# The stall rule lets at most eight gifts pass between two cards laid.
MAX_MOVES = 9 * DECK_SIZE + 4
GIFT = 64  # among a table's moves, a gift: its card is not public

ROUND = np.dtype(
    [(name, "i8") for name in ("players", "cards", "kind", "ace", "play_gift")], align=True
)

# What every player knows. No hidden card is ever in it.
TABLE = np.dtype(
    [
        ("turn", "i8"),  # who chooses next: a giver, if someone is stuck
        ("opener", "i8"),
        ("moves_made", "i8"),
        ("played", "i8"),
        ("is_over", "i8"),
        ("bots_stream", "i8"),
        ("draws", "i8"),
        ("held", "i8", (PLAYERS,)),
        ("points", "i8", (PLAYERS,)),
        # Minuses
        ("tricks_left", "i8"),
        ("trick", "i8"),
        ("led", "i8"),
        ("winning", "i8"),
        ("winner", "i8"),
        ("king_taker", "i8"),
        ("tricks", "i8", (PLAYERS,)),
        ("voids", "i8", (PLAYERS,)),
        # Sevens
        ("fitting", "i8"),  # the cards that could be laid
        ("stuck", "i8"),  # who is waiting for a gift
        ("dry_turns", "i8"),  # since a card was laid
        ("finished", "i8"),
        ("places", "i8", (PLAYERS,)),  # from 1; 0 while still playing
        ("lacked", "i8", (PLAYERS,)),  # the cards that fitted whenever each was stuck
        ("gifts_given", "i8", (PLAYERS,)),
        ("gifts_received", "i8", (PLAYERS,)),
        ("moves", "i1", (MAX_MOVES,)),
    ],
    align=True,
)

# The whole truth.
DEAL = np.dtype(
    [
        ("table", TABLE),
        ("hands", "i8", (PLAYERS,)),
        ("dealt", "i8", (PLAYERS,)),
        ("given", "i8", (PLAYERS,)),  # the cards that each has given away
        ("cards", "i1", (MAX_MOVES,)),  # the card of each move, plus `GIFT` if it was given
        ("deck", "i1", (DECK_SIZE + 4,)),
        ("swaps", "u1", (DECK_SIZE + 4,)),
    ],
    align=True,
)
