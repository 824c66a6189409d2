"""Going over the cards that have been played to tricks, each as its player met it."""

from collections.abc import Callable
from typing import NamedTuple

from ohio_lab.cards.sets import suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, select
from ohio_lab.compiler.jit import Record, inline

TRICK_BITS = 6  # for each player's tricks, which are packed in one number


class PastPlay(NamedTuple):
    """A card that was played, and how things stood just before."""

    position: int
    card: int
    led: int  # the set of the suit led, or 0
    winners: int  # the set of all cards that would have been winning
    played: int
    tricks: int  # that the player had taken
    is_last: bool
    winner: int  # of the trick so far, once it has been led
    winners_tricks: int


@inline
def _tricks_of(tricks: int, position: int) -> int:
    return tricks >> TRICK_BITS * position & (1 << TRICK_BITS) - 1


def play_reviewer(note: Callable[[Record, Record, PastPlay], None]) -> Callable[..., None]:
    """Return a function that calls `note(notes, table, play)` for each card played."""

    @inline
    def review(notes: Record, table: Record, players: int, position: int, trumps: int) -> None:
        led = played = tricks = winner = place = 0
        winners = -1
        for number in range(count(table.played)):
            card, place = int(table.moves[number]) + 0, place + 1  # numba widens only to add
            play = PastPlay(
                position, card, led, winners, played, _tricks_of(tricks, position),
                place == players, winner, _tricks_of(tricks, winner),
            )  # fmt: skip
            note(notes, table, play)
            wins, played = winners >> card & 1 != 0, played | 1 << card
            winners = select(wins, beating(card, trumps), winners)
            winner, led = select(wins, position, winner), select(led != 0, led, suit_of(card))
            position = select(position + 1 < players, position + 1, 0)
            if place == players:
                tricks += 1 << TRICK_BITS * winner
                position, led, winners, place = winner, 0, -1, 0

    return review
