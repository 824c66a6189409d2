"""The quick networks beside the full ones that they imitate."""

import math

import pytest

import ohio_lab as ol
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.weights import load_weights, save_weights, without_quick
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import TypedPosition, read_position
from ohio_lab.games.ohio.bots import quick_inputs
from ohio_lab.games.ohio.bots.bid_importance import BID_IMPORTANCE
from ohio_lab.games.ohio.rules.part import OHIO
from support import recorded


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "full.npz"
    save_weights(without_quick(load_weights(None, OHIO), OHIO), path)
    return ol.bot(path)


def test_the_quick_networks_change_some_moves_and_cost_little(full):
    low, high = ol.compare("expert", full, field="counter", games=1_000, seed=1).ci
    assert -3 < low < high < 3


def test_only_a_long_training_run_ends_with_quick_networks(tmp_path, monkeypatch):
    monkeypatch.setattr("ohio_lab.analysis.train.QUICK_STEPS", 2)
    for steps in (1, 2):
        training = ol.train(
            tmp_path / str(steps), rules=ol.rules(schedule=[3]), steps=steps, seed=1
        )
        assert ("quick_card" in load_weights(training.weights, OHIO)) == (steps == 2)


def test_unfamiliar_scoring_is_left_to_the_full_networks(full):
    rules = ol.rules(schedule=[5, 8], scoring={"made": 0, "missed": 10, "per_miss": 2})
    own, other = (
        [deal["moves"] for deal in recorded(rules, [bot] * 4, 50)] for bot in ("expert", full)
    )
    assert own == other


@pytest.mark.parametrize("network", ["bid", "card"])
def test_each_table_has_just_the_rows_of_its_fields(network):
    bids = [] if network == "bid" else [1, 0, 1, 1]
    view = read_position(ol.rules(), TypedPosition("AS KH 2C", "5S", bids)).view
    known = getattr(quick_inputs, f"{network}_features")(view, 0, records(BID_IMPORTANCE)[0])
    suit, state, option = getattr(quick_inputs, network.upper())
    shape, move = bots_of(OHIO).networks[f"quick_{network}"], int(view.legal).bit_length() - 1
    tables = shape.suit, shape.state, shape.option
    for table, fields in zip(
        tables, (suit(known, 0), state(known), option(known, move)), strict=True
    ):
        rows = [math.prod(f[1] if isinstance(f, tuple) else 2 for f in field) for field in fields]
        assert (table.rows, table.fields) == (sum(rows), len(rows))
