"""Going through the finished rounds of a game, with the coach's grades."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ohio_lab.analysis.hindsight import Hindsight
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.progress import progress_bar
from ohio_lab.base.text import labels_for
from ohio_lab.cards.notation import Cards, code, parse_cards
from ohio_lab.core import presets
from ohio_lab.core.round import Round
from ohio_lab.core.rules import MAX_ROUNDS
from ohio_lab.core.typed_deal import rules_for, seat_names, typed_round
from ohio_lab.core.typed_lists import read_bids, read_names
from ohio_lab.live.accuracy import accuracy_summary
from ohio_lab.live.coach import Coach, Decision, Verdict
from ohio_lab.live.luck import Split, luck_result, split_of, story_of, total_of
from ohio_lab.live.players import PlayersSource, bot_specs_in, built_in_bot, find_seat
from ohio_lab.live.presenter import chances_after
from ohio_lab.render.result import Result
from ohio_lab.store.records import RecordedGame

if TYPE_CHECKING:
    import pandas as pd

COSTLIEST = 3  # decisions of a game that a review points to
LOSSES = ("loss", "loss_low", "loss_high")
COLUMNS = [
    "round", "trick", "move", "best", *LOSSES, "grade", "flagged", "kind", "gift",
    "measure", *(f"win_{name}" for name in LOSSES),
]  # fmt: skip


def coach_of(game: RecordedGame, goal: str, opponents: PlayersSource | None, samples: int) -> Coach:
    """Return a coach who assumes a record's built-in bots, unless `opponents` are named."""
    bots = list(map(built_in_bot, bot_specs_in(game)))
    return Coach(game.rounds[0].game, bots, goal, opponents, samples, labels_for(game.names))


def typed_game(
    rules: presets.RulesSource,
    trump: str | None,
    bids: str | Iterable[int],
    moves: Cards,
    names: str | Iterable[str],
) -> RecordedGame:
    """Read one deal among people from its bids, and its cards in the order played."""
    heard, played = read_bids(bids), parse_cards(moves)
    if not played:
        raise InputError("Give a record to review, or a deal's trump, bids and moves.")
    if len(named := read_names(names)) > len(heard) > 0:
        raise InputError(f"Give a bid for each of the {len(named)} players, not {len(heard)}.")
    house_rules = rules_for(rules, len(heard), "bids") if heard else presets.rules(rules)
    called = seat_names(named, house_rules.players)
    round = typed_round(house_rules, called, trump, heard, played)
    return RecordedGame([round], called, [None] * len(called))


class GradedGame:
    """The rounds and the seats chosen for a review. Each is graded when first asked for."""

    def __init__(
        self, game: RecordedGame, number: int | None, player: int | str | None, coach: Coach
    ) -> None:
        """An unfinished round is left out, since its cards are still secret."""
        self.coach, self.rounds = coach, [round for round in game.rounds if round.is_over]
        # By the number of the round that they follow.
        self.chances = {r.deal.number: found for r in self.rounds if (found := chances_after(r))}
        if not self.rounds:
            raise InputError("No round is finished yet, so there is nothing to review.")
        self.notes = [
            f"Round {round.deal.number} is unfinished, and stays hidden."
            for round in game.rounds
            if number is None and not round.is_over
        ]
        if number is not None:
            number = whole_number("round", number, 1, MAX_ROUNDS)
            numbers = ", ".join(str(round.deal.number) for round in self.rounds)
            self.rounds = [round for round in self.rounds if round.deal.number == number]
            if not self.rounds:
                raise InputError(f"There is no finished round {number}. Choose from: {numbers}.")
        self.game, self.labels = game._replace(rounds=self.rounds), labels_for(game.names)
        people = [seat for seat, bot_spec in enumerate(bot_specs_in(game)) if bot_spec is None]
        self.seats = (
            (people or [0]) if player is None else [find_seat("player", player, self.labels)]
        )
        self.verdict, self.split = cache(self._verdict), cache(self._split)
        self.open_cards = cache(self._open_cards)

    def _verdict(self, round: Round, seat: int) -> Verdict:
        return self.coach.verdict(round, self.labels, seat)

    def _split(self, round: Round, seat: int) -> Split:
        return split_of(self.coach, round, seat, self.verdict(round, seat).decisions)

    def _open_cards(self, round: Round, seat: int) -> str:
        return Hindsight.class_for(round.game)().remark(round, seat)

    def hindsight(self, round: Round, seat: int) -> list[str]:
        """Say what open cards show, and where the round's points came from. No grade uses this."""
        # The story of a single round says the same.
        split = f"{self.labels[seat]} {self.split(round, seat)}." if self.rounds[1:] else ""
        return [line for line in (self.open_cards(round, seat), split) if line]

    def story(self, seat: int) -> str:
        """Say in one sentence whether the cards or the play decided a seat's score."""
        total = total_of([self.split(round, seat) for round in self.rounds])
        return story_of(self.labels[seat], total)

    def luck(self, seat: int) -> Result:
        splits = {round.deal.number: self.split(round, seat) for round in self.rounds}
        return luck_result(self.labels[seat], splits)

    def round_records(self) -> list[dict[str, object]]:
        self.decisions()  # which shows its progress
        return [
            {"round": round.deal.number, "player": self.labels[seat]}
            | self.split(round, seat)._asdict()
            | {"hindsight": self.open_cards(round, seat)}
            for round in self.rounds
            for seat in self.seats
        ]

    def decisions(self, seats: list[int] | None = None) -> list[tuple[Round, Decision]]:
        found = []
        with progress_bar(len(self.rounds), "rounds graded") as report:
            for graded, round in enumerate(self.rounds, 1):
                for seat in seats or self.seats:
                    found += [(round, each) for each in self.verdict(round, seat).decisions]
                report(graded)
        return found

    def costliest(self, seat: int) -> list[tuple[Round, Decision]]:
        """Return a seat's worst decisions, worst first. A single round's own grades say as much."""
        flagged = [
            (round, each._replace(when=f"Round {round.deal.number}, {each.when.lower()}"))
            for round, each in (self.decisions([seat]) if self.rounds[1:] else [])
            if each.is_flagged
        ]
        return sorted(flagged, key=lambda found: found[1].cost, reverse=True)[:COSTLIEST]

    def accuracy(self, seats: list[int] | None = None) -> Result:
        return accuracy_summary(self.game, seats or self.seats)


def decisions_table(decisions: list[tuple[Round, Decision]]) -> pd.DataFrame:
    import pandas as pd

    rows = []
    for round, decision in decisions:
        move, option = decision.move, decision.option
        rows.append([
            round.deal.number, decision.stage,
            *(value if move.is_bid else code(value) for value in (move.value, decision.best)),
            *np.maximum([getattr(option, name) for name in LOSSES], 0), decision.grade,
            decision.is_flagged, round.kind, move.receiver is not None, decision.measure.name,
            *np.maximum([getattr(option, f"win_{name}") for name in LOSSES], 0),
        ])  # fmt: skip
    table = pd.DataFrame(rows, columns=COLUMNS)
    has_kinds = any(len(round.game.kinds) > 1 for round, _ in decisions)
    return table if has_kinds else table.drop(columns=["kind", "gift"])
