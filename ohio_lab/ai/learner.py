"""The loop of self-play and gradient steps."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from ohio_lab.ai.gradients import TrainingBatch, as_batch, card_loss, gradients
from ohio_lab.ai.optimiser import Optimiser
from ohio_lab.ai.weights import Weights, expert_settings
from ohio_lab.model.game import CardGame

DEALS_A_STEP = 512
STEPS_AHEAD = 8  # self-play runs this far ahead of learning, whatever the number of threads
WARM_UP_STEPS = 30
FRESH_RATE, TUNING_RATE = 2e-3, 3e-4
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.05, 0.015


def learn(
    game: CardGame,
    weights: Weights,
    rounds: np.recarray,
    steps: int,
    seed: int,
    threads: int,
    fresh: bool,
) -> Iterator[int]:
    """Improve `weights` in place, yielding the number of steps done after each."""
    optimisers = {
        network: {name: Optimiser(matrix) for name, matrix in layers.items()}
        for network, layers in weights.items()
    }

    def study(step: int, lessons: dict[str, TrainingBatch]) -> None:
        remaining = 1 - step / steps
        rate = (FRESH_RATE if fresh else TUNING_RATE) * min(1, (step + 1) / WARM_UP_STEPS)
        extra_heat = (FIRST_TEMPERATURE - LAST_TEMPERATURE) * remaining**2 if fresh else 0
        for network in weights:
            loss = game.trainer.LOSSES.get(network) or card_loss(LAST_TEMPERATURE + extra_heat)
            if lessons[network].filled[0]:
                _, slopes = gradients(weights[network], as_batch(lessons[network]), loss)
                for name, slope in slopes.items():
                    optimisers[network][name].step(slope, rate * remaining)

    pool = ThreadPoolExecutor(threads)
    playing: deque[Future[dict[str, TrainingBatch]]] = deque()
    try:
        with threadpool_limits(1):
            for step in range(-STEPS_AHEAD, steps):
                if step >= 0:
                    study(step, playing.popleft().result())
                    yield step + 1
                if step + STEPS_AHEAD < steps:
                    first = (step + STEPS_AHEAD) * DEALS_A_STEP
                    networks = expert_settings(weights, game)["networks"]
                    playing.append(
                        pool.submit(
                            game.trainer.play_episodes, networks, rounds, seed, first, DEALS_A_STEP
                        )
                    )
    finally:
        pool.shutdown(cancel_futures=True)
