"""A finished deal of Ohio: as the loop notes it, as rows, and as a record."""

from typing import Any

import numpy as np

from ohio_lab.core.bits import members
from ohio_lab.core.cards import NO_CARD
from ohio_lab.core.jit import Record, inline
from ohio_lab.core.memory import copy_record
from ohio_lab.core.notation import CODES, SUITS, code
from ohio_lab.games.ohio.play import score
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.ohio.state import MAX_PLAYERS, TABLE
from ohio_lab.games.ohio.view import View

# What one seat did in one deal.
RESULT = np.dtype([("score", "i4"), ("position", "i1"), ("bid", "i1"), ("tricks", "i1")], True)

# A whole deal, by position.
LOG = np.dtype([("hands", "i8", (MAX_PLAYERS,)), ("table", TABLE)], align=True)


@inline
def note_result(round: Record, deal: Record, position: int, result: Record) -> None:
    result.position, result.score = position, score(round, deal.table, position)
    result.bid, result.tricks = deal.table.bids[position], deal.table.tricks[position]


@inline
def note_log(deal: Record, log: Record) -> None:
    """Keep the table. The loop has noted the hands already."""
    copy_record(log.table, deal.table)


def row_columns(rules: Rules, results: np.ndarray) -> dict[str, Any]:
    return {"bid": results["bid"], "tricks": results["tricks"]}


def deal_fields(rules: Rules, first_seat: int, log: np.void, results: np.ndarray) -> dict:
    _, positions, bids, tricks = map(list, zip(*results.tolist(), strict=True))
    hands, table = log["hands"].tolist(), log["table"]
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


def position_of(view: View) -> dict[str, Any]:
    """Return a view as a line of the engine protocol has it."""
    table = view.table_
    return {
        "cards": int(view.cards),
        "trump": trump_code(table),
        "hand": [code(card) for card in members(view.hand)],
        "bids": [max(int(bid), 0) for bid in table.bids[: table.bids_made]],
        "moves": [code(card) for card in table.moves[: table.cards_played]],
    }
