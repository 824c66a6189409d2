"""A score sheet's file or DataFrame as grids of text, one for each worksheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import clevercsv
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ohio_lab.base.errors import InputError, brief

MAX_BYTES, MAX_CELLS = 50_000_000, 10_000_000
# What Excel writes, surest first. A few names cannot tell one country's code page from another's.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS, SAMPLE = [",", ";", "\t", "|", " "], 4_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TO_EXPORT = {
    ".numbers": "In Numbers, choose File > Export To > Excel, and read that file.",
    ".gsheet": "In Google Sheets, choose File > Download > Microsoft Excel, and read that file.",
    ".json": "Export the scores as CSV or Excel, with columns Round, Player, Bid and Tricks.",
}
DASH, DASHES = "-", {"--", "–", "—", "−", "n/a"}


class Grid(NamedTuple):
    place: str  # the file and the worksheet, for messages
    rows: list[list[str]]
    tab: str = ""
    is_hidden: bool = False
    encoding: str = ""


@lru_cache(maxsize=4096, typed=True)
def text_of(cell: object) -> str:
    """Return a cell as one line of printable text, which is empty for a blank."""
    if pd.isna(cell):
        return ""
    if isinstance(cell, int) and cell.bit_length() > 1_000:  # which str() may refuse
        return brief(cell)
    if isinstance(cell, date):
        return f"{cell:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    text = unicodedata.normalize("NFKC" if str(cell).isdecimal() else "NFC", str(cell))
    if isinstance(cell, float):
        text = text.removesuffix(".0")
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff]", " ", text).split())
    text = re.sub(r"^'(?=[\W\d_])", "", text)  # a spreadsheet's sign that what follows is text
    return DASH if text.lower() in DASHES else text


def _as_text(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    return [list(map(text_of, row)) for row in rows]


def _check_size(place: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{place} has {cells:,} cells, and the limit is {MAX_CELLS:,}.")


def file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    return data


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


def csv_grid(data: bytes, place: str) -> Grid:
    # With no limit on oddness, since ticks and suits look like noise in a short text.
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    decoded = min(readings, key=lambda text: ENCODINGS.index(text.encoding), default=None)
    if decoded is None:
        raise InputError(f"{place} is not text that can be read. Save it as Excel or CSV UTF-8.")
    text = io.StringIO(str(decoded).replace("\0", ""), newline=None).read()
    try:
        dialect = clevercsv.Detector().detect(text[:SAMPLE], SEPARATORS)
        separator = (dialect and dialect.delimiter) or ","
        _check_size(place, text.count(separator) + text.count("\n"))
        lines = io.StringIO(re.sub(r"^sep=.$", "", text, count=1, flags=re.M))
        rows = _as_text(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except (csv.Error, clevercsv.Error) as error:
        raise InputError(f"Cannot read {place} as CSV: {error}.") from None
    return Grid(place, rows, encoding=decoded.encoding)


def file_grids(path: Path, place: str) -> list[Grid]:
    """Return a workbook's worksheets, or the one grid of a text file."""
    if (suffix := path.suffix.lower()) in TO_EXPORT:
        raise InputError(f"{path} is not a kind of file that can be read. {TO_EXPORT[suffix]}")
    if suffix not in WORKBOOKS:
        return [csv_grid(file_bytes(path), place)]
    grids = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file_bytes(path)))
        for about in book.sheets_metadata:
            sheet, tab = book.get_sheet_by_name(about.name), text_of(about.name)
            _check_size(f"{place}, {tab}", sheet.total_height * sheet.total_width)
            is_hidden = about.visible != SheetVisibleEnum.Visible
            grids.append(Grid(f"{place}, {tab}", _as_text(sheet.to_python(False)), tab, is_hidden))
    except CalamineError as error:
        raise InputError(f"Cannot read {path} as a spreadsheet: {error}.") from None
    return grids
