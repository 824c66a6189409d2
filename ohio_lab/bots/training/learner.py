"""The loop of playing matches and taking gradient steps."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from ohio_lab.bots.bot import Bot, bot_of, seats_for
from ohio_lab.bots.built_in import ROLLOUT_RISK, built_in, casual_errors, network_policy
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
from ohio_lab.bots.weights import Weights, without_quick
from ohio_lab.bots.winning import OWN_POINTS, WIN
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.view import SEAT

DEALS_A_STEP = 1_280  # of which about 700 are sampled
ROOM = 10_000, 50_000  # for a step's decisions and options; any beyond are skipped
QUICK_ROOM = 1_500, 4_500
QUICK_STEPS = 2_000  # in a shorter run, quick networks would lag behind, and are left out
STEPS_AHEAD = 8  # play runs this far ahead of learning, whatever the number of threads
STEPS_A_POPULATION, WARM_UP_STEPS = 4, 30
FRESH_RATE, QUICK_RATE, MOST_TUNING_RATE = 2e-3, 7e-3, 6e-4
TUNING_RATE = 1e-5  # times the root of the number of steps, since a long run has time to settle
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.05, 0.012
COOLING_SHARE = 0.6  # the last part of a run, in which the rate and the temperature fall

LONE_SHARE, POINTS_SHARE = 0.15, 0.1  # of matches: played as lone rounds; learned for own points
# Of matches against strong rivals and the rest: only the standings are known, as when typed in.
UNWATCHED_SHARES = 0.3, 0.16
# The rivals: the learner's copies, playing to win or for points; the weights that it began from,
# likewise; and weaker players.
POPULATION = ("win", "points", "casual", "earlier", "earlier points", "counter", "novice")
# A lone round tells nothing of the rivals, so it must be played in a way that is safe against any.
LONE_TABLE_SHARES = 0.15, 0.03, 0.03, 0.05, 0.03, 0.08, 0.18, 0.45
MIXED_SHARES = 0.22, 0.08, 0.12, 0.08, 0.05, 0.2, 0.25


def _network_bots(game: CardGame, weights: Weights) -> list[Bot]:
    """Return `expert` with each goal, and `casual`. As in search, they lean on quick networks."""
    styles = [("expert", {"goal": float(goal)}) for goal in (WIN, OWN_POINTS)]
    return [
        bot_of(name, network_policy(game, name, weights, risk_tolerance=ROLLOUT_RISK, **values))
        for name, values in [*styles, ("casual", casual_errors(0.5, 0.0))]
    ]


def _episodes(
    ends: np.ndarray, random: np.random.Generator, shares: Sequence[float], has_field: bool
) -> np.ndarray:
    """Draw a step's matches. `ends` are where each game of the curriculum starts and ends."""
    games = random.integers(len(ends) - 1, size=DEALS_A_STEP)
    games = games[: np.searchsorted(np.cumsum(np.diff(ends)[games]), DEALS_A_STEP) + 1]
    episodes, count = np.zeros(len(games), EPISODE), len(games)
    episodes["start"], episodes["end"] = ends[games], ends[games + 1]
    episodes["notes_habits"] = True
    if has_field:
        episodes["bots"][:, 1:] = len(POPULATION)
        return episodes
    episodes["is_lone"] = is_lone = random.random(count) < LONE_SHARE
    whole, lone = (random.choice(len(p), count, p=p) for p in (shares, LONE_TABLE_SHARES))
    tables = np.where(is_lone, lone, whole)[:, None]
    mixed = random.choice(len(POPULATION), (count, MAX_PLAYERS), p=MIXED_SHARES)
    episodes["bots"] = np.where(tables < len(POPULATION), tables, mixed)
    episodes["bots"][:, 0] = episodes["goal"] = random.random(count) < POINTS_SHARE
    is_strong = np.isin(tables[:, 0], [POPULATION.index(name) for name in ("win", "earlier")])
    episodes["notes_habits"] = random.random(count) >= np.where(is_strong, *UNWATCHED_SHARES)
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

    The rivals are the whole population, unless one bot is given as the `field`. Any quick networks
    keep learning to imitate the full ones, and so can play most moves of the rollouts.
    """
    shapes = bots_of(game).networks
    rounds = np.concatenate([rounds_of(rules) for rules in curriculum]).view(np.recarray)
    ends = np.cumsum([0, *(len(rules.hand_sizes) for rules in curriculum)])
    fixed = [*_network_bots(game, weights)[:2], built_in("counter"), built_in("novice")]
    fixed += [field] if field else []
    if steps >= QUICK_STEPS:
        weights |= fresh_weights(seed, game, quick=True) | weights
    else:
        for network in weights.keys() - without_quick(weights, game).keys():
            del weights[network]
    optimisers = {
        network: {name: Optimiser(matrix) for name, matrix in layers.items()}
        for network, layers in weights.items()
    }
    full_rate = FRESH_RATE if fresh else min(MOST_TUNING_RATE, TUNING_RATE * max(steps, 100) ** 0.5)

    def play(step: int, population: list[Bot]) -> dict[str, TrainingBatch]:
        batches = {}
        for network, shape in shapes.items():
            room = (QUICK_ROOM if network in weights else (0, 0)) if shape.is_quick else ROOM
            batches[network] = empty_batch(shape, *room)
        random = np.random.default_rng([seed, 2, step])
        episodes = _episodes(ends, random, trainer_of(game).table_shares, field is not None)
        play_episodes(
            episodes, rounds, seats_for(population, game), draw(seed, step),
            records(game.deal, 2), records(SEAT, MAX_PLAYERS), tuple(batches.values()),
        )  # fmt: skip
        return batches

    def take_step(step: int, batches: dict[str, TrainingBatch]) -> None:
        remaining = min(1, (1 - step / steps) / COOLING_SHARE)
        pace = remaining * min(1, (step + 1) / min(WARM_UP_STEPS, steps / 10))
        extra_heat = (FIRST_TEMPERATURE - LAST_TEMPERATURE) * remaining**2 * (1 if fresh else 0.25)
        for network, batch in batches.items():
            loss = trainer_of(game).losses.get(network) or card_loss(LAST_TEMPERATURE + extra_heat)
            loss, rate = (
                (imitation_loss, QUICK_RATE) if shapes[network].is_quick else (loss, full_rate)
            )
            if batch.filled[0]:
                _, slopes = gradients(weights[network], as_batch(batch, shapes[network]), loss)
                for name, slope in slopes.items():
                    optimisers[network][name].step(slope, rate * pace)

    pool = ThreadPoolExecutor(threads)
    playing: deque[Future[dict[str, TrainingBatch]]] = deque()
    try:
        with threadpool_limits(1):
            for step in range(-STEPS_AHEAD, steps):
                if step >= 0:
                    take_step(step, playing.popleft().result())
                    yield step + 1
                if step % STEPS_A_POPULATION == 0:
                    population = _network_bots(game, weights) + fixed
                if step + STEPS_AHEAD < steps:
                    playing.append(pool.submit(play, step + STEPS_AHEAD, population))
    finally:
        pool.shutdown(cancel_futures=True)
