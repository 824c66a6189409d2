"""House rules, and the round-by-round records that the compiled game reads them from."""

from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.cards.notation import SUIT_NAMES
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.games.ohio.options import READERS, ROTATION
from ohio_lab.games.ohio.scoring import (
    SYSTEMS,
    Formula,
    ScoringFunction,
    Tabulated,
    read_scoring,
    tabulate,
)
from ohio_lab.games.ohio.state import NO_TRUMP, RANDOM_TRUMP, ROUND, TURNED_TRUMP
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import (
    GameRules,
    as_options,
    describe,
    read_changes,
    round_alone,
    rounds_of,
    score_range,
    with_options,
)
from ohio_lab.model.steps import new_rounds

TRUMP_RULES = {name: suit for suit, name in enumerate(SUIT_NAMES)} | {
    "none": NO_TRUMP,
    "turned": TURNED_TRUMP,
    "random": RANDOM_TRUMP,
}


PRESETS: dict[str, dict[str, Any]] = {
    "ohio": {},
    "ohio-hook": {"hook": 5},
    "oh-hell": {
        "schedule": "down-up",
        "max_cards": 10,
        "trump": "turned",
        "hook": "always",
        "scoring": "basic",
        "nil_bonus": None,
        "nil_rounds": "all",
    },
}


