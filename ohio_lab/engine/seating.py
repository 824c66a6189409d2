"""Bots in their seats, ready to play any games of a seed."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ohio_lab.base.errors import BotError, InputError, users_frames
from ohio_lab.bots.bot import Bot, compiled_policies, seats_for
from ohio_lab.bots.naming import BotSource, find_bots
from ohio_lab.bots.policy import ChooseMany, CompiledPolicy, Fault
from ohio_lab.bots.programs import ProgramFailure
from ohio_lab.bots.user_errors import explained
from ohio_lab.cards.notation import CODES, show, show_cards
from ohio_lab.compiler import notice  # noqa: F401  (it listens for the compiler)
from ohio_lab.compiler.bits import members
from ohio_lab.compiler.jit import Record, records
from ohio_lab.core.deals import DealSource, shuffled
from ohio_lab.core.game import CardGame, game_at, game_of
from ohio_lab.core.match import MAX_GAMES, first_seat, remember, seat_at
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import view_of
from ohio_lab.engine import loop, tallies
from ohio_lab.engine.batch import OUTSIDE, GameBatch

BATCH_GAMES = 2048  # more would not fit in the processor's cache


class ProgramStopped(BotError):
    """Another program has failed as a bot. The games that it finished still count."""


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


@dataclass(frozen=True)
class Seating:
    """Everything that decides what happens in a game, apart from its number."""

    rules: GameRules
    bots: tuple[Bot, ...]
    seed: int
    salted_seat: int | None = None
    source: DealSource = shuffled

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out the addresses, which mean nothing in another process."""
        return Seating, (self.rules, self.bots, self.seed, self.salted_seat, self.source)

    @cached_property
    def _policies(self) -> list[CompiledPolicy]:
        """Each seat's bidder and card player."""
        return [p for bot in self.bots for p in compiled_policies(bot, game_of(self.rules))]

    @property
    def has_plain_python(self) -> bool:
        return any(policy.is_plain_python for policy in self._policies)

    @cached_property
    def _has_search(self) -> bool:
        return any(policy.rollout_policies for policy in self._policies)

    @property
    def games_in_a_chunk(self) -> tuple[int, int]:
        """The fewest and the most games to play at a time."""
        if any(policy.is_program for policy in self._policies):
            return 1, 1  # so that its failure loses no finished game
        is_slow = self._has_search or any(
            policy.is_plain_python and not policy.choose_many for policy in self._policies
        )
        return BATCH_GAMES if self.has_plain_python and not is_slow else 1, MAX_GAMES

    @cached_property
    def _seats(self) -> np.recarray:
        return seats_for(self.bots, game_of(self.rules), self.salted_seat)

    def batch(
        self, games: range, logged: bool = False, open_seats: Collection[int] = ()
    ) -> GameBatch:
        """Set games up side by side. The caller makes the moves of `open_seats`."""
        seats, choosers = self._seats.copy(), dict[ChooseMany | None, int]()
        for number, policy in enumerate(self._policies):
            seat, role = number // 2, ("bidder", "player")[number % 2]
            if seat in open_seats or policy.choose_many:
                choose = None if seat in open_seats else policy.choose_many
                seats[role][seat] = OUTSIDE, choosers.setdefault(choose, len(choosers))
        placed = self.source(games, len(self.rules.hand_sizes))
        return GameBatch(
            self.rules, seats, list(choosers), self.seed, games, placed, self._fault, logged,
            self._has_search,
        )  # fmt: skip

    def play(self, games: range, stop: np.ndarray, logged: bool = False) -> Chunk:
        """Play `games`. Once `stop[0]` is set this returns at once, with nothing of use."""
        if any(policy.choose_many for policy in self._policies):
            return self._play_batched(games, stop, logged)
        rounds, card_game = rounds_of(self.rules), game_of(self.rules)
        cursors = records(loop.cursor_dtype(card_game.deal))
        placed = self.source(games, len(rounds))
        results = np.empty((len(games), len(rounds), len(self.bots)), card_game.results.dtype)
        logs = np.zeros((len(games) if logged else 0, len(rounds)), card_game.deal)
        tables = records(card_game.table, len(rounds) if self._has_search else 0)
        remember(cursors[0].deal.table.match, rounds, tables)
        seats, seed = self._seats, self.seed
        arguments = (seats, rounds, seed, games.start, placed, results, logs, tables, cursors, stop)
        try:
            if loop.play_games(*arguments) != loop.ILLEGAL:
                return Chunk(games.start, results, logs)
            cause = None
        except Exception as error:
            if not cursors[0].deal.table.tricks_left:  # no bot has been asked yet
                raise
            cause = error
        raise self._fault(cursors[0], cause)

    def _play_batched(self, games: range, stop: np.ndarray, logged: bool) -> Chunk:
        played = []
        for start in range(0, len(games) or 1, BATCH_GAMES):  # with no games, it compiles
            batch = self.batch(games[start : start + BATCH_GAMES], logged)
            batch.run(stop)
            played.append((batch.results, batch.logs))
        results, logs = zip(*played, strict=True)
        return Chunk(games.start, _joined(results), _joined(logs))

    def _fault(self, cursor: Record, cause: BaseException | None) -> BotError:
        game, index, players = int(cursor.game), int(cursor.deal.table.match.index), len(self.bots)
        seat = seat_at(first_seat(game, index, players), cursor.deal.table.turn, players)
        where = f" in seat {seat}, game {game}, round {index + 1}, seed {self.seed}"
        round = rounds_of(self.rules)[index]
        return bot_error(self.bots[seat], where, round, cursor.deal, cursor.move, cause)

    def game_sums(self, games: range, stop: np.ndarray) -> np.ndarray:
        """Play `games`, and return each seat's points, bids made and nils in each."""
        sums = np.empty(tallies.sums_shape(self.rules, len(games)), np.int64)
        tallies.sum_games(self.play(games, stop).results, sums)
        return sums


