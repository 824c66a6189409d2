"""What a move does and why it is best, in a card player's words.

Every word is read from the player's view, or counted in advice's own sampled deals. A thing is
called certain only if the rules make it so. A game's `Adviser` picks its subclass of `Reasons`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ohio_lab.cards.notation import show, show_cards
from ohio_lab.cards.sets import above, below, suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import Part, game_at
from ohio_lab.core.match import has_standings
from ohio_lab.core.steps import Position
from ohio_lab.core.view import SeatView

Endings = dict[str, np.ndarray]  # what is kept of the tables as the sampled deals ended
AnyView = TypeVar("AnyView", bound=SeatView)

LIKELY = 0.5
NOTICEABLE = 0.03  # a difference in a chance that is worth a sentence
CLEAR_GAIN = 0.3  # a difference in points that is
ORDINALS = ("first", "second", "third", "fourth", "fifth")


class Figures(Protocol):
    """What a move is worth. `analysis.estimates.Option` has these."""

    @property
    def move(self) -> int: ...
    @property
    def chance(self) -> float: ...
    @property
    def expected_score(self) -> float: ...


class Trial(NamedTuple):
    """One move, played out in every sampled deal."""

    name: str
    option: Figures
    endings: Endings  # each by deal

    @property
    def move(self) -> int:
        return self.option.move


class Idea(NamedTuple):
    """What a move does."""

    name: str  # such as duck
    order: str  # the move as one would advise it: "Duck with 3♥"
    point: str = ""  # a sentence on what this idea gains here, if there is more to say


def percent(chance: float) -> str:
    """Write a sampled chance, which is never quite certain."""
    text = f"{chance:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text)


def how_often(chance: float, certain: bool | None = None) -> str:
    """Write the words that end a sentence such as "You make your bid ..."."""
    if certain is not None:
        return "for certain" if certain else "never"
    text = f"{chance:.0%}"
    return {"0%": "hardly ever", "100%": "almost every time"}.get(text, f"{text} of the time")


def happens(who: str, does: str, chance: float, certain: bool | None = None) -> str:
    """Write "You make your bid 60% of the time", or "You never make your bid"."""
    words = how_often(chance, certain)
    return f"{who} {words} {does}" if words.endswith("ever") else f"{who} {does} {words}"


def tenths(value: float) -> str:
    return f"{value:z.1f}"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {joiner} {last}" if others else last


def capital(words: str) -> str:
    """Begin a sentence, but leave a name such as `expert 2` as it is written."""
    return words[0].upper() + words[1:] if words.startswith(("the ", "your ")) else words


def is_among(cards: int) -> np.ndarray:
    """Return a set of cards as a row of flags, to be indexed by card."""
    return cards >> np.arange(64) & 1 != 0


def seat_place(after: int, players: int) -> str:
    """Say where a player sits who is `after` places round from the viewer's left."""
    if 2 * after == players:
        return "across"
    side, places = ("left", after) if 2 * after < players else ("right", players - after)
    return f"on your {side}" if places == 1 else f"{ORDINALS[places - 1]} on your {side}"


def compared(
    who: str,
    does: str,
    trials: Sequence[Trial],
    figure: Callable[[Trial], ArrayLike],
    certain: Callable[[int], bool | None] = lambda _: None,
    by: str = "with",
) -> str:
    """Say how often somebody does a thing with the best move, and with any other."""
    chances = [float(np.mean(np.asarray(figure(trial)))) for trial in trials]
    known = [certain(trial.move) for trial in trials]
    clause = happens(who, does, chances[0], known[0])
    if not trials[1:]:
        return f"{clause}."
    other = percent(chances[1]) if known[1] is None else "always" if known[1] else "never"
    if known[0] == known[1] and percent(chances[0]) == percent(chances[1]):
        return f"{clause} either way."
    if other.endswith("%") and how_often(chances[0], known[0]).endswith("ever"):
        return f"{clause}. {by.capitalize()} {trials[1].name}, the chance is {other}."
    if other.endswith("%"):
        return f"{clause}, against {other} {by} {trials[1].name}."
    return f"{clause}, and {other} {by} {trials[1].name}."


