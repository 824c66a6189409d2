"""The line protocol: a position in, and a move out."""

import json
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from pydantic import BaseModel, ValidationError

from ohio_lab.core.errors import BotError, InputError, first_problem
from ohio_lab.core.notation import code, parse_cards
from ohio_lab.core.streams import draw
from ohio_lab.engine.asking import Asker
from ohio_lab.engine.peskac.positions import read_moves
from ohio_lab.engine.positions import NOT_GIVEN, read_position

MAX_LINE_BYTES = 10_000


class _Request(BaseModel):
    hand: list[str] | str
    trump: str | None = NOT_GIVEN
    cards: int | None = None
    bids: list[int] = []
    moves: list[str] | str = []


def _move(line: bytes, rules: Any, asker: Asker, seed: int) -> int | str:
    request = _Request.model_validate_json(line.decode("utf-8-sig"))
    # The draws follow from the position, so the same question always gets the same answer.
    hand, moves = sorted(parse_cards(request.hand)), read_moves(request.moves)
    stream = draw(seed, zlib.crc32(bytes(hand + moves)))
    position = read_position(
        rules, request.hand, request.trump, request.bids, request.moves, stream
    )
    if request.cards not in (None, position.rounds[0]["cards"]):
        raise InputError(
            f"A deal of {request.cards} cards does not leave {len(hand)} in the hand "
            f"after {len(moves)} moves."
        )
    move, is_bid = asker.move(*position)
    return move if is_bid else code(move)


def answer(line: bytes, rules: Any, asker: Asker, seed: int) -> dict[str, Any]:
    if len(line) > MAX_LINE_BYTES:
        return {"error": f"The line is longer than the limit of {MAX_LINE_BYTES:,} bytes."}
    try:
        return {"move": _move(line, rules, asker, seed)}
    except ValidationError as error:
        return {"error": f"{first_problem(error)}."}
    except UnicodeDecodeError:
        return {"error": "The line is not UTF-8 text."}
    except (InputError, BotError) as error:
        return {"error": str(error)}


def answers(source: BinaryIO, rules: Any, asker: Asker, seed: int) -> Iterator[str]:
    """Answer each line that is not blank."""
    while line := source.readline(MAX_LINE_BYTES + 1):
        if line.strip():
            yield json.dumps(answer(line, rules, asker, seed))
        while len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = source.readline(MAX_LINE_BYTES + 1)
