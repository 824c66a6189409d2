"""House rules, and the round-by-round records that the compiled game reads them from."""

import warnings
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.text import choose
from ohio_lab.cards.notation import RANKS, SUIT_NAMES, find_rank, read_trump, show
from ohio_lab.cards.sets import DECK, DECK_SIZE, NO_CARD, TWOS
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules, Options, read_changes, rounds_of
from ohio_lab.core.steps import new_rounds
from ohio_lab.games.ohio.rules.dtypes import (
    MAX_CARDS,
    NO_TRUMP,
    ONE_CARD_RULES,
    OPEN,
    RANDOM_TRUMP,
    ROUND,
    TURNED_TRUMP,
)
from ohio_lab.games.ohio.rules.scoring import (
    OHIO_NIL,
    SYSTEMS,
    Scoring,
    System,
    Tabulated,
    is_familiar,
    read_scoring,
    scoring_name,
    tabulate,
    usual_score,
)
from ohio_lab.games.ohio.rules.typed_options import READERS, ROTATION

TRUMP_RULES = {name: suit for suit, name in enumerate(SUIT_NAMES)} | {
    "none": NO_TRUMP,
    "turned": TURNED_TRUMP,
    "random": RANDOM_TRUMP,
}


# Stored only when they are used, so that other rules are stored as every release can read them.
RARE_OPTIONS = ("min_cards", "step", "first_bid")

