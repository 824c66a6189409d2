"""A seed's games, move for move. Tuning must leave these alone; only a new bot may change them."""

import hashlib
import json

import pytest

import ohio_lab as ol
from support import recorded

MIXED = ["expert", "counter", "novice", "random"]
SEARCHING = ["master(samples=40)", "expert", "expert", "expert"]
PLAIN = ["counter", "novice", "random", "counter"]
SIX = ol.rules("oh-hell", players=6, must_trump=True)
CASES = {
    # These three are the games of release c2755a9, and must never change.
    "plain ohio": (ol.rules(), PLAIN, 100, "ef7c9b57184919d7"),
    "plain house rules": (SIX, PLAIN + PLAIN[:2], 50, "f5ff736cf0e8d825"),
    "plain peskac": (ol.rules("peskac"), PLAIN, 50, "4fc9cb6f847f4fd8"),
    "ohio": (ol.rules(), MIXED, 100, "f177165b2034c09c"),
    "house rules": (SIX, MIXED + MIXED[:2], 50, "4a3f1deaa032ae33"),
    "ohio search": (ol.rules(schedule=[1, 5, 8]), SEARCHING, 8, "89173d1ff2462737"),
    "peskac": (ol.rules("peskac"), MIXED, 50, "b68d302d1307e298"),
    "peskac search": (ol.rules("peskac"), SEARCHING, 1, "4007c90e3403671a"),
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
