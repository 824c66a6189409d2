"""The line protocol: a position in, and a move out."""

import json
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from pydantic import BaseModel, ValidationError

from ohio_lab.base.errors import BotError, InputError, first_problem
from ohio_lab.cards.notation import code
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import NOT_GIVEN, TypedPosition, read_position
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import SeatedBot

MAX_LINE_BYTES = 10_000


class _Request(BaseModel):
    hand: list[str] | str = []
    trump: str | None = NOT_GIVEN
    cards: int | None = None
    bids: list[int] = []
    moves: list[str] | str = []
    seen: list[str] | str = []
    round: int | None = None
    scores: list[float] | None = None


def _move(line: bytes, rules: GameRules, seated_bot: SeatedBot, seed: int) -> int | str:
    request = _Request.model_validate_json(line.decode("utf-8-sig"))
    typed = TypedPosition(**request.model_dump(exclude={"cards"}))
    position = read_position(rules, typed)
    view = position.view
    # The draws follow from the position, so the same question always gets the same answer.
    asked = bytes(members(view.hand)) + view.table_.moves[: count(view.played)].tobytes()
    view.table_.bots_stream = draw(seed, zlib.crc32(asked))
    if request.cards not in (None, position.rounds[0]["cards"]):
        raise InputError(
            f"A deal of {request.cards} cards does not leave {count(view.hand)} in the hand "
            f"after {count(view.played)} moves."
        )
    move, is_bid = seated_bot.move(*position)
    return move if is_bid else code(move)


def answer(line: bytes, rules: GameRules, seated_bot: SeatedBot, seed: int) -> dict[str, object]:
    if len(line) > MAX_LINE_BYTES:
        return {"error": f"The line is longer than the limit of {MAX_LINE_BYTES:,} bytes."}
    try:
        return {"move": _move(line, rules, seated_bot, seed)}
    except ValidationError as error:
        return {"error": f"{first_problem(error)}."}
    except UnicodeDecodeError:
        return {"error": "The line is not UTF-8 text."}
    except (InputError, BotError) as error:
        return {"error": str(error)}


def answers(source: BinaryIO, rules: GameRules, seated_bot: SeatedBot, seed: int) -> Iterator[str]:
    """Answer each line that is not blank."""
    while line := source.readline(MAX_LINE_BYTES + 1):
        if line.strip():
            yield json.dumps(answer(line, rules, seated_bot, seed))
        while len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = source.readline(MAX_LINE_BYTES + 1)
