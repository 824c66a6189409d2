"""Checking the scores on a sheet against the rules, and finding the system that they follow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ohio_lab.games.ohio.rules.house_rules import Rules, points_in
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.render.result import counted
from ohio_lab.sheets.layouts import Written
from ohio_lab.sheets.rounds import Played, number_in

MOST_NAMED = 3  # examples in a message about many rounds
GAMES_TRIED = 20  # under each other scoring system


@lru_cache(maxsize=1024)
def _points_table(alone: Rules) -> list[list[float]]:
    return list(np.round(points_in(alone, 0), 2).tolist())


def _points(rules: Rules, round: Played) -> list[list[float]]:
    """Return each player's possible scores: a miss by an unknown margin has several."""
    if (alone := round.alone(rules)) is None:
        return []
    table, due = _points_table(alone), []
    for bid, tricks, made in zip(round.bids, round.tricks, round.made, strict=True):
        points, taken = table[bid], bid if made else tricks
        due.append([*points[:bid], *points[bid + 1 :]] if taken is None else [points[taken]])
    return due


# A game's rounds, each with its players' scores and the gains in them since the round before.
Scores = list[tuple[Played, list[float | None], list[float | None]]]


def score_columns(game: list[Written], played: list[Played]) -> Iterator[Scores]:
    by_row = {round.written.row: round for round in played}
    for kind in ("score", "total"):
        totals: dict[str, float | None] = {}
        column: Scores = []
        for written in game:
            scores, gains = [number_in(entry.get(kind, "")) for entry in written.entries], []
            for entry, score in zip(written.entries, scores, strict=True):
                before = totals.get(entry["player"], 0 if written.number <= 1 else None)
                gains.append(None if score is None or before is None else round(score - before, 2))
                totals[entry["player"]] = score
            if written.row in by_row and any(score is not None for score in scores):
                column.append((by_row[written.row], scores, gains))
        if column:
            yield column


def _wrong_scores(columns: list[Scores], rules: Rules) -> list[str]:
    """Describe each score that the rules do not give.

    Whatever its heading, a column may hold each round's points or running totals. It is read in
    the way that leaves fewer mistakes.
    """
    found = []
    for column in columns:
        singly, running = [], []
        for round, scores, gains in column:
            due = _points(rules, round)
            wrong, wrong_gains = (
                [
                    (round, at, given[at], due[at])
                    for at in range(len(due))
                    if given[at] not in (None, *due[at])
                ]
                for given in (scores, gains)
            )
            singly += wrong
            running += wrong_gains if wrong else []  # totals may start again at any round
        found += running if len(running) < len(singly) else singly
    return [
        f"{round.name} gives {round.written.entries[at]['player']} {given:g} for the round, not "
        + " or ".join(f"{points:g}" for points in dict.fromkeys(due))
        for round, at, given, due in found
    ]


def examples(texts: list[str]) -> str:
    more = len(texts) - MOST_NAMED
    return "; ".join(texts[:MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")


def _other_scorings(rules: Rules) -> Iterator[tuple[str, Rules]]:
    """Give the rules under each named system, with the change as it would be typed."""
    for name, system in SYSTEMS.items():
        change, other = f'scoring = "{name}"', replace(rules, scoring=system)
        yield change, other
        yield f"{change}, nil_bonus = false", replace(other, nil_bonus=None)
        if name == "ohio":
            yield "the scoring of the preset ohio", Rules()


def score_problems(columns: list[Scores], rules: Rules) -> list[str]:
    """Name each slip in the scores. If they follow other rules, say that once."""
    suspects = [column for column in columns if _wrong_scores([column], rules)]
    wrong, sample = _wrong_scores(suspects, rules), suspects[:GAMES_TRIED]
    misfits = {
        change: len(_wrong_scores(sample, other)) for change, other in _other_scorings(rules)
    }
    best, now = min(misfits, key=misfits.__getitem__), len(_wrong_scores(sample, rules))
    scores = sum(len(round.bids) for column in sample for round, _, _ in column)
    if misfits[best] < min(now / 2, scores / 10):
        advice = f"{'Most' if misfits[best] else 'They'} would fit {best}."
    elif now > max(scores / 5, MOST_NAMED):
        advice = "No named scoring system fits them."
    else:
        return [f"{text}." for text in wrong]
    disagree = f"The rules {rules.name} disagree with {counted(len(wrong), 'score')}."
    return [f"{disagree} {advice} {examples(wrong)}."]