PRESETS: dict[str, Options] = {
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
    "romanian-whist": {
        "lowest_card": "romanian",
        "schedule": "romanian",
        "trump": "turned",
        "hook": "always",
        "must_trump": True,
        "scoring": "romanian",
        "nil_bonus": None,
        "nil_rounds": "all",
    },
    "kachuful": {
        "schedule": "down-up",
        "max_cards": 8,
        "trump": ["spades", "diamonds", "clubs", "hearts"],
        "hook": "always",
        "scoring": "exact",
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
    nil_bonus: float | None = OHIO_NIL
    nil_rounds: str | tuple[int, ...] = "no-trump"
    scoring: Scoring = SYSTEMS["ohio"]
    lowest_card: str = "2"
    one_card: str = "open"
    min_cards: int = 1
    step: int = 1
    first_bid: str = "after-dealer"

    kind = "ohio"
    set_up_options = ("cards", "trump", "dealer")
    coefficients = tuple(f"scoring.{key.name}" for key in fields(System) if key.name != "system")

    @property
    def deck(self) -> int:
        """The set of cards in use."""
        if self.lowest_card != "romanian":
            return DECK & ~(TWOS * ((1 << (find_rank(self.lowest_card) or 0)) - 1))
        if 8 * self.players > DECK_SIZE:
            raise InputError(
                f"A Romanian deck has eight cards for each player, so it seats "
                f"{DECK_SIZE // 8} at most, not {self.players}."
            )
        return DECK & ~(TWOS * ((1 << len(RANKS) - 2 * self.players) - 1))

    @property
    def _fullest_hand(self) -> int:
        return min(count(self.deck) // self.players, MAX_CARDS)

    @property
    def dealer_position(self) -> int:
        return 0 if self.first_bid == "dealer" else self.players - 1

    @property
    def scoring_in_words(self) -> str:
        bonus = "" if self.nil_bonus is None else f", and {self.nil_bonus:g} for a nil"
        return scoring_name(self.scoring) + bonus

    @cached_property
    def hand_sizes(self) -> tuple[int, ...]:
        """The cards that each player is dealt, round by round."""
        if isinstance(self.schedule, tuple):
            return self.schedule
        spare = self.trump == "turned" and self.schedule != "romanian"
        most = min((count(self.deck) - spare) // self.players, self.max_cards or MAX_CARDS) or 1
        if self.min_cards > most:
            raise InputError(f"min_cards is {self.min_cards}, but the largest hand is {most}.")
        up = tuple(range(self.min_cards, most + 1, self.step))
        rise = tuple(range(self.min_cards, most, self.step))
        smallest, largest = up[:1] * self.players, (most,) * self.players
        return {
            "ohio": rise + largest,
            "up": up,
            "down": up[::-1],
            "up-down": up + up[-2::-1],
            "down-up": up[::-1] + up[1:],
            "romanian": smallest + rise[1:] + largest + rise[:0:-1] + smallest,
        }[self.schedule]

    def _trump_in(self, index: int, cards: int) -> str:
        if self.trump == "ohio":
            return "none" if cards == self._fullest_hand else "turned"
        named = ROTATION if self.trump == "rotation" else self.trump
        trump = named if isinstance(named, str) else named[index % len(named)]
        return "none" if trump == "turned" and cards * self.players == count(self.deck) else trump

    def _has_nil_bonus(self, index: int, trump: str) -> bool:
        if isinstance(self.nil_rounds, tuple):
            return index + 1 in self.nil_rounds
        return self.nil_rounds == "all" or trump == "none"

    @cached_property
    def _rounds(self) -> np.recarray:
        rounds = new_rounds(ROUND, self.players, self.hand_sizes, self.deck)
        for index, (round, cards) in enumerate(zip(rounds, self.hand_sizes, strict=True)):
            if cards * self.players > count(self.deck):
                raise InputError(
                    f"Round {index + 1} deals {cards} cards to each of {self.players} players, "
                    f"but the deck has {count(self.deck)}: the most is {self._fullest_hand}."
                )
            if cards > MAX_CARDS:
                raise InputError(f"Round {index + 1} deals {cards} cards: the most is {MAX_CARDS}.")
            round.trump_rule = TRUMP_RULES[self._trump_in(index, cards)]
            round.hook = is_hooked(self, cards)
            round.simultaneous = self.bidding == "simultaneous"
            leader = self.dealer_position + (self.first_lead == "after-dealer")
            round.first_leader = leader % self.players
            round.must_trump = self.must_trump
            round.one_card = ONE_CARD_RULES.index(self.one_card) if cards == 1 else OPEN
            points = points_in(self, index)
            round.points[: cards + 1, : cards + 1] = np.rint(points * POINT)
            round.whole_points = round.points / POINT
            round.is_familiar = is_familiar(points)
            round.usual_score, round.spread = usual_score(points * POINT, self.players)
        return rounds

    def with_options(self, options: Options) -> "Rules":
        readers = READERS | {"scoring": lambda value: read_scoring(value, self.scoring)}
        changes = read_changes(options, readers)
        if not isinstance(changes.get("scoring", SYSTEMS["ohio"]), System):
            changes.setdefault("nil_bonus", None)  # a function says all there is to say
        changed = replace(self, **changes)

        if changed.bidding == "simultaneous" and changed.hook != "off":
            raise InputError(
                "The hook needs a last bidder who has heard the other bids, so it cannot go with "
                'simultaneous bidding. Set hook = "off".'
            )
        rounds = len(rounds_of(changed))
        if isinstance(changed.nil_rounds, tuple) and max(changed.nil_rounds) > rounds:
            raise InputError(
                f"nil_rounds names round {max(changed.nil_rounds)}, but a game has {rounds} rounds."
            )
        return changed

    def with_typed_options(self, options: Options) -> "Rules":
        """Also change what goes with a new scoring or schedule, unless that is given too."""
        typed = {choose("house rule", key, self.option_names) for key in options}
        changed = self.with_options(options)
        if "nil_bonus" not in typed:
            changed = self._with_own_nil_bonus(changed, "nil_rounds" in typed)
        if isinstance(changed.schedule, tuple):
            if {"min_cards", "step"} & typed and (changed.min_cards, changed.step) != (1, 1):
                raise InputError("min_cards and step go with a named schedule, not with a list.")
            cap = (changed.max_cards if "max_cards" in typed else None) or MAX_CARDS
            sizes = tuple(min(size, cap) for size in changed.schedule)
            return replace(changed, schedule=sizes, min_cards=1, max_cards=None, step=1)
        no_trump = [
            str(n) for n, round in enumerate(rounds_of(changed), 1) if round.trump_rule == NO_TRUMP
        ]
        is_new = changed.schedule != self.schedule
        if is_new and no_trump and changed.trump == "ohio" and "trump" not in typed:
            has_bonus = changed.nil_bonus is not None and "nil_bonus" not in typed
            bonus = f", where a nil scores {changed.nil_bonus:g}" if has_bonus else ""
            warnings.warn(
                f"These rules keep Ohio's no trump in round {', '.join(no_trump)}{bonus}. "
                'Set trump to "turned" for none of that, or to "ohio" to keep it.',
                stacklevel=3,
            )
        return changed

    def _with_own_nil_bonus(self, changed: "Rules", has_nil_rounds: bool) -> "Rules":
        """Give a new scoring system its own nil bonus, unless the old bonus was the user's."""
        old, new = (
            rules.scoring.own_nil_bonus if isinstance(rules.scoring, System) else None
            for rules in (self, changed)
        )
        if old == new or self.nil_bonus != old:
            return changed
        where = changed.nil_rounds if has_nil_rounds or new is None else Rules.nil_rounds
        return replace(changed, nil_bonus=new, nil_rounds=where)

    def round_alone(self, index: int) -> "Rules":
        cards = self.hand_sizes[index]
        return _alone(self, index, cards, self._trump_in(index, cards))

    def as_options(self) -> Options:
        scoring = self.scoring
        if not isinstance(scoring, System):
            points = (tabulate(scoring, size, i + 1) for i, size in enumerate(self.hand_sizes))
            scoring = Tabulated(scoring_name(scoring), tuple(points))
        unused = [key for key in RARE_OPTIONS if getattr(self, key) == getattr(Rules, key)]
        options = {key: getattr(self, key) for key in self.option_names if key not in unused}
        return options | {"scoring": asdict(scoring)}

    def score_range(self) -> tuple[int, int, int]:
        points = rounds_of(self)["points"]
        unit = int(np.gcd.reduce(points, axis=None)) or 1
        lowest, highest = (
            int(pick(points, axis=(1, 2)).sum()) // unit for pick in (np.min, np.max)
        )
        return unit, lowest, highest

    def describe(self) -> dict[str, str]:
        sizes = self.hand_sizes
        trumps = [self._trump_in(index, cards) for index, cards in enumerate(sizes)]
        runs = [
            (trump, [n for n, _ in same])
            for trump, same in groupby(enumerate(trumps, 1), itemgetter(1))
        ]
        trump = "; ".join(
            [trumps[0], *(f"{name} from round {numbers[0]}" for name, numbers in runs[1:])]
        )
        if len(runs) > 3:
            trump = ", ".join(trumps)
        where = self.nil_rounds
        where = (
            f"{where} rounds" if isinstance(where, str) else f"rounds {', '.join(map(str, where))}"
        )
        return {
            "Rules": self.name,
            "Players": str(self.players),
            "Deck": f"{count(self.deck)} cards, from {show(first_bit(self.deck))[:-1]} up",
            "Hand sizes": " ".join(map(str, sizes)),
            "Trump": trump.replace("turned", "turned up"),
            "Hook": f"from {self.hook} cards" if isinstance(self.hook, int) else self.hook,
            "Bidding": self.bidding.replace("-", " "),
            "First bid": "the dealer" if self.first_bid == "dealer" else "after the dealer",
            "First lead": "the dealer" if self.first_lead == "dealer" else "after the dealer",
            "Must trump": "yes" if self.must_trump else "no",
            "One-card rounds": self.one_card,
            "Scoring": scoring_name(self.scoring),
            "Nil bonus": "none" if self.nil_bonus is None else f"{self.nil_bonus:g} in {where}",
        }

    def one_round(self, cards: int, no_trump: bool | None = None) -> "Rules":
        """Return a game of one round, played as the schedule's first round of that size is.

        `no_trump`, if given, says whether it has a trump suit.
        """
        cards = whole_number(f"With {self.players} players, cards", cards, 1, self._fullest_hand)
        same_size = [index for index, size in enumerate(self.hand_sizes) if size == cards]
        same_kind = [i for i in same_size if (self._trump_in(i, cards) == "none") == no_trump]
        index = (same_kind or same_size or [0])[0]
        trump = self._trump_in(index, cards)
        if no_trump is not None and no_trump != (trump == "none"):
            trump = "none" if no_trump else "random"
        return _alone(self, index, cards, trump)

    def set_up_round(self, cards: int, trump: str | None) -> "Rules":
        if trump is None:
            return self.one_round(cards)
        trumps, turned = read_trump(trump)
        alone = self.one_round(cards, no_trump=trumps == 0)
        if turned == NO_CARD:
            suit = SUIT_NAMES[first_bit(trumps) >> 4] if trumps else "none"
            return alone.with_options({"trump": suit})
        if cards * alone.players == count(self.deck):
            raise InputError(
                f"With {cards} cards each, no card is left to turn. Name a suit, or none."
            )
        return alone.with_options({"trump": "turned"})


def round_at_table(rules: Rules, players: int, index: int, cards: int) -> Rules:
    """Return a round alone, at a table of any size. It can be scored, but may not be dealable."""
    seated = replace(rules, players=players)
    return _alone(seated, index, cards, seated._trump_in(index, cards))


def points_in(rules: Rules, index: int) -> np.ndarray:
    """Return a round's points, by bid and then tricks."""
    cards = rules.hand_sizes[index]
    points = np.array(tabulate(rules.scoring, cards, index + 1, len(rules.hand_sizes)))
    if rules.nil_bonus is not None and rules._has_nil_bonus(index, rules._trump_in(index, cards)):
        points[0, 0] = rules.nil_bonus
    return points


def is_hooked(rules: Rules, cards: int) -> bool:
    """Say whether the bids are forbidden to add up to a hand of this size."""
    return cards >= rules.hook if isinstance(rules.hook, int) else rules.hook == "always"


def _alone(rules: Rules, index: int, cards: int, trump: str) -> Rules:
    scoring = rules.scoring
    if not isinstance(scoring, System) or scoring.counts_rounds:
        points = tabulate(scoring, cards, index + 1, len(rules.hand_sizes))
        scoring = Tabulated(scoring_name(scoring), (points,))
    return replace(
        rules,
        schedule=(cards,),
        min_cards=1,
        step=1,
        trump=trump,
        scoring=scoring,
        nil_bonus=rules.nil_bonus if rules._has_nil_bonus(index, trump) else None,
        nil_rounds="all",
    )


def ohio_only(found: GameRules, what: str) -> Rules:
    if not isinstance(found, Rules):
        raise InputError(f"{what} is for Ohio and its relatives, and not for {found.name}.")
    return found
