"""A row for each seat of each deal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ohio_lab.base.errors import InputError
from ohio_lab.model.game import game_of
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import GameRules

# 16 bits, since in 8 a reader's `cards ** 2` would overflow.
NARROW = np.int16


def _column(values: Any) -> pa.Array:
    """Take small numbers, some of which may be masked, or a pair of them and their names."""
    if isinstance(values, tuple):
        return pa.DictionaryArray.from_arrays(_column(values[0]), values[1])
    return pa.array(values.astype(NARROW).ravel())


def rows_table(
    rules: GameRules, names: Sequence[str], first_game: int, results: np.ndarray
) -> pa.Table:
    games, rounds, players = results.shape

    def each_game(values: np.ndarray) -> np.ndarray:
        return np.tile(np.broadcast_to(values, (rounds, players)).astype(NARROW).ravel(), games)

    bots = list(dict.fromkeys(names))
    flat = results.ravel()
    return pa.table(
        {
            "game": np.repeat(np.arange(first_game, first_game + games), rounds * players),
            "round": each_game(np.arange(1, rounds + 1)[:, None]),
            "seat": each_game(np.arange(players)),
            "bot": pa.DictionaryArray.from_arrays(
                each_game(np.array([bots.index(name) for name in names])), bots
            ),
            "position": flat["position"].astype(NARROW),
            "cards": each_game(np.array(rules.hand_sizes)[:, None]),
            **{name: _column(v) for name, v in game_of(rules).row_columns(rules, results).items()},
            "score": flat["score"] / POINT,
        }
    )


def write_rows(table: pa.Table, path: Path) -> None:
    columns = [name for name in table.column_names if name != "game"]
    pq.write_table(
        table,
        path,
        compression="zstd",
        use_dictionary=columns,
        column_encoding={"game": "DELTA_BINARY_PACKED"},
    )


def read_rows(parts: Sequence[Path], games: int) -> pa.Table:
    """Read the first `games` games."""
    try:
        return pq.read_table(list(parts), filters=[("game", "<", games)])
    except (OSError, pa.ArrowInvalid):
        raise InputError(f"A file in {parts[0].parent} is missing or damaged.") from None


def as_frame(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas()
    return frame.astype(dict.fromkeys(frame.select_dtypes(NARROW).columns, np.int64))
