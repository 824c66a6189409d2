"""A bot, which is a name and a policy each for bids and cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ohio_lab.base.text import choose
from ohio_lab.bots.policy import CompiledPolicy, Policy, with_arguments
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import CardGame
from ohio_lab.core.view import SEAT


@dataclass(frozen=True)
class Bot:
    """A player for any seat. Make one with `ohio_lab.bot`.

    Calling it returns a copy with other parameters: `ducker(caution=2)`.
    """

    _title: str = field(compare=False)
    _bidder: Policy
    _player: Policy
    _changes: tuple[tuple[str, object], ...] = field(default=(), compare=False)

    @property
    def name(self) -> str:
        """What tables and charts call it."""
        return with_arguments(self._title, dict(self._changes))

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's present value."""
        return dict(self._bidder.parameters) | dict(self._player.parameters)

    def __call__(self, **parameters: object) -> "Bot":
        kind = f"parameter of {self._title}"
        changes = {choose(kind, key, self.parameters): value for key, value in parameters.items()}

        def changed(policy: Policy) -> Policy:
            values = tuple((key, changes.get(key, value)) for key, value in policy.parameters)
            result = replace(policy, parameters=values)
            result.check()  # refuses a bad value now, and not when a run starts
            return result

        bidder = changed(self._bidder)
        player = bidder if self._player is self._bidder else changed(self._player)
        return Bot(self._title, bidder, player, tuple((dict(self._changes) | changes).items()))

    def __repr__(self) -> str:
        return f"<bot {self.name}>"


def policies_of(bot: Bot) -> tuple[Policy, Policy]:
    """Return the bidder and the card player."""
    return bot._bidder, bot._player


def origin_of(bot: Bot) -> str:
    """Say what a bot is made of, for a run's folder."""
    bidder, player = policies_of(bot)
    return str(bidder) if bidder == player else f"bids by {bidder}, cards by {player}"


def renamed(bot: Bot, name: str) -> Bot:
    return Bot(name, *policies_of(bot))


def compiled_policies(bot: Bot, game: CardGame) -> tuple[CompiledPolicy, CompiledPolicy]:
    """Return the bidder's and the card player's. A game without bids needs only one."""
    player = bot._player.compiled(game)
    return bot._bidder.compiled(game) if game.has_bids else player, player


def bot_of(name: str, compiled: CompiledPolicy) -> Bot:
    policy = Policy(name, lambda _: compiled)
    return Bot(name, policy, policy)


def seats_for(bots: Sequence[Bot], game: CardGame, salted_seat: int | None = None) -> np.recarray:
    """Compile the bots and return their `SEAT` records, which last as long as the bots."""
    seats = records(SEAT, len(bots))
    addresses = np.array(
        [[p.addresses(game) for p in compiled_policies(bot, game)] for bot in bots]
    )
    seats.bidder, seats.player = addresses.swapaxes(0, 1)
    seats.salt = np.arange(len(bots)) == salted_seat
    policies = [policy for bot in bots for policy in compiled_policies(bot, game)]
    seats.notes_habits = any(policy.is_network or policy.rollout_policies for policy in policies)
    return seats
