"""From a score sheet's grid to its rounds, as they were written down.

The grid is first cut into tables, each under its own headings, and a table's rows are then read in
the one way that its headings give. Nothing here knows how the game is played.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from ohio_lab.base.errors import InputError
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.sheets.grids import DASH, Grid, text_of
from ohio_lab.sheets.headings import (
    ENTRIES,
    OUTCOMES,
    SUMS,
    Headings,
    Row,
    SheetColumns,
    cell_at,
    has_numbers,
    refusal,
)
from ohio_lab.sheets.ledger import Ledger

# Each of these may head a row of totals, or be what a real round is called.
FOOTERS = re.compile(r"(?i)(totals?|final|scores?|winner|place|rank)\b[\w ]{0,12}:?")
ABSENT = re.compile(r"(?i)|-|x|(s[ai]t |sitting )?out|absent|away|dnp")
NIL = re.compile(r"(?i)0+([.,]0*)?|nil|zero")
CARD = re.compile(r"(?i)(10|[2-9TJQKA]) ?[CDHS♣♦♥♠]|[CDHS♣♦♥♠](10|[2-9TJQKA])|\w+ of \w+s")
TIME = re.compile(r"(?i)[T,\s]+(?:at )?(\d\d?):(\d\d)(?::[\d.]+)?\s*(?:([ap])\.?m)?.*")
LONGEST_PAUSE = 180  # minutes between two rounds of one evening
EXCEL_DAY_ZERO = datetime(1899, 12, 30)  # a date that has lost its format counts days from this
MOST_NILS_RUNNING = 4  # a whole game of more, with never a trick, is of a player who was away
TOTALS = "it holds totals"
SAT_OUT = "A player with no bid and no tricks is taken to have sat that round out."


@dataclass
class Written:
    """One round. `labels` and each player's entry hold text, by the kind of column."""

    ledger: Ledger
    rows: list[int]
    part: int  # changes at each heading, title and row of totals
    labels: dict[str, str]
    entries: list[dict[str, str]]
    rules: Rules | None = None  # of this round alone, if it was stored with them
    number: int = 0  # within its game, once that is known
    cards: int | None = None  # once that is known
    fault: str = ""


@dataclass
class Block:
    """A table: the rows under one set of headings, by number. Without `columns` it is not read."""

    columns: SheetColumns | None
    headings: Row = field(default_factory=list)
    heading_rows: list[int] = field(default_factory=list)
    body: dict[int, Row] = field(default_factory=dict)
    why_not: str = ""


def written_rounds(
    grid: Grid, headings: Headings, ledger: Ledger, notes: list[str]
) -> list[Written]:
    """Return a grid's rounds, and give the ledger a reason for each row that is in none."""
    blocks = _blocks(grid, headings)
    rounds: list[Written] = []
    if not any(block.columns or block.headings for block in blocks):
        fullest = max(grid.rows[:50], key=lambda row: sum(map(bool, row)))
        ledger.leave_out([*ledger.left], str(refusal("it has no column of bids", fullest)))
        return []
    for block in blocks:
        if block.columns is None:
            is_table = len(block.body) > 1 and any(map(has_numbers, [*block.body.values()][1:]))
            ledger.leave_out([*block.body], block.why_not if is_table else "it is a title or note")
            continue
        lines = list(_lines(block, block.columns, headings, ledger))
        if _is_log_of_play(block, block.columns, lines):
            why = "it is part of a log with a row for each card played, not for each round"
            ledger.leave_out([*block.heading_rows, *block.body], why)
            continue
        ledger.count(block.heading_rows, are_headings=True)
        if unread := dict.fromkeys(filter(None, block.columns.unread(block.headings).values())):
            notes.append(f"These columns are not read: {', '.join([*unread][:12])}.")
        _carry_labels(lines)
        if block.columns.rounds_across:
            lines = list(_round_by_round(lines, headings))
        _drop_times(lines)
        _fill_nils(lines, notes)
        _drop_absent(lines, notes)
        rounds += _joined(lines) if "player" in block.columns.labels else lines
    return rounds


def _blocks(grid: Grid, headings: Headings) -> list[Block]:
    numbers = [number for number, row in enumerate(grid.rows, 1) if any(row)]
    rows = [grid.rows[number - 1] for number in numbers]
    blocks, skip_to = [Block(None, why_not="it is above the headings")], 0
    for at, (number, row) in enumerate(zip(numbers, rows, strict=True)):
        last = blocks[-1]
        if at < skip_to:
            continue
        if last.columns and has_numbers(row):
            last.body[number] = row
        elif stacked := headings.stacked_columns(row, rows[at + 1 : at + 200]):
            blocks.append(Block(stacked, row, [number]))
        elif headings.has_bids(row) and not (last.columns and last.columns.marker is not None):
            above, below = rows[at - 1] if at else [], [*rows[at + 1 : at + 2], []][0]
            try:
                columns, names_at = headings.columns(above, row, below)
            except InputError as error:
                blocks.append(Block(None, row, body={number: row}, why_not=str(error)))
                continue
            blocks.append(Block(columns, row, [number, numbers[at + names_at]]))
            last.body.pop(numbers[at + names_at], None)
            skip_to = at + 1 + names_at
        elif renamed := _renamed(last, row, headings):
            blocks.append(Block(renamed, last.headings, [number]))
        elif headings.heads_a_table(row) and (last.columns or not last.headings):
            why_not = "it is in a table that has no column of bids"
            blocks.append(Block(None, body={number: row}, why_not=why_not))
        else:
            last.body[number] = row
    return [block for block in blocks if block.columns or block.body]


