"""The games on a score sheet: where each begins, its date, and which are totals or copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import plain
from ohio_lab.sheets.cells import count_in, mark_in, number_in
from ohio_lab.sheets.layouts import TIME, TOTALS, Written
from ohio_lab.sheets.ledger import Ledger

PLAIN_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
DAY_OR_MONTH_FIRST = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"))
TELLING = 3  # so many rounds running are seldom the same in two games by chance
COPIED_SHARE = 0.75  # of a copy's rounds: a few may have been corrected since

Marks = frozenset[tuple[str, ...]]  # how each player's round went


@dataclass(eq=False)
class WrittenGame:
    """`label` is from the column of games, or else the game's number among all that were read."""

    ledger: Ledger
    tab: str
    labels: dict[str, str]
    rounds: list[Written] = field(default_factory=list)
    label: str = ""

    @property
    def date(self) -> str:
        return self.labels.get("date") or self.tab

    @property
    def name(self) -> str:
        return f"{self.ledger.place}, game {self.label}"

    @cached_property
    def marks(self) -> list[Marks]:
        kinds = ("player", "bid", "tricks", "made")
        return [
            frozenset(tuple(mark_in(e.get(kind, "")) for kind in kinds) for e in round.entries)
            for round in self.rounds
            if any(mark_in(entry["bid"]) != "0" for entry in round.entries)
        ]

    def leave_out(self, why: str) -> None:
        rows = [row for round in self.rounds for row in round.rows]
        self.ledger.leave_out(rows, why, f"game {self.label}", len(self.rounds))


def split_games(rounds: list[Written], tab: str) -> list[WrittenGame]:
    """Cut one grid's rounds into games, and number the rounds of each."""
    rounds = list(_without_repeats(rounds))
    numbers = [count_in(round.labels.get("round", "")) for round in rounds]
    steps = [b - a for a, b in pairwise(n for n in numbers if n is not None)]
    if not any("cards" in r.labels for r in rounds) and (-1 in steps or steps.count(0) > 1):
        numbers = [None] * len(rounds)  # the rounds are called by their hand sizes
    is_numbered = any(numbers)
    games: list[WrittenGame] = []
    open_games: dict[object, tuple[WrittenGame, set[int]]] = {}
    for round, number in zip(rounds, numbers, strict=True):
        key = round.labels.get("date"), round.labels.get("game"), is_numbered or round.part
        if key not in open_games or number in open_games[key][1]:
            games.append(WrittenGame(round.ledger, tab, round.labels))
            open_games[key] = games[-1], set()
        game, seen = open_games[key]
        if number is None:
            round.number = game.rounds[-1].number + 1 if game.rounds else 1
        else:
            round.number = number
            seen.add(number)
        game.rounds.append(round)
    for game in games:
        game.rounds.sort(key=lambda round: round.number)
    return games


def _without_repeats(rounds: list[Written]) -> Iterator[Written]:
    """Leave out a numbered round that is a copy of the one above it."""
    for above, round in zip([None, *rounds], rounds, strict=False):
        is_numbered = round.labels.get("round") and "cards" in round.labels
        is_same = above and (above.part, above.labels) == (round.part, round.labels)
        if above and is_numbered and is_same and above.entries == round.entries:
            round.ledger.leave_out(round.rows, "it is a repeat of the round above")
        else:
            yield round


def _bid_sums(rounds: Iterable[Written]) -> frozenset[tuple[str, float]]:
    sums: dict[str, float] = defaultdict(float)
    for entry in (entry for round in rounds for entry in round.entries):
        sums[entry["player"]] += number_in(entry["bid"]) or 0
    return frozenset((name, total) for name, total in sums.items() if total)


def _is_bare(round: Written) -> bool:
    return not any(count_in(round.labels.get(kind, "")) for kind in ("round", "cards"))


