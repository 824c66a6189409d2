"""The networks in floating point: what they learn from, their losses and their gradients."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ohio_lab.bots.network import Shape
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.quick import UNCERTAINTY, WORTH
from ohio_lab.bots.weights import Weights
from ohio_lab.compiler.vectors import ACTIVATION_ONE, MAX_ACTIVATION
from ohio_lab.core.game import CardGame


class TrainingBatch(NamedTuple):
    """Decisions, each with a run of options, and what came of each option."""

    suits: np.ndarray
    states: np.ndarray
    sizes: np.ndarray  # the number of options in each decision
    options: np.ndarray
    outcomes: np.ndarray  # what the network's loss reads: for a card, as `card_loss` says
    filled: np.ndarray  # how many decisions, and how many options


def empty_batch(shape: Shape, decisions: int, options: int) -> TrainingBatch:
    suit, state, option = (size[-1 if shape.is_quick else 0] for size in shape[:2] + shape[3:4])
    return TrainingBatch(
        np.empty((decisions, 4, suit), np.int16),
        np.empty((decisions, state if shape.is_quick else state - shape.suit[1]), np.int16),
        np.empty(decisions, np.int64),
        np.empty((options, option), np.int16),
        np.empty((options, 5), np.float32),
        np.zeros(2, np.int64),
    )


Layers = dict[str, np.ndarray]
CEILING = np.float32(MAX_ACTIVATION / ACTIVATION_ONE)
MAX_EFFECT = 5.0  # of one option, in units of all that is at stake

# For a quick network, in log-odds.
SOFTNESS, HOPELESS, COST_OF_ASKING, FIRST_UNCERTAINTY = 2.0, 15.0, 0.3, 3.0
ERROR_WEIGHT, UNCERTAINTY_WEIGHT = 0.003, 0.3


class Batch(NamedTuple):
    suits: np.ndarray
    states: np.ndarray
    options: np.ndarray
    outcomes: np.ndarray
    starts: np.ndarray  # each decision's first option
    owners: np.ndarray  # each option's decision


# From a batch and the network's outputs to the mean loss and its gradient.
Loss = Callable[[Batch, np.ndarray], tuple[float, np.ndarray]]


def _counted(rows: np.ndarray, size: int) -> csr_array:
    """Return a table's inputs as a matrix, which has a 1 for each row that is picked."""
    starts = np.arange(0, rows.size + 1, rows.size // len(rows))
    return csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(rows), size))


def as_batch(samples: TrainingBatch, shape: Shape) -> Batch:
    decisions, options = samples.filled
    sizes, scale = samples.sizes[:decisions], np.float32(1 / ACTIVATION_ONE)
    suits, states = samples.suits[:decisions], samples.states[:decisions]
    inputs = [suits, states, samples.options[:options]]
    if shape.is_quick:
        inputs = list(map(_counted, inputs, (shape.suit[0], shape.state[0], shape.option[0])))
    else:
        inputs[0] = suits.swapaxes(0, 1).reshape(4 * decisions, -1)
        inputs = [values * scale for values in inputs]
    starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(decisions), sizes)
    return Batch._make((*inputs, samples.outcomes[:options], starts, owners))


def _fresh_layers(shape: Shape, random: np.random.Generator) -> Layers:
    layers = {}
    for name, size in shape._asdict().items():
        inputs, outputs = size[:2]
        spread = (0.1 if name == "output" else 1) / inputs**0.5
        layers[name] = random.normal(0, spread, (inputs + 1, outputs)).astype(np.float32)
        layers[name][-1] = 0
    if shape.is_quick:
        layers["output"][-1, UNCERTAINTY] = FIRST_UNCERTAINTY
    return layers


def fresh_weights(seed: int, game: CardGame, quick: bool = False) -> Weights:
    """Return untrained weights for a game's full networks, or for its quick ones."""
    random = np.random.default_rng([seed, 0])
    shapes = {
        name: shape for name, shape in bots_of(game).networks.items() if shape.is_quick == quick
    }
    return {name: _fresh_layers(shape, random) for name, shape in shapes.items()}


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
    if is_quick := isinstance(batch.states, csr_array):
        state = relu(forward("suit", batch.suits) + forward("state", batch.states))
    else:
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
    if not is_quick:
        slope = ((slope @ layers["state"][state_width:-1].T) * (suits > 0)).reshape(
            4 * decisions, -1
        )
    note("suit", slope)
    return value, found


def _total(batch: Batch, values: np.ndarray) -> np.ndarray:
    """Give each option the sum of `values` over its decision."""
    return np.asarray(np.add.reduceat(values, batch.starts)[batch.owners])


def centred(batch: Batch, values: np.ndarray) -> np.ndarray:
    return np.asarray(values - _total(batch, values) / _total(batch, np.ones_like(values)))


def _below_best(batch: Batch, values: np.ndarray) -> np.ndarray:
    return np.asarray(values - np.maximum.reduceat(values, batch.starts)[batch.owners])


def _softmax(batch: Batch, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each option's chance and its logarithm."""
    logits = _below_best(batch, logits)
    log_chance = logits - np.log(_total(batch, np.exp(np.maximum(logits, -30))))
    return np.exp(np.maximum(log_chance, -30)), log_chance  # smaller numbers are denormal, and slow


def card_loss(temperature: float) -> Loss:
    """Return the loss of a softmax choice of card: minus its expected reward and entropy bonus.

    A card's outcome is its reward, the decision's emphasis, and its chance of having been tried.
    """

    def loss(batch: Batch, outputs: np.ndarray) -> tuple[float, np.ndarray]:
        rarity = -np.log(batch.outcomes[:, 2])
        chance, log_chance = _softmax(batch, outputs[:, 0] + rarity)
        reward, emphasis = batch.outcomes[:, 0], batch.outcomes[:, 1] / len(batch.starts)
        gain = reward - temperature * (log_chance - rarity)
        slope = np.zeros_like(outputs)
        slope[:, 0] = emphasis * chance * (_total(batch, chance * gain) - gain)
        return -float((emphasis * chance * gain).sum()), slope

    return loss


def imitation_loss(batch: Batch, outputs: np.ndarray) -> tuple[float, np.ndarray]:
    """Return a quick network's loss, where each outcome is the full network's worth.

    Its worths learn by cross-entropy, and a little by squared error. Its uncertainties weigh what a
    wrong choice loses against the cost of asking, so it asks when that is likely to pay.
    """
    wanted, worth = (_below_best(batch, v) for v in (batch.outcomes[:, 0], outputs[:, WORTH]))
    (aim, _), (chance, log_chance) = (_softmax(batch, v / SOFTNESS) for v in (wanted, worth))
    error = ((worth - wanted) * (np.maximum(worth, wanted) > -HOPELESS)).clip(-5, 5)
    slope = np.zeros_like(outputs)
    slope[:, WORTH] = SOFTNESS * (chance - aim) + ERROR_WEIGHT * centred(batch, error)

    places = np.arange(len(worth))
    best = np.maximum.reduceat(places * (worth == 0), batch.starts)[batch.owners]
    asks = expit(worth + outputs[:, UNCERTAINTY] + outputs[best, UNCERTAINTY])
    regret = (wanted - wanted[best]).clip(0, HOPELESS)
    pull = UNCERTAINTY_WEIGHT * (COST_OF_ASKING * asks - regret * (1 - asks)) * (places != best)
    slope[:, UNCERTAINTY] = pull + _total(batch, pull) * (places == best)
    return -float(aim @ log_chance) / len(batch.starts), slope / np.float32(len(batch.starts))
