"""Keeping score for a game played with real cards, one entry at a time.

The file is the only state. Each call that changes the card reads it again, applies the change and
writes it back whole, so a restart or an edit in a spreadsheet loses nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from filelock import FileLock

from ohio_lab.analysis.chances import chances_of_winning
from ohio_lab.base.errors import InputError, brief, whole_number
from ohio_lab.base.files import PathSource, hidden_beside, user_path, write_file, writing
from ohio_lab.base.text import choose, plain, printable
from ohio_lab.core.match import as_points, first_seat
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.core.rules import GameRules
from ohio_lab.sheets import score_file
from ohio_lab.sheets.cells import count_in, number_in
from ohio_lab.sheets.grids import DASH, file_bytes, text_of
from ohio_lab.sheets.headings import SUMS
from ohio_lab.sheets.kept_rounds import KeptRound, kept_round
from ohio_lab.sheets.score_file import RULES, ScoreRow

MAX_NAME = 30
LOCK_SECONDS = 10
COLUMNS = {"bid": "Bid", "tricks": "Tricks", "points": "Score"}  # of each kind of entry


class Turn(NamedTuple):
    """An entry that is due. `round` counts from 1 and `seat` from 0."""

    round: int
    seat: int
    kind: str


@dataclass
class _KeptGame:
    label: str
    date: str
    rules: GameRules
    players: list[str]
    rounds: list[KeptRound]


class Scorecard:
    """The last game in a file of kept scores. Make one with `start`, or with the file's path."""

    _game: _KeptGame
    _earlier: list[ScoreRow]  # the rows of the games before it

    def __init__(self, path: PathSource) -> None:
        self.path = user_path(path)
        self._load()

    @classmethod
    def start(
        cls,
        path: PathSource,
        players: Sequence[str],
        rules: RulesSource = "ohio",
        dealer: int | None = None,
    ) -> Self:
        """Begin a game, after any that the file has. `players` sit clockwise.

        `dealer` is the seat that deals first. By default the first player bids first.
        """
        target, names, found = user_path(path), _checked_names(players), find_rules(rules)
        if target.suffix.lower() != ".csv":
            raise InputError(f"Scores are kept in a file that ends in .csv, unlike {target.name}.")
        if found.players != len(names):
            if "players" not in found.as_options():
                raise InputError(f"{found.name} is for {found.players} players, not {len(names)}.")
            found = found.with_options({"players": len(names)})
        last = len(names) - 1
        seat = found.dealer_position if dealer is None else whole_number("dealer", dealer, 0, last)
        with _locked(target):
            earlier = _rows_in(target) if target.exists() else []
            number = max((count_in(row["Game"]) or 0 for row in earlier), default=0) + 1
            game = _KeptGame(str(number), str(date.today()), found, names, _new_rounds(found, seat))
            _write(target, earlier, game)
        return cls(target)

    @property
    def rules(self) -> GameRules:
        return self._game.rules

    @property
    def players(self) -> list[str]:
        return self._game.players

    @property
    def game(self) -> str:
        """What the file calls this game: its number, from 1."""
        return self._game.label

    @property
    def rounds(self) -> list[KeptRound]:
        """Every round of the schedule, played or not."""
        return self._game.rounds

    @property
    def current(self) -> KeptRound | None:
        """The first round that has no score yet, or None when the game is over."""
        return next((round for round in self.rounds if round.scores is None), None)

    @property
    def turn(self) -> Turn | None:
        """The next entry. There is none after the game, or while a round waits to be corrected."""
        round = self.current
        return next((Turn(round.number, *gap) for gap in round.gaps()), None) if round else None

    @property
    def problems(self) -> list[str]:
        """What is wrong with the entries so far."""
        return [f"Round {r.number}: {text}" for r in self.rounds if (text := r.problem())]

    @property
    def totals(self) -> list[float]:
        """Each seat's points, from the rounds that have a score."""
        return list(map(as_points, self._hundredths()))

    def _hundredths(self) -> list[int]:
        scored = [scores for round in self.rounds if (scores := round.scores)]
        return [sum(scores[seat] for scores in scored) for seat in range(len(self.players))]

    def chances(self) -> list[float] | None:
        """Each seat's chance of winning from the totals, if all play on as `expert` does.

        There is none while an earlier round waits to be corrected. The first call simulates games.
        """
        played = self.current.number - 1 if self.current else len(self.rounds)
        if any(round.scores for round in self.rounds[played:]):
            return None
        first = self.current.first if self.current else 0
        chances = chances_of_winning(self.rules, played, np.roll(self._hundredths(), -first))
        return [float(chance) for chance in np.roll(chances, first)]

    def enter(self, round: int, seat: int, kind: str, value: int | None) -> None:
        """Make or correct an entry, or with None rub it out. It is on disk when this returns."""
        with _locked(self.path):
            label = self.game
            self._load()
            if self.game != label:
                raise InputError(f"Game {self.game} has begun, so that entry was not made.")
            index = whole_number("round", round, 1, len(self.rounds)) - 1
            seat = whole_number("seat", seat, 0, len(self.players) - 1)
            rounds, kept = list(self.rounds), self.rounds[index]
            has_begun = any(later.is_begun for later in rounds[index:])
            if self.current and kept.number > self.current.number and not has_begun:
                raise InputError(f"Round {self.current.number} must be finished first.")
            rounds[index] = kept.entered(seat, choose("entry", kind, kept.entries), value)
            _write(self.path, self._earlier, game := replace(self._game, rounds=rounds))
            self._game = game

    def _load(self) -> None:
        rows = _rows_in(self.path)
        if not rows:
            raise InputError(f"{self.path} has no game in it.")
        own = [list(game) for _, game in groupby(rows, itemgetter("Game"))][-1]
        self._game = _read_game(own, f"{self.path.name}, game {own[0]['Game']}")
        self._earlier = rows[: -len(own)]


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(hidden_beside(path.resolve(), ".lock")).acquire(LOCK_SECONDS)
    with lock:
        yield


