"""A bot, which is a name and a policy each for bids and cards; and the built-in bots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import cycle
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError, finite_number, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.base.text import choose
from ohio_lab.bots import search
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.policy import CompiledPolicy, Policy, with_arguments
from ohio_lab.bots.weights import Weights, expert_settings, load_weights
from ohio_lab.bots.winning import GOALS, OWN_POINTS
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.compiler.memory import packed
from ohio_lab.core.game import CardGame
from ohio_lab.core.rules import read_switch
from ohio_lab.core.view import SEAT, SeatView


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
# casual's errors at no skill, in log-odds: the most by which it misjudges a hand, how far it
# overrates the usual one, and the most by which it misjudges a card. See `benchmarks/people.py`.
BID_NOISE, WISHFULNESS, CARD_NOISE = 4.9, 1.4, 16.0
LEAN = 2.5  # for each unit of optimism, which is then about a third of a trick in Ohio
ROLLOUT_RISK = 4.0  # times the usual stake that a quick network may decide, in a sampled world


@kernel
def _any_move(view: SeatView, settings: int) -> int:
    return nth_bit(view.legal, view.random_below(count(view.legal)))


def _kernel_of(game: CardGame, name: str) -> Any:
    if name not in bots_of(game).kernels:
        raise InputError(f"There is no {name} for the game {game.name}.")
    return bots_of(game).kernels[name]


def _random(game: CardGame) -> CompiledPolicy:
    return CompiledPolicy(_any_move, packed())


def _novice(game: CardGame) -> CompiledPolicy:
    return CompiledPolicy(_kernel_of(game, "novice"), packed())


def _counter(game: CardGame, optimism: float) -> CompiledPolicy:
    settings = packed(finite_number("optimism", optimism, MOST_TRICKS))
    return CompiledPolicy(_kernel_of(game, "counter"), settings)


def read_goal(goal: object) -> int:
    return GOALS.index(choose("goal", goal, GOALS))


def network_policy(game: CardGame, name: str, weights: Weights, **values: float) -> CompiledPolicy:
    """Return `expert` or `casual`, with these weights and settings."""
    settings = expert_settings(weights, game, **values)
    return CompiledPolicy(_kernel_of(game, name), settings, is_network=True)


def casual_errors(skill: float, optimism: float) -> dict[str, float]:
    """Return the settings that make a network play as `casual` does."""
    if not 0 <= finite_number("skill", skill) <= 1:
        raise InputError(f"skill must be from 0 to 1, not {skill}.")
    lack = 1 - skill
    return {
        "bid_noise": BID_NOISE * lack**0.5,  # whose cost goes with its square
        "optimism": WISHFULNESS * lack + LEAN * finite_number("optimism", optimism, 2),
        "card_noise": CARD_NOISE * lack,
        "forgetting": lack,  # the chance of forgetting a suit's small cards
        "goal": OWN_POINTS,
    }


@cache
def _shipped_weights(game: CardGame) -> Weights:
    """Read them once, since a fit makes hundreds of `casual`s."""
    return load_weights(None, game)


def _casual(game: CardGame, skill: float, optimism: float) -> CompiledPolicy:
    _kernel_of(game, "casual")
    return network_policy(game, "casual", _shipped_weights(game), **casual_errors(skill, optimism))


@cache
def _shipped_expert(game: CardGame, **values: float) -> CompiledPolicy:
    """Share the settings, which take time to lay out and room in the processor's cache."""
    return network_policy(game, "expert", _shipped_weights(game), **values)


def _expert(
    game: CardGame,
    weights: PathSource | None,
    shade: int,
    likeliest: bool,
    goal: str,
    risk_tolerance: float = 1.0,
) -> CompiledPolicy:
    _kernel_of(game, "expert")
    values = {
        "goal": read_goal(goal),
        "shade": whole_number("shade", shade, -MOST_TRICKS, MOST_TRICKS),
        "likeliest": read_switch("likeliest", likeliest),
        "risk_tolerance": risk_tolerance,
    }
    if weights is None:
        return _shipped_expert(game, **values)
    return network_policy(game, "expert", load_weights(weights, game), **values)


Mix = Sequence[tuple[Bot, float]]  # the bots that a player may be, with their shares


