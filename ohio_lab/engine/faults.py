"""Saying what a bot did wrong, and where."""

import json
from typing import Any

from ohio_lab.bots.bot import Bot, strategies_of
from ohio_lab.core.bits import members
from ohio_lab.core.cards import NO_CARD
from ohio_lab.core.errors import BotError
from ohio_lab.core.jit import Record
from ohio_lab.core.notation import CODES, SUITS, code, show, show_cards
from ohio_lab.games.ohio.view import View, view_of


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


def bot_error(
    bot: Bot, where: str, round: Record, deal: Record, move: int, cause: BaseException | None
) -> BotError:
    """Describe the exception that a bot raised, or else its illegal `move`."""
    view = view_of(round, deal)
    failures = strategies_of(bot)[0 if view.bidding else 1].machine.failures
    if failures:
        cause = failures[0]
        failures.clear()
    if cause is not None:
        deed = f"raised {type(cause).__name__}: {str(cause).rstrip('.')}"
    elif view.bidding:
        deed = f"bid {move}, but may bid only {', '.join(map(str, members(view.legal)))}"
    else:
        played = show(move) if move in CODES else f"{move}, which is not a card"
        deed = f"played {played}, but may play only {show_cards(view.legal)}"
    error = BotError(
        f"The bot {bot.name}{where} {deed}. "
        f"It was in position {view.position} of {json.dumps(position_of(view))}"
    )
    error.__cause__ = cause
    return error
