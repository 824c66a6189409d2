"""The loop of playing matches and taking gradient steps."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from ohio_lab.bots.bot import Bot, bot_of, seats_for
from ohio_lab.bots.built_in import built_in, casual_errors, network_policy
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.training.episodes import EPISODE, play_episodes
from ohio_lab.bots.training.gradients import (
    TrainingBatch,
    as_batch,
    card_loss,
    empty_batch,
    fresh_weights,
    gradients,
    imitation_loss,
)
from ohio_lab.bots.training.optimiser import Optimiser
from ohio_lab.bots.training.part import trainer_of
from ohio_lab.bots.weights import Weights
from ohio_lab.bots.winning import OWN_POINTS, WIN
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.view import SEAT

DEALS_A_STEP = 512
DECISIONS_A_DEAL, OPTIONS_A_DEAL = 20, 100  # room enough on average; any beyond are skipped
STEPS_AHEAD = 8  # play runs this far ahead of learning, whatever the number of threads
WARM_UP_STEPS = 30
FRESH_RATE, QUICK_RATE = 2e-3, 1.5e-2
TUNING_RATE = 1e-5  # times the root of the number of steps, since a long run has time to settle
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.05, 0.012

LONE_SHARE, POINTS_SHARE = 0.15, 0.1  # of matches: played as lone rounds; learned for own points
# The rivals: the learner's copies, playing to win or for points; the weights that it began from,
# which oblige each other; and weaker players. Then how often three of each are met, and a mixture.
POPULATION = ("win", "points", "casual", "earlier", "counter", "novice")
TABLE_SHARES, MIXED_SHARE = (0.25, 0.0, 0.02, 0.18, 0.29, 0.08), 0.18


def _population(game: CardGame, weights: Weights, fixed: list[Bot]) -> list[Bot]:
    policies = [
        network_policy(game, "expert", weights, goal=WIN),
        network_policy(game, "expert", weights, goal=OWN_POINTS),
        network_policy(game, "casual", weights, **casual_errors(0.5, 0.0)),
    ]
    return [
        bot_of(name, policy) for name, policy in zip(POPULATION, policies, strict=False)
    ] + fixed


def _episodes(ends: np.ndarray, random: np.random.Generator, has_field: bool) -> np.ndarray:
    """Draw a step's matches. `ends` are where each game of the curriculum starts and ends."""
    games = random.integers(len(ends) - 1, size=DEALS_A_STEP)
    games = games[: np.searchsorted(np.cumsum(np.diff(ends)[games]), DEALS_A_STEP) + 1]
    episodes, count = np.zeros(len(games), EPISODE), len(games)
    episodes["start"], episodes["end"] = ends[games], ends[games + 1]
    if has_field:
        episodes["bots"][:, 1:] = len(POPULATION)
        return episodes
    tables = random.choice(len(POPULATION) + 1, (count, 1), p=[*TABLE_SHARES, MIXED_SHARE])
    mixed = random.integers(len(POPULATION), size=(count, MAX_PLAYERS))
    episodes["bots"] = np.where(tables < len(POPULATION), tables, mixed)
    episodes["bots"][:, 0] = random.random(count) < POINTS_SHARE
    episodes["is_lone"] = random.random(count) < LONE_SHARE
    return episodes


def learn(
    game: CardGame,
    weights: Weights,
    curriculum: Sequence[GameRules],
    field: Bot | None,
    steps: int,
    seed: int,
    threads: int,
    fresh: bool,
) -> Iterator[int]:
    """Improve `weights` in place, yielding the number of steps done after each.

    The rivals are the whole population, unless one bot is given as the `field`. If `weights` have
    quick networks, only those learn.
    """
    shapes = bots_of(game).networks
    quick = [network for network in weights if shapes[network].is_quick]
    optimisers = {
        network: {name: Optimiser(matrix) for name, matrix in weights[network].items()}
        for network in quick or weights
    }
    rounds = np.concatenate([rounds_of(rules) for rules in curriculum]).view(np.recarray)
    ends = np.cumsum([0, *(len(rules.hand_sizes) for rules in curriculum)])
    earlier = bot_of("earlier", network_policy(game, "expert", weights, goal=OWN_POINTS))
    fixed = [earlier, built_in("counter"), built_in("novice"), field or earlier]
    losses = {**trainer_of(game).losses, **dict.fromkeys(quick, imitation_loss)}
    first_rate = FRESH_RATE if fresh else min(FRESH_RATE, TUNING_RATE * max(steps, 100) ** 0.5)
    first_rate = QUICK_RATE if quick else first_rate

    def play(step: int, population: list[Bot]) -> dict[str, TrainingBatch]:
        batches = {}
        for network, shape in shapes.items():
            deals = DEALS_A_STEP if network in optimisers else 0
            batches[network] = empty_batch(shape, deals * DECISIONS_A_DEAL, deals * OPTIONS_A_DEAL)
        episodes = _episodes(ends, np.random.default_rng([seed, 2, step]), field is not None)
        play_episodes(
            episodes, rounds, seats_for(population, game), draw(seed, step),
            records(game.deal, 2), records(SEAT, MAX_PLAYERS), tuple(batches.values()),
        )  # fmt: skip
        return batches

    def take_step(step: int, batches: dict[str, TrainingBatch]) -> None:
        remaining = 1 - step / steps
        rate = first_rate * min(1, (step + 1) / min(WARM_UP_STEPS, steps / 10))
        extra_heat = (FIRST_TEMPERATURE - LAST_TEMPERATURE) * remaining**2 * (1 if fresh else 0.4)
        for network, batch in batches.items():
            if batch.filled[0]:
                loss = losses.get(network) or card_loss(LAST_TEMPERATURE + extra_heat)
                _, slopes = gradients(weights[network], as_batch(batch, shapes[network]), loss)
                for name, slope in slopes.items():
                    optimisers[network][name].step(slope, rate * remaining)

    pool = ThreadPoolExecutor(threads)
    playing: deque[Future[dict[str, TrainingBatch]]] = deque()
    try:
        with threadpool_limits(1):
            for step in range(-STEPS_AHEAD, steps):
                if step >= 0:
                    take_step(step, playing.popleft().result())
                    yield step + 1
                if step + STEPS_AHEAD < steps:
                    population = _population(game, weights, fixed)
                    playing.append(pool.submit(play, step + STEPS_AHEAD, population))
    finally:
        pool.shutdown(cancel_futures=True)


def imitate(
    game: CardGame, weights: Weights, rules: GameRules | None, steps: int, seed: int, threads: int
) -> Iterator[int]:
    """Add quick networks to `weights`, and teach them as `learn` does.

    They learn every kind of game besides any `rules`, since they must know when to be unsure.
    """
    weights |= fresh_weights(seed, game, quick=True)
    curriculum = trainer_of(game).curriculum(None, seed)
    curriculum += [rules] * len(curriculum) if rules else []
    return learn(game, weights, curriculum, None, steps, seed, threads, True)
