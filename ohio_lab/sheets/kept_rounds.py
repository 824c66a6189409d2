"""One round of a scorecard: what is entered in each game, what it may be, and what it scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.notation import SUIT_NAMES
from ohio_lab.cards.sets import DECK
from ohio_lab.compiler.bits import members
from ohio_lab.compiler.jit import Record
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.games.ohio.rules.dtypes import NO_TRUMP
from ohio_lab.games.ohio.rules.play import bids_open
from ohio_lab.games.peskac.rules import minuses, sevens
from ohio_lab.games.peskac.rules.house_rules import SCORE_STEP
from ohio_lab.render.result import counted


@dataclass(frozen=True)
class KeptRound:
    """`entries` has a list by seat for each kind of entry, with None until it is made."""

    alone: GameRules  # this round, as a game of its own
    number: int  # from 1
    first: int  # the seat that bids first
    entries: dict[str, list[int | None]]

    kinds: ClassVar[tuple[str, ...]]

    @property
    def cards(self) -> int:
        return self.alone.hand_sizes[0]

    @property
    def order(self) -> list[int]:
        """The seats, from the first to bid."""
        players = self.alone.players
        return [(self.first + position) % players for position in range(players)]

    @property
    def dealer(self) -> int:
        return self.order[self.alone.dealer_position]

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def terms(self) -> str:
        """What the rules fix for this round that the table must be told, if anything."""
        return ""

    @property
    def is_begun(self) -> bool:
        return any(value is not None for values in self.entries.values() for value in values)

    def gaps(self) -> Iterator[tuple[int, str]]:
        """Give the seat and kind of each entry still to be made, in the order that it is due."""
        for kind, values in self.entries.items():
            yield from ((seat, kind) for seat in self.order if values[seat] is None)

    def _all(self, kind: str) -> list[int]:
        """Return every seat's entry of one kind, or none until they are all made."""
        values = [value for value in self.entries[kind] if value is not None]
        return values if len(values) == self.alone.players else []

    def possible(self, kind: str) -> Sequence[int]:
        """Return what an entry could be, whatever the others are."""
        raise NotImplementedError

    def choices(self, seat: int, kind: str) -> Sequence[int]:
        """Return what a seat may enter now."""
        return self.possible(kind)

    def problem(self) -> str:
        """Say what is wrong with the entries, if anything is."""
        raise NotImplementedError

    @property
    def scores(self) -> list[int] | None:
        """Each seat's score in hundredths, once the entries are all made and add up."""
        raise NotImplementedError

    def entered(self, seat: int, kind: str, value: int | None) -> Self:
        """Return the round with one entry changed. Entries that do not add up are still taken."""
        if value is not None and (value not in self.possible(kind) or isinstance(value, bool)):
            raise InputError(f"With {self.title}, the {kind} cannot be {brief(value)}.")
        values = list(self.entries[kind])
        values[seat] = None if value is None else int(value)
        return replace(self, entries=self.entries | {kind: values})


class KeptOhio(KeptRound):
    kinds = ("bid", "tricks")

    @property
    def title(self) -> str:
        return counted(self.cards, "card")

    @property
    def terms(self) -> str:
        if (rule := int(self._round["trump_rule"])) < NO_TRUMP:
            return f"Trump: {SUIT_NAMES[rule]}"
        return "No trump" if rule == NO_TRUMP else ""

    @property
    def _round(self) -> Record:
        return rounds_of(self.alone)[0]

    def possible(self, kind: str) -> Sequence[int]:
        return range(self.cards + 1)

    def choices(self, seat: int, kind: str) -> Sequence[int]:
        position = self.order.index(seat)
        before = [self.entries["bid"][other] for other in self.order[:position]]
        if kind != "bid" or None in before:
            return self.possible(kind)
        return list(members(bids_open(self._round, position, sum(filter(None, before)))))

    def entered(self, seat: int, kind: str, value: int | None) -> Self:
        changed = super().entered(seat, kind, value)
        if value is not None and value not in self.choices(seat, kind):
            raise InputError(
                f"The last bid may not be {value}: the bids must not add up to {self.cards}."
            )
        return changed

    def problem(self) -> str:
        taken, last = sum(filter(None, self.entries["tricks"])), self.order[-1]
        if taken > self.cards or (self._all("tricks") and taken < self.cards):
            return f"The tricks add up to {taken}, but each player had {self.title}."
        if self.entries["bid"][last] not in (None, *self.choices(last, "bid")):
            return f"The bids add up to {self.cards}, which the hook forbids."
        return ""

    @property
    def scores(self) -> list[int] | None:
        bids, tricks = self._all("bid"), self._all("tricks")
        is_whole = bids and sum(tricks) == self.cards
        return self._round["points"][bids, tricks].tolist() if is_whole else None


class KeptPeskac(KeptRound):
    kinds = ("points",)

    @property
    def title(self) -> str:
        return self.alone.kind.title()

    def possible(self, kind: str) -> Sequence[int]:
        if self.alone.kind == "sevens":
            return [sevens.WINNERS_POINTS >> place for place in range(self.alone.players)]
        return range(minuses.LOWEST, minuses.HIGHEST + 1, SCORE_STEP)

    def problem(self) -> str:
        points = [value for value in self.entries["points"] if value is not None]
        if self.alone.kind == "sevens":
            twice = [value for value in points if points.count(value) > 1]
            return f"Only one player can score {twice[0]} in Sevens." if twice else ""
        due = self.cards * minuses.TRICK_POINTS - minuses.penalty(DECK)
        if self._all("points") and sum(points) != due:
            return f"The points add up to {sum(points)}, but a deal of Minuses gives {due}."
        return ""

    @property
    def scores(self) -> list[int] | None:
        return None if self.problem() else [POINT * p for p in self._all("points")] or None


def kept_round(rules: GameRules, index: int, first: int) -> KeptRound:
    """Return a round with nothing entered."""
    kinds = {"ohio": KeptOhio, "minuses": KeptPeskac, "sevens": KeptPeskac}
    alone = rules.round_alone(index)
    if alone.kind not in kinds:
        raise InputError(f"Scores cannot be kept for {rules.name}.")
    entries: dict[str, list[int | None]] = {
        kind: [None] * rules.players for kind in kinds[alone.kind].kinds
    }
    return kinds[alone.kind](alone, index + 1, first, entries)