@dataclass(frozen=True)
class Rules(GameRules):
    """The house rules of Ohio. Make them with `ohio_lab.rules`."""

    name: str = "ohio"
    players: int = 4
    schedule: str | tuple[int, ...] = "ohio"
    max_cards: int | None = None
    trump: str | tuple[str, ...] = "ohio"
    hook: str | int = "off"
    bidding: str = "in-turn"
    first_lead: str = "after-dealer"
    must_trump: bool = False
    nil_bonus: float | None = 50
    nil_rounds: str | tuple[int, ...] = "no-trump"
    scoring: ScoringFunction = SYSTEMS["ohio"]

    @cached_property
    def hand_sizes(self) -> tuple[int, ...]:
        """The cards that each player is dealt, round by round."""
        if isinstance(self.schedule, tuple):
            return self.schedule
        spare = 1 if self.trump == "turned" else 0
        most = min((DECK_SIZE - spare) // self.players, self.max_cards or DECK_SIZE)
        up = tuple(range(1, most + 1))
        return {
            "ohio": up[:-1] + (most,) * self.players,
            "up": up,
            "down": up[::-1],
            "up-down": up + up[-2::-1],
            "down-up": up[::-1] + up[1:],
        }[self.schedule]

    def _trump_in(self, index: int, cards: int) -> str:
        if self.trump == "ohio":
            return "none" if cards == DECK_SIZE // self.players else "turned"
        named = ROTATION if self.trump == "rotation" else self.trump
        trump = named if isinstance(named, str) else named[index % len(named)]
        return "none" if trump == "turned" and cards * self.players == DECK_SIZE else trump

    def _has_nil_bonus(self, index: int, trump: str) -> bool:
        if isinstance(self.nil_rounds, tuple):
            return index + 1 in self.nil_rounds
        return self.nil_rounds == "all" or trump == "none"

    @cached_property
    def _rounds(self) -> np.recarray:
        rounds = new_rounds(ROUND, self.players, self.hand_sizes)
        for index, (round, cards) in enumerate(zip(rounds, self.hand_sizes, strict=True)):
            if cards * self.players > DECK_SIZE:
                raise InputError(
                    f"Round {index + 1} deals {cards} cards to each of {self.players} players, "
                    f"but the deck has {DECK_SIZE}: the most is {DECK_SIZE // self.players}."
                )
            trump = self._trump_in(index, cards)
            round.trump_rule = TRUMP_RULES[trump]
            round.hook = cards >= self.hook if isinstance(self.hook, int) else self.hook == "always"
            round.simultaneous = self.bidding == "simultaneous"
            round.first_leader = self.players - 1 if self.first_lead == "dealer" else 0
            round.must_trump = self.must_trump
            points = np.array(tabulate(self.scoring, cards, index + 1))
            if self.nil_bonus is not None and self._has_nil_bonus(index, trump):
                points[0, 0] = self.nil_bonus
            round.points[: cards + 1, : cards + 1] = np.rint(points * POINT)
        return rounds


@with_options.register
def _with_options(rules: Rules, options: dict[str, Any]) -> Rules:
    readers = {"name": str, **READERS, "scoring": lambda value: read_scoring(value, rules.scoring)}
    changes = read_changes(options, readers)
    if not isinstance(changes.get("scoring", SYSTEMS["ohio"]), Formula):
        changes.setdefault("nil_bonus", None)  # a function says all there is to say
    changed = replace(rules, **changes)

    if changed.bidding == "simultaneous" and changed.hook != "off":
        raise InputError(
            "The hook needs a dealer who has heard the other bids, so it cannot go with "
            'simultaneous bidding. Set hook = "off".'
        )
    rounds = len(rounds_of(changed))
    if isinstance(changed.nil_rounds, tuple) and max(changed.nil_rounds) > rounds:
        raise InputError(
            f"nil_rounds names round {max(changed.nil_rounds)}, but a game has {rounds} rounds."
        )
    return changed


def single_round(rules: Rules, cards: int, no_trump: bool | None = None) -> Rules:
    """Return a game of one round, played as the schedule's first round of that size is.

    `no_trump`, if given, says whether it has a trump suit.
    """
    cards = whole_number(
        f"With {rules.players} players, cards", cards, 1, DECK_SIZE // rules.players
    )
    same_size = [index for index, size in enumerate(rules.hand_sizes) if size == cards]
    same_kind = [i for i in same_size if (rules._trump_in(i, cards) == "none") == no_trump]
    index = (same_kind or same_size or [0])[0]
    trump = rules._trump_in(index, cards)
    if no_trump is not None and no_trump != (trump == "none"):
        trump = "none" if no_trump else "random"
    return _alone(rules, index, cards, trump)


@round_alone.register
def _round_alone(rules: Rules, index: int) -> Rules:
    cards = rules.hand_sizes[index]
    return _alone(rules, index, cards, rules._trump_in(index, cards))


def _alone(rules: Rules, index: int, cards: int, trump: str) -> Rules:
    scoring = rules.scoring
    if not isinstance(scoring, Formula):
        scoring = Tabulated(_function_name(scoring), (tabulate(scoring, cards, index + 1),))
    return replace(
        rules,
        schedule=(cards,),
        trump=trump,
        scoring=scoring,
        nil_bonus=rules.nil_bonus if rules._has_nil_bonus(index, trump) else None,
        nil_rounds="all",
    )


def _function_name(scoring: ScoringFunction) -> str:
    if isinstance(scoring, Tabulated):
        return scoring.function
    return getattr(scoring, "__name__", type(scoring).__name__)


@as_options.register
def _as_options(rules: Rules) -> dict[str, Any]:
    scoring = rules.scoring
    if not isinstance(scoring, Formula):
        points = (tabulate(scoring, size, i + 1) for i, size in enumerate(rules.hand_sizes))
        scoring = Tabulated(_function_name(scoring), tuple(points))
    options = {field.name: getattr(rules, field.name) for field in fields(Rules)}
    return options | {"scoring": asdict(scoring)}


@score_range.register
def _score_range(rules: Rules) -> tuple[int, int, int]:
    points = rounds_of(rules)["points"]
    unit = int(np.gcd.reduce(points, axis=None)) or 1
    lowest, highest = (int(pick(points, axis=(1, 2)).sum()) // unit for pick in (np.min, np.max))
    return unit, lowest, highest


@describe.register
def _describe(rules: Rules) -> dict[str, str]:
    sizes = rules.hand_sizes
    trumps = [rules._trump_in(index, cards) for index, cards in enumerate(sizes)]
    no_trump_from = trumps.index("none") if "none" in trumps else len(trumps)
    if len(set(trumps)) == 1:
        trump = trumps[0]
    elif len(set(trumps[:no_trump_from])) == 1 and set(trumps[no_trump_from:]) == {"none"}:
        trump = f"{trumps[0]}; none from round {no_trump_from + 1}"
    else:
        trump = ", ".join(trumps)
    where = rules.nil_rounds
    where = f"{where} rounds" if isinstance(where, str) else f"rounds {', '.join(map(str, where))}"
    named = isinstance(rules.scoring, Formula)
    return {
        "Rules": rules.name,
        "Players": str(rules.players),
        "Hand sizes": " ".join(map(str, sizes)),
        "Trump": trump.replace("turned", "turned up"),
        "Hook": f"from {rules.hook} cards" if isinstance(rules.hook, int) else rules.hook,
        "Bidding": rules.bidding.replace("-", " "),
        "First lead": "the dealer" if rules.first_lead == "dealer" else "after the dealer",
        "Must trump": "yes" if rules.must_trump else "no",
        "Scoring": str(rules.scoring) if named else f"the function {_function_name(rules.scoring)}",
        "Nil bonus": "none" if rules.nil_bonus is None else f"{rules.nil_bonus:g} in {where}",
    }


def ohio_only(found: GameRules, what: str) -> Rules:
    if not isinstance(found, Rules):
        raise InputError(f"{what} is for Ohio and its relatives, and not for {found.name}.")
    return found
