"""Bots in their seats, ready to play any games of a seed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.bots.bot import Bot, machines_of
from ohio_lab.bots.naming import BotSource, find_bots
from ohio_lab.core.errors import InputError
from ohio_lab.core.jit import records
from ohio_lab.engine import loop, tallying
from ohio_lab.engine.adapters import adapter_for
from ohio_lab.engine.faults import bot_error
from ohio_lab.games.family import Family, family_of
from ohio_lab.games.rulebook import GameRules, rounds_of


class Chunk(NamedTuple):
    """Consecutive games that have been played."""

    first_game: int
    results: np.ndarray  # by game, round and seat
    logs: np.ndarray  # by game and round, if they were asked for


def line_up(rules: GameRules, bots: BotSource | Iterable[BotSource] | None) -> tuple[Bot, ...]:
    """Return a bot for each seat. One bot fills them all."""
    if bots is None:
        bots = ["expert"] * (rules.players - 2) + ["counter", "novice"]
    found = find_bots(bots)
    if len(found) not in (1, rules.players):
        raise InputError(
            f"These rules seat {rules.players} players, but {len(found)} bots were named. "
            f"Name {rules.players}, or one to fill every seat."
        )
    return tuple(found) * (rules.players // len(found))


def seats_for(bots: Sequence[Bot], family: Family, salted_seat: int | None = None) -> np.recarray:
    """Compile the bots and return their `SEAT` records, which last as long as the bots."""
    seats = records(loop.SEAT, len(bots))
    for number, (seat, bot) in enumerate(zip(seats, bots, strict=True)):
        seat.bidder, seat.player = (m.addresses(family) for m in machines_of(bot, family))
        seat.salt = number == salted_seat
    return seats


@dataclass(frozen=True)
class Seating:
    """Everything that decides what happens in a game, apart from its number."""

    rules: GameRules
    bots: tuple[Bot, ...]
    seed: int
    salted_seat: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the addresses, which mean nothing in another process."""
        return Seating, (self.rules, self.bots, self.seed, self.salted_seat)

    @property
    def has_plain_python(self) -> bool:
        family = family_of(self.rules)
        return any(m.is_plain_python for bot in self.bots for m in machines_of(bot, family))

    @cached_property
    def _seats(self) -> np.recarray:
        return seats_for(self.bots, family_of(self.rules), self.salted_seat)

    def play(self, games: range, stop: np.ndarray, logged: bool = False) -> Chunk:
        """Play `games`. Once `stop[0]` is set this returns at once, with nothing of use."""
        rounds, cursors = rounds_of(self.rules), records(loop.CURSORS[family_of(self.rules)])
        adapter = adapter_for(self.rules)
        results = np.empty((len(games), len(rounds), len(self.bots)), adapter.result)
        logs = np.zeros((len(games) * logged, len(rounds)), adapter.log)
        arguments = (self._seats, rounds, self.seed, games.start, results, logs, cursors, stop)
        try:
            if loop.play_games(*arguments) != loop.ILLEGAL:
                return Chunk(games.start, results, logs)
            cause = None
        except Exception as error:
            if not cursors[0].deal.table.tricks_left:  # no bot has been asked yet
                raise
            cause = error
        cursor = cursors[0]
        game, index, players = int(cursor.game), int(cursor["round"]), len(self.bots)
        seat = loop.seat_at(loop.first_seat(game, index, players), cursor.deal.table.turn, players)
        where = f" in seat {seat}, game {game}, round {index + 1}, seed {self.seed}"
        raise bot_error(self.bots[seat], where, rounds[index], cursor.deal, cursor.move, cause)

    def game_sums(self, games: range, stop: np.ndarray) -> np.ndarray:
        """Play `games`, and return each seat's points, bids made and nils in each."""
        sums = np.empty(tallying.sums_shape(self.rules, len(games)), np.int64)
        tallying.sum_games(self.play(games, stop).results, sums)
        return sums
