"""The built-in bots, from `random` to `master`, and the parameters that each takes."""

from dataclasses import replace
from functools import cache, partial

from ohio_lab.base.errors import InputError, finite_number, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.base.text import choose
from ohio_lab.bots.bot import Bot, policies_of
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.policy import CompiledPolicy, Policy, move_by_lot
from ohio_lab.bots.searcher import SAMPLES, Mix, searching_policy
from ohio_lab.bots.weights import Weights, expert_settings, load_weights
from ohio_lab.bots.winning import GOALS, OWN_POINTS
from ohio_lab.compiler.jit import Kernel
from ohio_lab.compiler.memory import packed
from ohio_lab.core.game import CardGame
from ohio_lab.core.rules import read_switch

MOST_TRICKS = 17
# casual's errors at no skill, in log-odds: the most by which it misjudges a hand, how far it
# overrates the usual one, and the most by which it misjudges a card. See `benchmarks/people.py`.
BID_NOISE, WISHFULNESS, CARD_NOISE = 4.9, 1.4, 16.0
LEAN = 2.5  # for each unit of optimism, which is then about a third of a trick in Ohio
ROLLOUT_RISK = 6.0  # times the usual stake that a quick network may decide, in a sampled world
# Search's model of any sound player who is not one of ours: expert, with a few errors.
STRANGER = {"card_noise": 2.5, "risk_tolerance": 3 * ROLLOUT_RISK}


def _kernel_of(game: CardGame, name: str) -> Kernel:
    if name not in bots_of(game).kernels:
        raise InputError(f"There is no {name} for the game {game.name}.")
    return bots_of(game).kernels[name]


def _random(game: CardGame) -> CompiledPolicy:
    return CompiledPolicy(move_by_lot, packed())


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
    **style: float,
) -> CompiledPolicy:
    _kernel_of(game, "expert")
    values = {
        "goal": read_goal(goal),
        "shade": whole_number("shade", shade, -MOST_TRICKS, MOST_TRICKS),
        "likeliest": read_switch("likeliest", likeliest),
        **style,
    }
    if weights is None:
        return _shipped_expert(game, **values)
    return network_policy(game, "expert", load_weights(weights, game), **values)


def built_in(name: str) -> Bot:
    return Bot(name, BUILT_IN[name], BUILT_IN[name])


def _styled_expert(name: str, **style: float) -> Bot:
    policy = replace(BUILT_IN["expert"], build=partial(BUILT_IN["expert"].build, **style))
    return Bot(name, policy, policy)


def rollout_bot(game: CardGame, weights: PathSource | None, goal: str) -> Bot:
    """Return the bot that plays on for a searcher: `expert`, or `random` in a game without one."""
    if not bots_of(game).networks:
        return built_in("random")
    return _styled_expert("expert", risk_tolerance=ROLLOUT_RISK)(weights=weights, goal=goal)


def _quicker(policy: Policy) -> Policy:
    """Return what stands for a policy in rollouts: for `master`, an `expert` who errs."""
    values = {key: value for key, value in policy.parameters if key != "samples"}
    if policy.build is _master:
        return policies_of(_styled_expert("expert", **STRANGER)(**values))[1]
    if policy.build is _expert and values["weights"] is None:
        return replace(policy, build=partial(_expert, risk_tolerance=ROLLOUT_RISK))
    return policy


def rival_models(game: CardGame, named: Bot | None, weights: PathSource | None) -> Mix:
    """Return what search takes a rival to be: the bot named, or else one of the usual mix."""
    if named is not None:
        searches = any(policy.build is _master for policy in policies_of(named))
        bidder, player = map(_quicker, policies_of(named))
        return [(Bot("expert" if searches else named.name, bidder, player), 1.0)]
    expert = rollout_bot(game, weights, "win")
    if not {"novice", "counter", "expert"} <= bots_of(game).kernels.keys():
        return [(expert, 1.0)]
    scorer = _styled_expert("strangers out for points", **STRANGER)(weights=weights, goal="points")
    stranger = _styled_expert("strangers out to win", **STRANGER)(weights=weights)
    # The quickest to rule out come first.
    bots = built_in("novice"), built_in("counter"), expert, scorer, stranger
    return list(zip(bots, (0.1, 0.15, 0.25, 0.15, 0.35), strict=True))


def _master(game: CardGame, weights: PathSource | None, samples: int, goal: str) -> CompiledPolicy:
    own, rivals = rollout_bot(game, weights, goal), [rival_models(game, None, weights)]
    has_expert = bots_of(game).networks
    usual = built_in("expert")(weights=weights, goal=goal) if has_expert else own
    return searching_policy(game, own, rivals, goal, samples, usual)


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
        Policy("master", _master, (("weights", None), ("samples", SAMPLES), ("goal", "win"))),
    )
}
