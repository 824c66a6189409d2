"""The rounds that `expert` learns from: the usual rules most, and every house rule some."""

import numpy as np

from ohio_lab.core.cards import DECK_SIZE
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.scoring import SYSTEMS
from ohio_lab.games.peskac.rules import ACES, PeskacRules
from ohio_lab.games.presets import OHIO_PRESETS, rules
from ohio_lab.games.rulebook import rounds_of

ROUNDS, OWN_PESKAC_ROUNDS = 3000, 30
DEFAULT_SHARE, PRESET_SHARE = 0.45, 0.2


def _house_round(random: np.random.Generator) -> Rules:
    players = int(random.choice([3, 4, 5, 6, 7], p=[0.22, 0.36, 0.16, 0.13, 0.13]))
    simultaneous = random.random() < 0.15
    scoring: dict = {"system": random.choice(list(SYSTEMS))}
    if random.random() < 0.25:
        scoring |= {
            "made": random.choice([1, 3, 10, 30]),
            "per_trick": random.choice([-1, 0, 1, 2]),
        }
    return rules(
        players=players,
        schedule=[random.integers(1, DECK_SIZE // players + 1)],
        trump=random.choice(["turned", "random", "none"], p=[0.5, 0.25, 0.25]),
        hook=bool(not simultaneous and random.random() < 0.4),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_lead="dealer" if random.random() < 0.2 else "after-dealer",
        must_trump=bool(random.random() < 0.2),
        scoring=scoring,
        nil_bonus=random.choice([5, 20, 30, 50, 100]) if random.random() < 0.3 else None,
        nil_rounds="all",
    )


def mixed_rounds(seed: int) -> np.recarray:
    """Return rounds to draw from evenly."""
    random = np.random.default_rng([seed, 1])
    default = [rules()]
    presets = [rules(name, players=players) for name in OHIO_PRESETS for players in range(3, 8)]
    rounds = []
    for games, share in ((default, DEFAULT_SHARE), (presets, PRESET_SHARE)):
        pool = np.concatenate([rounds_of(game) for game in games])
        rounds.append(np.resize(pool, int(share * ROUNDS)))
    rest = ROUNDS - sum(map(len, rounds))
    rounds += [rounds_of(_house_round(random)) for _ in range(rest)]
    return np.concatenate(rounds).view(np.recarray)


def peskac_rounds(house_rules: PeskacRules) -> np.recarray:
    """Return the deals of these rules, with a little Sevens under every other option."""
    others = [rules("sevens", ace=ace, play_gift=gift) for ace in ACES for gift in (False, True)]
    own = np.resize(rounds_of(house_rules), OWN_PESKAC_ROUNDS)
    extra = [rounds_of(game) for game in others if "sevens" in house_rules.schedule]
    return np.concatenate([own, *extra]).view(np.recarray)
