"""From a score sheet's grid to its rounds, as they were written down.

The headings say whether a row is one player's round or the whole table's. Nothing here knows the
rules of the game.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, islice, pairwise, zip_longest
from typing import Any

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose
from ohio_lab.sheets.grids import Grid

# What each player has in a round, and then what labels a row.
ENTRIES = {
    "bid": "bid, bids, call, calls, called, tricks bid, tricks called, bid tricks, bet, contract, "
    "prediction, predicted, estimate, guess",
    "tricks": "tricks, trick, taken, took, won, wins, got, actual, tricks taken, tricks won, "
    "tricks made, taken tricks, won tricks, actual tricks",
    "made": "made, made bid, bid made, made it, hit, success, exact, correct, result",
    "missed": "missed, miss, missed bid, bid missed, failed",
    "score": "score, scores, points, pts, round score, hand score, round points",
    "total": "total, running total, running score, total score, total points, cumulative, "
    "cumulative score",
}
LABELS = {
    "player": "player, players, name, player name, who",
    "round": "round, hand, deal, rd, rnd",
    "cards": "cards, cards dealt, dealt, hand size, size, cards in hand, cards each, card count, "
    "cards per player",
    "game": "game, match",
    "date": "date, day, evening, night, game date, date played",
    "dealer": "dealer, is dealer, dealt by",
    "seat": "seat",
    "position": "position, bid order, bidding order, bid position",
}
OUTCOMES = {"tricks", "made", "missed"}
FILLERS = {"no", "nr", "num", "number", "of", "id"}  # as in "Round no." and "No. of cards"
GAP = re.compile(r"[\s_:/()\[\]–-]+|\.(?=[^\W_])|(?<=[a-z])(?=[A-Z])")  # between a heading's words
NUMBER = re.compile(r"\d+([.,]\d*)?")
# What may head a row or a column of totals. Fewer words do so where a player's name could stand.
SUMS = re.compile(r"(?i)(grand |game |final |sub ?)?(totals?|sums?|average)( of| scores?)?:?")
FOOTERS = re.compile(
    r"(?i)(grand |game |final |sub ?)?(totals?|sums?|final|scores?|winner|average|place|rank)\b"
    r"[\w ]{0,12}:?"
)


@dataclass
class Written:
    """One round. `labels` and each player's entry hold text, by the kind of column."""

    place: str
    row: int
    part: int  # changes at each heading, title and row of totals
    labels: dict[str, str]
    entries: list[dict[str, str]]
    rules: Any = None  # a saved deal's own
    number: int = 0  # within its game, once that is known


class NoHeadings(InputError):
    """A grid that has no column of bids, and so may not be a score sheet at all."""


@dataclass
class Layout:
    """The column of each label, and of each player's entries.

    With a row for each player, there is a `player` label and one set of entries, which has no name.
    """

    labels: dict[str, int] = field(default_factory=dict)
    players: dict[str, dict[str, int]] = field(default_factory=dict)


def _words(heading: str) -> str:
    words = (word.strip(".#?*") for word in GAP.split(unicodedata.normalize("NFKC", heading)))
    return "".join(word for word in map(str.casefold, words) if word not in FILLERS)


def _has_numbers(row: list[str]) -> bool:
    return any(map(NUMBER.fullmatch, row))


def _refusal(cause: str, row: list[str]) -> str:
    headings = list(dict.fromkeys(filter(None, row)))
    found = ", ".join(map(brief, headings[:12])) + (", ..." if len(headings) > 12 else "")
    return (
        f"{cause}. Found: {found or 'nothing'}. To name the columns, give "
        '--columns "bid=...,tricks=..." or columns={"bid": ..., "tricks": ...}.'
    )