def without_totals(games: list[WrittenGame]) -> list[WrittenGame]:
    """Leave out what has no number or hand size, and adds up a game's bids, a tab's or them all."""
    groups: dict[object, list[Written]] = defaultdict(list)
    tables: dict[tuple[Ledger, int], list[Written]] = defaultdict(list)
    for game in games:
        *above, last = game.rounds
        stands_out = len(above) >= TELLING or (len(above) > 1 and not _is_bare(above[-1]))
        if stands_out and _is_bare(last) and _bid_sums([last]) == _bid_sums(above) != frozenset():
            game.ledger.leave_out(game.rounds.pop().rows, TOTALS)
        for round in game.rounds:
            tables[round.ledger, round.part].append(round)
            for key in (game, game.ledger, game.date):
                groups[key].append(round)
    groups[None] = [round for table in tables.values() if table[1:] for round in table]
    groups[()] = [round for game in games for round in game.rounds if not _is_bare(round)]
    summed = defaultdict(set)  # the tables in which each sum was found
    for rounds in groups.values():
        if len(rounds) > 1:
            summed[_bid_sums(rounds)].add((rounds[0].ledger, rounds[0].part))
    # Every row of a table must be such a sum, since one alone could be chance.
    totals = {
        table
        for table, rounds in tables.items()
        if all(_is_bare(round) and summed[_bid_sums([round])] - {table} for round in rounds)
    }
    for ledger, part in totals:
        ledger.leave_out([row for round in tables[ledger, part] for row in round.rows], TOTALS)
    for game in games:
        game.rounds = [round for round in game.rounds if (round.ledger, round.part) not in totals]
    return [game for game in games if game.rounds]


def without_chosen(games: list[WrittenGame], chosen: list[str]) -> list[WrittenGame]:
    """Leave out the games that a user has named: by label, date, tab or file, or in full."""
    unwanted: set[WrittenGame] = set()
    for name in chosen:
        key = plain(name)
        found = [game for game in games if key in (plain(game.label), plain(f"game {game.label}"))]
        if len({game.name for game in found}) > 1:
            names = " or ".join(brief(game.name) for game in found[:3])
            raise InputError(f"Several games are called {brief(name)}. Leave out {names}.")
        found = found or [
            game
            for game in games
            if key in map(plain, (game.name, game.date, game.tab, game.ledger.place))
        ]
        if not key or not found:
            labels = ", ".join([*dict.fromkeys(game.label for game in games)][:20])
            raise InputError(f"There is no game {brief(name)} to leave out. There are: {labels}.")
        unwanted.update(found)
    for game in unwanted:
        game.leave_out("you asked for that")
    return [game for game in games if game not in unwanted]


def without_copies(games: list[WrittenGame]) -> list[WrittenGame]:
    """Leave out each game that repeats another. Of two copies, the longer one counts."""
    seen: dict[tuple[Marks, ...], list[WrittenGame]] = defaultdict(list)
    originals: dict[WrittenGame, WrittenGame] = {}
    for game in sorted(games, key=lambda game: -len(game.marks)):
        marks = game.marks
        runs = [tuple(marks[at : at + TELLING]) for at in range(max(len(marks) - TELLING, 0) + 1)]
        alike = (other for run in runs for other in seen[run] if _is_copy(game, other))
        if marks and (original := next(alike, None)):
            originals[game] = original
        else:
            for run in {*runs, *(tuple(marks[:length]) for length in range(1, TELLING))}:
                seen[run].append(game)
    # A short game can repeat another by chance, but hardly every game of a file.
    differing = {game.ledger for game in games if game not in originals}
    copies = {g for g in originals if len(g.marks) >= TELLING or g.ledger not in differing}
    for game in copies:
        game.leave_out(f"it is a copy of {originals[game].name}")
    return [game for game in games if game not in copies]


def _is_copy(game: WrittenGame, other: WrittenGame) -> bool:
    days = [_day(one.date, PLAIN_DATES + DAY_OR_MONTH_FIRST[0]) for one in (game, other)]
    if all(days) and days[0] != days[1]:
        return False
    if game.ledger is other.ledger and game.labels.get("game") != other.labels.get("game"):
        return False
    shared = Counter(game.marks) & Counter(other.marks)
    return shared.total() >= COPIED_SHARE * len(game.marks)


def _day(text: str, forms: tuple[str, ...]) -> datetime | None:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", TIME.sub("", text)))
    for form in forms if len(words) > 2 else ():
        with suppress(ValueError):
            return datetime.strptime(" ".join(words[-3:]), form)
    return None


def date_order(dates: list[str]) -> list[int] | None:
    """Return the order of games with these dates, if the dates decide it.

    01/02/2026 has two readings. They decide it only if they agree, or one is the sheet's order.
    """
    as_written, orders = list(range(len(dates))), []
    for forms in DAY_OR_MONTH_FIRST:
        days = {text: day for text in set(dates) if (day := _day(text, PLAIN_DATES + forms))}
        if days.keys() == set(dates):
            orders.append(sorted(as_written, key=[days[date] for date in dates].__getitem__))
    if orders and orders[0] == orders[-1]:
        return orders[0]
    return as_written if as_written in orders else None
