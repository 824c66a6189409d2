"""What the coach says, in the same words for both faces."""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.analysis.display import Summary, counted, with_interval
from ohio_lab.analysis.options import Option
from ohio_lab.engine.records import as_points
from ohio_lab.live.coach import Decision, decisions_of, par_of, result_of
from ohio_lab.live.players import labels_for
from ohio_lab.live.records import Entry

DECISION_COLUMNS = ["When", "Chose", "Coach", "Points lost", "Grade"]
GRADES_NOTE = (
    "Expected points, judged on what the player could see; in brackets, 95% intervals. "
    "“Close” is within the sampling noise."
)


class Verdict(NamedTuple):
    """One player's round."""

    headline: str
    decisions: list[Decision]


class Accuracy(NamedTuple):
    """One player's game, beside `expert`'s with the same cards."""

    player: str
    rounds: int
    made: int
    score: float
    expert_made: int
    expert_score: float


def verdict_on(entry: Entry, seat: int, samples: int) -> Verdict:
    round, decisions = entry.round, decisions_of(entry.round, seat, samples)
    flagged = [decision for decision in decisions if decision.is_flagged]
    if flagged:
        lost = sum(decision.loss for decision in flagged)
        of_all = f"{len(flagged)} of {counted(len(decisions), 'decision')}"
        remark = f"Lost {lost:.1f} expected points on {of_all}."
    elif result_of(round, seat).made:
        remark = "No clear loss."
    else:
        remark = "No clear loss, in spite of the miss."
    outcome = f"bid {round.bid_of(seat)}, took {round.tricks_of(seat)}"
    return Verdict(f"{labels_for(entry.names)[seat]} {outcome}. {remark}", decisions)


def caveat_on(options: list[Option]) -> str:
    """Explain a bid that the coach passes over although its figure is higher."""
    higher = [str(option.move) for option in options if option.loss < -0.05]
    if not higher:
        return ""
    return f"A bid of {' or '.join(higher)} does better only if the others oblige."


def decision_cells(decision: Decision) -> list[str]:
    is_best, is_exact = decision.grade == "best", decision.loss_high - decision.loss_low < 1e-9
    loss = with_interval(decision.loss, decision.loss_low, decision.loss_high)
    return [
        f"Trick {decision.trick}" if decision.trick else "Bid",
        str(decision.move),
        "" if is_best else decision.best_name,
        "" if is_best else f"{decision.loss:.1f}" if is_exact else loss,
        decision.grade,
    ]


def accuracy_of(entries: Sequence[Entry], seat: int) -> Accuracy:
    own = [result_of(entry.round, seat) for entry in entries]
    par = [par_of(entry, seat) for entry in entries]
    return Accuracy(
        labels_for(entries[0].names)[seat],
        len(entries),
        sum(result.made for result in own),
        as_points(sum(result.score for result in own)),
        sum(result.made for result in par),
        as_points(sum(result.score for result in par)),
    )


def accuracy_summary(entries: Sequence[Entry], seats: Sequence[int]) -> Summary:
    rows = []
    for seat in seats:
        player, rounds, made, score, expert_made, expert_score = accuracy_of(entries, seat)
        for name, exact, points in (
            (player, made, score),
            ("expert, same cards", expert_made, expert_score),
        ):
            rows.append([name, f"{exact} of {rounds}", f"{exact / rounds:.0%}", str(points)])
    note = "One game is a small sample: points lost say more about skill than this does."
    return Summary("Bid accuracy", ["Player", "Bids made", "Rate", "Score"], rows, note)
