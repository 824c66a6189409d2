"""Every decision of a run, with its observation, legal actions, action and outcome."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource, check_replaceable, user_path, write_file
from ohio_lab.bots.bot import renamed
from ohio_lab.bots.naming import BotSource, is_built_in
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.game import game_of
from ohio_lab.core.match import POINT, first_seat, seat_at
from ohio_lab.core.observation import action_of, encoding_of, observe
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import apply_move, is_over, move_at, rewind, view_of
from ohio_lab.engine.seating import Chunk, Seating, line_up
from ohio_lab.engine.workers import fitted, in_chunks
from ohio_lab.stats.intervals import win_shares
from ohio_lab.store.plan import Plan, note_of

MAX_ROWS = 2_000_000  # in memory at once, at about a kilobyte each
DECISION = np.dtype([("game", "i8"), *((name, "i2") for name in ("round", "seat", "action"))], True)


@kernel
def _replay(
    rounds: np.ndarray, logs: np.ndarray, first_game: int, deals: np.ndarray,
    decisions: np.ndarray, seen: np.ndarray, legal: np.ndarray,
) -> int:  # fmt: skip
    """Count the decisions of finished deals, and note as many as there is room for."""
    deal, total = deals[0], 0
    for index in range(len(logs)):
        for number in range(len(rounds)):
            round, finished, step = rounds[number], logs[index, number], 0
            first = first_seat(first_game + index, number, round.players)
            rewind(round, deal, finished)
            while not is_over(deal.table):
                move = move_at(round, finished, step)
                if total < len(decisions):
                    view, noted = view_of(round, deal), decisions[total]
                    noted.game, noted.round = first_game + index, number + 1
                    noted.seat = seat_at(first, deal.table.turn, round.players)
                    noted.action = action_of(move, view.bidding)
                    observe(view, seen[total], legal[total])
                apply_move(round, deal, move)
                step, total = step + 1, total + 1
    return total


def _labels(codes: np.ndarray, labels: list[str]) -> pa.Array:
    distinct = list(dict.fromkeys(labels))
    places = np.array([distinct.index(label) for label in labels], np.int16)
    return pa.DictionaryArray.from_arrays(places[codes], distinct)


def _table_of(seating: Seating, chunk: Chunk) -> pa.Table:
    """Lay out the decisions of games that were played with their logs."""
    game, rounds = game_of(seating.rules), rounds_of(seating.rules)
    encoding, size = encoding_of(game), 0
    for _ in ("count", "fill"):
        (observations, legal), noted = encoding.blank(size), np.zeros(size, DECISION)
        seen = observations.view(encoding.dtype)[:, 0]
        size = _replay(rounds, chunk.logs, chunk.first_game, records(game.deal), noted, seen, legal)
    index, seat, scores = noted["game"] - chunk.first_game, noted["seat"], chunk.results["score"]
    totals = scores.sum(axis=1)
    columns = {
        "game": noted["game"],
        "round": noted["round"],
        "seat": seat,
        "bot": _labels(seat, [bot.name for bot in seating.bots]),
        "observation": pa.FixedSizeListArray.from_arrays(observations.ravel(), encoding.features),
        "legal": pa.FixedSizeListArray.from_arrays(legal.ravel(), encoding.actions),
        "action": noted["action"],
        "move": _labels(noted["action"], list(map(str, encoding.moves))),
        "score": scores[index, noted["round"] - 1, seat] / POINT,
        "total": totals[index, seat] / POINT,
        "win": win_shares(totals)[index, seat],
    }
    return pa.table(columns, metadata={"encoding": encoding.name})


def seating_of(plan: Plan, bots: BotSource | Iterable[BotSource] | None) -> Seating:
    """Seat a stored run's bots again. Only built-in ones come back by themselves."""
    if bots is None:
        if others := [note.name for note in plan.bots if not is_built_in(note.origin)]:
            raise InputError(
                f"A stored run does not bring back {others[0]}. Name its bots again, as in "
                "decisions(bots=[...])."
            )
        bots = [note.origin for note in plan.bots]
    seated = line_up(plan.rules, bots)
    for bot, note in zip(seated, plan.bots, strict=True):
        if note_of(bot, plan.rules).digest != note.digest:
            raise InputError(f"The bot {note.name} is not as it was when this run was played.")
    return Seating(plan.rules, tuple(map(renamed, seated, plan.names)), plan.seed)


def _tables(
    seating: Seating, games: int, chunk_games: int, check: Callable[[np.ndarray], None]
) -> Iterator[pa.Table]:
    """Play the games again. `check` is then given each seat's points in them, in hundredths."""
    work, totals = partial(seating.play, logged=True), np.zeros(len(seating.bots), np.int64)
    for start in range(0, games, chunk_games):
        with in_chunks(
            work, range(games)[start : start + chunk_games], fitted(None, seating)
        ) as chunks:
            played = list(chunks)
        totals += sum(chunk.results["score"].sum(axis=(0, 1)) for chunk in played)
        yield pa.concat_tables(_table_of(seating, chunk) for chunk in played)
    check(totals)


def _write(tables: Iterator[pa.Table], path: Path, overwrite: bool) -> Path:
    """Write one file. Only its compressed bytes are ever all in memory."""
    check_replaceable(path, overwrite)
    sink, first = pa.BufferOutputStream(), next(tables)
    with pq.ParquetWriter(sink, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)
    return write_file(path, sink.getvalue().to_pybytes(), overwrite=overwrite)


def decisions_of(
    seating: Seating, games: int, chunk_games: int | None, out: PathSource | None, overwrite: bool,
    check: Callable[[np.ndarray], None],
) -> pd.DataFrame | Iterator[pd.DataFrame] | Path:  # fmt: skip
    """Return one table, or one for each `chunk_games`, or the file `out`."""
    rules = seating.rules
    most = max(MAX_ROWS // (rules.players * (sum(rules.hand_sizes) + len(rules.hand_sizes))), 1)
    size = (
        most // 10 + 1 if chunk_games is None else whole_number("chunk_games", chunk_games, 1, most)
    )
    tables = _tables(seating, games, size, check)
    if out is not None:
        return _write(tables, user_path(out), overwrite)
    if chunk_games is not None:
        return (table.to_pandas() for table in tables)
    if games > most:
        raise InputError(
            f"That is over {MAX_ROWS:,} rows. Ask for decisions(games={most}) at most, or give "
            "chunk_games or out."
        )
    return pa.concat_tables(tables).to_pandas()