def _rows_in(path: Path) -> list[ScoreRow]:
    return score_file.read_rows(file_bytes(path), path.name)


def _checked_names(players: Sequence[str]) -> list[str]:
    """Return the names as the file will give them back."""
    if isinstance(players, str):
        raise InputError(f"The players must be a list of names, not {brief(players)}.")
    names = [text_of(printable(text_of(str(name)))).lstrip("' ") for name in players]
    for name in names:
        if name in ("", DASH) or len(name) > MAX_NAME:
            raise InputError(f"A name needs from 1 to {MAX_NAME} letters, unlike {brief(name)}.")
        if SUMS.fullmatch(name):
            raise InputError(f"A player called {name} would be taken for a row of totals.")
        if [*map(plain, names)].count(plain(name)) > 1:
            raise InputError(f"Two players are called {name}. Add an initial to one.")
    return names


def _new_rounds(rules: GameRules, dealer: int) -> list[KeptRound]:
    first = dealer - rules.dealer_position
    return [
        kept_round(rules, index, first_seat(first, index, rules.players))
        for index in range(len(rules.hand_sizes))
    ]


def _write(path: Path, earlier: list[ScoreRow], game: _KeptGame) -> None:
    """Write the rounds that have begun. The first is always there, to name the players."""
    rows, totals = [], [0] * len(game.players)
    for round in (round for round in game.rounds if round.number == 1 or round.is_begun):
        scores = round.scores
        for seat, name in enumerate(game.players):
            row = {"Game": game.label, "Date": game.date, "Round": round.number, "Player": name}
            row |= {"Cards": round.cards, "Dealer": "yes" if seat == round.dealer else None}
            row |= {COLUMNS[kind]: values[seat] for kind, values in round.entries.items()}
            if scores:
                totals[seat] += scores[seat]
                row |= {"Score": as_points(scores[seat]), "Total": as_points(totals[seat])}
            rows.append({key: str(cell) for key, cell in row.items() if cell is not None})
    rows[0][RULES] = score_file.rules_text(game.rules)
    write_file(path, score_file.as_bytes(earlier + rows), is_claimed=True)


def _read_game(rows: list[ScoreRow], place: str) -> _KeptGame:
    """Restore a game, refusing any row that writing it again would lose."""
    rules = score_file.read_rules("".join(row[RULES] for row in rows), place)
    opening = [row for row in rows if row["Round"] == "1"]
    names, marks = [row["Player"] for row in opening], [bool(row["Dealer"]) for row in opening]
    if not len(names) == len({*names}) == rules.players or sum(marks) != 1:
        raise InputError(f"Round 1 of {place} needs {rules.players} players, and one dealer.")
    rounds, seen = _new_rounds(rules, marks.index(True)), set()
    for row in rows:
        number, name = count_in(row["Round"]) or 0, row["Player"]
        where = f"{place} has a row for {brief(name)} in round {brief(row['Round'])}"
        if name not in names or not 1 <= number <= len(rounds) or (number, name) in seen:
            raise InputError(f"{where} that does not belong. Correct it in the file.")
        seen.add((number, name))
        round = rounds[number - 1]
        for kind, values in round.entries.items():
            if (text := row[COLUMNS[kind]]) and number_in(text) not in round.possible(kind):
                raise InputError(f"{where}, whose {kind} cannot be {brief(text)}.")
            values[names.index(name)] = int(number_in(text) or 0) if text else None
    return _KeptGame(rows[0]["Game"], rows[0]["Date"], rules, names, rounds)