def _renamed(block: Block, row: Row, headings: Headings) -> SheetColumns | None:
    """Return the columns after a new row of names, where the headings are not written again."""
    if block.columns and block.columns.marker is None:
        with suppress(InputError):
            renamed, names_at = headings.columns(row, block.headings, ["0"])
            if names_at and renamed != block.columns and len(renamed.players) > 1:
                return renamed
    return None


def _lines(
    block: Block, columns: SheetColumns, headings: Headings, ledger: Ledger
) -> Iterator[Written]:
    """Give a table's rows, but for titles and totals. Alternate rows are given as one."""
    part, last = block.heading_rows[0], None
    for number, row in block.body.items():
        labels = {kind: cell_at(row, at).strip(DASH) for kind, at in columns.labels.items()}
        if re.fullmatch(r"\d{5}(\.\d+)?", labels.get("date", "")):
            labels["date"] = text_of(EXCEL_DAY_ZERO + timedelta(float(labels["date"])))
        if "player" in labels:
            labels["player"] = cell_at(row, columns.labels["player"])
        entries = [
            {"player": name} | {kind: cell_at(row, at) for kind, at in own.items()}
            for name, own in columns.players.items()  # unless `Player 1` heads the names
        ]
        line = Written(ledger, [number], part, labels, entries)
        if columns.marker is not None:
            kind, name = headings.read(cell_at(row, columns.marker))
            labels["round"] = name or labels.get("round", "")
            for entry in entries:
                entry[kind] = entry.pop("either")
            if last and kind in ENTRIES and _continues(last, line, kind):
                last.rows.append(number)
                for whole, entry in zip(last.entries, entries, strict=True):
                    whole |= entry
                continue
            for entry in entries:
                entry |= {"bid": ""} | entry
        if why := _why_no_round(line, row):
            ledger.leave_out([number], why)
            part, last = number, None
        else:
            yield (last := line)


def _continues(last: Written, line: Written, kind: str) -> bool:
    """Say whether a row of one kind of entry belongs to the round above it."""
    is_alike = all(text in ("", last.labels[key]) for key, text in line.labels.items())
    return is_alike and not any(entry.get(kind) for entry in last.entries)


def _why_no_round(line: Written, row: Row) -> str:
    first, *others = filter(None, row)
    labels = line.labels
    name, is_numbered = labels.get("player", ""), has_numbers([labels.get("round", "")])
    has_size, bids = has_numbers([labels.get("cards", "")]), [e["bid"] for e in line.entries]
    words = {labels.get("round", ""), first} - {name}
    if any(map(SUMS.fullmatch, {name, *words})):
        return TOTALS
    is_a_round = is_numbered or has_size or (all(bids) and (name or "cards" not in labels))
    if not is_a_round and any(map(FOOTERS.fullmatch, words)):
        return TOTALS
    is_prose = not all(ABSENT.fullmatch(bid) or NIL.fullmatch(bid) for bid in bids)
    if not has_numbers(row) and (is_prose or not (others or name)):
        return "it is a title or note"
    cells = [entry.get(kind) for entry in line.entries for kind in ("bid", *OUTCOMES)]
    return "" if name or is_numbered or has_size or any(cells) else "it has no bids"


def _is_log_of_play(block: Block, columns: SheetColumns, lines: list[Written]) -> bool:
    """Say whether the same bids are written again and again, beside a column of changing cards."""
    bids = defaultdict(list)
    for line in lines:
        bids[line.labels.get("player")].append([entry["bid"] for entry in line.entries])
    repeats = [a == b for own in bids.values() for a, b in pairwise(own)]
    for at, heading in columns.unread(block.headings).items():
        if 2 * sum(repeats) >= max(len(repeats), 1) and not re.search("(?i)trump|turn", heading):
            cells = [cell_at(row, at) for row in block.body.values()]
            changes = [a != b and bool(CARD.fullmatch(a)) for a, b in pairwise(cells)]
            if sum(changes) >= 0.8 * len(changes):
                return True
    return False


def _carry_labels(lines: list[Written]) -> None:
    """Fill in the labels that were written only where they change."""
    for before, line in pairwise(lines):
        is_same_round = line.labels.get("round", "") in ("", before.labels.get("round"))
        in_round = ("round", "cards") if is_same_round and "player" in line.labels else ()
        for kind in ("game", "date", *in_round):
            if line.labels.get(kind) == "":
                line.labels[kind] = before.labels[kind]


