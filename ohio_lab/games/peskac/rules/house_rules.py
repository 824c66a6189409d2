"""Peskac's house rules, and the records that the compiled game reads them from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ohio_lab.base.text import choose
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules, Options, read_changes, read_items, read_switch
from ohio_lab.core.steps import new_rounds
from ohio_lab.games.peskac.rules import minuses, sevens
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW, CARDS, KINDS, PLAYERS, ROUND

ACES = {"low": ACE_LOW, "high": ACE_HIGH, "either": ACE_LOW | ACE_HIGH}
SCORE_STEP = 2
USUAL_SCORES = ((-8, 13), (15, 12))  # by kind: the mean, and about the standard deviation
READERS: dict[str, Callable[[object], object]] = {
    "schedule": lambda value: tuple(
        choose("game", v, KINDS) for v in read_items("schedule", value)
    ),
    "ace": lambda value: choose("value for ace", value, ACES),
    "play_gift": lambda value: read_switch("play_gift", value),
}


PRESETS: dict[str, Options] = {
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
    has_fixed_total = True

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

    def with_options(self, options: Options) -> "PeskacRules":
        return replace(self, **read_changes(options, READERS))

    def round_alone(self, index: int) -> "PeskacRules":
        return replace(self, schedule=(self.schedule[index],))

    def score_range(self) -> tuple[int, int, int]:
        minus_deals, sevens_deals = map(self.schedule.count, KINDS)
        highest = minus_deals * minuses.HIGHEST + sevens_deals * sevens.WINNERS_POINTS
        return SCORE_STEP * POINT, minus_deals * minuses.LOWEST // SCORE_STEP, highest // SCORE_STEP

    def describe(self) -> dict[str, str]:
        words = {"Rules": self.name, "Deals": ", ".join(self.schedule).title()}
        gift = "is laid at once" if self.play_gift else "waits a turn"
        return words | (
            {"Ace": self.ace, "A gift that fits": gift} if "sevens" in self.schedule else {}
        )

    @property
    def kind(self) -> str:
        return self.schedule[0]
