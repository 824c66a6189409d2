"""A finished deal of Peskac: as the loop notes it, and as rows."""

from typing import Any

import numpy as np

from ohio_lab.cards.notation import CODES
from ohio_lab.compiler.jit import Record
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.peskac.state import GIFT, KINDS, PLAYERS, ROUND
from ohio_lab.model import steps

# What one seat did in one deal. Its position counts from the holder of the opening card.
RESULT = np.dtype(
    [("hand", "i8"), ("score", "i4"), ("gifts_given", "i2"), ("gifts_received", "i2")]
    + [(name, "i1") for name in ("position", "tricks", "took_king", "place")],
    align=True,
)


@steps.note_result.register(ROUND)
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    table = deal.table
    result.hand = deal.dealt[position]
    result.position, result.tricks = (position - table.opener) % PLAYERS, table.tricks[position]
    result.took_king, result.place = table.king_taker == position, table.places[position]
    result.gifts_given = table.gifts_given[position]
    result.gifts_received = table.gifts_received[position]


def row_columns(rules: PeskacRules, results: np.ndarray) -> dict[str, Any]:
    """Return the game's own columns. One is masked where its half has no such thing."""
    kinds = np.broadcast_to(np.array([*map(KINDS.index, rules.schedule)])[:, None], results.shape)
    columns = {"bid": np.ma.masked_all(results.shape, np.int8)}
    for kind, names in enumerate(
        [("tricks", "took_king"), ("place", "gifts_given", "gifts_received")]
    ):
        columns |= {name: np.ma.masked_where(kinds != kind, results[name]) for name in names}
    return columns | {"kind": (kinds, KINDS)}


def move_code(move: int) -> str:
    """Write an entry of a deal's `cards`: a gift is `>KS`."""
    return f">{CODES[move - GIFT]}" if move >= GIFT else CODES[move]
