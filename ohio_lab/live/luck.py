"""Luck or play? A round's score, less par, is split into three parts that add up.

The coach's estimate of the player's points is followed through the round. `deal` is how far it
stands from par once the hand is seen, `play` is what each decision moved it by against the coach's
move, and `luck` is the rest: where the hidden cards lay, and what the others did with them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.analysis.advice import Advice
from ohio_lab.analysis.reasons import listed
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Round
from ohio_lab.live.coach import Coach, Decision
from ohio_lab.render.result import Result, ResultTable

PARTS = ("the cards dealt", "the decisions", "the fall of the cards")
KEY = (
    "Par is what expert scores in that seat with an average deal. Dealt is what the hand was worth "
    "beyond par, Decisions what the moves gained on the coach's, and Fall is how the hidden cards "
    "lay and were played. They add up to the score less par."
)


def _signed(points: float) -> str:
    return f"{points:+g}" if points else "0"


class Split(NamedTuple):
    """One player's points for a round, or for several."""

    score: float
    par: float
    deal: float
    play: float
    luck: float

    def whole(self) -> tuple[float, ...]:
        """Return par and the three parts in whole points, which still add up."""
        par, deal, play = map(round, (self.par, self.deal, self.play))
        return par, deal, play, round(self.score - par - deal - play, 2)

    def __str__(self) -> str:
        par, *parts = self.whole()
        named = (f"{_signed(part)} from {name}" for name, part in zip(PARTS, parts, strict=True))
        return f"scored {self.score:g} against a par of {par}, with {listed(named)}"


def _coachs_points(advice: Advice) -> float:
    return next(option.expected_score for option in advice._options if option.best)


def split_of(coach: Coach, played: Round, seat: int, decisions: Sequence[Decision]) -> Split:
    first = next(step for step, move in enumerate(played.moves) if move.seat == seat)
    is_graded = decisions and decisions[0].step == first
    opening = decisions[0].advice if is_graded else coach.advice(played.rewound(first))
    score, par = as_points(played.score_of(seat)), coach.par(played, seat)
    play = sum(each.option.expected_score - _coachs_points(each.advice) for each in decisions)
    par, deal, play = (round(part, 2) for part in (par, _coachs_points(opening) - par, play))
    return Split(score, par, deal, play, round(score - par - deal - play, 2))


def total_of(splits: Sequence[Split]) -> Split:
    return Split(*(round(sum(column), 2) for column in zip(*splits, strict=True)))


def story_of(name: str, total: Split) -> str:
    """Say in one sentence which part did most to take the score from par."""
    par, *parts = total.whole()
    gain = total.score - par
    if abs(gain) < 1:
        return f"{name} {total}."
    if abs(gain) < max(map(abs, parts)) / 4:
        return f"Good and bad about cancelled out: {name} {total}."
    _, decider = max(zip((part * gain for part in parts), PARTS, strict=True))
    return f"{decider.capitalize()} decided it: {name} {total}."


def luck_result(name: str, by_round: dict[int, Split]) -> Result:
    total = total_of(list(by_round.values()))
    splits = {str(number): split for number, split in by_round.items()}
    rows = [
        [label, f"{split.score:g}", f"{par:g}", *map(_signed, parts)]
        for label, split in (splits | ({"All": total} if len(splits) > 1 else {})).items()
        for par, *parts in [split.whole()]
    ]
    table = ResultTable(["Round", "Score", "Par", "Dealt", "Decisions", "Fall"], rows)
    return Result("Luck or play?", story_of(name, total), table=table, notes=[KEY])