def _round_by_round(lines: list[Written], headings: Headings) -> Iterator[Written]:
    """Cut rows that each hold a player's whole game. A row called `Cards` has the hand sizes."""
    of_sizes = [line for line in lines if headings.read(line.labels["player"]) == ("cards", "")]
    sizes, size_rows = next(iter(of_sizes), None), {line.rows[0] for line in of_sizes}
    for line in lines:
        if line.rows[0] in size_rows:
            sizes = line
            line.ledger.count(line.rows, are_headings=True)
            continue
        for at, entry in enumerate(line.entries):
            labels = line.labels | {"round": entry["player"]}
            if sizes:
                labels["cards"] = sizes.entries[at]["bid"] or _outcome(sizes.entries[at])
            yield replace(line, labels=labels, entries=[entry | {"player": ""}])


def _outcome(entry: dict[str, str]) -> str:
    return "".join(entry.get(kind, "") for kind in sorted(OUTCOMES))


def _drop_times(lines: list[Written]) -> None:
    """Give the rounds of one evening one date, past midnight too. A game's start time is kept."""
    stamps = Counter((line.labels.get("date", ""), line.labels.get("player")) for line in lines)
    if 2 * list(stamps.values()).count(1) < len(stamps):
        return
    evening, last_day, last_minute = "", "", None
    for line in lines:
        if time := TIME.search(stamp := line.labels.get("date", "")):
            hour = int(time[1]) % 12 + 12 * (time[3] in "pP") if time[3] else int(time[1])
            day, minute = stamp[: time.start()], 60 * hour + int(time[2])
            is_soon = last_minute is not None and (minute - last_minute) % 1440 < LONGEST_PAUSE
            goes_on = is_soon and (day == last_day or minute < (last_minute or 0))
            line.labels["date"] = evening = evening if goes_on else day
            last_day, last_minute = day, minute


def _is_absent(entry: dict[str, str]) -> bool:
    return all(ABSENT.fullmatch(entry.get(kind, "")) for kind in ("bid", *OUTCOMES))


def _fill_nils(lines: list[Written], notes: list[str]) -> None:
    """Where no bid is written 0, a dash is one. So is a blank, if it often has tricks beside it."""
    entries = [entry for line in lines for entry in line.entries]
    if any(NIL.fullmatch(entry["bid"]) for entry in entries):
        return
    mark, word = (DASH, "dash") if any(e["bid"] == DASH for e in entries) else ("", "blank")
    if not mark and sum(not entry["bid"] and not _is_absent(entry) for entry in entries) < 2:
        return
    notes.append(f"No bid is written as 0, so a {word} is read as a bid of none.")
    games = defaultdict(list)  # each player's entries in each
    for line in lines:
        for entry in line.entries:
            key = line.part, *map(line.labels.get, ("game", "date", "player")), entry["player"]
            games[key].append(entry)
    for own in games.values():
        was_away = len(own) > MOST_NILS_RUNNING and all(map(_is_absent, own))
        for entry in own:
            if entry["bid"] == mark and not was_away:
                entry["bid"] = "0"


def _drop_absent(lines: list[Written], notes: list[str]) -> None:
    """Take out the players who sat a round out."""
    for line in lines:
        present = [entry for entry in line.entries if not _is_absent(entry)]
        if 0 < len(present) < len(line.entries):
            notes.append(SAT_OUT)
        line.entries = present


def _joined(lines: list[Written]) -> Iterator[Written]:
    """Join the rows of a sheet that has one for each player into whole rounds."""

    def key(line: Written) -> tuple[str | None, ...]:
        size = None if "round" in line.labels else line.labels.get("cards")
        return *map(line.labels.get, ("game", "date", "round")), size

    groups = [list(run) for _, run in groupby(lines, key)]
    is_scattered = 2 * len(groups) > len(lines)  # as when a sheet has been sorted by name
    if is_scattered or all({"game", "round"} <= line.labels.keys() for line in lines[:1]):
        by_key = defaultdict(list)
        for line in lines:
            by_key[key(line)].append(line)
        groups = list(by_key.values())
    for round in (round for group in groups for round in _split_repeats(group)):
        present = [line for line in round if line.entries] or round
        for line in round:
            if not line.entries:
                line.ledger.leave_out(line.rows, f"{line.labels['player']} sat the round out")
        entries = [entry | line.labels for line in present for entry in line.entries]
        yield replace(round[0], rows=[n for line in present for n in line.rows], entries=entries)


def _split_repeats(lines: list[Written]) -> list[list[Written]]:
    """Tell apart the rounds that have the same labels, such as Ohio's four of 13 cards."""
    turns: Counter[str] = Counter()
    rounds = defaultdict(list)
    for line in lines:
        name = line.labels["player"].casefold()
        rounds[turns[name]].append(line)
        turns[name] += 1
    is_a_slip = "round" in lines[0].labels and len(set(turns.values())) > 1
    return [lines] if is_a_slip else list(rounds.values())
