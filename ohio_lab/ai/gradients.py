"""The networks in floating point: what they learn from, their losses and their gradients."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ohio_lab.ai.network import Shape
from ohio_lab.ai.weights import Weights
from ohio_lab.compiler.vectors import ACTIVATION_ONE, MAX_ACTIVATION
from ohio_lab.model.game import CardGame


class TrainingBatch(NamedTuple):
    """Decisions, each with a run of options, and what came of each option."""

    suits: np.ndarray
    states: np.ndarray
    sizes: np.ndarray  # the number of options in each decision
    options: np.ndarray
    outcomes: np.ndarray  # what the network's loss reads: for a card, its reward and emphasis
    filled: np.ndarray  # how many decisions, and how many options


def empty_batch(shape: Shape, decisions: int, options: int) -> TrainingBatch:
    return TrainingBatch(
        np.empty((decisions, 4, shape.suit[0]), np.int16),
        np.empty((decisions, shape.state[0] - shape.suit[1]), np.int16),
        np.empty(decisions, np.int64),
        np.empty((options, shape.option[0]), np.int16),
        np.empty((options, 5), np.float32),
        np.zeros(2, np.int64),
    )


Layers = dict[str, np.ndarray]
CEILING = np.float32(MAX_ACTIVATION / ACTIVATION_ONE)


class Batch(NamedTuple):
    suits: np.ndarray
    states: np.ndarray
    options: np.ndarray
    outcomes: np.ndarray
    starts: np.ndarray  # each decision's first option
    owners: np.ndarray  # each option's decision


# From a batch and the network's outputs to the mean loss and its gradient.
Loss = Callable[[Batch, np.ndarray], tuple[float, np.ndarray]]


def as_batch(samples: TrainingBatch) -> Batch:
    decisions, options = samples.filled
    sizes, scale = samples.sizes[:decisions], np.float32(1 / ACTIVATION_ONE)
    return Batch(
        samples.suits[:decisions].swapaxes(0, 1).reshape(4 * decisions, -1) * scale,
        samples.states[:decisions] * scale,
        samples.options[:options] * scale,
        samples.outcomes[:options],
        np.cumsum(sizes) - sizes,
        np.repeat(np.arange(decisions), sizes),
    )


def _fresh_layers(shape: Shape, random: np.random.Generator) -> Layers:
    layers = {}
    for name, (inputs, outputs) in shape._asdict().items():
        spread = (0.1 if name == "output" else 1) / inputs**0.5
        layers[name] = random.normal(0, spread, (inputs + 1, outputs)).astype(np.float32)
        layers[name][-1] = 0
    return layers


def fresh_weights(seed: int, game: CardGame) -> Weights:
    random = np.random.default_rng([seed, 0])
    return {name: _fresh_layers(shape, random) for name, shape in game.networks.items()}


def gradients(layers: Layers, batch: Batch, loss: Loss) -> tuple[float, Layers]:
    """Run a network forward and backward, and return its loss and each layer's gradient."""
    inputs: Layers = {}
    found: Layers = {}

    def forward(name: str, values: np.ndarray) -> np.ndarray:
        inputs[name] = values
        sums = values @ layers[name][:-1]
        sums += layers[name][-1]
        return sums

    def relu(sums: np.ndarray) -> np.ndarray:
        return np.clip(sums, np.float32(0), CEILING, out=sums)

    def note(name: str, slope: np.ndarray) -> None:
        found[name] = np.vstack([inputs[name].T @ slope, np.ones(len(slope), slope.dtype) @ slope])

    def backward(name: str, slope: np.ndarray) -> np.ndarray:
        """Note a layer's gradient, and pass the slope back through the relu that feeds it."""
        note(name, slope)
        earlier = slope @ layers[name][:-1].T
        earlier *= inputs[name] > 0
        return earlier

    decisions, state_width = batch.states.shape
    suits = relu(forward("suit", batch.suits)).reshape(4, decisions, -1)
    state = relu(forward("state", np.hstack([batch.states, suits.sum(axis=0)])))
    hidden = forward("option", batch.options)
    hidden += forward("context", state)[batch.owners]
    value, slope = loss(batch, forward("output", relu(forward("judge", relu(hidden)))))

    slope = backward("judge", backward("output", slope))
    note("option", slope)
    by_decision = csr_array(
        (np.ones(len(slope), slope.dtype), np.arange(len(slope)), [*batch.starts, len(slope)])
    )
    slope = backward("context", by_decision @ slope)
    note("state", slope)
    slope = (slope @ layers["state"][state_width:-1].T) * (suits > 0)
    note("suit", slope.reshape(4 * decisions, -1))
    return value, found


def card_loss(temperature: float) -> Loss:
    """Return the loss of a softmax choice of card: minus its expected reward and entropy bonus."""

    def loss(batch: Batch, outputs: np.ndarray) -> tuple[float, np.ndarray]:
        def total(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, batch.starts)[batch.owners]

        logits = outputs[:, 0] - np.maximum.reduceat(outputs[:, 0], batch.starts)[batch.owners]
        log_chance = logits - np.log(total(np.exp(logits)))
        chance = np.exp(np.maximum(log_chance, -30))  # smaller numbers are denormal, and slow
        reward, emphasis = batch.outcomes[:, 0], batch.outcomes[:, 1] / len(batch.starts)
        gain = reward - temperature * log_chance
        slope = np.zeros_like(outputs)
        slope[:, 0] = emphasis * chance * (total(chance * gain) - gain)
        return -float((emphasis * chance * gain).sum()), slope

    return loss
