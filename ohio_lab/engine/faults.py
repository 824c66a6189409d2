"""Saying what a bot did wrong, and where."""

import json

from ohio_lab.bots.bot import Bot, machines_of
from ohio_lab.core.bits import members
from ohio_lab.core.errors import BotError
from ohio_lab.core.jit import Record
from ohio_lab.core.notation import CODES, show, show_cards
from ohio_lab.engine.adapters import ADAPTERS
from ohio_lab.games.family import family_at, view_of


def bot_error(
    bot: Bot, where: str, round: Record, deal: Record, move: int, cause: BaseException | None
) -> BotError:
    """Describe the exception that a bot raised, or else its illegal `move`."""
    view, family = view_of(round, deal), family_at(round)
    failures = machines_of(bot, family)[0 if view.bidding else 1].failures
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
        f"It was in position {view.position} of {json.dumps(ADAPTERS[family].position_of(view))}"
    )
    error.__cause__ = cause
    return error
