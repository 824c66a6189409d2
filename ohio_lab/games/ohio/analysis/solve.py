"""With all cards seen: which numbers of tricks can each player force, and how?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ohio_lab.analysis.reasons import listed
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.cards.notation import Cards, code, parse_cards, show_cards
from ohio_lab.core.game import NOT_GIVEN
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.round import Round, suit_name
from ohio_lab.core.typed_deal import rules_for, seat_names, typed_round
from ohio_lab.core.typed_lists import read_names
from ohio_lab.games.ohio.bots.solver import WORK, OutOfWorkError, Solver
from ohio_lab.games.ohio.rules.house_rules import ohio_only
from ohio_lab.render.chart import Chart
from ohio_lab.render.result import Result, ResultTable, TableEntry, counted
from ohio_lab.render.showing import Showable

if TYPE_CHECKING:
    import pandas as pd

MOST_WORK = 10**12


def forces(solver: Solver, round: Round, seat: int, tricks: int) -> tuple[bool, int]:
    """Say whether a seat can end with just so many tricks, and give the card to play now."""
    return solver.ask(round.position, 1 << round.deal.position_of(seat), tricks, tricks)


def _played_out(solver: Solver, start: Round, seat: int, tricks: int) -> Round:
    """Play out a number that can be forced. No defence beats it, so any will do."""
    round = start.copy()
    while not round.is_over:
        round.apply(forces(solver, round, seat, tricks)[1])
    return round


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Showable):
    """What each player can force. Lists start with the first bidder."""

    names: list[str]
    _start: Round
    _ends: list[dict[int, Round]]  # by seat and number of tricks

    @property
    def can_force(self) -> list[list[int]]:
        """For each player, the totals of tricks that they can name and then take exactly."""
        return [list(ends) for ends in self._ends]

    @property
    def lines(self) -> list[dict[int, list[str]]]:
        """For each player and total, the cards still to be played, against one defence."""
        made = len(self._start.moves)
        return [
            {
                tricks: [code(move.value) for move in end.moves[made:]]
                for tricks, end in ends.items()
            }
            for ends in self._ends
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each player and total of tricks: whether it is `forced`, and by which line."""
        import pandas as pd

        totals = range(self._start.deal.cards + 1)
        rows = [
            (name, tricks, tricks in lines, " ".join(lines.get(tricks, [])))
            for name, lines in zip(self.names, self.lines, strict=True)
            for tricks in totals
        ]
        return pd.DataFrame(rows, columns=["player", "tricks", "forced", "line"])

    def _players(self) -> list[dict[str, object]]:
        found = zip(self.names, self.can_force, self.lines, strict=True)
        return [{"name": name, "can_force": each, "lines": lines} for name, each, lines in found]

    def _line(self, seat: int, end: Round) -> str:
        """Write the tricks still to be finished, with the player's own cards in brackets."""
        done = sum(trick.winner is not None for trick in self._start.tricks)
        return " / ".join(
            " ".join(
                f"[{move}{'★' * (trick.winner == seat)}]" if move.seat == seat else str(move)
                for move in trick.moves
            )
            for trick in end.tricks[done:]
        )

    def _result(self) -> Result:
        start, deal = self._start, self._start.deal
        totals = [listed(map(str, ends), "or") if ends else "" for ends in self._ends]
        named = list(zip(self.names, totals, strict=True))
        claims = [
            f"{name} can {'lose every trick' if words == '0' else f'take exactly {words}'}"
            for name, words in named
            if words
        ]
        lead = f"{'; '.join(claims)}, whatever the others do."
        lines = [
            f"{self.names[seat]}, for {tricks}: {self._line(seat, end)}"
            for seat, ends in enumerate(self._ends)
            for tricks, end in ends.items()
            if not start.is_over
        ]
        rows: list[list[TableEntry]] = [
            [name, show_cards(start.hand_of(seat)), start.tricks_of(seat), words or "nothing"]
            for seat, (name, words) in enumerate(named)
        ]
        trump = f"{suit_name(deal.trumps)} trump" if deal.trumps else "no trump"
        notes = ["Each names the number first, and all the others then play together to stop it."]
        key = "A line shows one defence: [ ] marks the player's cards, and ★ those that win."
        return Result(
            f"{len(deal.hands)} hands of {counted(deal.cards, 'card')}, {trump}, all face up.",
            lead if claims else "Nobody can be sure of any number of tricks.",
            bullets=lines,
            table=ResultTable(["Player", "Holds", "Taken", "Can force"], rows),
            notes=[" ".join(notes + [key] * bool(lines))],
        )

    def _page(self) -> Result:
        return self._result()

    def _chart(self) -> Chart:
        raise InputError("A solution has no chart. Save it as .html or .csv.")

    def _frame(self) -> pd.DataFrame:
        return self.table


def _read_hands(hands: str | Iterable[Cards]) -> Sequence[list[int]]:
    """Read a list of hands, or all of them as one text: parted by `|` or lines, or as PBN."""
    listing = [hands] if isinstance(hands, str) or not isinstance(hands, Iterable) else [*hands]
    if len(listing) == 1 and isinstance(text := listing[0], str):
        is_pbn = all(word.count(".") == 3 for word in text.split())
        listing = [*(text.split() if is_pbn else text.strip().replace("\n", "|").split("|"))]
    return [parse_cards(hand) for hand in listing]


def solve(
    hands: str | Iterable[Cards],
    trump: str | None = NOT_GIVEN,
    *,
    moves: Cards = (),
    rules: RulesSource = "ohio",
    names: str | Iterable[str] = (),
    work: int = WORK,
) -> Solution:
    """Find the totals of tricks that each player can force, with every card face up.

    `hands` start with the first bidder's. `moves` are any cards played so far, in order: they may
    be listed in the hands too, or left out. The search gives up after trying `work` cards.

    >>> solve(["AS 2H", "KS 3H", "QS 4H"], "spades").can_force
    [[1], [0], [1]]
    """
    held, work = _read_hands(hands), whole_number("work", work, 1, MOST_WORK)
    house_rules = ohio_only(rules_for(rules, len(held), "hands"), "The solver")
    called = seat_names(read_names(names), len(held))
    start = typed_round(house_rules, called, trump, None, parse_cards(moves), held)
    solver, totals = Solver(start.position, work), range(start.deal.cards + 1)
    try:
        ends = [
            {
                n: _played_out(solver, start, seat, n)
                for n in totals
                if forces(solver, start, seat, n)[0]
            }
            for seat in start.deal.seats
        ]
    except OutOfWorkError:
        raise InputError(
            f"This deal is not solved within the limit of {work:,} cards tried. "
            "Give its first tricks as moves, or raise the limit, which is called work."
        ) from None
    return Solution(called, start, ends)
