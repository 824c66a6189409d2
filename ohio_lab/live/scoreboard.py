"""The scores of a game so far."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ohio_lab.core.match import as_points
from ohio_lab.core.round import Round
from ohio_lab.live.presenter import chances_after, percent, presenter_of


class Mark(NamedTuple):
    """One player's entry for one round."""

    detail: str
    points: float
    standing: str


class Scoreboard(NamedTuple):
    labels: list[str]
    rows: list[tuple[str, list[Mark]]]  # a finished round, and a mark for each seat
    totals: list[float]
    key: str = ""  # how to read a mark
    chances: Sequence[str] = ()  # of winning; none before the first score or after the last

    @property
    def winners(self) -> list[str]:
        scores = zip(self.labels, self.totals, strict=True)
        return [label for label, total in scores if total == max(self.totals)]


# A finished round never changes, and every move draws the board again.
@lru_cache(maxsize=256)
def _row_of(round: Round) -> tuple[str, list[Mark]]:
    presenter = presenter_of(round)
    return presenter.sheet_name, [
        Mark(presenter.mark_of(seat), as_points(round.score_of(seat)), presenter.standing_of(seat))
        for seat in round.deal.seats
    ]


@lru_cache(maxsize=16)
def _chances_after(round: Round) -> list[str]:
    return list(map(percent, chances_after(round))) if round.table.match.rounds_left else []


def scoreboard_of(rounds: Sequence[Round], labels: list[str]) -> Scoreboard:
    finished = [round for round in rounds if round.is_over]
    board = Scoreboard(labels, [*map(_row_of, finished)], [*map(as_points, rounds[-1].totals)])
    if not finished:
        return board
    last = finished[-1]
    return board._replace(key=presenter_of(last).sheet_key, chances=_chances_after(last))
