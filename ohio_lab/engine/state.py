"""A game of any rules, stepped a move at a time."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.bots.naming import BotSource, find_bot, is_built_in
from ohio_lab.bots.user_view import user_view
from ohio_lab.core.match import as_points
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.core.round import Round, new_round
from ohio_lab.core.rules import GameRules
from ohio_lab.core.view import SeatView
from ohio_lab.engine.seating import SeatedBot


class State:
    """A game in play. A bid is a number, a card is such as `"TH"`, and a gift `">KS"`.

    `cards` makes it one round of that size. It has the cards of that `seed`'s first game.

    >>> state = State("ohio", cards=3, seed=1)
    >>> state.player, state.legal
    (0, [0, 1, 2, 3])
    >>> while not state.over:
    ...     state.apply(state.ask("counter"))
    >>> len(state.scores)
    4
    """

    def __init__(
        self, rules: RulesSource = "ohio", *, cards: int | None = None, seed: int | None = None
    ) -> None:
        self.rules = _shared(game_rules(rules, cards))
        self.rounds = [new_round(self.rules, seed_or_fresh(seed), self.rules.dealer_position)]
        self._bots: dict[BotSource, SeatedBot] = {}

    @classmethod
    def of(cls, rules: GameRules, rounds: Sequence[Round]) -> Self:
        """Take up a game from its rounds so far, which it then goes on stepping."""
        state = object.__new__(cls)
        state.rules, state.rounds, state._bots = rules, list(rounds), {}
        return state

    def copy(self) -> Self:
        """Return a state that moves independently of this one."""
        twin = self.of(self.rules, [*self.rounds[:-1], self.rounds[-1].copy()])
        twin._bots = self._bots
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    @property
    def seed(self) -> int:
        return self.rounds[0].deal.seed

    @property
    def over(self) -> bool:
        return self.rounds[-1].is_over and len(self.rounds) == len(self.rules.hand_sizes)

    def current_round(self) -> Round:
        """Return the round in play, which is dealt now if the one before has just ended."""
        last = self.rounds[-1]
        if last.is_over:
            if self.over:
                raise InputError("The game is over.")
            self.rounds.append(new_round(self.rules, self.seed, last.deal.next_dealer, last))
        return self.rounds[-1]

    @property
    def round(self) -> int:
        """The number of the round in play, from 1."""
        return len(self.rounds) if self.over else self.current_round().deal.number

    @property
    def player(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return None if self.over else self.current_round().turn

    @property
    def legal(self) -> list[int | str]:
        """The moves open to the player."""
        if self.over:
            return []
        round = self.current_round()
        return list(map(round.code_of, round.legal))

    @property
    def scores(self) -> list[float]:
        """Each seat's total over the finished rounds."""
        return list(map(as_points, self.rounds[-1].totals))

    def view(self) -> SeatView:
        """Return what the player sees, as a bot is given it. Later moves do not change it."""
        return user_view(self.current_round().known.view)

    def apply(self, move: int | str) -> None:
        """Make a move. An illegal one raises `InputError`, and changes nothing."""
        round = self.current_round()
        round.make(round.read_move(move))

    def ask(self, bot: BotSource) -> int | str:
        """Return the move that a bot would make for the player, without making it."""
        if bot not in self._bots:
            # A file is read afresh for each game, since it may have changed.
            is_shared = isinstance(bot, str) and is_built_in(bot) and "weights" not in bot.lower()
            self._bots[bot] = _built_in(str(bot)) if is_shared else SeatedBot(find_bot(bot))
        trial = self.current_round().copy()  # a bot's random draws are counted on the table
        return trial.code_of(self._bots[bot].move(*trial.position)[0])

    def __repr__(self) -> str:
        stage = "over" if self.over else f"round {self.round}, seat {self.player} to move"
        return f"<State of {self.rules.name}, seed {self.seed}: {stage}, scores {self.scores}>"


@lru_cache(maxsize=64)
def _shared(rules: GameRules) -> GameRules:
    """Return the first of equal rules, whose records have been worked out already."""
    return rules


@lru_cache(maxsize=64)
def _built_in(name: str) -> SeatedBot:
    return SeatedBot(find_bot(name))