@dataclass(frozen=True)
class Reasons(Generic[AnyView]):
    """What can be said of a position in any game."""

    view: AnyView
    names: Sequence[str | None] = ()  # by position, for those who have one
    trials: Sequence[Trial] = ()  # one for each legal move, the best first

    verb, heading = "Play", "Card"
    aim = "the top score"  # what `chance` is the chance of

    @property
    def situation(self) -> str:
        return f"Holding {show_cards(self.view.hand)}"

    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        """Return the fields that the words need: as views, not copies, of numbers that fit a byte.

        `tables` are by deal and move.
        """
        return {}

    def meets_aim(self, move: int) -> bool | None:
        """Say whether the round's aim is met after a move, if nobody's play can change that."""
        return None

    def score_ranges(self, move: int) -> Sequence[tuple[float, float]] | None:
        """Return by position the least and the most that can be scored after a move, if known."""
        return None

    def wins_game(self, move: int) -> bool | None:
        """Say whether the player wins outright after a move, or loses, whatever anybody does."""
        view = self.view
        is_last_round = has_standings(view.table_.match) and not view.rounds_left
        if not (is_last_round and (ranges := self.score_ranges(move))):
            return None
        totals = np.add(ranges, [[view.total_of(at)] for at in range(view.players)])
        (least, most), (their_least, their_most) = totals[view.position], totals[self.rivals].max(0)
        return True if least > their_most else False if most < their_least else None

    def idea(self, trial: Trial) -> Idea:
        return Idea("play", f"{self.verb} {trial.name}")

    def called(self, trial: Trial) -> str:
        """Name a move at the start of a sentence."""
        return trial.name

    def foil(self, runner_up: Trial) -> Trial:
        """Return the move beside which the best is most easily understood."""
        return runner_up

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        """Explain the best move, which comes first, beside any other."""
        return [compared("You", "have the top score", trials, lambda trial: trial.option.chance)]

    def remarks(self) -> list[str]:
        """Say what else in this round bears on the choice."""
        return []

    def trick_chances(self) -> dict[int, float]:
        """Return how often each card in the hand takes a trick, where that explains the move."""
        return {}

    def card_roles(self) -> dict[str, list[int]]:
        """Sort the hand's cards by the part that they play in the best move's plan."""
        return {}

    @property
    def rivals(self) -> list[int]:
        """The other positions, from the player's left."""
        view = self.view
        return [(view.position + after) % view.players for after in range(1, view.players)]

    def name_of(self, position: int) -> str:
        """Call another player by name, or else by where they sit."""
        place = seat_place((position - self.view.position) % self.view.players, self.view.players)
        unnamed = "your opponent" if self.view.players == 2 else f"the player {place}"
        return (self.names[position] if self.names else None) or unnamed


