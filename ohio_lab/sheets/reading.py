"""From files and DataFrames to a row for each bid, with what was left out, wrong or missing."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ohio_lab.base.errors import InputError, unknown
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.text import labels_for, plain
from ohio_lab.core.rules import GameRules
from ohio_lab.games.ohio.rules.house_rules import Rules, is_hooked
from ohio_lab.render.result import counted
from ohio_lab.sheets.cells import settle_outcomes
from ohio_lab.sheets.games import (
    WrittenGame,
    date_order,
    split_games,
    without_chosen,
    without_copies,
    without_totals,
)
from ohio_lab.sheets.grids import Grid, file_bytes, file_grids, frame_grid, text_of
from ohio_lab.sheets.headings import Headings
from ohio_lab.sheets.layouts import Written, written_rounds
from ohio_lab.sheets.ledger import Ledger
from ohio_lab.sheets.rounds import (
    Played,
    Unusable,
    checked_round,
    round_alone,
    scheduled_sizes,
    seats_and_positions,
    settle_sizes,
)
from ohio_lab.sheets.score_file import read_rules
from ohio_lab.sheets.scores import (
    MOST_NAMED,
    Scores,
    examples,
    outcomes_from_scores,
    score_columns,
    score_problems,
)
from ohio_lab.store.records import read_results

Source: TypeAlias = PathSource | pd.DataFrame

MAX_BIDS, MAX_NAMES = 1_000_000, 500
SUMMARY_TAB = re.compile(r"(?i)\b(totals?|summary|standings|stats|statistics|pivot|leaderboard)\b")
NO_SIZES = "With no column of cards, some rounds' tricks could not be checked against a hand size."
NAMING_COLUMNS = 'To name columns, give --columns "bid=...,tricks=..." or columns={"bid": ...}.'
COLUMNS = [
    "deal", "game", "date", "round", "players", "cards", "total_bid",
    "player", "seat", "position", "bid", "tricks", "made",
]  # fmt: skip


class Reading:
    """What some sheets hold. With no `rules`, they are a stored game's own, or else Ohio's."""

    def __init__(
        self,
        sources: list[Source],
        rules: Rules | None,
        columns: Mapping[str, str] | None,
        tabs: list[str],
        leave_out: list[str],
    ) -> None:
        self.rules, self._has_stated_rules = rules or Rules(), bool(rules)
        self.ledgers: list[Ledger] = []  # one for each worksheet
        self.problems: list[str] = []  # what is wrong with the sheets
        self.notes: list[str] = []  # what they do not say
        self.deals: list[Rules | None] = []  # each round's rules, by `deal`
        self.game_names: list[str] = []
        self._spellings: dict[str, str] = {}
        self._scores: list[Scores] = []
        self._bids = 0

        games = without_totals(list(self._games(sources, Headings(columns), tabs)))
        for number, game in enumerate(games, 1):
            game.label = re.sub(r"(?i)^game\s*", "", game.labels.get("game", "")) or str(number)
        are_several = len(games) > 1
        games = without_copies(without_chosen(games, leave_out))
        played = {game: self._played(game, are_several) for game in games}
        if not any(played.values()):
            causes = " ".join((self.problems or self.left_out)[:MOST_NAMED])
            causes = causes or "There are no rows under the headings."
            hint = f" {NAMING_COLUMNS}" if "column" in causes else ""
            raise InputError(f"No round can be counted. {causes}{hint}")
        self.problems += score_problems(self._scores, self.rules)
        self.rows = self._tabulated({game: rounds for game, rounds in played.items() if rounds})
        players = set(self.rows.player)
        self.names = [name for name in self._spellings.values() if name in players]
        self.notes = list(dict.fromkeys([*self._namesakes(), *self.notes]))

    @property
    def left_out(self) -> list[str]:
        return [message for ledger in self.ledgers for message in ledger.messages()]

    def _games(
        self, sources: list[Source], headings: Headings, tabs: list[str]
    ) -> Iterator[WrittenGame]:
        paths = [None if isinstance(s, pd.DataFrame) else user_path(s) for s in sources]
        names, wanted = [path.name for path in paths if path], {*map(plain, tabs)}
        all_tabs: list[str] = []
        for number, (source, path) in enumerate(zip(sources, paths, strict=True), 1):
            if path is None:
                place = f"DataFrame {number}" if sources[1:] else "The DataFrame"
                grids = [frame_grid(source, place)]
            else:
                place = text_of(path.name if names.count(path.name) == 1 else str(path))
                if path.suffix.lower() == ".jsonl":
                    yield from self._settled(self._saved_rounds(path, place), "")
                    continue
                grids = file_grids(path, place)
            if not (grids := [grid for grid in grids if any(map(any, grid.rows))]):
                raise InputError(f"{place} is empty.")
            all_tabs += [grid.tab for grid in grids if grid.tab]
            for grid in grids:
                yield from self._settled(self._grid_rounds(grid, headings, wanted), grid.tab)
        for tab in tabs:
            if not all_tabs:
                raise InputError("Only a workbook has tabs to choose from.")
            if plain(tab) not in map(plain, all_tabs):
                raise unknown("tab", tab, all_tabs)

    def _grid_rounds(self, grid: Grid, headings: Headings, wanted: set[str]) -> list[Written]:
        filled = [number for number, row in enumerate(grid.rows, 1) if any(row)]
        self.ledgers.append(ledger := Ledger(grid.place, filled, bool(grid.tab)))
        if grid.encoding == "cp1252":
            self.notes.append(
                f"{grid.place} is read as Western European text. "
                "If a name looks wrong, save it as CSV UTF-8."
            )
        is_chosen = plain(grid.tab) in wanted
        if grid.tab and not is_chosen and (wanted or grid.is_hidden):
            ledger.leave_out(filled, "you chose other tabs" if wanted else "it is a hidden tab")
            return []
        notes: list[str] = []
        rounds = written_rounds(grid, headings, ledger, notes)
        has_rounds = any(r.labels.get("round") or r.labels.get("cards") for r in rounds)
        if SUMMARY_TAB.search(grid.tab) and not (is_chosen or has_rounds):
            ledger.leave_out(filled, "it is a summary, with no rounds or hand sizes")
            return []
        self.notes += notes
        return rounds

    def _saved_rounds(self, path: Path, place: str) -> list[Written]:
        """Return the deals of a saved game or a record as a scorekeeper would have written them."""
        lines = enumerate(file_bytes(path).split(b"\n"), 1)
        self.ledgers.append(ledger := Ledger(place, [n for n, line in lines if line.strip()]))
        rounds = []
        for row, line, names, rules in read_results(path):
            if not isinstance(rules, Rules):
                raise InputError(f"{path} is a record of {line.kind}, which has no bids.")
            self._adopt(Rules().with_options(line.game_rules) if line.game_rules else None)
            entries = [
                {"player": name, "bid": text_of(bid), "tricks": text_of(tricks)}
                | {"dealer": text_of(seat == line.dealer)}
                for seat, (name, bid, tricks) in enumerate(
                    zip(labels_for(names), line.bids, line.tricks or [], strict=False)
                )
            ]
            labels = {"game": line.game, "round": line.round, "cards": rules.hand_sizes[0]}
            texts = {kind: str(label) for kind, label in labels.items()}
            rounds.append(Written(ledger, [row], 0, texts, entries, rules))
        return rounds

    def _adopt(self, stored: GameRules | None) -> None:
        if isinstance(stored, Rules) and not self._has_stated_rules:
            self.rules = stored

    def _settled(self, rounds: list[Written], tab: str) -> list[WrittenGame]:
        """Return one worksheet's games, with names spelt alike and each column read in one way."""
        entries = [entry for round in rounds for entry in round.entries]
        self._bids += len(entries)
        if self._bids > MAX_BIDS:
            raise InputError(f"The sheets have over {MAX_BIDS:,} bids, which is the limit.")
        for entry in entries:
            folded = unicodedata.normalize("NFKC", entry["player"]).casefold().rstrip(".")
            entry["player"] = self._spellings.setdefault(folded, entry["player"])
        if len(self._spellings) > MAX_NAMES:
            raise InputError(f"The sheets have over {MAX_NAMES} names, which is the limit.")
        games = split_games(rounds, tab)
        sizes = [size for game in games for size in scheduled_sizes(game.rounds, self.rules)]
        settle_outcomes([round for game in games for round in game.rounds], sizes, self.notes)
        return games

    def _played(self, game: WrittenGame, are_several: bool) -> list[Played]:
        """Return the rounds of a game that count, and strike them off its ledger."""
        texts = (row.get("rules") for r in game.rounds for row in (r.labels, *r.entries))
        text = next(filter(None, texts), None)
        stored = read_rules(text, game.name) if text else None
        if stored and not isinstance(stored, Rules):
            game.leave_out(f"it is a game of {stored.name.title()}, which has no bids to study")
            return []
        self._adopt(stored)
        if not settle_sizes(game.rounds, self.rules, self._has_stated_rules):
            self.notes.append(NO_SIZES)
        outcomes_from_scores(game.rounds, self.rules)
        played, ledger = [], game.ledger
        for round in game.rounds:
            what = f"{f'game {game.label}, ' if are_several else ''}round {round.number}"
            try:
                played.append(checked_round(round, f"{ledger.place}, {what} (row {round.rows[0]})"))
            except Unusable as cause:
                self.problems.append(ledger.leave_out(round.rows, str(cause), what, 1))
                continue
            ledger.count(round.rows)
            if isinstance(stored, Rules):
                round.rules = round_alone(stored, len(round.entries), round.number, round.cards)
        self._scores += score_columns(game.rounds, played)
        return played

    def _namesakes(self) -> Iterator[str]:
        """Point out names that are spelt nearly alike, and are never in the same round."""
        deals = self.rows.groupby("player").deal.agg(set)
        for at, name in enumerate(self.names):
            for other in get_close_matches(name, self.names[:at], cutoff=0.8):
                is_numbered = re.sub(r"\d", "", name) == re.sub(r"\d", "", other)
                if not is_numbered and deals[name].isdisjoint(deals[other]):
                    both = f"{other} and {name}"
                    yield f"{both} count as two players. If they are one, spell them alike."

    def _tabulated(self, played: dict[WrittenGame, list[Played]]) -> pd.DataFrame:
        """Return a row for each bid, oldest first."""
        games = list(played)
        if order := date_order([game.date for game in games]):
            games = [games[at] for at in order]
        elif games[1:]:
            self.notes.append("No dates settle the order of the games, so it is the sheet's own.")
        self.game_names = [game.name for game in games]
        rows, unhooked = [], []
        for number, game in enumerate(games):
            # A column of positions that never change is of chairs, or of places at the end.
            places = {(e["player"], e.get("position")) for r in game.rounds for e in r.entries}
            positions_move = len(places) > len(dict(places))
            for round in played[game]:
                written, alone, total = round.written, round.alone(self.rules), sum(round.bids)
                own = written.rules or self.rules
                if (own.scoring, own.hook) != (self.rules.scoring, self.rules.hook):
                    place, usual = game.ledger.place, self.rules.name
                    self.notes.append(f"{place} is judged by its own rules, not {usual}.")
                if alone and total == round.cards and is_hooked(alone, total):
                    unhooked.append(round.name)
                names = [entry["player"] for entry in written.entries]
                deal = len(self.deals), number, game.date, written.number, len(names), round.cards
                seats = seats_and_positions(written, own, positions_move)
                bids = zip(names, *seats, round.bids, round.tricks, round.made, strict=True)
                rows += [(*deal, total, *bid) for bid in bids]
                self.deals.append(alone)
        if unhooked:
            self.problems.append(
                f"The bids add up to the hand size in {counted(len(unhooked), 'round')}, which the "
                f"hook of {self.rules.name} forbids. They are counted: {examples(unhooked)}."
            )
        gaps = dict.fromkeys(("cards", "position", "tricks"), "Int64")
        return pd.DataFrame(rows, columns=COLUMNS).astype(gaps)
