"""The score sheet of a game's finished rounds."""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.live.rounds import Round
from ohio_lab.model.match import as_points


class Mark(NamedTuple):
    """One player's line of one round."""

    detail: str
    points: float
    standing: str


class Sheet(NamedTuple):
    labels: list[str]
    rows: list[tuple[str, list[Mark]]]  # a round, and a mark for each seat
    totals: list[float]
    key: str  # how to read a mark

    @property
    def leaders(self) -> list[str]:
        scores = zip(self.labels, self.totals, strict=True)
        return [label for label, total in scores if total == max(self.totals)]


def totals_of(rounds: Sequence[Round], seats: int) -> list[float]:
    finished = [round for round in rounds if round.is_over]
    return [as_points(sum(round.score_of(seat) for round in finished)) for seat in range(seats)]


def sheet_of(rounds: Sequence[Round], labels: list[str]) -> Sheet:
    is_ohio = rounds[0].kind == "ohio"

    def row(round: Round) -> tuple[str, list[Mark]]:
        return str(round.deal.number) + f" {round.name}" * (not is_ohio), [
            Mark(round.mark_of(seat), as_points(round.score_of(seat)), round.standing_of(seat))
            for seat in round.deal.seats
        ]

    rows = [row(round) for round in rounds if round.is_over]
    key = "Tricks won / bid, and points." * (is_ohio and bool(rows))
    return Sheet(labels, rows, totals_of(rounds, len(labels)), key)