def _joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate(arrays, dtype=arrays[0].dtype)  # or numpy would repack the records


def bot_error(
    bot: Bot, where: str, round: Record, deal: Record, move: int, cause: BaseException | None
) -> BotError:
    """Describe the exception that a bot raised, or else its illegal `move`."""
    view, game = view_of(round, deal), game_at(round)
    policy = compiled_policies(bot, game)[0 if view.bidding else 1]
    if policy.failures:
        cause = policy.failures[0]
        policy.failures.clear()
    # Only plain Python can say at which line, and only for an error that is raised in it.
    fault = Fault() if cause and users_frames(cause) else policy.explain(view)
    cause = cause and (fault.error or cause)
    place = f", at {fault.place}" if fault.place and fault.move == move else ""
    if cause is not None:
        deed = explained(cause, game.view, fault.place if fault.error else "")
    elif view.bidding:
        deed = f"bid {move}, but may bid only {', '.join(map(str, members(view.legal)))}{place}"
    else:
        played = show(move) if move in CODES else f"{move}, which is not a card"
        deed = f"played {played}, but may play only {show_cards(view.legal)}{place}"
    error = (ProgramStopped if isinstance(cause, ProgramFailure) else BotError)(
        f"The bot {bot.name}{where} {deed}{'' if deed.endswith('?') else '.'} "
        f"It was in position {view.position} of {json.dumps(game.position_of(view))}"
    )
    error.__cause__ = cause
    return error


class SeatedBot:
    """A bot, compiled for each game when it is first asked."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._seats: dict[CardGame, np.ndarray] = {}

    def move(self, rounds: np.ndarray, deals: np.ndarray) -> tuple[int, bool]:
        """Return the legal move for the player to move in `deals[0]`, and whether it is a bid."""
        move, cause, game = 0, None, game_at(rounds)
        if game not in self._seats:
            self._seats[game] = seats_for([self.bot], game)
        try:
            move, is_bid, was_legal = loop.one_move(self._seats[game], rounds, deals)
            if was_legal:
                return move, is_bid
        except Exception as error:
            cause = error
        raise bot_error(self.bot, "", rounds[0], deals[0], move, cause)