class Headings:
    """Knows the usual names for columns, and those that a user gave in their place."""

    def __init__(self, columns: Mapping[str, str] | None) -> None:
        usual = ENTRIES | LABELS
        if not isinstance(columns, Mapping | None):
            raise InputError(f'columns must be like {{"bid": "Ansage"}}, not {brief(columns)}.')
        self.named = {choose("kind of column", k, usual): v for k, v in (columns or {}).items()}
        self.kinds = {
            _words(name): kind
            for kind, names in usual.items()
            for name in names.split(",")
            if kind not in self.named
        } | {_words(str(name)) or str(name): kind for kind, name in self.named.items()}
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, heading: str) -> tuple[str, str]:
        """Return a heading's kind and any name in it, as in `Ana's bid` or `Tricks (Ana)`."""
        if kind := self.kinds.get(_words(heading) or heading):
            return kind, ""
        gaps = list(islice(GAP.finditer(heading), 20))
        splits = [(heading[gap.end() :], heading[: gap.start()]) for gap in gaps]
        splits += [(heading[: gap.start()], heading[gap.start() :]) for gap in gaps[::-1]]
        for word, name in splits:
            if (kind := self.kinds.get(_words(word), "")) in (*ENTRIES, "player"):
                name = re.sub(r"^[\s_:./–-]+|['’]s$", "", name)
                return kind, re.sub(r"^[(\[](.*)[)\]]$", r"\1", name)
        return "", ""

    def has_bids(self, row: list[str]) -> bool:
        return any(self.read(cell)[0] == "bid" for cell in row)

    def layout(self, above: list[str], row: list[str], below: list[str]) -> tuple[Layout, bool]:
        """Read the headings in `row`, and say whether the names are in the row below."""
        columns = [self.read(cell) for cell in row]
        kinds = [kind for kind, name in columns if not name]
        if "player" in kinds or any(kind == "bid" and name for kind, name in columns):
            return self._checked(columns, row), False
        names_below = kinds.count("bid") == 1 or not any(above)
        names_below &= not _has_numbers(below)
        return self._checked(self._with_names(row, below, names_below, above), row), names_below

    def _with_names(
        self, row: list[str], below: list[str], names_below: bool, above: list[str]
    ) -> list[tuple[str, str]]:
        """Join two rows of headings. A heading over several columns is written in one of them."""
        cells = list(zip_longest(row, below if names_below else above, fillvalue=""))
        kinds = [self.read(cell)[0] for cell, _ in cells]
        groups: list[list[int]] = []
        for at, (cell, other) in enumerate(cells):
            if not cell and self.read(other)[0] in LABELS:
                kinds[at] = self.read(other)[0]
            elif not cell and other and names_below and at:
                kinds[at] = kinds[at - 1]
            if kinds[at] in ENTRIES:
                if names_below or not groups or kinds[at] in (kinds[i] for i in groups[-1]):
                    groups.append([])
                groups[-1].append(at)
        names: dict[int, str] = {}
        for group in groups:
            if len(found := {cells[at][1] for at in group} - {""}) == 1:
                names |= dict.fromkeys(group, found.pop())
        return [(kind, names.get(at, "")) for at, kind in enumerate(kinds)]

    def _checked(self, columns: list[tuple[str, str]], row: list[str]) -> Layout:
        layout, by_player = Layout(), ("player", "") in columns
        spellings: dict[str, str] = {}
        for at, (kind, name) in enumerate(columns):
            if not by_player and (kind, name) == ("tricks", "") and ("cards", "") not in columns:
                kind = "cards"  # the tricks that there are to be won
            if kind in LABELS and not name:
                found = layout.labels
            elif kind and by_player != bool(name) and not SUMS.fullmatch(name):
                found = layout.players.setdefault(spellings.setdefault(name.casefold(), name), {})
            else:
                continue
            if found.setdefault(kind, at) != at and (name or by_player or kind != "cards"):
                whose = f" of {name}" if name else ""
                raise InputError(_refusal(f"Two columns could each be the {kind}{whose}", row))
        for name, found in list(layout.players.items()):
            whose = f" for {name}" if name else ""
            if "bid" not in found and not OUTCOMES & {*found}:
                del layout.players[name]
            elif "bid" not in found or not OUTCOMES & {*found}:
                lacks = "the tricks taken, or of whether the bid was made"
                lacks = lacks if "bid" in found else "the bids"
                raise InputError(_refusal(f"There is no column{whose} of {lacks}", row))
        if not layout.players:
            cause = "There is no column of players, and no name in or above each heading of bids"
            raise InputError(_refusal(cause, row))
        for kind in self.named.keys() - {kind for kind, _ in columns}:
            raise InputError(_refusal(f"There is no column {brief(self.named[kind])}", row))
        return layout

    def rounds(self, grid: Grid) -> list[Written]:
        """Return a grid's rounds, under as many sets of headings as it has."""
        filled = [(number, row) for number, row in enumerate(grid.rows, 1) if any(row)]
        rows = [row for _, row in filled]
        tables: list[tuple[Layout, dict[int, Written]]] = []
        headings: list[str] = []
        refusal, part, skip_to = None, 0, 0
        for at, (number, row) in enumerate(filled):
            if at < skip_to:
                continue
            has_numbers = _has_numbers(row)
            if not (has_numbers and tables) and sum(map(bool, row)) > 1 and self.has_bids(row):
                above, below = rows[at - 1] if at else [], [*rows[at + 1 : at + 2], []][0]
                try:
                    layout, names_below = self.layout(above, row, below)
                except InputError as error:  # it may be only a title
                    refusal = refusal or InputError(f"{grid.place}, row {number}: {error}")
                    continue
                if tables and not _has_numbers(above):
                    tables[-1][1].pop(at - 1, None)
                tables.append((layout, {}))
                refusal, headings, skip_to, part = None, row, at + 1 + names_below, part + 1
            elif refusal and has_numbers:
                raise refusal
            elif not tables:
                continue
            elif not has_numbers and (renamed := self._renamed(tables[-1][0], row, headings)):
                tables.append((renamed, {}))
                part += 1
            elif line := _read_row(tables[-1][0], row, Written(grid.place, number, part, {}, [])):
                tables[-1][1][at] = line
            else:
                part += 1
        if not tables:
            fullest = max(rows[:20], key=lambda row: sum(map(bool, row)), default=[])
            raise refusal or NoHeadings(_refusal(f"{grid.place} has no column of bids", fullest))
        rounds = [r for layout, lines in tables for r in _as_rounds(layout, [*lines.values()])]
        for round in rounds:
            round.labels.setdefault("date", grid.title)
        return rounds

    def _renamed(self, layout: Layout, row: list[str], headings: list[str]) -> Layout | None:
        """Return the layout after a new row of names, where the headings are not written again."""
        with suppress(InputError):
            renamed, _ = self.layout(row, headings, [])
            if renamed != layout and len(renamed.players) > 1:
                return renamed
        return None


