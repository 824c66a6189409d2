"""Tidy tables: making them from sums, and reading which groups and rows a user asks for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose, plain
from ohio_lab.core.rules import read_switch
from ohio_lab.stats.intervals import Statistic, jackknife, with_ends

if TYPE_CHECKING:
    import pandas as pd

Keys = str | Iterable[str] | None

OTHER_WORDS = {
    "first-seat": "first_position", "first-round-seat": "first_position",
    "hand-size": "cards", "t": "10", "jack": "J", "queen": "Q", "king": "K", "ace": "A",
}  # fmt: skip


def frame(columns: Mapping[str, object] | Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """Return a DataFrame of columns, or of rows."""
    import pandas as pd  # which would double the time of a short run that needs none

    return pd.DataFrame(columns)


def grid(**axes: Sequence[object]) -> pd.DataFrame:
    """Return every combination of the keys, with the last changing fastest."""
    return frame(dict(zip(axes, zip(*product(*axes.values()), strict=True), strict=True)))


def as_list(value: object) -> list[object]:
    """Read one value, or several."""
    return list(value) if np.iterable(value) and not isinstance(value, str) else [value]


def tabulate(
    keys: pd.DataFrame, sums: np.ndarray, per_game: int, statistics: Mapping[str, Statistic],
    certain: Mapping[str, Any] | None = None,
) -> pd.DataFrame:  # fmt: skip
    """Estimate statistics from sums by block and group, with a row for each group with cases.

    `keys` has a row for every group, to which one game gives `per_game` cases at most. `certain`
    marks, for some statistics, the groups in which the rules leave nothing to chance.
    """
    columns = {"n": sums[..., 0].sum(axis=0).astype(np.int64)}
    for name, statistic in statistics.items():
        is_rate = name.endswith("_rate")
        span = np.where((certain or {}).get(name, False), 0, 1 if is_rate else np.nan)
        columns |= with_ends(name, jackknife(sums, statistic, per_game, is_rate=is_rate, span=span))
    table = keys.reset_index(drop=True).assign(**columns)
    return table[table.n > 0].reset_index(drop=True)


def _spelt(kind: str, word: object, valid: Iterable[str]) -> str:
    """Return the valid name that a word spells, or stands for."""
    names, other = list(valid), OTHER_WORDS.get(plain(word))
    if word in names:  # two bots' names may differ only in case
        return str(word)
    return other if other in names else choose(kind, word, names)


def read_keys(by: Keys, valid: Iterable[str]) -> list[str]:
    """Read the columns to group by: a list, or names typed in one string."""
    words = re.split("[,;]", by) if isinstance(by, str) else [] if by is None else by
    return list(dict.fromkeys(_spelt("column", word, valid) for word in words if plain(word)))


def _read_value(key: str, value: object, column: pd.Series) -> object:
    if column.dtype.kind == "b":
        return read_switch(key, bool(value) if value in (0, 1) else value)
    if column.dtype.kind not in "iuf":
        held = {str(label): label for label in column.unique()}
        return held[_spelt(key, getattr(value, "name", value), held)] if held else value
    is_whole = column.dtype.kind != "f"
    try:
        number = float(str(value).replace("−", "-"))
    except ValueError:
        number = np.nan
    if not (number.is_integer() if is_whole else np.isfinite(number)):
        kind = "whole number" if is_whole else "number"
        raise InputError(f"{key} must be a {kind}, not {brief(value)}.")
    return int(number) if number.is_integer() else number


def read_filters(where: Mapping[str, object], table: pd.DataFrame) -> dict[str, list[Any]]:
    """Return the values wanted of some columns, as the table has them. A name must be in it."""
    filters = {}
    for word, value in where.items():
        key = _spelt("column", word, table.columns)
        filters[key] = [_read_value(key, item, table[key]) for item in as_list(value)]
    return filters


def kept_rows(table: pd.DataFrame, where: Mapping[str, object]) -> pd.DataFrame:
    """Return the rows that have the given value, or one of a list, in each column named."""
    for key, values in read_filters(where, table).items():
        table = table[table[key].isin(values)]
    return table
