"""What a score sheet's headings say about its columns."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, zip_longest

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose

Row = list[str]

# What each player has in a round, and then what labels a row. `won` and `made` can head either
# tricks or ticks, which their cells decide.
ENTRIES = {
    "bid": "bid, bids, call, calls, called, tricks bid, tricks called, bid tricks, bet, contract, "
    "prediction, predicted, estimate, guess",
    "tricks": "tricks, trick, taken, took, actual, tricks taken, tricks won, tricks made, "
    "taken tricks, won tricks, actual tricks",
    "won": "won, win, wins, got",
    "made": "made, made bid, bid made, made it, hit, success, exact, correct",
    "missed": "missed, miss, missed bid, bid missed, failed",
    "result": "result, outcome",
    "score": "score, scores, points, pts, round score, hand score, round points",
    "total": "total, running total, running score, total score, total points, cumulative, "
    "cumulative score",
}
LABELS = {
    "player": "player, players, name, player name, who",
    "round": "round, hand, deal, rd, rnd",
    "cards": "cards, cards dealt, dealt, hand size, size, cards in hand, cards each, card count, "
    "cards per player",
    "game": "game, match, game name",
    "date": "date, day, evening, night, game date, date played, timestamp, date time, played at",
    "dealer": "dealer, is dealer, dealt by",
    "seat": "seat",
    "position": "position, bid order, bidding order, bid position",
    "rules": "Ohio Lab rules",
}
OUTCOMES, SCORES = {"tricks", "won", "made", "missed", "result"}, ("score", "total")
FILLERS = {"no", "nr", "num", "number", "of", "id"}  # as in "Round no." and "No. of cards"
GAP = re.compile(r"[\s_:/()\[\]–-]+|\.(?=[^\W_])|(?<=[a-z])(?=[A-Z])")  # between a heading's words
NUMBER = re.compile(r"[+−-]?\d+([.,]\d*)?")
ROUND_NAME = re.compile(r"(?i)(r|rd|rnd|round|hand|deal)?[ .#_]*\d{1,3}( cards?)?")
SUMS = re.compile(
    r"(?i)(grand |game (\d+ )?|final |sub ?)?(totals?|sums?|average|count)( of| scores?)?:?"
)


@dataclass
class SheetColumns:
    """The column of each label, and of each player's entries.

    With a row for each player, there is a `player` label and one set of entries, which has no name.
    With bids and tricks on alternate rows, the column `marker` says which a row holds, and each
    player has one column, of the kind `either`. With players down the side and `rounds_across`,
    each set of entries is a round's, and has its name.
    """

    labels: dict[str, int] = field(default_factory=dict)
    players: dict[str, dict[str, int]] = field(default_factory=dict)
    marker: int | None = None
    rounds_across: bool = False

    def unread(self, headings: Row) -> dict[int, str]:
        used = {at for found in (self.labels, *self.players.values()) for at in found.values()}
        return {at: cell for at, cell in enumerate(headings) if at not in {*used, self.marker}}


def _words(heading: str) -> list[str]:
    words = GAP.split(unicodedata.normalize("NFKC", heading))
    return [word.strip(".#?*").casefold() for word in words]


def _key(heading: str) -> str:
    return "".join(word for word in _words(heading) if word not in FILLERS) or heading


def has_numbers(row: Row) -> bool:
    return any(map(NUMBER.fullmatch, row))


def cell_at(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def refusal(cause: str, row: Row) -> InputError:
    """Say why some headings cannot be read, to follow `is left out:`."""
    headings = list(dict.fromkeys(filter(None, row)))
    found = ", ".join(map(brief, headings[:12])) + (", ..." if len(headings) > 12 else "")
    return InputError(f"{cause} (found {found})")


class Headings:
    """Knows the usual names for columns, and those that a user gave in their place."""

    def __init__(self, columns: Mapping[str, str] | None) -> None:
        usual = ENTRIES | LABELS
        if not isinstance(columns, Mapping | None):
            raise InputError(f'columns must be like {{"bid": "Ansage"}}, not {brief(columns)}.')
        self.named = {choose("kind of column", k, usual): v for k, v in (columns or {}).items()}
        replaced = self.named.keys() | (OUTCOMES if OUTCOMES & self.named.keys() else set())
        self.kinds = {
            _key(name): kind
            for kind, names in usual.items()
            for name in names.split(",")
            if kind not in replaced
        } | {_key(str(name)): kind for kind, name in self.named.items()}
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, heading: str) -> tuple[str, str]:
        """Return a heading's kind and any name in it, as in `Ana's bid` or `Tricks (Ana)`."""
        if kind := self.kinds.get(_key(heading)):
            return kind, ""
        gaps = list(islice(GAP.finditer(heading), 20))
        splits = [(heading[gap.end() :], heading[: gap.start()]) for gap in gaps]
        splits += [(heading[: gap.start()], heading[gap.start() :]) for gap in gaps[::-1]]
        for word, name in splits:
            if (kind := self.kinds.get(_key(word), "")) in (*ENTRIES, "player"):
                name = re.sub(r"^[\s_:./–-]+|['’]s$", "", name)
                name = re.sub(r"^[(\[](.*)[)\]]$", r"\1", name)
                return kind, "" if name.casefold() == "player" and kind in ENTRIES else name
        return "", ""

    def has_bids(self, row: Row) -> bool:
        return sum(map(bool, row)) > 1 and any(self.read(cell)[0] == "bid" for cell in row)

    def heads_a_table(self, row: Row) -> bool:
        """Say whether a row looks like the headings of any table, of bids or not."""
        kinds = {self.read(cell)[0] for cell in row}
        is_headed = bool(kinds & {"round", "cards", "game", "date"}) or ("player", "") in map(
            self.read, row
        )
        return is_headed and sum(map(bool, row)) > 1 and not has_numbers(row)

    def columns(self, above: Row, row: Row, below: Row) -> tuple[SheetColumns, int]:
        """Read the headings in `row`, and say where the names are: -1 above, 0 in it or 1 below."""
        columns = [self.read(cell) for cell in row]
        kinds = [kind for kind, name in columns if not name]
        if "player" in kinds and kinds.count("bid") > 1 and any(map(ROUND_NAME.fullmatch, above)):
            return self._checked(self._with_names(row, above, False), row), -1
        if "player" in kinds or ("bid" not in kinds and "bid" in dict(columns)):
            return self._checked(columns, row), 0
        names_below = (kinds.count("bid") == 1 or not any(above)) and not has_numbers(below)
        if kinds.count("bid") == 1 and has_numbers(below):  # such as a sum beside the players'
            return self._checked(columns, row), 0
        joined = self._with_names(row, below if names_below else above, names_below)
        return self._checked(joined, row), 1 if names_below else -1

    def stacked_columns(self, row: Row, below: list[Row]) -> SheetColumns | None:
        """Read a row of names, if the rows below it are marked as bids and tricks by turns."""
        if len(below) < 2 or self.has_bids(row) or not has_numbers(below[0]):
            return None
        for marker, cells in enumerate(zip(*below[:2], strict=False)):
            kinds = {self.read(cell)[0] for cell in cells}
            if len(kinds) == 2 and "bid" in kinds and kinds <= ENTRIES.keys():
                bids = [line for line in below if self.read(cell_at(line, marker))[0] == "bid"]
                columns = SheetColumns(marker=marker)
                for at, cell in enumerate(row):
                    kind, name = self.read(cell)
                    has_bids = has_numbers([cell_at(line, at) for line in bids])
                    if kind in LABELS and not name:
                        columns.labels.setdefault(kind, at)
                    elif at > marker and cell and has_bids and not SUMS.fullmatch(cell):
                        columns.players[cell] = {"either": at}
                return columns if columns.players and "player" not in columns.labels else None
        return None

    def _with_names(self, row: Row, other: Row, names_below: bool) -> list[tuple[str, str]]:
        """Join two rows of headings. A heading over several columns is written in one of them."""
        cells = list(zip_longest(row, other, fillvalue=""))
        kinds = [self.read(cell)[0] for cell, _ in cells]
        groups: list[list[int]] = []
        for at, (cell, name) in enumerate(cells):
            if not cell and self.read(name)[0] in LABELS:
                kinds[at] = self.read(name)[0]
            elif not cell and name and names_below and at:
                kinds[at] = kinds[at - 1]
            if kinds[at] in ENTRIES and not self.read(cell)[1]:
                if names_below or not groups or kinds[at] in (kinds[i] for i in groups[-1]):
                    groups.append([])
                groups[-1].append(at)
        names: dict[int, str] = {}
        for group in groups:
            if len(found := {cells[at][1] for at in group} - {""}) == 1:
                names |= dict.fromkeys(group, found.pop())
        return [(kind, names.get(at, "")) for at, kind in enumerate(kinds)]

    def _checked(self, columns: list[tuple[str, str]], row: Row) -> SheetColumns:
        result, by_player = SheetColumns(), ("player", "") in columns
        bid_names = [name for kind, name in columns if kind == "bid" and not SUMS.fullmatch(name)]
        if by_player and bid_names[1:] and all(map(ROUND_NAME.fullmatch, bid_names)):
            result.rounds_across, by_player = True, False
        spellings: dict[str, str] = {}
        is_id = ["id" in _words(cell_at(row, at)) for at in range(len(columns))]
        better = {column for column, an_id in zip(columns, is_id, strict=True) if not an_id}
        for at, (kind, name) in enumerate(columns):
            if is_id[at] and (kind, name) in better:  # `player_id` beside `player_name`
                continue
            if not by_player and (kind, name) == ("tricks", "") and ("cards", "") not in columns:
                kind = "cards"  # the tricks that there are to be won
            if kind in LABELS and not name:
                found = result.labels
            elif kind and by_player != bool(name) and not SUMS.fullmatch(name):
                found = result.players.setdefault(spellings.setdefault(name.casefold(), name), {})
            else:
                continue
            if found.setdefault(kind, at) != at and (name or by_player or kind != "cards"):
                whose = f" of {name}" if name else ""
                raise refusal(f"two columns could each be the {kind}{whose}", row)
        _drop_strays(result, row)
        for kind in self.named.keys() - {kind for kind, _ in columns}:
            raise refusal(f"there is no column {brief(self.named[kind])}", row)
        return result


def _drop_strays(columns: SheetColumns, row: Row) -> None:
    """Tell a heading such as `First bid` from a player who lacks a column, which is refused."""
    unread = [_words(cell) for cell in columns.unread(row).values()]
    players = columns.players
    no_bids = [name for name, found in players.items() if "bid" not in found]
    no_ends = [name for name, found in players.items() if not found.keys() & {*OUTCOMES, *SCORES}]
    whole = {name: found for name, found in players.items() if name not in no_bids + no_ends}
    only_tricks = [name for name in no_bids if OUTCOMES & players[name].keys()]
    for name in no_ends + only_tricks:
        has_twin = (no_ends and only_tricks) or any(_words(name)[0] in words for words in unread)
        if has_twin or not whole:
            lacks = "the tricks taken, of whether the bid was made, or of the score"
            lacks = "the bids" if name in no_bids else lacks
            raise refusal(f"there is no column{f' for {name}' if name else ''} of {lacks}", row)
    if not whole:
        raise refusal("there is no column of players, and no name with each heading of bids", row)
    columns.players = whole
