"""Peskac's house rules, and the records that the compiled game reads them from."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ohio_lab.core.jit import records
from ohio_lab.core.text import choose
from ohio_lab.games.options import read_changes, read_items, read_switch
from ohio_lab.games.peskac import minuses, sevens
from ohio_lab.games.peskac.state import ACE_HIGH, ACE_LOW, CARDS, KINDS, PLAYERS, ROUND
from ohio_lab.games.rulebook import (
    POINT,
    GameRules,
    as_options,
    describe,
    round_alone,
    score_range,
    with_options,
)

ACES = {"low": ACE_LOW, "high": ACE_HIGH, "either": ACE_LOW | ACE_HIGH}
SCORE_STEP = 2
READERS: dict[str, Any] = {
    "name": str,
    "schedule": lambda value: tuple(
        choose("game", v, KINDS) for v in read_items("schedule", value)
    ),
    "ace": lambda value: choose("value for ace", value, ACES),
    "play_gift": lambda value: read_switch("play_gift", value),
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
        rounds = records(ROUND, len(self.schedule))
        rounds[:] = [
            (PLAYERS, CARDS, KINDS.index(kind), ACES[self.ace], self.play_gift)
            for kind in self.schedule
        ]
        return rounds


@with_options.register
def _with_options(rules: PeskacRules, options: dict[str, Any]) -> PeskacRules:
    return replace(rules, **read_changes(options, READERS))


@as_options.register
def _as_options(rules: PeskacRules) -> dict[str, Any]:
    return asdict(rules)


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
