"""Advice laid out for a card table, once for every face."""

from collections.abc import Mapping
from typing import NamedTuple

from ohio_lab.analysis.advice import Advice
from ohio_lab.analysis.estimates import Option, best_option
from ohio_lab.core.round import Round, move_name
from ohio_lab.live.presenter import presenter_of

ALIKE = 1e-9


class Figure(NamedTuple):
    """A column of a hint: one field of each option."""

    field: str
    heading: str
    style: str
    meaning: str = ""

    def of(self, option: Option) -> float:
        return float(getattr(option, self.field))


WIN = Figure("win", "Wins the game", ".1%")
LEAD = Figure("margin", "Lead", "+z.1f", "Lead is your points this round less the others' average.")
POINTS = Figure("expected_score", "Points", "z.1f")
BY_GOAL = {"win": (WIN, LEAD, POINTS), "margin": (LEAD, POINTS), "points": (POINTS,)}


class HintRow(NamedTuple):
    move: int
    cells: list[str]
    bar: float  # from 0 to 1, of the last figure
    is_best: bool
    is_made: bool


class Hint(NamedTuple):
    """The options, best first. The last column is the one that decides between them."""

    verdict: str
    why: list[str]
    columns: list[str]
    rows: list[HintRow]
    note: str
    card_chances: Mapping[int, float]  # for a bid: how often each card takes a trick


def _figures_for(advice: Advice, best: Option, aim: str) -> list[Figure]:
    """Lead with what the best move is best at, and leave out a chance that is already settled."""
    options, figures = advice._options, BY_GOAL[advice.goal]

    def decides(figure: Figure) -> bool:
        values = list(map(figure.of, options))
        return min(values) + ALIKE < max(values) <= figure.of(best) + ALIKE

    first = next(filter(decides, figures), figures[0])
    is_settled = {option.chance for option in options} in ({0}, {1})
    chance = [] if is_settled else [Figure("chance", f"Chance to {aim}", ".0%")]
    return list(dict.fromkeys([first, figures[0], *chance, POINTS]))[::-1]


def hint_of(advice: Advice, round: Round, chosen: int | None = None) -> Hint:
    """Lay out the advice for a round's next move. The reasons are set against a move `chosen`."""
    move = best_option(advice._options)
    best = next(option for option in advice._options if option.move == move)
    figures = _figures_for(advice, best, presenter_of(round).aim)
    value = figures[-1].of
    options = sorted(advice._options, key=lambda option: (option is not best, -value(option)))
    floor, top = min(0, *map(value, options)), max(map(value, options))
    rows = [
        HintRow(
            option.move,
            [
                move_name(option.move, round.is_bidding),
                *(f"{f.of(option):{f.style}}" for f in figures),
            ],
            (value(option) - floor) / (top - floor) if top > floor else 1,
            option is best,
            option.move == chosen,
        )
        for option in options
    ]
    notes = [figure.meaning for figure in figures if figure.meaning]
    return Hint(
        f"The coach would {round.verb} {rows[0].cells[0]}.",
        advice._why(chosen),
        [round.verb.title(), *(figure.heading for figure in figures)],
        rows,
        " ".join([*notes, advice.opponents] if chosen is None else notes),
        advice._trick_chances,
    )
