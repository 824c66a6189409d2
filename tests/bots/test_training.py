import pickle
from itertools import islice

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.bots.bot import bot_of, seats_for
from ohio_lab.bots.built_in import network_policy
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.training.episodes import EPISODE, play_episodes
from ohio_lab.bots.training.gradients import (
    as_batch,
    card_loss,
    empty_batch,
    fresh_weights,
    gradients,
)
from ohio_lab.bots.training.learner import learn
from ohio_lab.bots.weights import (
    expert_settings,
    load_weights,
)
from ohio_lab.compiler.jit import records
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.view import SEAT
from ohio_lab.engine.interrupts import keeping_games
from ohio_lab.games.ohio.bots.training import bid_loss
from ohio_lab.games.ohio.rules.part import OHIO
from support import SAMPLES

pytestmark = pytest.mark.slow

SHORT = ol.rules(schedule=[4, 5])


def test_training_from_nothing_learns(tmp_path):
    training = ol.train(tmp_path, rules=SHORT, start="nothing", steps=200, seed=1)
    curve = training.curve
    assert curve.score_low.iloc[-1] > curve.score_high[0] and (tmp_path / "curve.png").exists()
    assert len(list(tmp_path.glob("checkpoints/*.npz"))) == len(curve) == 11
    for name in (
        training.bot,
        str(training.weights),
        f"master(weights={training.weights}, samples=2)",
    ):
        assert ol.compare(name, "novice", rules=SHORT, games=150, seed=1).ci[0] > 0
    with pytest.raises(ol.InputError, match="not empty"):
        ol.train(tmp_path, steps=1)


def test_tuning_does_not_depend_on_threads(tmp_path):
    one, other = (
        ol.train(tmp_path / str(n), rules=SHORT, steps=12, seed=1, threads=n) for n in (1, 3)
    )
    first, second, shipped = (
        expert_settings(load_weights(path, OHIO), OHIO).tobytes()
        for path in (one.weights, other.weights, bots_of(OHIO).shipped_weights)
    )
    assert first == second != shipped


def squares(batch, outputs):
    return (outputs**2).sum() / 2, outputs


@pytest.mark.parametrize(
    ("network", "loss"),
    [("card", card_loss(0.05)), ("bid", bid_loss), ("quick_card", squares), ("quick_bid", squares)],
)
def test_gradients_match_finite_differences(network, loss):
    weights = fresh_weights(1, OHIO) | fresh_weights(1, OHIO, quick=True)
    batches = {
        name: empty_batch(shape, 400, 2_000) for name, shape in bots_of(OHIO).networks.items()
    }
    episodes, seats = np.zeros(40, EPISODE), records(SEAT, MAX_PLAYERS)
    episodes["end"] = 2
    bot = bot_of("fresh", network_policy(OHIO, "expert", weights))
    arguments = (seats_for([bot], OHIO), 1, records(OHIO.deal, 2), seats, tuple(batches.values()))
    play_episodes(episodes, rounds_of(SHORT), *arguments)
    batch = as_batch(batches[network], bots_of(OHIO).networks[network])
    layers = {name: matrix.astype(float) for name, matrix in weights[network].items()}
    _, slopes = gradients(layers, batch, loss)
    for name, slope in slopes.items():
        step = 1e-6 * slope / np.linalg.norm(slope)
        up, down = (
            gradients(layers | {name: layers[name] + s}, batch, loss)[0] for s in (step, -step)
        )
        assert (up - down) / 2e-6 == pytest.approx(np.linalg.norm(slope), rel=0.02)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_loading_weights_runs_no_code(tmp_path):
    trap = Trap(tmp_path / "sprung")
    np.savez(tmp_path / "arrays.npz", format=np.array([trap], object))
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps(trap))
    (tmp_path / "cut.npz").write_bytes(bots_of(OHIO).shipped_weights.read_bytes()[:5_000])
    for path in tmp_path.glob("*.npz"):
        with pytest.raises(ol.InputError, match="not a usable weights file"):
            ol.bot(path)
    assert not trap.path.exists()


def test_format_1_weights_can_be_trained_on(tmp_path):
    old = SAMPLES / "weights-ohio-format-1.npz"
    trained = ol.train(tmp_path, rules=SHORT, start=old, field="novice", steps=10, seed=1)
    assert np.load(trained.weights)["format"] == 4 and set(trained.curve.field) == {"novice"}
    before, after = (load_weights(path, OHIO)["card"]["state"] for path in (old, trained.weights))
    assert not before[64:88].any() and after[64:88].any()


def test_an_interrupted_training_in_a_notebook_keeps_its_last_checkpoint(tmp_path, monkeypatch):
    def two_steps(*arguments):
        yield from islice(learn(*arguments), 2)
        raise KeyboardInterrupt

    monkeypatch.setattr("ohio_lab.analysis.train.learn", two_steps)
    with keeping_games():
        training = ol.train(tmp_path, rules=SHORT, steps=10, seed=1)
    assert training.partial and training.curve.step.tolist() == [0, 1, 2]
    assert "Partly trained" in repr(training) and training.weights.exists()
