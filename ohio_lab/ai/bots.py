"""A bot, which is a name and a policy each for bids and cards; and the built-in bots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ohio_lab.ai import search
from ohio_lab.ai.weights import expert_settings, load_weights
from ohio_lab.base.errors import InputError, finite_number, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.base.text import choose
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.compiler.memory import packed
from ohio_lab.model.game import CardGame
from ohio_lab.model.policy import CompiledPolicy, Policy, with_arguments
from ohio_lab.model.rules import read_switch
from ohio_lab.model.view import SEAT, SeatView


@dataclass(frozen=True)
class Bot:
    """A player for any seat. Make one with `ohio_lab.bot`.

    Calling it returns a copy with other parameters: `ducker(caution=2)`.
    """

    _title: str = field(compare=False)
    _bidder: Policy
    _player: Policy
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


MAX_SAMPLES = 100_000
MOST_TRICKS = 17


@kernel
def _any_move(view: SeatView, settings: int) -> int:
    return nth_bit(view.legal, view.random_below(count(view.legal)))


def _kernel_of(game: CardGame, name: str) -> Any:
    if name not in game.bots:
        raise InputError(f"There is no {name} for the game {game.name}.")
    return game.bots[name]


def _random(game: CardGame) -> CompiledPolicy:
    return CompiledPolicy(_any_move, packed())


def _novice(game: CardGame) -> CompiledPolicy:
    return CompiledPolicy(_kernel_of(game, "novice"), packed())


def _counter(game: CardGame, optimism: float) -> CompiledPolicy:
    settings = packed(finite_number("optimism", optimism, MOST_TRICKS))
    return CompiledPolicy(_kernel_of(game, "counter"), settings)


def _expert(
    game: CardGame, weights: PathSource | None, shade: int = 0, likeliest: bool = False
) -> CompiledPolicy:
    values = {
        "shade": whole_number("shade", shade, -MOST_TRICKS, MOST_TRICKS),
        "likeliest": read_switch("likeliest", likeliest),
    }
    move = _kernel_of(game, "expert")
    return CompiledPolicy(move, expert_settings(load_weights(weights, game), game, **values))


def searching_policy(game: CardGame, weights: PathSource | None, samples: int) -> CompiledPolicy:
    """Return `master`. In a game that has no `expert`, its rollouts are played at random."""
    settings = records(search.SETTINGS)
    settings.samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    own = _expert(game, weights) if game.networks else _random(game)

    def link() -> None:
        for model in (settings.own, settings.rivals):
            model.seat.bidder = model.seat.player = own.addresses(game)
            model.judge = own.settings.ctypes.data

    return CompiledPolicy(search.master_move, settings, rollout_policies=(own,), link=link)


BUILT_IN = {  # weakest first
    policy.origin: policy
    for policy in (
        Policy("random", _random),
        Policy("novice", _novice),
        Policy("counter", _counter, (("optimism", 0.0),)),
        Policy("expert", _expert, (("weights", None), ("shade", 0), ("likeliest", False))),
        Policy("master", searching_policy, (("weights", None), ("samples", search.SAMPLES))),
    )
}


def seats_for(bots: Sequence[Bot], game: CardGame, salted_seat: int | None = None) -> np.recarray:
    """Compile the bots and return their `SEAT` records, which last as long as the bots."""
    seats = records(SEAT, len(bots))
    for number, (seat, bot) in enumerate(zip(seats, bots, strict=True)):
        seat.bidder, seat.player = (m.addresses(game) for m in compiled_policies(bot, game))
        seat.salt = number == salted_seat
    return seats
