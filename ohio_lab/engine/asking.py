"""Asking a bot for one move, outside the batch loop."""

import numpy as np

from ohio_lab.bots.bot import Bot
from ohio_lab.core.jit import kernel
from ohio_lab.engine.faults import bot_error
from ohio_lab.engine.loop import ask_seat, is_legal
from ohio_lab.engine.seating import seats_for
from ohio_lab.games.ohio.view import view_of


class Asker:
    """A bot, compiled and ready."""

    def __init__(self, bot: Bot) -> None:
        self.bot, self.seats = bot, seats_for([bot])

    def move(self, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool]:
        """Return the legal move for the player to move in `deals[0]`, and whether it is a bid."""
        move, cause = 0, None
        try:
            move, is_bid, was_legal = _ask(self.seats, rounds, deals)
            if was_legal:
                return move, is_bid
        except Exception as error:
            cause = error
        raise bot_error(self.bot, "", rounds[0], deals[0], move, cause)


@kernel
def _ask(seats: np.ndarray, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool, bool]:
    view = view_of(rounds[0], deals[0])
    move = ask_seat(seats[0], view)
    return move, view.bidding, is_legal(view, move)
