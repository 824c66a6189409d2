"""A run's rows, one for each seat of each deal, and the Parquet parts that store them."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import write_file
from ohio_lab.core.game import RowColumn, game_of
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.store.plan import Outcome, Plan, RowsFile, part_path

# 16 bits, since in 8 a reader's `cards ** 2` would overflow.
NARROW = np.int16


def _column(values: RowColumn) -> pa.Array:
    """Make a column from small numbers, which may be masked, or from (codes, their labels)."""
    if isinstance(values, tuple):
        return pa.DictionaryArray.from_arrays(_column(values[0]), values[1])
    return pa.array(values.astype(NARROW).ravel())


def rows_table(
    rules: GameRules, names: Sequence[str], first_game: int, results: np.ndarray
) -> pa.Table:
    """Lay out the results of consecutive games, which are by game, round and seat."""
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
            **{
                name: _column(v)
                for name, v in game_of(rules).results.row_columns(rules, results).items()
            },
            "score": flat["score"] / POINT,
        }
    )


def write_part(table: pa.Table, path: Path) -> RowsFile:
    columns, sink = [name for name in table.column_names if name != "game"], pa.BufferOutputStream()
    encodings = {"use_dictionary": columns, "column_encoding": {"game": "DELTA_BINARY_PACKED"}}
    pq.write_table(table, sink, compression="zstd", **encodings)
    data = sink.getvalue()
    path.parent.mkdir(exist_ok=True)
    write_file(path, data.to_pybytes(), is_claimed=True)
    return RowsFile(len(table), zlib.crc32(data))


def _parts(folder: Path, plan: Plan, outcome: Outcome) -> Iterator[tuple[RowsFile, pq.ParquetFile]]:
    """Open each part in turn, and name the first that is not as the run wrote it."""
    rows, rows_a_game = 0, plan.rules.players * len(plan.rules.hand_sizes)
    for number, noted in enumerate(outcome.parts):
        path = part_path(folder, number)
        damaged = InputError(f"{path} is damaged, or is not the file that the run wrote.")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        if noted and noted.checksum != zlib.crc32(data):
            raise damaged
        try:
            file = pq.ParquetFile(pa.BufferReader(data))
            count = file.metadata.num_rows
            # Format 1 has no checksums, but a part must be readable and hold the next games.
            is_sound = noted or np.array_equal(
                file.read()["game"], np.arange(rows, rows + count) // rows_a_game
            )
        except (OSError, ValueError, KeyError, pa.ArrowException):
            raise damaged from None
        rows += count
        is_last = number == len(outcome.parts) - 1
        if not is_sound or (is_last and rows != outcome.games * rows_a_game):
            raise damaged
        yield RowsFile(count, zlib.crc32(data)), file


def checked_parts(folder: Path, plan: Plan, outcome: Outcome) -> list[RowsFile]:
    """Check every part of a stored run, and return their row counts and checksums."""
    return [part for part, _ in _parts(folder, plan, outcome)]


def read_rows(folder: Path, plan: Plan, outcome: Outcome, games: int) -> pa.Table:
    """Read a stored run's first `games` games."""
    wanted, tables = games * plan.rules.players * len(plan.rules.hand_sizes), []
    for part, file in _parts(folder, plan, outcome):
        tables.append(file.read()[:wanted])
        if (wanted := wanted - part.rows) <= 0:
            break
    return pa.concat_tables(tables)


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Convert rows for pandas, with whole numbers wide enough to calculate with."""
    frame = table.to_pandas()
    return frame.astype(dict.fromkeys(frame.select_dtypes(NARROW).columns, np.int64))
