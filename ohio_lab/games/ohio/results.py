"""A finished deal of Ohio: as the loop notes it, and as rows."""

from typing import Any

import numpy as np

from ohio_lab.compiler.jit import Record
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import ROUND
from ohio_lab.model import steps

# What one seat did in one deal.
RESULT = np.dtype([("score", "i4"), ("position", "i1"), ("bid", "i1"), ("tricks", "i1")], True)


@steps.note_result.register(ROUND)
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    result.position = position
    result.bid, result.tricks = deal.table.bids[position], deal.table.tricks[position]


def row_columns(rules: Rules, results: np.ndarray) -> dict[str, Any]:
    return {"bid": results["bid"], "tricks": results["tricks"]}