class TrickReasons(Reasons[AnyView]):
    """For a game of tricks, in which whoever takes one leads to the next."""

    @property
    def trumps(self) -> int:
        return 0

    @property
    def outstanding(self) -> int:
        """The cards that may be in other hands."""
        return self.view.unseen

    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        view = self.view
        start = count(view.played & ~view.trick)
        moves = tables["moves"][..., start : start + view.tricks_left * view.players]
        return {"moves": moves, "tricks": tables["tricks"][..., : view.players]}

    def tricks_taken(self, trial: Trial) -> np.ndarray:
        """Say by deal, for this trick and each later one, whether the player takes it."""
        view = self.view
        taken = is_among(view.hand)[trial.endings["moves"][:, view.players :: view.players]]
        gained = trial.endings["tricks"][:, view.position] - view.tricks_of(view.position)
        return np.column_stack([taken, gained > taken.sum(axis=1)])

    def card_chances(self, trial: Trial, deals: np.ndarray | bool = True) -> np.ndarray:
        """Return by card the share of all deals that are among `deals`, and in which it wins."""
        moves, wins = trial.endings["moves"], self.tricks_taken(trial).T & deals
        own = moves[is_among(self.view.hand)[moves]]
        return np.bincount(own, wins.T.ravel(), minlength=64) / len(moves)

    def is_on_top(self, card: int) -> bool:
        view = self.view
        return not view.led or bool(beating(view.winning, self.trumps) >> card & 1)

    def wins_trick(self, card: int) -> bool | None:
        """Say whether a card takes this trick, if no hidden card can change that."""
        view, threats = self.view, 0
        if not self.is_on_top(card):
            return False
        for position in self.rivals[: view.players - 1 - count(view.trick)]:
            threats |= self.outstanding & ~view.voids_of(position) & beating(card, self.trumps)
        return None if threats else True

    def trick_chance(self, trial: Trial) -> float:
        return self._trick_chances[trial.move]

    @cached_property
    def _trick_chances(self) -> dict[int, float]:
        return {trial.move: float(self.tricks_taken(trial)[:, 0].mean()) for trial in self.trials}

    def stand_in(self, trial: Trial) -> int:
        """Return the card that was played in a trial's deals. Equal cards share the lowest's."""
        return int(trial.endings["moves"][0, count(self.view.trick)])

    def others(self, trial: Trial) -> list[Trial]:
        """Return the trials of the cards that are not its equals, the best first."""
        return [other for other in self.trials if self.stand_in(other) != self.stand_in(trial)]

    def can_shed(self, trial: Trial) -> bool:
        """Say whether a card tends to lose this trick, and is not simply the lowest there is."""
        others = [other.move for other in self.others(trial)]
        is_least = not any(card < trial.move or card >> 4 != trial.move >> 4 for card in others)
        return not is_least and self.trick_chance(trial) < LIKELY

    def is_last_of_suit(self, card: int) -> bool:
        return count(self.view.hand & suit_of(card)) == 1 and self.view.tricks_left > 2

    def guarded_by(self, card: int) -> int | None:
        """Return the high card that a doubleton's low one stands guard for."""
        higher = members(self.view.hand & above(card))
        if len(higher) != 1 or self.view.hand & below(card):
            return None
        between, over = above(card) & below(higher[0]), above(higher[0])
        unseen = self.view.unseen
        return higher[0] if count(unseen & over) <= 2 <= count(unseen & between) else None

    def follow_idea(self, trial: Trial) -> Idea:
        """Name a card that follows suit."""
        name, chance = trial.name, self.trick_chance(trial)
        if chance >= LIKELY:
            verb = "Take" if self.wins_trick(trial.move) else "Go for"
            return Idea("win", f"{verb} the trick with {name}")
        others = self.others(trial)
        if self.is_on_top(trial.move) and any(other.move < trial.move for other in others):
            return Idea("cover", f"Cover {show(self.view.winning)} with {name}")
        if any(self.trick_chance(other) > chance for other in others):
            return Idea("duck", f"Duck with {name}")
        return Idea("follow", f"Follow with {name}")

    def discard_idea(self, trial: Trial) -> Idea:
        """Name a plain discard, by the guard that it keeps if throwing that would cost."""
        for other in reversed(self.others(trial)):
            guarded = self.guarded_by(other.move)
            is_worse = other.option.expected_score < trial.option.expected_score - CLEAR_GAIN
            if guarded is not None and is_worse and suit_of(guarded) != suit_of(trial.move):
                order = f"Throw {trial.name}, and keep {other.name} to guard {show(guarded)}"
                return Idea("keep a guard", order)
        return Idea("discard", f"Throw {trial.name}")

    def trick_clause(self, trial: Trial, trick: str = "this trick") -> str:
        if (known := self.wins_trick(trial.move)) is not None:
            return f"{trial.name} {'is certain to' if known else 'cannot'} take {trick}"
        return happens(trial.name, f"takes {trick}", self.trick_chance(trial))


class Adviser(Part):
    """What advice needs to know of a game, for the player whose `view` it is."""

    home = "analysis.reasons"

    def __init__(self, view: SeatView) -> None:
        self.view = view

    def reasons(self) -> Reasons:
        return Reasons(self.view)

    def score_limits(self, move: int) -> tuple[float, float]:
        """Return the least and the most points that the round can bring after a move."""
        ranges = self.reasons().score_ranges(move)
        return ranges[self.view.position] if ranges else (0, self.view.round_.cards)

    def exact_outcomes(self, position: Position) -> tuple[np.ndarray, np.ndarray] | None:
        """Return each legal move's expected score and chance of success, if they can be counted."""
        return None


def adviser_for(view: SeatView) -> Adviser:
    return Adviser.class_for(game_at(view.round_))(view)
