"""The match: which round this is, how many are left, and the standings.

Every game's table holds one, so a bot, a search and a person all read the standings from the same
place. Players are numbered by position, which moves on one seat each round.
"""

from collections.abc import Sequence

import numpy as np

from ohio_lab.compiler.bits import select
from ohio_lab.compiler.jit import Record, inline, records

POINT = 100  # scores are whole hundredths, so that their sums are exact in any order
MAX_PLAYERS = 10
MAX_GAMES = 10**11

MATCH = np.dtype(
    [
        ("index", "i8"),  # of this round, from 0
        ("rounds_left", "i8"),  # after this one
        ("totals", "i8", (MAX_PLAYERS,)),  # by position, before this round
        ("usual_total", "i8"),  # what a player has usually scored by now
        ("variance", "i8"),  # of a player's total over the whole game
        ("variance_left", "i8"),  # of the rounds after this one
        # What `steps.note_habits` has counted of each player's rivals, by position.
        ("habits", "i8", (MAX_PLAYERS, 2)),
        # The addresses of the earlier `ROUND`s and of their `TABLE`s as they ended, or 0.
        ("past_rounds", "i8"),
        ("past_tables", "i8"),
    ],
    align=True,
)


@inline
def first_seat(game: int, round_index: int, players: int) -> int:
    """Return the seat in position 0. It moves on each round, and starts one on each game."""
    return (game + round_index) % players


@inline
def seat_at(first: int, position: int, players: int) -> int:
    """Return the seat in a position, when the seat `first` is in position 0."""
    return first + position - select(first + position >= players, players, 0)


@inline
def begin_match(match: Record, rounds: np.ndarray) -> None:
    """Make `match` the first of `rounds`, with nothing scored."""
    match.index, match.rounds_left = 0, len(rounds) - 1
    for position in range(MAX_PLAYERS):
        match.totals[position] = match.habits[position, 0] = match.habits[position, 1] = 0
    match.usual_total = match.variance_left = 0
    for index in range(1, len(rounds)):
        match.variance_left += rounds[index].spread ** 2
    match.variance = match.variance_left + rounds[0].spread ** 2


@inline
def next_round(match: Record, rounds: np.ndarray) -> None:
    """Go on to the next round, once this one's scores are in the totals."""
    players, first_total = rounds[match.index].players, match.totals[0]
    for position in range(players - 1):
        match.totals[position] = match.totals[position + 1]
    match.totals[players - 1] = first_total
    match.usual_total += rounds[match.index].usual_score
    match.index += 1
    match.variance_left -= rounds[match.index].spread ** 2
    match.rounds_left -= 1


@inline
def has_standings(match: Record) -> bool:
    """Say whether this round is one of several, and not a lone one."""
    return match.index + match.rounds_left > 0


def match_before(rounds: np.recarray, index: int, totals: Sequence[int]) -> Record:
    """Return the match as round `index` of a whole game's `rounds` begins.

    `totals` are by position, in hundredths. A lone round is a game of that one round.
    """
    match = records(MATCH)[0]
    begin_match(match, rounds)
    for _ in range(index):
        next_round(match, rounds)
    match.totals[: len(totals)] = totals
    return match


def remember(match: Record, rounds: np.ndarray, tables: np.ndarray) -> None:
    """Let bots look back on the earlier rounds, for as long as these arrays last."""
    if len(tables):
        match.past_rounds, match.past_tables = rounds.ctypes.data, tables.ctypes.data


def as_points(hundredths: int) -> int | float:
    """Return a score as people write it: a whole number where it is one."""
    return hundredths / POINT if hundredths % POINT else hundredths // POINT
