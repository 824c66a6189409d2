"""From files and DataFrames to a row for each bid, with what is wrong in them or missing."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.text import labels_for
from ohio_lab.games.ohio.rules.house_rules import Rules, is_hooked
from ohio_lab.render.result import counted
from ohio_lab.sheets.grids import check_file_size, file_grids, frame_grid, text_of
from ohio_lab.sheets.layouts import Headings, NoHeadings, Written
from ohio_lab.sheets.rounds import (
    Played,
    Unusable,
    check_round,
    ends_in_totals,
    hand_sizes,
    seats_and_positions,
    settle_outcomes,
    split_games,
)
from ohio_lab.sheets.scores import (
    MOST_NAMED,
    Scores,
    examples,
    score_columns,
    score_problems,
)
from ohio_lab.store.records import read_results

Source: TypeAlias = PathSource | pd.DataFrame

MAX_BIDS, MAX_NAMES = 1_000_000, 500
PLAIN_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
DAY_OR_MONTH_FIRST = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"))
NO_SIZES = "With no column of cards, some rounds' tricks could not be checked against a hand size."
COLUMNS = [
    "deal", "game", "date", "round", "players", "cards", "total_bid",
    "player", "seat", "position", "bid", "tricks", "made",
]  # fmt: skip


@dataclass
class Reading:
    """What some sheets hold. `rows` has a row for each bid, oldest first."""

    rules: Rules
    has_stated_rules: bool
    rows: pd.DataFrame = field(init=False)
    deals: list[Rules | None] = field(default_factory=list)  # each round's rules, by `deal`
    names: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what is wrong with the sheets
    notes: list[str] = field(default_factory=list)  # what they do not say


def _day(text: str, forms: tuple[str, ...]) -> datetime | None:
    words = re.findall(r"[^\W_]+", re.sub(r"[T ]\d+:.*|(?<=\d)(st|nd|rd|th)\b", "", text))
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(" ".join(words[-3:]), form)
    return None


def _in_date_order(dates: list[str]) -> tuple[list[int], bool]:
    """Return the order of games with these dates, and whether the dates decide it.

    01/02/2026 has two readings. They decide it only if they agree, or one is the sheet's order.
    """
    as_written, orders = list(range(len(dates))), []
    for forms in DAY_OR_MONTH_FIRST:
        days: dict[str, Any] = {text: _day(text, PLAIN_DATES + forms) for text in set(dates)}
        if all(days.values()):
            orders.append(
                [game for _, game in sorted(zip(map(days.get, dates), as_written, strict=True))]
            )
    if orders and orders[0] == orders[-1]:
        return orders[0], True
    return as_written, as_written in orders


def _saved_rounds(path: Path, reading: Reading) -> Iterator[Written]:
    """Give the deals of a saved game or a record as a scorekeeper would have written them."""
    check_file_size(path)
    for row, line, names, rules in read_results(path):
        if not isinstance(rules, Rules):
            raise InputError(f"{path} is a record of {line.kind}, which has no bids.")
        if line.game_rules and not reading.has_stated_rules:
            reading.rules = Rules().with_options(line.game_rules)
        if (rules.scoring, rules.hook) != (reading.rules.scoring, reading.rules.hook):
            reading.notes.append(
                f"{path.name} is judged by its own rules, not {reading.rules.name}."
            )
        entries = [
            {"player": name, "bid": text_of(bid), "tricks": text_of(tricks)}
            | {"dealer": text_of(seat == line.dealer)}
            for seat, (name, bid, tricks) in enumerate(
                zip(labels_for(names), line.bids, line.tricks or [], strict=False)
            )
        ]
        labels = {"game": line.game, "round": line.round, "cards": rules.hand_sizes[0]}
        yield Written(path.name, row, 0, {k: str(v) for k, v in labels.items()}, entries, rules)


def _written_rounds(
    sources: list[Source], columns: Mapping[str, str] | None, reading: Reading
) -> Iterator[list[Written]]:
    """Give the rounds of each grid."""
    headings, paths = Headings(columns), set()
    for number, source in enumerate(sources, 1):
        if isinstance(source, pd.DataFrame):
            place = f"DataFrame {number}" if len(sources) > 1 else "The DataFrame"
            yield headings.rounds(frame_grid(source, place))
            continue
        path = user_path(source)
        if path.resolve() in paths:
            raise InputError(f"{path} is named twice.")
        paths.add(path.resolve())
        if path.suffix.lower() in (".jsonl", ".json"):
            yield list(_saved_rounds(path, reading))
            continue
        grids, refusals = file_grids(path), []
        grids = [grid for grid in grids if any(map(any, grid.rows))]
        for grid in grids:
            try:
                yield headings.rounds(grid)
            except NoHeadings as error:
                refusals.append(error)
                reading.notes.append(f"{grid.place} has no column of bids, and was not read.")
        if len(refusals) == len(grids):
            raise InputError(str(refusals[0]) if grids else f"{path} is empty.")


def _played_rounds(
    game: list[Written], title: str, sizes: list[int] | None, reading: Reading
) -> list[Played]:
    played = []
    for at, written in enumerate(game):
        name = f"{written.place}, {title}round {written.number} (row {written.row})"
        try:
            played.append(
                Played(name, written, *check_round(written, sizes[at] if sizes else None))
            )
        except Unusable as cause:
            reading.problems.append(f"{name} is left out: {cause}.")
    return played


def read_sheets(
    sources: list[Source], rules: Rules | None, columns: Mapping[str, str] | None
) -> Reading:
    """Read and check score sheets. With no `rules`, they are a saved game's own, or else Ohio's."""
    reading, bids = Reading(rules or Rules(), bool(rules)), 0
    spellings: dict[str, str] = {}
    games: list[list[Played]] = []
    scores: list[Scores] = []
    for rounds in filter(None, _written_rounds(sources, columns, reading)):
        if (bids := bids + sum(len(round.entries) for round in rounds)) > MAX_BIDS:
            raise InputError(f"The sheets have over {MAX_BIDS:,} bids, which is the limit.")
        for entry in (entry for round in rounds for entry in round.entries):
            entry["player"] = spellings.setdefault(_folded(entry["player"]), entry["player"])
        if len(spellings) > MAX_NAMES:
            raise InputError(f"The sheets have over {MAX_NAMES} names, which is the limit.")
        settle_outcomes(rounds)
        found = split_games(_without_repeats(rounds, reading))
        for number, game in enumerate(found, 1):
            labels = game[0].labels
            if ends_in_totals(game):
                game.pop()
            sizes = (
                None
                if "cards" in labels
                else hand_sizes(game, reading.rules, reading.has_stated_rules)
            )
            if "cards" not in labels and not sizes:
                reading.notes.append(NO_SIZES)
            label = re.sub(r"(?i)^game\s*", "", labels.get("game", "")) or number
            played = _played_rounds(game, f"game {label}, " if found[1:] else "", sizes, reading)
            games += [played] if played else []
            scores += score_columns(game, played)
    if not games:
        causes = " ".join(reading.problems[:MOST_NAMED]) or "There are no rows under the headings."
        raise InputError(f"No round can be counted. {causes}")
    reading.problems += score_problems(scores, reading.rules)
    _tabulate(games, reading)
    counted_names = set(reading.rows.player)
    reading.names = [name for name in spellings.values() if name in counted_names]
    reading.notes = list(dict.fromkeys([*reading.notes, *_namesakes(reading)]))
    return reading


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _namesakes(reading: Reading) -> Iterator[str]:
    """Point out names that are spelt nearly alike, and are never in the same round."""
    deals = reading.rows.groupby("player").deal.agg(set)
    for at, name in enumerate(reading.names):
        for other in get_close_matches(name, reading.names[:at], cutoff=0.8):
            is_numbered = re.sub(r"\d", "", name) == re.sub(r"\d", "", other)
            if not is_numbered and deals[name].isdisjoint(deals[other]):
                yield f"{other} and {name} count as two players. If they are one, spell them alike."


def _without_repeats(rounds: list[Written], reading: Reading) -> list[Written]:
    """Leave out a numbered round that is a copy of the one above it."""
    kept = rounds[:1]
    for above, round in pairwise(rounds):
        is_numbered = round.labels.get("round") and "cards" in round.labels
        if is_numbered and replace(round, row=above.row) == above:
            reading.problems.append(f"{round.place}, row {round.row} is left out: it is a repeat.")
        else:
            kept.append(round)
    return kept


def _tabulate(games: list[list[Played]], reading: Reading) -> None:
    dates = [game[0].written.labels.get("date", "") for game in games]
    order, is_dated = _in_date_order(dates)
    if len(games) > 1 and not is_dated:
        reading.notes.append("No dates settle the order of the games, so it is the sheet's own.")
    rows, unhooked = [], []
    for number, game in enumerate(map(games.__getitem__, order)):
        # A column of positions that never change is of chairs, or of places at the end.
        places = {(e["player"], e.get("position")) for r in game for e in r.written.entries}
        positions_move = len(places) > len(dict(places))
        for round in game:
            players, date = len(round.bids), dates[order[number]]
            alone = round.alone(reading.rules)
            if alone and sum(round.bids) == round.cards and is_hooked(alone, sum(round.bids)):
                unhooked.append(round.name)
            deal = len(reading.deals), number, date, round.written.number, players, round.cards
            names = [entry["player"] for entry in round.written.entries]
            seats = seats_and_positions(round.written, positions_move)
            bids = zip(names, *seats, round.bids, round.tricks, round.made, strict=True)
            rows += [(*deal, sum(round.bids), *bid) for bid in bids]
            reading.deals.append(alone)
    gaps = dict.fromkeys(("cards", "position", "tricks"), "Int64")
    reading.rows = pd.DataFrame(rows, columns=COLUMNS).astype(gaps)
    if unhooked:
        reading.problems.append(
            f"The bids add up to the hand size in {counted(len(unhooked), 'round')}, which the "
            f"hook of {reading.rules.name} forbids. They are counted: {examples(unhooked)}."
        )