def built_in(name: str) -> Bot:
    return Bot(name, BUILT_IN[name], BUILT_IN[name])


def bot_of(name: str, compiled: CompiledPolicy) -> Bot:
    policy = Policy(name, lambda _: compiled)
    return Bot(name, policy, policy)


def rollout_bot(game: CardGame, weights: PathSource | None, goal: str) -> Bot:
    """Return the bot that plays on for a searcher: `expert`, or `random` in a game without one."""
    if not bots_of(game).networks:
        return built_in("random")
    policy = replace(BUILT_IN["expert"], build=partial(_expert, risk_tolerance=ROLLOUT_RISK))
    return Bot("expert", policy, policy)(weights=weights, goal=goal)


def without_search(bot: Bot) -> Bot:
    """Return a bot with `expert` in place of `master`, which is too slow for a rollout."""

    def quick(policy: Policy) -> Policy:
        values = {key: value for key, value in policy.parameters if key != "samples"}
        return built_in("expert")(**values)._player if policy.build is _master else policy

    bidder, player = map(quick, policies_of(bot))
    if (bidder, player) == policies_of(bot):
        return bot
    return Bot("expert", bidder, bidder if bidder == player else player)


def mix_of(game: CardGame, shares: Mapping[str, float], weights: PathSource | None) -> Mix:
    """Return built-in bots with their shares. `expert` has `weights`, and is the default."""
    expert = rollout_bot(game, weights, "win")
    mix = [
        (expert if name == "expert" else built_in(name), share) for name, share in shares.items()
    ]
    return mix if mix and shares.keys() <= bots_of(game).kernels.keys() else [(expert, 1.0)]


def searching_policy(
    game: CardGame, own: Bot, rivals: Sequence[Mix], goal: str, samples: int, late_tricks: int
) -> CompiledPolicy:
    """Return a policy that searches. `rivals` start with the next player, and repeat."""
    settings = records(search.SETTINGS)
    settings.samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    settings.goal, settings.late_tricks = read_goal(goal), late_tricks
    models = [(settings[0].own, own)]
    for row, mix in zip(settings[0].rivals[1:], cycle(rivals), strict=False):
        row["prior"][: len(mix)] = [share for _, share in mix]
        models += zip(row, [bot for bot, _ in mix], strict=False)

    @cache
    def link() -> None:
        seats = seats_for([bot for _, bot in models], game).view(np.ndarray)
        for (model, bot), seat in zip(models, seats, strict=True):
            bidder, player = compiled_policies(bot, game)
            is_judge = bidder is player and player.is_network
            model["seat"], model["judge"] = seat, player.settings.ctypes.data if is_judge else 0

    policies = tuple(policy for _, bot in models for policy in compiled_policies(bot, game))
    return CompiledPolicy(search.master_move, settings, rollout_policies=policies, link=link)


def _master(game: CardGame, weights: PathSource | None, samples: int, goal: str) -> CompiledPolicy:
    own, rivals = rollout_bot(game, weights, goal), [mix_of(game, bots_of(game).rivals, weights)]
    return searching_policy(game, own, rivals, goal, samples, search.LATE_TRICKS)


BUILT_IN = {
    policy.origin: policy
    for policy in (
        Policy("random", _random),
        Policy("novice", _novice),
        Policy("counter", _counter, (("optimism", 0.0),)),
        Policy("casual", _casual, (("skill", 0.5), ("optimism", 0.0))),
        Policy(
            "expert",
            _expert,
            (("weights", None), ("shade", 0), ("likeliest", False), ("goal", "win")),
        ),
        Policy(
            "master", _master, (("weights", None), ("samples", search.SAMPLES), ("goal", "win"))
        ),
    )
}


def seats_for(bots: Sequence[Bot], game: CardGame, salted_seat: int | None = None) -> np.recarray:
    """Compile the bots and return their `SEAT` records, which last as long as the bots."""
    seats = records(SEAT, len(bots))
    addresses = np.array(
        [[p.addresses(game) for p in compiled_policies(bot, game)] for bot in bots]
    )
    seats.bidder, seats.player = addresses.swapaxes(0, 1)
    seats.salt = np.arange(len(bots)) == salted_seat
    return seats
