"""The quick networks beside the full ones that they imitate."""

import math

import numpy as np
import pytest

import ohio_lab as ol
from ohio_lab.bots.bot import bot_of
from ohio_lab.bots.built_in import network_policy
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.weights import load_weights, without_quick
from ohio_lab.bots.winning import WIN
from ohio_lab.compiler.jit import records
from ohio_lab.core.game import game_of
from ohio_lab.games.ohio.bots import quick_inputs as ohio
from ohio_lab.games.ohio.bots.bid_importance import BID_IMPORTANCE
from ohio_lab.games.peskac.bots import quick_inputs as peskac
from ohio_lab.games.peskac.bots.standings import Situation, prospects_of
from support import read_position, recorded


def full(rules):
    game = game_of(ol.rules(rules))
    return bot_of(
        "full", network_policy(game, "expert", without_quick(load_weights(None, game), game))
    )


FORMULAS = ol.rules(scoring={"made": "5 + cards if bid == 0 else 10 + 3 * bid", "missed": "-bid"})


@pytest.mark.parametrize("rules", ["ohio", "peskac", FORMULAS], ids=["ohio", "peskac", "formulas"])
def test_the_quick_networks_change_some_moves_and_cost_little(rules):
    low, high = ol.compare(
        "expert", full(rules), field="counter", rules=rules, games=2_500, seed=1
    ).ci
    assert -3 < low < high < 3


def test_only_a_long_training_run_keeps_quick_networks(tmp_path, monkeypatch):
    monkeypatch.setattr("ohio_lab.bots.training.learner.QUICK_STEPS", 2)
    rules = ol.rules(schedule=[3])
    for steps in (1, 2):
        training = ol.train(tmp_path / str(steps), rules=rules, steps=steps, seed=1)
        assert ("quick_card" in load_weights(training.weights, game_of(rules))) == (steps == 2)


def test_scoring_that_pays_for_a_miss_is_left_to_the_full_networks():
    scoring = {"made": 0, "per_bid_squared": 0, "missed": 10, "per_miss": 2}
    rules = ol.rules(schedule=[5, 8], scoring=scoring)
    own, other = (
        [deal["moves"] for deal in recorded(rules, [bot] * 4, 50)]
        for bot in ("expert", full(rules))
    )
    assert own == other


def known_in_ohio(features, bids):
    view = read_position(ol.rules(), "AS KH 2C", "5S", bids, "", 0).view
    return features(view, WIN, records(BID_IMPORTANCE)[0])


def known_in_peskac(kind):
    view = ol.State(kind, seed=1).view()
    return Situation(view, prospects_of(view, WIN))


NETWORKS = {
    "bid": (ohio.BID_SHAPE, ohio.BID, lambda: known_in_ohio(ohio.bid_features, [])),
    "card": (ohio.CARD_SHAPE, ohio.CARD, lambda: known_in_ohio(ohio.card_features, [1, 0, 1, 1])),
    "minuses": (peskac.MINUSES_SHAPE, peskac.MINUSES_FIELDS, lambda: known_in_peskac("minuses")),
    "sevens": (peskac.SEVENS_SHAPE, peskac.SEVENS_FIELDS, lambda: known_in_peskac("sevens")),
}


@pytest.mark.parametrize("network", NETWORKS)
def test_each_embedding_has_just_the_rows_of_its_fields(network):
    shape, (suit, state, option), find_known = NETWORKS[network]
    known = find_known()
    move = int(known.seen.legal).bit_length() - 1
    every = suit(known, 0), state(known), option(known, move)
    for layer, fields in zip((shape.suit, shape.state, shape.option), every, strict=True):
        rows = [math.prod(f[1] if isinstance(f, tuple) else 2 for f in field) for field in fields]
        assert (layer.rows, layer.fields) == (sum(rows), len(rows))


def test_quick_networks_of_format_2_are_read_with_zeros_for_the_newer_rows(tmp_path):
    game = game_of(ol.rules())
    arrays = dict(np.load(bots_of(game).shipped_weights)) | {"format": 2}
    rows = arrays["quick_card.state"]
    arrays["quick_card.state"] = np.vstack([rows[:1230], rows[-1:]])
    np.savez(tmp_path / "older.npz", **arrays)
    read, shipped = (
        load_weights(path, game)["quick_card"]["state"] for path in (tmp_path / "older.npz", None)
    )
    kept = [*range(1230), -1]
    assert (read[kept] == shipped[kept]).all() and not read[1230:-1].any()
