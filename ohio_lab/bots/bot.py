"""A bot: a name, a bidder and a card player."""

from dataclasses import dataclass, field, replace
from typing import Any

from ohio_lab.bots.strategy import Machine, Strategy, with_arguments
from ohio_lab.core.text import choose
from ohio_lab.games.family import OHIO, Family


@dataclass(frozen=True)
class Bot:
    """A player for any seat. Make one with `ohio_lab.bot`.

    Calling it returns a copy with other parameters: `ducker(caution=2)`.
    """

    _title: str = field(compare=False)
    _bidder: Strategy
    _player: Strategy
    _changes: tuple[tuple[str, Any], ...] = field(default=(), compare=False)

    @property
    def name(self) -> str:
        """What tables and charts call it."""
        return with_arguments(self._title, dict(self._changes))

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's present value."""
        return dict(self._bidder.parameters) | dict(self._player.parameters)

    def __call__(self, **parameters: Any) -> "Bot":
        kind = f"parameter of {self._title}"
        changes = {choose(kind, key, self.parameters): value for key, value in parameters.items()}

        def changed(strategy: Strategy) -> Strategy:
            values = tuple((key, changes.get(key, value)) for key, value in strategy.parameters)
            result = replace(strategy, parameters=values)
            result.check()  # refuses a bad value now, and not when a run starts
            return result

        bidder = changed(self._bidder)
        player = bidder if self._player is self._bidder else changed(self._player)
        return Bot(self._title, bidder, player, tuple((dict(self._changes) | changes).items()))

    def __repr__(self) -> str:
        return f"<bot {self.name}>"


def strategies_of(bot: Bot) -> tuple[Strategy, Strategy]:
    """Return the bidder and the card player."""
    return bot._bidder, bot._player


def origin_of(bot: Bot) -> str:
    """Say what a bot is made of, for a run's folder."""
    bidder, player = strategies_of(bot)
    return str(bidder) if bidder == player else f"bids by {bidder}, cards by {player}"


def renamed(bot: Bot, name: str) -> Bot:
    return Bot(name, *strategies_of(bot))


def machines_of(bot: Bot, family: Family) -> tuple[Machine, Machine]:
    """Return the bidder's and the card player's. Peskac has no bids, so it needs only one."""
    player = bot._player.machine(family)
    return bot._bidder.machine(family) if family is OHIO else player, player
