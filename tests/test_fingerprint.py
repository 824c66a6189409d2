"""A seed's games, move for move. Tuning must leave these alone; only a new bot may change them."""

import hashlib
import json

import pytest

import ohio_lab as ol
from support import recorded

MIXED = ["expert", "counter", "novice", "random"]
SEARCHING = ["master(samples=40)", "expert", "expert", "expert"]
CASES = {
    "ohio": (ol.rules(), MIXED, 100, "baa8ff78ab26380d"),
    "house rules": (
        ol.rules("oh-hell", players=6, must_trump=True),
        MIXED + MIXED[:2],
        50,
        "9f9b11b945584c36",
    ),
    "ohio search": (ol.rules(schedule=[1, 5, 8]), SEARCHING, 8, "d8aedcd16c2efb77"),
    "peskac": (ol.rules("peskac"), MIXED, 50, "017e2edf81dadea2"),
    "peskac search": (ol.rules("peskac"), SEARCHING, 1, "fcad7f2b6d02f065"),
}


def fingerprint(rules, bots, games):
    played = [
        [deal.get(key) for key in ("hands", "trump", "bids", "moves", "scores")]
        for deal in recorded(rules, bots, games)
    ]
    return hashlib.sha256(json.dumps(played).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", CASES)
def test_a_seed_gives_the_same_games(case):
    *setting, expected = CASES[case]
    assert fingerprint(*setting) == expected
