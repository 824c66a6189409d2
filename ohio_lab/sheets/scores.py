"""A sheet's scores: whether the rules give them, and what they say where no tricks were noted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.games.ohio.rules.house_rules import Rules, points_in
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.render.result import counted
from ohio_lab.sheets.cells import BLANKS, count_in, number_in
from ohio_lab.sheets.headings import SCORES
from ohio_lab.sheets.layouts import Written
from ohio_lab.sheets.rounds import Played, round_alone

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


def _scores_and_gains(
    game: list[Written], kind: str, blanks_score: bool = False
) -> Iterator[tuple[list[float | None], list[float | None]]]:
    """Give each round's scores and gains. If `blanks_score`, a blank beside scores is no points."""
    totals: dict[str, float | None] = {}
    for written in game:
        scores, gains = [number_in(entry.get(kind, "")) for entry in written.entries], []
        is_scored = blanks_score and any(score is not None for score in scores)
        for at, entry in enumerate(written.entries):
            score = scores[at]
            before = totals.get(entry["player"], 0 if written.number <= 1 else None)
            if entry.get(kind) in BLANKS and (is_scored or entry[kind]) and blanks_score:
                scores[at], score = 0, before
            gains.append(None if score is None or before is None else round(score - before, 2))
            totals[entry["player"]] = score
        yield scores, gains


def score_columns(game: list[Written], played: list[Played]) -> Iterator[Scores]:
    by_row = {round.written.rows[0]: round for round in played}
    for kind in SCORES:
        column = [
            (by_row[written.rows[0]], scores, gains)
            for written, (scores, gains) in zip(game, _scores_and_gains(game, kind), strict=True)
            if written.rows[0] in by_row and any(score is not None for score in scores)
        ]
        if column:
            yield column


def _tricks_that_score(game: list[Written], rules: Rules) -> list[list[list[int]]]:
    """Return the tricks that would give each player's score in each round.

    Of round points and running totals, the reading that explains more scores is taken.
    """

    def options(round: Written, points: list[float | None]) -> list[list[int]]:
        bids = [min(count_in(entry["bid"]) or 0, DECK_SIZE) for entry in round.entries]
        cards = min(max(round.cards or sum(bids) + len(bids), *bids, 1), DECK_SIZE)
        alone = round_alone(rules, max(len(bids), 1), round.number, cards)
        table = _points_table(alone) if alone else [[]] * (cards + 1)
        return [
            [tricks for tricks, due in enumerate(table[bid]) if due == given]
            for bid, given in zip(bids, points, strict=True)
        ]

    readings = [
        list(map(options, game, points))
        for kind in SCORES
        for points in zip(*_scores_and_gains(game, kind, True), strict=True)
    ]
    return max(readings, key=_explained)


def _explained(reading: list[list[list[int]]]) -> int:
    return sum(bool(tricks) for round in reading for tricks in round)


def outcomes_from_scores(game: list[Written], rules: Rules) -> None:
    """Work out from the scores how the bids ended, in a game that has nothing else to say so."""
    entries = [entry for round in game for entry in round.entries]
    if any("tricks" in entry or "made" in entry for entry in entries):
        return
    reading = _tricks_that_score(game, rules)
    if _explained(reading) < len(entries):
        for change, other in _other_scorings(rules):
            if _explained(_tricks_that_score(game, other)) == len(entries):
                # Scores that happen to fit the wrong rules could mean other things under them.
                for round in game:
                    round.fault = f"the scores are not those of {rules.name}, but fit {change}"
                return
    # Tricks from only the rounds that reveal them would skew the figures for high and low bids.
    are_exact = all(len(tricks) < 2 for round in reading for tricks in round)
    for round, options in zip(game, reading, strict=True):
        for entry, tricks in zip(round.entries, options, strict=True):
            bid = count_in(entry["bid"])
            if not tricks or (bid in tricks and tricks[1:]):
                round.fault = f"{entry['player']}'s score does not show how a bid of {bid} ended"
            elif are_exact:
                entry["tricks"] = str(tricks[0])
            else:
                entry["made"] = "yes" if bid in tricks else "no"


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
    for name in SYSTEMS:
        change, other = f'scoring = "{name}"', replace(rules, scoring=SYSTEMS[name], nil_bonus=None)
        yield f"{change}, nil_bonus = false" if name == "ohio" else change, other
        if rules.nil_bonus is not None:
            bonus = rules.nil_bonus
            yield f"{change}, nil_bonus = {bonus:g}", replace(other, nil_bonus=bonus)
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
