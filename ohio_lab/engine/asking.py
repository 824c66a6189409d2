"""Asking a bot for one move, outside the batch loop."""

from typing import Any, NamedTuple

import numpy as np

from ohio_lab.bots.bot import Bot
from ohio_lab.bots.strategy import call_strategy
from ohio_lab.core.jit import kernel
from ohio_lab.engine.faults import bot_error
from ohio_lab.engine.loop import code_for, is_legal
from ohio_lab.engine.seating import seats_for
from ohio_lab.games.family import Family, family_at, view_of


class Position(NamedTuple):
    """One `ROUND`, and one `DEAL` in which only the hand of the player to move need be known."""

    rounds: np.ndarray
    deals: np.ndarray

    @property
    def view(self) -> Any:
        return view_of(self.rounds.view(np.recarray)[0], self.deals.view(np.recarray)[0])


class Asker:
    """A bot, compiled for each game when it is first asked."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._seats: dict[Family, np.ndarray] = {}

    def move(self, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool]:
        """Return the legal move for the player to move in `deals[0]`, and whether it is a bid."""
        move, cause, family = 0, None, family_at(rounds)
        if family not in self._seats:
            self._seats[family] = seats_for([self.bot], family)
        try:
            move, is_bid, was_legal = _ask(self._seats[family], rounds, deals)
            if was_legal:
                return move, is_bid
        except Exception as error:
            cause = error
        raise bot_error(self.bot, "", rounds[0], deals[0], move, cause)


@kernel
def _ask(seats: np.ndarray, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool, bool]:
    view = view_of(rounds[0], deals[0])
    move = call_strategy(view, code_for(seats[0], view))
    return move, view.bidding, is_legal(view, move)
