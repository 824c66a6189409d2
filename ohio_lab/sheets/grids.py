"""A score sheet's file or DataFrame as grids of text, one for each worksheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from ohio_lab.base.errors import InputError
from ohio_lab.base.text import read_text

MAX_BYTES, MAX_CELLS = 50_000_000, 10_000_000
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
BLANKS = {"-", "--", "–", "—", "n/a"}


class Grid(NamedTuple):
    place: str  # the file and the worksheet, for messages
    rows: list[list[str]]
    title: str = ""


@lru_cache(maxsize=4096, typed=True)
def text_of(cell: Any) -> str:
    """Return a cell as one line of printable text, which is empty for a blank."""
    if pd.isna(cell):
        return ""
    if isinstance(cell, date):
        return f"{cell:%Y-%m-%d}"
    text = unicodedata.normalize("NFKC" if str(cell).isdecimal() else "NFC", str(cell))
    if isinstance(cell, float):
        text = text.removesuffix(".0")
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff]", " ", text).split())
    return "" if text.lower() in BLANKS else text


def _as_text(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    return [list(map(text_of, row)) for row in rows]


def _check_size(place: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{place} has {cells:,} cells, and the limit is {MAX_CELLS:,}.")


def check_file_size(path: Path) -> None:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")


def frame_grid(frame: pd.DataFrame, place: str) -> Grid:
    """Return a DataFrame as the sheet from which pandas might have read it."""
    _check_size(place, frame.size)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    headings = [
        [re.sub(r"^Unnamed: \d.*|(?<=\D)\.\d+$", "", text) for text in level]
        for level in _as_text(map(frame.columns.get_level_values, range(frame.columns.nlevels)))
    ]
    try:
        return Grid(place, headings + _as_text(frame.itertuples(index=False)))
    except TypeError:
        raise InputError(f"Each cell of {place} must be one number or one text.") from None


def file_grids(path: Path) -> list[Grid]:
    """Return a workbook's worksheets, or the one grid of a text file."""
    if path.suffix.lower() not in WORKBOOKS:
        text = read_text(path, MAX_BYTES)
        try:
            lines, separator = io.StringIO(text, newline=None), _separator(text)
            _check_size(path.name, text.count(separator) + text.count("\n"))
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            return [Grid(path.name, _as_text(rows))]
        except csv.Error as error:
            raise InputError(f"Cannot read {path} as CSV: {error}.") from None
    grids = []
    try:
        check_file_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for title in book.sheet_names:
            sheet, place = book.get_sheet_by_name(title), f"{path.name}, {text_of(title)}"
            _check_size(place, sheet.total_height * sheet.total_width)
            grids.append(Grid(place, _as_text(sheet.to_python(False)), text_of(title)))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except CalamineError as error:
        raise InputError(f"Cannot read {path} as a spreadsheet: {error}.") from None
    return grids


def _separator(text: str) -> str:
    # Titles, names and short rows mislead the sniffer. It sees the like lines with most numbers.
    alike = defaultdict(list)
    for line in re.sub(r'"(\d*)[^"]*"', r"\1", text[:20_000]).splitlines():
        alike[tuple(map(line.count, SEPARATORS))].append(line)
    samples = ["\n".join(lines) for marks, lines in alike.items() if sum(marks) > 1]
    sample = max(samples, key=lambda lines: len(re.findall(r"\d+", lines)), default="")
    last_line = text.strip().rpartition("\n")[2][:200]
    with suppress(csv.Error):
        return csv.Sniffer().sniff(sample or last_line, SEPARATORS if sample else " :").delimiter
    return ","