def _read_row(layout: Layout, row: list[str], line: Written) -> Written | None:
    """Fill `line` from a row, unless the row is a title or totals."""

    def cells(columns: dict[str, int]) -> dict[str, str]:
        return {kind: row[at] if at < len(row) else "" for kind, at in columns.items()}

    line.labels = cells(layout.labels)
    for name, columns in layout.players.items():
        entry = cells(columns)
        if any(entry.get(kind) for kind in ("bid", *OUTCOMES)) or line.labels.get("player"):
            line.entries.append({"player": name} | entry)  # unless `Player 1` heads the names
    first, *others = filter(None, row)
    name = line.labels.get("player", "")
    words = {first, line.labels.get("round", "")} - {name}
    is_totals = SUMS.fullmatch(name) or any(map(FOOTERS.fullmatch, words))
    is_numbered = _has_numbers([line.labels.get(kind, "") for kind in ("round", "cards")])
    is_title = not others and not _has_numbers([first])
    is_empty = not line.entries and not is_numbered
    return None if is_title or is_empty or is_totals else line


def _as_rounds(layout: Layout, lines: list[Written]) -> Iterator[Written]:
    """Give whole rounds, with the labels that were written only where they change."""
    by_player = "player" in layout.labels
    for before, line in pairwise(lines):
        same_round = by_player and line.labels.get("round", "") in ("", before.labels.get("round"))
        for kind in ("game", "date", *(("round", "cards") if same_round else ())):
            if line.labels.get(kind) == "":
                line.labels[kind] = before.labels[kind]
    if not by_player:
        yield from lines
        return

    def key(line: Written) -> tuple[Any, ...]:
        size = None if "round" in line.labels else line.labels.get("cards")
        return *map(line.labels.get, ("game", "date", "round")), size

    groups = [list(run) for _, run in groupby(lines, key)]
    is_scattered = 2 * len(groups) > len(lines)  # as when a sheet has been sorted by name
    if is_scattered or {"game", "round"} <= layout.labels.keys():
        by_key = defaultdict(list)
        for line in lines:
            by_key[key(line)].append(line)
        groups = list(by_key.values())
    for group in groups:
        for round in _split_repeats(group, "round" in layout.labels):
            entries = [entry | line.labels for line in round for entry in line.entries]
            yield Written(round[0].place, round[0].row, round[0].part, round[0].labels, entries)


def _split_repeats(lines: list[Written], is_numbered: bool) -> list[list[Written]]:
    """Tell apart the rounds that have the same labels, such as Ohio's four of 13 cards."""
    turns: Counter[str] = Counter()
    rounds = defaultdict(list)
    for line in lines:
        name = line.labels["player"].casefold()
        rounds[turns[name]].append(line)
        turns[name] += 1
    is_a_slip = is_numbered and len(set(turns.values())) > 1
    return [lines] if is_a_slip else list(rounds.values())
