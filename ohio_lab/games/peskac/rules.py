"""Peskac's house rules, and the records that the compiled game reads them from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ohio_lab.base.text import choose
from ohio_lab.games.peskac import minuses, sevens
from ohio_lab.games.peskac.state import ACE_HIGH, ACE_LOW, CARDS, KINDS, PLAYERS, ROUND
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import (
    GameRules,
    describe,
    read_changes,
    read_items,
    read_switch,
    round_alone,
    score_range,
    with_options,
)
from ohio_lab.model.steps import new_rounds

ACES = {"low": ACE_LOW, "high": ACE_HIGH, "either": ACE_LOW | ACE_HIGH}
SCORE_STEP = 2
USUAL_SCORES = ((-8, 13), (15, 12))  # by kind: the mean, and about the standard deviation
READERS: dict[str, Any] = {
    "name": str,
    "schedule": lambda value: tuple(
        choose("game", v, KINDS) for v in read_items("schedule", value)
    ),
    "ace": lambda value: choose("value for ace", value, ACES),
    "play_gift": lambda value: read_switch("play_gift", value),
}


PRESETS: dict[str, dict[str, Any]] = {
    "peskac": {},
    "minuses": {"schedule": "minuses"},
    "sevens": {"schedule": "sevens"},
}


@dataclass(frozen=True)
class PeskacRules(GameRules):
    """The house rules of Peskac. Make them with `ohio_lab.rules`."""

    name: str = "peskac"
    schedule: tuple[str, ...] = KINDS * 5
    ace: str = "low"
    play_gift: bool = False

    players = PLAYERS

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """The cards that each player is dealt, round by round."""
        return (CARDS,) * len(self.schedule)

    @cached_property
    def _rounds(self) -> np.recarray:
        rounds = new_rounds(ROUND, PLAYERS, self.hand_sizes)
        rounds.kind = [KINDS.index(kind) for kind in self.schedule]
        rounds.usual_score, rounds.spread = np.array(USUAL_SCORES)[rounds.kind].T * POINT
        rounds.ace, rounds.play_gift = ACES[self.ace], self.play_gift
        return rounds


@with_options.register
def _with_options(rules: PeskacRules, options: dict[str, Any]) -> PeskacRules:
    return replace(rules, **read_changes(options, READERS))


@round_alone.register
def _round_alone(rules: PeskacRules, index: int) -> PeskacRules:
    return replace(rules, schedule=(rules.schedule[index],))


@score_range.register
def _score_range(rules: PeskacRules) -> tuple[int, int, int]:
    minus_deals, sevens_deals = map(rules.schedule.count, KINDS)
    highest = minus_deals * minuses.HIGHEST + sevens_deals * sevens.WINNERS_POINTS
    return SCORE_STEP * POINT, minus_deals * minuses.LOWEST // SCORE_STEP, highest // SCORE_STEP


@describe.register
def _describe(rules: PeskacRules) -> dict[str, str]:
    words = {"Rules": rules.name, "Deals": ", ".join(rules.schedule).title()}
    gift = "is laid at once" if rules.play_gift else "waits a turn"
    return words | (
        {"Ace": rules.ace, "A gift that fits": gift} if "sevens" in rules.schedule else {}
    )
