"""The CSV file in which scores are kept: a row for each player in each round, game after game.

A game's first row holds its house rules, as JSON with the number of this format.
"""

import csv
import io
import json

from ohio_lab.base.errors import InputError
from ohio_lab.base.text import choose
from ohio_lab.core.game import game_of, games
from ohio_lab.core.rules import GameRules
from ohio_lab.sheets.grids import csv_grid

FORMAT = 1
RULES = "Ohio Lab rules"
HEADINGS = [
    "Game", "Date", "Round", "Cards", "Player", "Dealer", "Bid", "Tricks", "Score", "Total", RULES,
]  # fmt: skip
MAX_CELL = 32_767  # Excel cuts off a longer one

ScoreRow = dict[str, str]  # by heading


def rules_text(rules: GameRules) -> str:
    stored = {"format": FORMAT, "kind": game_of(rules).name, "rules": rules.as_options()}
    if len(text := json.dumps(stored, separators=(",", ":"))) > MAX_CELL:
        raise InputError("These rules' scoring is too long to keep in a spreadsheet's cell.")
    return text


def read_rules(text: str, place: str) -> GameRules:
    try:
        stored = json.loads(text)
        if stored["format"] != FORMAT:
            raise InputError("They were written by a later release of Ohio Lab.")
        usual = games()[choose("game", stored["kind"], games())].usual_rules
        return usual.with_options(stored["rules"])
    except InputError as error:
        raise InputError(f"Cannot read the rules of {place}. {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"The cell under {RULES} is damaged in {place}.") from None


def read_rows(data: bytes, place: str) -> list[ScoreRow]:
    """Read a file of kept scores, even after a spreadsheet has saved it again."""
    headings, *rows = [row for row in csv_grid(data, place).rows if any(row)] or [HEADINGS]
    width = len(HEADINGS)
    if headings[:width] != HEADINGS or any(any(row[width:]) for row in (headings, *rows)):
        raise InputError(
            f"{place} has other columns than a kept score has, so it is left alone. "
            "Choose another file."
        )
    return [dict(zip(HEADINGS, row + [""] * width, strict=False)) for row in rows]


def as_bytes(rows: list[ScoreRow]) -> bytes:
    """Write the file, with the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADINGS)
    writer.writeheader()
    for row in rows:
        # A spreadsheet would run =1+1, and turn 007 or 1/2 into a number or a date.
        is_safe = row["Player"][:1].isalpha()
        writer.writerow(row if is_safe else row | {"Player": f"'{row['Player']}"})
    return text.getvalue().encode("utf-8-sig")
