"""Advice laid out for a card table, once for every face. The words are the advice's own."""

from collections.abc import Mapping
from typing import NamedTuple

from ohio_lab.analysis.advice import GOALS, MARGIN, POINTS, WIN, Advice
from ohio_lab.analysis.estimates import Option
from ohio_lab.analysis.standings import is_decided
from ohio_lab.live.presenter import percent
from ohio_lab.render.result import Column

ALIKE = 1e-9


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
    is_bid: bool
    columns: list[str]
    rows: list[HintRow]
    note: str
    card_chances: Mapping[int, float]  # for a bid: how often each card takes a trick


def _deciding(advice: Advice, best: Option) -> Column:
    """Return the first measure in which the options differ and the best one is on top."""
    measures = [GOALS[advice.goal][0]]
    if advice.goal == "win":
        measures.insert(0 if is_decided(advice._options) else 1, MARGIN)

    def decides(measure: Column) -> bool:
        values = [getattr(option, measure.name) for option in advice._options]
        return bool(min(values) + ALIKE < max(values) <= getattr(best, measure.name) + ALIKE)

    return next(filter(decides, measures), measures[0])


def _figure(advice: Advice, option: Option, measure: Column) -> str:
    value, known = getattr(option, measure.name), advice._certain(option.move, measure.name)
    if known is not None:
        return "certain" if known else "none"
    if measure is WIN and 0.01 <= value <= 0.99:
        return f"{value:.1%}"
    if measure.style.endswith("%"):
        return percent(value)
    return f"{value:+z.1f}" if measure is MARGIN else f"{value:z.1f}"


def hint_of(advice: Advice, made: int | None = None) -> Hint:
    """Lay out advice. The reasons are set against the move `made`, if there is one."""
    best = next(option for option in advice._options if option.best)
    deciding, chance = _deciding(advice, best), advice._measures[0]
    values = {option: getattr(option, deciding.name) for option in advice._options}
    is_settled = {_figure(advice, option, chance) for option in values} in ({"certain"}, {"none"})
    measures = [*[chance] * (not is_settled), *[POINTS] * (deciding is not POINTS), deciding]
    floor, top = min(0, *values.values()), max(values.values())
    rows = [
        HintRow(
            option.move,
            [advice._trial(option.move).name, *[advice._idea(option.move)] * (not advice._is_bid)]
            + [_figure(advice, option, measure) for measure in measures],
            (values[option] - floor) / (top - floor) if top > floor else 1,
            option is best,
            option.move == made,
        )
        for option in sorted(values, key=lambda option: (option is not best, -values[option]))
    ]
    ranking = next(words for measure, words in GOALS.values() if measure is deciding)
    notes = [f"Ranked by {ranking}.", deciding.meaning, advice.opponents * (made is None)]
    return Hint(
        advice.verdict,
        advice._why(made),
        advice._is_bid,
        [advice._reasons.heading, *["Idea"] * (not advice._is_bid), *(m.label for m in measures)],
        rows,
        " ".join(filter(None, notes)),
        advice._trick_chances,
    )
