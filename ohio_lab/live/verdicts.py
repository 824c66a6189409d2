"""What the coach says, in the same words for both faces."""

from collections.abc import Sequence
from typing import NamedTuple

from ohio_lab.analysis.options import Option
from ohio_lab.live.coach import Decision, decisions_of, par_of, result_of
from ohio_lab.live.players import labels_for
from ohio_lab.live.records import Entry
from ohio_lab.model.match import as_points
from ohio_lab.stats.display import Summary, counted, with_interval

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
    elif round.kind == "ohio" and not round.has_met_aim(seat):
        remark = "No clear loss, in spite of the miss."
    else:
        remark = "No clear loss."
    outcome = round.outcome_of(seat)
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
        decision.when + ", gift" * (decision.move.verb == "give"),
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
    """Count each kind of round's aim apart. Where there is only one kind, give its rate too."""
    aims = list(dict.fromkeys(entry.round.aims_met for entry in entries))
    groups = [[entry for entry in entries if entry.round.aims_met == aim] for aim in aims]
    has_rate, rows = len(aims) == 1, []
    for seat in seats:
        whole, parts = accuracy_of(entries, seat), [accuracy_of(group, seat) for group in groups]
        for name, made, score in (
            (whole.player, [part.made for part in parts], whole.score),
            ("expert, same cards", [part.expert_made for part in parts], whole.expert_score),
        ):
            counts = [f"{n} of {len(group)}" for n, group in zip(made, groups, strict=True)]
            rows.append([name, *counts, *[f"{made[0] / whole.rounds:.0%}"] * has_rate, str(score)])
    heading = "Bid accuracy" if entries[0].round.kind == "ohio" else "Results"
    note = "One game is a small sample: points lost say more about skill than this does."
    return Summary(heading, ["Player", *aims, *["Rate"] * has_rate, "Score"], rows, note)
