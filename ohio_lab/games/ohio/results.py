"""A finished deal of Ohio: as the loop notes it, as rows, and as a record."""

from typing import Any

import numpy as np

from ohio_lab.cards.notation import CODES, SUITS, code
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import members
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


def deal_fields(rules: Rules, first_seat: int, log: np.void, results: np.ndarray) -> dict:
    _, positions, bids, tricks = map(list, zip(*results.tolist(), strict=True))
    hands, table = log["dealt"].tolist(), log["table"]
    return {
        "kind": "ohio",
        "dealer": (first_seat - 1) % rules.players,
        "hands": [[CODES[card] for card in members(hands[at])[::-1]] for at in positions],
        "trump": trump_code(table),
        "bids": bids,
        "moves": [CODES[card] for card in table["moves"][: table["cards_played"]].tolist()],
        "tricks": tricks,
    }


def trump_code(table: Record) -> str | None:
    """Return the turned card, or the suit's letter if no card is shown, or None at no trump."""
    if table["turned"] != NO_CARD:
        return code(table["turned"])
    return SUITS[members(table["trumps"])[0] >> 4] if table["trumps"] else None
